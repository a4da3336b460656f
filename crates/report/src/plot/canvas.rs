//! Drawing with plotters, in fractional pixels and in the report's one style.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::page::escape;
use crate::printable;

pub(super) const WIDTH: f64 = 860.0;
pub(super) const MARGIN: f64 = 12.0;
pub(super) const TEXT_SIZE: f64 = 13.0;
pub(super) const LINE_HEIGHT: f64 = 17.0;
pub(super) const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
pub(super) const MUTED: RGBColor = RGBColor(0x59, 0x63, 0x6e);
pub(super) const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);
/// Okabe and Ito's colours, which people with any common colour blindness can tell apart, less the yellow.
pub(super) const PALETTE: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x33, 0x33, 0x33),
];

/// plotters rounds to whole units, so the picture is drawn this much larger than it is shown.
const FINENESS: f64 = 4.0;
/// plotters divides a font's size by this when it writes SVG.
const FONT_RATIO: f64 = 1.24;
const FONT: &str = "Helvetica, Arial, sans-serif";
const TITLE_SIZE: f64 = 16.0;
const TITLE_LINE_HEIGHT: f64 = 21.0;

pub(super) type Point = (f64, f64);

/// The part of a picture below its title.
pub(super) struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    top: f64,
}

/// An SVG document with a title, and below it `height` pixels that `draw` fills.
pub(super) fn picture(title: &str, height: f64, draw: impl FnOnce(&Canvas<'_>)) -> String {
    let title_lines = wrap(title, (WIDTH - 2.0 * MARGIN) * TEXT_SIZE / TITLE_SIZE / 1.1, 3);
    let top = 14.0 + TITLE_LINE_HEIGHT * title_lines.len() as f64;
    let height = (top + height).ceil();
    let size = ((WIDTH * FINENESS) as u32, (height * FINENESS) as u32);
    let mut svg = String::new();
    {
        let mut canvas =
            Canvas { area: SVGBackend::with_string(&mut svg, size).into_drawing_area(), top: 0.0 };
        canvas.rectangle((0.0, 0.0), (WIDTH, height), WHITE.into());
        let style = font(TITLE_SIZE, FontStyle::Bold).color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
        for (index, line) in title_lines.iter().enumerate() {
            canvas.write(line, (MARGIN, 18.0 + TITLE_LINE_HEIGHT * index as f64), &style);
        }
        canvas.top = top;
        draw(&canvas);
    }
    let body = svg.split_once('\n').map_or("", |(_, body)| body);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
         role=\"img\" aria-label=\"{}\" font-family=\"{FONT}\" stroke-linejoin=\"round\">\n{}",
        size.0,
        size.1,
        escape(title),
        // What every element repeats is a third of the file.
        body.replace(" opacity=\"1\"", "").replace(" font-family=\"sans-serif\"", ""),
    )
}

fn font(size: f64, style: FontStyle) -> FontDesc<'static> {
    FontDesc::new(FontFamily::SansSerif, size * FINENESS * FONT_RATIO, style)
}

