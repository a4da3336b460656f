//! The tree search of parlour, for any game and any evaluator.
