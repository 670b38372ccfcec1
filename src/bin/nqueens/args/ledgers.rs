//! The ledgers that a command reads.

use std::path::PathBuf;

use clap::Args;
use nqueens::{Error, Ledgers, Options};

#[derive(Args)]
pub struct LedgerPaths {
    /// Ledgers, folders of them, or - for standard input
    #[arg(value_name = "FILE_OR_FOLDER", required = true)]
    pub ledgers: Vec<PathBuf>,
}

impl LedgerPaths {
    pub fn read(&self, options: &Options) -> Result<Ledgers, Error> {
        Ledgers::read_with_input(&self.ledgers, Some(&mut std::io::stdin()), options)
    }
}
