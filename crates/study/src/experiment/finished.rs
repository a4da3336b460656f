//! The file that holds a finished run's output, so that the run need not be done again.

use std::collections::BTreeMap;
use std::path::Path;

use parlour_report::Section;
use parlour_storage::envelope::Envelope;
use serde::{Deserialize, Serialize};

use crate::Output;
use crate::output::Figures;

pub(super) const ENVELOPE: Envelope = Envelope { name: "finished run", version: 3 };

#[derive(Serialize, Deserialize)]
pub(super) struct Finished {
    pub release: String,
    /// The fingerprint of the run's manifest, which ties the output to its inputs.
    pub manifest: String,
    /// The fingerprints of the files that it made for the user and for later steps.
    pub products: BTreeMap<String, String>,
    pub output: StoredOutput,
}

/// What a report needs of an [`Output`].
#[derive(Serialize, Deserialize)]
pub(super) struct StoredOutput {
    /// As text, since postcard cannot hold values of any shape.
    json: String,
    sections: Vec<Section>,
    figures: Figures,
}

impl StoredOutput {
    /// Leaves out the paths within `folder`: results are published, and their readers have no such folder.
    pub fn new(mut output: Output, folder: &Path) -> Self {
        if let Some(keys) = output.json.as_object_mut() {
            keys.retain(|_, value| !value.as_str().is_some_and(|text| Path::new(text).starts_with(folder)));
        }
        Self { json: output.json.to_string(), sections: output.sections, figures: output.figures }
    }
}

impl From<StoredOutput> for Output {
    fn from(stored: StoredOutput) -> Self {
        let json = serde_json::from_str(&stored.json).unwrap_or_default();
        Self { figures: stored.figures, ..Self::of(json, stored.sections) }
    }
}
