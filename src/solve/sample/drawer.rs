//! Readies a puzzle for drawing: chooses the method, and does the work that all its boards share.

use std::ops::Range;

use super::method::SampleMethod;
use crate::{
    base::{Cancel, Error, Stopped},
    board::{Board, MAX_SIZE},
    run::Options,
    search::{
        self,
        frozen::{self, ExactWay, MAX_SAMPLED, OpenRows},
    },
    solve::{count::Count, list::Index},
};

pub enum Ready {
    /// Each board is drawn by itself, on any thread.
    Singly(Drawer),
    /// The boards are fetched from a list of so many `solutions`, which is cheaper for many at once.
    InRounds { index: Index, solutions: u128 },
}

pub enum Drawer {
    Walk {
        puzzle: OpenRows,
        visits: u64,
    },
    /// All solutions in order, each as the columns of the open rows.
    Held {
        puzzle: OpenRows,
        solutions: Vec<Box<[u16]>>,
    },
}

/// Refuses what is past a limit. It does no work.
pub fn check(board: &Board, method: SampleMethod) -> Result<(), Error> {
    match board.size() {
        _ if !board.is_empty() => search::check_size(board),
        n if n > MAX_SAMPLED => {
            Err(Error::Invalid(format!("n={n} is too large to sample; the limit is {MAX_SAMPLED}")))
        }
        n if n > MAX_SIZE && method == SampleMethod::Exact => Err(Error::Invalid(format!(
            "n={n} is too large for the exact method, whose limit on an empty board is {MAX_SIZE}; use the walk"
        ))),
        _ => Ok(()),
    }
}

impl Ready {
    /// `None` if there is no solution. The board must have passed [`check`].
    pub fn new(board: &Board, count: u64, method: SampleMethod, options: &Options) -> Result<Option<Ready>, Error> {
        if board.size() == 0 || search::one_solution(board, &options.cancel)?.is_none() {
            options.note_contradiction(board);
            return Ok(None);
        }
        let puzzle = OpenRows::new(board);
        let is_listed = board.size() <= MAX_SIZE;
        let mut ways = match method {
            SampleMethod::Walk => Vec::new(),
            _ if board.is_empty() && !is_listed => Vec::new(),
            _ => frozen::affordable_ways(&puzzle, count),
        };
        let last_resort = if is_listed { ExactWay::Counting } else { ExactWay::Searching };
        if method == SampleMethod::Exact && !ways.contains(&last_resort) {
            ways.push(last_resort);
        }
        let most_held = frozen::most_held(&puzzle);
        for way in ways {
            if way == ExactWay::Counting {
                return Ready::by_counting(board, puzzle, count, options).map(Some);
            }
            if let Some(solutions) = search::all_solutions(board, most_held, &options.cancel)? {
                return Ok(Some(Ready::Singly(Drawer::Held { puzzle, solutions })));
            }
        }
        if method == SampleMethod::Exact {
            return Err(Error::Invalid(format!(
                "this puzzle has more than {most_held} solutions, which above size {MAX_SIZE} is too many for the exact \
                 method; use the walk"
            )));
        }
        Ready::by_walking(board, puzzle, options).map(Some)
    }

    fn by_counting(board: &Board, puzzle: OpenRows, count: u64, options: &Options) -> Result<Ready, Error> {
        let solutions = Count::new(board.clone()).run(options)?.total.expect("only a shard has no total");
        let mut index = Index::new(board, false)?;
        if solutions > count.min(frozen::most_held(&puzzle) as u64).into() {
            return Ok(Ready::InRounds { index, solutions });
        }
        let all = index.boards_at(&(0..solutions).collect::<Vec<_>>(), &options.without_progress())?;
        let open_part = |board: &[u8]| puzzle.rows.iter().map(|&row| board[usize::from(row)].into()).collect();
        let solutions = all.chunks_exact(board.size()).map(open_part).collect();
        Ok(Ready::Singly(Drawer::Held { puzzle, solutions }))
    }

    fn by_walking(board: &Board, puzzle: OpenRows, options: &Options) -> Result<Ready, Error> {
        let has_more_than = |met: u64| Ok(search::count_up_to(board, met + 1, drop, &options.cancel)? > met);
        let visits = match board.is_empty() {
            true => Some(frozen::visits_for_empty_board(board.size())),
            false => frozen::visits_for_puzzle(&puzzle, has_more_than, &options.cancel)?,
        };
        let Some(visits) = visits else {
            return Err(Error::Invalid(
                "this puzzle is too tight for the walk, which cannot move freely between its solutions and so would \
                 not give a fair sample; use the exact method, which may take long"
                    .into(),
            ));
        };
        options.note("these boards come from a random walk, which is uniform only in the limit");
        Ok(Ready::Singly(Drawer::Walk { puzzle, visits }))
    }

    pub fn method(&self) -> SampleMethod {
        if matches!(self, Ready::Singly(Drawer::Walk { .. })) { SampleMethod::Walk } else { SampleMethod::Exact }
    }
}

impl Drawer {
    /// The columns of the boards with these numbers, end to end.
    pub fn draw(&self, seed: u64, numbers: Range<u64>, cancel: &Cancel) -> Result<Vec<u16>, Stopped> {
        let mut boards = Vec::new();
        for number in numbers {
            match self {
                Drawer::Walk { puzzle, visits } => {
                    frozen::append_walked(puzzle, *visits, (seed, number), &mut boards, cancel)?;
                }
                Drawer::Held { puzzle, solutions } => {
                    let solution = &solutions[frozen::position(seed, number, solutions.len() as u128) as usize];
                    let start = boards.len();
                    boards.extend_from_slice(&puzzle.fixed);
                    for (&row, &column) in puzzle.rows.iter().zip(solution) {
                        boards[start + usize::from(row)] = column;
                    }
                }
            }
        }
        Ok(boards)
    }

    /// How many boards take some milliseconds to draw, at most.
    pub fn boards_for_a_job(&self) -> u64 {
        match self {
            Drawer::Walk { puzzle, visits } => (1 << 15) / (puzzle.size() as u64 * visits),
            Drawer::Held { .. } => u64::MAX,
        }
    }
}
