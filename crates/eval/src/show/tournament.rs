//! A tournament's result.

use parlour_report::{Axis, Categories, Cell, Figure, HeatMap, Section, Table};
use serde_json::{Value, json};

use super::common::{Forfeit, forfeits, object, variety, with_adjudicated, with_faults, with_repeats};
use super::families;
use crate::pair::Thinking;
use crate::tournament::{Cycle, SURE};
use crate::{Anchor, TournamentResult};

const CYCLES_SHOWN: usize = 3;
const MAX_IN_JSON: usize = 100;

/// One agent's games, added up.
#[derive(Default)]
struct Standing {
    games: u64,
    points: f64,
    faults: u64,
    thinking: Thinking,
}

impl TournamentResult {
    /// The object of `parlour tournament --json`. It holds no times, so a seed always gives the same bytes.
    pub fn json(&self) -> Value {
        let ratings = self.ratings();
        let rating = |agent: usize| {
            let Standing { games, points, faults, .. } = self.standing(agent);
            let mut keys = object(json!({ "agent": self.players[agent] }));
            ratings[agent].insert_into(&mut keys, "elo");
            let (score, sees_all) = (points / games as f64, self.sees_all[agent]);
            keys.extend(object(
                json!({ "games": games, "score": score, "faults": faults, "sees_all": sees_all }),
            ));
            Value::from(keys)
        };
        let pairings = self.tallies.iter().map(|(&both, tally)| {
            let [wins, draws, losses] = tally.verdicts;
            let mut keys = object(json!({
                "agents": self.names(both), "games": tally.games(), "wins": wins, "draws": draws, "losses": losses,
                "pairs": tally.pairs.counts(),
            }));
            let figure = |estimate| Figure::new(estimate, &self.qualifications_of(both));
            figure(tally.pairs.score()).insert_into(&mut keys, "score");
            if let Some(points) = tally.points() {
figure(points).insert_into(&mut keys, "points");
}
            Value::from(keys)
        });
        let cycle = |cycle: &Cycle| json!({ "agents": self.names(cycle.agents)[..], "los": cycle.weakest });
        let openings = if let [(only, _)] = &self.openings[..] { only.name() } else { "mixed" };
        let anchors: Vec<_> = self.anchors.iter().map(|anchor| &self.players[anchor.agent]).collect();
        let mut keys = object(json!({
            "game": self.game, "seed": self.seed, "openings": openings,
            "games": self.games(), "distinct": self.distinct.count().min(self.games()),
            "ratings": self.ranking().into_iter().map(rating).collect::<Value>(),
            "pairings": pairings.collect::<Value>(),
            "cycles": self.cycles().iter().take(MAX_IN_JSON).map(cycle).collect::<Value>(),
            "anchor": anchors.first(), "anchors": anchors,
            "adjudicated": self.adjudicated(),
            "faults": self.faults(),
            "fault_reasons": self.forfeits().take(MAX_IN_JSON).collect::<Vec<_>>(),
        }));
        self.qualifications().insert_into(&mut keys);
        keys.into()
    }

    /// The figures, tables and plots for a person.
    pub fn section(&self) -> Section {
        let ranking = self.ranking();
        let labels = labels(&self.players);
        let ranked: Vec<_> = ranking.iter().map(|&agent| labels[agent].as_str()).collect();
        let (ratings, qualifications) = (self.ratings(), self.qualifications());
        // An experiment's summary repeats the headline, so it says all that holds of any rating.
        let best = Figure::new(ratings[ranking[0]].estimate, &qualifications);
        let mut section = Section::new(format!("A tournament of {}", self.game))
            .figure(self.headline([ranking[0], ranking[1]], &labels, &ratings), Cell::number(best, 0))
            .figure("Games", variety(self.games(), &self.distinct, &self.openings))
            .table(self.standings(&ranking, &labels, &ratings));
        section = with_adjudicated(self.with_points(section, &labels), self.adjudicated());
        section = Anchor::describe(&self.anchors, &labels).into_iter().fold(section, Section::paragraph);
        section = with_repeats(section, self.tallies.values().map(|tally| tally.repeated).sum());
        let rows = ranking.iter().map(|&agent| (&labels[agent], ratings[agent].clone()));
        let share = |row: usize, column: usize| self.share(ranking[row], ranking[column]);
        let heat_map = HeatMap::new("Score of each row against each column", &ranked, &ranked, share);
        section = with_faults(self.with_cycles(section), self.faults(), self.forfeits())
            .plot(Categories::points("Ratings", Axis::number("Elo"), rows))
            .plot(heat_map.qualified(&qualifications));
        families::curves(&labels, &ratings).into_iter().fold(section, Section::plot)
    }

