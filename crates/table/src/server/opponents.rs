//! The agents that a request may choose from. A request never names one of its own.

use std::path::PathBuf;
use std::sync::Arc;

use parlour_agents::Roster;
use parlour_core::text::unknown;
use parlour_core::{Error, Result};
use parlour_jobs::Context;
use serde::Serialize;

use super::workspace::{NET, Workspace, trained_for};
use crate::agent::{AnyAgent, LEVELS, agent_name};
use crate::game::{TableGame, with_rules};

const OTHER_GAMES: [&str; 4] =
    ["draughts:rules=household", "dominoes", "dominoes:players=3", "dominoes:players=4"];
const EQUILIBRIUM: &str = "equilibrium";
const RUN_PREFIX: &str = "run:";
/// The time that a run's net takes for a move, whatever its size.
const RUN_MS: u32 = 300;

#[derive(Serialize)]
pub(super) struct Opponent {
    pub id: String,
    label: String,
    /// The game that it is for, unless it plays any.
    game: Option<String>,
}

pub(super) struct Opponents {
    /// The agents that the server was started with.
    own: Vec<String>,
    pub workspace: Workspace,
    pub context: Context,
}

impl Opponents {
    pub fn new(own: Vec<String>, workspace: Workspace, context: &Context) -> Result<Self> {
        for name in &own {
            let check = |game: &str| AnyAgent::new(game.parse()?, name, context).map(drop);
            // It need play only one of the games.
            if OTHER_GAMES.iter().all(|game| check(game).is_err()) {
                check("draughts")?;
            }
        }
        Ok(Self { own, workspace, context: context.clone() })
    }

    pub fn offered(&self) -> Vec<Opponent> {
        let opponent = |id, label, game| Opponent { id, label, game };
        let levels =
            LEVELS.iter().map(|level| opponent(level.name.into(), format!("Parlour ({})", level.name), None));
        let own = self
            .own
            .iter()
            .filter(|&name| name != EQUILIBRIUM)
            .map(|name| opponent(name.clone(), name.clone(), None));
        let runs = self.workspace.nets().into_iter().map(|(name, path)| {
            opponent(format!("{RUN_PREFIX}{name}"), format!("The run {name}"), trained_for(&path))
        });
        let label = "Parlour (equilibrium, for two)".into();
        levels
            .chain([opponent(EQUILIBRIUM.into(), label, Some("dominoes".into()))])
            .chain(own)
            .chain(runs)
            .collect()
    }

    pub fn agent(&self, game: TableGame, id: &str) -> Result<AnyAgent> {
        let (name, context) = self.resolve(game, id, &self.context)?;
        // The agent's own refusal speaks of options and files, which nobody at the page has typed.
        AnyAgent::new(game, &name, &context).map_err(|_| {
            let why = match id.strip_prefix(RUN_PREFIX) {
                Some(run) => format!("the run {run} has no net that can play by these rules"),
                None if id == EQUILIBRIUM => {
                    "the equilibrium plays only for two, for wins and without drawing".into()
                }
                None => format!("{id} cannot play by these rules"),
            };
            Error::usage(format!("{why}; choose another opponent, or other rules"))
        })
    }

    /// As [`resolve`](Self::resolve), and with no `id` the agent of `parlour annotate`.
    pub fn judge(&self, game: TableGame, id: Option<&str>, context: &Context) -> Result<(String, Context)> {
        match id {
            Some(id) => self.resolve(game, id, context),
            None => Ok((with_rules!(game, game => game.annotator().to_owned()), context.clone())),
        }
    }

    /// The name of the agent that is offered as `id`, and `context` with any file that it needs.
    pub fn resolve(&self, game: TableGame, id: &str, context: &Context) -> Result<(String, Context)> {
        if LEVELS.iter().any(|level| level.name == id)
            || id == EQUILIBRIUM
            || self.own.iter().any(|name| name == id)
        {
            return Ok((agent_name(game, id).into(), context.clone()));
        }
        let Some(weights) = id.strip_prefix(RUN_PREFIX).and_then(|name| self.workspace.net(name)) else {
            let offered = self.offered();
            let ids: Vec<_> = offered.iter().map(|opponent| opponent.id.as_str()).collect();
            return Err(unknown("opponent", id, &ids));
        };
        // The bytes stand in for the file, so that no folder's name becomes part of an agent's.
        let mut context = context.clone();
        context.files = Arc::new([(PathBuf::from(NET), weights?)].into());
        Ok((format!("net:path={NET},ms={RUN_MS}"), context))
    }
}
