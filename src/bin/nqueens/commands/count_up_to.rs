//! `nqueens count --limit`.

use std::time::Instant;

use anyhow::Result;
use clap::Args;
use nqueens::{Board, Error, Options};
use serde_json::json;

use super::table::Table;
use crate::{number::number, status::Status, terminal::Reporting, watch::Watch};

#[derive(Args)]
pub struct LimitFlag {
    /// Stop at K solutions, so that 2 tells none, one and several apart; N may then go up to 1000
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = number::<u128>)]
    #[arg(conflicts_with_all = ["method", "plan", "unique", "independent", "ledger", "shard", "reuse"])]
    pub limit: Option<u128>,
}

/// Whether `count` is all of the solutions, as a row says it.
pub fn status(count: u128, limit: Option<u128>) -> &'static str {
    if Some(count) == limit { "limit" } else { "counted" }
}

/// The sizes of one command line.
pub struct LimitedCounts<'a> {
    pub limit: u128,
    pub is_batch: bool,
    pub options: Options,
    pub watch: &'a Watch,
    pub reporting: Reporting,
}

impl LimitedCounts<'_> {
    pub fn run(self, boards: impl Iterator<Item = Board>, table: &mut Table) -> Result<Status> {
        for board in boards {
            let (n, began) = (board.size(), Instant::now());
            let (options, reporter) = self.reporting.attach(self.options.clone(), format!("n={n}"));
            let result = nqueens::count_up_to(&board, self.limit, &options);
            reporter.end();
            let count = match result {
                Err(Error::Cancelled) => return Ok(self.watch.stopped(&format!("; the count of n={n} is unknown"))),
                result => result?,
            };
            let (seconds, status) = (table.seconds(began.elapsed()), status(count, Some(self.limit)));
            let row = json!({ "n": n, "count": count.to_string(), "seconds": seconds, "status": status });
            table.add(&row, &if self.is_batch { format!("{n}\t{count}") } else { count.to_string() })?;
        }
        Ok(Status::Done)
    }
}
