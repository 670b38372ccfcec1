//! The record beside a partial file: what was asked for, and how much of it is safely on disk.
//!
//! This is a stored format. In version 1 it is two lines:
//!
//! ```text
//! nqueens-resume 1 CHECKSUM CHECKPOINT
//! REQUEST
//! ```
//!
//! `CHECKPOINT` and `REQUEST` are JSON, and `CHECKSUM` is the CRC-32 of all that follows its space. The checkpoint is
//! padded to a fixed length. So the record is written over in place, which works on a full disk, and all that changes
//! lies in its first sector, which a disk writes whole or not at all.

use std::{collections::BTreeMap, fmt::Display};

use anyhow::{Context, Result, bail, ensure};
use nqueens::{Board, Sample};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub const MAGIC: &str = "nqueens-resume ";
const VERSION: &str = "1";
/// The longest checkpoint takes under 300 bytes.
const CHECKPOINT_LENGTH: usize = 400;

/// All that decides the bytes of an output, and nothing else. Its keys and values are stored, so they never change.
#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    fields: BTreeMap<String, String>,
    pub(super) is_seed_picked: bool,
}

/// How much of a partial file is whole records.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub records: u64,
    /// Where they begin and end in the file. What comes before is a header, which each run writes anew.
    pub start: u64,
    pub end: u64,
    /// Of the bytes between.
    pub crc32: u32,
    /// The board that a list goes on after.
    pub last: Option<Vec<u32>>,
    /// When the file was last changed, in nanoseconds since 1970.
    pub modified: Option<u64>,
}

impl Request {
    pub fn new(command: &str) -> Request {
        Request { fields: BTreeMap::new(), is_seed_picked: false }.with("command", command)
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Request {
        self.fields.insert(key.into(), value.to_string());
        self
    }

    pub fn with_some(self, key: &str, value: Option<impl Display>) -> Request {
        value.into_iter().fold(self, |request, value| request.with(key, value))
    }

    /// Without a seed, it takes the one that an earlier run picked, or else picks one.
    pub fn with_seed(self, seed: Option<u64>) -> Request {
        Request { is_seed_picked: seed.is_none(), ..self }.with("seed", seed.unwrap_or_else(Sample::pick_seed))
    }

    /// By what stands on the board, wherever that was read from.
    pub fn with_puzzle(self, board: &Board) -> Request {
        let mut digest = Sha256::new();
        for (kind, squares) in [("queen", board.queens()), ("blocked", board.blocked())] {
            squares.iter().for_each(|square| digest.update(format!("{kind} {} {}\n", square.row, square.column)));
        }
        let digest: String = digest.finalize()[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        self.with("n", board.size()).with("puzzle", digest)
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.fields.get(key).map(String::as_str)
    }

    /// Fails, and names a difference, unless this asks for the same as `earlier`.
    pub(super) fn must_repeat(&self, earlier: &Request) -> Result<()> {
        let takes_seed = self.is_seed_picked && earlier.is_seed_picked;
        let mut keys = earlier.fields.keys().chain(self.fields.keys()).filter(|&key| !(takes_seed && key == "seed"));
        match keys.find(|key| self.get(key) != earlier.get(key)) {
            Some(key) => bail!("belongs to another request, with {key}: {}", earlier.get(key).unwrap_or("none")),
            None => Ok(()),
        }
    }
}

pub fn to_text(request: &Request, checkpoint: &Checkpoint) -> serde_json::Result<String> {
    let (checkpoint, request) = (serde_json::to_string(checkpoint)?, serde_json::to_string(request)?);
    let body = format!("{checkpoint:CHECKPOINT_LENGTH$}\n{request}\n");
    Ok(format!("{MAGIC}{VERSION} {} {body}", checksum(&body)))
}

/// An error goes on a sentence that begins with the partial file.
pub fn parse(text: &str) -> Result<(Request, Checkpoint)> {
    ensure!(!text.is_empty(), "has no record of the request that wrote it");
    let damaged = "has a damaged record";
    let (version, rest) = text.strip_prefix(MAGIC).and_then(|rest| rest.split_once(' ')).context(damaged)?;
    ensure!(version == VERSION, "has a record of version {version}, which needs a later release");
    let (_, body) = rest.split_once(' ').filter(|&(sum, body)| sum == checksum(body)).context(damaged)?;
    let (checkpoint, request) = body.split_once('\n').context(damaged)?;
    Ok((serde_json::from_str(request).context(damaged)?, serde_json::from_str(checkpoint).context(damaged)?))
}

fn checksum(body: &str) -> String {
    format!("{:08x}", crc32fast::hash(body.as_bytes()))
}
