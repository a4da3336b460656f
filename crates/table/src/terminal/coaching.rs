//! The coach in a terminal, or through a pipe.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use parlour_core::dominoes::Role;
use parlour_core::text::{list, unknown};
use parlour_core::{Error, Result, Seat};
use parlour_jobs::Context;
use parlour_records::{Format, Reader, Unchecked};
use serde_json::{Value, json};

use super::draw::Terminal;
use super::input::Input;
use super::recorder::{check_new, write_records};
use super::screen::Screen;
use crate::coach::{Counsel, ENTRIES, RealGame, Scene, Setup};

const HELP: &str = "\
Type each move as it is made: 6-4, with the 6 against the line; pass; or draw. For a draw of yours, type its tile.
  undo            take back the last entry         moves       the moves so far, with their numbers
  fix 5 6-3       correct move 5                   where       each unseen tile's chances
  insert 5 pass   add a move before move 5         review      your mistakes so far
  drop 5, back 5  remove move 5, or all from it    next        start the next game
  hand TILES      correct the hand as dealt        save FILE   keep the games in a new .jsonl file
  leader WHO      correct who led                  scores A,B  set the scores, your side's first
  show WHO TILES  tiles that are left at the end   rules GAME  correct the rules
WHO is me, after, partner, opposite, before or opponent. `quit` leaves.";
const COMMANDS: [&str; 7] = ["moves", "where", "review", "next", "save", "help", "quit"];

/// The game at a real table that the coach is to follow.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct CoachOptions {
    /// The game, with any options [default: dominoes:rules=partnership]
    pub game: Option<String>,
    /// The tiles that you were dealt, such as 6-6,6-2,5-4,4-1,3-3,3-0,2-0 [default: the coach asks]
    #[arg(long, value_name = "TILES")]
    pub hand: Option<String>,
    /// How many players move before you; 0 leads [default: the coach asks]
    #[arg(long, value_name = "K")]
    pub seat: Option<Seat>,
    /// The moves so far, passes and draws included. Your own draws name their tiles, as in draw:6-4
    #[arg(long)]
    pub moves: Option<String>,
    /// The score that wins the series, by whose chances your moves are then ranked [default: 100 with --scores]
    #[arg(long, value_name = "N")]
    pub to: Option<u32>,
    /// The scores so far: your side's, and then the others' in the order of play
    #[arg(long, value_name = "US,THEM", allow_hyphen_values = true)]
    pub scores: Option<String>,
    /// Go on with the last game of a file that the coach wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "hand", "seat", "to", "scores"])]
    pub resume: Option<PathBuf>,
    /// Keep the games in a new .jsonl file, as they are entered
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl CoachOptions {
    fn setup(&self) -> Result<Setup> {
        let game = self.game.clone().unwrap_or_else(|| "dominoes:rules=partnership".into());
        let hand = self.hand.clone().unwrap_or_default();
        let setup = Setup { game, seat: self.seat.unwrap_or(0), hand, to: self.to, scores: Vec::new() };
        setup.series()?;
        self.scores.as_ref().map_or(Ok(setup.clone()), |scores| setup.with_scores(scores))
    }
}

impl Terminal {
    /// Coaches until the input ends, and returns the last game as a JSON object.
    pub fn coach(
        self,
        options: &CoachOptions,
        input: impl BufRead,
        output: impl Write,
        context: &Context,
    ) -> Result<Value> {
        let (input, screen) = (Input::new(input), Screen::new(output));
        let mut coaching =
            Coaching { terminal: self, input, screen, context, earlier: Vec::new(), files: Vec::new() };
        options.record.iter().try_for_each(|path| coaching.claim(path))?;
        let begun = match &options.resume {
            Some(path) => {
                let games = Reader::from_file(path, Unchecked).map(RealGame::all_in)?;
                coaching.earlier = games.map_err(|error| error.at(path.display()))?;
                coaching.earlier.pop()
            }
            None => coaching.begin(options.setup()?, options.seat.is_none())?,
        };
        let game = begun
            .ok_or_else(|| Error::usage("the coach needs your hand and your seat; give --hand and --seat"))?;
        let game =
            options.moves.as_ref().map_or(Ok(game.clone()), |moves| game.enter(moves).map(|new| new.game))?;
        coaching.follow(game)
    }
}

struct Coaching<'a, R, W> {
    terminal: Terminal,
    input: Input<R>,
    screen: Screen<W>,
    context: &'a Context,
    /// The games before the present one.
    earlier: Vec<RealGame>,
    /// The files in which all the games are kept.
    files: Vec<PathBuf>,
}

