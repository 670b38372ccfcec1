//! The program, end to end, through a shell.
#![cfg(unix)]

mod bench;
mod boards;
mod bulk;
mod campaign;
mod confirmation;
mod count;
mod docs;
mod interruptions;
mod ledgers;
mod list;
mod puzzle;
mod reading;
mod sample;
mod shared_data;
mod shell;
mod sizes;
