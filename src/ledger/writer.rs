//! Appends to a ledger, and sees that what it has appended stays there.
//!
//! It never cuts the file: where locks are local to a node, what looks like a torn end may be another writer's record.

use std::{
    collections::HashSet,
    io::Write,
    path::{Path, PathBuf},
};

use super::{
    draft,
    entry::Entry,
    extent::Extent,
    folder::folder_of,
    header::Header,
    lock::{Locked, create_locked},
    read::{Contents, Ending},
    refusal,
};
use crate::{
    base::{Error, at},
    run::Options,
};

/// Another writer may overwrite what is put back, but hardly so many times in a row.
const MOST_RESTORATIONS: usize = 5;

pub struct Writer {
    path: PathBuf,
    /// `None` after it was found gone, until there is another.
    locked: Option<Locked>,
    /// The first, and those of any ledgers that were joined to it.
    headers: Vec<Header>,
    /// All that the file should hold, so that it can be put back. New ones are written at the next save.
    pub entries: Vec<Entry>,
    /// How many of them have been written.
    saved: usize,
    /// As we left the file.
    extent: Extent,
    ending: Ending,
    has_warned_of_sharing: bool,
}

impl Writer {
    pub fn new(path: &Path, locked: Locked, contents: Contents) -> Writer {
        Writer {
            path: path.to_owned(),
            locked: Some(locked),
            headers: contents.headers.into_iter().map(|(header, _)| header).collect(),
            saved: contents.entries.len(),
            entries: contents.entries,
            extent: contents.extent,
            ending: contents.ending,
            has_warned_of_sharing: false,
        }
    }

    /// Appends the unsaved entries and waits for the disk. A failure leaves the earlier ones as they were.
    pub fn save(&mut self, options: &Options) -> Result<(), Error> {
        if self.saved == self.entries.len() {
            return Ok(());
        }
        self.verify(options)?;
        let text = self.text([], &self.entries[self.saved..]);
        self.append(&text)?;
        self.saved = self.entries.len();
        Ok(())
    }

    /// Puts back whatever the file has lost since the last save, if its length shows that.
    fn verify(&mut self, options: &Options) -> Result<(), Error> {
        self.locked.take_if(|locked| !locked.is_at(&self.path));
        let length = self.locked.as_ref().and_then(|locked| locked.file().metadata().ok()).map(|file| file.len());
        if length == Some(self.extent.length) {
            return Ok(());
        }
        self.restore(options).map(drop).map_err(|error| self.rescue(&error))
    }

    /// Succeeds only once it has read every entry from the file at our path. NFS only imitates appending, so another
    /// writer can overwrite our lines and leave the length as it was.
    pub fn read_back(&mut self, options: &Options) -> Result<(), Error> {
        for _ in 0..MOST_RESTORATIONS {
            self.verify(options)?;
            // To open it anew makes NFS drop what it has cached of a file that has changed.
            let is_unchanged = Extent::of_file(&self.path).is_ok_and(|extent| extent == self.extent);
            if is_unchanged || !self.restore(options).map_err(|error| self.rescue(&error))? {
                return Ok(());
            }
        }
        Err(self.rescue(&refusal(&self.path, "its records keep being overwritten")))
    }

    /// Returns whether any line had to be put back.
    fn restore(&mut self, options: &Options) -> Result<bool, Error> {
        let is_same_file = self.locked.is_some();
        let contents = self.read_again(options)?;
        let headers: Vec<&Header> = contents.headers.iter().map(|(header, _)| header).collect();
        let entries: HashSet<&Entry> = contents.entries.iter().collect();
        let lost_headers = self.headers.iter().filter(|header| !headers.contains(header));
        let lost = self.text(lost_headers, self.entries[..self.saved].iter().filter(|entry| !entries.contains(entry)));
        let has_grown = is_same_file && entries.len() > self.saved;
        self.extent = contents.extent;
        self.ending = contents.ending;
        let path = self.path.display().to_string();
        if !lost.is_empty() {
            self.append(&lost)?;
            options.note(&format!("{path}: it was deleted or changed during the run; its records have been put back"));
        } else if has_grown && !std::mem::replace(&mut self.has_warned_of_sharing, true) {
            options.note(&format!("{path}: another process writes to it too; nothing is lost, but work is done twice"));
        }
        Ok(!lost.is_empty())
    }

    /// Holds and reads the file that is now at our path, which must be empty or a ledger of our work.
    fn read_again(&mut self, options: &Options) -> Result<Contents, Error> {
        let ours = &self.headers[0];
        let locked = match self.locked.take() {
            Some(locked) => locked,
            None if self.path.is_file() => Locked::open(&self.path, options)?,
            None => create_locked(&self.path, &ours.line(), options)?,
        };
        let found = locked.text(&self.path)?;
        let is_ours = |theirs: Header| {
            theirs.work() == ours.work()
                && theirs.fingerprint.zip(ours.fingerprint).is_none_or(|(one, other)| one == other)
        };
        match found.header()?.map(is_ours) {
            Some(true) => {}
            None if found.head.is_empty() => {}
            None if found.fits(ours) => {
                found.mend(ours)?;
                drop(locked);
                return self.read_again(options);
            }
            _ => return Err(refusal(&self.path, "it is now another file")),
        }
        let contents = found.read(ours)?;
        self.locked = Some(locked);
        Ok(contents)
    }

    /// The error for a ledger that is out of reach. All that it should hold is written to another file.
    fn rescue(&self, error: &Error) -> Error {
        let mut name = self.path.file_name().unwrap_or_default().to_owned();
        name.push(format!(".rescued-{:08x}", fastrand::u32(..)));
        let text = self.text(&self.headers, &self.entries);
        let mut places = [folder_of(&self.path).join(&name), std::env::temp_dir().join(&name)].into_iter();
        let outcome = match places.find(|place| draft::create(place, &text).is_ok()) {
            Some(place) => format!("its records are saved in {}; resume from that", place.display()),
            None => "its records could not be saved elsewhere".into(),
        };
        refusal(&self.path, format!("it was deleted or replaced during the run ({error})\n{outcome}"))
    }

    fn text<'a>(
        &self,
        headers: impl IntoIterator<Item = &'a Header>,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> String {
        let seed = self.headers[0].seed();
        headers.into_iter().map(Header::line).chain(entries.into_iter().map(|entry| entry.line(seed))).collect()
    }

    fn append(&mut self, lines: &str) -> Result<(), Error> {
        let text = match self.ending {
            Ending::Newline => lines.to_owned(),
            Ending::Open => format!("\n{lines}"),
            Ending::Torn(damage) => format!("\n{}{lines}", self.text([], [&Entry::Torn { damage }])),
        };
        let mut file = self.locked.as_ref().expect("the file has just been verified").file();
        file.write_all(text.as_bytes()).and_then(|()| file.sync_data()).map_err(at(&self.path))?;
        self.extent.add(text.as_bytes());
        self.ending = Ending::Newline;
        Ok(())
    }
}
