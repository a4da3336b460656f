//! Advice during a game, by `parlour analyse`, and the review after it, by `parlour annotate`.

use parlour_core::Result;
use parlour_jobs::Context;
use parlour_study::{AnalyseSpec, AnnotateSpec, Job, Prospect, Registry};
use serde::Serialize;
use serde_json::Value;

use super::real_game::RealGame;

/// The plies that are played for one piece of advice, which keeps it under a second on one core. It is a count, so that
/// the same position always gets the same advice.
const PLIES: u64 = 250_000;

#[derive(Default, Serialize)]
pub(crate) struct Counsel {
    /// The player's moves, the best first. There are none on another's turn.
    pub moves: Vec<RankedMove>,
    /// What their figures are.
    pub measure: &'static str,
    /// The player's chances, in a sentence.
    pub chance: String,
    /// A sentence on each other hand.
    pub whereabouts: Vec<String>,
    /// Each unseen `tile`, with the chance that each of the `seats` holds it.
    pub unseen: Value,
    /// What a reader must know before trusting all this, or nothing.
    pub qualifications: String,
}

#[derive(Serialize)]
pub(crate) struct RankedMove {
    #[serde(rename = "move")]
    pub written: String,
    pub name: String,
    pub figure: String,
}

impl RealGame {
    pub fn counsel(&self, context: &Context) -> Result<Counsel> {
        let setup = self.setup();
        let mut spec = AnalyseSpec::default();
        spec.game = setup.game;
        spec.hand = Some(setup.hand);
        spec.seat = Some(setup.seat);
        spec.moves = self.moves().join(" ");
        spec.to = setup.to;
        spec.standing = self.standing().map(|standing| Value::from(standing).into());
        spec.games = Some(self.games_for_each_move());
        let Some(advice) = spec.run(&Registry::default(), context)?.advice else {
            return Ok(Counsel::default());
        };
        let ranked = |prospect: &Prospect| {
            let (written, name) = prospect.choice.clone()?;
            Some(RankedMove { written, name, figure: prospect.figure() })
        };
        Ok(Counsel {
            moves: advice.prospects.iter().filter_map(ranked).collect(),
            measure: advice.best().measure(),
            chance: advice.best().summary(),
            unseen: advice.unseen(),
            qualifications: advice.best().chances.qualifications.to_string(),
            whereabouts: advice.whereabouts,
        })
    }

    /// Each sampled deal replays the moves so far once, and is then played on from each of the player's moves.
    fn games_for_each_move(&self) -> u64 {
        let (game, account) = (&self.seen.game, &self.seen.account);
        let line = account.view.line();
        let ahead = self.seats().map(|seat| line.count(seat)).sum::<usize>() + 2 * line.boneyard(game);
        // Dealing and counting cost about as much as a few plies.
        let plies = account.history.len() + account.view.moves(game).len().max(2) * (ahead + 4);
        (PLIES / plies as u64).min(AnalyseSpec::GAMES)
    }

    /// The player's mistakes so far, each in a sentence.
    pub fn review(&self, context: &Context) -> Result<Vec<String>> {
        let setup = self.setup();
        let mut spec = AnnotateSpec::default();
        spec.file = setup.game.into();
        spec.hand = Some(setup.hand);
        spec.seat = Some(setup.seat);
        match self.moves().join(" ") {
            none if none.is_empty() => return Ok(vec!["No move has been made.".into()]),
            moves => spec.moves = Some(moves),
        }
        Ok(spec.run(&Registry::default(), context)?.games.into_iter().flat_map(|game| game.remarks).collect())
    }
}
