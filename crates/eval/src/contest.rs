//! A numbered sequence of pairs, each a pure function of its number, wherever it is played.

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parlour_core::{Error, ErrorKind, Game, Player, Result};
use parlour_jobs::stored::{Journal, resume};
use parlour_jobs::{Context, Stop, Task, Work};

use crate::audit::{Audit, Provenance};
use crate::pair::Pair;
use crate::recording::{PlayedGame, Recorder};
use crate::referee::Referee;
use crate::schedule::{Place, Schedule};
use crate::{Adjudicator, Conditions, Openings, folder, luck};

/// Quick agents finish a million pairs a second.
const PROGRESS_EVERY: Duration = Duration::from_millis(10);

/// What a match or a tournament can be given besides its [`Conditions`], which are the same for any game.
pub struct Extras<'a, G: Game> {
    /// Ends the games that reach its tables.
    pub adjudicator: Option<Adjudicator<G>>,
    /// Takes the games.
    pub record: Option<Recorder<'a, G>>,
}

impl<G: Game> Default for Extras<'_, G> {
    fn default() -> Self {
        Self { adjudicator: None, record: None }
    }
}

pub(crate) struct Contest<G: Game> {
    pub game: G,
    pub players: Vec<Player<G>>,
    pub schedule: Schedule,
    adjudicator: Option<Adjudicator<G>>,
    /// Whether its pairs may go to a cluster.
    distribute: bool,
    /// Luck is measured in so many pairs of each pairing.
    adjusted_pairs: u64,
}

impl<G: Game> Work for Contest<G> {
    type Output = Vec<Pair>;
    const MAX_BATCH: u64 = 512;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<Pair>> {
        let mut referee = self.referee();
        move |numbers, stop| numbers.map(|number| referee.play(number, stop)).collect()
    }

    fn workers_a_thread(&self) -> usize {
        Player::games_at_once(&self.players)
    }

    fn task(&self, context: &Context) -> Result<Option<Task>> {
        let files = self.players.iter().flat_map(Player::files);
        let task = || parlour_jobs::task(("match", &self.schedule.game), &self.schedule, files, context);
        self.distribute.then(task).transpose()
    }
}

/// Does a task of the kind `match`, between the players that `player` makes from their names.
pub fn serve<G: Game>(
    game: &G,
    task: &Task,
    player: impl Fn(&str) -> Result<Player<G>>,
    adjudicator: impl Fn(PathBuf) -> Result<Adjudicator<G>>,
    context: &Context,
) -> Result<Vec<u8>> {
    let schedule: Schedule = parlour_jobs::decode(&task.payload)?;
    let adjudicator = schedule.adjudicate.clone().map(adjudicator).transpose()?;
    let players = schedule.agents.iter().map(|name| player(name)).collect::<Result<_>>()?;
    parlour_jobs::serve(&Contest::of(game, players, schedule, adjudicator), task, context)
}

impl<G: Game> Contest<G> {
    pub(crate) fn new(
        game: &G,
        players: Vec<Player<G>>,
        pairings: Vec<[usize; 2]>,
        conditions: &Conditions,
        extras: &Extras<'_, G>,
    ) -> Result<Self> {
        if game.sides() < 2 {
            return Err(Error::usage(format!("a match needs two sides or more, and {game} has one")));
        }
        let openings = conditions.openings.clone();
        let openings = openings.unwrap_or_else(|| Openings::suited_to(game, &players, &pairings));
        openings.check(game)?;
        // Luck has a known mean only over the game's own deals.
        let is_measurable = game.has_hidden_information() && game.script_fingerprint().is_none();
        let adjusts = conditions.adjust && is_measurable && openings == Openings::Start;
        let adjudicator = extras.adjudicator.clone();
        let is_series = conditions.series.is_some();
        let schedule = Schedule {
            game: game.to_string(),
            agents: players.iter().map(|player| player.spec().to_owned()).collect(),
            pairings,
            seed: conditions.seed,
            openings,
            gauntlet: conditions.gauntlet,
            plain: !adjusts || is_series,
            adjudicate: adjudicator.as_ref().map(|tables| tables.folder.clone()),
            keep_moves: !is_series && (extras.record.is_some() || conditions.folder.is_some()),
            series: conditions.series.clone(),
        };
        Ok(Self { distribute: conditions.distribute, ..Self::of(game, players, schedule, adjudicator) })
    }