impl<R: BufRead, W: Write> Coaching<'_, R, W> {
    /// Asks for what `setup` lacks. There is no game if the input ends first.
    fn begin(&mut self, mut setup: Setup, asks_leader: bool) -> Result<Option<RealGame>> {
        let rules = setup.rules()?;
        if asks_leader {
            let others = (1..rules.players()).map(|seat| Role::of(&rules, 0, seat).label.to_lowercase());
            let question = format!("Who leads: me, {}?", list(others).replace(" you", ""));
            let Some(led) = self.ask(&question, |line| setup.led_by(line))? else { return Ok(None) };
            setup = led;
        }
        let dealt = |hand: &str| {
            RealGame::new(&Setup { hand: hand.into(), ..setup.clone() }, &[]).map(|(game, _)| game)
        };
        if !setup.hand.is_empty() {
            return dealt(&setup.hand).map(Some);
        }
        self.ask(
            &format!("Which {} tiles were you dealt? Type them as in 6-4 3-3.", rules.hand_size()),
            dealt,
        )
    }

    /// Repeats a `question` until it gets an answer, or the person leaves.
    fn ask<T>(&mut self, question: &str, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        loop {
            self.say(question)?;
            match self.read()?.map(|line| read(&line)).transpose() {
                Err(refusal) => self.refuse(&refusal)?,
                answer => return answer,
            }
        }
    }

    fn follow(&mut self, mut game: RealGame) -> Result<Value> {
        self.say(&format!("Coaching {}. Type each move as it is made, or `help`.", game.setup().game))?;
        // The game before each entry, so that `undo` also takes back a correction.
        let mut before = Vec::new();
        let mut shown = self.show(&game, &Shown::default())?;
        while let Some(line) = self.read()? {
            let changed = match line.to_lowercase().as_str() {
                "undo" if !before.is_empty() => Ok(before.pop()),
                "next" => {
                    let Some(next) = self.begin_next(&game)? else { break };
                    self.earlier.push(game.clone());
                    before.clear();
                    Ok(Some(next))
                }
                "undo" => self.obey(&line, &game, &shown),
                _ => self
                    .obey(&line, &game, &shown)
                    .inspect(|new| before.extend(new.as_ref().map(|_| game.clone()))),
            };
            match changed {
                Ok(Some(new)) => {
                    game = new;
                    shown = self.show(&game, &shown)?;
                }
                Ok(None) => {}
                Err(refusal) => self.refuse(&refusal)?,
            }
        }
        let (setup, record) = (game.setup(), game.record());
        Ok(json!({
            "game": setup.game,
            "seat": setup.seat,
            "hand": setup.hand,
            "moves": record.moves,
            "result": game.scene().result,
            "advice": shown.counsel,
            "review": shown.review,
        }))
    }

    fn begin_next(&mut self, game: &RealGame) -> Result<Option<RealGame>> {
        let Scene { next, prompt, .. } = game.scene();
        if next.to.is_some() && !prompt.is_empty() {
            self.say("That game's score is not known, so it is not added. `scores A,B` sets the scores.")?;
        }
        self.begin(next, true)
    }

    /// Does a command, or gives the game after an entry.
    fn obey(&mut self, line: &str, game: &RealGame, shown: &Shown) -> Result<Option<RealGame>> {
        let word = line.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
        let text = match word.as_str() {
            "help" => HELP.into(),
            "moves" => {
                let plies = (1..).zip(game.scene().moves);
                Vec::from_iter(plies.map(|(number, ply)| format!("{number:>3}  {:<12}{}", ply.who, ply.text)))
                    .join("\n")
            }
            "where" => unseen_table(
                &game.scene(),
                shown.counsel.as_ref().ok_or_else(|| Error::usage("the game is over"))?,
            ),
            "review" => game.review(self.context)?.join("\n"),
            "save" => {
                let path = Path::new(line[word.len()..].trim().trim_matches(['"', '\'']));
                self.claim(path)?;
                self.keep(game).inspect_err(|_| self.files.retain(|file| file != path))?;
                format!(
                    "Saved, and kept up to date. Go on from it with: parlour coach --resume {}",
                    path.display()
                )
            }
            _ if word.is_empty() || ENTRIES.contains(&word.as_str()) => {
                let change = game.enter(line)?;
                change
                    .note
                    .iter()
                    .try_for_each(|note| self.say(&self.terminal.paint("33", &format!("Note: {note}"))))?;
                return Ok(Some(change.game));
            }
            _ => return Err(unknown("command", &word, &[&ENTRIES[..], &COMMANDS].concat())),
        };
        self.say(&text).map(|()| None)
    }

    /// Takes a new file to keep the games in.
    fn claim(&mut self, path: &Path) -> Result<()> {
        if path.as_os_str().is_empty() {
            return Err(Error::usage("name the file, as in `save games.jsonl`"));
        } else if !self.files.iter().any(|file| file == path) {
            Format::for_file(path, "dominoes")?;
            check_new(path)?;
            self.files.push(path.to_owned());
        }
        Ok(())
    }

    fn keep(&self, game: &RealGame) -> Result<()> {
        let records: Vec<_> = self.earlier.iter().chain([game]).map(RealGame::record).collect();
        self.files.iter().try_for_each(|path| write_records(path, &records))
    }

    /// Keeps the game, and shows it with its advice or its review.
    fn show(&mut self, game: &RealGame, last: &Shown) -> Result<Shown> {
        self.keep(game)?;
        let scene = game.scene();
        self.say(&self.draw(&scene))?;
        let mut shown = Shown { moves: game.moves(), ..Shown::default() };
        let mut lines = Vec::new();
        if let Some(result) = &scene.result {
            self.say(&self.terminal.paint("1", result))?;
            // Tiles that are shown change no mark.
            let known = last.review.clone().filter(|_| last.moves == shown.moves);
            let review = known.map_or_else(|| game.review(self.context), Ok)?;
            lines.extend(review.iter().cloned());
            lines.push("Type `save FILE` to keep the game, `next` for another, or `quit`.".into());
            shown.review = Some(review);
        } else {
            lines = self.advice(shown.counsel.insert(game.counsel(self.context)?));
        }
        lines.extend((!scene.prompt.is_empty()).then_some(scene.prompt));
        self.say(&lines.join("\n")).map(|()| shown)
    }

    fn draw(&self, scene: &Scene) -> String {
        let mut lines = vec![String::new(), self.terminal.draw_line(&scene.line)];
        for seat in &scene.seats {
            let seen = seat.tiles.iter().map(|name| self.terminal.tile(name));
            let tiles = seen.chain((seat.tiles.len()..seat.count).map(|_| "[###]".into()));
            lines.push(format!("  {:<12}{}", seat.label, Vec::from_iter(tiles).join(" ")));
        }
        lines.extend(scene.boneyard.map(|left| format!("  {:<12}{left} left", "Boneyard")));
        lines.extend(scene.standing.iter().map(|standing| format!("  {standing}")));
        lines.join("\n") + "\n"
    }

    fn advice(&self, counsel: &Counsel) -> Vec<String> {
        let mut lines = counsel.whereabouts.clone();
        lines.push(counsel.chance.clone());
        lines.extend(
            (!counsel.qualifications.is_empty()).then(|| format!("Caution: {}.", counsel.qualifications)),
        );
        match &counsel.moves[..] {
            [] => {}
            [only] if matches!(only.written.as_str(), "pass" | "draw") => {}
            [only] => lines.push(self.terminal.paint("1", &format!("Play {}, your only move.", only.name))),
            [best, ..] => {
                lines.push(format!(
                    "{} {} after each move:",
                    self.terminal.paint("1", &format!("Play {}.", best.name)),
                    counsel.measure
                ));
                lines.extend(
                    counsel.moves.iter().map(|ranked| format!("  {:<19}{:>6}", ranked.name, ranked.figure)),
                );
            }
        }
        lines
    }

    fn refuse(&mut self, refusal: &Error) -> Result<()> {
        self.say(&self.terminal.paint("31", &format!("Refused: {refusal}")))
    }

    fn say(&mut self, text: &str) -> Result<()> {
        self.screen.write(&format!("{text}\n"))
    }

    /// The next line that is not empty, or `None` when the person leaves.
    fn read(&mut self) -> Result<Option<String>> {
        loop {
            self.context.check_stop()?;
            self.screen.write(if self.terminal.interactive { "> " } else { "" })?;
            let has_listener = !self.screen.is_closed || !self.files.is_empty();
            match self.input.line()?.filter(|_| has_listener) {
                Some(line) if line.is_empty() => {}
                line => {
                    return Ok(
                        line.filter(|line| !matches!(line.to_lowercase().as_str(), "quit" | "exit" | "q"))
                    );
                }
            }
        }
    }
}

/// What the coach has last said, and after which moves.
#[derive(Default)]
struct Shown {
    moves: Vec<String>,
    counsel: Option<Counsel>,
    review: Option<Vec<String>>,
}

fn unseen_table(scene: &Scene, counsel: &Counsel) -> String {
    let others = &scene.seats[1..];
    let mut table =
        format!("  Tile{}", String::from_iter(others.iter().map(|seat| format!("{:>12}", seat.label))));
    for unseen in counsel.unseen.as_array().into_iter().flatten() {
        table += &format!("\n  {:<4}", unseen["tile"].as_str().unwrap_or_default());
        for other in others {
            table += &format!("{:>11.0}%", 100.0 * unseen["seats"][other.seat].as_f64().unwrap_or(0.0));
        }
    }
    table
}
