use std::collections::HashSet;

use parlour_core::dominoes::{Account, Deals, Dominoes, Lead, TileSet};
use parlour_core::{Game, Verdict, random};

use crate::{after, in_random_games, listed};

pub fn game(options: &str) -> Dominoes {
    Dominoes::from_spec(&format!("dominoes:{options}").parse().unwrap()).unwrap()
}

fn every_kind() -> impl Iterator<Item = Dominoes> {
    let tables = [
        "players=2",
        "hand=1",
        "hand=14",
        "players=3,hand=9,block=all",
        "players=4",
        "players=4,hand=5,partners=no,block=all",
    ];
    tables.into_iter().flat_map(|table| ["draw", "double"].map(|lead| game(&format!("{table},lead={lead}"))))
}

fn verdicts(game: &Dominoes, deal: &str, moves: &str) -> Vec<Verdict> {
    let outcome = game.outcome(&after(game, deal, moves)).unwrap();
    (0..game.players()).map(|seat| outcome.verdict(seat)).collect()
}

#[test]
fn a_blocked_game_goes_to_the_fewest_pips_and_a_tie_is_a_draw() {
    let deal = "1-0,2-0,4-2,5-4,5-5,6-3,6-6/2-1,2-2,3-1,3-3,4-4,5-1,6-5";
    assert_eq!(verdicts(&game(""), deal, "2-0 2-1 1-0 pass pass"), [Verdict::Loss, Verdict::Win]);
    let deal = "1-0,3-0,4-3,5-3,6-2,6-3,6-5/3-1,3-2,3-3,4-2,5-2,5-4,6-4";
    assert_eq!(verdicts(&game(""), deal, "1-0 1-3 3-0 pass pass"), [Verdict::Draw; 2]);
}

#[test]
fn the_options_decide_a_blocked_game_of_four() {
    use Verdict::{Draw, Loss, Win};
    let (deal, moves) = ("0-0,1-1/2-1,2-2/6-6,6-5/3-1,3-2", "0-0 pass pass");
    assert_eq!(verdicts(&game("players=4,hand=2"), deal, moves), [Win, Loss, Win, Loss]);
    assert_eq!(verdicts(&game("players=4,hand=2,count=team"), deal, moves), [Loss, Win, Loss, Win]);
    assert_eq!(verdicts(&game("players=4,hand=2,partners=no"), deal, moves), [Win, Loss, Loss, Loss]);
    assert_eq!(
        listed(&game("players=4,hand=2"), &after(&game("players=4,hand=2,block=all"), deal, "0-0 pass")),
        "pass"
    );
    assert_eq!(
        game("players=4,hand=2,block=all").outcome(&after(&game("players=4,hand=2"), deal, moves)),
        None
    );
    assert_eq!(verdicts(&game("players=3,hand=2"), "0-0,4-3/2-1,2-2/6-6,6-5", moves), [Draw, Draw, Loss]);
}

#[test]
fn a_tile_has_a_move_for_each_different_end() {
    let game = game("hand=3");
    assert_eq!(listed(&game, &after(&game, "6-5,4-6,0-0/5-4,1-1,2-2", "6-5 5-4")), "6-4 4-6");
    assert_eq!(listed(&game, &after(&game, "6-6,1-0,0-0/6-4,1-1,2-2", "6-6")), "6-4");
}

#[test]
fn law_7_leads_the_highest_double_or_else_the_heaviest_tile() {
    let game = game("hand=2,lead=double");
    assert_eq!(listed(&game, &after(&game, "1-1,6-5/0-0,6-4", "")), "1-1");
    assert_eq!(listed(&game, &after(&game, "6-3,1-0/5-4,2-0", "")), "6-3");
    assert!(game.read_start("5-4,2-0/6-3,1-0").is_err());
}

#[test]
fn random_playouts_give_the_known_odds() {
    const GAMES: u32 = 400_000;
    let (game, rng, mut counts) = (game(""), &mut random::stream(1, 0, 0), [0; 3]);
    (0..GAMES).for_each(|_| counts[game.playout(&game.start(rng), rng).verdict(0) as usize] += 1);
    for (count, known) in counts.into_iter().zip([0.5668236, 0.0262367, 0.4069397]) {
        assert!((f64::from(count) / f64::from(GAMES) - known).abs() < 0.003, "{counts:?}");
    }
}

#[test]
fn a_sampled_deal_fits_the_view_and_could_have_given_the_same_moves() {
    for game in every_kind() {
        in_random_games(&game, 25, |playing, rng| {
            let seat = random::below(rng, game.players());
            let view = game.view(playing.state(), seat);
            let sampled = game.sampler(&view)(rng);
            assert_eq!(game.view(&sampled, seat), view);
            let dealt = game.rewind(&sampled, playing.history()).unwrap();
            let mut replayed = game.read_start(&game.write_start(&dealt)).unwrap();
            let written = parlour_core::text::list(playing.history());
            assert_eq!(game.play_written(&mut replayed, &written).as_deref(), Ok(playing.history()));
            assert_eq!(Account::new(&game, seat, playing.start().hand(seat), &written).unwrap().view, *view);
        });
    }
}

#[test]
fn the_listed_deals_are_all_different_and_hold_the_true_one() {
    for game in [
        game("hand=3"),
        game("hand=2,lead=double"),
        game("players=3,hand=2,block=all"),
        game("players=4,hand=1,lead=double"),
    ] {
        in_random_games(&game, 4, |playing, rng| {
            let deals = Deals::new(&game, &game.view(playing.state(), random::below(rng, game.players())));
            let all: HashSet<_> = (0..deals.count()).map(|index| deals.nth(index)).collect();
            assert!(all.len() as u64 == deals.count() && all.contains(playing.state()));
            let chances = deals.holding_chances();
            for tile in TileSet::ALL.iter() {
                let holding = all.iter().filter(|deal| deal.hand(1).contains(tile)).count();
                assert!((chances[1][tile.index()] - holding as f64 / all.len() as f64).abs() < 1e-12);
            }
        });
    }
}

#[test]
fn a_history_that_cannot_be_gets_its_reason() {
    let hand = "6-6,6-2,5-4,4-1,3-3,3-0,2-0".parse().unwrap();
    for (lead, seat, moves, reason) in [
        (Lead::Draw, 0, "6-6 6-2", "move 2: your opponent cannot play 6-2: it is in your hand"),
        (Lead::Draw, 0, "6-6 6-6", "your opponent cannot play 6-6: you laid it at move 1"),
        (Lead::Draw, 0, "6-5", "you cannot play 6-5: it is not in your hand"),
        (
            Lead::Draw,
            0,
            "6-2 pass 2-0 pass 0-3 pass",
            "cannot pass: by the tiles and passes so far, that hand has a 6 or a 3",
        ),
        (Lead::Draw, 0, "6-6 5-5", "both ends are 6"),
        (Lead::Draw, 0, "6-6 pass 6-2 6-5", "that player passed on a 6 at move 2"),
        (Lead::Draw, 0, "6-6 6-5 pass", "a tile of yours fits; you can play 6-2, 5-4"),
        (Lead::Draw, 1, "pass", "your opponent cannot pass: the leader lays a tile"),
        (Lead::Double, 1, "", "you must lead"),
    ] {
        let message = Account::new(&game("").with_lead(lead), seat, hand, moves).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn the_encoding_stays_within_its_sizes() {
    for game in every_kind() {
        parlour_core::check_rules(&game, 5).unwrap();
    }
}
