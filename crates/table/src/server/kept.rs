//! What the server keeps between requests, of which it drops what has been idle the longest.

use std::borrow::Borrow;
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use parking_lot::Mutex;

pub(super) struct Kept<K, T> {
    /// Each with its size. The one that was used last is at the back.
    items: Mutex<VecDeque<(K, Arc<T>, usize)>>,
    /// The most that the sizes may add up to.
    room: usize,
}

impl<K, T> Kept<K, T> {
    pub fn new(room: usize) -> Self {
        Self { items: Mutex::default(), room }
    }

    pub fn add(&self, key: K, item: T, size: usize) -> Arc<T> {
        let (mut items, item) = (self.items.lock(), Arc::new(item));
        let mut used = items.iter().map(|(.., size)| size).sum::<usize>() + size;
        while used > self.room
            && let Some((.., freed)) = items.pop_front()
        {
            used -= freed;
        }
        items.push_back((key, item.clone(), size));
        item
    }

    pub fn find<Q: PartialEq + ?Sized>(&self, key: &Q) -> Option<Arc<T>>
    where
        K: Borrow<Q>,
    {
        let mut items = self.items.lock();
        let place = items.iter().position(|(known, ..)| known.borrow() == key)?;
        let found = items.remove(place)?;
        let item = found.1.clone();
        items.push_back(found);
        Some(item)
    }
}

/// Whoever knows an id sees what it stands for, such as a hand, so ids do not follow from the seed.
pub(super) fn new_id() -> String {
    let random = RandomState::new();
    format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_items_that_were_used_longest_ago_make_room() {
        let kept = Kept::new(4);
        (0..4).for_each(|key| drop(kept.add(key, (), 1)));
        kept.find(&0);
        kept.add(4, (), 2);
        assert_eq!(Vec::from_iter((0..5).filter(|key| kept.find(key).is_some())), [0, 3, 4]);
    }
}
