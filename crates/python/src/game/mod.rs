//! A game that is written in Python, as a game like any other.

mod action;
mod node;
mod rules;
mod trial;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use parlour::Roster;
use parlour_core::random::{Rng, below, mix};
use parlour_core::{Encode, Encoding, Error, Game, InputSet, Inputs, Outcome, Result, Seat, Turn, text};
use parlour_jobs::Context;
use pyo3::prelude::*;
use serde_json::{Map, Value};

use self::action::Action;
use self::node::{Node, Origin, Recent, Stage};
use self::rules::{Answer, Rules};
pub(crate) use self::trial::try_rules;
use crate::link::Link;

/// The search that `analyse` and `annotate` use, since there is no built-in net.
const JUDGE: &str = "mcts:sims=1000";

#[derive(Clone)]
pub(crate) struct PyGame(Arc<Shared>);

struct Shared {
    rules: Rules,
    actions: Vec<Action>,
    /// The one start of a game that is not dealt.
    start: OnceLock<Arc<Node>>,
    /// Stands for a start that has failed.
    no_start: Arc<Node>,
    recent: Recent,
    failure: OnceLock<Error>,
    link: Link,
}

/// A seed for Python's generator, short enough to type.
fn seed(rng: &mut Rng) -> u64 {
    below(rng, 1_000_000_000_000) as u64
}

impl PyGame {
    /// The game of a `parlour._rules.Rules`. Its first fault goes to `link` as an exception, and stops the job.
    pub fn new(object: &Bound<'_, PyAny>, link: &Link) -> PyResult<Self> {
        Ok(Self::of(object.py(), object.extract()?, link))
    }

    /// The same, with each move written as its action is, whatever the state.
    pub fn with_plain_names(object: &Bound<'_, PyAny>, link: &Link) -> PyResult<Self> {
        let mut rules: Rules = object.extract()?;
        rules.has_own_notation = false;
        Ok(Self::of(object.py(), rules, link))
    }

    fn of(py: Python<'_>, rules: Rules, link: &Link) -> Self {
        Self(Arc::new(Shared {
            actions: (0..=u16::MAX).zip(&rules.names).map(|(place, name)| Action::new(place, name)).collect(),
            rules,
            start: OnceLock::new(),
            no_start: Node::new(py.None(), Origin::Deal(0), 0, Stage::Turn(vec![0])),
            recent: Recent::default(),
            failure: OnceLock::new(),
            link: link.clone(),
        }))
    }

    /// What `str` makes of a state.
    pub fn draw(&self, node: &Node) -> String {
        Python::attach(|py| node.state.bind(py).to_string())
    }

    /// Asks Python about the state that has this `origin`. There is no answer once the rules have failed.
    fn ask<T: Send>(
        &self,
        origin: &Origin,
        question: impl FnOnce(Python<'_>, &Rules) -> Answer<T> + Send,
    ) -> Option<T> {
        let Shared { rules, failure, link, .. } = &*self.0;
        if failure.get().is_some() {
            return None;
        }
        let fail = |py: Python<'_>, fault| {
            let raised = rules.explain(py, fault, origin);
            failure.set(Error::fatal(raised.to_string())).ok();
            raised
        };
        let ask = |py: Python<'_>| question(py, rules).map_err(|fault| fail(py, fault));
        let answer = parlour_jobs::on_thread_stack(|| link.ask(ask));
        answer.map_err(|ending| failure.set(ending)).ok()
    }

    /// The node of a deal or a move.
    fn reach(&self, origin: &Origin) -> Option<Arc<Node>> {
        self.ask(origin, |py, rules| {
            let state = rules.reach(py, origin)?;
            let (seat, stage) = rules.examine(state.bind(py), origin)?;
            let node = Node::new(state, origin.clone(), seat, stage);
            // With something hidden, each simulation has states of its own, and none is met again.
            if !rules.hides_something() {
                drop(self.0.recent.keep(node.clone()));
            }
            Ok(node)
        })
    }

    fn deal(&self, seed: u64) -> Arc<Node> {
        let Shared { rules, start, no_start, .. } = &*self.0;
        let Some(node) = start.get().cloned().or_else(|| self.reach(&Origin::Deal(seed))) else {
            return no_start.clone();
        };
        if rules.is_dealt { node } else { start.get_or_init(|| node).clone() }
    }

