//! The statistics of pair counts.

use parlour_core::text::{quote, thousands};
use parlour_core::{Context, Error, Result};
use parlour_eval::{Pairs, Sprt};
use parlour_report::Section;

use crate::prepared::Prepared;
use crate::{Output, Present};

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

impl Numbers {
    pub(crate) fn sprt(&self) -> Result<Sprt> {
        let bounds = self.read("two Elo bounds, as in 0,10");
        bounds.and_then(|[elo0, elo1]| Sprt::new(elo0, elo1)).map_err(|error| error.at("sprt").about("sprt"))
    }

    fn read<T: std::str::FromStr, const N: usize>(&self, wanted: &str) -> Result<[T; N]> {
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

impl StatsSpec {
    pub(crate) fn check(&self, _context: &Context) -> Result<Prepared<StatsResult>> {
        let counts = self.pairs.read("five counts of 0 or more, as in 34,54,63,64,75");
        let pairs = counts.and_then(Pairs::new).map_err(|error| error.at("pairs"))?;
        let sprt = self.sprt.as_ref().map(Numbers::sprt).transpose()?;
        Ok(Prepared::new(Default::default(), move |_| Ok(StatsResult { pairs, sprt })))
    }
}

impl Present for StatsResult {
    fn output(&self) -> Output {
        let section = Section::new(format!("Pairs: {}", thousands(self.pairs.total())));
        Output::of(self.pairs.json(self.sprt).into(), vec![self.pairs.figures(section, self.sprt)])
    }
}
