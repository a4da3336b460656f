//! Typed values from keys that a person wrote, in a file or a call.

use parlour_core::text::{expected_value, quote, unknown};
use parlour_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The keys of a struct.
pub fn of(value: &impl Serialize) -> Map<String, Value> {
    // Through text, so that 0.1 stays 0.1 and is not widened to 0.10000000149.
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// Reads `keys`, each of which must be one of `known`. `what` is the noun for them, such as "setting".
pub fn read<T: DeserializeOwned>(what: &str, keys: Map<String, Value>, known: &[&str]) -> Result<T> {
    if let Some(key) = keys.keys().find(|key| !known.contains(&key.as_str())) {
        return Err(unknown(what, key, known).about(key));
    }
    let keys = Value::from(keys);
    serde_path_to_error::deserialize(&keys).map_err(|error| {
        let (key, cause) = (error.path().iter().next().map(ToString::to_string), error.inner().to_string());
        let Some(key) = key else { return Error::usage(cause.replace("field", what)) };
        let Some(expected) = expected_value(&cause) else {
            return Error::usage(cause).at(quote(&key)).about(&key);
        };
        let typed = quote(&keys[&key].to_string());
        Error::usage(format!("the {what} `{key}` must be {expected}, not {typed}")).about(&key)
    })
}
