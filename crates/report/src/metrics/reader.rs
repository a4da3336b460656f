//! Reading `metrics.csv`, also after a spreadsheet has saved it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use csv::StringRecord;
use parlour_core::text::quote;
use parlour_core::{Error, Result};
use unicode_normalization::UnicodeNormalization;

use super::numbers::Notation;
use super::{COLUMNS, MetricsRow, POINTS_COLUMNS, QUALIFICATIONS};

/// The lines that may stand above the header.
const MAX_TITLE_LINES: usize = 50;
/// What programs write for no value.
const BLANKS: [&str; 7] = ["", "-", "na", "n/a", "#n/a", "nan", "null"];
/// By how much a spreadsheet's rounding can put a score outside its own interval.
const ROUNDING: f64 = 0.01;

/// The rows of the file with this `text`, in the order of their games. The error names the line, and not the file.
pub fn read(text: &str) -> Result<Vec<MetricsRow>> {
    let header = Header::find(text)?;
    let body = &text[header.end..];
    let mut records = Vec::new();
    let (mut line, mut counted) = (header.line + 1, 0);
    for record in reader(body, header.delimiter).records() {
        let record = record.map_err(|cause| Error::failure(cause.to_string()))?;
        // The reader's own count of lines leaves out the empty ones before a record.
        let after_last = record.position().map_or(0, |position| position.byte() as usize);
        let start = body.len() - body[after_last..].trim_start_matches(['\r', '\n']).len();
        line += body[counted..start].matches('\n').count();
        counted = start;
        let is_blank = record.iter().all(str::is_empty) || record[0].starts_with('#');
        if !is_blank && names(&record) != header.names {
            records.push((line, record));
        }
    }

    let numbers = records.iter().flat_map(|(_, record)| header.numbers(record));
    let notation = Notation::of(numbers, (header.delimiter == b',').then_some('.'));
    let mut rows = Vec::new();
    let mut seen = BTreeMap::new();
    for (line, record) in &records {
        let fields = Fields { header: &header, record, notation };
        let row = fields.row().map_err(|error| error.at(format_args!("line {line}")))?;
        match seen.entry((row.games, row.opponent.clone())) {
            Entry::Vacant(place) => {
                place.insert(FirstSeen { line: *line, score: row.score });
                rows.push(row);
            }
            Entry::Occupied(first) if first.get().score == row.score => {}
            Entry::Occupied(first) => {
                let (first, games) = (first.get().line, row.games);
                let against = match row.opponent.as_str() {
                    "" => "with no `opponent`".into(),
                    name => format!("against {}", quote(name)),
                };
                return Err(Error::failure(format!(
                    "lines {first} and {line} give two scores {against} after {games} games; a file holds one run"
                )));
            }
        }
    }
    rows.sort_by_key(|row| row.games);
    check_spellings(&rows)?;
    Ok(rows)
}

/// The first row for some number of games and some opponent.
struct FirstSeen {
    line: usize,
    score: Option<f64>,
}

/// Refuses two spellings of what may be one opponent, which would split its curve. Two that were measured together
/// are two opponents.
fn check_spellings(rows: &[MetricsRow]) -> Result<()> {
    let mut measured = BTreeMap::<_, BTreeSet<_>>::new();
    for row in rows {
        measured.entry(&row.opponent).or_default().insert(row.games);
    }
    let mut spellings = BTreeMap::new();
    for (&name, games) in &measured {
        let plain = name.nfkc().collect::<String>().to_lowercase();
        let plain = plain.trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned();
        if let Some(other) = spellings.insert(plain, name).filter(|other| measured[other].is_disjoint(games))
        {
            let (other, name) = (quote(other), quote(name));
            return Err(Error::failure(format!(
                "the opponent {other} is also spelt {name}; spell it one way"
            )));
        }
    }
    Ok(())
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}

/// A record's fields as the names of columns, from any letter case and with spaces or hyphens for underscores.
fn names(record: &StringRecord) -> Vec<String> {
    let name = |field: &str| field.to_lowercase().replace([' ', '\u{a0}', '-'], "_");
    let mut names: Vec<_> = record.iter().map(name).collect();
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}

fn is_known(name: &str) -> bool {
    COLUMNS.contains(&name) || POINTS_COLUMNS.contains(&name) || name == QUALIFICATIONS
}

struct Header {
    names: Vec<String>,
    delimiter: u8,
    line: usize,
    /// Where the next line begins.
    end: usize,
}

