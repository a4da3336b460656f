//! One search of a deal that answers for every renaming.
//!
//! Each question (a renaming, and "wins" or "at least draws") is a game of yes or no on the same tree. A
//! node is searched for a window of the questions still open, and is left once the mover has them all. So
//! a deal that is won by going out touches no set of questions, and costs what a plain search would.

use multiversion::multiversion;
use parlour_core::dominoes::TileSet;
use parlour_core::ones;

use super::blocked::{Blocked, Excess};
use super::node::{Node, Stop};
use super::renamings::{BLOCKS, Block, NONE, Questions};

/// Open questions. Only the blocks whose bits are set in `live` count, and none of those is empty.
#[derive(Clone)]
struct Window {
    questions: Questions,
    live: u64,
}

/// How the questions of a window come out.
#[derive(Clone, Copy)]
enum Answer {
    /// All go to the leader if true, and to the follower if false.
    All(bool),
    /// Some go each way: to the leader those in this slot of [`Blocked`].
    Blocked(usize),
    /// Some go each way: those in the first spare window to the leader if true, to the follower if false.
    Spare(bool),
}

/// What the leader gets from a deal.
pub(super) enum Solved<'a> {
    /// Yes to every question asked.
    Won,
    /// No to every one.
    Lost,
    /// No to these.
    Split(&'a Questions),
}

/// The memory of a search, kept from deal to deal.
pub(super) struct Search {
    blocked: Blocked,
    windows: Vec<Window>,
}

impl Search {
    /// A search for hands of `size` tiles.
    pub fn new(size: usize) -> Self {
        let windows = vec![Window { questions: NONE, live: 0 }; 2 * size + 2];
        Self { blocked: Blocked::new((2 * size as u32).min(14)), windows }
    }

    /// Solves the deal `hands`, in which the leader may lead any of `leads`, for the questions `asked`.
    pub fn solve(&mut self, hands: [TileSet; 2], leads: TileSet, asked: &Questions) -> Solved<'_> {
        if hands[0].len() == 1 {
            return Solved::Won;
        }
        let (window, spare) = self.windows.split_first_mut().expect("there are windows");
        window.questions = *asked;
        window.live = (0..BLOCKS).fold(0, |live, block| live | u64::from(asked[block].any()) << block);
        match best_of(Node::after_leads(hands, leads), true, window, spare, &mut self.blocked) {
            Answer::All(true) => Solved::Won,
            Answer::All(false) => Solved::Lost,
            _ => {
                let refused = &mut spare[0];
                for block in blocks(!refused.live & ((1 << BLOCKS) - 1)) {
                    refused.questions[block] = Block::default();
                }
                Solved::Split(&refused.questions)
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn answer(mut node: Node, window: &Window, spare: &mut [Window], blocked: &mut Blocked) -> Answer {
    match node.run_on() {
        Stop::Out => Answer::All(node.leader_moves),
        Stop::Blocked => count_pips(node.excess, window, blocked),
        Stop::Choice(choices) => best_of(node.children(choices), node.leader_moves, window, spare, blocked),
    }
}

#[inline(always)]
fn count_pips(excess: Excess, window: &Window, blocked: &mut Blocked) -> Answer {
    let (least, most) = excess.range();
    if most < 0 || least > 0 {
        return Answer::All(most < 0);
    }
    let slot = blocked.find(excess);
    let (mut yes, mut no) = (Block::default(), Block::default());
    for block in blocks(window.live) {
        let (asked, answers) = (&window.questions[block], &blocked.answers(slot)[block]);
        yes = yes.zip(&asked.zip(answers, |asked, yes| asked & yes), |a, b| a | b);
        no = no.zip(&asked.zip(answers, |asked, yes| asked & !yes), |a, b| a | b);
    }
    if yes.any() && no.any() { Answer::Blocked(slot) } else { Answer::All(yes.any()) }
}

/// The answer when the leader, or else the follower, chooses among `children`.
#[inline(always)]
fn best_of(
    children: impl Iterator<Item = Node>,
    leader: bool,
    window: &Window,
    spare: &mut [Window],
    blocked: &mut Blocked,
) -> Answer {
    let (open, deeper) = spare.split_first_mut().expect("there is a spare window for each tile");
    let mut narrowed = false;
    for child in children {
        let found = answer(child, if narrowed { open } else { window }, deeper, blocked);
        // A set of questions, the blocks of it that count, and whether the mover gains those in it.
        let (set, valid, gained) = match found {
            Answer::All(winner) if winner == leader => return found,
            Answer::All(_) => continue,
            Answer::Blocked(slot) => (blocked.answers(slot), u64::MAX, leader),
            Answer::Spare(side) => (&deeper[0].questions, deeper[0].live, side == leader),
        };
        let before = if narrowed { open.live } else { window.live };
        let flip = u64::from(gained).wrapping_neg();
        open.live = 0;
        for block in blocks(if gained { before } else { before & valid }) {
            let asked = if narrowed { &open.questions[block] } else { &window.questions[block] };
            let counts = (valid >> block & 1).wrapping_neg();
            let left = asked.zip(&set[block], |asked, set| asked & (set & counts ^ flip));
            open.live |= u64::from(left.any()) << block;
            open.questions[block] = left;
        }
        narrowed = true;
    }
    if narrowed { Answer::Spare(!leader) } else { Answer::All(!leader) }
}

#[inline(always)]
fn blocks(live: u64) -> impl Iterator<Item = usize> {
    ones(live).map(|block| block as usize)
}
