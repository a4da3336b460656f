//! Playing through the server.

use std::fs;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use parlour_jobs::Context;
use parlour_records::Reader;
use parlour_study::Registry;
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
        let reader = Reader::new(text.as_str().unwrap().as_bytes(), Registry::default()).unwrap();
        let record = reader.strict().records().next().unwrap().unwrap();
        let outcome = record.outcome().unwrap();
        assert_eq!(snapshot["moves"].as_array().unwrap().len(), record.moves.len());
        for player in snapshot["players"].as_array().unwrap() {
            assert_eq!(player["score"], outcome.verdict(player["seat"].as_u64().unwrap() as usize).score());
        }
    };
    thread::scope(|scope| (0..20).for_each(|index| drop(scope.spawn(move || play(index)))));
}

/// Makes the first legal move of whoever has the screen, and returns the reply.
fn make_a_move(client: &Client, session: &str) -> Value {
    let mut board = client.ask(&format!("GET {session}"), "")["scene"]["board"].take();
    let reply = client
        .ask(&format!("POST {session}"), json!({ "do": "move", "move": board["legal"][0]["text"].take() }));
    assert_eq!(reply["refusal"], Value::Null);
    reply
}

fn kept_file(client: &Client, session: &str) -> std::path::PathBuf {
    let id = session.rsplit('/').next().unwrap();
    client.folder.path().join(format!(".parlour/games/{id}.series"))
}

#[test]
fn a_series_goes_on_after_a_restart_exactly_where_it_stood() {
    for game in ["draughts", "dominoes", "dominoes:draw=yes,score=points"] {
        let client = Client::start();
        let session = client.session(game, json!([{}, {}]));
        for action in ["look", "resign", "next", "look"] {
            client.ask(&format!("POST {session}"), json!({ "do": action }));
        }
        let before = make_a_move(&client, &session);
        assert_eq!(before["scene"]["number"], 2);

        let client = client.restarted();
        assert_eq!(client.ask("GET /api/latest", "")["id"], before["id"]);
        assert_eq!(client.ask("GET /api/tables", "")[0]["name"], before["id"]);
        assert_eq!(client.ask(&format!("GET {session}"), ""), before, "{game}");
        let undone = client.restarted().ask(&format!("POST {session}"), json!({ "do": "undo" }));
        assert_eq!(undone["scene"]["moves"], json!([]));
        // The server that was running all the while sees what the other has done.
        assert_eq!(client.ask(&format!("GET {session}"), ""), undone);
    }
}

#[test]
fn a_request_that_is_sent_again_is_carried_out_once_even_after_a_restart() {
    let client = Client::start();
    let session = client.session("draughts", json!([{}, {}]));
    (0..3).for_each(|_| drop(make_a_move(&client, &session)));
    let undo = |client: &Client, key: &str| {
        let header = format!("Idempotency-Key: {key}\r\n");
        let (_, reply) = client.send(&format!("POST {session}"), &header, r#"{"do": "undo"}"#);
        serde_json::from_str::<Value>(&reply).unwrap()["scene"]["moves"].as_array().unwrap().len()
    };
    let moves_left =
        [undo(&client, "a"), undo(&client, "a"), undo(&client.restarted(), "a"), undo(&client, "b")];
    assert_eq!(moves_left, [2, 2, 2, 1]);

    let save = |client: &Client| client.ask(&format!("POST {session}/save"), "{}")["name"].take();
    assert_eq!([save(&client), save(&client), save(&client.restarted())], ["draughts-1"; 3]);
    make_a_move(&client, &session);
    assert_eq!(save(&client), "draughts-2");
}

#[test]
fn a_series_kept_in_version_1_opens_and_a_damaged_one_is_named() {
    let client = Client::start();
    let sample = include_bytes!("../samples/kept-v1.series");
    let path = kept_file(&client, "sample");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, &sample[..sample.len() - 1]).unwrap();
    let (status, refusal) = client.send("GET /api/tables/sample", "", "");
    assert!(status == 422 && refusal.contains("damaged"), "{refusal}");

    fs::write(&path, sample).unwrap();
    let scene = client.ask("GET /api/tables/sample", "")["scene"].take();
    assert_eq!((&scene["number"], &scene["players"][1]["score"]), (&json!(2), &json!(27.0)));
    assert_eq!(client.send("GET /api/tables/..%2Fgames%2Fsample", "", "").0, 404);
}

#[test]
fn the_kept_series_are_bounded_and_those_that_never_began_go_first() {
    let client = Client::start();
    let played = client.session("draughts", json!([{}, {}]));
    make_a_move(&client, &played);
    let idle = fs::read(kept_file(&client, &client.session("draughts", json!([{}, {}])))).unwrap();
    (0..205).for_each(|copy| fs::write(kept_file(&client, &copy.to_string()), &idle).unwrap());
    let newest = kept_file(&client, &client.session("dominoes", json!([{}, {}])));
    assert_eq!(fs::read_dir(newest.parent().unwrap()).unwrap().count(), 200);
    assert!(newest.exists() && kept_file(&client, &played).exists());
}

#[test]
fn play_goes_on_and_says_so_where_a_game_cannot_be_kept() {
    let client = Client::start();
    client.write(".parlour", "");
    let reply = make_a_move(&client, &client.session("draughts", json!([{}, {}])));
    assert!(reply["unkept"].as_str().unwrap().contains("not a folder"));
}

#[test]
fn refusals_are_in_a_players_words() {
    let client = Client::start();
    let sample = include_str!("../samples/table-v1.jsonl");
    client.write("saved-games/cut.jsonl", &sample[..200]);
    client.write("saved-games/odd.jsonl", &sample.replace("banked", "bank"));
    let setup = json!({ "game": "dominoes:draw=yes", "players": [{}, { "agent": "equilibrium" }] });
    for (target, body, expected) in [
        (
            "POST /api/tables",
            setup,
            "the equilibrium plays only for two, for wins and without drawing; choose",
        ),
        ("POST /api/resume", json!({ "saved": "cut" }), "`cut` is damaged; Analyse shows where"),
        ("POST /api/resume", json!({ "saved": "odd" }), "damaged: its Table tag cannot be read"),
    ] {
        let (_, refusal) = client.send(target, "", &body.to_string());
        assert!(refusal.contains(expected), "{refusal}");
    }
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
    assert_eq!(client.ask(&format!("POST {session}/save"), "{}"), json!({ "name": "dominoes-1" }));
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
        Ok(parlour_jobs::Reply::Move("11-15".into()))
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
