//! A file of training settings.

use std::path::Path;

use parlour_core::{Context, Error, Result, text};
use parlour_selfplay::Settings;

use crate::typed_toml;

const LARGEST_FILE: u64 = 1 << 20;

/// Sets what the TOML file at `path` gives. A mistake is reported with its line.
pub(super) fn apply_file(settings: &mut Settings, path: &Path, context: &Context) -> Result<()> {
    let written = text::decode(&context.read(path, LARGEST_FILE)?);
    let placed = |error: Error, line: usize| error.at(format_args!("{}, line {line}", path.display()));
    let (table, title) =
        typed_toml::parse(&written).map_err(|mistake| placed(mistake.error, mistake.line))?;
    // `sims: 64` on the first line looks like a title too, and must not be dropped in silence.
    if let Some(title) = title {
        let first_word = title.split([' ', '\t', ':']).next().unwrap_or_default();
        if settings.to_map().contains_key(&typed_toml::normal(first_word)) {
            let line = 1 + written.lines().take_while(|line| line.trim().is_empty()).count();
            return Err(placed(Error::usage(format!("{} is not `name = value`", text::quote(&title))), line));
        }
    }
    table.iter().try_for_each(|(name, node)| {
        settings.set(name, &node.value()).map_err(|error| placed(error, node.line))
    })
}
