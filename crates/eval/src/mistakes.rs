//! Finding the mistakes in a finished game.
//!
//! The game is gone through backward. With nothing hidden, the move that was played is valued by what came of it, which
//! lies beyond any search's horizon. A move that looks better is then played out for a few turns as well, so that a
//! position that was lost already is not blamed on its last move. With hidden states, a move is judged only by what its
//! seat knew.

use parlour_core::random::Rng;
use parlour_core::{Agent, Error, Game, Playing, Result, Seat, Turn};
use serde::{Deserialize, Serialize};

/// The least loss that counts, with nothing hidden and with hidden states, where luck keeps values closer together.
const MIN_LOSS: [f32; 2] = [0.2, 0.1];
/// With hindsight, a smaller loss counts if its side is in trouble from then to the end. Strong players lose so.
const MIN_LASTING_LOSS: f32 = 0.1;
/// A side is in trouble at this value or below.
const TROUBLE: f32 = -0.15;
/// A mistake that loses this much is marked `??` instead of `?`.
const BLUNDER: f32 = 0.6;
/// A move that keeps this much is still winning, however much faster another would be.
const STILL_WINNING: f32 = 0.75;
/// The choices for which a better move is played out.
const TRIAL_TURNS: usize = 3;
/// The plies of the line that is given for a move that was played.
const MAX_LINE: usize = 24;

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
        if self.loss >= BLUNDER { "??" } else { "?" }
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

/// A move, with its value for the seat that makes it.
#[derive(Clone, Debug, Serialize)]
pub struct Choice<M> {
    value: f32,
    /// The moves that are expected, from this one on.
    line: Vec<M>,
    /// Whether it has been played out.
    #[serde(skip)]
    is_tried: bool,
}

/// Judges the positions of a game, from the last to the first.
pub struct Review<G: Game> {
    game: G,
    agent: Box<dyn Agent<G>>,
    rng: Rng,
    /// The moves to the position that is being looked at, and the state before and after each.
    history: Vec<G::Move>,
    states: Vec<G::State>,
    /// The plies at which the parts of the game begin.
    origins: Vec<usize>,
    is_begun: bool,
    /// With hindsight, the position that was judged last: its worth, and the best line from it.
    later: Option<(Worth, Vec<G::Move>)>,
    /// For each of two sides, the most that any position judged so far is worth.
    later_peaks: [f32; 2],
}

impl<G: Game> Review<G> {
    /// A review by `agent`, which must give its moves values. Each of the game's `parts` starts where the last one ended.
    pub fn new(game: &G, parts: &[Playing<G>], agent: Box<dyn Agent<G>>, rng: Rng) -> Result<Self> {
        if game.has_hidden_information() && agent.sees_all() {
            return Err(Error::usage(
                "a move is judged by what its seat knew, and this agent sees every hand",
            ));
        }
        let (history, states, origins) = Default::default();
        let mut review = Self {
            game: game.clone(),
            agent,
            rng,
            history,
            states,
            origins,
            is_begun: false,
            later: None,
            later_peaks: [-1.0; 2],
        };
        for part in parts {
            review.states.splice(review.history.len().., [part.start().clone()]);
            review.origins.push(review.history.len());
            part.history().iter().for_each(|&chosen| review.play(chosen));
        }
        Ok(review)
    }

    fn state(&self) -> &G::State {
        &self.states[self.history.len()]
    }

    fn play(&mut self, chosen: G::Move) {
        let mut state = self.state().clone();
        self.game.play(&mut state, chosen);
        self.states.push(state);
        self.history.push(chosen);
    }

    fn take_back(&mut self) -> Option<G::Move> {
        let chosen = self.history.pop()?;
        self.states.pop();
        self.origins.pop_if(|origin| *origin > self.history.len());
        Some(chosen)
    }

