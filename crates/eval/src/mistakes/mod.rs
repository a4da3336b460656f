//! Finding the mistakes in a finished game.
//!
//! The game is gone through backward. With nothing hidden, the move that was played is valued by what came of it, which
//! lies beyond any search's horizon. With hidden states, a move is judged only by what its seat knew. Either way, a
//! mistake counts only when searches that know nothing of the first find it too. No seed enters, so the same game
//! always has the same mistakes.

mod walk;

use parlour_core::{Error, Game, Player, Playing, Result, Seat};
use serde::{Deserialize, Serialize};
use walk::{Choice, Judge, Walk, Worth, best_first};

/// The least loss that counts.
const MIN_LOSS: f32 = 0.2;
/// The same with hidden states, where luck keeps values closer together.
const MIN_HIDDEN_LOSS: f32 = 0.1;
/// With hindsight, a smaller loss counts if its side is in trouble from then to the end. Strong players lose so.
const MIN_LASTING_LOSS: f32 = 0.1;
/// A side is in trouble at this value or below.
const TROUBLE: f32 = -0.15;
/// A mistake that loses this much is marked `??` instead of `?`.
const BLUNDER: f32 = 0.6;
/// A move that keeps this much is still winning, however much faster another would be.
const STILL_WINNING: f32 = 0.75;
/// With hindsight, a mistake is confirmed by going through so many plies of both moves' lines.
const CONFIRMING_PLIES: usize = 10;
/// Without it, by so many more searches of the position.
const CONFIRMING_SEARCHES: u64 = 4;

/// A move that gave something away. Values are for its seat, from -1, a sure loss, to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mistake {
    /// Its place in the game, from 1.
    pub ply: usize,
    /// The seat that made it.
    pub seat: Seat,
    /// The move.
    #[serde(rename = "move")]
    pub played: String,
    /// A better one.
    pub best: String,
    /// The value of the better move, less that of this one.
    pub loss: f32,
    /// The value after this move.
    pub value: f32,
    /// The moves that are expected from the better one on.
    pub line: Vec<String>,
}

impl Mistake {
    /// `?`, or `??` for a blunder.
    pub fn mark(&self) -> &'static str {
        Self::mark_for(self.loss)
    }

    /// The [mark](Self::mark) of a mistake with this `loss`.
    pub fn mark_for(loss: f32) -> &'static str {
        if loss >= BLUNDER { "??" } else { "?" }
    }
}

/// What a [`Review`] finds in one position.
#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    /// The number of moves before it.
    pub ply: usize,
    /// For the side of seat 0, if the value for the seat to move tells that.
    pub value: Option<f32>,
    /// The moves that have a value, best first. A forced move is not searched, and is not listed.
    pub choices: Vec<Choice<String>>,
    /// The move that was played here, if it was one.
    pub mistake: Option<Mistake>,
}

/// Judges the positions of a game, from the last to the first.
pub struct Review<G: Game> {
    walk: Walk<G>,
    judge: Judge<G>,
    /// Confirms mistakes, and shares no memory with the other.
    second_judge: Judge<G>,
    /// The one seat whose moves are judged, if not all are.
    only_seat: Option<Seat>,
    is_begun: bool,
    /// With hindsight, the worth of the position that was judged last.
    later: Option<Worth<G::Move>>,
    /// For each of two sides, the most that any position judged so far is worth.
    later_peaks: [f32; 2],
}

/// The values of the move that was played and of a better one.
#[derive(Clone, Copy)]
struct Comparison {
    played: f32,
    better: f32,
}

impl Comparison {
    fn loss(self) -> f32 {
        self.better - self.played
    }

    fn is_mistake(self, min_loss: f32) -> bool {
        self.loss() >= min_loss && self.played < STILL_WINNING
    }

    fn mean(all: &[Self]) -> Self {
        let mean = |value: fn(&Self) -> f32| all.iter().map(value).sum::<f32>() / all.len() as f32;
        Self { played: mean(|each| each.played), better: mean(|each| each.better) }
    }
}

impl<G: Game> Review<G> {
    /// A review by `player`, which must give its moves values. Each of the game's `parts` starts where the last one ended.
    pub fn new(game: &G, parts: &[Playing<G>], player: &Player<G>) -> Result<Self> {
        let agent = player.agent();
        if game.has_hidden_information() && agent.sees_all() {
            return Err(Error::usage(
                "a move is judged by what its seat knew, and this agent sees every hand",
            ));
        }
        Ok(Self {
            walk: Walk::to_end(game, parts),
            judge: Judge::new(agent),
            second_judge: Judge::new(player.agent()),
            only_seat: None,
            is_begun: false,
            later: None,
            later_peaks: [-1.0; 2],
        })
    }

