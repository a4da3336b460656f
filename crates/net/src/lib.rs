//! The policy and value net of parlour: inference, gradients and the weights file.
