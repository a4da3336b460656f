//! One game in progress, for the PettingZoo environment.

use parlour_core::dominoes::{self, Dominoes, TileSet};
use parlour_core::draughts::{self, Colour, Draughts, Square};
use parlour_core::text::list;
use parlour_core::{Encode, Encoded, Error, Game, Playing, Result, Seat, random};
use parlour_study::Registry;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::game::PyGame;
use crate::link::Link;

/// What a seat knows, in the game's own numbering. docs/python.md gives the layouts.
trait Observe: Game {
    fn observe(&self, view: &Self::View, seat: Seat) -> Vec<u8>;

    fn draw(&self, state: &Self::State) -> String;
}

impl Observe for Draughts {
    fn observe(&self, state: &draughts::State, seat: Seat) -> Vec<u8> {
        let position = state.position();
        let own = if seat == self.to_move(state) { position.turn() } else { position.turn().other() };
        let mut seen = Vec::new();
        for (colour, king) in [(own, false), (own, true), (own.other(), false), (own.other(), true)] {
            let piece = Some(draughts::Piece { colour, king });
            seen.extend(Square::all().map(|square| u8::from(position.piece_on(square) == piece)));
        }
        let offends = |square| state.offence().is_some_and(|offence| offence.path().any(|on| on == square));
        seen.extend(Square::all().map(|square| u8::from(offends(square))));
        seen.extend([own == Colour::White, state.is_compelled()].map(u8::from));
        seen.extend([state.quiet_plies() as u8, state.repeats() as u8]);
        seen
    }

    fn draw(&self, state: &draughts::State) -> String {
        let mut rows = vec![String::new(); 8];
        for (index, square) in Square::all().enumerate() {
            let mark = state.position().piece_on(square).map_or('.', |piece| {
                let letter = if piece.colour == Colour::Black { 'b' } else { 'w' };
                if piece.king { letter.to_ascii_uppercase() } else { letter }
            });
            rows[index / 4] += &if index / 4 % 2 == 0 { format!("  {mark} ") } else { format!("{mark}   ") };
        }
        rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
    }
}

impl Observe for Dominoes {
    fn observe(&self, view: &dominoes::View, seat: Seat) -> Vec<u8> {
        let line = view.line();
        let seats = || (0..self.players()).map(move |places| (seat + places) % self.players());
        let sets = seats().flat_map(|seat| [line.laid_by(seat), line.lacking(seat)]);
        let bits = |tiles: TileSet| (0..28).map(move |tile| (tiles.0 >> tile & 1) as u8);
        let mut seen: Vec<u8> = [view.hand()].into_iter().chain(sets).flat_map(bits).collect();
        seen.extend(
            (0..7).map(|number| line.ends().iter().flatten().filter(|&&end| end == number).count() as u8),
        );
        seen.extend(seats().map(|seat| line.count(seat) as u8));
        seen.extend([line.passes() as u8, seat as u8]);
        seen.extend(self.draws().then(|| line.boneyard(self) as u8));
        seen
    }

    fn draw(&self, state: &dominoes::State) -> String {
        let ends = state.line().ends().map_or("none".into(), |[a, b]| format!("{a} and {b}"));
        let hands =
            (0..self.players()).map(|seat| format!("\nseat {seat}: {}", list(state.hand(seat).iter())));
        let boneyard = self.draws().then(|| format!("\nboneyard: {}", list(state.boneyard())));
        format!("open ends: {ends}{}", hands.chain(boneyard).collect::<String>())
    }
}

/// Its `encode` is only for the seat to move, so the others see zeros.
impl Observe for PyGame {
    fn observe(&self, view: &Self::View, seat: Seat) -> Vec<u8> {
        let mut seen = vec![0; self.encoding().inputs];
        if seat == self.to_move(view) {
            Encoded::new(self, view, &[]).parts().0.iter().for_each(|input| seen[input] = 1);
        }
        seen
    }

    fn draw(&self, state: &Self::State) -> String {
        PyGame::draw(self, state)
    }
}

/// A game in progress of any kind, with moves as they are written.
trait AnyEpisode: Send + Sync {
    fn seats(&self) -> usize;
    fn to_move(&self) -> Seat;
    fn legal(&self) -> Vec<String>;
    fn play(&mut self, written: &str) -> Result<()>;
    fn values(&self) -> Option<Vec<f64>>;
    fn observe(&self, seat: Seat) -> Vec<u8>;
    fn draw(&self) -> String;
    fn start(&self) -> String;
    fn history(&self) -> Vec<String>;
}

