//! The table in a terminal, or through a pipe.

mod coaching;
mod command;
mod dialogue;
mod draw;
mod input;
mod options;
mod recorder;
mod screen;

use std::io::{BufRead, Write};

pub use coaching::CoachOptions;
use dialogue::Dialogue;
pub use draw::Terminal;
pub use options::PlayOptions;
use parlour_core::Result;
use parlour_jobs::Context;
use serde_json::{Value, json};

impl Terminal {
    /// Plays until the series or the input ends, and returns the score and the last game as a JSON object.
    pub fn play(
        self,
        options: &PlayOptions,
        input: impl BufRead,
        output: impl Write,
        context: &Context,
    ) -> Result<Value> {
        let session = Dialogue::play(self, options, input, output, context)?;
        let snapshot = session.snapshot();
        let players = snapshot.players.iter().map(|player| {
            let verdict = session.outcome().map(|outcome| outcome.verdict(player.seat));
            json!({ "name": player.name, "seat": player.seat, "score": player.score, "result": verdict })
        });
        Ok(json!({
            "game": snapshot.game,
            "seed": options.seed,
            "games": snapshot.number - u64::from(snapshot.result.is_none()),
            "players": players.collect::<Value>(),
            "moves": snapshot.moves.iter().map(|ply| ply.text.as_str()).collect::<Value>(),
            "result": snapshot.result,
        }))
    }
}
