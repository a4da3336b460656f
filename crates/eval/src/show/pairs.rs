//! The figures that pair counts give.

use parlour_core::text::list;
use parlour_report::{Cell, Figure, Qualifications, Section};
use serde_json::{Map, Value, json};

use super::common::object;
use crate::{Decision, Pairs, Sprt, SprtModel};

impl Pairs {
    /// The keys of `parlour stats --json`.
    pub fn json(&self, test: Option<Sprt>, qualifications: &Qualifications) -> Map<String, Value> {
        let mut keys = object(json!({ "pairs": self.counts() }));
        Figure::new(self.score(), qualifications).insert_into(&mut keys, "score");
        Figure::new(self.elo(), qualifications).insert_into(&mut keys, "elo");
        let llr = test.map(|test| self.llr(test));
        let decision = llr.map(|llr| Decision::at(llr).name());
        let model = test.map(Sprt::model);
        keys.extend(object(
            json!({ "los": self.los(), "llr": llr, "decision": decision, "sprt_model": model }),
        ));
        keys
    }

    /// Adds the same figures to `section`, the score first.
    pub fn figures(&self, section: Section, test: Option<Sprt>, qualifications: &Qualifications) -> Section {
        let counted = match self.sides() {
            2 => "Pairs worth 0, ½, 1, 1½, 2".to_owned(),
            sides => format!("Rotations worth 0, ½, … {sides}"),
        };
        let section = section
            .figure("Score", Cell::percent(Figure::new(self.score(), qualifications)))
            .figure("Elo", Cell::number(Figure::new(self.elo(), qualifications), 1))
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
