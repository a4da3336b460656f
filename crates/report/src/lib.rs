//! The tables, plots and reports of parlour.
