//! Draws the boards of a sample, and delivers them in order.

use std::time::Instant;

use super::{
    drawer::{Drawer, Ready},
    method::SampleMethod,
};
use crate::{
    base::{Cancel, Error},
    board::{Board, Format},
    run::{Needs, Options, Ordered, Progress, fit_threads},
    search::frozen,
    solve::list::Index,
};

/// Boards are handed over in pieces of about this many squares, or else one at a time.
const SQUARES_FOR_A_PIECE: usize = 1 << 20;
/// Three pieces as text for each worker.
const NEEDS: Needs = Needs::per_thread(8 << 20);
/// So many boards are fetched from a list at once. They take about 100 MB.
const ROUND: u64 = 1 << 20;
/// The part of the progress that is given to a count before the first board, if there is one.
const SHARE_OF_COUNTING: f64 = 0.2;

/// With the puzzle, this decides the boards.
#[derive(Clone, Copy)]
pub struct Draws {
    pub count: u64,
    pub seed: u64,
    pub method: SampleMethod,
}

/// Some boards that follow each other.
pub struct Boards {
    pub columns: Vec<u16>,
    /// The same in the format that was asked for, if a worker has done that.
    pub text: Option<Vec<u8>>,
}

pub struct Source {
    pub method: SampleMethod,
    n: usize,
    seed: u64,
    count: u64,
    delivered: u64,
    supply: Supply,
    options: Options,
    began: Instant,
    /// When the solutions were counted, or the walk was tried out.
    was_ready: Instant,
}

enum Supply {
    Workers(Ordered<Boards>),
    Rounds { index: Box<Index>, solutions: u128, fetched: std::vec::IntoIter<u8> },
}

impl Source {
    /// `None` if there is no solution.
    pub fn start(
        board: &Board,
        Draws { count, seed, method }: Draws,
        format: Option<Format>,
        options: &Options,
    ) -> Result<Option<Source>, Error> {
        options.kernel.isa()?;
        options.wanted_threads()?;
        let (n, began) = (board.size(), Instant::now());
        let counting = with_progress(options, began, |done| SHARE_OF_COUNTING * done);
        let Some(ready) = Ready::new(board, count, method, &counting)? else { return Ok(None) };
        let (method, was_ready) = (ready.method(), Instant::now());
        let supply = match ready {
            Ready::Singly(drawer) => Supply::Workers(start_workers(drawer, n, count, seed, format, options)?),
            Ready::InRounds { index, solutions } => {
                Supply::Rounds { index, solutions, fetched: Vec::new().into_iter() }
            }
        };
        Ok(Some(Source { method, n, seed, count, delivered: 0, supply, options: options.clone(), began, was_ready }))
    }

    /// The next boards, at least one.
    pub fn next(&mut self) -> Result<Option<Boards>, Error> {
        let (n, count, first) = (self.n, self.count, self.delivered);
        if first == count {
            return Ok(None);
        }
        let share_before = if self.method == SampleMethod::Exact { SHARE_OF_COUNTING } else { 0.0 };
        let share = move |boards: f64| 1.0 - (1.0 - share_before) * (1.0 - boards / count as f64);
        let boards = match &mut self.supply {
            Supply::Workers(workers) => {
                let boards = workers.next()?.expect("there is a job for every board");
                let drawn = first + (boards.columns.len() / n) as u64;
                let progress = Progress::new(share(drawn as f64), share_before, self.was_ready.elapsed());
                self.options.report(&Progress { elapsed: self.began.elapsed(), ..progress });
                boards
            }
            Supply::Rounds { index, solutions, fetched } => {
                self.options.cancel.check()?;
                if fetched.len() == 0 {
                    let round = ROUND.min(count - first);
                    let position = |number| frozen::position(self.seed, number, *solutions);
                    let positions: Vec<u128> = (first..first + round).map(position).collect();
                    let in_round = move |done| share(first as f64 + done * round as f64);
                    let options = with_progress(&self.options, self.began, in_round);
                    *fetched = index.boards_at(&positions, &options)?.into_iter();
                }
                Boards { columns: fetched.take(n * boards_for_a_piece(n)).map(u16::from).collect(), text: None }
            }
        };
        self.delivered += (boards.columns.len() / n) as u64;
        Ok(Some(boards))
    }
}

fn boards_for_a_piece(n: usize) -> usize {
    (SQUARES_FOR_A_PIECE / (n * n).max(64)).max(1)
}

/// For one step of the work. `share` turns its own progress into that of the whole.
fn with_progress(options: &Options, began: Instant, share: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Options {
    let whole = options.clone();
    options.clone().on_progress(move |step| whole.report(&Progress::new(share(step.done), 0.0, began.elapsed())))
}

fn start_workers(
    drawer: Drawer,
    n: usize,
    count: u64,
    seed: u64,
    format: Option<Format>,
    options: &Options,
) -> Result<Ordered<Boards>, Error> {
    let length = drawer.boards_for_a_job().clamp(1, boards_for_a_piece(n) as u64);
    let mut jobs = (0..count).step_by(length as usize).map(move |first| first..count.min(first.saturating_add(length)));
    // A grid may take 100 MB, so the large ones are made only when it is their turn.
    let format = format.filter(|_| n * n <= SQUARES_FOR_A_PIECE);
    let work = move |numbers, (): &mut (), cancel: &Cancel| {
        let columns = drawer.draw(seed, numbers, cancel)?;
        Ok(Boards { text: format.map(|format| text_of(&columns, n, format)), columns })
    };
    Ordered::start(fit_threads(options, NEEDS)?, options, move |_| Ok(jobs.next()), work)
}

pub fn text_of(columns: &[u16], n: usize, format: Format) -> Vec<u8> {
    let mut text = Vec::new();
    format.append(n, columns, &mut text);
    text
}

#[cfg(test)]
#[test]
fn round_after_round_has_the_boards_at_the_positions_drawn() {
    let (board, options) = (Board::new(15).unwrap(), Options::new());
    let (mut list, mut sample) = (Vec::new(), Vec::new());
    let solutions = crate::List::new(board.clone()).write(Format::Bytes, &mut list, &options).unwrap();
    let count = ROUND + 100;
    crate::Sample::new(board).count(count).seed(2).write(Format::Bytes, &mut sample, &options).unwrap();
    let board_at = |number| &list[15 * frozen::position(2, number, solutions.into()) as usize..][..15];
    assert!(sample.chunks(15).eq((0..count).map(board_at)));
}
