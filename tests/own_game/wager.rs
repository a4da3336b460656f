//! A game for points, in which a seat can learn something that the moves do not tell.

use std::borrow::Cow;
use std::fmt;

use parlour_core::random::{Rng, below, stream};
use parlour_core::{Agent, Budget, Game, Outcome, Playing, Result, Seat};
use parlour_mcts::{Playouts, Searcher, Tuning};

/// Seat 0 either stops, for 3 points, or looks at a hidden coin and calls it, for 8 points if right and 8 against if wrong.
#[derive(Clone)]
struct Wager<const HIDDEN: bool>;

#[derive(Clone)]
struct Table {
    coin: Option<&'static str>,
    last: &'static str,
}

const FACES: [&str; 2] = ["heads", "tails"];

impl<const HIDDEN: bool> fmt::Display for Wager<HIDDEN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("wager")
    }
}

impl<const HIDDEN: bool> Game for Wager<HIDDEN> {
    type State = Table;
    type View = Table;
    type Move = &'static str;
    fn has_hidden_information(&self) -> bool {
        HIDDEN
    }

    fn start(&self, rng: &mut Rng) -> Table {
        Table { coin: Some(FACES[below(rng, 2)]), last: "" }
    }
    fn to_move(&self, _: &Table) -> Seat {
        0
    }
    fn outcome(&self, table: &Table) -> Option<Outcome> {
        (!["", "look"].contains(&table.last))
            .then(|| Outcome::won_by(usize::from(self.payoff(table, 0) < 0.0)))
    }
    fn payoff(&self, table: &Table, seat: Seat) -> f64 {
        let called = if table.coin == Some(table.last) { 8.0 } else { -8.0 };
        [1.0, -1.0][seat] * if table.last == "stop" { 3.0 } else { called }
    }
    fn payoff_scale(&self) -> Option<f32> {
        Some(8.0)
    }
    fn private_knowledge(&self, table: &Table, seat: Seat) -> u64 {
        u64::from(self.view(table, seat).coin == Some("heads"))
    }
    fn legal_moves(&self, table: &Table, moves: &mut Vec<&'static str>) {
        *moves = if table.last.is_empty() { ["stop", "look"] } else { FACES }.into();
    }
    fn play(&self, table: &mut Table, chosen: &'static str) {
        table.last = chosen;
    }
    fn view<'a>(&self, table: &'a Table, _: Seat) -> Cow<'a, Table> {
        Cow::Owned(Table { coin: table.coin.filter(|_| !HIDDEN || !table.last.is_empty()), ..*table })
    }
    fn sampler(&self, view: &Table) -> impl Fn(&mut Rng) -> Table {
        |rng| Table { coin: view.coin.or(self.start(rng).coin), ..*view }
    }
    fn write_start(&self, table: &Table) -> String {
        table.coin.unwrap_or_default().into()
    }
    fn read_start(&self, text: &str) -> Result<Table> {
        Ok(Table { coin: FACES.into_iter().find(|&face| face == text), last: "" })
    }
}

fn choice<G: Game>(game: &G) -> String {
    let (mut searcher, rng) =
        (Searcher::new(Playouts, Tuning::PLAYOUTS, Budget::Count(400)), &mut stream(1, 0, 0));
    let playing = Playing::new(game, game.start(rng));
    playing.with_turn(false, |turn| searcher.choose(turn, rng)).unwrap().to_string()
}

#[test]
fn a_search_passes_over_a_sure_win_for_one_that_pays_more() {
    assert_eq!(choice(&Wager::<false>), "look");
}

#[test]
fn a_search_counts_on_what_the_seat_will_learn() {
    assert_eq!(choice(&Wager::<true>), "look");
}
