//! The games that have a table.

pub(crate) use parlour_core::{AnyGame as TableGame, with_game as with_rules};
