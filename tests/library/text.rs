//! `Display` and `FromStr`.

use nqueens::{Board, Error, Options, Solution, Square, find};

#[test]
fn a_board_parses_as_it_prints() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let n = rng.u32(1..12);
        let mut board = Board::new(n as usize).unwrap();
        for square in (0..n * n).map(|square| Square { row: square / n, column: square % n }) {
            board = match rng.u32(..8) {
                0 => board.with_queen(square).unwrap(),
                1 => board.with_block(square).unwrap(),
                _ => board,
            };
        }
        assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
    }
}

#[test]
fn a_solution_parses_as_it_prints() {
    for n in [1, 4, 9, 20_000] {
        let solution = find(&Board::new(n).unwrap(), &Options::new()).unwrap().unwrap();
        assert_eq!(solution.to_string().parse::<Solution>().unwrap(), solution);
    }
}

#[test]
fn text_that_is_not_one_board_or_no_solution_is_refused() {
    assert!(matches!("".parse::<Board>(), Err(Error::Invalid(_))));
    assert!(matches!("1 3 0 2\n2 0 3 1".parse::<Board>(), Err(Error::Syntax { line: 2, .. })));
    assert!("0 1 2 3".parse::<Solution>().unwrap_err().to_string().contains("attack"));
    assert!("Q.\n..".parse::<Solution>().unwrap_err().to_string().contains("row 1 is empty"));
}
