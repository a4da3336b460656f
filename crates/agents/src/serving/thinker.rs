//! An agent that takes its budget from whoever asks it, unless its name gives it one.

use std::time::{Duration, Instant};

use parlour_core::random::Rng;
use parlour_core::text::quote;
use parlour_core::{Agent, Clock, Error, ErrorKind, MoveInfo, Result, Turn};
use parlour_jobs::Context;

use crate::{Roster, player};

const NO_HURRY: Duration = Duration::from_secs(86_400);
/// Alpha-beta sizes its table by its time, up to about this much.
const MS_OF_LARGEST_TABLE: u64 = 512;

/// What the asker allows one search.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    pub deadline: Option<Instant>,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
}

pub(super) struct Thought<M> {
    pub chosen: M,
    pub info: MoveInfo,
    /// The moves that it expects, from `chosen` on.
    pub line: Vec<M>,
}

pub(super) struct Thinker<G: Roster> {
    game: G,
    name: String,
    context: Context,
    agent: Box<dyn Agent<G>>,
    /// The options that were tried when `agent` was made.
    budgets: Vec<String>,
    takes_clock: bool,
    longest_ms: u64,
}

impl<G: Roster> Thinker<G> {
    /// The agent called `name`, or else the game's built-in net, or else the tree search.
    pub fn new(game: &G, name: Option<&str>, context: &Context) -> Result<Self> {
        let name = name.unwrap_or_else(|| if game.built_in_net().is_ok() { "net" } else { "mcts" });
        let agent = player(game, name, context)?.agent();
        if agent.sees_all() {
            return Err(Error::usage(format!("{} must see every hand, which no request shows", quote(name))));
        }
        let (game, name, context) = (game.clone(), name.to_owned(), context.silent());
        Ok(Self { game, name, context, agent, budgets: Vec::new(), takes_clock: false, longest_ms: 1 })
    }

    /// Readies the agent for `limits`, and returns whether it will mind their deadline.
    pub fn prepare(&mut self, limits: Limits) -> Result<bool> {
        let budgets = self.budgets(limits);
        if budgets != self.budgets {
            let (kind, options) = self.name.split_once(':').unwrap_or((&self.name, ""));
            // An agent refuses a second budget, and one that it has no use for.
            let taken = budgets.iter().find_map(|budget| {
                let player = player(&self.game, &format!("{kind}:{budget},{options}"), &self.context).ok()?;
                Some((player, !budget.starts_with("sims")))
            });
            let as_named = || player(&self.game, &self.name, &self.context).map(|player| (player, false));
            let (player, takes_clock) = taken.map_or_else(as_named, Ok)?;
            (self.agent, self.takes_clock, self.budgets) = (player.agent(), takes_clock, budgets);
        }
        Ok(self.takes_clock)
    }

    /// The options that stand for `limits`, the most fitting first.
    fn budgets(&mut self, Limits { deadline, depth, nodes }: Limits) -> Vec<String> {
        let mut budgets = Vec::new();
        if let Some(nodes) = nodes {
            budgets.extend([format!("nodes={nodes}"), format!("sims={nodes}")]);
        }
        if let Some(depth) = depth {
            budgets.extend([format!("depth={depth},selective=yes"), format!("depth={depth}")]);
        }
        if let Some(deadline) = deadline {
            // It only grows, so that one agent serves a whole game. The clock gives each move's real time.
            let ms = deadline.saturating_duration_since(Instant::now()).as_millis() as u64;
            self.longest_ms = self.longest_ms.max(ms.min(MS_OF_LARGEST_TABLE).next_power_of_two());
            budgets.push(format!("ms={}", self.longest_ms));
        }
        budgets
    }

    pub fn reset(&mut self) {
        self.agent.reset();
    }

    /// Searches within the `limits` that it was [prepared](Self::prepare) for, or until the context is stopped.
    pub fn think(&mut self, turn: &Turn<'_, G>, limits: Limits, rng: &mut Rng) -> Result<Thought<G::Move>> {
        if self.takes_clock {
            let share = limits.deadline.map_or(NO_HURRY, |end| end.saturating_duration_since(Instant::now()));
            let left = vec![None; self.game.seats()];
            self.agent.set_clock(&Clock { left, increment: Duration::ZERO, moves_to_go: None, share });
        }
        let chosen = self.agent.choose(turn, rng).or_else(|error| match error.kind() {
            ErrorKind::Interrupted => self.agent.best_so_far(turn).ok_or(error),
            _ => Err(error),
        })?;
        // A forced move is not searched.
        let line = if turn.legal.len() > 1 { self.agent.line(turn, chosen) } else { vec![chosen] };
        Ok(Thought { chosen, info: self.agent.move_info().unwrap_or_default(), line })
    }
}
