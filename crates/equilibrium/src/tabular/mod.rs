//! Small games, with a number for every move of every information set.

mod cfr;
mod layout;
mod table;

pub(crate) use cfr::Cfr;
pub(crate) use layout::MAX_HAND;
pub(crate) use table::Table;
