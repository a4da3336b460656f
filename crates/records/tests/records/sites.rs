//! Games as playing sites and other programs export them.

use parlour_core::Verdict::{Loss, Win};
use parlour_core::draughts::{Draughts, State};
use parlour_core::random::{below, stream};
use parlour_core::{Game, Playing};
use parlour_records::{Format, NoteKind, Reader};

use crate::common::{TestGames, entries, error, grammar_errors, moves, record, warnings};

const PLAYSTRATEGY: &str =
    r#"[P1 "ann"] [P2 "ben"] [Variant "American/English"] 1. e3-f4 d6-e5 2. f4xd6 c7xe5 1-0"#;

#[test]
fn an_export_of_playstrategy_is_turned_round_and_keeps_its_players() {
    let game = record(PLAYSTRATEGY);
    assert_eq!(game.moves, ["10-14", "23-18", "14x23", "27x18"]);
    assert_eq!((&game.agents[..], &game.result), (&["ann".into(), "ben".into()][..], &Some(vec![Win, Loss])));
    assert_eq!(warnings(PLAYSTRATEGY), "");
    assert_eq!(record(game.to_text(Format::Pdn).unwrap()), game);
    let start = "[FEN \"W:Wa3,c3,e3,g3,b2,d2,f2,h2,a1,c1,e1,g1:Bb8,d8,f8,h8,a7,c7,e7,g7,b6,d6,f6,h6:H0:F1\"]";
    for more in [start, "[FEN \"W:W21-32:B1-12\"]", "[FEN \"?\"]", "[GameType \"32\"]", "[GameType \"21\"]"] {
        let same = record(format!("{more} {PLAYSTRATEGY}"));
        assert_eq!(
            (&same.start, &same.moves, &same.agents),
            (&game.start, &game.moves, &game.agents),
            "{more}"
        );
        assert_eq!(record(same.to_text(Format::Pdn).unwrap()).moves, game.moves, "{more}");
    }
}

#[test]
fn the_first_move_shows_which_way_round_an_algebraic_board_is() {
    let game = Draughts::English;
    for seed in 0..40 {
        let (mut playing, mut rng) = (Playing::new(&game, State::default()), stream(seed, 0, 0));
        while playing.outcome().is_none() {
            playing.play(playing.legal()[below(&mut rng, playing.legal().len())]);
        }
        let (turned, mirrored) = (seed % 2 == 1, seed % 4 >= 2);
        let name = |square: parlour_core::draughts::Square| {
            let index = if turned { 32 - square.number() } else { square.number() - 1 };
            let file = index % 4 * 2 + 1 - index / 4 % 2;
            format!("{}{}", char::from(b'a' + if mirrored { 7 - file } else { file }), 8 - index / 4)
        };
        let written = playing.history().iter().map(|ply| ply.path().map(name).collect::<Vec<_>>().join("x"));
        let text = format!("[Variant \"English\"] {} *", written.collect::<Vec<_>>().join(" "));
        assert_eq!(record(&text).play(&game).unwrap().history(), playing.history(), "{text}");
    }
}

