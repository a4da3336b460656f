//! A move of a game that is written in Python.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{cmp, fmt};

/// One of the game's `actions`. Its name may differ from state to state, and is no part of its identity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Action {
    /// Its place in `actions`.
    pub place: u16,
    name: &'static str,
}

impl Action {
    pub(super) fn new(place: u16, name: &str) -> Self {
        // A move must be `Copy` and write itself, so each distinct name is kept until the process ends.
        static NAMES: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.get(name).copied().unwrap_or_else(|| String::leak(name.to_owned()));
        names.insert(name);
        Self { place, name }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl PartialEq for Action {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl Eq for Action {}

impl PartialOrd for Action {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Action {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        self.place.cmp(&other.place)
    }
}

impl Hash for Action {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.place.hash(hasher);
    }
}
