//! Everything here is promised for good: these tests may grow, and must keep compiling as they are.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use nqueens::*;

fn empty(n: usize) -> Board {
    Board::new(n).unwrap()
}

#[test]
fn small_boards_follow_the_classic_solvers() {
    assert_eq!((0..=8).map(|n| count(n).unwrap()).collect::<Vec<u128>>(), [0, 1, 0, 0, 2, 10, 4, 40, 92]);
    assert_eq!([0, 1, 2, 3].map(|n| solve_n_queens(n).unwrap()), [vec![], vec![vec!["Q"]], vec![], vec![]]);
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
                let counted: Counted = Count::new(empty(n)).method(method).unique(true).run(&options).unwrap();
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
    let mut solutions: Solutions = List::new(empty(22)).stream(&Options::new().cancel(cancel.clone())).unwrap();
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
fn boards_have_flaws_formats_and_pictures() {
    let puzzle = empty(4).with_queen("b4").unwrap().with_block("0,0").unwrap();
    assert_eq!((puzzle.size(), puzzle.queens()[0].column, puzzle.blocked()[0].to_string()), (4, 1, "0,0".into()));
    let solution: Solution = find(&puzzle, &Options::new()).unwrap().unwrap();
    assert_eq!((solution.rows()[0].as_str(), Board::from(&solution).flaw()), (".Q..", None));
    let mut text = vec![];
    solution.write(Format::ColumnsFromOne, &mut text).unwrap();
    assert_eq!(List::new(empty(4)).limit(1).write(Format::JsonLines, &mut text, &Options::new()).unwrap(), 1);
    assert_eq!(text, b"2 4 1 3\n[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]\n");

    let wrong = puzzle.clone().with_queen("c3").unwrap();
    assert!(matches!(wrong.flaw(), Some(Flaw::Attack { first, second, size: 4, .. }) if first < second));
    assert!(
        matches!(puzzle.clone().with_block("b4").unwrap().flaw(), Some(Flaw::Blocked { queen, size: 4, .. }) if queen.row == 0)
    );
    let mut gallery = Gallery::new();
    gallery.add_solution(&puzzle, &solution).unwrap();
    gallery.add(&wrong).unwrap();
    let marks = ["class=\"fixed\"", "class=\"attack\"", "\"#blocked\"", "\"#queen\"", "<text"];
    assert_eq!(marks.map(|mark| gallery.to_string().matches(mark).count()), [1, 1, 2, 6, 0]);
}

#[test]
fn estimates_and_sweeps_are_plain_data() {
    for method in [Method::Backtrack, Method::Split] {
        let estimate = Estimate::new(empty(14)).method(method).seed(1).samples(4);
        let Estimated { cpu_seconds, cpu_seconds_range, wall_seconds, threads, memory_bytes, tasks, samples, .. } =
            estimate.run(&Options::new().threads(8)).unwrap();
        // How near it comes is tested beside the estimator, on a clock that counts steps.
        assert!(cpu_seconds_range.0 < cpu_seconds_range.1 && wall_seconds < cpu_seconds);
        assert!(threads == 8 && samples == 4 && tasks > 8 && memory_bytes > 0);
    }
    let sweep = Sweep::new(9).threads([3]).runs(2).warmup(0).workload(Workload::List).method(Method::Auto).pin(false);
    let Scaling { n, count, workload, method, kernel, timings, complete, .. } = sweep.run(&Options::new()).unwrap();
    assert_eq!((n, count, workload, method, complete), (9, 352, Workload::List, Method::Backtrack, true));
    let Timing { threads, seconds, median, spread, speedup, efficiency, serial_fraction, balance, .. } = &timings[0];
    assert_eq!(
        (*threads, seconds.len(), *speedup, *efficiency, *serial_fraction, *balance),
        (1, 2, 1.0, 1.0, None, 1.0)
    );
    assert!(*median > 0.0 && *spread >= 0.0 && timings[1].threads == 3 && kernel == Kernel::available()[0]);
}

#[test]
fn names_parse_as_they_print_and_types_cross_threads() {
    fn round_trip<T: std::str::FromStr<Err = Error> + ToString>(name: &str) {
        assert_eq!(name.parse::<T>().unwrap().to_string(), name);
        assert!(matches!("?".parse::<T>(), Err(Error::Invalid(_))));
    }
    ["auto", "scalar", "avx2", "avx512", "neon"].into_iter().for_each(round_trip::<Kernel>);
    ["auto", "backtrack", "split"].into_iter().for_each(round_trip::<Method>);
    ["count", "list"].into_iter().for_each(round_trip::<Workload>);
    ["blocked", "free", "queen"].into_iter().for_each(round_trip::<Star>);
    round_trip::<Shard>("3/8");
    fn is_send<T: Send + 'static>() {}
    is_send::<(Error, Options, Cancel, Count, List, Solutions, Ledgers, Sweep, Estimate, Board, Gallery)>();
}

#[test]
fn any_part_of_a_list_can_be_had_ranked_and_found_whole() {
    let options = Options::new().pin(false);
    let first: Solution = Solution::try_from(vec![1, 3, 5, 0, 2, 4]).unwrap();
    let rest = List::new(empty(6)).shard(Shard::new(1, 1).unwrap()).unordered(false).after(first.clone()).skip_u128(1);
    let batches: PackedBoards = rest.packed(&options).unwrap();
    assert_eq!(batches.flat_map(Result::unwrap).collect::<Vec<u8>>(), [3, 0, 4, 1, 5, 2, 4, 2, 0, 5, 3, 1]);
    assert_eq!(rest.count(&options).unwrap(), 2_u128);

    let mut file = std::io::Cursor::new(Vec::new());
    let Written { boards, last, is_complete, .. } = rest.save(Format::Npy, &mut file, &options).unwrap();
    let positions: Vec<Option<u128>> =
        Rank::new(empty(6)).unique(false).run(&[first, last.unwrap()], &options).unwrap();
    assert_eq!((boards, is_complete, positions), (2, true, vec![Some(0), Some(3)]));

    let mut whole = Completeness::new(empty(6)).unwrap().unique(false).unwrap();
    let reader = BoardReader::new(file.get_ref().as_slice()).unwrap().format(InputFormat::Npy).strict(true);
    reader.for_each(|board| whole.add(&board.unwrap()).unwrap());
    assert_eq!(whole.missing(&options).unwrap(), Some(2_u128));
}

#[test]
fn samples_say_how_they_were_drawn() {
    let sample = Sample::new(empty(8)).count(3).seed(7).method(SampleMethod::Auto);
    let samples: Samples = sample.stream(&Options::new()).unwrap().unwrap();
    assert_eq!((samples.seed(), samples.method(), samples.count()), (7, SampleMethod::Exact, 3));
    assert_eq!(sample.write(Format::CsvFromOne, std::io::sink(), &Options::new()).unwrap(), Some(3));
    assert_eq!(count_up_to(&empty(8), 2, &Options::new()).unwrap(), 2_u128);
    assert_eq!(available_memory().is_some_and(|bytes: u64| bytes > 0), cfg!(target_os = "linux"));
    assert!(matches!("_ 2 _ _".parse::<Board>(), Err(Error::Syntax { setting: Some(Setting::Base), .. })));
}
