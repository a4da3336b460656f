//! Does the runs of one step, and keeps the folder's record of them true.

use parlour_core::{Context, Error, ErrorKind, Result};

use super::file::Step;
use super::folder::Folder;
use super::perform::Ready;
use super::plan::Run;
use crate::Output;

/// The outputs of a step's `runs`, the first of which is at `first` in the whole plan.
pub(super) fn run(
    step: &Step,
    runs: &[Run],
    first: usize,
    folder: &mut Folder,
    context: &Context,
) -> Result<Vec<Output>> {
    let places = first..first + runs.len();
    // The folder says whose work it holds before it holds any, in case this process is killed.
    folder.begin(places.clone())?;
    let mut outputs = Vec::new();
    let ended = perform_all(step, runs, first, folder, context, &mut outputs);
    for (record, output) in folder.results.runs[places.clone()].iter_mut().zip(&outputs) {
        record.result = output.json.clone();
    }
    match ended {
        Ok(()) => Ok(outputs),
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            Err(Error::interrupted("interrupted; the same command goes on from here"))
        }
        Err(error) => {
            // What failed may be mended in the file without making it a different experiment.
            folder.forget(places);
            Err(error.at(format_args!("the step on line {}", step.line)))
        }
    }
}

fn perform_all(
    step: &Step,
    runs: &[Run],
    first: usize,
    folder: &Folder,
    context: &Context,
    outputs: &mut Vec<Output>,
) -> Result<()> {
    let slots = context.cluster.as_ref().map_or(1, |cluster| cluster.slots().max(1));
    for wave in runs.chunks(slots) {
        context.check_stop()?;
        let ready = wave.iter().map(|run| Ready::new(step, run, &folder.path, context));
        let ready = ready.collect::<Result<Vec<_>>>()?;
        let replies = send_together(&ready, context)?;
        for ((run, ready), reply) in wave.iter().zip(&ready).zip(replies) {
            let earlier = ready.recall();
            let (number, total) = (first + outputs.len() + 1, folder.results.runs.len());
            let state = if earlier.is_some() { ": done before" } else { "" };
            context.note(&format!("[{number}/{total}] {} {}{state}", step.kind.name(), run.id));
            let fresh = || reply.map_or_else(|| ready.perform(), |reply| ready.receive(&reply));
            outputs.push(
                earlier.map_or_else(fresh, Ok).map_err(|error| error.at(format_args!("`{}`", run.id)))?,
            );
        }
    }
    Ok(())
}

/// The workers' replies for the runs that are sent whole. A lone run does better to spread its own games.
fn send_together(ready: &[Ready<'_>], context: &Context) -> Result<Vec<Option<Vec<u8>>>> {
    let Some(cluster) = context.cluster.as_ref().filter(|_| ready.len() > 1) else {
        return Ok(vec![None; ready.len()]);
    };
    let tasks = ready.iter().map(Ready::task).collect::<Result<Vec<_>>>()?;
    let is_sent: Vec<_> = tasks.iter().map(Option::is_some).collect();
    let mut replies = cluster.run(tasks.into_iter().flatten().collect())?.into_iter();
    Ok(is_sent.into_iter().map(|sent| if sent { replies.next() } else { None }).collect())
}
