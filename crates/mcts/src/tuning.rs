//! The settings of a search.

/// How a search spends its simulations.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// The weight of exploring against the values, which run from -1 to 1.
    pub exploration: f32,
    /// With playouts, whether a won or lost ending settles the moves that lead to it.
    pub proofs: bool,
    /// Whether a position that has stood before counts as a draw.
    pub repetitions: bool,
    /// Whether what was learnt of a position is kept when the game reaches it.
    pub reuse: bool,
    /// Whether hidden states are weighted by how well they explain the others' moves.
    pub beliefs: bool,
    /// With a net and nothing hidden, whether lines that meet share what is learnt of them.
    pub transpositions: bool,
    /// With a net and nothing hidden, whether a position's value leans toward that of its best move.
    pub minimax: bool,
    /// With a net and nothing hidden, whether a simulation goes on past a new position that
    /// [is tactical](parlour_core::Game::is_tactical).
    pub extensions: bool,
}

impl Tuning {
    /// For random playouts.
    pub const PLAYOUTS: Self = Self {
        exploration: 1.4,
        proofs: true,
        repetitions: false,
        reuse: true,
        beliefs: false,
        transpositions: false,
        minimax: false,
        extensions: false,
    };
    /// For a net.
    pub const NET: Self = Self {
        exploration: 1.0,
        proofs: true,
        repetitions: true,
        reuse: true,
        beliefs: true,
        transpositions: true,
        minimax: true,
        extensions: true,
    };
}
