//! Exact best responses to an agent that can tell the chances of its moves.

mod all_hands;
mod one_hand;
mod public_tree;
mod settled;

pub use all_hands::{LeadResponse, Responses, respond_after_lead};
pub use one_hand::{HandScores, best_move, respond_with_hand};
