//! Listing solutions, in order.

use std::{
    fmt,
    io::Write,
    ops::Range,
    time::{Duration, Instant},
};

use crate::{
    backtrack::{Batch, Batches, ListingSearch},
    base::{Cancel, Error},
    board::{Board, Format, Solution, is_first_of_its_class},
    run::{Needs, Options, Ordered, Progress, available_memory, fit_threads, mebibytes},
    solve::total,
};

/// Three batches of boards as text for each worker.
const NEEDS: Needs = Needs::per_thread(8 << 20);

/// The first batches say little of the pace. The time left is held back until this share is done, or for this long.
const TELLING_SHARE: f64 = 0.01;
const TELLING_TIME: Duration = Duration::from_secs(1);

/// Every solution for `n`, in order, as rows of `Q` and `.`. `n = 0` has none.
///
/// It fails at once where the boards could not fit in memory, which is from about n = 17. [`List`] streams them.
///
/// ```
/// let boards = nqueens::solve_n_queens(4)?;
/// assert_eq!(boards, [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn solve_n_queens(n: usize) -> Result<Vec<Vec<String>>, Error> {
    let list = List::new(Board::new(n)?);
    list.board.grid()?;
    // A count of n = 16 takes a moment, and each size after it has over six times as many solutions as the last.
    let boards = crate::solve::count(n.min(16))? * 6u128.pow(n.saturating_sub(16) as u32);
    let bytes_a_board = 40 + n * (24 + (n + 8).next_multiple_of(16).max(32));
    let needed = u64::try_from(boards * bytes_a_board as u128).unwrap_or(u64::MAX);
    let available = available_memory().unwrap_or(8 << 30);
    if needed > available {
        return Err(Error::Unsupported(format!(
            "the boards of n={n} need at least {} of memory, and only {} is available; stream them with List",
            mebibytes(needed),
            mebibytes(available)
        )));
    }
    list.stream(&Options::new())?.map(|solution| Ok(solution?.rows())).collect()
}

/// The solutions of a board of size 0 to 32, ascending by the queen's column in row 0, then row 1, and so on.
/// The order is the same for any threads and kernel, and memory stays bounded however slowly they are taken.
///
/// ```
/// use nqueens::{Board, List, Options};
///
/// let mut solutions = List::new(Board::new(20)?).stream(&Options::new())?;
/// let first = solutions.next().unwrap()?;
/// assert_eq!(first.columns()[..5], [0, 2, 4, 1, 3]);
/// drop(solutions); // The workers stop.
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct List {
    board: Board,
    unique: bool,
    skip: u64,
    limit: u64,
}

/// The boards of a batch, end to end.
struct Boards<T> {
    items: Vec<T>,
    count: usize,
    position: f64,
}

impl List {
    /// Lists all solutions of `board`.
    pub fn new(board: Board) -> List {
        List { board, unique: false, skip: 0, limit: u64::MAX }
    }

    /// Keeps only the first solution of each class under rotation and reflection. Only for an empty board.
    pub fn unique(self, unique: bool) -> List {
        List { unique, ..self }
    }

    /// Leaves out the first so many, which the limit does not count. They are still searched for.
    pub fn skip(self, skip: u64) -> List {
        List { skip, ..self }
    }

    /// Stops after this many.
    pub fn limit(self, limit: u64) -> List {
        List { limit, ..self }
    }

    /// Starts the workers, and returns the solutions as an iterator that may be dropped at any time.
    pub fn stream(&self, options: &Options) -> Result<Solutions, Error> {
        let source = self.start(options, |board, columns| columns.extend_from_slice(board))?;
        Ok(Solutions { source: Some(source), n: self.board.size(), columns: Vec::new().into_iter() })
    }

    /// Writes the solutions as text and returns how many they were. The workers do the formatting, so this is much
    /// faster than printing a [`stream`](List::stream).
    pub fn write(&self, format: Format, output: impl Write, options: &Options) -> Result<u64, Error> {
        Ok(self.write_timed(format, output, options)?.0)
    }

