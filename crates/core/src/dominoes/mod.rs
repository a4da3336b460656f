//! Dominoes for two to four players: the block game and the draw game, played for wins or for points. Seat 0 always leads.

mod account;
mod afterstates;
mod allotments;
mod boneyard;
mod clues;
mod deals;
mod encode;
mod ending;
mod notation;
mod options;
mod origins;
mod state;
mod tile;
mod words;

use std::borrow::Cow;

use serde_json::{Map, Value};

pub use account::{Account, Step};
pub use deals::Deals;
pub use ending::Ending;
pub use options::{Dominoes, Lead, Scoring};
pub use state::{Line, State, View};
pub use tile::{Move, Tile, TileSet};
pub use words::Role;

use boneyard::Boneyard;

use crate::bits::nth_one;
use crate::game::play_randomly;
use crate::random::{Rng, below};
use crate::{Error, Game, MAX_SEATS, Outcome, Result, Seat, Turn, Verdict};

impl Dominoes {
    /// The start of a game with these hands, the leader's first, or the reason why they are no deal. In the draw
    /// game the other tiles are the boneyard, the lowest first; [`read_start`](Game::read_start) takes any order.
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

    /// Reads the hands of a deal of the draw game, and then its boneyard.
    fn read_drawing_start(&self, written: &str) -> Result<State> {
        let parts: Vec<_> = written.split('/').collect();
        let (players, size) = (self.players(), self.boneyard_size());
        if parts.len() != players + 1 {
            return Err(Error::usage(format!(
                "a deal of {self} is {players} hands and then the {size} tiles of the boneyard in order, with / between them"
            )));
        }
        let state =
            self.deal(&parts[..players].iter().map(|hand| hand.parse()).collect::<Result<Vec<_>>>()?)?;
        let (given, undealt): (TileSet, TileSet) = (parts[players].parse()?, state.boneyard().collect());
        if !(given - undealt).is_empty() {
            return Err(Error::usage(format!(
                "{} cannot be both in a hand and in the boneyard",
                given - undealt
            )));
        } else if given != undealt {
            return Err(Error::usage(format!("the boneyard lacks {}", undealt - given)));
        }
        let order =
            notation::split(parts[players]).iter().map(|tile| tile.parse()).collect::<Result<Vec<_>>>()?;
        Ok(State { boneyard: Boneyard::of(order), ..state })
    }

    /// The points that the side of `winner` scores.
    fn points_won(&self, state: &State, winner: Seat) -> u32 {
        let own = (0..self.players()).filter(|&seat| self.side(seat) == self.side(winner));
        let own: u32 = own.map(|seat| state.hands[seat].pips()).sum();
        let all: u32 = state.hands.iter().map(|hand| hand.pips()).sum();
        match self.scoring() {
            Scoring::Win => 0,
            Scoring::Points => all.saturating_sub(2 * own),
            Scoring::Losers => all - own,
            Scoring::All => all,
        }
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
        let mut state =
            State { hands, shown: TileSet::EMPTY, line: Line::new(self), boneyard: Boneyard::default() };
        if self.draws() {
            state.boneyard =
                Boneyard::of(hands.into_iter().fold(TileSet::ALL, |rest, hand| rest - hand).iter());
        }
        state
    }
}

impl Game for Dominoes {
    type State = State;
    type View = View;
    type Move = Move;

    fn has_hidden_information(&self) -> bool {
        true
    }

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
        let mut state = self.opening(hands);
        if self.draws() {
            state.shuffle_boneyard(rng);
        }
        state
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

    fn payoff(&self, state: &State, seat: Seat) -> f64 {
        let Some(outcome) = self.outcome(state) else { return 0.0 };
        match (0..self.players()).find(|&seat| outcome.verdict(seat) == Verdict::Win) {
            _ if !self.for_points() => outcome.verdict(seat).value().into(),
            None => 0.0,
            Some(winner) if self.side(winner) == self.side(seat) => self.points_won(state, winner).into(),
            Some(winner) => 0.0 - f64::from(self.points_won(state, winner)) / (self.sides() - 1) as f64,
        }
    }

