//! The name of a part of a count. Which tasks it has is up to the plan.

use std::str::FromStr;

use crate::base::Error;

const MOST_SHARDS: u32 = 10_000_000;

/// The `I`th of `K` parts of a count, with `I` from 1. It is written and parsed as `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{index}/{of}")]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) of: u32,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, of: 1 };

    /// Fails unless `1 <= index <= of <= 10,000,000`.
    pub fn new(index: u32, of: u32) -> Result<Shard, Error> {
        if 1 <= index && index <= of && of <= MOST_SHARDS {
            return Ok(Shard { index, of });
        }
        Err(Error::Invalid(format!("there is no shard {index}/{of}; I runs from 1 to K, and K up to {MOST_SHARDS}")))
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        let numbers = text.split_once('/').and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
        let (index, of) =
            numbers.ok_or_else(|| Error::Invalid(format!("{text:?} is no shard; write I/K, such as 3/8")))?;
        Shard::new(index, of)
    }
}
