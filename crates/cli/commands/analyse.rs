//! `parlour analyse`.

use parlour_agents::player;
use parlour_core::dominoes::{Account, Deals, Dominoes};
use parlour_core::draughts::Draughts;
use parlour_core::{
    Agent, Analysis, AnyGame, Context, Error, Game, Opinion, Playing, Result, Seat, Turn, Verdict, random,
};
use parlour_report::{Cell, Section, Table};
use serde_json::{Value, json};

use super::perft::read_position;
use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The game, with its options
    game: String,
    /// Whose opinion to ask
    #[arg(long, value_name = "A", default_value = "net")]
    agent: String,
    /// Where the game began: a FEN, or the hands of a deal with / between them
    #[arg(long, value_name = "FEN")]
    position: Option<String>,
    /// The moves so far, with spaces between them
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// Dominoes: the tiles dealt to the seat that is to move, with commas between them
    #[arg(long, value_name = "TILES", conflicts_with = "position")]
    hand: Option<String>,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    match (args.game.parse()?, &args.hand, &args.position) {
        (AnyGame::Draughts(game), None, position) => {
            of_state::<Draughts>(&game, read_position(position.as_deref(), context)?, args, context)
        }
        (AnyGame::Draughts(_), Some(_), _) => {
            Err(Error::usage("--hand is for dominoes; draughts takes --position"))
        }
        (AnyGame::Dominoes(game), Some(hand), _) => of_hand(&game, hand, args, context),
        (AnyGame::Dominoes(game), None, Some(deal)) => of_state(&game, game.read_start(deal)?, args, context),
        (AnyGame::Dominoes(_), None, None) => Err(Error::usage(
            "dominoes needs --hand, the tiles dealt to the seat that is to move, such as 6-6,6-2,5-4,4-1,3-3,3-0,2-0",
        )),
    }
}

fn of_state<G: parlour_agents::Roster>(
    game: &G,
    start: G::State,
    args: &Args,
    context: &Context,
) -> Result<Output> {
    let mut agent = player(game, &args.agent, context)?.agent();
    let mut playing = Playing::new(game, start.clone());
    game.play_written(&mut start.clone(), &args.moves)?.into_iter().for_each(|played| playing.play(played));
    let seat = playing.to_move();
    match playing.outcome() {
        Some(outcome) => Ok(ended(seat, Some(outcome.verdict(seat)))),
        None => playing.with_turn(agent.sees_all(), |turn| opinions(&mut *agent, turn, args)),
    }
}

fn of_hand(game: &Dominoes, hand: &str, args: &Args, context: &Context) -> Result<Output> {
    let mut agent = player(game, &args.agent, context)?.agent();
    let seat = game.split_moves(&args.moves).len() % game.players();
    let account = Account::new(game, seat, hand.parse()?, &args.moves)?;
    if !account.view.line().is_over(game) {
        return opinions(&mut *agent, &account.turn(game, &account.view.moves(game)), args);
    }
    // The winner of a blocked game can depend on tiles that this seat has not seen.
    const MAX_DEALS: u64 = 10_000_000;
    let deals = Deals::new(game, &account.view);
    let verdict = |index| game.outcome(&deals.nth(index)).map(|outcome| outcome.verdict(seat));
    let is_known = account.view.line().gone_out(game).is_some()
        || deals.count() <= MAX_DEALS && (1..deals.count()).all(|index| verdict(index) == verdict(0));
    Ok(ended(seat, verdict(0).filter(|_| is_known)))
}

fn ended(seat: Seat, verdict: Option<Verdict>) -> Output {
    let (result, summary) = match verdict {
        Some(Verdict::Win) => ("win", format!("seat {seat}, whose turn it would be, has won")),
        Some(Verdict::Draw) => ("draw", "it is a draw".to_owned()),
        Some(Verdict::Loss) => ("loss", format!("seat {seat}, whose turn it would be, has lost")),
        None => ("blocked", "it is blocked, and the hidden tiles decide who has won".to_owned()),
    };
    let json = json!({ "seat": seat, "best": null, "moves": [], "result": result });
    Output::new(json, format!("The game is over: {summary}."))
}

fn opinions<G: Game>(agent: &mut dyn Agent<G>, turn: &Turn<'_, G>, args: &Args) -> Result<Output> {
    let Analysis { best, mut moves } = agent.analyse(turn, &mut random::stream(args.seed, 0, 0))?;
    let worth = |opinion: &Opinion<G::Move>| (opinion.choice == best, opinion.value.unwrap_or(f32::MIN));
    moves.sort_by_key(|opinion| opinion.choice);
    moves.sort_by(|a, b| worth(b).partial_cmp(&worth(a)).unwrap_or(std::cmp::Ordering::Equal));
    let mut table =
        Table::new("Values run from -1, a sure loss, to +1, a sure win", ["Move", "Value", "Visits"]);
    let mut listed = Vec::new();
    for Opinion { choice, value, visits } in moves {
        let value = value.map(|value| (f64::from(value) * 1e6).round() / 1e6);
        table.row([
            choice.to_string().into(),
            Cell::number(value.unwrap_or(f64::NAN), 3),
            Cell::count(visits),
        ]);
        listed.push(json!({ "move": choice.to_string(), "value": value, "visits": visits }));
    }
    let mut section =
        Section::new(format!("{} for seat {}", args.agent, turn.seat)).figure("Best", best).table(table);
    if agent.sees_all() {
        section = section
            .paragraph("This agent plays as if every hand were shown, which is more than a seat may know.");
    }
    Ok(Output::of(
        json!({ "seat": turn.seat, "best": best.to_string(), "moves": Value::from(listed) }),
        vec![section],
    ))
}