    fn judge_end(&mut self) -> Result<Judgement> {
        if !self.game.has_hidden_information() && self.game.sides() == 2 {
            self.later = Some(self.play_out(1)?);
        }
        let by_rules =
            self.game.outcome(self.state()).map(|outcome| self.game.scaled_payoff(self.state(), outcome, 0));
        let judgement = self.judgement(Vec::new(), None);
        Ok(Judgement { value: by_rules.or(judgement.value), ..judgement })
    }

    /// Judges the present position, in which `chosen` was played.
    fn judge(&mut self, chosen: G::Move) -> Result<Judgement> {
        if let Some((worth, line)) = &mut self.later {
            self.later_peaks = [0, 1].map(|side| self.later_peaks[side].max(worth.to(&self.game, side)));
            line.insert(0, chosen);
            line.truncate(MAX_LINE);
        }
        if self.game.moves(self.state()).len() == 1 {
            return Ok(self.judgement(Vec::new(), None));
        }
        let (seat, mut choices) = (self.game.to_move(self.state()), self.weigh()?);
        let searched =
            choices.iter().position(|choice| choice.line[0] == chosen).map(|place| choices.remove(place));
        let in_hindsight = self.later.take().map(|(worth, line)| Choice {
            value: worth.to(&self.game, seat),
            line,
            is_tried: true,
        });
        let has_hindsight = in_hindsight.is_some();
        // An agent that never neglects a capture has no value for a move that does.
        let Some(own) = in_hindsight.or(searched) else { return Ok(self.judgement(choices, None)) };
        let value = own.value;
        let is_lasting = has_hindsight && self.later_peaks[self.game.side(seat)] <= TROUBLE;
        let min_loss = if is_lasting {
            MIN_LASTING_LOSS
        } else {
            MIN_LOSS[usize::from(self.game.has_hidden_information())]
        };
        let is_better = |other: f32| other - value >= min_loss && value < STILL_WINNING;
        choices.insert(0, own);
        loop {
            choices.sort_by(|a, b| b.value.total_cmp(&a.value));
            match &mut choices[0] {
                best if has_hindsight && is_better(best.value) && !best.is_tried => self.try_out(best)?,
                _ => break,
            }
        }
        let best = &choices[0];
        self.later = has_hindsight.then(|| (Worth { seat, value: best.value }, best.line.clone()));
        let mistake = is_better(best.value).then(|| Mistake {
            ply: self.history.len() + 1,
            seat,
            played: chosen.to_string(),
            best: best.line[0].to_string(),
            loss: best.value - value,
            value,
            line: written(&best.line),
        });
        Ok(self.judgement(choices, mistake))
    }

    fn judgement(&self, choices: Vec<Choice<G::Move>>, mistake: Option<Mistake>) -> Judgement {
        let (game, seat) = (&self.game, self.game.to_move(self.state()));
        let searched = choices.first().map(|best| Worth { seat, value: best.value });
        // Among three sides, what one loses is not another's gain.
        let worth = self.later.as_ref().map(|(worth, _)| *worth).or(searched);
        let value =
            worth.filter(|_| game.sides() == 2 || game.side(seat) == 0).map(|worth| worth.to(game, 0));
        let as_text = |Choice { value, line, is_tried }: Choice<G::Move>| Choice {
            value,
            line: written(&line),
            is_tried,
        };
        Judgement {
            ply: self.history.len(),
            value,
            choices: choices.into_iter().map(as_text).collect(),
            mistake,
        }
    }

    /// The moves that the agent has a value for, with its own choice first. There is at least one.
    fn weigh(&mut self) -> Result<Vec<Choice<G::Move>>> {
        let Self { game, agent, rng, history, states, origins, .. } = self;
        let origin = origins[origins.len() - 1];
        let (state, mut legal) = (&states[history.len()], Vec::new());
        let seat = game.to_move(state);
        game.legal_moves(state, &mut legal);
        let (view, start) = (game.view(state, seat), game.view(&states[origin], seat));
        let turn =
            Turn { game, seat, view: &view, start: &start, history: &history[origin..], legal: &legal };
        let mut analysis = agent.analyse(&turn, rng)?;
        analysis.moves.sort_by_key(|opinion| opinion.choice != analysis.best);
        let valued = analysis.moves.iter().filter_map(|opinion| Some((opinion.choice, opinion.value?)));
        let choices: Vec<_> = valued
            .map(|(first, value)| Choice { value, line: agent.line(&turn, first), is_tried: false })
            .collect();
        let no_values = || {
            Error::usage(
                "this agent gives its moves no values, so it cannot judge any; use one that searches",
            )
        };
        Some(choices).filter(|choices| !choices.is_empty()).ok_or_else(no_values)
    }

