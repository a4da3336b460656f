//! A chart in the report's one style. Lengths are in pixels.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::labels::{LINE_HEIGHT, TEXT_SIZE, wrap};
use super::scale::Scale;
use crate::text::{escape, printable};

pub(super) const MARGIN: f64 = 12.0;
/// The height of the ticks' labels and the axis's name below a chart.
pub(super) const AXIS_HEIGHT: f64 = 46.0;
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

pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Point = (f64, f64);

pub(super) fn units(pixels: f64) -> u32 {
    (pixels * FINENESS).round() as u32
}

/// The picture's width, the height of the area inside the axes, and the room on each side of that area.
pub(super) struct Canvas {
    pub width: f64,
    pub height: f64,
    pub left: f64,
    pub right: f64,
    pub above: f64,
    pub below: f64,
}

pub(super) struct Chart<'a> {
    /// The area inside the axes, in the data's coordinates.
    pub area: DrawingArea<SVGBackend<'a>, Cartesian2d<Scale, Scale>>,
    /// The whole picture, in plotters' units.
    pub root: DrawingArea<SVGBackend<'a>, Shift>,
}

impl Canvas {
    /// An SVG document with a title, axes if `x` has ticks, and what `draw` adds.
    pub fn svg(&self, title: &str, [x, y]: [Scale; 2], draw: impl FnOnce(&Chart<'_>) -> Drawn) -> String {
        let heading = wrap(title, (self.width - 2.0 * MARGIN) * TEXT_SIZE / 16.5, 5);
        let top = 14.0 + 21.0 * heading.len() as f64 + self.above;
        let (width, height) = (self.width, (top + self.height + self.below + MARGIN).ceil());
        let mut svg = String::new();
        let drawn: Drawn = (|| {
            let root = SVGBackend::with_string(&mut svg, (units(width), units(height))).into_drawing_area();
            root.fill(&WHITE)?;
            let bold = font(16.0).style(FontStyle::Bold).color(&INK);
            for (line, index) in heading.iter().zip(0..) {
                let place = (units(MARGIN) as i32, units(10.0 + 21.0 * f64::from(index)) as i32);
                root.draw_text(line, &bold, place)?;
            }
            let axis_height = self.below.min(AXIS_HEIGHT);
            let mut chart = ChartBuilder::on(&root)
                .margin(units(MARGIN))
                .margin_top(units(top))
                .margin_right(units(MARGIN + self.right))
                .margin_bottom(units(MARGIN + self.below - axis_height))
                .x_label_area_size(units(axis_height))
                .y_label_area_size(units(self.left))
                .build_cartesian_2d(x.clone(), y.clone())?;
            if !x.ticks.is_empty() {
                chart
                    .configure_mesh()
                    .bold_line_style(GRID.stroke_width(units(1.0)))
                    .axis_style(MUTED.mix(0.5).stroke_width(units(1.0)))
                    .set_all_tick_mark_size(units(4.0))
                    .label_style(font(TEXT_SIZE).color(&MUTED))
                    .axis_desc_style(font(TEXT_SIZE).color(&INK))
                    .x_desc(printable(&x.axis.label))
                    .y_desc(printable(&y.axis.label))
                    .draw()?;
            }
            draw(&Chart { area: chart.plotting_area().clone(), root: root.clone() })
        })();
        drawn.expect("drawing into a string cannot fail");
        let body = svg.split_once('\n').map_or("", |(_, body)| body);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
             role=\"img\" aria-label=\"{}\" font-family=\"Helvetica, Arial, sans-serif\" stroke-linejoin=\"round\">\n{}",
            units(width),
            units(height),
            escape(title),
            // What every element repeats is a third of the file.
            body.replace(" opacity=\"1\"", "").replace(" font-family=\"sans-serif\"", ""),
        )
    }
}

fn font(size: f64) -> FontDesc<'static> {
    // plotters divides a font's size by 1.24 when it writes SVG.
    FontDesc::new(FontFamily::SansSerif, size * FINENESS * 1.24, FontStyle::Normal)
}

impl Chart<'_> {
    /// The place in the picture that is `right` and `down` pixels from a point of the data.
    pub fn at(&self, point: Point, (right, down): Point) -> (i32, i32) {
        let (x, y) = self.area.map_coordinate(&point);
        (x + (right * FINENESS) as i32, y + (down * FINENESS) as i32)
    }

    /// Lines of text, whose middle is level with a place.
    pub fn text(&self, lines: &[String], (x, y): (i32, i32), anchor: HPos, colour: RGBColor) -> Drawn {
        let style = font(TEXT_SIZE).color(&colour).pos(Pos::new(anchor, VPos::Center));
        let step = units(LINE_HEIGHT);
        let heights = (y - step as i32 * (lines.len() as i32 - 1) / 2..).step_by(step as usize);
        lines
            .iter()
            .zip(heights)
            .try_for_each(|(line, y)| self.root.draw_text(&printable(line), &style, (x, y)))
    }

    /// A dashed line across the chart, for a value to compare with.
    pub fn reference(&self, ends: [Point; 2]) -> Drawn {
        self.area.draw(&DashedPathElement::new(ends, units(6.0), units(4.0), MUTED.stroke_width(units(1.0))))
    }
}
