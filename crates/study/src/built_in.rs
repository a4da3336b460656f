//! The games that come with parlour.

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_odds::Query;

use crate::Registry;

impl Default for Registry {
    fn default() -> Self {
        let mut games = Self::empty().with_options("draughts", Draughts::from_spec);
        games.misnomers = &[("checkers", "draughts")];
        games.with_odds("dominoes", Dominoes::from_spec, Query::of_hands)
    }
}
