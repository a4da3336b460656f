//! Solving in a folder, with measurements and checkpoints along the way.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, ErrorKind, Result};
use parlour_equilibrium::Strategy;
use parlour_jobs::Context;
use parlour_jobs::stored::{Checkpoint, Layout, Manifest, Restored, RunFolder, Sources};
use parlour_net::Net;
use parlour_report::{Cell, Qualifications, Report};
use parlour_storage::envelope::Envelope;
use parlour_storage::files;
use serde_json::json;

use super::bounds::Bounds;
use super::result::{Answer, Measurement, Progress};
use super::solver::{Method, Solver};
use super::style::Style;
use super::worth::Worth;
use super::{EquilibriumResult, EquilibriumSpec, Measuring, bounds, older};
use crate::jobs::exploit::responding::{Hands, JournalPlace};
use crate::{Present, Saved};

const ENVELOPE: Envelope = Envelope { name: "solver", version: 2 };
const LAYOUT: Layout = Layout { writes: |_| true, refusal: Error::usage, older: None };
/// The keys that say when to stop, and how to measure the end.
const FREE_KEYS: [&str; 6] = ["out", "gap", "seconds", "iterations", "hands", "exact"];
/// The time between checkpoints, unless they are slow to write.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(120);
/// The time between checkpoints is at least so many times that of writing one.
const WORK_PER_CHECKPOINT: u32 = 20;

struct Solving<'a> {
    spec: &'a EquilibriumSpec,
    game: &'a Dominoes,
    folder: &'a RunFolder,
    checkpoint: Checkpoint,
    context: &'a Context,
    solver: Solver,
    progress: Progress,
    /// When the checkpoint was written, unless nothing has changed since.
    unsaved_since: Option<Instant>,
}

/// Runs the solver that the folder holds, or else a new one. `sources` are what the net to `start` from was read from.
pub(super) fn run(
    spec: &EquilibriumSpec,
    game: &Dominoes,
    start: Option<Net>,
    sources: &Sources,
    context: &Context,
) -> Result<Saved<EquilibriumResult>> {
    let manifest = Manifest::of("equilibrium", spec, &FREE_KEYS).reading(sources, context)?;
    let folder = &RunFolder::open(&spec.out, &LAYOUT, manifest, context)?;
    let (checkpoint, restored) = Checkpoint::open(folder, ENVELOPE, &[Strategy::FILE])?;
    let (solver, progress) = match restored {
        Restored::Nothing => {
            (Solver { iterations: 0, method: Method::new(game, spec.seed, start) }, Progress::default())
        }
        Restored::State(state) => Solver::restore(&state, folder.path(), game, spec.seed)?,
        Restored::Older(file) => older::restore(&file, spec, game, folder.path())?,
    };
    let strategy = folder.path().join(Strategy::FILE);
    let unsaved_since = (!strategy.exists()).then(Instant::now);
    let mut run = Solving { spec, game, folder, checkpoint, context, solver, progress, unsaved_since };
    let solved = run.solve();
    run.save()?;
    let answer = solved.and_then(|()| run.answer()).map_err(|error| match error.kind() {
        ErrorKind::Interrupted => {
            Error::interrupted(format!("interrupted: the same command resumes from {}", spec.out.display()))
        }
        _ => error,
    })?;
    let result = EquilibriumResult {
        game: game.to_string(),
        answer,
        strategy,
        qualifications: Qualifications::of_release(folder.manifest().earlier_release()),
        progress: run.progress,
    };
    let mut saved = Saved { result, report: None };
    let output = saved.output();
    files::write(&folder.path().join("result.json"), format!("{:#}\n", output.json))?;
    let settings = format!("{:#}", json!(folder.manifest().settings()));
    let report =
        Report { title: "Equilibrium", seed: spec.seed, settings: &settings, sections: &output.sections };
    saved.report = Some(report.write(folder.path())?);
    Ok(saved)
}

