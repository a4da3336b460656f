//! The answers to recent requests, so that one which is sent again is not carried out twice.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::http::Reply;

const MAX_REMEMBERED: usize = 256;

type Answer = Arc<OnceLock<Reply>>;

/// The newest is at the back.
#[derive(Default)]
pub(super) struct RecentAnswers(Mutex<VecDeque<(Vec<u8>, Answer)>>);

impl RecentAnswers {
    /// The answer that the request with this key got or is about to get, or else that of `work`.
    pub fn answer(&self, key: &[u8], work: impl FnOnce() -> Reply) -> Reply {
        let mut recent = self.0.lock();
        let known = recent.iter().find(|(known, _)| known == key).map(|(_, answer)| answer.clone());
        let answer = known.unwrap_or_default();
        recent.push_back((key.into(), answer.clone()));
        if recent.len() > MAX_REMEMBERED {
            recent.pop_front();
        }
        drop(recent);
        answer.get_or_init(work).clone()
    }
}
