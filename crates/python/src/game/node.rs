//! A state of a game that is written in Python, with all that Python has said of it.
//!
//! A search walks the same first moves again and again, so a node remembers its children, and Python plays each move
//! once. A node keeps its ancestors alive but not its children: those live while they or their descendants are
//! [recent](Recent). That bounds the memory, and forgets first the lines that a search has left.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use parlour_core::{MAX_SEATS, Seat};
use pyo3::prelude::*;

/// More would fall out of the processor's cache, which costs more than playing a few moves again.
const RECENT_NODES: usize = 2048;

/// What is to happen in a state.
#[derive(PartialEq)]
pub(super) enum Stage {
    /// The seat to move has the moves at these places in `actions`, lowest first.
    Turn(Vec<u16>),
    /// The game has ended with these payoffs.
    Over([f64; MAX_SEATS]),
}

/// How a state came about.
#[derive(Clone)]
pub(super) enum Origin {
    /// From `start`, whose `rng` had this seed.
    Deal(u64),
    /// From `play`, with the move at this place in `actions`.
    Move(Arc<Node>, u16),
    /// From `sample`, given the view of that state's seat to move.
    Sample(Arc<Node>),
}

pub(crate) struct Node {
    pub(super) state: Py<PyAny>,
    pub(super) origin: Origin,
    pub(super) plies: u32,
    pub(super) seat: Seat,
    pub(super) stage: Stage,
    /// The net's inputs as bits, once they have been asked for.
    pub(super) inputs: OnceLock<Vec<u64>>,
    children: Mutex<Vec<(u16, Weak<Node>)>>,
}

impl Origin {
    pub fn parent(&self) -> Option<&Node> {
        match self {
            Self::Deal(_) => None,
            Self::Move(parent, _) | Self::Sample(parent) => Some(parent),
        }
    }

    /// It and the origins before it, back to the deal.
    pub fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |origin| origin.parent().map(|parent| &parent.origin))
    }

    /// The seed of the game's start.
    pub fn deal(&self) -> u64 {
        match self.ancestry().last() {
            Some(&Self::Deal(seed)) => seed,
            _ => unreachable!("an ancestry ends with a deal"),
        }
    }

    /// The moves that have been made.
    pub fn plies(&self) -> u32 {
        self.parent().map_or(0, |parent| parent.plies) + u32::from(matches!(self, Self::Move(..)))
    }
}

impl Node {
    pub(super) fn new(state: Py<PyAny>, origin: Origin, seat: Seat, stage: Stage) -> Arc<Self> {
        let plies = origin.plies();
        Arc::new(Self {
            state,
            origin,
            plies,
            seat,
            stage,
            inputs: OnceLock::new(),
            children: Mutex::default(),
        })
    }

    /// The places of the legal moves.
    pub(super) fn places(&self) -> &[u16] {
        match &self.stage {
            Stage::Turn(places) => places,
            Stage::Over(_) => &[],
        }
    }

    pub(super) fn child(&self, place: u16) -> Option<Arc<Self>> {
        locked(&self.children).iter().find(|(known, _)| *known == place)?.1.upgrade()
    }

    pub(super) fn adopt(&self, place: u16, child: &Arc<Self>) {
        let mut children = locked(&self.children);
        children.retain(|(known, _)| *known != place);
        children.push((place, Arc::downgrade(child)));
    }
}

/// By recursion, a long game's ancestors would overflow the stack.
impl Drop for Node {
    fn drop(&mut self) {
        let mut origin = std::mem::replace(&mut self.origin, Origin::Deal(0));
        while let Origin::Move(parent, _) | Origin::Sample(parent) = origin {
            let Some(mut parent) = Arc::into_inner(parent) else { return };
            origin = std::mem::replace(&mut parent.origin, Origin::Deal(0));
        }
    }
}

/// The nodes that were made last.
#[derive(Default)]
pub(super) struct Recent(Mutex<VecDeque<Arc<Node>>>);

impl Recent {
    /// Returns the node that it no longer keeps. Dropping that may run Python code, so no lock may be held then.
    pub fn keep(&self, node: Arc<Node>) -> Option<Arc<Node>> {
        let mut nodes = locked(&self.0);
        nodes.push_back(node);
        if nodes.len() > RECENT_NODES { nodes.pop_front() } else { None }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