    /// The same review of a game with hidden states, in which only the moves of `seat` are searched.
    #[must_use]
    pub fn only_of(self, seat: Seat) -> Self {
        Self { only_seat: Some(seat), ..self }
    }

    fn judge_end(&mut self) -> Result<Judgement> {
        if !self.walk.game.has_hidden_information() && self.walk.game.sides() == 2 {
            self.later = Some(self.walk.play_out(&mut self.judge, 1)?);
        }
        let (game, state) = (&self.walk.game, self.walk.state());
        let by_rules = game.outcome(state).map(|outcome| game.scaled_payoff(state, outcome, 0));
        let judgement = self.judgement(&[], None);
        Ok(Judgement { value: by_rules.or(judgement.value), ..judgement })
    }

    /// Judges the present position, in which `played` was chosen.
    fn judge(&mut self, played: G::Move) -> Result<Judgement> {
        let (game, seat) = (&self.walk.game, self.walk.to_move());
        let mut min_loss = if game.has_hidden_information() { MIN_HIDDEN_LOSS } else { MIN_LOSS };
        let in_hindsight = self.later.as_ref().map(|later| later.reached_by(game, seat, played));
        if let Some(later) = &self.later {
            self.later_peaks = [0, 1].map(|side| self.later_peaks[side].max(later.to(game, side)));
            if self.later_peaks[game.side(seat)] <= TROUBLE {
                min_loss = MIN_LASTING_LOSS;
            }
        }
        if self.walk.moves().len() == 1 || self.only_seat.is_some_and(|only| only != seat) {
            self.later = in_hindsight.map(|forced| Worth::of(seat, &forced));
            return Ok(self.judgement(&[], None));
        }
        let mut choices;
        if let Some(known) = in_hindsight {
            choices = self.walk.weigh_against(&mut self.judge, known, min_loss)?;
            self.later = Some(Worth::of(seat, &choices[0]));
        } else {
            // What it remembers of another seat's turn would tell of that seat's hand.
            self.judge.start_afresh(self.walk.ply(), 0);
            choices = self.walk.weigh(&mut self.judge)?;
            best_first(&mut choices);
        }
        let mistake = self.find_mistake(&mut choices, played, min_loss)?;
        Ok(self.judgement(&choices, mistake))
    }

    /// Every search must find at least half of `min_loss`, and all together the whole of it. The two moves' values among
    /// the `choices` become their means.
    fn find_mistake(
        &mut self,
        choices: &mut [Choice<G::Move>],
        played: G::Move,
        min_loss: f32,
    ) -> Result<Option<Mistake>> {
        // An agent that never neglects a capture has no value for a move that does.
        let Some(place) = choices.iter().position(|choice| choice.line[0] == played) else { return Ok(None) };
        let first = Comparison { played: choices[place].value, better: choices[0].value };
        if !first.is_mistake(min_loss) {
            return Ok(None);
        }
        let mut found = self.compare_again(&choices[place].line, &choices[0].line)?;
        let is_confirmed = !found.is_empty() && found.iter().all(|each| each.loss() >= min_loss / 2.0);
        found.push(first);
        let mean = Comparison::mean(&found);
        choices[place].value = mean.played;
        choices[0].value = mean.better;
        let mistake = (is_confirmed && mean.is_mistake(min_loss)).then(|| Mistake {
            ply: self.walk.ply() + 1,
            seat: self.walk.to_move(),
            played: played.to_string(),
            best: choices[0].line[0].to_string(),
            loss: mean.loss(),
            value: mean.played,
            line: written(&choices[0].line),
        });
        best_first(choices);
        Ok(mistake)
    }

