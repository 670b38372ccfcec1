//! The work that a run asks for, and what ledgers add to that.

use std::path::{Path, PathBuf};

use super::{
    folder::{files_at, folder_of},
    format::{Header, Scope},
    read::Source,
};
use crate::{
    board::Grid,
    plan::{Choice, Method, Shard},
};

/// A header fills in what is left open.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub grid: &'a Grid,
    pub choice: Choice,
    pub shard: Option<Shard>,
    pub is_independent: bool,
}

impl Request<'_> {
    /// How the work of a ledger with this header differs, whichever shard it holds.
    pub(super) fn conflict(&self, header: &Header) -> Option<String> {
        let (theirs, ours) = (header.grid.size(), self.grid.size());
        let Choice { method, version } = self.choice;
        if theirs != ours {
            Some(format!("it is for n={theirs}, not n={ours}"))
        } else if header.grid != *self.grid {
            Some("it is for another puzzle of this size".into())
        } else if method != Method::Auto && method != header.method {
            Some(format!("it was started with the {} method, not {method}", header.method))
        } else {
            let version = version.filter(|&version| version != header.version)?;
            Some(format!("it was started with plan {}, not {version}", header.version))
        }
    }

    /// What to work on, of all that a ledger holds, or why it cannot serve. They are all of one kind: where ledgers of
    /// both kinds were joined, the independent ones must be asked for.
    pub(super) fn scopes_among(&self, mut held: Vec<Scope>) -> Result<Vec<Scope>, String> {
        let is_independent = self.is_independent || held.iter().all(|scope| scope.is_independent);
        held.retain(|scope| scope.is_independent == is_independent);
        match self.shard {
            _ if held.is_empty() => Err("it holds no independent count".into()),
            None => Ok(held),
            Some(asked) => match held.iter().find(|scope| scope.shard == self.shard) {
                Some(&scope) => Ok(vec![scope]),
                None => Err(format!("it holds {}, not shard {asked}", describe_shards(&held))),
            },
        }
    }

    /// The method and plan for new work. It follows the ledgers of its puzzle that it is to reuse. A shard or an
    /// independent count also follows those beside its own `ledger`, or it could not be merged with them; and of those,
    /// the shards of its own `K` first. Files that cannot be read have no say.
    pub fn choice_following(&self, ledger: Option<&Path>, reuse: &[PathBuf]) -> Choice {
        let beside = ledger.filter(|_| self.shard.is_some() || self.is_independent).map(folder_of);
        let mut places = reuse.iter().map(PathBuf::as_path).chain(beside);
        places.find_map(|place| self.choice_at(place)).unwrap_or(self.choice)
    }

    fn choice_at(&self, place: &Path) -> Option<Choice> {
        let files = files_at(place).ok()?;
        let headers = files.iter().filter_map(|path| Source::open(path).ok()?.header().ok()?);
        let mut others = Vec::new();
        for header in headers.filter(|header| self.conflict(header).is_none()) {
            // A campaign may have thousands of files, and the first of its shards settles the matter.
            if header.shard.map(|shard| shard.of) == self.shard.map(|shard| shard.of) {
                return Some(header.choice());
            }
            others.push(header);
        }
        others.iter().min_by_key(|header| header.shard.is_none()).map(Header::choice)
    }
}

pub(super) fn describe_shards(shards: &[Scope]) -> String {
    let name = |scope: &Scope| scope.shard.map_or("the whole count".into(), |shard| format!("shard {shard}"));
    match shards {
        [first, .., last] if shards.len() > 4 => {
            format!("{} shards, from {} to {}", shards.len(), name(first), name(last))
        }
        _ => shards.iter().map(name).collect::<Vec<String>>().join(" and "),
    }
}
