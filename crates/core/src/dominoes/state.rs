//! The line of tiles, the hands, and what one seat knows of them.

use super::boneyard::{Boneyard, Draw};
use super::clues::Clues;
use super::{Dominoes, Lead, Move, Tile, TileSet};
use crate::random::{Rng, below};
use crate::{MAX_SEATS, Seat};

/// The ends of a line that has not begun.
const NO_ENDS: [u8; 2] = [7, 7];

/// What everyone at the table can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    ends: [u8; 2],
    turn: u8,
    passes: u8,
    counts: [u8; MAX_SEATS],
    laid: [TileSet; MAX_SEATS],
    lacking: [TileSet; MAX_SEATS],
    pub(super) clues: Clues,
}

impl Line {
    /// The table before the lead.
    pub fn new(game: &Dominoes) -> Self {
        let counts =
            std::array::from_fn(|seat| if seat < game.players() { game.hand_size() as u8 } else { 0 });
        let none = [TileSet::EMPTY; MAX_SEATS];
        Self { ends: NO_ENDS, turn: 0, passes: 0, counts, laid: none, lacking: none, clues: Clues::default() }
    }

    /// The two open numbers, once a tile is led. The first continues from the lead's higher number; when they
    /// are equal, a tile goes on the first.
    #[inline(always)]
    pub fn ends(&self) -> Option<[u8; 2]> {
        (self.ends != NO_ENDS).then_some(self.ends)
    }

    /// The seat to move.
    #[inline(always)]
    pub fn turn(&self) -> Seat {
        self.turn.into()
    }

    /// The passes in a row just made.
    #[inline(always)]
    pub fn passes(&self) -> usize {
        self.passes.into()
    }

    /// How many tiles `seat` holds.
    #[inline(always)]
    pub fn count(&self, seat: Seat) -> usize {
        self.counts[seat].into()
    }

    /// The tiles that `seat` has laid.
    #[inline(always)]
    pub fn laid_by(&self, seat: Seat) -> TileSet {
        self.laid[seat]
    }

    /// Every tile in the line.
    #[inline(always)]
    pub fn laid(&self) -> TileSet {
        self.laid[0] | self.laid[1] | self.laid[2] | self.laid[3]
    }

    /// The tiles that `seat` has shown it does not hold, by its passes, its draws and the lead. A tile that it has
    /// only just drawn may be one of them.
    #[inline(always)]
    pub fn lacking(&self, seat: Seat) -> TileSet {
        self.lacking[seat]
    }

    /// The tiles that `seat` may hold, for all that the table shows.
    #[inline(always)]
    pub fn possible(&self, seat: Seat) -> TileSet {
        TileSet::ALL - self.laid() - self.lacking(seat)
    }

    /// How many tiles are left to draw: none in the block game.
    #[inline(always)]
    pub fn boneyard(&self, game: &Dominoes) -> usize {
        if game.draws() { 28 - self.laid().len() - usize::from(self.counts.iter().sum::<u8>()) } else { 0 }
    }

    /// The seat that has laid its last tile, if one has.
    #[inline(always)]
    pub fn gone_out(&self, game: &Dominoes) -> Option<Seat> {
        (0..game.players()).find(|&seat| self.counts[seat] == 0)
    }

    /// Whether passes have ended the game.
    #[inline(always)]
    pub fn is_blocked(&self, game: &Dominoes) -> bool {
        self.passes() >= game.passes_to_block()
    }

    /// Whether the game has ended.
    pub fn is_over(&self, game: &Dominoes) -> bool {
        self.is_blocked(game) || self.gone_out(game).is_some()
    }

    /// Calls `found` with each move that the seat to move has if it holds `hand`.
    #[inline(always)]
    pub fn each_move(&self, game: &Dominoes, hand: TileSet, mut found: impl FnMut(Move)) {
        let Some([first, second]) = self.ends() else {
            let leads =
                if game.lead() == Lead::Double { hand.highest_lead().into_iter().collect() } else { hand };
            return leads.iter().map(Move::lead).for_each(found);
        };
        let fitting = [first, second].map(|end| hand & TileSet::suit(end));
        fitting[0].iter().for_each(|tile| found(Move::against(first, tile)));
        if first != second {
            fitting[1].iter().for_each(|tile| found(Move::against(second, tile)));
        }
        if (fitting[0] | fitting[1]).is_empty() {
            found(if self.boneyard(game) > 0 { Move::Draw } else { Move::Pass });
        }
    }

