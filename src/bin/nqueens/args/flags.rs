//! The flags that stand alone.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use clap::{
    Args, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use nqueens::{Kernel, Method, Options};

use crate::{sizes::THREADS, watch::Watch};

/// Parses one of the library's named choices, and shows the names in help and completions.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + ToString + std::str::FromStr<Err = nqueens::Error> + Clone + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}

#[derive(Args)]
pub struct ThreadsFlag {
    /// Workers [default: RAYON_NUM_THREADS, else all processors allowed]
    #[arg(long, short, value_name = "T", allow_negative_numbers = true, value_parser = |text: &str| THREADS.one(text))]
    pub threads: Option<usize>,
}

impl ThreadsFlag {
    pub fn options(&self, watch: &Watch) -> Options {
        self.threads.map_or_else(Options::new, |threads| Options::new().threads(threads)).cancel(watch.cancel.clone())
    }
}

#[derive(Args)]
pub struct KernelFlag {
    /// Instruction set
    #[arg(long, default_value = "auto", value_parser = named::<Kernel>())]
    pub kernel: Kernel,
}

#[derive(Args)]
pub struct Machine {
    #[command(flatten)]
    pub threads: ThreadsFlag,
    #[command(flatten)]
    pub kernel: KernelFlag,
}

impl Machine {
    pub fn options(&self, watch: &Watch) -> Options {
        self.threads.options(watch).kernel(self.kernel.kernel)
    }
}

#[derive(Args)]
pub struct MethodFlag {
    /// How to count; auto takes the faster for the puzzle
    #[arg(long, default_value = "auto", value_parser = named::<Method>())]
    pub method: Method,
}

#[derive(Args)]
pub struct PlanFlag {
    /// The version of the plan that cuts the work into tasks [default: that of the ledger, else the fastest]
    #[arg(long, value_name = "VERSION")]
    pub plan: Option<u32>,
}

#[derive(Args)]
pub struct UniqueFlag {
    /// Take solutions that differ by a rotation or reflection as one
    #[arg(long)]
    pub unique: bool,
}

#[derive(Args)]
pub struct TimeLimitFlag {
    /// Stop after this long and exit 3: 90s, 1.5h, 2h30m, or bare seconds
    #[arg(long, value_name = "TIME", allow_negative_numbers = true, value_parser = parse_time)]
    pub time_limit: Option<Duration>,
}

fn parse_time(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds: f64| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| humantime::parse_duration(text).ok()).context("write a time such as 90s, 1.5h or 2h30m")
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum ReportFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct OutputFlag {
    /// Write to a file, which appears whole or not at all
    #[arg(long, short, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,
}
