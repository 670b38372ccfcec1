//! Whether the exact method is worth its cost, judged from the puzzle and the number of boards alone.
//!
//! Costs are in nanoseconds of one processor core of about 2021. They are rough, and stay as they are when the code or
//! the machines get faster. Sums saturate: all that matters of a huge cost is that it is too much.

use super::{
    open::{OpenRows, lines},
    random::Random,
    walk::Pace,
};

/// The largest board that has a list.
const MAX_LISTED: usize = 32;
/// The exact method may always cost this much.
const FEW_SECONDS: u128 = 5_000_000_000;
/// A step of the walk.
const STEP: u128 = 6;
/// What a node of the row-by-row tree costs for the first draw, and what it adds each time that the draws double.
const NODE_PICOSECONDS: u128 = 250;
const DOUBLING_PICOSECONDS: u128 = 70;
/// A puzzle's node costs so many times more, since it has no symmetry and its counts are small.
const PUZZLE_FACTOR: u128 = 6;
/// So many draws share their counts.
const DRAWS_FOR_A_ROUND: u64 = 1 << 20;

/// A tree is measured by this many random paths, or by fewer where they look at more squares than this.
const PATHS: u64 = 256;
const MOST_LOOKS: usize = 1 << 25;

/// The ways to get at a position in the sorted list. Both give the same boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExactWay {
    /// Count the solutions, and fetch the boards by further counts.
    Counting,
    /// Find all solutions by the complete search, and hold them. It fails if they are more than [`most_held`].
    Searching,
}

/// They then take at most about 100 MB.
pub fn most_held(puzzle: &OpenRows) -> usize {
    (1 << 25) / puzzle.rows.len().max(32)
}

/// The ways that have not been tried yet, with their costs. The cheaper comes first.
pub struct ExactWays(pub(super) Vec<(u128, ExactWay)>);

impl ExactWays {
    pub fn new(puzzle: &OpenRows, count: u64) -> ExactWays {
        let counting = (puzzle.size() <= MAX_LISTED).then(|| (cost_of_counting(puzzle, count), ExactWay::Counting));
        let searching = (!puzzle.is_empty()).then(|| (cost_of_searching(puzzle), ExactWay::Searching));
        let mut ways: Vec<_> = counting.into_iter().chain(searching).collect();
        ways.sort_unstable();
        ExactWays(ways)
    }

    /// Takes out those that are so quick that the walk need not be considered.
    pub fn quick(&mut self) -> Vec<ExactWay> {
        self.within(FEW_SECONDS)
    }

    /// Takes out those that draw `count` boards as soon as the walk would.
    pub fn no_slower_than(&mut self, pace: Pace, count: u64) -> Vec<ExactWay> {
        let steps = u128::from(pace.visits) * u128::from(pace.steps_for_a_visit);
        self.within(steps.saturating_mul(STEP * u128::from(count)))
    }

    pub fn all(&mut self) -> Vec<ExactWay> {
        self.within(u128::MAX)
    }

    fn within(&mut self, allowance: u128) -> Vec<ExactWay> {
        self.0.extract_if(.., |(cost, _)| *cost <= allowance).map(|(_, way)| way).collect()
    }
}

/// Few draws need only the counts near the root of the tree. More need those of deeper rows, up to a pass over it all.
fn cost_of_counting(puzzle: &OpenRows, count: u64) -> u128 {
    let doublings = count.clamp(1, DRAWS_FOR_A_ROUND).ilog2();
    let factor = if puzzle.is_empty() { 1 } else { PUZZLE_FACTOR };
    let picoseconds = factor * (NODE_PICOSECONDS + DOUBLING_PICOSECONDS * u128::from(doublings));
    let round = nodes(puzzle, Branching::RowByRow).saturating_mul(picoseconds) / 1000;
    round.saturating_mul(count.div_ceil(DRAWS_FOR_A_ROUND).max(1).into())
}

/// Placing a queen scans the open lines, and the squares of her own four.
fn cost_of_searching(puzzle: &OpenRows) -> u128 {
    let open_rows = puzzle.rows.len();
    let squares: usize = puzzle.rows.iter().map(|&row| puzzle.columns(row.into()).len()).sum();
    let node = 50 + open_rows + 5 * squares / open_rows.max(1);
    nodes(puzzle, Branching::TightestLine).saturating_mul(node as u128)
}

#[derive(Clone, Copy)]
enum Branching {
    RowByRow,
    TightestLine,
}

/// Knuth's estimate of the size of a search tree: along a random path, each node stands for as many as the product of
/// the choices above it.
fn nodes(puzzle: &OpenRows, branching: Branching) -> u128 {
    let n = puzzle.size();
    let of_row = |&row: &u16| puzzle.columns(row.into()).iter().map(move |&column| (row, column));
    let all_squares: Vec<(u16, u16)> = puzzle.rows.iter().flat_map(of_row).collect();
    let (mut nodes, mut paths, mut looks) = (0u128, 0, 0);
    while paths < PATHS && looks < MOST_LOOKS {
        let (mut random, mut squares, mut width) = (Random::new(1, !paths), all_squares.clone(), 1u128);
        for (depth, &next_row) in puzzle.rows.iter().enumerate() {
            looks += squares.len() + n;
            let choices = match branching {
                Branching::RowByRow => squares.iter().copied().filter(|&(row, _)| row == next_row).collect(),
                Branching::TightestLine => tightest_line(&squares, n, puzzle.rows.len() - depth),
            };
            let Some(&(row, column)) = choices.get(random.fraction().choose(choices.len())) else { break };
            width = width.saturating_mul(choices.len() as u128);
            nodes = nodes.saturating_add(width);
            if nodes == u128::MAX {
                return nodes;
            }
            let taken = lines(n, row.into(), column.into());
            squares.retain(|&(other_row, other_column)| {
                let own = lines(n, other_row.into(), other_column.into());
                other_row != row && own.iter().zip(taken).all(|(&own, taken)| own != taken)
            });
        }
        paths += 1;
    }
    nodes / u128::from(paths)
}

/// The squares of the first row or column that has the fewest. None, if some of the `open` rows or columns has none.
fn tightest_line(squares: &[(u16, u16)], n: usize, open: usize) -> Vec<(u16, u16)> {
    let row_and_column = |(row, column): (u16, u16)| [usize::from(row), n + usize::from(column)];
    let mut lengths = vec![0; 2 * n];
    squares.iter().flat_map(|&square| row_and_column(square)).for_each(|line| lengths[line] += 1);
    let live_lines = (0..2 * n).filter(|&line| lengths[line] > 0);
    let is_alive = live_lines.clone().count() == 2 * open;
    let Some(line) = live_lines.min_by_key(|&line| lengths[line]).filter(|_| is_alive) else { return Vec::new() };
    squares.iter().copied().filter(|&square| row_and_column(square).contains(&line)).collect()
}
