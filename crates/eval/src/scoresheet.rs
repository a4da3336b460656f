//! Ratings from single games that were played elsewhere.

use std::collections::{BTreeMap, HashMap};

use parlour_core::text::thousands;
use parlour_core::{Error, Result, Verdict};
use parlour_jobs::Context;
use parlour_report::{Estimate, Figure, Qualification, Qualifications};

use crate::stats::SharedLuck;
use crate::{Anchor, Pairs, stats};

/// The time to rate grows as the cube of this, and the memory as its square.
const MAX_PLAYERS: usize = 3000;

/// The results of games between two named players each.
#[derive(Default)]
pub struct Scoresheet {
    names: Vec<String>,
    places: HashMap<String, usize>,
    /// What holds of a player's rating whatever its games were, by its name.
    qualifications: HashMap<String, Qualifications>,
    /// By who was A, who was B, and the sides of the game. B plays all the sides but one.
    meetings: BTreeMap<([usize; 2], usize), Meeting>,
    shared_luck: SharedLuck,
}

struct Meeting {
    games: Pairs,
    /// Games that both lost say nothing of who is stronger, so they stand apart.
    lost_for_both: u64,
    /// Of A and of B.
    faults: [u64; 2],
}

/// A player of recorded games.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rated {
    /// Its name in the records.
    pub name: String,
    /// Its rating.
    pub elo: Figure,
    /// Its games.
    pub games: u64,
    /// Its points, for each side that it played.
    pub points: f64,
    /// The games that it forfeited.
    pub faults: u64,
}

/// What a [`Scoresheet`] shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standings {
    /// The players, best first.
    pub ratings: Vec<Rated>,
    /// The names of those whom no chain of games links to them.
    pub unlinked: Vec<String>,
    /// The games among the rated players.
    pub games: u64,
    /// Those of them that were lost for both.
    pub lost_for_both: u64,
    /// Those of them that were forfeited.
    pub forfeits: u64,
    /// A sentence on the anchors, if there are any.
    pub anchors: Option<String>,
}

impl Scoresheet {
    /// Adds a game by each seat's name and verdict, unless it was not between two players, of whom either both had as
    /// many seats or one had a single seat. Says whether it did. `start` is a hash of the deal or the opening.
    pub fn add(&mut self, seats: &[(&str, Verdict)], start: u64, forfeited_by: Option<&str>) -> bool {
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
        let both = [a, b].map(|name| self.place_of(name));
        let new = || Meeting { games: Pairs::unpaired(sides), lost_for_both: 0, faults: [0; 2] };
        let meeting = self.meetings.entry((both, sides)).or_insert_with(new);
        if let Some(role) = [*a, *b].iter().position(|&name| Some(name) == forfeited_by) {
            meeting.faults[role] += 1;
        }
        let best = |verdicts: &[Verdict]| verdicts.iter().map(|&verdict| Pairs::half_points(verdict)).max();
        let half_points = match (best(of_a).unwrap_or(0), best(of_b).unwrap_or(0)) {
            (0, 0) => {
                meeting.lost_for_both += 1;
                return true;
            }
            (own, other) if own == other => 1,
            (own, _) => own,
        };
        if SharedLuck::measures(meeting.games.total() / sides as u64) {
            self.shared_luck.add(both, start, half_points as f64 / 2.0);
        }
        meeting.games.add(half_points);
        if sides > 2 {
            meeting.games.add_tie(seats.iter().filter(|&&(_, verdict)| verdict == Verdict::Draw).count());
        }
        true
    }

    /// Notes something that a reader must know of the rating of the player called `name`.
    pub fn qualify(&mut self, name: &str, qualification: Qualification) {
        self.qualifications.entry(name.to_owned()).or_default().add(qualification);
    }

