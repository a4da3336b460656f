//! Games of self-play on other machines.

use std::ops::Range;

use parlour_core::{Context, Encode, Error, Result, Task};
use parlour_net::{Net, QuantisedNet, Samples};
use serde::{Deserialize, Serialize};

use crate::episode::join;
use crate::{SelfPlay, Settings, Tutor};

/// Some numbered games of self-play, with all that another machine needs to play them.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    game: String,
    settings: Settings,
    seed: u64,
    games: Range<u64>,
    net: Vec<u8>,
}

fn garbled(cause: postcard::Error) -> Error {
    Error::failure(format!(
        "a task of self-play is garbled; is parlour's version the same everywhere? ({cause})"
    ))
}

impl Batch {
    /// Reads the payload of a task.
    pub fn from_bytes(payload: &[u8]) -> Result<Self> {
        postcard::from_bytes(payload).map_err(garbled)
    }

    /// The name of its game.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// Plays the games, and returns the result of the task.
    pub fn play<G: Encode>(self, game: &G, tutor: Option<Tutor<G>>, context: &Context) -> Result<Vec<u8>> {
        let net = Net::from_bytes(&self.net)?;
        net.check_game(game)?;
        let selfplay = SelfPlay { tutor, ..SelfPlay::new(game, self.settings, self.seed) };
        let played = selfplay.play(&QuantisedNet::new(&net), self.games, context)?;
        postcard::to_stdvec(&played).map_err(garbled)
    }
}

/// Plays the games on the cluster if there is one. Tables and rivals live on this machine, and keep the games here.
pub(crate) fn play<G: Encode>(
    selfplay: &SelfPlay<G>,
    net: &Net,
    games: Range<u64>,
    context: &Context,
) -> Result<(Samples, u64)> {
    let can_travel = selfplay.oracle.is_none() && selfplay.rival.is_none() && !games.is_empty();
    let Some(cluster) = context.cluster.as_ref().filter(|_| can_travel) else {
        return selfplay.play(&QuantisedNet::new(net), games, context);
    };
    let size = (games.end - games.start).div_ceil(cluster.slots().max(1) as u64);
    let (game, settings) = (selfplay.game.to_string(), selfplay.settings.clone());
    let mut batch = Batch { game, settings, seed: selfplay.seed, games: 0..0, net: net.to_bytes() };
    let task = |first: u64| {
        batch.games = first..(first + size).min(games.end);
        Ok(Task {
            kind: "train".into(),
            payload: postcard::to_stdvec(&batch).map_err(garbled)?,
            files: [].into(),
        })
    };
    let results = cluster.run(games.clone().step_by(size as usize).map(task).collect::<Result<_>>()?)?;
    let parts = results.iter().map(|bytes| postcard::from_bytes(bytes).map_err(garbled));
    Ok(join(&parts.collect::<Result<Vec<_>>>()?))
}
