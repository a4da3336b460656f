//! Ending a game whose result endgame tables know.

use std::path::PathBuf;
use std::sync::Arc;

use parlour_core::{Game, Outcome, Playing, Verdict};

type Probe<G> = Arc<dyn Fn(&<G as Game>::State) -> Option<(Verdict, u32)> + Send + Sync>;

/// The endgame tables of a game with two sides.
#[derive(Clone)]
pub struct Adjudicator<G: Game> {
    /// Where they are.
    pub folder: PathBuf,
    /// Their verdict for the seat to move, and the plies to go.
    pub probe: Probe<G>,
}

impl<G: Game> Adjudicator<G> {
    pub(crate) fn outcome(&self, game: &G, playing: &Playing<G>) -> Option<Outcome> {
        let (verdict, _) = (self.probe)(playing.state())?;
        let is_mover = |seat| game.side(seat) == game.side(playing.to_move());
        Some(Outcome::from_fn(|seat| match verdict {
            Verdict::Draw => Verdict::Draw,
            _ if is_mover(seat) == (verdict == Verdict::Win) => Verdict::Win,
            _ => Verdict::Loss,
        }))
    }
}
