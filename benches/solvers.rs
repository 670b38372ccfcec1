//! Criterion benchmarks. Each asserts its answer, so a fast wrong result cannot pass.
#![allow(missing_docs)]

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use nqueens::{Batch, Board, BoardReader, Count, Format, Kernel, List, Method, Options, PuzzleSet, Sample};

fn empty(n: usize) -> Board {
    Board::new(n).expect("the size is valid")
}

fn assert_count(board: &Board, method: Method, options: &Options, expected: u128) {
    assert_eq!(Count::new(board.clone()).method(method).run(options).expect("it counts").total, Some(expected));
}

fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernels");
    for kernel in Kernel::available() {
        let options = Options::new().threads(1).kernel(kernel);
        for (method, n, expected) in [(Method::Split, 17, 95_815_104), (Method::Backtrack, 15, 2_279_184)] {
            group.bench_function(BenchmarkId::new(format!("{method} {n}"), kernel), |bencher| {
                bencher.iter(|| assert_count(&empty(n), method, &options, expected));
            });
        }
        group.bench_function(BenchmarkId::new("list 14", kernel), |bencher| {
            let write = || List::new(empty(14)).write(Format::Columns, std::io::sink(), &options).expect("it lists");
            bencher.iter(|| assert_eq!(write(), 365_596));
        });
    }
}

fn threads(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("threads");
    let processors = std::thread::available_parallelism().map_or(1, usize::from);
    for threads in (0..).map(|power| 1 << power).take_while(|&threads| threads < processors).chain([processors]) {
        group.bench_function(BenchmarkId::new("count 18", threads), |bencher| {
            bencher.iter(|| assert_count(&empty(18), Method::Auto, &Options::new().threads(threads), 666_090_624));
        });
    }
}

fn puzzles(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("one queen");
    let board = empty(18).with_queen("a1").expect("the square is on the board");
    for method in [Method::Split, Method::Backtrack] {
        group.bench_function(BenchmarkId::from_parameter(method), |bencher| {
            bencher.iter(|| assert_count(&board, method, &Options::new().threads(1), 17_210_372));
        });
    }
}

/// Textbook backtracking over the columns that each row allows.
fn plain_search(rows: &[u32], columns: u32, left: u32, right: u32) -> u128 {
    let Some((allowed, below)) = rows.split_first() else { return 1 };
    let mut free = allowed & !(columns | left | right);
    let mut solutions = 0;
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        solutions += plain_search(below, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    solutions
}

/// What a call costs beside the search matters to those who bring thousands of puzzles.
fn small_puzzle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("small puzzle");
    let board = empty(8).with_block("a8").expect("the square is on the board");
    let rows = [0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];
    group.bench_function("library", |bencher| bencher.iter(|| assert_count(&board, Method::Auto, &Options::new(), 88)));
    group.bench_function("plain search", |bencher| {
        bencher.iter(|| assert_eq!(plain_search(std::hint::black_box(&rows), 0, 0, 0), 88));
    });
}

fn boards(criterion: &mut Criterion) {
    let (mut group, options) = (criterion.benchmark_group("boards"), Options::new().threads(1));
    group.bench_function("unordered 15", |bencher| {
        let list = List::new(empty(15)).unordered(true);
        bencher.iter(|| assert_eq!(list.write(Format::Bytes, std::io::sink(), &options).ok(), Some(2_279_184)));
    });
    group.bench_function("skip 16", |bencher| {
        let list = List::new(empty(16)).skip(14_000_000).limit(1);
        bencher.iter(|| assert_eq!(list.write(Format::Bytes, std::io::sink(), &options).ok(), Some(1)));
    });
    group.bench_function("sample 100", |bencher| {
        let sample = Sample::new(empty(100)).count(100).seed(1);
        bencher.iter(|| assert_eq!(sample.write(Format::Bytes, std::io::sink(), &options).ok(), Some(Some(100))));
    });
    for format in [Format::Grid, Format::Json, Format::Columns, Format::Bytes] {
        let mut file = Vec::new();
        List::new(empty(13)).write(format, &mut file, &options).expect("it lists");
        let read = || BoardReader::new(file.as_slice()).expect("it is in memory").flatten().count();
        group.bench_function(format!("read {format:?}"), |bencher| bencher.iter(|| assert_eq!(read(), 73_712)));
    }
}

/// Making 10,000 puzzles should take at most twice as long as reading 100,000 and proving their answers unique.
fn data_set(criterion: &mut Criterion) {
    let (mut group, options) = (criterion.benchmark_group("puzzles of size 10"), Options::new());
    let make = |count| {
        let puzzles = PuzzleSet::new(10).count(count).seed(1).stream(&options).expect("it starts");
        puzzles.expect("there are solutions").map(|puzzle| puzzle.expect("it is made").board)
    };
    group.bench_function("make 10,000", |bencher| {
        bencher.iter(|| assert_eq!(make(10_000).map(|board| board.queens().len()).sum::<usize>(), 32_903));
    });
    let file: String = make(100_000).map(|board| format!("{board}\n\n")).collect();
    group.bench_function("count 100,000 up to 2", |bencher| {
        bencher.iter(|| {
            let boards: Vec<Board> = BoardReader::new(file.as_bytes()).expect("it is in memory").flatten().collect();
            let counts = Batch::new(boards).stream(&options, |board, options| nqueens::count_up_to(&board, 2, options));
            assert_eq!(counts.expect("it starts").filter(|count| matches!(count, Ok(Ok(1)))).count(), 100_000);
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = kernels, threads, puzzles, small_puzzle, boards, data_set
}
criterion_main!(benches);
