//! A leader's chances from a hand, and with each lead. Every figure is that of a call of `parlour odds`.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::routing::post;
use axum::{Extension, Json, Router};
use parlour_agents::Roster;
use parlour_core::dominoes::{Dominoes, Lead, Tile, TileSet};
use parlour_core::text::{thousands, unknown};
use parlour_core::{Error, ErrorKind, Result};
use parlour_jobs::Context;
use parlour_study::{AnalyseSpec, Job, OddsSpec, Registry};
use serde::{Deserialize, Serialize};

use super::http::{Parsed, Reply};
use super::turns::Turns;
use crate::game::TableGame;

/// The way to play that `parlour analyse` ranks the leads by. It gets the same games, and so names the same lead.
const BEST: &str = "best";
const AGENTS: [&str; 4] = [BEST, "greedy", "open", "random"];
/// The sizes of sample that are tried in turn, for each figure.
const SAMPLES: [u64; 5] = [100, 400, 1_600, 6_400, 25_600];
/// A sample four times as large is begun only before this.
const ENOUGH: Duration = Duration::from_millis(600);
const MAX_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct OddsQuery {
    game: String,
    hand: String,
    /// The agent in every seat.
    play: String,
    /// Whether to leave out the leads, which take several times as long.
    #[serde(default)]
    brief: bool,
}

#[derive(Serialize)]
struct Chances {
    /// The lead. For the hand as a whole, the best of the leads.
    tile: Option<String>,
    win: f64,
    /// If the chance is sampled.
    win_ci: Option<[f64; 2]>,
    draw: f64,
    loss: f64,
    /// In a game for points.
    points: Option<f64>,
    points_ci: Option<[f64; 2]>,
    /// What a reader must know before trusting these figures, or nothing.
    qualifications: String,
}

#[derive(Serialize)]
struct OddsReply {
    /// When the agent chooses the lead too.
    #[serde(flatten)]
    overall: Chances,
    method: String,
    /// The call that gives these figures. With `--moves TILE` added, it gives those of a lead.
    command: String,
    /// The best first.
    leads: Vec<Chances>,
}

pub(super) fn routes(turns: Arc<Turns>) -> Router {
    Router::new().route("/api/odds", post(odds_of_hand)).with_state(turns)
}

async fn odds_of_hand(
    State(turns): State<Arc<Turns>>,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<OddsQuery>,
) -> Reply<Json<OddsReply>> {
    Ok(Json(turns.run(|| answer(&query, &context)).await??))
}

fn answer(query: &OddsQuery, context: &Context) -> Result<OddsReply> {
    if !AGENTS.contains(&query.play.as_str()) {
        return Err(unknown("way to play", &query.play, &AGENTS));
    }
    let TableGame::Dominoes(game) = query.game.parse()? else {
        return Err(Error::usage("only dominoes has hands"));
    };
    let hand: TileSet = query.hand.parse()?;
    if hand.len() != game.hand_size() {
        return Err(Error::usage(format!("a hand is {} tiles, not {}", game.hand_size(), hand.len())));
    }
    if query.play == "open" && (game.draws() || game.for_points()) {
        let rules = "perfect play with all hands shown is known only without drawing, and for wins";
        return Err(Error::usage(format!("{rules}; choose another way to play")));
    }
    let began = Instant::now();
    let stop = context.stop.clone();
    tokio::spawn(async move {
        tokio::time::sleep(MAX_TIME).await;
        stop.store(true, Ordering::Relaxed);
    });
    let largest_exact = match query.play.as_str() {
        "random" if game.for_points() => 4,
        "random" => 5,
        _ => 7,
    };
    let exact = game.players() == 2 && !game.draws() && hand.len() <= largest_exact;
    let (play, sizes) = match query.play.as_str() {
        BEST => (game.playout_agent(), vec![Some(AnalyseSpec::GAMES)]),
        play => (play, if exact { vec![None] } else { SAMPLES.map(Some).into() }),
    };
    let query = &OddsQuery { play: play.into(), ..query.clone() };
    let mut found = None;
    for games in sizes.into_iter().take_while(|_| began.elapsed() < ENOUGH) {
        match odds(query, game, hand, games, context) {
            Err(error) if error.kind() == ErrorKind::Interrupted => break,
            odds => found = Some(odds?),
        }
    }
    found.ok_or_else(|| Error::failure(format!("no answer was found within {MAX_TIME:?}")))
}

/// From a sample of `games` deals for each figure, or else from every deal.
fn odds(
    query: &OddsQuery,
    game: Dominoes,
    hand: TileSet,
    games: Option<u64>,
    context: &Context,
) -> Result<OddsReply> {
    let leads = if game.lead() == Lead::Double { hand.highest_lead().into_iter().collect() } else { hand };
    let leads = leads.iter().filter(|_| !query.brief).map(|lead| chances(query, Some(lead), games, context));
    let mut leads = leads.collect::<Result<Vec<_>>>()?;
    let merit = |lead: &Chances| lead.points.unwrap_or(lead.win + lead.draw / 2.0);
    leads.sort_by(|a, b| merit(b).total_cmp(&merit(a)).then(b.tile.cmp(&a.tile)));
    let tile = leads.first().and_then(|best| best.tile.clone());
    let flag = games.map_or("--exact".into(), |games| format!("--games {games}"));
    let method = games.map_or("Exact, over every deal.".into(), |games| {
        // 1.96 standard errors of an even chance, which is the widest case.
        let margin = 98.0 / (games as f64).sqrt();
        format!("From {} deals, so within about {margin:.1} percentage points.", thousands(games))
    });
    let command = format!("parlour odds {game} --agent {} --hand {hand} {flag}", query.play);
    Ok(OddsReply {
        overall: Chances { tile, ..chances(query, None, games, context)? },
        method,
        command,
        leads,
    })
}

fn chances(query: &OddsQuery, lead: Option<Tile>, games: Option<u64>, context: &Context) -> Result<Chances> {
    let tile = lead.map(|lead| lead.to_string());
    let mut spec = OddsSpec::default();
    spec.game = query.game.clone();
    spec.agent = query.play.clone();
    spec.hand = Some(query.hand.clone());
    spec.moves = tile.clone();
    spec.games = games;
    spec.exact = games.is_none();
    let findings = spec.run(&Registry::default(), context)?;
    let odds = &findings.overall;
    let [win, draw, loss] = odds.chances;
    Ok(Chances {
        tile,
        win,
        win_ci: odds.estimate(win).interval,
        draw,
        loss,
        points: odds.points.map(|points| points.value),
        points_ci: odds.points.and_then(|points| points.interval),
        qualifications: findings.qualifications.to_string(),
    })
}
