//! The agents of draughts.

use std::path::Path;
use std::sync::Arc;

use parlour_alphabeta::{AlphaBeta, Classical, NetJudge};
use parlour_core::draughts::{Draughts, State};
use parlour_core::{Budget, Context, Error, Player, Result, Spec};
use parlour_endgames::Tables;
use parlour_net::Net;
use parlour_selfplay::{Habits, Oracle, Tutor};

use crate::nets::NetOptions;
use crate::simple::{Preference, material};
use crate::{DRAUGHTS_AGENTS, Roster, huff, options};

const DEEPEST: u32 = 60;
const MOST_TABLE_PIECES: u32 = 5;

impl Roster for Draughts {
    const OWN_AGENTS: &[&str] = &DRAUGHTS_AGENTS;
    const TUTOR: Option<Tutor<Self>> =
        Some(|net, depth| Box::new(AlphaBeta::coarse(NetJudge::new(net), depth)));

    fn own_player(&self, name: &str, spec: &Spec, context: &Context) -> Result<Player<Self>> {
        match spec.name() {
            "greedy" => spec.allow(&[]).map(|()| Player::new(name, || Preference(material))),
            "alphabeta" => {
                spec.allow(&["depth", "ms", "tables"])?;
                let budget = options::budget(spec, "depth", 1..=DEEPEST)?.unwrap_or(Budget::Count(6));
                let tables = tables(spec)?;
                Ok(Player::new(name, move || AlphaBeta::new(Classical, budget).with_tables(tables.clone())))
            }
            _ => net_player(self, name, spec, context),
        }
    }

    fn oracle(&self, folder: &Path) -> Result<Oracle<Self>> {
        let tables = Tables::open(folder, MOST_TABLE_PIECES)?;
        Ok(Arc::new(move |state: &State| {
            let known = tables.probe(state.position()).filter(|_| state.offence().is_none())?;
            Some((known.verdict, known.plies.unwrap_or(0).into()))
        }))
    }

    fn habits(&self) -> Option<Habits<Self>> {
        (*self == Self::Household).then_some(huff::HABITS)
    }

    fn dutiful(&self, player: Player<Self>) -> Result<Player<Self>> {
        Ok(huff::dutiful(player))
    }

    fn built_in_net(&self) -> Result<Net> {
        Net::from_bytes(match self {
            Self::English => include_bytes!("../nets/draughts-english.safetensors"),
            Self::Household => include_bytes!("../nets/draughts-household.safetensors"),
        })
    }
}

fn tables(spec: &Spec) -> Result<Option<Arc<Tables>>> {
    spec.text("tables")
        .map(|folder| Tables::open(folder.as_ref(), MOST_TABLE_PIECES).map(Arc::new))
        .transpose()
}

/// With time to spend, alpha-beta over the net is far stronger than the tree search, so `ms` chooses it.
fn net_player(game: &Draughts, name: &str, spec: &Spec, context: &Context) -> Result<Player<Draughts>> {
    let options = NetOptions::read(game, spec, &["search", "depth", "tables"], context)?;
    let (files, has) = (options.files.clone(), |key: &str| spec.text(key).is_some());
    let is_alphabeta = spec.choice("search", &[("tree", false), ("alphabeta", true)])?;
    let is_alphabeta = is_alphabeta.unwrap_or(has("ms") || has("depth") || has("tables"));
    let (search, foreign_keys) = match is_alphabeta {
        true => ("alphabeta", [&["sims"][..], &options::TUNING].concat()),
        false => ("tree", vec!["depth", "tables"]),
    };
    if let Some(key) = foreign_keys.into_iter().find(|key| has(key)) {
        return Err(Error::usage(format!(
            "`{key}` is no option of net with search={search}, which the other options choose"
        )));
    }
    let player = if is_alphabeta {
        let budget = options::budget(spec, "depth", 1..=DEEPEST)?.unwrap_or(Budget::Count(6));
        let tables = tables(spec)?;
        Player::new(name, move || {
            AlphaBeta::new(NetJudge::new(options.net.clone()), budget).with_tables(tables.clone())
        })
    } else {
        Player::new(name, move || options.searcher())
    };
    Ok(player.with_files(files))
}
