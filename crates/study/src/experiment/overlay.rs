//! The runs of one step, set side by side.

use parlour_core::text;
use parlour_report::{Axis, Block, Categories, Cell, Figure, Lines, Plot, Section, Table, pool};
use parlour_selfplay::EARLIER_SELF;

use super::plan::{Label, Run};
use crate::Output;
use crate::pool::grouped;

/// The runs that differ in nothing but their seed.
struct Group<'a> {
    labels: Vec<&'a Label>,
    repeats: Vec<&'a Output>,
}

/// What the runs of a step have to show together.
pub(super) struct Overlay<'a> {
    title: &'a str,
    is_training: bool,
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
    pub fn new(title: &'a str, is_training: bool, runs: &'a [Run], outputs: &'a [Output]) -> Self {
        let labelled = runs.iter().zip(outputs).map(|(run, output)| {
            (run.labels.iter().filter(|label| !label.is_seed()).collect::<Vec<_>>(), output)
        });
        let groups =
            grouped(labelled).into_iter().map(|(labels, repeats)| Group { labels, repeats }).collect();
        Self { title, is_training, runs, outputs, groups }
    }

    /// The name and the value of each group's main figure.
    pub fn headlines(&self) -> Vec<(String, String)> {
        let Some((measure, means)) = self.means() else { return Vec::new() };
        let named = |(group, mean): (&Group<'_>, Figure)| {
            let value = Cell::percent(mean).to_string();
            (text::list([&measure, &group.name()].into_iter().filter(|part| !part.is_empty())), value)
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

    /// The mean main figure of each group, if all of them measure the same thing.
    fn means(&self) -> Option<(String, Vec<Figure>)> {
        let measure = self.outputs.first()?.figures.main.clone()?.measure;
        let figure = |output: &&Output| {
            output.figures.main.clone().filter(|own| own.measure == measure).map(|own| own.figure)
        };
        let mean = |group: &Group<'_>| {
            Some(pool::mean(&group.repeats.iter().map(figure).collect::<Option<Vec<_>>>()?, true))
        };
        let means = self.groups.iter().map(mean).collect::<Option<_>>()?;
        Some((measure, means))
    }

    /// The main figure against the swept number that has the most values, or else by name.
    fn comparison(&self, measure: &str, means: &[Figure]) -> Plot {
        let number =
            |group: &Group<'_>, key: &str| group.labels.iter().find(|l| l.key == key)?.value.as_f64();
        let spread = |label: &&'a Label| {
            let mut xs: Vec<_> =
                self.groups.iter().map(|group| number(group, &label.key)).collect::<Option<_>>()?;
            xs.sort_by(f64::total_cmp);
            xs.dedup();
            (xs.len() > 2).then_some((*label, xs))
        };
        let even =
            self.outputs[0].figures.main.as_ref().is_some_and(|main| main.is_score).then_some((0.5, "even"));
        let Some((swept, xs)) =
            self.groups[0].labels.iter().filter_map(spread).max_by_key(|(_, xs)| xs.len())
        else {
            let rows = self.groups.iter().map(Group::name).zip(means.iter().cloned());
            let plot = Categories::points(self.title, Axis::percent(measure), rows);
            return even.into_iter().fold(plot, |plot, (at, label)| plot.reference(at, label)).into();
        };
        let least = xs.iter().find(|&&x| x > 0.0).filter(|_| xs[0] >= 0.0);
        let is_wide = least.is_some_and(|least| xs[xs.len() - 1] / least >= 16.0);
        let x_axis = if is_wide { Axis::log(swept.short_key()) } else { Axis::number(swept.short_key()) };
        let points = self.groups.iter().zip(means).filter_map(|(group, mean)| {
            let others = group.labels.iter().copied().filter(|label| label.key != swept.key);
            Some((name(others), (number(group, &swept.key)?, mean.clone())))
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
                    let (subject, name) = match (self.groups.len(), self.is_training) {
                        (1, _) => ("", series.name.clone()),
                        (_, true) if series.name.contains(EARLIER_SELF) => continue,
                        (_, true) => (series.name.as_str(), group.name()),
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
        let columns = self.outputs.iter().flat_map(|output| &output.figures.columns);
        let headings: Vec<_> = grouped(columns.map(|(heading, _)| (heading.as_str(), ())))
            .into_iter()
            .map(|group| group.0)
            .collect();
        let measure = self.means().map(|(measure, _)| measure);
        let columns = ["Run"].into_iter().chain(measure.as_deref()).chain(headings.iter().copied());
        let mut table = Table::new(format!("{}: each run", self.title), columns);
        for (run, Output { figures, .. }) in self.runs.iter().zip(self.outputs) {
            let main = figures
                .main
                .as_ref()
                .filter(|_| measure.is_some())
                .map(|main| Cell::percent(main.figure.clone()));
            let cells = headings.iter().map(|heading| {
                let found = figures.columns.iter().find(|(own, _)| own == heading);
                found.map_or(Cell::percent(f64::NAN), |(_, cell)| cell.clone())
            });
            table.row([name(&run.labels).into()].into_iter().chain(main).chain(cells));
        }
        table
    }
}

fn lines(output: &Output) -> impl Iterator<Item = &Lines> {
    let blocks = output.sections.iter().flat_map(|section| &section.blocks);
    blocks.filter_map(|block| if let Block::Plot(Plot::Lines(lines)) = block { Some(lines) } else { None })
}

/// A label for the middle of a sentence. One that starts with a name, such as "CPU seconds" or "Elo", keeps its capitals.
pub(super) fn lowered(label: &str) -> String {
    let mut letters = label.chars();
    match (letters.next(), letters.as_str()) {
        (Some(first), rest) if !rest.starts_with(char::is_uppercase) && !label.starts_with("Elo") => {
            format!("{}{rest}", first.to_lowercase())
        }
        _ => label.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_keep_their_capitals_within_a_sentence() {
        assert_eq!(
            ["Score", "CPU seconds", "Elo gain"].map(super::lowered),
            ["score", "CPU seconds", "Elo gain"]
        );
    }
}
