//! The page's files, built into the program. No request is ever answered from the disk by its path.

use include_dir::{Dir, include_dir};

use super::http::{Response, response};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

pub(super) fn file(name: &str) -> Option<Response> {
    let file = FILES.get_file(if name.is_empty() { "index.html" } else { name })?;
    let content_type = match file.path().extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(response(content_type, file.contents()))
}
