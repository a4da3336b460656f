//! What a command gives back.

use parlour_report::Section;
use serde_json::Value;

/// The result of a command, in each form that it is shown in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// One object, for `--json`.
    pub json: Value,
    /// For a person at a terminal.
    pub text: String,
    /// For the report of an experiment.
    pub sections: Vec<Section>,
    /// Whether the command did its work and found a fault, which gives exit status 1.
    pub failed: bool,
}

impl Output {
    pub(crate) fn new(json: Value, text: String) -> Self {
        Self { json, text, ..Self::default() }
    }

    /// A result whose text is its sections without their plots.
    pub(crate) fn of(json: Value, sections: Vec<Section>) -> Self {
        let text = sections.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        Self { json, text, sections, failed: false }
    }
}