    /// The inputs of the seat to move, as bits. There are none once the game has ended.
    fn inputs<'a>(&self, node: &'a Node) -> &'a [u64] {
        if node.inputs.get().is_none()
            && !node.places().is_empty()
            && let Some(words) = self.ask(&node.origin, |py, rules| rules.encode(py, node))
        {
            node.inputs.get_or_init(|| words);
        }
        node.inputs.get().map_or(&[], Vec::as_slice)
    }
}

impl fmt::Display for PyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.rules.name)
    }
}

impl Game for PyGame {
    type State = Arc<Node>;
    /// Nothing outside this module can look into a node, and Python is shown only the view of its seat to move.
    type View = Arc<Node>;
    type Move = Action;

    fn has_hidden_information(&self) -> bool {
        self.0.rules.hides_something()
    }

    fn failure(&self) -> Option<Error> {
        self.0.failure.get().cloned()
    }

    fn script_fingerprint(&self) -> Option<&str> {
        Some(&self.0.rules.fingerprint)
    }

    fn seats(&self) -> usize {
        self.0.rules.seats
    }

    fn sides(&self) -> usize {
        self.0.rules.sides
    }

    fn start(&self, rng: &mut Rng) -> Arc<Node> {
        self.deal(seed(rng))
    }

    fn to_move(&self, node: &Arc<Node>) -> Seat {
        node.seat
    }

    fn outcome(&self, node: &Arc<Node>) -> Option<Outcome> {
        match &node.stage {
            Stage::Over(payoffs) => Some(self.0.rules.outcome(payoffs)),
            Stage::Turn(_) => self.0.failure.get().map(|_| Outcome::DRAW),
        }
    }

    fn payoff(&self, node: &Arc<Node>, seat: Seat) -> f64 {
        if let Stage::Over(payoffs) = node.stage { payoffs[seat] } else { 0.0 }
    }

    fn payoff_scale(&self) -> Option<f32> {
        self.0.rules.scale
    }

    fn legal_moves(&self, node: &Arc<Node>, moves: &mut Vec<Action>) {
        moves.clear();
        moves.extend(node.places().iter().map(|&place| self.0.actions[usize::from(place)]));
    }

    fn name_moves(&self, node: &Arc<Node>, moves: &mut [Action]) {
        if self.0.rules.has_own_notation && !moves.is_empty() {
            let names = self.ask(&node.origin, |py, rules| rules.write(py, node)).unwrap_or_default();
            moves.iter_mut().zip(names).for_each(|(known, name)| *known = Action::new(known.place, &name));
        }
    }

    fn play(&self, node: &mut Arc<Node>, Action { place, .. }: Action) {
        let reach =
            || self.reach(&Origin::Move(node.clone(), place)).inspect(|child| node.adopt(place, child));
        if self.0.failure.get().is_none()
            && let Some(child) = node.child(place).or_else(reach)
        {
            *node = child;
        }
    }

