//! The dialogue: lines in, moves, rulings and boards out.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use parlour_core::text::{decode, list};
use parlour_core::{Context, Error, Result};
use parlour_records::{Format, Record, Writer};

use super::command::{self, Command};
use super::{Sitting, Terminal, draw};
use crate::action::Action;
use crate::scene::Scene;
use crate::table::Table;

const LONGEST_LINE: u64 = 4096;
/// Clears the screen and what has scrolled off it.
const CLEAR: &str = "\x1b[2J\x1b[3J\x1b[H";

fn check_new(path: &Path) -> Result<()> {
    match path.exists() {
        true => Err(Error::usage(format!("{} exists already; choose another name", path.display()))),
        false => Ok(()),
    }
}

fn write_records<'a>(path: &Path, records: impl IntoIterator<Item = &'a Record>) -> Result<()> {
    let mut writer = Writer::create(path)?;
    records.into_iter().try_for_each(|record| writer.write(record))?;
    writer.finish_replacing()
}

/// How much of the present game has been printed.
#[derive(Default)]
struct Told {
    number: u64,
    moves: usize,
    notices: usize,
    /// The board as it was last drawn.
    picture: String,
}

pub(super) struct Session<R, W> {
    terminal: Terminal,
    table: Table,
    input: R,
    /// Lines that end in a carriage return alone arrive several at a time.
    unread: VecDeque<String>,
    output: W,
    last_game: Option<u64>,
    told: Told,
    record: Option<PathBuf>,
    /// The finished games of the series, for `record`.
    earlier: Vec<Record>,
    /// The files that `save` made, and so may write again.
    saved: Vec<PathBuf>,
}

impl<R: BufRead, W: Write> Session<R, W> {
    /// Plays until the series or the input ends, and returns the table as it then stands.
    pub fn play(
        terminal: Terminal,
        sitting: &Sitting,
        input: R,
        output: W,
        context: &Context,
    ) -> Result<Table> {
        let table = sitting.table(context)?;
        let scene = table.scene();
        if let Some(path) = &sitting.record {
            Format::for_file(path, &scene.game)?;
            check_new(path)?;
        }
        let open_ended = terminal.interactive && scene.players.iter().any(|player| player.person);
        let games = sitting.games.or((!open_ended).then_some(1));
        let mut session = Self {
            terminal,
            table,
            input,
            unread: VecDeque::new(),
            output,
            last_game: games.map(|games| scene.number.saturating_add(games.saturating_sub(1))),
            told: Told::default(),
            record: sitting.record.clone(),
            earlier: Vec::new(),
            saved: Vec::new(),
        };
        session.run(context)?;
        Ok(session.table)
    }

    fn run(&mut self, context: &Context) -> Result<()> {
        let leaver = loop {
            context.check_stop()?;
            let scene = self.table.scene();
            self.tell(&scene)?;
            if let Some(thought) = self.table.agents_thought()? {
                self.table.conclude(thought.think())?;
                continue;
            }
            // Ctrl-C ends the program at once, so the record is written before each wait.
            self.keep_record()?;
            if scene.curtain && self.pass_the_screen(&scene)? {
                continue;
            }
            self.show(&scene)?;
            if self.table.is_settled() && self.last_game.is_some() {
                if self.last_game == Some(scene.number) {
                    return Ok(());
                }
                self.act(None, &Action::Next)?;
                continue;
            }
            let prompt = scene.turn.map_or("next, or quit", |player| &scene.players[player].name);
            let Some(line) = self.read(&format!("{prompt}> "))? else { break None };
            let (player, line) = command::speaker(&line, &scene.players);
            let done = match command::parse(line) {
                _ if line.is_empty() => Ok(()),
                Ok(Command::Quit) => break player,
                Ok(Command::Act(Action::Next))
                    if scene.turn.is_none() && self.last_game == Some(scene.number) =>
                {
                    break None;
                }
                command => command.and_then(|command| self.obey(command, player, &scene)),
            };
            if let Err(refusal) = done {
                self.say(&self.terminal.paint("31", &format!("Refused: {refusal}")))?;
            }
        };
        let over = self.table.outcome().is_some();
        self.table.leave(leaver);
        let scene = self.table.scene();
        self.tell(&scene)?;
        if !over {
            self.say(&format!(
                "{}\n{}",
                scene.result.as_deref().unwrap_or("The game is left unfinished."),
                draw::score(&scene)
            ))?;
        }
        self.keep_record()
    }

    fn obey(&mut self, command: Command, player: Option<usize>, scene: &Scene) -> Result<()> {
        match command {
            Command::Act(action) => self.act(player, &action),
            Command::Moves if scene.turn.is_none() => Err(Error::usage("the game is over")),
            Command::Moves => self.say(&format!("Legal moves: {}", list(scene.board.legal()))),
            Command::Board => self.say(&self.terminal.draw(scene)),
            Command::Score => self.say(&draw::score(scene)),
            Command::Help => self.say(command::HELP),
            Command::Why => {
                let none = || {
                    Error::usage("reasons are given in friendly draughts, after a search among several moves")
                };
                self.say(&draw::opinions(scene.reason.as_ref().ok_or_else(none)?))
            }
            Command::Save(path) => {
                if !self.saved.contains(&path) {
                    check_new(&path)?;
                }
                write_records(&path, [&self.table.record()?])?;
                self.say(&format!("Saved. Take it up with: parlour play --resume {}", path.display()))?;
                self.saved.push(path);
                Ok(())
            }
            Command::Quit => Ok(()),
        }
    }

