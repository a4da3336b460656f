use parlour_core::draughts::Draughts::{English, Household};
use parlour_core::draughts::{Colour, Position, State};
use parlour_core::{Game, Outcome, Verdict, random};

use crate::{after, in_random_games, listed};

#[test]
fn perft_matches_the_published_counts() {
    let counts = [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128];
    for (depth, count) in (1..).zip(counts) {
        assert_eq!(English.perft(&State::default(), depth), count);
    }
}

#[test]
fn positions_that_other_programs_got_wrong_have_the_right_moves() {
    for (fen, moves, perft_5) in [
        ("B:W26,27:B22", "22x31", 32),
        ("B:W14,16,23,29:B9,12", "9x18x27 12x19x26", 45),
        ("B:W14,15,22,23,29:BK10", "10x17x26x19x10 10x19x26x17x10", 64),
        ("B:W32:B28", "", 0),
        ("B:W6,7,14,15:B2", "2x9x18 2x11x18", 112),
        ("W:W:B18,K27", "", 0),
        ("W:WK2,22:B9,12", "2-6 2-7 22-17 22-18", 379),
        ("B:WK32:BK1", "1-5 1-6", 108),
    ] {
        let state = after(&English, fen, "");
        assert_eq!((listed(&English, &state).as_str(), English.perft(&state, 5)), (moves, perft_5), "{fen}");
        assert_eq!(English.write_start(&state), fen);
    }
}

#[test]
fn a_king_that_ends_where_it_began_is_still_there() {
    assert_eq!(
        after(&English, "B:W14,15,22,23,29:BK10", "10x17x26x19x10").position().to_string(),
        "W:W29:BK10"
    );
}

#[test]
fn a_king_can_take_nine_pieces() {
    let state = after(&English, "B:W6,7,8,14,15,16,22,23,24:BK4", "");
    assert_eq!(English.moves(&state).iter().map(|capture| capture.captured().count()).max(), Some(9));
}

#[test]
fn a_side_that_is_pinned_or_has_no_pieces_has_lost() {
    assert_eq!(English.outcome(&after(&English, "B:W32:B28", "")), Some(Outcome::won_by(1)));
    assert_eq!(English.outcome(&after(&English, "W:W:B18,K27", "")), Some(Outcome::won_by(0)));
    assert_eq!(English.outcome(&after(&English, "B:W:B18", "")), Some(Outcome::won_by(0)));
}

#[test]
fn a_short_capture_is_read_only_where_one_move_fits() {
    let state = after(&English, "B:W6,7,14,15:B2", "");
    let message = English.read_move("2x18", &English.moves(&state)).unwrap_err().to_string();
    assert!(message.contains("ambiguous") && message.contains("2x9x18, 2x11x18"), "{message}");
    for written in ["9x27", "9-27", "09:27", "9X18X27!"] {
        assert_eq!(after(&English, "B:W14,23,29:B9", written).position().to_string(), "W:W29:B27");
    }
}

#[test]
fn a_move_given_twice_is_refused_with_its_place() {
    let mut state = after(&English, "W:WK2,22:B9,12", "");
    let message = English.play_written(&mut state, "22-18 22-18").unwrap_err().to_string();
    assert!(message.starts_with("move 2: `22-18` is not legal here; the legal moves are 9-13"), "{message}");
}

#[test]
fn a_bad_position_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("B:W33:B1", "`33` is not a square"),
        ("B:W14:B14", "square 14 is given twice"),
        ("B:W21,K21:B1", "square 21 is given twice"),
        ("B:W32-21:B1", "runs backwards"),
        ("X:W21:B1", "must be B or W"),
        ("B:W21:W22", "one with B"),
        ("B:W19-32:B1", "14 pieces"),
        ("B:W:B", "no pieces"),
    ] {
        let message = fen.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_man_on_its_crowning_row_is_crowned_and_reported() {
    let (position, crowned) = Position::read_fen("B:W2:B9").unwrap();
    assert_eq!((position.to_string(), format!("{}", crowned[0])), ("B:WK2:B9".into(), "2".into()));
}

#[test]
fn the_third_occurrence_draws_and_not_the_second() {
    let mut state = after(&English, "B:WK32:BK1", "");
    for written in ["1-5", "32-28", "5-1", "28-32"].repeat(2) {
        assert_eq!(English.outcome(&state), None);
        English.play_written(&mut state, written).unwrap();
    }
    assert_eq!(English.outcome(&state), Some(Outcome::DRAW));
}

#[test]
fn draws_fall_exactly_where_a_plain_count_puts_them() {
    let mut endings = [0; 2];
    for number in 0..300 {
        let rng = &mut random::stream(1, number, 0);
        let mut state = after(&English, "B:WK28,K31,K32:BK1,K2,K5", "");
        let mut since_progress = vec![*state.position()];
        while English.outcome(&state).is_none() {
            let moves = English.moves(&state);
            // Keeping clear of captures makes long quiet runs.
            let safe: Vec<_> =
                moves.iter().copied().filter(|&step| !state.position().after(step).can_capture()).collect();
            let choices = if safe.is_empty() { moves } else { safe };
            let chosen = choices[random::below(rng, choices.len())];
            since_progress.retain(|_| chosen.captured().count() == 0);
            English.play(&mut state, chosen);
            since_progress.push(*state.position());
            let is_third = since_progress.iter().filter(|&earlier| earlier == state.position()).count() == 3;
            let is_drawn = (is_third || since_progress.len() == 81) && state.position().can_move();
            assert_eq!(English.outcome(&state) == Some(Outcome::DRAW), is_drawn);
            endings[usize::from(is_third)] += u32::from(is_drawn);
        }
    }
    assert!(endings.iter().all(|&count| count > 10), "{endings:?}");
}

#[test]
fn positions_and_moves_read_back_as_written() {
    for game in [English, Household] {
        in_random_games(&game, 60, |playing, _| {
            let position = playing.state().position();
            assert_eq!(position.to_string().parse::<Position>().as_ref(), Ok(position));
            assert_eq!(position.pieces(Colour::Black) & position.pieces(Colour::White), 0);
            for &legal in playing.legal() {
                assert_eq!(game.read_move(&legal.to_string(), playing.legal()), Ok(legal));
            }
            if playing.outcome().is_none() {
                assert_eq!(game.perft(playing.state(), 1), playing.legal().len() as u64);
            }
        });
    }
}

#[test]
fn quick_playouts_end_as_games_of_listed_moves_do() {
    const GAMES: u64 = 4000;
    for game in [English, Household] {
        let mut gaps = [0_i64; 3];
        in_random_games(&game, GAMES, |playing, rng| {
            if let Some(outcome) = playing.outcome() {
                gaps[outcome.verdict(0) as usize] += 1;
                gaps[game.playout(playing.start(), rng).verdict(0) as usize] -= 1;
            }
        });
        // Four standard errors of the difference.
        assert!(
            gaps[Verdict::Win as usize].abs() < 180 && gaps[Verdict::Draw as usize].abs() < 100,
            "{gaps:?}"
        );
    }
}
