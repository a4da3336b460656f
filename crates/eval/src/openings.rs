//! Where the games of a match begin.

use parlour_core::random::{Rng, below, mix, stream};
use parlour_core::{Error, Game, Player, Playing, Result};
use serde::{Deserialize, Serialize};

use crate::luck::opening_chances;
use crate::pair::Purpose;

/// Random moves go on until they are one of this many times as many lines as have been used, so that about one
/// opening in a hundred is a repeat.
const SPARE_LINES: f64 = 40.0;

/// One opening, in the game's own notation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    /// The position or the deal, if not the game's own start.
    pub start: Option<String>,
    /// The moves made before the agents take over, with spaces between them.
    pub moves: String,
}

/// Where each pair of games begins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Openings {
    /// The game's own start, or a new deal.
    Start,
    /// A few random moves. Draughts goes through the three-move deck first, and then adds random moves to it.
    Varied,
    /// The three-move deck of draughts, shuffled, over and over.
    ThreeMove,
    /// These, in order, over and over.
    Listed(Vec<Opening>),
}

impl Openings {
    /// Refuses openings that `game` cannot play, or that leave nothing to play.
    pub fn check<G: Game>(&self, game: &G) -> Result<()> {
        match self {
            Self::ThreeMove if game.ballot().is_none() => {
                Err(Error::usage(format!("the three-move openings are for draughts, not {game}")))
            }
            Self::Listed(list) if list.is_empty() => Err(Error::usage("the list of openings is empty")),
            Self::Listed(list) => (0..list.len() as u64).try_for_each(|index| {
                let playable = self.begin(game, 0, index).and_then(|playing| match playing.outcome() {
                    Some(_) => Err(Error::usage("the game is already over")),
                    None => Ok(()),
                });
                playable.map_err(|error| error.at(format_args!("opening {}", index + 1)))
            }),
            _ => Ok(()),
        }
    }

    /// The start, if a deal or a player who moves by lot will vary every pairing's games. A search may draw
    /// random numbers and still play nearly the same game each time, so only declared chances count.
    pub(crate) fn suited_to<G: Game>(game: &G, players: &[Player<G>], pairings: &[[usize; 2]]) -> Self {
        let start = |index| game.start(&mut stream(0, index, Purpose::Deal as u64));
        let dealt = (1..32).any(|index| game.write_start(&start(index)) != game.write_start(&start(0)));
        if dealt {
            return Self::Start;
        }
        let playing = Playing::new(game, start(0));
        let spread = |chances: Vec<f64>| chances.iter().all(|&chance| chance <= 0.5);
        let by_lot = |player| opening_chances(&playing, player).is_some_and(spread);
        let by_lot: Vec<_> = players.iter().map(by_lot).collect();
        if pairings.iter().all(|&[a, b]| by_lot[a] || by_lot[b]) { Self::Start } else { Self::Varied }
    }

    /// Pair number `index`, as it stands when the agents take over.
    pub(crate) fn begin<G: Game>(&self, game: &G, seed: u64, index: u64) -> Result<Playing<G>> {
        let mut rng = stream(seed, index, Purpose::Deal as u64);
        let start = game.start(&mut rng);
        match (self, game.ballot()) {
            (Self::ThreeMove, Some((deck, _))) => Playing::after(game, start, draw(deck, seed, index)),
            (Self::Varied, Some((deck, rules))) => {
                let mut playing = Playing::after(&rules, start.clone(), draw(deck, seed, index))?;
                play_randomly(&mut playing, index / deck.len() as u64, &mut rng);
                let mut opening = Playing::new(game, start);
                playing.history().iter().for_each(|&chosen| opening.play(chosen));
                Ok(opening)
            }
            (Self::Listed(list), _) => {
                let opening = &list[(index % list.len() as u64) as usize];
                let start = opening.start.as_ref().map_or(Ok(start), |start| game.read_start(start))?;
                Playing::after(game, start, &opening.moves)
            }
            _ => {
                let mut playing = Playing::new(game, start);
                play_randomly(&mut playing, if *self == Self::Varied { index + 1 } else { 0 }, &mut rng);
                Ok(playing)
            }
        }
    }

    /// The word for them in JSON.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Varied => "varied",
            Self::ThreeMove => "three-move",
            Self::Listed(_) => "listed",
        }
    }
}

/// Shuffled, so that a short match does not see only the first few openings of the deck.
fn draw(deck: &[&'static str], seed: u64, index: u64) -> &'static str {
    let mut places: Vec<_> = (0..deck.len()).collect();
    let wanted = (index % places.len() as u64) as usize;
    deck[*places.select_nth_unstable_by_key(wanted, |&place| mix(mix(seed) ^ place as u64)).1]
}

/// Plays random moves, enough to stand apart from `used` other lines, but never the last of a game.
fn play_randomly<G: Game>(playing: &mut Playing<G>, used: u64, rng: &mut Rng) {
    let mut lines = 1.0;
    while lines < SPARE_LINES * used as f64 && playing.outcome().is_none() {
        let mut next = playing.clone();
        next.play(playing.legal()[below(rng, playing.legal().len())]);
        if next.outcome().is_some() {
            return;
        }
        lines *= playing.legal().len() as f64;
        *playing = next;
    }
}