    fn view<'a>(&self, node: &'a Arc<Node>, _seat: Seat) -> Cow<'a, Arc<Node>> {
        Cow::Borrowed(node)
    }

    /// Turns are told apart as far as the net can tell them, and always if their moves differ.
    fn private_knowledge(&self, node: &Arc<Node>, _seat: Seat) -> u64 {
        let inputs = if self.has_hidden_information() { self.inputs(node) } else { &[] };
        let words = node.places().iter().map(|&place| place.into()).chain(inputs.iter().copied());
        words.fold(0, |key, word| mix(mix(key) ^ word))
    }

    fn sampler(&self, real: &Arc<Node>) -> impl Fn(&mut Rng) -> Arc<Node> {
        // Seeding Python's generator takes as long as a simulation, so one serves all the samples.
        let sampler = OnceCell::new();
        move |rng| {
            if !self.has_hidden_information() {
                return real.clone();
            }
            let sampler = sampler.get_or_init(|| {
                let seed = seed(rng);
                self.ask(&real.origin, |py, rules| rules.sampler(py, real, seed))
            });
            let sample = |sampler: &Py<PyAny>| {
                self.ask(&Origin::Sample(real.clone()), |py, rules| rules.sample(sampler.bind(py), real))
            };
            sampler.as_ref().and_then(sample).unwrap_or_else(|| real.clone())
        }
    }

    /// A state has no text, so a deal is known by the seed that `start` was given.
    fn write_start(&self, node: &Arc<Node>) -> String {
        if self.0.rules.is_dealt { node.origin.deal().to_string() } else { String::new() }
    }

    fn read_start(&self, text: &str) -> Result<Arc<Node>> {
        let refusal =
            |cause| Err(Error::usage(format!("{self} cannot start from {}: {cause}", text::quote(text))));
        match (self.0.rules.is_dealt, text.trim().parse()) {
            (true, Ok(seed)) => Ok(self.deal(seed)),
            (true, Err(_)) => refusal("a deal is a whole number, the seed of the `rng` that `start` gets"),
            (false, _) if text.trim().is_empty() => Ok(self.deal(0)),
            (false, _) => refusal("it has only one start, so give the moves from there"),
        }
    }

    /// A move may have several words, so each is the longest that is legal.
    fn play_written(&self, node: &mut Arc<Node>, written: &str) -> Result<Vec<Action>> {
        let words: Vec<_> = written.split_whitespace().collect();
        let (mut rest, mut history) = (&words[..], Vec::new());
        while !rest.is_empty() {
            let legal = self.moves(node);
            let longest = legal.iter().map(|known| known.to_string().split_whitespace().count()).max();
            let read =
                |length| self.read_move(&rest[..length].join(" "), &legal).map(|chosen| (chosen, length));
            let longer =
                (2..=rest.len().min(longest.unwrap_or(1))).rev().find_map(|length| read(length).ok());
            let found = longer.map_or_else(|| read(1), Ok);
            let (chosen, length) =
                found.map_err(|error| error.at(format_args!("move {}", history.len() + 1)))?;
            self.play(node, chosen);
            history.push(chosen);
            rest = &rest[length..];
        }
        Ok(history)
    }

    fn describe(&self, turn: &Turn<'_, Self>, request: &mut Map<String, Value>) {
        let (rules, node) = (&self.0.rules, turn.view);
        let view = self.ask(&node.origin, |py, rules| rules.show(py, node)).unwrap_or_default();
        let mut actions: Vec<_> = turn.legal.iter().map(|known| known.place).collect();
        actions.sort_unstable();
        if rules.is_dealt && !rules.hides_something() {
            request.insert("start".into(), self.write_start(node).into());
        }
        request.insert("view".into(), serde_json::from_str(&view).unwrap_or_default());
        request.insert("inputs".into(), InputSet(self.inputs(node)).iter().collect());
        request.insert("input_count".into(), rules.inputs.into());
        request.insert("actions".into(), actions.into());
        if rules.secret_moves {
            request.insert("history".into(), Value::Array(Vec::new()));
        }
    }
}

impl Encode for PyGame {
    fn encoding(&self) -> Encoding {
        Encoding { inputs: self.0.rules.inputs, move_features: self.0.actions.len(), features_per_move: 1 }
    }

    fn encode(&self, node: &Arc<Node>, moves: &[Action], inputs: &mut Inputs<'_>, features: &mut Vec<u16>) {
        self.inputs(node).iter().enumerate().for_each(|(place, &word)| inputs.set_bits(64 * place, word));
        features.extend(moves.iter().map(|known| known.place));
    }

    /// A net may play a class's subclasses, wherever the class is now kept and whatever its arguments.
    fn misreading(&self, trained: &str) -> Option<String> {
        let kind = trained.split('(').next()?.rsplit([':', '.']).next()?;
        (!self.0.rules.kinds.iter().any(|known| known == kind)).then(|| "that is another game".into())
    }
}

impl Roster for PyGame {
    fn training_settings(&self) -> Map<String, Value> {
        serde_json::from_str(&self.0.rules.settings).unwrap_or_default()
    }

    fn annotator(&self) -> &str {
        JUDGE
    }

    fn analyser(&self) -> &str {
        JUDGE
    }

    fn can_repeat(&self) -> bool {
        false
    }

    fn read_position(&self, typed: Option<&str>, context: &Context) -> Result<Arc<Node>> {
        if typed.is_none() && self.0.rules.is_dealt {
            context.warn(&format!("this is deal 0 of {self}; give another number as the position"));
        }
        typed.map_or_else(|| Ok(self.deal(0)), |typed| self.read_start(typed))
    }
}
