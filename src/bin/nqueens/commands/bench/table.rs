//! The results as a table for each size, in plain text or Markdown.

use comfy_table::{CellAlignment, Table, presets};
use nqueens::Timing;

use super::report::{Series, describe};
use crate::terminal::human;

struct Column {
    name: &'static str,
    cell: fn(&Timing) -> String,
}

const COLUMNS: [Column; 13] = [
    Column { name: "threads", cell: |timing| timing.threads.to_string() },
    Column { name: "runs", cell: |timing| timing.seconds.len().to_string() },
    Column { name: "median", cell: |timing| human(timing.median) },
    Column { name: "spread", cell: |timing| percent(timing.spread) },
    Column { name: "speed-up", cell: |timing| format!("{:.2}", timing.speedup) },
    Column { name: "efficiency", cell: |timing| percent(timing.efficiency) },
    Column { name: "serial", cell: |timing| timing.serial_fraction.map_or("-".into(), percent) },
    Column { name: "balance", cell: |timing| percent(timing.balance) },
    Column { name: "tasks", cell: |timing| timing.tasks.to_string() },
    Column {
        name: "CPU",
        cell: |timing| human(timing.cpu_seconds.iter().sum::<f64>() / timing.cpu_seconds.len() as f64),
    },
    Column { name: "idle", cell: |timing| loss(timing, timing.lost.idle) },
    Column { name: "set-up", cell: |timing| loss(timing, timing.lost.setup) },
    Column { name: "slower", cell: |timing| loss(timing, timing.lost.slower) },
];
const SHARE: Column = Column { name: "share", cell: |timing| timing.share.map_or("-".into(), small_percent) };

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// To three significant digits.
fn small_percent(share: f64) -> String {
    format!("{:.*}%", (-share.log10().floor()).clamp(0.0, 12.0) as usize, 100.0 * share)
}

fn loss(timing: &Timing, share: f64) -> String {
    if timing.threads == 1 { "-".into() } else { percent(share) }
}

/// The series of one size.
struct Sheet {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// Whether the first column names the series.
    has_labels: bool,
    notes: Vec<String>,
}

impl Sheet {
    fn new(all: &[Series]) -> Sheet {
        let Series { n, count, weak, .. } = &all[0];
        let solutions = count.as_ref().map_or(String::new(), |count| format!(" ({count} solutions)"));
        let has_labels = all.iter().any(|series| !series.label(all).is_empty());
        let columns = || COLUMNS.iter().chain(weak.then_some(&SHARE));
        let row = |series: &Series, timing: &Timing| {
            let label = has_labels.then(|| series.label(all));
            label.into_iter().chain(columns().map(|column| (column.cell)(timing))).collect()
        };
        let names = has_labels.then_some("series").into_iter().chain(columns().map(|column| column.name));
        Sheet {
            title: format!("n={n}{solutions}: {}", describe(all)),
            header: names.map(String::from).collect(),
            rows: all.iter().flat_map(|series| series.results.iter().map(|timing| row(series, timing))).collect(),
            has_labels,
            notes: all.iter().filter_map(|series| amdahl_note(series, all)).collect(),
        }
    }

    fn text(&self) -> String {
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(&self.header);
        table.add_rows(&self.rows);
        let numbers = table.column_iter_mut().skip(self.has_labels.into());
        numbers.for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        let notes: String = self.notes.iter().map(|note| format!("{note}\n")).collect();
        format!("{}\n{}\n{notes}", self.title, table.trim_fmt())
    }

    fn markdown(&self) -> String {
        let alignment = |column| if self.has_labels && column == 0 { ":--" } else { "--:" }.to_owned();
        let rule: Vec<String> = (0..self.header.len()).map(alignment).collect();
        let lines = [&self.header, &rule].into_iter().chain(&self.rows);
        let row = |cells: &[String]| Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | ");
        let table: String = lines.map(|cells| format!("| {} |\n", row(cells))).collect();
        let notes: String = self.notes.iter().map(|note| format!("\n{note}\n")).collect();
        format!("{}\n\n{table}{notes}", self.title)
    }
}

fn amdahl_note(series: &Series, all: &[Series]) -> Option<String> {
    let fit = series.amdahl?;
    let threads = 2 * series.results[fit.points - 1].threads;
    let [least, greatest] = fit.projection(threads);
    Some(format!(
        "Amdahl's law for {}: {:.2}% ± {:.2}% serial. Projection, not measured: a speed-up of {least:.1} to \
         {greatest:.1} on {threads} processors.",
        series.name(all),
        100.0 * fit.serial_fraction,
        100.0 * fit.standard_error,
    ))
}

fn sheets(report: &[Series], render: fn(&Sheet) -> String) -> String {
    Vec::from_iter(report.chunk_by(|a, b| a.table() == b.table()).map(|all| render(&Sheet::new(all)))).join("\n")
}

pub fn text(report: &[Series]) -> String {
    sheets(report, Sheet::text)
}

pub fn markdown(report: &[Series]) -> String {
    sheets(report, Sheet::markdown)
}
