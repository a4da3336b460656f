//! The report: one page that needs no other file, with its tables and plots also beside it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parlour_core::Result;
use parlour_core::text::thousands;
use parlour_storage::files;

use crate::cell::Shown;
use crate::text::escape;
use crate::{Block, Section, Table};

/// A table with more rows than this starts folded.
const MAX_OPEN_ROWS: usize = 20;
/// The rows past this are in the CSV file alone.
const MAX_SHOWN_ROWS: usize = 500;
/// The room for a plot on a screen of 390 pixels.
const PHONE_WIDTH: f64 = 366.0;
/// On a phone, a table wider than this many characters shows each row as a card.
const PHONE_CHARACTERS: usize = 44;

/// Everything that goes on the page.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// Its heading.
    pub title: &'a str,
    /// The seed that made the results.
    pub seed: u64,
    /// The settings that made them, shown as they are written.
    pub settings: &'a str,
    /// The results.
    pub sections: &'a [Section],
}

impl Report<'_> {
    /// Writes `report.html` in `folder`, and returns its path. Each table also becomes a CSV file named
    /// after its title, and each plot an SVG file and a CSV file.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let mut page = Page::new(self.head(), Some(folder), self.sections)?;
        let settings: Vec<_> = self.settings.lines().map(escape).collect();
        page.html += &format!("<h2 id=\"settings\">Settings</h2>\n<pre>{}</pre>\n", settings.join("\n"));
        let path = folder.join("report.html");
        files::write(&path, page.html + "</main>\n</body>\n</html>\n")?;
        Ok(path)
    }

    fn head(&self) -> String {
        let link = |(index, section): (usize, &Section)| {
            format!("<li><a href=\"#s{index}\">{}</a></li>\n", escape(&section.title))
        };
        let links: String = self.sections.iter().enumerate().map(link).collect();
        let contents =
            format!("<nav><details><summary>Contents</summary><ol>\n{links}</ol></details></nav>\n");
        let contents = if self.sections.len() < 4 { "" } else { &contents };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n\
             <p class=\"origin\">Made by parlour {version} with seed {seed} and <a href=\"#settings\">these \
             settings</a>. Brackets, bands and whiskers are 95% intervals.</p>\n{contents}",
            title = escape(self.title),
            style = include_str!("page.css"),
            version = env!("CARGO_PKG_VERSION"),
            seed = self.seed,
        )
    }
}

/// `sections` as HTML for another page, such as a notebook, whose own style it leaves alone. It is empty if they are.
pub fn inline_html(sections: &[Section]) -> Result<String> {
    if sections.is_empty() {
        return Ok(String::new());
    }
    let style = [include_str!("page.css"), include_str!("inline.css")].concat();
    let head = format!("<div class=\"parlour\"><style>.parlour {{\n{style}}}</style>\n");
    Ok(Page::new(head, None, sections)?.html + "</div>\n")
}

struct Page<'a> {
    html: String,
    /// Where its tables and plots also go as files.
    folder: Option<&'a Path>,
    taken: BTreeSet<String>,
}

impl<'a> Page<'a> {
    fn new(head: String, folder: Option<&'a Path>, sections: &[Section]) -> Result<Self> {
        let mut page = Self { html: head, folder, taken: BTreeSet::new() };
        for (index, section) in sections.iter().enumerate() {
            page.html += &format!("<section id=\"s{index}\">\n<h2>{}</h2>\n", escape(&section.title));
            section.groups().try_for_each(|group| page.add(group))?;
            page.html += "</section>\n";
        }
        Ok(page)
    }

    fn add(&mut self, group: &[Block]) -> Result<()> {
        let html = match group {
            [Block::Paragraph(text)] => format!("<p>{}</p>\n", escape(text)),
            [Block::Table(table)] => {
                let name = self.name(&table.title);
                table_html(table, &self.save(&name, "csv", &table.csv())?)
            }
            [Block::Plot(plot)] if self.folder.is_none() => format!("<figure>\n{}</figure>\n", plot.svg()),
            [Block::Plot(plot)] => {
                let (name, svg) = (self.name(plot.title()), plot.svg());
                let links = [self.save(&name, "svg", &svg)?, self.save(&name, "csv", &plot.table().csv())?];
                // Shrinking the picture would make its labels too small, so a phone gets its own.
                let narrow = plot.svg_of_width(PHONE_WIDTH);
                let pictures =
                    format!("<div class=\"desktop\">{svg}</div><div class=\"phone\">{narrow}</div>");
                format!("<figure>\n{pictures}\n<figcaption>{}</figcaption>\n</figure>\n", links.join(" "))
            }
            figures => format!("<dl>\n{}</dl>\n", figures.iter().map(figure_html).collect::<String>()),
        };
        self.html += &html;
        Ok(())
    }

