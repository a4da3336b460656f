//! The agents that a request may choose from. A request never names one of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parlour_agents::read_net;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::text::unknown;
use parlour_core::{AnyGame, Context, Result};
use serde::Serialize;

use super::folder::Folder;
use crate::mind::{LEVELS, Mind};

const RUN_PREFIX: &str = "run:";
/// The time that a run's net takes for a move, whatever its size.
const RUN_MS: u32 = 300;

#[derive(Serialize)]
pub(super) struct Opponent {
    pub id: String,
    label: String,
    /// The game that a run's net was trained for.
    game: Option<String>,
}

pub(super) struct Opponents {
    /// The agents that the server was started with.
    own: Vec<String>,
    folder: Arc<Folder>,
    context: Context,
}

impl Opponents {
    pub fn new(own: Vec<String>, folder: Arc<Folder>, context: &Context) -> Result<Self> {
        for name in &own {
            let hire = |game| Mind::new(game, name, context).map(drop);
            let others = [AnyGame::Draughts(Draughts::Household), AnyGame::Dominoes(Dominoes::default())];
            let others = others
                .into_iter()
                .chain(["dominoes:players=3", "dominoes:players=4"].map(str::parse).into_iter().flatten());
            // It need play only one of the games.
            others.fold(hire(AnyGame::Draughts(Draughts::English)), |found, game| {
                found.or_else(|error| hire(game).or(Err(error)))
            })?;
        }
        Ok(Self { own, folder, context: context.clone() })
    }

    pub fn offered(&self) -> Vec<Opponent> {
        let levels = LEVELS.iter().map(|level| Opponent {
            id: level.name.into(),
            label: format!("Parlour ({})", level.name),
            game: None,
        });
        let own = self.own.iter().map(|name| Opponent { id: name.clone(), label: name.clone(), game: None });
        let runs = self.folder.nets().into_iter();
        let runs = runs.map(|(name, path)| Opponent {
            id: format!("{RUN_PREFIX}{name}"),
            label: format!("The run {name}"),
            game: self.trained_for(&path),
        });
        levels.chain(own).chain(runs).collect()
    }

    fn trained_for(&self, path: &Path) -> Option<String> {
        let net = read_net(&Draughts::English, path, &self.context);
        Some(net.or_else(|_| read_net(&Dominoes::default(), path, &self.context)).ok()?.origin.game.clone())
    }

    pub fn hire(&self, game: AnyGame, id: &str) -> Result<Mind> {
        if LEVELS.iter().any(|level| level.name == id) || self.own.iter().any(|name| name == id) {
            return Mind::new(game, id, &self.context);
        }
        let Some(weights) = id.strip_prefix(RUN_PREFIX).and_then(|name| self.folder.net(name)) else {
            let offered = self.offered();
            return Err(unknown(
                "opponent",
                id,
                &offered.iter().map(|opponent| opponent.id.as_str()).collect::<Vec<_>>(),
            ));
        };
        // The bytes stand in for the file, so that no folder's name becomes part of an agent's.
        let mut context = self.context.clone();
        context.files = Arc::new([(PathBuf::from("latest.safetensors"), weights?)].into());
        Mind::new(game, &format!("net:path=latest.safetensors,ms={RUN_MS}"), &context)
    }
}
