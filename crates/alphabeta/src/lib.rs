//! Alpha-beta search for draughts.
