//! A whole run: starting or resuming, the rounds, and what is saved when.

use std::time::Instant;

use cpu_time::ProcessTime;
use parlour_agents::Roster;
use parlour_core::text::thousands;
use parlour_core::{Error, ErrorKind, Game, Result};
use parlour_jobs::Context;
use parlour_report::Report;

use crate::checkpoint::Header;
use crate::folder::{Progress, TrainingFolder};
use crate::imitate::imitate_records;
use crate::{Length, Plan, Run, SelfPlay, Start, Trainer, choices, ladder, measure, tensorboard};

/// Trains until the budget is spent, resuming from the folder's checkpoint if it has one.
pub fn train<G: Roster>(plan: &Plan<G>, context: &Context) -> Result<Run> {
    plan.check()?;
    let (folder, stored) = TrainingFolder::open(plan, context)?;
    let progress = match stored {
        Some(progress) => resume(progress, plan, context),
        None => begin(plan, context)?,
    };
    let mut session = Session { plan, folder, progress, counted: Moment::now(), context };
    match session.spend_budget() {
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            session.save()?;
            session.report()?;
            let games = thousands(session.progress.trainer.totals.games);
            Err(Error::interrupted(format!(
                "interrupted and saved after {games} games; the same command resumes"
            )))
        }
        // The trainer is as it was before the round in which the rules failed.
        Err(error) if error.kind() == ErrorKind::Fatal => session.save().and(Err(error)),
        ended => ended.and_then(|()| session.report()),
    }
}

fn begin<G: Roster>(plan: &Plan<G>, context: &Context) -> Result<Progress> {
    let selfplay = &plan.selfplay;
    let (net, start) = match &plan.start {
        None => (None, None),
        Some(Start::Weights { net, checksum }) => (Some(*net.clone()), Some(*checksum)),
        Some(Start::Records(path)) => {
            let net = imitate_records(selfplay, path, context)?;
            let checksum = crc32fast::hash(&net.to_bytes());
            (Some(net), Some(checksum))
        }
    };
    let header = Header {
        game: selfplay.game.to_string(),
        seed: selfplay.seed,
        settings: selfplay.settings.clone(),
        start,
        measurements: Vec::new(),
        choices: Vec::new(),
        marks: Vec::new(),
    };
    Ok(Progress { header, trainer: Trainer::new(selfplay, net) })
}

fn resume<G: Roster>(mut progress: Progress, plan: &Plan<G>, context: &Context) -> Progress {
    let before = std::mem::replace(&mut progress.header.settings, plan.selfplay.settings.clone());
    if before.measure_sims != plan.selfplay.settings.measure_sims {
        progress.header.measurements.iter_mut().for_each(|measured| measured.note_sims(before.measure_sims));
    }
    context.note(&format!("resuming from {} games", thousands(progress.trainer.totals.games)));
    progress
}

#[derive(Clone, Copy)]
struct Moment {
    wall: Instant,
    cpu: ProcessTime,
}

impl Moment {
    fn now() -> Self {
        Self { wall: Instant::now(), cpu: ProcessTime::now() }
    }
}

/// One process's part of a run.
struct Session<'a, G: Game> {
    plan: &'a Plan<G>,
    folder: TrainingFolder,
    progress: Progress,
    /// When time was last added to the totals.
    counted: Moment,
    context: &'a Context,
}

impl<G: Roster> Session<'_, G> {
    fn spend_budget(&mut self) -> Result<()> {
        let settings = &self.plan.selfplay.settings;
        // From here on the folder is known for this run's, whenever the process dies.
        self.save()?;
        let mut saved = Instant::now();
        loop {
            self.count_time();
            let (done, total) = self.plan.length.progress(&self.progress.trainer.totals);
            self.context.progress("training", done, total);
            if done >= total && self.progress.trainer.ahead.is_none() {
                break;
            }
            let played = self.progress.trainer.totals.games;
            if measure::is_due(&self.progress.header.marks, played, done as f64 / total as f64) {
                self.mark()?;
            }
            let now = settings.at(played);
            if saved.elapsed().as_secs_f64() >= now.checkpoint_seconds {
                self.save()?;
                saved = Instant::now();
            }
            let left = match self.plan.length {
                Length::Games(_) => total - done,
                Length::Seconds(_) if done < total => u64::MAX,
                Length::Seconds(_) => now.round_games,
            };
            let games = left.min(now.round_games);
            let next = (left - games).min(settings.at(played + games).round_games);
            self.progress.trainer.round_before(&self.plan.selfplay, games, next, self.context)?;
        }
        self.progress.trainer.round(&self.plan.selfplay, 0, self.context)?;
        if self.progress.header.marks.last() != Some(&self.progress.trainer.totals.games) {
            self.mark()?;
        }
        self.save()
    }

    fn count_time(&mut self) {
        let now = Moment::now();
        let totals = &mut self.progress.trainer.totals;
        totals.seconds += (now.wall - self.counted.wall).as_secs_f64();
        totals.cpu_seconds += now.cpu.duration_since(self.counted.cpu).as_secs_f64();
        self.counted = now;
    }

    /// Keeps the present net, and measures it.
    fn mark(&mut self) -> Result<()> {
        let selfplay = &self.plan.selfplay;
        let Progress { header, trainer } = &mut self.progress;
        let (totals, net) = (trainer.totals, trainer.net(selfplay));
        let earlier =
            measure::earlier_mark(&header.marks, totals.games).and_then(|games| self.folder.kept(games));
        let measured = measure::measure(self.plan, &net, earlier, totals, self.context)?;
        let scores: String = measured.iter().map(|measured| format!("  {measured}")).collect();
        self.context.note(&format!("{:>11} games {:6.1} s{scores}", thousands(totals.games), totals.seconds));
        let counts =
            choices::count(selfplay, &net, measure::games(totals, &selfplay.settings), self.context)?;
        self.folder.keep(&net)?;
        header.choices.extend(counts);
        header.marks.push(totals.games);
        header.measurements.extend(measured);
        self.folder.write_metrics(header)
    }

    fn save(&mut self) -> Result<()> {
        self.count_time();
        let Progress { header, trainer } = &self.progress;
        self.folder.save(&self.progress, trainer.net(&self.plan.selfplay))?;
        if self.plan.tensorboard {
            tensorboard::write(self.folder.path(), &header.measurements, trainer.totals.seconds)?;
        }
        Ok(())
    }

    fn report(&self) -> Result<Run> {
        let SelfPlay { game, settings, seed, .. } = &self.plan.selfplay;
        let Progress { header, trainer } = &self.progress;
        let run = Run {
            net: trainer.net(&self.plan.selfplay),
            settings: settings.clone(),
            totals: trainer.totals,
            measurements: header.measurements.clone(),
            choices: header.choices.clone(),
            ladder: ladder::ratings(game.sides(), &header.marks, &header.measurements),
        };
        let settings: String =
            settings.to_map().iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        let title = format!("A training run of {game}");
        Report { title: &title, seed: *seed, settings: &settings, sections: &[run.section()] }
            .write(self.folder.path())?;
        Ok(run)
    }
}
