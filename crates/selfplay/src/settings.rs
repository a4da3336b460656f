//! Everything about a run that can be set.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use parlour_agents::Roster;
use parlour_core::{Encode, Error, Result, random};
use parlour_jobs::{Context, keys};
use parlour_net::{LARGEST_FILE, Net, Phases, Shape, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::growth::Growth;

/// Where the targets of learning come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Teacher {
    /// A tree search over what the seat knows.
    Search,
    /// Play follows the net. Afterwards each other move is tried in the same deal, up to the `horizon`.
    Rollouts,
    /// Alpha-beta search over the net's values, for a game that has one.
    AlphaBeta,
}

/// The settings of a run. Of one that grows, the field has the first value and [`at`](Self::at) gives the later ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// Whether the net looks at the position after each move, in place of the turn.
    #[serde(default)]
    pub afterstates: bool,
    /// The units of each hidden layer.
    pub hidden: usize,
    /// The number of hidden layers.
    pub layers: usize,
    /// The units of the value head.
    pub head: usize,
    /// For each phase of the net after the first, the list of the inputs that select it.
    pub phases: Vec<String>,
    /// Where the targets come from.
    pub teacher: Teacher,
    /// The search's simulations for each move.
    pub sims: u32,
    /// The plies of the teacher `alphabeta`.
    pub depth: u32,
    /// Unless 0, the teacher `alphabeta` searches so many nodes for the best move, instead of every move to `depth`.
    pub nodes: u64,
    /// The chance of a random move: rollouts play it, and a search of `nodes` considers it in place of the best.
    pub deviation: f32,
    /// The search plays it if its value is at most this much below the best.
    pub deviation_loss: f32,
    /// Most games are stopped once a side's value is beyond this. At 1 all are played out.
    pub resign: f32,
    /// The logits that one unit of value is worth at the search's root.
    pub value_scale: f32,
    /// The weight of the noise at the search's root.
    pub noise: f32,
    /// The weight of exploring below the root.
    pub exploration: f32,
    /// How strongly rollouts pull the policy toward mixing its moves, which keeps self-play from going in circles.
    pub entropy: f32,
    /// The seat's own choices that a rollout plays through, before it takes the net's value.
    pub horizon: u32,
    /// Rollouts teach the policy with its logits divided by this, so that it also learns to judge its rarer moves.
    pub temperature: f32,
    /// The most random plies that open a game.
    pub opening_plies: usize,
    /// The plies without progress after which a game is stopped.
    pub quiet_plies: usize,
    /// What a stopped game is worth to the side that is ahead. At 0 a net learns to defend won endings sooner than
    /// to win them, and so comes to think them drawn.
    pub stalled_lead: f32,
    /// The λ of TD(λ): 0 trusts the teacher's value of a turn, 1 the game's result.
    pub lambda: f32,
    /// What a result keeps of its worth for each choice before it, so that sooner wins are better.
    pub discount: f32,
    /// The games of a round.
    pub round_games: u64,
    /// The most samples in the replay buffer.
    pub buffer: usize,
    /// The samples of a step.
    pub batch: usize,
    /// How often each sample is learnt from, on average.
    pub reuse: f32,
    /// The learning rate at the start.
    pub learning_rate: f32,
    /// The steps after which the rate has halved. It falls as one over the root of the steps.
    pub rate_halving: u64,
    /// AdamW's weight decay.
    pub weight_decay: f32,
    /// The weight of the policy's loss beside the value's.
    pub policy_weight: f32,
    /// The share of the run so far over which the published weights are averaged.
    pub averaging: f32,
    /// Whether each game has random options, so that the net learns them all.
    #[serde(default)]
    pub all_rules: bool,
    /// The folder of endgame tables that correct the values, or nothing.
    pub tables: String,
    /// The fixed agents that the net is measured against.
    pub opponents: Vec<String>,
    /// The most games against each of them in one measurement. 0 measures nothing.
    pub measure_games: u64,
    /// The net's simulations for each move of those games.
    pub measure_sims: u32,
    /// The seconds between checkpoints.
    pub checkpoint_seconds: f64,
    #[serde(default)]
    pub(crate) growth: Growth,
}

/// The settings that leave the weights as they are, and so may change when a run is resumed.
const FREE: [&str; 4] = ["opponents", "measure_games", "measure_sims", "checkpoint_seconds"];
/// The settings that cannot grow.
const FIXED: [&str; 7] =
    ["afterstates", "teacher", "all_rules", "tables", "opponents", "measure_games", "measure_sims"];

impl Settings {
    /// The settings by name, as a person writes them.
    pub fn to_map(&self) -> Map<String, Value> {
        let mut map = self.first_values();
        map.extend(self.growth.written());
        map
    }

    fn first_values(&self) -> Map<String, Value> {
        keys::of(&Self { growth: Growth::default(), ..self.clone() })
            .into_iter()
            .filter(|(name, _)| name != "growth")
            .collect()
    }

