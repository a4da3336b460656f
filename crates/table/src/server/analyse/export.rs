//! Games as a file to download: each with its own notes, the judge's, and the lines that were tried.

use std::ops::RangeInclusive;

use parlour_core::Result;
use parlour_records::{Format, Item, Note, NoteKind, Record};
use parlour_study::annotated;
use serde::Serialize;

use super::collection::StoredGame;
use super::game;
use super::notebook::Additions;
use super::shelf::OpenFile;
use super::tree::{MoveSource, Tree};
use super::variation::write_items;

#[derive(Serialize)]
pub(super) struct Export {
    extension: &'static str,
    text: String,
}

pub(super) fn export(file: &OpenFile, numbers: RangeInclusive<usize>) -> Result<Export> {
    let OpenFile { collection, notebook } = file;
    let games = numbers.clone().map(|number| collection.game(number)).collect::<Result<Vec<_>>>()?;
    let (format, extension) = match games.iter().all(|game| game.header.draughts().is_some()) {
        true => (Format::Pdn, "pdn"),
        false => (Format::JsonLines, "jsonl"),
    };
    let mut additions = notebook.games();
    let mut text = String::new();
    for (number, game) in numbers.zip(games) {
        let mut record = with_additions(game, &additions.remove(&number).unwrap_or_default())?;
        if let Some(reason) = collection.cut_short.as_ref().filter(|_| number == collection.games.len()) {
            end_with_comment(&mut record, format!("The file went on after this game, but {reason}."));
        }
        text += &record.to_text(format).map_err(|error| error.at(format_args!("game {number}")))?;
    }
    Ok(Export { extension, text })
}

fn with_additions(game: &StoredGame, additions: &Additions) -> Result<Record> {
    let original = game.record();
    let mut record = match &additions.mistakes {
        Some(mistakes) => annotated(&original, mistakes),
        None => original.clone(),
    };
    if !additions.tried.is_empty() {
        add_tried_lines(&mut record, &game::tree(&original, additions)?)?;
    }
    if let Some(fault) = &game.fault {
        end_with_comment(&mut record, format!("The rest of this game could not be read: {fault}."));
    }
    Ok(record)
}

fn end_with_comment(record: &mut Record, text: String) {
    record.notes.push(Note { ply: record.moves.len(), kind: NoteKind::Comment, text });
}

/// The author's variations stay as they were written, so a line that leaves one of them repeats its first moves.
fn add_tried_lines(record: &mut Record, tree: &Tree) -> Result<()> {
    let tried = TriedLines::of(tree);
    for ply in 0..=tree.plies {
        let firsts = match ply.checked_sub(1) {
            Some(before) => tried.branches(before),
            // A position has no move to replace, so its lines stand alone.
            None if tree.plies == 0 => tried.branches(0),
            None => Vec::new(),
        };
        // A line that goes on after the game repeats the last move.
        let goes_on = ply > 0 && ply == tree.plies && !tried.branches(ply).is_empty();
        for first in firsts.into_iter().chain(goes_on.then_some(ply)) {
            let text = write_items(record.game.parse()?, tried.items_from(first));
            let comes_later = |note: &Note| note.ply > ply || note.kind == NoteKind::Setup;
            let place = record.notes.iter().position(comes_later).unwrap_or(record.notes.len());
            record.notes.insert(place, Note { ply, kind: NoteKind::Variation, text });
        }
    }
    Ok(())
}

/// The part of a tree that leads to moves which only the person has made.
struct TriedLines<'a> {
    tree: &'a Tree,
    /// By node.
    includes: Vec<bool>,
}

impl<'a> TriedLines<'a> {
    fn of(tree: &'a Tree) -> Self {
        let mut includes = vec![false; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().skip(tree.plies + 1).rev() {
            includes[index] =
                node.origin == MoveSource::Tried || node.children.iter().any(|&child| includes[child]);
        }
        Self { tree, includes }
    }

    fn branches(&self, node: usize) -> Vec<usize> {
        self.tree.nodes[node].children.iter().copied().filter(|&child| self.includes[child]).collect()
    }

    fn items_from(&self, first: usize) -> Vec<Item> {
        let move_to = |node: usize| Item::Move(self.tree.nodes[node].played.clone());
        let mut items = vec![move_to(first)];
        let mut node = first;
        while let [next, ref others @ ..] = self.branches(node)[..] {
            items.push(move_to(next));
            for &other in others {
                items.push(Item::Open);
                items.extend(self.items_from(other));
                items.push(Item::Close);
            }
            node = next;
        }
        items
    }
}
