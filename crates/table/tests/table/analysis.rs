//! The requests of the Analyse view.

use std::fs;

use parlour_core::random::{below, stream};
use parlour_jobs::Context;
use parlour_study::{AnnotateSpec, Job, Registry};
use serde_json::{Value, json};

use crate::client::Client;

const JUDGE: &str = "net:depth=7";
const ANNOTATED: &str = "{An opening.} 1. 11-15! 23-19 2. 8-11 22-17 $5 \
                         ({Or} 2... 22-18 3. 15-22 25x18 $14 (3... 26x17? {loses}) 4. 4-8) 3. 4-8 {Old Fourteenth} *";
const FOUR: &str = r#"{"version":1,"game":"dominoes:players=4,hand=2","start":"6-6,1-0/6-1,0-0/5-5,2-1/4-4,3-3","moves":["6-6","6-1"],"agents":["Ann","Bob","Cy","Bob"]}"#;

/// A game of a file that is open for analysis.
struct Study<'a> {
    client: &'a Client,
    path: String,
}

impl<'a> Study<'a> {
    fn of(client: &'a Client, text: &str, number: usize) -> Self {
        Self { client, path: format!("{}/{number}", client.file(text)) }
    }

    fn get(&self) -> Value {
        self.client.ask(&format!("GET {}", self.path), "")
    }

    /// Tries a line, and returns the game.
    fn add(&self, line: &str) -> Value {
        let moves: Vec<_> = line.split(' ').collect();
        self.client.ask(&format!("POST {}", self.path), json!({ "add": [moves] }))["study"].take()
    }

    fn review(&self) -> Value {
        let step =
            || self.client.ask(&format!("POST {}/review", self.path), json!({ "agent": JUDGE, "known": 0 }));
        std::iter::repeat_with(step).find(|progress| progress["mistakes"].is_array()).unwrap()
    }

    fn export(&self) -> String {
        self.client.ask(&format!("GET {}/export", self.path), "")["text"].as_str().unwrap().into()
    }
}

fn nodes(game: &Value) -> &[Value] {
    game["nodes"].as_array().unwrap()
}

fn line_to(game: &Value, node: &Value) -> String {
    let Some(parent) = node["parent"].as_u64() else { return String::new() };
    let before = line_to(game, &nodes(game)[parent as usize]);
    format!("{before} {}", node["move"].as_str().unwrap()).trim().into()
}

/// The moves to each end of the tree, sorted.
fn lines(game: &Value) -> Vec<String> {
    let ends = nodes(game).iter().filter(|node| node["children"] == json!([]));
    let mut lines: Vec<_> = ends.map(|end| line_to(game, end)).collect();
    lines.sort();
    lines
}

fn node<'a>(game: &'a Value, line: &str) -> &'a Value {
    nodes(game).iter().find(|node| line_to(game, node) == line).unwrap()
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_files_variations_marks_and_comments_are_in_its_tree() {
    let game = Study::of(&Client::start(), ANNOTATED, 1).get();
    let shared = "11-15 23-19 8-11";
    let ends = ["22-17 4-8", "22-18 15x22 25x18 4-8", "22-18 15x22 26x17"];
    assert_eq!(lines(&game), ends.map(|end| format!("{shared} {end}")));
    assert_eq!(node(&game, "")["comments"], json!(["An opening."]));
    for (line, key, expected) in [
        ("22-17", "marks", "$5"),
        ("22-17 4-8", "comments", "Old Fourteenth"),
        ("22-18", "preface", "Or"),
        ("22-18 15x22 25x18", "marks", "$14"),
        ("22-18 15x22 26x17", "marks", "?"),
        ("22-18 15x22 26x17", "comments", "loses"),
    ] {
        assert_eq!(node(&game, &format!("{shared} {line}"))[key], json!([expected]), "{line}");
    }
}

#[test]
fn a_variation_may_go_on_from_its_move_and_a_wrong_one_stays_as_text() {
    let game = Study::of(&Client::start(), "1. 11-15 (22-18 15-19 {no} 24x15) 23-19 (24-20) *", 1).get();
    assert_eq!(lines(&game), ["11-15 22-18", "11-15 23-19", "11-15 24-20"]);
    assert_eq!(node(&game, "11-15 22-18")["comments"], json!(["(15-19 {no} 24x15)"]));
}

