//! From a game as it is written to a record whose moves are still to be checked.

use parlour_core::draughts::{Draughts, Position};
use parlour_core::text::quote;

use super::answers::split_answer;
use super::game_type::{self, ENGLISH, Notation};
use super::normalise::{join_leaps, rename_squares};
use super::numbering::check_numbers;
use super::parsed::{Parsed, Tag};
use super::results::{is_two_points, verdicts_of};
use super::token::{Item, join_items};
use crate::problem::Diagnostics;
use crate::record::{Draft, Note, NoteKind};

pub(crate) const USUAL_START: &str = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";

/// With `as_written`, the game may be of any variant, and its squares and moves are left alone.
pub(crate) fn import(parsed: Parsed, as_written: bool, diagnostics: &mut Diagnostics) -> Draft {
    let Parsed { line, tags, mut items, terminator, doubts, .. } = parsed;
    diagnostics.absorb(doubts);
    let mut tags = merge_repeats(tags, diagnostics);
    let named = |tags: &[Tag], name: &str| tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(name));
    let declared = named(&tags, "GameType").and_then(|index| game_type::read(&tags[index], diagnostics));
    let mut draft = Draft { line, untyped: declared.is_none(), ..Draft::default() };
    let notation = declared.filter(|_| !as_written);
    let is_renamed = notation.is_some_and(|notation| notation != Notation::USUAL);
    if notation.is_some_and(|notation| notation.white_starts) {
        let meaning = "so its White is read as Black, and `1-0` as a win for that side";
        diagnostics.warn(line, format!("the GameType tag says that White starts, {meaning}"));
        for (index, other) in [(named(&tags, "Black"), "White"), (named(&tags, "White"), "Black")] {
            index.into_iter().for_each(|index| tags[index].name = other.into());
        }
    }
    if let (Some(_), Some(_)) = (named(&tags, "Black"), named(&tags, "White")) {
        let players = ["Black", "White"].map(|side| named(&tags, side).map(|index| tags.remove(index).value));
        draft.record.agents = players.into_iter().flatten().collect();
    }
    // A tag leaves the list when a field of the record says the same.
    let mut take = |name: &str, fits: &dyn Fn(&str) -> bool| {
        named(&tags, name).filter(|&index| fits(&tags[index].value)).map(|index| tags.remove(index))
    };
    take("GameType", &|value| value == ENGLISH || is_renamed);
    let household = take("Rules", &|value| value.trim().eq_ignore_ascii_case("household")).is_some();
    let fen = take("FEN", &|_| true).filter(|tag| !tag.value.trim().is_empty());
    let result = take("Result", &|value| value == "*" || verdicts_of(value).is_some());
    let record = &mut draft.record;
    record.seed = take("Seed", &|value| value.parse::<u64>().is_ok()).and_then(|tag| tag.value.parse().ok());
    record.fault = take("Fault", &|_| true).map(|tag| tag.value);
    record.game = if household { Draughts::Household } else { Draughts::English }.to_string();
    record.start = USUAL_START.into();
    if let Some(Tag { value, line, .. }) = fen {
        items.insert(0, (Item::Setup(value), line));
    }
    notation.into_iter().for_each(|notation| rename_squares(&mut items, notation, diagnostics));
    if !as_written {
        join_leaps(&mut items, diagnostics);
        check_numbers(&items, diagnostics);
    }
    add_result(&mut draft, result, terminator, diagnostics);
    add_body(&mut draft, items, household, diagnostics);
    tags.iter().for_each(|tag| check_tag(tag, &draft, diagnostics));
    draft.record.tags = tags.into_iter().map(|tag| (tag.name, tag.value)).collect();
    draft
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
    draft.result_in_doubt = chosen.is_some_and(is_two_points);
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
