//! From a game as it is written to a record whose moves are still to be checked.

use parlour_core::draughts::{Draughts, Position};
use parlour_core::text::quote;

use super::answers::split_answer;
use super::normalise::{join_leaps, rename_squares};
use super::notation::Notation;
use super::numbering::misfit;
use super::parsed::{Parsed, Tag};
use super::results::{is_two_points, standard_result, verdicts_of};
use super::token::{Item, join_items};
use super::variant::{ENGLISH, declares_english};
use crate::problem::Diagnostics;
use crate::record::{Doubt, Draft, Note, NoteKind};

pub(crate) const USUAL_START: &str = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";

/// The tags that name the player who starts and the other, by their colours or by their turns.
const COLOURS: [[&str; 2]; 3] = [["Black", "White"], ["Red", "White"], ["Dark", "Light"]];
const TURNS: [[&str; 2]; 2] = [["P1", "P2"], ["Player1", "Player2"]];

/// A game's tags. One leaves the list when a field of the record says the same.
struct Tags(Vec<Tag>);

impl Tags {
    fn place(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    fn get(&self, name: &str) -> Option<&Tag> {
        self.place(name).map(|place| &self.0[place])
    }

    fn take(&mut self, name: &str) -> Option<Tag> {
        self.take_if(name, |_| true)
    }

    fn take_if(&mut self, name: &str, fits: impl Fn(&str) -> bool) -> Option<Tag> {
        let place = self.place(name).filter(|&place| fits(&self.0[place].value))?;
        Some(self.0.remove(place))
    }

    /// The values of the first of `pairs` that is there in full.
    fn take_pair(&mut self, pairs: &[[&str; 2]]) -> Option<Vec<String>> {
        let pair = pairs.iter().find(|pair| pair.iter().all(|name| self.get(name).is_some()))?;
        pair.iter().map(|name| Some(self.take(name)?.value)).collect()
    }

    fn exchange_colours(&mut self) {
        for (place, other) in [(self.place("Black"), "White"), (self.place("White"), "Black")] {
            if let Some(place) = place {
                self.0[place].name = other.into();
            }
        }
    }
}

/// With `as_written`, the game may be of any variant, and its squares and moves are left alone.
pub(crate) fn import(parsed: Parsed, as_written: bool, diagnostics: &mut Diagnostics) -> Draft {
    let Parsed { line, tags, mut items, terminator, doubts, .. } = parsed;
    diagnostics.absorb(doubts);
    let mut tags = Tags(merge_repeats(tags, diagnostics));
    let mut draft = Draft { line, ..Draft::default() };
    match declares_english(tags.get("GameType"), tags.get("Variant")) {
        Ok(is_declared) => draft.untyped = !is_declared,
        Err((line, message)) => diagnostics.fail(line, message),
    }
    draft.record.start = USUAL_START.into();
    if let Some(fen) = tags.take("FEN").filter(|tag| !matches!(tag.value.trim(), "" | "?")) {
        items.insert(0, (Item::Setup(fen.value), fen.line));
    }
    let notation = match as_written {
        true => Notation::USUAL,
        false => find_notation(&mut draft, &mut tags, &items, diagnostics),
    };
    tags.take_if("GameType", |value| value == ENGLISH || notation != Notation::USUAL);
    let household = tags.take_if("Rules", |value| value.trim().eq_ignore_ascii_case("household")).is_some();
    let result = tags.take_if("Result", |value| value == "*" || verdicts_of(value).is_some());
    let seed = tags.take_if("Seed", |value| value.parse::<u64>().is_ok());
    let record = &mut draft.record;
    record.agents = tags.take_pair(&COLOURS).or_else(|| tags.take_pair(&TURNS)).unwrap_or_default();
    record.seed = seed.and_then(|tag| tag.value.parse().ok());
    record.fault = tags.take("Fault").map(|tag| tag.value);
    record.game = if household { Draughts::Household } else { Draughts::English }.to_string();
    if !as_written {
        if !draft.untyped || notation != Notation::USUAL {
            rename_squares(&mut items, notation, diagnostics);
        }
        // A writer of one leap at a time may or may not count each leap as a move.
        let counts_leaps = misfit(&items).is_none();
        join_leaps(&mut items, diagnostics);
        if !counts_leaps && let Some((line, message)) = misfit(&items) {
            diagnostics.warn(line, message);
        }
    }
    add_result(&mut draft, result, terminator, diagnostics);
    add_body(&mut draft, items, household, diagnostics);
    tags.0.iter().for_each(|tag| check_tag(tag, &draft, diagnostics));
    draft.record.tags = tags.0.into_iter().map(|tag| (tag.name, tag.value)).collect();
    draft
}

/// The notation that the `GameType` tag gives, or else the one that the first move shows. If that is a move of White's
/// with numbered squares, the game keeps its numbers and gets a start with White to move.
fn find_notation(
    draft: &mut Draft,
    tags: &mut Tags,
    items: &[(Item, u64)],
    diagnostics: &mut Diagnostics,
) -> Notation {
    if let Some(notation) = tags.get("GameType").and_then(|tag| Notation::of_tag(tag, diagnostics)) {
        if notation.white_starts {
            let meaning = "so its White is read as Black, and `1-0` as a win for that side";
            diagnostics.warn(draft.line, format!("the GameType tag says that White starts, {meaning}"));
            tags.exchange_colours();
        }
        return notation;
    }
    let is_by_turns = tags.get("White").is_none() && TURNS.iter().any(|[first, _]| tags.get(first).is_some());
    let has_fen = matches!(items.iter().find(|(item, _)| item.changes_position()), Some((Item::Setup(_), _)));
    let first_move = items.iter().find_map(|(item, line)| Some((item.as_move()?, *line)));
    let Some((first, line)) = first_move else { return Notation::USUAL };
    let is_algebraic = first.starts_with(char::is_alphabetic);
    if is_algebraic && draft.untyped {
        return Notation::USUAL;
    } else if has_fen {
        return if is_by_turns && is_algebraic { Notation::FIRST_AT_FOOT } else { Notation::USUAL };
    }
    let fitted = Notation::USUAL.fitted_to(first).unwrap_or(Notation::USUAL);
    if fitted == Notation::USUAL {
        return fitted;
    } else if is_algebraic {
        if !is_by_turns {
            diagnostics.warn(line, format!("the side that starts with {} is read as Black", quote(first)));
        }
        return fitted;
    }
    draft.white_opens = true;
    if is_by_turns {
        return fitted;
    }
    diagnostics.warn(line, "White moves first, though by the rules Black does; is a move missing?");
    draft.record.start = USUAL_START.replacen('B', "W", 1);
    Notation::USUAL
}

/// Warns of a tag that is kept as text, though it says something else than the game does.
fn check_tag(tag: &Tag, draft: &Draft, diagnostics: &mut Diagnostics) {
    let (value, plies) = (tag.value.trim(), draft.record.moves.len());
    let is = |name: &str| tag.name.eq_ignore_ascii_case(name);
    let doubt = if matches!(value, "" | "?" | "-" | "*") {
        return;
    } else if is("Result") {
        "is not `1-0`, `0-1` or `1/2-1/2`, and is kept only as text".into()
    } else if is("PlyCount") && value.parse().is_ok_and(|count: usize| count != plies) {
        format!("does not fit the game's {plies} plies")
    } else if is("Setup") && value == "1" && draft.start_line.is_none() {
        "promises a FEN, and there is none".into()
    } else {
        return;
    };
    diagnostics.warn(tag.line, format!("the {} tag {} {doubt}", tag.name, quote(value)));
}

fn merge_repeats(written: Vec<Tag>, diagnostics: &mut Diagnostics) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::with_capacity(written.len());
    for tag in written {
        match tags.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&tag.name)) {
            None => tags.push(tag),
            Some(known) if known.value == tag.value => {}
            Some(known) => {
                diagnostics.warn(
                    tag.line,
                    format!("the tag {} is given twice; its values are joined", quote(&tag.name)),
                );
                known.value.extend(["; ", &tag.value]);
            }
        }
    }
    tags
}