#[test]
fn any_tried_lines_come_back_from_the_export_which_then_stays_the_same() {
    let client = Client::start();
    let household = "[Rules \"household\"] 1. 11-15 22-18 2. 9-13 {[%huff 15]} *";
    let drawing = r#"{"version":1,"game":"dominoes:hand=2,draw=yes,players=2","start":"6-6,1-0/2-0,0-0","moves":["1-0"]}"#;
    let drawing = drawing.replace("0-0\"", &format!("0-0/{}\"", boneyard(&["6-6", "1-0", "2-0", "0-0"])));
    for (seed, text) in (0..).zip([ANNOTATED, "B:W18,K27:B14,K1", household, FOUR, &drawing]) {
        let study = Study::of(&client, text, 1);
        let rng = &mut stream(seed, 0, 0);
        let mut game = study.get();
        for _ in 0..25 {
            let from = &nodes(&game)[below(rng, nodes(&game).len())];
            let legal = from["legal"].as_array().unwrap();
            if let Some(chosen) = legal.get(below(rng, legal.len().max(1))) {
                game = study.add(format!("{} {}", line_to(&game, from), chosen.as_str().unwrap()).trim());
            }
        }
        assert!(nodes(&game).iter().any(|node| node["origin"] == "tried"), "{text}");
        let exported = study.export();
        let again = Study::of(&client, &exported, 1);
        assert_eq!(lines(&again.get()), lines(&game), "{exported}");
        assert_eq!(again.get()["warnings"], json!([]), "{exported}");
        assert_eq!(again.export(), exported);
    }
}

fn boneyard(dealt: &[&str]) -> String {
    let tiles = (0..7).flat_map(|high| (0..=high).map(move |low| format!("{high}-{low}")));
    tiles.filter(|tile| !dealt.contains(&tile.as_str())).collect::<Vec<_>>().join(",")
}

