//! The agents of draughts.

use std::path::Path;
use std::sync::Arc;

use parlour_alphabeta::{AlphaBeta, Classical, Evaluator, NetValue};
use parlour_core::draughts::{Draughts, State};
use parlour_core::{Budget, Context, Error, Player, Result, Spec};
use parlour_endgames::Tables;
use parlour_net::Net;
use parlour_selfplay::{Habits, Oracle, Tutor};

use crate::nets::NetOptions;
use crate::simple::{Preference, material};
use crate::{DRAUGHTS_AGENTS, Roster, huff, options};

const DEEPEST: u32 = 60;
const MAX_TABLE_PIECES: u32 = 5;
const ALPHABETA_OPTIONS: [&str; 4] = ["depth", "tables", "selective", "transpositions"];

impl Roster for Draughts {
    const OWN_AGENTS: &[&str] = &DRAUGHTS_AGENTS;
    const TUTOR: Option<Tutor<Self>> =
        Some(|net, depth| Box::new(AlphaBeta::coarse(NetValue::new(net), depth)));

    fn own_player(&self, name: &str, spec: &Spec, context: &Context) -> Result<Player<Self>> {
        match spec.name() {
            "greedy" => spec.allow(&[]).map(|()| Player::new(name, || Preference(material))),
            "alphabeta" => {
                spec.allow(&[&["ms"][..], &ALPHABETA_OPTIONS].concat())?;
                alphabeta_player(name, spec, || Classical)
            }
            _ => net_player(self, name, spec, context),
        }
    }

    fn oracle(&self, folder: &Path) -> Result<Oracle<Self>> {
        let tables = Tables::open(folder, MAX_TABLE_PIECES)?;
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

fn alphabeta_player<E: Evaluator + 'static>(
    name: &str,
    spec: &Spec,
    evaluator: impl Fn() -> E + Send + Sync + 'static,
) -> Result<Player<Draughts>> {
    let budget = options::budget(spec, "depth", 1..=DEEPEST)?.unwrap_or(Budget::Count(6));
    let is_selective = spec.switch("selective")?.unwrap_or(matches!(budget, Budget::Time(_)));
    let remembers = spec.switch("transpositions")?.unwrap_or(true);
    let open = |folder: &str| Tables::open(folder.as_ref(), MAX_TABLE_PIECES).map(Arc::new);
    let tables = spec.text("tables").map(open).transpose()?;
    Ok(Player::new(name, move || {
        let agent = AlphaBeta::new(evaluator(), budget).selective(is_selective).with_tables(tables.clone());
        if remembers { agent } else { agent.without_transpositions() }
    }))
}

/// With time to spend, alpha-beta over the net is far stronger than the tree search, so `ms` chooses it.
fn net_player(game: &Draughts, name: &str, spec: &Spec, context: &Context) -> Result<Player<Draughts>> {
    let options = NetOptions::read(game, spec, &[&["search"][..], &ALPHABETA_OPTIONS].concat(), context)?;
    let (files, has) = (options.files.clone(), |key: &str| spec.text(key).is_some());
    let is_alphabeta = spec.choice("search", &[("tree", false), ("alphabeta", true)])?;
    let is_alphabeta = is_alphabeta.unwrap_or(has("ms") || ALPHABETA_OPTIONS.into_iter().any(has));
    let (search, foreign_keys) = match is_alphabeta {
        true => ("alphabeta", [&["sims"][..], &options::TUNING].concat()),
        false => ("tree", ALPHABETA_OPTIONS.to_vec()),
    };
    if let Some(key) = foreign_keys.into_iter().find(|key| has(key)) {
        return Err(Error::usage(format!(
            "`{key}` is no option of net with search={search}, which the other options choose"
        )));
    }
    let player = if is_alphabeta {
        alphabeta_player(name, spec, move || NetValue::new(options.net.clone()))?
    } else {
        if *game == Draughts::Household && options.learnt == Draughts::English.to_string() {
            context.warn(&format!(
                "{name} learnt English rules, and will neglect captures. Give it `ms` or `depth` in place of `sims`, \
                 or teach it the huff with `parlour train {game} --from`"
            ));
        }
        Player::new(name, move || options.searcher())
    };
    Ok(player.with_files(files))
}
