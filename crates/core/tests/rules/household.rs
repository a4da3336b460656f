use parlour_core::draughts::Draughts::Household;
use parlour_core::draughts::{Move, State};
use parlour_core::{Game, Outcome};

use crate::{after, in_random_games, listed};

#[test]
fn perft_matches_the_known_counts() {
    for (depth, count) in (1..).zip([7, 49, 379, 2536, 16129, 100670, 648282, 4047537, 25314400]) {
        assert_eq!(Household.perft(&State::default(), depth), count);
    }
}

#[test]
fn after_a_step_any_piece_that_could_capture_may_be_huffed_where_it_now_stands() {
    let state = after(&Household, "B:W14,27,32:B1,9,10", "9-13");
    assert_eq!(listed(&Household, &state), "huff-10 huff-13 compel stand");
}

#[test]
fn after_a_short_capture_only_that_piece_may_be_huffed_and_what_it_took_stays_taken() {
    let fen = "B:W14,16,23,29:B9,12";
    assert_eq!(listed(&Household, &after(&Household, fen, "9x18")), "huff-18 compel stand");
    assert_eq!(after(&Household, fen, "9x18 huff-18").position().to_string(), "W:W16,23,29:B12");
}

#[test]
fn the_one_who_huffs_moves_next_unless_that_was_the_last_piece() {
    let state = after(&Household, "B:W14,27:B9,23", "9-13 huff-13");
    assert_eq!((Household.to_move(&state), Household.outcome(&state)), (1, None));
    assert_eq!(Household.outcome(&after(&Household, "B:W14:B9", "9-13 huff-13")), Some(Outcome::won_by(1)));
}

#[test]
fn a_pinned_side_still_answers() {
    let state = after(&Household, "B:W6:B1,2,3", "3-7");
    assert_eq!(listed(&Household, &state), "huff-1 huff-2 compel stand");
    assert_eq!(Household.outcome(&after(&Household, "B:W6:B1,2,3", "3-7 stand")), Some(Outcome::won_by(0)));
}

#[test]
fn compel_restores_everything_and_leaves_only_complete_captures() {
    in_random_games(&Household, 60, |playing, _| {
        let before = playing.state();
        for &offence in playing.legal().iter().filter(|&&chosen| before.is_offence(chosen)) {
            let mut state = before.clone();
            [offence, Move::COMPEL].into_iter().for_each(|played| Household.play(&mut state, played));
            let counts = |state: &State| (*state.position(), state.quiet_plies(), state.repeats());
            assert_eq!(counts(&state), counts(before));
            let moves = Household.moves(&state);
            assert!(!moves.is_empty() && moves.iter().all(|&capture| !before.is_offence(capture)));
        }
    });
}

#[test]
fn a_huff_resets_the_quiet_count_and_standing_adds_only_the_move() {
    let (fen, approach) = ("B:WK18,K32:BK1,K9", "1-5 18-14 5-1");
    assert_eq!(after(&Household, fen, &format!("{approach} stand")).quiet_plies(), 3);
    assert_eq!(after(&Household, fen, &format!("{approach} huff-9")).quiet_plies(), 0);
}