    fn place_of(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// Rates the players that games link to the `anchors`, which are as [`Anchor::find_all`] reads them, or else the
    /// largest group that games link.
    pub fn rate(&self, anchors: &[String], context: &Context) -> Result<Standings> {
        let anchors = Anchor::find_all(anchors, &self.names.iter().map(String::as_str).collect::<Vec<_>>())?;
        let mut ratings = vec![None; self.names.len()];
        if self.decided().next().is_none() {
            ratings.fill(Some(Estimate::new(0.0, f64::NEG_INFINITY, f64::INFINITY)));
            anchors.iter().for_each(|anchor| ratings[anchor.agent] = Some(anchor.elo.into()));
        } else {
            let group = self.group(&anchors)?;
            let within = |player: usize| group.binary_search(&player).ok();
            let results =
                self.decided().filter_map(|([a, b], games)| Some(([within(a)?, within(b)?], games)));
            let renumber = |anchor: &Anchor| Some(Anchor { agent: within(anchor.agent)?, ..*anchor });
            let anchors: Vec<_> = anchors.iter().filter_map(renumber).collect();
            let found = stats::ratings(group.len(), &results.collect::<Vec<_>>(), &anchors, context)?;
            for (&player, rating) in group.iter().zip(found) {
                ratings[player] = Some(self.shared_luck.widen(player, rating));
            }
        }
        Ok(self.standings(&ratings, &anchors))
    }

    /// The games that bear on the ratings.
    fn decided(&self) -> impl Iterator<Item = ([usize; 2], &Pairs)> {
        let all = self.meetings.iter().map(|(&(both, _), meeting)| (both, &meeting.games));
        all.filter(|(_, games)| games.total() > 0)
    }

    /// The players who are to be rated, in order.
    fn group(&self, anchors: &[Anchor]) -> Result<Vec<usize>> {
        let mut opponents = vec![Vec::new(); self.names.len()];
        for ([a, b], _) in self.decided() {
            opponents[a].push(b);
            opponents[b].push(a);
        }
        let mut seen = vec![false; self.names.len()];
        let mut linked_to = |mut waiting: Vec<usize>| {
            let mut group = Vec::new();
            while let Some(player) = waiting.pop() {
                if !std::mem::replace(&mut seen[player], true) {
                    group.push(player);
                    waiting.extend(&opponents[player]);
                }
            }
            group
        };
        let mut group = if anchors.is_empty() {
            let groups = (0..self.names.len()).map(|first| linked_to(vec![first]));
            groups.min_by_key(|group| std::cmp::Reverse(group.len())).unwrap_or_default()
        } else {
            linked_to(anchors.iter().map(|anchor| anchor.agent).collect())
        };
        if group.len() > MAX_PLAYERS {
            let [players, limit] = [group.len(), MAX_PLAYERS].map(|count| thousands(count as u64));
            return Err(Error::failure(format!(
                "the games link {players} players, and the limit is {limit}"
            )));
        }
        group.sort_unstable();
        Ok(group)
    }

    /// Adds up the games among the players who have `ratings`.
    fn standings(&self, ratings: &[Option<Estimate>], anchors: &[Anchor]) -> Standings {
        let mut standings = Standings {
            ratings: Vec::new(),
            unlinked: Vec::new(),
            games: 0,
            lost_for_both: 0,
            forfeits: 0,
            anchors: Anchor::describe(anchors, &self.names),
        };
        let mut appearances = vec![Vec::new(); self.names.len()];
        for (&([a, b], _), meeting) in &self.meetings {
            if ratings[a].is_some() && ratings[b].is_some() {
                standings.games += meeting.played();
                standings.lost_for_both += meeting.lost_for_both;
                standings.forfeits += meeting.forfeits();
                appearances[a].push((0, meeting));
                appearances[b].push((1, meeting));
            }
        }
        for ((name, rating), meetings) in self.names.iter().zip(ratings).zip(appearances) {
            let Some(rating) = *rating else {
                standings.unlinked.push(name.clone());
                continue;
            };
            let forfeits = meetings.iter().map(|(_, meeting)| meeting.forfeits()).sum();
            let qualifications = self.qualifications.get(name).cloned().unwrap_or_default();
            standings.ratings.push(Rated {
                name: name.clone(),
                elo: Figure::new(rating, &qualifications).with(Qualification::Forfeits(forfeits)),
                games: meetings.iter().map(|(_, meeting)| meeting.played()).sum(),
                points: meetings.iter().map(|&(role, meeting)| meeting.games.points()[role]).sum(),
                faults: meetings.iter().map(|&(role, meeting)| meeting.faults[role]).sum(),
            });
        }
        standings.ratings.sort_by(|a, b| b.elo.estimate.value.total_cmp(&a.elo.estimate.value));
        standings
    }
}

impl Meeting {
    fn played(&self) -> u64 {
        self.games.total() + self.lost_for_both
    }

    fn forfeits(&self) -> u64 {
        self.faults.iter().sum()
    }
}