    fn try_out(&mut self, choice: &mut Choice<G::Move>) -> Result<()> {
        let seat = self.game.to_move(self.state());
        (choice.value, choice.line) = self.follow(seat, choice.line[0], TRIAL_TURNS)?;
        choice.is_tried = true;
        Ok(())
    }

    /// The value of the move `first` for `seat`, and its line, when it is played out.
    fn follow(&mut self, seat: Seat, first: G::Move, turns: usize) -> Result<(f32, Vec<G::Move>)> {
        self.play(first);
        let found = self.play_out(turns);
        self.take_back();
        found.map(|(worth, line)| (worth.to(&self.game, seat), [vec![first], line].concat()))
    }

    /// What the position is worth, and the line from it, when the agent's choices are followed for so many `turns`.
    fn play_out(&mut self, turns: usize) -> Result<(Worth, Vec<G::Move>)> {
        let seat = self.game.to_move(self.state());
        let (value, line) = match (self.game.outcome(self.state()), &self.game.moves(self.state())[..]) {
            (Some(outcome), _) => (self.game.scaled_payoff(self.state(), outcome, seat), Vec::new()),
            (None, &[only]) => self.follow(seat, only, turns)?,
            _ => {
                let mut others = self.weigh()?;
                let Choice { value, line, .. } = others.remove(0);
                if turns <= 1 || value.abs() >= 1.0 {
                    return Ok((Worth { seat, value }, line));
                }
                let followed = self.follow(seat, line[0], turns - 1)?;
                let others = others.into_iter().map(|other| (other.value, other.line));
                others.fold(followed, |best, other| if other.0 > best.0 { other } else { best })
            }
        };
        Ok((Worth { seat, value }, line))
    }
}

impl<G: Game> Iterator for Review<G> {
    type Item = Result<Judgement>;

    fn next(&mut self) -> Option<Self::Item> {
        match std::mem::replace(&mut self.is_begun, true) {
            false => Some(self.judge_end()),
            true => self.take_back().map(|chosen| self.judge(chosen)),
        }
    }
}

fn written(line: &[impl ToString]) -> Vec<String> {
    line.iter().map(ToString::to_string).collect()
}

/// What a position is worth to one seat, in a game of two sides.
#[derive(Clone, Copy)]
struct Worth {
    seat: Seat,
    value: f32,
}

impl Worth {
    fn to(self, game: &impl Game, seat: Seat) -> f32 {
        if game.side(seat) == game.side(self.seat) { self.value } else { -self.value }
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::draughts::{Draughts, Move, State};
    use parlour_core::random::stream;
    use parlour_core::{Analysis, Opinion};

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

    fn marked_plies(values: [f32; 4]) -> Vec<usize> {
        let game = Draughts::English;
        let played = [Playing::after(&game, State::default(), GAME).unwrap()];
        let review = Review::new(&game, &played, Box::new(Scripted(values)), stream(0, 0, 0)).unwrap();
        review.filter_map(|judgement| Some(judgement.unwrap().mistake?.ply)).collect()
    }

    #[test]
    fn a_small_loss_is_marked_only_if_its_side_never_recovers() {
        assert_eq!(marked_plies([-0.17; 4]), [1]);
        assert_eq!(marked_plies([-0.17, -0.17, -0.17, 0.0]), [0; 0]);
        assert_eq!(marked_plies([-0.3, -0.3, -0.3, 0.0]), [4, 1]);
    }
}
