//! A job between its check and its work.

use std::path::PathBuf;

use parlour_core::Result;
use parlour_jobs::Context;

/// A job in which no mistake was found, and which has not yet changed anything.
pub struct Prepared<R> {
    /// The files that it reads, and its players' [local files](parlour_core::Player::with_local_files).
    pub(crate) files: [Vec<PathBuf>; 2],
    /// Makes a file of the kind that the work will make, with which an experiment can check its later steps.
    pub(crate) stand_in: Option<Box<dyn Fn() -> Vec<u8>>>,
    work: Work<R>,
}

type Work<R> = Box<dyn FnOnce(&Context) -> Result<R>>;

impl<R: 'static> Prepared<R> {
    pub(crate) fn new(files: [Vec<PathBuf>; 2], work: impl FnOnce(&Context) -> Result<R> + 'static) -> Self {
        Self { files, stand_in: None, work: Box::new(work) }
    }

    pub(crate) fn with_stand_in(self, make: impl Fn() -> Vec<u8> + 'static) -> Self {
        Self { stand_in: Some(Box::new(make)), ..self }
    }

    pub(crate) fn map<T: 'static>(self, convert: impl FnOnce(R) -> T + 'static) -> Prepared<T> {
        let Self { files, stand_in, work } = self;
        Prepared { files, stand_in, work: Box::new(|context| work(context).map(convert)) }
    }

    /// Does the work.
    pub fn run(self, context: &Context) -> Result<R> {
        (self.work)(context)
    }
}