impl Solving<'_> {
    fn solve(&mut self) -> Result<()> {
        let mut checkpoint_every = CHECKPOINT_EVERY;
        loop {
            let (spec, done, has_table) = (self.spec, self.solver.iterations, self.solver.table().is_some());
            let is_spent = done > 0
                && (spec.iterations.is_some_and(|most| done >= most)
                    || spec.seconds.is_some_and(|most| self.progress.seconds >= most));
            if !is_spent && self.solver.is_worth_measuring() && self.last_measurement().is_none() {
                self.measure(spec.hands(self.game, done, Measuring { is_last: false, has_table })?)?;
            }
            let is_near = |run: &Self| {
                run.last_measurement().zip(spec.gap).is_some_and(|(last, gap)| last.bounds.gap.value <= gap)
            };
            if is_spent || is_near(self) {
                self.measure(spec.hands(self.game, done, Measuring { is_last: true, has_table })?)?;
                // Proven bounds can be wider than the sampled ones were.
                if is_spent || is_near(self) {
                    return Ok(());
                }
            }
            self.context.check_stop()?;
            let (began, began_cpu) = (Instant::now(), ProcessTime::now());
            // Half an iteration spoils a table, so the last checkpoint must then stand.
            self.solver
                .iterate(self.context)
                .inspect_err(|_| self.unsaved_since = (!has_table).then_some(began))?;
            self.progress.seconds += began.elapsed().as_secs_f64();
            self.progress.cpu_seconds += began_cpu.elapsed().as_secs_f64();
            self.show_progress();
            if self.unsaved_since.get_or_insert(began).elapsed() > checkpoint_every {
                let began = Instant::now();
                self.save()?;
                checkpoint_every = CHECKPOINT_EVERY.max(WORK_PER_CHECKPOINT * began.elapsed());
            }
        }
    }

    /// What a table says about the game.
    fn answer(&mut self) -> Result<Option<Answer>> {
        let Some(table) = self.solver.table() else { return Ok(None) };
        let worth = Worth::of(table, self.context)?;
        worth.write(self.folder.path())?;
        Ok(Some(Answer { worth, style: Style::of(table, self.spec.seed, self.context)? }))
    }

    fn show_progress(&self) {
        match (self.spec.iterations, self.spec.seconds) {
            (Some(most), _) => self.context.progress("Solving", self.solver.iterations, most),
            (_, Some(most)) => {
                self.context.progress("Solving", self.progress.seconds.min(most) as u64, most as u64)
            }
            _ => {}
        }
    }

    /// The measurement of the strategy as it is now, if there is one.
    fn last_measurement(&self) -> Option<&Measurement> {
        self.progress.measurements.last().filter(|last| last.iterations == self.solver.iterations)
    }

    /// Measures the strategy, unless it has been measured as well before.
    fn measure(&mut self, hands: Hands) -> Result<()> {
        let count = if let Hands::Sampled { count, .. } = hands { Some(count) } else { None };
        if self
            .last_measurement()
            .is_some_and(|last| last.bounds.hands.is_none() || last.bounds.hands == count)
        {
            return Ok(());
        }
        let iterations = self.solver.iterations;
        let bounds = match (self.solver.table(), hands) {
            (Some(table), Hands::All) => bounds::prove(table, self.context)?,
            _ => self.respond(hands)?,
        };
        let Progress { cpu_seconds, ref mut measurements, .. } = self.progress;
        measurements.retain(|earlier| earlier.iterations < iterations);
        measurements.push(Measurement { iterations, cpu_seconds, bounds });
        self.unsaved_since.get_or_insert_with(Instant::now);
        self.context.note(&format!(
            "Iteration {iterations}: the bounds are {} apart",
            Cell::percent_to(bounds.gap, 4)
        ));
        Ok(())
    }

    /// The bounds from responses to the strategy as an agent, which are kept in a journal until all are in.
    fn respond(&self, hands: Hands) -> Result<Bounds> {
        let sample = if let Hands::Sampled { seed, .. } = hands { format!("{seed:x}") } else { "all".into() };
        let name = &format!("bounds-{}-{sample}.journal", self.solver.iterations);
        let place = JournalPlace { folder: self.folder, name };
        let bounds = bounds::measure(self.game, self.solver.strategy()?, hands, place, self.context)?;
        let journal = self.folder.path().join(name);
        std::fs::remove_file(&journal).map_err(|cause| Error::file("remove", &journal, cause))?;
        Ok(bounds)
    }

    /// Writes the checkpoint and its strategy, unless nothing has changed.
    fn save(&mut self) -> Result<()> {
        if self.unsaved_since.take().is_none() {
            return Ok(());
        }
        let state = self.solver.store(self.folder.path(), &self.progress)?;
        self.checkpoint.save(state, &[(Strategy::FILE, &self.solver.strategy()?)])?;
        self.solver.remove_other_regrets(self.folder.path())
    }
}
