//! What `Sample` and `count_up_to` promise, apart from fairness.

use std::time::Duration;

use nqueens::{
    Board, Cancel, Count, Error, Format, Kernel, Options, Sample, SampleMethod, Solution, Square, count_up_to, find,
};

fn empty(n: usize) -> Board {
    Board::new(n).unwrap()
}

fn boards(sample: &Sample, options: &Options) -> Vec<Solution> {
    sample.stream(options).unwrap().unwrap().map(Result::unwrap).collect()
}

/// A large board with all but the first `open` rows of one solution filled in.
fn nearly_filled(n: usize, open: usize) -> Board {
    let solution = Board::from(&boards(&Sample::new(empty(n)).seed(3), &Options::new())[0]);
    solution.queens()[open..].iter().fold(empty(n), |board, queen| board.with_queen(queen).unwrap())
}

/// By trying every square, in a puzzle whose open rows follow each other from this `row`.
fn completions(puzzle: &Board, row: u32) -> u128 {
    let (n, queens) = (puzzle.size(), puzzle.queens());
    if queens.len() == n {
        return 1;
    }
    let is_safe = |&column: &u32| {
        queens.iter().all(|queen| ![0, queen.row.abs_diff(row)].contains(&queen.column.abs_diff(column)))
    };
    let with_queen = |column| puzzle.clone().with_queen(Square { row, column }).unwrap();
    (0..n as u32).filter(is_safe).map(|column| completions(&with_queen(column), row + 1)).sum()
}

#[track_caller]
fn assert_solves(solution: &Solution, puzzle: &Board) {
    assert_eq!(Board::from(solution).flaw_against(puzzle), None);
}

#[test]
fn only_the_seed_decides_and_a_smaller_count_gives_the_first_boards() {
    let puzzle = empty(11).with_queen("c3").unwrap().with_block("0,0").unwrap();
    let (exact, walk) = (SampleMethod::Exact, SampleMethod::Walk);
    // With 5 boards the exact method fetches each, and with 800 it holds the whole list.
    let cases = [(empty(10), exact), (empty(30), walk), (puzzle.clone(), exact), (puzzle, walk)];
    for (board, method) in cases.into_iter().chain([(nearly_filled(60, 14), exact), (nearly_filled(60, 14), walk)]) {
        let sample = Sample::new(board.clone()).method(method).seed(9);
        let many = boards(&sample.clone().count(800), &Options::new().threads(3));
        many.iter().for_each(|solution| assert_solves(solution, &board));
        assert_eq!(many.len(), 800);
        assert_eq!(boards(&sample.clone().count(300), &Options::new().threads(1)), many[..300]);
        for kernel in Kernel::available() {
            assert_eq!(boards(&sample.clone().count(5), &Options::new().kernel(kernel)), many[..5]);
        }
        assert_ne!(boards(&sample.count(50).seed(10), &Options::new()), many[..50]);
    }
}

#[test]
fn a_seed_that_was_picked_gives_the_same_boards_again() {
    let sample = Sample::new(empty(40)).count(2);
    let (notes, noted) = std::sync::mpsc::channel();
    let options = Options::new().on_note(move |note| notes.send(note.to_owned()).unwrap());
    let [first, second] = [(); 2].map(|()| boards(&sample, &options));
    let seed = noted.try_recv().unwrap().strip_prefix("the seed is ").unwrap().parse().unwrap();
    assert_ne!(first, second);
    assert_eq!(boards(&sample.seed(seed), &Options::new()), first);
}

#[test]
fn tiny_full_and_impossible_boards_are_served_by_every_method() {
    let full = Board::from(&find(&empty(50), &Options::new()).unwrap().unwrap());
    let attacking = empty(50).with_queen("0,0").unwrap().with_queen("1,1").unwrap();
    for method in [SampleMethod::Auto, SampleMethod::Exact, SampleMethod::Walk] {
        let sample = |board: &Board| Sample::new(board.clone()).count(3).seed(0).method(method);
        for board in [empty(1), empty(4), empty(4).with_queen("b4").unwrap(), full.clone()] {
            let drawn = boards(&sample(&board), &Options::new());
            assert_eq!(drawn.len(), 3);
            drawn.iter().for_each(|solution| assert_solves(solution, &board));
            assert_eq!(boards(&sample(&board).count(0), &Options::new()), []);
        }
        for board in [empty(0), empty(2), empty(3), empty(4).with_queen("a1").unwrap(), attacking.clone()] {
            let mut text = Vec::new();
            assert_eq!(sample(&board).write(Format::Json, &mut text, &Options::new()).unwrap(), None);
            assert!(text.is_empty() && sample(&board).stream(&Options::new()).unwrap().is_none());
        }
    }
}

