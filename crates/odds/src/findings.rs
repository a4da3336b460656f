//! The answer to a question, and its JSON.

use std::collections::BTreeMap;

use parlour_core::dominoes::{Dominoes, Tile, View};
use parlour_core::{MAX_SEATS, Series};
use parlour_report::{Estimate, Qualifications};
use serde_json::{Map, Value, json};

use crate::rule::{Rule, Worth};
use crate::study::Study;
use crate::{By, Odds, Question};

/// All that was found about a [`Question`].
#[derive(Debug)]
pub struct Findings {
    /// The seat's chances over all its deals.
    pub overall: Odds,
    /// What holds of all its figures.
    pub qualifications: Qualifications,
    /// The odds if the other seats play exactly as the named agents, unless those never make the moves so far.
    pub(crate) inferred: Option<Inference>,
    /// The odds if nothing is known of the other players but their moves, once one has moved.
    pub(crate) hedged: Option<Inference>,
    /// With rows by lead, the findings after each, the best for the seat first.
    pub(crate) leads: Vec<Findings>,
    pub(crate) question: Question,
    /// What was played in place of each game.
    pub(crate) series: Option<Series>,
    /// Whether an agent saw more than a seat may.
    pub(crate) sees_all: bool,
    /// Whether the tiles that nobody holds can be drawn.
    pub(crate) has_boneyard: bool,
    pub(crate) faults: u64,
    pub(crate) rows: Vec<Rows>,
    pub(crate) unseen: Vec<Unseen>,
    pub(crate) study: Option<Study>,
}

/// The odds when the moves so far are taken as evidence.
#[derive(Debug)]
pub struct Inference {
    /// The seat's chances.
    pub odds: Odds,
    /// What holds of them.
    pub qualifications: Qualifications,
    /// Whether they allow for players who are not known.
    pub is_hedged: bool,
    pub(crate) unseen: Vec<Unseen>,
}

impl Inference {
    /// Its keys in the JSON of `parlour odds`, without the unseen tiles.
    pub fn json(&self) -> Map<String, Value> {
        let mut object = self.odds.json();
        self.qualifications.insert_into(&mut object);
        object
    }
}

/// The odds for each value of one count.
#[derive(Debug)]
pub(crate) struct Rows {
    pub by: By,
    pub odds: BTreeMap<u32, Odds>,
    /// The exact share of all deals in which the seat's hand has each value.
    pub shares: BTreeMap<u32, f64>,
}

/// Where a tile that the seat cannot see may be.
#[derive(Debug)]
pub(crate) struct Unseen {
    pub tile: Tile,
    /// The chance that each seat holds it.
    pub seats: Vec<f64>,
}

impl Findings {
    /// As the object that `parlour odds --json` prints.
    pub fn json(&self) -> Value {
        let Question { game, agent, against, seat, by, .. } = &self.question;
        let asked = [
            ("game", json!(game)),
            ("agent", json!(agent)),
            ("against", json!(against)),
            ("seat", json!(seat)),
        ];
        let mut object: Map<_, _> = asked.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        object.extend(self.overall.json());
        self.qualifications.insert_into(&mut object);
        if !self.question.moves.trim().is_empty() {
            self.insert_inferences(&mut object);
        }
        let mut add =
            |key: &str, value: Option<Value>| object.extend(value.map(|value| (key.to_owned(), value)));
        add("to", self.question.to.map(Value::from));
        add("standing", self.question.standing.clone().map(Value::from));
        add("sees_all", Some(self.sees_all.into()));
        add("faults", self.overall.sample.map(|_| self.faults.into()));
        add("rows", by.and(self.rows.first()).map(Rows::json));
        add("unseen", self.question.hand.as_ref().map(|_| self.unseen.iter().map(Unseen::json).collect()));
        add("rows", (*by == Some(By::Lead)).then(|| self.leads.iter().map(Self::lead_json).collect()));
        add("study", self.study.as_ref().map(|study| self.study_json(study)));
        object.into()
    }

    fn insert_inferences(&self, object: &mut Map<String, Value>) {
        let json = |inference: &Inference| {
            let mut object = inference.json();
            if self.question.hand.is_some() {
                object.insert("unseen".into(), inference.unseen.iter().map(Unseen::json).collect());
            }
            object
        };
        object.insert("inferred".into(), self.inferred.as_ref().map(json).into());
        object.extend(self.hedged.as_ref().map(|hedged| ("hedged".into(), json(hedged).into())));
    }

    fn lead_json(&self) -> Value {
        let mut row = Map::from_iter([("key".to_owned(), json!(self.question.moves))]);
        row.extend(self.overall.json());
        if self.question.seat != 0 {
            self.insert_inferences(&mut row);
        }
        row.into()
    }

    fn study_json(&self, study: &Study) -> Value {
        let tables: Map<_, _> = self.rows.iter().map(|rows| (rows.by.to_string(), rows.json())).collect();
        let names = By::ALL.map(String::from).into_iter().chain(["hand".to_owned()]);
        let shares = study.explained.into_iter().chain([study.explained_by_hand]);
        let explained: Map<_, _> = names.zip(shares.map(Value::from)).collect();
        let rule = |(Rule { worth, start, terms }, error): &(Rule, Estimate)| {
            let terms =
                terms.iter().map(|term| json!({"by": term.by, "usual": term.usual, "points": term.points}));
            let mut rule = json!({"start": start, "terms": terms.collect::<Value>(), "error": error.value});
            error.interval.inspect(|interval| rule["error_ci"] = json!(interval));
            rule["unit"] = json!(if *worth == Worth::Points { "points" } else { "percent" });
            rule
        };
        let simpler = |rules: &[_]| rules[..3].iter().map(rule).collect::<Value>();
        let mut object = json!({
            "rule": rule(study.rule_of_thumb()),
            "explained": explained,
            "rules": simpler(&study.rules),
            "test_hands": study.test_hands,
            "by": tables,
        });
        study.points_rules.as_ref().inspect(|rules| object["points_rules"] = simpler(*rules));
        object
    }
}

impl Rows {
    pub fn share(&self, key: u32) -> f64 {
        self.shares.get(&key).copied().unwrap_or(0.0)
    }

    fn json(&self) -> Value {
        let row = |(&key, odds): (&u32, &Odds)| {
            let heading = [("key".to_owned(), json!(key)), ("share".to_owned(), json!(self.share(key)))];
            Value::Object(heading.into_iter().chain(odds.json()).collect())
        };
        self.odds.iter().map(row).collect()
    }
}

impl Unseen {
    /// The tiles that `view` does not show, highest first, given the `chances` that each seat holds each.
    pub fn all(game: &Dominoes, view: &View, chances: [[f64; 28]; MAX_SEATS]) -> Vec<Self> {
        let chances = &chances[..game.players()];
        let unseen =
            |tile: Tile| Self { tile, seats: chances.iter().map(|seat| seat[tile.index()]).collect() };
        let mut tiles: Vec<_> = view.unseen().iter().map(unseen).collect();
        tiles.reverse();
        tiles
    }

    pub fn out_of_play(&self) -> f64 {
        // A tile that somebody must hold leaves only rounding.
        Some(1.0 - self.seats.iter().sum::<f64>()).filter(|&rest| rest > 1e-14).unwrap_or(0.0)
    }

    pub fn json(&self) -> Value {
        json!({"tile": self.tile.to_string(), "seats": self.seats, "out_of_play": self.out_of_play()})
    }
}
