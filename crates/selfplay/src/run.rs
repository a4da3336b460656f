//! A whole run: starting or going on, the rounds, and what is saved when.

use std::path::{Path, PathBuf};
use std::time::Instant;

use cpu_time::ProcessTime;
use parlour_core::text::{list, thousands};
use parlour_core::{Context, Encode, Error, ErrorKind, Game, Player, Result};
use parlour_net::{Net, Shape};
use parlour_report::Report;

use crate::checkpoint::Header;
use crate::folder::{Folder, read_checkpoint};
use crate::{Habits, Oracle, Run, SelfPlay, Settings, Teacher, Totals, Trainer, Tutor, measure};

/// The budget of a run, over all its sittings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// Games of self-play. The weights then depend on nothing but the seed and the settings.
    Games(u64),
    /// Seconds on the clock.
    Seconds(f64),
}

impl Length {
    /// The work done and the whole of it, in one unit.
    fn progress(self, totals: &Totals) -> (u64, u64) {
        match self {
            Self::Games(games) => (totals.games, games),
            Self::Seconds(seconds) => ((totals.seconds * 1000.0) as u64, (seconds * 1000.0) as u64),
        }
    }
}

/// What to train.
#[non_exhaustive]
pub struct Plan<G: Game> {
    /// The run's folder.
    pub folder: PathBuf,
    /// Its budget.
    pub length: Length,
    /// Its seed.
    pub seed: u64,
    /// Its settings.
    pub settings: Settings,
    /// The weights to start from, if not random ones.
    pub start: Option<Net>,
    /// The fixed players to be measured against.
    pub opponents: Vec<Player<G>>,
    /// Corrects the values of the states that it knows.
    #[doc(hidden)]
    pub oracle: Option<Oracle<G>>,
    /// The game's own search, for the teacher `alphabeta`.
    #[doc(hidden)]
    pub tutor: Option<Tutor<G>>,
    /// The situations in which the net's choices are counted at each measurement.
    #[doc(hidden)]
    pub habits: Option<Habits<G>>,
}

impl<G: Encode> Plan<G> {
    /// A run from random weights, with seed 0 and the default settings, measured only against itself.
    pub fn new(folder: &Path, length: Length) -> Self {
        let (folder, settings) = (folder.to_owned(), Settings::defaults::<G>());
        Self {
            folder,
            length,
            seed: 0,
            settings,
            start: None,
            opponents: Vec::new(),
            oracle: None,
            tutor: None,
            habits: None,
        }
    }

    /// Refuses what can be known to be wrong before any work.
    pub fn check(&self, game: &G) -> Result<()> {
        self.settings.check()?;
        if self.settings.teacher == Teacher::AlphaBeta && self.tutor.is_none() {
            return Err(Error::usage(format!(
                "the teachers of {game} are search and rollouts, not alphabeta"
            )));
        }
        let Some(net) = &self.start else { return Ok(()) };
        net.check_game(game)?;
        let Shape { hidden, head, .. } = net.shape();
        if (hidden, head) != (self.settings.hidden, self.settings.head) {
            return Err(Error::usage(format!(
                "the net to start from needs hidden = {hidden} and head = {head}"
            )));
        }
        Ok(())
    }
}

/// The seed and settings of the run in `folder`, if there is one and it is of `game`.
pub fn settings_in(game: &impl Game, folder: &Path) -> Result<Option<(u64, Settings)>> {
    let header =
        read_checkpoint(folder)?.map(|(header, _)| header).filter(|header| header.game == game.to_string());
    Ok(header.map(|header| (header.seed, header.settings)))
}

/// Trains until the budget is spent, going on from the folder's checkpoint if it has one.
pub fn train<G: Encode>(game: &G, plan: &Plan<G>, context: &Context) -> Result<Run> {
    plan.check(game)?;
    let mut selfplay = SelfPlay::new(game, plan.settings.clone(), plan.seed);
    (selfplay.oracle, selfplay.tutor) = (plan.oracle.clone(), plan.tutor);
    let start = plan.start.as_ref().map(|net| crc32fast::hash(&net.to_bytes()));
    let asked = Header::new(game.to_string(), plan.seed, plan.settings.clone(), start);
    let folder = Folder::open(&plan.folder)?;
    let (header, trainer) = match read_checkpoint(&plan.folder)? {
        Some((mut header, trainer)) => {
            check_same_run(&header, &asked).map_err(|conflict| conflict.at(plan.folder.display()))?;
            folder.check_latest(game, &header)?;
            header.settings = asked.settings;
            context.note(&format!("going on from {} games", thousands(trainer.totals.games)));
            (header, trainer)
        }
        None => (asked, Trainer::new(&selfplay, plan.start.clone())),
    };
    let clock = (Instant::now(), ProcessTime::now());
    let mut sitting = Sitting { plan, selfplay, folder, header, trainer, clock, context };
    match sitting.spend_budget() {
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            sitting.save()?;
            sitting.report()?;
            let games = thousands(sitting.trainer.totals.games);
            Err(Error::interrupted(format!(
                "interrupted and saved after {games} games; the same command goes on"
            )))
        }
        ended => ended.and_then(|()| sitting.report()),
    }
}

