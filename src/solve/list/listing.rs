//! Takes the boards of a list from its workers, in order.

use std::time::{Duration, Instant};

use super::{request::Stretch, skip, workers};
use crate::{
    backtrack::{Branch, Place},
    base::Error,
    board::Format,
    plan::Grid,
    run::{Options, Ordered, Progress},
    solve::{Results, boards::Boards},
};

/// The first jobs say little of the pace. The time left is held back until this share is done, or for this long.
const TELLING_SHARE: f64 = 0.01;
const TELLING_TIME: Duration = Duration::from_secs(1);
/// Working out the progress can take longer than a job does, so it is not done for each.
const REPORT_EVERY: Duration = Duration::from_millis(20);

/// Applies the skip and the limit, and reports progress.
pub(super) struct Listing {
    stretch: Stretch,
    format: Format,
    options: Options,
    /// `None` while there are boards to skip.
    results: Option<Ordered<(Boards<u8>, Place)>>,
    /// 2^64 boards would take centuries to list.
    delivered: u64,
    began: Instant,
    /// When the next report of progress is due.
    due: Instant,
    done: f64,
}

impl Listing {
    /// It returns at once: a skip is left until the first boards are wanted.
    pub fn start(stretch: Stretch, format: Format, options: &Options) -> Result<Results<Boards<u8>>, Error> {
        options.kernel.isa()?;
        options.wanted_threads()?;
        let results = (stretch.skip == 0).then(|| workers::start(&stretch, format, options)).transpose()?;
        let (options, began) = (options.clone(), Instant::now());
        let mut listing = Listing { stretch, format, options, results, delivered: 0, began, due: began, done: 0.0 };
        Ok(Results::from_fn(move || listing.next()))
    }

    fn results(&mut self) -> Result<&mut Ordered<(Boards<u8>, Place)>, Error> {
        match &mut self.results {
            Some(results) => Ok(results),
            none => {
                skip::apply(&mut self.stretch, &self.options)?;
                self.began = Instant::now();
                Ok(none.insert(workers::start(&self.stretch, self.format, &self.options)?))
            }
        }
    }

    /// Roughly how much of the stretch that is.
    fn share_before(&self, place: Place) -> f64 {
        let Stretch { root: Some(root), span, .. } = &self.stretch else { return 0.0 };
        let [start, here, end] = [span.start, place, span.end].map(|place| root.share_before(place));
        // A stretch may be too short for a float to tell its ends apart.
        Some((here - start) / (end - start)).filter(|share| (0.0..1.0).contains(share)).unwrap_or(0.0)
    }

    fn report(&mut self, done: f64) {
        let done = self.done.max(done);
        (self.done, self.due) = (done, Instant::now() + REPORT_EVERY);
        let progress = Progress::new(done, 0.0, self.began.elapsed());
        let has_pace = done >= TELLING_SHARE || progress.elapsed >= TELLING_TIME;
        self.options.report(&Progress { left: progress.left.filter(|_| has_pace), ..progress });
    }

    fn next(&mut self) -> Result<Option<Boards<u8>>, Error> {
        let (n, limit) = (self.stretch.n, self.stretch.limit.unwrap_or(u64::MAX));
        while self.delivered < limit {
            let Some((mut boards, place)) = self.results()?.next()? else { break };
            let found = boards.columns.len() / n;
            let kept = (found as u64).min(limit - self.delivered) as usize;
            self.delivered += kept as u64;
            if Instant::now() >= self.due {
                self.report(self.share_before(place).max(self.delivered as f64 / limit as f64));
            }
            if kept > 0 {
                boards.columns.truncate(n * kept);
                boards.text.iter_mut().for_each(|text| text.truncate(text.len() / found * kept));
                return Ok(Some(boards));
            }
        }
        self.report(1.0);
        Ok(None)
    }
}

/// The number of boards that a stretch would give. It is left with none to skip.
pub(super) fn count(stretch: &mut Stretch, options: &Options) -> Result<u128, Error> {
    skip::apply(stretch, options)?;
    if !stretch.is_by_classes {
        return skip::count(stretch, options);
    }
    if stretch.last_image.is_none() {
        let root = Branch::root(Grid::empty(stretch.n), false);
        return skip::count(&Stretch { root, ..stretch.clone() }, options);
    }
    // Only a search tells how many images the classes from here on have.
    let listing = Listing::start(stretch.clone(), Format::Bytes, options)?;
    listing.map(|boards| Ok((boards?.columns.len() / stretch.n) as u128)).sum()
}
