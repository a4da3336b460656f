//! The work of `annotate`, done a little with each request. It therefore pauses when the page stops asking, and other
//! searches get their turns in between.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;
use parlour_agents::player;
use parlour_core::Result;
use parlour_jobs::Context;
use parlour_records::Record;
use parlour_report::Qualifications;
use parlour_study::{AnnotateSpec, Judgement, Judgements, Mistake, Registry};
use serde::Serialize;

use crate::game::with_rules;
use crate::server::opponents::Opponents;

/// Each unfinished one holds an agent, with its memory of positions.
const MAX_REVIEWS: NonZeroUsize = NonZeroUsize::new(4).unwrap();
/// After so long, a request starts on no further position.
const WORK_PER_REQUEST: Duration = Duration::from_millis(250);

pub(super) struct Reviews(Mutex<LruCache<Subject, Arc<Mutex<RunningReview>>>>);

/// Which game is reviewed, and by whom.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    pub file: String,
    pub number: usize,
    /// An opponent's id, or none for the standard judge.
    pub judge: Option<String>,
}

struct RunningReview {
    done: Vec<Judgement>,
    /// Until the first position is judged.
    rest: Option<Judgements>,
    qualifications: Qualifications,
}

#[derive(Serialize)]
pub(super) struct ReviewProgress {
    /// How many of the page's judgements stand. It has fewer if the review had to begin again.
    known: usize,
    judgements: Vec<Marked>,
    /// All of them, once the review is finished.
    pub mistakes: Option<Vec<Mistake>>,
    /// What a reader must know before trusting this judge's values, or nothing.
    qualifications: String,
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
    /// Judges more of `record`, for a page that has `known` of the judgements.
    pub fn advance(
        &self,
        subject: &Subject,
        record: &Record,
        known: usize,
        opponents: &Opponents,
        context: &Context,
    ) -> Result<ReviewProgress> {
        let begun = self.0.lock().get(subject).cloned();
        let review = match begun {
            Some(review) => review,
            None => {
                let review = Arc::new(Mutex::new(RunningReview::begin(subject, record, opponents)?));
                self.0.lock().get_or_insert(subject.clone(), || review).clone()
            }
        };
        let progress = review.lock().advance(known, context);
        // A judge that failed gets another try, and a run's net may have learnt more by the next time.
        let is_spent = |progress: &ReviewProgress| progress.mistakes.is_some() && subject.judge.is_some();
        if progress.as_ref().map_or(true, is_spent) {
            self.0.lock().pop(subject);
        }
        progress
    }
}

impl RunningReview {
    fn begin(subject: &Subject, record: &Record, opponents: &Opponents) -> Result<Self> {
        let game = record.game.parse()?;
        // The agent outlives this request, so the request's end must not stop it.
        let (agent, context) = opponents.judge(game, subject.judge.as_deref(), &opponents.context)?;
        let qualifications = with_rules!(game, rules => {
            Qualifications::of_players(&rules, [&player(&rules, &agent, &context)?])
        });
        let mut spec = AnnotateSpec::default();
        spec.agent = Some(agent);
        let rest = spec.review(record, &Registry::default(), &context)?;
        Ok(Self { done: Vec::new(), rest: Some(rest), qualifications })
    }

    fn advance(&mut self, known: usize, context: &Context) -> Result<ReviewProgress> {
        let known = known.min(self.done.len());
        let began = Instant::now();
        while let Some(rest) = &mut self.rest
            && began.elapsed() < WORK_PER_REQUEST
            && !context.stopped()
        {
            match rest.next() {
                Some(judgement) => self.done.push(judgement?),
                None => self.rest = None,
            }
        }
        let marked = |judgement: &Judgement| Marked {
            judgement: judgement.clone(),
            mark: judgement.mistake.as_ref().map(Mistake::mark),
        };
        let mistakes = self.done.iter().rev().filter_map(|judgement| judgement.mistake.clone());
        Ok(ReviewProgress {
            known,
            judgements: self.done[known..].iter().map(marked).collect(),
            mistakes: self.rest.is_none().then(|| mistakes.collect()),
            qualifications: self.qualifications.to_string(),
        })
    }
}
