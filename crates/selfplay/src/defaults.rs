//! The settings that a run has unless it is given others. docs/training.md has the table.

use parlour_agents::Roster;
use parlour_core::Result;
use parlour_jobs::Context;
use serde_json::{Map, Value, json};

use crate::growth::Growth;
use crate::settings::plain_name;
use crate::{Settings, Teacher};

impl Settings {
    /// The defaults for a run of `game` that is going to be given the settings `named`.
    ///
    /// A game may bring a recipe of its own. If that has a teacher, it is tuned for it and is of no use to another.
    pub fn defaults(game: &impl Roster, named: &Map<String, Value>, context: &Context) -> Result<Self> {
        let named: Map<_, _> = named.iter().map(|(name, value)| (plain_name(name), value.clone())).collect();
        let implied =
            ["sims", "exploration"].iter().any(|&name| named.contains_key(name)).then_some("search");
        let chosen = named.get("teacher").and_then(Value::as_str).or(implied);
        let recipe = game.training_settings();
        let own = recipe.get("teacher").and_then(Value::as_str);
        let has_phases = named.get("phases").is_some_and(|phases| *phases != json!([]));
        let allows_afterstates = named.get("afterstates").and_then(Value::as_bool).unwrap_or(!has_phases);
        let mut settings = Self::of_kind(game, allows_afterstates);
        if chosen.zip(own).is_none_or(|(chosen, own)| chosen.eq_ignore_ascii_case(own)) {
            recipe.iter().try_for_each(|(name, value)| settings.set(name, value, context))?;
        }
        if named.contains_key("depth") {
            settings.set("nodes", &json!(0), context)?;
        }
        Ok(settings)
    }

    /// The defaults that depend only on whether `game` hides anything, and on how a net can see it.
    pub fn generic(game: &impl Roster) -> Self {
        Self::of_kind(game, true)
    }

    fn of_kind(game: &impl Roster, allows_afterstates: bool) -> Self {
        let mut settings = Self {
            afterstates: false,
            hidden: 128,
            layers: 1,
            head: 16,
            phases: Vec::new(),
            teacher: Teacher::Search,
            sims: 32,
            depth: 1,
            nodes: 0,
            deviation: 0.125,
            deviation_loss: 0.375,
            resign: 1.0,
            value_scale: 20.0,
            noise: 1.0,
            exploration: 1.0,
            entropy: 0.02,
            horizon: 0,
            temperature: 1.0,
            opening_plies: 22,
            quiet_plies: 30,
            stalled_lead: 0.7,
            lambda: 0.8,
            discount: 0.997,
            round_games: 64,
            buffer: 300_000,
            batch: 512,
            reuse: 3.0,
            learning_rate: 0.015,
            rate_halving: 10_000,
            weight_decay: 0.01,
            policy_weight: 0.4,
            averaging: 0.08,
            all_rules: false,
            tables: String::new(),
            opponents: game.opponents().iter().map(|&name| name.into()).collect(),
            measure_games: 1000,
            measure_sims: 32,
            checkpoint_seconds: 10.0,
            growth: Growth::default(),
        };
        let changes = [
            if game.has_hidden_information() { hidden_information() } else { open_information() },
            if allows_afterstates && game.afterstate_inputs().is_some() { afterstates() } else { json!({}) },
        ];
        for (name, value) in changes.iter().filter_map(Value::as_object).flatten() {
            settings.change(name, value).expect("the defaults are within their limits");
        }
        settings
    }
}

/// A shallow search learns fastest at first, and then stalls. Long random openings and much noise show the net
/// positions that its own play would avoid.
fn open_information() -> Value {
    json!({
        "hidden": [[0, 128], [4096, 256]],
        "head": [[0, 16], [4096, 32]],
        "sims": [[0, 32], [4096, 64], [80_000, 128], [200_000, 256]],
        "value_scale": 8,
        "noise": 2,
        "round_games": [[0, 64], [16_384, 128]],
        "buffer": [[0, 300_000], [80_000, 600_000], [200_000, 1_500_000]],
        "batch": [[0, 512], [80_000, 1024]],
        "reuse": [[0, 3], [80_000, 5], [200_000, 8]],
        "weight_decay": 0.05,
        "checkpoint_seconds": [[0, 10], [16_384, 30], [200_000, 120]],
    })
}

/// A policy gradient's targets stay near the policy that played, so old samples would hold the net back.
fn hidden_information() -> Value {
    json!({
        "teacher": "rollouts",
        "deviation": 0,
        "opening_plies": 0,
        "lambda": 0.3,
        "discount": 1,
        "round_games": [[0, 64], [1024, 512], [500_000, 2048]],
        "buffer": 1,
        "reuse": 1,
        "learning_rate": 0.002,
        "policy_weight": 4,
        "measure_games": 20_000,
        "measure_sims": 0,
    })
}

/// The net's values err by more than its moves differ, so trials are played to their end. Most of what the net has to
/// learn is then in its policy.
fn afterstates() -> Value {
    json!({
        "afterstates": true,
        "hidden": [[0, 64], [1_000_000, 128]],
        "horizon": 10,
        "temperature": 8,
        "deviation": 0.03,
        "batch": [[0, 1024], [2_000_000, 4096]],
        "learning_rate": 0.005,
        "rate_halving": 2000,
        "weight_decay": 0.05,
        "policy_weight": 16,
        "averaging": 0.15,
    })
}
