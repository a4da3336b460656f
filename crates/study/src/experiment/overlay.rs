//! The runs of one step, set side by side.

use parlour_core::text;
use parlour_report::metrics::EARLIER_SELF;
use parlour_report::{Axis, Block, Categories, Cell, Figure, Lines, Plot, Section, Table, pool};

use super::plan::{Label, Run};
use crate::Output;
use crate::differences::{Difference, Seeds};
use crate::grouping::grouped;
use crate::output::Headline;

/// A swept number whose values span this factor gets a logarithmic axis.
const WIDE_SPAN: f64 = 16.0;

/// The runs that differ in nothing but their seed, and that one release made.
struct Group<'a> {
    labels: Vec<&'a Label>,
    release: Option<&'a str>,
    repeats: Vec<&'a Output>,
}

/// What the runs of a step have to show together.
pub(super) struct Overlay<'a> {
    title: &'a str,
    runs: &'a [Run],
    outputs: &'a [Output],
    groups: Vec<Group<'a>>,
}

/// The plot in which a run's curve goes.
#[derive(PartialEq)]
struct Panel<'a> {
    x: &'a Axis,
    y: &'a Axis,
    /// What sets the curve apart from the run's others on these axes, such as its opponent.
    subject: &'a str,
    references: &'a [(f64, String)],
}

/// The curves of one panel that are averaged into one.
#[derive(PartialEq)]
struct Strand {
    group: usize,
    name: String,
    /// How many curves of the same run have this panel and this name already.
    namesakes: usize,
}

/// One run's curve, and where it goes.
struct RunCurve<'a> {
    panel: Panel<'a>,
    strand: Strand,
    points: &'a [(f64, Figure)],
}

pub(super) fn name<'a>(labels: impl IntoIterator<Item = &'a Label>) -> String {
    text::list(labels.into_iter().map(Label::shown))
}

impl Group<'_> {
    fn name(&self) -> String {
        name(self.labels.iter().copied())
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.labels.iter().find(|label| label.key == key)?.value.as_f64()
    }

    /// Its main figures, if all of them are of this `measure`.
    fn seeds(&self, measure: &str) -> Option<Seeds> {
        let figure = |output: &&Output| {
            let main = output.figures.main.as_ref().filter(|main| main.measure == measure)?;
            Some(main.figure.clone())
        };
        Some(Seeds { name: self.name(), figures: self.repeats.iter().map(figure).collect::<Option<_>>()? })
    }

    /// The mean of its main figures, if all of them measure the same thing.
    fn mean(&self) -> Option<Headline> {
        let first = self.repeats[0].figures.main.as_ref()?;
        Some(Headline { figure: pool::mean(&self.seeds(&first.measure)?.figures, true), ..first.clone() })
    }

    fn swept(&self) -> Vec<&Label> {
        self.labels.iter().copied().filter(|label| !label.is_variant).collect()
    }
}

impl<'a> Overlay<'a> {
    pub fn new(title: &'a str, runs: &'a [Run], outputs: &'a [Output]) -> Self {
        let keyed = runs.iter().zip(outputs).map(|(run, output)| {
            let labels: Vec<_> = run.labels.iter().filter(|label| !label.is_seed()).collect();
            ((labels, output.earlier_release()), output)
        });
        let group = |((labels, release), repeats)| Group { labels, release, repeats };
        Self { title, runs, outputs, groups: grouped(keyed).into_iter().map(group).collect() }
    }

