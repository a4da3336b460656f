//! parlour as an engine, for any game.

use std::io::{self, BufReader};

use parlour_agents::{Answerer, Roster, answerer, read_weights, serve_hub, serve_json};
use parlour_core::{Result, Spec};
use parlour_jobs::Context;
use serde_json::json;

use crate::game_job::GameJob;
use crate::{Output, Registry};

const EXAMPLES: &str = "\
Examples:
  parlour engine --protocol hub
  parlour engine --agent net:path=runs/first/latest.safetensors
  echo '{\"game\": \"draughts\", \"history\": [\"11-15\"], \"ms\": 100}' | parlour engine";

/// The flags of `parlour engine`.
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct EngineOptions {
    /// The agent. It thinks for as long as the client says, unless its name gives it a budget [default: net, or mcts
    /// for a game with no built-in net]
    #[arg(long, value_name = "A")]
    agent: Option<String>,
    /// The protocol
    #[arg(long, value_enum, default_value_t = Protocol::Json, ignore_case = true)]
    protocol: Protocol,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Protocol {
    /// parlour's own, for any game
    Json,
    /// That of Scan and pydraughts, for English draughts
    Hub,
}

impl GameJob for EngineOptions {
    type Part = Answerer;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Answerer> {
        answerer(game, self.agent.as_deref(), self.seed, context)
    }
}

impl EngineOptions {
    /// Answers standard input on standard output, until the client has finished.
    pub fn serve(&self, games: &Registry, context: &Context) -> Result<Output> {
        let (input, output) = (BufReader::new(io::stdin()), &mut io::stdout());
        match self.protocol {
            Protocol::Hub => serve_hub(self.agent.as_deref(), self.seed, input, output, context)?,
            Protocol::Json => {
                self.check_agent(games, &context.silent())?;
                serve_json(&|game| games.game(game)?.prepare(self, context), input, output)?;
            }
        }
        Ok(Output::new(json!({}), String::new()))
    }

    /// The game is not known before a request, so this refuses only an agent that could play none.
    fn check_agent(&self, games: &Registry, context: &Context) -> Result<()> {
        let Some(agent) = &self.agent else { return Ok(()) };
        if let Some(path) = agent.parse::<Spec>()?.text("path") {
            return read_weights(path.as_ref(), context).map(drop);
        }
        let mut refusal = None;
        for game in games.names().into_iter().filter_map(|name| games.game(name).ok()) {
            let Err(error) = game.prepare(self, context) else { return Ok(()) };
            refusal.get_or_insert(error);
        }
        refusal.map_or(Ok(()), Err)
    }
}
