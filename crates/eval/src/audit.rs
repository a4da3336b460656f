//! Whether a contest's agents are those that played its stored games.

use std::time::{Duration, Instant};

use parlour_core::text::thousands;
use parlour_core::{Error, Game, Player, Result};
use parlour_jobs::stored::{Change, FIRST_RELEASE, Journal, Likeness, Origin, RunFolder, compare, spread};
use parlour_jobs::{Context, Stop};
use parlour_report::{Qualification, Qualifications};

use crate::pair::Pair;
use crate::referee::Referee;
use crate::schedule::Schedule;

/// The fewest pairs that an agent plays again, if there are so many.
const LEAST_PAIRS: u64 = 16;
/// The same for a built-in agent within one release, which only a rebuilt program can change.
const LEAST_PAIRS_BUILT_IN: u64 = 4;
/// An agent that gets through those pairs this quickly goes on to so many games, which show a rarer change.
const QUICK: Duration = Duration::from_secs(2);
const GAMES_IF_QUICK: u64 = 140;

/// Which releases played the games of a result, over all the contests that make it up.
#[derive(Default)]
pub(crate) struct Provenance {
    earlier_release: Option<String>,
    has_own_games: bool,
    /// Why this release may add no games.
    obstacle: Option<Error>,
}

impl Provenance {
    /// This release adds games only to those that it would have played itself, so then the result is its own.
    pub fn qualifications(&self) -> Qualifications {
        let release = self.earlier_release.clone().filter(|_| !self.has_own_games || self.obstacle.is_some());
        release.map(Qualification::EarlierRelease).into_iter().collect()
    }

    /// Takes note of a contest that has ended.
    pub fn add(&mut self, journal: &Journal<Pair>) {
        match journal.earlier_release() {
            Some(release) => self.earlier_release = Some(release.to_owned()),
            None => self.has_own_games = true,
        }
    }
}

/// The first `total` pairs of a folder, and the agents that claim them.
pub(crate) struct Audit<'a, G: Game, F> {
    pub players: &'a [Player<G>],
    pub schedule: &'a Schedule,
    pub referee: F,
    pub folder: &'a RunFolder,
    pub total: u64,
    /// The games in a pair.
    pub sides: u64,
    pub context: &'a Context,
}

impl<'a, G: Game, F: Fn() -> Referee<'a, G> + Sync> Audit<'a, G, F> {
    /// Refuses the folder if an agent has changed. If only the release has changed it, the journal is closed to new
    /// games instead.
    pub fn check(&self, journal: &mut Journal<Pair>, provenance: &mut Provenance) -> Result<()> {
        let first = journal.numbers().next().map(|number| journal.get(number)).transpose()?.flatten();
        let groups: Vec<Vec<usize>> = match first {
            None => Vec::new(),
            Some(pair) if pair.games.iter().all(|played| played.choices.is_some()) => {
                (0..self.players.len()).map(|entrant| vec![entrant]).collect()
            }
            // Without the moves, the two agents of a pairing can only be tried together.
            Some(_) => self.schedule.pairings.iter().map(|pairing| pairing.to_vec()).collect(),
        };
        let mut causes = Vec::new();
        for group in groups {
            causes.extend(self.check_group(&group, journal)?);
        }
        if journal.earlier_release() == Some(FIRST_RELEASE) && self.schedule.adjudicate.is_some() {
            causes.push("that release adjudicated without regard to the draw rules".into());
        }
        let games = thousands(journal.done() * self.sides);
        let cause = causes.first().map(|cause| format!("{cause} (it has {games} games)"));
        let obstacle = provenance.obstacle.take().or(cause.map(|cause| journal.not_extended(&cause)));
        journal.set_verdict(obstacle.clone().map_or(Ok(()), Err));
        provenance.obstacle = obstacle;
        Ok(())
    }

    /// Returns why the games of an earlier release cannot be added to, if these entrants are the reason.
    fn check_group(&self, group: &[usize], journal: &Journal<Pair>) -> Result<Option<String>> {
        let players = || group.iter().map(|&entrant| &self.players[entrant]);
        let has = |origin| players().any(|player| Origin::of(player, self.context) == origin);
        let (is_outside, is_timed) = (has(Origin::Outside), has(Origin::Timed));
        let is_upgraded = journal.earlier_release().is_some() && (is_timed || has(Origin::BuiltIn));
        let likeness = if is_timed {
            Likeness::Unsteady
        } else if is_outside || is_upgraded {
            self.try_closely(group, journal)?
        } else {
            self.likeness(group, &self.sample(group, journal, LEAST_PAIRS_BUILT_IN)?)?
        };
        let names = players().map(Player::name).collect::<Vec<_>>().join(" or ");
        if likeness == Likeness::Same || is_timed && !is_outside && !is_upgraded {
            return Ok(None);
        } else if !is_upgraded {
            return self.folder.refuse(likeness.change(&names, self.context)).map(|()| None);
        }
        // The difference may be the release's or the outside agent's, and only the user can know.
        let is_doubtful = is_outside && !self.context.resume;
        self.folder.refuse(is_doubtful.then(|| Change::Unvouched(names.clone())))?;
        Ok(Some(match is_timed {
            true => format!("{names} is timed, and so cannot be shown to play as it did then"),
            false => format!("{names} no longer plays as it did then"),
        }))
    }

    fn try_closely(&self, group: &[usize], journal: &Journal<Pair>) -> Result<Likeness> {
        let sample = self.sample(group, journal, LEAST_PAIRS)?;
        let began = Instant::now();
        let likeness = self.likeness(group, &sample)?;
        if likeness != Likeness::Same || began.elapsed() > QUICK {
            return Ok(likeness);
        }
        let wider = self.sample(group, journal, GAMES_IF_QUICK / self.sides)?;
        if wider.len() > sample.len() { self.likeness(group, &wider) } else { Ok(likeness) }
    }

    /// A spread of the pairs that all of `group` played in, with their numbers.
    fn sample(&self, group: &[usize], journal: &Journal<Pair>, least: u64) -> Result<Vec<(u64, Pair)>> {
        let is_theirs = |&number: &u64| {
            let pairing = self.schedule.pairings[self.schedule.place(number).pairing];
            number < self.total && group.iter().all(|entrant| pairing.contains(entrant))
        };
        let theirs = || journal.numbers().filter(is_theirs);
        let places = spread(theirs().count() as u64, least);
        let mut sample = Vec::new();
        for (_, number) in (0..).zip(theirs()).filter(|(place, _)| places.binary_search(place).is_ok()) {
            sample.extend(journal.get(number)?.map(|pair| (number, pair)));
        }
        Ok(sample)
    }

    fn likeness(&self, group: &[usize], sample: &[(u64, Pair)]) -> Result<Likeness> {
        let new_referee = &self.referee;
        let digest = |(_, pair): &(u64, Pair)| if group.len() == 1 { 0 } else { pair.fingerprint() };
        let stored: Vec<_> = sample.iter().map(digest).collect();
        let replayer = || {
            let mut referee = new_referee();
            move |place: usize, stop: &Stop<'_>| {
                let (number, pair) = &sample[place];
                match *group {
                    [entrant] => referee.retrace(*number, pair, entrant, stop),
                    _ => referee.play(*number, stop).map(|pair| pair.fingerprint()),
                }
            }
        };
        let players: Vec<_> = group.iter().map(|&entrant| self.players[entrant].clone()).collect();
        compare(&stored, replayer, Player::games_at_once(&players), self.context)
    }
}
