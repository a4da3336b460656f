//! The coach in the terminal and through the server.

use std::fs;

use parlour_jobs::Context;
use parlour_table::{CoachOptions, Terminal};
use serde_json::{Value, json};

use crate::client::Client;

fn coach(options: &CoachOptions, typed: &str) -> (Value, String) {
    let mut shown = Vec::new();
    let summary = Terminal::default().coach(options, typed.as_bytes(), &mut shown, &Context::default());
    (summary.unwrap(), String::from_utf8(shown).unwrap())
}

#[test]
fn a_game_is_asked_for_advised_reviewed_kept_and_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let game = Some("dominoes:hand=2,score=losers".into());
    let options = CoachOptions { game, to: Some(30), record: Some(path.clone()), ..CoachOptions::default() };
    let (_, shown) =
        coach(&options, "nobody\nme\n6-6\n66 65\n6-6\n6-5\npass\n6-5\n3-3 2-1\nnext\nme\n4-4 1-0\n");
    for words in [
        "Refused: unknown player `nobody`",
        "is dealt 2 tiles",
        "Play 6-6. Your chance of the series after each move:",
        "your opponent cannot play 6-5: it is in your hand",
        "Your opponent has no 6",
        "You went out. You won, for 9 points.",
        "No mistake was found",
        "You 9, Opponent 0, in a series to 30.",
    ] {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    let kept = fs::read_to_string(&path).unwrap();
    assert_eq!(kept.lines().count(), 2);
    let resumed = CoachOptions { resume: Some(path.clone()), ..CoachOptions::default() };
    let (summary, shown) = coach(&resumed, &format!("save {}\n", path.display()));
    assert_eq!(summary["hand"], "4-4,1-0");
    assert!(shown.contains("You 9, Opponent 0") && shown.contains("exists already"), "{shown}");
    assert_eq!(fs::read_to_string(&path).unwrap(), kept);
}

#[test]
fn the_page_gets_the_advice_of_the_terminal_and_its_record_opens_only_under_coach() {
    let (game, hand) = ("dominoes:rules=partnership,hand=2", "6-5,5-4");
    let client = Client::start();
    let setup = json!({ "game": game, "seat": 1, "hand": hand, "to": null, "scores": [] });
    let dealt = client.ask("POST /api/coach", json!({ "setup": setup }))["record"].take();
    let record = client.ask("POST /api/coach", json!({ "record": dealt, "line": "6-4" }))["record"].take();
    let counsel = client.ask("POST /api/coach/counsel", json!({ "record": record }));
    let options = CoachOptions {
        game: Some(game.into()),
        hand: Some(hand.into()),
        seat: Some(1),
        moves: Some("6-4".into()),
        ..CoachOptions::default()
    };
    assert_eq!(counsel, coach(&options, "").0["advice"]);
    assert_eq!(counsel["moves"].as_array().unwrap().len(), 2);

    let saved = client.ask("POST /api/coach/save", json!({ "record": record }));
    let text = fs::read_to_string(client.folder.path().join(saved["path"].as_str().unwrap())).unwrap();
    assert_eq!(client.ask("POST /api/coach/open", &text), json!([record]));
    assert_eq!(client.send(&format!("GET {}/1", client.file(&text)), "", "").0, 409);
}
