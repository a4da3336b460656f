//! The folder of a match or a tournament, with its journal of finished pairs.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::path::Path;

use parlour_core::{Error, Game, Player, Result, text};
use parlour_jobs::{Context, Journal, Layout, Manifest, RunFolder, decode, encode, fingerprint};
use parlour_storage::files;
use serde_json::json;

use crate::Openings;
use crate::pair::{Fingerprint, Pair};
use crate::schedule::Schedule;

const JOB: &str = "match or tournament";
/// After this line comes postcard of the pairs that finished ahead of those in the journal.
const AHEAD: (&str, &[u8]) = ("games.ahead", b"parlour pairs ahead 1\n");
const LAYOUT: Layout = Layout {
    state: "games.journal",
    writes: |name| ["report.html", "result.json", "latest.safetensors"].contains(&name),
    refusal: Error::usage,
};

/// A journal's header: the schedule, and a checksum of the players' weights.
type Header = (Schedule, u64);

/// Refuses a folder that holds other work.
pub(crate) fn check(path: &Path) -> Result<()> {
    LAYOUT.check_owner(path, JOB).map(drop).map_err(|error| error.about("out"))
}

/// The schedule of the games in a folder, if it has any.
pub(crate) fn schedule_in(path: &Path) -> Option<Schedule> {
    Journal::header::<Header>(&path.join(LAYOUT.state)).map(|(schedule, _)| schedule)
}

/// Takes the folder, and opens or starts its journal.
pub(crate) fn open<G: Game>(
    game: &G,
    path: &Path,
    players: &[Player<G>],
    tables: Option<&Path>,
    schedule: &mut Schedule,
    context: &Context,
) -> Result<(RunFolder, Journal)> {
    let [files, mut local_files] = Player::all_files(players);
    let mut weights = Fingerprint::default();
    for path in BTreeSet::from_iter(&files) {
        let bytes = context.read(path, 1 << 30)?;
        weights.write(&(bytes.len() as u64).to_le_bytes());
        weights.write(&bytes);
    }
    // A journal does not name the tables that adjudicate, so they go into its checksum.
    weights.write(tables.map_or(&[], |tables| tables.as_os_str().as_encoded_bytes()));
    local_files.extend(tables.map(Path::to_owned));
    let header = (schedule.clone(), weights.finish());
    let mut manifest = describe(&header)?.reading([&files, &local_files], context)?.playing(players)?;
    let adjudicate = tables.map_or("none".into(), Path::to_string_lossy);
    manifest.settings.shift_insert(0, "adjudicate".into(), adjudicate.into());
    let folder =
        RunFolder::open(path, &LAYOUT, &manifest, |state| describe(&Journal::open(state, &header)?.1))?;
    let (journal, (kept, _)) = Journal::open(&path.join(LAYOUT.state), &header)?;
    if schedule.keep_moves && !kept.keep_moves {
        let path = path.display();
        return Err(Error::usage(format!("{path} holds games whose moves were not kept for a record")));
    }
    let has_changed = |player: &&Player<G>| {
        player.search().is_some_and(|search| {
            search != "none" || !game.has_hidden_information() && player.files().is_empty()
        })
    };
    if let Some(player) = players.iter().find(has_changed).filter(|_| folder.has_older_agents()) {
        context.warn(&format!(
            "the games in {} were begun by an earlier release, in which {} may have played differently; choose another \
             folder for a result of this release alone",
            path.display(),
            player.name()
        ));
    }
    // So that a later call can still have the whole record.
    schedule.keep_moves = kept.keep_moves;
    Ok((folder, journal))
}

/// A file that is missing or damaged only costs the time to play its pairs again.
pub(crate) fn read_ahead(folder: &RunFolder) -> BTreeMap<u64, Pair> {
    let bytes = files::read(&folder.path().join(AHEAD.0), 1 << 30).unwrap_or_default();
    bytes.strip_prefix(AHEAD.1).and_then(|pairs| decode(pairs).ok()).unwrap_or_default()
}

pub(crate) fn write_ahead(folder: &RunFolder, pairs: &BTreeMap<u64, Pair>) -> Result<()> {
    if pairs.is_empty() {
        Ok(())
    } else {
        files::write(&folder.path().join(AHEAD.0), [AHEAD.1, &encode(pairs)?].concat())
    }
}

fn describe((schedule, weights): &Header) -> Result<Manifest> {
    let short = |bytes: Vec<u8>| fingerprint(&bytes)[..16].to_owned();
    let openings = match &schedule.openings {
        Openings::Listed(list) => format!("from a list of {} ({})", list.len(), short(encode(list)?)),
        named => named.name().into(),
    };
    let settings = json!({
        "game": schedule.game,
        "agents": format!("[{}]", text::list(&schedule.players)),
        "pairings": format!("{} in all ({})", schedule.pairings.len(), short(encode(&schedule.pairings)?)),
        "seed": schedule.seed,
        "openings": openings,
        "plain": schedule.adjusted_pairs == 0,
        "weights": format!("{weights:016x}"),
    });
    Ok(Manifest::new(JOB, settings))
}
