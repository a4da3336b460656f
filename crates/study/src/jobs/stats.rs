//! The statistics of pair counts.

use parlour_core::text::{quote, thousands};
use parlour_core::{Error, Result};
use parlour_eval::{Pairs, Sprt};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_report::{Qualifications, Section};

use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

/// Compute a match's statistics from its pair counts
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StatsSpec {
    /// The numbers of pairs in which A scored 0, ½, 1, 1½ and 2
    #[arg(long, value_name = "N0,N1,N2,N3,N4", allow_hyphen_values = true)]
    pub pairs: Numbers,
    /// Also give the log-likelihood ratio of A being ELO1 stronger against ELO0 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub sprt: Option<Numbers>,
    /// The unit of --sprt's bounds; fastchess's default is normalised [default: logistic]
    #[arg(long, value_name = "logistic|normalised")]
    pub sprt_model: Option<String>,
}

/// A list of numbers, or one as it is typed or pasted, such as `0,10` or `[34, 54, 63, 64, 75]`.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(from = "serde_json::Value")]
pub struct Numbers(String);

impl From<String> for Numbers {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<serde_json::Value> for Numbers {
    fn from(value: serde_json::Value) -> Self {
        Self(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }
}

/// The test that `--sprt` and `--sprt-model` ask for, if any.
pub(super) fn sequential_test(bounds: Option<&Numbers>, model: Option<&str>) -> Result<Option<Sprt>> {
    let parse = |name: &str| match bounds {
        Some(_) => name.parse(),
        None => Err(Error::usage("a model needs the test's bounds too, as in --sprt 0,10")),
    };
    let model = model.map(parse).transpose().map_err(|error| error.at("sprt-model").about("sprt_model"))?;
    let test = |bounds: &Numbers| {
        let [elo0, elo1]: [f64; 2] = bounds.read("two Elo bounds, as in 0,10")?;
        Ok(Sprt::new(elo0, elo1)?.with_model(model.unwrap_or_default()))
    };
    bounds.map(test).transpose().map_err(|error: Error| error.at("sprt").about("sprt"))
}

/// The scores of `--standing`, if it is given.
pub(super) fn standing(typed: Option<&Numbers>) -> Result<Option<Vec<f64>>> {
    let scores = typed.map(|typed| typed.read("the sides' scores, as in 60,85")).transpose();
    scores.map_err(|error| error.at("--standing").about("standing"))
}

impl Numbers {
    /// As an array, if there must be a certain count of them, or else as a vector.
    fn read<T: std::str::FromStr, List: TryFrom<Vec<T>>>(&self, wanted: &str) -> Result<List> {
        let inner = self.0.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
        let words: Vec<_> = match inner.contains(',') {
            true => inner.split(',').map(str::trim).collect(),
            false => inner.split_whitespace().collect(),
        };
        let numbers: Option<Vec<T>> = words.iter().map(|word| word.parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| Error::usage(format!("{} should be {wanted}", quote(&self.0))))
    }
}

/// Pair counts, and the test to judge them by.
#[non_exhaustive]
pub struct StatsResult {
    /// The counts, which give the score, the Elo difference and the test's ratio.
    pub pairs: Pairs,
    /// The test.
    pub sprt: Option<Sprt>,
}

impl Job for StatsSpec {
    type Result = StatsResult;
    const NAME: &str = "stats";

    fn prepare(&self, _games: &Registry, _context: &Context) -> Result<Prepared<StatsResult>> {
        let counts = self.pairs.read("five counts of 0 or more, as in 34,54,63,64,75");
        let pairs = counts.and_then(Pairs::new).map_err(|error| error.at("pairs"))?;
        let sprt = sequential_test(self.sprt.as_ref(), self.sprt_model.as_deref())?;
        Ok(Prepared::reading(Sources::default(), move |_| Ok(StatsResult { pairs, sprt })))
    }
}

impl Present for StatsResult {
    fn output(&self) -> Output {
        let section = Section::new(format!("Pairs: {}", thousands(self.pairs.total())));
        let none = Qualifications::default();
        Output::of(
            self.pairs.json(self.sprt, &none).into(),
            vec![self.pairs.figures(section, self.sprt, &none)],
        )
    }
}
