//! What an agent thinks of a turn, and how that is shown.

use parlour_core::{Agent, Game, Opinion, Player, Result, Seat, Turn, Verdict, random};
use parlour_odds::{Advice, Inference, Prospect};
use parlour_report::{Cell, Figure, Qualifications, Section, Table};
use serde_json::{Map, Value, json};

use crate::{Output, Present};

const PLIES_SHOWN: usize = 10;

/// What an agent thinks of a turn.
#[non_exhaustive]
pub struct AnalyseResult {
    /// The seat that holds the hand, if one is given, or else the seat that is to move.
    pub seat: Seat,
    /// Its legal moves, with the agent's choice first and then the best first. There are none unless it is to move.
    pub moves: Vec<Opinion<String>>,
    /// For each of them, the moves that the agent expects, beginning with that one.
    pub lines: Vec<Vec<String>>,
    /// With a hand, the chances after each of the moves, or else those of the position.
    pub advice: Option<Advice>,
    pub(super) stage: Stage,
    /// With a hand, the agent that plays the seat in the games that give those chances.
    pub(super) playout: Option<String>,
    /// Whether the moves are in the order of that advice, and no longer in the agent's.
    is_ranked_by_chances: bool,
    agent: String,
    qualifications: Qualifications,
    /// In a game for points, those that a value of 1 stands for.
    payoff_scale: Option<f32>,
    search: Option<&'static str>,
}

pub(super) enum Stage {
    OwnTurn,
    /// This other seat is to move.
    Waiting(Seat),
    /// There is no verdict if hidden tiles decide it.
    Over {
        verdict: Option<Verdict>,
        note: Option<String>,
    },
}

impl AnalyseResult {
    pub(super) fn new<G: Game>(game: &G, player: &Player<G>, seat: Seat) -> Self {
        Self {
            seat,
            moves: Vec::new(),
            lines: Vec::new(),
            advice: None,
            is_ranked_by_chances: false,
            stage: Stage::OwnTurn,
            playout: None,
            agent: player.name().into(),
            qualifications: Qualifications::of_players(game, [player]),
            payoff_scale: game.payoff_scale(),
            search: player.search(),
        }
    }

    /// Takes the agent's opinions of `turn`.
    pub(super) fn ask<G: Game>(
        &mut self,
        agent: &mut dyn Agent<G>,
        turn: &Turn<'_, G>,
        seed: u64,
    ) -> Result<()> {
        let mut analysis = agent.analyse(turn, &mut random::stream(seed, 0, 0))?;
        let worth =
            |opinion: &Opinion<G::Move>| (opinion.choice == analysis.best, opinion.value.unwrap_or(f32::MIN));
        analysis.moves.sort_by_key(|opinion| opinion.choice);
        analysis.moves.sort_by(|a, b| worth(b).partial_cmp(&worth(a)).unwrap_or(std::cmp::Ordering::Equal));
        for Opinion { choice, value, visits } in analysis.moves {
            self.moves.push(Opinion { choice: choice.to_string(), value, visits });
            self.lines.push(agent.line(turn, choice).iter().map(ToString::to_string).collect());
        }
        Ok(())
    }

    /// Replaces the agent's opinions with what the chances say.
    pub(super) fn rank_by_chances(&mut self) {
        let Some(advice) = &self.advice else { return };
        let opinion = |Prospect { choice, chances: Inference { odds, .. }, .. }: &Prospect| {
            let value = match self.payoff_scale {
                Some(scale) => odds.merit() as f32 / scale,
                None => (2.0 * odds.score() - 1.0) as f32,
            };
            Some(Opinion { choice: choice.clone()?.0, value: Some(value), visits: odds.deals })
        };
        self.moves = advice.prospects.iter().filter_map(opinion).collect();
        self.lines = self.moves.iter().map(|opinion| vec![opinion.choice.clone()]).collect();
        self.is_ranked_by_chances = true;
    }

    /// With a hand, the chances after the move at `place`. Those of the first stand for the position, even with no move.
    fn prospect(&self, place: usize) -> Option<&Prospect> {
        let wanted = self.moves.get(place).map(|opinion| &opinion.choice);
        let is_wanted = |prospect: &&Prospect| prospect.choice.as_ref().map(|(written, _)| written) == wanted;
        self.advice.as_ref()?.prospects.iter().find(is_wanted)
    }

    fn json(&self) -> Map<String, Value> {
        let row = |(place, opinion): (usize, &Opinion<String>)| {
            let Opinion { choice, value, visits } = opinion;
            let value = value.map(|value| (f64::from(value) * 1e6).round() / 1e6);
            let mut row =
                json!({ "move": choice, "value": value, "visits": visits, "line": self.lines[place] });
            for (key, value) in self.prospect(place).map(Prospect::json).unwrap_or_default() {
                row[key] = value;
            }
            row
        };
        let mut object = Map::new();
        object.insert("seat".into(), self.seat.into());
        object.insert("best".into(), json!(self.moves.first().map(|best| &best.choice)));
        object.insert("moves".into(), self.moves.iter().enumerate().map(row).collect());
        object.insert("search".into(), self.search.into());
        object.extend(self.prospect(0).map(Prospect::json).unwrap_or_default());
        object.extend(self.advice.as_ref().map(|advice| ("unseen".into(), advice.unseen())));
        self.qualifications.insert_into(&mut object);
        object
    }

