//! A small strategy from a solved table: a net, and the table's moves wherever the net's would lose most.
//!
//! A loss is counted in deals, against the table. Only the sets that the taught strategy itself can reach are looked
//! at, but it is prepared for every move of the opponent.

use std::sync::Arc;

use parlour_core::dominoes::{Dominoes, Lead, Line, Move, TileSet};
use parlour_core::{Error, Result, Seat};
use parlour_jobs::Context;
use parlour_net::{Net, QuantisedNet};
use rayon::prelude::*;

use crate::corrections::{Correction, Corrections};
use crate::node::{Key, Node, after, laid};
use crate::opinion::Opinion;
use crate::range::{Range, Split};
use crate::strategy::{pack_net, unpack_net};
use crate::table::{Layout, Location, Stake, Stakes};
use crate::{Strategy, Table};

/// A loss of less than this share of all deals is not noted. With five tiles the rest take some 8 GB.
const LEAST_LOSS: f64 = 5e-10;
/// The moves up to which the work is shared among threads.
const PARALLEL_PLIES: usize = 2;

/// Each seat's tree is walked once for its stakes, and twice for its mistakes.
const WALKS: u64 = 6;

/// A strategy that has been taught.
pub struct Taught {
    /// Its file.
    pub file: Vec<u8>,
    /// The moves of its net that are corrected.
    pub corrections: usize,
    /// What those would have lost against the table, as a share of the score, in the mean of both seats.
    pub saved: f64,
}

/// A correction, and the deals that the net's own move loses.
struct Mistake {
    correction: Correction,
    loss: f32,
}

/// Teaches `net` the game of `table`, in a file of at most `bytes`.
pub fn teach(table: &mut Table, net: &Net, bytes: usize, context: &Context) -> Result<Taught> {
    let (game, packed_net) = (&table.game().clone(), pack_net(net));
    let file = |mistakes: &[Mistake], least: f32| {
        let corrections = mistakes.iter().filter(|mistake| mistake.loss >= least);
        let corrections = Corrections::packed(corrections.map(|mistake| mistake.correction))?;
        Strategy::file_of_taught(game, &packed_net, &corrections)
    };
    let bare = file(&[], 0.0)?.len();
    if bare > bytes {
        let reason = format!("the net alone takes {:.2} megabytes", bare as f64 / 1e6);
        return Err(Error::usage(reason).about("megabytes"));
    }
    let size = game.hand_size();
    let deals = (TileSet::ALL.hands_of(size) * TileSet(TileSet::ALL.0 >> size).hands_of(size)) as f64;
    let deals = if game.lead() == Lead::Double { deals / 2.0 } else { deals };
    let mut least = (LEAST_LOSS * deals) as f32;
    let mut walks = 0..;
    let mut begin_walk = || context.progress("Teaching", walks.next().unwrap_or(WALKS), WALKS);
    let mut stakes_of = |seat| {
        begin_walk();
        table.stakes(seat, least, context)
    };
    let mut stakes = [stakes_of(0)?, stakes_of(1)?];
    let (net, mut mistakes) = (&QuantisedNet::new(&unpack_net(&packed_net, game)?), Vec::new());
    // A mistake that is left in leads to other sets, so the first round serves only to find what there is room for.
    for _ in 0..2 {
        mistakes.clear();
        for (seat, stakes) in stakes.iter_mut().enumerate() {
            begin_walk();
            stakes.keep_from(least);
            let lesson = Lesson { game, table, net, seat, stakes, least, context };
            let dealt = Range::all(TileSet::ALL, size);
            lesson.go_through(
                &mut Opinion::new(net),
                &Line::new(game),
                &mut Vec::new(),
                &dealt,
                &mut mistakes,
            );
        }
        context.check_stop()?;
        mistakes.par_sort_unstable_by_key(|mistake| mistake.correction);
        least = least_that_fits(&mistakes, least, |least| Ok(file(&mistakes, least)?.len() <= bytes))?;
    }
    mistakes.retain(|mistake| mistake.loss >= least);
    let saved = mistakes.iter().map(|mistake| f64::from(mistake.loss)).sum::<f64>() / (2.0 * deals);
    Ok(Taught { file: file(&mistakes, least)?, corrections: mistakes.len(), saved })
}

