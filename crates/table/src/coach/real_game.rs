//! A game as far as the player has told it, and its place in a series.

use parlour_core::dominoes::{Account, Dominoes, Role, State};
use parlour_core::text::{quote, unknown};
use parlour_core::{Error, Game, Result, Seat, Series};
use parlour_records::{OneHand, Reader, Record};
use serde::{Deserialize, Serialize};

use crate::game::TableGame;

/// The tags of a game in a series. The standing is as `odds --standing` takes it.
const TARGET: &str = "Target";
const STANDING: &str = "Standing";

/// What is settled before the lead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Setup {
    pub game: String,
    pub seat: Seat,
    pub hand: String,
    /// The score that wins the series, if one is played.
    pub to: Option<u32>,
    /// The player's side first, and then the others in the order of play. With none, nobody has scored.
    pub scores: Vec<f64>,
}

impl Setup {
    pub fn rules(&self) -> Result<Dominoes> {
        match self.game.parse()? {
            TableGame::Dominoes(game) => Ok(game),
            other => Err(Error::usage(format!("the coach is for dominoes, not for {other}"))),
        }
    }

    pub fn series(&self) -> Result<Option<Series>> {
        let (game, Some(to)) = (self.rules()?, self.to) else { return Ok(None) };
        let mut standing = if self.scores.is_empty() { vec![0.0; game.sides()] } else { self.scores.clone() };
        if standing.len() == game.sides() {
            standing.rotate_right(game.side(self.seat) % game.sides());
        }
        Series::new(&game, to, standing).map(Some)
    }

    /// The seat of the player whom the first word of a [`Role`]'s label names.
    pub fn seat_named(&self, typed: &str) -> Result<Seat> {
        let game = self.rules()?;
        let key = |seat| {
            Role::of(&game, self.seat, seat).label.split(' ').next().unwrap_or_default().to_lowercase()
        };
        let keys: Vec<_> = (0..game.players()).map(key).collect();
        let typed = typed.to_lowercase();
        let word = if matches!(typed.as_str(), "me" | "i") { "you" } else { typed.trim_end_matches(" you") };
        let choices: Vec<_> = keys.iter().map(String::as_str).collect();
        keys.iter().position(|key| key == word).ok_or_else(|| unknown("player", word, &choices))
    }

    /// The same with the lead given to the player who is named.
    pub fn led_by(&self, typed: &str) -> Result<Self> {
        let players = self.rules()?.players();
        Ok(Self { seat: (self.seat + players - self.seat_named(typed)?) % players, ..self.clone() })
    }

    /// The same with scores such as `60,85`. Unless another target is set, they are of a series to the usual one.
    pub fn with_scores(&self, typed: &str) -> Result<Self> {
        const USUAL_TARGET: u32 = 100;
        let to = self.to.or(self.rules()?.for_points().then_some(USUAL_TARGET));
        to.ok_or_else(|| Error::usage("scores need --to, the number of wins that takes the series"))?;
        let setup = Self { to, scores: numbers(typed)?, ..self.clone() };
        setup.series().map(|_| setup)
    }
}

fn numbers(typed: &str) -> Result<Vec<f64>> {
    let words = typed.split([',', ' ']).filter(|word| !word.is_empty());
    let numbers = words.map(str::parse).collect::<Result<Vec<_>, _>>().ok().filter(|all| !all.is_empty());
    numbers.ok_or_else(|| Error::usage(format!("{} should be the sides' scores, as in 60,85", quote(typed))))
}

#[derive(Clone, Debug)]
pub(crate) struct RealGame {
    pub(super) seen: OneHand,
    pub(super) series: Option<Series>,
}

impl RealGame {
    /// The game with as many of the `moves` as fit, and the objection to the next.
    pub fn new(setup: &Setup, moves: &[String]) -> Result<(Self, Option<Error>)> {
        let (game, series) = (setup.rules()?, setup.series()?);
        let game = series.as_ref().map_or(game, |series| *series.begin(&game).rules());
        let (account, objection) = Account::as_far_as_fits(&game, setup.seat, setup.hand.parse()?, moves)?;
        Ok((Self { seen: OneHand::new(game, account), series }, objection))
    }

