//! From a game as it is written to a record whose moves are still to be checked.

use parlour_core::draughts::{Draughts, Position};
use parlour_core::text::quote;

use super::answers::split_answer;
use super::normalise::{join_leaps, rename_squares};
use super::notation::Notation;
use super::numbering::misfit;
use super::parsed::{Parsed, Tag};
use super::results::{is_two_points, standard_result, verdicts_of};
use super::tags::Tags;
use super::token::{Item, join_items};
use super::variant::{ENGLISH, declares_english};
use crate::problem::Diagnostics;
use crate::record::{Doubt, Draft, Note, NoteKind};

pub(crate) const USUAL_START: &str = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";

/// With `as_written`, the game may be of any variant, and its squares and moves are left alone.
pub(crate) fn import(parsed: Parsed, as_written: bool, diagnostics: &mut Diagnostics) -> Draft {
    let Parsed { line, tags, mut items, terminator, doubts, .. } = parsed;
    diagnostics.absorb(doubts);
    let mut tags = Tags::merging_repeats(tags, diagnostics);
    let mut draft = Draft { line, ..Draft::default() };
    match declares_english(tags.get("GameType"), tags.get("Variant")) {
        Ok(is_declared) => draft.untyped = !is_declared,
        Err(fault) => diagnostics.fail(fault.line, fault.message),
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
    record.agents = tags.take_players();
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
        if !counts_leaps && let Some(fault) = misfit(&items) {
            diagnostics.warn(fault.line, fault.message);
        }
    }
    add_result(&mut draft, result, terminator, diagnostics);
    add_body(&mut draft, items, household, diagnostics);
    for tag in tags.into_rest() {
        check_tag(&tag, &draft, diagnostics);
        draft.record.tags.push((tag.name, tag.value));
    }
    draft
}

/// The notation that the `GameType` tag gives, unless the first move shows another. If that is a move of White's with
/// numbered squares, the game keeps its numbers and gets a start with White to move.
fn find_notation(
    draft: &mut Draft,
    tags: &mut Tags,
    items: &[(Item, u64)],
    diagnostics: &mut Diagnostics,
) -> Notation {
    let tagged = tags.get("GameType").and_then(|tag| Notation::of_tag(tag, diagnostics));
    let tagged = tagged.unwrap_or(Notation::USUAL);
    if tagged.white_starts {
        let meaning = "so its White is read as Black, and `1-0` as a win for that side";
        diagnostics.warn(draft.line, format!("the GameType tag says that White starts, {meaning}"));
        tags.exchange_colours();
    }
    let first_move = items.iter().find_map(|(item, line)| Some((item.as_move()?, *line)));
    let Some((first, line)) = first_move else { return tagged };
    let is_algebraic = first.starts_with(char::is_alphabetic);
    let is_by_turns = tags.name_players_by_turns();
    let mut before_moves = items.iter().take_while(|(item, _)| item.as_move().is_none());
    if is_algebraic && draft.untyped {
        return tagged;
    } else if before_moves.any(|(item, _)| matches!(item, Item::Setup(_))) {
        let is_of_a_site = is_by_turns && is_algebraic && tagged == Notation::USUAL;
        return if is_of_a_site { Notation::FIRST_AT_FOOT } else { tagged };
    }
    let fitted = tagged.fitted_to(first).unwrap_or(tagged);
    draft.white_opens = fitted != tagged && !is_algebraic;
    if fitted == tagged || is_by_turns {
        return fitted;
    } else if tagged != Notation::USUAL {
        diagnostics.warn(
            line,
            format!("the board is turned, since by its GameType {} is no first move", quote(first)),
        );
    } else if is_algebraic {
        if tags.place("White") < tags.place("Black") && tags.get("White").is_some() {
            tags.exchange_colours();
        }
        let owner = "Black, and of the player who is named first";
        diagnostics.warn(line, format!("the first move, {}, is taken for that of {owner}", quote(first)));
    } else {
        diagnostics.warn(line, "White moves first, though by the rules Black does; is a move missing?");
        draft.record.start = USUAL_START.replacen('B', "W", 1);
        return tagged;
    }
    fitted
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
                record.start = fen;
                draft.start_line = Some(line);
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
