//! The figures that pair counts give.

use parlour_core::text::list;
use parlour_report::{Cell, Section};
use serde_json::{Map, Value, json};

use super::common::{insert_estimate, object};
use crate::{Decision, Pairs, Sprt, SprtModel};

impl Pairs {
    /// The keys of `parlour stats --json`.
    pub fn json(&self, test: Option<Sprt>) -> Map<String, Value> {
        let mut keys = object(json!({ "pairs": self.counts() }));
        insert_estimate(&mut keys, "score", self.score());
        insert_estimate(&mut keys, "elo", self.elo());
        let llr = test.map(|test| self.llr(test));
        let decision = llr.map(|llr| Decision::at(llr).name());
        keys.extend(object(json!({ "los": self.los(), "llr": llr, "decision": decision, "sprt_model": test.map(Sprt::model) })));
        keys
    }

    /// Adds the same figures to `section`, the score first.
    pub fn figures(&self, section: Section, test: Option<Sprt>) -> Section {
        let counted = match self.sides() {
            2 => "Pairs worth 0, ½, 1, 1½, 2".to_owned(),
            sides => format!("Rotations worth 0, ½, … {sides}"),
        };
        let section = section
            .figure("Score", Cell::percent(self.score()))
            .figure("Elo", Cell::number(self.elo(), 1))
            .figure("Likelihood of superiority", sureness(self.los()))
            .figure(counted, list(self.counts()));
        let Some(test) = test else { return section };
        let (llr, [elo0, elo1]) = (self.llr(test), test.bounds());
        let unit = if test.model() == SprtModel::Normalised { "normalised Elo" } else { "Elo" };
        let verdict = match Decision::at(llr) {
            Decision::Accept => format!("accept: {elo1} {unit} rather than {elo0}"),
            Decision::Reject => format!("reject: {elo0} {unit} rather than {elo1}"),
            Decision::Continue => format!("continue: {elo0} or {elo1} {unit} is not yet decided"),
        };
        let ratio = format!("{} (decides at ±{:.2})", Cell::number(llr, 2), Sprt::THRESHOLD);
        section.figure("Log-likelihood ratio", ratio).figure("Sequential test", verdict)
    }
}

/// No sample makes it certain, so rounding must not say so.
fn sureness(chance: f64) -> String {
    match chance {
        ..0.001 => "under 0.1%".into(),
        0.999.. => "over 99.9%".into(),
        _ => Cell::percent(chance).to_string(),
    }
}
