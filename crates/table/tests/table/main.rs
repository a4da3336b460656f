//! The server and the terminal, as their users meet them.

mod analysis;
mod client;
mod coach;
mod guards;
mod play;
mod terminal;
mod views;
