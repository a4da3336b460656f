//! A session's state, and the one way in which a game's events change it.

use parlour_core::dominoes::TileSet;
use parlour_core::{Error, Game, Result, Seat};
use serde::{Deserialize, Serialize};

use super::config::SessionConfig;
use super::seating::{self, Seating};
use crate::action::Action;
use crate::agent::{AnyAgent, HINT_LEVEL};
use crate::evaluation::Evaluation;
use crate::game::{TableGame, with_rules};
use crate::law::Notice;
use crate::round::{GameStart, Round};

/// Turns a level or a name into an agent. Each front end decides which names it trusts.
pub(crate) type AgentFactory<'a> = &'a dyn Fn(TableGame, &str) -> Result<AnyAgent>;

/// The most moves and other acts in one game, far beyond any real one.
const MAX_EVENTS: usize = 20_000;

/// An action that changed the game. Undoing and resuming play them again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Event(pub Seat, pub Action);

pub(crate) struct Session {
    pub(super) config: SessionConfig,
    pub(super) seed: u64,
    /// The agent of each player that is no person.
    pub(super) agents: Vec<Option<AnyAgent>>,
    pub(super) hint_agent: Result<AnyAgent>,
    /// Each player's points from the games before this one.
    pub(super) banked: Vec<f64>,
    pub(super) number: u64,
    pub(super) version: u64,
    pub(super) current: CurrentGame,
}

/// What belongs to the present game alone.
pub(super) struct CurrentGame {
    /// The player in each seat.
    pub order: Vec<usize>,
    pub start: GameStart,
    pub round: Box<dyn Round>,
    pub events: Vec<Event>,
    pub notices: Notices,
    pub forfeit: Option<Forfeit>,
    pub consent: bool,
    /// Whether the person to move has taken up their hand, at a shared screen.
    pub looked: bool,
    pub advice: Advice,
}

/// A loss without the last move being made.
pub(super) struct Forfeit {
    pub seat: Seat,
    pub why: String,
}

/// All that the table has said in a game.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Notices {
    pub all: Vec<Notice>,
    /// How many came before the first event.
    pub opening: usize,
    /// How many came before the present turn.
    pub past: usize,
}

impl Notices {
    pub fn all_are_past(&mut self) {
        self.past = self.all.len();
    }
}

/// What was said about the present turn.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Advice {
    pub warned: bool,
    pub hint_due: bool,
    pub hint: Option<Evaluation>,
    /// The values behind an agent's last move, or why there are none.
    pub reason: Option<Result<Evaluation, String>>,
}

impl CurrentGame {
    pub fn new(Seating { order, start, notices }: Seating, consent: bool) -> Result<Self> {
        Ok(Self {
            round: start.begin()?,
            notices: Notices { opening: notices.len(), past: 0, all: notices },
            order,
            start,
            consent,
            events: Vec::new(),
            forfeit: None,
            looked: false,
            advice: Advice::default(),
        })
    }

    pub fn forfeiter(&self) -> Option<Seat> {
        self.forfeit.as_ref().map(|forfeit| forfeit.seat)
    }
}

impl Session {
    pub fn new(config: SessionConfig, seed: u64, make_agent: AgentFactory) -> Result<Self> {
        let config = config.checked()?;
        let seats: Vec<_> = (0..config.seats()).collect();
        let current = CurrentGame::new(seating::seat(&config, seed, 1, &seats), config.consent)?;
        let agents = config
            .players
            .iter()
            .map(|player| player.agent.as_ref().map(|name| make_agent(config.game, name)));
        let agents = agents.map(Option::transpose).collect::<Result<_>>()?;
        let hint_agent = make_agent(config.game, HINT_LEVEL);
        let banked = vec![0.0; seats.len()];
        Ok(Self { config, seed, agents, hint_agent, banked, number: 1, version: 0, current })
    }

    /// Puts a given position or deal and its moves in place of the first game. The players sit in their order.
    pub fn set_up(&mut self, start: &str, moves: &[String]) -> Result<()> {
        let SessionConfig { game, laws, .. } = self.config;
        let start = GameStart { game, position: start.into(), face_up: TileSet::EMPTY, laws };
        let order = (0..self.config.seats()).collect();
        self.current = CurrentGame::new(Seating { order, start, notices: Vec::new() }, self.config.consent)?;
        self.play_all(moves)
    }

    /// Adds a notice from outside the game, such as a warning about its file.
    pub fn announce(&mut self, text: String) {
        self.current.notices.all.push(Notice::plain(text));
    }

    pub(super) fn play_all(&mut self, moves: &[String]) -> Result<()> {
        moves.iter().enumerate().try_for_each(|(index, text)| {
            let played = self.perform(self.current.round.to_move(), &Action::play(text));
            played.map_err(|error| error.at(format_args!("move {}", index + 1)))
        })?;
        self.current.notices.all_are_past();
        Ok(())
    }

    /// Whether the game has ended and no challenge can open it again.
    pub fn is_settled(&self) -> bool {
        self.current.forfeit.is_some() || self.outcome().is_some() && self.current.round.offender().is_none()
    }

    /// It grows with every change.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn side(&self, seat: Seat) -> usize {
        with_rules!(self.config.game, game => game.side(seat))
    }

    pub(super) fn seat_of(&self, player: usize) -> Seat {
        self.current.order.iter().position(|&seated| seated == player).unwrap_or(0)
    }

    pub(super) fn name_at(&self, seat: Seat) -> &str {
        &self.config.players[self.current.order[seat]].name
    }

    pub(super) fn is_person(&self, seat: Seat) -> bool {
        self.agents[self.current.order[seat]].is_none()
    }

    /// The person whom the screen is for. Of several, that is the one to move, once they have taken up their hand.
    pub(super) fn viewer(&self) -> Option<usize> {
        if let [only] = self.config.people()[..] {
            return Some(only);
        }
        let mover = self.current.round.to_move();
        let shown = self.is_person(mover) && (self.current.looked || !self.config.is_dominoes());
        (shown && self.outcome().is_none()).then(|| self.current.order[mover])
    }

    /// `how` follows the loser's name in a sentence.
    pub(super) fn forfeit(&mut self, seat: Seat, how: &str) {
        self.current.forfeit = Some(Forfeit { seat, why: format!("{} {how}.", self.name_at(seat)) });
    }

    pub(super) fn perform(&mut self, seat: Seat, action: &Action) -> Result<()> {
        if self.is_settled() || self.outcome().is_some() && *action != Action::Challenge {
            return Err(game_over());
        }
        if self.current.events.len() >= MAX_EVENTS {
            return Err(Error::usage(format!(
                "a game is limited to {MAX_EVENTS} acts; resign it to continue"
            )));
        }
        let name = self.name_at(seat).to_owned();
        let mover = self.current.round.to_move();
        let notices = self.current.round.act(seat, &name, action)?;
        let current = &mut self.current;
        current.notices.all.extend(notices);
        current.events.push(Event(seat, action.clone()));
        current.looked &= current.round.to_move() == mover;
        current.advice = Advice::default();
        Ok(())
    }
}

pub(super) fn game_over() -> Error {
    Error::usage("the game is over")
}
