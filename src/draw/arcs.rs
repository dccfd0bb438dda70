//! A pairing of the numbers 1 to 2n, as arcs over a number line.

use std::f64::consts::PI;

use super::grid::round_step;
use super::palette::{INK, MUTED, series};
use super::scene::{Align, Scene, text_width};

/// Up to this n, every number has room for its sum or difference.
const ANNOTATED: usize = 24;

/// Each pair has its smaller number first.
pub(super) fn arcs(title: &str, n: usize, pairs: &[(usize, usize)]) -> Scene {
    let annotated = n <= ANNOTATED;
    let gap = (1104.0 / (2 * n) as f64).min(36.0);
    let left = if annotated { 104.0 } else { 32.0 };
    let x = |number: usize| left + gap * (number as f64 - 0.5);
    let widest = pairs.iter().map(|(low, high)| high - low).max().unwrap_or(0);
    let tallest = gap * widest as f64 / 2.0;
    let flatten = (360.0 / tallest).min(1.0);
    let base = (12.0 + tallest * flatten).round();
    let body = (x(2 * n) + gap / 2.0 + 32.0, base + if annotated { 84.0 } else { 56.0 });
    let note = "Each arc joins a pair. No two of the sums and differences are equal.";
    let mut scene = Scene::new(body, title, note);

    scene.line([(x(1), base), (x(2 * n), base)], 1.0, MUTED);
    let width = (gap / 6.0).clamp(0.4, 2.2);
    for (index, &(low, high)) in pairs.iter().enumerate() {
        let colour = series(index);
        let (middle, radius) = ((x(low) + x(high)) / 2.0, (x(high) - x(low)) / 2.0);
        let steps = (3.0 * radius.sqrt()).ceil().max(4.0) as u32;
        let angles = (0..=steps).map(|step| PI * f64::from(step) / f64::from(steps));
        let points = angles.map(|angle| (middle - radius * angle.cos(), base - radius * flatten * angle.sin()));
        scene.line(points, width, colour);
        for end in [low, high] {
            scene.disc((x(end), base), 2.0 * width, colour);
        }
        if annotated {
            scene.text(high - low, (x(low), base + 41.0), 13.0, Align::Centre, colour);
            scene.text(high + low, (x(high), base + 62.0), 13.0, Align::Centre, colour);
        }
    }

    let room = text_width(&(2 * n).to_string(), 13.0) + 4.0;
    let every = round_step(room / gap, 2 * n) as usize;
    for number in (1..=2 * n).filter(|&number| number == 1 || number % every == 0) {
        scene.text(number, (x(number), base + 18.0), 13.0, Align::Centre, INK);
    }
    if annotated {
        for (name, below) in [("number", 18.0), ("difference", 41.0), ("sum", 62.0)] {
            scene.text(name, (left - 10.0, base + below), 13.0, Align::Right, MUTED);
        }
    } else {
        scene.text("number", (body.0 / 2.0, base + 39.0), 13.0, Align::Centre, MUTED);
    }
    scene
}
