//! An agent's move and a hint, worked out away from the table.

use parlour_core::random::{Rng, mix, stream};
use parlour_core::{Error, ErrorKind, Result, Seat};

use super::{Purpose, Table};
use crate::action::Action;
use crate::law::Law;
use crate::mind::{Depth, Mind, Prompt};
use crate::scene::Weighing;

/// A search that has yet to be made. It holds its own copy of the game.
pub(crate) struct Thought {
    mind: Mind,
    prompt: Prompt,
    depth: Depth,
    rng: Rng,
    /// The table's version that it is about.
    version: u64,
}

pub(crate) struct Conclusion {
    weighing: Result<Weighing>,
    version: u64,
}

impl Thought {
    pub fn think(mut self) -> Conclusion {
        Conclusion {
            weighing: self.mind.weigh(&self.prompt, self.depth, &mut self.rng),
            version: self.version,
        }
    }
}

impl Table {
    /// The move that an agent owes, if it is an agent's turn.
    pub fn agents_thought(&self) -> Result<Option<Thought>> {
        let mover = self.now.round.to_move();
        let Some(mind) = self.minds[self.now.order[mover]].as_ref().filter(|_| self.outcome().is_none())
        else {
            return Ok(None);
        };
        // An agent's reasons would give away its tiles, and under the laws they are advice.
        let choice =
            matches!(&self.now.round.prompt()?, Prompt::Draughts(question) if question.legal.len() > 1);
        let depth = if choice && !self.terms.laws { Depth::Reasons } else { Depth::Choice };
        self.thought(mind, depth, self.version).map(Some)
    }

    /// Plays the agent's move or shows the hint, unless the table has changed in the meantime.
    pub fn conclude(&mut self, Conclusion { weighing, version }: Conclusion) -> Result<()> {
        let mover = self.now.round.to_move();
        if version != self.version {
            return Ok(());
        }
        self.version += 1;
        if self.is_person(mover) {
            self.now.hint = Some(weighing?);
            return Ok(());
        }
        match weighing
            .and_then(|weighing| self.perform(mover, &Action::play(&weighing.best)).map(|()| weighing))
        {
            Ok(weighing) => {
                self.now.reason = Some(weighing).filter(|why| why.moves.iter().any(|one| one.value.is_some()))
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                self.now.forfeit = Some((mover, format!("{} failed to move: {error}.", self.name_at(mover))))
            }
        }
        Ok(())
    }

    pub(super) fn ask_advice(&mut self, seat: Seat) -> Result<Option<Thought>> {
        if self.terms.laws && !self.terms.is_dominoes() {
            return Err(Law::NO_POINTING.forbids("no hints are given in play"));
        }
        if self.terms.laws && !self.now.consent {
            let name = self.name_at(seat).to_owned();
            let ruling = if std::mem::replace(&mut self.now.warned, true) {
                self.now.forfeit = Some((seat, format!("{name} asked for advice.")));
                format!("{name} asked for advice without consent, and lost the game.")
            } else {
                "The adversary has not consented to advice. To ask again loses the game.".into()
            };
            self.now.notices.push(Law::ADVICE.says(ruling));
            return Ok(None);
        }
        if seat != self.now.round.to_move() {
            return Err(Error::usage("it is not your turn"));
        }
        // Asking is itself a change of the table.
        self.thought(&self.adviser.clone()?, Depth::Reasons, self.version + 1).map(Some)
    }

    fn thought(&self, mind: &Mind, depth: Depth, version: u64) -> Result<Thought> {
        let ply = self.now.round.moves().len() as u64;
        let rng = stream(self.seed, mix(self.number) ^ ply, Purpose::Thought as u64);
        Ok(Thought { mind: mind.clone(), prompt: self.now.round.prompt()?, depth, rng, version })
    }
}
