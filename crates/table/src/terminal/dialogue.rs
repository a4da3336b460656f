//! The dialogue: lines in, moves, rulings and boards out.

use std::io::{BufRead, Write};
use std::path::PathBuf;

use parlour_core::text::list;
use parlour_core::{Error, Result};
use parlour_jobs::Context;

use super::command::{self, Command};
use super::draw::{self, Terminal};
use super::input::Input;
use super::options::PlayOptions;
use super::recorder::{Recorder, check_new, write_records};
use super::screen::Screen;
use crate::action::Action;
use crate::session::Session;
use crate::snapshot::Snapshot;

/// Clears the screen and what has scrolled off it.
const CLEAR: &str = "\x1b[2J\x1b[3J\x1b[H";

/// How much of the present game has been printed.
#[derive(Default)]
struct Printed {
    number: u64,
    moves: usize,
    notices: usize,
    /// The board as it was last drawn.
    picture: String,
}

pub(super) struct Dialogue<R, W> {
    terminal: Terminal,
    session: Session,
    input: Input<R>,
    screen: Screen<W>,
    last_game: Option<u64>,
    printed: Printed,
    recorder: Option<Recorder>,
    /// The files that `save` made, and so may write again.
    saved: Vec<PathBuf>,
}

impl<R: BufRead, W: Write> Dialogue<R, W> {
    /// Plays until the series or the input ends, and returns the session as it then stands.
    pub fn play(
        terminal: Terminal,
        options: &PlayOptions,
        input: R,
        output: W,
        context: &Context,
    ) -> Result<Session> {
        let session = options.session(context)?;
        let snapshot = session.snapshot();
        let recorder = options.record.as_ref().map(|path| Recorder::new(path, &snapshot.game)).transpose()?;
        let open_ended = terminal.interactive && snapshot.players.iter().any(|player| player.person);
        let games =
            options.games.or((!open_ended).then_some(if snapshot.target.is_some() { u64::MAX } else { 1 }));
        let mut dialogue = Self {
            terminal,
            session,
            input: Input::new(input),
            screen: Screen::new(output),
            last_game: games.map(|games| snapshot.number.saturating_add(games.saturating_sub(1))),
            printed: Printed::default(),
            recorder,
            saved: Vec::new(),
        };
        let played = dialogue.run(context);
        played.and(dialogue.keep_record()).map(|()| dialogue.session)
    }

    fn run(&mut self, context: &Context) -> Result<()> {
        let leaver = loop {
            context.check_stop()?;
            let snapshot = self.session.snapshot();
            self.print_news(&snapshot)?;
            // With nobody reading, the only work left is to record the moves that the input holds.
            if self.screen.is_closed
                && (self.recorder.is_none() || snapshot.players.iter().all(|player| !player.person))
            {
                return Ok(());
            }
            if let Some(search) = self.session.due_search()? {
                self.session.apply(search.run())?;
                continue;
            }
            if self.recorder.as_ref().is_some_and(Recorder::is_due) {
                self.keep_record()?;
            }
            if snapshot.curtain && self.pass_the_screen(&snapshot)? {
                continue;
            }
            self.show(&snapshot)?;
            if self.session.is_settled() && snapshot.series_result.is_some() {
                return Ok(());
            }
            if self.session.is_settled() && self.last_game.is_some() {
                if self.last_game == Some(snapshot.number) {
                    return Ok(());
                }
                self.act(None, &Action::Next)?;
                continue;
            }
            let prompt = snapshot.turn.map_or("next, or quit", |player| &snapshot.players[player].name);
            let Some(line) = self.read(&format!("{prompt}> "))? else { break None };
            let (player, line) = command::speaker(&line, &snapshot.players);
            let done = match command::parse(line) {
                _ if line.is_empty() => Ok(()),
                Ok(Command::Quit) => break player,
                Ok(Command::Act(Action::Next))
                    if snapshot.turn.is_none() && self.last_game == Some(snapshot.number) =>
                {
                    break None;
                }
                command => command.and_then(|command| self.execute(command, player, &snapshot)),
            };
            if let Err(refusal) = done {
                self.say(&self.terminal.paint("31", &format!("Refused: {refusal}")))?;
            }
        };
        let over = self.session.outcome().is_some();
        self.session.leave(leaver);
        let snapshot = self.session.snapshot();
        self.print_news(&snapshot)?;
        if !over {
            let result = snapshot.result.as_deref().unwrap_or("The game is left unfinished.");
            self.say(&format!("{result}\n{}", draw::score(&snapshot)))?;
        }
        Ok(())
    }

    fn execute(&mut self, command: Command, player: Option<usize>, snapshot: &Snapshot) -> Result<()> {
        match command {
            Command::Act(Action::Resign) if player.is_none() && !self.agrees_to_resign(snapshot)? => Ok(()),
            Command::Act(action) => self.act(player, &action),
            Command::Moves if snapshot.turn.is_none() => Err(Error::usage("the game is over")),
            Command::Moves => self.say(&format!("Legal moves: {}", list(snapshot.board.legal()))),
            Command::Board => self.say(&self.terminal.draw(snapshot)),
            Command::Score => self.say(&draw::score(snapshot)),
            Command::Help => self.say(command::HELP),
            Command::Why => {
                let none = snapshot.no_reason.as_deref().unwrap_or("the last move was not an agent's");
                self.say(&draw::opinions(
                    snapshot.reason.as_ref().ok_or_else(|| Error::usage(none))?,
                    snapshot.payoff_scale,
                ))
            }
            Command::Save(path) => {
                if !self.saved.contains(&path) {
                    check_new(&path)?;
                }
                write_records(&path, [&self.session.record()?])?;
                self.say(&format!("Saved. Resume it with: parlour play --resume {}", path.display()))?;
                self.saved.push(path);
                Ok(())
            }
            Command::Quit => Ok(()),
        }
    }

