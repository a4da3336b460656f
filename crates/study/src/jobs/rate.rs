//! Rating the players of recorded games.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parlour_core::text::{list, quote, thousands};
use parlour_core::{Error, Result};
use parlour_eval::{Rated, Scoresheet};
use parlour_jobs::Context;
use parlour_records::Record;
use parlour_report::{Axis, Categories, Cell, Section, Table};
use serde_json::{Value, json};

use super::replay::read_games;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

const LISTED_PROBLEMS: u64 = 10;
const LISTED_UNLINKED: usize = 10;
const PLOTTED_PLAYERS: usize = 30;

/// Rate the players of recorded games
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RateSpec {
    /// PDN or JSON Lines files of one game, gzipped or not, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Fix this player's rating at ELO, or at 0 [default: the mean rating is 0]
    #[arg(long, value_name = "NAME[=ELO]")]
    pub anchor: Option<String>,
}

/// The ratings that recorded games give.
#[non_exhaustive]
pub struct RateResult {
    /// The players, best first.
    pub ratings: Vec<Rated>,
    /// The names of those whom no chain of games links to them.
    pub unlinked: Vec<String>,
    game: String,
    /// The games that were left out, by the reason.
    skipped: BTreeMap<&'static str, u64>,
}

#[derive(Default)]
struct Reading {
    sheet: Scoresheet,
    game: Option<String>,
    skipped: BTreeMap<&'static str, u64>,
    problems: u64,
    used: u64,
}

impl Job for RateSpec {
    type Result = RateResult;
    const NAME: &str = "rate";

    fn prepare(&self, games: &Registry, _context: &Context) -> Result<Prepared<RateResult>> {
        if self.files.is_empty() {
            return Err(Error::usage("rate needs a file of games").about("files"));
        }
        let (spec, games) = (self.clone(), games.clone());
        Ok(Prepared::new([self.files.clone(), Vec::new()], move |context| spec.rate(&games, context)))
    }
}

impl RateSpec {
    fn rate(&self, games: &Registry, context: &Context) -> Result<RateResult> {
        let mut reading = Reading::default();
        self.files.iter().try_for_each(|path| reading.add_file(path, games, context))?;
        let Reading { sheet, game, skipped, problems, used } = reading;
        if problems > LISTED_PROBLEMS {
            context.warn(&format!(
                "and {} more; `parlour replay` lists them",
                thousands(problems - LISTED_PROBLEMS)
            ));
        }
        if used == 0 {
            let why = if skipped.is_empty() { "the files hold none".into() } else { reasons(&skipped) };
            return Err(Error::failure(format!("no game can be rated: {why}")));
        }
        let [ratings, unlinked] = sheet.rate(self.anchor.as_deref())?;
        let unlinked = unlinked.into_iter().map(|player| player.name).collect();
        Ok(RateResult { ratings, unlinked, game: game.unwrap_or_default(), skipped })
    }
}

impl Reading {
    fn add_file(&mut self, path: &Path, games: &Registry, context: &Context) -> Result<()> {
        for entry in read_games(path, games)? {
            context.check_stop()?;
            for problem in entry.warnings.iter().chain(entry.record.as_ref().err()) {
                self.problems += 1;
                if self.problems <= LISTED_PROBLEMS {
                    context.warn(&format!("{}: {problem}", path.display()));
                }
            }
            let unused = match entry.record {
                Ok(record) => self.add(&record).map_err(|error| error.at(path.display()))?,
                Err(_) => Some("faulty"),
            };
            match unused {
                Some(reason) => *self.skipped.entry(reason).or_default() += 1,
                None => self.used += 1,
            }
        }
        Ok(())
    }

    /// Returns the reason why the game cannot be used, if there is one.
    fn add(&mut self, record: &Record) -> Result<Option<&'static str>> {
        let names: Vec<_> = record.agents.iter().map(|name| name.trim()).collect();
        let Some(outcome) = record.outcome() else { return Ok(Some("unfinished")) };
        if names.is_empty() || names.iter().any(|name| ["", "?", "-"].contains(name)) {
            return Ok(Some("unnamed"));
        }
        let game = self.game.get_or_insert_with(|| record.game.clone());
        if *game != record.game {
            let [first, other] = [game, &record.game].map(|game| quote(game));
            return Err(Error::usage(format!("games of {other} cannot be rated with those of {first}")));
        }
        let is_at_fault =
            |name: &&str| record.fault.as_ref().is_some_and(|fault| fault.starts_with(&format!("{name}: ")));
        let seats: Vec<_> =
            names.iter().enumerate().map(|(seat, &name)| (name, outcome.verdict(seat))).collect();
        Ok((!self.sheet.add(&seats, names.iter().copied().find(is_at_fault))).then_some("not_two_players"))
    }
}

fn reasons(skipped: &BTreeMap<&str, u64>) -> String {
    list(skipped.iter().map(|(&reason, &games)| {
        let reason = match reason {
            "faulty" => "with a fault",
            "unfinished" => "with no result",
            "unnamed" => "with a player's name missing",
            _ => "not between two players",
        };
        format!("{} {reason}", thousands(games))
    }))
}

impl RateResult {
    fn games(&self) -> u64 {
        self.ratings.iter().map(|player| player.games).sum::<u64>() / 2
    }

    fn section(&self) -> Section {
        // A name from a file may hold a terminal's control codes.
        let shown = |name: &str| name.replace(char::is_control, "\u{fffd}");
        let mut table = Table::new("Standings", ["Rank", "Player", "Elo", "Games", "Score"]);
        for (rank, Rated { name, elo, games, points, .. }) in (1..).zip(&self.ratings) {
            let score = Cell::percent(points / *games as f64);
            table.row([
                Cell::count(rank),
                shown(name).into(),
                Cell::number(*elo, 0),
                Cell::count(*games),
                score,
            ]);
        }
        let mut section = Section::new(format!("Ratings at {}", self.game))
            .figure("Games", thousands(self.games()))
            .table(table);
        if !self.skipped.is_empty() {
            section = section.paragraph(format!("Games left out: {}.", reasons(&self.skipped)));
        }
        if !self.unlinked.is_empty() {
            let (count, names) = (self.unlinked.len(), self.unlinked.iter().take(LISTED_UNLINKED));
            let more = if count > LISTED_UNLINKED { " and others" } else { "" };
            section = section.paragraph(format!(
                "No chain of games links {count} players to these, so they have no rating: {}{more}.",
                list(names.map(|name| quote(name)))
            ));
        }
        let best = self.ratings.iter().take(PLOTTED_PLAYERS).map(|player| (shown(&player.name), player.elo));
        section.plot(Categories::points("Ratings", Axis::number("Elo"), best))
    }
}

impl Present for RateResult {
    fn output(&self) -> Output {
        let rating = |Rated { name, elo, games, points, faults, .. }: &Rated| {
            json!({
                "agent": name, "elo": elo.value + 0.0, "elo_ci": [elo.low, elo.high],
                "games": games, "score": points / *games as f64, "faults": faults,
            })
        };
        let json = json!({
            "game": self.game, "games": self.games(), "ratings": self.ratings.iter().map(rating).collect::<Value>(),
            "skipped": self.skipped, "unlinked": self.unlinked,
        });
        Output::of(json, vec![self.section()])
    }
}
