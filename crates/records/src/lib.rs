//! PDN files, game records and opening lists.
