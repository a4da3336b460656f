//! The inputs that a game of two for wins has no need of: the rules, the other seats, the stake and the boneyard.

use super::super::clues::{EVENTS, leaning};
use super::super::{Dominoes, Lead, TileSet, View};
use super::{After, BySuit, Kind, by_suit, count, duel, expected_pips, pass_level, suit};
use crate::Afterstate;

/// Another seat is an opponent that plays just before the mover, one that plays before that, or a partner.
const ROLES: u32 = 3;
/// What a seat has shown of a suit: its [`leaning`], or 3 if it lacks the suit.
const STORIES: u32 = 4;

kinds! { duel::END as u32;
    RULES = [4, 2, 4];
    OPTIONS = [2, 2, 2, 5];
    STAKE = [4, 16];
    OWN_STAKE = [2, 14, 4];
    SIDE_BLOCK = [15, 4, 2, 2];
    RACE = [2, 6, 3, 4, 4];
    SEAT = [ROLES, 7, 5, 2];
    END_SEAT = [ROLES, 3, EVENTS, 4, 4];
    END_STORIES = [2, 3, 3, STORIES, STORIES, STORIES];
    SUIT_STORIES = [2, 4, 2, STORIES, STORIES, STORIES];
    BONEYARD = [12, 7, 2];
    END_DRAWN = [3, 6, 6, 3];
}

/// What is known of another seat's hand.
#[derive(Clone, Copy, Default)]
struct Other {
    /// The tiles that it may hold.
    pool: TileSet,
    laid: TileSet,
    tiles: u32,
    pips: f32,
    /// Its last event with each suit.
    last: BySuit,
    stories: BySuit,
    /// How many of its tiles can be of each suit: fewer than all if it has drawn for the suit.
    eligible: BySuit,
}

impl Other {
    #[inline(always)]
    fn new(view: &View, seat: usize) -> Self {
        let line = &view.line;
        let (pool, tiles) = (line.possible(seat) - view.hand(), line.count(seat) as u32);
        let (last, mut eligible) = (line.clues.last(seat), [tiles; 8]);
        // A tile is kept unless it ends a run of draws. Only those kept since a seat lacked a number can bear it.
        let (mut kept, mut later) = (0, None);
        for &draw in view.boneyard.draws().iter().rev().filter(|draw| draw.seat() == seat) {
            for number in draw.ends().map(usize::from) {
                eligible[number] = eligible[number].min(kept);
            }
            kept += u32::from(later.replace(draw) == Some(draw));
        }
        let lacks = |number: usize| (pool & suit(number)).is_empty() | (eligible[number] == 0);
        let stories = by_suit(|number| if lacks(number) { 3 } else { leaning(last[number]) });
        Self {
            pool,
            laid: line.laid_by(seat),
            tiles,
            pips: expected_pips(pool, tiles),
            last,
            stories,
            eligible,
        }
    }

    /// From 0 to 6.
    #[inline(always)]
    fn pass_level(&self, [a, b]: [usize; 2]) -> u32 {
        pass_level(self.pool, suit(a) | suit(b), self.eligible[a].max(self.eligible[b])).div_ceil(2)
    }
}

/// The table as the seat to move sees it.
pub(super) struct Table<'a> {
    game: &'a Dominoes,
    view: &'a View,
    next: Other,
    /// The seat before the mover, if there are more than two, and the seat across from it, if there are four.
    previous: Other,
    across: Other,
}

impl<'a> Table<'a> {
    #[inline(always)]
    pub fn new(game: &'a Dominoes, view: &'a View) -> Self {
        let players = game.players();
        let absent = Other::default();
        let mut table = Self { game, view, next: absent, previous: absent, across: absent };
        if players > 2 || game.draws() || game.for_points() {
            table.next = Other::new(view, game.seat_after(view, 1));
        }
        if players > 2 {
            table.previous = Other::new(view, game.seat_after(view, players - 1));
        }
        if players > 3 {
            table.across = Other::new(view, game.seat_after(view, 2));
        }
        table
    }

    #[inline(always)]
    pub fn add_inputs(&self, after: &After, inputs: &mut Afterstate) {
        self.add_rules(after, inputs);
        if self.game.players() > 2 {
            self.add_seats(after, inputs);
        }
        if self.game.draws() {
            self.add_draws(after, inputs);
        }
    }