    /// What the second judge makes of the first moves of two lines.
    fn compare_again(&mut self, played: &[G::Move], better: &[G::Move]) -> Result<Vec<Comparison>> {
        let Self { walk, second_judge: judge, .. } = self;
        if self.later.is_some() {
            judge.start_afresh(walk.ply(), 1);
            let mut value = |line: &[G::Move]| {
                let line = &line[..line.len().min(CONFIRMING_PLIES)];
                walk.value_along(judge, line, MIN_LASTING_LOSS).map(|choice| choice.value)
            };
            return Ok(vec![Comparison { played: value(played)?, better: value(better)? }]);
        }
        let mut found = Vec::new();
        for round in 1..=CONFIRMING_SEARCHES {
            judge.start_afresh(walk.ply(), round);
            let choices = walk.weigh(judge)?;
            let value =
                |line: &[G::Move]| Some(choices.iter().find(|choice| choice.line[0] == line[0])?.value);
            found.extend(
                value(played).zip(value(better)).map(|(played, better)| Comparison { played, better }),
            );
        }
        Ok(found)
    }

    fn judgement(&self, choices: &[Choice<G::Move>], mistake: Option<Mistake>) -> Judgement {
        let (game, seat) = (&self.walk.game, self.walk.to_move());
        let worth = self.later.clone().or_else(|| Some(Worth::of(seat, choices.first()?)));
        // Among three sides, what one loses is not another's gain.
        let worth = worth.filter(|_| game.sides() == 2 || game.side(seat) == 0);
        let as_text = |choice: &Choice<G::Move>| Choice { value: choice.value, line: written(&choice.line) };
        Judgement {
            ply: self.walk.ply(),
            value: worth.map(|worth| worth.to(game, 0)),
            choices: choices.iter().map(as_text).collect(),
            mistake,
        }
    }
}

impl<G: Game> Iterator for Review<G> {
    type Item = Result<Judgement>;

    fn next(&mut self) -> Option<Self::Item> {
        match std::mem::replace(&mut self.is_begun, true) {
            false => Some(self.judge_end()),
            true => self.walk.take_back().map(|played| self.judge(played)),
        }
    }
}

fn written(line: &[impl ToString]) -> Vec<String> {
    line.iter().map(ToString::to_string).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use parlour_core::draughts::{Draughts, Move, State};
    use parlour_core::random::Rng;
    use parlour_core::{Agent, Analysis, Opinion, Turn};

    use super::*;

    const GAME: &str = "9-13 24-20 5-9 28-24";

    /// Gives Black these values after each move of the game. Any other move leaves the value as it was.
    struct Scripted([f32; 4]);

    impl Agent<Draughts> for Scripted {
        fn choose(&mut self, turn: &Turn<'_, Draughts>, _: &mut Rng) -> Result<Move> {
            Ok(turn.legal[0])
        }

        fn analyse(&mut self, turn: &Turn<'_, Draughts>, _: &mut Rng) -> Result<Analysis<Move>> {
            let opinion = |&choice| {
                let moves = written(&[turn.history, &[choice]].concat());
                let shared = GAME.split(' ').zip(&moves).take_while(|(played, own)| played == own).count();
                let for_black = shared.checked_sub(1).map_or(0.0, |last| self.0[last]);
                Opinion {
                    choice,
                    value: Some(if turn.seat == 0 { for_black } else { -for_black }),
                    visits: 1,
                }
            };
            Ok(Analysis { best: turn.legal[0], moves: turn.legal.iter().map(opinion).collect() })
        }
    }

    /// The first judge has the first of `scripts`, and the second the other.
    fn marked_plies(scripts: [[f32; 4]; 2]) -> Vec<usize> {
        let game = Draughts::English;
        let played = [Playing::after(&game, State::default(), GAME).unwrap()];
        let made = AtomicUsize::new(0);
        let player = Player::new("scripted", move || Scripted(scripts[made.fetch_add(1, Ordering::Relaxed)]));
        let review = Review::new(&game, &played, &player).unwrap();
        review.filter_map(|judgement| Some(judgement.unwrap().mistake?.ply)).collect()
    }

    #[test]
    fn a_small_loss_is_marked_only_if_its_side_never_recovers() {
        assert_eq!(marked_plies([[-0.17; 4]; 2]), [1]);
        assert_eq!(marked_plies([[-0.17, -0.17, -0.17, 0.0]; 2]), [0; 0]);
        assert_eq!(marked_plies([[-0.3, -0.3, -0.3, 0.0]; 2]), [4, 1]);
    }

    #[test]
    fn a_loss_that_the_second_judge_does_not_find_is_not_marked() {
        assert_eq!(marked_plies([[-0.7; 4], [-0.4; 4]]), [1]);
        assert_eq!(marked_plies([[-0.7; 4], [-0.02; 4]]), [0; 0]);
    }
}
