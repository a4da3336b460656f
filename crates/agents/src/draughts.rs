//! The agents of draughts.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;

use parlour_alphabeta::{AlphaBeta, Classical, Evaluator, NetValue};
use parlour_core::draughts::{Draughts, Position, State};
use parlour_core::{Budget, Error, Player, Result, Spec};
use parlour_endgames::{MAX_VERDICT_PIECES, Tables};
use parlour_jobs::Context;
use parlour_net::Net;
use serde_json::{Map, Value, json};

use crate::nets::NetOptions;
use crate::simple::{Preference, material};
use crate::{DepthSearch, Oracle, Roster, Situations, huff, names, options};

const MAX_DEPTH: u32 = 60;
const MAX_THREADS: usize = 256;
/// The last is also an option of the tree search.
const ALPHABETA_OPTIONS: [&str; 6] = ["depth", "nodes", "threads", "tables", "selective", "transpositions"];

impl Roster for Draughts {
    fn own_agents(&self) -> &[&str] {
        &["greedy", "alphabeta"]
    }

    fn opponents(&self) -> &[&str] {
        &["greedy", "alphabeta:depth=4"]
    }

    /// A teacher of one ply learns fastest at first. Then it stalls, since it learns what positions are worth between
    /// weak players, and a deeper one takes over.
    fn training_settings(&self) -> Map<String, Value> {
        const DEEP: u64 = 16_384;
        const LONG: u64 = 100_000;
        const VERY_LONG: u64 = 250_000;
        let recipe = json!({
            "teacher": "alphabeta",
            "hidden": [[0, 128], [LONG, 256]],
            "head": [[0, 16], [LONG, 32]],
            "phases": [[0, []], [DEEP, ["128-135", "32-63,96-127", "131-132", "128-130"]]],
            "nodes": [[0, 0], [DEEP, 120], [24_576, 300], [LONG, 400], [VERY_LONG, 600]],
            // Under the household rules any deviation is played, so that the net meets neglected captures.
            "deviation": if *self == Self::Household { 0.06 } else { 0.3 },
            "deviation_loss": if *self == Self::Household { 2.0 } else { 0.375 },
            "resign": [[0, 1], [DEEP, 0.85]],
            "value_scale": 40,
            "noise": 1,
            "opening_plies": 9,
            "quiet_plies": [[0, 40], [DEEP, 24], [LONG, 30]],
            "stalled_lead": [[0, 0.7], [DEEP, 0.3]],
            "lambda": [[0, 0.93], [DEEP, 0.85]],
            "discount": 0.998,
            "round_games": [[0, 64], [DEEP, 128], [LONG, 256]],
            "buffer": [[0, 150_000], [DEEP, 500_000], [50_000, 1_000_000], [LONG, 2_000_000], [VERY_LONG, 4_000_000]],
            "batch": [[0, 512], [DEEP, 1024], [LONG, 2048]],
            "reuse": [[0, 2], [DEEP, 7], [LONG, 5]],
            "learning_rate": [[0, 0.003], [DEEP, 0.0045]],
            "weight_decay": [[0, 0.01], [DEEP, 0.15], [50_000, 0.1], [LONG, 0.05]],
            "policy_weight": [[0, 0.1], [DEEP, 0.07]],
            "averaging": [[0, 0.08], [DEEP, 0.15]],
            "checkpoint_seconds": [[0, 10], [DEEP, 30], [LONG, 180]],
        });
        recipe.as_object().cloned().unwrap_or_default()
    }

    fn annotator(&self) -> &str {
        "net:nodes=200000"
    }

    fn analyser(&self) -> &str {
        "net:nodes=1000000"
    }

    fn depth_search(&self) -> Option<DepthSearch<Self>> {
        Some(|net, depth, nodes| match nodes {
            0 => Box::new(AlphaBeta::coarse(NetValue::new(net), depth)),
            _ => Box::new(AlphaBeta::for_nodes(NetValue::new(net), nodes).valuing_only_the_best()),
        })
    }

    fn own_player(&self, name: &str, spec: &Spec, context: &Context) -> Result<Option<Player<Self>>> {
        Ok(Some(match spec.name() {
            "greedy" => spec.allow(&[]).map(|()| Player::new(name, || Preference(material)))?,
            "alphabeta" => {
                spec.allow(&[&["ms", "tc"][..], &ALPHABETA_OPTIONS].concat())?;
                alphabeta_player(name, spec, || Classical, context)?
            }
            "net" => net_player(self, name, spec, context)?,
            other @ ("pimc" | "open" | "doubles") => return Err(names::does_not_play(self, other)),
            _ => return Ok(None),
        }))
    }

    fn read_position(&self, fen: Option<&str>, context: &Context) -> Result<State> {
        let Some(fen) = fen else { return Ok(State::default()) };
        let (position, crowned) = Position::read_fen(fen)?;
        for square in crowned {
            context.warn(&format!("the man on {square} stands on its crowning row, and is read as a king"));
        }
        Ok(State::new(position))
    }

    fn own_perft(&self, state: &State, depth: u32) -> Option<u64> {
        Some(self.perft(state, depth))
    }

    fn oracle(&self, folder: &Path) -> Result<Oracle<Self>> {
        let tables = shared_tables(folder)?;
        Ok(Arc::new(move |state: &State| {
            let known = tables.under_rules(state)?;
            Some((known.verdict, known.plies.unwrap_or(0).into()))
        }))
    }

    fn situations(&self) -> Option<Situations<Self>> {
        (*self == Self::Household).then_some(huff::SITUATIONS)
    }

