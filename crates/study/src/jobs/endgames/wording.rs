//! What both `probe` and `grade` say of the tables' limits.

use std::path::Path;

use parlour_core::Error;
use parlour_endgames::Tables;

/// Tables of verdicts alone cannot tell whether a win comes before the draw rules end the game.
pub(super) const UNLESS_DRAWN: &str = "a win of six pieces may be too slow for the draw rules";

pub(super) fn too_small(tables: &Tables, folder: &Path, pieces: u32) -> Error {
    let (folder, most) = (folder.display(), tables.pieces());
    Error::failure(format!(
        "this needs {pieces} pieces, and the tables in {folder} go up to {most}; \
         add to them with `parlour endgames build --pieces {pieces} --out {folder}`"
    ))
}