    /// Nets are trained on these scales, so they never change.
    #[inline(always)]
    fn payoff_scale(&self) -> Option<f32> {
        let opponents = if self.partners() { 2 } else { self.players() - 1 };
        let hands = match self.scoring() {
            Scoring::Win => return None,
            Scoring::Points => (self.sides() - 1) as f32,
            Scoring::Losers => opponents as f32,
            Scoring::All => 1.5 * opponents as f32,
        };
        Some(hands * if self.draws() { 40.0 } else { 20.0 })
    }

    #[inline(always)]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        state.line.each_move(self, state.hands[state.line.turn()], |found| moves.push(found));
    }

    #[inline(always)]
    fn play(&self, state: &mut State, chosen: Move) {
        if self.draws() { state.play_drawing(self, chosen) } else { state.play_block(self, chosen) }
    }

    #[inline(always)]
    fn view<'a>(&self, state: &'a State, seat: Seat) -> Cow<'a, View> {
        Cow::Owned(state.view(seat, state.shown))
    }

    fn open_view<'a>(&self, state: &'a State, seat: Seat) -> Cow<'a, View> {
        Cow::Owned(state.view(seat, TileSet::ALL))
    }

    /// The order in which the seat drew its tiles makes no difference to its play, so the hand stands for them.
    #[inline(always)]
    fn private_knowledge(&self, state: &State, seat: Seat) -> u64 {
        if self.draws() { state.hands[seat].0.into() } else { 0 }
    }

    fn sampler(&self, view: &View) -> impl Fn(&mut Rng) -> State {
        let deals = Deals::new(self, view);
        move |rng| deals.sample(rng)
    }

    /// The hands with `/` between them, the leader's first, and in the draw game then the boneyard in order.
    fn write_start(&self, state: &State) -> String {
        let boneyard = || state.boneyard().map(|tile| tile.to_string()).collect::<Vec<_>>().join(",");
        let hands = state.hands[..self.players()].iter().map(ToString::to_string);
        hands.chain(self.draws().then(boneyard)).collect::<Vec<_>>().join("/")
    }

    fn read_start(&self, text: &str) -> Result<State> {
        if self.draws() {
            return self.read_drawing_start(text);
        }
        self.deal(&text.split('/').map(str::parse).collect::<Result<Vec<_>>>()?)
    }

    fn rewind(&self, state: &State, _history: &[Move]) -> Option<State> {
        let undealt: TileSet = state.boneyard.tiles().collect();
        let hands = std::array::from_fn(|seat| (state.hands[seat] | state.line.laid_by(seat)) - undealt);
        Some(State { hands, shown: state.shown, line: Line::new(self), boneyard: state.boneyard.rewound() })
    }

    fn read_move(&self, written: &str, legal: &[Move]) -> Result<Move> {
        notation::read_move(written, legal).map_err(|error| match self.early_block_note() {
            Some(note) if legal.is_empty() => Error::usage(format!("{error}; {note}")),
            _ => error,
        })
    }

    fn split_moves(&self, written: &str) -> Vec<String> {
        notation::split(written)
    }

    fn playout(&self, state: &State, rng: &mut Rng) -> Outcome {
        if self.draws() { play_randomly(self, &mut { *state }, rng) } else { block_playout(self, state, rng) }
    }

    /// Law 7: after the first game, any tile may be led.
    fn later_in_series(&self) -> Option<Self> {
        Some(self.with_lead(Lead::Draw))
    }

    fn describe(&self, turn: &Turn<'_, Self>, request: &mut Map<String, Value>) {
        request.insert("hand".into(), turn.view.hand().names().into());
        request.insert("counts".into(), (0..self.players()).map(|seat| turn.view.line.count(seat)).collect());
        request.insert("ends".into(), turn.view.line.ends().into_iter().flatten().collect());
        if self.draws() {
            request.insert("boneyard".into(), turn.view.line.boneyard(self).into());
            request.insert("drawn".into(), turn.view.drawn().map(|tile| tile.to_string()).collect());
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn block_playout(game: &Dominoes, state: &State, rng: &mut Rng) -> Outcome {
    let mut state = State { boneyard: Boneyard::default(), ..*state };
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
        state.play_unobserved(game, chosen);
    }
}
