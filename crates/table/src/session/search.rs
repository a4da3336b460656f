//! An agent's move and a hint, worked out without holding the session.

use parlour_core::random::{Rng, mix, stream};
use parlour_core::{Error, ErrorKind, Result, Seat};

use super::seating::Purpose;
use super::state::Session;
use crate::action::Action;
use crate::agent::{AnyAgent, AnyQuery, Detail};
use crate::evaluation::Evaluation;
use crate::law::Law;

/// A search that has yet to be made. It holds its own copy of the game.
pub(crate) struct Search {
    agent: AnyAgent,
    query: AnyQuery,
    detail: Detail,
    rng: Rng,
    /// The session's version that it is about.
    version: u64,
}

pub(crate) struct SearchResult {
    evaluation: Result<Evaluation>,
    version: u64,
}

impl Search {
    pub fn run(mut self) -> SearchResult {
        let evaluation = self.agent.evaluate(&self.query, self.detail, &mut self.rng);
        SearchResult { evaluation, version: self.version }
    }
}

impl Session {
    /// The search for the move of an agent whose turn it is, or for a hint that was asked for.
    pub fn due_search(&self) -> Result<Option<Search>> {
        if self.outcome().is_some() {
            return Ok(None);
        }
        let round = &self.current.round;
        let agent = match &self.agents[self.current.order[round.to_move()]] {
            Some(agent) => agent.clone(),
            None if self.current.advice.hint_due => self.hint_agent.clone()?,
            None => return Ok(None),
        };
        let query = round.query()?;
        let may_explain = !self.config.laws && matches!(&query, AnyQuery::Draughts(q) if q.legal.len() > 1);
        let detail =
            if may_explain || self.current.advice.hint_due { Detail::Reasons } else { Detail::Choice };
        let ply = round.moves().len() as u64;
        let rng = stream(self.seed, mix(self.number) ^ ply, Purpose::Search as u64);
        Ok(Some(Search { agent, query, detail, rng, version: self.version }))
    }

    /// Plays the agent's move or shows the hint, unless the session has changed in the meantime.
    pub fn apply(&mut self, SearchResult { evaluation, version }: SearchResult) -> Result<()> {
        let mover = self.current.round.to_move();
        if version != self.version {
            return Ok(());
        }
        self.version += 1;
        if self.is_person(mover) {
            self.current.advice.hint_due = false;
            self.current.advice.hint = Some(evaluation?);
            return Ok(());
        }
        let played =
            evaluation.and_then(|found| self.perform(mover, &Action::play(&found.best)).map(|()| found));
        let reason = played.map(|found| self.reason(mover, found));
        match reason {
            Ok(reason) => self.current.advice.reason = Some(reason),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => self.forfeit(mover, &format!("failed to move: {error}")),
        }
        Ok(())
    }

    /// The values behind the move that the agent in `seat` has made, or a sentence on why there are none.
    fn reason(&self, seat: Seat, found: Evaluation) -> Result<Evaluation, String> {
        let (name, best) = (self.name_at(seat), &found.best);
        Err(match found.moves.len() {
            _ if self.config.is_dominoes() => format!("The reasons of {name} would give away its tiles."),
            _ if self.config.laws => "Under the laws, an agent's reasons would be advice.".into(),
            0 => format!("{best} was the only legal move."),
            _ if found.moves.iter().any(|one| one.value.is_some()) => return Ok(found),
            _ => format!(
                "{name} gives no values for its moves. The levels from easy up search, and show theirs."
            ),
        })
    }

    pub(super) fn ask_advice(&mut self, seat: Seat) -> Result<()> {
        if self.config.laws && !self.config.is_dominoes() {
            return Err(Law::NO_POINTING.forbids("no hints are given in play"));
        }
        if self.config.laws && !self.current.consent {
            let name = self.name_at(seat).to_owned();
            let ruling = if std::mem::replace(&mut self.current.advice.warned, true) {
                self.forfeit(seat, "asked for advice");
                format!("{name} asked for advice without consent, and lost the game.")
            } else {
                "The adversary has not consented to advice. To ask again loses the game.".into()
            };
            self.current.notices.all.push(Law::ADVICE.says(ruling));
            return Ok(());
        }
        if seat != self.current.round.to_move() {
            return Err(Error::usage("it is not your turn"));
        }
        // A hint that cannot be given is refused now, so that none is ever left due.
        self.hint_agent.clone()?;
        self.current.round.query()?;
        self.current.advice.hint_due = self.current.advice.hint.is_none();
        Ok(())
    }
}