    /// The name and the value of each group's main figure.
    pub fn headlines(&self) -> Vec<(String, Cell)> {
        let headline = |group: &Group<'_>| {
            let mean = group.mean()?;
            let parts = [mean.measure.clone(), group.name()];
            Some((text::list(parts.iter().filter(|part| !part.is_empty())), mean.cell()))
        };
        self.groups.iter().filter_map(headline).collect()
    }

    /// Each variant against the first that has its swept values. With no variants, each swept value against the first.
    pub fn differences(&self) -> Vec<Difference> {
        let has_variants = self.runs.iter().flat_map(|run| &run.labels).any(|label| label.is_variant);
        let difference = |(place, group): (usize, &Group<'_>)| {
            let mut earlier = self.groups[..place].iter().filter(|other| other.labels != group.labels);
            let baseline = earlier.find(|other| !has_variants || other.swept() == group.swept())?;
            let measure = &group.repeats[0].figures.main.as_ref()?.measure;
            let has_seeds = group.repeats.len() > 1 && baseline.repeats.len() > 1;
            has_seeds.then_some(Difference::new(measure, group.seeds(measure)?, baseline.seeds(measure)?))
        };
        self.groups.iter().enumerate().filter_map(difference).collect()
    }

    pub fn section(&self) -> Section {
        let mut section = Section::new(self.title);
        let seeds = self.groups.iter().map(|group| group.repeats.len()).max().unwrap_or(1);
        if seeds > 1 {
            let up_to =
                if self.groups.iter().all(|group| group.repeats.len() == seeds) { "" } else { "up to " };
            section = section.paragraph(format!(
                "Means over {up_to}{seeds} seeds. Their intervals allow for the spread between the seeds."
            ));
        }
        if self.groups.iter().any(|group| group.release != self.groups[0].release) {
            section = section.paragraph("The runs of each release are shown apart.");
        }
        let curves = self.curves().into_iter().map(Plot::from);
        section = curves.chain(self.comparison()).fold(section, Section::plot);
        let title = format!("{}: differences across seeds", self.title);
        Difference::show(&self.differences(), title, section).table(self.table())
    }

    /// The mean of each group, if all of them measure the same thing.
    fn means(&self) -> Option<Vec<Headline>> {
        let means: Vec<_> = self.groups.iter().map(Group::mean).collect::<Option<_>>()?;
        means.iter().all(|mean| mean.measure == means[0].measure).then_some(means)
    }

    /// The swept number that has the most values, if it has more than two, with those values in order.
    fn widest_sweep(&self) -> Option<(&Label, Vec<f64>)> {
        let spread = |&label: &&'a Label| {
            let mut values: Vec<_> =
                self.groups.iter().map(|group| group.number(&label.key)).collect::<Option<_>>()?;
            values.sort_by(f64::total_cmp);
            values.dedup();
            (values.len() > 2).then_some((label, values))
        };
        self.groups[0].labels.iter().filter_map(spread).max_by_key(|(_, values)| values.len())
    }

    /// The main figure against the widest sweep, or else by name.
    fn comparison(&self) -> Option<Plot> {
        let means = self.means().filter(|means| means.len() > 1)?;
        let (axis, is_score) = (Axis::percent(&means[0].measure), means[0].is_score);
        let figures = self.groups.iter().zip(means.into_iter().map(|mean| mean.figure));
        let Some((swept, values)) = self.widest_sweep() else {
            let plot =
                Categories::points(self.title, axis, figures.map(|(group, mean)| (group.name(), mean)));
            return Some(if is_score { plot.reference(0.5, "even") } else { plot }.into());
        };
        let least = values.iter().find(|&&value| value > 0.0).filter(|_| values[0] >= 0.0);
        let is_wide = least.is_some_and(|least| values[values.len() - 1] / least >= WIDE_SPAN);
        let across = if is_wide { Axis::log(swept.short_key()) } else { Axis::number(swept.short_key()) };
        let points = figures.filter_map(|(group, mean)| {
            let others: Vec<_> =
                group.labels.iter().copied().filter(|label| label.key != swept.key).collect();
            Some(((others, group.release), (group.number(&swept.key)?, mean)))
        });
        let mut plot = Lines::new(self.title, across, axis);
        for ((others, _), mut points) in grouped(points) {
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            plot = plot.series(name(others), points);
        }
        Some(if is_score { plot.reference(0.5, "even") } else { plot }.into())
    }

    /// The runs' own curves, averaged over seeds.
    fn curves(&self) -> Vec<Lines> {
        let mut found = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            found.extend(group.repeats.iter().flat_map(|output| self.curves_of(index, output)));
        }
        let mut plots = Vec::new();
        let by_panel = grouped(found.into_iter().map(|curve| (curve.panel, (curve.strand, curve.points))));
        for (Panel { x, y, subject, references }, curves) in by_panel {
            let subject = if subject.is_empty() { String::new() } else { format!(" ({subject})") };
            let title = format!("{}: {} by {}{subject}", self.title, lowered(&y.label), lowered(&x.label));
            let mut plot = Lines::new(title, x.clone(), y.clone());
            plot.references = references.to_vec();
            for (strand, repeats) in grouped(curves) {
                plot = plot.series(strand.name, pool::mean_curve(&repeats, y.is_percent()));
            }
            plots.push(plot);
        }
        plots
    }

    /// The curves of one run of the `group` at that index. With several groups, the legend names those.
    fn curves_of(&self, group: usize, output: &'a Output) -> Vec<RunCurve<'a>> {
        let mut found: Vec<RunCurve<'a>> = Vec::new();
        for plot in lines(output) {
            for series in &plot.series {
                let (subject, name) = match self.groups.len() {
                    1 => ("", series.name.clone()),
                    // Each run has its own, so these cannot be compared.
                    _ if series.name.contains(EARLIER_SELF) => continue,
                    _ if plot.series.len() == 1 => ("", self.groups[group].name()),
                    _ => (series.name.as_str(), self.groups[group].name()),
                };
                let panel = Panel { x: &plot.x, y: &plot.y, subject, references: &plot.references };
                let namesakes =
                    found.iter().filter(|other| other.panel == panel && other.strand.name == name).count();
                found.push(RunCurve {
                    panel,
                    strand: Strand { group, name, namesakes },
                    points: &series.points,
                });
            }
        }
        found
    }

    /// One row for each run, with its labels and the numbers of its result.
    fn table(&self) -> Table {
        let numbers = |output: &Output| {
            let main = output.figures.main.iter().map(|main| (main.measure.clone(), main.cell()));
            main.chain(output.figures.columns.iter().cloned()).collect::<Vec<_>>()
        };
        let rows: Vec<_> = self.outputs.iter().map(numbers).collect();
        let by_heading = grouped(rows.iter().flatten().map(|(heading, _)| (heading.as_str(), ())));
        let headings: Vec<_> = by_heading.into_iter().map(|(heading, _)| heading).collect();
        let mut table = Table::new(format!("{}: each run", self.title), [&["Run"], &headings[..]].concat());
        for (run, row) in self.runs.iter().zip(&rows) {
            let cells = headings.iter().map(|heading| {
                let found = row.iter().find(|(own, _)| own == heading);
                found.map_or(Cell::percent(f64::NAN), |(_, cell)| cell.clone())
            });
            table.row([name(&run.labels).into()].into_iter().chain(cells));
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
