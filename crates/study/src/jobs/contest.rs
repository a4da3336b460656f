//! What matches and tournaments share.

use std::path::{Path, PathBuf};

use parlour_agents::Roster;
use parlour_core::{Error, Game, Player, Result, Spec, text};
use parlour_eval::{Adjudicator, Conditions, Extras, Opening, Openings};
use parlour_jobs::Context;
use parlour_records::OpeningList;
use parlour_report::{Report, Section};
use parlour_storage::files::{self, FolderLock};
use serde_json::Value;

use super::recording::{self, play_recorded};

const GROUP: &str = "checkpoints";
const DEFAULT_GROUP_SIZE: usize = 8;

/// Declares the spec of a match or a tournament: its own fields, and then those that both have. A flattened struct
/// would do for clap, but serde could then neither refuse an unknown key nor name a faulty one.
macro_rules! contest_spec {
    ($(#[$about:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            /// The game, such as draughts or dominoes:players=4
            pub game: String,
            $($own)*
            /// A file of FENs, move lists or PDN, or three-move, start or varied [default: varied, unless there is a
            /// deal or an agent moves at random]
            #[arg(long, value_name = "FILE|three-move")]
            pub openings: Option<String>,
            /// Write the games to a .pdn or .jsonl file, with .gz after it to compress them
            #[arg(long, value_name = "FILE")]
            pub record: Option<std::path::PathBuf>,
            /// End a game as soon as it reaches the endgame tables in this folder
            #[arg(long, value_name = "DIR")]
            pub adjudicate: Option<std::path::PathBuf>,
            /// Keep the games and a report with plots in this folder; the same command resumes from them
            #[arg(long, value_name = "DIR")]
            pub out: Option<std::path::PathBuf>,
            /// The seed of the deals, the openings and the agents
            #[arg(long, value_name = "N", default_value_t = 0)]
            #[serde(default)]
            pub seed: u64,
        }

        impl $name {
            fn shared(&self) -> $crate::jobs::contest::Shared<'_> {
                let mut conditions = parlour_eval::Conditions::new(self.games, self.seed);
                conditions.folder = self.out.clone();
                $crate::jobs::contest::Shared {
                    conditions,
                    openings: self.openings.as_deref(),
                    record: self.record.clone(),
                    adjudicate: self.adjudicate.clone(),
                }
            }
        }
    };
}
pub(super) use contest_spec;

/// What the specs of a match and of a tournament both say, not yet checked.
pub(super) struct Shared<'a> {
    pub conditions: Conditions,
    pub openings: Option<&'a str>,
    pub record: Option<PathBuf>,
    pub adjudicate: Option<PathBuf>,
}

/// A match or a tournament that is ready to be played.
pub(super) struct Contest<G: Game> {
    game: G,
    pub conditions: Conditions,
    record: Option<PathBuf>,
    adjudicator: Option<Adjudicator<G>>,
}

impl Shared<'_> {
    /// Also returns the files and the local files that the games depend on.
    pub fn check<G: Roster>(
        self,
        game: &G,
        players: &[Player<G>],
        context: &Context,
    ) -> Result<(Contest<G>, [Vec<PathBuf>; 2])> {
        let Self { mut conditions, openings, record, adjudicate } = self;
        let [mut files, mut local_files] = Player::all_files(players);
        if let Some(typed) = openings {
            let found =
                find_openings(game, typed, context).and_then(|found| found.check(game).map(|()| found));
            let found = conditions.openings.insert(found.map_err(|error| error.about("openings"))?);
            files.extend(matches!(found, Openings::Listed(_)).then(|| typed.into()));
        }
        conditions.distribute = !players.iter().any(|player| context.is_host_agent(player.spec()));
        conditions.check()?;
        recording::check(record.as_deref(), game)?;
        local_files.extend(adjudicate.clone());
        let adjudicator = adjudicate.map(|folder| adjudicator(game, folder)).transpose()?;
        Ok((Contest { game: game.clone(), conditions, record, adjudicator }, [files, local_files]))
    }
}

impl<G: Game> Contest<G> {
    /// Calls `play` with what records and adjudicates its games.
    pub fn play<R>(
        &mut self,
        context: &Context,
        play: impl FnOnce(&G, &Conditions, Extras<'_, G>) -> Result<R>,
    ) -> Result<R> {
        let Self { game, conditions, record, adjudicator } = self;
        let play = |extras: Extras<'_, G>| play(game, conditions, extras);
        play_recorded(game, (record.as_deref(), conditions.seed), adjudicator.take(), context, play)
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
    let written = |opening: parlour_records::Opening<G>| Opening {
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
