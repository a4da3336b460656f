//! Going through every deal, and every line that the agents may play in it.

use parlour_core::dominoes::{Account, Deals, Dominoes, Move, State, TileSet};
use parlour_core::random::{Rng, below, stream};
use parlour_core::{Error, Game, Player, Result, Spec, Turn, text};
use parlour_jobs::Context;
use parlour_openhand::{RandomPlay, Solver, hands_from};

use crate::dealing::choose;
use crate::sampling::{Agents, Seating, dealt};
use crate::tally::{Chances, Tally, certain};

/// The most work that is within reach, in plies played through agents: about a minute of one core.
const MAX_PLIES: f64 = 1.5e9;
/// What a ply of [`RandomPlay`] costs, and a position that the solver searches, in the same units.
const RANDOM_PLY: f64 = 0.08;
const SOLVER_NODE: f64 = 0.6;

/// How the chances in one deal are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// `open` plays every seat.
    Solve,
    /// `random` plays every seat.
    Random,
    /// The agents are asked for the chance of each move.
    Ask,
}

impl Method {
    pub fn of(seating: &Seating<Dominoes>) -> Self {
        let is = |player: &Player<_>, name| player.spec().parse().is_ok_and(|spec: Spec| spec.name() == name);
        // The quick methods count no points.
        let all_are =
            |name| !seating.game.for_points() && seating.players.iter().all(|player| is(player, name));
        [("open", Self::Solve), ("random", Self::Random)]
            .into_iter()
            .find(|&(name, _)| all_are(name))
            .map_or(Self::Ask, |found| found.1)
    }
}

/// The deals to go through, in units of work.
pub(crate) enum Listing {
    /// Those that fit what the seat knows. A unit is a deal.
    Fitting(Box<Account>, Deals),
    /// All. A unit is a hand of the seat.
    Hands(Vec<TileSet>),
}

impl Listing {
    /// Only for a question that is [within reach](check_reach).
    pub fn new(game: &Dominoes, account: Option<&Account>) -> Self {
        match account {
            Some(account) => Self::Fitting(Box::new(account.clone()), Deals::new(game, &account.view)),
            None => Self::Hands(hands_from(TileSet::ALL, game.hand_size()).collect()),
        }
    }

    pub fn units(&self) -> u64 {
        match self {
            Self::Fitting(_, deals) => deals.count(),
            Self::Hands(hands) => hands.len() as u64,
        }
    }

    /// Does one unit. Its key is the seat's hand as dealt.
    pub fn add(&self, unit: u64, walk: &mut Walk<'_>, tally: &mut Tally) -> Result<()> {
        let Seating { game, seat, .. } = walk.seating;
        match self {
            Self::Fitting(account, deals) => {
                let state = deals.nth(unit);
                let chances = walk.chances(state, &account.history)?;
                tally.at(account.start.hand().0).add(chances);
                // These agents tell their chances, so they draw no random number.
                let rng = &mut stream(0, unit, 0);
                walk.seating.weigh(&state, &account.history, chances, &mut walk.agents, rng, tally)?;
            }
            Self::Hands(hands) => {
                // Under law 7 there are hands that a seat cannot hold.
                let Ok(account) = Account::new(game, *seat, hands[unit as usize], "") else { return Ok(()) };
                let (deals, sums) = (Deals::new(game, &account.view), tally.at(hands[unit as usize].0));
                for index in 0..deals.count() {
                    sums.add(walk.chances(deals.nth(index), &[])?);
                }
            }
        }
        Ok(())
    }
}

/// One thread's way through the lines of a deal.
pub(crate) struct Walk<'a> {
    seating: &'a Seating<Dominoes>,
    context: &'a Context,
    method: Method,
    agents: Agents<Dominoes>,
    solver: Solver,
    random_play: RandomPlay,
    history: Vec<Move>,
    spare_lists: Vec<Vec<Move>>,
}

impl<'a> Walk<'a> {
    pub fn new(seating: &'a Seating<Dominoes>, context: &'a Context) -> Self {
        let (method, agents, solver) = (Method::of(seating), seating.agents(), Solver::default());
        let random_play = RandomPlay::new(&seating.game, seating.seat);
        Self {
            seating,
            context,
            method,
            agents,
            solver,
            random_play,
            history: Vec::new(),
            spare_lists: Vec::new(),
        }
    }

    /// The seat's chances from `state`, to which `history` led.
    fn chances(&mut self, state: State, history: &[Move]) -> Result<Chances> {
        let Seating { game, seat, .. } = self.seating;
        match self.method {
            Method::Solve => Ok(certain(self.solver.solve(game, &state).verdict(*seat), false, 0.0)),
            Method::Random => {
                let [win, draw, loss, blocked] = self.random_play.chances(&state);
                Ok([win, draw, loss, blocked, 0.0])
            }
            Method::Ask => {
                history.clone_into(&mut self.history);
                self.follow(state, &dealt(game, &state))
            }
        }
    }

