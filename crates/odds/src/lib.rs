//! The chances of a hand of dominoes, exact and sampled.