    /// The values that hold after so many `games`, as settings that do not grow.
    #[must_use]
    pub fn at(&self, games: u64) -> Self {
        let mut map = self.first_values();
        map.extend(self.growth.at(games));
        Self::deserialize(Value::Object(map)).expect("each stage was read when it was set")
    }

    /// The settings for going on from `net`, with its shape, and as far grown as after its games.
    #[must_use]
    pub fn following(&self, net: &Net) -> Self {
        let (games, shape) = (net.origin.games, net.shape());
        let mut growth = self.growth.after(games);
        ["hidden", "head", "layers", "phases"].iter().for_each(|name| growth.set(name, Vec::new()));
        Self {
            afterstates: shape.has_afterstates(),
            hidden: shape.hidden,
            head: shape.head,
            layers: net.layers(),
            phases: net.phases().lists(),
            growth,
            ..self.at(games)
        }
    }

    /// The same with the learning rate as far fallen as in a long run that gave `net`, so that a policy gradient does
    /// not begin by undoing it.
    #[must_use]
    pub fn slowed_for(self, net: &Net) -> Self {
        /// A game of dominoes has about so many choices.
        const SAMPLES: f32 = 4.0;
        const LEAST_GAMES: u64 = 4_000_000;
        let steps = net.origin.games.max(LEAST_GAMES) as f32 * SAMPLES / self.batch as f32;
        let rate_halving = self.rate_halving + 3 * steps as u64;
        Self { learning_rate: self.step(steps as u64).rate, rate_halving, ..self }
    }

    /// Gives one setting a value or a list of stages, or says what is wrong with its name or value.
    pub fn set(&mut self, name: &str, value: &Value, context: &Context) -> Result<()> {
        let name = plain_name(name);
        if name == "tree_reuse" {
            // Stored experiments and settings files name it.
            context.warn(
                "the setting `tree_reuse` is gone, since it gained nothing: self-play always keeps its tree",
            );
            return Ok(());
        }
        self.change(&name, value)
    }

    pub(crate) fn change(&mut self, name: &str, written: &Value) -> Result<()> {
        let mut stages = Growth::read(name, written)?;
        if stages.len() > 1 && FIXED.contains(&name) {
            return Err(Error::usage(format!("the setting `{name}` takes one value for the whole run")));
        }
        let first = self.with(name, &stages[0].value)?;
        for stage in &mut stages {
            stage.value = self.with(name, &stage.value)?.first_values()[name].take();
        }
        *self = Self { growth: std::mem::take(&mut self.growth), ..first };
        self.growth.set(name, stages);
        Ok(())
    }

    /// The first values, with one changed.
    fn with(&self, name: &str, value: &Value) -> Result<Self> {
        let mut map = self.first_values();
        let known: Vec<_> = map.keys().cloned().collect();
        let value = match value {
            Value::String(word) if name == "teacher" => word.to_lowercase().into(),
            Value::Number(number) if map.get(name).is_some_and(Value::is_u64) => number
                .as_f64()
                .filter(|n| *n >= 0.0 && n.fract() == 0.0)
                .map_or(value.clone(), |n| (n as u64).into()),
            _ => value.clone(),
        };
        map.insert(name.into(), value);
        let changed: Self =
            keys::read("setting", map, &known.iter().map(String::as_str).collect::<Vec<_>>())?;
        changed.check().map(|()| changed)
    }

    pub(crate) fn check(&self) -> Result<()> {
        within("hidden", self.hidden, 32..=Shape::MAX_HIDDEN)?;
        if !self.hidden.is_multiple_of(32) {
            return Err(Error::usage(format!(
                "the setting `hidden` must be a multiple of 32, not {}",
                self.hidden
            )));
        }
        within("layers", self.layers, 1..=Shape::MAX_LAYERS)?;
        within("head", self.head, 1..=Shape::MAX_HEAD)?;
        within("sims", self.sims, 2..=100_000)?;
        within("depth", self.depth, 1..=20)?;
        within("nodes", self.nodes, 0..=10_000_000)?;
        within("deviation", self.deviation, 0.0..=1.0)?;
        within("deviation_loss", self.deviation_loss, 0.0..=2.0)?;
        within("resign", self.resign, 0.1..=1.0)?;
        within("value_scale", self.value_scale, 0.0..=1000.0)?;
        within("noise", self.noise, 0.0..=10.0)?;
        within("exploration", self.exploration, 0.0..=100.0)?;
        within("entropy", self.entropy, 0.0..=1.0)?;
        within("horizon", self.horizon, 0..=1000)?;
        within("temperature", self.temperature, 1.0..=100.0)?;
        within("opening_plies", self.opening_plies, 0..=100)?;
        within("quiet_plies", self.quiet_plies, 1..=1000)?;
        within("stalled_lead", self.stalled_lead, 0.0..=1.0)?;
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("discount", self.discount, 0.5..=1.0)?;
        within("round_games", self.round_games, 1..=100_000)?;
        within("buffer", self.buffer, 1..=10_000_000)?;
        within("batch", self.batch, 1..=65_536)?;
        within("reuse", self.reuse, 0.01..=100.0)?;
        within("learning_rate", self.learning_rate, 0.0..=f32::MAX)?;
        within("rate_halving", self.rate_halving, 1..=u64::from(u32::MAX))?;
        within("weight_decay", self.weight_decay, 0.0..=10.0)?;
        within("policy_weight", self.policy_weight, 0.0..=100.0)?;
        within("averaging", self.averaging, 0.0..=1.0)?;
        within("measure_games", self.measure_games, 0..=10_000_000)?;
        within("measure_sims", self.measure_sims, 0..=100_000)?;
        within("checkpoint_seconds", self.checkpoint_seconds, 0.0..=86_400.0)
    }

