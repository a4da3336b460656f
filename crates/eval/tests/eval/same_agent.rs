//! Stored games are used only by the agents that played them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::random::mix;
use parlour_core::{Error, Game, Player, Result};
use parlour_eval::{Conditions, Extras, Format, MatchResult, PlayedGame, play_match, play_tournament};
use parlour_jobs::Context;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{dominoes, named, player};

/// An engine that takes the legal move whose place `rule` gives for the number of moves made.
fn engine<G: Game>(name: &str, rule: impl Fn(usize) -> usize + Clone + Send + Sync + 'static) -> Player<G> {
    let spec = format!("engine:cmd={name}");
    player::<G>(&spec, move |turn, _| Ok(turn.legal[rule(turn.history.len()) % turn.legal.len()]))
        .renamed(name)
}

/// An engine with random numbers of its own, which it seeds once for all its games.
fn dice<G: Game>() -> Player<G> {
    static THROWS: AtomicU64 = AtomicU64::new(0);
    engine("Dice", |_| mix(THROWS.fetch_add(1, Ordering::Relaxed)) as usize)
}

fn kept_in(folder: &Path, games: u64) -> Conditions {
    let mut conditions = Conditions::new(games, 1);
    conditions.folder = Some(folder.to_owned());
    conditions
}

fn duel<G: Game>(
    game: &G,
    players: [&Player<G>; 2],
    conditions: &Conditions,
    resume: bool,
) -> Result<MatchResult> {
    play_match(game, players, conditions, Extras::default(), &Context::default().resuming(resume))
}

fn league(players: &[Player<Dominoes>], format: Format, conditions: &Conditions) -> Result<Value> {
    play_tournament(&dominoes(""), players, format, conditions, Extras::default(), &Context::default())
        .map(|result| result.json())
}

fn refusal<T>(result: Result<T>) -> String {
    result.err().expect("it is refused").to_string()
}

/// Rewrites a folder as release 0.0.9 would have left it. The journal names its release in a frame of its own.
fn backdate(folder: &Path) {
    let release = |version: &str| {
        let entry = [&[1, version.len() as u8], version.as_bytes()].concat();
        parlour_storage::envelope::frame(&entry).unwrap()
    };
    let (path, ours) = (folder.join("games.journal"), release(parlour_jobs::stored::RELEASE));
    let mut journal = fs::read(&path).unwrap();
    let place = journal.windows(ours.len()).position(|frame| frame == ours).unwrap();
    journal.splice(place..place + ours.len(), release("0.0.9"));
    fs::write(path, journal).unwrap();
}

#[test]
fn checking_an_unchanged_agent_costs_under_two_percent_of_ten_thousand_games() {
    let (folder, asked) = (tempdir().unwrap(), Arc::new(AtomicU64::new(0)));
    let count = asked.clone();
    let counted = engine("Bot", move |ply| {
        count.fetch_add(1, Ordering::Relaxed);
        ply
    });
    let play = || {
        let result =
            duel(&dominoes(""), [&counted, &named("random")], &kept_in(folder.path(), 10_000), false);
        (result.unwrap().json(), asked.swap(0, Ordering::Relaxed))
    };
    let ((first, to_play), (second, to_check)) = (play(), play());
    assert_eq!(first, second);
    assert!(to_play / 100 < to_check && to_check < to_play / 50, "{to_check} of {to_play} moves");
}

#[test]
fn an_agent_that_changes_only_late_in_a_game_is_refused_even_if_vouched_for() {
    let (folder, game) = (tempdir().unwrap(), Draughts::English);
    duel(&game, [&named("random"), &engine("Bot", |_| 0)], &kept_in(folder.path(), 100), false).unwrap();
    let journal = fs::read(folder.path().join("games.journal")).unwrap();
    let changed = engine("Bot", |ply| usize::from(ply > 50));
    for (games, resume) in [(100, false), (200, true)] {
        let message =
            refusal(duel(&game, [&named("random"), &changed], &kept_in(folder.path(), games), resume));
        assert!(message.contains("the agent Bot changed"), "{message}");
    }
    assert_eq!(fs::read(folder.path().join("games.journal")).unwrap(), journal);
}

#[test]
fn a_change_that_shows_in_one_deal_of_twenty_is_noticed() {
    let (folder, game) = (tempdir().unwrap(), dominoes(""));
    let bot = |has_changed: bool| {
        player::<Dominoes>("engine:cmd=Bot", move |turn, _| {
            let leads_with_both = turn.history.is_empty()
                && ["6-6", "5-5"]
                    .iter()
                    .all(|double| turn.legal.iter().any(|lead| lead.to_string() == *double));
            Ok(turn.legal[usize::from(has_changed && leads_with_both)])
        })
    };
    duel(&game, [&bot(false), &named("random")], &kept_in(folder.path(), 2000), false).unwrap();
    assert!(duel(&game, [&bot(true), &named("random")], &kept_in(folder.path(), 2000), false).is_err());
}

