//! A clean game that is damaged as people damage them gives the same game, or a message.

use parlour_core::Playing;
use parlour_core::draughts::{Draughts, State};
use parlour_core::random::{below, stream};
use parlour_records::{OpeningList, Record};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::common::{entries, record};

const STARTS: [&str; 3] = ["B:W21-32:B1-12", "W:W18,22-25,K3:B6-11,K30", "B:W6,7,14,15,22,23:BK2,K4"];

/// Ways to write a move, which is `@`, that leave no doubt about the game.
const DECORATIONS: &[&str] = &[
    "@*",
    "@!",
    "@,",
    "@.",
    "@ (As in game 3.)",
    "@ (Here 22-18* draws. Now 2-0 up.)",
    "@ (1-0)",
    "@ ; 8-11 22-17\n",
    "@ # 9-13 wins\n",
    "@ A fine move.",
    "@ Better was 9-13.",
    "@ {a {nested} note}",
    "@\n\n",
    "@\u{a0}",
];
/// Ways that may leave a doubt.
const DAMAGE: &[&str] = &[
    "",
    "@ @",
    "@ *",
    "@*\n",
    "@ 1-0",
    "@ 2-0 up",
    "@ not 9-13",
    "or @ here",
    "; @",
    "@;",
    "@ (",
    "@ )",
    "@ {",
    "@ }",
    "@ 12",
    "@\n1.",
    "@ [Note]",
    "@\n[Result 0-1]\n",
    "@ /",
    "@ -",
    "@0",
    "l@",
    "@ B:W21:B1",
];

fn play(seed: u64, start: &str, plies: usize) -> Vec<String> {
    let mut playing = Playing::new(&Draughts::English, State::new(start.parse().unwrap()));
    let mut rng = stream(seed, 0, 0);
    while playing.history().len() < plies && playing.outcome().is_none() {
        playing.play(playing.legal()[below(&mut rng, playing.legal().len())]);
    }
    playing.history().iter().map(ToString::to_string).collect()
}

/// It has a count of plies, since nothing else could show that its last move is missing.
fn pdn(start: &str, moves: &[String]) -> String {
    let pairs = moves.chunks(2).zip(1..).map(|(pair, number)| format!("{number}. {} ", pair.join(" ")));
    format!("[FEN \"{start}\"]\n[PlyCount \"{}\"]\n{}1/2-1/2\n", moves.len(), pairs.collect::<String>())
}

/// A move in another spelling.
fn respell(written: &str, how: usize) -> String {
    let squares: Vec<_> = written.split(['-', 'x']).collect();
    match how {
        0 => squares.iter().map(|square| format!("{square:0>2}")).collect(),
        1 => squares.windows(2).map(|leap| leap.join("x")).collect::<Vec<_>>().join(" "),
        2 => squares.join(" – "),
        _ => written.into(),
    }
}

fn essence(game: &Record) -> impl PartialEq + std::fmt::Debug {
    (&game.start, &game.moves, &game.result)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_decorated_game_is_the_same_game(
        seed: u64,
        start in select(&STARTS[..]),
        changes in prop::collection::vec((any::<Index>(), select(DECORATIONS), 0..8_usize), 1..4),
    ) {
        let clean = play(seed, start, 20);
        let mut moves = clean.clone();
        for (place, form, spelling) in changes {
            let ply = place.index(clean.len());
            // After prose or a full stop, a number with no sign would be part of the sentence.
            let is_alone = moves == clean && form != "@.";
            moves[ply] = form.replace('@', &respell(&clean[ply], if is_alone { spelling } else { usize::MAX }));
            if is_alone && spelling < 2 {
                break;
            }
        }
        let (text, clean) = (pdn(start, &moves), record(pdn(start, &clean)));
        let read: Vec<_> = entries(&text).into_iter().map(|entry| entry.record).collect();
        prop_assert!(matches!(&read[..], [Ok(game)] if essence(game) == essence(&clean)), "{text}\n{read:?}");
    }

    #[test]
    fn a_damaged_game_is_the_same_game_or_has_a_message(
        seed: u64,
        start in select(&STARTS[..]),
        changes in prop::collection::vec((any::<Index>(), select([DECORATIONS, DAMAGE].concat())), 1..4),
    ) {
        let clean = play(seed, start, 9);
        let mut moves = clean.clone();
        for (place, form) in changes {
            let ply = place.index(clean.len());
            moves[ply] = form.replace('@', &clean[ply]);
        }
        let (text, clean) = (pdn(start, &moves), record(pdn(start, &clean)));
        let read = entries(&text);
        let has_message = read.iter().any(|entry| entry.record.is_err() || !entry.warnings.is_empty());
        let is_same = matches!(&read[..], [only] if only.record.as_ref().is_ok_and(|game| essence(game) == essence(&clean)));
        prop_assert!(is_same || has_message, "{text}");
    }

    #[test]
    fn a_damaged_list_of_openings_is_the_same_list_or_has_a_message(
        seed: u64,
        line in 0..2_usize,
        ply in 0..3_usize,
        spelling in 0..6_usize,
        form in select(&["@", "@*", "1: @", "(@)", "@ 12", "; @", "@;", "or @", "l@", "@0", "@ Dyke", "2. @", "@ 1-0"][..]),
    ) {
        let clean = [0, 1].map(|index| play(seed.wrapping_add(index), STARTS[0], 3));
        let mut lines = clean.clone();
        lines[line][ply] = form.replace('@', &respell(&clean[line][ply], spelling));
        let text = lines.map(|moves| moves.join(" ")).join("\n");
        if let Ok(list) = OpeningList::from_bytes(&Draughts::English, text.as_bytes()) {
            let read = list.openings.iter();
            let read: Vec<Vec<_>> = read.map(|opening| opening.moves.iter().map(ToString::to_string).collect()).collect();
            prop_assert!(read == clean || !list.warnings.is_empty(), "{text}");
        }
    }
}
