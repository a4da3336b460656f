//! Conversations with the engine. tests/pydraughts_plays_by_hub.py tries a real client.

use std::io::{self, BufRead, BufReader, Lines, PipeReader, PipeWriter, Write};

use super::*;

const START: &str = "Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";
const PLAIN_START: &str = "Bbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";
const OPENINGS: [&str; 7] = ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"];

struct Client {
    requests: PipeWriter,
    replies: Lines<BufReader<PipeReader>>,
}

impl Client {
    fn of(agent: &'static str) -> Self {
        let ((input, requests), (replies, mut output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        thread::spawn(move || {
            serve_hub(Some(agent), 0, BufReader::new(input), &mut output, &Context::default())
        });
        Self { requests, replies: BufReader::new(replies).lines() }
    }

    /// Sends `lines`, and returns the first reply that is no `info`.
    fn ask(&mut self, lines: &str) -> String {
        writeln!(self.requests, "{lines}").unwrap();
        self.replies.by_ref().map(Result::unwrap).find(|reply| !reply.starts_with("info")).unwrap_or_default()
    }

    fn best_move(&mut self, lines: &str) -> String {
        let reply = self.ask(lines);
        Message::parse(&reply).unwrap().get("move").unwrap_or_else(|| panic!("{lines}: {reply}")).into()
    }

    fn opens(&mut self, lines: &str) -> bool {
        OPENINGS.contains(&self.best_move(lines).as_str())
    }
}

#[test]
fn every_level_ends_its_search() {
    for agent in ["alphabeta", "mcts", "random"] {
        let mut client = Client::of(agent);
        for level in
            ["depth=3", "nodes=200", "move-time=0.002", "time=0.05", "time=-0.01 inc=0.02", "moves=1 time=0"]
        {
            assert!(client.opens(&format!("pos pos={START}\nlevel {level}\ngo think")), "{agent} {level}");
        }
    }
}

#[test]
fn the_clients_time_cuts_short_an_agents_own_budget() {
    for agent in ["alphabeta:depth=60", "mcts:sims=1000000000", "alphabeta:ms=3600000"] {
        assert!(Client::of(agent).opens("level move-time=0.01\ngo think"), "{agent}");
    }
}

#[test]
fn a_search_answers_ping_and_gives_its_move_on_stop() {
    for agent in ["alphabeta", "mcts", "greedy"] {
        let mut client = Client::of(agent);
        for search in ["level infinite\ngo analyze", "level depth=1\ngo ponder"] {
            assert_eq!(client.ask(&format!("{search}\nping")), "pong");
            assert!(client.ask("nonsense").starts_with("error"));
            assert!(client.opens("stop"), "{agent}");
        }
        assert_eq!(client.ask("level depth=1\ngo ponder\nping"), "pong");
        assert!(client.opens("ponder-hit"));
        assert!(client.opens("level move-time=1000\ngo think\nstop"));
        assert_eq!(client.ask("stop\nping"), "pong");
        assert!(client.opens("level infinite\ngo think\nquit"));
        assert!(client.replies.next().is_none());
    }
}

#[test]
fn a_script_gets_an_answer_to_each_search() {
    let script = "level depth=2\ngo think\npos moves=11-15\nlevel infinite\ngo think\nstop\ngo think\n";
    let mut output = Vec::new();
    serve_hub(Some("alphabeta"), 0, script.as_bytes(), &mut output, &Context::default()).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert_eq!(output.matches("done move=").count(), 3, "{output}");
    assert!(output.starts_with("info depth=2 score="), "{output}");
}

#[test]
fn a_bad_line_gets_an_error_and_the_engine_goes_on() {
    let mut client = Client::of("random");
    for (line, cause) in [
        ("pong", "did you mean `ping`"),
        ("pos moves=\"11-15", "COMMAND KEY=VALUE"),
        ("level move-time=soon", "`move-time` must be a number"),
        ("level", "needs one of"),
        ("set-param name=variant value=frisian", "english"),
        (&"x".repeat(3 << 20), "at most 1 MiB"),
        (&format!("pos pos=W{}", "b".repeat(50)), "no position of English draughts"),
        (&format!("pos pos=W{}", "b".repeat(32)), "at most 12"),
        ("pos moves=\"11-15 11-15\"", "move 2: `11-15` is not legal"),
    ] {
        let reply = client.ask(line);
        assert!(Message::parse(&reply).unwrap().get("message").unwrap().contains(cause), "{reply}");
    }
    assert!(client.ask("go think").contains("`pos` was refused"));
    assert_eq!(client.ask(""), "done");
    assert!(client.ask(&format!("pos pos=W{}b\ngo think", "e".repeat(31))).contains("over"));
    assert_eq!(client.ask(""), "done");
    assert!(client.opens("pos start novelty=1\ngo think"));
}

#[test]
fn the_opening_position_shows_which_way_round_the_board_is() {
    let position = "B:W18:B14".parse().unwrap();
    let mut client = Client::of("random");
    for (start, board) in [(PLAIN_START, Board::Plain), (START, Board::Turned)] {
        assert!(client.opens(&format!("pos pos={start}\ngo think")));
        assert_eq!(client.best_move(&format!("pos pos={}\ngo think", board.write(&position))), "14x23x18");
    }
    assert!(!client.opens(&format!("set-param name=board value=turned\npos pos={PLAIN_START}\ngo think")));
}

#[test]
fn play_goes_on_past_a_draw_that_the_client_does_not_claim() {
    let position = Board::Turned.write(&"B:WK32:BK1".parse().unwrap());
    let moves = "1-5 32-28 5-1 28-32 ".repeat(30);
    let chosen = Client::of("alphabeta")
        .best_move(&format!("pos pos={position} moves=\"{moves}\"\nlevel depth=2\ngo think"));
    assert!(["1-5", "1-6"].contains(&chosen.as_str()));
}
