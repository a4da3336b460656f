//! How a table plays: how often it mixes its moves, what that is worth, and how often it does as the book says.

use parlour_core::dominoes::Tile;
use parlour_core::{Game, Playing, Result, random};
use parlour_equilibrium::{Play, Table};
use parlour_jobs::Context;
use parlour_report::{self as report, Cell, Estimate, Section};

const GAMES: u64 = 50_000;
/// A choice is mixed if its likeliest move has less than this chance.
const MIXED_BELOW: f64 = 0.9;
/// Chances that are this close are still those that the table began with.
const EVEN: f64 = 0.005;

/// The choices at one seat's first, second or later tile.
#[derive(Clone, Copy, Default)]
struct Choices {
    all: u64,
    /// No move was ever better than another.
    indifferent: u64,
    mixed: u64,
    /// Those in which more than one weight of tile could be laid, and those in which the heaviest was.
    weighed: u64,
    heaviest: u64,
}

pub(super) struct Style {
    /// By the tiles that the seat has laid, and by seat.
    choices: Vec<[Choices; 2]>,
    /// The gap between the bounds, for a strategy that always makes the likeliest move.
    pub unmixed_gap: f64,
}

impl Style {
    pub fn of(table: &mut Table, seed: u64, context: &Context) -> Result<Self> {
        let mut unmixed_gap = -1.0;
        for seat in 0..2 {
            unmixed_gap += table.scores(seat, Play::BestAgainstUnmixed, context)?.mean();
        }
        let (game, rng) = (table.game(), &mut random::stream(seed, 0, 0));
        let mut choices = vec![[Choices::default(); 2]; game.hand_size()];
        for _ in 0..GAMES {
            let mut playing = Playing::new(game, game.start(rng));
            while playing.outcome().is_none() {
                let (seat, legal) = (playing.to_move(), playing.legal());
                let hand = playing.state().hand(seat);
                let chances =
                    (legal.len() > 1).then(|| table.chances(playing.history(), hand, legal)).flatten();
                let mut chosen = legal[0];
                if let Some(chances) = chances {
                    chosen = legal[random::weighted(
                        rng,
                        &chances.iter().map(|&chance| chance as f32).collect::<Vec<_>>(),
                    )];
                    let tiles: Vec<_> = legal.iter().filter_map(|legal| legal.tile()).collect();
                    choices[game.hand_size() - hand.len()][seat].add(&chances, &tiles, chosen.tile());
                }
                playing.play(chosen);
            }
        }
        Ok(Self { choices, unmixed_gap })
    }

    pub fn section(&self) -> Section {
        let columns = ["Seat", "Its tile", "Choices", "All moves alike", "Mixed", "Lays the most pips"];
        let mut table = report::Table::new("The choices in games against itself", columns);
        let share = |times: u64, of: u64| match of {
            0 => "".into(),
            _ => Cell::percent(Estimate::share(times as f64 / of as f64, of as f64)),
        };
        for (seats, tile) in self.choices.iter().zip(1..) {
            for (choices, seat) in
                seats.iter().zip(["Leader", "Follower"]).filter(|(choices, _)| choices.all > 0)
            {
                table.row([
                    seat.into(),
                    Cell::count(tile),
                    Cell::count(choices.all),
                    share(choices.indifferent, choices.all),
                    share(choices.mixed, choices.all),
                    share(choices.heaviest, choices.weighed),
                ]);
            }
        }
        Section::new("How the strategy plays")
            .figure("The gap if it never mixed", Cell::percent_to(self.unmixed_gap.abs(), 3))
            .paragraph(format!(
                "That gap is exact, and is for always making the likeliest move. The table is from {} games. A choice is \
                 mixed if the moves are not all alike and the likeliest has under {}%. The last column is over the \
                 choices between tiles of different pips.",
                parlour_core::text::thousands(GAMES),
                100.0 * MIXED_BELOW
            ))
            .table(table)
    }
}

impl Choices {
    fn add(&mut self, chances: &[f64], tiles: &[Tile], laid: Option<Tile>) {
        let likeliest = chances.iter().copied().fold(0.0, f64::max);
        let is_even = likeliest < 1.0 / chances.len() as f64 + EVEN;
        let pips = || tiles.iter().map(|tile| tile.pips());
        let is_weighed = pips().min() != pips().max();
        self.all += 1;
        self.indifferent += u64::from(is_even);
        self.mixed += u64::from(!is_even && likeliest < MIXED_BELOW);
        self.weighed += u64::from(is_weighed);
        self.heaviest += u64::from(is_weighed && laid.map(Tile::pips) == pips().max());
    }
}
