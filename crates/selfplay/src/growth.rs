//! Settings that change as a run goes on.
//!
//! They follow the games played, and never the budget or the clock, so a run can stop at any point and be extended.

use std::collections::BTreeMap;

use parlour_core::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const MAX_STAGES: usize = 100;

/// A setting's value from some point of a run on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub games: u64,
    pub value: Value,
}

/// For each setting that grows, its stages in order. The first begins at 0 games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Growth(BTreeMap<String, Vec<Stage>>);

impl Growth {
    /// The stages of the setting `name`, which was written as one value or as a list of `[games, value]`.
    pub fn read(name: &str, written: &Value) -> Result<Vec<Stage>> {
        let Some(pairs) = written.as_array().filter(|list| list.first().is_some_and(Value::is_array)) else {
            return Ok(vec![Stage { games: 0, value: written.clone() }]);
        };
        let stage = |pair: &Value| match pair.as_array()?.as_slice() {
            [games, value] => Some(Stage { games: games.as_u64()?, value: value.clone() }),
            _ => None,
        };
        let is_orderly = |stages: &Vec<Stage>| {
            stages.len() <= MAX_STAGES
                && stages[0].games == 0
                && stages.is_sorted_by(|a, b| a.games < b.games)
        };
        pairs.iter().map(stage).collect::<Option<_>>().filter(is_orderly).ok_or_else(|| {
            Error::usage(format!(
                "the stages of `{name}` must be up to {MAX_STAGES} pairs of [games, value], with the games rising from 0"
            ))
        })
    }

    /// Replaces the stages of a setting. With only one it no longer grows.
    pub fn set(&mut self, name: &str, stages: Vec<Stage>) {
        self.0.insert(name.into(), stages);
        self.0.retain(|_, stages| stages.len() > 1);
    }

    /// The values of the growing settings after so many `games`.
    pub fn at(&self, games: u64) -> Map<String, Value> {
        let value = |stages: &[Stage]| stages[current(stages, games)].value.clone();
        self.0.iter().map(|(name, stages)| (name.clone(), value(stages))).collect()
    }

    /// What is left of it after so many `games`, counted from there.
    pub fn after(&self, games: u64) -> Self {
        let mut left = Self::default();
        for (name, stages) in &self.0 {
            let earlier = |stage: &Stage| Stage {
                games: stage.games.saturating_sub(games),
                value: stage.value.clone(),
            };
            left.set(name, stages[current(stages, games)..].iter().map(earlier).collect());
        }
        left
    }

    /// 0, and the games at which any setting changes, in order.
    pub fn turning_points(&self) -> Vec<u64> {
        let mut points: Vec<_> = self.0.values().flatten().map(|stage| stage.games).chain([0]).collect();
        points.sort_unstable();
        points.dedup();
        points
    }

    /// The growing settings as a person writes them.
    pub fn written(&self) -> impl Iterator<Item = (String, Value)> {
        let pairs = |stages: &[Stage]| stages.iter().map(|stage| json!([stage.games, stage.value])).collect();
        self.0.iter().map(move |(name, stages)| (name.clone(), pairs(stages)))
    }
}

fn current(stages: &[Stage], games: u64) -> usize {
    stages.partition_point(|stage| stage.games <= games) - 1
}
