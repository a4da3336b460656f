//! The page's files, built into the program. No request is ever answered from the disk by its path.

use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};
use parlour_core::text::quote;

use super::http::{Refusal, Reply};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

/// Answers the requests that no route takes.
pub(super) async fn serve(method: Method, uri: Uri) -> Reply<Response> {
    let found = file(uri.path()).filter(|_| matches!(method, Method::GET | Method::HEAD));
    found.ok_or_else(|| {
        let request = format!("{method} {}", uri.path());
        Refusal::new(StatusCode::NOT_FOUND, format!("there is no {}", quote(&request)))
    })
}

fn file(path: &str) -> Option<Response> {
    let name = path.strip_prefix('/')?;
    let file = FILES.get_file(if name.is_empty() { "index.html" } else { name })?;
    let content_type = match file.path().extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(([(CONTENT_TYPE, content_type)], file.contents()).into_response())
}
