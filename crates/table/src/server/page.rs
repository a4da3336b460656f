//! The page's files, built into the program. No request is ever answered from the disk by its path.

use super::http::Response;

macro_rules! files {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "analyse.js",
    "api.js",
    "board.js",
    "chart.js",
    "charts.css",
    "dom.js",
    "icon.svg",
    "index.html",
    "judge.js",
    "main.js",
    "odds.js",
    "opinions.js",
    "page.css",
    "pieces.css",
    "play-dominoes.js",
    "play-draughts.js",
    "play.js",
    "runs.js",
    "setup.js",
    "tiles.js",
    "views.css",
];

pub(super) fn file(name: &str) -> Option<Response> {
    let name = if name.is_empty() { "index.html" } else { name };
    let (_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Response::file(kind, text))
}
