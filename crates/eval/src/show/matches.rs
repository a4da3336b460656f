//! A match's result.

use parlour_core::text::thousands;
use parlour_report::{Axis, Categories, Cell, Figure, Lines, Section, Table};
use serde_json::{Map, Value, json};

use super::common::{forfeits, object, search_note, variety, with_adjudicated, with_faults, with_repeats};
use crate::{Adjusted, MatchResult, Sprt};

impl MatchResult {
    /// The object of `parlour match --json`. It holds no times, so a seed always gives the same bytes.
    pub fn json(&self) -> Value {
        let [wins, draws, losses] = self.verdicts();
        let mut keys = object(json!({
            "game": self.game, "agents": self.players, "seed": self.seed, "openings": self.openings.name(),
            "games": self.games(), "wins": wins, "draws": draws, "losses": losses,
            "distinct": self.distinct.count().min(self.games()),
        }));
        if let Some(series) = &self.series {
            keys.extend(object(json!({ "to": series.target(), "standing": series.standing() })));
        }
        keys.extend(self.pairs().json(self.sprt, &self.qualifications()));
        self.points().inspect(|points| points.insert_into(&mut keys, "points"));
        let adjusted = self.adjusted().map(|adjusted| {
            let (mut keys, [score, elo]) = (Map::new(), self.adjusted_figures(adjusted));
            score.insert_into(&mut keys, "score");
            elo.insert_into(&mut keys, "elo");
            keys.insert("unpaired_games".into(), json!(adjusted.unpaired_games));
            keys.insert("games_saved".into(), json!(adjusted.unpaired_games.map(|games| self.saved(games))));
            keys
        });
        keys.extend(object(json!({
            "adjusted": adjusted,
            "sees_all": self.sees_all,
            "searches": self.searches,
            "adjudicated": self.tally.adjudicated,
            "faults": self.forfeits(),
            "faults_by_agent": self.tally.faults,
            "fault_reasons": forfeits(&self.tally, self.names()).collect::<Vec<_>>(),
        })));
        keys.into()
    }

    /// The figures, tables and plots for a person.
    pub fn section(&self) -> Section {
        let ([a, b], sides) = (self.names(), self.pairs().sides());
        let [wins, draws, losses] = self.verdicts().map(thousands);
        let title = format!("{a} against {b} at {}", self.game);
        let (title, counted) = match &self.series {
            Some(series) => (format!("{title}, in {series}"), "Series"),
            None => (title, "Games"),
        };
        let mut section = Section::new(title);
        if let Some(points) = self.points() {
            section = section.figure("Points a game", Cell::number(points, 2));
        }
        section = self
            .pairs()
            .figures(section, self.sprt, &self.qualifications())
            .figure("Wins, draws, losses", format!("{wins} / {draws} / {losses}"))
            .figure(counted, variety(self.games(), &self.distinct, &[(self.openings.clone(), self.games())]));
        if let Some(adjusted) = self.adjusted() {
            let [score, elo] = self.adjusted_figures(adjusted);
            section = section
                .figure("Score adjusted for luck", Cell::percent(score))
                .figure("Elo adjusted for luck", Cell::number(elo, 1));
            if let Some(unpaired) = adjusted.unpaired_games {
                let saved = u64::try_from(self.saved(unpaired)).map_or("none".into(), thousands);
                let unpaired = thousands(unpaired);
                section =
                    section.figure("Games saved", format!("{saved} (unpaired play would need {unpaired})"));
            }
        }
        if sides > 2 {
            section = section.paragraph(format!("{a} plays alone, so an even score is about 1/{sides}."));
        }
        section = with_repeats(section, self.tally.repeated);
        let searches =
            [a, b].into_iter().zip(self.searches).filter_map(|(name, search)| search_note(name, search));
        if let Some(notes) = searches.reduce(|first, second| format!("{first} {second}")) {
            section = section.paragraph(notes);
        }
        section = with_adjudicated(section, self.tally.adjudicated);
        section = with_faults(section, self.forfeits(), forfeits(&self.tally, self.names()));
        section = section.plot(self.spread());
        self.sprt.into_iter().fold(section, |section, test| section.plot(self.ratio_path(test)))
    }

    /// The time that each agent took, which differs from run to run.
    pub fn times(&self) -> Table {
        let mut table = Table::new("Time a move", ["Agent", "ms a move"]);
        for (name, thinking) in self.names().into_iter().zip(self.tally.thinking) {
            table.row([name.into(), Cell::number(thinking.ms_a_move(), 3)]);
        }
        table
    }

    fn names(&self) -> [&str; 2] {
        self.players.each_ref().map(String::as_str)
    }

    /// The score and the Elo lead.
    fn adjusted_figures(&self, adjusted: Adjusted) -> [Figure; 2] {
        let estimates = [adjusted.score, self.pairs().elo_of(adjusted.score)];
        estimates.map(|estimate| Figure::new(estimate, &self.qualifications()))
    }

    fn saved(&self, unpaired_games: u64) -> i64 {
        unpaired_games as i64 - self.games() as i64
    }

    fn spread(&self) -> Categories {
        let total = self.pairs().total() as f64;
        let bar = |(half_points, &count)| {
            let points = format!("{} of {}", half_points as f64 / 2.0, self.pairs().sides());
            (points, Figure::new(count as f64 / total, &self.qualifications()))
        };
        let bars = self.pairs().counts().iter().enumerate().rev().map(bar);
        let title =
            if self.points().is_some() { "Wins from each deal" } else { "Points from each opening or deal" };
        Categories::bars(title, Axis::percent("Share"), bars)
    }

    fn ratio_path(&self, test: Sprt) -> Lines {
        let last = (self.games(), self.pairs().llr(test));
        let path = self.path.iter().copied().filter(|&(games, _)| games < last.0).chain([last]);
        let qualifications = self.qualifications();
        Lines::new("Sequential test", Axis::number("Games"), Axis::number("Log-likelihood ratio"))
            .series("", path.map(|(games, llr)| (games as f64, Figure::new(llr, &qualifications))))
            .reference(Sprt::THRESHOLD, "accept")
            .reference(-Sprt::THRESHOLD, "reject")
    }
}
