//! What happens before a game: the lot, the draw, the change of seats and the shuffle.

use std::hash::{BuildHasher, RandomState};

use parlour_core::Game;
use parlour_core::dominoes::{Dominoes, Lead, Tile, TileSet};
use parlour_core::random::{Rng, below, mix, stream};
use parlour_core::text::list;

use super::config::SessionConfig;
use crate::game::{TableGame, with_rules};
use crate::law::{Law, Notice};
use crate::round::GameStart;

/// The separate streams of a session's random numbers.
pub(super) enum Purpose {
    Lot,
    Deal,
    Search,
}

/// A seed that differs from run to run, short enough to type again. Nobody wants the same deal every evening.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 11
}

/// A game about to begin.
pub(super) struct Seating {
    /// The player in each seat.
    pub order: Vec<usize>,
    pub start: GameStart,
    pub notices: Vec<Notice>,
}

/// Seats the players for game `number`, given their order in the game before, and deals.
pub(super) fn seat(config: &SessionConfig, seed: u64, number: u64, before: &[usize]) -> Seating {
    let mut lots = stream(seed, number, Purpose::Lot as u64);
    let (mut order, mut notices) = (before.to_vec(), Vec::new());
    let game = match config.game {
        TableGame::Draughts(_) => {
            let by_lot = number == 1 && config.laws;
            order.rotate_left(if by_lot { below(&mut lots, 2) } else { usize::from(number > 1) });
            let black = &config.players[order[0]].name;
            notices.extend(config.laws.then(|| match number {
                1 => Law::LOT.says(format!("{black} drew Black, which moves first.")),
                _ => Law::FIRST_MOVE.says(format!("The players changed men: {black} took Black.")),
            }));
            config.game
        }
        TableGame::Dominoes(game) => {
            notices = seat_dominoes(config, game, number, &mut order, &mut lots);
            TableGame::Dominoes(if number > 1 { game.with_lead(Lead::Draw) } else { game })
        }
    };
    let (position, face_up) = shuffle(config, game, seed, number, &mut notices);
    Seating { order, start: GameStart { game, position, face_up, laws: config.laws }, notices }
}

fn seat_dominoes(
    config: &SessionConfig,
    game: Dominoes,
    number: u64,
    order: &mut Vec<usize>,
    lots: &mut Rng,
) -> Vec<Notice> {
    let name = |player: usize| config.players[player].name.as_str();
    let by_double = game.lead() == Lead::Double;
    let for_partners = game.partners() && number == 1;
    let mut notices = Vec::new();
    if config.laws && (for_partners || !by_double) {
        let drawn = draw_tiles(order.len(), lots);
        let mut ranks = order.clone();
        ranks.sort_by_key(|&player| drawn[player].weight());
        let draws = ranks.iter().map(|&player| format!("{} drew {}", name(player), drawn[player]));
        let mut ruling = format!("{}.", list(draws));
        if for_partners {
            *order = vec![ranks[0], ranks[2], ranks[1], ranks[3]];
            ruling += " The two lowest play the two highest.";
        }
        if !by_double {
            let lowest = order.iter().position(|&player| player == ranks[0]).unwrap_or(0);
            order.rotate_left(lowest);
            ruling += " The lowest leads.";
        }
        notices.push(Law::DRAW.says(ruling));
    } else if number > 1 {
        order.rotate_left(1);
    }
    if by_double && number == 1 {
        // The deal gives the highest double to seat 0, so who sits there is a matter of chance.
        order.rotate_left(below(lots, game.players()));
    }
    notices.extend((by_double && config.laws).then(|| match number {
        1 => Law::LEAD.says(format!(
            "The highest double, or else the heaviest tile, leads: it fell to {}.",
            name(order[0])
        )),
        _ => Law::LEAD.says(format!("The lead went round to {}, with any tile.", name(order[0]))),
    }));
    notices
}

fn draw_tiles(count: usize, rng: &mut Rng) -> Vec<Tile> {
    let mut set: Vec<_> = TileSet::ALL.iter().collect();
    (0..count).map(|_| set.swap_remove(below(rng, set.len()))).collect()
}

/// The start of the game, and the tiles that are face up.
fn shuffle(
    config: &SessionConfig,
    game: TableGame,
    seed: u64,
    number: u64,
    notices: &mut Vec<Notice>,
) -> (String, TileSet) {
    let shufflers: Vec<_> = config.players.iter().filter(|player| player.shuffle.is_some()).collect();
    let seed =
        shufflers.iter().filter_map(|player| player.shuffle).fold(seed, |seed, own| mix(mix(seed) ^ own));
    if !shufflers.is_empty() {
        let who = list(shufflers.iter().map(|player| &player.name));
        notices.push(Law::SHUFFLE.says(format!("{who} added a seed to the shuffle.")));
    }
    let mut rng = stream(seed, number, Purpose::Deal as u64);
    let start = with_rules!(game, game => game.write_start(&game.start(&mut rng)));
    let face_up = draw_tiles(config.expose, &mut rng);
    if !face_up.is_empty() {
        notices
            .push(Law::EXPOSED_IN_SHUFFLE.says(format!("Face up for the whole game: {}.", list(&face_up))));
    }
    (start, face_up.into_iter().collect())
}
