//! The agents of dominoes.

use parlour_core::dominoes::Dominoes;
use parlour_core::{Budget, Context, Player, Result, Spec};
use parlour_net::Net;
use parlour_openhand::{Open, Pimc};

use crate::ending::ExactEnding;
use crate::nets::NetOptions;
use crate::simple::{Preference, doubles_first, heaviest};
use crate::{DOMINOES_AGENTS, Roster, options};

impl Roster for Dominoes {
    const OWN_AGENTS: &[&str] = &DOMINOES_AGENTS;

    fn own_player(&self, name: &str, spec: &Spec, context: &Context) -> Result<Player<Self>> {
        match spec.name() {
            "greedy" => spec.allow(&[]).map(|()| Player::new(name, || Preference(heaviest))),
            "doubles" => spec.allow(&[]).map(|()| Player::new(name, || Preference(doubles_first))),
            "open" => spec.allow(&[]).map(|()| Player::new(name, Open::default)),
            "pimc" => {
                spec.allow(&["samples", "ms"])?;
                let budget =
                    options::budget(spec, "samples", 1..=options::MAX_SIMS)?.unwrap_or(Budget::Count(100));
                Ok(Player::new(name, move || Pimc::new(budget)))
            }
            _ => {
                let options = NetOptions::read(self, spec, &["exact"], context)?;
                let files = options.files.clone();
                let player = match spec.switch("exact")? {
                    Some(false) => Player::new(name, move || options.searcher()),
                    _ => Player::new(name, move || ExactEnding::new(options.searcher(), options.budget)),
                };
                Ok(player.with_files(files))
            }
        }
    }

    fn built_in_net(&self) -> Result<Net> {
        Net::from_bytes(match (self.players(), self.hand_size()) {
            (2, ..=5) => include_bytes!("../nets/dominoes-2x5.safetensors"),
            (2, _) => include_bytes!("../nets/dominoes-2x7.safetensors"),
            (3, ..=5) => include_bytes!("../nets/dominoes-3x5.safetensors"),
            (3, _) => include_bytes!("../nets/dominoes-3x7.safetensors"),
            (_, ..=5) => include_bytes!("../nets/dominoes-4x5.safetensors"),
            (_, _) => include_bytes!("../nets/dominoes-4x7.safetensors"),
        })
    }
}
