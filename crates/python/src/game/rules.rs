//! Calling a game's methods, and holding each answer to what the manual demands of it.

use std::sync::Arc;

use numpy::{PyArray1, PyArrayMethods};
use parlour_core::{Inputs, MAX_SEATS, Outcome, Seat, Verdict};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::node::{Node, Origin, Stage};

/// Payoffs that are fractions may miss a sum of 0 by this share of the largest.
const ROUNDING: f64 = 1e-6;

/// A `parlour._rules.Rules`, whose fields these are.
#[derive(FromPyObject)]
pub(super) struct Rules {
    /// The object itself, for its methods.
    #[pyo3(attribute("itself"))]
    object: Py<PyAny>,
    pub name: String,
    pub kinds: Vec<String>,
    pub fingerprint: String,
    pub seats: usize,
    pub sides: usize,
    pub inputs: usize,
    longest: u32,
    pub scale: Option<f32>,
    pub is_dealt: bool,
    pub secret_moves: bool,
    pub has_own_notation: bool,
    pub settings: String,
    pub names: Vec<String>,
    actions: Vec<Py<PyAny>>,
    places: Py<PyDict>,
    to_move: Py<PyAny>,
    moves: Py<PyAny>,
    play: Py<PyAny>,
    payoffs: Py<PyAny>,
    encode: Py<PyAny>,
    view: Option<Py<PyAny>>,
    tensor: Option<Tensor>,
    /// Whether each of the `actions` is the number of its own place.
    are_places: bool,
    /// Whether `to_move` gives no seat once the game has ended, so that `payoffs` need not be asked before.
    mover_shows_end: bool,
}

/// A `parlour._openspiel._Tensor`, whose fields these are.
#[derive(FromPyObject)]
struct Tensor {
    fill: Py<PyAny>,
    buffer: Py<PyArray1<f32>>,
    cells: Vec<usize>,
    levels: Vec<f32>,
    stride: usize,
}

impl Tensor {
    fn encode(&self, view: &Bound<'_, PyAny>, seat: Seat, inputs: &mut Inputs<'_>) -> PyResult<()> {
        let returned = self.fill.bind(view.py()).call1((view, seat))?;
        let numbers =
            if returned.is_none() { self.buffer.bind(view.py()) } else { returned.cast()? }.to_vec()?;
        for (chunk, (cells, levels)) in self.cells.chunks(64).zip(self.levels.chunks(64)).enumerate() {
            let mut bits = 0;
            for (bit, (&cell, &level)) in cells.iter().zip(levels).enumerate() {
                bits |= u64::from(numbers[cell] > level) << bit;
            }
            inputs.set_bits(seat * self.stride + 64 * chunk, bits);
        }
        Ok(())
    }
}

/// Why a state cannot be played on.
pub(super) enum Fault {
    /// The method of this name raised an exception.
    Raised(&'static str, PyErr),
    /// It broke a rule of the manual, as these words say.
    Broke(String),
}

pub(super) type Answer<T> = Result<T, Fault>;

fn within<T>(method: &'static str, result: PyResult<T>) -> Answer<T> {
    result.map_err(|raised| Fault::Raised(method, raised))
}

fn wrong(method: &str, returned: &Bound<'_, PyAny>, demand: impl std::fmt::Display) -> Fault {
    let shown =
        returned.repr().map(|shown| parlour_core::text::quote(&shown.to_string())).unwrap_or_default();
    Fault::Broke(format!("`{method}` gave {shown}, {demand}"))
}

/// The items of what `method` has `returned`, which may be a generator of its own.
fn items<'py>(
    method: &'static str,
    returned: &Bound<'py, PyAny>,
) -> Answer<impl Iterator<Item = Answer<Bound<'py, PyAny>>> + use<'py>> {
    let items = returned.try_iter().map_err(|_| wrong(method, returned, "which is not a list"))?;
    Ok(items.map(move |item| within(method, item)))
}

impl Rules {
    pub fn hides_something(&self) -> bool {
        self.view.is_some()
    }

    /// The side with the highest payoff wins. Sides that share it draw.
    pub fn outcome(&self, payoffs: &[f64; MAX_SEATS]) -> Outcome {
        let sides = &payoffs[..self.sides];
        let highest = sides.iter().copied().fold(f64::MIN, f64::max);
        let is_shared = sides.iter().filter(|&&payoff| payoff == highest).count() > 1;
        Outcome::from_fn(|seat| match sides[seat % self.sides] == highest {
            true if is_shared => Verdict::Draw,
            true => Verdict::Win,
            false => Verdict::Loss,
        })
    }

