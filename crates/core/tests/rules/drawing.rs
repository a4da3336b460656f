//! The draw game and play for points.

use std::collections::{HashMap, HashSet};

use parlour_core::dominoes::{Account, Deals, Dominoes, Lead, Move, State, Tile, TileSet};
use parlour_core::{Encoded, Game, Playing, Seat, check_rules, random, text};

use crate::dominoes::game;
use crate::{after, in_random_games, listed};

fn every_kind() -> impl Iterator<Item = Dominoes> {
    let tables = ["players=2", "hand=1", "hand=13", "players=3,hand=5", "players=4,hand=2,block=all"];
    let kind = |table, lead| game(&format!("{table},lead={lead},draw=yes,score=points"));
    tables.into_iter().flat_map(move |table| ["draw", "double"].map(|lead| kind(table, lead)))
}

/// A deal whose boneyard begins with the tiles `first`.
fn deal(hands: &str, first: &str) -> String {
    let named: TileSet = format!("{},{first}", hands.replace('/', ",")).parse().unwrap();
    format!("{hands}/{first},{}", TileSet::ALL - named)
}

fn payoffs(options: &str, deal: &str, moves: &str) -> Vec<f64> {
    let game = game(&format!("{options},score=points"));
    let end = after(&game, deal, moves);
    assert!(game.outcome(&end).is_some());
    (0..game.players()).map(|seat| game.payoff(&end, seat)).collect()
}

/// The moves as `seat` would tell them, with the tiles that it drew.
fn told_by(game: &Dominoes, playing: &Playing<Dominoes>, seat: Seat) -> String {
    let mut state = *playing.start();
    text::list(playing.history().iter().map(|&chosen| {
        let own = state.boneyard().next().filter(|_| chosen == Move::Draw && game.to_move(&state) == seat);
        game.play(&mut state, chosen);
        own.map_or(chosen.to_string(), |tile| format!("draw:{tile}"))
    }))
}

#[test]
fn a_player_draws_until_a_tile_fits_and_must_then_lay_it() {
    let (game, deal) = (game("hand=2,draw=yes"), deal("6-6,5-5/0-0,1-1", "2-1,6-3,6-4"));
    for (moves, legal) in [("6-6", "draw"), ("6-6 draw", "draw"), ("6-6 draw draw", "6-3")] {
        let state = after(&game, &deal, moves);
        assert_eq!((game.to_move(&state), listed(&game, &state).as_str()), (1, legal));
    }
    let state = after(&game, &deal, "6-6 draw draw 6-3");
    assert_eq!((state.hand(1).to_string().as_str(), state.line().boneyard(&game)), ("2-1,1-1,0-0", 22));
    assert!(game.read_move("pass", &[Move::Draw]).is_err() && game.read_move("draw", &[Move::Pass]).is_err());
}

#[test]
fn nobody_passes_while_there_are_tiles_to_draw_or_draws_while_able_to_play() {
    let mut passes = 0;
    for game in every_kind() {
        in_random_games(&game, 30, |playing, _| {
            let (legal, left) = (playing.legal(), playing.state().boneyard().count());
            assert_eq!(left, playing.state().line().boneyard(&game));
            assert!(legal.len() == 1 || legal.iter().all(|chosen| chosen.tile().is_some()));
            assert!(!legal.contains(&if left > 0 { Move::Pass } else { Move::Draw }));
            passes += usize::from(legal == [Move::Pass]);
        });
        check_rules(&game, 10).unwrap();
    }
    assert!(passes > 50, "{passes}");
}

