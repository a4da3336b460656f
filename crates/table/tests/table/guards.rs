//! The server's limits, and what it refuses.

use std::fs;
use std::io::Write;
use std::net::Shutdown;
use std::path::Path;
use std::sync::{Arc, RwLock, mpsc};
use std::thread;
use std::time::Duration;

use parlour_jobs::Context;
use serde_json::{Map, Value, json};

use crate::client::{Client, METRICS};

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
            if name.ends_with(".d.ts") { 404 } else { 200 },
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
fn searches_past_the_queue_are_refused() {
    let (gate, mut context) = (Arc::new(RwLock::new(())), Context::default());
    let (closed, waiting) = (gate.write().unwrap(), gate.clone());
    let slow = move |_: &Map<String, Value>| {
        Ok(waiting.read().map(|_| parlour_jobs::Reply::Move("11-15".into())).unwrap())
    };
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

#[cfg(unix)]
#[test]
fn no_link_out_of_the_folder_is_followed() {
    use std::os::unix::fs::symlink;
    let (client, outside) = (Client::start(), tempfile::tempdir().unwrap());
    let inside = |name: &str| client.folder.path().join(name);
    fs::write(outside.path().join("metrics.csv"), METRICS).unwrap();
    symlink(outside.path(), inside("linked")).unwrap();
    symlink(outside.path(), inside("saved-games")).unwrap();
    symlink(outside.path().join("metrics.csv"), inside("metrics.csv")).unwrap();
    assert_eq!(client.ask("GET /api/runs", ""), json!([]));
    let session = client.session("draughts", json!([{}, {}]));
    assert_eq!(client.send(&format!("POST {session}/save"), "", "").0, 422);
}
