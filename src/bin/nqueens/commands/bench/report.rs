//! The results as plain data. The fields are those of the JSON, in order, so a new one goes last.

use nqueens::{Scaling, Timing};
use serde::{Deserialize, Serialize};

use super::amdahl::Amdahl;

pub fn processors() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// One size, counted one way, at every thread count.
#[derive(Clone, Serialize, Deserialize)]
pub struct Series {
    pub n: usize,
    /// A weak series has none.
    pub count: Option<String>,
    pub workload: String,
    pub method: String,
    pub machine: Machine,
    /// Ascending by threads, from 1.
    pub results: Vec<Timing>,
    pub depth: Option<usize>,
    pub weak: bool,
    #[serde(skip_deserializing)]
    pub amdahl: Option<Amdahl>,
    pub pin_failed: bool,
    /// Where an earlier sweep was read from.
    #[serde(skip)]
    pub file: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Machine {
    pub processor: String,
    #[serde(rename = "cores")]
    pub processors: usize,
    pub kernel: String,
    pub version: String,
    pub physical_cores: Option<usize>,
}

impl Series {
    pub fn new(scaling: &Scaling) -> Series {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
        let weak = scaling.timings[0].share.is_some();
        let mut series = Series {
            n: scaling.n,
            count: (!weak).then(|| scaling.count.to_string()),
            workload: scaling.workload.to_string(),
            method: scaling.method.to_string(),
            machine: Machine {
                processor: model.unwrap_or(std::env::consts::ARCH).into(),
                processors: processors(),
                kernel: scaling.kernel.to_string(),
                version: env!("CARGO_PKG_VERSION").into(),
                physical_cores: scaling.physical_cores,
            },
            results: scaling.timings.clone(),
            depth: scaling.depth,
            weak,
            amdahl: None,
            pin_failed: scaling.pin_failed,
            file: None,
        };
        series.fit_amdahl();
        series
    }

    /// The law is of fixed work on threads that each have a processor.
    pub fn fit_amdahl(&mut self) {
        let lawful = self.results.iter().filter(|timing| !self.weak && timing.threads <= self.machine.processors);
        self.amdahl = Amdahl::fit(&Vec::from_iter(lawful.map(|timing| (timing.threads, timing.median))));
    }

    /// The same for all series that are shown in one table.
    pub fn table(&self) -> (usize, bool) {
        (self.n, self.weak)
    }

    /// What sets it apart from the others of `all`; nothing, if it is alone.
    pub fn label(&self, all: &[Series]) -> String {
        let traits = |series: &Series| {
            [
                Some(format!("n={}", series.n)),
                Some(series.workload.clone()),
                series.weak.then(|| "weak".into()),
                Some(series.method.clone()),
                series.depth.map(|rows| format!("depth {rows}")),
                Some(series.machine.kernel.clone()),
                Some(series.machine.processor.clone()),
                series.file.clone(),
            ]
        };
        let differing = traits(self)
            .into_iter()
            .enumerate()
            .filter_map(|(place, own)| all.iter().any(|other| traits(other)[place] != own).then_some(own).flatten());
        differing.collect::<Vec<String>>().join(", ")
    }

    /// Its size and label, for a message.
    pub fn name(&self, all: &[Series]) -> String {
        let same_size: Vec<Series> = all.iter().filter(|other| other.n == self.n).cloned().collect();
        match self.label(&same_size).as_str() {
            "" => format!("n={}", self.n),
            label => format!("n={} ({label})", self.n),
        }
    }
}

/// What these series have in common, but for their size. There must be one.
pub fn describe(all: &[Series]) -> String {
    let shared = |part: fn(&Series) -> Option<String>| {
        part(&all[0]).filter(|_| all.iter().all(|other| part(other) == part(&all[0])))
    };
    let parts = [
        shared(|series| Some(series.workload.clone())),
        shared(|series| series.weak.then(|| "weak scaling".into())),
        shared(|series| Some(format!("{} method", series.method))),
        shared(|series| series.depth.map(|rows| format!("depth {rows}"))),
        shared(|series| Some(format!("{} kernel", series.machine.kernel))),
    ];
    let machine =
        shared(|series| Some(format!("{}, {} processor(s)", series.machine.processor, series.machine.processors)));
    let work = Vec::from_iter(parts.into_iter().flatten()).join(", ");
    format!("{work}; {}", machine.as_deref().unwrap_or("several machines"))
}
