//! The agents of dominoes.

use parlour_core::dominoes::{Account, Dominoes, Ending, Move, State, Tile, TileSet};
use parlour_core::{Budget, Error, Game, Player, Result, Seat, Spec};
use parlour_jobs::Context;
use parlour_net::Net;
use parlour_openhand::{Open, Pimc};
use serde_json::{Map, Value};

use crate::simple::{Preference, doubles_first, heaviest};
use crate::{Known, Roster, Told, names, options};

impl Roster for Dominoes {
    fn own_agents(&self) -> &[&str] {
        &["greedy", "pimc", "open", "doubles", "equilibrium"]
    }

    fn opponents(&self) -> &[&str] {
        &["random", "greedy"]
    }

    fn annotator(&self) -> &str {
        "net:sims=20000"
    }

    fn clock_horizon(&self) -> u32 {
        3
    }

    fn can_repeat(&self) -> bool {
        false
    }

    fn own_player(&self, name: &str, spec: &Spec, context: &Context) -> Result<Option<Player<Self>>> {
        if let solver @ ("open" | "pimc") = spec.name() {
            self.require_block_for_wins(
                &format!("`{solver}`, which solves open hands,"),
                names::FOR_ANY_DOMINOES,
            )?;
        }
        Ok(Some(match spec.name() {
            "greedy" => spec.allow(&[]).map(|()| Player::new(name, || Preference(heaviest)))?,
            "doubles" => spec.allow(&[]).map(|()| Player::new(name, || Preference(doubles_first)))?,
            "open" => spec.allow(&[]).map(|()| Player::new(name, Open::default))?,
            "pimc" => {
                spec.allow(&["samples", "ms", "tc"])?;
                let budget = options::budget(self, spec, "samples", 1..=options::MAX_SIMS)?
                    .unwrap_or(Budget::Count(100));
                let stop = context.stop.clone();
                Player::new(name, move || Pimc::new(budget).stopped_by(stop.clone()))
            }
            "equilibrium" => crate::equilibrium::player(self, name, spec, context)?,
            "alphabeta" => return Err(names::does_not_play(self, "alphabeta")),
            _ => return Ok(None),
        }))
    }

    fn read_request(&self, request: &Map<String, Value>, history: &str) -> Result<Told<Self>> {
        let tiles = |key: &str| {
            let listed = request.get(key).and_then(Value::as_array);
            let listed = listed.ok_or_else(|| Error::usage(format!("the request has no `{key}`")))?;
            listed.iter().filter_map(Value::as_str).map(str::parse).collect::<Result<Vec<Tile>>>()
        };
        let mut dealt = TileSet::from_iter(tiles("hand")?);
        let drawn = if self.draws() { tiles("drawn")? } else { Vec::new() };
        let (mut moves, mut unnamed) = (self.split_moves(history), drawn.iter());
        let (movers, seat) = Account::movers(self, history);
        for (own, _) in moves.iter_mut().zip(movers).filter(|&(_, mover)| mover == seat) {
            let chosen: Move = own.parse()?;
            dealt |= chosen.tile().into_iter().collect();
            if let Some(tile) = (chosen == Move::Draw).then(|| unnamed.next()).flatten() {
                *own = format!("draw:{tile}");
            }
        }
        let dealt = dealt - drawn.iter().copied().collect();
        let Account { start, view, history } = Account::new(self, seat, dealt, &moves.join(" "))?;
        Ok(Told { start, view, history })
    }

    fn read_position(&self, typed: Option<&str>, _context: &Context) -> Result<State> {
        let needs = "dominoes needs a whole deal as its --position, such as 6-6,6-1/6-2,0-0; `analyse` also takes \
                     --hand, the tiles dealt to the seat that is to move, such as 6-6,6-2,5-4,4-1,3-3,3-0,2-0";
        self.read_start(typed.ok_or_else(|| Error::usage(needs))?)
    }

    fn playout_agent(&self) -> &'static str {
        let has_strategy =
            self.players() == 2 && self.hand_size() <= 7 && !self.draws() && !self.for_points();
        if has_strategy { "equilibrium" } else { "net:sims=0" }
    }

    fn read_hand(&self, hand: &str, moves: &str, seat: Option<Seat>) -> Result<(Seat, Known<Self>)> {
        let account = match seat {
            Some(seat) => Account::new(self, seat, hand.parse()?, moves)?,
            None => Account::of_any_seat(self, hand.parse()?, moves)?,
        };
        let ending = Ending::of(self, &account);
        let Account { start, view, history } = account;
        let (seat, line) = (view.seat(), view.line());
        let known = match ending {
            Some(ending) => {
                let note = self.early_block_note().filter(|_| line.is_blocked(self));
                Known::Over { verdict: ending.verdict(), note }
            }
            None if line.turn() == seat => Known::Turn { start, view, history, legal: view.moves(self) },
            None => Known::Waiting(line.turn()),
        };
        Ok((seat, known))
    }

    fn built_in_net(&self) -> Result<Net> {
        if *self == Self::default() {
            // The book's game has a better net of its own, which `equilibrium` plays too.
            let strategy = crate::equilibrium::built_in(self)?;
            return Ok(strategy.net().expect("seven tiles are played by a net").clone());
        }
        Net::from_bytes(include_bytes!("../nets/dominoes.safetensors"))
    }
}
