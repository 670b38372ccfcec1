//! A sweep as a picture: speed-up and efficiency, side by side.

use anyhow::Result;
use nqueens::{Scaling, Timing};
use plotters::{coord::Shift, prelude::*};

use super::report::Host;

const FONT: &str = "sans-serif";
const GREY: RGBColor = RGBColor(130, 130, 130);
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

struct Panel {
    title: &'static str,
    value: fn(&Timing) -> f64,
    ideal: fn(f64) -> f64,
    legend: SeriesLabelPosition,
}

/// There must be a result.
pub fn draw(results: &[Scaling], host: &Host) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (1000, 440)).into_drawing_area();
        page.fill(&WHITE)?;
        let title = format!("nqueens {}", host.describe(&results[0]));
        let (left, right) = page.margin(14, 0, 0, 0).titled(&title, (FONT, 20))?.split_horizontally(500);
        let legend = SeriesLabelPosition::UpperLeft;
        Panel { title: "speed-up", value: |timing| timing.speedup, ideal: |threads| threads, legend }
            .draw(&left, results)?;
        let legend = SeriesLabelPosition::LowerLeft;
        Panel { title: "efficiency (%)", value: |timing| 100.0 * timing.efficiency, ideal: |_| 100.0, legend }
            .draw(&right, results)?;
        page.present()?;
    }
    Ok(svg)
}

impl Panel {
    fn draw(self, area: &DrawingArea<SVGBackend<'_>, Shift>, results: &[Scaling]) -> Result<()> {
        let timings = || results.iter().flat_map(|scaling| &scaling.timings);
        let most = timings().map(|timing| timing.threads as u32).fold(2, u32::max);
        let top = timings().map(self.value).fold((self.ideal)(most.into()), f64::max);
        let mut chart = ChartBuilder::on(area)
            .margin(18)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(1..most, 0.0..1.1 * top)?;
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18));
        mesh.x_desc("threads")
            .y_desc(self.title)
            .y_label_formatter(&|value| format!("{value:.*}", usize::from(top < 10.0)))
            .draw()?;
        let sample = |colour: RGBColor| {
            move |(x, y): (i32, i32)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2))
        };
        let ideal = [1, most].map(|threads| (threads, (self.ideal)(threads.into())));
        chart
            .draw_series(DashedLineSeries::new(ideal, 6, 5, GREY.stroke_width(2)))?
            .label("ideal")
            .legend(sample(GREY));
        for (scaling, &colour) in results.iter().zip(COLOURS.iter().cycle()) {
            let points = scaling.timings.iter().map(|timing| (timing.threads as u32, (self.value)(timing)));
            let line = LineSeries::new(points, colour.stroke_width(2).filled()).point_size(4);
            chart.draw_series(line)?.label(format!("n = {}", scaling.n)).legend(sample(colour));
        }
        let mut legend = chart.configure_series_labels();
        Ok(legend
            .position(self.legend)
            .label_font((FONT, 16))
            .background_style(WHITE.mix(0.9))
            .border_style(GREY)
            .draw()?)
    }
}
