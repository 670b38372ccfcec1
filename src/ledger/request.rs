//! The work that a run asks for, and what ledgers add to that.

use std::{fs::File, path::Path};

use super::{
    folder::{files_in, folder_of},
    format::Header,
    records::LedgerFile,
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
}

impl Request<'_> {
    /// Why a ledger with this header cannot serve.
    pub(super) fn conflict(&self, header: &Header) -> Option<String> {
        let (theirs, ours) = (header.grid.size(), self.grid.size());
        let Choice { method, version } = self.choice;
        if theirs != ours {
            Some(format!("it is for n={theirs}, not n={ours}"))
        } else if header.grid != *self.grid {
            Some("it is for another puzzle of this size".into())
        } else if method != Method::Auto && method != header.method {
            Some(format!("it was started with the {} method, not {method}", header.method))
        } else if let Some(version) = version.filter(|&version| version != header.version) {
            Some(format!("it was started with plan {}, not {version}", header.version))
        } else {
            let asked = self.shard.filter(|&shard| Some(shard) != header.shard)?;
            let held = header.shard.map_or("the whole count".into(), |shard| format!("shard {shard}"));
            Some(format!("it holds {held}, not shard {asked}"))
        }
    }

    /// The method and plan for a new ledger. A shard follows the ledgers of its puzzle that lie beside it, or it could
    /// not be merged with them; and of those, the shards of its own `K` first. Files that cannot be read have no say.
    pub fn choice_beside(&self, ledger: &Path) -> Choice {
        let Some(shard) = self.shard else { return self.choice };
        let any_shard = Request { shard: None, ..*self };
        let header_of = |path: &Path| Some(LedgerFile::open(path, &File::open(path).ok()?).ok()??.header);
        let files = files_in(folder_of(ledger)).unwrap_or_default();
        let headers = files.iter().filter_map(|path| header_of(path));
        let mut others = Vec::new();
        for header in headers.filter(|header| any_shard.conflict(header).is_none()) {
            // A campaign may have thousands of files, and the first of its shards settles the matter.
            if header.shard.is_some_and(|other| other.of == shard.of) {
                return header.choice();
            }
            others.push(header);
        }
        others.iter().min_by_key(|header| header.shard.is_none()).map_or(self.choice, Header::choice)
    }
}