#[test]
fn a_tried_line_is_a_variation_until_it_is_removed() {
    let client = Client::start();
    let study = Study::of(&client, "1. 11-15 23-19 *", 1);
    let before = study.export();
    study.add("11-15 22-18 15-22");
    assert!(study.export().contains("1. 11-15 23-19 (22-18 15x22) *"), "{}", study.export());
    let post = format!("POST {}", study.path);
    assert!(client.send(&post, "", r#"{"add": [["11-15", "22-18", "9-13"]]}"#).1.contains("capture"));
    client.ask(&post, json!({ "remove": ["11-15", "22-18"] }));
    assert_eq!(study.export(), before);
}

#[test]
fn another_server_finds_the_file_with_its_tried_lines() {
    let client = Client::start();
    let study = Study::of(&client, ANNOTATED, 1);
    let game = study.add("9-13 22-18");
    assert_eq!(Study { client: &client.restarted(), path: study.path }.get(), game);
}

#[test]
fn a_stored_notebook_opens_and_a_damaged_one_is_left_alone() {
    let client = Client::start();
    let study = Study::of(&client, "1. 11-15 23-19 *", 1);
    let name = format!(".parlour/analysis/{}.json", study.path.split('/').nth(3).unwrap());
    client.write(&name, include_str!("../samples/notebook-v1.json"));
    assert_eq!(lines(&study.get()), ["11-15 22-18 15x22", "11-15 23-19", "9-13"]);
    client.write(&name, "{\"version\":1,\"ga");
    let game = study.add("10-14");
    assert_eq!(node(&game, "10-14")["origin"], "tried");
    assert!(game["warnings"][0].as_str().unwrap().contains("damaged"));
    assert_eq!(fs::read_to_string(client.folder.path().join(name)).unwrap(), "{\"version\":1,\"ga");
}

#[test]
fn all_games_are_exported_and_a_faulty_one_says_so() {
    let client = Client::start();
    let text = "1. 9-13 {mine} *\n\n1. 11-15 22-18 2. 15-19 24x15 1-0\n\n1. 10-14 *\n";
    Study::of(&client, text, 3).add("12-16");
    let all = client.ask(&format!("GET {}/export", client.file(text)), "");
    let all = on_one_line(all["text"].as_str().unwrap());
    for part in [
        "9-13 {mine} *",
        "22-18 {The rest of this game could not be read: on line 3 of the file, 15-19",
        "10-14 (12-16) *",
    ] {
        assert!(all.contains(part), "{all}");
    }
    assert_eq!(Study::of(&client, &all, 2).get()["faulty"], false);
}

#[test]
fn a_title_names_only_known_players_and_joins_partners() {
    let client = Client::start();
    for (text, title) in [
        (
            "[Event \"Gould's Problems #1\"][Date \"\"][Black \"\"][White \"\"] 1. 9-13 *",
            "Gould's Problems #1",
        ),
        ("[Event \"?\"][Black \"Dyke\"][White \"?\"][Date \"1992.??.??\"] 1. 9-13 *", "Dyke, 1992"),
        ("[White \"Ann\"] 1. 9-13 *", "Ann"),
        ("[Black \"-\"][White \" \"] 1. 9-13 *", "A game of draughts"),
        (FOUR, "Ann & Cy v Bob & Bob"),
    ] {
        assert_eq!(Study::of(&client, text, 1).get()["title"], title);
    }
    assert_eq!(
        Study::of(&client, FOUR, 1).get()["names"],
        json!(["Ann", "Bob (Seat 1)", "Cy", "Bob (Seat 3)"])
    );
}

#[test]
fn a_file_is_studied_game_by_game_and_a_faulty_game_is_named() {
    let client = Client::start();
    let file = "[Black \"Ann\"]\n1. 11-15 22-18 *\n\n[Black \"Bob\"]\n1. 11-18 *\n";
    assert_eq!(Study::of(&client, file, 1).get()["count"], 2);
    assert!(Study::of(&client, file, 2).get()["problem"].as_str().unwrap().contains("line 5"));
    assert_eq!(client.send(&format!("GET {}/3", client.file(file)), "", "").0, 400);
    let doubtful = Study::of(&client, "[Result \"1-0\"]\n1. 11-15 0-1", 1).get();
    assert!(doubtful["warnings"][0].as_str().unwrap().contains("line 2"), "{doubtful}");
    let ended = Study::of(&client, "\u{feff}b:W32:B28\r\n", 1).get();
    assert!(ended["nodes"][0]["result"].as_str().unwrap().starts_with("White won"));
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
        ("1. 11-15 22-18 2. 15-19 24x15 1-0", "11-15 22-18"),
        ("1. 11-15 22-18 2. 15-22 (2. 9-13 {open", "11-15 22-18 15x22"),
        ("1. 11-15 22-18 ) 2. 15x22 *", "11-15 22-18"),
        (dominoes, "6-6 6-2"),
    ] {
        let game = Study::of(&client, file, 1).get();
        assert_eq!(lines(&game), [played], "{file}");
        assert!(game["problem"].as_str().unwrap().contains("line 1") && game["score"].is_null(), "{game}");
    }
}

#[test]
fn a_game_that_went_on_past_a_repetition_is_shown_and_judged_to_its_end() {
    let client = Client::with(&[JUDGE], &Context::default());
    let repeated = "1-5 32-28 5-1 28-32 ".repeat(2);
    let study =
        Study::of(&client, &format!("[FEN \"B:WK32:BK1,K19\"] {repeated} 19-24 32-28 1-5 28x19 *"), 1);
    let game = study.add(&format!("{repeated}19-15"));
    assert_eq!((&game["nodes"][12]["move"], &game["nodes"][13]["parent"]), (&json!("28x19"), &json!(8)));
    assert_eq!(study.review()["judgements"][2]["mistake"]["ply"], 11);
}

#[test]
fn a_review_gives_the_file_that_annotate_writes_and_a_second_doubles_nothing() {
    let text = "9-13 *\n11-15 24-20 15-19 {careless} (2. 8-11) 23x16 12x19 22-18 19-23 26x19 *";
    let client = Client::with(&[JUDGE], &Context::default());
    let study = Study::of(&client, text, 2);
    let finished = study.review();
    assert!(finished["judgements"][2]["mark"].is_string() && finished["judgements"][2]["ply"] == 6);
    assert!(nodes(&study.get()).iter().any(|node| node["origin"] == "judge"));

    client.write("games.pdn", text);
    let marked = client.folder.path().join("marked.pdn");
    let mut spec = AnnotateSpec::default();
    spec.file = client.folder.path().join("games.pdn");
    spec.game = Some(2);
    spec.agent = Some(JUDGE.into());
    spec.to = Some(marked.clone());
    spec.run(&Registry::default(), &Context::default()).unwrap();
    let exported = study.export();
    assert_eq!(exported, fs::read_to_string(marked).unwrap());

    let again = Study::of(&client, &exported, 1);
    again.review();
    assert_eq!(again.export(), exported);
    assert_eq!(again.get()["nodes"], study.get()["nodes"]);
    let review = format!("POST {}/review", study.path);
    assert!(client.send(&review, "", r#"{"agent": "net:depth=8", "known": 0}"#).1.contains("unknown"));
}
