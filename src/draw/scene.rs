//! A picture as a list of shapes in pixel coordinates, under a title and a note.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Drawing, Drawn, font};
use super::palette::{INK, MUTED};

/// A place in pixels, with y growing downwards.
pub(super) type Xy = (f64, f64);

const MARGIN: f64 = 16.0;
const TITLE_SIZE: f64 = 17.0;
const NOTE_SIZE: f64 = 12.5;
const NOTE_LEADING: f64 = 18.0;
/// Narrower bodies are centred in this width, which the note needs.
const LEAST_WIDTH: f64 = 420.0;

/// Which point of a text stands at its place. All are centred across the line.
#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from the bottom up.
    Upright,
}

enum Shape {
    Rect(Xy, Xy, RGBColor),
    Disc(Xy, f64, RGBColor),
    Polygon(Vec<Xy>, RGBColor),
    Line(Vec<Xy>, f64, RGBColor),
    Text(String, Xy, f64, Align, RGBColor),
    /// Square tiles from a corner: their side, how many to a row, and their colours.
    Tiles(Xy, f64, usize, Vec<RGBColor>),
}

/// Later shapes cover earlier ones.
pub(super) struct Scene {
    size: Xy,
    /// Where the body's (0, 0) lies in the picture.
    origin: Xy,
    shapes: Vec<Shape>,
}

impl Scene {
    /// An empty body of this size, under its heading.
    pub fn new(body: Xy, title: &str, note: &str) -> Self {
        let width = body.0.max(LEAST_WIDTH).max(text_width(title, TITLE_SIZE) + 2.0 * MARGIN).ceil();
        let lines = wrap(note, width - 2.0 * MARGIN);
        let heading = 48.0 + NOTE_LEADING * lines.len() as f64;
        let origin = (((width - body.0) / 2.0).round(), heading);
        let mut scene = Self { size: (width, heading + body.1.ceil()), origin, shapes: Vec::new() };
        let middle = width / 2.0 - origin.0;
        scene.text(title, (middle, 24.0 - heading), TITLE_SIZE, Align::Centre, INK);
        for (index, line) in lines.iter().enumerate() {
            let y = 47.0 + NOTE_LEADING * index as f64 - heading;
            scene.text(line, (middle, y), NOTE_SIZE, Align::Centre, MUTED);
        }
        scene
    }

    pub fn rect(&mut self, from: Xy, to: Xy, colour: RGBColor) {
        self.shapes.push(Shape::Rect(from, to, colour));
    }

    pub fn disc(&mut self, centre: Xy, radius: f64, colour: RGBColor) {
        self.shapes.push(Shape::Disc(centre, radius, colour));
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Xy>, colour: RGBColor) {
        self.shapes.push(Shape::Polygon(corners.into_iter().collect(), colour));
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Xy>, width: f64, colour: RGBColor) {
        self.shapes.push(Shape::Line(points.into_iter().collect(), width, colour));
    }

    pub fn text(&mut self, text: impl ToString, at: Xy, size: f64, align: Align, colour: RGBColor) {
        self.shapes.push(Shape::Text(text.to_string(), at, size, align, colour));
    }

    pub fn tiles(&mut self, corner: Xy, side: f64, per_row: usize, colours: Vec<RGBColor>) {
        self.shapes.push(Shape::Tiles(corner, side, per_row, colours));
    }
}

impl Drawing for Scene {
    const OVERSAMPLING: u32 = 3;

    fn size(&self) -> (u32, u32) {
        (self.size.0 as u32, self.size.1 as u32)
    }

    fn draw<DB: DrawingBackend>(&self, area: &DrawingArea<DB, Shift>) -> Drawn<DB> {
        let scale = f64::from(Self::OVERSAMPLING);
        let units = |pixels: f64| (pixels * scale).round() as i32;
        let place = |(x, y): Xy| (units(x + self.origin.0), units(y + self.origin.1));
        let places = |points: &[Xy]| points.iter().copied().map(place).collect::<Vec<_>>();
        let rect = |from, to, colour: &RGBColor| area.draw(&Rectangle::new([place(from), place(to)], colour.filled()));
        self.shapes.iter().try_for_each(|shape| match shape {
            Shape::Rect(from, to, colour) => rect(*from, *to, colour),
            Shape::Disc(centre, radius, colour) => {
                area.draw(&Circle::new(place(*centre), units(*radius), colour.filled()))
            }
            Shape::Polygon(corners, colour) => area.draw(&Polygon::new(places(corners), colour)),
            Shape::Line(points, width, colour) => {
                area.draw(&PathElement::new(places(points), colour.stroke_width(units(*width).max(1) as u32)))
            }
            Shape::Text(text, at, size, align, colour) => {
                let (anchor, turn) = match align {
                    Align::Left => (HPos::Left, FontTransform::None),
                    Align::Centre => (HPos::Center, FontTransform::None),
                    Align::Right => (HPos::Right, FontTransform::None),
                    Align::Upright => (HPos::Center, FontTransform::Rotate270),
                };
                let style = font(f64::from(units(*size))).color(colour).pos(Pos::new(anchor, VPos::Center));
                // Plotters centres on the small letters, and most of our text is digits.
                let drop = if matches!(align, Align::Upright) { 0.0 } else { 0.09 * size };
                area.draw_text(text, &style.transform(turn), place((at.0, at.1 + drop)))
            }
            Shape::Tiles(corner, side, per_row, colours) => {
                colours.iter().enumerate().try_for_each(|(index, colour)| {
                    let at = |step: usize| {
                        let (column, row) = (index % per_row + step, index / per_row + step);
                        (corner.0 + side * column as f64, corner.1 + side * row as f64)
                    };
                    rect(at(0), at(1), colour)
                })
            }
        })
    }
}

/// The width of a line of text, in pixels.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    // Measured large, since plotters rounds to whole pixels. It overstates by a safe 7%.
    let (width, _) = font(100.0).font.box_size(text).expect("the font is built in");
    f64::from(width) * size / 100.0
}

/// Breaks a note into the fewest lines that fit, of about equal length.
fn wrap(note: &str, room: f64) -> Vec<String> {
    let whole = text_width(note, NOTE_SIZE);
    let target = room.min(whole / (whole / room).ceil() + 4.0 * NOTE_SIZE);
    let mut lines: Vec<String> = Vec::new();
    for word in note.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}"), NOTE_SIZE) <= target => {
                *line = format!("{line} {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