    fn of(
        game: &G,
        players: Vec<Player<G>>,
        schedule: Schedule,
        adjudicator: Option<Adjudicator<G>>,
    ) -> Self {
        let adjusted_pairs = if schedule.plain { 0 } else { luck::pairs_worth_measuring(game, &players) };
        Self { game: game.clone(), players, schedule, adjudicator, distribute: false, adjusted_pairs }
    }

    fn referee(&self) -> Referee<'_, G> {
        Referee::new(
            &self.game,
            &self.players,
            &self.schedule,
            self.adjudicator.as_ref(),
            self.adjusted_pairs,
        )
    }

    /// Gives `record` the games of a pair, which follow `earlier` games.
    pub(crate) fn replay(
        &self,
        place: Place,
        pair: &Pair,
        earlier: u64,
        record: Recorder<'_, G>,
    ) -> Result<()> {
        let Self { game, schedule, .. } = self;
        let opening = schedule.begin(game, place)?;
        for (side_of_a, played) in pair.games.iter().enumerate() {
            let mut playing = opening.clone();
            let unkept = || Error::usage("the folder holds games whose moves were not kept for a record");
            for &choice in played.choices.as_ref().ok_or_else(unkept)? {
                let unfit = || Error::failure(format!("a stored game does not follow the rules of {game}"));
                playing.play(*playing.legal().get(choice as usize).ok_or_else(unfit)?);
            }
            let entrant = |seat| schedule.pairings[place.pairing][usize::from(game.side(seat) != side_of_a)];
            let seated = (0..game.seats()).map(|seat| &self.players[entrant(seat)]);
            record(PlayedGame {
                number: earlier + side_of_a as u64 + 1,
                playing: &playing,
                players: seated.collect(),
                outcome: played.outcome,
                fault: played.details.fault.as_ref().map(|(_, reason)| (playing.to_move(), reason.as_str())),
                adjudicated: played.details.adjudicated,
                comments: &played.details.comments,
            })?;
        }
        Ok(())
    }

    /// Gives `take` the first `total` pairs in order, until it breaks: first those that the folder holds.
    pub(crate) fn run(
        &self,
        total: u64,
        conditions: &Conditions,
        provenance: &mut Provenance,
        context: &Context,
        mut take: impl FnMut(&Self, Place, &Pair) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Self { game, players, schedule, .. } = self;
        let sides = game.sides() as u64;
        let open = |path| folder::open(game, path, players, schedule, context);
        let (folder, mut journal) = conditions.folder.as_deref().map(open).transpose()?.unzip();
        if let (Some(folder), Some(journal)) = (&folder, &mut journal) {
            let audit =
                Audit { players, schedule, referee: || self.referee(), folder, total, sides, context };
            audit.check(journal, provenance)?;
        }
        let stored = journal.as_ref().map_or(0, Journal::done);
        let mut shown = Instant::now();
        let played = resume(journal.as_mut(), self, total, context, |number, pair| {
            let (flow, done) = (take(self, schedule.place(number), &pair)?, number + 1);
            if done == total || flow.is_break() {
                context.progress("games", sides * total, sides * total);
            } else if done == stored {
                context.note(&format!("resuming after game {} of {}", sides * done, sides * total));
            } else if shown.elapsed() > PROGRESS_EVERY {
                context.progress("games", sides * done, sides * total);
                shown = Instant::now();
            }
            Ok(flow)
        });
        journal.iter().for_each(|journal| provenance.add(journal));
        played.map_err(|error| match (error.kind(), &folder) {
            (ErrorKind::Interrupted, Some(_)) => Error::interrupted("interrupted; the same command resumes"),
            _ => error,
        })
    }
}
