//! The agents of draughts.

use parlour_alphabeta::{AlphaBeta, Classical, NetJudge};
use parlour_core::draughts::Draughts;
use parlour_core::{Budget, Context, Error, Player, Result, Spec};
use parlour_net::Net;

use crate::nets::NetOptions;
use crate::simple::{Preference, material};
use crate::{DRAUGHTS_AGENTS, Roster, options};

const DEEPEST: u32 = 60;

impl Roster for Draughts {
    const OWN_AGENTS: &[&str] = &DRAUGHTS_AGENTS;

    fn own_player(&self, name: &str, spec: &Spec, context: &Context) -> Result<Player<Self>> {
        match spec.name() {
            "greedy" => spec.allow(&[]).map(|()| Player::new(name, || Preference(material))),
            "alphabeta" => {
                spec.allow(&["depth", "ms"])?;
                let budget = options::budget(spec, "depth", 1..=DEEPEST)?.unwrap_or(Budget::Count(6));
                Ok(Player::new(name, move || AlphaBeta::new(Classical, budget)))
            }
            _ => net_player(self, name, spec, context),
        }
    }

    fn built_in_net(&self) -> Result<Net> {
        Err(Error::usage("there is no built-in net yet: give net:path=FILE"))
    }
}

fn net_player(game: &Draughts, name: &str, spec: &Spec, context: &Context) -> Result<Player<Draughts>> {
    let options = NetOptions::read(game, spec, &["search", "depth", "v"], context)?;
    let files = options.files.clone();
    let depth = spec.number("depth", 1..=DEEPEST)?.map(Budget::Count);
    let is_timed = matches!(options.budget, Budget::Time(_));
    let is_alphabeta = spec
        .choice("search", &[("tree", false), ("alphabeta", true)])?
        .unwrap_or(is_timed || depth.is_some());
    let variant = spec.number("v", 0..=1)?.unwrap_or(0);
    let player = match (is_alphabeta, depth, is_timed || spec.text("sims").is_some()) {
        (false, None, _) => Player::new(name, move || options.searcher()),
        (true, Some(_), false) | (true, None, true) if depth.is_some() || is_timed => {
            Player::new(name, move || {
                let mut a =
                    AlphaBeta::new(NetJudge::new(options.net.clone()), depth.unwrap_or(options.budget));
                a.variant = variant;
                a
            })
        }
        _ => {
            return Err(Error::usage(
                "net takes `sims` or `ms` with search=tree, and `depth` or `ms` with search=alphabeta",
            ));
        }
    };
    Ok(player.with_files(files))
}
