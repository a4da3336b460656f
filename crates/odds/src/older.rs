//! Folders that have no manifest.

use parlour_core::Error;
use parlour_jobs::stored::OlderState;
use parlour_storage::files;

/// The file that holds their question, with the keys that a manifest now has.
pub(crate) const QUESTION: OlderState = OlderState {
    file: "question.json",
    settings: |path| {
        serde_json::from_str(&files::read_text(path, 1 << 20)?)
            .map_err(|cause| Error::file("read", path, cause))
    },
};