    /// Makes a move of the seat to move in the block game, in which nobody draws.
    #[inline(always)]
    pub fn play(&mut self, game: &Dominoes, chosen: Move) {
        self.clues.note(self.turn(), self.ends(), chosen);
        self.advance(game, chosen);
    }

    #[inline(always)]
    fn advance(&mut self, game: &Dominoes, chosen: Move) {
        match chosen {
            Move::Pass | Move::Draw => {
                self.lacking[self.turn()] |= TileSet::fitting(self.ends);
                self.passes += 1;
                self.end_turn(game);
            }
            Move::Lay { touching, open } => {
                let tile = Tile::new(touching, open);
                if self.ends == NO_ENDS {
                    self.ends = [touching; 2];
                    if game.lead() == Lead::Double {
                        self.lacking = [TileSet::leads_above(tile); MAX_SEATS];
                    }
                    self.lay(game, tile, 1, open);
                } else {
                    self.lay(game, tile, usize::from(self.ends[0] != touching), open);
                }
            }
        }
    }

    /// Makes a move of the seat to move in the draw game.
    pub(super) fn play_drawing(&mut self, game: &Dominoes, boneyard: &mut Boneyard, chosen: Move) {
        let seat = self.turn();
        match chosen.tile() {
            Some(tile) if self.ends == NO_ENDS => boneyard.note_lead(tile),
            Some(tile) => boneyard.note_laid(tile),
            // The seat keeps the tile that it has just drawn, which may bear any number but the open ones.
            None if boneyard.has_just_drawn => self.lacking[seat] = TileSet::EMPTY,
            None => {}
        }
        boneyard.has_just_drawn = chosen == Move::Draw;
        if chosen == Move::Draw {
            boneyard.note_draw(Draw::new(seat, self.ends));
            self.lacking[seat] |= TileSet::fitting(self.ends);
            self.counts[seat] += 1;
        } else {
            self.play(game, chosen);
        }
    }

    #[inline(always)]
    fn lay(&mut self, game: &Dominoes, tile: Tile, end: usize, open: u8) {
        self.ends[end] = open;
        self.laid[self.turn()] |= tile.into();
        self.counts[self.turn()] -= 1;
        self.passes = 0;
        self.end_turn(game);
    }

    #[inline(always)]
    fn end_turn(&mut self, game: &Dominoes) {
        self.turn = if self.turn() + 1 == game.players() { 0 } else { self.turn + 1 };
    }
}

/// A game of dominoes in progress, with every hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) hands: [TileSet; MAX_SEATS],
    pub(super) shown: TileSet,
    pub(super) line: Line,
    pub(super) boneyard: Boneyard,
}

impl State {
    /// The tiles that `seat` holds now.
    #[inline(always)]
    pub fn hand(&self, seat: Seat) -> TileSet {
        self.hands[seat]
    }

    /// What everyone can see.
    #[inline(always)]
    pub fn line(&self) -> &Line {
        &self.line
    }

    /// The tiles that are left to draw, the next one first.
    pub fn boneyard(&self) -> impl Iterator<Item = Tile> {
        self.boneyard.left().flatten()
    }

    /// Puts the tiles that are left to draw in a random order.
    pub fn shuffle_boneyard(&mut self, rng: &mut Rng) {
        let mut tiles: Vec<_> = self.boneyard().collect();
        for place in self.boneyard.draws().len()..self.boneyard.size() {
            self.boneyard.put(place, tiles.swap_remove(below(rng, tiles.len())));
        }
    }

    /// The tiles that have been turned face up.
    pub fn shown(&self) -> TileSet {
        self.shown
    }

    /// Turns `tile` face up, in a hand or out of play. Every view then knows where it is, and any place that it has or
    /// had in the boneyard.
    pub fn show(&mut self, tile: Tile) {
        self.shown |= tile.into();
    }