impl Header {
    /// The first line that names `games` and another column.
    fn find(text: &str) -> Result<Self> {
        let mut end = 0;
        for (typed, line) in text.split_inclusive('\n').zip(1..=MAX_TITLE_LINES + 1) {
            end += typed.len();
            for delimiter in *b",;\t|" {
                let Some(Ok(record)) = reader(typed, delimiter).records().next() else { continue };
                let names = names(&record);
                let known: Vec<_> = names.iter().filter(|name| is_known(name)).collect();
                if let Some(twice) = (1..known.len()).find(|&at| known[..at].contains(&known[at])) {
                    return Err(Error::failure(format!(
                        "line {line}: two columns are named `{}`",
                        known[twice]
                    )));
                }
                if known.len() > 1 && known.iter().any(|name| *name == "games") {
                    return Ok(Self { names, delimiter, line, end });
                }
            }
        }
        Err(Error::failure(match text.trim() {
            "" => "it is empty",
            _ => "it has no header: a line that names its columns, such as `games,opponent,score`",
        }))
    }

    /// The fields of `record` that should be numbers.
    fn numbers<'a>(&self, record: &'a StringRecord) -> impl Iterator<Item = &'a str> {
        let is_number = |name: &str| is_known(name) && !["opponent", QUALIFICATIONS].contains(&name);
        self.names.iter().zip(record).filter(move |(name, _)| is_number(name)).map(|(_, field)| field)
    }
}

/// One line below the header.
struct Fields<'a> {
    header: &'a Header,
    record: &'a StringRecord,
    notation: Notation,
}

impl Fields<'_> {
    fn row(&self) -> Result<MetricsRow> {
        let (found, wanted) = (self.record.len(), self.header.names.len());
        if found < wanted || self.record.iter().skip(wanted).any(|field| !field.is_empty()) {
            return Err(Error::failure(format!("the header has {wanted} fields, and this line has {found}")));
        }
        let row = MetricsRow {
            games: self.count("games")?.ok_or_else(|| Error::failure("`games` is empty"))?,
            sims: self.count("sims")?,
            samples: self.count("samples")?,
            seconds: self.time("seconds")?,
            cpu_seconds: self.time("cpu_seconds")?,
            value_loss: self.number("value_loss")?,
            policy_loss: self.number("policy_loss")?,
            // An apostrophe keeps a spreadsheet from running a name as a formula.
            opponent: self.text("opponent").trim_start_matches('\'').to_owned(),
            score: self.share("score")?,
            score_low: self.share("score_low")?,
            score_high: self.share("score_high")?,
            measured_games: self.count("measured_games")?,
            points: self.number("points")?,
            points_low: self.number("points_low")?,
            points_high: self.number("points_high")?,
            qualifications: self.text(QUALIFICATIONS).split_terminator("; ").map(Into::into).collect(),
        };
        if let (Some(score), Some(low), Some(high)) = (row.score, row.score_low, row.score_high)
            && !(low - ROUNDING..=high + ROUNDING).contains(&score)
        {
            return Err(self.refusal("score", "is not between `score_low` and `score_high`"));
        }
        Ok(row)
    }

    fn text(&self, column: &str) -> &str {
        self.header.names.iter().position(|name| name == column).map_or("", |place| &self.record[place])
    }

    fn refusal(&self, column: &str, why: &str) -> Error {
        Error::failure(format!("`{column}` is {}, which {why}", quote(self.text(column))))
    }

    fn number(&self, column: &str) -> Result<Option<f64>> {
        let typed = self.text(column);
        if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(typed)) {
            return Ok(None);
        }
        self.notation.read(typed).map(Some).map_err(|why| self.refusal(column, why))
    }

    fn count(&self, column: &str) -> Result<Option<u64>> {
        match self.number(column)? {
            Some(count) if count < 0.0 || count.fract() != 0.0 => {
                Err(self.refusal(column, "is not a whole number from 0"))
            }
            count => Ok(count.map(|count| count as u64)),
        }
    }

    fn time(&self, column: &str) -> Result<Option<f64>> {
        match self.number(column)? {
            Some(seconds) if seconds < 0.0 => Err(self.refusal(column, "is below 0")),
            seconds => Ok(seconds),
        }
    }

    fn share(&self, column: &str) -> Result<Option<f64>> {
        match self.number(column)? {
            Some(share) if !(0.0..=1.0).contains(&share) => {
                Err(self.refusal(column, "is no share from 0 to 1; a percentage needs its sign, as in 55.4%"))
            }
            share => Ok(share),
        }
    }
}
