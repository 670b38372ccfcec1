//! Samples against exact counts. Each check is also shown a sampler that is known to be biased, and must reject it.

use std::{collections::BTreeMap, ops::Range};

use nqueens::{Board, Count, List, Options, Sample, SampleMethod, Square};

const METHODS: [SampleMethod; 2] = [SampleMethod::Exact, SampleMethod::Walk];

type Columns = Vec<u32>;

fn empty(n: usize) -> Board {
    Board::new(n).unwrap()
}

fn sample(board: &Board, count: usize, method: SampleMethod) -> Vec<Columns> {
    let sample = Sample::new(board.clone()).count(count as u64).seed(1).method(method);
    sample.stream(&Options::new()).unwrap().unwrap().map(|solution| solution.unwrap().columns().to_vec()).collect()
}

/// The first solution of a search that tries each row's columns in random order, as one might naively sample.
fn biased(board: &Board, count: usize) -> Vec<Columns> {
    fn extend(board: &Board, queens: &mut Columns, rng: &mut fastrand::Rng) -> bool {
        let (n, row) = (board.size() as u32, queens.len() as u32);
        let is_safe = |&column: &u32| {
            (0..).zip(&*queens).all(|(above, &queen)| queen != column && queen.abs_diff(column) != row - above)
                && board.queens().iter().all(|fixed| (fixed.row == row) == (fixed.column == column))
                && !board.blocked().contains(&Square { row, column })
        };
        let mut columns: Columns = (0..n).filter(is_safe).collect();
        rng.shuffle(&mut columns);
        row == n
            || columns.into_iter().any(|column| {
                queens.push(column);
                let is_solved = extend(board, queens, rng);
                if !is_solved {
                    queens.pop();
                }
                is_solved
            })
    }
    let (mut boards, mut rng) = (vec![Vec::new(); count], fastrand::Rng::with_seed(1));
    boards.iter_mut().for_each(|queens| assert!(extend(board, queens, &mut rng)));
    boards
}

/// Pearson's chi-square of the boards' classes against the number of solutions in each, as standard deviations above
/// its mean, by Wilson and Hilferty's cube root. Classes too rare to expect ten boards are pooled with the next.
fn deviation<Class: Ord>(boards: &[Columns], sizes: &BTreeMap<Class, u128>, class: impl Fn(&Columns) -> Class) -> f64 {
    let mut seen: BTreeMap<&Class, f64> = sizes.keys().map(|class| (class, 0.0)).collect();
    boards.iter().for_each(|board| *seen.get_mut(&class(board)).expect("no solution is of this class") += 1.0);
    let share = boards.len() as f64 / sizes.values().sum::<u128>() as f64;
    let mut cells: Vec<(f64, f64)> = Vec::new();
    for (seen, expected) in seen.into_values().zip(sizes.values().map(|&size| share * size as f64)) {
        match cells.last_mut() {
            Some(last) if last.1 < 10.0 || expected < 10.0 => *last = (last.0 + seen, last.1 + expected),
            _ => cells.push((seen, expected)),
        }
    }
    let chi_square: f64 = cells.iter().map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    let freedom = (cells.len() - 1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    ((chi_square / freedom).cbrt() - (1.0 - variance)) / variance.sqrt()
}

/// A fair sampler lands in this range but for one time in 15,000.
const FAIR: Range<f64> = -4.0..4.0;

#[track_caller]
fn assert_only_ours_are_fair(board: &Board, count: usize, deviation: impl Fn(&[Columns]) -> f64) {
    let [exact, walk] = METHODS.map(|method| deviation(&sample(board, count, method)));
    let naive = deviation(&biased(board, count));
    println!("n={}, {count} boards: exact {exact:.2}, walk {walk:.2}, biased {naive:.2}", board.size());
    assert!(FAIR.contains(&exact) && FAIR.contains(&walk) && naive > FAIR.end, "\n{board}");
}

fn assert_every_solution_is_as_likely(board: &Board, boards_a_solution: usize) {
    let solutions = List::new(board.clone()).stream(&Options::new()).unwrap();
    let sizes: BTreeMap<Columns, u128> = solutions.map(|solution| (solution.unwrap().columns().to_vec(), 1)).collect();
    assert_only_ours_are_fair(board, boards_a_solution * sizes.len(), |boards| deviation(boards, &sizes, Vec::clone));
}

#[test]
fn every_solution_of_an_empty_board_is_as_likely() {
    assert_every_solution_is_as_likely(&empty(8), 200);
    assert_every_solution_is_as_likely(&empty(10), 40);
}

#[test]
fn every_solution_of_a_puzzle_is_as_likely() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut scatter = |board: Board| {
        let square = Square { row: rng.u32(..12), column: rng.u32(..12) };
        board.with_block(square).unwrap()
    };
    let scattered = (0..50).fold(empty(12), |board, _| scatter(board));
    let with_queens = empty(13).with_queen("2,3").unwrap().with_queen("7,11").unwrap().with_block("0,0").unwrap();
    let no_diagonal = (0..9).fold(empty(9), |board, row| board.with_block(Square { row, column: row }).unwrap());
    for board in [scattered, with_queens, no_diagonal] {
        assert_every_solution_is_as_likely(&board, 40);
    }
}

