//! A job between its check and its work.

use parlour_core::Result;
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;

/// A job in which no mistake was found, and which has not yet changed anything.
pub struct Prepared<R> {
    /// The files that it reads and the agents that it asks.
    pub sources: Sources,
    /// Makes a file of the kind that the work will make, with which an experiment can check its later steps.
    pub(crate) stand_in: Option<Box<dyn Fn() -> Vec<u8>>>,
    work: Deferred<R>,
}

type Deferred<R> = Box<dyn FnOnce(&Context) -> Result<R>>;

impl<R: 'static> Prepared<R> {
    pub(crate) fn reading(sources: Sources, work: impl FnOnce(&Context) -> Result<R> + 'static) -> Self {
        Self { sources, stand_in: None, work: Box::new(work) }
    }

    pub(crate) fn with_stand_in(self, make: impl Fn() -> Vec<u8> + 'static) -> Self {
        Self { stand_in: Some(Box::new(make)), ..self }
    }

    pub(crate) fn map<T: 'static>(self, convert: impl FnOnce(R) -> T + 'static) -> Prepared<T> {
        let Self { sources, stand_in, work } = self;
        Prepared { sources, stand_in, work: Box::new(|context| work(context).map(convert)) }
    }

    /// Does the work.
    pub fn run(self, context: &Context) -> Result<R> {
        let mut context = context.clone();
        context.maps_on_one_thread = self.sources.have_script();
        (self.work)(&context)
    }
}
