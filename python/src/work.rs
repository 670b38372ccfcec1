//! The library's operations, as jobs.

use std::path::PathBuf;

use nqueens::{Count, Error, List, Options, Puzzle, PuzzleSet, Rank, Sample, Shard, Solution};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::{
    board::Board,
    errors::exception,
    job::{Job, Outlet, Output},
};

/// Up to this size, a count takes less time than a few threads take to start.
const LARGEST_AT_ONCE: usize = 10;
const NUMBERS_IN_A_BATCH: usize = 1 << 16;

/// The result is the total. A shard has none.
#[pyfunction]
pub fn count(
    puzzle: &Board,
    unique: bool,
    ledger: Option<PathBuf>,
    shard: Option<&str>,
    reuse: Option<PathBuf>,
    threads: Option<usize>,
) -> PyResult<Job> {
    let is_quick = puzzle.0.size() <= LARGEST_AT_ONCE && ledger.is_none() && reuse.is_none() && threads.is_none();
    let count = ledger.into_iter().fold(Count::new(puzzle.0.clone()).unique(unique), Count::ledger);
    let count = parse_shard(shard)?.into_iter().fold(reuse.into_iter().fold(count, Count::reuse), Count::shard);
    let work = move |options: &Options, outlet: &Outlet| {
        count.run(options)?.total.map_or(Ok(()), |total| outlet.send(Output::Number(total)))
    };
    if is_quick { Ok(Job::finished(work)) } else { Job::start(threads, work) }
}

/// The result is the number of solutions, but at most `limit`.
#[pyfunction]
pub fn count_up_to(puzzle: &Board, limit: u128, threads: Option<usize>) -> PyResult<Job> {
    let puzzle = puzzle.0.clone();
    Job::start(threads, move |options, outlet| {
        outlet.send(Output::Number(nqueens::count_up_to(&puzzle, limit, options)?))
    })
}

#[pyfunction]
pub fn available_memory() -> Option<u64> {
    nqueens::available_memory()
}

fn parse_shard(shard: Option<&str>) -> PyResult<Option<Shard>> {
    shard.map(str::parse).transpose().map_err(exception)
}

/// A list, or a part of one.
#[pyclass(frozen, module = "nqueens._native")]
pub struct Listing(List);

#[pymethods]
impl Listing {
    #[new]
    fn new(puzzle: &Board, unique: bool, shard: Option<&str>, skip: u128, limit: Option<u64>) -> PyResult<Listing> {
        let list = limit.into_iter().fold(List::new(puzzle.0.clone()).unique(unique), List::limit);
        let list = parse_shard(shard)?.into_iter().fold(list, List::shard);
        // An empty part takes no work, and is refused wherever the list would be.
        List::new(puzzle.0.clone()).unique(unique).limit(0).count(&Options::new()).map_err(exception)?;
        Ok(Listing(list.skip(skip)))
    }

    /// The result is the number of boards to make room for.
    fn capacity(&self, bytes_a_board: usize, threads: Option<usize>) -> PyResult<Job> {
        let list = self.0.clone();
        Job::start(threads, move |options, outlet| {
            outlet.send(Output::Number(list.capacity(bytes_a_board, options)? as u128))
        })
    }

    /// The results are batches of boards.
    fn boards(&self, threads: Option<usize>) -> PyResult<Job> {
        let list = self.0.clone();
        Job::start(threads, move |options, outlet| {
            list.packed(options)?.try_for_each(|batch| outlet.send(Output::Narrow(batch?)))
        })
    }
}

/// The results are batches of boards.
#[pyfunction]
pub fn sample(puzzle: &Board, count: u64, seed: Option<u64>, method: &str, threads: Option<usize>) -> PyResult<Job> {
    let sample = Sample::new(puzzle.0.clone()).count(count).method(method.parse().map_err(exception)?);
    let sample = seed.into_iter().fold(sample, Sample::seed);
    Job::start(threads, move |options, outlet| {
        let solutions = sample.stream(options)?.ok_or_else(|| Error::Invalid("there is no solution to draw".into()))?;
        // A sample has at most 10,000 columns.
        let columns = |solution: Solution| solution.columns().iter().map(|&column| column as u16).collect();
        send_in_batches(solutions.map(|solution| solution.map(columns)), Output::Wide, outlet)
    })
}

