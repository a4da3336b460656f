//! A net outside parlour as the guide of a search.
//!
//! The searches of one thread gather their questions, the net evaluates them as one batch, and each search then applies
//! its answer. A search asks from deep within its loops, so it waits by [`pause`](parlour_jobs::pause).

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use parlour_core::random::{self, Rng, mix};
use parlour_core::{Answers, Batch, BatchNet, Encode, Encoded, Encoding, Error, Playing, Result, Seat, text};
use parlour_jobs::Context;
use parlour_mcts::Evaluator;
use parlour_net::after_stalling;
use thread_local::ThreadLocal;

use crate::scrutiny::Scrutiny;

/// The most games that a thread may keep in progress.
pub const MAX_BATCH: usize = 8192;

/// Gathers the turns that are put to one net. After the net's first failure it is not called again.
pub struct Batcher {
    net: Arc<dyn BatchNet>,
    encoding: Encoding,
    scrutiny: Scrutiny,
    queues: ThreadLocal<RefCell<Queue>>,
    failure: OnceLock<Error>,
}

/// One thread's waiting turns, and the answers to its last batch.
#[derive(Default)]
struct Queue {
    turns: Vec<Encoded>,
    batches: u64,
    answers: Answers,
}

impl Batcher {
    /// A batcher for the context's net called `name`, which is to play `game`.
    pub fn new(game: &impl Encode, name: &str, context: &Context) -> Result<Arc<Self>> {
        let known: Vec<_> = context.nets.keys().map(String::as_str).collect();
        let net = context
            .nets
            .get(name)
            .ok_or_else(|| text::unknown("net of the calling program", name, &known))?;
        Ok(Arc::new(Self {
            net: net.clone(),
            encoding: game.encoding(),
            scrutiny: Scrutiny::new(name, context),
            queues: ThreadLocal::new(),
            failure: OnceLock::new(),
        }))
    }

    /// The net's answers to every choice in some whole random games, rounded, and summed up as text.
    pub(crate) fn fingerprint<G: Encode>(&self, game: &G) -> Result<String> {
        const GAMES: usize = 16;
        const TURNS_AT_ONCE: usize = 64;
        let (mut turns, rng) = (Vec::new(), &mut random::stream(0, 0, 0));
        for _ in 0..GAMES {
            let _: ControlFlow<(), _> = Playing::new(game, game.start(rng)).play_out(|playing| {
                let legal = playing.legal();
                if legal.len() > 1 {
                    turns.push(playing.with_turn(false, |turn| Encoded::new(game, turn.view, legal)));
                }
                Ok(ControlFlow::Continue(legal[random::below(rng, legal.len())]))
            })?;
        }
        let mut sum = 0;
        for turns in turns.chunks(TURNS_AT_ONCE) {
            let Answers { values, logits } = self.evaluate(turns)?;
            for number in values.iter().chain(&logits) {
                sum = mix(sum ^ (number * 100.0).round() as i64 as u64);
            }
        }
        Ok(format!("{sum:016x}"))
    }

    fn evaluate(&self, turns: &[Encoded]) -> Result<Answers> {
        let batch = Batch::new(self.encoding, turns.iter().map(Encoded::parts));
        let legal = batch.legal.clone();
        let answers = parlour_jobs::on_thread_stack(|| {
            self.net.evaluate(batch).and_then(|answers| self.scrutiny.accept(answers, &legal))
        });
        // A net's mistake is no way of losing a game.
        answers.map_err(|error| if error.is_forfeit() { Error::fatal(error.to_string()) } else { error })
    }

    /// Appends the logits of `turn` to `logits`, and returns its value. Both are 0 once the net has failed.
    fn ask(&self, turn: &Encoded, logits: &mut Vec<f32>) -> f32 {
        let queue = self.queues.get_or_default();
        let (batch, row) = (queue.borrow().batches, queue.borrow().turns.len());
        queue.borrow_mut().turns.push(turn.clone());
        // The first to resume sends the batch, and all the others read their rows before it can send the next.
        parlour_jobs::pause();
        let queue = &mut *queue.borrow_mut();
        if queue.batches == batch {
            if self.failure.get().is_none() {
                match self.evaluate(&queue.turns) {
                    Ok(answers) => queue.answers = answers,
                    Err(error) => _ = self.failure.set(error),
                }
            }
            queue.turns.clear();
            queue.batches += 1;
        }
        let moves = turn.features.len() / self.encoding.features_per_move;
        if self.failure.get().is_some() {
            logits.extend(std::iter::repeat_n(0.0, moves));
            return 0.0;
        }
        logits.extend(queue.answers.logits.row(row).iter().take(moves));
        queue.answers.values[row]
    }
}

/// A turn that the net has answered.
#[derive(Clone, Copy)]
struct Answered {
    value: f32,
    first_logit: usize,
}

/// Gives one search the priors and values of a [`BatchNet`].
pub struct BatchedEvaluator<G: Encode> {
    batcher: Arc<Batcher>,
    turn: Encoded,
    moves: Vec<G::Move>,
    /// By a turn's hash. A search wants its value at the first visit and its logits at the second.
    known: HashMap<u64, Answered>,
    logits: Vec<f32>,
    capacity: usize,
}

impl<G: Encode> BatchedEvaluator<G> {
    /// An evaluator for a search of about so many simulations.
    pub fn new(batcher: Arc<Batcher>, sims: u32) -> Self {
        let turn = Encoded::default();
        let capacity = (8 * sims as usize).clamp(64, 1 << 16);
        Self { batcher, turn, moves: Vec::new(), known: HashMap::new(), logits: Vec::new(), capacity }
    }

    /// The answer to the turn last encoded.
    fn look_up(&mut self) -> Answered {
        let Encoded { inputs, features } = &self.turn;
        let packed = |four: &[u16]| four.iter().fold(0, |word, &feature| word << 16 | u64::from(feature));
        let words = inputs.iter().copied().chain(features.chunks(4).map(packed));
        let key = words.fold(features.len() as u64, |key, word| mix(key ^ word));
        if self.known.len() == self.capacity {
            self.known.clear();
            self.logits.clear();
        }
        let first_logit = self.logits.len();
        let ask = || Answered { value: self.batcher.ask(&self.turn, &mut self.logits), first_logit };
        *self.known.entry(key).or_insert_with(ask)
    }
}

impl<G: Encode> Evaluator<G> for BatchedEvaluator<G> {
    const GUIDED: bool = true;

    fn value(&mut self, game: &G, state: &G::State, _rng: &mut Rng) -> f32 {
        game.legal_moves(state, &mut self.moves);
        self.turn.replace(game, &game.view(state, game.to_move(state)), &self.moves);
        after_stalling(self.look_up().value, game.quiet_plies(state))
    }

    fn logits(&mut self, game: &G, _seat: Seat, view: &G::View, moves: &[G::Move], logits: &mut Vec<f32>) {
        self.turn.replace(game, view, moves);
        let first = self.look_up().first_logit;
        logits.extend_from_slice(&self.logits[first..][..moves.len()]);
    }

    fn check(&self) -> Result<()> {
        self.batcher.failure.get().cloned().map_or(Ok(()), Err)
    }
}
