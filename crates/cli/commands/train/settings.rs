//! A file of training settings.

use std::collections::BTreeMap;
use std::path::Path;

use parlour_core::{Context, Error, Result, text};
use parlour_selfplay::Settings;
use toml::Spanned;

const LARGEST_FILE: u64 = 1 << 20;

/// Sets what the TOML file at `path` gives. A mistake is reported with its line.
pub(super) fn apply_file(settings: &mut Settings, path: &Path, context: &Context) -> Result<()> {
    let written = text::decode(&context.read(path, LARGEST_FILE)?);
    let place =
        |offset: usize| format!("{}, line {}", path.display(), 1 + written[..offset].matches('\n').count());
    let table: BTreeMap<Spanned<String>, toml::Value> = toml::from_str(&written).map_err(|cause| {
        let reason = format!("{}; each line is `name = value`, or a comment after #", cause.message().trim());
        Error::usage(reason).at(place(cause.span().map_or(0, |span| span.start)))
    })?;
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    for (name, value) in entries {
        let value = serde_json::to_value(value).map_err(|cause| Error::usage(cause.to_string()));
        value
            .and_then(|value| settings.set(name.get_ref(), &value))
            .map_err(|error| error.at(place(name.span().start)))?;
    }
    Ok(())
}
