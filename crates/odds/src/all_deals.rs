//! Solving every deal of two players, a family of hands at a time, and keeping each as it is done.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use parlour_core::dominoes::{Dominoes, TileSet};
use parlour_core::{Context, Error, ErrorKind, Result, Seat, files, text};
use parlour_openhand::all_deals::{Shard, families, solve_family};
use rayon::prelude::*;

use crate::spread::{Courier, Errand, garbled};

const LABEL: &str = "Solving every deal";

/// The shard of every family. Those found in `folder` are not solved again, and the rest are put there.
pub(crate) fn solve(
    game: &Dominoes,
    seat: Seat,
    folder: Option<&Path>,
    courier: Option<Courier<'_>>,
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
    let done = AtomicU64::new(total - missing.iter().map(|&(_, hands)| hands).sum::<u64>());
    if !shards.is_empty() {
        let done = text::thousands(done.load(Ordering::Relaxed));
        context.note(&format!("{done} of {} hands are solved already", text::thousands(total)));
    }
    context.progress(LABEL, done.load(Ordering::Relaxed), total);
    let keep = |&(family, hands): &(TileSet, u64), shard: Shard| {
        path_of(family).map_or(Ok(()), |path| files::write(&path, shard.to_bytes()))?;
        context.progress(LABEL, done.fetch_add(hands, Ordering::Relaxed) + hands, total);
        Ok(shard)
    };
    let solved: Result<Vec<Shard>> = match courier {
        None => missing
            .iter()
            .par_bridge()
            .map(|next| keep(next, solve_family(game, seat, next.0, context)?))
            .collect(),
        Some(courier) => courier.each(
            &missing,
            context,
            |next| Errand::Family(next.0.0),
            |next, reply| keep(next, Shard::from_bytes(reply, game, seat, next.0)?),
        ),
    };
    shards.extend(solved.map_err(|error| match (error.kind(), folder) {
        (ErrorKind::Interrupted, Some(folder)) => {
            Error::interrupted(format!("interrupted: the same command goes on from {}", folder.display()))
        }
        _ => error,
    })?);
    Ok(shards)
}

/// A worker's reply to [`Errand::Family`].
pub(crate) fn serve(game: &Dominoes, seat: Seat, family: TileSet, context: &Context) -> Result<Vec<u8>> {
    if family.len() != game.hand_size() || !(family - TileSet::ALL).is_empty() {
        return Err(garbled("its family is no hand"));
    }
    Ok(solve_family(game, seat, family, context)?.to_bytes())
}
