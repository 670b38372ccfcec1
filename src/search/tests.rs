use super::{certificate::refutes, relaxation::relax, *};
use crate::{base::Cancel, board::Square, plan::Grid, reference};

fn blocked_where(n: usize, mut is_blocked: impl FnMut(usize, usize) -> bool) -> Board {
    let squares = (0..n).flat_map(|row| (0..n).map(move |column| (row, column)));
    let blocked = squares.filter(|&(row, column)| is_blocked(row, column));
    blocked.fold(Board::new(n).unwrap(), |board, (row, column)| board.with_block(format!("{row},{column}")).unwrap())
}

/// Blocked squares, perhaps a blocked rectangle, and a few fixed queens that may attack each other.
fn random_puzzle(rng: &mut fastrand::Rng, largest: usize) -> Board {
    let n = rng.usize(1..=largest).max(rng.usize(1..=largest));
    let density = 0.6 * rng.f64();
    let (height, width) = (rng.usize(..=n * 2 / 3), rng.usize(..=n * 2 / 3));
    let mut board = blocked_where(n, |row, column| (row < height && column < width) || rng.f64() < density);
    for _ in 0..rng.usize(..5).saturating_sub(2) {
        board = board.with_queen(Square { row: rng.u32(..n as u32), column: rng.u32(..n as u32) }).unwrap();
    }
    board
}

/// Each with all its solutions, by the reference.
fn solved_puzzles(seed: u64, how_many: usize) -> impl Iterator<Item = (Board, Vec<Vec<u32>>)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..how_many).map(move |_| {
        let board = random_puzzle(&mut rng, 11);
        let solutions = reference::solutions(&Grid::of(&board).unwrap());
        (board, solutions)
    })
}

#[track_caller]
fn assert_solved(board: &Board) {
    let solution = one_solution(board, &Cancel::new()).unwrap().expect("there is a solution");
    assert_eq!(Board::from(&solution).flaw_against(board), None);
}

fn is_refuted(board: &Board) -> bool {
    let residue = Residue::new(board);
    let all: Vec<u32> = (0..residue.squares.len() as u32).collect();
    relax(&residue, &all, 300, &Cancel::new()).unwrap().is_none()
}

#[test]
fn the_formula_solves_every_size() {
    (4..400).chain([1, 100_002, 100_005]).for_each(|n| assert_solved(&Board::new(n).unwrap()));
}

#[test]
fn the_search_loses_no_solution_even_by_restarts_and_relaxations() {
    for (board, all) in solved_puzzles(6, 2000).filter(|(board, _)| board.contradiction().is_none()) {
        let first = one_solution(&board, &Cancel::new()).unwrap();
        assert!(first.map_or(all.is_empty(), |first| all.contains(&first.columns().to_vec())), "\n{board}");
        let residue = Residue::new(&board);
        for wanted in [1, 2, u64::MAX] {
            let mut found = Vec::new();
            let mut take = |number: u64, squares: &[u32]| {
                found.truncate(number as usize);
                found.push(with_fixed_queens(&board, &residue, squares).columns().to_vec());
            };
            let count = complete::solve_with_first_review(1, &residue, wanted, &mut take, &Cancel::new()).unwrap();
            assert_eq!(count, wanted.min(all.len() as u64), "\n{board}");
            found.sort();
            found.dedup();
            assert!(found.len() as u64 == count && found.iter().all(|columns| all.contains(columns)), "\n{board}");
        }
    }
}

#[test]
fn all_solutions_come_sorted_unless_they_are_too_many() {
    for (board, mut all) in solved_puzzles(9, 500) {
        all.sort();
        let is_open = |row: u32| board.queens().iter().all(|queen| queen.row != row);
        let open_part = |columns: &Vec<u32>| -> Box<[u16]> {
            (0..).zip(columns).filter(|&(row, _)| is_open(row)).map(|(_, &column)| column as u16).collect()
        };
        let expected = (all.len() <= 10).then(|| all.iter().map(open_part).collect());
        assert_eq!(all_solutions(&board, 10, &Cancel::new()).unwrap(), expected, "\n{board}");
    }
}

#[test]
fn the_relaxation_refutes_many_puzzles_and_none_that_has_a_solution() {
    let puzzles = solved_puzzles(7, 1000).filter(|(board, _)| board.contradiction().is_none());
    let refuted: Vec<_> = puzzles.filter(|(board, _)| is_refuted(board)).collect();
    assert!(refuted.len() > 100);
    refuted.iter().for_each(|(board, all)| assert!(all.is_empty(), "\n{board}"));
}

#[test]
fn no_prices_refute_a_puzzle_that_has_a_solution() {
    let mut rng = fastrand::Rng::with_seed(8);
    let prices = [0.0, 1.0, -1.0, 0.3, 1e-300, f64::MAX, f64::NEG_INFINITY, f64::NAN];
    for (board, _) in solved_puzzles(8, 500).filter(|(_, all)| !all.is_empty()) {
        let residue = Residue::new(&board);
        for kinds in 1..=prices.len() {
            let drawn: Vec<f64> = (0..6 * board.size()).map(|_| prices[rng.usize(..kinds)]).collect();
            assert!(!refutes(&drawn, &residue.squares, board.size()), "\n{board}");
        }
    }
}

/// No search gets through these in years.
#[test]
fn puzzles_that_fail_by_counting_are_refuted() {
    for n in [32, 100] {
        let too_few_columns = blocked_where(n, |row, column| row <= n / 2 && column < n / 2);
        let too_few_diagonals = blocked_where(n, |row, column| (row + column) % 2 == 1);
        // The top rows use up the right half, and what is left then lies on n - 1 diagonals.
        let one_after_the_other = blocked_where(n, |row, column| row < n / 2 && column < n / 2);
        for board in [too_few_columns, too_few_diagonals, one_after_the_other] {
            assert!(is_refuted(&board), "\n{board}");
            assert_eq!(one_solution(&board, &Cancel::new()).unwrap(), None);
        }
    }
}

#[test]
fn large_and_tight_puzzles_are_solved() {
    assert_solved(&blocked_where(101, |row, column| row.max(column) < 44));
    assert_solved(&blocked_where(64, |row, column| row.abs_diff(column) > 32));
    let queens = (0..10).map(|queen| Square { row: 97 * queen, column: 500 + 31 * queen });
    assert_solved(&queens.fold(Board::new(1000).unwrap(), |board, queen| board.with_queen(queen).unwrap()));
}
