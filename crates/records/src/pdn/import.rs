//! From a game as it is written to a record whose moves are still to be checked.

use parlour_core::Verdict;
use parlour_core::draughts::Draughts;
use parlour_core::text::quote;

use super::answers::split_answer;
use super::parser::{Parsed, Tag};
use super::token::{Item, RESULTS};
use crate::problem::Diagnostics;
use crate::record::Draft;
use crate::{Note, NoteKind};

pub(super) const USUAL_START: &str = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";
pub(super) const ENGLISH: &str = "21";

const VARIANTS: [(&str, &str); 15] = [
    ("0", "chess"),
    ("20", "international draughts (10×10)"),
    ("22", "Italian draughts"),
    ("23", "American pool checkers"),
    ("24", "Spanish draughts"),
    ("25", "Russian draughts"),
    ("26", "Brazilian draughts"),
    ("27", "Canadian draughts (12×12)"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("40", "Frisian draughts (10×10)"),
    ("41", "Spantsiretti draughts (10×8)"),
    ("50", "Othello"),
];

/// The number that a `GameType` starts with.
pub(super) fn type_number(game_type: &str) -> &str {
    game_type.split(',').next().unwrap_or_default().trim()
}

pub(super) fn verdicts_of(result: &str) -> Option<Vec<Verdict>> {
    RESULTS.iter().find(|(known, _)| *known == result.trim()).map(|(_, verdicts)| verdicts.to_vec())
}

pub(crate) fn import(parsed: Parsed, diagnostics: &mut Diagnostics) -> Draft {
    let mut draft = Draft { line: parsed.line, untyped: true, ..Draft::default() };
    let mut tags = merge_repeats(parsed.tags, diagnostics);
    let named = |tags: &[Tag], name: &str| tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(name));

    if let Some(tag) = named(&tags, "GameType").map(|index| &tags[index]) {
        match type_number(&tag.value) {
            "" | "?" => {}
            ENGLISH => draft.untyped = false,
            number => {
                let name = VARIANTS.iter().find(|(known, _)| *known == number);
                let name = name.map_or("an unknown variant", |(_, name)| name);
                let shown = quote(number);
                diagnostics.fail(tag.line, format!("GameType {shown} is {name}, not English draughts (21)"));
            }
        }
    }
    if let (Some(_), Some(_)) = (named(&tags, "Black"), named(&tags, "White")) {
        let players = ["Black", "White"].map(|side| named(&tags, side).map(|index| tags.remove(index).value));
        draft.record.agents = players.into_iter().flatten().collect();
    }
    // A tag leaves the list when a field of the record says the same.
    let mut take = |name: &str, fits: fn(&str) -> bool| {
        named(&tags, name).filter(|&index| fits(&tags[index].value)).map(|index| tags.remove(index))
    };
    take("GameType", |value| value == ENGLISH);
    let household = take("Rules", |value| value.trim().eq_ignore_ascii_case("household")).is_some();
    let fen = take("FEN", |_| true).filter(|tag| !tag.value.trim().is_empty());
    let result = take("Result", |value| value == "*" || verdicts_of(value).is_some());
    let record = &mut draft.record;
    record.seed = take("Seed", |value| value.parse::<u64>().is_ok()).and_then(|tag| tag.value.parse().ok());
    record.fault = take("Fault", |_| true).map(|tag| tag.value);
    record.game = if household { Draughts::Household } else { Draughts::English }.to_string();
    draft.start_line = fen.as_ref().map(|tag| tag.line);
    record.start = fen.map_or_else(|| USUAL_START.into(), |tag| tag.value);
    record.tags = tags.into_iter().map(|tag| (tag.name, tag.value)).collect();

    add_result(&mut draft, result, parsed.terminator, diagnostics);
    add_body(&mut draft, parsed.items, household);
    draft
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
    draft.record.result = tagged.or(ended);
}

fn add_body(draft: &mut Draft, items: Vec<(Item, u64)>, household: bool) {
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
                (record.start, draft.start_line) = (fen, Some(line));
                continue;
            }
            Item::Setup(fen) => (NoteKind::Setup, fen),
            Item::Mark(mark) if follows_move || mark.starts_with('$') => (NoteKind::Mark, mark),
            Item::Open => (NoteKind::Variation, variation(items.by_ref().map(|(item, _)| item))),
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

/// The text of the items up to the bracket that closes a variation.
fn variation(items: impl Iterator<Item = Item>) -> String {
    let (mut text, mut depth) = (String::new(), 1);
    for item in items {
        depth += i32::from(item == Item::Open) - i32::from(item == Item::Close);
        if depth == 0 {
            break;
        }
        if !(text.is_empty() || text.ends_with('(') || item.is_attached()) {
            text.push(' ');
        }
        text += &item.to_string();
    }
    text
}
