//! Turns a drawing into SVG, PNG, GIF or PDF, with a built-in font so that no system package is needed.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::palette::INK;
use super::pdf;
use super::pixels::{Pixels, write_gif};
use super::raster::Raster;
use crate::base::error::{Error, Result};
use crate::format::output::write_file;

/// The font family of every picture. An SVG viewer without DejaVu falls back along the list.
pub(crate) const FONT: &str = "DejaVu Sans,Verdana,sans-serif";

/// Plotters divides a font's size by this to get its size in CSS pixels.
pub(super) const FONT_SCALE: f64 = 1.24;

/// What drawing on the back end `DB` returns.
pub(crate) type Drawn<DB> = std::result::Result<(), DrawingAreaErrorKind<<DB as DrawingBackend>::ErrorType>>;

/// A picture that can be drawn on any back end of plotters.
pub(crate) trait Drawing {
    /// Drawing units per pixel. Plotters has whole coordinates, so curves need more than 1.
    const OVERSAMPLING: u32 = 1;

    /// How many times as wide its PNG is. It must divide `OVERSAMPLING`.
    const PNG_SCALE: u32 = 1;

    /// Width and height in pixels.
    fn size(&self) -> (u32, u32);

    /// Draws on a white area of `size() × OVERSAMPLING` units.
    fn draw<DB: DrawingBackend>(&self, area: &DrawingArea<DB, Shift>) -> Drawn<DB>;
}

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Svg,
    Png,
    Gif,
    Pdf,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            Some("pdf") => Ok(Self::Pdf),
            _ => {
                Err(Error::usage(format!("{}: a picture's name must end in .svg, .png, .pdf or .gif", path.display())))
            }
        }
    }
}

/// Dark text of this size in CSS pixels.
pub(crate) fn font(size: f64) -> TextStyle<'static> {
    register_fonts();
    (FONT, size * FONT_SCALE).into_font().color(&INK)
}

/// Where a line of text starts, from its anchor. The SVG back end shifts the baseline by 0.76em, 0.5ex or −0.5ex.
pub(super) fn text_origin(anchor: Pos, width: f32, em: f32) -> (f32, f32) {
    let left = match anchor.h_pos {
        HPos::Left => 0.0,
        HPos::Center => -width / 2.0,
        HPos::Right => -width,
    };
    let baseline = match anchor.v_pos {
        VPos::Top => 0.76 * em,
        VPos::Center => 0.27 * em,
        VPos::Bottom => -0.27 * em,
    };
    (left, baseline)
}

/// The drawing as an SVG document, which can also stand inside an HTML page.
pub(crate) fn svg_string<D: Drawing>(drawing: &D) -> Result<String> {
    let (width, height) = drawing.size();
    let units = (width * D::OVERSAMPLING, height * D::OVERSAMPLING);
    let mut svg = String::new();
    paint(drawing, SVGBackend::with_string(&mut svg, units))?;
    let dimensions = |(width, height)| format!("<svg width=\"{width}\" height=\"{height}\"");
    let svg = svg.replacen(&dimensions(units), &dimensions((width, height)), 1);
    // Plotters escapes markup, but lets through characters that XML forbids.
    let is_forbidden = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    Ok(svg.replace(is_forbidden, "\u{FFFD}"))
}

/// Writes the drawing in the format that the file's extension names.
pub(crate) fn save<D: Drawing>(drawing: &D, path: &Path) -> Result<()> {
    let format = Format::of(path)?;
    write_file(path, |out| write(drawing, format, out))
}

pub(crate) fn write<D: Drawing>(drawing: &D, format: Format, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Svg => Ok(out.write_all(svg_string(drawing)?.as_bytes())?),
        Format::Png => Ok(render(drawing)?.write_png(out)?),
        Format::Gif => Ok(write_gif(&[render(drawing)?], 0, out)?),
        Format::Pdf => pdf::write(drawing.size(), D::OVERSAMPLING, |page| paint(drawing, page), out),
    }
}

/// Writes a looping GIF. All frames must have one size.
pub(super) fn save_animation(
    frames: impl Iterator<Item = impl Drawing>,
    milliseconds_per_frame: u32,
    path: &Path,
) -> Result<()> {
    let frames = frames.map(|frame| render(&frame)).collect::<Result<Vec<_>>>()?;
    write_file(path, |out| Ok(write_gif(&frames, milliseconds_per_frame, out)?))
}

fn render<D: Drawing>(drawing: &D) -> Result<Pixels> {
    let (width, height) = drawing.size();
    let units = (width * D::OVERSAMPLING, height * D::OVERSAMPLING);
    let mut samples = vec![0; 3 * units.0 as usize * units.1 as usize];
    paint(drawing, Raster(BitMapBackend::with_buffer(&mut samples, units)))?;
    Ok(Pixels::shrunk(
        &samples,
        (width * D::PNG_SCALE, height * D::PNG_SCALE),
        (D::OVERSAMPLING / D::PNG_SCALE) as usize,
    ))
}

fn paint(drawing: &impl Drawing, backend: impl DrawingBackend) -> Result<()> {
    register_fonts();
    let area = backend.into_drawing_area();
    area.fill(&WHITE).map_err(failure)?;
    drawing.draw(&area).map_err(failure)?;
    area.present().map_err(failure)
}

fn register_fonts() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        // Plotters asks for "sans-serif" wherever a chart names no font.
        for family in [FONT, "sans-serif"] {
            let registered = register_font(family, FontStyle::Normal, dejavu::sans::regular());
            assert!(registered.is_ok(), "the built-in font is valid");
        }
    });
}

fn failure(error: impl Display) -> Error {
    Error::failed(format!("cannot draw the picture: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Label(&'static str);

    impl Drawing for Label {
        const OVERSAMPLING: u32 = 2;

        fn size(&self) -> (u32, u32) {
            (200, 40)
        }

        fn draw<DB: DrawingBackend>(&self, area: &DrawingArea<DB, Shift>) -> Drawn<DB> {
            area.draw_text(self.0, &font(20.0), (4, 4))
        }
    }

    #[test]
    fn markup_and_control_characters_stay_text_in_svg() {
        let svg = svg_string(&Label("</text><script>a&b\u{1}")).unwrap();
        assert!(svg.contains("&lt;/text&gt;&lt;script&gt;a&amp;b\u{FFFD}"), "{svg}");
    }

    #[test]
    fn oversampling_leaves_the_displayed_size_alone() {
        let svg = svg_string(&Label("a")).unwrap();
        assert!(svg.starts_with(r#"<svg width="200" height="40" viewBox="0 0 400 80""#), "{svg}");
    }
}
