//! What a run has to show.

use parlour_core::text::thousands;
use parlour_net::Net;
use parlour_report::{Axis, Cell, Figure, Lines, Section};

use crate::choices::{self, ChoiceCount};
use crate::{Measurement, Settings, Totals};

/// A run that has spent its budget.
#[non_exhaustive]
pub struct Run {
    /// The net that it published.
    pub net: Net,
    /// Its settings.
    pub settings: Settings,
    /// The work that it did.
    pub totals: Totals,
    /// Its measurements, oldest first.
    pub measurements: Vec<Measurement>,
    pub(crate) choices: Vec<ChoiceCount>,
    pub(crate) ladder: Vec<(Totals, Figure)>,
}

impl Run {
    /// The measurements of the final net.
    pub fn last_measurements(&self) -> impl Iterator<Item = &Measurement> {
        self.measurements.iter().filter(|measured| measured.totals.games == self.totals.games)
    }

    /// The final net's Elo above the first, by the ladder of the run's own nets.
    pub fn elo(&self) -> Option<Figure> {
        self.ladder.last().filter(|(totals, _)| totals.games == self.totals.games).map(|(_, elo)| elo.clone())
    }

    /// Its figures and curves, for a report.
    pub fn section(&self) -> Section {
        let Totals { games, sims, seconds, .. } = self.totals;
        let mut section = Section::new(format!("Training {}", self.net.origin.game))
            .figure("Games", thousands(games))
            .figure("Simulations", thousands(sims))
            .figure("Time", format!("{seconds:.1} s"));
        for measured in self.last_measurements() {
            let against = format!("{}, in {} games", measured.opponent, thousands(measured.games));
            section = section.figure(format!("Against {against}"), Cell::percent(measured.score_figure()));
            if let Some(points) = measured.points_figure() {
                section = section.figure(format!("Points a game against {against}"), Cell::number(points, 2));
            }
        }
        if let Some(elo) = self.elo() {
            section = section.figure("Elo above its first net", Cell::number(elo, 0));
        }
        if self.measurements.is_empty() {
            return section;
        }
        let search = match self.settings.measure_sims {
            0 => "with no search".to_owned(),
            sims => format!("at {sims} simulations a move"),
        };
        let scores = |title, unit| {
            Lines::new(title, Axis::number(unit), Axis::percent("Score")).reference(0.5, "even")
        };
        section = section
            .paragraph(format!(
                "The net is measured {search}. Its earlier self has had about half the games."
            ))
            .plot(self.curves(scores("Score by games of self-play", "Games"), |at| {
                Some((at.totals.games as f64, at.score_figure()))
            }))
            .plot(self.curves(scores("Score by CPU time", "CPU seconds"), |at| {
                Some((at.totals.cpu_seconds, at.score_figure()))
            }));
        if !self.ladder.is_empty() {
            let plot = Lines::new(
                "Elo by CPU time",
                Axis::number("CPU seconds"),
                Axis::number("Elo above the first net"),
            );
            let rungs = self.ladder.iter().map(|(totals, elo)| (totals.cpu_seconds, elo.clone()));
            section = section.plot(plot.series("on the ladder of earlier selves", rungs));
        }
        if self.measurements.iter().any(|measured| measured.points.is_some()) {
            let plot = Lines::new(
                "Points by games of self-play",
                Axis::number("Games"),
                Axis::number("Points a game"),
            );
            section = section.plot(self.curves(plot.reference(0.0, "even"), |at| {
                Some((at.totals.games as f64, at.points_figure()?))
            }));
        }
        choices::show(section, &self.choices)
    }

    fn curves(&self, plot: Lines, point: impl Fn(&Measurement) -> Option<(f64, Figure)>) -> Lines {
        let mut opponents: Vec<&str> = Vec::new();
        for measured in &self.measurements {
            if !opponents.contains(&measured.opponent.as_str()) {
                opponents.push(&measured.opponent);
            }
        }
        opponents.into_iter().fold(plot, |plot, opponent| {
            let against = self.measurements.iter().filter(|measured| measured.opponent == opponent);
            plot.series(format!("against {opponent}"), against.filter_map(&point))
        })
    }
}
