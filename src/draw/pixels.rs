//! Finished images, and their encoding as PNG or GIF.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use itertools::Itertools;

type Rgb = [u8; 3];

/// Half of what a GIF allows. More would only refine the edges, which are most of the file's size.
const GIF_COLOURS: usize = 128;

/// An image, row by row from the top.
pub(super) struct Pixels {
    size: (u32, u32),
    colours: Vec<Rgb>,
}

impl Pixels {
    /// Smooths a drawing made `factor` times as large, by averaging each block of its RGB `samples`.
    pub(super) fn shrunk(samples: &[u8], size: (u32, u32), factor: usize) -> Self {
        let line = size.0 as usize * factor;
        let mut colours = Vec::new();
        for band in samples.as_chunks::<3>().0.chunks_exact(line * factor) {
            let mut sums = vec![[0; 3]; size.0 as usize];
            for line in band.chunks_exact(line) {
                for (sum, block) in sums.iter_mut().zip(line.chunks_exact(factor)) {
                    for sample in block {
                        *sum = [0, 1, 2].map(|channel| sum[channel] + usize::from(sample[channel]));
                    }
                }
            }
            colours.extend(sums.iter().map(|sum| sum.map(|channel| (channel / (factor * factor)) as u8)));
        }
        Self { size, colours }
    }

    pub(super) fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.0, self.size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::High);
        // Flat colours pack best unfiltered.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.colours.as_flattened())?;
        Ok(writer.finish()?)
    }

    /// A few of the image's own colours: the commonest, then each time the one that is worst served.
    fn palette(&self) -> Vec<Rgb> {
        let counts = self.colours.iter().copied().counts().into_iter().sorted_unstable();
        let mut candidates: Vec<_> = counts.map(|(colour, count)| (colour, count as u64, 1 << 20)).collect();
        let mut palette = Vec::new();
        while palette.len() < candidates.len().min(GIF_COLOURS) {
            let worst = candidates.iter().min_by_key(|&&(_, count, error)| Reverse(count * error));
            let &(chosen, ..) = worst.expect("there are candidates");
            candidates.iter_mut().for_each(|(colour, _, error)| *error = distance(*colour, chosen).min(*error));
            palette.push(chosen);
        }
        palette
    }
}

/// Writes a looping GIF. The first frame sets the size, and one palette for all, so that no colour flickers.
pub(super) fn write_gif(frames: &[Pixels], milliseconds_per_frame: u32, out: &mut dyn Write) -> io::Result<()> {
    let Some(first) = frames.first() else { return Ok(()) };
    let palette = first.palette();
    let side = |pixels: u32| u16::try_from(pixels).map_err(io::Error::other);
    let (width, height) = (side(first.size.0)?, side(first.size.1)?);
    let mut encoder = gif::Encoder::new(out, width, height, palette.as_flattened()).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    let nearest =
        |&colour: &Rgb| palette.iter().position_min_by_key(|&entry| distance(colour, entry)).unwrap_or(0) as u8;
    let mut indices = HashMap::new();
    for frame in frames {
        let buffer = frame.colours.iter().map(|&colour| *indices.entry(colour).or_insert_with_key(nearest)).collect();
        let delay = (milliseconds_per_frame / 10) as u16;
        let frame = gif::Frame { width, height, delay, buffer, ..gif::Frame::default() };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

fn distance(a: Rgb, b: Rgb) -> u64 {
    a.into_iter().zip(b).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
}
