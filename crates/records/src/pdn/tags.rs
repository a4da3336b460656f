//! A game's tags. One leaves the list when a field of the record says the same.

use parlour_core::text::quote;

use super::parsed::Tag;
use crate::problem::Diagnostics;

/// The tags that name the player who starts and the other, by their colours or by their turns.
const COLOURS: [[&str; 2]; 3] = [["Black", "White"], ["Red", "White"], ["Dark", "Light"]];
const TURNS: [[&str; 2]; 2] = [["P1", "P2"], ["Player1", "Player2"]];

/// Names are compared in any letter case.
pub(super) struct Tags(Vec<Tag>);

impl Tags {
    pub fn merging_repeats(written: Vec<Tag>, diagnostics: &mut Diagnostics) -> Self {
        let mut tags = Self(Vec::with_capacity(written.len()));
        for tag in written {
            match tags.place(&tag.name).map(|place| &mut tags.0[place]) {
                None => tags.0.push(tag),
                Some(known) if known.value == tag.value => {}
                Some(known) => {
                    let name = quote(&tag.name);
                    diagnostics
                        .warn(tag.line, format!("the tag {name} is given twice; its values are joined"));
                    known.value.extend(["; ", &tag.value]);
                }
            }
        }
        tags
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    pub fn get(&self, name: &str) -> Option<&Tag> {
        self.place(name).map(|place| &self.0[place])
    }

    pub fn take(&mut self, name: &str) -> Option<Tag> {
        self.take_if(name, |_| true)
    }

    pub fn take_if(&mut self, name: &str, fits: impl Fn(&str) -> bool) -> Option<Tag> {
        let place = self.place(name).filter(|&place| fits(&self.0[place].value))?;
        Some(self.0.remove(place))
    }

    /// The names of both players, or of neither.
    pub fn take_players(&mut self) -> Vec<String> {
        let pair = COLOURS.iter().chain(&TURNS).find(|pair| pair.iter().all(|name| self.get(name).is_some()));
        pair.into_iter().flatten().filter_map(|name| Some(self.take(name)?.value)).collect()
    }

    pub fn name_players_by_turns(&self) -> bool {
        self.get("White").is_none() && TURNS.iter().any(|[first, _]| self.get(first).is_some())
    }

    pub fn exchange_colours(&mut self) {
        for (place, other) in [(self.place("Black"), "White"), (self.place("White"), "Black")] {
            if let Some(place) = place {
                self.0[place].name = other.into();
            }
        }
    }

    pub fn into_rest(self) -> Vec<Tag> {
        self.0
    }
}