    fn without_neglect(&self, player: Player<Self>, context: &Context) -> Result<Player<Self>> {
        if *self == Self::English {
            context.warn("`neglect` has no effect under English rules, where a capture must be made");
        }
        Ok(huff::without_neglect(player))
    }

    fn built_in_net(&self) -> Result<Net> {
        Net::from_bytes(match self {
            Self::English => include_bytes!("../nets/draughts-english.safetensors"),
            Self::Household => include_bytes!("../nets/draughts-household.safetensors"),
        })
    }
}

/// The tables in `folder`. All who use them at one time share a copy, unless the folder has changed.
fn shared_tables(folder: &Path) -> Result<Arc<Tables>> {
    struct OpenTables {
        path: Option<PathBuf>,
        modified: Option<SystemTime>,
        tables: Weak<Tables>,
    }
    static OPEN: Mutex<Vec<OpenTables>> = Mutex::new(Vec::new());
    let path = folder.canonicalize().ok();
    let modified = folder.metadata().and_then(|folder| folder.modified()).ok();
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    open.retain(|known| known.tables.strong_count() > 0);
    let same = open.iter().find(|known| known.path == path && known.modified == modified);
    if let Some(tables) = same.and_then(|known| known.tables.upgrade()) {
        return Ok(tables);
    }
    let tables = Arc::new(Tables::open(folder, MAX_VERDICT_PIECES)?);
    open.push(OpenTables { path, modified, tables: Arc::downgrade(&tables) });
    Ok(tables)
}

fn alphabeta_player<E: Evaluator + 'static>(
    name: &str,
    spec: &Spec,
    evaluator: impl Fn() -> E + Send + Sync + 'static,
    context: &Context,
) -> Result<Player<Draughts>> {
    let budget = options::budget(&Draughts::English, spec, "depth", 1..=MAX_DEPTH)?;
    let nodes = spec.number("nodes", 1..=1 << 40)?;
    if budget.is_some() && nodes.is_some() {
        return Err(Error::usage(format!(
            "give {} only one of `nodes`, `depth`, `ms` and `tc`",
            spec.name()
        )));
    }
    let is_selective =
        spec.switch("selective")?.unwrap_or(nodes.is_some() || matches!(budget, Some(Budget::Time(_))));
    let threads = spec.number("threads", 1..=MAX_THREADS)?.unwrap_or(1);
    let remembers = spec.switch("transpositions")?.unwrap_or(true);
    let folder = spec.text("tables").map(PathBuf::from);
    let stop = context.stop.clone();
    let tables = folder.as_deref().map(shared_tables).transpose()?;
    let player = Player::new(name, move || {
        let agent = match nodes {
            Some(nodes) => AlphaBeta::for_nodes(evaluator(), nodes),
            None => AlphaBeta::new(evaluator(), budget.unwrap_or(Budget::Count(6))),
        };
        let agent = agent.selective(is_selective).with_threads(threads).stopped_by(stop.clone());
        if remembers { agent } else { agent.without_transpositions() }.with_tables(tables.clone())
    });
    Ok(player.with_local_files(folder.into_iter().collect()))
}

/// With time to spend, alpha-beta over the net is stronger than the tree search, so `ms` chooses it.
fn net_player(game: &Draughts, name: &str, spec: &Spec, context: &Context) -> Result<Player<Draughts>> {
    let options =
        NetOptions::read(game, spec, &[&["search"][..], &ALPHABETA_OPTIONS[..5]].concat(), context)?;
    let has = |key: &str| spec.text(key).is_some();
    let is_alphabeta = spec.choice("search", &[("tree", false), ("alphabeta", true)])?;
    let is_shared = |key: &str| key == "transpositions";
    let implies_alphabeta = |key: &str| has(key) && !(is_shared(key) && has("sims"));
    let is_alphabeta = is_alphabeta
        .unwrap_or(has("ms") || has("tc") || ALPHABETA_OPTIONS.into_iter().any(implies_alphabeta));
    let (search, foreign_keys) = match is_alphabeta {
        true => ("alphabeta", [&["sims"][..], &options::TUNING].concat()),
        false => ("tree", ALPHABETA_OPTIONS.to_vec()),
    };
    if let Some(key) = foreign_keys.into_iter().find(|key| has(key) && !is_shared(key)) {
        return Err(Error::usage(format!(
            "`{key}` is no option of net with search={search}, which the other options choose"
        )));
    }
    if is_alphabeta {
        let net = options.net.clone();
        let player = alphabeta_player(name, spec, move || NetValue::new(net.clone()), context)?;
        return Ok(options.described(player, search));
    }
    if *game == Draughts::Household && options.other_game == Some(Draughts::English.to_string()) {
        context.warn(&format!(
            "{name} learnt English rules, and will neglect captures. Give it `ms` or `depth` in place of `sims`, \
             or teach it the huff with `parlour train {game} --from`"
        ));
    }
    Ok(options.player(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agents_share_one_copy_of_the_tables_until_the_folder_changes() {
        let folder = tempfile::tempdir().unwrap();
        Tables::build(folder.path(), 2, &Context::default()).unwrap();
        let first = shared_tables(folder.path()).unwrap();
        assert!(Arc::ptr_eq(&first, &shared_tables(&folder.path().join(".")).unwrap()));
        Tables::build(folder.path(), 3, &Context::default()).unwrap();
        assert_eq!((first.pieces(), shared_tables(folder.path()).unwrap().pieces()), (2, 3));
    }
}
