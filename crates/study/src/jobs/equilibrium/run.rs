//! Solving in a folder, with measurements and checkpoints along the way.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, ErrorKind, Result};
use parlour_equilibrium::{Solver, Strategy};
use parlour_jobs::{Context, Layout, Manifest, RunFolder};
use parlour_report::{Cell, Report};
use parlour_storage::files;
use serde_json::json;

use super::result::{Measurement, Progress};
use super::{EquilibriumResult, EquilibriumSpec, bounds};
use crate::jobs::exploit::exact::Hands;
use crate::{Present, Saved};

const CHECKPOINT: &str = "checkpoint.bin";
const LAYOUT: Layout = Layout { state: "manifest.json", writes: |_| true, refusal: Error::usage };
/// The time between checkpoints, unless they are slow to write.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(120);
/// The time between checkpoints is at least so many times that of writing one.
const WORK_PER_CHECKPOINT: u32 = 20;

struct Run<'a> {
    spec: &'a EquilibriumSpec,
    game: &'a Dominoes,
    folder: &'a Path,
    context: &'a Context,
    solver: Solver,
    progress: Progress,
    /// When the checkpoint was written, unless nothing has changed since.
    unsaved_since: Option<Instant>,
}

/// Runs `fresh`, or else the solver that the folder holds. `files` are those that `fresh` was made from.
pub(super) fn run(
    spec: &EquilibriumSpec,
    game: &Dominoes,
    fresh: Solver,
    files: &[PathBuf],
    context: &Context,
) -> Result<Saved<EquilibriumResult>> {
    let mut settings = json!({ "game": game.to_string(), "from": spec.from });
    if !fresh.has_table() {
        settings["seed"] = spec.seed.into();
    }
    let manifest = Manifest::new("equilibrium", settings).reading([files, &[]], context)?;
    let locked = RunFolder::open(&spec.out, &LAYOUT, &manifest, |_| Ok(manifest.clone()))?;
    let (folder, checkpoint) = (locked.path(), locked.path().join(CHECKPOINT));
    let (solver, progress) = match checkpoint.exists() {
        true => Solver::from_bytes(&files::read(&checkpoint, Solver::MAX_BYTES)?)
            .map_err(|error| error.at(checkpoint.display()))?,
        false => (fresh, Progress::default()),
    };
    let mut run = Run { spec, game, folder, context, solver, progress, unsaved_since: None };
    let solved = run.solve();
    run.save()?;
    solved.map_err(|error| match error.kind() {
        ErrorKind::Interrupted => {
            Error::interrupted(format!("interrupted: the same command resumes from {}", folder.display()))
        }
        _ => error,
    })?;
    let (has_table, strategy) = (run.solver.has_table(), folder.join(Strategy::FILE));
    let result = EquilibriumResult { game: game.to_string(), has_table, strategy, progress: run.progress };
    let mut saved = Saved { result, report: None };
    let output = saved.output();
    files::write(&folder.join("result.json"), format!("{:#}\n", output.json))?;
    let settings = format!("{:#}", json!(manifest.settings));
    saved.report = Some(
        Report { title: "Equilibrium", seed: spec.seed, settings: &settings, sections: &output.sections }
            .write(folder)?,
    );
    Ok(saved)
}

impl Run<'_> {
    fn solve(&mut self) -> Result<()> {
        let mut checkpoint_every = CHECKPOINT_EVERY;
        loop {
            let (spec, done) = (self.spec, self.solver.iterations());
            let is_spent = done > 0
                && (spec.iterations.is_some_and(|most| done >= most)
                    || spec.seconds.is_some_and(|most| self.progress.seconds >= most));
            if !is_spent && self.solver.is_worth_measuring() && self.last_measurement().is_none() {
                self.measure(spec.hands(self.game, done, false)?)?;
            }
            let is_near = |run: &Self| {
                run.last_measurement().zip(spec.gap).is_some_and(|(last, gap)| last.bounds.gap.value <= gap)
            };
            if is_spent || is_near(self) {
                self.measure(spec.hands(self.game, done, true)?)?;
                // Proven bounds can be wider than the sampled ones were.
                if is_spent || is_near(self) {
                    return Ok(());
                }
            }
            self.context.check_stop()?;
            let (began, began_cpu) = (Instant::now(), ProcessTime::now());
            self.solver.iterate(self.game);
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

    fn show_progress(&self) {
        match (self.spec.iterations, self.spec.seconds) {
            (Some(most), _) => self.context.progress("Solving", self.solver.iterations(), most),
            (_, Some(most)) => {
                self.context.progress("Solving", self.progress.seconds.min(most) as u64, most as u64)
            }
            _ => {}
        }
    }

    /// The measurement of the strategy as it is now, if there is one.
    fn last_measurement(&self) -> Option<&Measurement> {
        self.progress.measurements.last().filter(|last| last.iterations == self.solver.iterations())
    }

    /// Writes the strategy and measures it, unless it has been measured as well before.
    fn measure(&mut self, hands: Hands) -> Result<()> {
        let (iterations, path) = (self.solver.iterations(), self.folder.join(Strategy::FILE));
        let count = if let Hands::Sampled { count, .. } = hands { Some(count) } else { None };
        if path.exists()
            && self
                .last_measurement()
                .is_some_and(|last| last.bounds.hands.is_none_or(|_| last.bounds.hands == count))
        {
            return Ok(());
        }
        let file = self.solver.strategy(self.game).to_bytes();
        files::write(&path, &file)?;
        let sample = if let Hands::Sampled { seed, .. } = hands { format!("{seed:x}") } else { "all".into() };
        let journal = self.folder.join(format!("bounds-{iterations}-{sample}.journal"));
        let bounds = bounds::measure(self.game, file, hands, &journal, self.context)?;
        std::fs::remove_file(&journal).map_err(|cause| Error::file("remove", &journal, cause))?;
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

    fn save(&mut self) -> Result<()> {
        let write = |_| files::write(&self.folder.join(CHECKPOINT), self.solver.to_bytes(&self.progress));
        self.unsaved_since.take().map_or(Ok(()), write)
    }
}