    fn follow(&mut self, mut state: State, start: &State) -> Result<Chances> {
        let Seating { game, seat, .. } = self.seating;
        let mut legal = self.spare_lists.pop().unwrap_or_default();
        let chances = loop {
            if let Some(outcome) = game.outcome(&state) {
                break certain(
                    outcome.verdict(*seat),
                    state.line().is_blocked(game),
                    self.seating.points(&state),
                );
            }
            game.legal_moves(&state, &mut legal);
            if let [forced] = legal[..] {
                game.play(&mut state, forced);
                self.history.push(forced);
                continue;
            }
            self.context.check_stop()?;
            let (mut chances, plies) = (Chances::default(), self.history.len());
            let policy = self.policy(self.seating.role(game.to_move(&state)), &state, start, &legal)?;
            for (&chosen, chance) in legal.iter().zip(policy).filter(|&(_, chance)| chance > 0.0) {
                let mut child = state;
                game.play(&mut child, chosen);
                self.history.truncate(plies);
                self.history.push(chosen);
                let found = self.follow(child, start)?;
                chances.iter_mut().zip(found).for_each(|(sum, found)| *sum += chance * found);
            }
            break chances;
        };
        self.spare_lists.push(legal);
        Ok(chances)
    }

    /// The chance that the agent in `role` plays each of `legal`.
    fn policy(&mut self, role: usize, state: &State, start: &State, legal: &[Move]) -> Result<Vec<f64>> {
        let (game, agent, seat) = (&self.seating.game, &mut self.agents[role], state.line().turn());
        let sees_all = agent.sees_all();
        let [view, start] = [state, start]
            .map(|state| if sees_all { game.open_view(state, seat) } else { game.view(state, seat) });
        let turn = Turn { game, seat, view: &view, start: &start, history: &self.history, legal };
        agent.chances(&turn).ok_or_else(|| {
            let name = text::quote(self.seating.players[role].name());
            out_of_reach(&format!(
                "{name} cannot tell the chance of each of its moves, as open, greedy and random can"
            ))
        })
    }

    /// A guess at the work in one deal. For the lines that agents play, it is Knuth's: follow one line at
    /// random, and let each ply stand for as many as the choices before it multiply to.
    fn work(&mut self, mut state: State, history: &[Move], rng: &mut Rng) -> Result<f64> {
        let (game, before) = (&self.seating.game, self.solver.nodes());
        if self.agents.iter().any(|agent| agent.sees_all()) {
            self.solver.solve(game, &state);
        }
        let solving = (self.solver.nodes() - before) as f64 * SOLVER_NODE;
        if self.method == Method::Solve {
            return Ok(1.0 + solving);
        }
        let (start, mut lines, mut plies) = (dealt(game, &state), 1.0, 1.0);
        history.clone_into(&mut self.history);
        while game.outcome(&state).is_none() {
            let mut legal = game.moves(&state);
            let mut policy =
                self.policy(self.seating.role(game.to_move(&state)), &state, &start, &legal)?.into_iter();
            legal.retain(|_| policy.next().is_some_and(|chance| chance > 0.0));
            let Some(&chosen) = legal.get(below(rng, legal.len())) else { break };
            lines *= legal.len() as f64;
            plies += lines;
            game.play(&mut state, chosen);
            self.history.push(chosen);
        }
        // `open` solves again at each of its turns, though most of those are quick.
        Ok(if self.method == Method::Random { plies * RANDOM_PLY } else { plies + solving * plies.sqrt() })
    }
}

/// Refuses at once an agent that cannot be followed exactly, and more work than anyone would wait for.
pub(crate) fn check_reach(
    seating: &Seating<Dominoes>,
    account: Option<&Account>,
    context: &Context,
) -> Result<()> {
    const PROBES: u64 = 256;
    const MAX_PROBING_NODES: u64 = 3_000_000;
    let (game, size) = (&seating.game, seating.game.hand_size());
    if game.draws() {
        return Err(out_of_reach("with draw=yes, every order of the boneyard is another deal"));
    }
    let fitting = account.map(|account| Deals::new(game, &account.view));
    let history = account.map_or(&[][..], |account| &account.history);
    let all = || (0..game.players()).map(|seat| choose(28 - seat * size, size)).product::<u64>();
    let leaders = if game.lead() == parlour_core::dominoes::Lead::Double { game.players() as u64 } else { 1 };
    let deals = fitting.as_ref().map_or_else(|| all() / leaders, Deals::count);
    let (mut walk, rng, mut work, mut probes) = (Walk::new(seating, context), &mut stream(0, 0, 0), 0.0, 0);
    while probes < PROBES && walk.solver.nodes() < MAX_PROBING_NODES {
        let state = match &fitting {
            Some(deals) => deals.sample(rng),
            None => game.start(rng),
        };
        work += walk.work(state, history, rng)?;
        probes += 1;
    }
    if work / probes as f64 * deals as f64 <= MAX_PLIES {
        return Ok(());
    }
    let deals = if deals == 1 { "the one deal".into() } else { format!("{} deals", text::thousands(deals)) };
    Err(out_of_reach(&format!("there is too much play to follow in {deals}")))
}

pub(crate) fn out_of_reach(reason: &str) -> Error {
    Error::usage(format!(
        "exact odds are out of reach: {reason}; sample them with --games, such as --games 100000"
    ))
}
