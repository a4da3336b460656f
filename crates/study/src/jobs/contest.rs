//! What matches and tournaments share.

use std::path::{Path, PathBuf};

use parlour_agents::Roster;
use parlour_core::{Error, Game, Player, Result, Spec, text};
use parlour_eval::{Adjudicator, Conditions, Extras, Opening, Openings};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_records::{ListedOpening, OpeningList};
use parlour_report::{Report, Section};
use parlour_storage::files::{self, FolderLock};
use serde_json::Value;

use super::recording::{self, play_recorded};

const GROUP: &str = "checkpoints";
const DEFAULT_GROUP_SIZE: usize = 8;

/// What the specs of a match and of a tournament both say, not yet checked. Each has these keys as its own fields,
/// since serde cannot name a faulty key of a flattened struct.
pub(super) struct Shared<'a> {
    pub games: u64,
    pub seed: u64,
    pub openings: Option<&'a str>,
    pub record: Option<&'a Path>,
    pub adjudicate: Option<&'a Path>,
    pub out: Option<&'a Path>,
    pub resume: bool,
}

/// A match or a tournament that is ready to be played.
pub(super) struct Contest<G: Game> {
    game: G,
    pub conditions: Conditions,
    pub sources: Sources,
    record: Option<PathBuf>,
    adjudicator: Option<Adjudicator<G>>,
    resume: bool,
}

impl Shared<'_> {
    pub fn check<G: Roster>(self, game: &G, players: &[Player<G>], context: &Context) -> Result<Contest<G>> {
        let mut conditions = Conditions::new(self.games, self.seed);
        conditions.folder = self.out.map(Path::to_owned);
        conditions.distribute = !players.iter().any(|player| context.is_host_agent(player.spec()));
        let mut sources = Sources::of(game, players).and_local_files(self.adjudicate);
        if let Some(typed) = self.openings {
            let found = find_openings(game, typed, context).map_err(|error| error.about("openings"))?;
            found.check(game).map_err(|error| error.about("openings"))?;
            sources.files.extend(matches!(found, Openings::Listed(_)).then(|| typed.into()));
            conditions.openings = Some(found);
        }
        conditions.check()?;
        recording::check(self.record, game)?;
        Ok(Contest {
            game: game.clone(),
            conditions,
            sources,
            record: self.record.map(Path::to_owned),
            adjudicator: self.adjudicate.map(|folder| adjudicator(game, folder.to_owned())).transpose()?,
            resume: self.resume,
        })
    }
}

impl<G: Game> Contest<G> {
    /// Calls `play` with what records and adjudicates its games, and with a context that knows of `--resume`.
    pub fn play<R>(
        &self,
        context: &Context,
        play: impl FnOnce(&G, &Conditions, Extras<'_, G>, &Context) -> Result<R>,
    ) -> Result<R> {
        let Self { game, conditions, record, adjudicator, resume, .. } = self;
        let play = |extras: Extras<'_, G>| play(game, conditions, extras, &context.resuming(*resume));
        play_recorded(game, (record.as_deref(), conditions.seed), adjudicator.clone(), context, play)
    }
}

/// The endgame tables in `folder`, to end games with.
pub(crate) fn adjudicator<G: Roster>(game: &G, folder: PathBuf) -> Result<Adjudicator<G>> {
    Ok(Adjudicator { probe: game.oracle(&folder).map_err(|error| error.about("adjudicate"))?, folder })
}

fn find_openings<G: Game>(game: &G, typed: &str, context: &Context) -> Result<Openings> {
    let named =
        [("three-move", Openings::ThreeMove), ("start", Openings::Start), ("varied", Openings::Varied)];
    let names = named.each_ref().map(|(name, _)| *name);
    if let Some((_, openings)) = named.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(typed)) {
        return Ok(openings);
    }
    if !typed.contains(['.', '/', '\\']) && !Path::new(typed).exists() {
        return Err(Error::usage(format!("{}, or a file", text::unknown("openings", typed, &names))));
    }
    let written = |opening: ListedOpening<G>| Opening {
        start: Some(game.write_start(&opening.start)),
        moves: opening.moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
    };
    let list = OpeningList::read(game, Path::new(typed))?;
    list.warnings.iter().for_each(|warning| context.warn(warning));
    Ok(Openings::Listed(list.openings.into_iter().map(written).collect()))
}

/// Writes `result.json`, the tables, the plots and `report.html` if there is a folder, and returns the last.
pub(super) fn write_report(
    title: &str,
    section: Section,
    json: &Value,
    conditions: &Conditions,
) -> Result<Option<PathBuf>> {
    let Some(folder) = &conditions.folder else { return Ok(None) };
    let _lock = FolderLock::acquire(folder)?;
    let mut settings = format!("game = {}\ngames = {}\n", json["game"], conditions.games);
    settings += &format!("openings = {}\n", json["openings"]);
    if conditions.series.is_some() {
        settings += &format!("to = {}\nstanding = {}\n", json["to"], json["standing"]);
    }
    settings.extend(
        conditions
            .sprt
            .map(|test| format!("sprt = {:?}\nsprt_model = {}\n", test.bounds(), json["sprt_model"])),
    );
    files::write(&folder.join("result.json"), format!("{json:#}\n"))?;
    Report { title, seed: conditions.seed, settings: &settings, sections: &[section] }.write(folder).map(Some)
}

/// The agent as typed, or a net for each of a group's checkpoints, evenly spaced from the first to the last.
pub(super) fn entrants(typed: &str, context: &Context) -> Result<Vec<String>> {
    let Some(spec) = typed.parse::<Spec>().ok().filter(|spec| spec.name() == GROUP) else {
        return Ok(vec![typed.to_owned()]);
    };
    let no_path =
        || Error::usage(format!("{GROUP} needs a training run's folder, as in {GROUP}:path=runs/first"));
    let saved = checkpoints(Path::new(spec.text("path").ok_or_else(no_path)?), context)?;
    let count = spec.number("most", 2..=200)?.unwrap_or(DEFAULT_GROUP_SIZE).min(saved.len());
    let is_for_net = |option: &&str| {
        let key = option.split('=').next().unwrap_or_default().trim().to_lowercase();
        !["path", "most", ""].contains(&key.as_str())
    };
    let options = typed.split_once(':').unwrap_or_default().1.split(',').filter(is_for_net);
    let options: String = options.flat_map(|option| [",", option]).collect();
    let chosen = (0..count).map(|place| &saved[place * (saved.len() - 1) / (count - 1).max(1)]);
    // With slashes, which Windows also takes, a checkpoint has the same name on every system.
    let written = |path: &PathBuf| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Ok(chosen.map(|path| format!("net:path={}{options}", written(path))).collect())
}

/// The weights files of a run, or of its folder of checkpoints, oldest first.
fn checkpoints(run: &Path, context: &Context) -> Result<Vec<PathBuf>> {
    // An experiment holds the checkpoints of its earlier steps in memory.
    let held: Vec<_> = context.files.keys().filter(|path| path.parent() == Some(run)).cloned().collect();
    if !held.is_empty() {
        return Ok(held);
    }
    let folder = Some(run.join(GROUP)).filter(|folder| folder.is_dir()).unwrap_or_else(|| run.to_owned());
    let entries = folder.read_dir().map_err(|cause| Error::file("read the run", run, cause))?;
    let is_weights = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "safetensors");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(is_weights).collect();
    paths.sort();
    match paths.is_empty() {
        true => {
            Err(Error::usage(format!("{} holds no checkpoints; give the --out of `train`", run.display())))
        }
        false => Ok(paths),
    }
}
