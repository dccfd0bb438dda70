//! A cube in perspective, seen from any side.

use plotters::style::RGBColor;

use super::palette::{self, INK, MUTED, RULE};
use super::scene::{Align, Scene, Xy};

/// The side from which a still picture is seen, in radians. No short step between cells points at the eye.
pub(super) const STILL_ANGLE: f64 = 0.58;

/// How far the eye looks down, in radians, and how far off it is, in half sides of the cube.
const TILT: f64 = 0.36;
const DISTANCE: f64 = 7.5;

/// In a narrower picture only the floor is ruled, since more lines would crowd the queens.
const RULED_WALLS_FROM: f64 = 500.0;

const WALL: RGBColor = RGBColor(0xF5, 0xF6, 0xF8);

/// A point of the cube [−1, 1]³, along its rows, columns and layers.
type Xyz = [f64; 3];

struct Camera {
    angle: f64,
    centre: Xy,
    /// Pixels for each half side, at the depth of the cube's centre.
    scale: f64,
}

impl Camera {
    /// The point as seen: to the right, up, and towards the eye.
    fn view(&self, [row, column, layer]: Xyz) -> Xyz {
        let (sin, cos) = self.angle.sin_cos();
        let (right, near) = (column * cos - row * sin, column * sin + row * cos);
        [right, layer * TILT.cos() - near * TILT.sin(), layer * TILT.sin() + near * TILT.cos()]
    }

    fn magnification(&self, point: Xyz) -> f64 {
        self.scale * DISTANCE / (DISTANCE - self.view(point)[2])
    }

    fn project(&self, point: Xyz) -> Xy {
        let ([right, up, _], size) = (self.view(point), self.magnification(point));
        (self.centre.0 + size * right, self.centre.1 - size * up)
    }

    /// Whether the eye sees the inner side of the face at `end` of `axis`.
    fn is_behind(&self, axis: usize, end: f64) -> bool {
        DISTANCE * self.view(on_face(axis, end, 0.0, 0.0))[2] < 1.0
    }
}

/// The point at (u, v) on the face at `end` of `axis`.
fn on_face(axis: usize, end: f64, u: f64, v: f64) -> Xyz {
    let mut point = [end, u, v];
    point.rotate_right(axis);
    point
}

/// Queens are [row, column, layer], from 1. The picture is `pixels` wide.
pub(super) fn perspective(title: &str, n: usize, queens: &[[usize; 3]], angle: f64, pixels: f64) -> Scene {
    let camera = Camera { angle, centre: (pixels / 2.0, 0.385 * pixels), scale: 0.255 * pixels };
    let mut scene = Scene::new((pixels, 0.91 * pixels), title, "Each queen has the colour of its layer.");
    walls(&mut scene, &camera, n, pixels >= RULED_WALLS_FROM);

    let place = |queen: &[usize; 3]| queen.map(|index| coordinate(index, n));
    let mut queens = queens.to_vec();
    queens.sort_by(|a, b| camera.view(place(a))[2].total_cmp(&camera.view(place(b))[2]));
    for queen in &queens {
        let (x, y) = camera.project(place(queen));
        let radius = camera.magnification(place(queen)) * (0.6 / n as f64).min(0.2);
        let RGBColor(red, green, blue) = palette::layer(queen[2], n);
        let shade = |change: fn(u8) -> u8| RGBColor(change(red), change(green), change(blue));
        scene.disc((x, y), radius + 0.7, shade(|channel| channel / 2));
        scene.disc((x, y), radius, shade(|channel| channel));
        if radius >= 4.0 {
            scene.disc((x - 0.3 * radius, y - 0.35 * radius), 0.28 * radius, shade(|channel| 170 + channel / 3));
        }
    }
    edges(&mut scene, &camera, false);
    labels(&mut scene, &camera, n);
    scene
}

fn coordinate(index: usize, n: usize) -> f64 {
    (2 * index - 1) as f64 / n as f64 - 1.0
}

/// The faces behind the queens, ruled into cells.
fn walls(scene: &mut Scene, camera: &Camera, n: usize, rule_all: bool) {
    for (axis, end) in itertools::iproduct!(0..3, [-1.0, 1.0]).filter(|&(axis, end)| camera.is_behind(axis, end)) {
        let at = |(u, v)| camera.project(on_face(axis, end, u, v));
        scene.polygon([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(at), WALL);
        for line in (1..n).filter(|line| (rule_all || axis == 2) && line % n.div_ceil(32) == 0) {
            let t = 2.0 * line as f64 / n as f64 - 1.0;
            scene.line([(t, -1.0), (t, 1.0)].map(at), 0.7, RULE);
            scene.line([(-1.0, t), (1.0, t)].map(at), 0.7, RULE);
        }
    }
    edges(scene, camera, true);
}

/// The edges of the walls, or else the edges in front of the queens.
fn edges(scene: &mut Scene, camera: &Camera, behind: bool) {
    for (axis, u, v) in itertools::iproduct!(0..3, [-1.0, 1.0], [-1.0, 1.0]) {
        if behind == (camera.is_behind((axis + 1) % 3, u) || camera.is_behind((axis + 2) % 3, v)) {
            let ends = [-1.0, 1.0].map(|end| camera.project(on_face(axis, end, u, v)));
            scene.line(ends, if behind { 1.0 } else { 0.6 }, MUTED);
        }
    }
}

/// Names each axis, and its first and last cell, along an edge that no queen hides.
fn labels(scene: &mut Scene, camera: &Camera, n: usize) {
    let nearer = |axis| camera.view(on_face(axis, 1.0, 0.0, 0.0))[2].signum();
    let ends = if n == 1 { vec![1] } else { vec![1, n] };
    for (axis, name) in [(0, "row"), (1, "column")] {
        // An axis that points at the eye has no such edge. It is left out of those few frames.
        if camera.view(on_face(1 - axis, nearer(1 - axis), 0.0, 0.0))[2] < 0.25 {
            continue;
        }
        let beside = |along: f64, out: f64| {
            let mut point = [out * nearer(1 - axis), out * nearer(1 - axis), -1.0];
            point[axis] = along;
            let (x, y) = camera.project(point);
            (x, y + 24.0 * (out - 0.8))
        };
        for &index in &ends {
            scene.text(index, beside(coordinate(index, n), 1.12), 12.0, Align::Centre, MUTED);
        }
        scene.text(name, beside(0.0, 1.3), 13.0, Align::Centre, INK);
    }
    let corners = itertools::iproduct!([-1.0, 1.0], [-1.0, 1.0]);
    let leftmost = |&(row, column): &Xy| camera.project([row, column, 0.0]).0;
    let (row, column) = corners.min_by(|a, b| leftmost(a).total_cmp(&leftmost(b))).expect("four corners");
    for &index in &ends {
        let (x, y) = camera.project([row, column, coordinate(index, n)]);
        scene.text(index, (x - 8.0, y - 4.0), 12.0, Align::Right, MUTED);
    }
    let (x, y) = camera.project([row, column, 0.0]);
    scene.text("layer", (x - 30.0, y), 13.0, Align::Upright, INK);
}