    /// Whether `payoffs` say more than who won.
    pub fn are_points(&self, payoffs: &[f64; MAX_SEATS]) -> bool {
        let outcome = self.outcome(payoffs);
        (0..self.seats).any(|seat| payoffs[seat] != f64::from(outcome.verdict(seat).value()))
    }

    /// The state of a `Deal` or a `Move`.
    pub fn reach(&self, py: Python<'_>, origin: &Origin) -> Answer<Py<PyAny>> {
        match origin {
            Origin::Deal(seed) => {
                within("start", self.object.call_method1(py, intern!(py, "start"), (seed,)))
            }
            Origin::Move(parent, place) => {
                within("play", self.play.call1(py, (&parent.state, &self.actions[usize::from(*place)])))
            }
            Origin::Sample(_) => unreachable!("a sampler makes those states"),
        }
    }

    /// Who is to move in `state`, and what they can do.
    pub fn examine(&self, state: &Bound<'_, PyAny>, origin: &Origin) -> Answer<(Seat, Stage)> {
        let ask = |method, function: &Py<PyAny>| within(method, function.bind(state.py()).call1((state,)));
        let early_mover = self.mover_shows_end.then(|| ask("to_move", &self.to_move)).transpose()?;
        if early_mover.as_ref().and_then(|mover| self.read_seat(mover)).is_none()
            && let payoffs = ask("payoffs", &self.payoffs)?
            && !payoffs.is_none()
        {
            let too_soon =
                || wrong("payoffs", &payoffs, "before any move; it must give None until the game ends");
            let next = (origin.parent().ok_or_else(too_soon)?.seat + 1) % self.seats;
            return Ok((next, Stage::Over(self.read_payoffs(&payoffs)?)));
        } else if origin.plies() >= self.longest {
            return Err(Fault::Broke(format!(
                "the game has not ended after {} moves; every game must end, and one that can last longer must \
                 set `longest`",
                self.longest
            )));
        }
        let mover = early_mover.map_or_else(|| ask("to_move", &self.to_move), Ok)?;
        let no_seat = || wrong("to_move", &mover, format_args!("and the seats are 0 to {}", self.seats - 1));
        let seat = self.read_seat(&mover).ok_or_else(no_seat)?;
        Ok((seat, Stage::Turn(self.read_moves(&ask("moves", &self.moves)?)?)))
    }

    fn read_seat(&self, mover: &Bound<'_, PyAny>) -> Option<Seat> {
        Seat::try_from(mover.extract::<isize>().ok()?).ok().filter(|&seat| seat < self.seats)
    }

