//! Names with options, such as `dominoes:players=4,hand=5` and `mcts:sims=200`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::text::{quote, unknown};
use crate::{Error, Result};

/// The option whose value runs to the end of the text, commas and all.
const LAST_OPTION: &str = "cmd";

/// A name and its options. Names and keys are read in any letter case.
#[derive(Clone, Debug)]
pub struct Spec {
    name: String,
    options: Vec<(String, String)>,
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const MAX_OPTIONS: usize = 32;
        let (name, mut rest) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Self { name: name.trim().to_lowercase(), options: Vec::new() };
        while !rest.trim().is_empty() {
            let (option, after) = rest.split_once(',').unwrap_or((rest, ""));
            let Some((key, value)) = option.split_once('=') else {
                return Err(Error::usage(format!(
                    "{} in {} should be key=value",
                    quote(option),
                    quote(text)
                )));
            };
            let (value, after) = match key.trim().eq_ignore_ascii_case(LAST_OPTION) {
                true => (&rest[key.len() + 1..], ""),
                false => (value, after),
            };
            let key = key.trim().to_lowercase();
            if spec.text(&key).is_some() {
                return Err(Error::usage(format!("{} is given twice in {}", quote(&key), quote(text))));
            }
            if spec.options.len() == MAX_OPTIONS {
                return Err(Error::usage(format!("{} has over {MAX_OPTIONS} options", quote(text))));
            }
            spec.options.push((key, value.trim().to_owned()));
            rest = after;
        }
        Ok(spec)
    }
}

impl Spec {
    /// The name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Refuses any option but `keys`.
    pub fn allow(&self, keys: &[&str]) -> Result<()> {
        match self.options.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
            Some((key, _)) => Err(unknown(&format!("{} option", self.name), key, keys)),
            None => Ok(()),
        }
    }

    /// An option's value as it was typed.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// Removes an option, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<String> {
        let place = self.options.iter().position(|(known, _)| known == key)?;
        Some(self.options.remove(place).1)
    }

    /// An option that is a number within `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        let Some(typed) = self.text(key) else { return Ok(None) };
        let number = typed.parse().ok().filter(|number| range.contains(number));
        number.map(Some).ok_or_else(|| {
            let (name, least, most) = (&self.name, range.start(), range.end());
            Error::usage(format!(
                "`{key}` of {name} must be a number from {least} to {most}, not {}",
                quote(typed)
            ))
        })
    }

    /// An option that is one of the named `choices`.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(typed) = self.text(key) else { return Ok(None) };
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
        chosen.map(|&(_, value)| Some(value)).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            unknown(&format!("`{key}` value"), typed, &names)
        })
    }

    /// An option that is `yes` or `no`.
    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        self.choice(key, &[("yes", true), ("no", false)])
    }
}
