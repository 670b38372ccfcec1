//! Takes solutions one by one until one suits: `cargo run --release --example stream`.

use nqueens::{Board, Error, List, Options, Solution};

const N: usize = 16;

fn main() -> Result<(), Error> {
    for (index, solution) in List::new(Board::new(N)?).stream(&Options::new())?.enumerate() {
        let solution = solution?;
        if is_same_upside_down(&solution) {
            println!("solution {index} is the first that a half turn leaves as it is: {solution}");
            println!("{}", Board::from(&solution));
            // Dropping the stream stops its workers.
            break;
        }
    }
    Ok(())
}

fn is_same_upside_down(solution: &Solution) -> bool {
    let columns = solution.columns();
    columns.iter().zip(columns.iter().rev()).all(|(top, bottom)| top + bottom == N as u32 - 1)
}