/// Nearly the least loss, from `low` up, for which the larger `mistakes` fit.
fn least_that_fits(mistakes: &[Mistake], mut low: f32, fits: impl Fn(f32) -> Result<bool>) -> Result<f32> {
    if fits(low)? {
        return Ok(low);
    }
    let mut high = 2.0 * mistakes.iter().map(|mistake| mistake.loss).fold(low, f32::max);
    while high > 1.005 * low {
        let middle = (low * high).sqrt();
        *if fits(middle)? { &mut high } else { &mut low } = middle;
    }
    Ok(high)
}

/// The search for one seat's mistakes.
struct Lesson<'a> {
    game: &'a Dominoes,
    table: &'a Table,
    net: &'a Arc<QuantisedNet>,
    seat: Seat,
    stakes: &'a Stakes,
    /// The loss from which a move is corrected.
    least: f32,
    context: &'a Context,
}

impl Lesson<'_> {
    /// Adds the mistakes of the seat's `hands` from `line` on.
    fn go_through(
        &self,
        opinion: &mut Opinion,
        line: &Line,
        history: &mut Vec<Move>,
        hands: &Range,
        found: &mut Vec<Mistake>,
    ) {
        if hands.is_empty() || line.is_over(self.game) || self.context.stopped() {
            return;
        }
        let location = self.table.locate(history);
        let stakes = location.as_ref().map_or(&[][..], |location| self.stakes.from(location));
        if stakes.is_empty() && Table::holds_all_below(history) {
            return;
        }
        let mut next = Vec::new();
        if line.turn() == self.seat {
            let (node, mut split) = (Node { game: self.game, line, history }, Split::default());
            split.fill(node, hands, |hand, _, moves| {
                let ranking = opinion.ranking(self.game, &node.view(hand), moves);
                let mistake = location.as_ref().and_then(|at| self.mistake(node, at, stakes, hand, &ranking));
                let chosen = ranking[mistake.as_ref().map_or(0, |mistake| mistake.correction.rank.into())];
                found.extend(mistake);
                moves.iter().map(|&legal| f64::from(legal == chosen)).collect::<arrayvec::ArrayVec<_, 14>>()
            });
            next = split.into_ranges();
        } else {
            let mut add = |chosen| {
                let mut left = Range::default();
                left.set_without(hands, laid(chosen));
                next.push((chosen, left));
            };
            Layout::new(line).each_lay(TileSet::ALL, &mut add);
            line.ends().inspect(|_| add(Move::Pass));
        }
        let follow = |opinion: &mut Opinion,
                      history: &mut Vec<Move>,
                      (chosen, hands): (Move, Range),
                      found: &mut _| {
            history.push(chosen);
            self.go_through(opinion, &after(self.game, *line, chosen), history, &hands, found);
            history.pop();
        };
        if history.len() >= PARALLEL_PLIES {
            return next.into_iter().for_each(|step| follow(opinion, history, step, found));
        }
        found.par_extend(next.into_par_iter().flat_map_iter(|step| {
            let mut found = Vec::new();
            follow(&mut Opinion::new(self.net), &mut history.clone(), step, &mut found);
            found
        }));
    }

    /// The table's likeliest move, if the first of the net's `ranking` loses too much against it.
    fn mistake(
        &self,
        node: Node<'_>,
        location: &Location<'_>,
        stakes: &[Stake],
        hand: TileSet,
        ranking: &[Move],
    ) -> Option<Mistake> {
        let set = location.set(hand)?;
        let stake = &stakes[stakes.binary_search_by_key(&set.number(), |stake| stake.set).ok()?];
        let chances = location.chances(&set);
        let likeliest = (0..set.moves.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b]))?;
        let loss = stake.loss(set.moves.iter().position(|&kept| kept == ranking[0])?) - stake.loss(likeliest);
        let rank = ranking.iter().position(|&ranked| ranked == set.moves[likeliest])? as u8;
        (loss >= self.least).then(|| {
            let node_key = Key::of(node.history.iter().copied());
            Mistake {
                correction: Correction { node: node_key, set: Correction::set_of(node.line, hand), rank },
                loss,
            }
        })
    }
}
