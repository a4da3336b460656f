//! What a job's result depends on besides its spec: files, and how its agents play.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parlour_core::random::{below, mix, stream};
use parlour_core::{Agent, Error, Game, Player, Playing, Result, Spec};
use sha2::{Digest, Sha256};

use super::likeness::{self, Likeness};
use crate::{Context, Stop};

/// Where an agent's moves come from, which decides how it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// This program: its spec, its files and the release decide its moves.
    BuiltIn,
    /// This program, and the speed of the machine.
    Timed,
    /// An engine, or a function or a net of the calling program.
    Outside,
}

impl Origin {
    /// That of `player`.
    pub fn of<G: Game>(player: &Player<G>, context: &Context) -> Self {
        let spec = player.spec().parse::<Spec>().ok();
        if context.is_host_agent(player.spec()) || spec.as_ref().is_some_and(|spec| spec.name() == "engine") {
            Self::Outside
        } else if player.time_control().is_some() || spec.is_some_and(|spec| spec.text("ms").is_some()) {
            Self::Timed
        } else {
            Self::BuiltIn
        }
    }
}

/// The files that a job reads and the agents that it asks, whatever their game.
#[derive(Clone, Default)]
pub struct Sources {
    /// Files such as weights and openings, which another machine can be sent.
    pub files: Vec<PathBuf>,
    /// Programs and folders of tables, of which each machine has its own.
    pub local_files: Vec<PathBuf>,
    pub(super) agents: Vec<Arc<dyn Witness>>,
    /// The fingerprints of the games that are [scripts](Game::script_fingerprint), by name.
    pub(super) scripts: BTreeMap<String, String>,
}

impl Sources {
    /// A `game` and its `players`, with their files.
    pub fn of<'a, G: Game>(game: &G, players: impl IntoIterator<Item = &'a Player<G>>) -> Self {
        let mut sources = Self::default();
        sources.scripts.extend(game.script_fingerprint().map(|script| (game.to_string(), script.to_owned())));
        for player in players {
            sources.files.extend_from_slice(player.files());
            sources.local_files.extend_from_slice(player.local_files());
            sources.agents.push(Arc::new(Trial { game: game.clone(), player: player.clone() }));
        }
        sources
    }

    /// Whether a game of theirs is a [script](Game::script_fingerprint).
    pub fn have_script(&self) -> bool {
        !self.scripts.is_empty()
    }

    /// The same, and all of `others`.
    #[must_use]
    pub fn and(mut self, others: Self) -> Self {
        self.agents.extend(others.agents);
        self.scripts.extend(others.scripts);
        self.and_files(others.files).and_local_files(others.local_files)
    }

    /// The same, and some more files.
    #[must_use]
    pub fn and_files(mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.files.extend(files.into_iter().map(Into::into));
        self
    }

    /// The same, and some more local files.
    #[must_use]
    pub fn and_local_files(mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.local_files.extend(files.into_iter().map(Into::into));
        self
    }
}

/// A player of any game, which can show how it plays.
pub(super) trait Witness: Send + Sync {
    fn spec(&self) -> &str;
    fn name(&self) -> &str;
    fn is_outside(&self, context: &Context) -> bool;
    /// The fingerprint of its net, if that is in the calling program.
    fn net(&self) -> Option<Result<String>>;
    /// The digests of its first `count` trial games.
    fn play(&self, count: usize, context: &Context) -> Result<Vec<u64>>;
    fn compare(&self, stored: &[u64], context: &Context) -> Result<Likeness>;
}

/// Seeded games of a player against itself.
struct Trial<G: Game> {
    game: G,
    player: Player<G>,
}

impl<G: Game> Trial<G> {
    fn replayer(&self) -> impl FnMut(usize, &Stop<'_>) -> Result<u64> {
        let mut agent = self.player.agent();
        move |number, stop| self.digest(agent.as_mut(), number as u64, stop)
    }

    /// One move in four is made at random, so that the games differ and reach lopsided endings too.
    fn digest(&self, agent: &mut dyn Agent<G>, number: u64, stop: &Stop<'_>) -> Result<u64> {
        let [mut lots, mut for_agent] = [0, 1].map(|purpose| stream(0, number, purpose));
        let mut playing = Playing::new(&self.game, self.game.start(&mut lots));
        let mut digest = 0;
        agent.reset();
        // A forfeit shows in the digest, which stops short.
        let _ = playing.play_out(|playing| {
            stop.check()?;
            let legal = playing.legal();
            let place = if legal.len() == 1 || below(&mut lots, 4) == 0 {
                below(&mut lots, legal.len())
            } else {
                match playing.ask_place(agent, &mut for_agent) {
                    Err(error) if error.is_forfeit() => return Ok(ControlFlow::Break(())),
                    place => place?,
                }
            };
            digest = mix(digest ^ place as u64);
            Ok(ControlFlow::Continue(legal[place]))
        })?;
        Ok(digest)
    }

    fn games_at_once(&self) -> usize {
        Player::games_at_once(std::slice::from_ref(&self.player))
    }
}

impl<G: Game> Witness for Trial<G> {
    fn spec(&self) -> &str {
        self.player.spec()
    }

    fn name(&self) -> &str {
        self.player.name()
    }

    fn is_outside(&self, context: &Context) -> bool {
        Origin::of(&self.player, context) == Origin::Outside
    }

    fn net(&self) -> Option<Result<String>> {
        self.player.batching().map(|batching| (batching.fingerprint)())
    }

    fn play(&self, count: usize, context: &Context) -> Result<Vec<u64>> {
        likeness::digests(count, || self.replayer(), self.games_at_once(), context)
    }

    fn compare(&self, stored: &[u64], context: &Context) -> Result<Likeness> {
        likeness::compare(stored, || self.replayer(), self.games_at_once(), context)
    }
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The fingerprint of the context's copy of a file, or else of what is on the disk.
pub fn fingerprint_file(path: &Path, context: &Context) -> Result<String> {
    match context.files.get(path) {
        Some(bytes) => Ok(fingerprint(bytes)),
        None => fingerprint_on_disk(path).map_err(|cause| Error::file("read", path, cause)),
    }
}

/// A folder's fingerprint is that of its files' names and fingerprints, without the hidden ones.
fn fingerprint_on_disk(path: &Path) -> io::Result<String> {
    if path.is_file() {
        let mut hash = Sha256::new();
        io::copy(&mut File::open(path)?, &mut hash)?;
        return Ok(format!("{:x}", hash.finalize()));
    } else if !path.is_dir() {
        // A pipe can be read only once, and that is for the job to do.
        return Ok(String::new());
    }
    let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut lines = String::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !name.starts_with('.') {
            lines += &format!("{}  {name}\n", fingerprint_on_disk(path)?);
        }
    }
    Ok(fingerprint(lines.as_bytes()))
}