struct InProgress<G: Game> {
    game: G,
    playing: Playing<G>,
}

fn begin<G: Observe>(game: &G, seed: u64, start: Option<&str>) -> Result<Box<dyn AnyEpisode>> {
    let start = match start {
        Some(written) => game.read_start(written)?,
        None => game.start(&mut random::stream(seed, 0, 0)),
    };
    Ok(Box::new(InProgress { game: game.clone(), playing: Playing::new(game, start) }))
}

impl<G: Observe> AnyEpisode for InProgress<G> {
    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn to_move(&self) -> Seat {
        self.playing.to_move()
    }

    fn legal(&self) -> Vec<String> {
        self.playing.legal().iter().map(ToString::to_string).collect()
    }

    fn play(&mut self, written: &str) -> Result<()> {
        // A person's shorthand for another move must not pass for it here.
        let chosen = self.playing.legal().iter().find(|legal| legal.to_string() == written).copied();
        let refusal = || {
            Error::usage(format!(
                "{written} is not legal here; the legal moves are {}",
                list(self.playing.legal())
            ))
        };
        self.playing.play(chosen.ok_or_else(refusal)?);
        Ok(())
    }

    fn values(&self) -> Option<Vec<f64>> {
        self.playing.outcome().map(|_| {
            (0..self.game.seats()).map(|seat| self.game.payoff(self.playing.state(), seat)).collect()
        })
    }

    fn observe(&self, seat: Seat) -> Vec<u8> {
        let seat = seat % self.game.seats();
        self.game.observe(&self.game.view(self.playing.state(), seat), seat)
    }

    fn draw(&self) -> String {
        self.game.draw(self.playing.state())
    }

    fn start(&self) -> String {
        self.game.write_start(self.playing.start())
    }

    fn history(&self) -> Vec<String> {
        self.playing.history().iter().map(ToString::to_string).collect()
    }
}

#[pyclass(name = "Table", module = "parlour._native")]
pub(crate) struct Episode {
    /// The full name of a built-in game, or the `parlour._rules.Rules` of one in Python.
    #[pyo3(get)]
    game: Py<PyAny>,
    playing: Box<dyn AnyEpisode>,
    link: Link,
}

#[pymethods]
impl Episode {
    /// `game` after `moves`, from a written `start` or else from one drawn with `seed`.
    #[new]
    fn new(mut game: Bound<'_, PyAny>, seed: u64, start: Option<&str>, moves: Vec<String>) -> PyResult<Self> {
        let link = Link::default();
        let begun = if let Ok(typed) = game.extract::<String>() {
            let named = link.conclude(Registry::default().game(&typed))?;
            game = PyString::new(game.py(), &named.to_string()).into_any();
            match (named.rules::<Draughts>(), named.rules::<Dominoes>()) {
                (Some(game), _) => begin(game, seed, start),
                (_, Some(game)) => begin(game, seed, start),
                _ => Err(Error::usage(format!("{named} has no PettingZoo environment"))),
            }
        } else {
            begin(&PyGame::with_plain_names(&game, &link)?, seed, start)
        };
        let mut episode = Self { game: game.unbind(), playing: link.conclude(begun)?, link };
        moves.iter().try_for_each(|written| episode.play(written))?;
        Ok(episode)
    }

    /// Lets it be copied and pickled.
    fn __getnewargs__(&self, py: Python<'_>) -> (Py<PyAny>, u64, String, Vec<String>) {
        (self.game.clone_ref(py), 0, self.playing.start(), self.playing.history())
    }

    fn seats(&self) -> usize {
        self.playing.seats()
    }

    fn to_move(&self) -> Seat {
        self.playing.to_move()
    }

    fn legal(&self) -> Vec<String> {
        self.playing.legal()
    }

    fn play(&mut self, written: &str) -> PyResult<()> {
        self.link.conclude(self.playing.play(written))
    }

    /// Each seat's payoff, once the game has ended.
    fn values(&self) -> Option<Vec<f64>> {
        self.playing.values()
    }

    fn observe(&self, seat: Seat) -> PyResult<Vec<u8>> {
        self.link.conclude(Ok(self.playing.observe(seat)))
    }

    fn draw(&self) -> String {
        self.playing.draw()
    }
}
