//! What `annotate` found.

use parlour_core::text::thousands;
use parlour_eval::Mistake;
use parlour_jobs::keys;
use parlour_records::Problem;
use parlour_report::{Cell, Qualifications, Section, Table};
use serde_json::{Value, json};

use crate::{Output, Present};

const PLIES_SHOWN: usize = 8;

/// The mistakes that were found in a file.
#[derive(Default)]
#[non_exhaustive]
pub struct AnnotateResult {
    /// Each game that was judged, in the order of the file.
    pub games: Vec<JudgedGame>,
    /// The games that could not be read, and were left out.
    pub errors: Vec<Problem>,
    /// What a reader must know of the agent that judged.
    pub qualifications: Qualifications,
}

/// One game's mistakes.
#[non_exhaustive]
pub struct JudgedGame {
    /// Its number in the file, from 1.
    pub number: u64,
    /// In the order of the moves.
    pub mistakes: Vec<Mistake>,
    /// The same in a player's words, if only that player's hand is known.
    pub remarks: Vec<String>,
}

impl JudgedGame {
    fn json(&self) -> Value {
        let mistakes: Value = self.mistakes.iter().map(keys::of).collect();
        json!({ "game": self.number, "mistakes": mistakes })
    }
}

impl AnnotateResult {
    fn table(&self) -> Table {
        let headings = ["Game", "Ply", "Seat", "Move", "Loss", "Value after", "Better"];
        let mut table = Table::new("Values run from -1, the worst, to +1, the best", headings);
        for game in &self.games {
            for mistake in &game.mistakes {
                let line = &mistake.line[..mistake.line.len().min(PLIES_SHOWN)];
                table.row([
                    Cell::count(game.number),
                    Cell::count(mistake.ply as u64),
                    Cell::count(mistake.seat as u64),
                    format!("{}{}", mistake.played, mistake.mark()).into(),
                    Cell::number(f64::from(mistake.loss), 2),
                    Cell::number(f64::from(mistake.value), 2),
                    line.join(" ").into(),
                ]);
            }
        }
        table
    }
}

impl Present for AnnotateResult {
    fn output(&self) -> Output {
        let marked = self.games.iter().filter(|game| !game.mistakes.is_empty()).count() as u64;
        let found = format!("{} of {}", thousands(marked), thousands(self.games.len() as u64));
        let mut section =
            Section::new("Mistakes").figure("Games with a mistake", self.qualifications.after(&found));
        if marked > 0 {
            section = section.table(self.table());
        }
        if let [only] = &self.games[..] {
            section = only.remarks.iter().fold(section, Section::paragraph);
        }
        for problem in &self.errors {
            section = section.paragraph(format!("Left out: {problem}"));
        }
        let games: Value = self.games.iter().map(JudgedGame::json).collect();
        let mut output = Output::of(json!({ "games": games, "errors": self.errors }), vec![section]);
        output.list(&self.qualifications);
        output.failed = !self.errors.is_empty();
        output
    }
}
