//! Fixing the scale of ratings by players whose ratings are given.

use parlour_core::{Error, Result, text};

use crate::names::plain_name;

const MAX_ELO: f64 = 100_000.0;
/// Between anchors that are farther apart, a game's chances are too near 0 and 1 to compute with.
const WIDEST_GAP: f64 = 5000.0;
const MAX_LISTED: usize = 20;

/// A player whose rating is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// Its place among the players.
    pub agent: usize,
    /// Its rating.
    pub elo: f64,
}

impl Anchor {
    /// Reads each of `typed` as `NAME=ELO`, or as `NAME`, which is rated 0.
    pub fn find_all(typed: &[String], names: &[&str]) -> Result<Vec<Self>> {
        let plain: Vec<_> = names.iter().map(|name| plain_name(name)).collect();
        let refuse = |cause: String| Err(Error::usage(cause).about("anchor"));
        let mut anchors: Vec<Self> = Vec::new();
        for typed in typed {
            let Some(anchor) = Self::find(typed, &plain) else {
                let typed = text::quote(typed);
                let listed = text::list(names.iter().take(MAX_LISTED));
                let more = if names.len() > MAX_LISTED { " and others" } else { "" };
                return refuse(format!(
                    "the anchor must be NAME or NAME=ELO, not {typed}. The names are {listed}{more}"
                ));
            };
            if anchors.contains(&anchor) {
                continue;
            }
            if let Some(other) = anchors.iter().find(|other| other.agent == anchor.agent) {
                let name = text::quote(names[anchor.agent]);
                return refuse(format!(
                    "{name} cannot be fixed at both {} and {} Elo",
                    other.elo, anchor.elo
                ));
            }
            if anchors.iter().any(|other| (other.elo - anchor.elo).abs() > WIDEST_GAP) {
                return refuse(format!("the anchors must lie within {WIDEST_GAP} Elo of each other"));
            }
            anchors.push(anchor);
        }
        Ok(anchors)
    }

    fn find(typed: &str, plain_names: &[String]) -> Option<Self> {
        let named = |name: &str, elo| {
            let name = plain_name(name);
            plain_names.iter().position(|known| *known == name).map(|agent| Self { agent, elo })
        };
        named(typed, 0.0).or_else(|| {
            let (name, elo) = typed.rsplit_once('=')?;
            named(name, elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ELO)?)
        })
    }

    /// A sentence for a result, if there are `anchors`.
    pub(crate) fn describe(anchors: &[Self], names: &[String]) -> Option<String> {
        let fixed = |anchor: &Self| format!("{} is fixed at {} Elo", names[anchor.agent], anchor.elo);
        let intervals = match anchors.len() {
            0 => return None,
            1 => "each interval is of the distance from it",
            _ => "the intervals take those ratings as exact",
        };
        Some(format!("{}, and {intervals}.", text::list(anchors.iter().map(fixed))))
    }
}
