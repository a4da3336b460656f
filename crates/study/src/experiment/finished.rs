//! The file that holds a finished run's output, so that the run need not be done again.

use std::path::Path;

use parlour_core::Result;
use parlour_jobs::{decode, encode};
use parlour_report::older::{OlderCell, OlderSection};
use parlour_report::{Estimate, Section};
use parlour_storage::files;

use crate::Output;
use crate::output::Figures;

/// Postcard follows: the JSON as text, the sections and the figures.
const FIRST_LINE: &[u8] = b"parlour finished run 3\n";
const VERSION_2: &[u8] = b"parlour finished run 2\n";

/// Leaves out the paths within `folder`: results are published, and their readers have no such folder.
pub(super) fn to_bytes(output: &Output, folder: &Path) -> Result<Vec<u8>> {
    let mut json = output.json.clone();
    if let Some(keys) = json.as_object_mut() {
        keys.retain(|_, value| !value.as_str().is_some_and(|text| Path::new(text).starts_with(folder)));
    }
    Ok([FIRST_LINE, &encode(&(json.to_string(), &output.sections, &output.figures))?].concat())
}

/// A file that is missing or damaged counts as none.
pub(super) fn load(path: &Path) -> Option<Output> {
    let bytes = files::read(path, 1 << 30).ok()?;
    if let Some(body) = bytes.strip_prefix(VERSION_2) {
        type Columns = Vec<(String, OlderCell)>;
        let (json, sections, main, columns): (
            String,
            Vec<OlderSection>,
            Option<(String, Estimate)>,
            Columns,
        ) = decode(body).ok()?;
        let output =
            Output::of(serde_json::from_str(&json).ok()?, sections.into_iter().map(Into::into).collect());
        let (headings, cells): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let columns = headings.iter().map(String::as_str).zip(cells.into_iter().map(Into::into));
        return Some(output.compared_by(main, columns));
    }
    let (json, sections, figures): (String, Vec<Section>, Figures) =
        decode(bytes.strip_prefix(FIRST_LINE)?).ok()?;
    Some(Output { figures, ..Output::of(serde_json::from_str(&json).ok()?, sections) })
}
