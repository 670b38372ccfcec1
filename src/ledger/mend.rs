//! Recovers a ledger whose header is damaged.
//!
//! Every entry's checksum starts from the work that the header named. So a guess at that work can be tested: if it is
//! right, the entries are sound.

use std::{
    io::{self, BufRead, Write},
    path::Path,
};

use strum::VariantArray;

use super::{
    draft,
    entry::{Entry, INDEPENDENT},
    header::{Header, MAGIC, Scope},
    read::LedgerText,
    refusal, refusal_with,
    request::Request,
};
use crate::{
    base::{Error, Remedy, at},
    plan::{Choice, Method, Plan, Shard, Version},
};

/// A fingerprint that differs in more digits is of another plan, and not merely damaged.
const MOST_DAMAGED_DIGITS: usize = 2;

/// Whether this is a regular file that holds a ledger, even a damaged or a newer one. It reads only the start.
pub fn is_ledger(path: &Path) -> bool {
    path.is_file() && LedgerText::open(path).is_ok_and(|text| text.has_signs_of_a_ledger())
}

impl LedgerText<'_> {
    fn has_signs_of_a_ledger(&self) -> bool {
        let head = String::from_utf8_lossy(&self.head);
        ["\ntask ", "\nreused ", " tasks=", MAGIC].iter().any(|sign| head.contains(sign))
    }

    /// Whether this is a ledger of the work of `guess`, whatever has become of its header.
    pub fn fits(&self, guess: &Header) -> bool {
        self.has_lines_of(guess) && (self.ends_like(guess) || !self.names_another_plan(guess))
    }

    fn has_lines_of(&self, guess: &Header) -> bool {
        let seed = guess.seed();
        differences(self.first_line(), guess.line().trim_end().as_bytes()) <= 1
            || self.ends_like(guess)
            || self.head_lines().any(|line| Entry::parse(seed, line).is_some())
    }

    /// The checksums of entries do not cover the fingerprint.
    fn names_another_plan(&self, guess: &Header) -> bool {
        let Some(ours) = guess.fingerprint.map(|fingerprint| format!("{:016x}", fingerprint.0)) else { return false };
        let head = String::from_utf8_lossy(&self.head);
        let mut legible = head.split("fingerprint=").skip(1).filter_map(|rest| rest.get(..ours.len()));
        legible.any(|theirs| {
            theirs.bytes().all(|digit| digit.is_ascii_hexdigit())
                && differences(theirs.as_bytes(), ours.as_bytes()) > MOST_DAMAGED_DIGITS
        })
    }

    /// The header that it must have had, if it is a ledger of the requested work.
    pub(super) fn guess_header(&self, request: &Request<'_>) -> Result<Header, Error> {
        let head = String::from_utf8_lossy(&self.head);
        // Plans take a while to build, so a file that has nothing of a ledger is refused at once.
        if !self.has_signs_of_a_ledger() {
            return Err(self.refused());
        }
        let is_independent = self.own_lines().map(String::from_utf8_lossy).any(|line| {
            [format!(" {INDEPENDENT} "), " count=".into(), format!("={INDEPENDENT} ")]
                .iter()
                .any(|sign| line.contains(sign))
        });
        let is_format_1 =
            !is_independent && !["fingerprint=", "\nrun ", "\nreused "].iter().any(|sign| head.contains(sign));
        let first_line = String::from_utf8_lossy(self.first_line());
        let shard_word = first_line.split([' ', '=']).find(|word| word.contains('/'));
        let legible_shard = shard_word.and_then(|word| word.parse::<Shard>().ok());
        let shard = request.shard.or(legible_shard);
        for choice in choices(request.choice) {
            let plan = Plan::new(&request.grid.rows, choice);
            let guess = Header::new(request.grid, &plan, Scope { shard, version: plan.version, is_independent });
            if !self.has_lines_of(&guess) {
                continue;
            }
            if !self.fits(&guess) {
                return Err(self.beyond_mending(
                    "its fingerprint is not that of the plan that this program builds\n\
                     use the nqueens that wrote it; if that is this one, delete line 1 and resume again",
                ));
            }
            let is_whole = first_line.contains("=all") || (shard_word.is_none() && !first_line.contains("shard="));
            let is_whole =
                is_whole || self.ends_like(&guess) || self.ends_like(&Header { fingerprint: None, ..guess.clone() });
            if !shard.map_or(is_whole, |shard| self.lies_within(&plan, shard, guess.seed())) {
                let cause = "its header, line 1, is damaged\nto mend it, name the shard that it was started with";
                return Err(refusal_with(Remedy::NameShard, &self.path, cause));
            }
            return Ok(Header { fingerprint: guess.fingerprint.filter(|_| !is_format_1), ..guess });
        }
        if !self.starts_like_a_ledger() {
            return Err(self.refused());
        }
        Err(self.beyond_mending(
            "no record shows it to be of this count\n\
             if it is of another puzzle, method or plan, resume it with those; if it has no records, delete it",
        ))
    }

    fn beyond_mending(&self, why: &str) -> Error {
        refusal(&self.path, format!("its header, line 1, is damaged, and {why}"))
    }

    /// The lines of its head, up to any ledger that was joined to it.
    fn own_lines(&self) -> impl Iterator<Item = &[u8]> {
        self.head_lines().take_while(|line| Header::parse(line).is_none())
    }

    /// Whether the damaged header still has the checksum of `guess`, which shows that it was the same.
    fn ends_like(&self, guess: &Header) -> bool {
        let whole = guess.line();
        let checksum = whole.trim_end().rsplit(' ').next().unwrap_or_default();
        self.head_lines().take(2).any(|line| line.ends_with(checksum.as_bytes()))
    }

    /// Whether its first records are all of this shard.
    fn lies_within(&self, plan: &Plan, shard: Shard, seed: u32) -> bool {
        let tasks: Vec<usize> = plan.tasks_of(Some(shard)).collect();
        self.own_lines()
            .filter_map(|line| Entry::parse(seed, line)?.record())
            .all(|record| tasks.binary_search(&record.task).is_ok())
    }

    /// Replaces the file with a copy that starts with `header`. Only the damaged line is left out.
    pub(super) fn mend(self, header: &Header) -> Result<(), Error> {
        let path = self.path.clone();
        let starts_with_entry = Entry::parse(header.seed(), self.first_line()).is_some();
        let mut old = self.into_reader();
        let mended = draft::replace(&path, |new| {
            new.write_all(header.line().as_bytes())?;
            if !starts_with_entry {
                old.skip_until(b'\n')?;
            }
            io::copy(&mut old, new).map(drop)
        });
        mended.map_err(at(&path))
    }
}

/// Every method and plan that `asked` leaves open.
fn choices(asked: Choice) -> impl Iterator<Item = Choice> {
    let methods = [Method::Split, Method::Backtrack].into_iter();
    methods.filter(move |&method| [Method::Auto, method].contains(&asked.method)).flat_map(move |method| {
        let versions = Version::VARIANTS.iter().filter(move |&&version| asked.version.is_none_or(|it| it == version));
        versions.map(move |&version| Choice { method, version: Some(version) })
    })
}

fn differences(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).filter(|(one, other)| one != other).count() + one.len().abs_diff(other.len())
}
