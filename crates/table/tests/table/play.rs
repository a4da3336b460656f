//! Playing through the server.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use parlour_core::with_game;
use parlour_jobs::Context;
use parlour_records::Reader;
use serde_json::{Map, Value, json};

use crate::client::Client;

#[test]
fn twenty_games_at_once_finish_correctly_among_malformed_and_oversized_requests() {
    let client = Client::start();
    let games = ["draughts", "draughts:rules=household", "dominoes", "dominoes:players=4,lead=double"];
    let play = |index: usize| {
        let (game, agent) = (games[index % 4], json!({ "agent": "mcts:sims=50" }));
        let players = if index % 4 == 3 { json!([{}, agent, agent, agent]) } else { json!([{}, agent]) };
        let session = client.session(game, players);
        let post = format!("POST {session}");
        let disturb = |ply: usize| match (ply + index) % 8 {
            0 => assert_eq!(client.send(&post, "", r#"{"do": "move", "move": 5"#).0, 400),
            1 => assert_eq!(client.send(&post, "", &" ".repeat(300 << 10)).0, 413),
            2 => assert_eq!(client.raw(b"\x00\x01 nonsense\r\n\r\n").0, 400),
            3 => assert_eq!(client.send(&post, &format!("X: {}\r\n", "x".repeat(40 << 10)), "").0, 431),
            4 => assert_eq!(client.send(&post, "", &"[".repeat(5000)).0, 400),
            5 => assert!(client.ask(&post, json!({ "do": "move", "move": "99-0" }))["refusal"].is_string()),
            _ => {}
        };
        let snapshot = client.play_out(&session, index as u64, disturb).pop().unwrap();
        let text = client.ask(&format!("GET {session}/record"), "")["text"].take();
        let record =
            Reader::from_bytes(text.as_str().unwrap().as_bytes()).unwrap().records().next().unwrap().unwrap();
        let outcome =
            with_game!(record.any_game().unwrap(), game => record.play(&game).unwrap().outcome()).unwrap();
        assert_eq!(snapshot["moves"].as_array().unwrap().len(), record.moves.len());
        for player in snapshot["players"].as_array().unwrap() {
            assert_eq!(player["score"], outcome.verdict(player["seat"].as_u64().unwrap() as usize).score());
        }
    };
    thread::scope(|scope| (0..20).for_each(|index| drop(scope.spawn(move || play(index)))));
}

#[test]
fn a_request_that_is_sent_again_is_carried_out_once() {
    let client = Client::start();
    let save = format!("POST {}/save", client.session("draughts", json!([{}, {}])));
    let answers = ["a", "a", "b"].map(|key| client.send(&save, &format!("Idempotency-Key: {key}\r\n"), "").1);
    assert_eq!(answers, [1, 1, 2].map(|number| format!(r#"{{"name":"draughts-{number}"}}"#)));
}

#[test]
fn a_saved_game_cannot_name_a_program_either() {
    let client = Client::start();
    let sample = include_str!("../samples/table-v1.jsonl");
    client.write(
        "saved-games/odd.jsonl",
        &sample.replace(r#"\"agent\":\"greedy"#, r#"\"agent\":\"engine:cmd=true"#),
    );
    let reply = client.ask("POST /api/resume", json!({ "saved": "odd" }));
    assert_eq!(reply["scene"]["players"][1]["name"], "Parlour (strong)");
}

#[test]
fn hidden_tiles_never_reach_the_page() {
    let client = Client::start();
    let session =
        client.session("dominoes:players=3", json!([{}, { "agent": "mcts:sims=50" }, { "agent": "greedy" }]));
    assert_eq!(client.send(&format!("GET {session}/record"), "", "").0, 409);
    let mut snapshots = client.play_out(&session, 0, drop);
    let last = snapshots.pop().unwrap();
    let kept = [1, 2].map(|seat| last["board"]["hands"][seat]["tiles"].as_array().unwrap().clone()).concat();
    assert!(!kept.is_empty());
    for tile in kept.iter().map(|tile| tile.as_str().unwrap()) {
        let turned: String = tile.chars().rev().collect();
        assert!(
            snapshots
                .iter()
                .map(Value::to_string)
                .all(|sent| !sent.contains(tile) && !sent.contains(&turned))
        );
    }
}

#[test]
fn an_unfinished_game_is_saved_in_the_folder_and_taken_up_again() {
    let client = Client::start();
    let session = client.session("dominoes", json!([{}, { "agent": "greedy" }]));
    let lead = client.ask(&format!("GET {session}"), "")["scene"]["board"]["legal"][0]["text"].take();
    let before = client.ask(&format!("POST {session}"), json!({ "do": "move", "move": lead }));
    for name in ["dominoes-1", "dominoes-2"] {
        assert_eq!(client.ask(&format!("POST {session}/save"), "{}"), json!({ "name": name }));
    }
    let listed = client.ask("GET /api/saved", "")[0]["standing"].take();
    assert_eq!((&listed["players"][1]["name"], &listed["plies"]), (&json!("greedy"), &json!(1)));
    let after = client.ask("POST /api/resume", json!({ "saved": "dominoes-1" }));
    assert_eq!(after["scene"]["board"], before["scene"]["board"]);
}

#[test]
fn the_server_answers_while_an_agent_thinks_and_clients_dawdle() {
    let ((thinking, began), (release, held)) = (mpsc::channel(), mpsc::channel::<()>());
    let held = Mutex::new(held);
    let slow = move |_: &Map<String, Value>| {
        thinking.send(()).unwrap();
        held.lock().unwrap().recv().unwrap();
        Ok(String::from("11-15"))
    };
    let mut context = Context::default();
    context.callbacks.insert("slow".into(), Arc::new(slow));
    let client = Client::with(&["slow", "greedy"], &context);
    let session = client.session("draughts", json!([{ "agent": "slow" }, {}]));
    let _silent: Vec<_> = (0..30).map(|_| client.connect()).collect();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| client.ask(&format!("POST {session}/think"), "{}"));
        began.recv().unwrap();
        assert_eq!(client.ask(&format!("GET {session}"), "")["scene"]["moves"], json!([]));
        client.play_out(&client.session("dominoes", json!([{}, { "agent": "greedy" }])), 0, drop);
        release.send(()).unwrap();
        assert_eq!(waiting.join().unwrap()["scene"]["moves"][0]["text"], "11-15");
    });
}