fn is_refused_but_for_the_walk(puzzle: &Board) -> bool {
    let sample = Sample::new(puzzle.clone()).seed(1);
    assert_solves(&boards(&sample.clone().method(SampleMethod::Walk), &Options::new())[0], puzzle);
    matches!(sample.stream(&Options::new()), Err(Error::Unfair(_)))
}

#[test]
fn auto_walks_only_where_every_row_and_column_has_room() {
    assert!(!is_refused_but_for_the_walk(&nearly_filled(200, 100)));
    assert!(is_refused_but_for_the_walk(&nearly_filled(200, 35)));
    let without = |squares: Vec<(u32, u32)>| {
        squares.into_iter().fold(empty(40), |board, (row, column)| board.with_block(Square { row, column }).unwrap())
    };
    assert!(is_refused_but_for_the_walk(&without((7..40).map(|column| (20, column)).collect())));
    assert!(is_refused_but_for_the_walk(&without((7..40).map(|row| (row, 20)).collect())));
}

/// The first twelve rows need the twelve columns that they have, which leaves row 30 only two of its fourteen squares.
#[test]
fn squares_that_no_solution_uses_are_no_room() {
    let is_open = |row: u32, column: u32| match row {
        0..12 => column.is_multiple_of(5),
        30 => column.is_multiple_of(5) || column == 21 || column == 42,
        _ => true,
    };
    let squares = (0..60).flat_map(|row| (0..60).map(move |column| Square { row, column }));
    let blocked = squares.filter(|square| !is_open(square.row, square.column));
    assert!(is_refused_but_for_the_walk(&blocked.fold(empty(60), |board, square| board.with_block(square).unwrap())));
}

/// Half of its solutions lie on an island that walks hardly ever reach.
#[test]
#[ignore = "needs NQUEENS_DATA"]
fn shared_data_has_islands_that_auto_refuses() {
    let folder = std::env::var("NQUEENS_DATA").expect("NQUEENS_DATA must name the folder of data");
    let puzzle: Board = std::fs::read_to_string(format!("{folder}/inputs/islands.txt")).unwrap().parse().unwrap();
    assert!(matches!(Sample::new(puzzle).count(250).stream(&Options::new()), Err(Error::Unfair(_))));
}

#[test]
fn a_cancelled_sample_ends_in_an_error() {
    for board in [empty(8), empty(15), empty(10_000)] {
        let cancel = Cancel::new();
        let sample = Sample::new(board).count(u64::MAX).seed(0);
        let mut solutions = sample.stream(&Options::new().cancel(cancel.clone())).unwrap().unwrap();
        cancel.cancel();
        assert!(matches!(solutions.next(), Some(Err(Error::Cancelled))) && solutions.next().is_none());
        let written = sample.write(Format::Columns, Vec::new(), &Options::new().cancel(cancel));
        assert!(matches!(written, Err(Error::Cancelled)));
    }
}

#[test]
fn a_limit_cuts_the_count_and_changes_nothing_else() {
    let mut rng = fastrand::Rng::with_seed(4);
    for n in (0..=13).chain([11, 12, 13]) {
        let mut square = || Square { row: rng.u32(..n), column: rng.u32(..n) };
        let board = (0..n).fold(empty(n as usize), |board, _| board.with_block(square()).unwrap());
        let count = Count::new(board.clone()).run(&Options::new()).unwrap().total.unwrap();
        for limit in [0, 1, 2, 1000, 1001, count.saturating_sub(1), count, count + 1, u128::MAX] {
            assert_eq!(count_up_to(&board, limit, &Options::new()).unwrap(), count.min(limit), "{limit}\n{board}");
        }
    }
}

#[test]
fn a_limit_serves_boards_that_would_take_long_to_count() {
    for (board, limit) in
        [(empty(19), 20_000), (empty(32), 2000), (empty(100), 5000), (empty(1000).with_queen("a1").unwrap(), 2)]
    {
        assert_eq!(count_up_to(&board, limit, &Options::new()).unwrap(), limit);
    }
    let tight = nearly_filled(1000, 5);
    assert_eq!(count_up_to(&tight, 200, &Options::new()).unwrap(), completions(&tight, 0));
    assert!(matches!(count_up_to(&empty(1001), 2, &Options::new()), Err(Error::Invalid(_))));
    for n in [30, 100] {
        let options = Options::new().cancel(Cancel::new().after(Duration::from_millis(30)));
        assert!(matches!(count_up_to(&empty(n), u128::MAX, &options), Err(Error::Cancelled)));
    }
}