#[test]
fn the_winner_scores_the_others_pips_less_its_own_and_they_share_the_loss() {
    assert_eq!(payoffs("hand=1", "6-6/5-4", "6-6"), [9.0, -9.0]);
    assert_eq!(payoffs("hand=2", "0-0,6-5/2-1,3-3", "0-0 pass pass"), [-2.0, 2.0]);
    assert_eq!(payoffs("players=3,hand=1", "6-6/5-4/1-1", "6-6"), [11.0, -5.5, -5.5]);
    assert_eq!(payoffs("players=4,hand=1", "6-6/5-4/2-1/1-1", "6-6"), [8.0, -8.0, 8.0, -8.0]);
    // The partner of the player who went out holds more than the other side.
    assert_eq!(payoffs("players=4,hand=1", "0-0/1-0/6-6/1-1", "0-0"), [0.0; 4]);
    // Two tie for the fewest pips, and the third gives nothing away.
    assert_eq!(payoffs("players=3,hand=2", "0-0,4-3/2-1,2-2/6-6,6-5", "0-0 pass pass"), [0.0; 3]);
}

#[test]
fn a_deal_lists_its_whole_boneyard_in_order() {
    let drawing = game("hand=2,draw=yes");
    let written = deal("6-6,5-5/1-1,0-0", "2-1,6-3");
    assert_eq!(drawing.write_start(&drawing.read_start(&written).unwrap()), written);
    for (start, reason) in [
        ("6-6,5-5/1-1,0-0".into(), "and then the 24 tiles of the boneyard"),
        (written.replace("2-1,", ""), "the boneyard lacks 2-1"),
        (written.replace("2-1,", "6-6,"), "6-6 cannot be both in a hand and in the boneyard"),
        (written.replace("2-1,", "6-3,"), "6-3 is given twice"),
    ] {
        let message = drawing.read_start(&start).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert_eq!(game("players=4,draw=yes"), game("players=4"), "no tile is left to draw");
}

#[test]
fn a_sampled_deal_replays_the_game_and_shows_the_seat_nothing_else() {
    for game in every_kind() {
        in_random_games(&game, 6, |playing, rng| {
            let seat = random::below(rng, game.players());
            let view = game.view(playing.state(), seat);
            let sampled = game.sampler(&view)(rng);
            let dealt = game.write_start(&game.rewind(&sampled, playing.history()).unwrap());
            let replayed =
                Playing::after(&game, game.read_start(&dealt).unwrap(), &text::list(playing.history()));
            let replayed = replayed.unwrap();
            assert_eq!((replayed.state(), game.view(&sampled, seat)), (&sampled, view));
            assert_eq!(game.view(replayed.start(), seat), game.view(playing.start(), seat));
            if playing.outcome().is_some() {
                let account =
                    Account::new(&game, seat, playing.start().hand(seat), &told_by(&game, playing, seat));
                assert_eq!(account.unwrap().view, *game.view(&sampled, seat));
            } else if playing.to_move() == seat {
                let told = |playing: &Playing<Dominoes>| {
                    playing.with_turn(false, |turn| {
                        (turn.request(), Encoded::new(turn.game, turn.view, turn.legal))
                    })
                };
                assert_eq!(told(&replayed), told(playing));
            }
        });
    }
}

#[test]
fn a_sampled_deal_keeps_face_up_tiles_where_they_are() {
    let game = game("players=3,hand=3,draw=yes");
    let shown: TileSet = "6-6,5-2,4-1,3-0,2-2,1-0".parse().unwrap();
    in_random_games(&game, 10, |playing, rng| {
        let mut state = *playing.state();
        shown.iter().for_each(|tile| state.show(tile));
        let [real, sampled] =
            [state, game.sampler(&game.view(&state, 0))(rng)].map(|state| game.rewind(&state, &[]).unwrap());
        Playing::after(&game, sampled, &text::list(playing.history())).unwrap();
        let places = |deal: State| {
            deal.boneyard().map(|tile| shown.contains(tile).then_some(tile)).collect::<Vec<_>>()
        };
        assert_eq!((places(sampled), sampled.hand(1) & shown), (places(real), real.hand(1) & shown));
    });
}

/// Finds by trial every way in which the other seats can have been dealt and have drawn, and counts the hands that
/// each leaves them. It shares no code with the sampler.
struct Enumeration {
    seat: Seat,
    /// Each move with its seat, the open numbers' tiles before it, and the tile that a draw of `seat` took.
    plies: Vec<(Seat, Move, TileSet, Option<Tile>)>,
    found: HashMap<Vec<TileSet>, u64>,
}

impl Enumeration {
    fn of(game: &Dominoes, playing: &Playing<Dominoes>, seat: Seat) -> HashMap<Vec<TileSet>, u64> {
        let mut state = *playing.start();
        let ply = |&chosen: &Move| {
            let (mover, ends) = (game.to_move(&state), state.line().ends().unwrap_or([0; 2]));
            let own = state.boneyard().next().filter(|_| chosen == Move::Draw && mover == seat);
            game.play(&mut state, chosen);
            (mover, chosen, TileSet::suit(ends[0]) | TileSet::suit(ends[1]), own)
        };
        let mut all =
            Self { seat, plies: playing.history().iter().map(ply).collect(), found: HashMap::new() };
        let mut hands = vec![TileSet::EMPTY; game.players()];
        hands[seat] = playing.start().hand(seat);
        let free = TileSet::ALL - hands[seat] - all.plies.iter().filter_map(|ply| ply.3).collect();
        all.deal(game, &mut hands, free);
        all.found
    }

    fn deal(&mut self, game: &Dominoes, hands: &mut [TileSet], free: TileSet) {
        let Some(short) = hands.iter().position(|hand| hand.len() < game.hand_size()) else {
            let highest = hands.iter().fold(TileSet::EMPTY, |all, &hand| all | hand).highest_lead().unwrap();
            let is_led = hands[0].contains(highest)
                && self.plies.first().is_none_or(|ply| ply.1.tile() == Some(highest));
            if game.lead() == Lead::Draw || is_led {
                self.replay(0, hands, free);
            }
            return;
        };
        let before = hands[short];
        for tile in free.iter().filter(|tile| before.iter().all(|held| held < *tile)) {
            hands[short] = before | tile.into();
            self.deal(game, hands, free - tile.into());
        }
        hands[short] = before;
    }

    fn replay(&mut self, ply: usize, hands: &mut [TileSet], free: TileSet) {
        let Some(&(mover, chosen, fitting, own)) = self.plies.get(ply) else {
            return *self.found.entry(hands.to_vec()).or_default() += 1;
        };
        let before = hands[mover];
        match chosen.tile() {
            Some(tile) if before.contains(tile) => {
                hands[mover] = before - tile.into();
                self.replay(ply + 1, hands, free);
            }
            None if (before & fitting).is_empty() && chosen == Move::Pass => {
                self.replay(ply + 1, hands, free)
            }
            None if (before & fitting).is_empty() => {
                for tile in if mover == self.seat { own.into_iter().collect() } else { free }.iter() {
                    hands[mover] = before | tile.into();
                    self.replay(ply + 1, hands, free - tile.into());
                }
            }
            _ => {}
        }
        hands[mover] = before;
    }
}

#[test]
fn the_sampler_gives_each_hand_as_often_as_enumeration_does() {
    const SAMPLES: usize = 400;
    let (mut chi_square, mut freedom, mut regained) = (0.0, 0.0, 0);
    for (options, max_draws, games) in [
        ("hand=2", 4, 14),
        ("hand=3,lead=double", 3, 6),
        ("players=3,hand=2,lead=double", 1, 1),
        ("players=3,hand=1", 0, 1),
        ("hand=12", 4, 4),
    ] {
        let game = game(&format!("{options},draw=yes"));
        in_random_games(&game, games, |playing, rng| {
            let seat = random::below(rng, game.players());
            let (state, view) = (playing.state(), game.view(playing.state(), seat));
            let draws = playing.history().iter().filter(|&&chosen| chosen == Move::Draw).count();
            if draws - view.drawn().count() > max_draws {
                return;
            }
            let (found, deals) = (Enumeration::of(&game, playing, seat), Deals::new(&game, &view));
            let total: u64 = found.values().sum();
            assert_eq!(deals.count(), (1..=state.boneyard().count() as u64).fold(total, u64::saturating_mul));
            let chances = deals.holding_chances();
            for (other, tile) in
                (0..game.players()).flat_map(|other| TileSet::ALL.iter().map(move |tile| (other, tile)))
            {
                let holding: u64 =
                    found.iter().filter(|(hands, _)| hands[other].contains(tile)).map(|(_, ways)| ways).sum();
                assert!((chances[other][tile.index()] - holding as f64 / total as f64).abs() < 1e-12);
            }
            regained += usize::from(found.values().collect::<HashSet<_>>().len() > 1);

            // Hands are pooled by the ways in which they can have come about, so that each pool gets enough samples.
            let mut pools = HashMap::<u64, [f64; 2]>::new();
            found.values().for_each(|&ways| {
                pools.entry(ways).or_default()[0] += (ways * SAMPLES as u64) as f64 / total as f64
            });
            for _ in 0..SAMPLES {
                let sampled = deals.sample(rng);
                let hands: Vec<_> = (0..game.players()).map(|seat| sampled.hand(seat)).collect();
                pools.get_mut(&found[&hands]).unwrap()[1] += 1.0;
            }
            chi_square +=
                pools.values().map(|[expected, seen]| (seen - expected).powi(2) / expected).sum::<f64>();
            freedom += (pools.len() - 1) as f64;
        });
    }
    assert!(regained > 30, "only {regained} views had hands of unequal chances");
    assert!(
        chi_square < freedom + 4.0 * (2.0 * freedom).sqrt(),
        "{chi_square} with {freedom} degrees of freedom"
    );
}

#[test]
fn the_listed_deals_are_all_different_and_hold_the_true_one() {
    let game = game("hand=12,draw=yes");
    in_random_games(&game, 6, |playing, _| {
        let deals = Deals::new(&game, &game.view(playing.state(), 0));
        if deals.count() < 2000 {
            let all: HashSet<_> = (0..deals.count()).map(|index| deals.nth(index)).collect();
            assert!(all.len() as u64 == deals.count() && all.contains(playing.state()));
        }
    });
}

#[test]
fn a_player_who_drew_may_hold_the_number_only_after_drawing_again() {
    let (game, hand) = (game("hand=3,draw=yes"), "6-6,3-2,5-4".parse().unwrap());
    let holds_a_six = |moves| {
        let chances = Deals::new(&game, &Account::new(&game, 0, hand, moves).unwrap().view).holding_chances();
        chances[1][Tile::new(6, 1).index()] > 0.0
    };
    assert!(!holds_a_six("6-6 draw draw 6-3"));
    assert!(!holds_a_six("6-6 draw 6-3 3-2 2-0 draw:6-2 6-2 draw 2-5"));
    assert!(holds_a_six("6-6 draw 6-3 3-2 2-0 draw:6-2 6-2 draw draw 2-5"));
}

#[test]
fn a_history_of_draws_that_cannot_be_gets_its_reason() {
    let hand = "6-6,3-2,5-4".parse().unwrap();
    assert!(Account::new(&game("hand=3,draw=yes"), 0, hand, "6-6 6-1 draw 1-0").is_ok());
    for (options, moves, reason) in [
        ("draw=no", "6-6 draw", "nobody draws in this game"),
        ("draw=yes", "6-6 pass", "your opponent cannot pass: there are still tiles to draw"),
        ("draw=yes", "6-6 draw:6-1", "you do not see what your opponent draws"),
        ("draw=yes", "6-6 6-1 draw draw", "move 3: say which tile you drew"),
        ("draw=yes", "6-6 6-1 draw:6-1", "cannot have drawn 6-1: it is on the table"),
        ("draw=yes", "6-6 6-1 draw:1-0 draw:0-0", "you can play 1-0"),
        ("draw=yes", "6-6 draw 6-3 3-2 6-1", "cannot play 6-1: that player drew on a 6 at move 2"),
    ] {
        let message =
            Account::new(&game(&format!("hand=3,{options}")), 0, hand, moves).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}
