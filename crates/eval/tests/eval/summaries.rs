//! What the first lines of a result must own up to.

use parlour_core::dominoes::{Dominoes, Move};
use parlour_core::random::Rng;
use parlour_core::{Agent, Error, Player, Result, Turn};
use parlour_eval::Conditions;
use parlour_report::{Block, Section};

use crate::common::{dominoes, match_of, named, player, round_robin};

/// Plays the first legal move, and gives up when it has just two.
fn unreliable() -> Player<Dominoes> {
    player("unreliable", |turn, _| match turn.legal {
        [_, _] => Err(Error::failure("out of order")),
        legal => Ok(legal[0]),
    })
}

fn tournament(players: &[Player<Dominoes>], games: u64) -> Section {
    let conditions = Conditions::new(games, 1);
    round_robin(&dominoes(""), players, &conditions).section()
}

fn headline(section: &Section) -> &str {
    let Block::Figure(label, _) = &section.blocks[0] else { panic!("{section}") };
    label
}

#[test]
fn a_result_with_forfeits_says_so_in_its_first_line() {
    let play = |b| match_of(&dominoes(""), [&named("a"), &b], &Conditions::new(40, 1)).unwrap();
    let result = play(unreliable());
    let expected =
        format!("a against unreliable at dominoes, with {} games forfeited", result.json()["faults"]);
    assert_eq!(result.section().to_string().lines().next(), Some(&*expected));
    assert!(
        matches!(&result.section().blocks[0], Block::Figure(_, score) if score.to_string().ends_with("forfeited)"))
    );
    assert_eq!(play(named("b")).section().title, "a against b at dominoes");
    assert!(tournament(&[named("a"), unreliable()], 40).title.ends_with(" games forfeited"));
}

#[test]
fn a_tournament_names_a_first_agent_only_if_chance_cannot_explain_its_lead() {
    let twin = |name| player(name, |turn: &Turn<'_, Dominoes>, _| Ok(turn.legal[0]));
    let level = tournament(&[twin("a"), twin("b"), unreliable()], 100);
    assert!(headline(&level).contains("level with") && !headline(&level).contains("first"), "{level}");
    assert_eq!(headline(&tournament(&[unreliable(), twin("a")], 100)), "Elo of the first, a");
}

#[test]
fn a_tournament_says_that_its_first_agent_sees_every_hand() {
    struct Seeing;
    impl Agent<Dominoes> for Seeing {
        fn choose(&mut self, turn: &Turn<'_, Dominoes>, _: &mut Rng) -> Result<Move> {
            Ok(turn.legal[0])
        }

        fn sees_all(&self) -> bool {
            true
        }
    }
    let section = tournament(&[unreliable(), Player::new("open", || Seeing)], 100);
    let Block::Figure(label, elo) = &section.blocks[0] else { panic!("{section}") };
    assert_eq!(label, "Elo of the first, open");
    assert!(elo.to_string().ends_with("open sees every hand)"), "{elo}");
}
