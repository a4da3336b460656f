//! Where the games of a match begin.

use std::hash::{Hash, Hasher};

use parlour_core::random::{Rng, below, mix, stream};
use parlour_core::{Error, Game, Player, Playing, Result};
use serde::{Deserialize, Serialize};

use crate::luck::opening_chances;
use crate::pair::{Fingerprint, Purpose};

/// Random moves go on until they are one of this many times as many lines as have been used, so that about one
/// opening in a hundred is a repeat.
const SPARE_LINES: f64 = 40.0;

/// One opening, in the game's own notation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// The three-move deck of draughts, shuffled. It comes round again for as long as the games differ.
    ThreeMove,
    /// These, in order. They come round again for as long as the games differ.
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

    /// The start, if a deal or a player who moves by lot will vary every pairing's games.
    pub(crate) fn suited_to<G: Game>(game: &G, players: &[Player<G>], pairings: &[[usize; 2]]) -> Self {
        if is_dealt(game) {
            return Self::Start;
        }
        let by_lot: Vec<_> = players.iter().map(|player| moves_by_lot(game, player)).collect();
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

    /// The pairs after which they come round again, unless each pair draws its own deal or opening.
    pub(crate) fn cycle<G: Game>(&self, game: &G) -> Option<u64> {
        match self {
            Self::Start => (!is_dealt(game)).then_some(1),
            Self::Varied => None,
            Self::ThreeMove => game.ballot().map(|(deck, _)| deck.len() as u64),
            Self::Listed(list) => Some(list.len() as u64),
        }
    }

    /// A number that two places in the [cycle](Self::cycle) share only if they hold the same opening.
    pub(crate) fn identity(&self, place: u64) -> u64 {
        let Self::Listed(list) = self else { return place };
        let mut fingerprint = Fingerprint::default();
        list[place as usize].hash(&mut fingerprint);
        fingerprint.finish()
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

/// Enough of the game's own starts to show whether they differ.
fn some_starts<G: Game>(game: &G) -> impl Iterator<Item = G::State> {
    (0..32).map(|index| game.start(&mut stream(0, index, Purpose::Deal as u64)))
}

fn is_dealt<G: Game>(game: &G) -> bool {
    let mut starts = some_starts(game).map(|start| game.write_start(&start));
    starts.next().is_some_and(|first| starts.any(|other| other != first))
}

/// Whether `player` declares that no first move of its has more than an even chance. A search may draw random numbers
/// and still play nearly the same game each time, so only declared chances count.
pub(crate) fn moves_by_lot<G: Game>(game: &G, player: &Player<G>) -> bool {
    let is_spread = |chances: Vec<f64>| chances.iter().all(|&chance| chance <= 0.5);
    some_starts(game).all(|start| opening_chances(&Playing::new(game, start), player).is_some_and(is_spread))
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
