//! The requests of the Runs and Odds views.

use parlour_storage::files::FolderLock;
use serde_json::{Value, json};

use crate::client::{Client, METRICS};

#[test]
fn runs_are_read_as_they_grow_and_a_damaged_one_spoils_no_other() {
    let client = Client::start();
    client.write("runs/a/metrics.csv", METRICS);
    client.write("runs/a/manifest.json", r#"{"settings": {"game": "dominoes"}}"#);
    client.write("runs/b/metrics.csv", &METRICS.replace("\n0,0,0", "\nmany,0,0"));
    let runs = client.ask("GET /api/runs", "");
    assert_eq!((&runs[0]["name"], &runs[0]["rows"][1]["score"]), (&json!("runs/a"), &json!(0.9)));
    assert_eq!((&runs[0]["game"], &runs[1]["game"]), (&json!("dominoes"), &Value::Null));
    assert!(runs[1]["problem"].as_str().unwrap().contains("line 2"));
    let more: String = (101..2000).map(|games| format!("{games},9,2,0.7,1.1,random,1,0.9,1\n")).collect();
    client.write("runs/a/metrics.csv", &format!("{METRICS}{more}"));
    let rows = client.ask("GET /api/runs", "")[0]["rows"].as_array().unwrap().clone();
    assert!(rows.len() <= 400 && rows.last().unwrap()["games"] == 1999);
}

#[test]
fn a_run_is_active_just_as_long_as_its_trainer_holds_its_folder() {
    let client = Client::start();
    client.write("run/metrics.csv", METRICS);
    let is_active = || client.ask("GET /api/runs", "")[0]["active"].take();
    assert_eq!(is_active(), false);
    let lock = FolderLock::acquire(&client.folder.path().join("run")).unwrap();
    assert_eq!(is_active(), true);
    drop(lock);
    assert_eq!(is_active(), false);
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

#[test]
fn odds_keep_their_qualifications_and_are_refused_in_the_pages_words() {
    let client = Client::start();
    let asked = |game, play| json!({ "game": game, "hand": "6-5,1-0", "play": play, "brief": true });
    let open = client.ask("POST /api/odds", asked("dominoes:hand=2", "open"));
    assert_eq!(open["qualifications"], "open sees every hand");
    assert_eq!(client.ask("POST /api/odds", asked("dominoes:hand=2", "greedy"))["qualifications"], "");
    let (_, refusal) =
        client.send("POST /api/odds", "", &asked("dominoes:hand=2,draw=yes", "open").to_string());
    assert!(refusal.contains("without drawing") && !refusal.contains("draw=yes"), "{refusal}");
}
