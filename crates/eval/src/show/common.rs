//! What the results of matches and tournaments both show.

use parlour_core::text::thousands;
use parlour_report::{Block, Cell, Qualification, Section, Table};
use serde_json::{Map, Value, json};

use crate::distinct::Distinct;
use crate::tally::Tally;
use crate::{Estimate, Openings};

/// So many faults are listed for a person.
const FAULTS_SHOWN: usize = 10;

/// Adds `key` and `key_ci`. An infinite number becomes `null`.
pub(super) fn insert_estimate(object: &mut Map<String, Value>, key: &str, estimate: Estimate) {
    // Adding zero turns -0 into 0.
    object.insert(key.into(), json!(estimate.value + 0.0));
    object.insert(format!("{key}_ci"), json!([estimate.low, estimate.high]));
}

pub(super) fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(object) = value { object } else { Map::new() }
}

/// Where the games began, and how many of them differ.
pub(super) fn variety(games: u64, distinct: &Distinct, openings: &Openings) -> String {
    let from = match openings {
        Openings::Start => String::new(),
        Openings::Varied => ", from varied openings".into(),
        Openings::ThreeMove => ", from the three-move deck".into(),
        Openings::Listed(list) => format!(", from a list of {}", thousands(list.len() as u64)),
    };
    let about = if distinct.is_exact() { "" } else { "about " };
    format!("{} ({about}{} distinct{from})", thousands(games), thousands(distinct.count().min(games)))
}

/// A forfeited game: its number within its pairing, the agent, its opponent and the reason.
pub(super) type Forfeit<'a> = (u64, &'a str, &'a str, &'a str);

pub(super) fn forfeits<'a>(tally: &'a Tally, names: [&'a str; 2]) -> impl Iterator<Item = Forfeit<'a>> {
    tally
        .reasons
        .iter()
        .map(move |fault| (fault.game, names[fault.role], names[1 - fault.role], &*fault.reason))
}

pub(super) fn forfeit_json((game, agent, against, reason): Forfeit<'_>) -> Value {
    json!({ "game": game, "agent": agent, "against": against, "reason": reason })
}

/// Forfeits count as losses in every figure, so the title and the headline figure both own up to them.
pub(super) fn with_faults<'a>(
    mut section: Section,
    count: u64,
    forfeits: impl Iterator<Item = Forfeit<'a>>,
) -> Section {
    if count == 0 {
        return section;
    }
    let warning = format!(" with {} game{} forfeited", thousands(count), if count == 1 { "" } else { "s" });
    section.title += &format!(",{warning}");
    if let Some(Block::Figure(_, headline)) = section.blocks.first_mut() {
        headline.qualify(&Qualification::Forfeits(count).into());
    }
    let mut table = Table::new("Faults", ["Game", "Agent", "Reason"]);
    for (game, agent, _, reason) in forfeits.take(FAULTS_SHOWN) {
        table.row([Cell::count(game), agent.into(), reason.into()]);
    }
    let listed =
        if count > FAULTS_SHOWN as u64 { format!(" The first {FAULTS_SHOWN}:") } else { String::new() };
    section.paragraph(format!("Games lost by a fault: {}.{listed}", thousands(count))).table(table)
}

pub(super) fn with_adjudicated(section: Section, games: u64) -> Section {
    if games == 0 { section } else { section.figure("Games ended by endgame tables", thousands(games)) }
}

pub(super) fn with_open_hands(section: Section, names: &[String], sees_all: &[bool]) -> Section {
    let seeing = names.iter().zip(sees_all).filter(|(_, sees_all)| **sees_all);
    seeing.fold(section, |section, (name, _)| {
        section.paragraph(format!("{name} sees every hand, which is more than a seat may."))
    })
}

/// A sentence on the [search](parlour_core::Player::search) of the player called `name`, if it made one.
pub fn search_note(name: &str, search: Option<&str>) -> Option<String> {
    match search? {
        "alphabeta" => Some(format!("{name} used alpha-beta.")),
        "tree" => Some(format!("{name} used the tree search.")),
        _ => None,
    }
}