impl Canvas<'_> {
    pub fn text(&self, text: &str, at: Point, anchor: HPos, colour: RGBColor) {
        let style = font(TEXT_SIZE, FontStyle::Normal).color(&colour).pos(Pos::new(anchor, VPos::Center));
        self.write(text, at, &style);
    }

    /// Several lines of text, whose middle is level with `at`.
    pub fn lines(&self, lines: &[String], (x, y): Point, anchor: HPos) {
        let first = y - LINE_HEIGHT * (lines.len() as f64 - 1.0) / 2.0;
        for (index, line) in lines.iter().enumerate() {
            self.text(line, (x, first + LINE_HEIGHT * index as f64), anchor, INK);
        }
    }

    /// Text that reads upwards, centred on `at`.
    pub fn upright_text(&self, text: &str, at: Point) {
        let turned = font(TEXT_SIZE, FontStyle::Normal).transform(FontTransform::Rotate270);
        self.write(text, at, &turned.color(&INK).pos(Pos::new(HPos::Center, VPos::Center)));
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, colour: RGBColor, width: f64) {
        drawn(
            self.area
                .draw(&PathElement::new(self.path(points), colour.stroke_width((width * FINENESS) as u32))),
        );
    }

    pub fn dashed_line(&self, points: impl IntoIterator<Item = Point>, colour: RGBColor, width: f64) {
        let (dash, gap) = (6 * FINENESS as u32, 4 * FINENESS as u32);
        let style = colour.stroke_width((width * FINENESS) as u32);
        drawn(self.area.draw(&plotters::element::DashedPathElement::new(
            self.path(points),
            dash,
            gap,
            style,
        )));
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = Point>, colour: RGBAColor) {
        drawn(self.area.draw(&Polygon::new(self.path(corners), colour.filled())));
    }

    pub fn rectangle(&self, corner: Point, opposite: Point, colour: RGBAColor) {
        drawn(self.area.draw(&Rectangle::new([self.units(corner), self.units(opposite)], colour.filled())));
    }

    /// One of four shapes, so that colour is not all that tells series apart.
    pub fn marker(&self, shape: usize, (x, y): Point, radius: f64, colour: RGBColor) {
        let corners: &[Point] = match shape % 4 {
            0 => {
                return drawn(self.area.draw(&Circle::new(
                    self.units((x, y)),
                    radius * FINENESS,
                    colour.filled(),
                )));
            }
            1 => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            2 => &[(0.0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
            _ => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
        };
        self.polygon(corners.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius)), colour.into());
    }

    fn write(&self, text: &str, at: Point, style: &TextStyle<'_>) {
        drawn(self.area.draw_text(&printable(text), style, self.units(at)));
    }

    fn path(&self, points: impl IntoIterator<Item = Point>) -> Vec<(i32, i32)> {
        let mut path: Vec<_> = points.into_iter().map(|point| self.units(point)).collect();
        path.dedup();
        path
    }

    fn units(&self, (x, y): Point) -> (i32, i32) {
        ((x * FINENESS).round() as i32, ((y + self.top) * FINENESS).round() as i32)
    }
}

fn drawn(result: Result<(), DrawingAreaErrorKind<std::io::Error>>) {
    result.expect("drawing into a string cannot fail");
}

/// About how wide text is. The reader's font is unknown, so this allows for a wide one.
pub(super) fn text_width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

fn letter_width(letter: char) -> f64 {
    TEXT_SIZE
        * match letter {
            'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | '/' | '\'' => 0.32,
            'f' | 'r' | 't' | '-' | '(' | ')' | '[' | ']' => 0.4,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '\u{2e80}'.. => 1.0,
            'A'..='Z' | '=' | '+' => 0.74,
            _ => 0.62,
        }
}

/// Breaks text into lines of at most `width`, after spaces or punctuation where it can. Past `most` lines
/// the middle is left out, since long names tend to differ at their ends.
pub(super) fn wrap(text: &str, width: f64, most: usize) -> Vec<String> {
    let fitting = |letters: &mut dyn Iterator<Item = char>| {
        let mut room = width;
        let fits = |&letter: &char| {
            room -= letter_width(letter);
            room >= 0.0
        };
        letters.take_while(fits).map(char::len_utf8).sum::<usize>()
    };
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    loop {
        let fit = fitting(&mut rest.chars());
        if fit == rest.len() {
            lines.push(rest.to_owned());
            return lines;
        }
        if lines.len() + 1 >= most {
            lines.push(format!("…{}", &rest[rest.len() - fitting(&mut rest.chars().rev())..]));
            return lines;
        }
        let pause = rest[..fit].rfind([' ', ',', ':', '/']).map(|at| at + 1).filter(|&at| at > fit / 2);
        let (line, after) = rest.split_at(pause.unwrap_or(fit));
        lines.push(line.trim_end().to_owned());
        rest = after.trim_start();
    }
}

/// The width of the widest of `lines`.
pub(super) fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    lines.into_iter().map(|line| text_width(line)).fold(0.0, f64::max)
}
