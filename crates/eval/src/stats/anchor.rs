//! Fixing the scale of ratings by one player.

use parlour_core::{Error, Result, text};

const MAX_ELO: f64 = 100_000.0;

/// A player whose rating is given.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    /// Its place among the players.
    pub agent: usize,
    /// Its rating.
    pub elo: f64,
}

impl Anchor {
    /// Reads `NAME`, which is rated 0, or `NAME=ELO`.
    pub fn find(typed: &str, names: &[&str]) -> Result<Self> {
        const MAX_LISTED: usize = 20;
        let named =
            |name: &str, elo| names.iter().position(|&known| known == name).map(|agent| Self { agent, elo });
        let with_elo = || {
            let (name, elo) = typed.rsplit_once('=')?;
            named(name.trim(), elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ELO)?)
        };
        named(typed, 0.0).or_else(with_elo).ok_or_else(|| {
            let (typed, listed) = (text::quote(typed), text::list(names.iter().take(MAX_LISTED)));
            let more = if names.len() > MAX_LISTED { " and others" } else { "" };
            let wanted =
                format!("the anchor must be NAME or NAME=ELO, not {typed}. The names are {listed}{more}");
            Error::usage(wanted).about("anchor")
        })
    }

    /// A sentence for a result.
    pub fn describe(&self, names: &[impl std::fmt::Display]) -> String {
        let (name, elo) = (&names[self.agent], self.elo);
        format!("{name} is fixed at {elo} Elo, and each interval is of the distance from it.")
    }
}
