//! The table in a terminal, or through a pipe.

mod command;
mod draw;
mod session;
mod sitting;

use std::io::{BufRead, Write};

use parlour_core::{Context, Result};
use serde_json::{Value, json};
use session::Session;
pub use sitting::Sitting;

/// How the table is drawn as text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terminal {
    /// Whether a person types at a screen. Then it prompts, hides hands between turns and offers another game.
    pub interactive: bool,
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// Whether the men stand on the dark squares, as today, or on the white ones, as in the books.
    pub dark_squares: bool,
}

impl Terminal {
    /// Plays until the series or the input ends, and returns the score and the last game as a JSON object.
    pub fn play(
        self,
        sitting: &Sitting,
        input: impl BufRead,
        output: impl Write,
        context: &Context,
    ) -> Result<Value> {
        let table = Session::play(self, sitting, input, output, context)?;
        let scene = table.scene();
        let players = scene.players.iter().map(|player| {
            let verdict = table.outcome().map(|outcome| outcome.verdict(player.seat));
            json!({ "name": player.name, "seat": player.seat, "score": player.score, "result": verdict })
        });
        Ok(json!({
            "game": scene.game,
            "seed": sitting.seed,
            "games": scene.number - u64::from(scene.result.is_none()),
            "players": players.collect::<Value>(),
            "moves": scene.moves.iter().map(|ply| ply.text.as_str()).collect::<Value>(),
            "result": scene.result,
        }))
    }
}
