//! Reviewing one seat's moves from its own hand alone.

use parlour_core::dominoes::{Account, Deals, Dominoes};
use parlour_core::random::stream;
use parlour_core::{Error, Game, Result, Seat};
use parlour_eval::Mistake;
use parlour_records::{OneHand, Record};

/// The record of the seat that was dealt `hand`, which the `moves` show unless it is given.
pub(super) fn record(game: &Dominoes, hand: &str, moves: &str, seat: Option<Seat>) -> Result<Record> {
    let hand = hand.parse().map_err(|error: Error| error.at("--hand").about("hand"))?;
    if moves.trim().is_empty() {
        return Err(Error::usage("--hand needs --moves, every move of the game so far").about("moves"));
    }
    let account = match seat {
        Some(seat) => Account::new(game, seat, hand, moves),
        None => Account::of_any_seat(game, hand, moves),
    };
    Ok(OneHand::new(*game, account?).record())
}

/// The same game with some whole deal that fits it. A move is judged only by what its seat saw, so that gives the
/// seat the marks of the true deal.
pub(super) fn with_any_deal(OneHand { game, account, .. }: &OneHand) -> Record {
    let last = Deals::new(game, &account.view).sample(&mut stream(0, 0, 0));
    let deal = game.rewind(&last, &account.history).expect("a line of dominoes shows who laid each tile");
    Record::new(game, &deal, &account.history, None)
}

/// The `mistakes` in a player's words.
pub(super) fn remarks(OneHand { game, account, .. }: &OneHand, mistakes: &[Mistake]) -> Result<Vec<String>> {
    let steps = account.steps(game);
    let remark = |Mistake { ply, best, loss, .. }: &Mistake| {
        let step = steps[ply - 1];
        let [played, best] = [step.chosen, best.parse()?].map(|chosen| chosen.in_words(step.ends));
        let cost = match game.payoff_scale() {
            Some(scale) => format!("{:.0} points", loss * scale),
            None => format!("{:.0} wins in 100 games", loss * 50.0),
        };
        Ok(format!("At move {ply} you played {played}. Better was {best}, by about {cost}."))
    };
    if mistakes.is_empty() {
        return Ok(vec!["No mistake was found in your moves.".into()]);
    }
    mistakes.iter().map(remark).collect()
}