    /// A file name without its ending, which is safe on every system and not yet taken.
    fn name(&mut self, title: &str) -> String {
        let title = title.to_lowercase().replace('\'', "");
        let words: Vec<_> =
            title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
        let stem: String = words.join("-").chars().take(80).collect();
        let stem = if stem.is_empty() { "untitled" } else { stem.trim_end_matches('-') };
        let mut names = (1..).map(|copy| if copy == 1 { stem.to_owned() } else { format!("{stem}-{copy}") });
        names.find(|name| self.taken.insert(name.clone())).expect("the names never run out")
    }

    /// Writes a file beside the page, if that has a folder, and returns a link to it.
    fn save(&self, name: &str, ending: &str, contents: &str) -> Result<String> {
        let Some(folder) = self.folder else { return Ok(String::new()) };
        files::write(&folder.join(format!("{name}.{ending}")), contents)?;
        Ok(format!("<a class=\"file\" href=\"{name}.{ending}\">{}</a>", ending.to_uppercase()))
    }
}

fn figure_html(block: &Block) -> String {
    let Block::Figure(label, value) = block else { return String::new() };
    let value = value.to_string();
    // What stands in brackets qualifies the figure, and is shown smaller.
    let (value, rest) = value.split_at(value.find(" [").or(value.find(" (")).unwrap_or(value.len()));
    let class = if value.chars().count() > 18 { " class=\"long\"" } else { "" };
    let [label, value, rest] = [label, value, rest].map(escape);
    format!("<div><dt>{label}</dt><dd{class}>{value}<small>{rest}</small></dd></div>\n")
}

fn table_html(table: &Table, link: &str) -> String {
    let (table, footnote) = table.annotated();
    let footnote = footnote.map(|text| format!("<small>{}</small>", escape(&text))).unwrap_or_default();
    let columns = 0..table.columns.len();
    let classes: Vec<_> =
        columns.clone().map(|c| if table.is_numeric(c) { " class=\"n\"" } else { "" }).collect();
    let split: Vec<_> = columns.map(|column| table.has_intervals(column)).collect();
    let mut html = String::from("<thead><tr>");
    for (column, name) in table.columns.iter().enumerate() {
        html += &format!("<th{}>{}</th>", classes[column], escape(name));
        html += if split[column] { "<th></th>" } else { "" };
    }
    html += "</tr></thead>\n";
    for row in table.rows.iter().take(MAX_SHOWN_ROWS) {
        html += "<tr>";
        for (column, cell) in row.iter().enumerate() {
            let Shown { value, interval } = cell.shown();
            let name = escape(&table.columns[column]);
            html += &format!("<td{} data-column=\"{name}\">{}</td>", classes[column], escape(&value));
            if split[column] {
                html += &format!("<td class=\"i\">{interval}</td>");
            }
        }
        html += "</tr>\n";
    }
    let rows = thousands(table.rows.len() as u64);
    let (open, size) = match table.rows.len() {
        count if count <= MAX_OPEN_ROWS => (" open", String::new()),
        count if count <= MAX_SHOWN_ROWS => ("", format!(" ({rows} rows)")),
        _ => ("", format!(" (the first {MAX_SHOWN_ROWS} of {rows} rows)")),
    };
    let wide = table.to_string().lines().any(|line| line.chars().count() > PHONE_CHARACTERS);
    let cards = if wide { " cards" } else { "" };
    format!(
        "<details{open}><summary>{}{size} {link}</summary>\n<div class=\"wide{cards}\"><table>\n{html}</table></div>{footnote}</details>\n",
        escape(&table.title)
    )
}
