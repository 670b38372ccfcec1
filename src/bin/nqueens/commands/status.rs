//! `nqueens status`.

use std::time::SystemTime;

use anyhow::Result;
use clap::Args;
use comfy_table::{Table, presets::NOTHING};
use nqueens::{Campaign, Options, ShardState, ShardStatus};
use serde_json::{Value, json};

use crate::{
    args::{LedgerPaths, ReportFormat},
    output::print,
    status::Status,
    terminal::{Reporting, human, percent},
    watch::{StopPolicy, Watch},
};

/// More shards than fit on a screen are summarised.
const MOST_ROWS: usize = 40;

/// Show how far a count and each of its shards have come, without disturbing them
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens count 15 --shard 1/3 --ledger q15/1.ledger
  nqueens status q15
  nqueens status q15 --format json")]
pub struct StatusArgs {
    #[command(flatten)]
    ledgers: LedgerPaths,
    /// For people, or with every shard for scripts
    #[arg(long, short, value_enum, default_value = "text")]
    format: ReportFormat,
}

impl StatusArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        let watch = Watch::start(StopPolicy::AtClosedPipe, None);
        let (options, _reporter) = reporting.attach(Options::new().cancel(watch.cancel.clone()), "status".into());
        watch.finish(self.show(&options), "")
    }

    fn show(&self, options: &Options) -> Result<Status> {
        let ledgers = self.ledgers.read(options)?;
        let campaign = ledgers.status();
        print(match self.format {
            ReportFormat::Text => text(&campaign, !ledgers.is_independent()),
            ReportFormat::Json => format!("{}\n", report(&campaign)),
        })?;
        Ok(Status::Done)
    }
}

fn report(campaign: &Campaign) -> Value {
    let date = |time: SystemTime| humantime::format_rfc3339_seconds(time.max(SystemTime::UNIX_EPOCH)).to_string();
    let shards = campaign.shards.iter().map(|shard| {
        json!({
            "shard": name(shard),
            "state": shard.state.to_string(),
            "done": shard.done,
            "host": shard.host,
            "last_progress": shard.last_progress.map(date),
        })
    });
    json!({
        "n": campaign.n,
        "done": campaign.done,
        "cpu_seconds": campaign.cpu_time.as_secs_f64(),
        "seconds_left": campaign.left.map(|left| left.as_secs_f64()),
        "shards": Value::from_iter(shards),
        "independent": campaign.independent.as_deref().map(report),
    })
}

fn name(status: &ShardStatus) -> String {
    status.shard.map_or("all".into(), |shard| shard.to_string())
}

fn text(campaign: &Campaign, has_first_count: bool) -> String {
    let part = |label: String, count: &Campaign| format!("{label}: {}\n{}", summary(count), table(&count.shards));
    let first = part(format!("n={}", campaign.n), campaign);
    let Some(independent) = &campaign.independent else { return first };
    let second = part(format!("n={}, independent count", campaign.n), independent);
    if has_first_count { format!("{first}\n{second}") } else { second }
}

fn summary(campaign: &Campaign) -> String {
    let number = |state: ShardState| campaign.shards.iter().filter(|shard| shard.state == state).count();
    let outlook = match campaign.left {
        _ if campaign.done >= 1.0 => "nqueens merge gives the total".into(),
        Some(left) => format!("{} left at the present rate", human(left.as_secs_f64())),
        None if number(ShardState::Running) > 0 => "there is no rate yet".into(),
        None => "nothing is running".into(),
    };
    let states = [ShardState::Done, ShardState::Running, ShardState::Stalled, ShardState::NotBegun];
    let states = states.map(|state| format!("{} {state}", number(state))).join(", ");
    // Format 1 records none.
    let cpu_time = match campaign.cpu_time.is_zero() {
        true => String::new(),
        false => format!(" in {} of CPU time", human(campaign.cpu_time.as_secs_f64())),
    };
    format!("{} done{cpu_time}; {outlook}\nshards: {states}", percent(campaign.done))
}

fn table(shards: &[ShardStatus]) -> String {
    let mut shown: Vec<&ShardStatus> = shards.iter().collect();
    if shards.len() > MOST_ROWS {
        // Those that may need attention: the stalled, and then the running that are furthest behind.
        shown.retain(|shard| matches!(shard.state, ShardState::Stalled | ShardState::Running));
        let is_running = |shard: &ShardStatus| shard.state == ShardState::Running;
        shown.sort_by(|one, other| is_running(one).cmp(&is_running(other)).then(one.done.total_cmp(&other.done)));
        shown.truncate(MOST_ROWS / 2);
    }
    let mut table = Table::new();
    table.load_style(NOTHING).set_header(["shard", "done", "state", "host", "last progress"]);
    for shard in &shown {
        let age = |time: SystemTime| format!("{} ago", human(time.elapsed().unwrap_or_default().as_secs_f64()));
        let host = shard.host.clone().unwrap_or("-".into());
        let last_progress = shard.last_progress.map_or("-".into(), age);
        table.add_row([name(shard), percent(shard.done), shard.state.to_string(), host, last_progress]);
    }
    let rows = if shown.is_empty() { String::new() } else { table.trim_fmt() + "\n" };
    match shards.len() - shown.len() {
        0 => rows,
        hidden => format!("{rows}{hidden} shards are not shown; --format json has all\n"),
    }
}
