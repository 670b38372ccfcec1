mod cuts;

use std::{
    io::{self, Cursor, Seek, SeekFrom, Write},
    sync::{Arc, Mutex},
};

use nqueens::{Board, Cancel, Error, Format, List, Options, Progress, Rank, Shard, Solution, Square};

const JOINABLE: [Format; 5] = [Format::Grid, Format::Columns, Format::ColumnsFromOne, Format::JsonLines, Format::Bytes];

fn empty(n: usize) -> Board {
    Board::new(n).unwrap()
}

/// Compares each new queen with each earlier one.
fn naive(board: &Board, queens: &mut Vec<u32>, found: &mut Vec<Solution>) {
    let row = queens.len() as u32;
    if row as usize == board.size() {
        return found.extend((row > 0).then(|| Solution::try_from(queens.clone()).unwrap()));
    }
    for column in 0..board.size() as u32 {
        let is_allowed = !board.blocked().contains(&Square { row, column })
            && board.queens().iter().all(|queen| (queen.row == row) == (queen.column == column));
        if is_allowed && (0..).zip(&*queens).all(|(r, &c)| c != column && c.abs_diff(column) != row - r) {
            queens.push(column);
            naive(board, queens, found);
            queens.pop();
        }
    }
}

fn is_first_of_its_class(solution: &Solution) -> bool {
    let last = solution.columns().len() as u32 - 1;
    let mut image = solution.columns().to_vec();
    (0..4).all(|_| {
        let before = image.clone();
        (0..).zip(before).for_each(|(row, column)| image[column as usize] = last - row);
        let mirrored: Vec<u32> = image.iter().map(|column| last - column).collect();
        solution.columns() <= &image[..] && solution.columns() <= &mirrored[..]
    })
}

/// Puzzles, whether only their unique solutions are wanted, and those solutions.
fn cases() -> Vec<(Board, bool, Vec<Solution>)> {
    let mut rng = fastrand::Rng::with_seed(20);
    let mut boards: Vec<Board> = (0..=10).map(empty).collect();
    for _ in 0..16 {
        let n = rng.usize(5..=11);
        let mut square = || format!("{},{}", rng.usize(..n), rng.usize(..n));
        let blocked = (0..2 * n).fold(empty(n), |board, _| board.with_block(square()).unwrap());
        boards.extend([blocked, empty(n).with_queen(square()).unwrap()]);
    }
    let mut cases = Vec::new();
    for board in boards {
        let mut all = Vec::new();
        naive(&board, &mut Vec::new(), &mut all);
        if board == empty(board.size()) {
            cases.push((board.clone(), true, all.iter().filter(|&one| is_first_of_its_class(one)).cloned().collect()));
        }
        cases.push((board, false, all));
    }
    cases
}

fn written(list: &List, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    list.write(format, &mut bytes, &Options::new().threads(2)).unwrap();
    bytes
}

fn solutions(list: &List, options: &Options) -> Vec<Solution> {
    list.stream(options).unwrap().map(Result::unwrap).collect()
}

#[test]
fn skip_and_limit_cut_a_slice_of_the_whole_list() {
    let (list, options) = (List::new(empty(11).with_block("c4").unwrap()), Options::new().threads(1));
    let all = solutions(&list, &options);
    // Some of these skips end just where a step of the counting does.
    let short = (0..200).map(|skip| (skip, 1));
    let long = [(27, 0), (28, 100), (all.len() - 1, u64::MAX), (all.len(), 1), (usize::MAX, u64::MAX)];
    for (skip, limit) in short.chain(long) {
        let expected: Vec<_> = all.iter().skip(skip).take(limit as usize).cloned().collect();
        assert_eq!(solutions(&list.clone().skip(skip as u128).limit(limit), &options), expected, "{skip} {limit}");
    }
}

#[test]
fn after_keeps_within_the_shard_and_joins_to_the_board_before() {
    let (list, options) = (List::new(empty(8)), Options::new());
    let (first, shard) = (solutions(&list, &options).remove(0), list.clone().shard(Shard::new(2, 3).unwrap()));
    assert_eq!(solutions(&shard.clone().after(first.clone()), &options), solutions(&shard, &options));
    let list = list.unordered(true);
    let parts = [list.clone().limit(1), list.clone().after(first)].map(|part| written(&part, Format::Grid));
    assert_eq!(parts.concat(), written(&list, Format::Grid));
}

#[test]
fn progress_starts_without_a_time_left_and_ends_at_one() {
    let reports = Arc::new(Mutex::new(Vec::<Progress>::new()));
    let seen = Arc::clone(&reports);
    let options = Options::new().on_progress(move |progress| seen.lock().unwrap().push(*progress));
    solutions(&List::new(Board::new(12).unwrap()), &options);
    let reports = reports.lock().unwrap();
    assert_eq!(reports.last().unwrap().done, 1.0);
    let is_early = |report: &&Progress| report.done < 0.01 && report.elapsed.as_secs() == 0;
    assert!(reports.iter().filter(is_early).all(|report| report.left.is_none()));
}

