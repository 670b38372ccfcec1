//! Completes many puzzles on all processors, with a second for each: `cargo run --release --example batch`.

use std::time::Duration;

use nqueens::{Batch, Board, Error, Options, find};

fn main() -> Result<(), Error> {
    let puzzle: Board = "\
        x......x
        ........
        ........
        ...Q....
        .Q......
        ........
        ........
        x......x"
        .parse()?;
    // Where in the top row can a third queen stand?
    let squares = ('a'..='h').map(|file| format!("{file}8"));
    let complete = move |square: String, options: &Options| {
        let found = puzzle.clone().with_queen(&square).and_then(|board| find(&board, options));
        (square, found)
    };

    for answer in Batch::new(squares).time_limit(Duration::from_secs(1)).stream(&Options::new(), complete)? {
        let (square, found) = answer?;
        match found {
            Ok(Some(solution)) => println!("{square}: {solution}"),
            Ok(None) => println!("{square}: no solution"),
            Err(Error::Cancelled) => println!("{square}: unknown"),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
