//! What a net does in the situations that a game singles out, as it learns.

use parlour_core::{Budget, Context, Encode, Game, Playing, Result, random};
use parlour_net::Net;
use parlour_report::{Axis, Cell, Estimate, Lines, Section, Table};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::SelfPlay;

/// Some situations, and the things that can be done in each.
pub struct Habits<G: Game> {
    /// Each situation's name, with the names of its choices.
    pub situations: &'static [(&'static str, &'static [&'static str])],
    /// The situation and the choice that a move is, if it is one.
    pub classify: Classifier<G>,
}

type Classifier<G> = fn(&<G as Game>::State, <G as Game>::Move) -> Option<(usize, usize)>;

/// How often a net did one thing in one situation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Habit {
    games: u64,
    situation: String,
    choice: String,
    times: u64,
    chances: u64,
}

impl<G: Encode> Habits<G> {
    /// Watches `net` in so many games against a random mover, which brings every situation about.
    pub(crate) fn watch(
        &self,
        selfplay: &SelfPlay<G>,
        net: &Net,
        games: u64,
        context: &Context,
    ) -> Result<Vec<Habit>> {
        let (game, player) =
            (&selfplay.game, net.player::<G>("net", Budget::Count(selfplay.settings.measure_sims)));
        let play = |number: u64| {
            context.check_stop()?;
            let (rng, mut agent) =
                (&mut random::stream(!selfplay.seed, number, net.origin.games), player.agent());
            let (mut playing, mut seen) = (Playing::new(game, game.start(rng)), Vec::new());
            while playing.outcome().is_none() {
                let mut chosen = playing.legal()[random::below(rng, playing.legal().len())];
                if playing.to_move() == number as usize % game.seats() {
                    chosen = playing.ask(&mut *agent, rng)?;
                    seen.extend((self.classify)(playing.state(), chosen));
                }
                playing.play(chosen);
            }
            Ok(seen)
        };
        let seen = (0..games).into_par_iter().map(play).collect::<Result<Vec<_>>>()?.concat();
        let mut habits = Vec::new();
        for (at, &(situation, choices)) in self.situations.iter().enumerate() {
            let chances = seen.iter().filter(|(met, _)| *met == at).count() as u64;
            for (made, &choice) in choices.iter().enumerate().filter(|_| chances > 0) {
                let times = seen.iter().filter(|&&event| event == (at, made)).count() as u64;
                habits.push(Habit {
                    games: net.origin.games,
                    situation: situation.into(),
                    choice: choice.into(),
                    times,
                    chances,
                });
            }
        }
        Ok(habits)
    }
}

/// Adds a plot for each situation, and a table of the last net's choices.
pub(crate) fn show(mut section: Section, habits: &[Habit]) -> Section {
    let Some(last) = habits.last() else { return section };
    let latest: Vec<_> = habits.iter().filter(|habit| habit.games == last.games).collect();
    let share =
        |habit: &Habit| Estimate::share(habit.times as f64 / habit.chances as f64, habit.chances as f64);
    let mut table = Table::new(
        "The final net's choices against a random mover",
        ["Situation", "Choice", "Times", "Of", "Share"],
    );
    for choices in latest.chunk_by(|a, b| a.situation == b.situation) {
        let mut plot = Lines::new(
            &choices[0].situation,
            Axis::log("Games of self-play"),
            Axis::percent("Share of its choices"),
        );
        for &habit in choices {
            let course =
                habits.iter().filter(|at| at.situation == habit.situation && at.choice == habit.choice);
            plot = plot.series(&habit.choice, course.map(|at| (at.games as f64, share(at))));
            let names = [&habit.situation, &habit.choice].map(|name| Cell::from(name.as_str()));
            table.row(names.into_iter().chain([
                Cell::count(habit.times),
                Cell::count(habit.chances),
                Cell::percent(share(habit)),
            ]));
        }
        section = section.plot(plot);
    }
    section.table(table)
}
