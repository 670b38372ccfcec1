//! The `nqueens` program.

mod allocator;
mod args;
mod commands;
mod number;
mod outbox;
mod output;
mod read_ahead;
mod signals;
mod sizes;
mod status;
mod terminal;
mod watch;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> ExitCode {
    status::exit_code(commands::parse().run())
}
