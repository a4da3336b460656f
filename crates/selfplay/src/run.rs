//! A whole run: starting or resuming, the rounds, and what is saved when.

use std::path::{Path, PathBuf};
use std::time::Instant;

use cpu_time::ProcessTime;
use parlour_agents::{DepthSearch, Oracle, Situations};
use parlour_core::text::thousands;
use parlour_core::{Encode, Error, ErrorKind, Game, Player, Result};
use parlour_jobs::Context;
use parlour_net::{Net, Shape};
use parlour_report::Report;

use crate::checkpoint::Header;
use crate::folder::{self, TrainingFolder};
use crate::imitate::imitate_records;
use crate::{Run, SelfPlay, Settings, Totals, Trainer, choices, ladder, measure, tensorboard};

/// The budget of a run, however often it is resumed.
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
    /// A file of games whose moves and results a new run learns first, instead of starting from `start`.
    pub records: Option<PathBuf>,
    /// The fixed players to be measured against.
    pub opponents: Vec<Player<G>>,
    /// Whether to write TensorBoard's event files into the folder.
    pub tensorboard: bool,
    /// Corrects the values of the states that it knows.
    #[doc(hidden)]
    pub oracle: Option<Oracle<G>>,
    /// The game's own search, for the teacher `alphabeta`.
    #[doc(hidden)]
    pub depth_search: Option<DepthSearch<G>>,
    /// The situations in which the net's choices are counted at each measurement.
    #[doc(hidden)]
    pub situations: Option<Situations<G>>,
}

impl<G: Encode> Plan<G> {
    /// A run from random weights, with seed 0 and the default settings, measured only against itself.
    pub fn new(game: &G, folder: &Path, length: Length) -> Self {
        let (folder, settings) = (folder.to_owned(), Settings::defaults(game));
        Self {
            folder,
            length,
            seed: 0,
            settings,
            start: None,
            records: None,
            opponents: Vec::new(),
            tensorboard: false,
            oracle: None,
            depth_search: None,
            situations: None,
        }
    }

    /// Refuses what can be known to be wrong before any work.
    pub fn check(&self, game: &G) -> Result<()> {
        self.settings.check()?;
        self.settings.check_net(game)?;
        self.settings.check_teacher(game, self.depth_search.is_some())?;
        let Some(net) = &self.start else { return Ok(()) };
        net.check_game(game)?;
        let Shape { hidden, head, .. } = net.shape();
        if (hidden, head) != (self.settings.hidden, self.settings.head) {
            return Err(Error::usage(format!(
                "the net to start from needs hidden = {hidden} and head = {head}"
            ))
            .about("from"));
        } else if net.phases().count() > 1 && *net.phases() != self.settings.phases(game)? {
            let phases = serde_json::json!(net.phases().lists());
            return Err(Error::usage(format!("the net to start from needs phases = {phases}")).about("from"));
        } else if net.layers() > self.settings.layers {
            return Err(Error::usage(format!(
                "the net to start from needs layers = {} or more",
                net.layers()
            ))
            .about("from"));
        }
        Ok(())
    }
}

/// Trains until the budget is spent, resuming from the folder's checkpoint if it has one.
pub fn train<G: Encode>(game: &G, plan: &Plan<G>, context: &Context) -> Result<Run> {
    plan.check(game)?;
    let mut selfplay = SelfPlay::new(game, plan.settings.clone(), plan.seed);
    (selfplay.oracle, selfplay.depth_search) = (plan.oracle.clone(), plan.depth_search);
    let header = |start: Option<&Net>| {
        let start = start.map(|net| crc32fast::hash(&net.to_bytes()));
        Header::new(game.to_string(), plan.seed, plan.settings.clone(), start)
    };
    let tables = Vec::from_iter(plan.oracle.as_ref().map(|_| PathBuf::from(&plan.settings.tables)));
    let mut manifest = folder::manifest(&header(plan.start.as_ref()))
        .reading([plan.records.as_slice(), &tables], context)?;
    if let Some(sum) = plan.records.as_ref().and_then(|records| manifest.fingerprint(records)) {
        manifest.settings[folder::START] = format!("records {sum:.8}").into();
    }
    let names_start = plan.start.is_some() || plan.records.is_some();
    let (mut folder, stored) = TrainingFolder::open(&plan.folder, manifest, names_start)?;
    folder.check_latest(stored.as_ref().map(|(header, trainer)| (header, trainer.net(&selfplay))))?;
    let (header, trainer) = match stored {
        Some((mut header, trainer)) => {
            header.settings = plan.settings.clone();
            context.note(&format!("resuming from {} games", thousands(trainer.totals.games)));
            (header, trainer)
        }
        None => {
            let taught = plan.records.as_ref().map(|records| imitate_records(&selfplay, records, context));
            let start = taught.transpose()?.or_else(|| plan.start.clone());
            (header(start.as_ref()), Trainer::new(&selfplay, start))
        }
    };
    let clock = (Instant::now(), ProcessTime::now());
    let mut session = Session { plan, selfplay, folder, header, trainer, clock, context };
    match session.spend_budget() {
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            session.save()?;
            session.report()?;
            let games = thousands(session.trainer.totals.games);
            Err(Error::interrupted(format!(
                "interrupted and saved after {games} games; the same command resumes"
            )))
        }
        ended => ended.and_then(|()| session.report()),
    }
}

