//! `nqueens rank`.

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use crossbeam::channel::{Receiver, RecvTimeoutError};
use nqueens::{Board, Cancel, Error, Options, Rank, Solution};

use crate::{
    args::{Machine, Notation, OutputFlag, Puzzle, TimeLimitFlag, UniqueFlag},
    output::{Output, check_extension, input_name, is_standard},
    read_ahead::{Pass, read_ahead},
    status::Status,
    terminal::Reporting,
    watch::{StopPolicy, Watch},
};

/// Solutions are ranked together, which is much faster, until there are this many or the input pauses for this long.
const MOST_IN_A_ROUND: usize = 1 << 18;
const PAUSE: Duration = Duration::from_millis(50);

/// Print the position of each solution in the list, from 0
#[derive(Args)]
#[command(after_help = "Examples:
  echo 7 3 0 2 5 1 6 4 | nqueens rank
  nqueens list 12 --skip 9000 --limit 3 | nqueens rank
  nqueens find 10 --queen a1 | nqueens rank --queen a1")]
pub struct RankArgs {
    /// Solutions, in any notation [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    #[command(flatten)]
    unique: UniqueFlag,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    puzzle: Puzzle,
}

/// A solution, and the line where it starts.
type Entry = (Solution, u64);

impl RankArgs {
    pub fn run(self, reporting: Reporting) -> Result<Status> {
        if is_standard(&self.file) && self.puzzle.board.as_deref().is_some_and(is_standard) {
            bail!("the puzzle and the solutions cannot both come from standard input");
        }
        let path = &self.output.output;
        check_extension(path, "txt")?;
        let mut output = Output::open(path)?;
        let policy = if is_standard(path) { StopPolicy::AtClosedPipe } else { StopPolicy::AfterSaving };
        let watch = Watch::start(policy, self.time_limit.time_limit);
        let (options, reporter) = reporting.attach(self.machine.options(&watch), "rank".into());
        let ranked = Arc::new(self).rank_all(&watch.cancel, &options, |lines| {
            reporter.end();
            Ok(output.write_all(lines.as_bytes())?)
        });
        reporter.end();
        let committed = ranked.and_then(|()| output.commit());
        watch.finish(committed.map(|()| Status::Done), "; not every solution has been ranked")
    }

    fn rank_all(
        self: Arc<Self>,
        cancel: &Cancel,
        options: &Options,
        mut print: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let name = input_name(&self.file);
        let args = Arc::clone(&self);
        let entries = read_ahead(4096, move |pass| read(&args.file, &args.puzzle.notation, pass))?;
        // The list is that of the puzzle's size, or else of the first solution's.
        let mut list: Option<(Board, Rank)> = None;
        loop {
            let (mut solutions, mut lines) = (Vec::new(), Vec::new());
            let has_more = gather(&entries, cancel, |(solution, line)| {
                solutions.push(solution);
                lines.push(line);
            });
            if let (None, Some(first)) = (&list, solutions.first()) {
                let board = self.puzzle.beside_answers(self.puzzle.board.is_none().then_some(first.columns().len()))?;
                list = Some((board.clone(), Rank::new(board).unique(self.unique.unique)));
            }
            if let Some((board, rank)) = &mut list {
                let positions = rank.run(&solutions, options)?;
                let ranked = positions.iter().take_while(|position| position.is_some()).count();
                print(
                    &positions[..ranked].iter().flatten().map(|position| format!("{position}\n")).collect::<String>(),
                )?;
                if let Some(stranger) = solutions.get(ranked) {
                    let flaw = Board::from(stranger).flaw_against(board).map(|flaw| flaw.to_string());
                    let cause = flaw.as_deref().unwrap_or("--unique keeps only the first of its symmetry class");
                    bail!("{name}: line {}: the board is not in the list: {cause}", lines[ranked]);
                }
            }
            if !has_more.with_context(|| name.clone())? {
                return list.map(drop).with_context(|| format!("{name}: there is no board in it"));
            }
        }
    }
}

fn read(path: &Path, notation: &Notation, pass: Pass<'_, Entry>) -> Result<()> {
    let mut reader = notation.reader(path)?.puzzles(false);
    while let Some(board) = reader.next().transpose()? {
        let solution = Solution::try_from(&board).map_err(|error| anyhow!("line {}: {error}", reader.line()))?;
        pass((solution, reader.line()))?;
    }
    Notation::report_text_lines(&reader, path);
    Ok(())
}

/// Takes the entries of one round, and says whether more may follow.
fn gather(entries: &Receiver<Result<Entry>>, cancel: &Cancel, mut take: impl FnMut(Entry)) -> Result<bool> {
    for _ in 0..MOST_IN_A_ROUND {
        match entries.recv_timeout(PAUSE) {
            Ok(entry) => take(entry?),
            Err(RecvTimeoutError::Disconnected) => return Ok(false),
            Err(RecvTimeoutError::Timeout) => break,
        }
    }
    if cancel.is_cancelled() { Err(Error::Cancelled.into()) } else { Ok(true) }
}
