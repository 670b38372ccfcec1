//! The one routine that opens, resumes, writes, stops and reports, for any numbered records such as boards.

use std::{
    io::{self, IsTerminal, Seek, SeekFrom, Write},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use nqueens::{Board, Error, Gallery, Options, Resumable, Solution, Written};

use super::{
    guard::is_standard,
    partial::Partial,
    record::Request,
    sink::{Output, Sink},
    system,
};
use crate::{
    status::{Status, is_cancellation},
    terminal::{Reporting, say},
    watch::{StopPolicy, Watch},
};

pub struct Delivery {
    pub watch: Watch,
    request: Request,
    output: Output,
    /// `None` for standard output, a device or a pipe.
    partial: Option<Partial>,
    /// With the records of earlier runs.
    written: Written,
}

impl Delivery {
    /// The `policy` is that of standard output.
    pub fn start(policy: StopPolicy, path: &Path, mut request: Request, limit: Option<Duration>) -> Result<Delivery> {
        let mut partial = None;
        let output = Output::open_with(path, |file| {
            Ok(Sink::Direct(partial.insert(Partial::open(file, &mut request)?).file().try_clone()?))
        })?;
        let written = partial.as_ref().map(Partial::written).transpose()?.unwrap_or_default();
        let policy = match partial {
            Some(_) => StopPolicy::AfterSyncing,
            None if is_standard(path) => policy,
            None => StopPolicy::AfterSaving,
        };
        // The time runs from here, so that checking a partial file cannot use it up.
        let watch = Watch::start(policy, limit);
        watch.look_after(output.file());
        Ok(Delivery { watch, request, output, partial, written })
    }

    pub fn is_resumable(&self) -> bool {
        self.partial.is_some()
    }

    pub fn is_terminal(&self) -> bool {
        self.output.file().is_terminal()
    }

    /// How many are written, which is the number of the next.
    pub fn records(&self) -> u64 {
        self.written.boards
    }

    /// That of a request [with a seed](Request::with_seed). If it was picked, the user is told.
    pub fn seed(&self) -> u64 {
        let seed = self.request.get("seed").and_then(|seed| seed.parse().ok()).expect("the request has a seed");
        if self.request.is_seed_picked {
            say(format_args!("note: the seed is {seed}"));
        }
        seed
    }

    /// Writes the `text` of so many whole `records`, in a format that has no closing.
    pub fn add(&mut self, text: &[u8], records: u64) -> Result<(), Error> {
        if self.watch.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.write_all(text)?;
        let (boards, bytes) = (self.written.boards + records, self.written.bytes + text.len() as u64);
        Ok(self.on_boards(text, &Written { boards, bytes, ..Written::default() })?)
    }

    /// Writes a picture. It is laid out for all its boards, so it has no part to go on from.
    pub fn draw(&mut self, puzzle: &Board, solutions: impl Iterator<Item = Result<Solution, Error>>) -> Result<()> {
        let mut gallery = Gallery::new();
        for solution in solutions {
            gallery.add_solution(puzzle, &solution?).map_err(|error| anyhow!("{error}; use another --format"))?;
        }
        Ok(self.write_all(gallery.to_string().as_bytes())?)
    }

    /// `work` writes what is missing. A file gets its name if that is done. It gives [`Status::No`] if there is no
    /// solution. If it is cancelled, `describe_stop` says how far it has come.
    pub fn run(
        mut self,
        reporting: Reporting,
        options: Options,
        label: String,
        work: impl FnOnce(&mut Delivery, &Options) -> Result<Status>,
        describe_stop: impl FnOnce(&Written) -> String,
    ) -> Result<Status> {
        let earlier = self.records();
        if let Some(partial) = self.kept() {
            say(format_args!("note: {} has the first {earlier}; going on from there", partial.path.display()));
        }
        let (options, reporter) = reporting.beside_results(self.is_terminal()).attach(options, label);
        let result = work(&mut self, &options);
        reporter.end();
        let ended = match result {
            Ok(Status::Done) => self.finish(),
            Err(error) if is_cancellation(&error) => {
                let stop = describe_stop(&self.written);
                self.stop(&stop, earlier)
            }
            Err(error) => {
                // The first error is the one to tell of. If these fail too, the earlier record still holds.
                let _ = self.kept().map(|partial| partial.cut_back().and_then(|()| partial.save()));
                Err(error)
            }
            no_solution => no_solution.inspect(|_| say("no solution")),
        };
        ended.map_err(|error| match self.kept() {
            Some(partial) if !matches!(error.downcast_ref(), Some(Error::Mismatch(_))) => {
                anyhow!("{error:#}\nwhat was written is in {}; to go on, run the same command", partial.path.display())
            }
            _ => error,
        })
    }

    fn finish(&mut self) -> Result<Status> {
        self.partial.as_mut().map(Partial::finish).transpose().context(self.output.failure.clone())?;
        Ok(Status::Done)
    }

    fn stop(&mut self, description: &str, earlier: u64) -> Result<Status> {
        let advice = if self.records() == earlier { ", and give it more time: this run added nothing" } else { "" };
        let is_header_wrong =
            self.request.get("format") == Some("npy") && self.records() > 0 && self.stream_position().is_err();
        let failure = self.output.failure.clone();
        let sequel = match self.kept() {
            Some(partial) => {
                partial.save().context(failure)?;
                format!(" to {}\nto go on, run the same command{advice}", partial.path.display())
            }
            None if is_header_wrong => "\nthe header promises more boards than were written".into(),
            None => String::new(),
        };
        Ok(self.watch.stopped(&format!("; {description}{sequel}")))
    }

    /// The file, if it has anything to go on from.
    fn kept(&mut self) -> Option<&mut Partial> {
        self.partial.as_mut().filter(|_| self.written.boards > 0)
    }
}

impl Resumable for Delivery {
    fn written(&self) -> Written {
        self.written.clone()
    }

    fn on_boards(&mut self, text: &[u8], written: &Written) -> io::Result<()> {
        self.written = written.clone();
        self.watch.wait_for_reader();
        let Some(partial) = &mut self.partial else { return Ok(()) };
        partial.advance(text, written).map_err(|error| self.output.named(error))
    }
}

impl Write for Delivery {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

impl Seek for Delivery {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        if !self.is_resumable() && !system::can_write_over(self.output.file()) {
            return Err(io::ErrorKind::NotSeekable.into());
        }
        self.output.file().seek(to).map_err(|error| self.output.named(error))
    }
}
