//! The ratings that recorded games give.

use std::collections::BTreeMap;

use parlour_core::text::{list, quote, thousands};
use parlour_eval::{Rated, Standings};
use parlour_report::{Axis, Categories, Cell, Qualification, Qualifications, Section, Table};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{Output, Present};

const LISTED_UNLINKED: usize = 10;
const PLOTTED_PLAYERS: usize = 30;

/// The ratings that recorded games give.
#[non_exhaustive]
pub struct RateResult {
    /// The players and their ratings.
    pub standings: Standings,
    pub(super) game: String,
    pub(super) skipped: BTreeMap<Skipped, u64>,
}

/// Why a game was left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Skipped {
    Faulty,
    NotTwoPlayers,
    Repeated,
    Unfinished,
    Unnamed,
}

pub(super) fn reasons(skipped: &BTreeMap<Skipped, u64>) -> String {
    list(skipped.iter().map(|(reason, &games)| {
        let reason = match reason {
            Skipped::Faulty => "with a fault",
            Skipped::NotTwoPlayers => "not between two players",
            Skipped::Repeated => "repeated",
            Skipped::Unfinished => "with no result",
            Skipped::Unnamed => "with a player's name missing",
        };
        format!("{} {reason}", thousands(games))
    }))
}

impl RateResult {
    /// What holds of any rating. A forfeit is one game, though it is in the ratings of two.
    fn qualifications(&self) -> Qualifications {
        let all = self.standings.ratings.iter().flat_map(|player| player.elo.qualifications.iter());
        let others = all.filter(|qualification| !matches!(qualification, Qualification::Forfeits(_)));
        others.cloned().chain([Qualification::Forfeits(self.standings.forfeits)]).collect()
    }

    fn section(&self) -> Section {
        let Standings { ratings, unlinked, games, lost_for_both, anchors, .. } = &self.standings;
        // A name from a file may hold a terminal's control codes.
        let shown = |name: &str| name.replace(char::is_control, "\u{fffd}");
        let mut table = Table::new("Standings", ["Rank", "Player", "Elo", "Games", "Score"]);
        for (rank, Rated { name, elo, games, points, .. }) in (1..).zip(ratings) {
            table.row([
                Cell::count(rank),
                shown(name).into(),
                Cell::number(elo.clone(), 0),
                Cell::count(*games),
                Cell::percent(points / *games as f64),
            ]);
        }
        let mut section = Section::new(format!("Ratings at {}", self.game))
            .figure("Games", self.qualifications().after(&thousands(*games)))
            .table(table);
        if let Some(anchors) = anchors {
            section = section.paragraph(shown(anchors));
        }
        if *lost_for_both > 0 {
            let games = thousands(*lost_for_both);
            section = section.paragraph(format!("Games lost for both, which move no rating: {games}."));
        }
        if !self.skipped.is_empty() {
            section = section.paragraph(format!("Games left out: {}.", reasons(&self.skipped)));
        }
        if !unlinked.is_empty() {
            let names = list(unlinked.iter().take(LISTED_UNLINKED).map(|name| quote(name)));
            let more = if unlinked.len() > LISTED_UNLINKED { " and others" } else { "" };
            section = section.paragraph(format!(
                "No chain of games links {} players to these, so they have no rating: {names}{more}.",
                unlinked.len()
            ));
        }
        let best =
            ratings.iter().take(PLOTTED_PLAYERS).map(|player| (shown(&player.name), player.elo.clone()));
        section.plot(Categories::points("Ratings", Axis::number("Elo"), best))
    }
}

impl Present for RateResult {
    fn output(&self) -> Output {
        let rating = |Rated { name, elo, games, points, faults, .. }: &Rated| {
            let mut keys = Map::new();
            keys.insert("agent".into(), json!(name));
            elo.insert_into(&mut keys, "elo");
            keys.insert("games".into(), json!(games));
            keys.insert("score".into(), json!(points / *games as f64));
            keys.insert("faults".into(), json!(faults));
            Value::from(keys)
        };
        let Standings { ratings, unlinked, games, lost_for_both, .. } = &self.standings;
        let json = json!({
            "game": self.game,
            "games": games,
            "ratings": ratings.iter().map(rating).collect::<Value>(),
            "lost_for_both": lost_for_both,
            "skipped": self.skipped,
            "unlinked": unlinked,
        });
        let mut output = Output::of(json, vec![self.section()]);
        output.list(&self.qualifications());
        output
    }
}