    fn act(&mut self, player: Option<usize>, action: &Action) -> Result<()> {
        let finished = (*action == Action::Next && self.recorder.is_some())
            .then(|| self.session.record())
            .transpose()?;
        self.session.act(player, action)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.finished.extend(finished);
        }
        if *action != Action::Hint {
            return Ok(());
        }
        if let Some(search) = self.session.due_search()? {
            self.session.apply(search.run())?;
        }
        let Snapshot { hint, payoff_scale, .. } = self.session.snapshot();
        let Some(hint) = hint else { return Ok(()) };
        self.say(&format!("Hint: {}\n{}", hint.best, draw::opinions(&hint, payoff_scale)))
    }

    /// At a screen, the points that are at stake are shown first.
    fn agrees_to_resign(&mut self, snapshot: &Snapshot) -> Result<bool> {
        let asks = self.terminal.interactive && snapshot.payoff_scale.is_some();
        let Some(cost) = snapshot.cost.as_ref().filter(|_| asks) else { return Ok(true) };
        let answer = self.read(&format!("{cost} Resign? (yes or no) "))?;
        Ok(answer.is_some_and(|answer| answer.starts_with(['y', 'Y'])))
    }

    /// Has the next person take up their hand. Returns false if there is a line to obey first, or none.
    fn pass_the_screen(&mut self, snapshot: &Snapshot) -> Result<bool> {
        if self.terminal.interactive {
            let name = snapshot.turn.map_or("", |player| &snapshot.players[player].name);
            let latest =
                |lines: Vec<String>| lines[lines.len().saturating_sub(snapshot.players.len())..].concat();
            let moves = snapshot
                .moves
                .iter()
                .map(|ply| format!("{}: {}\n", snapshot.players[ply.player].name, ply.text));
            let rulings = snapshot.notices.iter().map(|notice| format!("{notice}\n"));
            let story = latest(rulings.collect()) + &latest(moves.collect());
            self.say(&format!("{CLEAR}{story}\n{}\n", self.terminal.draw(snapshot)))?;
            if self.read(&format!("Pass the screen to {name}, and press Enter. "))?.is_none() {
                return Ok(false);
            }
        }
        self.session.act(None, &Action::Look).map(|()| true)
    }

    /// Prints the moves and the rulings that are new.
    fn print_news(&mut self, snapshot: &Snapshot) -> Result<()> {
        if self.printed.number != snapshot.number {
            let first = self.printed.number == 0;
            self.printed = Printed { number: snapshot.number, ..Printed::default() };
            let manner = if snapshot.laws { "under the laws" } else { "friendly" };
            let title =
                self.terminal.paint("1", &format!("Game {}: {}, {manner}.", snapshot.number, snapshot.game));
            self.say(&if first { format!("{title} Type a move, or `help`.") } else { format!("\n{title}") })?;
            for player in snapshot.players.iter().filter(|player| first && !player.note.is_empty()) {
                self.say(&format!("{} ({})", player.name, player.note))?;
            }
        }
        for ply in snapshot.moves.iter().skip(self.printed.moves) {
            self.say(&format!("{}: {}", snapshot.players[ply.player].name, ply.text))?;
        }
        for notice in snapshot.notices.iter().skip(self.printed.notices) {
            self.say(&self.terminal.paint("33", &notice.to_string()))?;
        }
        self.printed.moves = snapshot.moves.len();
        self.printed.notices = snapshot.notices.len();
        Ok(())
    }

    /// Draws the table if it has changed, with the result or a word on what is due.
    fn show(&mut self, snapshot: &Snapshot) -> Result<()> {
        let legal = snapshot.board.legal();
        let note = match &snapshot.result {
            Some(result) => format!("\n{}\n{}", self.terminal.paint("1", result), draw::score(snapshot)),
            None if legal == ["draw"] => "\nYou can't go: type draw.".into(),
            None if legal == ["pass"] => "\nYou can't go: type pass.".into(),
            None if legal.contains(&"stand") => format!("\nAnswer the neglected capture: {}", list(legal)),
            None => String::new(),
        };
        let picture = format!("\n{}\n{note}", self.terminal.draw(snapshot));
        if picture != self.printed.picture {
            self.say(&picture)?;
            self.printed.picture = picture;
        }
        Ok(())
    }

    fn keep_record(&mut self) -> Result<()> {
        let Some(recorder) = &mut self.recorder else { return Ok(()) };
        recorder.write(&self.session.record()?)
    }

    fn say(&mut self, text: &str) -> Result<()> {
        self.screen.write(&format!("{text}\n"))
    }

    /// The next line, or `None` at the end of the input.
    fn read(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.terminal.interactive {
            self.screen.write(prompt)?;
        }
        // Ctrl-C ends the program at once, so the record is written before each wait.
        if !self.input.has_line() {
            self.keep_record()?;
        }
        self.input.line()
    }
}