/// One process's part of a run.
struct Session<'a, G: Game> {
    plan: &'a Plan<G>,
    selfplay: SelfPlay<G>,
    folder: TrainingFolder,
    header: Header,
    trainer: Trainer,
    /// When time was last added to the totals.
    clock: (Instant, ProcessTime),
    context: &'a Context,
}

impl<G: Encode> Session<'_, G> {
    fn spend_budget(&mut self) -> Result<()> {
        let settings = &self.plan.settings;
        // From here on the folder is known for this run's, whenever the process dies.
        self.save()?;
        let mut saved = Instant::now();
        loop {
            self.count_time();
            let (done, total) = self.plan.length.progress(&self.trainer.totals);
            self.context.progress("training", done, total);
            if done >= total && self.trainer.ahead.is_none() {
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
            let left = match self.plan.length {
                Length::Games(_) => total - done,
                Length::Seconds(_) if done < total => u64::MAX,
                Length::Seconds(_) => settings.round_games,
            };
            let games = left.min(settings.round_games);
            self.trainer.round_before(
                &self.selfplay,
                games,
                (left - games).min(settings.round_games),
                self.context,
            )?;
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
        let halfway = measure::earlier_mark(&self.header.marks, totals.games);
        let nets = (&net, halfway.and_then(|games| self.folder.kept(games)));
        let measured = measure::measure(&self.selfplay, nets, &self.plan.opponents, totals, self.context)?;
        let scores = measured.iter().map(|at| {
            let points = at.points.map_or(String::new(), |points| format!(", {:+.2} points", points.value));
            format!("  {:5.1}%{points} against {}", 100.0 * at.score, at.opponent)
        });
        let (games, scores) = (thousands(totals.games), scores.collect::<String>());
        self.context.note(&format!("{games:>11} games {:6.1} s{scores}", totals.seconds));
        let games = measure::games(totals, &self.plan.settings);
        let count = |situations| choices::count(situations, &self.selfplay, &net, games, self.context);
        let counts = self.plan.situations.as_ref().map(count).transpose()?;
        self.folder.keep(&net)?;
        self.header.choices.extend(counts.into_iter().flatten());
        self.header.marks.push(totals.games);
        self.header.measurements.extend(measured);
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        self.count_time();
        self.folder.save(&mut self.header, &self.trainer, &self.trainer.net(&self.selfplay))?;
        if self.plan.tensorboard {
            tensorboard::write(self.folder.path(), &self.header.measurements, self.trainer.totals.seconds)?;
        }
        Ok(())
    }

    fn report(&self) -> Result<Run> {
        let (net, settings) = (self.trainer.net(&self.selfplay), self.plan.settings.clone());
        let run = Run {
            net,
            settings,
            totals: self.trainer.totals,
            measurements: self.header.measurements.clone(),
            choices: self.header.choices.clone(),
            ladder: ladder::ratings(
                self.selfplay.game.sides(),
                &self.header.marks,
                &self.header.measurements,
            ),
        };
        let settings: String =
            run.settings.to_map().iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        let title = format!("A training run of {}", self.header.game);
        Report { title: &title, seed: self.plan.seed, settings: &settings, sections: &[run.section()] }
            .write(self.folder.path())?;
        Ok(run)
    }
}