    /// The score of each agent against each other, for a terminal, which cannot show the heat map.
    pub fn cross_table(&self) -> Table {
        let (ranking, qualifications) = (self.ranking(), self.qualifications());
        let columns = (1..=ranking.len()).map(|rank| rank.to_string());
        let mut table = Table::new("Cross-table", ["Rank".to_owned()].into_iter().chain(columns));
        for (rank, &agent) in (1..).zip(&ranking) {
            let share = |other| Figure::new(self.share(agent, other).unwrap_or(f64::NAN), &qualifications);
            let cell = |&other| Cell::percent_to(share(other), 0);
            table.row([Cell::count(rank)].into_iter().chain(ranking.iter().map(cell)));
        }
        table
    }

    /// Names the first agent, if it is surely the first.
    fn headline(&self, [first, second]: [usize; 2], labels: &[String], ratings: &[Figure]) -> String {
        let los = |both| self.tallies.get(&both).map(|tally| tally.pairs.los());
        let beat_second =
            los([first, second]) >= Some(SURE) || los([second, first]).is_some_and(|los| 1.0 - los >= SURE);
        match beat_second || ratings[first].estimate.low() > ratings[second].estimate.high() {
            true => format!("Elo of the first, {}", labels[first]),
            false => format!("Elo of {}, level with {} within chance", labels[first], labels[second]),
        }
    }

    fn standings(&self, ranking: &[usize], labels: &[String], ratings: &[Figure]) -> Table {
        let mut table = Table::new("Standings", ["Rank", "Agent", "Elo", "Games", "Score", "ms a move"]);
        for (rank, &agent) in (1..).zip(ranking) {
            let Standing { games, points, thinking, .. } = self.standing(agent);
            table.row([
                Cell::count(rank),
                labels[agent].as_str().into(),
                Cell::number(ratings[agent].clone(), 0),
                Cell::count(games),
                Cell::percent(points / games as f64),
                Cell::number(thinking.ms_a_move(), 3),
            ]);
        }
        table
    }

    fn standing(&self, agent: usize) -> Standing {
        let mut standing = Standing::default();
        for (role, tally) in self.appearances(agent) {
            standing.games += tally.games();
            standing.points += tally.pairs.points()[role];
            standing.faults += tally.faults[role];
            standing.thinking.add(tally.thinking[role]);
        }
        standing
    }

    /// In a game for points, the points of each pairing.
    fn with_points(&self, section: Section, labels: &[String]) -> Section {
        let pairings = self.tallies.iter().filter_map(|(&[a, b], tally)| Some((a, b, tally.points()?)));
        let pairings: Vec<_> = pairings.collect();
        if pairings.is_empty() {
            return section;
        }
        let mut table = Table::new("Points", ["Agent", "Against", "Points a game"]);
        for (a, b, points) in pairings {
            let points = Figure::new(points, &self.qualifications_of([a, b]));
            table.row([labels[a].as_str().into(), labels[b].as_str().into(), Cell::number(points, 2)]);
        }
        section.paragraph("The ratings count wins, whatever points they brought.").table(table)
    }

    fn with_cycles(&self, mut section: Section) -> Section {
        let cycles = self.cycles();
        for cycle in cycles.iter().take(CYCLES_SHOWN) {
            let [a, b, c] = self.names(cycle.agents);
            let meaning = match cycle.is_sure {
                true => "Each step is beyond chance, so one rating each cannot describe them",
                false => "Chance could explain it",
            };
            section = section
                .paragraph(format!("A cycle: {a} beat {b}, which beat {c}, which beat {a}. {meaning}."));
        }
        match cycles.len().saturating_sub(CYCLES_SHOWN) {
            0 => section,
            more => section.paragraph(format!("Further cycles, none of them surer: {more}.")),
        }
    }

    fn names<const N: usize>(&self, agents: [usize; N]) -> [&str; N] {
        agents.map(|agent| self.players[agent].as_str())
    }

    fn adjudicated(&self) -> u64 {
        self.tallies.values().map(|tally| tally.adjudicated).sum()
    }

    fn faults(&self) -> u64 {
        self.tallies.values().flat_map(|tally| tally.faults).sum()
    }

    fn forfeits(&self) -> impl Iterator<Item = Forfeit<'_>> {
        self.tallies.iter().flat_map(|(&both, tally)| forfeits(tally, self.names(both)))
    }
}

/// The names without the padding of checkpoints' paths.
fn labels(names: &[String]) -> Vec<String> {
    let shorten = |name: &String| match name.split_once("/checkpoints/games-") {
        Some((run, rest)) => {
            let zeros = rest.len() - rest.trim_start_matches('0').len();
            let all_zeros = !rest[zeros..].starts_with(|c: char| c.is_ascii_digit());
            let rest = &rest[zeros.saturating_sub(all_zeros.into())..];
            format!("{run}/games-{}", rest.replacen(".safetensors", "", 1))
        }
        None => name.clone(),
    };
    names.iter().map(shorten).collect()
}
