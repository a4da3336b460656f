//! A server on a port of its own, and real connections to it.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;
use std::thread;

use parlour_core::random::{below, stream};
use parlour_jobs::Context;
use parlour_table::{ServeOptions, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const METRICS: &str = "games,sims,seconds,value_loss,policy_loss,opponent,score,score_low,score_high\n\
                       0,0,0,,,random,0.5,0.4,0.6\n100,9,1.5,0.8,1.2,random,0.9,0.8,0.95\n";

pub struct Client {
    pub port: u16,
    pub folder: Arc<TempDir>,
}

impl Client {
    pub fn start() -> Self {
        Self::with(&["greedy", "random", "mcts:sims=50"], &Context::default())
    }

    pub fn with(agents: &[&str], context: &Context) -> Self {
        Self::serving(Arc::new(TempDir::new().unwrap()), agents, context)
    }

    /// A new server in the same folder, which knows only what is on the disk.
    pub fn restarted(&self) -> Self {
        Self::serving(self.folder.clone(), &["greedy"], &Context::default())
    }

    fn serving(folder: Arc<TempDir>, agents: &[&str], context: &Context) -> Self {
        let agents = agents.iter().map(|&name| name.into()).collect();
        let options = ServeOptions { port: 0, folder: folder.path().into(), agents, searches: 2, seed: 0 };
        let server = Server::bind(options, context).unwrap();
        let port = server.port();
        thread::spawn(|| server.run());
        Self { port, folder }
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    /// The status and the body of the answer to these bytes.
    pub fn raw(&self, request: &[u8]) -> (u16, String) {
        let (mut connection, mut answer) = (self.connect(), String::new());
        connection.write_all(request).unwrap();
        connection.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn send(&self, target: &str, headers: &str, body: &str) -> (u16, String) {
        let head = format!("{target} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n{headers}", self.port);
        self.raw(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
    }

    #[track_caller]
    pub fn ask(&self, target: &str, body: impl ToString) -> Value {
        let (status, answer) = self.send(target, "", &body.to_string());
        assert_eq!(status, 200, "{target}: {answer}");
        serde_json::from_str(&answer).unwrap()
    }

    /// The path of a new table.
    pub fn session(&self, game: &str, players: Value) -> String {
        let reply = self.ask("POST /api/tables", json!({ "game": game, "players": players }));
        format!("/api/tables/{}", reply["id"].as_str().unwrap())
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Plays random moves as player 0, and returns every scene.
    pub fn play_out(&self, session: &str, seed: u64, between: impl Fn(usize)) -> Vec<Value> {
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

    /// The path of a file that is open for analysis.
    pub fn file(&self, text: &str) -> String {
        format!("/api/files/{}", self.ask("POST /api/files", text)["id"].as_str().unwrap())
    }
}