    /// Also returns how long each worker was busy.
    pub(crate) fn write_timed(
        &self,
        format: Format,
        mut output: impl Write,
        options: &Options,
    ) -> Result<(u64, Vec<Duration>), Error> {
        let mut source = self.start(options, move |board, text| format.append(board, text))?;
        output.write_all(format.opening())?;
        let mut separator = format.separator().len();
        while let Some(text) = source.next()? {
            output.write_all(&text[std::mem::take(&mut separator)..])?;
            output.flush()?;
        }
        output.write_all(format.closing())?;
        output.flush()?;
        Ok((source.passed.saturating_sub(self.skip), std::mem::take(&mut source.batches.busy)))
    }

    /// `append` must add the same number of items for every board.
    fn start<T: Send + 'static>(
        &self,
        options: &Options,
        append: impl Fn(&[u32], &mut Vec<T>) + Send + Sync + 'static,
    ) -> Result<Source<T>, Error> {
        let mut grid = self.board.grid()?;
        let isa = options.kernel.isa()?;
        let unique = self.unique;
        total::refuse_unique_puzzle(&grid, unique)?;
        options.note_contradiction(&self.board);
        if let (true, n @ 1..) = (unique, grid.size()) {
            // The mirror image of any other solution comes before it.
            grid.rows[0] &= (1 << n.div_ceil(2)) - 1;
        }
        let mut batches = Batches::new(grid);
        let solve = move |batch: Batch, search: &mut ListingSearch, cancel: &Cancel| {
            let mut boards = Boards { items: Vec::new(), count: 0, position: batch.position };
            batch.solve(isa, search, cancel, |board| {
                if !unique || is_first_of_its_class(board) {
                    append(board, &mut boards.items);
                    boards.count += 1;
                }
            })?;
            Ok(boards)
        };
        let batches = Ordered::start(fit_threads(options, NEEDS)?, options, move |cancel| batches.next(cancel), solve)?;
        let wanted = self.skip..self.skip.saturating_add(self.limit);
        Ok(Source { batches, passed: 0, wanted, options: options.clone(), start: Instant::now() })
    }
}

/// Applies the skip and the limit, and reports progress.
struct Source<T> {
    batches: Ordered<Boards<T>>,
    /// The boards skipped or delivered. 2^64 would take thousands of years to list.
    passed: u64,
    /// The numbers of the boards to deliver, from 0.
    wanted: Range<u64>,
    options: Options,
    start: Instant,
}

impl<T: Send + 'static> Source<T> {
    /// The next boards, at least one.
    fn next(&mut self) -> Result<Option<Vec<T>>, Error> {
        while self.passed.max(self.wanted.start) < self.wanted.end {
            let Some(Boards { mut items, count, position }) = self.batches.next()? else { break };
            let from = self.wanted.start.saturating_sub(self.passed);
            let to = (self.wanted.end - self.passed).min(count as u64);
            self.passed += to;
            self.report(position.max(self.passed as f64 / self.wanted.end as f64));
            if from < to {
                let per_board = items.len() / count;
                items.truncate(per_board * to as usize);
                items.drain(..per_board * from as usize);
                return Ok(Some(items));
            }
        }
        self.report(1.0);
        Ok(None)
    }

    fn report(&self, done: f64) {
        let progress = Progress::new(done, 0.0, self.start.elapsed());
        let has_pace = done >= TELLING_SHARE || progress.elapsed >= TELLING_TIME;
        self.options.report(&Progress { left: progress.left.filter(|_| has_pace), ..progress });
    }
}

/// The iterator of [`List::stream`]. After a cancellation it yields [`Error::Cancelled`] and ends, so a cut list is
/// never taken for a whole one.
pub struct Solutions {
    source: Option<Source<u32>>,
    n: usize,
    columns: std::vec::IntoIter<u32>,
}

impl Iterator for Solutions {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Result<Solution, Error>> {
        if self.columns.len() == 0 {
            let mut source = self.source.take()?;
            match source.next().transpose()? {
                Ok(columns) => (self.columns, self.source) = (columns.into_iter(), Some(source)),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(Solution::new(self.columns.by_ref().take(self.n).collect())))
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("n", &self.n).finish_non_exhaustive()
    }
}
