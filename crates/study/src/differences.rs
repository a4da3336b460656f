//! Whether a variant is better than the first, across seeds.

use parlour_report::{Cell, Figure, Section, Table, pool};
use serde_json::{Map, json};

/// One side of a comparison.
pub(crate) struct Seeds {
    pub name: String,
    /// A share for each seed.
    pub figures: Vec<Figure>,
}

pub(crate) struct Difference {
    name: String,
    baseline: String,
    measure: String,
    figure: Figure,
}

impl Difference {
    pub fn new(measure: &str, variant: Seeds, baseline: Seeds) -> Self {
        let figure = pool::difference(&variant.figures, &baseline.figures);
        Self { name: variant.name, baseline: baseline.name, measure: measure.into(), figure }
    }

    pub fn json(&self) -> Map<String, serde_json::Value> {
        let mut keys = Map::new();
        keys.insert("name".into(), json!(self.name));
        keys.insert("baseline".into(), json!(self.baseline));
        keys.insert("measure".into(), json!(self.measure));
        self.figure.insert_into(&mut keys, "difference");
        // One seed gives no interval, which does not make the difference exact.
        keys.insert("difference_ci".into(), json!(self.figure.estimate.interval));
        keys
    }

    /// Its name and value in a summary.
    pub fn headline(&self) -> (String, Cell) {
        let Self { name, baseline, measure, figure } = self;
        (format!("{measure}, {name} less {baseline}"), Cell::percent(figure.clone()))
    }

    /// `section` with a table of `all`, if there are any.
    pub fn show(all: &[Self], title: String, section: Section) -> Section {
        let mut table = Table::new(title, ["Variant", "Compared with", "Figure", "Difference", "Verdict"]);
        for Self { name, baseline, measure, figure } in all {
            let verdict = match figure.estimate.interval {
                None => "needs two seeds of each",
                Some([low, _]) if low > 0.0 => "higher",
                Some([_, high]) if high < 0.0 => "lower",
                Some(_) => "not told apart",
            };
            table.row([
                name.into(),
                baseline.into(),
                measure.into(),
                Cell::percent(figure.clone()),
                verdict.into(),
            ]);
        }
        if all.is_empty() { section } else { section.table(table) }
    }
}
