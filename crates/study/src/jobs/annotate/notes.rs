//! Writing mistakes into a record, and taking them out again.

use parlour_eval::Mistake;
use parlour_records::{Note, NoteKind, Record};

/// Ends our comment where the move had a mark before we came, so that the mark is never taken for ours.
const AUTHORS_MARK: &str = " The mark is the author's.";

/// `record` with a mark, a comment and a variation for each of its `mistakes`, in place of any that we gave it before.
/// The author's notes stay.
pub fn annotated<'a>(record: &Record, mistakes: impl IntoIterator<Item = &'a Mistake>) -> Record {
    let mut record = without_our_notes(record);
    for mistake in mistakes {
        let Mistake { ply, best, loss, value, .. } = mistake;
        let note = |kind, text| Note { ply: *ply, kind, text };
        let first = record.notes.partition_point(|note| note.ply < *ply);
        let end = record.notes.partition_point(|note| note.ply <= *ply);
        let authors = &record.notes[first..end];
        let is_marked = authors.iter().any(is_strength);
        let mut comment =
            format!("Loses {loss:.2}, from {:+.2} to {value:+.2}. Better is {best}.", value + loss);
        if authors.iter().any(is_question) {
            comment += AUTHORS_MARK;
        }
        // After a setup, a variation would be one of another position.
        let place = first + authors.iter().take_while(|note| note.kind != NoteKind::Setup).count();
        let line = variation(&record, &mistake.line);
        record
            .notes
            .splice(place..place, [note(NoteKind::Comment, comment), note(NoteKind::Variation, line)]);
        if !is_marked {
            record.notes.insert(first, note(NoteKind::Mark, mistake.mark().into()));
        }
    }
    record
}

/// `record` without the marks, comments and variations that [`annotated`] gave it, in this release or an earlier one.
pub fn without_our_notes(record: &Record) -> Record {
    let mut kept: Vec<Note> = Vec::new();
    let mut notes = record.notes.iter().peekable();
    while let Some(note) = notes.next() {
        let Some(ours) = OurComment::read(note) else {
            kept.push(note.clone());
            continue;
        };
        notes.next_if(|next| next.ply == note.ply && is_bare_line(next, &ours.best));
        let mark = kept.iter().rposition(|earlier| earlier.ply == note.ply && is_question(earlier));
        if let Some(mark) = mark.filter(|&mark| ours.explains(&kept[mark].text)) {
            kept.remove(mark);
        }
    }
    let mut record = record.clone();
    record.notes = kept;
    record
}

struct OurComment {
    loss: f32,
    best: String,
    has_authors_mark: bool,
}

impl OurComment {
    fn read(note: &Note) -> Option<Self> {
        // Another program may have wrapped it.
        let words: Vec<_> = note.text.split_whitespace().collect();
        let ["Loses", loss, "from", _, "to", _, "Better", "is", best, ref rest @ ..] = words[..] else {
            return None;
        };
        let has_authors_mark = rest.join(" ") == AUTHORS_MARK.trim();
        let comment = Self {
            loss: loss.strip_suffix(',')?.parse().ok()?,
            best: best.strip_suffix('.')?.into(),
            has_authors_mark,
        };
        (note.kind == NoteKind::Comment && (rest.is_empty() || has_authors_mark)).then_some(comment)
    }

    /// Whether `mark` is the one that came with it. Its loss has been rounded.
    fn explains(&self, mark: &str) -> bool {
        !self.has_authors_mark
            && [-0.005, 0.005].iter().any(|error| Mistake::mark_for(self.loss + error) == mark)
    }
}

/// Whether it is a mark such as `!?`, or one of the numbered annotations `$1` to `$6` that mean the same.
fn is_strength(note: &Note) -> bool {
    let number = note.text.strip_prefix('$').map(str::parse::<u32>);
    note.kind == NoteKind::Mark && matches!(number, None | Some(Ok(1..=6)))
}

fn is_question(note: &Note) -> bool {
    note.kind == NoteKind::Mark && matches!(note.text.as_str(), "?" | "??")
}

/// A line as a variation's text. In draughts, an answer to a neglected capture is a command in a comment.
fn variation(record: &Record, line: &[String]) -> String {
    let written = |ply: &String| match parlour_records::answer_as_comment(ply) {
        Some(answer) if record.draughts().is_some() => format!("{{{answer}}}"),
        _ => ply.clone(),
    };
    line.iter().map(written).collect::<Vec<_>>().join(" ")
}

/// Whether `note` is a line from the move `best`, to which nobody has added notes or variations. Release 0.1.0 wrote a
/// line that has answers as a comment.
fn is_bare_line(note: &Note, best: &str) -> bool {
    let text = note.text.replace("{[%huff ", "huff-").replace("{[%", "").replace("]}", "");
    let moves: Vec<_> = text.split_whitespace().filter(|word| !word.ends_with('.')).collect();
    let has_answer =
        moves.iter().any(|word| matches!(*word, "compel" | "stand") || word.starts_with("huff-"));
    (note.kind == NoteKind::Variation || note.kind == NoteKind::Comment && has_answer)
        && moves.first() == Some(&best)
        && !text.contains(['{', '(', '!', '?', '$'])
}
