//! A leader's chances with each possible lead, from as many deals as there is time for.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parlour_core::dominoes::{Lead, Tile, TileSet};
use parlour_core::text::{thousands, unknown};
use parlour_core::{AnyGame, Context, Error, ErrorKind, Result};
use parlour_study::{Job, OddsSpec, Registry};
use serde::{Deserialize, Serialize};

const STYLES: [&str; 3] = ["greedy", "open", "random"];
/// The sizes of sample that are tried in turn, for each lead.
const SAMPLES: [u64; 5] = [100, 400, 1_600, 6_400, 25_600];
/// A sample four times as large is begun only before this.
const ENOUGH: Duration = Duration::from_millis(600);
const MAX_TIME: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OddsQuery {
    game: String,
    hand: String,
    /// How everyone plays after the lead.
    play: String,
}

#[derive(Clone, Serialize)]
struct Chances {
    tile: String,
    win: f64,
    draw: f64,
    loss: f64,
}

#[derive(Serialize)]
pub(super) struct Odds {
    #[serde(flatten)]
    best: Chances,
    method: String,
    /// The best first.
    leads: Vec<Chances>,
}

pub(super) fn answer(asked: &OddsQuery) -> Result<Odds> {
    if !STYLES.contains(&asked.play.as_str()) {
        return Err(unknown("way to play", &asked.play, &STYLES));
    }
    let AnyGame::Dominoes(game) = asked.game.parse()? else {
        return Err(Error::usage("only dominoes has hands"));
    };
    let hand: TileSet = asked.hand.parse()?;
    if hand.len() != game.hand_size() {
        let (size, given) = (game.hand_size(), hand.len());
        return Err(Error::usage(format!("a hand of {game} is {size} tiles, not {given}")));
    }
    let leads = if game.lead() == Lead::Double { hand.highest_lead().into_iter().collect() } else { hand };
    let (context, (finished, waiting)) = (Context::default(), mpsc::channel::<()>());
    let stop = context.stop.clone();
    std::thread::spawn(move || {
        stop.store(waiting.recv_timeout(MAX_TIME) == Err(RecvTimeoutError::Timeout), Ordering::Relaxed)
    });
    let (began, mut found) = (Instant::now(), None);
    for games in SAMPLES.into_iter().take_while(|_| began.elapsed() < ENOUGH) {
        match leads.iter().map(|lead| chances(asked, lead, games, &context)).collect::<Result<Vec<_>>>() {
            Ok(leads) => found = Some((games, leads)),
            Err(error) if error.kind() == ErrorKind::Interrupted => break,
            Err(error) => return Err(error),
        }
    }
    drop(finished);
    let (games, mut leads) =
        found.ok_or_else(|| Error::failure(format!("no answer was found within {MAX_TIME:?}")))?;
    let score = |lead: &Chances| lead.win + lead.draw / 2.0;
    leads.sort_by(|a, b| score(b).total_cmp(&score(a)));
    // 1.96 standard errors of an even chance, which is the widest case.
    let (deals, margin) = (thousands(games), 98.0 / (games as f64).sqrt());
    let method =
        format!("With the best lead. From {deals} deals for each lead, so within about {margin:.1} points.");
    Ok(Odds { best: leads[0].clone(), method, leads })
}

fn chances(asked: &OddsQuery, lead: Tile, games: u64, context: &Context) -> Result<Chances> {
    let mut spec = OddsSpec::default();
    (spec.game, spec.agent, spec.games) = (asked.game.clone(), asked.play.clone(), Some(games));
    (spec.hand, spec.moves) = (Some(asked.hand.clone()), Some(lead.to_string()));
    let [win, draw, loss] = spec.run(&Registry::default(), context)?.overall.chances;
    Ok(Chances { tile: lead.to_string(), win, draw, loss })
}
