//! Tells series apart by colour, and by marker for a page in black and white.

use std::f64::consts::TAU;

use plotters::prelude::*;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow that is faint on white.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// A regular polygon, or a star whose every other corner is drawn in.
struct Marker {
    corners: u32,
    /// Of the first corner, clockwise from the top, in whole turns.
    turn: f64,
    /// In pixels, of the even and the odd corners.
    radii: [f64; 2],
}

const MARKERS: [Marker; 7] = [
    Marker { corners: 8, turn: 0.0625, radii: [5.0; 2] },
    Marker { corners: 3, turn: 0.0, radii: [7.0; 2] },
    Marker { corners: 4, turn: 0.125, radii: [6.0; 2] },
    Marker { corners: 4, turn: 0.0, radii: [6.0; 2] },
    Marker { corners: 3, turn: 0.5, radii: [7.0; 2] },
    Marker { corners: 10, turn: 0.0, radii: [7.5, 3.0] },
    Marker { corners: 8, turn: 0.125, radii: [8.0, 2.0] },
];

pub struct Look {
    pub colour: RGBColor,
    marker: &'static Marker,
}

impl Look {
    pub fn new(index: usize, series: usize) -> Look {
        let colour = if series <= COLOURS.len() {
            COLOURS[index]
        } else {
            // Neighbours in hue differ in lightness.
            let lightness = if index.is_multiple_of(2) { 0.3 } else { 0.52 };
            let (red, green, blue) = HSLColor((0.6 + index as f64 / series as f64).fract(), 0.75, lightness).rgb();
            RGBColor(red, green, blue)
        };
        Look { colour, marker: &MARKERS[index % MARKERS.len()] }
    }

    /// Around the pixel `(0, 0)`.
    pub fn marker(&self) -> Polygon<(i32, i32)> {
        let Marker { corners, turn, radii } = self.marker;
        let corner = |corner: u32| {
            let angle = TAU * (turn + f64::from(corner) / f64::from(*corners));
            let radius = radii[corner as usize % 2];
            ((radius * angle.sin()).round() as i32, (-radius * angle.cos()).round() as i32)
        };
        Polygon::new(Vec::from_iter((0..*corners).map(corner)), self.colour)
    }
}
