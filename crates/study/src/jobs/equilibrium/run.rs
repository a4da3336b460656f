//! Solving in a folder, with measurements and checkpoints along the way.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, ErrorKind, Result};
use parlour_equilibrium::{Solver, Strategy};
use parlour_jobs::Context;
use parlour_jobs::stored::{Checkpoint, Layout, Manifest, Restored, RunFolder, Sources};
use parlour_report::{Cell, Qualifications, Report};
use parlour_storage::envelope::Envelope;
use parlour_storage::files;
use serde_json::json;

use super::result::{Measurement, Progress};
use super::{EquilibriumResult, EquilibriumSpec, bounds, older};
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

/// Runs `fresh`, or else the solver that the folder holds. `sources` are what `fresh` was made from.
pub(super) fn run(
    spec: &EquilibriumSpec,
    game: &Dominoes,
    fresh: Solver,
    sources: &Sources,
    context: &Context,
) -> Result<Saved<EquilibriumResult>> {
    let manifest = Manifest::of("equilibrium", spec, &FREE_KEYS).reading(sources, context)?;
    let folder = &RunFolder::open(&spec.out, &LAYOUT, manifest, context)?;
    let (checkpoint, restored) = Checkpoint::open(folder, ENVELOPE, &[Strategy::FILE])?;
    let (solver, progress) = match restored {
        Restored::Nothing => (fresh, Progress::default()),
        Restored::State(state) => Solver::from_state(&state)?,
        Restored::Older(file) => older::restore(&file, &fresh, game, folder.path())?,
    };
    let strategy = folder.path().join(Strategy::FILE);
    let unsaved_since = (!strategy.exists()).then(Instant::now);
    let mut run = Solving { spec, game, folder, checkpoint, context, solver, progress, unsaved_since };
    let solved = run.solve();
    run.save()?;
    solved.map_err(|error| match error.kind() {
        ErrorKind::Interrupted => {
            Error::interrupted(format!("interrupted: the same command resumes from {}", spec.out.display()))
        }
        _ => error,
    })?;
    let result = EquilibriumResult {
        game: game.to_string(),
        has_table: run.solver.has_table(),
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

    /// Measures the strategy, unless it has been measured as well before.
    fn measure(&mut self, hands: Hands) -> Result<()> {
        let (count, sample) = match hands {
            Hands::Sampled { count, seed } => (Some(count), format!("{seed:x}")),
            _ => (None, "all".into()),
        };
        if self
            .last_measurement()
            .is_some_and(|last| last.bounds.hands.is_none() || last.bounds.hands == count)
        {
            return Ok(());
        }
        let iterations = self.solver.iterations();
        let name = &format!("bounds-{iterations}-{sample}.journal");
        let file = self.solver.strategy(self.game).to_bytes()?;
        let bounds = bounds::measure(
            self.game,
            file,
            hands,
            JournalPlace { folder: self.folder, name },
            self.context,
        )?;
        let journal = self.folder.path().join(name);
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

    /// Writes the checkpoint and its strategy, unless nothing has changed.
    fn save(&mut self) -> Result<()> {
        if self.unsaved_since.take().is_none() {
            return Ok(());
        }
        let strategy = self.solver.strategy(self.game).to_bytes()?;
        self.checkpoint.save(self.solver.state(&self.progress), &[(Strategy::FILE, &strategy)])
    }
}
