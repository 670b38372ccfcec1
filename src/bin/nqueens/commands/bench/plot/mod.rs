//! The results as a picture: panels side by side, and the legend below them, where it covers nothing.

mod axis;
mod look;

use anyhow::Result;
use nqueens::Timing;
use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use self::{axis::Axis, look::Look};
use super::report::{Series, describe};

const FONT: &str = "sans-serif";
const GREY: RGBColor = RGBColor(130, 130, 130);

// In pixels.
const PANEL_WIDTH: u32 = 460;
const PANEL_HEIGHT: u32 = 420;
const TITLE_SIZE: u32 = 18;
const LEGEND_MARGIN: u32 = 40;
const LEGEND_ROW: u32 = 24;
const SWATCH_WIDTH: i32 = 30;
/// More than that of most letters. The SVG has no font to measure.
const LETTER_WIDTH: u32 = 8;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// The length of a dash and of a gap.
type Dashes = (u32, u32);
const IDEAL: Dashes = (7, 5);
const CORES: Dashes = (2, 4);

/// There must be a series.
pub fn draw(report: &[Series]) -> Result<String> {
    let most_threads =
        report.iter().flat_map(|series| &series.results).map(|timing| timing.threads).fold(2, usize::max);
    let all_have = |cores: usize| report.iter().all(|series| series.machine.physical_cores == Some(cores));
    let cores = report[0].machine.physical_cores.filter(|&cores| cores <= most_threads && all_have(cores));
    let figure = Figure { report, most_threads: most_threads as f64, cores };
    // Speed-ups do not say which series is the faster.
    let panels = if report.len() > 1 && report.iter().all(|series| !series.weak) { &PANELS[..] } else { &PANELS[..2] };
    let width = PANEL_WIDTH * panels.len() as u32;
    let legend = Legend::new(&figure, width);
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (width, PANEL_HEIGHT + legend.height())).into_drawing_area();
        page.fill(&WHITE)?;
        let (upper, lower) = page.split_vertically(PANEL_HEIGHT);
        let title = format!("nqueens {}", describe(report));
        // The name of a processor can be long.
        let size = (TITLE_SIZE * width / (LETTER_WIDTH * title.len() as u32)).min(TITLE_SIZE);
        let upper = upper.margin(14, 0, 0, 0).titled(&title, (FONT, size))?;
        for (panel, area) in panels.iter().zip(upper.split_evenly((1, panels.len()))) {
            panel.draw(&area, &figure)?;
        }
        legend.draw(&lower)?;
        page.present()?;
    }
    Ok(svg)
}

struct Figure<'a> {
    report: &'a [Series],
    most_threads: f64,
    /// The physical cores, where all series have as many and the thread axis reaches them.
    cores: Option<usize>,
}

impl Figure<'_> {
    fn looks(&self) -> impl Iterator<Item = (&Series, Look)> {
        self.report.iter().enumerate().map(|(index, series)| (series, Look::new(index, self.report.len())))
    }
}

struct Panel {
    title: &'static str,
    /// Of a run in this timing that took so many seconds.
    value: fn(&Timing, f64) -> f64,
    /// At so many threads.
    ideal: Option<fn(f64) -> f64>,
    /// From the least value and the greatest.
    axis: fn(f64, f64) -> Axis,
}

const PANELS: [Panel; 3] = [
    Panel {
        title: "speed-up",
        value: |timing, seconds| timing.speedup * timing.median / seconds,
        ideal: Some(|threads| threads),
        axis: Axis::doubling,
    },
    Panel {
        title: "efficiency (%)",
        value: |timing, seconds| 100.0 * timing.efficiency * timing.median / seconds,
        ideal: Some(|_| 100.0),
        axis: |_, most| Axis::percent(most),
    },
    Panel { title: "wall time (s)", value: |_, seconds| seconds, ideal: None, axis: Axis::decimal },
];

