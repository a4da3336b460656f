//! A typed line, as a command.

use std::path::PathBuf;

use parlour_core::draughts::Square;
use parlour_core::text::{quote, unknown};
use parlour_core::{Error, Result};

use crate::action::{Action, End};
use crate::snapshot::PlayerInfo;

pub(super) const HELP: &str = "\
A move is 11-15, 9x18x27, huff-14, compel or stand; a tile 6-4, with the 6 against the line; draw; or pass.
  moves   the legal moves        hint    what the net would play    why     the agent's last reasons
  undo    take back your move    board   draw the table again       score   the score of the series
  resign  give up this game      next    start the next game        quit    leave the table
  save FILE   write the game to a new .jsonl or .pdn file, for --resume
Under the laws:
  touch 9, adjust 9, drag 9 13                            draughts
  show 6-4, 5-3 left, challenge, consent, shuffle SEED    dominoes
  NAME: 6-4                                               acts for another person at the table";

const WORDS: &str = "moves hint why undo board score resign next quit save draw pass \
                     touch adjust drag show challenge consent shuffle help";

#[derive(Debug, PartialEq)]
pub(super) enum Command {
    Act(Action),
    Moves,
    Why,
    Board,
    Score,
    Help,
    Save(PathBuf),
    Quit,
}

/// Splits off the name in `Ann: 6-4`.
pub(super) fn speaker<'a>(line: &'a str, players: &[PlayerInfo]) -> (Option<usize>, &'a str) {
    let named = line.split_once(':').and_then(|(name, rest)| {
        let is_named = |player: &PlayerInfo| player.name.eq_ignore_ascii_case(name.trim());
        Some((Some(players.iter().position(is_named)?), rest.trim()))
    });
    named.unwrap_or((None, line))
}

pub(super) fn parse(line: &str) -> Result<Command> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (word, rest) = (word.to_lowercase(), rest.trim());
    let square = |text: &str| text.parse().map(Square::number);
    Ok(match word.as_str() {
        "moves" | "legal" => Command::Moves,
        "why" => Command::Why,
        "board" | "hand" => Command::Board,
        "score" => Command::Score,
        "help" | "?" => Command::Help,
        "quit" | "exit" | "q" => Command::Quit,
        "save" if rest.is_empty() => return Err(Error::usage("name the file, as in `save game.jsonl`")),
        "save" => Command::Save(rest.trim_matches(['"', '\'']).into()),
        _ => Command::Act(match word.as_str() {
            "hint" => Action::Hint,
            "undo" => Action::Undo,
            "resign" => Action::Resign,
            "next" | "again" => Action::Next,
            "challenge" => Action::Challenge,
            "consent" => Action::Consent { given: !rest.eq_ignore_ascii_case("no") },
            "show" => Action::Show { tile: rest.into() },
            "touch" => Action::Touch { square: square(rest)? },
            "adjust" => Action::Adjust { square: square(rest)? },
            "drag" => {
                let squares = rest.split([' ', '-', 'x']).filter(|part| !part.is_empty());
                Action::Drag { path: squares.map(square).collect::<Result<_>>()? }
            }
            "shuffle" => {
                let no_seed = |_| Error::usage(format!("a seed is a whole number, not {}", quote(rest)));
                Action::Shuffle { seed: rest.parse().map_err(no_seed)? }
            }
            "pass" | "draw" | "compel" | "stand" => Action::play(line),
            _ if word.starts_with(char::is_alphabetic) && !word.starts_with("huff") => {
                return Err(unknown("command", &word, &Vec::from_iter(WORDS.split(' '))));
            }
            _ => placed(line),
        }),
    })
}

/// A move, and the end that follows it in `5-3 left`.
fn placed(line: &str) -> Action {
    match line.rsplit_once(char::is_whitespace).map(|(text, end)| (text.trim().into(), end.to_lowercase())) {
        Some((tile, end)) if end == "left" => Action::Place { tile, end: End::Left },
        Some((tile, end)) if end == "right" => Action::Place { tile, end: End::Right },
        _ => Action::play(line),
    }
}
