//! What to tell a player at a table: the best move, the chances, and where the unseen tiles probably are.

use parlour_core::dominoes::{Account, Dominoes, Role, TileSet};
use parlour_core::text::list;
use parlour_core::{Error, Result, Seat};
use parlour_jobs::Context;
use parlour_report::{Cell, Estimate, Figure, Qualification, Qualifications};
use serde_json::{Map, Value, json};

use crate::findings::{Inference, Unseen};
use crate::hedging::{Hedging, has_evidence};
use crate::odds::{Kind, Odds};
use crate::outlook::Outlook;
use crate::sampling::Seating;

/// The most tiles that are named as likely, or as unlikely, in one hand.
const NAMED_TILES: usize = 3;
/// A tile is likely from this chance on, if the others that the hand can hold are [less so](TELLING).
const LIKELY: f64 = 0.55;
const TELLING: f64 = 0.05;

/// What a seat can expect, from its own hand and the moves so far.
#[derive(Debug)]
pub struct Advice {
    /// One for each of its legal moves, the best first. If it is not to move, there is one for the position.
    pub prospects: Vec<Prospect>,
    /// A sentence on the hand of each other seat that has tiles, in the order of play.
    pub whereabouts: Vec<String>,
}

/// The chances after a move.
#[derive(Debug)]
pub struct Prospect {
    /// The move as the game writes it, and then in a player's words.
    pub choice: Option<(String, String)>,
    /// The chances in this game.
    pub chances: Inference,
    /// The chance of winning the series, if one is played.
    pub series: Option<Estimate>,
}

impl Advice {
    /// From so many `games` after each move. All moves get the same deals.
    pub(crate) fn new(
        seating: &Seating<Dominoes>,
        account: &Account,
        games: u64,
        seed: u64,
        context: &Context,
    ) -> Result<Self> {
        let (game, view) = (&seating.game, &account.view);
        let mut choices: Vec<_> = view.moves(game).into_iter().map(Some).collect();
        choices.resize(choices.len().max(1), None);
        let hedging = Hedging::new(seating, account, &choices, seed, context)?;
        let qualifications =
            Qualifications::of_players(game, hedging.models.iter().chain(&seating.players[..1]));
        let outlook = seating.series.as_ref().map(|series| Outlook::new(seating, series, seed, context));
        let mut outlook = outlook.transpose()?;
        let kind = Kind { sampled: true, tells_blocks: true, for_points: game.for_points() };
        let mut prospects = Vec::new();
        for (choice, tally) in choices.iter().zip(hedging.gather(games, context)?) {
            let evidence = tally.evidence.unwrap_or_default();
            let chances = Inference {
                odds: Odds::given(&evidence, kind).ok_or_else(|| Error::failure("no game was played"))?,
                qualifications: qualifications.clone().with(Qualification::Forfeits(tally.faults)),
                is_hedged: has_evidence(account),
                unseen: Unseen::all(game, view, evidence.holding_chances()),
            };
            prospects.push(Prospect {
                choice: choice.map(|chosen| (chosen.to_string(), chosen.in_words(view.line().ends()))),
                series: outlook.as_mut().and_then(|outlook| outlook.chance(&evidence)),
                chances,
            });
        }
        prospects.sort_by(|a, b| {
            let by_game = b.chances.odds.merit().total_cmp(&a.chances.odds.merit());
            b.merit().value.total_cmp(&a.merit().value).then(by_game).then(b.choice.cmp(&a.choice))
        });
        let certain = hedging.deals.holding_chances();
        let others = (1..game.players()).map(|after| (view.seat() + after) % game.players());
        let sentence = |seat: Seat| {
            let who = Role::of(game, view.seat(), seat).subject();
            let clues = clues(seat, &prospects[0].chances.unseen, &certain[seat]);
            format!(
                "{who} {}.",
                if clues.is_empty() { "has given nothing away".into() } else { clues.join("; ") }
            )
        };
        let whereabouts = others.filter(|&seat| view.line().count(seat) > 0).map(sentence).collect();
        Ok(Self { prospects, whereabouts })
    }

    /// The chances of the position, which are those of its best move.
    pub fn best(&self) -> &Prospect {
        &self.prospects[0]
    }

    /// Each unseen tile, highest first, with the chance that each seat holds it.
    pub fn unseen(&self) -> Value {
        self.best().chances.unseen.iter().map(Unseen::json).collect()
    }
}

