//! Readies a puzzle for drawing: chooses the method, and does the work that all its boards share.

use std::{ops::Range, sync::Arc, time::Instant};

use super::method::SampleMethod;
use crate::{
    base::{Cancel, Error, Stopped},
    board::{Board, MAX_SIZE},
    run::{Options, Progress},
    search::{
        self,
        frozen::{self, ExactWay, ExactWays, MAX_SAMPLED, OpenRows, Pace, Trial},
    },
    solve::{count::Count, list::Index},
};

/// Some milliseconds of walking.
const STEPS_FOR_A_JOB: u64 = 1 << 20;

pub enum Ready {
    /// Each board is drawn by itself, on any thread.
    Singly(Drawer),
    /// The boards are fetched from a list of so many `solutions`, which is cheaper for many at once.
    InRounds { index: Box<Index>, solutions: u128 },
}

pub enum Drawer {
    Walk {
        puzzle: Arc<OpenRows>,
        pace: Pace,
    },
    /// All solutions in order, each as the columns of the open rows.
    Held {
        puzzle: Arc<OpenRows>,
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
        let request = Request { board, puzzle: Arc::new(OpenRows::new(board)), count, options };
        let ready = match method {
            SampleMethod::Auto => request.automatically()?,
            SampleMethod::Exact => request
                .exactly(ExactWays::new(&request.puzzle, count).all())?
                .ok_or_else(|| Error::Invalid(format!("this puzzle {}; use the walk", request.too_many())))?,
            SampleMethod::Walk => {
                let stuck =
                    || Error::Invalid(format!("this puzzle {TOO_TIGHT}; use the exact method, which may take long"));
                request.walking(request.trial()?.ok_or_else(stuck)?.pace)
            }
        };
        Ok(Some(ready))
    }
}

const TOO_TIGHT: &str = "is too tight for the walk, which cannot move freely between its solutions";
const LITTLE_ROOM: &str = "some row or column of this puzzle has little room, so its solutions may lie on islands. \
    The exact method is fair, but may take long or find too many solutions, and the walk may miss an island";

/// A puzzle that has a solution, and how many boards of it are wanted.
struct Request<'a> {
    board: &'a Board,
    puzzle: Arc<OpenRows>,
    count: u64,
    options: &'a Options,
}

impl Request<'_> {
    /// The choice decides the boards of a seed, so this rule is as fixed as the costs that it goes by. For the same
    /// reason, a walk that cannot be trusted is refused, and not replaced by the exact method.
    fn automatically(&self) -> Result<Ready, Error> {
        let mut ways = ExactWays::new(&self.puzzle, self.count);
        if let Some(ready) = self.exactly(ways.quick())? {
            return Ok(ready);
        }
        if let Some(Trial { pace, boards }) = self.trial()? {
            return match self.exactly(ways.no_slower_than(pace, self.count))? {
                Some(ready) => Ok(ready),
                None if self.board.is_empty() || search::is_roomy(&self.puzzle, &boards) => Ok(self.walking(pace)),
                None => Err(Error::Unfair(LITTLE_ROOM.into())),
            };
        }
        self.options.note(&format!("this puzzle {TOO_TIGHT}; the exact method is used, which may take long"));
        let neither = || Error::Invalid(format!("no method can sample this puzzle fairly: it {}", self.too_many()));
        self.exactly(ways.all())?.ok_or_else(neither)
    }

    /// By the first of these ways that works.
    fn exactly(&self, ways: Vec<ExactWay>) -> Result<Option<Ready>, Error> {
        for way in ways {
            let ready = match way {
                ExactWay::Counting => Some(self.by_counting()?),
                ExactWay::Searching => search::all_solutions(self.board, self.most_held(), &self.options.cancel)?
                    .map(|solutions| self.holding(solutions)),
            };
            if ready.is_some() {
                return Ok(ready);
            }
        }
        Ok(None)
    }

    fn by_counting(&self) -> Result<Ready, Error> {
        let solutions = Count::new(self.board.clone()).total(self.options)?;
        let mut index = Box::new(Index::new(self.board, false)?);
        if solutions > self.count.min(self.most_held() as u64).into() {
            return Ok(Ready::InRounds { index, solutions });
        }
        let all = index.boards_at(&(0..solutions).collect::<Vec<_>>(), &self.options.without_progress())?;
        let open_part = |board: &[u8]| self.puzzle.rows.iter().map(|&row| board[usize::from(row)].into()).collect();
        Ok(self.holding(all.chunks_exact(self.board.size()).map(open_part).collect()))
    }

    fn holding(&self, solutions: Vec<Box<[u16]>>) -> Ready {
        Ready::Singly(Drawer::Held { puzzle: Arc::clone(&self.puzzle), solutions })
    }

    fn most_held(&self) -> usize {
        frozen::most_held(&self.puzzle)
    }

    fn too_many(&self) -> String {
        let most = self.most_held();
        format!("has more than {most} solutions, which above size {MAX_SIZE} is too many for the exact method")
    }

    /// `None` if the walk is stuck. An empty board needs no walks, as its pace is known.
    fn trial(&self) -> Result<Option<Trial>, Error> {
        if self.board.is_empty() {
            return Ok(Some(Trial { pace: Pace::on_empty_board(self.board.size()), boards: Vec::new() }));
        }
        let cancel = &self.options.cancel;
        let has_more_than = |met: u64| Ok(search::count_up_to(self.board, met + 1, drop, cancel)? > met);
        let began = Instant::now();
        let tick = || self.options.report(&Progress::new(0.0, 0.0, began.elapsed()));
        frozen::try_walks(&self.puzzle, has_more_than, tick, cancel)
    }

    fn walking(&self, pace: Pace) -> Ready {
        self.options.note("these boards come from a random walk, which is uniform only in the limit");
        Ready::Singly(Drawer::Walk { puzzle: Arc::clone(&self.puzzle), pace })
    }
}

impl Drawer {
    /// The columns of the boards with these numbers, end to end.
    pub fn draw(&self, seed: u64, numbers: Range<u64>, cancel: &Cancel) -> Result<Vec<u16>, Stopped> {
        let mut boards = Vec::new();
        for number in numbers {
            match self {
                Drawer::Walk { puzzle, pace } => {
                    frozen::append_walked(puzzle, pace.visits, seed, number, &mut boards, cancel)?;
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

    /// The most that one job should draw. It may be 0.
    pub fn boards_for_a_job(&self) -> u64 {
        match self {
            Drawer::Walk { pace, .. } => STEPS_FOR_A_JOB / (pace.visits * pace.steps_for_a_visit).max(1),
            Drawer::Held { .. } => u64::MAX,
        }
    }
}
