//! An axis with ticks of our own choosing.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

#[derive(Clone)]
pub struct Axis {
    range: Range<f64>,
    /// Takes a value to where equal steps are equal lengths.
    scale: fn(f64) -> f64,
    ticks: Vec<f64>,
}

impl Axis {
    /// Logarithmic, with ticks at the powers of two.
    pub fn doubling(least: f64, most: f64) -> Axis {
        let range = padded(least, most);
        let powers = range.start.log2().ceil() as i32..=range.end.log2().floor() as i32;
        Axis { range, scale: f64::log2, ticks: powers.map(|power| 2f64.powi(power)).collect() }
    }

    /// Logarithmic, with ticks at the powers of ten, and at twice and five times those where there is room.
    pub fn decimal(least: f64, most: f64) -> Axis {
        let range = padded(least / 1.5, most * 1.5);
        let steps: &[f64] = if most / least < 300.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = range.start.log10().floor() as i32..=range.end.log10().floor() as i32;
        let ticks = powers.flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
        Axis { ticks: ticks.filter(|tick| range.contains(tick)).collect(), range, scale: f64::log2 }
    }

    /// Linear, from 0.
    pub fn percent(most: f64) -> Axis {
        let end = 1.06 * most;
        let step = if most <= 160.0 { 20.0 } else { 50.0 * (most / 400.0).ceil() };
        let ticks = (0..).map(|tick| step * f64::from(tick)).take_while(|&tick| tick <= end).collect();
        Axis { range: 0.0..end, scale: |value| value, ticks }
    }
}

/// Leaves room for a marker at each end of a logarithmic axis.
fn padded(least: f64, most: f64) -> Range<f64> {
    let margin = (most / least).powf(0.05);
    least / margin..most * margin
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let [start, at, end] = [self.range.start, *value, self.range.end].map(self.scale);
        first + (f64::from(last - first) * (at - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        let stride = self.ticks.len().div_ceil(hint.max_num_points().max(1)).max(1);
        self.ticks.iter().copied().step_by(stride).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    /// As an `f32`, which drops the last-place error of a power of ten.
    fn format(value: &f64) -> String {
        (*value as f32).to_string()
    }
}
