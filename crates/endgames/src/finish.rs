//! Whether an agent finishes off won endings before the draw rules end them.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parlour_core::draughts::{Draughts, Move, State};
use parlour_core::random::{Rng, stream};
use parlour_core::{Agent, Error, Player, Playing, Result, Turn, Verdict};
use parlour_jobs::Context;
use rayon::prelude::*;

use crate::{Tables, Value};

impl Tables {
    /// How many of so many random won `endings` with just `pieces` `player` wins against the longest defence.
    pub fn finished(
        &self,
        player: &Player<Draughts>,
        pieces: u32,
        endings: u64,
        seed: u64,
        context: &Context,
    ) -> Result<u64> {
        let (job, done) = (format!("{pieces} pieces, played out"), AtomicU64::new(0));
        let play = |agent: &mut Box<dyn Agent<Draughts>>, index| {
            let won =
                self.finishes(agent.as_mut(), pieces, &mut stream(!seed, index, pieces.into()), context)?;
            context.progress(&job, done.fetch_add(1, Relaxed) + 1, endings);
            Ok(u64::from(won))
        };
        (0..endings).into_par_iter().map_init(|| player.agent(), play).sum()
    }

    fn finishes(
        &self,
        agent: &mut dyn Agent<Draughts>,
        pieces: u32,
        rng: &mut Rng,
        context: &Context,
    ) -> Result<bool> {
        let start = std::iter::from_fn(|| self.sample(pieces, rng))
            .find(|position| self.value_of(position).verdict == Verdict::Win)
            .ok_or_else(|| self.lacking(pieces))?;
        let mut playing = Playing::new(&Draughts::English, State::new(start));
        let winner = playing.to_move();
        agent.reset();
        let ControlFlow::Continue(outcome) = playing.play_out::<Infallible>(|playing| {
            context.check_stop()?;
            let chosen = match playing.to_move() == winner {
                true => playing.ask(agent, rng).map_err(|error| error.at(playing.state().position()))?,
                false => self.longest_defence(playing, agent, rng)?,
            };
            Ok(ControlFlow::Continue(chosen))
        })?;
        Ok(outcome.verdict(winner) == Verdict::Win)
    }

    /// Where the tables have no distances, `agent` chooses among the moves that they cannot tell apart.
    fn longest_defence(
        &self,
        playing: &Playing<Draughts>,
        agent: &mut dyn Agent<Draughts>,
        rng: &mut Rng,
    ) -> Result<Move> {
        let value = |ply: &Move| self.value_of(&playing.state().position().after(*ply)).one_ply_earlier();
        let longest = playing.legal().iter().copied().max_by_key(value).expect("the game goes on");
        if value(&longest) != (Value { verdict: Verdict::Loss, plies: None }) {
            return Ok(longest);
        }
        let equals: Vec<_> =
            playing.legal().iter().copied().filter(|ply| value(ply) == value(&longest)).collect();
        playing.with_turn(false, |turn| agent.choose(&Turn { legal: &equals, ..*turn }, rng))
    }

    pub(crate) fn lacking(&self, pieces: u32) -> Error {
        Error::usage(format!("the tables have 2 to {} pieces, not {pieces}", self.pieces()))
    }
}
