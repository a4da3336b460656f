//! Solving every deal of two players, a family of hands at a time, and keeping each as it is done.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use parlour_core::dominoes::{Dominoes, TileSet};
use parlour_core::{Error, ErrorKind, Result, Seat, text};
use parlour_jobs::{Context, Stop, Task, Work};
use parlour_openhand::all_deals::{Shard, families, solve_family};
use parlour_storage::files;

const LABEL: &str = "Solving every deal";

/// A unit is one of `families`, and gives its shard's file.
struct Solving<'a> {
    game: &'a Dominoes,
    seat: Seat,
    families: Vec<u32>,
    context: &'a Context,
}

impl Work for Solving<'_> {
    type Output = Vec<u8>;
    const MAX_BATCH: u64 = 1;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<u8>> {
        |unit, _| {
            let family =
                self.families.get(unit.start as usize).ok_or_else(|| Error::failure("no such family"))?;
            solve_family(self.game, self.seat, TileSet(*family), self.context)?.to_bytes()
        }
    }

    fn task(&self, context: &Context) -> Result<Option<Task>> {
        parlour_jobs::task(("open-hands", &self.game.to_string()), &(self.seat, &self.families), [], context)
            .map(Some)
    }
}

/// The shard of every family. Those found in `folder` are not solved again, and the rest are put there.
pub(crate) fn solve(
    game: &Dominoes,
    seat: Seat,
    folder: Option<&Path>,
    context: &Context,
) -> Result<Vec<Shard>> {
    let path_of = |family| folder.map(|folder| folder.join(Shard::file_name(family)));
    let (mut shards, mut missing, mut total) = (Vec::new(), Vec::new(), 0);
    for (family, hands) in families(game.hand_size()) {
        total += hands as u64;
        match path_of(family).filter(|path| path.exists()) {
            Some(path) => {
                let shard = Shard::from_bytes(&files::read(&path, Shard::MAX_BYTES)?, game, seat, family);
                shards.push(shard.map_err(|error| error.at(path.display()))?);
            }
            None => missing.push((family, hands as u64)),
        }
    }
    // The work of a family goes with its size. The small ones come last, to keep every thread busy.
    missing.sort_by_key(|&(_, hands)| Reverse(hands));
    let mut done = total - missing.iter().map(|&(_, hands)| hands).sum::<u64>();
    if !shards.is_empty() {
        context.note(&format!(
            "{} of {} hands are solved already",
            text::thousands(done),
            text::thousands(total)
        ));
    }
    context.progress(LABEL, done, total);
    let solving =
        Solving { game, seat, families: missing.iter().map(|(family, _)| family.0).collect(), context };
    let solved = parlour_jobs::map(&solving, 0..missing.len() as u64, context, |unit, bytes| {
        let (family, hands) = missing[unit.start as usize];
        shards.push(Shard::from_bytes(&bytes, game, seat, family)?);
        path_of(family).map_or(Ok(()), |path| files::write(&path, bytes))?;
        done += hands;
        context.progress(LABEL, done, total);
        Ok(ControlFlow::Continue(()))
    });
    solved.map(|()| shards).map_err(|error| match (error.kind(), folder) {
        (ErrorKind::Interrupted, Some(folder)) => {
            Error::interrupted(format!("interrupted: the same command resumes from {}", folder.display()))
        }
        _ => error,
    })
}

/// Does a task of the kind `open-hands`.
pub fn serve(game: &Dominoes, task: &Task, context: &Context) -> Result<Vec<u8>> {
    let (seat, families): (Seat, Vec<u32>) = parlour_jobs::decode(&task.payload)?;
    let is_hand =
        |&tiles: &u32| TileSet(tiles).len() == game.hand_size() && (TileSet(tiles) - TileSet::ALL).is_empty();
    if !families.iter().all(is_hand) {
        return Err(Error::failure("a task's family is no hand"));
    }
    parlour_jobs::serve(&Solving { game, seat, families, context }, task, context)
}
