//! Reviewing one seat's moves from its own hand alone.

use parlour_agents::{Roster, player};
use parlour_core::dominoes::{Account, Deals, Dominoes};
use parlour_core::random::stream;
use parlour_core::{Error, Game, Playing, Result, Seat};
use parlour_eval::Review;
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_report::Qualifications;

use super::result::{AnnotateResult, JudgedGame};
use crate::prepared::Prepared;

/// The account of the seat that was dealt `hand`, which the `moves` show unless it is given.
pub(super) fn account(game: &Dominoes, hand: &str, moves: &str, seat: Option<Seat>) -> Result<Account> {
    let hand = hand.parse().map_err(|error: Error| error.at("--hand").about("hand"))?;
    if moves.trim().is_empty() {
        return Err(Error::usage("--hand needs --moves, every move of the game so far").about("moves"));
    }
    match seat {
        Some(seat) => Account::new(game, seat, hand, moves),
        None => Account::of_any_seat(game, hand, moves),
    }
}

/// A move is judged only by what its seat saw, so any deal that fits the `account` gives the marks of the true one.
pub(super) fn prepare(
    game: &Dominoes,
    account: &Account,
    agent: Option<&str>,
    context: &Context,
) -> Result<Prepared<AnnotateResult>> {
    let judge =
        player(game, agent.unwrap_or(game.annotator()), context).map_err(|error| error.about("agent"))?;
    let last = Deals::new(game, &account.view).sample(&mut stream(0, 0, 0));
    let deal = game.rewind(&last, &account.history).expect("a line of dominoes shows who laid each tile");
    let mut playing = Playing::new(game, deal);
    account.history.iter().for_each(|&chosen| playing.play(chosen));
    let review = Review::new(game, &[playing], &judge)?.only_of(account.view.seat());
    let qualifications = Qualifications::of_players(game, [&judge]);
    Ok(Prepared::reading(Sources::of(game, [&judge]), move |context| {
        let mut mistakes = Vec::new();
        for judgement in review {
            // A search that was stopped has judged too early.
            context.check_stop()?;
            mistakes.extend(judgement?.mistake);
        }
        mistakes.reverse();
        Ok(AnnotateResult {
            games: vec![JudgedGame { number: 1, mistakes }],
            errors: Vec::new(),
            qualifications,
        })
    }))
}
