//! One game in progress, for the PettingZoo environment.

use parlour_core::dominoes::{self, Dominoes, TileSet};
use parlour_core::draughts::{self, Colour, Draughts, Square};
use parlour_core::text::list;
use parlour_core::{Error, Game, Playing, Result, Seat, random};
use parlour_study::Registry;
use pyo3::prelude::*;

use crate::exception;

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

/// A game in progress of either kind, with moves as they are written.
trait AnyEpisode: Send + Sync {
    fn seats(&self) -> usize;
    fn to_move(&self) -> Seat;
    fn legal(&self) -> Vec<String>;
    fn play(&mut self, written: &str) -> Result<()>;
    fn values(&self) -> Option<Vec<f64>>;
    fn observe(&self, seat: Seat) -> Vec<u8>;
    fn draw(&self) -> String;
    fn game(&self) -> String;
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

    fn game(&self) -> String {
        self.game.to_string()
    }

    fn start(&self) -> String {
        self.game.write_start(self.playing.start())
    }

    fn history(&self) -> Vec<String> {
        self.playing.history().iter().map(ToString::to_string).collect()
    }
}

#[pyclass(name = "Table", module = "parlour._native")]
pub(crate) struct Episode(Box<dyn AnyEpisode>);

#[pymethods]
impl Episode {
    /// `game` after `moves`, from a written `start` or else from one drawn with `seed`.
    #[new]
    fn new(game: &str, seed: u64, start: Option<&str>, moves: Vec<String>) -> PyResult<Self> {
        let named = Registry::default().game(game).map_err(exception)?;
        let begun = match (named.rules::<Draughts>(), named.rules::<Dominoes>()) {
            (Some(game), _) => begin(game, seed, start),
            (_, Some(game)) => begin(game, seed, start),
            _ => Err(Error::usage(format!("{named} has no PettingZoo environment"))),
        };
        let mut episode = Self(begun.map_err(exception)?);
        moves.iter().try_for_each(|written| episode.play(written))?;
        Ok(episode)
    }

    /// Lets it be copied and pickled.
    fn __getnewargs__(&self) -> (String, u64, String, Vec<String>) {
        (self.0.game(), 0, self.0.start(), self.0.history())
    }

    fn game(&self) -> String {
        self.0.game()
    }

    fn seats(&self) -> usize {
        self.0.seats()
    }

    fn to_move(&self) -> Seat {
        self.0.to_move()
    }

    fn legal(&self) -> Vec<String> {
        self.0.legal()
    }

    fn play(&mut self, written: &str) -> PyResult<()> {
        self.0.play(written).map_err(exception)
    }

    /// Each seat's payoff, once the game has ended.
    fn values(&self) -> Option<Vec<f64>> {
        self.0.values()
    }

    fn observe(&self, seat: Seat) -> Vec<u8> {
        self.0.observe(seat)
    }

    fn draw(&self) -> String {
        self.0.draw()
    }
}
