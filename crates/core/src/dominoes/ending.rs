//! What one seat can tell of a game that is over, from the moves and from the tiles that are then shown.

use super::boneyard::Boneyard;
use super::{Account, Deals, Dominoes, Role, State, Tile, TileSet, View};
use crate::{Error, Game, Outcome, Result, Seat, Verdict};

/// With more ways for the hidden tiles to lie, they are taken to matter.
const MAX_DEALS: u64 = 200_000;

/// The hands that are left at the end of a game, as far as one seat has seen them.
#[derive(Clone, Debug)]
pub struct Ending {
    game: Dominoes,
    /// It forgets the draws, since it no longer matters how a tile was come by.
    view: View,
    /// For each seat, the tiles that the moves allow it to hold.
    possible: Vec<TileSet>,
}

impl Ending {
    /// The end of the game of `account` before any tile is shown, if that game is over.
    pub fn of(game: &Dominoes, account: &Account) -> Option<Self> {
        account.view.line.is_over(game).then(|| {
            let chances = Deals::new(game, &account.view).holding_chances();
            let possible =
                |held: &[f64; 28]| TileSet::ALL.iter().filter(|tile| held[tile.index()] > 0.0).collect();
            let view = View { boneyard: Boneyard::default(), ..account.view };
            Self { game: *game, view, possible: chances.iter().map(possible).collect() }
        })
    }

    /// The tiles that are known to be left with `seat`.
    pub fn shown(&self, seat: Seat) -> TileSet {
        self.view.known[seat]
    }

    /// How many more it holds.
    pub fn hidden(&self, seat: Seat) -> usize {
        self.view.line.count(seat) - self.shown(seat).len()
    }

    /// Adds a tile that `seat` has shown, or gives the reason why it cannot hold that.
    pub fn show(&mut self, seat: Seat, tile: Tile) -> Result<()> {
        let mut view = self.view;
        view.known[seat] |= tile.into();
        view.unseen -= tile.into();
        let reason = if self.view.line.laid().contains(tile) {
            "it is on the table"
        } else if self.view.hand().contains(tile) {
            "it is in your hand"
        } else if !self.view.unseen.contains(tile) {
            "it has been shown already"
        } else if self.hidden(seat) == 0 {
            "that hand has no more tiles"
        } else if !self.possible[seat].contains(tile) || Deals::new(&self.game, &view).count() == 0 {
            "the passes and draws of this game rule that out"
        } else {
            self.view = view;
            return Ok(());
        };
        let who = Role::of(&self.game, view.seat, seat).name;
        Err(Error::usage(format!("{who} cannot show {tile}: {reason}")))
    }

    /// A `fact` of the last state, if it is the same however the hidden tiles lie.
    pub fn settled<T: PartialEq>(&self, fact: impl Fn(&State) -> T) -> Option<T> {
        let deals = Deals::new(&self.game, &self.view);
        let first = fact(&deals.nth(0));
        let mut others = (1..deals.count()).rev();
        (deals.count() <= MAX_DEALS && others.all(|index| fact(&deals.nth(index)) == first)).then_some(first)
    }

    /// How the game ended for every seat, unless the hidden tiles decide that.
    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = |state: &State| self.game.outcome(state);
        match self.view.line.gone_out(&self.game) {
            Some(_) => outcome(&Deals::new(&self.game, &self.view).nth(0)),
            None => self.settled(outcome).flatten(),
        }
    }

    /// The same for the seat's own side, which may know that it has lost and not to whom.
    pub fn verdict(&self) -> Option<Verdict> {
        let own = |outcome: Outcome| outcome.verdict(self.view.seat);
        self.outcome().map(own).or_else(|| self.settled(|state| self.game.outcome(state).map(own))?)
    }
}
