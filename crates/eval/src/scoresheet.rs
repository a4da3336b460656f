//! Ratings from single games that were played elsewhere.

use std::collections::{BTreeMap, HashMap};

use parlour_core::text::thousands;
use parlour_core::{Error, Result, Verdict};

use crate::{Anchor, Estimate, Pairs, stats};

/// The time to rate grows as the cube of this.
const MAX_PLAYERS: usize = 3000;

/// The results of games between two named players each.
#[derive(Default)]
pub struct Scoresheet {
    players: Vec<Rated>,
    places: HashMap<String, usize>,
    /// By who was A, who was B, and the sides of the game. B plays all the sides but one.
    results: BTreeMap<([usize; 2], usize), Pairs>,
}

/// A player of recorded games.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rated {
    /// Its name in the records.
    pub name: String,
    /// Its rating.
    pub elo: Estimate,
    /// Its games.
    pub games: u64,
    /// Its points, for each side that it played.
    pub points: f64,
    /// The games that it forfeited.
    pub faults: u64,
}

impl Scoresheet {
    /// Adds a game by each seat's name and verdict, unless it was not between two players, of whom either both had as
    /// many seats or one had a single seat. Says whether it did.
    pub fn add(&mut self, seats: &[(&str, Verdict)], forfeited_by: Option<&str>) -> bool {
        let mut players = BTreeMap::<_, Vec<_>>::new();
        seats.iter().for_each(|&(name, verdict)| players.entry(name).or_default().push(verdict));
        let mut players = Vec::from_iter(players);
        players.sort_by_key(|(_, verdicts)| verdicts.len());
        let [(a, of_a), (b, of_b)] = &players[..] else { return false };
        let sides = match (of_a.len(), of_b.len()) {
            (own, others) if own == others => 2,
            (1, others) => others + 1,
            _ => return false,
        };
        let half_points =
            of_a.iter().map(|&verdict| Verdict::Loss as usize - verdict as usize).max().unwrap_or(0);
        let both = [a, b].map(|name| self.place_of(name));
        let score = half_points as f64 / 2.0;
        for (place, points) in both.into_iter().zip([score, (1.0 - score) / (sides - 1) as f64]) {
            let player = &mut self.players[place];
            (player.games, player.points) = (player.games + 1, player.points + points);
            player.faults += u64::from(forfeited_by == Some(&player.name));
        }
        let results = self.results.entry((both, sides)).or_insert_with(|| Pairs::unpaired(sides));
        results.add(half_points);
        if sides > 2 {
            results.add_tie(seats.iter().filter(|&&(_, verdict)| verdict == Verdict::Draw).count());
        }
        true
    }

    fn place_of(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with(|| {
            let elo = Estimate { value: 0.0, low: 0.0, high: 0.0 };
            self.players.push(Rated { name: name.to_owned(), elo, games: 0, points: 0.0, faults: 0 });
            self.players.len() - 1
        })
    }

    /// Rates the largest group of players that games link, or else the anchor's. Returns them, best first, and the
    /// players outside the group. `anchor` is as [`Anchor::find`] reads it.
    pub fn rate(self, anchor: Option<&str>) -> Result<[Vec<Rated>; 2]> {
        let names: Vec<_> = self.players.iter().map(|player| player.name.as_str()).collect();
        let anchor = anchor.map(|typed| Anchor::find(typed, &names)).transpose()?;
        let groups = self.groups();
        let largest = groups.iter().rev().max_by_key(|group| group.len());
        let anchored = anchor.and_then(|anchor| groups.iter().find(|group| group.contains(&anchor.agent)));
        let group = anchored.or(largest).map_or(&[][..], Vec::as_slice);
        if group.len() > MAX_PLAYERS {
            let [players, limit] = [group.len(), MAX_PLAYERS].map(|count| thousands(count as u64));
            return Err(Error::failure(format!(
                "the games link {players} players, and the limit is {limit}"
            )));
        }
        let within = |player: usize| group.binary_search(&player).ok();
        let results =
            self.results.iter().filter_map(|(&([a, b], _), games)| Some(([within(a)?, within(b)?], games)));
        let anchor = anchor.and_then(|anchor| Some(Anchor { agent: within(anchor.agent)?, ..anchor }));
        let ratings = stats::ratings(group.len(), &results.collect::<Vec<_>>(), anchor);
        let [mut rated, mut unlinked] = [Vec::new(), Vec::new()];
        for (place, player) in self.players.into_iter().enumerate() {
            match within(place) {
                Some(place) => rated.push(Rated { elo: ratings[place], ..player }),
                None => unlinked.push(player),
            }
        }
        rated.sort_by(|a, b| b.elo.value.total_cmp(&a.elo.value));
        Ok([rated, unlinked])
    }

    /// The players that games link, directly or through others, each group in order.
    fn groups(&self) -> Vec<Vec<usize>> {
        let mut opponents = vec![Vec::new(); self.players.len()];
        for &([a, b], _) in self.results.keys() {
            opponents[a].push(b);
            opponents[b].push(a);
        }
        let (mut groups, mut seen) = (Vec::new(), vec![false; self.players.len()]);
        for first in 0..self.players.len() {
            let (mut group, mut waiting) = (Vec::new(), vec![first]);
            while let Some(player) = waiting.pop() {
                if !std::mem::replace(&mut seen[player], true) {
                    group.push(player);
                    waiting.extend(&opponents[player]);
                }
            }
            group.sort_unstable();
            groups.extend((!group.is_empty()).then_some(group));
        }
        groups
    }
}
