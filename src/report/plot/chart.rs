//! Draws a plot: its axes, guides, series and legend.

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Guide, Plot, Point, Series};
use crate::draw::canvas::{Drawing, Drawn, font};
use crate::draw::palette::{INK, MUTED, RULE};
use crate::report::render::printable;
use crate::report::table::shortened;

/// Drawing units in a pixel.
const UNIT: i32 = 2;
const HEIGHT: i32 = 420;
const LEGEND_LINE: i32 = 18;
/// The room above the axes, for the title.
const TOP: i32 = 50;
/// A series with more points than this is a bare line.
const MOST_MARKS: usize = 100;

type Area<DB> = DrawingArea<DB, Shift>;
type Pixel = (i32, i32);

/// The corners of each kind of mark but the first, which is a circle.
const SHAPES: [&[Pixel]; 5] = [
    &[(0, -9), (9, 7), (-9, 7)],
    &[(-6, -6), (6, -6), (6, 6), (-6, 6)],
    &[(0, -9), (9, 0), (0, 9), (-9, 0)],
    &[(0, 9), (9, -7), (-9, -7)],
    &[(9, 0), (-7, 9), (-7, -9)],
];

/// About how wide a character is, for each pixel of its font's size.
const CHARACTER_WIDTH: f64 = 0.6;

/// The text, cut to what fits in `pixels`.
fn fitted(text: &str, size: f64, pixels: i32) -> String {
    shortened(&printable(text), (f64::from(pixels) / (size * CHARACTER_WIDTH)) as usize)
}

fn style(size: f64) -> TextStyle<'static> {
    font(size * f64::from(UNIT))
}

impl Series {
    fn draw_mark<DB: DrawingBackend>(&self, area: &Area<DB>, (x, y): Pixel) -> Drawn<DB> {
        let fill = if self.is_joined { self.colour.filled() } else { self.colour.mix(0.7).filled() };
        match (self.shape % (SHAPES.len() + 1)).checked_sub(1) {
            None => area.draw(&Circle::new((x, y), 7, fill)),
            Some(shape) => {
                area.draw(&Polygon::new(SHAPES[shape].iter().map(|&(dx, dy)| (x + dx, y + dy)).collect_vec(), fill))
            }
        }
    }

    fn draw<DB: DrawingBackend>(&self, area: &Area<DB>, place: impl Fn(f64, f64) -> Pixel) -> Drawn<DB> {
        let pixel = |point: &Point| place(point.x, point.y);
        if self.is_joined {
            // A line must not pass over an n that went unsolved.
            for stretch in self.points.split(|point| point.y.is_infinite()).filter(|stretch| stretch.len() > 1) {
                let corners = stretch.iter().map(pixel).dedup().collect_vec();
                area.draw(&PathElement::new(corners, self.colour.stroke_width(3)))?;
            }
        }
        let stretches = self.points.split(|point| point.y.is_infinite());
        let marked =
            stretches.filter(|stretch| !self.is_joined || self.points.len() <= MOST_MARKS || stretch.len() == 1);
        // Marks that would hide each other are drawn once, which bounds the size of the file.
        for point in marked.flatten().unique_by(|point| (pixel(point).0 / 4, pixel(point).1 / 4)) {
            if let Some((low, high)) = point.spread.map(|(low, high)| (place(point.x, low), place(point.x, high)))
                && low.1 - high.1 > 10
            {
                area.draw(&PathElement::new([low, high], self.colour.mix(0.6).stroke_width(2)))?;
            }
            self.draw_mark(area, pixel(point))?;
        }
        Ok(())
    }
}

impl Guide {
    fn draw<DB: DrawingBackend>(&self, area: &Area<DB>, place: impl Fn(f64, f64) -> Pixel) -> Drawn<DB> {
        let [from, to] = self.ends.map(|(x, y)| place(x, y));
        area.draw(&PathElement::new([from, to], MUTED.stroke_width(2)))?;
        if self.label.is_empty() {
            return Ok(());
        }
        let text = style(11.0).color(&MUTED).pos(Pos::new(HPos::Left, VPos::Bottom));
        area.draw_text(self.label, &text, (from.0 + 6 * UNIT, from.1 - 4 * UNIT))
    }
}

impl Plot {
    fn legend(&self) -> impl Iterator<Item = (&Series, String)> {
        self.series
            .iter()
            .filter(|series| !series.label.is_empty())
            .map(|series| (series, fitted(&series.label, 12.0, 440)))
    }

    fn legend_width(&self) -> i32 {
        let longest = self.legend().map(|(_, label)| label.chars().count()).max();
        longest.map_or(0, |length| 40 + (length as f64 * 12.0 * CHARACTER_WIDTH) as i32)
    }

    fn axes_width(&self) -> i32 {
        if self.is_square() { HEIGHT } else { 620 }
    }

    fn draw_legend<DB: DrawingBackend>(&self, area: &Area<DB>) -> Drawn<DB> {
        let text = style(12.0).pos(Pos::new(HPos::Left, VPos::Center));
        for (line, (series, label)) in (0..).zip(self.legend()) {
            let (x, y) = (self.axes_width() * UNIT, (TOP + 8 + line * LEGEND_LINE) * UNIT);
            if series.is_joined {
                area.draw(&PathElement::new([(x, y), (x + 22 * UNIT, y)], series.colour.stroke_width(3)))?;
            }
            series.draw_mark(area, (x + 11 * UNIT, y))?;
            area.draw_text(&label, &text, (x + 28 * UNIT, y))?;
        }
        Ok(())
    }
}

impl Drawing for Plot {
    const OVERSAMPLING: u32 = UNIT as u32;

    fn size(&self) -> (u32, u32) {
        let height = HEIGHT.max(TOP + 10 + LEGEND_LINE * self.legend().count() as i32);
        ((self.axes_width() + self.legend_width()) as u32, height as u32)
    }

    fn draw<DB: DrawingBackend>(&self, area: &Area<DB>) -> Drawn<DB> {
        let room = self.size().0 as i32 - 16;
        area.draw_text(&fitted(&self.title, 15.0, room), &style(15.0), (8 * UNIT, 8 * UNIT))?;
        area.draw_text(&fitted(&self.subtitle, 12.0, room), &style(12.0).color(&MUTED), (8 * UNIT, 28 * UNIT))?;
        let (axes, _) = area.split_horizontally(self.axes_width() * UNIT);
        let mut chart = ChartBuilder::on(&axes)
            .margin_top(TOP * UNIT)
            .margin_right(18 * UNIT)
            .margin_left(6 * UNIT)
            .margin_bottom(6 * UNIT)
            .x_label_area_size(42 * UNIT)
            .y_label_area_size(70 * UNIT)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        chart
            .configure_mesh()
            .bold_line_style(RULE.stroke_width(1))
            .axis_style(INK.stroke_width(2))
            .set_all_tick_mark_size(4 * UNIT)
            .label_style(style(12.0))
            .axis_desc_style(style(13.0))
            .x_desc(fitted(&self.x.label, 13.0, self.axes_width() - 60))
            .y_desc(fitted(&self.y.label, 13.0, HEIGHT - 60))
            .draw()?;
        let place = |x: f64, y: f64| chart.backend_coord(&(x, y));
        self.guides.iter().try_for_each(|guide| guide.draw(area, place))?;
        // The first series is the best, and goes on top.
        self.series.iter().rev().try_for_each(|series| series.draw(area, place))?;
        self.draw_legend(area)
    }
}
