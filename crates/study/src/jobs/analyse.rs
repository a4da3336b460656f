//! An agent's opinion of one turn.

use parlour_agents::{Roster, player};
use parlour_core::{
    Agent, Context, Error, Game, Opinion, Player, Playing, Result, Seat, Turn, Verdict, random,
};
use parlour_report::{Cell, Section, Table};
use serde_json::json;

use crate::prepared::Prepared;
use crate::{Output, Present};

/// Show what an agent thinks of each legal move
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalyseSpec {
    /// The game, with its options
    pub game: String,
    /// The agent to ask [default: net]
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// Where the game began: a FEN, or the hands of a deal with / between them
    #[arg(long, value_name = "FEN")]
    pub position: Option<String>,
    /// The moves so far, with spaces between them
    #[arg(long, default_value = "", hide_default_value = true)]
    #[serde(default)]
    pub moves: String,
    /// Dominoes: the tiles dealt to the seat that is to move, with commas between them
    #[arg(long, value_name = "TILES")]
    pub hand: Option<String>,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
}

/// What an agent thinks of a turn.
#[non_exhaustive]
pub struct AnalyseResult {
    /// The seat that is to move.
    pub seat: Seat,
    /// Its legal moves, with the agent's choice first and then the best first. There are none once the game is over.
    pub moves: Vec<Opinion<String>>,
    /// For each of them, the moves that the agent expects, beginning with that one.
    pub lines: Vec<Vec<String>>,
    /// How a game that is over ended for the seat, unless hidden tiles decide that.
    pub verdict: Option<Verdict>,
    agent: String,
    sees_all: bool,
}

impl AnalyseSpec {
    pub(crate) fn prepare_for<G: Roster>(
        &self,
        game: &G,
        context: &Context,
    ) -> Result<Prepared<AnalyseResult>> {
        if self.hand.is_some() && self.position.is_some() {
            return Err(Error::usage("give either --hand or --position, not both"));
        }
        let player = player(game, self.agent.as_deref().unwrap_or("net"), context)?;
        let (spec, game) = (self.clone(), game.clone());
        Ok(Prepared::new(Player::all_files(std::slice::from_ref(&player)), move |context| {
            let agent = &mut *player.agent();
            let sees_all = agent.sees_all();
            let result = |seat, (moves, lines), verdict| AnalyseResult {
                seat,
                moves,
                lines,
                verdict,
                agent: player.name().into(),
                sees_all,
            };
            let mut of_turn =
                |turn: &Turn<'_, G>| Ok(result(turn.seat, opinions(agent, turn, spec.seed)?, None));
            if let Some(hand) = &spec.hand {
                let (seat, known) = game.read_hand(hand, &spec.moves)?;
                return known.turn(&game, seat).map_or_else(
                    |verdict| Ok(result(seat, Default::default(), verdict)),
                    |turn| of_turn(&turn),
                );
            }
            let playing =
                Playing::after(&game, game.read_position(spec.position.as_deref(), context)?, &spec.moves)?;
            match (playing.to_move(), playing.outcome()) {
                (seat, Some(outcome)) => Ok(result(seat, Default::default(), Some(outcome.verdict(seat)))),
                _ => playing.with_turn(sees_all, of_turn),
            }
        }))
    }
}

type MovesAndLines = (Vec<Opinion<String>>, Vec<Vec<String>>);

fn opinions<G: Game>(agent: &mut dyn Agent<G>, turn: &Turn<'_, G>, seed: u64) -> Result<MovesAndLines> {
    let mut analysis = agent.analyse(turn, &mut random::stream(seed, 0, 0))?;
    let worth =
        |opinion: &Opinion<G::Move>| (opinion.choice == analysis.best, opinion.value.unwrap_or(f32::MIN));
    analysis.moves.sort_by_key(|opinion| opinion.choice);
    analysis.moves.sort_by(|a, b| worth(b).partial_cmp(&worth(a)).unwrap_or(std::cmp::Ordering::Equal));
    let written = |Opinion { choice, value, visits }: Opinion<G::Move>| Opinion {
        choice: choice.to_string(),
        value,
        visits,
    };
    let line = |opinion: &Opinion<G::Move>| {
        agent.line(turn, opinion.choice).iter().map(ToString::to_string).collect()
    };
    let lines = analysis.moves.iter().map(line).collect();
    Ok((analysis.moves.into_iter().map(written).collect(), lines))
}

impl Present for AnalyseResult {
    fn output(&self) -> Output {
        const PLIES_SHOWN: usize = 10;
        let seat = self.seat;
        let Some(Opinion { choice: best, .. }) = self.moves.first() else {
            let (result, summary) = match self.verdict {
                Some(Verdict::Win) => ("win", format!("seat {seat}, whose turn it would be, has won")),
                Some(Verdict::Draw) => ("draw", "it is a draw".to_owned()),
                Some(Verdict::Loss) => ("loss", format!("seat {seat}, whose turn it would be, has lost")),
                None => ("blocked", "it is blocked, and the hidden tiles decide who has won".to_owned()),
            };
            let json = json!({ "seat": seat, "best": null, "moves": [], "result": result });
            return Output::new(json, format!("The game is over: {summary}."));
        };
        let mut table = Table::new(
            "Values run from -1, a sure loss, to +1, a sure win",
            ["Move", "Value", "Visits", "Then"],
        );
        let mut listed = Vec::new();
        for (Opinion { choice, value, visits }, line) in self.moves.iter().zip(&self.lines) {
            let value = value.map(|value| (f64::from(value) * 1e6).round() / 1e6);
            table.row([
                choice.as_str().into(),
                Cell::number(value.unwrap_or(f64::NAN), 3),
                Cell::count(*visits),
                line[1..line.len().min(PLIES_SHOWN)].join(" ").into(),
            ]);
            listed.push(json!({ "move": choice, "value": value, "visits": visits, "line": line }));
        }
        let mut section =
            Section::new(format!("{} for seat {seat}", self.agent)).figure("Best", best).table(table);
        if self.sees_all {
            section = section.paragraph(
                "This agent plays as if every hand were shown, which is more than a seat may know.",
            );
        }
        Output::of(json!({ "seat": seat, "best": best, "moves": listed }), vec![section])
    }
}
