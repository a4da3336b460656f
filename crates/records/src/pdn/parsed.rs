//! A game as it is written, built up item by item.

use parlour_core::text::quote;

use super::numbering::Numbering;
use super::token::Item;
use crate::limits;
use crate::problem::{Diagnostics, Fault};
use crate::source::Bookmark;

pub(crate) struct Tag {
    pub name: String,
    pub value: String,
    pub line: u64,
}

/// A round bracket that has not closed.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    /// The number of items before it.
    pub items: usize,
    /// Where its text starts.
    pub inside: Bookmark,
}

/// Unless it has an error, its items fit the grammar and their brackets balance.
#[derive(Default)]
pub(crate) struct Parsed {
    pub line: u64,
    pub tags: Vec<Tag>,
    /// Each with its line.
    pub items: Vec<(Item, u64)>,
    pub terminator: Option<(&'static str, u64)>,
    /// Where it strays from the grammar.
    pub diagnostics: Diagnostics,
    /// Where it fits the grammar, and may still not mean what the grammar says.
    pub doubts: Diagnostics,
    pub(super) numbering: Numbering,
    pub(super) open: Vec<Bracket>,
}

impl Parsed {
    pub(super) fn push(&mut self, item: Item, line: u64) {
        if self.items.len() >= limits::ITEMS {
            self.diagnostics.fail(line, limits::game_exceeds("moves and notes", limits::ITEMS));
        } else if self.diagnostics.error.is_none() {
            self.items.push((item, line));
        }
    }

    pub(super) fn last(&self) -> Option<&Item> {
        self.items.last().map(|(item, _)| item)
    }

    pub(super) fn add_tag(&mut self, tag: Tag) {
        match self.tags.len() < limits::TAGS {
            true => self.tags.push(tag),
            false => self.diagnostics.fail(tag.line, limits::game_exceeds("tags", limits::TAGS)),
        }
    }

    pub(super) fn warn_of(&mut self, warning: Option<Fault>) {
        if let Some(Fault { line, message }) = warning {
            self.diagnostics.warn(line, message);
        }
    }

    /// Drops a move number that no move has followed.
    pub(super) fn drop_lone_number(&mut self) {
        if let Some((number, line)) = self.items.pop_if(|(item, _)| matches!(item, Item::Number { .. })) {
            self.diagnostics.warn(line, format!("the move number `{number}` has no move after it"));
        }
    }

    /// Adds a comment that does not part a move from its number.
    pub(super) fn add_comment(&mut self, text: String, line: u64) {
        let number = self.items.pop_if(|(item, _)| matches!(item, Item::Number { .. }));
        self.push(Item::Comment(text), line);
        self.items.extend(number);
    }

    /// `after` is the end of the item.
    pub(super) fn add_item(&mut self, item: Item, line: u64, after: Bookmark) {
        if self.open.is_empty() {
            self.numbering.count(&item);
        }
        if self.diagnostics.error.is_some() {
            return;
        }
        if !matches!(item, Item::Move(_) | Item::Ellipsis) {
            self.drop_lone_number();
        }
        match &item {
            Item::Open if self.open.len() == limits::DEPTH => {
                let limit = limits::exceeded("levels", limits::DEPTH);
                self.diagnostics.fail(line, format!("the depth of variations is {limit}"));
            }
            Item::Open => self.open.push(Bracket { items: self.items.len(), inside: after }),
            Item::Close if self.open.pop().is_none() => {
                self.diagnostics.fail(line, "a `)` closes no variation")
            }
            Item::Close if self.last() == Some(&Item::Open) => {
                self.items.pop();
                return self.diagnostics.warn(line, "a variation is empty");
            }
            Item::Mark(mark)
                if !mark.starts_with('$') && !matches!(self.last(), Some(Item::Move(_) | Item::Ellipsis)) =>
            {
                self.diagnostics.warn(line, format!("the mark {} follows no move", quote(mark)));
                return self.push(Item::Comment(mark.clone()), line);
            }
            _ => {}
        }
        self.push(item, line);
    }
}
