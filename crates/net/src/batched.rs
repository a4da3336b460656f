//! A net outside parlour as the guide of a search. The searches of one thread pool their questions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parlour_core::random::{self, Rng, mix};
use parlour_core::{Answers, Batch, BatchNet, Encode, Encoded, Encoding, Error, Playing, Result, Seat};
use parlour_mcts::Evaluator;
use thread_local::ThreadLocal;

use crate::evaluator::{decayed, encode};

/// Gathers the turns that are put to one net. After the net's first failure it is not called again.
pub struct Batcher {
    net: Arc<dyn BatchNet>,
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
    /// A batcher for the searches of one job.
    pub fn new(net: Arc<dyn BatchNet>) -> Arc<Self> {
        Arc::new(Self { net, queues: ThreadLocal::new(), failure: OnceLock::new() })
    }

    /// The net's answers to the turns of a few random games, rounded, and summed up as text.
    pub fn fingerprint<G: Encode>(&self, game: &G) -> Result<String> {
        let (mut queue, rng) = (Queue::default(), &mut random::stream(0, 0, 0));
        for _ in 0..4 {
            let mut playing = Playing::new(game, game.start(rng));
            while playing.outcome().is_none() && playing.history().len() < 8 {
                queue.turns.push(playing.with_turn(false, |turn| Encoded::new(game, turn.view, turn.legal)));
                playing.play(playing.legal()[random::below(rng, playing.legal().len())]);
            }
        }
        queue.answer(&*self.net, game.encoding())?;
        let answers = queue.answers.values.iter().chain(&queue.answers.logits);
        Ok(format!(
            "{:016x}",
            answers.fold(0, |sum, answer| mix(sum ^ (answer * 100.0).round() as i64 as u64))
        ))
    }

    /// Appends the logits of `turn` to `logits`, and returns its value. Both are 0 once the net has failed.
    fn ask(&self, encoding: Encoding, turn: &Encoded, logits: &mut Vec<f32>) -> f32 {
        let (queue, moves) = (self.queues.get_or_default(), turn.features.len() / encoding.features_per_move);
        let (batch, row) = {
            let mut queue = queue.borrow_mut();
            queue.turns.push(turn.clone());
            (queue.batches, queue.turns.len() - 1)
        };
        // The first to resume sends the batch, and all the others read their rows before it can send the next.
        parlour_jobs::pause();
        let queue = &mut *queue.borrow_mut();
        if queue.batches == batch {
            if self.failure.get().is_none()
                && let Err(error) = parlour_jobs::on_thread_stack(|| queue.answer(&*self.net, encoding))
            {
                self.failure
                    .set(if error.is_forfeit() { Error::fatal(error.to_string()) } else { error })
                    .ok();
            }
            queue.turns.clear();
            queue.batches += 1;
        }
        if self.failure.get().is_some() {
            logits.extend(std::iter::repeat_n(0.0, moves));
            return 0.0;
        }
        logits.extend(queue.answers.logits.row(row).iter().take(moves).map(|logit| logit.max(-1e30)));
        queue.answers.values[row].clamp(-1.0, 1.0)
    }
}

impl Queue {
    fn answer(&mut self, net: &dyn BatchNet, encoding: Encoding) -> Result<()> {
        let batch = Batch::new(encoding, self.turns.iter().map(Encoded::parts));
        let legal = batch.legal.clone();
        self.answers = net.evaluate(batch)?;
        let Answers { values, logits } = &self.answers;
        if (values.len(), logits.dim()) != (legal.nrows(), legal.dim()) {
            return Err(Error::failure(format!(
                "the net returned {} values and logits of shape {:?} for turns and moves of shape {:?}",
                values.len(),
                logits.dim(),
                legal.dim()
            )));
        }
        if let Some(value) = values.iter().find(|value| !value.is_finite()) {
            return Err(Error::failure(format!(
                "the net returned {value} as a value; each must be from -1 to 1"
            )));
        }
        let is_faulty =
            |&(&logit, &is_legal): &(&f32, &bool)| is_legal && (logit.is_nan() || logit == f32::INFINITY);
        match logits.iter().zip(&legal).find(is_faulty) {
            Some((logit, _)) => Err(Error::failure(format!(
                "the net returned {logit} as a logit; each must be finite or -inf"
            ))),
            None => Ok(()),
        }
    }
}

/// Gives one search the priors and values of a [`BatchNet`].
pub struct BatchedEvaluator<G: Encode> {
    batcher: Arc<Batcher>,
    turn: Encoded,
    moves: Vec<G::Move>,
    /// A search wants a turn's value at its first visit and its logits at the second, and one answer serves both.
    /// This holds the value and the place of the first logit, by the turn's hash.
    known: HashMap<u64, (f32, u32)>,
    logits: Vec<f32>,
    capacity: usize,
}

impl<G: Encode> BatchedEvaluator<G> {
    /// An evaluator for a search of about so many simulations.
    pub fn new(batcher: Arc<Batcher>, sims: u32) -> Self {
        let (turn, capacity) = (Encoded::default(), (8 * sims as usize).clamp(64, 1 << 16));
        Self { batcher, turn, moves: Vec::new(), known: HashMap::new(), logits: Vec::new(), capacity }
    }

    /// The value of the turn last encoded, and the place of its logits.
    fn look_up(&mut self, game: &G) -> (f32, usize) {
        let features = self
            .turn
            .features
            .chunks(4)
            .map(|four| four.iter().fold(0, |word, &feature| word << 16 | u64::from(feature)));
        let key = self
            .turn
            .inputs
            .iter()
            .copied()
            .chain(features)
            .fold(self.turn.features.len() as u64, |key, word| mix(key ^ word));
        if self.known.len() == self.capacity {
            self.known.clear();
            self.logits.clear();
        }
        let first = self.logits.len() as u32;
        let &mut (value, first) = self
            .known
            .entry(key)
            .or_insert_with(|| (self.batcher.ask(game.encoding(), &self.turn, &mut self.logits), first));
        (value, first as usize)
    }
}

impl<G: Encode> Evaluator<G> for BatchedEvaluator<G> {
    const GUIDED: bool = true;

    fn value(&mut self, game: &G, state: &G::State, _rng: &mut Rng) -> f32 {
        game.legal_moves(state, &mut self.moves);
        encode(game, &game.view(state, game.to_move(state)), &self.moves, &mut self.turn);
        decayed(self.look_up(game).0, game.quiet_plies(state))
    }

    fn logits(&mut self, game: &G, _seat: Seat, view: &G::View, moves: &[G::Move], logits: &mut Vec<f32>) {
        encode(game, view, moves, &mut self.turn);
        let (_, first) = self.look_up(game);
        logits.extend_from_slice(&self.logits[first..][..moves.len()]);
    }

    fn check(&self) -> Result<()> {
        self.batcher.failure.get().cloned().map_or(Ok(()), Err)
    }
}