    /// Refuses the teacher `alphabeta` for a game that has no such search.
    pub(crate) fn check_teacher(&self, game: &impl Roster) -> Result<()> {
        if self.teacher == Teacher::AlphaBeta && game.depth_search().is_none() {
            let refusal = format!("the teachers of {game} are search and rollouts, not alphabeta");
            return Err(Error::usage(refusal).about("settings.teacher"));
        }
        Ok(())
    }

    /// The folder of endgame tables, if there is one.
    pub fn tables(&self) -> Option<&Path> {
        (!self.tables.is_empty()).then(|| self.tables.as_ref())
    }

    /// Refuses a net for `game` that could not be made, not grow as they say, or not be read again.
    pub(crate) fn check_net(&self, game: &impl Encode) -> Result<()> {
        const HEADER_BYTES: u64 = 1 << 16;
        let refusal = |name: &str, cause: String| Err(Error::usage(cause).about(&format!("settings.{name}")));
        game.encoding().check()?;
        game.symmetries().iter().try_for_each(|symmetry| symmetry.check(game.encoding()))?;
        if self.afterstates && game.afterstate_inputs().is_none() {
            return refusal("afterstates", format!("{game} does not describe its afterstates"));
        }
        let has_any_rules = self.afterstates && game.with_any_rules(&mut random::stream(0, 0, 0)).is_some();
        if self.all_rules && !has_any_rules {
            return refusal("all_rules", "`all_rules` needs afterstates that tell the net its rules".into());
        }
        let mut before = self.at(0);
        for now in self.growth.turning_points().into_iter().map(|games| self.at(games)) {
            let (shape, phases) = (now.shape(game), now.phases(game)?);
            shape.check(now.layers)?;
            if now.afterstates && phases.count() > 1 {
                return refusal("phases", "a net with `phases` needs `afterstates = false`".into());
            }
            if 4 * (shape.weights(now.layers) * phases.count()) as u64 + HEADER_BYTES > LARGEST_FILE {
                let limit = LARGEST_FILE >> 20;
                return Err(Error::usage(format!(
                    "the net's file would be over {limit} MiB; lower `hidden`, `layers` or `phases`"
                )));
            }
            let shrinks = now.hidden < before.hidden || now.head < before.head || now.layers < before.layers;
            if shrinks || !before.phases.is_empty() && now.phases != before.phases {
                return Err(Error::usage(
                    "a net can only grow: `hidden`, `head` and `layers` cannot fall, and `phases` are given once",
                ));
            }
            before = now;
        }
        Ok(())
    }

    pub(crate) fn shape(&self, game: &impl Encode) -> Shape {
        let of_afterstates = Shape::of_afterstates(game, self.hidden, self.head).filter(|_| self.afterstates);
        of_afterstates.unwrap_or(Shape::of(game, self.hidden, self.head))
    }

    pub(crate) fn phases(&self, game: &impl Encode) -> Result<Phases> {
        Phases::parse(&self.phases, game.encoding().inputs).map_err(|error| error.about("settings.phases"))
    }

    /// The settings that shape the weights.
    pub(crate) fn binding(&self) -> Map<String, Value> {
        self.to_map().into_iter().filter(|(name, _)| !FREE.contains(&name.as_str())).collect()
    }

    /// The optimiser's settings after so many steps. They do not depend on the run's length, so it can be extended.
    pub(crate) fn step(&self, steps: u64) -> Step {
        let rate = self.learning_rate / (1.0 + 3.0 * steps as f32 / self.rate_halving as f32).sqrt();
        Step {
            rate,
            weight_decay: self.weight_decay,
            policy_weight: self.policy_weight,
            temperature: if self.teacher == Teacher::Rollouts { self.temperature } else { 1.0 },
            averaging: self.averaging,
        }
    }
}

/// The name of a setting, however it was typed.
pub(crate) fn plain_name(typed: &str) -> String {
    typed.to_lowercase().replace('-', "_")
}

fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    let (least, most) = (range.start(), range.end());
    let refusal =
        || Error::usage(format!("the setting `{name}` must be from {least} to {most}, not {value}"));
    range.contains(&value).then_some(()).ok_or_else(refusal)
}
