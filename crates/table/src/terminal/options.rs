//! From the command line's options to a session.

use std::path::{Path, PathBuf};

use parlour_core::text::{list, quote, unknown};
use parlour_core::{Error, Result, Spec};
use parlour_jobs::Context;
use parlour_records::{Reader, Record};
use parlour_study::Registry;

use crate::agent::{self, AnyAgent, DEFAULT_LEVEL, LEVELS};
use crate::game::{TableGame, with_rules};
use crate::law::Law;
use crate::session::{
    LastGame, Participant, Session, SessionConfig, fresh_seed, game_named, last_game, saved_config,
    usual_target,
};

/// Who plays what in the terminal, and under which rules.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct PlayOptions {
    /// The game, with any options [default: draughts]
    pub game: Option<String>,
    /// An opponent: an agent, a level, person or person:name=NAME. Repeat it for more seats [default: net]
    #[arg(long, value_name = "A")]
    pub against: Vec<String>,
    /// How well the opponent plays: beginner, easy, medium, strong, expert or full [default: strong]
    #[arg(long)]
    pub level: Option<String>,
    /// Apply the books' laws and their penalties
    #[arg(long)]
    pub laws: bool,
    /// Your seat in the first game: 0 is Black, or the leader [default: 0]
    #[arg(long, value_name = "K")]
    pub seat: Option<usize>,
    /// Your name
    #[arg(long)]
    pub name: Option<String>,
    /// Let an agent take your seat, and watch
    #[arg(long = "as", value_name = "A")]
    pub substitute: Option<String>,
    /// The length of the series [default: until you quit; 1 through a pipe]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    pub games: Option<u64>,
    /// End the series when a player's score reaches this [default: 100 in a game for points, unless --games is given]
    #[arg(long, value_name = "N")]
    pub to: Option<u32>,
    /// Where to start: a FEN, or the hands of a deal and any boneyard with / between them
    #[arg(long, value_name = "FEN", conflicts_with_all = ["resume", "expose"])]
    pub position: Option<String>,
    /// Resume the last game of a record or a PDN file
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Keep the games in a new .jsonl or .pdn file, as they are played
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Allow hints under the laws of dominoes (law 4)
    #[arg(long, requires = "laws")]
    pub consent: bool,
    /// Turn this many tiles face up in each shuffle (law 3)
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub expose: usize,
    /// Add a seed to the shuffle: once for each player, yours first (law 5)
    #[arg(long, value_name = "SEED")]
    pub shuffle: Vec<u64>,
    /// The seed of the deals, the drawing of lots and the agents [default: a new one each time]
    #[arg(long, default_value_t = fresh_seed(), hide_default_value = true)]
    pub seed: u64,
}

impl PlayOptions {
    pub(super) fn session(&self, context: &Context) -> Result<Session> {
        let make_agent = |game, name: &str| AnyAgent::new(game, name, context);
        if let Some(path) = &self.resume {
            return self.resumed(path, context);
        }
        let mut session =
            Session::new(self.config(self.game.as_deref().unwrap_or("draughts"))?, self.seed, &make_agent)?;
        self.position.iter().try_for_each(|start| session.set_up(start, &[]))?;
        Ok(session)
    }

    fn resumed(&self, path: &Path, context: &Context) -> Result<Session> {
        let in_file = |error: Error| error.at(path.display());
        let LastGame { record, warnings } =
            last_game(Reader::from_file(path, Registry::default())?).map_err(in_file)?;
        warnings.iter().for_each(|warning| context.warn(&format!("{}: {warning}", path.display())));
        let kind = |name: &str| name.parse().map(TableGame::is_dominoes);
        if let Some(game) = self.game.as_deref()
            && kind(game)? != kind(&record.game)?
        {
            return Err(in_file(Error::usage(format!("the record is of {}, not of {game}", record.game))));
        }
        let config = match saved_config(&record).map_err(in_file)? {
            Some(saved) => self.trusted(saved).map_err(in_file)?,
            None => Self { seat: self.seat.or(self.mover(&record)?), ..self.clone() }.config(&record.game)?,
        };
        Session::resume(config, &record, self.seed, &|game, name| AnyAgent::new(game, name, context))
    }