    fn table(&self) -> Table {
        if let Some(advice) = self.advice.as_ref().filter(|_| self.is_ranked_by_chances) {
            let mut table = Table::new("Your moves, the best first", ["Move", advice.best().measure()]);
            for prospect in &advice.prospects {
                table.row([prospect.choice.clone().unwrap_or_default().1.into(), prospect.cell()]);
            }
            return table;
        }
        let title = match self.payoff_scale {
            Some(scale) => format!("A value of +1 stands for {scale} points won"),
            None => "Values run from -1, a sure loss, to +1, a sure win".into(),
        };
        // With hidden hands, no line of play can be foretold.
        let last_columns = match self.prospect(0) {
            Some(chances) => chance_cells(chances).into_iter().map(|(heading, _)| heading).collect(),
            None => vec!["Then"],
        };
        let mut table = Table::new(title, ["Move", "Value", "Visits"].into_iter().chain(last_columns));
        for (place, (opinion, line)) in self.moves.iter().zip(&self.lines).enumerate() {
            let value = Figure::new(opinion.value.map_or(f64::NAN, f64::from), &self.qualifications);
            let mut cells =
                vec![opinion.choice.as_str().into(), Cell::number(value, 3), Cell::count(opinion.visits)];
            match self.prospect(place) {
                Some(chances) => cells.extend(chance_cells(chances).into_iter().map(|(_, cell)| cell)),
                None => cells.push(line[1..line.len().min(PLIES_SHOWN)].join(" ").into()),
            }
            table.row(cells);
        }
        table
    }

    /// The section with the chances of the position, if there are any.
    fn with_chances(&self, section: Section) -> Section {
        let cells = self.prospect(0).into_iter().flat_map(chance_cells);
        cells.fold(section, |section, (label, cell)| section.figure(label, cell))
    }

    fn with_whereabouts(&self, section: Section) -> Section {
        self.advice.iter().flat_map(|advice| &advice.whereabouts).fold(section, Section::paragraph)
    }

    fn method(&self) -> Option<String> {
        let playout = self.playout.as_ref()?;
        Some(match self.prospect(0)?.chances.is_hedged {
            true => format!(
                "The chances are sampled, with {playout} playing this seat. Any other may be strong or careless, and \
                 its moves so far are the evidence."
            ),
            false => format!("The chances are sampled, with {playout} playing every seat."),
        })
    }
}

fn chance_cells(prospect: &Prospect) -> Vec<(&'static str, Cell)> {
    let Inference { odds, qualifications, .. } = &prospect.chances;
    let [win, draw, _] = odds.chances;
    let wins = Cell::percent(Figure::new(odds.estimate(win), qualifications));
    let mut cells = vec![("Wins", wins), ("Draws", Cell::percent(draw))];
    cells.extend(odds.points.map(|points| ("Points", Cell::number(Figure::new(points, qualifications), 2))));
    cells.extend(prospect.series.map(|_| ("Series", prospect.cell())));
    cells
}

impl Present for AnalyseResult {
    fn output(&self) -> Output {
        let (seat, mut json) = (self.seat, self.json());
        let (section, notes) = match &self.stage {
            Stage::OwnTurn => {
                let section = Section::new(format!("{} for seat {seat}", self.agent));
                let section = self.with_chances(section.figure("Best", &self.moves[0].choice));
                let section = self.with_whereabouts(section.table(self.table()));
                (section, [self.method(), parlour_eval::search_note(&self.agent, self.search)])
            }
            Stage::Waiting(mover) => {
                json.insert("to_move".into(), json!(mover));
                let section = Section::new(format!(
                    "It is the turn of seat {mover}, and this hand is that of seat {seat}"
                ));
                let pass = format!("If seat {mover} has passed, add `pass` to the moves.");
                (self.with_whereabouts(self.with_chances(section)), [self.method(), Some(pass)])
            }
            Stage::Over { verdict, note } => {
                let (result, summary) = match verdict {
                    Some(Verdict::Win) => ("win", format!("seat {seat} has won")),
                    Some(Verdict::Draw) => ("draw", "it is a draw".to_owned()),
                    Some(Verdict::Loss) => ("loss", format!("seat {seat} has lost")),
                    None => (
                        "blocked",
                        format!("it is blocked, and the hidden tiles decide whether seat {seat} has won"),
                    ),
                };
                json.insert("result".into(), result.into());
                let section = Section::new(format!("The game is over: {summary}."));
                let note = note.as_ref().map(|note| format!("Note that {note}."));
                (if verdict.is_some() { section } else { self.with_chances(section) }, [note, None])
            }
        };
        Output::of(json.into(), vec![notes.into_iter().flatten().fold(section, Section::paragraph)])
    }
}