#[test]
fn vouching_for_a_random_agent_does_not_cover_its_changed_opponent() {
    let (folder, game) = (tempdir().unwrap(), dominoes(""));
    let against = |place, games, resume| {
        duel(&game, [&dice(), &engine("Bot", move |_| place)], &kept_in(folder.path(), games), resume)
    };
    against(0, 40, false).unwrap();
    let message = refusal(against(0, 60, false));
    assert!(message.contains("the agent Dice") && message.contains("--resume"), "{message}");
    assert!(refusal(against(1, 60, true)).contains("the agent Bot changed"));
    assert_eq!(against(0, 60, true).unwrap().games(), 60);
}

#[test]
fn an_engine_whose_forfeits_are_mended_is_another_agent_unless_they_were_on_time() {
    for (fault, is_same) in [("the engine died", false), ("the engine lost on time: no answer", true)] {
        let (folder, game) = (tempdir().unwrap(), dominoes(""));
        let failing = player("engine:cmd=Bot", move |_, _| Err(Error::failure(fault)));
        let with = |bot| duel(&game, [bot, &named("random")], &kept_in(folder.path(), 20), false);
        with(&failing).unwrap();
        assert_eq!(with(&failing).unwrap().forfeits(), 20);
        assert_eq!(with(&engine("Bot", |_| 0)).is_ok(), is_same, "{fault}");
    }
}

#[test]
fn two_agents_of_a_tournament_cannot_be_swapped() {
    let folder = tempdir().unwrap();
    let with = |[first, second]: [usize; 2]| {
        let players = [named("random"), engine("f", move |_| first), engine("g", move |_| second)];
        league(&players, Format::RoundRobin, &kept_in(folder.path(), 20))
    };
    assert_eq!(with([0, 1]).unwrap(), with([0, 1]).unwrap());
    assert!(refusal(with([1, 0])).contains("the agent f changed"));
}

#[test]
fn a_result_of_an_earlier_release_is_marked_and_extended_only_by_unchanged_agents() {
    let (folder, game) = (tempdir().unwrap(), dominoes(""));
    fs::copy("tests/games.journal", folder.path().join("games.journal")).unwrap();
    let with = |first: &Player<Dominoes>, games| {
        let mut conditions = kept_in(folder.path(), games);
        conditions.adjust = true;
        duel(&game, [first, &named("random")], &conditions, true)
    };
    let changed = player("first", |turn, _| Ok(turn.legal[turn.legal.len() - 1]));
    let stored = with(&changed, 10).unwrap();
    assert_eq!(stored.json()["qualifications"][0]["release"], "0.1.0");
    let message = refusal(with(&changed, 12));
    assert!(message.contains("parlour 0.1.0") && message.contains("first no longer plays"), "{message}");
    assert_eq!(with(&named("first"), 10).unwrap().verdicts(), stored.verdicts());
    assert!(with(&named("first"), 12).unwrap().qualifications().is_empty());
    assert!(refusal(with(&changed, 12)).contains("the agent first changed"));
}

#[test]
fn a_pool_of_an_earlier_release_does_not_grow_around_a_changed_agent() {
    let folder = tempdir().unwrap();
    let with = |players: &[_]| league(players, Format::RoundRobin, &kept_in(folder.path(), 20));
    with(&[named("first"), named("random")]).unwrap();
    backdate(folder.path());
    let changed = player("first", |turn, _| Ok(turn.legal[turn.legal.len() - 1]));
    assert_eq!(with(&[changed.clone(), named("random")]).unwrap()["qualifications"][0]["release"], "0.0.9");
    assert!(refusal(with(&[changed, named("random"), named("last")])).contains("parlour 0.0.9"));
    assert_eq!(with(&[named("first"), named("random"), named("last")]).unwrap()["games"], json!(60));
}

#[test]
fn a_timed_agent_resumes_unasked_within_a_release_and_never_across_two() {
    let (folder, game) = (tempdir().unwrap(), dominoes(""));
    let timed = player("mcts:ms=1", |turn, _| Ok(turn.legal[0]));
    let with = |games| duel(&game, [&timed, &named("random")], &kept_in(folder.path(), games), false);
    with(4).and_then(|_| with(8)).unwrap();
    backdate(folder.path());
    assert_eq!(with(8).unwrap().qualifications().earlier_release(), Some("0.0.9"));
    assert!(refusal(with(10)).contains("mcts:ms=1 is timed"));
}

#[test]
fn every_opponent_in_a_gauntlet_gets_the_same_deals_even_if_it_is_added_later() {
    let (folder, game) = (tempdir().unwrap(), dominoes(""));
    let players = ["random", "first", "last", "guesser"].map(named);
    league(&players[..3], Format::Gauntlet(1), &kept_in(folder.path(), 10)).unwrap();
    let mut deals = BTreeMap::<String, Vec<String>>::new();
    let mut record = |played: PlayedGame<'_, Dominoes>| {
        let opponent =
            played.players.iter().map(|player| player.name()).find(|&name| name != "random").unwrap();
        deals.entry(opponent.to_owned()).or_default().push(game.write_start(played.playing.start()));
        Ok(())
    };
    let extras = Extras { adjudicator: None, record: Some(&mut record) };
    play_tournament(
        &game,
        &players,
        Format::Gauntlet(1),
        &kept_in(folder.path(), 10),
        extras,
        &Context::default(),
    )
    .unwrap();
    assert_eq!(deals["first"].len(), 10);
    assert_eq!([&deals["last"], &deals["guesser"]], [&deals["first"]; 2]);
}
