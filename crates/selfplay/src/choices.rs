//! What a net does in the situations that a game singles out, as it learns.

use std::ops::ControlFlow;

use parlour_agents::Roster;
use parlour_core::{Budget, Playing, Result, random};
use parlour_jobs::Context;
use parlour_net::Net;
use parlour_report::{Axis, Cell, Estimate, Lines, Section, Table};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::SelfPlay;

/// How often a net did one thing in one situation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChoiceCount {
    games: u64,
    situation: String,
    choice: String,
    times: u64,
    chances: u64,
}

/// Watches `net` in so many games against a random mover, which brings every situation about.
pub(crate) fn count<G: Roster>(
    selfplay: &SelfPlay<G>,
    net: &Net,
    games: u64,
    context: &Context,
) -> Result<Vec<ChoiceCount>> {
    let Some(situations) = selfplay.game.situations() else { return Ok(Vec::new()) };
    let game = &selfplay.game;
    let player = net.player::<G>("net", Budget::Count(selfplay.settings.measure_sims));
    let play = |number: u64| {
        context.check_stop()?;
        let rng = &mut random::stream(!selfplay.seed, number, net.origin.games);
        let mut agent = player.agent();
        let mut seen = Vec::new();
        let _: ControlFlow<(), _> = Playing::new(game, game.start(rng)).play_out(|playing| {
            let mut chosen = playing.legal()[random::below(rng, playing.legal().len())];
            if playing.to_move() == number as usize % game.seats() {
                chosen = playing.ask(&mut *agent, rng)?;
                seen.extend((situations.classify)(playing.state(), chosen));
            }
            Ok(ControlFlow::Continue(chosen))
        })?;
        Ok(seen)
    };
    let seen = (0..games).into_par_iter().map(play).collect::<Result<Vec<_>>>()?.concat();
    let mut counts = Vec::new();
    for (at, &(situation, choices)) in situations.names.iter().enumerate() {
        let chances = seen.iter().filter(|(met, _)| *met == at).count() as u64;
        for (made, &choice) in choices.iter().enumerate().filter(|_| chances > 0) {
            let times = seen.iter().filter(|&&event| event == (at, made)).count() as u64;
            counts.push(ChoiceCount {
                games: net.origin.games,
                situation: situation.into(),
                choice: choice.into(),
                times,
                chances,
            });
        }
    }
    Ok(counts)
}

/// Adds a plot for each situation, and a table of the last net's choices.
pub(crate) fn show(mut section: Section, counts: &[ChoiceCount]) -> Section {
    let Some(last) = counts.last() else { return section };
    let latest: Vec<_> = counts.iter().filter(|count| count.games == last.games).collect();
    let share = |count: &ChoiceCount| {
        Estimate::share(count.times as f64 / count.chances as f64, count.chances as f64)
    };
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
        for &count in choices {
            let course =
                counts.iter().filter(|at| at.situation == count.situation && at.choice == count.choice);
            plot = plot.series(&count.choice, course.map(|at| (at.games as f64, share(at))));
            let names = [&count.situation, &count.choice].map(|name| Cell::from(name.as_str()));
            table.row(names.into_iter().chain([
                Cell::count(count.times),
                Cell::count(count.chances),
                Cell::percent(share(count)),
            ]));
        }
        section = section.plot(plot);
    }
    section.table(table)
}