fn add_result(
    draft: &mut Draft,
    tag: Option<Tag>,
    terminator: Option<(&str, u64)>,
    diagnostics: &mut Diagnostics,
) {
    let tagged = tag.as_ref().and_then(|tag| verdicts_of(&tag.value));
    let ended = terminator.and_then(|(result, _)| verdicts_of(result));
    if let (Some(tag), Some((result, line))) = (&tag, terminator)
        && tagged.as_ref().zip(ended.as_ref()).is_some_and(|(tagged, ended)| tagged != ended)
    {
        diagnostics.warn(
            line,
            format!("the game ends in `{result}`, but its Result tag says {}", quote(&tag.value)),
        );
    }
    draft.result_line = terminator.map(|(_, line)| line);
    // `1-0` says who won, where `2-0` may not.
    let written = tag.iter().map(|tag| tag.value.as_str()).chain(terminator.map(|(result, _)| result));
    let chosen =
        written.filter(|result| verdicts_of(result).is_some()).min_by_key(|result| is_two_points(result));
    draft.record.result = chosen.and_then(verdicts_of);
    draft.doubt = match chosen.and_then(standard_result) {
        Some("1-0" | "0-1" | "2-0" | "0-2") if draft.record.start.starts_with('W') => {
            // Whoever has White move first also gives White's points first.
            draft.record.result.iter_mut().for_each(|verdicts| verdicts.reverse());
            Some(Doubt::WhiteFirst)
        }
        Some("2-0" | "0-2") => Some(Doubt::TwoPoints),
        _ => None,
    };
}

fn add_body(draft: &mut Draft, items: Vec<(Item, u64)>, household: bool, diagnostics: &mut Diagnostics) {
    let mut items = items.into_iter();
    let mut after_move = false;
    while let Some((item, line)) = items.next() {
        let follows_move = std::mem::replace(&mut after_move, matches!(item, Item::Move(_)));
        let record = &mut draft.record;
        let (kind, text) = match item {
            Item::Number { .. } | Item::Ellipsis | Item::Close => continue,
            Item::Move(written) => {
                record.moves.push(written);
                draft.move_lines.push(line);
                continue;
            }
            Item::Setup(fen) if record.moves.is_empty() => {
                if draft.start_line.is_some() && record.start.parse::<Position>() != fen.parse() {
                    diagnostics.warn(line, format!("a setup replaces the position {}", quote(&record.start)));
                }
                (record.start, draft.start_line) = (fen, Some(line));
                continue;
            }
            Item::Setup(fen) => (NoteKind::Setup, fen),
            Item::Mark(mark) if follows_move || mark.starts_with('$') => (NoteKind::Mark, mark),
            Item::Open => (NoteKind::Variation, join_items(items.by_ref().map(|(item, _)| item))),
            Item::Comment(text) | Item::Mark(text) => {
                let mut rest = text.as_str();
                while household && let Some((answer, after)) = split_answer(rest) {
                    record.moves.push(answer);
                    draft.move_lines.push(line);
                    rest = after;
                }
                (NoteKind::Comment, rest.to_owned())
            }
        };
        if kind != NoteKind::Comment || !text.is_empty() {
            record.notes.push(Note { ply: record.moves.len(), kind, text });
            draft.note_lines.push(line);
        }
    }
}
