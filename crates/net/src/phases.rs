//! Phases: a net can have a whole set of weights for each part of a game, which costs a search no time.

use parlour_core::{Error, InputSet, Result, text};
use serde::{Deserialize, Serialize};

/// For each phase after the first, the inputs that select it. A turn belongs to the last phase that has one of its
/// inputs on, or else to the first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phases(Vec<Vec<u64>>);

impl Phases {
    /// The most phases in a net.
    pub const MAX: usize = 16;

    /// Reads lists such as `32-63,96`, one for each phase after the first, for a net with so many `inputs`.
    pub fn parse(lists: &[String], inputs: usize) -> Result<Self> {
        if lists.len() >= Self::MAX {
            return Err(Error::usage(format!("a net can have at most {} phases", Self::MAX)));
        }
        let parse = |list: &String| {
            let mut set = vec![0; inputs.div_ceil(64)];
            for range in list.split(',') {
                let (first, last) = range.split_once('-').unwrap_or((range, range));
                let [first, last] = [first, last].map(|end| end.trim().parse::<usize>().ok());
                let (first, last) =
                    first.zip(last).filter(|&(first, last)| first <= last && last < inputs)?;
                (first..=last).for_each(|input| set[input / 64] |= 1 << (input % 64));
            }
            Some(set)
        };
        let refusal = |list| {
            let (last, list) = (inputs - 1, text::quote(list));
            Error::usage(format!(
                "a phase is a list of inputs from 0 to {last}, such as \"3,8-11\", not {list}"
            ))
        };
        lists.iter().map(|list| parse(list).ok_or_else(|| refusal(list))).collect::<Result<_>>().map(Self)
    }

    /// The lists that [`parse`](Self::parse) reads.
    pub fn lists(&self) -> Vec<String> {
        let write = |set: &Vec<u64>| {
            let inputs: Vec<_> = InputSet(set).iter().collect();
            let ranges = inputs.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
            ranges.collect::<Vec<_>>().join(",")
        };
        self.0.iter().map(write).collect()
    }

    /// How many there are, with the first.
    pub fn count(&self) -> usize {
        1 + self.0.len()
    }

    /// The phase of a turn with these `inputs`, from 0.
    #[inline(always)]
    pub fn of(&self, inputs: &[u64]) -> usize {
        let is_selected = |set: &Vec<u64>| set.iter().zip(inputs).fold(0, |any, (a, b)| any | a & b) != 0;
        self.0.iter().rposition(is_selected).map_or(0, |later| later + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_phase_with_an_input_on_is_chosen() {
        let phases = Phases::parse(&["3, 62-65".into(), "69".into()], 70).unwrap();
        assert_eq!([[1, 0], [9, 0], [0, 2], [8, 32]].map(|inputs| phases.of(&inputs)), [0, 1, 1, 2]);
        assert_eq!(phases.lists(), ["3,62-65", "69"]);
        for wrong in ["", "70", "5-3", "1-", "a"] {
            assert!(Phases::parse(&[wrong.into()], 70).is_err(), "{wrong}");
        }
    }
}
