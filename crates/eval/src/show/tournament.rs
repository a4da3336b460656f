//! A tournament's result.

use parlour_report::{Axis, Categories, Cell, HeatMap, Section, Table};
use serde_json::{Value, json};

use super::common::{
    Forfeit, forfeit_json, forfeits, insert_estimate, object, variety, with_adjudicated, with_faults,
    with_open_hands,
};
use super::families;
use crate::TournamentResult;
use crate::pair::Thinking;
use crate::tournament::Cycle;

const CYCLES_SHOWN: usize = 3;
const MAX_IN_JSON: usize = 100;
/// A win in a pairing is sure if its 95% interval leaves out an even score.
const SURE: f64 = 0.975;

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
        let rating = |agent: usize| {
            let Standing { games, points, faults, .. } = self.standing(agent);
            let mut keys = object(json!({ "agent": self.players[agent] }));
            insert_estimate(&mut keys, "elo", self.ratings()[agent]);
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
            insert_estimate(&mut keys, "score", tally.pairs.score());
            tally.points.estimate().inspect(|&points| insert_estimate(&mut keys, "points", points));
            Value::from(keys)
        });
        let cycle = |cycle: &Cycle| json!({ "agents": self.names(cycle.agents)[..], "los": cycle.weakest });
        json!({
            "game": self.game, "seed": self.seed, "openings": self.openings.name(),
            "games": self.games(), "distinct": self.distinct.count().min(self.games()),
            "ratings": self.ranking().into_iter().map(rating).collect::<Value>(),
            "pairings": pairings.collect::<Value>(),
            "cycles": self.cycles().iter().take(MAX_IN_JSON).map(cycle).collect::<Value>(),
            "anchor": self.anchor.map(|anchor| &self.players[anchor.agent]),
            "adjudicated": self.adjudicated(),
            "faults": self.faults(),
            "fault_reasons": self.forfeits().take(MAX_IN_JSON).map(forfeit_json).collect::<Value>(),
        })
    }

    /// The figures, tables and plots for a person.
    pub fn section(&self) -> Section {
        let ranking = self.ranking();
        let labels = labels(&self.players);
        let ranked: Vec<_> = ranking.iter().map(|&agent| labels[agent].as_str()).collect();
        let ratings = ranking.iter().map(|&agent| self.ratings()[agent]);
        let mut section = Section::new(format!("A tournament of {}", self.game))
            .figure(
                self.headline([ranking[0], ranking[1]], &labels),
                Cell::number(self.ratings()[ranking[0]], 0),
            )
            .figure("Games", variety(self.games(), &self.distinct, &self.openings))
            .table(self.standings(&ranking, &labels));
        section = with_adjudicated(self.with_points(section, &labels), self.adjudicated());
        section =
            self.anchor.iter().fold(section, |section, anchor| section.paragraph(anchor.describe(&labels)));
        section = self.with_cycles(with_open_hands(section, &self.players, &self.sees_all));
        let share = |row: usize, column: usize| self.share(ranking[row], ranking[column]);
        section = with_faults(section, self.faults(), self.forfeits())
            .plot(Categories::points("Ratings", Axis::number("Elo"), ranked.iter().copied().zip(ratings)))
            .plot(HeatMap::new("Score of each row against each column", &ranked, &ranked, share));
        families::curves(&labels, self.ratings()).into_iter().fold(section, Section::plot)
    }

    /// The score of each agent against each other, for a terminal, which cannot show the heat map.
    pub fn cross_table(&self) -> Table {
        let ranking = self.ranking();
        let columns = (1..=ranking.len()).map(|rank| rank.to_string());
        let mut table = Table::new("Cross-table", ["Rank".to_owned()].into_iter().chain(columns));
        for (rank, &agent) in (1..).zip(&ranking) {
            let cell = |&other| Cell::percent_to(self.share(agent, other).unwrap_or(f64::NAN), 0);
            table.row([Cell::count(rank)].into_iter().chain(ranking.iter().map(cell)));
        }
        table
    }

    /// Names the first agent, with whatever makes its place mean less. An experiment's summary repeats this.
    fn headline(&self, [first, second]: [usize; 2], labels: &[String]) -> String {
        let name = |agent: usize| {
            format!("{}{}", labels[agent], if self.sees_all[agent] { " (which sees every hand)" } else { "" })
        };
        let los = |both| self.tallies.get(&both).map(|tally| tally.pairs.los());
        let beat_second =
            los([first, second]) >= Some(SURE) || los([second, first]).is_some_and(|los| 1.0 - los >= SURE);
        match beat_second || self.ratings()[first].low > self.ratings()[second].high {
            true => format!("Elo of the first, {}", name(first)),
            false => format!("Elo of {}, level with {} within chance", name(first), name(second)),
        }
    }

    fn standings(&self, ranking: &[usize], labels: &[String]) -> Table {
        let mut table = Table::new("Standings", ["Rank", "Agent", "Elo", "Games", "Score", "ms a move"]);
        for (rank, &agent) in (1..).zip(ranking) {
            let Standing { games, points, thinking, .. } = self.standing(agent);
            table.row([
                Cell::count(rank),
                labels[agent].as_str().into(),
                Cell::number(self.ratings()[agent], 0),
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
            let score = if role == 0 {
                tally.pairs.mean()
            } else {
                (1.0 - tally.pairs.mean()) / tally.pairs.rivals()
            };
            standing.games += tally.games();
            standing.points += score * tally.games() as f64;
            standing.faults += tally.faults[role];
            standing.thinking.add(tally.thinking[role]);
        }
        standing
    }

    /// In a game for points, the points of each pairing.
    fn with_points(&self, section: Section, labels: &[String]) -> Section {
        let pairings =
            self.tallies.iter().filter_map(|(&[a, b], tally)| Some((a, b, tally.points.estimate()?)));
        let pairings: Vec<_> = pairings.collect();
        if pairings.is_empty() {
            return section;
        }
        let mut table = Table::new("Points", ["Agent", "Against", "Points a game"]);
        for (a, b, points) in pairings {
            table.row([labels[a].as_str().into(), labels[b].as_str().into(), Cell::number(points, 2)]);
        }
        section.paragraph("The ratings count wins, whatever points they brought.").table(table)
    }

    fn with_cycles(&self, mut section: Section) -> Section {
        let cycles = self.cycles();
        for cycle in cycles.iter().take(CYCLES_SHOWN) {
            let [a, b, c] = self.names(cycle.agents);
            let meaning = match cycle.weakest >= SURE {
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
