//! Reading and writing games and openings.

mod common;
mod damage;
mod dialects;
mod limits;
mod one_hand;
mod openings;
mod reading;
mod round_trip;
mod sites;
