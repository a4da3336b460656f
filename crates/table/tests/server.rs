//! The server, through real connections to a port of its own.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex, RwLock, mpsc};
use std::thread;
use std::time::Duration;

use parlour_core::random::{below, stream};
use parlour_core::with_game;
use parlour_jobs::Context;
use parlour_records::Reader;
use parlour_study::{AnnotateSpec, Job, Registry};
use parlour_table::{ServeOptions, Server};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

const METRICS: &str = "games,sims,seconds,value_loss,policy_loss,opponent,score,score_low,score_high\n\
                       0,0,0,,,random,0.5,0.4,0.6\n100,9,1.5,0.8,1.2,random,0.9,0.8,0.95\n";

struct Client {
    port: u16,
    folder: TempDir,
}

impl Client {
    fn start() -> Self {
        Self::with(&["greedy", "random", "mcts:sims=50"], &Context::default())
    }

    fn with(agents: &[&str], context: &Context) -> Self {
        let (folder, agents) = (TempDir::new().unwrap(), agents.iter().map(|&name| name.into()).collect());
        let options = ServeOptions { port: 0, folder: folder.path().into(), agents, searches: 2, seed: 0 };
        let server = Server::bind(options, context).unwrap();
        let port = server.port();
        thread::spawn(|| server.run());
        Self { port, folder }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    /// The status and the body of the answer to these bytes.
    fn raw(&self, request: &[u8]) -> (u16, String) {
        let (mut connection, mut answer) = (self.connect(), String::new());
        connection.write_all(request).unwrap();
        connection.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn send(&self, target: &str, headers: &str, body: &str) -> (u16, String) {
        let head = format!("{target} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n{headers}", self.port);
        self.raw(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
    }

    #[track_caller]
    fn ask(&self, target: &str, body: impl ToString) -> Value {
        let (status, answer) = self.send(target, "", &body.to_string());
        assert_eq!(status, 200, "{target}: {answer}");
        serde_json::from_str(&answer).unwrap()
    }

    /// The path of a new table.
    fn session(&self, game: &str, players: Value) -> String {
        let reply = self.ask("POST /api/tables", json!({ "game": game, "players": players }));
        format!("/api/tables/{}", reply["id"].as_str().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Plays random moves as player 0, and returns every scene.
    fn play_out(&self, session: &str, seed: u64, between: impl Fn(usize)) -> Vec<Value> {
        let (mut snapshots, rng) =
            (vec![self.ask(&format!("GET {session}"), "")["scene"].take()], &mut stream(seed, 0, 0));
        while let Some(snapshot) = snapshots.last().filter(|snapshot| snapshot["result"].is_null()) {
            let list = |key: &str| snapshot["board"][key].as_array().cloned().unwrap_or_default();
            let legal = [list("legal"), list("answers")].concat();
            let text = legal.get(below(rng, legal.len())).map_or("pass", |one| one["text"].as_str().unwrap());
            let mut reply = match snapshot["turn"] == 0 {
                true => self.ask(&format!("POST {session}"), json!({ "do": "move", "move": text })),
                false => self.ask(&format!("POST {session}/think"), "{}"),
            };
            assert_eq!(reply["refusal"], Value::Null);
            between(snapshots.len());
            snapshots.push(reply["scene"].take());
        }
        snapshots
    }
}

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
fn a_foreign_host_or_origin_is_refused() {
    let client = Client::start();
    let with_host = |host: &str| client.raw(format!("GET / HTTP/1.1\r\n{host}\r\n").as_bytes()).0;
    assert_eq!(with_host(&format!("Host: localhost:{}\r\n", client.port)), 200);
    for host in [
        "",
        "Host: example.test\r\n",
        "Host: localhost.example.test:1\r\n",
        "Host: a.test\r\nHost: localhost\r\n",
    ] {
        assert_eq!(with_host(host), 403, "{host}");
    }
    let with_header = |header: &str| client.send("GET /api/runs", &format!("{header}\r\n"), "").0;
    assert_eq!(with_header(&format!("Origin: http://127.0.0.1:{}", client.port)), 200);
    for header in [
        "Origin: http://example.test",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
        "Sec-Fetch-Site: cross-site",
    ] {
        assert_eq!(with_header(header), 403, "{header}");
    }
}

#[test]
fn the_page_is_served_and_no_file_of_the_folder_is() {
    let client = Client::start();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("page")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert_eq!(
            client.send(&format!("GET /{name}"), "", "").0,
            if name == "types.d.ts" { 404 } else { 200 },
            "{name}"
        );
    }
    client.write("notes.txt", "private");
    for path in ["/notes.txt", "/page/../notes.txt", "/%2e/notes.txt", "/api/runs/notes.txt"] {
        assert_eq!(client.send(&format!("GET {path}"), "", "").0, 404, "{path}");
    }
}

#[test]
fn a_client_that_has_finished_sending_is_answered() {
    let mut connection = Client::start().connect();
    connection.write_all(b"GET /api/runs HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    connection.shutdown(Shutdown::Write).unwrap();
    assert!(std::io::read_to_string(connection).unwrap().starts_with("HTTP/1.1 200"));
}

#[test]
fn a_request_that_is_sent_again_is_carried_out_once() {
    let client = Client::start();
    let save = format!("POST {}/save", client.session("draughts", json!([{}, {}])));
    let answers = ["a", "a", "b"].map(|key| client.send(&save, &format!("Idempotency-Key: {key}\r\n"), "").1);
    assert_eq!(answers, [1, 1, 2].map(|number| format!(r#"{{"name":"draughts-{number}"}}"#)));
}

#[test]
fn a_search_stops_when_its_client_hangs_up() {
    let client = Client::with(&["alphabeta:ms=600000"], &Context::default());
    let query =
        json!({ "game": "draughts", "start": "B:W21-32:B1-12", "moves": [], "agent": "alphabeta:ms=600000" });
    let (query, mut connection) = (query.to_string(), client.connect());
    let head = format!("POST /api/weigh HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}", query.len());
    write!(connection, "{head}\r\n\r\n{query}").unwrap();
    thread::sleep(Duration::from_millis(200));
    connection.shutdown(Shutdown::Write).unwrap();
    // The answer comes only once the search has ended.
    connection.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    assert!(std::io::read_to_string(connection).unwrap().starts_with("HTTP/1.1"));
}

#[test]
fn head_is_answered_without_a_body() {
    assert_eq!(Client::start().send("HEAD /", "", ""), (200, String::new()));
}

#[test]
fn connections_and_headers_past_their_limits_are_refused() {
    let client = Client::start();
    assert_eq!(client.send("GET /", &"X: 1\r\n".repeat(70), "").0, 431);
    let _idle: Vec<_> = (0..256).map(|_| client.connect()).collect();
    assert_eq!(client.send("GET /", "", "").0, 503);
}

#[test]
fn a_request_that_stalls_is_dropped() {
    let client = Client::start();
    let [head, body] = ["", "Content-Length: 9\r\n\r\n{"].map(|rest| {
        let mut connection = client.connect();
        write!(connection, "POST /api/tables HTTP/1.1\r\nHost: localhost\r\n{rest}").unwrap();
        connection
    });
    assert!(std::io::read_to_string(body).unwrap().starts_with("HTTP/1.1 408"));
    assert_eq!(std::io::read_to_string(head).unwrap(), "");
}

#[test]
fn a_request_cannot_name_a_program_a_path_or_a_longer_search() {
    let client = Client::start();
    client.write("run/metrics.csv", METRICS);
    let (own_file, marker) =
        (client.folder.path().join("run/metrics.csv"), client.folder.path().join("started"));
    for agent in [
        format!("engine:cmd=touch {}", marker.display()),
        format!("net:path={}", own_file.display()),
        "alphabeta:tables=run".into(),
        "mcts:sims=100000000".into(),
        "run:run/../run".into(),
    ] {
        let session = json!({ "game": "draughts", "players": [{ "agent": agent }, {}] });
        let place = json!({ "game": "draughts", "start": "B:W21-32:B1-12", "moves": [], "agent": agent });
        let odds = json!({ "game": "dominoes:hand=1", "hand": "6-6", "play": agent });
        for (path, body) in [("tables", session), ("weigh", place), ("odds", odds)] {
            let (status, answer) = client.send(&format!("POST /api/{path}"), "", &body.to_string());
            assert!(status == 400 && answer.contains("unknown"), "{agent}: {answer}");
        }
    }
    assert_eq!(client.send("POST /api/resume", "", r#"{"saved": "../run/metrics"}"#).0, 400);
    assert!(!marker.exists());
}

#[test]
fn a_saved_game_cannot_name_a_program_either() {
    let client = Client::start();
    let sample = include_str!("samples/table-v1.jsonl");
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

#[test]
fn searches_past_the_queue_are_refused() {
    let (gate, mut context) = (Arc::new(RwLock::new(())), Context::default());
    let (closed, waiting) = (gate.write().unwrap(), gate.clone());
    let slow = move |_: &Map<String, Value>| Ok(waiting.read().map(|_| String::from("11-15")).unwrap());
    context.callbacks.insert("slow".into(), Arc::new(slow));
    let (client, (sender, statuses)) = (Client::with(&["slow"], &context), mpsc::channel());
    let query = json!({ "game": "draughts", "start": "B:W21-32:B1-12", "moves": [], "agent": "slow" });
    let ask = || sender.send(client.send("POST /api/weigh", "", &query.to_string()).0);
    thread::scope(|scope| {
        (0..2 + 64 + 1).for_each(|_| drop(scope.spawn(ask)));
        assert_eq!(statuses.recv(), Ok(503));
        drop(closed);
    });
    assert_eq!(Vec::from_iter(statuses.try_iter()), [200; 66]);
}

#[test]
fn runs_are_read_as_they_grow_and_a_damaged_one_spoils_no_other() {
    let client = Client::start();
    client.write("runs/a/metrics.csv", METRICS);
    client.write("runs/a/manifest.json", r#"{"settings": {"game": "dominoes"}}"#);
    client.write("runs/b/metrics.csv", "games,seconds\nmany,1\n");
    let runs = client.ask("GET /api/runs", "");
    assert_eq!((&runs[0]["name"], &runs[0]["rows"][1]["score"]), (&json!("runs/a"), &json!(0.9)));
    assert_eq!((&runs[0]["game"], &runs[1]["game"]), (&json!("dominoes"), &Value::Null));
    assert!(runs[1]["problem"].as_str().unwrap().contains("line: 2"));
    let more: String = (101..2000).map(|games| format!("{games},9,2,0.7,1.1,random,1,0.9,1\n")).collect();
    client.write("runs/a/metrics.csv", &format!("{METRICS}{more}"));
    let rows = client.ask("GET /api/runs", "")[0]["rows"].as_array().unwrap().clone();
    assert!(rows.len() <= 400 && rows.last().unwrap()["games"] == 1999);
}

#[cfg(unix)]
#[test]
fn no_link_out_of_the_folder_is_followed() {
    use std::os::unix::fs::symlink;
    let (client, outside) = (Client::start(), TempDir::new().unwrap());
    let inside = |name: &str| client.folder.path().join(name);
    fs::write(outside.path().join("metrics.csv"), METRICS).unwrap();
    symlink(outside.path(), inside("linked")).unwrap();
    symlink(outside.path(), inside("saved-games")).unwrap();
    symlink(outside.path().join("metrics.csv"), inside("metrics.csv")).unwrap();
    assert_eq!(client.ask("GET /api/runs", ""), json!([]));
    let session = client.session("draughts", json!([{}, {}]));
    assert_eq!(client.send(&format!("POST {session}/save"), "", "").0, 422);
}

#[test]
fn a_file_is_studied_game_by_game_and_a_faulty_game_is_named() {
    let client = Client::start();
    let file = "[Black \"Ann\"]\n1. 11-15 {the best} 22-18 *\n\n[Black \"Bob\"]\n1. 11-18 *\n";
    let first = client.ask("POST /api/study/1", file);
    assert_eq!((&first["count"], &first["frames"][1]["comment"]), (&json!(2), &json!("the best")));
    assert!(client.ask("POST /api/study/2", file)["problem"].as_str().unwrap().contains("line 5"));
    assert_eq!(client.send("POST /api/study/3", "", file).0, 400);
    let doubtful = client.ask("POST /api/study/1", "[Result \"1-0\"]\n1. 11-15 0-1");
    assert!(doubtful["warnings"][0].as_str().unwrap().contains("line 2"), "{doubtful}");
    assert_eq!(client.ask("POST /api/study/1", "\u{feff}b:W32:B28\r\n")["final_value"], -1.0);
}

impl Client {
    /// The path of a file that is open for analysis.
    fn file(&self, text: &str) -> String {
        format!("/api/files/{}", self.ask("POST /api/files", text)["id"].as_str().unwrap())
    }
}

#[test]
fn a_file_is_searched_by_player_event_year_and_position() {
    let client = Client::start();
    let game = |black, white, date, moves| {
        format!("[Event \"Open\"][Date \"{date}\"][Black \"{black}\"][White \"{white}\"] {moves}\n")
    };
    let games = [
        game("Müller, A.", "King, R.", "1992.??.??", "1. 11-15 23-19 2. 9-13 1-0"),
        game("King, R.", "MULLER, A.", "1994.08.01", "1. 9-13 23-19 2. 11-15 1/2-1/2"),
        game("Hawking", "Ann", "1992.01.02", "1. 11-15 23-19 2. 9-18 0-1"),
    ];
    let search = format!("POST {}/search", client.file(&games.concat()));
    let found = |text: &str, key: &str| {
        let games = client.ask(&search, json!({ "text": text }))["games"].take();
        games.as_array().unwrap().iter().map(|game| game[key].clone()).collect::<Value>()
    };
    for (text, numbers) in [
        ("", json!([1, 2, 3])),
        ("king", json!([1, 2])),
        ("King–muller 1992", json!([1])),
        ("Müller vs king, open", json!([1, 2])),
        ("1993", json!([])),
        ("W:W19,21,22,24-32:B1-8,10,12,13,15", json!([1, 2])),
        ("B:W19,21,22,24-32:B1-10,12,15", json!([1, 3])),
    ] {
        assert_eq!(found(text, "number"), numbers, "{text}");
    }
    assert_eq!(found("W:W19,21,22,24-32:B1-8,10,12,13,15", "ply"), json!([3, 3]));
    assert_eq!(found("", "score"), json!(["1–0", "½–½", null]));
    assert_eq!(client.ask(&search, json!({ "text": "", "skip": 2 }))["games"][0]["faulty"], true);
    assert!(client.send(&search, "", r#"{"text": "B:W33:B1"}"#).1.contains("bad position"));
    assert_eq!(client.send("POST /api/files/0/search", "", r#"{"text": ""}"#).0, 404);
}

#[test]
fn a_faulty_game_is_given_up_to_its_fault() {
    let client = Client::start();
    let dominoes =
        r#"{"version":1,"game":"dominoes:hand=2","start":"6-6,6-1/6-2,0-0","moves":["6-6","6-2","5-5"]}"#;
    for (file, played) in [
        ("1. 11-15 22-18 2. 15-19 24x15 1-0", json!(["11-15", "22-18", null])),
        ("1. 11-15 22-18 2. 15-22 (2. 9-13 {open", json!(["11-15", "22-18", "15x22", null])),
        ("1. 11-15 22-18 ) 2. 15x22 *", json!(["11-15", "22-18", null])),
        (dominoes, json!(["6-6", "6-2", null])),
    ] {
        let game = client.ask(&format!("GET {}/1", client.file(file)), "");
        let frames = game["frames"].as_array().unwrap();
        assert_eq!(frames.iter().map(|frame| frame["played"].clone()).collect::<Value>(), played, "{file}");
        assert!(game["problem"].as_str().unwrap().contains("line 1") && game["score"].is_null(), "{game}");
    }
}

#[test]
fn a_game_that_went_on_past_a_repetition_is_shown_and_judged_to_its_end() {
    let client = Client::with(&["net:depth=7"], &Context::default());
    let text =
        format!("[FEN \"B:WK32:BK1,K19\"] {} 19-24 32-28 1-5 28x19 *", "1-5 32-28 5-1 28-32 ".repeat(2));
    let file = client.file(&text);
    let game = client.ask(&format!("GET {file}/1"), "");
    assert_eq!(
        (&game["frames"][11]["played"], &game["parts"][1]["plies"]["start"]),
        (&json!("28x19"), &json!(8))
    );
    let review =
        || client.ask(&format!("POST {file}/1/review"), json!({ "agent": "net:depth=7", "known": 0 }));
    let finished = std::iter::repeat_with(review).find(|progress| progress["file"].is_object()).unwrap();
    assert_eq!(finished["judgements"][2]["mistake"]["ply"], 11);
    assert_eq!(client.ask("POST /api/study/1", text)["frames"].as_array().unwrap().len(), 9);
}

#[test]
fn a_review_gives_the_file_that_annotate_writes() {
    let (agent, text) =
        ("net:depth=7", "9-13 *\n11-15 24-20 15-19 {careless} 23x16 12x19 22-18 19-23 26x19 *");
    let client = Client::with(&[agent], &Context::default());
    let review = format!("POST {}/2/review", client.file(text));
    let finished = std::iter::repeat_with(|| client.ask(&review, json!({ "agent": agent, "known": 0 })))
        .find(|progress| progress["file"].is_object())
        .unwrap();
    assert!(finished["judgements"][2]["mark"].is_string() && finished["judgements"][2]["ply"] == 6);
    client.write("games.pdn", text);
    let (mut spec, marked) = (AnnotateSpec::default(), client.folder.path().join("marked.pdn"));
    (spec.file, spec.game) = (client.folder.path().join("games.pdn"), Some(2));
    (spec.agent, spec.to) = (Some(agent.into()), Some(marked.clone()));
    spec.run(&Registry::default(), &Context::default()).unwrap();
    assert_eq!(finished["file"]["text"], fs::read_to_string(marked).unwrap());
    assert!(client.send(&review, "", r#"{"agent": "net:depth=8", "known": 0}"#).1.contains("unknown"));
}

#[test]
fn the_odds_of_a_hand_agree_with_its_known_chances() {
    let asked = json!({ "game": "dominoes:hand=5", "hand": "0-0,1-0,4-2,4-3,6-5", "play": "random" });
    let odds = Client::start().ask("POST /api/odds", asked);
    let wins = odds["leads"].as_array().unwrap().iter().map(|lead| lead["win"].as_f64().unwrap());
    // A random leader picks each lead equally often, and wins 77.4965% of the deals.
    for win in [odds["win"].as_f64().unwrap(), wins.sum::<f64>() / 5.0] {
        assert!((win - 0.774_965).abs() < 1e-6, "{odds}");
    }
    assert_eq!(odds["tile"], odds["leads"][0]["tile"]);
}
