//! Ratings from a scoresheet.

use std::sync::atomic::Ordering;

use parlour_core::ErrorKind;
use parlour_core::Verdict::{self, Draw, Loss, Win};
use parlour_core::random::{below, stream};
use parlour_eval::{Scoresheet, Standings, plain_name};
use parlour_jobs::Context;

fn sheet(games: &[(&str, &str, [Verdict; 2])]) -> Scoresheet {
    let mut sheet = Scoresheet::default();
    for &(a, b, [of_a, of_b]) in games {
        assert!(sheet.add(&[(a, of_a), (b, of_b)], 0, None));
    }
    sheet
}

fn rate(sheet: &Scoresheet, anchors: &[&str]) -> parlour_core::Result<Standings> {
    sheet.rate(&anchors.iter().map(ToString::to_string).collect::<Vec<_>>(), &Context::default())
}

fn elos(standings: &Standings) -> Vec<(&str, f64)> {
    standings.ratings.iter().map(|player| (player.name.as_str(), player.elo.estimate.value.round())).collect()
}

#[test]
fn a_game_that_both_lost_scores_nothing_and_moves_no_rating() {
    let alone = rate(&sheet(&[("Ann", "Bob", [Loss, Loss])]), &[]).unwrap();
    assert_eq!(elos(&alone), [("Ann", 0.0), ("Bob", 0.0)]);
    assert!(alone.ratings.iter().all(|player| player.points == 0.0 && player.games == 1));

    let games = [("Ann", "Bob", [Win, Loss]), ("Bob", "Cy", [Win, Loss]), ("Cy", "Ann", [Loss, Loss])];
    let [without, with] = [2, 3].map(|count| rate(&sheet(&games[..count]), &[]).unwrap());
    assert_eq!(elos(&with), elos(&without));
    assert_eq!(
        (with.games, with.lost_for_both, with.ratings[0].games, with.ratings[0].points),
        (3, 1, 2, 1.0)
    );
}

#[test]
fn several_anchors_all_hold_and_bring_their_groups() {
    let draw = [Draw, Draw];
    let sheet = sheet(&[("Ann", "Bob", draw), ("Bob", "Cy", draw), ("Di", "Ed", draw), ("Flo", "Gus", draw)]);
    let standings = rate(&sheet, &["Ann=1800", "Cy = 1600", "Di=1000", "Di=1000"]).unwrap();
    let expected = [("Ann", 1800.0), ("Bob", 1700.0), ("Cy", 1600.0), ("Di", 1000.0), ("Ed", 1000.0)];
    let mut found = elos(&standings);
    found.sort_by_key(|&(name, _)| name);
    assert_eq!(found, expected);
    assert_eq!(standings.unlinked, ["Flo", "Gus"]);
    assert_eq!(elos(&rate(&sheet, &["Ann=5000", "Cy"]).unwrap())[1], ("Bob", 2500.0));
    for (anchors, cause) in [(["Ann=1", "Ann=2"], "both 1 and 2"), (["Ann", "Cy=9000"], "within 5000")] {
        assert!(rate(&sheet, &anchors).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn copies_of_one_opponent_on_the_same_deals_are_no_more_evidence_than_one() {
    let width = |copies: usize| {
        let mut sheet = Scoresheet::default();
        for (copy, deal) in (0..copies).flat_map(|copy| (0..100).map(move |deal| (copy, deal))) {
            let [own, other] = if deal % 2 == 0 { [Win, Loss] } else { [Loss, Win] };
            sheet.add(&[("Ann", own), (&format!("copy {copy}"), other)], deal, None);
        }
        let ratings = rate(&sheet, &[]).unwrap().ratings;
        let ann = ratings.iter().find(|player| player.name == "Ann").unwrap();
        // The distance from the mean is this share of the distance from the copies.
        ann.elo.estimate.high() / (copies as f64 / (copies + 1) as f64)
    };
    assert!((width(4) / width(1) - 1.0).abs() < 0.05, "{} and {}", width(4), width(1));
}

#[test]
fn names_that_look_alike_have_one_spelling() {
    for name in ["Jose\u{301} Luis", " José\u{a0}Luis", "José \u{2009} Luis\u{200b}", "\u{feff}José\tLuis"]
    {
        assert_eq!(plain_name(name), "José Luis");
    }
}

#[test]
fn a_large_field_is_rated_unless_the_user_stops_it() {
    let names: Vec<_> = (0..250).map(|number| format!("player {number}")).collect();
    let mut rng = stream(1, 0, 0);
    let game = |number: usize| {
        let (a, b) = (number % 250, (number + 1 + below(&mut rng, 249)) % 250);
        (names[a].as_str(), names[b].as_str(), if a < b { [Win, Loss] } else { [Draw, Draw] })
    };
    let sheet = sheet(&(0..750).map(game).collect::<Vec<_>>());
    let ratings = rate(&sheet, &[]).unwrap().ratings;
    assert!(ratings.iter().map(|player| player.elo.estimate.value).sum::<f64>().abs() < 1e-6);
    assert!(ratings.len() == 250 && ratings.iter().all(|player| player.elo.estimate.high().is_finite()));

    let context = Context::default();
    context.stop.store(true, Ordering::Relaxed);
    assert_eq!(sheet.rate(&[], &context).unwrap_err().kind(), ErrorKind::Interrupted);
}