    /// Whoever resumes a record from elsewhere plays the side to move.
    fn mover(&self, record: &Record) -> Result<Option<usize>> {
        Ok(Some(with_rules!(record.game.parse::<TableGame>()?, game => record.play(&game)?.to_move())))
    }

    /// A saved session's configuration with the agents asked for now. A file's word starts no program and opens no other file.
    fn trusted(&self, mut config: SessionConfig) -> Result<SessionConfig> {
        let asked: Vec<_> =
            self.opponents()?.into_iter().filter_map(|participant| participant.agent).collect();
        let replace = !self.against.is_empty() || self.level.is_some();
        for (index, player) in config.players.iter_mut().filter(|player| player.agent.is_some()).enumerate() {
            let saved = player.agent.clone().unwrap_or_default();
            if let Some(agent) = asked.get(index).or(asked.last()).filter(|_| replace) {
                (player.name, player.agent) = (String::new(), Some(agent.clone()));
            } else if saved.parse::<Spec>()?.allow(&["sims", "ms", "depth", "samples"]).is_err() {
                let reason = "a file is not trusted to name a program or a path; name it with --against";
                return Err(Error::usage(format!("the opponent was {}, and {reason}", quote(&saved))));
            }
        }
        if self.laws && !config.laws {
            return Err(Error::usage("the series is a friendly one, so it cannot be resumed under --laws"));
        }
        Ok(SessionConfig { target: self.to.or(config.target), ..config })
    }

    fn opponents(&self) -> Result<Vec<Participant>> {
        let level = self.level.as_deref().unwrap_or(DEFAULT_LEVEL);
        let level =
            agent::level(level).ok_or_else(|| unknown("level", level, &LEVELS.map(|level| level.name)))?;
        let mut others = self.against.iter().map(|name| participant(name)).collect::<Result<Vec<_>>>()?;
        if others.is_empty() || self.level.is_some() {
            others.push(participant(level.name)?);
        }
        Ok(others)
    }

    fn config(&self, game: &str) -> Result<SessionConfig> {
        let game = game_named(game, self.laws && self.resume.is_none())?;
        let seats = game.seats();
        let mut players = self.opponents()?;
        if players.len() >= seats {
            let others = list(players.iter().map(|other| other.agent.as_deref().unwrap_or("person")));
            return Err(Error::usage(format!("{game} has {seats} seats, too few for you and {others}")));
        }
        let filler = Participant { name: String::new(), ..players[players.len() - 1].clone() };
        players.resize(seats - 1, filler);
        let name = self.name.clone().unwrap_or_default();
        players.insert(0, Participant { name, agent: self.substitute.clone(), shuffle: None });
        if self.shuffle.len() > seats {
            return Err(Law::SHUFFLE.forbids(format_args!("each of the {seats} seats may add one seed")));
        }
        players.iter_mut().zip(&self.shuffle).for_each(|(player, &seed)| player.shuffle = Some(seed));
        let target = self.to.or(usual_target(game).filter(|_| self.games.is_none()));
        let mut config = SessionConfig {
            game,
            players,
            laws: self.laws,
            consent: self.consent,
            expose: self.expose,
            target,
        };
        match self.seat {
            Some(seat) if seat >= seats => {
                return Err(Error::usage(format!("the seats of {game} are 0 to {}, not {seat}", seats - 1)));
            }
            Some(_) if self.laws && self.resume.is_none() && self.position.is_none() => {
                let law = if config.is_dominoes() { Law::DRAW } else { Law::LOT };
                return Err(law.forbids("the seats go by lot, so --seat cannot be given with --laws"));
            }
            seat => config.players.rotate_right(seat.unwrap_or(0)),
        }
        Ok(config)
    }
}

fn participant(name: &str) -> Result<Participant> {
    let spec: Spec = name.parse()?;
    if !matches!(spec.name(), "person" | "human") {
        return Ok(Participant { agent: Some(name.trim().into()), ..Participant::default() });
    }
    spec.allow(&["name"])?;
    Ok(Participant { name: spec.text("name").unwrap_or_default().into(), ..Participant::default() })
}
