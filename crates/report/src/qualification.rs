//! What a reader must know before trusting a figure.

use std::collections::BTreeSet;
use std::fmt;

use parlour_core::text::thousands;
use parlour_core::{Game, Player};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// One reason why a figure is not simply what its label says.
///
/// Finished runs store these by their position, so a new kind goes at the end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Qualification {
    /// The true value may be higher, whatever the interval says.
    LowerBound,
    /// So many of its games were lost by a fault.
    Forfeits(u64),
    /// The net of this name played, for lack of one for these rules.
    StandInNet(String),
    /// The agent of this name saw every hand.
    AllHandsSeen(String),
    /// So many games repeated others, and were not counted as evidence.
    RepeatedGames(u64),
    /// This earlier release made it.
    EarlierRelease(String),
    /// Anything else, in a few words that can stand in brackets after the figure.
    Other(String),
}

impl Qualification {
    /// The words without their count, for a label that stands for several figures.
    pub(crate) fn brief(&self) -> String {
        match self {
            Self::Forfeits(_) => "with forfeits".into(),
            Self::RepeatedGames(_) => "with repeated games".into(),
            _ => self.to_string(),
        }
    }

    fn json(&self) -> Value {
        let mut json = match self {
            Self::LowerBound => json!({ "kind": "lower_bound" }),
            Self::Forfeits(games) => json!({ "kind": "forfeits", "games": games }),
            Self::StandInNet(net) => json!({ "kind": "stand_in_net", "net": net }),
            Self::AllHandsSeen(agent) => json!({ "kind": "all_hands_seen", "agent": agent }),
            Self::RepeatedGames(games) => json!({ "kind": "repeated_games", "games": games }),
            Self::EarlierRelease(release) => json!({ "kind": "earlier_release", "release": release }),
            Self::Other(_) => json!({ "kind": "other" }),
        };
        json["text"] = self.to_string().into();
        json
    }
}

impl fmt::Display for Qualification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = |count: u64| format!("{} game{}", thousands(count), if count == 1 { "" } else { "s" });
        match self {
            Self::LowerBound => write!(f, "a lower bound"),
            Self::Forfeits(count) => write!(f, "with {} forfeited", games(*count)),
            Self::StandInNet(net) => write!(f, "with the stand-in net {net}"),
            Self::AllHandsSeen(agent) => write!(f, "{agent} sees every hand"),
            Self::RepeatedGames(count) => write!(f, "with {} repeated", games(*count)),
            Self::EarlierRelease(release) => write!(f, "made by parlour {release}"),
            Self::Other(words) => write!(f, "{words}"),
        }
    }
}

/// Reads what `Display` wrote. Any other words become [`Other`](Qualification::Other).
impl From<&str> for Qualification {
    fn from(words: &str) -> Self {
        let between =
            |start: &str, end: &str| words.strip_prefix(start)?.strip_suffix(end).map(str::to_owned);
        let games = |end: &str| between("with ", end)?.split_once(" game")?.0.replace(',', "").parse().ok();
        (words == "a lower bound")
            .then_some(Self::LowerBound)
            .or_else(|| games(" forfeited").map(Self::Forfeits))
            .or_else(|| games(" repeated").map(Self::RepeatedGames))
            .or_else(|| between("with the stand-in net ", "").map(Self::StandInNet))
            .or_else(|| between("", " sees every hand").map(Self::AllHandsSeen))
            .or_else(|| between("made by parlour ", "").map(Self::EarlierRelease))
            .unwrap_or_else(|| Self::Other(words.into()))
    }
}

/// A set of qualifications. `Display` joins them with semicolons.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Qualifications(BTreeSet<Qualification>);

