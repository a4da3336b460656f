//! The tests that run the built program. They are one program, because each takes long to link.

mod agents;
mod annotate;
mod common;
mod compatibility;
mod draw_and_points;
mod endgames;
#[cfg(unix)]
mod engines;
mod experiments;
mod hidden_hands;
mod matches;
mod odds;
mod partnership;
mod play;
mod rate;
mod replay;
#[cfg(unix)]
mod stored_work;
mod training;
