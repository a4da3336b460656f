//! Heavy work takes turns in order of arrival, so that light requests never wait behind it.

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use super::http::{Refusal, Reply};

const MAX_RUNNING: usize = 32;
/// Fewer than the server's connections, so that some are always free for light requests.
const MAX_WAITING: usize = 64;

pub(super) struct Turns {
    /// A permit for each piece of work that runs.
    running: Semaphore,
    /// A permit for each that runs or waits.
    admitted: Semaphore,
}

impl Turns {
    pub fn new(at_once: usize) -> Self {
        let at_once = at_once.clamp(1, MAX_RUNNING);
        Self { running: Semaphore::new(at_once), admitted: Semaphore::new(at_once + MAX_WAITING) }
    }

    /// Does `work` in its turn, unless too much is waiting.
    pub async fn run<T>(&self, work: impl FnOnce() -> T) -> Reply<T> {
        let Ok(_place) = self.admitted.try_acquire() else {
            let message = "too many searches are waiting; try again in a moment";
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
        };
        let _turn = self.running.acquire().await;
        Ok(work())
    }
}