#[test]
fn skip_after_count_and_rank_agree_with_a_naive_list() {
    let (mut rng, options) = (fastrand::Rng::with_seed(1), Options::new().threads(2));
    for (board, unique, all) in cases() {
        let list = List::new(board.clone()).unique(unique);
        assert_eq!(solutions(&list, &options), all, "{board:?} {unique}");
        assert_eq!(list.count(&options).unwrap(), all.len() as u128);
        let mut rank = Rank::new(board.clone()).unique(unique);
        for at in [0, rng.usize(..=all.len()), all.len().saturating_sub(1)].into_iter().filter(|&at| at < all.len()) {
            assert_eq!(solutions(&list.clone().skip(at as u128), &options), all[at..], "{board:?} {unique} {at}");
            let after = list.clone().after(all[at].clone());
            assert_eq!(solutions(&after, &options), all[at + 1..]);
            assert_eq!(
                after.skip(1).limit(7).count(&options).unwrap(),
                (all.len() - at).saturating_sub(2).min(7) as u128
            );
            assert_eq!(rank.run(&all[at..=at], &options).unwrap(), [Some(at as u128)]);
        }
        let backwards: Vec<Solution> = all.iter().rev().cloned().collect();
        assert!(rank.run(&backwards, &options).unwrap().into_iter().eq((0..all.len() as u128).rev().map(Some)));
    }
}

/// These are large enough for the colour split, and for several jobs.
#[test]
fn counting_past_boards_agrees_with_listing_them() {
    let (options, puzzle) = (Options::new().threads(2), empty(17).with_queen("c7").unwrap());
    for (board, unique) in [(empty(14), false), (empty(15), false), (empty(16), true), (puzzle, false)] {
        let (n, list) = (board.size(), List::new(board.clone()).unique(unique));
        let all = written(&list, Format::Bytes);
        let count = all.len() / n;
        assert_eq!(list.count(&options).unwrap(), count as u128);
        let positions = [count - 1, 40_000, count / 2 - 1, count / 2, count / 5 * 4];
        let skipped_to = positions.map(|at| solutions(&list.clone().skip(at as u128).limit(1), &options).remove(0));
        for (at, solution) in positions.iter().zip(&skipped_to) {
            assert!(solution.columns().iter().copied().eq(all[at * n..][..n].iter().map(|&column| u32::from(column))));
        }
        let ranks = Rank::new(board).unique(unique).run(&skipped_to, &options).unwrap();
        assert_eq!(ranks, positions.map(|at| Some(at as u128)));
    }
}

/// So many are answered by listing their branches, each in several jobs.
#[test]
fn many_boards_are_ranked_together() {
    let options = Options::new().threads(2);
    let boards: Vec<Solution> = nqueens::solutions(14).unwrap().step_by(1000).collect();
    let mut rank = Rank::new(empty(14));
    assert!(rank.run(&boards, &options).unwrap().into_iter().eq((0..365_596).step_by(1000).map(Some)));
    // The counts that it has kept are those of another list.
    let last = List::new(empty(14)).unique(true).skip(45_751).stream(&options).unwrap().next().unwrap().unwrap();
    assert_eq!(rank.unique(true).run(&[last], &options).unwrap(), [Some(45_751)]);
}

#[test]
fn a_large_board_is_not_counted_for_a_small_skip() {
    let (list, options) = (List::new(empty(26)), Options::new());
    let first = solutions(&list.clone().limit(300), &options);
    assert_eq!(solutions(&list.clone().skip(299).limit(1), &options), first[299..]);
    assert_eq!(Rank::new(empty(26)).run(&first[299..], &options).unwrap(), [Some(299)]);
    assert_eq!(written(&list.limit(300), Format::Npy).len(), 128 + 300 * 26);
}

#[test]
fn only_a_list_that_does_not_fit_is_refused_room() {
    let (options, memory) = (Options::new(), nqueens::available_memory().unwrap_or(64 << 30) as usize);
    let is_refused = |list: &List, bytes| matches!(list.capacity(bytes, &options), Err(Error::OutOfMemory(_)));
    let (whole, puzzle) = (List::new(empty(14)), List::new(empty(15).with_queen("c7").unwrap()));
    let shard = whole.clone().shard(Shard::new(2, 50).unwrap());
    for list in [whole.clone().unique(true), whole.clone().skip(365_000), shard, puzzle, whole] {
        let boards = list.count(&options).unwrap() as usize;
        // The free memory changes meanwhile, so there is some leeway.
        assert_eq!(list.capacity(memory / boards / 2, &options).unwrap(), boards, "{list:?}");
        assert!(is_refused(&list, memory / boards * 2), "{list:?}");
    }
    // No count of these would ever end.
    assert!(is_refused(&List::new(empty(32)), 32) && is_refused(&List::new(empty(28)).unique(true), 28));
    assert_eq!(List::new(empty(32)).limit(5).capacity(32, &options).unwrap(), 5);
    assert!(matches!(nqueens::solve_n_queens(25), Err(Error::OutOfMemory(_))));
    assert!(nqueens::solutions(9).unwrap().eq(solutions(&List::new(empty(9)), &options)));
}

