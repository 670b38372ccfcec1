//! The work that a run asks for, and what ledgers add to that.

use std::path::{Path, PathBuf};

use super::{
    folder::{files_at, folder_of},
    header::{Header, Scope},
    job::Job,
    read::LedgerText,
    refusal, refusal_with,
};
use crate::{
    base::{Error, Remedy},
    plan::{Choice, Grid, Method, Plan, Shard},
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
            let version = version.filter(|&version| version != header.scope.version)?;
            Some(format!("it was started with plan {}, not {version}", header.scope.version))
        }
    }

    /// What to work on, of all that the ledger at `path` holds. They are all of one kind: where ledgers of
    /// both kinds were joined, the independent ones must be asked for.
    pub(super) fn scopes_among(&self, mut held: Vec<Scope>, path: &Path) -> Result<Vec<Scope>, Error> {
        let is_independent = self.is_independent || held.iter().all(|scope| scope.is_independent);
        held.retain(|scope| scope.is_independent == is_independent);
        match self.shard {
            _ if held.is_empty() => Err(refusal_with(Remedy::OwnLedger, path, "it holds no independent count")),
            None => Ok(held),
            Some(asked) => match held.iter().find(|scope| scope.shard == self.shard) {
                Some(&scope) => Ok(vec![scope]),
                None => Err(refusal(path, format!("it holds {}, not shard {asked}", describe_shards(&held)))),
            },
        }
    }

    /// New work. Its method and plan follow the ledgers of its puzzle that it is to reuse. A shard or an
    /// independent count also follows those beside its own `ledger`, or it could not be merged with them; and of those,
    /// the shards of its own `K` first. Files that cannot be read have no say.
    pub fn new_job(&self, ledger: Option<&Path>, reuse: &[PathBuf]) -> Job {
        let beside = ledger.filter(|_| self.shard.is_some() || self.is_independent).map(folder_of);
        let mut places = reuse.iter().map(PathBuf::as_path).chain(beside);
        let plan = Plan::new(&self.grid.rows, places.find_map(|place| self.choice_at(place)).unwrap_or(self.choice));
        let scope = Scope { shard: self.shard, version: plan.version, is_independent: self.is_independent };
        Job::new(self.grid.clone(), plan, vec![scope])
    }

    fn choice_at(&self, place: &Path) -> Option<Choice> {
        let files = files_at(place).ok()?;
        let headers = files.iter().filter_map(|path| LedgerText::open(path).ok()?.header().ok()?);
        let mut others = Vec::new();
        for header in headers.filter(|header| self.conflict(header).is_none()) {
            // A campaign may have thousands of files, and the first of its shards settles the matter.
            if header.scope.shard.map(|shard| shard.of) == self.shard.map(|shard| shard.of) {
                return Some(header.choice());
            }
            others.push(header);
        }
        others.iter().min_by_key(|header| header.scope.shard.is_none()).map(Header::choice)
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