    #[inline(always)]
    fn add_rules(&self, after: &After, inputs: &mut Afterstate) {
        let game = self.game;
        let seating = (game.players() - 2) as u32 + u32::from(game.partners());
        let scoring = game.scoring() as u32;
        inputs.add(RULES.of([seating, game.draws().into(), scoring]));
        inputs.add(OPTIONS.of([
            (game.passes_to_block() > 2).into(),
            game.team_count().into(),
            (game.lead() == Lead::Double).into(),
            game.hand_size().saturating_sub(4) as u32,
        ]));
        if game.for_points() {
            let stake =
                self.next.pips + self.previous.pips + if game.partners() { 0.0 } else { self.across.pips };
            inputs.add(STAKE.of([scoring, (stake / 5.0) as u32]));
            inputs.add(OWN_STAKE.of([game.partners().into(), after.hand.pips() / 3, self.next.tiles - 1]));
        }
    }

    #[inline(always)]
    fn add_seats(&self, after: &After, inputs: &mut Afterstate) {
        let Self { game, next, previous, across, .. } = self;
        let (After { ends: [a, b], held, links, .. }, partners) = (*after, u32::from(game.partners()));
        let (tiles, fits) = (count(after.hand), u32::from(held[a] + held[b] > 0));
        let replies = count(self.view.unseen & (suit(a) | suit(b)));
        let lead = (7.5 + self.block_lead(after.hand) / 2.5) as u32;
        inputs.add(SIDE_BLOCK.of([lead, replies.div_ceil(2), fits, (game.passes_to_block() > 2).into()]));
        let beyond = |other: &Other| (other.tiles + 1).saturating_sub(tiles);
        inputs.add(RACE.of([
            partners,
            tiles,
            beyond(next).saturating_sub(1),
            beyond(previous),
            beyond(across),
        ]));
        for (role, other) in [(0, previous), (1 + partners, across)].into_iter().take(game.players() - 2) {
            inputs.add(SEAT.of([role, other.pass_level(after.ends), other.tiles - 1, fits]));
            for (end_role, end) in after.distinct_ends() {
                let [laid, possible] = [count(other.laid & suit(end)), count(other.pool & suit(end))];
                inputs.add(END_SEAT.of([role, end_role, other.last[end], laid, possible]));
            }
        }
        let stories = |n: usize| (next.stories[n], across.stories[n], previous.stories[n]);
        for (end_role, end) in after.distinct_ends() {
            let (next, across, previous) = stories(end);
            inputs.add(END_STORIES.of([partners, end_role, held[end], next, across, previous]));
        }
        let suits = by_suit(|n| {
            let (next, across, previous) = stories(n);
            SUIT_STORIES.of([partners, links[n], held[n], next, across, previous])
        });
        for (number, &input) in suits[..7].iter().enumerate() {
            inputs.add_if((number != a) & (number != b), input);
        }
    }

    /// By how many pips the mover's side is expected to win a block, if the mover is left with `hand`.
    #[inline(always)]
    fn block_lead(&self, hand: TileSet) -> f32 {
        let Self { game, next, previous, across, .. } = self;
        let (own, neighbours) = (hand.pips() as f32, next.pips.min(previous.pips));
        if game.team_count() {
            next.pips + previous.pips - own - across.pips
        } else if game.partners() {
            neighbours - own.min(across.pips)
        } else if game.players() == 4 {
            neighbours.min(across.pips) - own
        } else {
            neighbours - own
        }
    }

    #[inline(always)]
    fn add_draws(&self, after: &After, inputs: &mut Afterstate) {
        let (After { ends: [a, b], held, .. }, next) = (*after, &self.next);
        let left = self.view.line.boneyard(self.game) as u32;
        inputs.add(BONEYARD.of([left, next.pass_level(after.ends), held[a] + held[b]]));
        for (end_role, end) in after.distinct_ends() {
            inputs.add(END_DRAWN.of([end_role, next.eligible[end], count(next.pool & suit(end)), held[end]]));
        }
    }
}

impl After {
    /// Each open number with its role: 0 if the move opened it, 1 if it was left open, and 2 if it is both ends.
    #[inline(always)]
    fn distinct_ends(&self) -> impl Iterator<Item = (u32, usize)> {
        let [a, b] = self.ends;
        [(if a == b { 2 } else { 0 }, a), (1, b)].into_iter().take(if a == b { 1 } else { 2 })
    }
}
