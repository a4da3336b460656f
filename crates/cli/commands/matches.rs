//! `parlour match`, and what it shares with `parlour tournament`.

use std::path::{Path, PathBuf};

use parlour_agents::{Roster, player};
use parlour_core::files::{self, FolderLock};
use parlour_core::{AnyGame, Context, Error, ErrorKind, Game, Player, Result, text, with_game};
use parlour_eval::{Conditions, MatchResult, Opening, Openings, Shard, play_match, record_match};
use parlour_records::{Format, Record, Writer, read_openings};
use parlour_report::{Report, Section};

use super::stats::Bounds;
use crate::Output;

#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Args {
    /// The game, such as draughts or dominoes:players=4
    game: String,
    /// The agent whose results are given
    a: String,
    /// Its opponent, which takes every other side
    b: String,
    /// The number of games, rounded up to whole pairs; with --sprt, the most
    #[arg(long, value_name = "N")]
    games: u64,
    /// A file of FENs, move lists or PDN, or three-move, start or varied [default: varied, unless a deal or an
    /// agent's lots vary the games]
    #[arg(long, value_name = "FILE|three-move")]
    openings: Option<String>,
    /// Write the games to a .pdn or .jsonl file, with .gz after it to compress them
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop as soon as a sequential test decides between a lead of ELO0 and one of ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Bounds>,
    /// Do not work out the score adjusted for luck in dominoes
    #[arg(long)]
    #[serde(default)]
    plain: bool,
    /// Keep the games and a report with plots in this folder; the same command goes on from them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of the deals, the openings and the agents
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    seed: u64,
}

pub(crate) fn check(args: &Args, context: &Context) -> Result<()> {
    with_game!(args.game.parse::<AnyGame>()?, game => prepare(&game, args, context).map(drop))
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    with_game!(args.game.parse::<AnyGame>()?, game => play(&game, args, context))
}

pub(crate) fn serve(payload: &[u8], context: &Context) -> Result<Vec<u8>> {
    let shard = Shard::decode(payload)?;
    with_game!(shard.game().parse::<AnyGame>()?, game => {
        shard.play(&game, |name| player(&game, name, context), context)
    })
}

fn prepare<G: Roster>(game: &G, args: &Args, context: &Context) -> Result<([Player<G>; 2], Conditions)> {
    let players = [player(game, &args.a, context)?, player(game, &args.b, context)?];
    let mut conditions = Conditions::new(args.games, args.seed);
    conditions.sprt = args.sprt.as_ref().map(Bounds::test).transpose()?;
    conditions.adjust = !args.plain;
    complete(&mut conditions, game, &players, args.openings.as_deref(), args.out.as_deref(), context)?;
    if let Some(record) = &args.record {
        Format::for_file(record, &game.to_string())?;
        let book = args.openings.as_ref().and_then(|openings| Path::new(openings).canonicalize().ok());
        if book.is_some() && book == record.canonicalize().ok() {
            return Err(Error::usage(format!(
                "the record would replace the openings in {}",
                record.display()
            )));
        }
    }
    Ok((players, conditions))
}

fn play<G: Roster>(game: &G, args: &Args, context: &Context) -> Result<Output> {
    let ([a, b], conditions) = prepare(game, args, context)?;
    let _lock = args.out.as_deref().map(FolderLock::acquire).transpose()?;
    let result = match &args.record {
        Some(path) => play_recorded(game, [&a, &b], &conditions, path, context)?,
        None => play_match(game, [&a, &b], &conditions, context)?,
    };
    let mut output = Output::of(result.json(), vec![result.section()]);
    if let Some(folder) = &args.out {
        let sections = [result.section().table(result.times())];
        write_report(folder, "A match", &sections, &conditions, &mut output)?;
    }
    Ok(output)
}

fn play_recorded<G: Game>(
    game: &G,
    players: [&Player<G>; 2],
    conditions: &Conditions,
    path: &Path,
    context: &Context,
) -> Result<MatchResult> {
    let (mut writer, mut written) = (Writer::create(path)?, false);
    let result = record_match(game, players, conditions, context, |played| {
        let mut record =
            Record::new(game, played.playing.start(), played.playing.history(), Some(played.outcome));
        record.agents = played.players.iter().map(ToString::to_string).collect();
        record.seed = Some(conditions.seed);
        record.fault = played.fault.map(|(seat, reason)| format!("{}: {reason}", played.players[seat]));
        record.tags.push(("Round".into(), played.number.to_string()));
        written = true;
        writer.write(&record)
    });
    // The games before an interruption are worth keeping.
    if written && result.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Interrupted) {
        writer.finish()?;
    }
    result
}

/// Checks and fills in the conditions that matches and tournaments have in common.
pub(super) fn complete<G: Game>(
    conditions: &mut Conditions,
    game: &G,
    players: &[Player<G>],
    openings: Option<&str>,
    out: Option<&Path>,
    context: &Context,
) -> Result<()> {
    conditions.openings = openings.map(|typed| find_openings(game, typed)).transpose()?;
    conditions.openings.iter().try_for_each(|openings| openings.check(game))?;
    conditions.folder = out.map(Path::to_owned);
    // A function of the calling program cannot be made from its name on another machine.
    conditions.distribute = !players.iter().any(|player| context.callbacks.contains_key(player.name()));
    conditions.check()
}

fn find_openings<G: Game>(game: &G, typed: &str) -> Result<Openings> {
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
    Ok(Openings::Listed(read_openings(game, Path::new(typed))?.into_iter().map(written).collect()))
}

/// Writes `result.json`, the tables, the plots and `report.html`, and tells the reader where they are.
pub(super) fn write_report(
    folder: &Path,
    title: &str,
    sections: &[Section],
    conditions: &Conditions,
    output: &mut Output,
) -> Result<()> {
    let mut settings = format!("game = {}\ngames = {}\n", output.json["game"], conditions.games);
    settings += &format!("openings = {}\n", output.json["openings"]);
    settings.extend(conditions.sprt.map(|test| format!("sprt = {:?}\n", test.bounds())));
    files::write(&folder.join("result.json"), format!("{:#}\n", output.json))?;
    let page = Report { title, seed: conditions.seed, settings: &settings, sections }.write(folder)?;
    output.text += &format!("\nReport: {}\n", page.display());
    Ok(())
}
