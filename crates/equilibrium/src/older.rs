//! The files of release 0.1.0: a mark, a version byte, and then fields in postcard under gzip.

use std::collections::BTreeMap;

use parlour_core::dominoes::{Dominoes, Move, TileSet};
use parlour_core::{Error, Result};
use parlour_net::Net;
use parlour_net::older::AdvantageNet;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::hands_from;
use crate::node::{Key, Node};
use crate::packing::unpack;
use crate::table::Layout;

/// More bytes than any of them unpacks to.
const MAX_BYTES: u64 = 1 << 31;
/// The games in an iteration of that release's learner.
const GAMES: u64 = 32_768;

/// For each public node, something for each move of each hand that has a choice, as [`Layout`] places the hands.
type Nodes<T> = BTreeMap<Key, Box<[T]>>;

/// What is kept for each move of `hand`, which lists its moves in another order than a table does now.
fn of_moves<'a, T>(
    kept: &'a [T],
    node: Node<'_>,
    hand: TileSet,
) -> Option<impl Fn(Move) -> Option<&'a T> + use<'a, T>> {
    let moves = node.moves(hand);
    if moves.len() < 2 || !(hand - node.line.possible(node.line.turn())).is_empty() {
        return None;
    }
    let kept = kept.get(Layout::new(node.line).place(hand).moves..)?;
    Some(move |chosen| kept.get(moves.iter().position(|&known| known == chosen)?))
}

/// Copies `nodes` into a new table. `numbers` gives a move's regret and its weight in the mean.
fn converted<'a, T: 'a>(
    game: &Dominoes,
    nodes: impl Iterator<Item = (&'a Key, &'a Box<[T]>)>,
    numbers: fn(&T) -> [f32; 2],
) -> crate::Table {
    let mut table = crate::Table::new(game);
    for (key, kept) in nodes {
        let (line, history) = (&key.line(game), &key.history());
        let hands = hands_from(line.possible(line.turn()), line.count(line.turn())).filter_map(|hand| {
            let of_move = of_moves(kept, Node { game, line, history }, hand)?;
            Some((hand, move |chosen| of_move(chosen).map_or([0.0; 2], numbers)))
        });
        table.overwrite(history, hands);
    }
    table
}

/// The weights of the moves. A hand whose weights are all 0 never gets there.
#[derive(Deserialize)]
pub(crate) struct Table(Nodes<u16>);

impl Table {
    pub fn weights(&self, node: Node<'_>, hand: TileSet, legal: &[Move]) -> Option<Vec<f64>> {
        let weight = of_moves(self.0.get(&Key::of(node.history.iter().copied()))?, node, hand)?;
        Some(legal.iter().map(|&chosen| weight(chosen).map_or(0.0, |&weight| weight.into())).collect())
    }

    pub fn converted(&self, game: &Dominoes) -> crate::Table {
        converted(game, self.0.iter(), |&weight| [0.0, weight.into()])
    }
}

#[derive(Deserialize)]
pub(crate) struct Strategy {
    pub game: String,
    pub form: Form,
}

#[derive(Deserialize)]
pub(crate) enum Form {
    Table(Table),
    Net(AdvantageNet),
}

/// The strategy in `bytes`, if those are of version 1.
pub(crate) fn strategy(bytes: &[u8]) -> Option<Result<Strategy>> {
    bytes.strip_prefix(b"parlour-strategy\x01").map(|packed| unpack(packed, MAX_BYTES))
}

#[derive(Deserialize)]
struct Slot {
    regret: f32,
    played: f32,
}

/// A net in training. Only the mean of its weights goes on, which is what played.
#[derive(Deserialize)]
struct Learner {
    seed: u64,
    head_start: u64,
    _weights_and_moments: [Vec<f32>; 3],
    mean: Vec<f32>,
}

#[derive(Deserialize)]
enum StoredMethod {
    Table { root: Nodes<Slot>, leads: Vec<Nodes<Slot>> },
    Net(Learner),
}

/// What a solver's checkpoint held.
pub struct Checkpoint<N> {
    /// The iterations that were made.
    pub iterations: u64,
    /// What they gave.
    pub method: Method,
    /// What the job kept with it.
    pub notes: N,
}

/// A solver's state, in today's form.
pub enum Method {
    /// A table with its regrets.
    Table(Box<crate::Table>),
    /// The net that played.
    Net(Box<Net>),
}

/// Reads a checkpoint. It does not name its run, so it must fit the `game`, the `seed`, and whether the run began from
/// another's net.
pub fn checkpoint<N: DeserializeOwned>(
    file: &[u8],
    game: &Dominoes,
    seed: u64,
    has_start: bool,
) -> Result<Checkpoint<N>> {
    let packed = file
        .strip_prefix(b"parlour-solver\x01")
        .ok_or_else(|| Error::failure("it is no checkpoint of a solver"))?;
    let (iterations, method, notes): (u64, _, _) = unpack(packed, MAX_BYTES)?;
    let had_table = !has_start && game.hand_size() <= 4;
    let method = match method {
        StoredMethod::Table { root, leads } if had_table => {
            // Short lines come first, so a table of larger hands fails before a line is too long for this game.
            let nodes: BTreeMap<_, _> = leads.iter().chain([&root]).flatten().collect();
            let fits =
                nodes.iter().all(|(key, slots)| Layout::new(&key.line(game)).extent().moves == slots.len());
            let convert = || converted(game, nodes.into_iter(), |slot| [slot.regret, slot.played]);
            fits.then(|| Method::Table(convert().into()))
        }
        StoredMethod::Net(learner)
            if !had_table && learner.seed == seed && (learner.head_start > 0) == has_start =>
        {
            let mut net = AdvantageNet::of_floats(learner.mean).converted(game)?;
            net.origin.games = iterations * GAMES;
            Some(Method::Net(net.into()))
        }
        _ => None,
    };
    Ok(Checkpoint {
        iterations,
        method: method.ok_or_else(|| Error::failure("it is of another run"))?,
        notes,
    })
}