/// What is known and what is likely of the hand of `seat`, given the exact chances that the rules alone leave.
fn clues(seat: Seat, unseen: &[Unseen], by_rules: &[f64; 28]) -> Vec<String> {
    let such_that = |test: fn(f64) -> bool| -> TileSet {
        unseen.iter().map(|unseen| unseen.tile).filter(|tile| test(by_rules[tile.index()])).collect()
    };
    let (all, possible, sure) =
        (such_that(|_| true), such_that(|held| held > 0.0), such_that(|held| held >= 1.0));
    let lacks = |&number: &u8| {
        let suit = TileSet::suit(number);
        !(all & suit).is_empty() && (possible & suit).is_empty()
    };
    let lacking = Vec::from_iter((0..7).rev().filter(lacks).map(|number| number.to_string()));
    let mut open = Vec::from_iter(unseen.iter().filter(|unseen| (possible - sure).contains(unseen.tile)));
    let average = open.iter().map(|unseen| unseen.seats[seat]).sum::<f64>() / open.len() as f64;
    open.sort_by(|a, b| b.seats[seat].total_cmp(&a.seats[seat]));
    let named = |unseen: &&Unseen| format!("{} ({})", unseen.tile, percent(unseen.seats[seat], 0));
    let likely = open.iter().filter(|unseen| unseen.seats[seat] >= LIKELY.max(average + TELLING));
    let likely = Vec::from_iter(likely.take(NAMED_TILES).map(named));
    let unlikely = open.iter().rev().filter(|unseen| unseen.seats[seat] < average / 2.0);
    let unlikely = Vec::from_iter(unlikely.take(NAMED_TILES).map(named));
    let clues = [
        (!lacking.is_empty()).then(|| format!("has no {}", joined(&lacking, "or"))),
        (!sure.is_empty()).then(|| format!("must hold {}", joined(&sure.names(), "and"))),
        (!likely.is_empty()).then(|| format!("probably holds {}", joined(&likely, "and"))),
        (!unlikely.is_empty()).then(|| format!("probably lacks {}", joined(&unlikely, "and"))),
    ];
    clues.into_iter().flatten().collect()
}

/// Such as `6, 4 or 0`.
fn joined(items: &[String], last_link: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {last_link} {last}", list(most)),
        _ => items.concat(),
    }
}

/// A sample never shows that something is certain.
fn percent(share: f64, decimals: usize) -> String {
    let (percent, step) = (100.0 * share, 0.1_f64.powi(decimals as i32));
    match percent {
        _ if percent < step => format!("<{step:.decimals$}%"),
        _ if percent > 100.0 - step => format!(">{:.decimals$}%", 100.0 - step),
        _ => format!("{percent:.decimals$}%"),
    }
}

impl Prospect {
    /// The one figure by which moves are ranked: the chance of the series, or else the points, or else the chance of
    /// the game with a draw as half a win.
    fn merit(&self) -> Estimate {
        let odds = &self.chances.odds;
        self.series.or(odds.points).unwrap_or_else(|| odds.estimate(odds.score()))
    }

    fn is_in_points(&self) -> bool {
        self.series.is_none() && self.chances.odds.points.is_some()
    }

    /// What that figure is.
    pub fn measure(&self) -> &'static str {
        match (self.series, self.is_in_points()) {
            (Some(_), _) => "Your chance of the series",
            (_, true) => "The points that you can expect",
            (_, false) => "Your chance, with a draw as half a win",
        }
    }

    /// That figure, in short.
    pub fn figure(&self) -> String {
        if self.is_in_points() {
            format!("{:+.1}", self.merit().value)
        } else {
            percent(self.merit().value, 1)
        }
    }

    /// That figure, with its interval and its qualifications.
    pub fn cell(&self) -> Cell {
        let figure = Figure::new(self.merit(), &self.chances.qualifications);
        if self.is_in_points() { Cell::number(figure, 2) } else { Cell::percent(figure) }
    }

    /// The chances in a sentence.
    pub fn summary(&self) -> String {
        let odds = &self.chances.odds;
        let game = percent(odds.score(), 0);
        let points = odds.points.map_or(String::new(), |points| format!(" ({:+.1} points)", points.value));
        let series = self.series.map(|series| format!(", and {} in the series", percent(series.value, 0)));
        format!("Your chance is {game} in this game{points}{}.", series.unwrap_or_default())
    }

    /// Its keys in the JSON of `parlour analyse`.
    pub fn json(&self) -> Map<String, Value> {
        let mut object = self.chances.json();
        if let Some(series) = self.series {
            object.insert("series".into(), json!(series.value));
            object.insert("series_ci".into(), json!(series.ends()));
        }
        object
    }
}
