//! Names for what the server keeps between requests.

use std::hash::{BuildHasher, RandomState};

/// Whoever knows an id sees what it stands for, such as a hand, so ids do not follow from the seed.
pub(super) fn new_id() -> String {
    let random = RandomState::new();
    format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1))
}
