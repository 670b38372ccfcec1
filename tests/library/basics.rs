//! The simple calls, and what all operations share.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use nqueens::{
    Board, Cancel, Count, Error, Estimate, Gallery, Kernel, Ledgers, List, Method, Options, Progress, Results,
    Solution, Square, Sweep, count, find, solutions, solve_n_queens,
};

fn empty(n: usize) -> Board {
    Board::new(n).unwrap()
}

#[test]
fn small_boards_follow_the_classic_solvers() {
    assert_eq!((0..=8).map(|n| count(n).unwrap()).collect::<Vec<u128>>(), [0, 1, 0, 0, 2, 10, 4, 40, 92]);
    assert_eq!([0, 1, 2, 3].map(|n| solve_n_queens(n).unwrap()), [vec![], vec![vec!["Q"]], vec![], vec![]]);
    assert_eq!([0, 1, 6].map(|n| solutions(n).unwrap().count()), [0, 1, 4]);
    assert!(matches!(count(33), Err(Error::Invalid(_))));
    assert!(matches!(solve_n_queens(33), Err(Error::Invalid(_))));
    assert!(matches!(solve_n_queens(32), Err(Error::OutOfMemory(_))));
}

#[test]
fn every_method_and_kernel_counts_the_unique_solutions() {
    for kernel in Kernel::available() {
        for method in [Method::Auto, Method::Backtrack, Method::Split] {
            for (n, expected) in [0, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233].into_iter().enumerate() {
                let options = Options::new().threads(3).kernel(kernel);
                let counted = Count::new(empty(n)).method(method).unique(true).run(&options).unwrap();
                assert_eq!((counted.total, counted.kernel, counted.threads), (Some(expected), kernel, 3));
                assert!(counted.method != Method::Auto && counted.shard.is_none() && counted.elapsed > Duration::ZERO);
            }
        }
    }
}

#[test]
fn the_unique_list_has_the_first_of_each_class() {
    for n in 1..=9 {
        let stream = |unique| List::new(empty(n)).unique(unique).stream(&Options::new()).unwrap();
        let columns = |unique| stream(unique).map(|solution| solution.unwrap().columns().to_vec()).collect::<Vec<_>>();
        let turn = |board: &Vec<u32>| {
            let row_of = |column| board.iter().position(|&queen| queen == column as u32).unwrap();
            Some((0..n).map(|column| (n - 1 - row_of(column)) as u32).collect::<Vec<_>>())
        };
        let least = |board: &Vec<u32>| {
            let turns = std::iter::successors(Some(board.clone()), turn).take(4);
            turns.flat_map(|board| [board.iter().rev().copied().collect(), board]).min().unwrap()
        };
        assert_eq!(
            columns(true),
            columns(false).into_iter().filter(|board| least(board) == *board).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_cancelled_stream_says_so() {
    let cancel = Cancel::new();
    let mut solutions: Results<Solution> = List::new(empty(22)).stream(&Options::new().cancel(cancel.clone())).unwrap();
    assert!(solutions.next().unwrap().is_ok() && !cancel.is_cancelled());
    cancel.cancel();
    assert!(matches!(solutions.last(), Some(Err(Error::Cancelled))));
}

#[test]
fn progress_rises_to_one_and_notes_arrive() {
    let (shares, notes) = (Arc::new(Mutex::new(vec![])), Arc::new(Mutex::new(String::new())));
    let (shares_in, notes_in) = (shares.clone(), notes.clone());
    let options = Options::new()
        .on_progress(move |&Progress { done, elapsed, left, .. }| shares_in.lock().unwrap().push((done, elapsed, left)))
        .on_note(move |note| notes_in.lock().unwrap().push_str(note));
    Count::new(empty(16)).run(&options).unwrap();
    let seen = shares.lock().unwrap().clone();
    assert!(seen.is_sorted_by_key(|report| report.0) && matches!(seen.last(), Some((1.0, _, Some(Duration::ZERO)))));
    let attacking = empty(8).with_queen("a1").unwrap().with_queen(Square { row: 0, column: 7 }).unwrap();
    assert_eq!(Count::new(attacking).run(&options).unwrap().total, Some(0));
    assert!(notes.lock().unwrap().contains("(h8) and row 7, column 0 (a1)"));
}

#[test]
fn a_picture_marks_fixed_queens_blocked_squares_and_attacks() {
    let puzzle = empty(4).with_queen("b4").unwrap().with_block("0,0").unwrap();
    let mut gallery = Gallery::new();
    gallery.add_solution(&puzzle, &find(&puzzle, &Options::new()).unwrap().unwrap()).unwrap();
    gallery.add(&puzzle.with_queen("c3").unwrap()).unwrap();
    let marks = ["class=\"fixed\"", "class=\"attack\"", "\"#blocked\"", "\"#queen\"", "<text"];
    assert_eq!(marks.map(|mark| gallery.to_string().matches(mark).count()), [1, 1, 2, 6, 0]);
}

/// Requests and their results may cross threads.
const _: fn() = || {
    fn is_send<T: Send + 'static>() {}
    is_send::<(Error, Options, Cancel, Count, List, Results<Solution>, Ledgers, Sweep, Estimate, Board, Gallery)>();
};

#[test]
fn the_earlier_deadline_holds() {
    use std::time::Duration;

    for long in [Duration::from_secs(3600), Duration::MAX] {
        assert!(!Cancel::new().after(long).after(long).is_cancelled());
        assert!(Cancel::new().after(Duration::ZERO).after(long).is_cancelled());
        assert!(Cancel::new().after(long).after(Duration::ZERO).is_cancelled());
    }
}
