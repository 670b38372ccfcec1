//! The `nqueens` program.

mod args;
mod commands;
mod output;
mod sizes;
mod status;
mod terminal;
mod watch;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    status::exit_code(commands::parse().run())
}
