//! The tables against known answers, and against the rules.

use std::path::Path;
use std::sync::LazyLock;

use parlour_core::draughts::{Colour, Draughts, Move, Position, QUIET_LIMIT, State};
use parlour_core::random::{Rng, below, stream};
use parlour_core::{Agent, Analysis, Game, Opinion, Player, Result, Turn, Verdict};
use parlour_endgames::{Grade, Tables, Value};
use parlour_jobs::Context;

static THREE: LazyLock<Tables> = LazyLock::new(|| solve(3));

fn solve(pieces: u32) -> Tables {
    Tables::solve(pieces, &Context::default()).unwrap()
}

fn probe(fen: &str) -> Option<(Verdict, Option<u16>)> {
    THREE.probe(&fen.parse().unwrap()).map(|value| (value.verdict, value.plies))
}

/// Values that all agree with their best moves are the true ones, since a distance falls with each ply.
fn assert_values_follow_from_moves(tables: &Tables, samples: usize) {
    let mut rng = stream(1, 0, 0);
    for pieces in 2..=tables.pieces() {
        for _ in 0..samples {
            let position = tables.sample(pieces, &mut rng).unwrap();
            assert_eq!(position.piece_count(), pieces);
            let best = tables.moves(&position).unwrap().first().map(|&(_, value)| value);
            let lost = Value { verdict: Verdict::Loss, plies: Some(0) };
            assert_eq!(tables.probe(&position), best.or(Some(lost)), "{position}");
        }
    }
}

fn known_figures(tables: &Tables) -> Vec<(u64, u16)> {
    tables.summaries().iter().map(|summary| (summary.positions, summary.longest_win)).collect()
}

#[test]
fn four_pieces_have_the_known_counts_and_longest_wins_and_follow_from_their_moves() {
    let tables = solve(4);
    assert_eq!(known_figures(&tables), [(3_488, 13), (196_032, 61), (6_209_316, 109)]);
    assert_values_follow_from_moves(&tables, 30_000);
    for summary in tables.summaries() {
        assert_eq!(tables.probe(&summary.hardest.unwrap()).unwrap().plies, Some(summary.longest_win));
    }
}

#[test]
#[ignore = "slow without --release"]
fn five_pieces_have_the_known_count_and_follow_from_their_moves() {
    let tables = solve(5);
    assert_eq!(known_figures(&tables)[3].0, 139_450_808);
    assert_values_follow_from_moves(&tables, 3_000_000);
}

#[test]
#[ignore = "takes minutes"]
fn six_pieces_have_the_known_count_and_follow_from_their_moves() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), &mut stream(1, 0, 0));
    let tables = Tables::build(folder.path(), 6, &Context::default()).unwrap();
    assert_eq!(known_figures(&tables)[4].0, 2_426_085_676);
    for _ in 0..3_000_000 {
        let position = tables.sample(6, rng).unwrap();
        let best = tables.moves(&position).unwrap().first().map_or(Verdict::Loss, |(_, value)| value.verdict);
        assert_eq!(tables.probe(&position).unwrap().verdict, best, "{position}");
    }
}

#[test]
fn king_against_king_wins_230_draws_654_and_loses_108() {
    let mut counts = [0; 3];
    for (black, white) in (0..32).flat_map(|a| (0..32).map(move |b| (1 << a, 1 << b))).filter(|(a, b)| a != b)
    {
        let position = Position::from_sets(Colour::Black, black, white, black | white);
        counts[THREE.probe(&position).unwrap().verdict as usize] += 1;
    }
    assert_eq!(counts, [230, 654, 108]);
}

#[test]
fn the_value_is_for_the_side_to_move() {
    assert_eq!(probe("B:W14:B9"), Some((Verdict::Win, Some(1))));
    assert_eq!(probe("W:W14:B9"), Some((Verdict::Win, Some(1))));
    assert_eq!(probe("B:WK32:BK1"), Some((Verdict::Draw, None)));
    assert_eq!(probe("W:WK32:BK1,K5").unwrap().0, Verdict::Loss);
    assert_eq!(probe("B:WK32:BK1,K5").unwrap().0, Verdict::Win);
}

#[test]
fn a_finished_game_is_no_plies_from_its_end() {
    assert_eq!(probe("B:W32:B28"), Some((Verdict::Loss, Some(0))));
    assert_eq!(probe("W:W:B18,K27"), Some((Verdict::Loss, Some(0))));
    assert_eq!(probe("B:W:B18,K27"), Some((Verdict::Win, Some(0))));
    assert_eq!(THREE.moves(&"B:W:B18,K27".parse().unwrap()), Some(vec![]));
}

#[test]
fn more_pieces_than_the_tables_have_give_nothing() {
    assert_eq!(probe("B:W31,32:B1,2"), None);
    assert_eq!(THREE.sample(4, &mut stream(0, 0, 0)), None);
    assert_eq!(THREE.sample(1, &mut stream(0, 0, 0)), None);
}

#[test]
fn a_table_of_version_1_still_opens() {
    let tables = Tables::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1"), 5).unwrap();
    assert_eq!(tables.summaries(), THREE.summaries()[..1]);
    assert_values_follow_from_moves(&tables, 20_000);
}

