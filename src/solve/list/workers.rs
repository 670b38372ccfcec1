//! What the workers of a list do: they search for boards, or mirror those found earlier, and format them.

use std::ops::RangeInclusive;

use crossbeam::channel::{Receiver, Sender, bounded};

use super::{
    jobs::{JOB_EFFORT, NEEDS, Scratch},
    request::Stretch,
};
use crate::{
    backtrack::{Branch, Branches, Place},
    base::{Cancel, Error, Stopped},
    board::{
        Format,
        symmetry::{mirrored_backwards, whole_classes},
    },
    run::{Options, Ordered, available_memory, fit_threads},
    simd::Isa,
};

/// At these sizes the first half of a whole list is kept, to be mirrored. It takes 113 MiB at 16, and 777 at 17.
const SIZES_TO_MIRROR: RangeInclusive<usize> = 2..=16;
/// With less memory to spare, both halves are searched.
const ROOM_TO_MIRROR: u64 = 512 << 20;

/// Some boards that follow each other.
pub(super) struct Boards {
    /// A byte a queen.
    pub packed: Vec<u8>,
    /// The same in the format that was asked for, unless that is the packed one.
    text: Option<Vec<u8>>,
    /// Roughly how much of the stretch is done before them.
    pub done: f64,
}

impl Boards {
    fn new(isa: Isa, n: usize, packed: Vec<u8>, format: Format, done: f64) -> Boards {
        let mut text = (!matches!(format, Format::Bytes | Format::Npy)).then(Vec::new);
        text.iter_mut().for_each(|text| format.append_packed(isa, n, &packed, text));
        Boards { packed, text, done }
    }

    pub fn text(&self) -> &[u8] {
        self.text.as_ref().unwrap_or(&self.packed)
    }

    pub fn truncate(&mut self, n: usize, count: usize) {
        if let Some(text) = &mut self.text {
            text.truncate(text.len() / (self.packed.len() / n) * count);
        }
        self.packed.truncate(n * count);
    }
}

/// Packed boards, and how much is done before them.
type Found = (Vec<u8>, f64);

enum Job {
    /// The mirror images of the boards go to the sender, if there is one.
    Search(Vec<Branch>, Option<Sender<Found>>),
    /// Its search was begun by an earlier job, so the wait is short.
    Mirror(Receiver<Found>),
}

pub(super) fn start(stretch: &Stretch, format: Format, options: &Options) -> Result<Ordered<Boards>, Error> {
    let isa = options.kernel.isa()?;
    let threads = fit_threads(options, NEEDS)?;
    let mirrors = is_worth_mirroring(stretch, threads);
    let mut span = stretch.span.clone();
    if mirrors {
        // On an odd board, the boards with a queen in the middle of the top row are halved by their second row.
        span.end = Place::before(&[stretch.n as u8 / 2; 2][..1 + stretch.n % 2]);
    }
    let mut branches = Branches::new(stretch.root.clone(), span);
    let mut to_mirror = Vec::new();
    // With its eight images, a board takes that much more room.
    let effort = if stretch.is_by_classes { JOB_EFFORT / 4.0 } else { JOB_EFFORT };
    let next_job = move |cancel: &Cancel| {
        let branches = branches.next(effort, cancel)?;
        if branches.is_empty() {
            return Ok(to_mirror.pop().map(Job::Mirror));
        }
        let (sender, receiver) = mirrors.then(|| bounded(1)).unzip();
        to_mirror.extend(receiver);
        Ok(Some(Job::Search(branches, sender)))
    };

    let (n, stretch) = (stretch.n, stretch.clone());
    let ends = [stretch.span.start, stretch.span.end].map(|place| share_before(&stretch, place));
    Ordered::start(threads, options, next_job, move |job, scratch: &mut Scratch, cancel| {
        let (packed, done) = match job {
            Job::Mirror(receiver) => receiver.recv().map_err(|_| Stopped)?,
            Job::Search(branches, sender) => {
                let packed = scratch.list(isa, &branches, cancel)?;
                let done = (share_before(&stretch, branches[0].span().start) - ends[0]) / (ends[1] - ends[0]);
                // A stretch may be too short for a float to tell its ends apart.
                let done = if (0.0..1.0).contains(&done) { done } else { 0.0 };
                if let Some(sender) = sender {
                    sender.send((mirrored_backwards(n, &packed), (1.0 - done).min(0.999))).map_err(|_| Stopped)?;
                }
                (if stretch.is_by_classes { all_images(&stretch, &packed) } else { packed }, done)
            }
        };
        Ok(Boards::new(isa, n, packed, format, done))
    })
}

fn is_worth_mirroring(stretch: &Stretch, threads: usize) -> bool {
    let is_whole = stretch.span == (Place::START..Place::END) && stretch.limit.is_none();
    let has_room = || available_memory().is_none_or(|bytes| bytes >= NEEDS.total(threads) + ROOM_TO_MIRROR);
    stretch.is_mirrored && is_whole && SIZES_TO_MIRROR.contains(&stretch.n) && has_room()
}

fn share_before(stretch: &Stretch, place: Place) -> f64 {
    stretch.root.as_ref().map_or(0.0, |root| root.share_before(place))
}

/// The classes of these boards, without the images that an earlier run has listed.
fn all_images(stretch: &Stretch, firsts: &[u8]) -> Vec<u8> {
    let mut boards = whole_classes(stretch.n, firsts);
    let is_last_listed = |image: &[u8]| Some(image) == stretch.last_image.as_deref();
    if let Some(last) = boards.chunks_exact(stretch.n).take(8).position(is_last_listed) {
        boards.drain(..(last + 1) * stretch.n);
    }
    boards
}
