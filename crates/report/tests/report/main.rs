//! The crate as its users call it.

mod metrics;
mod showing;
