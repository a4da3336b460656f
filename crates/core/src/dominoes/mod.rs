//! Block dominoes for two to four players. Seat 0 always leads.

mod account;
mod deals;
mod encode;
mod notation;
mod options;
mod state;
mod tile;

use std::borrow::Cow;

use serde_json::{Map, Value};

pub use account::Account;
pub use deals::Deals;
pub use options::{Dominoes, Lead};
pub use state::{Line, State, View};
pub use tile::{Move, Tile, TileSet};

use crate::bits::nth_one;
use crate::random::{Rng, below};
use crate::{Error, Game, MAX_SEATS, Outcome, Result, Seat, Turn, Verdict};

impl Dominoes {
    /// The start of a game with these hands, the leader's first, or the reason why they are no deal.
    pub fn deal(&self, hands: &[TileSet]) -> Result<State> {
        if hands.len() != self.players() || hands.iter().any(|hand| hand.len() != self.hand_size()) {
            let (players, size) = (self.players(), self.hand_size());
            return Err(Error::usage(format!("a deal of {self} is {players} hands of {size} tiles")));
        }
        let mut dealt = TileSet::EMPTY;
        for &hand in hands {
            if !(dealt & hand).is_empty() {
                return Err(Error::usage(format!("{} cannot be in two hands", dealt & hand)));
            }
            dealt |= hand;
        }
        if self.lead() == Lead::Double && dealt.highest_lead() != hands[0].highest_lead() {
            return Err(Error::usage("with lead=double, the first hand must hold the highest lead"));
        }
        Ok(self.opening(std::array::from_fn(|seat| hands.get(seat).copied().unwrap_or_default())))
    }

    /// How a blocked game ends if these hands are left.
    #[inline]
    pub fn blocked_outcome(&self, hands: &[TileSet; MAX_SEATS]) -> Outcome {
        let mut pips = [u32::MAX; MAX_SEATS];
        for (seat, hand) in hands.iter().enumerate().take(self.players()) {
            let side = &mut pips[self.side(seat)];
            *side = if self.team_count() && seat >= 2 { *side + hand.pips() } else { hand.pips().min(*side) };
        }
        let fewest = pips.into_iter().fold(u32::MAX, u32::min);
        let tied = pips.iter().filter(|&&side| side == fewest).count() > 1;
        let best = if tied { Verdict::Draw } else { Verdict::Win };
        Outcome::from_fn(|seat| if pips[self.side(seat)] == fewest { best } else { Verdict::Loss })
    }

    #[inline]
    fn opening(&self, hands: [TileSet; MAX_SEATS]) -> State {
        State { hands, shown: TileSet::EMPTY, line: Line::new(self) }
    }
}

impl Game for Dominoes {
    type State = State;
    type View = View;
    type Move = Move;

    const HIDDEN: bool = true;

    #[inline(always)]
    fn seats(&self) -> usize {
        self.players()
    }

    #[inline(always)]
    fn sides(&self) -> usize {
        if self.partners() { 2 } else { self.players() }
    }

    #[inline(always)]
    fn side(&self, seat: Seat) -> usize {
        if self.partners() { seat % 2 } else { seat }
    }

    fn start(&self, rng: &mut Rng) -> State {
        let mut tiles: [u8; 28] = std::array::from_fn(|index| index as u8);
        let (mut hands, mut left) = ([TileSet::EMPTY; MAX_SEATS], tiles.len());
        for hand in &mut hands[..self.players()] {
            for _ in 0..self.hand_size() {
                let drawn = below(rng, left);
                left -= 1;
                hand.0 |= 1 << tiles[drawn];
                tiles[drawn] = tiles[left];
            }
        }
        if self.lead() == Lead::Double {
            let rank = |&seat: &Seat| hands[seat].highest_lead().map(Tile::lead_rank);
            let leader = (0..self.players()).max_by_key(rank).unwrap_or(0);
            hands[..self.players()].rotate_left(leader);
        }
        self.opening(hands)
    }

    #[inline(always)]
    fn to_move(&self, state: &State) -> Seat {
        state.line.turn()
    }

    #[inline(always)]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        match state.line.gone_out(self) {
            Some(out) => Some(Outcome::from_fn(|seat| {
                if self.side(seat) == self.side(out) { Verdict::Win } else { Verdict::Loss }
            })),
            None => state.line.is_blocked(self).then(|| self.blocked_outcome(&state.hands)),
        }
    }

    #[inline(always)]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        state.line.each_move(self, state.hands[state.line.turn()], |found| moves.push(found));
    }

    #[inline(always)]
    fn play(&self, state: &mut State, chosen: Move) {
        if let Some(tile) = chosen.tile() {
            state.hands[state.line.turn()] -= tile.into();
        }
        state.line.play(self, chosen);
    }

    #[inline(always)]
    fn view<'a>(&self, state: &'a State, seat: Seat) -> Cow<'a, View> {
        Cow::Owned(state.view(seat, state.shown))
    }

    fn open_view<'a>(&self, state: &'a State, seat: Seat) -> Cow<'a, View> {
        Cow::Owned(state.view(seat, TileSet::ALL))
    }

    fn sampler(&self, view: &View) -> impl Fn(&mut Rng) -> State {
        let deals = Deals::new(self, view);
        move |rng| deals.sample(rng)
    }

    /// The hands with `/` between them, the leader's first.
    fn write_start(&self, state: &State) -> String {
        state.hands[..self.players()].iter().map(ToString::to_string).collect::<Vec<_>>().join("/")
    }

    fn read_start(&self, text: &str) -> Result<State> {
        self.deal(&text.split('/').map(str::parse).collect::<Result<Vec<_>>>()?)
    }

    fn rewind(&self, state: &State, _history: &[Move]) -> Option<State> {
        let hands = std::array::from_fn(|seat| state.hands[seat] | state.line.laid_by(seat));
        Some(State { shown: state.shown, ..self.opening(hands) })
    }

    fn read_move(&self, written: &str, legal: &[Move]) -> Result<Move> {
        notation::read_move(written, legal)
    }

    fn split_moves(&self, written: &str) -> Vec<String> {
        notation::split(written)
    }

    fn playout(&self, state: &State, rng: &mut Rng) -> Outcome {
        playout(self, *state, rng)
    }

    fn describe(&self, turn: &Turn<'_, Self>, request: &mut Map<String, Value>) {
        request.insert("hand".into(), turn.view.hand().names().into());
        request.insert("counts".into(), (0..self.players()).map(|seat| turn.view.line.count(seat)).collect());
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn playout(game: &Dominoes, mut state: State, rng: &mut Rng) -> Outcome {
    loop {
        if let Some(outcome) = game.outcome(&state) {
            return outcome;
        }
        let hand = state.hands[state.line.turn()];
        let mut pick = |choices: u64| nth_one(choices, below(rng, choices.count_ones() as usize)) as usize;
        let chosen = match state.line.ends() {
            Some(ends) => {
                let [first, second] = ends.map(|end| u64::from((hand & TileSet::suit(end)).0));
                match first | if ends[0] == ends[1] { 0 } else { second << 32 } {
                    0 => Move::Pass,
                    choices => {
                        let picked = pick(choices);
                        Move::against(ends[picked / 32], Tile::from_index(picked % 32))
                    }
                }
            }
            None => match (game.lead() == Lead::Double).then(|| hand.highest_lead()).flatten() {
                Some(lead) => Move::lead(lead),
                None => Move::lead(Tile::from_index(pick(hand.0.into()))),
            },
        };
        game.play(&mut state, chosen);
    }
}
