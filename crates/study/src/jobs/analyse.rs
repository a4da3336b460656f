//! An agent's opinion of one turn.

use std::any::Any;

use parlour_agents::{Roster, player};
use parlour_core::dominoes::{Dominoes, Move};
use parlour_core::{Agent, Error, Game, Opinion, Player, Playing, Result, Seat, Spec, Turn, Verdict, random};
use parlour_jobs::Context;
use parlour_odds::{Odds, Query, Question};
use parlour_report::{Cell, Section, Table};
use serde_json::json;

use super::exploit::tells_chances;
use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

/// With fewer of the games fitting how the other seats have played, all the games count.
const MIN_INFERRED: u64 = 100;

/// Show what an agent thinks of each legal move
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalyseSpec {
    /// The game, with its options
    pub game: String,
    /// The agent to ask [default: net:nodes=1000000 for draughts, or else net; with --hand, the moves are
    /// ranked by their chances]
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// Where the game began: a FEN, or the hands of a deal and any boneyard with / between them
    #[arg(long, value_name = "FEN")]
    pub position: Option<String>,
    /// The moves so far, with spaces between them. With --hand, the seat's own draws name their tiles, as in draw:6-4
    #[arg(long, default_value = "", hide_default_value = true)]
    #[serde(default)]
    pub moves: String,
    /// Dominoes: the tiles dealt to the seat that is to move, with commas between them
    #[arg(long, value_name = "TILES")]
    pub hand: Option<String>,
    /// With --hand: the games that are played on from each move, to give its chances [default: 10,000]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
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
    /// In dominoes with one hand given, the odds after each of the moves.
    pub odds: Vec<Odds>,
    /// The agent that played those games on.
    playout: Option<String>,
    agent: String,
    sees_all: bool,
    /// In a game for points, those that a value of 1 stands for.
    payoff_scale: Option<f32>,
    search: Option<&'static str>,
}

impl Job for AnalyseSpec {
    type Result = AnalyseResult;
    const NAME: &str = "analyse";

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        games.game(&self.game)?.prepare(self, context)
    }
}