/// For each row, how many solutions have a queen in each column. Only an eighth of the squares is asked for, since the
/// others are their images.
fn solutions_by_square(n: u32, count: impl Fn(Square) -> u128) -> Vec<BTreeMap<u32, u128>> {
    let mut counts = BTreeMap::new();
    let mut solutions_with = |row: u32, column: u32| {
        let [first, second] = [row, column].map(|line| line.min(n - 1 - line));
        let square = Square { row: first.min(second), column: first.max(second) };
        *counts.entry(square).or_insert_with(|| count(square))
    };
    (0..n).map(|row| (0..n).map(|column| (column, solutions_with(row, column))).collect()).collect()
}

fn deviation_of_worst_row(boards: &[Columns], rows: &[BTreeMap<u32, u128>]) -> f64 {
    let of_row = |(row, sizes)| deviation(boards, sizes, |board: &Columns| board[row]);
    rows.iter().enumerate().map(of_row).fold(f64::MIN, f64::max)
}

#[test]
fn each_square_has_its_share() {
    let count = |square| Count::new(empty(14).with_queen(square).unwrap()).run(&Options::new()).unwrap().total.unwrap();
    let rows = solutions_by_square(14, count);
    assert_only_ours_are_fair(&empty(14), 20_000, |boards| deviation_of_worst_row(boards, &rows));
}

/// Line R of the file has the results of `nqueens count 19 --queen R,C`, for C from R to 9.
#[test]
#[ignore = "takes about a minute"]
fn each_square_has_its_share_at_19() {
    let lines: Vec<&str> = include_str!("../vectors/sample-squares-19.tsv").lines().collect();
    let field = |Square { row, column }| lines[row as usize].split('\t').nth((column - row) as usize).unwrap();
    let rows = solutions_by_square(19, |square| field(square).parse().unwrap());
    assert!(rows.iter().all(|row| row.values().sum::<u128>() == 4_968_057_848));
    let boards = [sample(&empty(19), 300_000, SampleMethod::Walk), biased(&empty(19), 10_000)];
    let [walk, naive] = boards.map(|boards| deviation_of_worst_row(&boards, &rows));
    println!("walk {walk:.2}, biased {naive:.2}");
    assert!(FAIR.contains(&walk) && naive > FAIR.end);
}

/// The top left square is black.
fn black_queens(board: &Columns) -> usize {
    (0..).zip(board).filter(|&(row, column)| (row + column) % 2 == 0).count()
}

#[test]
#[ignore = "needs NQUEENS_DATA"]
fn shared_data_has_the_same_shares_by_black_queens() {
    let folder = std::env::var("NQUEENS_DATA").expect("NQUEENS_DATA must name the folder of data");
    let table = std::fs::read_to_string(format!("{folder}/colour-counts.tsv")).unwrap();
    let mut sizes_by_n: BTreeMap<usize, BTreeMap<usize, u128>> = BTreeMap::new();
    for line in table.lines().skip(1) {
        let fields: Vec<u128> = line.split('\t').map(|field| field.parse().unwrap()).collect();
        sizes_by_n.entry(fields[0] as usize).or_default().insert(fields[1] as usize, fields[2]);
    }
    sizes_by_n.retain(|_, sizes| sizes.len() > 1);
    let mut rejections = 0;
    for (n, sizes) in sizes_by_n {
        // Above 15 the exact method would take most of the time.
        for method in METHODS.into_iter().filter(|&method| method == SampleMethod::Walk || n <= 15) {
            let deviation = deviation(&sample(&empty(n), 10_000, method), &sizes, black_queens);
            println!("n={n}, {method}: {deviation:.2}");
            assert!(FAIR.contains(&deviation), "n={n}, {method}");
        }
        let naive = deviation(&biased(&empty(n), 10_000), &sizes, black_queens);
        println!("n={n}, biased: {naive:.2}");
        rejections += usize::from(naive > FAIR.end);
    }
    assert!(rejections > 5);
}
