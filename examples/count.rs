//! Counts with progress, and gives up on Enter or after a minute: `cargo run --release --example count -- 20`.

use std::{env, io, thread, time::Duration};

use nqueens::{Board, Cancel, Count, Error, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = env::args().nth(1).map_or(Ok(17), |size| size.parse())?;
    let cancel = Cancel::new().after(Duration::from_secs(60));
    let on_enter = cancel.clone();
    thread::spawn(move || {
        if let Some(Ok(_)) = io::stdin().lines().next() {
            on_enter.cancel();
        }
    });

    let options = Options::new().cancel(cancel).on_progress(|progress| eprint!("\r{:5.1}%", 100.0 * progress.done));
    let result = Count::new(Board::new(n)?).run(&options);
    eprintln!();
    match result {
        Ok(counted) => println!("{} solutions in {:.2?}", counted.total.ok_or("no total")?, counted.elapsed),
        Err(Error::Cancelled) => println!("cancelled; with Count::ledger, the next run would resume"),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
