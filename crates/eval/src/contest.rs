//! A numbered sequence of pairs, each a pure function of its number, wherever it is played.

use std::ops::ControlFlow;

use parlour_core::random::mix;
use parlour_core::{Context, Error, ErrorKind, Game, Player, Playing, Result};
use serde::{Deserialize, Serialize};

use crate::journal::Journal;
use crate::pair::Pair;
use crate::{Conditions, Openings, cluster, luck, threads};

/// All that decides a contest's pairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub game: String,
    pub players: Vec<String>,
    /// Who is A and who is B. Pairs go to each in turn, so a longer contest begins with a shorter one.
    pub pairings: Vec<[usize; 2]>,
    pub seed: u64,
    pub openings: Openings,
    /// Luck is measured in so many pairs of each pairing.
    pub adjusted_pairs: u64,
    pub keep_moves: bool,
}

pub(crate) struct Contest<G: Game> {
    pub game: G,
    pub players: Vec<Player<G>>,
    pub plan: Plan,
}

/// Where a pair stands in its contest.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub pairing: usize,
    /// The pairing's own seed: with deals in common, the results of two pairings would not be independent.
    pub seed: u64,
    /// The pair's number within its pairing.
    pub index: u64,
}

impl<G: Game> Contest<G> {
    pub(crate) fn new(
        game: &G,
        players: Vec<Player<G>>,
        pairings: Vec<[usize; 2]>,
        conditions: &Conditions,
    ) -> Result<Self> {
        if game.sides() < 2 {
            return Err(Error::usage(format!("a match needs two sides or more, and {game} has one")));
        }
        let openings = conditions.openings.clone();
        let openings = openings.unwrap_or_else(|| Openings::suited_to(game, &players, &pairings));
        openings.check(game)?;
        let adjusted_pairs = match conditions.adjust && G::HIDDEN {
            // Luck has a known mean only over the game's own deals.
            true if openings == Openings::Start => luck::pairs_worth_measuring(game, &players),
            _ => 0,
        };
        let plan = Plan {
            game: game.to_string(),
            players: players.iter().map(|player| player.name().to_owned()).collect(),
            pairings,
            seed: conditions.seed,
            adjusted_pairs,
            openings,
            keep_moves: false,
        };
        Ok(Self { game: game.clone(), players, plan })
    }

    pub(crate) fn place(&self, number: u64) -> Place {
        let pairings = self.plan.pairings.len() as u64;
        let pairing = number % pairings;
        let seed = if pairing == 0 { self.plan.seed } else { mix(mix(self.plan.seed) ^ pairing) };
        Place { pairing: pairing as usize, seed, index: number / pairings }
    }

    pub(crate) fn begin(&self, place: Place) -> Result<Playing<G>> {
        self.plan.openings.begin(&self.game, place.seed, place.index)
    }

    /// Gives `take` the first `total` pairs in order, until it breaks: first those that the folder holds.
    pub(crate) fn run(
        mut self,
        total: u64,
        conditions: &Conditions,
        context: &Context,
        mut take: impl FnMut(&Self, Place, &Pair) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let open = |folder| Journal::open(folder, &mut self, context);
        let mut journal = conditions.folder.as_deref().map(open).transpose()?;
        let sides = self.game.sides() as u64;
        let mut done = 0;
        let mut take_all = |pairs: &[Pair]| {
            let mut flow = ControlFlow::Continue(());
            for pair in pairs {
                flow = take(&self, self.place(done), pair)?;
                done += 1;
                if done == total || flow.is_break() {
                    flow = ControlFlow::Break(());
                    break;
                }
            }
            context.progress("games", sides * if flow.is_break() { total } else { done }, sides * total);
            context.check_stop().map(|()| flow)
        };

        let mut kept = 0;
        while let Some(pairs) = journal.as_mut().map(Journal::read).transpose()?.flatten() {
            kept += pairs.len() as u64;
            if take_all(&pairs)?.is_break() {
                return Ok(());
            }
        }
        if kept > 0 {
            context.note(&format!("going on after game {} of {}", kept * sides, total * sides));
        }
        let keep_and_take = |pairs: Vec<Pair>| {
            journal.iter_mut().try_for_each(|journal| journal.append(&pairs))?;
            take_all(&pairs)
        };
        let played = match context.cluster.as_deref().filter(|_| conditions.distribute) {
            Some(workers) => cluster::play(&self, kept..total, workers, context, keep_and_take),
            None => threads::play(&self, kept..total, context, keep_and_take),
        };
        played.map_err(|error| match (error.kind(), &conditions.folder) {
            (ErrorKind::Interrupted, Some(_)) => Error::interrupted("interrupted; the same command goes on"),
            _ => error,
        })
    }
}
