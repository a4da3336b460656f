//! How parlour reads and writes: [`files`] that are whole or absent, one [`Envelope`] for every binary format, and text
//! as people save it.

pub mod decoding;
pub mod envelope;
pub mod files;

pub use envelope::Envelope;
