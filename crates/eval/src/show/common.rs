//! What the results of matches and tournaments both show.

use parlour_core::text::thousands;
use parlour_report::{Cell, Qualification, Section, Table};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Openings;
use crate::distinct::Distinct;
use crate::tally::Tally;

/// So many faults are listed for a person.
const FAULTS_SHOWN: usize = 10;

pub(super) fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(object) = value { object } else { Map::new() }
}

/// How many of the games differ, and how many began with each of the `openings`.
pub(super) fn variety(games: u64, distinct: &Distinct, openings: &[(Openings, u64)]) -> String {
    let from = |openings: &Openings| match openings {
        Openings::Start => "from the start".into(),
        Openings::Varied => "from varied openings".into(),
        Openings::ThreeMove => "from the three-move deck".into(),
        Openings::Listed(list) => format!("from a list of {}", thousands(list.len() as u64)),
    };
    let began = match openings {
        [(Openings::Start, _)] => String::new(),
        [(only, _)] => format!(", {}", from(only)),
        several => {
            let parts = several.iter().map(|(kind, games)| format!("{} {}", thousands(*games), from(kind)));
            format!("; {}", parts.collect::<Vec<_>>().join(" and "))
        }
    };
    let about = if distinct.is_exact() { "" } else { "about " };
    format!("{} ({about}{} distinct{began})", thousands(games), thousands(distinct.count().min(games)))
}

/// A forfeited game.
#[derive(Serialize)]
pub(super) struct Forfeit<'a> {
    /// Counted from 1 within its pairing.
    game: u64,
    agent: &'a str,
    against: &'a str,
    reason: &'a str,
}

pub(super) fn forfeits<'a>(tally: &'a Tally, names: [&'a str; 2]) -> impl Iterator<Item = Forfeit<'a>> {
    tally.reasons.iter().map(move |fault| Forfeit {
        game: fault.game,
        agent: names[fault.role],
        against: names[1 - fault.role],
        reason: &fault.reason,
    })
}

/// Forfeits count as losses in every figure, so the title owns up to them.
pub(super) fn with_faults<'a>(
    mut section: Section,
    count: u64,
    forfeits: impl Iterator<Item = Forfeit<'a>>,
) -> Section {
    if count == 0 {
        return section;
    }
    section.title += &format!(", {}", Qualification::Forfeits(count));
    let mut table = Table::new("Faults", ["Game", "Agent", "Reason"]);
    for Forfeit { game, agent, reason, .. } in forfeits.take(FAULTS_SHOWN) {
        table.row([Cell::count(game), agent.into(), reason.into()]);
    }
    let listed =
        if count > FAULTS_SHOWN as u64 { format!(" The first {FAULTS_SHOWN}:") } else { String::new() };
    section.paragraph(format!("Games lost by a fault: {}.{listed}", thousands(count))).table(table)
}

pub(super) fn with_repeats(section: Section, games: u64) -> Section {
    if games == 0 {
        return section;
    }
    section.paragraph(format!(
        "When an opening came round again, the agents repeated their games. Repeats are no new evidence, so {} games \
         were not counted, and counting stopped when the openings ran out. For more games, give more openings, or \
         `--openings varied`.",
        thousands(games)
    ))
}

pub(super) fn with_adjudicated(section: Section, games: u64) -> Section {
    if games == 0 { section } else { section.figure("Games ended by endgame tables", thousands(games)) }
}

/// A sentence on the [search](parlour_core::Player::search) of the player called `name`, if it made one.
pub fn search_note(name: &str, search: Option<&str>) -> Option<String> {
    match search? {
        "alphabeta" => Some(format!("{name} used alpha-beta.")),
        "tree" => Some(format!("{name} used the tree search.")),
        _ => None,
    }
}
