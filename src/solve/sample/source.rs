//! Draws the boards of a sample, and delivers them in order.

use std::time::Instant;

use super::{
    drawer::{Drawer, Ready},
    method::SampleMethod,
};
use crate::{
    base::{Cancel, Error},
    board::{Board, Format},
    run::{Jobs, Needs, Options, Ordered, Progress, fit_threads},
    search::frozen,
    solve::{boards::Boards, list::Index},
};

/// Boards are handed over in parts of about this many squares, or else one at a time.
const SQUARES_AT_ONCE: usize = 1 << 20;
/// Three parts as text for each worker.
const NEEDS: Needs = Needs::per_thread(8 << 20);
/// So many boards are fetched from a list at once. They take about 100 MB.
const ROUND: u64 = 1 << 20;
/// The part of the progress that is given to a count before the first board, if there is one.
const SHARE_OF_COUNTING: f64 = 0.2;

/// With the puzzle, this decides the boards.
#[derive(Clone, Copy)]
pub struct Draws {
    /// The number of the first board that is wanted, from 0.
    pub first: u64,
    pub count: u64,
    pub seed: u64,
    pub method: SampleMethod,
}

pub struct Drawing {
    /// Of the progress, before the first board.
    share_before: f64,
    n: usize,
    draws: Draws,
    /// The number of the next board.
    next: u64,
    origin: Origin,
    options: Options,
    began: Instant,
    /// When the solutions were counted, or the walk was tried out.
    was_ready: Instant,
}

enum Origin {
    Workers(Ordered<Boards<u16>>),
    Rounds { index: Box<Index>, solutions: u128, fetched: std::vec::IntoIter<u8>, whole: Options },
}

impl Drawing {
    /// `None` if there is no solution.
    pub fn start(
        board: &Board,
        draws: Draws,
        format: Option<Format>,
        options: &Options,
    ) -> Result<Option<Drawing>, Error> {
        options.kernel.isa()?;
        options.wanted_threads()?;
        let (n, began, counting) = (board.size(), Instant::now(), options.part(0.0, SHARE_OF_COUNTING));
        let whole = options.part(0.0, 1.0);
        let Some(ready) = Ready::new(board, draws.count, draws.method, &counting)? else { return Ok(None) };
        let share_before = if matches!(ready, Ready::Singly(Drawer::Walk { .. })) { 0.0 } else { SHARE_OF_COUNTING };
        let origin = match ready {
            Ready::Singly(drawer) => Origin::Workers(start_workers(drawer, n, draws, format, options)?),
            Ready::InRounds { index, solutions } => {
                Origin::Rounds { index, solutions, fetched: Vec::new().into_iter(), whole }
            }
        };
        let (options, was_ready) = (options.clone(), Instant::now());
        Ok(Some(Drawing { share_before, n, draws, next: draws.first, origin, options, began, was_ready }))
    }

    pub fn next(&mut self) -> Result<Option<Boards<u16>>, Error> {
        let Drawing { n, share_before, next: first, draws: Draws { count, .. }, .. } = *self;
        if first == count {
            return Ok(None);
        }
        let share = move |boards: f64| 1.0 - (1.0 - share_before) * (1.0 - boards / count as f64);
        let boards = match &mut self.origin {
            Origin::Workers(workers) => {
                let boards = workers.next()?.expect("there is a job for every board");
                let drawn = first + (boards.columns.len() / n) as u64;
                let progress =
                    Progress::new(share(drawn as f64), share(self.draws.first as f64), self.was_ready.elapsed());
                self.options.report(&Progress { elapsed: self.began.elapsed(), ..progress });
                boards
            }
            Origin::Rounds { index, solutions, fetched, whole } => {
                self.options.cancel.check()?;
                if fetched.len() == 0 {
                    let round = ROUND.min(count - first);
                    let position = |number| frozen::position(self.draws.seed, number, *solutions);
                    let positions: Vec<u128> = (first..first + round).map(position).collect();
                    let part = whole.part(share(first as f64), share((first + round) as f64));
                    *fetched = index.boards_at(&positions, &part)?.into_iter();
                }
                Boards { columns: fetched.take(n * boards_at_once(n)).map(u16::from).collect(), text: None }
            }
        };
        self.next += (boards.columns.len() / n) as u64;
        Ok(Some(boards))
    }
}

fn boards_at_once(n: usize) -> usize {
    (SQUARES_AT_ONCE / (n * n).max(64)).max(1)
}

fn start_workers(
    drawer: Drawer,
    n: usize,
    Draws { first, count, seed, .. }: Draws,
    format: Option<Format>,
    options: &Options,
) -> Result<Ordered<Boards<u16>>, Error> {
    let length = drawer.boards_for_a_job().clamp(1, boards_at_once(n) as u64);
    let mut jobs =
        (first..count).step_by(length as usize).map(move |first| first..count.min(first.saturating_add(length)));
    // A grid may take 100 MB, so the large ones are made only when it is their turn.
    let format = format.filter(|_| n * n <= SQUARES_AT_ONCE);
    let work = move |numbers, (): &mut (), cancel: &Cancel| {
        let columns = drawer.draw(seed, numbers, cancel)?;
        Ok(Boards { text: format.map(|format| text_of(&columns, n, format)), columns })
    };
    Ordered::start(Jobs::Ours, fit_threads(options, NEEDS)?, options, move |_| Ok(jobs.next()), work)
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