impl Qualifications {
    /// Those of any figure that these `players` made: a stand-in net, and hands that one of them should not see.
    pub fn of_players<'a, G: Game>(game: &G, players: impl IntoIterator<Item = &'a Player<G>>) -> Self {
        let mut found = Self::default();
        for player in players {
            found.extend(player.stand_in().map(|net| Qualification::StandInNet(net.into())));
            if game.has_hidden_information() && player.agent().sees_all() {
                found.add(Qualification::AllHandsSeen(player.name().into()));
            }
        }
        found
    }

    /// Those of stored work: the `earlier_release` that did it, if one did.
    pub fn of_release(earlier_release: Option<&str>) -> Self {
        earlier_release.map(|release| Qualification::EarlierRelease(release.into())).into_iter().collect()
    }

    /// Those of a figure made from `parts` that have no games in common, whose counts therefore add up.
    pub fn pooled<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut pooled, mut forfeits, mut repeated) = (Self::default(), 0, 0);
        for qualification in parts.into_iter().flat_map(Self::iter) {
            match qualification {
                Qualification::Forfeits(games) => forfeits += games,
                Qualification::RepeatedGames(games) => repeated += games,
                other => pooled.add(other.clone()),
            }
        }
        pooled.with(Qualification::Forfeits(forfeits)).with(Qualification::RepeatedGames(repeated))
    }

    /// Takes out of `parts` those that all of them have, to be said once.
    pub(crate) fn take_shared(parts: &mut [Self]) -> Self {
        let mut shared = parts.first().cloned().unwrap_or_default();
        shared.0.retain(|one| parts.iter().all(|part| part.0.contains(one)));
        parts.iter_mut().for_each(|part| part.0.retain(|one| !shared.0.contains(one)));
        shared
    }

    /// Adds one, unless it counts no games.
    pub fn add(&mut self, qualification: Qualification) {
        if !matches!(qualification, Qualification::Forfeits(0) | Qualification::RepeatedGames(0)) {
            self.0.insert(qualification);
        }
    }

    /// The same as [`add`](Self::add), for a chain of calls.
    #[must_use]
    pub fn with(mut self, qualification: Qualification) -> Self {
        self.add(qualification);
        self
    }

    /// Adds all of `others`.
    pub fn merge(&mut self, others: &Self) {
        self.extend(others.iter().cloned());
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each of them, always in the same order.
    pub fn iter(&self) -> impl Iterator<Item = &Qualification> {
        self.0.iter()
    }

    /// The earlier release that made the figure, if one did.
    pub fn earlier_release(&self) -> Option<&str> {
        self.iter().find_map(|qualification| match qualification {
            Qualification::EarlierRelease(release) => Some(release.as_str()),
            _ => None,
        })
    }

    /// Adds to the list `qualifications` of a JSON `object` those that it lacks. Each is an object with its `kind`,
    /// its `text`, and its `games`, `net`, `agent` or `release` if it has one.
    pub fn insert_into(&self, object: &mut Map<String, Value>) {
        let Value::Array(listed) = object.entry("qualifications").or_insert(json!([])) else { return };
        for qualification in self.iter().map(Qualification::json) {
            if !listed.contains(&qualification) {
                listed.push(qualification);
            }
        }
    }

    /// `label`, with the qualifications after it in brackets.
    pub fn after(&self, label: &str) -> String {
        bracketed(label, &self.to_string())
    }
}

pub(crate) fn bracketed(label: &str, note: &str) -> String {
    match (label, note) {
        (alone, "") | ("", alone) => alone.to_owned(),
        _ => format!("{label} ({note})"),
    }
}

impl Extend<Qualification> for Qualifications {
    fn extend<I: IntoIterator<Item = Qualification>>(&mut self, qualifications: I) {
        qualifications.into_iter().for_each(|qualification| self.add(qualification));
    }
}

impl FromIterator<Qualification> for Qualifications {
    fn from_iter<I: IntoIterator<Item = Qualification>>(qualifications: I) -> Self {
        qualifications.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<Qualification> for Qualifications {
    fn from(qualification: Qualification) -> Self {
        Self::default().with(qualification)
    }
}

impl fmt::Display for Qualifications {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.iter().map(ToString::to_string).collect();
        f.pad(&words.join("; "))
    }
}
