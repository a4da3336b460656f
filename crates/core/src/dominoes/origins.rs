//! Where the tiles of the other seats can have come from: the deal, or one of their draws.
//!
//! A draw shows that the seat lacked the open numbers then. That binds the tiles that it was dealt or drew earlier, and
//! says nothing of those that it draws later. A tile that it lays can have had any of several origins, and which it was
//! decides what the rest can be, so the laid tiles are shared out along with the unseen ones.

use super::boneyard::Boneyard;
use super::{Dominoes, Lead, TileSet, View};
use crate::Seat;

/// Tiles that came to a seat alike, and that the viewer cannot name.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub seat: Seat,
    /// A bit for each of their places in the boneyard. There is none if they were dealt.
    pub places: u64,
    pub size: usize,
    pub allowed: TileSet,
}

/// All that a view leaves open about the past.
pub(super) struct Origins {
    pub groups: Vec<Origin>,
    /// The laid tiles that belong to one of the groups.
    pub untraced: TileSet,
    /// The view's boneyard, with the tiles that were laid as soon as they were drawn.
    pub boneyard: Boneyard,
}

impl Origins {
    pub fn new(game: &Dominoes, view: &View) -> Self {
        let mut origins = Self { groups: Vec::new(), untraced: TileSet::EMPTY, boneyard: view.boneyard };
        for seat in (0..game.players()).filter(|&seat| seat != view.seat) {
            let mut dealt = Origin {
                seat,
                places: 0,
                size: view.line.count(seat) - view.known[seat].len(),
                allowed: view.unseen - view.line.lacking(seat),
            };
            if view.boneyard.draws().iter().any(|draw| draw.seat() == seat) {
                origins.add_draws(game, view, &mut dealt);
            }
            origins.groups.push(dealt);
        }
        origins
    }

    /// Adds the groups that a seat drew, and turns `dealt` from its present hand into the hand that it was dealt.
    fn add_draws(&mut self, game: &Dominoes, view: &View, dealt: &mut Origin) {
        let (seat, draws) = (dealt.seat, view.boneyard.draws());
        let mut laid = view.line.laid_by(seat) - view.traced;
        let (mut ruled_out, mut drawn) = (TileSet::EMPTY, 0);
        for (place, draw) in draws.iter().enumerate().rev().filter(|(_, draw)| draw.seat() == seat) {
            let (laid_later, fitting) =
                (view.boneyard.laid_after(place, laid), TileSet::fitting(draw.ends()));
            let laid_at_once = (laid_later & fitting) - view.boneyard.laid_after(place + 1, laid);
            match (view.boneyard.tile(place), laid_at_once.iter().next()) {
                (Some(_), _) => {}
                (None, Some(tile)) => {
                    self.boneyard.put(place, tile);
                    laid -= tile.into();
                }
                (None, None) => {
                    let is_newest = view.boneyard.has_just_drawn && place + 1 == draws.len();
                    let held = if is_newest { view.unseen } else { dealt.allowed };
                    self.add_place(seat, place, (held | laid_later) - ruled_out);
                    drawn += 1;
                }
            }
            ruled_out |= fitting & (view.unseen | laid_later);
        }
        if game.lead() == Lead::Double {
            ruled_out |= TileSet::leads_above(view.boneyard.lead());
        }
        dealt.size = dealt.size + laid.len() - drawn;
        dealt.allowed = (dealt.allowed | laid) - ruled_out;
        self.untraced |= laid;
    }

    fn add_place(&mut self, seat: Seat, place: usize, allowed: TileSet) {
        match self.groups.last_mut() {
            Some(last) if (last.seat, last.allowed) == (seat, allowed) => {
                (last.places, last.size) = (last.places | 1 << place, last.size + 1);
            }
            _ => self.groups.push(Origin { seat, places: 1 << place, size: 1, allowed }),
        }
    }
}