    fn act(&mut self, player: Option<usize>, action: &Action) -> Result<()> {
        let finished =
            (*action == Action::Next && self.record.is_some()).then(|| self.table.record()).transpose()?;
        let thought = self.table.act(player, action)?;
        self.earlier.extend(finished);
        let Some(thought) = thought else { return Ok(()) };
        self.table.conclude(thought.think())?;
        let hint = self.table.scene().hint;
        hint.iter().try_for_each(|hint| self.say(&format!("Hint: {}\n{}", hint.best, draw::opinions(hint))))
    }

    /// Has the next person take up their hand. Returns false if there is a line to obey first, or none.
    fn pass_the_screen(&mut self, scene: &Scene) -> Result<bool> {
        if self.terminal.interactive {
            let name = scene.turn.map_or("", |player| &scene.players[player].name);
            let latest =
                |lines: Vec<String>| lines[lines.len().saturating_sub(scene.players.len())..].concat();
            let moves =
                scene.moves.iter().map(|ply| format!("{}: {}\n", scene.players[ply.player].name, ply.text));
            let rulings = scene.notices.iter().map(|notice| format!("{notice}\n"));
            let story = latest(rulings.collect()) + &latest(moves.collect());
            self.say(&format!("{CLEAR}{story}\n{}\n", self.terminal.draw(scene)))?;
            if self.read(&format!("Pass the screen to {name}, and press Enter. "))?.is_none() {
                return Ok(false);
            }
        }
        self.table.act(None, &Action::Look).map(|_| true)
    }

    /// Prints the moves and the rulings that are new.
    fn tell(&mut self, scene: &Scene) -> Result<()> {
        if self.told.number != scene.number {
            let first = self.told.number == 0;
            self.told = Told { number: scene.number, ..Told::default() };
            let manner = if scene.laws { "under the laws" } else { "friendly" };
            let title =
                self.terminal.paint("1", &format!("Game {}: {}, {manner}.", scene.number, scene.game));
            self.say(&if first { format!("{title} Type a move, or `help`.") } else { format!("\n{title}") })?;
        }
        for ply in scene.moves.iter().skip(self.told.moves) {
            self.say(&format!("{}: {}", scene.players[ply.player].name, ply.text))?;
        }
        for notice in scene.notices.iter().skip(self.told.notices) {
            self.say(&self.terminal.paint("33", &notice.to_string()))?;
        }
        (self.told.moves, self.told.notices) = (scene.moves.len(), scene.notices.len());
        Ok(())
    }

    /// Draws the table if it has changed, with the result or a word on what is due.
    fn show(&mut self, scene: &Scene) -> Result<()> {
        let legal = scene.board.legal();
        let note = match &scene.result {
            Some(result) => format!("\n{}\n{}", self.terminal.paint("1", result), draw::score(scene)),
            None if legal == ["pass"] => "\nYou can't go: type pass.".into(),
            None if legal.contains(&"stand") => format!("\nAnswer the neglected capture: {}", list(legal)),
            None => String::new(),
        };
        let picture = format!("\n{}\n{note}", self.terminal.draw(scene));
        if picture != self.told.picture {
            self.say(&picture)?;
            self.told.picture = picture;
        }
        Ok(())
    }

    fn keep_record(&self) -> Result<()> {
        let Some(path) = &self.record else { return Ok(()) };
        write_records(path, self.earlier.iter().chain([&self.table.record()?]))
    }

    fn say(&mut self, text: &str) -> Result<()> {
        self.write(&format!("{text}\n"))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        match self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush()) {
            // Nobody is reading, but the input may still hold moves to record.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::failure(format!("cannot write: {cause}")))
            }
            _ => Ok(()),
        }
    }

    /// The next line, or `None` at the end of the input.
    fn read(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.terminal.interactive {
            self.write(prompt)?;
        }
        if let Some(line) = self.unread.pop_front() {
            return Ok(Some(line));
        }
        let mut bytes = Vec::new();
        let read = self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
        let length = read.map_err(|cause| Error::failure(format!("cannot read the input: {cause}")))?;
        if length as u64 == LONGEST_LINE {
            return Err(Error::failure(format!(
                "a line of the input is over the limit of {LONGEST_LINE} bytes"
            )));
        }
        // Without its zero bytes and its byte order mark, a line of UTF-16 is as plain as any other.
        bytes.retain(|byte| !matches!(byte, 0 | 0xfe | 0xff));
        self.unread = decode(&bytes).lines().map(|line| line.trim().to_owned()).collect();
        Ok(self.unread.pop_front())
    }
}
