//! Finds out how long a walk must be on a puzzle, or that no length will do.
//!
//! The solutions of a tight puzzle may lie on islands that a walk seldom crosses between. So many walks are run side by
//! side, and each is looked at twice. They have forgotten where they were if a walk differs from its earlier self as
//! much as it does from the others. Until then, the interval is doubled.

use std::collections::HashSet;

use super::{
    open::OpenRows,
    random::Random,
    walk::{Pace, Walk},
};
use crate::base::{Cancel, Error, Stopped};

const WALKS: usize = 128;
const FIRST_INTERVAL: u64 = 8;
/// A board is taken after this many times the interval that passed.
const MARGIN: u64 = 4;
/// All walks together get some seconds: these steps, and more for each open row.
const STEPS: u64 = 1 << 29;
const STEPS_FOR_A_ROW: u64 = 1 << 21;
/// Walks that meet no more solutions than this meet each many times. If the puzzle has others, they are cut off from
/// them.
const FEW_SOLUTIONS: usize = 16;

/// What walks that move freely have shown.
pub struct Trial {
    pub pace: Pace,
    /// The two solutions at which each walk was looked at last.
    pub boards: Vec<Vec<u16>>,
}

/// `None` if the walk is stuck. The result depends on the puzzle alone, which must have a solution. `has_more_than`
/// tells whether it has more solutions than a given number. `tick` is called often, as a sign of life.
pub fn try_walks(
    puzzle: &OpenRows,
    mut has_more_than: impl FnMut(u64) -> Result<bool, Error>,
    tick: impl Fn(),
    cancel: &Cancel,
) -> Result<Option<Trial>, Error> {
    let mut walks: Vec<Walk> = (0..WALKS as u64).map(|walk| Walk::new(puzzle, Random::new(0, !walk))).collect();
    let mut steps_left = STEPS + STEPS_FOR_A_ROW * puzzle.rows.len() as u64;
    let mut boards_at = |visit: u64| -> Result<Option<Vec<Vec<u16>>>, Stopped> {
        for walk in &mut walks {
            tick();
            let most_steps = walk.steps() + steps_left;
            if !walk.reach(visit, most_steps, cancel)? {
                return Ok(None);
            }
            steps_left = most_steps - walk.steps();
        }
        Ok(Some(walks.iter().map(|walk| walk.queens().to_vec()).collect()))
    };
    // A visit takes a step, so the steps run out long before the interval could overflow.
    let mut interval = FIRST_INTERVAL;
    let Some(mut earlier) = boards_at(interval)? else { return Ok(None) };
    while let Some(later) = boards_at(2 * interval)? {
        let met = earlier.iter().chain(&later).collect::<HashSet<_>>().len();
        if have_forgotten(&earlier, &later) && (met > FEW_SOLUTIONS || !has_more_than(met as u64)?) {
            let visits = (MARGIN * interval).max(Pace::on_empty_board(puzzle.rows.len()).visits);
            let steps: u64 = walks.iter().map(Walk::steps).sum();
            let pace = Pace { visits, steps_for_a_visit: steps / (WALKS as u64 * 2 * interval) };
            return Ok(Some(Trial { pace, boards: [earlier, later].concat() }));
        }
        (earlier, interval) = (later, 2 * interval);
    }
    Ok(None)
}

/// Whether a walk's two boards differ nearly as much as those of different walks: roughly in every row, since a small
/// stuck corner must not hide in a large board, and closely on the whole.
fn have_forgotten(earlier: &[Vec<u16>], later: &[Vec<u16>]) -> bool {
    let (mut all_own, mut all_others) = (0, 0);
    for row in 0..earlier[0].len() {
        let [earlier, later] = [earlier, later].map(|boards| boards.iter().map(|board| board[row]).collect::<Vec<_>>());
        let moved = earlier.iter().zip(&later).filter(|(from, to)| from != to).count();
        let pairs: usize = earlier.iter().map(|from| later.iter().filter(|&to| from != to).count()).sum();
        // Both are in units of one queen in every pair of different walks. Their sums stay below 2^24.
        let (own, others) = (moved * (WALKS - 1), pairs - moved);
        if 8 * own < 5 * others {
            return false;
        }
        (all_own, all_others) = (all_own + own, all_others + others);
    }
    let quarter_of_a_queen = WALKS * (WALKS - 1) / 4;
    all_others.saturating_sub(all_own) <= quarter_of_a_queen.min(all_others / 16)
}