    /// Lays a tile of the seat to move on `end` (0 or 1) of a line that has begun, whether or not it matches.
    /// `open` is the tile's number that becomes the end. For law 6.
    pub fn lay_wrong(&mut self, game: &Dominoes, tile: Tile, end: usize, open: u8) {
        self.hands[self.line.turn()] -= tile.into();
        self.line.lay(game, tile, end, open);
        self.boneyard.note_laid(tile);
        self.boneyard.has_just_drawn = false;
    }

    #[inline(always)]
    pub(super) fn play_block(&mut self, game: &Dominoes, chosen: Move) {
        self.line.clues.note(self.line.turn(), self.line.ends(), chosen);
        self.play_unobserved(game, chosen);
    }

    /// The same without noting clues, which random play has no use for.
    #[inline(always)]
    pub(super) fn play_unobserved(&mut self, game: &Dominoes, chosen: Move) {
        if let Move::Lay { touching, open } = chosen {
            self.hands[self.line.turn()] -= Tile::new(touching, open).into();
        }
        self.line.advance(game, chosen);
    }

    pub(super) fn play_drawing(&mut self, game: &Dominoes, chosen: Move) {
        let hand = &mut self.hands[self.line.turn()];
        if let Some(tile) = chosen.tile() {
            *hand -= tile.into();
        } else if let Some(Some(next)) = self.boneyard.left().next() {
            *hand |= next.into();
        }
        self.line.play_drawing(game, &mut self.boneyard, chosen);
    }

    /// What `seat` knows, if it sees `visible` besides its own hand.
    #[inline(always)]
    pub(super) fn view(&self, seat: Seat, visible: TileSet) -> View {
        let (mut boneyard, mut traced) = (self.boneyard, TileSet::EMPTY);
        if boneyard.size() > 0 {
            boneyard.hide_from(seat, visible);
            traced = visible & self.line.laid();
        }
        let visible = visible | self.hands[seat];
        let unseen = TileSet::ALL - visible - self.line.laid();
        View { seat, known: self.hands.map(|hand| hand & visible), unseen, line: self.line, boneyard, traced }
    }
}

/// What one seat knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(super) seat: Seat,
    pub(super) known: [TileSet; MAX_SEATS],
    pub(super) unseen: TileSet,
    pub(super) line: Line,
    pub(super) boneyard: Boneyard,
    /// In the draw game, the tiles in the line that were face up before, so that it is known how each was come by.
    pub(super) traced: TileSet,
}

impl View {
    /// The view of `seat` in the block game when it sees the `known` tiles in each hand, and nothing of those out of play.
    #[inline(always)]
    pub fn new(seat: Seat, known: [TileSet; MAX_SEATS], line: Line) -> Self {
        let unseen = known.into_iter().fold(TileSet::ALL - line.laid(), |unseen, hand| unseen - hand);
        Self { seat, known, unseen, line, boneyard: Boneyard::default(), traced: TileSet::EMPTY }
    }

    /// Whose view it is.
    #[inline(always)]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// That seat's present tiles.
    #[inline(always)]
    pub fn hand(&self) -> TileSet {
        self.known[self.seat]
    }

    /// The tiles that it has drawn, in order, laid since or not.
    pub fn drawn(&self) -> impl Iterator<Item = Tile> {
        self.boneyard.drawn_by(self.seat)
    }

    /// The tiles seen to be in the hand of `seat`.
    #[inline(always)]
    pub fn known(&self, seat: Seat) -> TileSet {
        self.known[seat]
    }

    /// The tiles that are face down to this seat, in other hands, in the boneyard or out of play.
    #[inline(always)]
    pub fn unseen(&self) -> TileSet {
        self.unseen
    }

    /// What everyone can see.
    #[inline(always)]
    pub fn line(&self) -> &Line {
        &self.line
    }

    /// The legal moves, if it is this seat's turn.
    pub fn moves(&self, game: &Dominoes) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.line.turn() == self.seat && !self.line.is_over(game) {
            self.line.each_move(game, self.hand(), |found| moves.push(found));
        }
        moves.sort();
        moves
    }
}
