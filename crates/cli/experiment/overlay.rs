//! The runs of one step, set side by side.

use parlour_core::text;
use parlour_report::{Axis, Block, Categories, Cell, Estimate, Lines, Plot, Section, Table};
use serde_json::Value;

use super::job::Kind;
use super::plan::{Label, Run};
use super::pool;
use crate::Output;

/// A training run's opponent that differs from run to run, so that its curves cannot be compared.
const EARLIER_SELF: &str = "earlier self";

/// The runs that differ in nothing but their seed.
struct Group<'a> {
    labels: Vec<&'a Label>,
    repeats: Vec<&'a Output>,
}

/// What the runs of a step have to show together.
pub(super) struct Overlay<'a> {
    title: &'a str,
    kind: Kind,
    runs: &'a [Run],
    outputs: &'a [Output],
    groups: Vec<Group<'a>>,
}

pub(super) fn name<'a>(labels: impl IntoIterator<Item = &'a Label>) -> String {
    text::list(labels.into_iter().map(Label::shown))
}

impl Group<'_> {
    fn name(&self) -> String {
        name(self.labels.iter().copied())
    }
}

impl<'a> Overlay<'a> {
    pub fn new(title: &'a str, kind: Kind, runs: &'a [Run], outputs: &'a [Output]) -> Self {
        let labelled = runs.iter().zip(outputs).map(|(run, output)| {
            (run.labels.iter().filter(|label| !label.is_seed()).collect::<Vec<_>>(), output)
        });
        let groups =
            grouped(labelled).into_iter().map(|(labels, repeats)| Group { labels, repeats }).collect();
        Self { title, kind, runs, outputs, groups }
    }

    /// The name and the value of each group's main figure.
    pub fn headlines(&self) -> Vec<(String, String)> {
        let Some((measure, means)) = self.means() else { return Vec::new() };
        let named = |(group, mean): (&Group<'_>, Estimate)| match group.name().as_str() {
            "" => (measure.clone(), Cell::percent(mean).to_string()),
            name => (format!("{measure}, {name}"), Cell::percent(mean).to_string()),
        };
        self.groups.iter().zip(means).map(named).collect()
    }

    pub fn section(&self) -> Section {
        let mut section = Section::new(self.title);
        let seeds = self.groups.iter().map(|group| group.repeats.len()).max().unwrap_or(1);
        if seeds > 1 {
            section = section.paragraph(format!(
                "Means over {seeds} seeds. Their intervals allow for the spread between the seeds."
            ));
        }
        section = self.curves().into_iter().fold(section, Section::plot);
        if let Some((measure, means)) = self.means().filter(|_| self.groups.len() > 1) {
            section = section.plot(self.comparison(&measure, &means));
        }
        section.table(self.table())
    }

    /// What the main figure of a run measures, and its value.
    fn main_figure(&self, output: &Output) -> Option<(String, Estimate)> {
        let (measure, result, key) = match self.kind {
            Kind::Match | Kind::Exploit | Kind::Tournament => ("Score".into(), &output.json, "score"),
            Kind::Odds => ("Chance of winning".into(), &output.json, "win"),
            Kind::Train => {
                let is_fixed = |score: &&Value| !score["opponent"].to_string().contains(EARLIER_SELF);
                let last = output.json["scores"].as_array()?.iter().rfind(is_fixed)?;
                (format!("Score against {}", last["opponent"].as_str()?), last, "score")
            }
        };
        Some((measure, estimate(result, key)?))
    }

