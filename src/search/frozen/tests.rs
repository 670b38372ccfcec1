//! The numbers that `auto` goes by. Boards at the very places where its choice changes would take too long to draw.

use super::{ExactWay, ExactWays, OpenRows, Pace, most_held, try_walks};
use crate::{base::Cancel, board::Board};

#[test]
fn costs_and_paces_are_what_they_always_were() {
    let puzzle = |n| Board::new(n).unwrap().with_queen("c2").unwrap().with_block("1,0").unwrap();
    let cases = [(Board::new(17).unwrap(), 127), (Board::new(18).unwrap(), 1 << 21), (puzzle(16), 9), (puzzle(40), 1)];
    let found = cases.map(|(board, count)| {
        let rows = OpenRows::new(&board);
        let Pace { visits, steps_for_a_visit } = match board.is_empty() {
            true => Pace::on_empty_board(board.size()),
            false => try_walks(&rows, |_| Ok(true), || (), &Cancel::new()).unwrap().unwrap().pace,
        };
        format!("{:?} {} {visits} {steps_for_a_visit}", ExactWays::new(&rows, count).0, most_held(&rows))
    });
    let expected = [
        "[(4718231392, Counting)] 1048576 47 340",
        "[(198593734924, Counting)] 1048576 44 360",
        "[(212415854, Counting), (2108131416, Searching)] 1048576 128 195",
        "[(4317158176320800569698229778870076, Searching)] 860370 64 839",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_allowances_are_what_they_always_were() {
    let costing = |cost| ExactWays(vec![(cost, ExactWay::Counting)]);
    assert_eq!([5_000_000_000, 5_000_000_001].map(|cost| costing(cost).quick().len()), [1, 0]);
    let pace = Pace { visits: 10, steps_for_a_visit: 100 };
    assert_eq!([42_000, 42_001].map(|cost| costing(cost).no_slower_than(pace, 7).len()), [1, 0]);
}
