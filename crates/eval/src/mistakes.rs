//! Finding the mistakes in a finished game.
//!
//! The game is gone through backward. With nothing hidden, the move that was played is valued by what came of it, which
//! lies beyond any search's horizon. A move that looks better is then played out for a few turns as well, so that a
//! position that was lost already is not blamed on its last move. With hidden states, a move is judged only by what its
//! seat knew.

use parlour_core::random::Rng;
use parlour_core::{Agent, Error, Game, Playing, Result, Seat};
use serde::{Deserialize, Serialize};

/// The least loss that counts, with nothing hidden and with hidden states, where luck keeps values closer together.
const MIN_LOSS: [f32; 2] = [0.2, 0.1];
/// A move that keeps this much is still winning, however much faster another would be.
const STILL_WINNING: f32 = 0.75;
/// The choices for which a better move is played out.
const TRIAL_TURNS: usize = 3;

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

/// The mistakes that `agent` finds in the moves of `played`, in order. The agent must give its moves values.
pub fn find_mistakes<G: Game>(
    game: &G,
    played: &Playing<G>,
    agent: &mut dyn Agent<G>,
    rng: &mut Rng,
) -> Result<Vec<Mistake>> {
    if G::HIDDEN && agent.sees_all() {
        return Err(Error::usage("a move is judged by what its seat knew, and this agent sees every hand"));
    }
    agent.reset();
    let (mut critic, mut mistakes) = (Critic { game, agent, rng }, Vec::new());
    let has_hindsight = !G::HIDDEN && game.sides() == 2;
    let mut later =
        has_hindsight.then(|| critic.play_out(played.clone(), 1)).transpose()?.map(|(worth, _)| worth);
    for (index, &chosen) in played.history().iter().enumerate().rev() {
        let mut before = Playing::new(game, played.start().clone());
        played.history()[..index].iter().for_each(|&earlier| before.play(earlier));
        if before.legal().len() == 1 {
            continue;
        }
        let (seat, mut choices) = (before.to_move(), critic.weigh(&before)?);
        let own = choices
            .iter()
            .position(|choice| choice.line[0] == chosen)
            .map(|place| choices.swap_remove(place).value);
        // An agent that never neglects a capture has no value for a move that does.
        let Some(value) = later.map(|worth| worth.to(game, seat)).or(own) else { continue };
        let is_better =
            |other: f32| other - value >= MIN_LOSS[usize::from(G::HIDDEN)] && value < STILL_WINNING;
        let best = loop {
            match choices.iter_mut().max_by(|a, b| a.value.total_cmp(&b.value)) {
                Some(best) if has_hindsight && is_better(best.value) && !best.is_tried => {
                    critic.try_out(&before, best)?
                }
                best => break best,
            }
        };
        later =
            later.map(|_| Worth { seat, value: best.as_ref().map_or(value, |best| best.value.max(value)) });
        if let Some(best) = best.filter(|best| is_better(best.value)) {
            let line: Vec<_> = best.line.iter().map(ToString::to_string).collect();
            let (played, loss) = (chosen.to_string(), best.value - value);
            mistakes.push(Mistake { ply: index + 1, seat, played, best: line[0].clone(), loss, value, line });
        }
    }
    mistakes.reverse();
    Ok(mistakes)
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

struct Choice<M> {
    value: f32,
    line: Vec<M>,
    /// Whether it has been played out.
    is_tried: bool,
}

struct Critic<'a, G: Game> {
    game: &'a G,
    agent: &'a mut dyn Agent<G>,
    rng: &'a mut Rng,
}

impl<G: Game> Critic<'_, G> {
    /// The moves that the agent has a value for, with its own choice first. There is at least one.
    fn weigh(&mut self, playing: &Playing<G>) -> Result<Vec<Choice<G::Move>>> {
        playing.with_turn(false, |turn| {
            let mut analysis = self.agent.analyse(turn, self.rng)?;
            analysis.moves.sort_by_key(|opinion| opinion.choice != analysis.best);
            let valued = analysis.moves.iter().filter_map(|opinion| Some((opinion.choice, opinion.value?)));
            let choices: Vec<_> = valued
                .map(|(first, value)| Choice { value, line: self.agent.line(turn, first), is_tried: false })
                .collect();
            let no_values = || {
                Error::usage(
                    "this agent gives its moves no values, so it cannot judge any; use one that searches",
                )
            };
            Some(choices).filter(|choices| !choices.is_empty()).ok_or_else(no_values)
        })
    }

    fn try_out(&mut self, before: &Playing<G>, choice: &mut Choice<G::Move>) -> Result<()> {
        let mut after = before.clone();
        after.play(choice.line[0]);
        let (worth, line) = self.play_out(after, TRIAL_TURNS)?;
        choice.line.splice(1.., line);
        (choice.value, choice.is_tried) = (worth.to(self.game, before.to_move()), true);
        Ok(())
    }

    /// What a position is worth, and the line from it, when the agent's choices are followed for so many `turns`.
    fn play_out(&mut self, mut playing: Playing<G>, turns: usize) -> Result<(Worth, Vec<G::Move>)> {
        let seat = playing.to_move();
        let (first, others) = match (playing.outcome(), playing.legal()) {
            (Some(outcome), _) => {
                return Ok((
                    Worth { seat, value: self.game.scaled_payoff(playing.state(), outcome, seat) },
                    Vec::new(),
                ));
            }
            (None, &[only]) => (only, None),
            _ => {
                let mut choices = self.weigh(&playing)?;
                let Choice { value, line, .. } = choices.remove(0);
                if turns <= 1 || value.abs() >= 1.0 {
                    return Ok((Worth { seat, value }, line));
                }
                (line[0], Some(choices))
            }
        };
        playing.play(first);
        let (worth, line) = self.play_out(playing, turns - usize::from(others.is_some()))?;
        let followed = (worth.to(self.game, seat), [vec![first], line].concat());
        let others = others.into_iter().flatten().map(|other| (other.value, other.line));
        let (value, line) = others.fold(followed, |best, other| if other.0 > best.0 { other } else { best });
        Ok((Worth { seat, value }, line))
    }
}