/// Plays the best move with the true values, or the worst move with wrong ones.
struct Oracle {
    honest: bool,
}

impl Agent<Draughts> for Oracle {
    fn choose(&mut self, turn: &Turn<'_, Draughts>, rng: &mut Rng) -> Result<Move> {
        Ok(self.analyse(turn, rng)?.best)
    }

    fn analyse(&mut self, turn: &Turn<'_, Draughts>, _rng: &mut Rng) -> Result<Analysis<Move>> {
        let moves = THREE.moves(turn.view.position()).unwrap();
        let opinion = |&(choice, value): &(Move, Value)| {
            let lie = if moves[0].1.verdict == Verdict::Win { 0.3 } else { 0.4 };
            Opinion { choice, value: Some(if self.honest { value.verdict.value() } else { lie }), visits: 0 }
        };
        let best = moves[if self.honest { 0 } else { moves.len() - 1 }].0;
        Ok(Analysis { best, moves: moves.iter().map(opinion).collect() })
    }
}

#[test]
fn perfect_play_gets_full_marks_and_the_worst_play_none() {
    let [best, worst] = [true, false].map(|honest| {
        let player = Player::new("oracle", move || Oracle { honest });
        THREE.grade(&player, 3, 600, 1, &Context::default()).unwrap()
    });
    let critical = best.critical_moves.asked;
    assert!((1..600).contains(&critical));
    let right = |grade: Grade| [grade.values, grade.moves, grade.critical_moves].map(|marks| marks.right);
    assert_eq!([right(best), right(worst)], [[600, 600, critical], [0, 600 - critical, 0]]);
    assert_eq!([worst.values.asked, worst.moves.asked, worst.critical_moves.asked], [600, 600, critical]);
}

#[test]
fn perfect_play_finishes_every_won_ending_and_the_worst_play_few() {
    let [best, worst] = [true, false].map(|honest| {
        let player = Player::new("oracle", move || Oracle { honest });
        THREE.finished(&player, 3, 200, 1, &Context::default()).unwrap()
    });
    assert!(best == 200 && worst < 40, "{best} and {worst}");
}

/// The result for the side to move, by trying every line under the rules themselves.
fn by_the_rules(state: &State) -> Verdict {
    let game = Draughts::English;
    if let Some(outcome) = game.outcome(state) {
        return outcome.verdict(game.to_move(state));
    }
    // Once a piece is taken or a man has moved, three pieces are at most 61 plies from the end.
    let value = THREE.probe(state.position()).unwrap();
    if state.quiet_plies() == 0 || value.verdict == Verdict::Draw {
        return value.verdict;
    }
    let after = |choice| {
        let mut next = state.clone();
        game.play(&mut next, choice);
        Value { verdict: by_the_rules(&next), plies: None }.one_ply_earlier()
    };
    game.moves(state).into_iter().map(after).max().unwrap().verdict
}

/// A game of three kings after so many quiet `plies` at random, if it lasts that long.
fn after_wandering(plies: usize, may_repeat: bool, rng: &mut Rng) -> Option<State> {
    let (game, mut state) = (Draughts::English, State::new("B:WK32:BK1,K5".parse().unwrap()));
    for left in (0..plies).rev() {
        let after = |choice| {
            let mut next = state.clone();
            game.play(&mut next, choice);
            let is_allowed = (may_repeat || next.repeats() == 0) && game.outcome(&next).is_none();
            (is_allowed && (left == 0 || !next.position().can_capture())).then_some(next)
        };
        let mut next: Vec<_> = game.moves(&state).into_iter().filter_map(after).collect();
        // Towards the end it nears a win, so that some wins are in time.
        if left < 12 {
            next.sort_by_key(|next| THREE.probe(next.position()).unwrap().plies.unwrap_or(u16::MAX));
            next.truncate(2);
        }
        state = next.get(below(rng, next.len().max(1)))?.clone();
    }
    Some(state)
}

#[test]
fn a_result_under_the_rules_is_the_one_that_trying_every_line_gives() {
    let (rng, mut seen) = (&mut stream(1, 0, 0), [0; 3]);
    for round in 0..600 {
        let may_repeat = round % 3 == 0;
        let Some(state) = after_wandering(QUIET_LIMIT - 1 - round % 5, may_repeat, rng) else { continue };
        let Some(value) = THREE.under_rules(&state) else {
            assert!(may_repeat);
            continue;
        };
        assert_eq!(value.verdict, by_the_rules(&state), "{}", state.position());
        seen[value.verdict as usize] += usize::from(THREE.probe(state.position()).unwrap().plies.is_some());
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}

#[test]
fn no_win_is_given_that_a_repetition_may_bar() {
    let (game, mut state) = (Draughts::English, State::new("B:WK32:BK1,K5".parse().unwrap()));
    assert_eq!(THREE.under_rules(&state).unwrap().verdict, Verdict::Win);
    for typed in ["5-9", "32-28", "9-5", "28-32", "1-6"] {
        let choice = game.moves(&state).into_iter().find(|choice| choice.to_string() == typed).unwrap();
        game.play(&mut state, choice);
    }
    assert_eq!(THREE.under_rules(&state), None);
}
