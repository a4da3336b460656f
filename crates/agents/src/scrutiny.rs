//! Checking the answers of a net outside parlour.

use std::sync::{Mutex, Once, PoisonError};

use ndarray::{Array2, ArrayView1, Zip, s};
use parlour_core::{Answers, Error, Result};
use parlour_jobs::Context;

/// It stands for -∞, so that moves which are all ruled out are equally likely.
const LOWEST_LOGIT: f32 = -1e30;
/// Probabilities in 16 bits add up to 1 within this.
const ROUNDING: f32 = 0.02;
/// A net is refused if its first so many turns all have logits that add up to 1, which chance cannot explain.
const TURNS_TO_REFUSE: u64 = 4;
/// It gets a warning if so many have logits from 0 to 1, as after a softmax over illegal moves too.
const TURNS_TO_WARN: u64 = 500;

pub(crate) struct Scrutiny {
    name: String,
    context: Context,
    clipping: Once,
    suspicion: Mutex<Suspicion>,
}

/// What has held of the logits in every turn with a choice so far.
struct Suspicion {
    turns: u64,
    are_shares: bool,
    add_up: bool,
    are_equal: bool,
}

impl Scrutiny {
    pub fn new(name: &str, context: &Context) -> Self {
        let suspicion = Suspicion { turns: 0, are_shares: true, add_up: true, are_equal: true };
        Self {
            name: name.into(),
            context: context.clone(),
            clipping: Once::new(),
            suspicion: suspicion.into(),
        }
    }

    /// The `answers` as a search can use them, with 0 for the padding, or what is wrong with them.
    pub fn accept(
        &self,
        Answers { mut values, mut logits }: Answers,
        legal: &Array2<bool>,
    ) -> Result<Answers> {
        if values.len() != legal.nrows() || logits.dim() != legal.dim() {
            let count = values.len();
            let found = logits.dim();
            let wanted = legal.dim();
            return self
                .refuse(format!("{count} values and logits of shape {found:?}, for a batch of {wanted:?}"));
        }
        if let Some(value) = values.iter().find(|value| !value.is_finite()) {
            return self.refuse(format!("{value} as a value; each must be from -1 to 1"));
        }
        if values.iter().any(|value| value.abs() > 1.001) {
            self.clipping.call_once(|| self.warn("values beyond -1 to 1, which are clipped"));
        }
        values.mapv_inplace(|value| value.clamp(-1.0, 1.0));
        self.look_for_probabilities(&logits, legal)?;
        Zip::from(&mut logits)
            .and(legal)
            .for_each(|logit, &is_legal| *logit = if is_legal { *logit } else { 0.0 });
        if let Some(logit) = logits.iter().find(|&&logit| logit.is_nan() || logit == f32::INFINITY) {
            return self.refuse(format!("{logit} as a logit; each must be a finite number, or -inf"));
        }
        logits.mapv_inplace(|logit| logit.max(LOWEST_LOGIT));
        Ok(Answers { values, logits })
    }

    /// As logits, probabilities hardly tell moves apart, so the search would be weak for no visible reason.
    fn look_for_probabilities(&self, logits: &Array2<f32>, legal: &Array2<bool>) -> Result<()> {
        const REMEDY: &str = "return what goes into the softmax, or the logarithms of the probabilities";
        let adds_up = |row: ArrayView1<'_, f32>| (row.sum() - 1.0).abs() < ROUNDING;
        let mut seen = self.suspicion.lock().unwrap_or_else(PoisonError::into_inner);
        for (padded, legal) in logits.outer_iter().zip(legal.outer_iter()) {
            if !seen.are_shares || seen.turns == TURNS_TO_WARN {
                break;
            }
            let row = padded.slice(s![..legal.iter().filter(|&&is_legal| is_legal).count()]);
            if row.len() < 2 {
                continue;
            }
            seen.turns += 1;
            seen.are_shares &= row.iter().all(|logit| (0.0..=1.0).contains(logit));
            seen.add_up &= seen.are_shares && (adds_up(row) || adds_up(padded));
            seen.are_equal &= row.iter().all(|&logit| logit == row[0]);
            if seen.add_up && seen.turns >= TURNS_TO_REFUSE {
                return self
                    .refuse(format!("probabilities, which add up to 1, in place of logits; {REMEDY}"));
            } else if seen.are_shares && !seen.are_equal && seen.turns == TURNS_TO_WARN {
                self.warn(&format!("only logits from 0 to 1; if they are probabilities, {REMEDY}"));
                break;
            }
        }
        Ok(())
    }

    fn warn(&self, returned: &str) {
        self.context.warn(&format!("the net {} returned {returned}", self.name));
    }

    fn refuse<T>(&self, returned: String) -> Result<T> {
        Err(Error::failure(format!("the net {} returned {returned}", self.name)))
    }
}
