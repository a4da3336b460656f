//! Draughts endgame tables by retrograde analysis.
