//! A net outside parlour as the guide of a search. The searches of one thread pool their questions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parlour_core::random::{self, Rng, mix};
use parlour_core::{Batch, BatchNet, Encode, Error, Playing, Result, Seat};
use parlour_mcts::Evaluator;
use thread_local::ThreadLocal;

use crate::evaluator::{decayed, encode};
use crate::{Encoded, InputSet};

/// Gathers the turns that are put to one net. After the net's first failure it is not called again.
pub struct Batcher {
    net: Arc<dyn BatchNet>,
    queues: ThreadLocal<RefCell<Queue>>,
    failure: OnceLock<Error>,
}

/// One thread's waiting turns, and the answers to its last batch.
#[derive(Default)]
struct Queue {
    turns: Encoded,
    move_counts: Vec<usize>,
    batches: u64,
    batch: Batch,
    values: Vec<f32>,
    logits: Vec<f32>,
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
                queue.turns.push(game, &game.view(playing.state(), playing.to_move()), playing.legal());
                queue.move_counts.push(playing.legal().len());
                playing.play(playing.legal()[random::below(rng, playing.legal().len())]);
            }
        }
        queue.answer::<G>(&*self.net)?;
        let answers = queue.values.iter().chain(&queue.logits);
        Ok(format!(
            "{:016x}",
            answers.fold(0, |sum, answer| mix(sum ^ (answer * 100.0).round() as i64 as u64))
        ))
    }

    /// Appends the logits of `turn` to `logits`, and returns its value. Both are 0 once the net has failed.
    fn ask<G: Encode>(&self, turn: &Encoded, logits: &mut Vec<f32>) -> f32 {
        let (queue, moves) = (self.queues.get_or_default(), turn.features.len() / G::FEATURES_PER_MOVE);
        let (batch, row) = {
            let mut queue = queue.borrow_mut();
            queue.turns.inputs.extend_from_slice(&turn.inputs);
            queue.turns.features.extend_from_slice(&turn.features);
            queue.move_counts.push(moves);
            (queue.batches, queue.move_counts.len() - 1)
        };
        // The first to resume sends the batch, and all the others read their rows before it can send the next.
        parlour_jobs::pause();
        let queue = &mut *queue.borrow_mut();
        if queue.batches == batch {
            if self.failure.get().is_none()
                && let Err(error) = parlour_jobs::on_thread_stack(|| queue.answer::<G>(&*self.net))
            {
                self.failure
                    .set(if error.is_forfeit() { Error::fatal(error.to_string()) } else { error })
                    .ok();
            }
            queue.turns.clear();
            queue.move_counts.clear();
            queue.batches += 1;
        }
        if self.failure.get().is_some() {
            logits.extend(std::iter::repeat_n(0.0, moves));
            return 0.0;
        }
        logits.extend_from_slice(&queue.logits[row * queue.batch.moves..][..moves]);
        queue.values[row].clamp(-1.0, 1.0)
    }
}

impl Queue {
    fn answer<G: Encode>(&mut self, net: &dyn BatchNet) -> Result<()> {
        let (turns, moves) = (self.move_counts.len(), self.move_counts.iter().copied().max().unwrap_or(1));
        let (batch, mut features) = (&mut self.batch, &self.turns.features[..]);
        (batch.turns, batch.moves, batch.features_per_move) = (turns, moves, G::FEATURES_PER_MOVE);
        batch.inputs.clear();
        batch.inputs.resize(turns * G::INPUTS, 0);
        for (row, words) in
            batch.inputs.chunks_mut(G::INPUTS).zip(self.turns.inputs.chunks(G::INPUTS.div_ceil(64)))
        {
            InputSet(words).iter().for_each(|input| row[input] = 1);
        }
        batch.features.clear();
        batch.features.resize(turns * moves * G::FEATURES_PER_MOVE, 0);
        for (row, count) in batch.features.chunks_mut(moves * G::FEATURES_PER_MOVE).zip(&self.move_counts) {
            let own = features.split_off(..count * G::FEATURES_PER_MOVE).unwrap_or_default();
            row[..own.len()].copy_from_slice(own);
        }
        (self.values, self.logits) = net.evaluate(batch)?;
        let (values, logits) = (self.values.len(), self.logits.len());
        if (values, logits) != (turns, turns * moves) {
            return Err(Error::failure(format!(
                "the net returned {values} values and {logits} logits for {turns} turns of {moves} moves"
            )));
        }
        let legal = self.logits.chunks(moves).zip(&self.move_counts).flat_map(|(row, &count)| &row[..count]);
        match self
            .values
            .iter()
            .map(|value| ("value", value))
            .chain(legal.map(|logit| ("logit", logit)))
            .find(|(_, number)| !number.is_finite())
        {
            Some((what, number)) => Err(Error::failure(format!(
                "the net returned {number} as a {what}; each must be a finite number"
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
    fn look_up(&mut self) -> (f32, usize) {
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
            .or_insert_with(|| (self.batcher.ask::<G>(&self.turn, &mut self.logits), first));
        (value, first as usize)
    }
}

impl<G: Encode> Evaluator<G> for BatchedEvaluator<G> {
    const GUIDED: bool = true;

    fn value(&mut self, game: &G, state: &G::State, _rng: &mut Rng) -> f32 {
        game.legal_moves(state, &mut self.moves);
        encode(game, &game.view(state, game.to_move(state)), &self.moves, &mut self.turn);
        decayed(self.look_up().0, game.quiet_plies(state))
    }

    fn logits(&mut self, game: &G, _seat: Seat, view: &G::View, moves: &[G::Move], logits: &mut Vec<f32>) {
        encode(game, view, moves, &mut self.turn);
        let (_, first) = self.look_up();
        logits.extend_from_slice(&self.logits[first..][..moves.len()]);
    }

    fn check(&self) -> Result<()> {
        self.batcher.failure.get().cloned().map_or(Ok(()), Err)
    }
}
