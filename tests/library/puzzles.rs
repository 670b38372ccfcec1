//! What a `PuzzleSet` promises, against a plain solver.

use nqueens::{Board, Cancel, Error, Options, Puzzle, PuzzleSet, Sample};

fn puzzles(set: PuzzleSet, options: &Options) -> Vec<Puzzle> {
    set.stream(options).unwrap().unwrap().map(Result::unwrap).collect()
}

/// Tries every column in the first row that has -1.
fn completions(columns: &mut [i32]) -> u64 {
    let Some(row) = columns.iter().position(|&column| column < 0) else { return 1 };
    let mut found = 0;
    for column in 0..columns.len() as i32 {
        let attacks = |(other, &queen): (usize, &i32)| {
            queen >= 0 && [0, other.abs_diff(row) as u32].contains(&queen.abs_diff(column))
        };
        if !columns.iter().enumerate().any(attacks) {
            columns[row] = column;
            found += completions(columns);
            columns[row] = -1;
        }
    }
    found
}

#[test]
fn a_puzzle_has_one_answer_and_no_needless_clue() {
    for n in [1, 4, 5, 6, 8, 11, 20, 33] {
        for puzzle in puzzles(PuzzleSet::new(n).count(if n < 20 { 100 } else { 5 }).seed(1), &Options::new()) {
            assert_eq!(Board::from(&puzzle.solution).flaw_against(&puzzle.board), None);
            assert_eq!((completions(&mut puzzle.columns()), puzzle.solutions), (1, 1), "{puzzle:?}");
            for clue in puzzle.board.queens() {
                let mut fewer = puzzle.columns();
                fewer[clue.row as usize] = -1;
                assert!(completions(&mut fewer) > 1, "{puzzle:?}");
            }
        }
    }
}

#[test]
fn with_so_many_clues_the_answers_are_counted_up_to_the_limit() {
    for (clues, limit) in (0..=10).flat_map(|clues| [(clues, 5), (clues, 1000)]) {
        for puzzle in puzzles(PuzzleSet::new(10).count(10).seed(2).clues(clues).limit(limit), &Options::new()) {
            assert_eq!(Board::from(&puzzle.solution).flaw_against(&puzzle.board), None);
            assert_eq!(puzzle.board.queens().len(), clues);
            assert_eq!(puzzle.solutions, completions(&mut puzzle.columns()).min(limit), "{puzzle:?}");
        }
    }
}

#[test]
fn the_solutions_are_those_of_the_sample_on_any_threads() {
    for n in [9, 25] {
        let set = PuzzleSet::new(n).count(200).seed(3);
        let made = puzzles(set, &Options::new().threads(3));
        let sample = Sample::new(Board::new(n).unwrap()).count(200).seed(3).stream(&Options::new()).unwrap().unwrap();
        assert!(sample.map(Result::unwrap).eq(made.iter().map(|puzzle| puzzle.solution.clone())));
        assert_eq!(puzzles(set.skip(150), &Options::new().threads(1)), made[150..]);
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| puzzles(set, &Options::new())), made);
        }
    }
}

#[test]
fn every_row_is_as_likely_to_keep_its_queen() {
    let mut kept = [0; 6];
    for puzzle in puzzles(PuzzleSet::new(6).count(6000).seed(4).clues(1), &Options::new()) {
        kept[puzzle.board.queens()[0].row as usize] += 1;
    }
    // The standard deviation is 29.
    assert!(kept.iter().all(|times| (880..1120).contains(times)), "{kept:?}");
}

#[test]
fn a_cancelled_set_ends_in_an_error() {
    let cancel = Cancel::new();
    let mut made =
        PuzzleSet::new(1000).count(u64::MAX).stream(&Options::new().cancel(cancel.clone())).unwrap().unwrap();
    cancel.cancel();
    assert!(matches!(made.next(), Some(Err(Error::Cancelled))) && made.next().is_none());
    assert!(matches!(PuzzleSet::new(1001).stream(&Options::new()), Err(Error::Invalid(_))));
}