#[test]
fn a_board_that_is_not_in_the_list_has_no_place_in_it() {
    let [first, second] = ["1 3 0 2", "2 0 3 1"].map(|text| text.parse::<Solution>().unwrap());
    let (both, options) = ([first.clone(), second], Options::new());
    let puzzle = empty(4).with_block("0,1").unwrap();
    assert_eq!(Rank::new(empty(4)).unique(true).run(&both, &options).unwrap(), [Some(0), None]);
    assert_eq!(Rank::new(puzzle.clone()).run(&both, &options).unwrap(), [None, Some(0)]);
    for (board, cause) in [(puzzle, "the queen at row 0, column 1"), (empty(5), "size 4")] {
        assert!(List::new(board).after(first.clone()).stream(&options).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn shards_join_into_the_whole_list() {
    for (case, (board, unique, _)) in cases().into_iter().enumerate() {
        let list = List::new(board).unique(unique);
        // There are more shards than some of the lists have boards.
        let many = (list.count(&Options::new()).unwrap() < 13).then_some((13, Format::Grid));
        for (of, format) in many.into_iter().chain([(2 + case as u32 % 7, JOINABLE[case % 5])]) {
            let shards = (1..=of).map(|index| written(&list.clone().shard(Shard::new(index, of).unwrap()), format));
            assert!(shards.flatten().eq(written(&list, format)), "{list:?} {of} {format:?}");
        }
    }
}

#[test]
fn an_unordered_list_has_the_same_boards_and_can_be_taken_up_again() {
    let options = Options::new().threads(2);
    for (board, unique, all) in cases() {
        let list = List::new(board).unique(unique).unordered(true);
        let mut listed = solutions(&list, &options);
        for at in (0..listed.len()).step_by(1 + listed.len() / 11) {
            let rest = list.clone().after(listed[at].clone());
            assert_eq!(solutions(&rest, &options), listed[at + 1..]);
            assert_eq!(rest.count(&options).unwrap(), (listed.len() - at - 1) as u128);
        }
        assert_eq!(list.count(&options).unwrap(), all.len() as u128);
        listed.sort();
        assert_eq!(listed, all, "{list:?}");
    }
    let shard = List::new(empty(9)).shard(Shard::new(2, 3).unwrap());
    let mut unordered = solutions(&shard.clone().unordered(true), &options);
    unordered.sort();
    assert_eq!(unordered, solutions(&shard, &options));
    assert!(List::new(empty(9)).unordered(true).skip(1).stream(&options).is_err());
}

/// Cancels as soon as it has so many bytes.
struct Impatient(Cursor<Vec<u8>>, usize, Cancel);

impl Write for Impatient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.get_ref().len() + bytes.len() >= self.1 {
            self.2.cancel();
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Impatient {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_cancelled_list_is_a_valid_file_that_can_be_continued() {
    let list = List::new(empty(14)).limit(150_000);
    for format in JOINABLE.into_iter().chain([Format::Json, Format::Csv, Format::Npy]) {
        let mut output = Impatient(Cursor::default(), 300_000, Cancel::new());
        let options = Options::new().cancel(output.2.clone());
        let saved = list.save(format, &mut output, &options).unwrap();
        let mut bytes = output.0.into_inner();
        assert!(!saved.is_complete && bytes == written(&list.clone().limit(saved.boards), format), "{format:?}");
        if JOINABLE.contains(&format) {
            bytes.extend(written(&list.clone().after(saved.last.unwrap()).limit(150_000 - saved.boards), format));
            assert!(bytes == written(&list, format), "{format:?}");
        }
    }
}

#[test]
fn numpy_files_widen_with_the_board() {
    for (n, descr) in [(256, "|u1"), (257, "<u2"), (65_537, "<u4")] {
        let solution = nqueens::find(&empty(n), &Options::new()).unwrap().unwrap();
        let mut bytes = Vec::new();
        solution.write(Format::Npy, &mut bytes).unwrap();
        let file = npyz::NpyFile::new(&bytes[..]).unwrap();
        assert_eq!((file.shape(), file.dtype().descr()), (&[1, n as u64][..], format!("'{descr}'")));
        let columns: Vec<u32> = match n {
            256 => file.into_vec::<u8>().unwrap().into_iter().map(u32::from).collect(),
            257 => file.into_vec::<u16>().unwrap().into_iter().map(u32::from).collect(),
            _ => file.into_vec().unwrap(),
        };
        assert_eq!(columns, solution.columns());
        assert_eq!(solution.write(Format::Bytes, io::sink()).is_ok(), n == 256);
    }
}

#[test]
fn numbers_are_written_as_the_standard_library_writes_them() {
    for n in (4..=34).chain([100, 1001]) {
        let solution = nqueens::find(&empty(n), &Options::new()).unwrap().unwrap();
        for (format, base, delimiter) in [(Format::Columns, 0, " "), (Format::CsvFromOne, 1, ",")] {
            let numbers: Vec<String> = solution.columns().iter().map(|column| (column + base).to_string()).collect();
            let mut text = Vec::new();
            solution.write(format, &mut text).unwrap();
            assert_eq!(String::from_utf8(text).unwrap().lines().last().unwrap(), numbers.join(delimiter));
        }
    }
}
