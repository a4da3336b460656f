//! `parlour stats`.

use parlour_core::text::{quote, thousands};
use parlour_core::{Context, Error, Result};
use parlour_eval::{Pairs, Sprt};
use parlour_report::Section;

use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The numbers of pairs in which A scored 0, ½, 1, 1½ and 2
    #[arg(long, value_name = "N0,N1,N2,N3,N4", allow_hyphen_values = true)]
    pairs: String,
    /// Also give the log-likelihood ratio of a lead of ELO1 to one of ELO0
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Bounds>,
}

/// The bounds of a sequential test: `0,10`, or in an experiment file also `[0, 10]`.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(untagged, expecting = "two Elo bounds, as in [0, 10]")]
pub(crate) enum Bounds {
    Numbers([f64; 2]),
    Text(String),
}

impl From<String> for Bounds {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Bounds {
    pub(crate) fn test(&self) -> Result<Sprt> {
        let bounds = match self {
            Self::Numbers(bounds) => Ok(*bounds),
            Self::Text(text) => numbers(text, "two Elo bounds, as in 0,10"),
        };
        bounds.and_then(|[elo0, elo1]| Sprt::new(elo0, elo1)).map_err(|error| error.at("sprt"))
    }
}

pub(crate) fn run(args: &Args, _context: &Context) -> Result<Output> {
    let counts = numbers(&args.pairs, "five counts of 0 or more, as in 34,54,63,64,75");
    let pairs = counts.and_then(Pairs::new).map_err(|error| error.at("pairs"))?;
    let test = args.sprt.as_ref().map(Bounds::test).transpose()?;
    let section = Section::new(format!("Pairs: {}", thousands(pairs.total())));
    Ok(Output::of(pairs.json(test).into(), vec![pairs.figures(section, test)]))
}

/// Reads a list as it is typed, or as it is pasted from JSON or from another tester's output.
fn numbers<T: std::str::FromStr, const N: usize>(typed: &str, wanted: &str) -> Result<[T; N]> {
    let inner = typed.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
    let words: Vec<_> = match inner.contains(',') {
        true => inner.split(',').map(str::trim).collect(),
        false => inner.split_whitespace().collect(),
    };
    let numbers: Option<Vec<T>> = words.iter().map(|word| word.parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| Error::usage(format!("{} should be {wanted}", quote(typed))))
}