#[test]
fn players_and_the_variant_may_have_other_tags() {
    for tags in [
        r#"[White "ben"] [Red "ann"] [Variant "Checkers"]"#,
        r#"[Player1 "ann"] [Player2 "ben"] [GameType "English"]"#,
        r#"[P2 "ben"] [P1 "ann"] [Variant "Standard"]"#,
        r#"[Site "kurnik"] [White "ben"] [Black "ann"] [GameType "21,B,8,8,N1,0"] [Variant "Russian attack"]"#,
    ] {
        assert_eq!(record(format!("{tags} 11-15 1-0")).agents, ["ann", "ben"], "{tags}");
    }
    assert_eq!(moves(r#"[P1 "ann"] [P2 "ben"] 22-18 10-14 *"#), "11-15 23-19");
    for name in ["Russian", "American Pool", "Frysk!", "Antidraughts", "Brazilian checkers"] {
        assert!(error(format!("[Variant \"{name}\"] c3-d4 *")).message.contains(name), "{name}");
    }
    assert!(error("c3-d4 *").message.contains("[GameType \"21\"]"));
}

#[test]
fn the_first_move_outweighs_a_game_type_that_it_does_not_fit() {
    for (tags, played) in [
        (r#"[White "ann"] [Black "ben"] [GameType "21,W,8,8,N1,0"]"#, "22-18 10-14"),
        (r#"[White "ann"] [Black "ben"] [GameType "21,B,8,8,N1,0"]"#, "c3-d4 d6-e5"),
        (r#"[Black "ann"] [White "ben"] [GameType "21"]"#, "c3-d4 d6-e5"),
        (r#"[Black "ann"] [White "ben"] [GameType "21,B,8,8,N2,0"]"#, "11-15 23-19"),
    ] {
        let text = format!("{tags} {played} 1-0");
        let game = record(&text);
        assert_eq!((game.agents.join(" "), game.result), ("ann ben".into(), Some(vec![Win, Loss])), "{text}");
        assert!(game.moves[0] == "11-15" && !warnings(&text).is_empty(), "{text}");
    }
    assert_eq!(moves(r#"[GameType "21,B,8,8,N1,0"] 22-18 11-15 *"#), "22-18 11-15");
}

#[test]
fn leaps_join_across_move_numbers_and_comments() {
    for written in [
        "1. 19-23 27x18 2. 18x9 1-6",
        "1. 19-23 27x18 2. ... 18x9 3. 1-6",
        "1. 19-23 27x18 {[%clk 0:01:00]} 18x9 2. 1-6",
        "1. 19-23 27-18\n2. 18-9 1-6",
    ] {
        let text = format!("[FEN \"B:W27,32:B1,14,19\"] {written} *");
        assert_eq!(moves(&text), "19-23 27x18x9 1-6", "{written}");
        assert!(!warnings(&text).contains("move number"), "{written}");
    }
    let mut state = State::new("B:W27,32:B1,14,19".parse().unwrap());
    assert_eq!(Draughts::English.play_written(&mut state, "1. 19-23 27x18 2. 18x9 1-6").unwrap().len(), 3);
}

#[test]
fn a_variation_keeps_its_moves_and_its_verdict() {
    for sign in ["+=", "=", "-+", "+/-", "-/+", "±", "∞", "+0.35", "-1.5", "1-0", "RW", "+= and wins"] {
        let text = format!("1. 11-15 23-19 2. 8-11 22-17 (2... 22-18 3. 15x22 25x18 {sign}) 3. 4-8 *");
        let game = record(&text);
        let [note] = &game.notes[..] else { panic!("{text}") };
        assert_eq!((note.kind, game.moves.len()), (NoteKind::Variation, 5), "{text}");
        assert_eq!(note.text, format!("2... 22-18 3. 15x22 25x18 {{{sign}}}"));
        assert_ne!(grammar_errors(&text), []);
    }
    assert_eq!(
        record("11-15 (9-13+= 22-18-+ (21-17 =) 6-9) *").notes[0].text,
        "9-13 {+=} 22-18 {-+} (21-17 {=}) 6-9"
    );
    assert_eq!(moves("11-15 +0.10 23-19 -0.25 8-11 += 22-17 *"), "11-15 23-19 8-11 22-17");
}

#[test]
fn white_may_move_first_and_then_the_result_is_in_doubt() {
    let text = "23-19 10-14 19-15 11x18 22x15 1-0";
    let game = record(text);
    assert_eq!((game.moves.join(" "), &game.start[..2]), (text.replace(" 1-0", ""), "W:"));
    assert_eq!((&game.result, entries(text)[0].result_in_doubt), (&Some(vec![Loss, Win]), true));
    assert!(warnings(text).contains("White moves first"));
    let written = game.to_text(Format::Pdn).unwrap();
    assert_eq!((record(&written), warnings(&written)), (game, String::new()));
}

#[test]
fn a_game_that_goes_on_past_two_passes_names_the_option_that_allows_it() {
    let text = r#"{"version":1,"game":"dominoes:players=4,hand=2","start":"6-6,0-0/1-1,2-2/3-3,4-4/6-5,5-5","moves":["6-6","pass","pass","6-5"]}"#;
    let message = error(text).message;
    assert!(message.contains("after the end of the game") && message.contains("block=all"), "{message}");
    assert_eq!(moves(&text.replace("hand=2", "hand=2,block=all")), "6-6 pass pass 6-5");
}

#[test]
fn text_whose_encoding_cannot_be_told_gets_a_message() {
    let unmarked: Vec<_> = "11-15 *".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(Reader::new(&unmarked[..], TestGames).err().unwrap().to_string().contains("byte order mark"));
    let gap = " ".repeat(1 << 16);
    let mixed =
        ["[Event \"Café\"] *".as_bytes(), gap.as_bytes(), b"[Black \"Jos\xe9\"] [White \"b\"] *"].concat();
    assert!(entries(mixed)[1].warnings[0].message.contains("encoding"));
}
