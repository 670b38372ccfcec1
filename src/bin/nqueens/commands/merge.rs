//! `nqueens merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use nqueens::{Ledgers, Merged, Options};
use serde_json::json;

use crate::{
    args::{ReportFormat, ThreadsFlag, UniqueFlag},
    output::print,
    status::{Status, despite_closed_pipe},
    terminal::{Reporting, percent, say},
    watch::{Stake, Watch},
};

/// Add ledgers up; print the total only if every task is present, else exit 3
#[derive(Args)]
#[command(after_help = "Examples:
  mkdir q15
  nqueens count 15 --shard 1/2 --ledger q15/1.ledger
  nqueens count 15 --shard 2/2 --ledger q15/2.ledger
  nqueens merge q15
  nqueens merge q15/*.ledger --unique --format json")]
pub struct MergeArgs {
    /// Ledgers, or folders of them
    #[arg(value_name = "FILE_OR_FOLDER", required = true)]
    ledgers: Vec<PathBuf>,
    #[command(flatten)]
    unique: UniqueFlag,
    /// For people or for scripts
    #[arg(long, short, value_enum, default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl MergeArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let watch = Watch::start(Stake::Verdict, None);
        let (options, _reporter) = reporting.attach(self.threads.options(&watch), "merge".into());
        watch.finish(self.merge(&options), "")
    }

    fn merge(&self, options: &Options) -> Result<Status> {
        let Merged { n, total, done, shards, missing, .. } =
            Ledgers::read(&self.ledgers, options)?.merge(self.unique.unique, options)?;
        let array = as_array(&missing);
        let text = match self.format {
            ReportFormat::Text => total.map_or(String::new(), |total| format!("{total}\n")),
            ReportFormat::Json => {
                let (complete, count) = (total.is_some(), total.map(|total| total.to_string()));
                let object = json!({
                    "n": n, "complete": complete, "count": count, "done": done,
                    "shards": shards, "missing": missing, "array": array,
                });
                format!("{object}\n")
            }
        };
        despite_closed_pipe(print(text))?;
        if total.is_some() {
            return Ok(Status::Done);
        }
        say(format_args!("incomplete: {} of n={n} is done, so there is no total yet", percent(done)));
        match shards {
            Some(shards) => say(format_args!("of the {shards} shards, rerun --array={array}")),
            None => say("to finish it, run its count command again"),
        }
        Ok(Status::Incomplete)
    }
}

/// As `sbatch --array` takes it: `1-3,7`.
fn as_array(shards: &[u32]) -> String {
    let stretch = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    shards.chunk_by(|shard, next| shard + 1 == *next).map(stretch).collect::<Vec<String>>().join(",")
}
