//! A numbered sequence of pairs, each a pure function of its number, wherever it is played.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use parlour_core::{Error, ErrorKind, Game, Player, Result};
use parlour_jobs::{Context, Stop, Task, Work};

use crate::pair::Pair;
use crate::recording::{PlayedGame, Recorder};
use crate::referee::Referee;
use crate::schedule::{Place, Schedule};
use crate::{Adjudicator, Conditions, Openings, folder, luck};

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
    /// Pairs that finished ahead of one that failed, by their numbers. They are not played again.
    ahead: Mutex<BTreeMap<u64, Pair>>,
}

impl<G: Game> Work for Contest<G> {
    type Output = Vec<Pair>;
    const MAX_BATCH: u64 = 512;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<Pair>> {
        let mut referee = Referee::new(&self.game, &self.players, &self.schedule, self.adjudicator.as_ref());
        move |numbers, stop| {
            let mut kept: BTreeMap<_, _> =
                self.ahead().range(numbers.clone()).map(|(&at, pair)| (at, pair.clone())).collect();
            numbers
                .map(|number| kept.remove(&number).map_or_else(|| referee.play(number, stop), Ok))
                .collect()
        }
    }

    fn workers_a_thread(&self) -> usize {
        Player::games_at_once(&self.players)
    }

    fn salvage(&self, numbers: Range<u64>, pairs: Vec<Pair>) {
        self.ahead().extend(numbers.zip(pairs));
    }

    fn task(&self, context: &Context) -> Result<Option<Task>> {
        let files = self.players.iter().flat_map(Player::files);
        let payload = (&self.schedule, self.tables());
        let task = || parlour_jobs::task(("match", &self.schedule.game), &payload, files, context);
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
    let (schedule, tables): (Schedule, Option<PathBuf>) = parlour_jobs::decode(&task.payload)?;
    let adjudicator = tables.map(adjudicator).transpose()?;
    let players = schedule.players.iter().map(|name| player(name)).collect::<Result<_>>()?;
    parlour_jobs::serve(
        &Contest {
            game: game.clone(),
            players,
            schedule,
            adjudicator,
            distribute: false,
            ahead: Mutex::default(),
        },
        task,
        context,
    )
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
        let adjusted_pairs = match conditions.adjust && game.has_hidden_information() {
            // Luck has a known mean only over the game's own deals.
            true if openings == Openings::Start => luck::pairs_worth_measuring(game, &players),
            _ => 0,
        };
        let schedule = Schedule {
            game: game.to_string(),
            players: players.iter().map(|player| player.spec().to_owned()).collect(),
            pairings,
            seed: conditions.seed,
            adjusted_pairs,
            openings,
            keep_moves: extras.record.is_some(),
        };
        let adjudicator = extras.adjudicator.clone();
        Ok(Self {
            game: game.clone(),
            players,
            schedule,
            adjudicator,
            distribute: conditions.distribute,
            ahead: Mutex::default(),
        })
    }

    fn ahead(&self) -> MutexGuard<'_, BTreeMap<u64, Pair>> {
        self.ahead.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tables(&self) -> Option<&Path> {
        self.adjudicator.as_ref().map(|adjudicator| adjudicator.folder.as_path())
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
            played.choices.iter().for_each(|&choice| playing.play(playing.legal()[choice as usize]));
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
        mut self,
        total: u64,
        conditions: &Conditions,
        context: &Context,
        mut take: impl FnMut(&Self, Place, &Pair) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let tables = self.tables().map(Path::to_owned);
        let open = |path| {
            folder::open(&self.game, path, &self.players, tables.as_deref(), &mut self.schedule, context)
        };
        let (folder, mut journal) = conditions.folder.as_deref().map(open).transpose()?.unzip();
        let (sides, mut done, mut kept) = (self.game.sides() as u64, 0, 0);
        let mut take_all = |pairs: &[Pair]| {
            for pair in pairs {
                let flow = take(&self, self.schedule.place(done), pair)?;
                done += 1;
                if done == total || flow.is_break() {
                    context.progress("games", sides * total, sides * total);
                    return Ok(ControlFlow::Break(()));
                }
            }
            context.progress("games", sides * done, sides * total);
            context.check_stop().map(ControlFlow::Continue)
        };

        while let Some(pairs) = journal.as_mut().map(|kept| kept.read::<Vec<_>>()).transpose()?.flatten() {
            kept += pairs.len() as u64;
            if take_all(&pairs)?.is_break() {
                return Ok(());
            }
        }
        if kept > 0 {
            context.note(&format!("resuming after game {} of {}", kept * sides, total * sides));
        }
        self.ahead().extend(folder.iter().flat_map(folder::read_ahead));
        let played = parlour_jobs::map(&self, kept..total, context, |_, pairs| {
            journal.iter_mut().try_for_each(|journal| journal.append(&pairs))?;
            take_all(&pairs)
        });
        if played.is_err() {
            let ahead = self.ahead().split_off(&done);
            folder.iter().try_for_each(|folder| folder::write_ahead(folder, &ahead))?;
            // A record gets them too.
            ahead
                .iter()
                .try_for_each(|(&number, pair)| take(&self, self.schedule.place(number), pair).map(drop))?;
        }
        played.map_err(|error| match (error.kind(), &conditions.folder) {
            (ErrorKind::Interrupted, Some(_)) => Error::interrupted("interrupted; the same command resumes"),
            _ => error,
        })
    }
}