impl Panel {
    fn draw(&self, area: &Area<'_>, figure: &Figure<'_>) -> Result<()> {
        let ideal: Vec<(f64, f64)> = [1.0, figure.most_threads]
            .into_iter()
            .filter_map(|threads| Some((threads, self.ideal?(threads))))
            .collect();
        let runs = figure.report.iter().flat_map(|series| &series.results).flat_map(|timing| self.of_runs(timing));
        let [least, most] = extremes(runs.chain(ideal.iter().map(|&(_, value)| value)));
        let mut chart = ChartBuilder::on(area)
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(Axis::doubling(1.0, figure.most_threads), (self.axis)(least, most))?;
        chart
            .configure_mesh()
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_desc("threads")
            .y_desc(self.title)
            .draw()?;

        chart.draw_series(dashed(ideal, IDEAL))?;
        if let Some(cores) = figure.cores {
            let values = chart.y_range();
            chart.draw_series(dashed(vec![(cores as f64, values.start), (cores as f64, values.end)], CORES))?;
        }
        for (series, look) in figure.looks() {
            let median = |timing: &Timing| (timing.threads as f64, (self.value)(timing, timing.median));
            chart.draw_series(LineSeries::new(series.results.iter().map(median), look.colour.stroke_width(2)))?;
            for timing in &series.results {
                let bar = extremes(self.of_runs(timing)).map(|value| (timing.threads as f64, value));
                chart.draw_series([PathElement::new(bar, look.colour)])?;
                chart.draw_series(
                    bar.map(|end| EmptyElement::at(end) + PathElement::new([(-5, 0), (5, 0)], look.colour)),
                )?;
                chart.draw_series([EmptyElement::at(median(timing)) + look.marker()])?;
            }
        }
        Ok(())
    }

    fn of_runs(&self, timing: &Timing) -> impl Iterator<Item = f64> {
        timing.seconds.iter().map(|&seconds| (self.value)(timing, seconds))
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], value| [least.min(value), most.max(value)])
}

fn dashed<P: Clone>(points: Vec<P>, (dash, gap): Dashes) -> DashedLineSeries<std::vec::IntoIter<P>, u32> {
    DashedLineSeries::new(points, dash, gap, GREY.stroke_width(2))
}

enum Swatch {
    Series(Look),
    Guide(Dashes),
    ErrorBar,
}

struct Legend {
    entries: Vec<(Swatch, String)>,
    column_width: u32,
    columns: u32,
}

impl Legend {
    fn new(figure: &Figure<'_>, width: u32) -> Legend {
        let named = |(series, look): (&Series, Look)| (Swatch::Series(look), series.name(figure.report));
        let mut entries: Vec<(Swatch, String)> = figure.looks().map(named).collect();
        entries.push((Swatch::Guide(IDEAL), "ideal".into()));
        entries.extend(figure.cores.map(|cores| (Swatch::Guide(CORES), format!("{cores} physical core(s)"))));
        entries.push((Swatch::ErrorBar, "range of the runs".into()));
        let letters = entries.iter().map(|(_, name)| name.len() as u32).max().unwrap_or(0);
        let column_width = 2 * SWATCH_WIDTH as u32 + LETTER_WIDTH * letters;
        Legend { entries, column_width, columns: ((width - 2 * LEGEND_MARGIN) / column_width).max(1) }
    }

    fn height(&self) -> u32 {
        LEGEND_ROW * (self.entries.len() as u32).div_ceil(self.columns) + LEGEND_ROW / 2
    }

    fn draw(&self, area: &Area<'_>) -> Result<()> {
        let font = TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Left, VPos::Center));
        for (index, (swatch, name)) in (0..).zip(&self.entries) {
            let x = (LEGEND_MARGIN + index % self.columns * self.column_width) as i32;
            let y = (LEGEND_ROW / 2 + index / self.columns * LEGEND_ROW) as i32;
            let line = vec![(x, y), (x + SWATCH_WIDTH, y)];
            let middle = EmptyElement::at((x + SWATCH_WIDTH / 2, y));
            match swatch {
                Swatch::Series(look) => {
                    area.draw(&PathElement::new(line, look.colour.stroke_width(2)))?;
                    area.draw(&(middle + look.marker()))?;
                }
                Swatch::Guide(dashes) => dashed(line, *dashes).into_iter().try_for_each(|dashes| area.draw(&dashes))?,
                Swatch::ErrorBar => {
                    let bar = [(-5, -7), (5, -7), (0, -7), (0, 7), (-5, 7), (5, 7)];
                    area.draw(&(middle + PathElement::new(bar, BLACK)))?;
                }
            }
            area.draw_text(name, &font, (x + SWATCH_WIDTH + 8, y))?;
        }
        Ok(())
    }
}
