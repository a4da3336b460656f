//! The work of `annotate`, done a little with each request. It therefore pauses when the page stops asking, and other
//! searches get their turns in between.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;
use parlour_core::Result;
use parlour_jobs::Context;
use parlour_records::Record;
use parlour_study::{AnnotateSpec, Judgement, Judgements, Registry, annotated};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::opponents::Opponents;
use super::sessions::as_file;

/// Each unfinished one holds an agent, with its memory of positions.
const MAX_REVIEWS: NonZeroUsize = NonZeroUsize::new(4).unwrap();
/// After so long, a request starts on no further position.
const WORK_PER_REQUEST: Duration = Duration::from_millis(250);

/// By the file's id, the game's number and the agent.
type Key = (String, usize, Option<String>);

pub(super) struct Reviews(Mutex<LruCache<Key, Arc<Mutex<Review>>>>);

struct Review {
    done: Vec<Judgement>,
    /// Until the first position is judged, or the agent fails.
    rest: Result<Option<Judgements>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReviewQuery {
    agent: Option<String>,
    /// How many judgements the page has.
    known: usize,
}

#[derive(Serialize)]
pub(super) struct Progress {
    /// How many of the page's judgements stand. It has fewer if the review had to begin again.
    known: usize,
    judgements: Vec<Marked>,
    /// Once the review is finished, the game with its annotations.
    file: Option<Value>,
}

#[derive(Serialize)]
struct Marked {
    #[serde(flatten)]
    judgement: Judgement,
    mark: Option<&'static str>,
}

impl Default for Reviews {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_REVIEWS)))
    }
}

impl Reviews {
    /// Judges more of `record`, which is a numbered game of a file.
    pub fn advance(
        &self,
        (file, number): (&str, usize),
        record: &Record,
        ReviewQuery { agent, known }: ReviewQuery,
        opponents: &Opponents,
        context: &Context,
    ) -> Result<Progress> {
        let key = (file.to_owned(), number, agent);
        let begun = self.0.lock().get(&key).cloned();
        let review = match begun {
            Some(review) => review,
            None => {
                // The agent outlives this request, so the request's end must not stop it.
                let (agent, context) =
                    opponents.judge(record.any_game()?, key.2.as_deref(), &opponents.context)?;
                let mut spec = AnnotateSpec::default();
                spec.agent = Some(agent);
                let rest = spec.review(record, &Registry::default(), &context)?;
                let review = Arc::new(Mutex::new(Review { done: Vec::new(), rest: Ok(Some(rest)) }));
                self.0.lock().get_or_insert(key, || review).clone()
            }
        };
        let mut review = review.lock();
        let (known, began) = (known.min(review.done.len()), Instant::now());
        while let Ok(Some(rest)) = &mut review.rest
            && began.elapsed() < WORK_PER_REQUEST
            && !context.stopped()
        {
            match rest.next().transpose() {
                Ok(Some(judgement)) => review.done.push(judgement),
                ended => review.rest = ended.map(|_| None),
            }
        }
        let is_finished = review.rest.as_ref().map_err(Clone::clone)?.is_none();
        let mistakes = review.done.iter().filter_map(|judgement| judgement.mistake.as_ref());
        let file = is_finished.then(|| as_file(&annotated(record, mistakes))).transpose()?;
        let marked = |judgement: &Judgement| Marked {
            judgement: judgement.clone(),
            mark: judgement.mistake.as_ref().map(|mistake| mistake.mark()),
        };
        Ok(Progress { known, judgements: review.done[known..].iter().map(marked).collect(), file })
    }
}