    fn read_moves(&self, moves: &Bound<'_, PyAny>) -> Answer<Vec<u16>> {
        let (known, mut places) = (self.places.bind(moves.py()), Vec::with_capacity(16));
        for listed in items("moves", moves)? {
            let listed = listed?;
            let place =
                if self.are_places { Some(listed.clone()) } else { known.get_item(&listed).ok().flatten() };
            let place = place.and_then(|place| place.extract().ok());
            let place = place.filter(|&place| usize::from(place) < self.actions.len());
            places.push(place.ok_or_else(|| wrong("moves", &listed, "which is not one of `actions`"))?);
        }
        // The order in which Python lists a set of strings differs from process to process.
        places.sort_unstable();
        if places.is_empty() {
            let cause = "`moves` gave no move, though `payoffs` gave None; end the game there, or make passing a move";
            return Err(Fault::Broke(cause.into()));
        } else if let Some(pair) = places.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(wrong("moves", self.actions[usize::from(pair[0])].bind(moves.py()), "twice"));
        }
        Ok(places)
    }

    fn read_payoffs(&self, returned: &Bound<'_, PyAny>) -> Answer<[f64; MAX_SEATS]> {
        let Self { seats, sides, .. } = *self;
        let refusal = |demand: &str| Err(wrong("payoffs", returned, demand));
        let numbers: Vec<f64> = returned.extract().unwrap_or_default();
        if numbers.len() != seats || !numbers.iter().all(|number| number.is_finite()) {
            return refusal(&format!("and must give None, or a finite number for each of the {seats} seats"));
        } else if (0..seats).any(|seat| numbers[seat] != numbers[seat % sides]) {
            return refusal("and partners must get the same");
        } else if sides == 2 && (numbers[0] + numbers[1]).abs() > ROUNDING * numbers[0].abs() {
            return refusal("and of two sides one must lose what the other wins, as in [1, -1]");
        }
        let payoffs = std::array::from_fn(|seat| numbers.get(seat).copied().unwrap_or(0.0));
        if self.scale.is_none() && self.are_points(&payoffs) {
            return refusal(
                "though the trial games were only won, drawn or lost; a game for points can set `scale`",
            );
        }
        Ok(payoffs)
    }

    fn view<'py>(&self, py: Python<'py>, node: &Node) -> Answer<Bound<'py, PyAny>> {
        match &self.view {
            Some(view) => within("view", view.bind(py).call1((&node.state, node.seat))),
            None => Ok(node.state.bind(py).clone()),
        }
    }

    /// The inputs of the seat to move, as bits.
    pub fn encode(&self, py: Python<'_>, node: &Node) -> Answer<Vec<u64>> {
        let (view, count, last) = (self.view(py, node)?, self.inputs, self.inputs - 1);
        let mut words = vec![0; count.div_ceil(64)];
        let (mut inputs, mut listed) = (Inputs::cleared(&mut words), 0);
        if let Some(tensor) = &self.tensor {
            within("encode", tensor.encode(&view, node.seat, &mut inputs))?;
            inputs.set(count - self.seats + node.seat);
            return Ok(words);
        }
        let returned = within("encode", self.encode.bind(py).call1((view,)))?;
        for item in items("encode", &returned)? {
            let item = item?;
            let input = item.extract().ok().filter(|&input| input < count);
            inputs.set(
                input
                    .ok_or_else(|| wrong("encode", &item, format_args!("and the inputs are 0 to {last}")))?,
            );
            listed += 1;
        }
        let is_vector =
            listed == count && count > 2 && words[0] < 4 && words[1..].iter().all(|&word| word == 0);
        if is_vector {
            let demand = "a 0 or 1 for each input; it must list the numbers of the inputs that are on";
            return Err(wrong("encode", &returned, demand));
        }
        Ok(words)
    }

    /// A function of no arguments, which calls `sample` on the view of the seat to move.
    pub fn sampler(&self, py: Python<'_>, node: &Node, seed: u64) -> Answer<Py<PyAny>> {
        within("sample", self.object.call_method1(py, intern!(py, "sampler"), (self.view(py, node)?, seed)))
    }

    /// One more state from the `sampler` of `real`.
    pub fn sample(&self, sampler: &Bound<'_, PyAny>, real: &Arc<Node>) -> Answer<Arc<Node>> {
        let (state, origin) = (within("sample", sampler.call0())?, Origin::Sample(real.clone()));
        let (seat, stage) = self.examine(&state, &origin)?;
        if seat != real.seat || stage != real.stage {
            let cause =
                "`sample` gave a state with another seat to move or other moves; the view must decide both";
            return Err(Fault::Broke(cause.into()));
        }
        Ok(Node::new(state.unbind(), origin, seat, stage))
    }

    /// The names of the legal moves.
    pub fn write(&self, py: Python<'_>, node: &Node) -> Answer<Vec<String>> {
        let names = self.object.bind(py).call_method1(intern!(py, "write"), (&node.state, node.places()));
        within("write", names.and_then(|names| names.extract()))
    }

    /// The view of the seat to move, as JSON.
    pub fn show(&self, py: Python<'_>, node: &Node) -> Answer<String> {
        let shown = self.object.bind(py).call_method1(intern!(py, "show"), (self.view(py, node)?,));
        within("view", shown.and_then(|shown| shown.extract()))
    }

    /// The exception for a `fault` in the state that has this `origin`, with the moves that lead there.
    pub fn explain(&self, py: Python<'_>, fault: Fault, origin: &Origin) -> PyErr {
        let step = |origin: &Origin| match origin {
            Origin::Deal(_) => None,
            Origin::Move(parent, place) => Some((parent.state.clone_ref(py), Some(*place))),
            Origin::Sample(real) => Some((real.state.clone_ref(py), None)),
        };
        let mut steps: Vec<_> = origin.ancestry().filter_map(step).collect();
        steps.reverse();
        let (cause, raised) = match fault {
            Fault::Raised(method, raised) => (format!("`{method}` raised"), Some(raised.into_value(py))),
            Fault::Broke(cause) => (cause, None),
        };
        let explained = self.object.bind(py).call_method1("explain", (origin.deal(), steps, cause, raised));
        explained.map_or_else(|raised| raised, PyErr::from_value)
    }
}
