//! Self-play training for any game.