impl GameJob for AnalyseSpec {
    type Part = Prepared<AnalyseResult>;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part> {
        if self.hand.is_some() && self.position.is_some() {
            return Err(Error::usage("give either --hand or --position, not both"));
        }
        let dominoes = (game as &dyn Any).downcast_ref::<Dominoes>().copied().filter(|_| self.hand.is_some());
        if self.games.is_some() && dominoes.is_none() {
            return Err(Error::usage("--games is for dominoes with --hand").about("games"));
        }
        let quick = dominoes.map(|game| Self::playout_agent(&game));
        let player = player(game, self.agent.as_deref().or(quick).unwrap_or(game.analyser()), context)?;
        let playout = quick.map(|quick| {
            if tells_chances(game, &player) && !player.agent().sees_all() { player.name() } else { quick }
                .to_owned()
        });
        // The move that a mixed strategy happens to draw is no advice.
        let ranks_by_odds = self
            .agent
            .as_ref()
            .is_none_or(|name| name.parse().is_ok_and(|name: Spec| name.name() == "equilibrium"));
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
                odds: Vec::new(),
                playout: playout.clone(),
                sees_all,
                payoff_scale: game.payoff_scale(),
                search: player.search(),
            };
            let mut of_turn =
                |turn: &Turn<'_, G>| Ok(result(turn.seat, opinions(agent, turn, spec.seed)?, None));
            if let Some(hand) = &spec.hand {
                let (seat, known) = game.read_hand(hand, &spec.moves)?;
                let mut result = known.turn(&game, seat).map_or_else(
                    |verdict| Ok(result(seat, Default::default(), verdict)),
                    |turn| of_turn(&turn),
                )?;
                if let Some((game, playout)) = dominoes.zip(playout.as_deref()) {
                    let odds = |opinion: &Opinion<String>| {
                        spec.odds_after(&game, playout, seat, &opinion.choice, context)
                    };
                    result.odds = result.moves.iter().map(odds).collect::<Result<_>>()?;
                    if ranks_by_odds {
                        result.rank_by_odds();
                    }
                }
                return Ok(result);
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

impl AnalyseSpec {
    /// The games that are played on from each move, unless `games` is given.
    #[doc(hidden)]
    pub const GAMES: u64 = 10_000;

    /// The strongest agent that is quick enough to play them.
    #[doc(hidden)]
    pub fn playout_agent(game: &Dominoes) -> &'static str {
        if player(game, "equilibrium", &Context::default()).is_ok() { "equilibrium" } else { "net:sims=0" }
    }

    /// The odds of `seat` after it makes a move, when `playout` plays every seat.
    fn odds_after(
        &self,
        game: &Dominoes,
        playout: &str,
        seat: Seat,
        chosen: &str,
        context: &Context,
    ) -> Result<Odds> {
        // Nobody can name the tile that a draw will bring. It is forced, so the odds are those before it.
        let chosen = if chosen.parse() == Ok(Move::DRAW) { "" } else { chosen };
        let mut question = Question::new(playout);
        (question.seat, question.hand, question.moves) =
            (seat, self.hand.clone(), format!("{} {chosen}", self.moves));
        (question.games, question.seed) = (self.games.or(Some(Self::GAMES)), self.seed);
        let findings = Query::of_hands(game, &question, context)?.answer(None, context)?;
        Ok(findings.inferred.filter(|inferred| inferred.deals >= MIN_INFERRED).unwrap_or(findings.overall))
    }
}

impl AnalyseResult {
    /// Replaces the agent's opinions with what the odds say.
    fn rank_by_odds(&mut self) {
        let mut ranked: Vec<_> = self.moves.drain(..).zip(self.odds.drain(..)).collect();
        ranked.sort_by(|(a, of_a), (b, of_b)| {
            of_b.merit().total_cmp(&of_a.merit()).then(b.choice.cmp(&a.choice))
        });
        self.lines = ranked.iter().map(|(opinion, _)| vec![opinion.choice.clone()]).collect();
        for (Opinion { choice, .. }, odds) in ranked {
            self.moves.push(Opinion {
                choice,
                value: Some(
                    self.payoff_scale
                        .map_or((2.0 * odds.score() - 1.0) as f32, |scale| odds.merit() as f32 / scale),
                ),
                visits: odds.deals,
            });
            self.odds.push(odds);
        }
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
        // With hidden hands, no line of play can be foretold.
        let last_columns: &[_] = if self.odds.is_empty() { &["Then"] } else { &["Wins", "Draws"] };
        let columns = ["Move", "Value", "Visits"].iter().chain(last_columns).copied();
        let points = self.odds.first().and_then(|odds| odds.points).map(|_| "Points");
        let title = match self.payoff_scale {
            Some(scale) => format!("A value of +1 stands for {scale} points won"),
            None => "Values run from -1, a sure loss, to +1, a sure win".into(),
        };
        let mut table = Table::new(title, columns.chain(points));
        let mut listed = Vec::new();
        for (place, (Opinion { choice, value, visits }, line)) in
            self.moves.iter().zip(&self.lines).enumerate()
        {
            let (value, odds) =
                (value.map(|value| (f64::from(value) * 1e6).round() / 1e6), self.odds.get(place));
            let opinion =
                [choice.as_str().into(), Cell::number(value.unwrap_or(f64::NAN), 3), Cell::count(*visits)];
            let last_cells = match odds {
                Some(odds) => {
                    vec![Cell::percent_to(odds.estimate(odds.chances[0]), 1), Cell::percent(odds.chances[1])]
                }
                None => vec![line[1..line.len().min(PLIES_SHOWN)].join(" ").into()],
            };
            let points = odds.and_then(|odds| odds.points).map(|points| Cell::number(points, 2));
            table.row(opinion.into_iter().chain(last_cells).chain(points));
            let mut row = json!({ "move": choice, "value": value, "visits": visits, "line": line });
            odds.into_iter().flat_map(Odds::json).for_each(|(key, value)| row[key] = value);
            listed.push(row);
        }
        let mut section =
            Section::new(format!("{} for seat {seat}", self.agent)).figure("Best", best).table(table);
        if let Some(playout) = &self.playout {
            section = section.paragraph(format!(
                "The chances are sampled, with {playout} playing every seat after the move."
            ));
        }
        if let Some(note) = parlour_eval::search_note(&self.agent, self.search) {
            section = section.paragraph(note);
        }
        if self.sees_all {
            section = section.paragraph(
                "This agent plays as if every hand were shown, which is more than a seat may know.",
            );
        }
        Output::of(
            json!({ "seat": seat, "best": best, "moves": listed, "search": self.search }),
            vec![section],
        )
    }
}