    /// The mean main figure of each group, if all of them measure the same thing.
    fn means(&self) -> Option<(String, Vec<Estimate>)> {
        let (measure, _) = self.main_figure(self.outputs.first()?)?;
        let figure =
            |output: &&Output| self.main_figure(output).filter(|own| own.0 == measure).map(|own| own.1);
        let mean = |group: &Group<'_>| {
            Some(pool::mean(&group.repeats.iter().map(figure).collect::<Option<Vec<_>>>()?, true))
        };
        let means = self.groups.iter().map(mean).collect::<Option<_>>()?;
        Some((measure, means))
    }

    /// The main figure against the swept number that has the most values, or else by name.
    fn comparison(&self, measure: &str, means: &[Estimate]) -> Plot {
        let number =
            |group: &Group<'_>, key: &str| group.labels.iter().find(|l| l.key == key)?.value.as_f64();
        let spread = |label: &&'a Label| {
            let mut xs: Vec<_> =
                self.groups.iter().map(|group| number(group, &label.key)).collect::<Option<_>>()?;
            xs.sort_by(f64::total_cmp);
            xs.dedup();
            (xs.len() > 2).then_some((*label, xs))
        };
        let even = (self.kind != Kind::Odds).then_some((0.5, "even"));
        let Some((swept, xs)) =
            self.groups[0].labels.iter().filter_map(spread).max_by_key(|(_, xs)| xs.len())
        else {
            let rows = self.groups.iter().map(Group::name).zip(means.iter().copied());
            let plot = Categories::points(self.title, Axis::percent(measure), rows);
            return even.into_iter().fold(plot, |plot, (at, label)| plot.reference(at, label)).into();
        };
        let least = xs.iter().find(|&&x| x > 0.0).filter(|_| xs[0] >= 0.0);
        let is_wide = least.is_some_and(|least| xs[xs.len() - 1] / least >= 16.0);
        let x_axis = if is_wide { Axis::log(swept.short_key()) } else { Axis::number(swept.short_key()) };
        let points = self.groups.iter().zip(means).filter_map(|(group, &mean)| {
            let others = group.labels.iter().copied().filter(|label| label.key != swept.key);
            Some((name(others), (number(group, &swept.key)?, mean)))
        });
        let mut plot = Lines::new(self.title, x_axis, Axis::percent(measure));
        for (name, mut points) in grouped(points) {
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            plot = plot.series(name, points);
        }
        even.into_iter().fold(plot, |plot, (at, label)| plot.reference(at, label)).into()
    }

    /// The runs' own curves, averaged over seeds. Curves on the same axes share a plot, one for each opponent.
    fn curves(&self) -> Vec<Lines> {
        let mut found = Vec::new();
        for group in &self.groups {
            for plot in group.repeats.iter().flat_map(|output| lines(output)) {
                for series in &plot.series {
                    let (subject, name) = match (self.groups.len(), self.kind) {
                        (1, _) => ("", series.name.clone()),
                        (_, Kind::Train) if series.name.contains(EARLIER_SELF) => continue,
                        (_, Kind::Train) => (series.name.as_str(), group.name()),
                        _ => ("", group.name()),
                    };
                    found.push(((&plot.x, &plot.y, subject), (name, (plot, series.points.as_slice()))));
                }
            }
        }
        let mut plots = Vec::new();
        for ((x, y, subject), curves) in grouped(found) {
            let subject = if subject.is_empty() { String::new() } else { format!(" ({subject})") };
            let title = format!("{}: {} by {}{subject}", self.title, lowered(&y.label), lowered(&x.label));
            let mut plot = Lines::new(title, x.clone(), y.clone());
            plot.references.clone_from(&curves[0].1.0.references);
            for (name, repeats) in grouped(curves) {
                let repeats: Vec<_> = repeats.into_iter().map(|(_, points)| points).collect();
                plot = plot.series(name, pool::mean_curve(&repeats, y.is_percent()));
            }
            plots.push(plot);
        }
        plots
    }

    /// One row for each run, with its labels and the numbers of its result.
    fn table(&self) -> Table {
        let keys: &[(&str, &str)] = match self.kind {
            Kind::Train => &[("Games", "games"), ("Seconds", "seconds")],
            Kind::Odds => &[("Deals", "deals"), ("Draw", "draw"), ("Loss", "loss"), ("Blocked", "blocked")],
            _ => &[
                ("Elo", "elo"),
                ("Games", "games"),
                ("Wins", "wins"),
                ("Draws", "draws"),
                ("Losses", "losses"),
                ("Faults", "faults"),
            ],
        };
        let keys: Vec<_> = keys
            .iter()
            .filter(|(_, key)| self.outputs.iter().any(|output| output.json[key].is_number()))
            .collect();
        let measure = self.means().map(|(measure, _)| measure);
        let columns =
            ["Run"].into_iter().chain(measure.as_deref()).chain(keys.iter().map(|(column, _)| *column));
        let mut table = Table::new(format!("{}: each run", self.title), columns);
        for (run, output) in self.runs.iter().zip(self.outputs) {
            let main =
                self.main_figure(output).filter(|_| measure.is_some()).map(|(_, main)| Cell::percent(main));
            let numbers = keys.iter().map(|(_, key)| match (*key, &output.json[key]) {
                ("draw" | "loss" | "blocked", share) => Cell::percent(share.as_f64().unwrap_or(f64::NAN)),
                ("elo", _) => Cell::number(estimate(&output.json, key).unwrap_or(f64::NAN.into()), 1),
                (_, number) => {
                    number.as_u64().map_or(Cell::number(number.as_f64().unwrap_or(f64::NAN), 1), Cell::count)
                }
            });
            table.row([name(&run.labels).into()].into_iter().chain(main).chain(numbers));
        }
        table
    }
}

/// The figure under `key`, with its interval if that is finite.
fn estimate(result: &Value, key: &str) -> Option<Estimate> {
    let interval = &result[format!("{key}_ci")];
    let interval = interval[0].as_f64().zip(interval[1].as_f64()).map(<[f64; 2]>::from);
    Some((result[key].as_f64()?, interval).into())
}

fn lines(output: &Output) -> impl Iterator<Item = &Lines> {
    let blocks = output.sections.iter().flat_map(|section| &section.blocks);
    blocks.filter_map(|block| if let Block::Plot(Plot::Lines(lines)) = block { Some(lines) } else { None })
}

/// The values under each key, with the keys in the order in which they first come.
fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().rfind(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// A label for the middle of a sentence. One that starts with capitals, such as "CPU seconds", keeps them.
pub(super) fn lowered(label: &str) -> String {
    let mut letters = label.chars();
    match (letters.next(), letters.as_str()) {
        (Some(first), rest) if !rest.starts_with(char::is_uppercase) => {
            format!("{}{rest}", first.to_lowercase())
        }
        _ => label.to_owned(),
    }
}
