//! A session exactly as it stands, for a server that must outlast a restart.

use parlour_core::Result;
use parlour_records::{Format, Reader, Record};
use parlour_study::Registry;
use serde::{Deserialize, Serialize};

use super::saving::last_game;
use super::state::{Advice, Notices, Session};

/// A saved game, and what that leaves out: the seed of the coming deals, and all that is on the screen.
#[derive(Serialize, Deserialize)]
pub(crate) struct KeptSession {
    /// As one line of JSON.
    record: String,
    pub seed: u64,
    version: u64,
    notices: Notices,
    looked: bool,
    advice: Advice,
}

impl KeptSession {
    pub fn record(&self) -> Result<Record> {
        last_game(Reader::new(self.record.as_bytes(), Registry::default())?).map(|game| game.record)
    }
}

impl Session {
    pub fn kept(&self) -> Result<KeptSession> {
        Ok(KeptSession {
            record: self.record()?.to_text(Format::JsonLines)?,
            seed: self.seed,
            version: self.version,
            notices: self.current.notices.clone(),
            looked: self.current.looked,
            advice: self.current.advice.clone(),
        })
    }

    /// Completes a session that was resumed from the record and the seed of `kept`.
    pub fn restore(&mut self, kept: KeptSession) {
        self.version = kept.version;
        self.current.notices = kept.notices;
        self.current.looked = kept.looked;
        self.current.advice = kept.advice;
    }
}
