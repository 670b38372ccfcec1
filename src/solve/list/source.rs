//! Runs the workers of a list, and takes their boards in order.

use std::time::{Duration, Instant};

use super::{jobs, request::Stretch, skip};
use crate::{
    backtrack::{Branch, Branches, Place},
    base::Error,
    board::{Format, Grid, symmetry::append_class},
    run::{Options, Ordered, Progress},
};

/// The first jobs say little of the pace. The time left is held back until this share is done, or for this long.
const TELLING_SHARE: f64 = 0.01;
const TELLING_TIME: Duration = Duration::from_secs(1);

/// Some boards that follow each other.
pub(super) struct Boards {
    /// A byte a queen.
    pub packed: Vec<u8>,
    /// The same in the format that was asked for, unless that is the packed one.
    text: Option<Vec<u8>>,
    /// Roughly how much of the stretch is done with them.
    done: f64,
}

impl Boards {
    pub fn text(&self) -> &[u8] {
        self.text.as_ref().unwrap_or(&self.packed)
    }

    fn truncate(&mut self, n: usize, count: usize) {
        if let Some(text) = &mut self.text {
            text.truncate(text.len() / (self.packed.len() / n) * count);
        }
        self.packed.truncate(n * count);
    }
}

/// Applies the skip and the limit, and reports progress.
pub(super) struct Source {
    stretch: Stretch,
    format: Format,
    options: Options,
    /// `None` while there are boards to skip.
    results: Option<Ordered<Vec<(usize, Boards)>>>,
    /// 2^64 boards would take centuries to list.
    delivered: u64,
    began: Instant,
}

impl Source {
    /// It returns at once: a skip is left to the first call of [`next`](Source::next).
    pub fn start(stretch: Stretch, format: Format, options: &Options) -> Result<Source, Error> {
        options.kernel.isa()?;
        options.wanted_threads()?;
        let results = (stretch.skip == 0).then(|| start_workers(&stretch, format, options)).transpose()?;
        Ok(Source { stretch, format, options: options.clone(), results, delivered: 0, began: Instant::now() })
    }

    /// The next boards, at least one.
    pub fn next(&mut self) -> Result<Option<Boards>, Error> {
        let limit = self.stretch.limit.unwrap_or(u64::MAX);
        while self.delivered < limit {
            let Some((_, mut boards)) = self.results()?.next()?.and_then(|mut parts| parts.pop()) else { break };
            let count = ((boards.packed.len() / self.stretch.n) as u64).min(limit - self.delivered);
            self.delivered += count;
            self.report(boards.done.max(self.delivered as f64 / limit as f64));
            if count > 0 {
                boards.truncate(self.stretch.n, count as usize);
                return Ok(Some(boards));
            }
        }
        self.report(1.0);
        Ok(None)
    }

    /// How long each worker was busy.
    pub fn into_busy_times(self) -> Vec<Duration> {
        self.results.map_or_else(Vec::new, |mut results| std::mem::take(&mut results.busy))
    }

    fn results(&mut self) -> Result<&mut Ordered<Vec<(usize, Boards)>>, Error> {
        match &mut self.results {
            Some(results) => Ok(results),
            none => {
                skip::apply(&mut self.stretch, &self.options)?;
                self.began = Instant::now();
                Ok(none.insert(start_workers(&self.stretch, self.format, &self.options)?))
            }
        }
    }

    fn report(&self, done: f64) {
        let progress = Progress::new(done, 0.0, self.began.elapsed());
        let has_pace = done >= TELLING_SHARE || progress.elapsed >= TELLING_TIME;
        self.options.report(&Progress { left: progress.left.filter(|_| has_pace), ..progress });
    }
}

/// The number of boards that a stretch with none left to skip would give.
pub(super) fn count(stretch: &Stretch, options: &Options) -> Result<u128, Error> {
    if !stretch.is_by_classes {
        return skip::count(stretch, options);
    }
    if stretch.last_image.is_none() {
        let root = Branch::root(Grid::empty(stretch.n), false);
        return skip::count(&Stretch { root, ..stretch.clone() }, options);
    }
    // Only a search tells how many images the classes from here on have.
    let mut source = Source::start(stretch.clone(), Format::Bytes, options)?;
    while source.next()?.is_some() {}
    Ok(source.delivered.into())
}

fn start_workers(stretch: &Stretch, format: Format, options: &Options) -> Result<Ordered<Vec<(usize, Boards)>>, Error> {
    let isa = options.kernel.isa()?;
    let branches = Branches::new(stretch.root.clone(), stretch.span.clone());
    let stretch = stretch.clone();
    let share_before = |root: &Option<Branch>, place: Place| root.as_ref().map_or(0.0, |root| root.share_before(place));
    let [first, last] = [stretch.span.start, stretch.span.end].map(|place| share_before(&stretch.root, place));
    jobs::start(vec![branches], options, move |branches, scratch, cancel| {
        let mut packed = scratch.list(isa, branches, cancel)?;
        if stretch.is_by_classes {
            packed = whole_classes(stretch.n, &packed, stretch.last_image.as_deref());
        }
        let text = (!matches!(format, Format::Bytes | Format::Npy)).then(|| {
            let mut text = Vec::new();
            format.append(stretch.n, &packed, &mut text);
            text
        });
        let done = (share_before(&stretch.root, branches[0].span().start) - first) / (last - first);
        Ok(Boards { packed, text, done: if done < 1.0 { done.max(0.0) } else { 0.0 } })
    })
}

/// All images of these boards. Of the first board's, those up to `last_image` are left out if it is among them.
fn whole_classes(n: usize, firsts: &[u8], last_image: Option<&[u8]>) -> Vec<u8> {
    let mut boards = Vec::with_capacity(8 * firsts.len());
    firsts.chunks_exact(n).for_each(|first| append_class(first, &mut boards));
    if let Some(listed) = boards.chunks_exact(n).take(8).position(|image| Some(image) == last_image) {
        boards.drain(..(listed + 1) * n);
    }
    boards
}
