use parlour_core::dominoes::{Move, Tile};
use parlour_core::random::{below, stream};
use parlour_core::{Game, Playing, Series};
use parlour_records::{Format, Reader, Unchecked};

use super::{RealGame, Setup};

fn begin(options: &str, seat: usize, hand: &str) -> RealGame {
    let setup = Setup { game: format!("dominoes:{options}"), seat, hand: hand.into(), ..Setup::default() };
    RealGame::new(&setup, &[]).unwrap().0
}

/// The game after each of the `entries`, which have `;` between them.
#[track_caller]
fn after(game: &RealGame, entries: &str) -> RealGame {
    entries.split(';').fold(game.clone(), |game, line| game.enter(line).unwrap().game)
}

#[track_caller]
fn refusal(game: &RealGame, line: &str) -> String {
    game.enter(line).map(drop).unwrap_err().to_string()
}

fn reread(game: &RealGame) -> RealGame {
    let text = game.record().to_text(Format::JsonLines).unwrap();
    RealGame::all_in(Reader::new(text.as_bytes(), Unchecked).unwrap()).unwrap().remove(0)
}

#[test]
fn any_true_game_can_be_tapped_in_and_gets_its_true_score() {
    let tables = [
        "rules=partnership",
        "rules=partnership,hand=5,draw=yes,score=all",
        "players=4,partners=no,hand=5",
        "players=3,draw=yes,score=points",
        "players=3,lead=double",
        "draw=yes,lead=double,score=losers",
        "hand=5",
    ];
    for (number, options) in (0..70).zip(tables.into_iter().cycle()) {
        let game = Setup { game: format!("dominoes:{options}"), ..Setup::default() }.rules().unwrap();
        let rng = &mut stream(1, number, 0);
        let (mut playing, seat) = (Playing::new(&game, game.start(rng)), below(rng, game.players()));
        let hand = playing.start().hand(seat).to_string();
        let setup = Setup { game: game.to_string(), seat, hand, to: Some(500), scores: Vec::new() };
        let mut told = RealGame::new(&setup, &[]).unwrap().0;
        while playing.outcome().is_none() {
            let (chosen, held) =
                (playing.legal()[below(rng, playing.legal().len())], playing.state().hand(seat));
            playing.play(chosen);
            let drawn = (playing.state().hand(seat) - held).iter().next();
            let tapped = drawn.or(chosen.tile()).map(|tile| tile.to_string());
            assert!(tapped.is_none_or(|tile| told.scene().plausible.contains(&tile)), "{chosen} in {told:?}");
            told = after(&told, &drawn.map_or(chosen, Move::lead).to_string());
        }
        assert_eq!(told.seen.account.history, playing.history());
        while let Some(asked) = told.seat_to_show() {
            let shown = told.seen.ending.as_ref().unwrap().shown(asked);
            let tile: Tile = (playing.state().hand(asked) - shown).iter().next().unwrap();
            told = after(&told, &tile.to_string());
        }
        let gain = |seat| Series::gain(&game, playing.state(), playing.outcome().unwrap(), seat);
        let gains: Vec<_> = told.seats().take(game.sides()).map(gain).collect();
        assert_eq!(reread(&told).scores(), gains, "{options}: {:?}", told.record());
        assert_eq!(told.record().outcome().unwrap().verdict(seat), playing.outcome().unwrap().verdict(seat));
    }
}

const HAND: &str = "6-6,6-2,5-4,4-1,3-3,3-0,2-0";

#[test]
fn an_impossible_move_is_explained_by_who_did_what() {
    let game = after(&begin("rules=partnership", 0, HAND), "6-6; pass; 6-5; 5-1; 1-4");
    for (line, reason) in [
        ("6-5", "the player after you cannot play 6-5: your partner laid it at move 3"),
        ("5-4", "it is in your hand"),
        ("6-4", "that player passed on a 6 at move 2"),
        ("2-2", "the open ends are"),
        ("draw", "nobody draws"),
        ("fix 9 6-1", "there is no move `9`"),
        ("show partner 2-2", "when the game is over"),
    ] {
        assert!(refusal(&game, line).contains(reason), "{line}: {}", refusal(&game, line));
    }
}

#[test]
fn a_correction_keeps_the_later_moves_that_still_fit() {
    let game = after(&begin("rules=partnership", 0, HAND), "6-6 6-5 6-1 5-5");
    let moves = |entries| after(&game, entries).moves().join(" ");
    assert_eq!(moves("fix 3 6-3"), "6-6 6-5 6-3 5-5");
    assert_eq!(moves("drop 4; insert 2 pass"), "6-6 pass 6-5 6-1");
    assert_eq!(moves("undo; undo"), moves("back 3"));
    assert_eq!(moves("hand 6-6,6-2,5-4,4-1,3-3,3-0,2-1"), "6-6 6-5 6-1 5-5");
    let change = game.enter("fix 2 6-4").unwrap();
    assert_eq!(change.game.moves(), ["6-6", "6-4", "6-1"]);
    assert!(change.note.unwrap().contains("taken back: 5-5"));
    assert!(refusal(&game, "fix 2 6-2").contains("in your hand"));
}

#[test]
fn a_game_that_two_passes_end_goes_on_under_corrected_rules() {
    let blocked = after(&begin("players=3,hand=2", 0, "6-6,6-1"), "6-6 pass pass");
    assert!(blocked.scene().result.unwrap().contains("two passes block"));
    let ended = after(&blocked, "rules dominoes:players=3,hand=2,block=all; 6-1");
    assert_eq!(ended.scene().result.unwrap(), "You went out. You won.");
}

#[test]
fn a_blocked_game_waits_for_the_tiles_that_decide_it() {
    let blocked = after(&begin("hand=2,score=losers", 1, "3-2,1-1"), "scores 90,20; 6-6 pass pass");
    let scene = blocked.scene();
    assert_eq!(scene.result.unwrap(), "The game is blocked. The tiles that are left decide it.");
    assert_eq!(scene.prompt, "Which tile has your opponent left?");
    assert_eq!((blocked.record().result, blocked.record().tag("Standing")), (None, Some("20,90")));
    assert!(refusal(&blocked, "6-1").contains("rule that out"));
    let lost = after(&blocked, "1-0");
    assert_eq!(lost.scene().result.unwrap(), "The game is blocked. You lost, for 7 points.");
    assert_eq!((lost.next().seat, lost.next().scores), (0, vec![90.0, 27.0]));
    assert_eq!(after(&lost, "undo").record(), blocked.record());
    let won = after(&blocked, "show opponent 5-5");
    assert_eq!(won.scene().standing.unwrap(), "You 100, Opponent 20. You have won the series.");
    assert_eq!(won.next().scores, [0.0, 0.0]);
}