fn check_same_run(stored: &Header, asked: &Header) -> Result<()> {
    let described = |header: &Header| {
        let mut facts =
            vec![("game".to_owned(), header.game.clone()), ("seed".to_owned(), header.seed.to_string())];
        facts.extend(header.settings.binding().into_iter().map(|(name, value)| (name, value.to_string())));
        facts
    };
    let differing = described(stored).into_iter().zip(described(asked)).filter(|(was, is)| was != is);
    let conflicts: Vec<_> =
        differing.map(|((name, was), (_, is))| format!("{name} {was}, not {is}")).collect();
    let conflict = match &conflicts[..] {
        [] if asked.start.is_none() || asked.start == stored.start => return Ok(()),
        [] => "other starting weights".to_owned(),
        [game, ..] if stored.game != asked.game => game.clone(),
        _ => list(conflicts),
    };
    Err(Error::failure(format!("the run here has {conflict}; give what it has, or choose another folder")))
}

/// One process's part of a run.
struct Sitting<'a, G: Game> {
    plan: &'a Plan<G>,
    selfplay: SelfPlay<G>,
    folder: Folder,
    header: Header,
    trainer: Trainer,
    /// When time was last added to the totals.
    clock: (Instant, ProcessTime),
    context: &'a Context,
}

impl<G: Encode> Sitting<'_, G> {
    fn spend_budget(&mut self) -> Result<()> {
        let settings = &self.plan.settings;
        // From here on the folder is known for this run's, whenever the process dies.
        self.save()?;
        let mut saved = Instant::now();
        loop {
            self.count_time();
            let (done, total) = self.plan.length.progress(&self.trainer.totals);
            self.context.progress("training", done, total);
            if done >= total {
                break;
            }
            if self.trainer.totals.games
                >= self.header.marks.last().map_or(0, |&last| measure::next_mark(last, settings))
            {
                self.mark()?;
            }
            if saved.elapsed().as_secs_f64() >= settings.checkpoint_seconds {
                self.save()?;
                saved = Instant::now();
            }
            let left = if let Length::Games(_) = self.plan.length { total - done } else { u64::MAX };
            self.trainer.round(&self.selfplay, left.min(settings.round_games), self.context)?;
        }
        self.trainer.round(&self.selfplay, 0, self.context)?;
        if self.header.marks.last() != Some(&self.trainer.totals.games) {
            self.mark()?;
        }
        self.save()
    }

    fn count_time(&mut self) {
        let (wall, processors) = std::mem::replace(&mut self.clock, (Instant::now(), ProcessTime::now()));
        self.trainer.totals.seconds += (self.clock.0 - wall).as_secs_f64();
        self.trainer.totals.cpu_seconds += self.clock.1.duration_since(processors).as_secs_f64();
    }

    /// Keeps the present net, and measures it.
    fn mark(&mut self) -> Result<()> {
        let (totals, net) = (self.trainer.totals, self.trainer.net(&self.selfplay));
        let halfway = self.header.marks.iter().min_by_key(|games| games.abs_diff(totals.games / 2));
        let nets = (&net, halfway.and_then(|&games| self.folder.kept(games)));
        let measured = measure::measure(&self.selfplay, nets, &self.plan.opponents, totals, self.context)?;
        let scores = measured.iter().map(|at| format!("  {:5.1}% against {}", 100.0 * at.score, at.opponent));
        let (games, scores) = (thousands(totals.games), scores.collect::<String>());
        self.context.note(&format!("{games:>11} games {:6.1} s{scores}", totals.seconds));
        let watch = |habits: &Habits<G>| {
            habits.watch(&self.selfplay, &net, measure::games(totals, &self.plan.settings), self.context)
        };
        let habits = self.plan.habits.as_ref().map(watch).transpose()?;
        self.folder.keep(&net)?;
        self.header.habits.extend(habits.into_iter().flatten());
        self.header.marks.push(totals.games);
        self.header.measurements.extend(measured);
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        self.count_time();
        self.folder.save(&self.header, &self.trainer, &self.trainer.net(&self.selfplay))
    }

    fn report(&self) -> Result<Run> {
        let (net, settings) = (self.trainer.net(&self.selfplay), self.plan.settings.clone());
        let run = Run {
            net,
            settings,
            totals: self.trainer.totals,
            measurements: self.header.measurements.clone(),
            habits: self.header.habits.clone(),
        };
        let settings: String =
            run.settings.to_map().iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        let title = format!("A training run of {}", self.header.game);
        Report { title: &title, seed: self.plan.seed, settings: &settings, sections: &[run.section()] }
            .write(&self.folder.path)?;
        Ok(run)
    }
}