/// The results are batches of puzzles.
#[pyfunction]
pub fn puzzles(n: usize, count: u64, seed: Option<u64>, clues: Option<usize>, threads: Option<usize>) -> PyResult<Job> {
    let set = seed.into_iter().fold(PuzzleSet::new(n).count(count), PuzzleSet::seed);
    let set = clues.into_iter().fold(set, PuzzleSet::clues);
    Job::start(threads, move |options, outlet| {
        let puzzles = set.stream(options)?.ok_or_else(|| Error::Invalid(format!("size {n} has no solution")))?;
        // Neither a column nor the number of solutions is above 1,000.
        let record = |puzzle: Puzzle| {
            let solution = puzzle.solution.columns().iter().map(|&column| column as i32);
            puzzle.columns().into_iter().chain(solution).chain([puzzle.solutions as i32]).collect()
        };
        send_in_batches(puzzles.map(|puzzle| puzzle.map(record)), Output::Puzzles, outlet)
    })
}

fn send_in_batches<T>(
    records: impl Iterator<Item = Result<Vec<T>, Error>>,
    output: fn(Vec<T>) -> Output,
    outlet: &Outlet,
) -> Result<(), Error> {
    let mut batch = Vec::new();
    for record in records {
        batch.extend(record?);
        if batch.len() >= NUMBERS_IN_A_BATCH {
            outlet.send(output(std::mem::take(&mut batch)))?;
        }
    }
    if batch.is_empty() { Ok(()) } else { outlet.send(output(batch)) }
}

/// The result is a solution, if there is one.
#[pyfunction]
pub fn find(puzzle: &Board) -> PyResult<Job> {
    let puzzle = puzzle.0.clone();
    Job::start(None, move |options, outlet| {
        nqueens::find(&puzzle, options)?.map_or(Ok(()), |solution| outlet.send(Output::Board((&solution).into())))
    })
}

/// The result is the position of each of the `boards`.
#[pyfunction]
pub fn rank(puzzle: &Board, unique: bool, boards: PyReadonlyArray2<'_, u8>, threads: Option<usize>) -> PyResult<Job> {
    let (mut rank, boards) = (Rank::new(puzzle.0.clone()).unique(unique), boards.as_array().to_owned());
    Job::start(threads, move |options, outlet| {
        let refusal = |number: usize, cause: &str| Error::Invalid(format!("board {number} has no position: {cause}"));
        let solutions = boards.rows().into_iter().enumerate().map(|(number, board)| {
            let columns: Vec<u32> = board.iter().map(|&column| column.into()).collect();
            Solution::try_from(columns).map_err(|error| refusal(number, &error.to_string()))
        });
        let positions = rank.run(&solutions.collect::<Result<Vec<_>, _>>()?, options)?;
        let not_listed = if unique { "it is not the first of its class" } else { "it does not fit the puzzle" };
        let positions = positions.into_iter().enumerate().map(|(number, position)| {
            let position = position.ok_or_else(|| refusal(number, not_listed))?;
            i64::try_from(position).map_err(|_| refusal(number, &format!("{position} does not fit in 64 bits")))
        });
        outlet.send(Output::Positions(positions.collect::<Result<_, _>>()?))
    })
}

/// Which of the `boards` solve the puzzle. It cannot be interrupted, so they should be few.
#[pyfunction]
pub fn check<'py>(py: Python<'py>, puzzle: &Board, boards: PyReadonlyArray2<'_, u32>) -> Bound<'py, PyArray1<bool>> {
    // Without the GIL, another thread could change the caller's array.
    let boards = boards.as_array().to_owned();
    let verdicts: Vec<bool> =
        py.detach(|| boards.rows().into_iter().map(|board| solves(&puzzle.0, board.to_vec())).collect());
    verdicts.into_pyarray(py)
}

fn solves(puzzle: &nqueens::Board, columns: Vec<u32>) -> bool {
    Solution::try_from(columns).is_ok_and(|solution| puzzle.allows(solution.columns()))
}
