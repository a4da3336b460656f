//! An agent's opinion of one turn, and the chances of one hand.

mod result;

use parlour_agents::{Known, Roster, player};
use parlour_core::{Error, Player, Playing, Result, Seat, Series, Spec, Turn};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_odds::Question;
pub use result::AnalyseResult;
use result::Stage;

use super::exploit::tells_chances;
use super::stats::{Numbers, standing};
use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, NamedGame, Registry};

/// Show what an agent thinks of each legal move
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalyseSpec {
    /// The game, with its options
    pub game: String,
    /// The agent to ask [default: net:nodes=1000000 for draughts, or else net; with --hand, the moves are
    /// ranked by their chances]
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// Where the game began: a FEN, or the hands of a deal and any boneyard with / between them
    #[arg(long, value_name = "FEN")]
    pub position: Option<String>,
    /// The moves so far, with spaces between them. With --hand, the seat's own draws name their tiles, as in draw:6-4
    #[arg(long, default_value = "", hide_default_value = true)]
    #[serde(default)]
    pub moves: String,
    /// Dominoes: the tiles dealt to one seat, with commas between them
    #[arg(long, value_name = "TILES")]
    pub hand: Option<String>,
    /// With --hand: the games that are played on from each move, to give its chances [default: 10,000]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
    /// With --hand: the seat that holds it; 0 leads [default: the one that the moves show]
    #[arg(long, value_name = "K")]
    pub seat: Option<Seat>,
    /// With --hand: the score that wins the series, by whose chances the moves are then ranked
    #[arg(long, value_name = "N")]
    pub to: Option<u32>,
    /// With --to, the sides' scores before this game, first that of the side that led it
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub standing: Option<Numbers>,
}

impl Job for AnalyseSpec {
    type Result = AnalyseResult;
    const NAME: &str = "analyse";

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        if self.hand.is_some() && self.position.is_some() {
            return Err(Error::usage("give either --hand or --position, not both"));
        }
        for (key, is_given) in [
            ("games", self.games.is_some()),
            ("seat", self.seat.is_some()),
            ("to", self.to.is_some()),
            ("standing", self.standing.is_some()),
        ] {
            if is_given && self.hand.is_none() {
                return Err(Error::usage(format!("--{key} is for dominoes with --hand")).about(key));
            }
        }
        let (spec, game) = (self.clone(), games.game(&self.game)?);
        let opinions = game.prepare(self, context)?;
        Ok(Prepared::reading(opinions.sources.clone(), move |context| {
            let mut result = opinions.run(context)?;
            spec.add_advice(&game, &mut result, context)?;
            Ok(result)
        }))
    }
}

impl GameJob for AnalyseSpec {
    type Part = Prepared<AnalyseResult>;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part> {
        // Once a side has scored, any tile may be led.
        let series = Series::asked(game, self.to, standing(self.standing.as_ref())?.as_deref())?;
        let game = &series.map_or_else(|| game.clone(), |series| series.begin(game).rules().clone());
        let usual = if self.hand.is_some() { game.playout_agent() } else { game.analyser() };
        let player = player(game, self.agent.as_deref().unwrap_or(usual), context)?;
        let (spec, game) = (self.clone(), game.clone());
        Ok(Prepared::reading(Sources::of(&game, [&player]), move |context| match &spec.hand {
            Some(hand) => spec.of_hand(&game, &player, hand),
            None => spec.of_position(&game, &player, context),
        }))
    }
}

impl AnalyseSpec {
    /// The games that are played on from each move, unless `games` is given.
    pub const GAMES: u64 = 10_000;

    fn of_position<G: Roster>(
        &self,
        game: &G,
        player: &Player<G>,
        context: &Context,
    ) -> Result<AnalyseResult> {
        let playing =
            Playing::after(game, game.read_position(self.position.as_deref(), context)?, &self.moves)?;
        let mut result = AnalyseResult::new(game, player, playing.to_move());
        match playing.outcome() {
            Some(outcome) => {
                result.stage = Stage::Over { verdict: Some(outcome.verdict(result.seat)), note: None }
            }
            None => {
                let agent = &mut *player.agent();
                playing.with_turn(agent.sees_all(), |turn| result.ask(agent, turn, self.seed))?;
            }
        }
        Ok(result)
    }

    fn of_hand<G: Roster>(&self, game: &G, player: &Player<G>, hand: &str) -> Result<AnalyseResult> {
        let (seat, known) = game.read_hand(hand, &self.moves, self.seat)?;
        let (mut result, mut agent) = (AnalyseResult::new(game, player, seat), player.agent());
        let plays_on = tells_chances(game, player) && !agent.sees_all();
        result.playout = Some(if plays_on { player.spec() } else { game.playout_agent() }.to_owned());
        match &known {
            Known::Turn { start, view, history, legal } => {
                result.ask(&mut *agent, &Turn { game, seat, view, start, history, legal }, self.seed)?;
            }
            &Known::Waiting(mover) => result.stage = Stage::Waiting(mover),
            Known::Over { verdict, note } => {
                result.stage = Stage::Over { verdict: *verdict, note: note.clone() }
            }
        }
        Ok(result)
    }

    /// Adds the game's own odds for a hand: those after each move, or with no move those of the position.
    fn add_advice(&self, game: &NamedGame, result: &mut AnalyseResult, context: &Context) -> Result<()> {
        let Some(playout) = &result.playout else { return Ok(()) };
        let question = Question {
            seat: result.seat,
            hand: self.hand.clone(),
            moves: self.moves.clone(),
            games: Some(self.games.unwrap_or(Self::GAMES)),
            seed: self.seed,
            to: self.to,
            standing: standing(self.standing.as_ref())?,
            ..Question::new(playout)
        };
        result.advice = Some(game.query(&question, context)?.advise(context)?);
        // The move that a mixed strategy happens to draw is no advice.
        let is_mixed = |name: &String| name.parse().is_ok_and(|name: Spec| name.name() == "equilibrium");
        if self.agent.as_ref().is_none_or(is_mixed) && !result.moves.is_empty() {
            result.rank_by_chances();
        }
        Ok(())
    }
}