    /// The games of a file, of which there is at least one.
    pub fn all_in(reader: Reader<'_>) -> Result<Vec<Self>> {
        let game = |(number, record): (u64, Result<Record>)| {
            Self::of_record(&record?).map_err(|error| error.at(format_args!("game {number}")))
        };
        let games = (1..).zip(reader.records()).map(game).collect::<Result<Vec<_>>>()?;
        if games.is_empty() { Err(Error::failure("the file holds no game")) } else { Ok(games) }
    }

    fn of_record(record: &Record) -> Result<Self> {
        let seen = record.one_hand()?;
        let series = |target: &str| {
            let no_target = |_| Error::failure(format!("the tag {TARGET} must be a whole number"));
            let standing = record.tag(STANDING).map_or(Ok(vec![0.0; seen.game.sides()]), numbers)?;
            Series::new(&seen.game, target.parse().map_err(no_target)?, standing)
        };
        Ok(Self { series: record.tag(TARGET).map(series).transpose()?, seen })
    }

    pub fn record(&self) -> Record {
        let mut record = self.seen.record();
        record.tags.extend(self.series.as_ref().map(|series| (TARGET.into(), series.target().to_string())));
        record.tags.extend(self.standing().map(|standing| (STANDING.into(), standing)));
        record
    }

    pub(super) fn standing(&self) -> Option<String> {
        Some(Vec::from_iter(self.series.as_ref()?.standing().iter().map(f64::to_string)).join(","))
    }

    pub fn moves(&self) -> Vec<String> {
        self.seen.account.written(&self.seen.game)
    }

    pub fn setup(&self) -> Setup {
        let OneHand { game, account, .. } = &self.seen;
        let mut scores = self.series.as_ref().map_or(Vec::new(), |series| series.standing().to_vec());
        if !scores.is_empty() {
            scores.rotate_left(game.side(self.seen.seat()));
        }
        let (hand, to) = (account.start.hand().to_string(), self.series.as_ref().map(Series::target));
        Setup { game: game.to_string(), seat: self.seen.seat(), hand, to, scores }
    }

    pub(super) fn role(&self, seat: Seat) -> Role {
        Role::of(&self.seen.game, self.seen.seat(), seat)
    }

    /// Every seat in the order of play, from the player's own.
    pub(super) fn seats(&self) -> impl Iterator<Item = Seat> + Clone {
        let players = self.seen.game.players();
        (0..players).map(move |after| (self.seen.seat() + after) % players)
    }

    /// What each side scores, in the order of [`Setup::scores`], once that is known.
    pub(super) fn gains(&self) -> Option<Vec<f64>> {
        let (game, ending) = (&self.seen.game, self.seen.ending.as_ref()?);
        let (outcome, sides) = (ending.outcome()?, self.seats().take(game.sides()));
        if !game.for_points() {
            return Some(sides.map(|seat| outcome.verdict(seat).score()).collect());
        }
        ending.settled(|state: &State| {
            sides.clone().map(|seat| Series::gain(game, state, outcome, seat)).collect()
        })
    }

    /// The scores of the series, with this game's if those are known.
    pub(super) fn scores(&self) -> Vec<f64> {
        let mut scores = self.setup().scores;
        scores.iter_mut().zip(self.gains().unwrap_or_default()).for_each(|(score, gain)| *score += gain);
        scores
    }

    /// The next game, but for its hand. The lead goes round, and a series that is over begins again.
    pub fn next(&self) -> Setup {
        let (game, setup, mut scores) = (self.seen.game, self.setup(), self.scores());
        if setup.to.is_some_and(|to| Series::winner(to, &scores).is_some()) {
            scores.fill(0.0);
        }
        let rules = game.later_in_series().filter(|_| setup.to.is_some()).unwrap_or(game);
        let seat = (setup.seat + game.players() - 1) % game.players();
        Setup { game: rules.to_string(), seat, hand: String::new(), to: setup.to, scores }
    }

    /// The seat whose tiles are wanted next, while hidden tiles decide the result or the points.
    pub(super) fn seat_to_show(&self) -> Option<Seat> {
        let (game, ending) = (&self.seen.game, self.seen.ending.as_ref().filter(|_| self.gains().is_none())?);
        let is_partner = |&seat: &Seat| game.side(seat) == game.side(self.seen.seat());
        self.seats().filter(|&seat| ending.hidden(seat) > 0).min_by_key(is_partner)
    }
}
