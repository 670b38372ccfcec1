//! What the workers of a list do: they search for boards, or mirror those found earlier, and format them.

use std::{
    ops::RangeInclusive,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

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
    run::{Jobs, Options, Ordered, available_memory, fit_threads},
    solve::boards::Boards,
};

/// At these sizes the first half of a whole list is kept, to be mirrored. It takes 113 MiB at 16, and 777 at 17.
const SIZES_TO_MIRROR: RangeInclusive<usize> = 2..=16;
/// With less memory to spare, both halves are searched.
const ROOM_TO_MIRROR: u64 = 512 << 20;
/// A large board has long stretches without a solution, which are searched far sooner than their effort says. After so
/// many empty jobs in a row, the jobs are larger by one usual job.
const EMPTY_JOBS_A_STEP: u32 = 8;
/// It bounds the memory of the jobs that meet the end of such a stretch.
const MOST_STEPS: u32 = 7;

enum Job {
    /// The mirror images of the boards go to the sender, if there is one.
    Search(Vec<Branch>, Option<Sender<Vec<u8>>>),
    /// Its search was begun by an earlier job, so the wait is short.
    Mirror(Receiver<Vec<u8>>),
}

/// Each result may be empty. It comes with a place that the list has reached.
pub(super) fn start(
    stretch: &Stretch,
    format: Format,
    options: &Options,
) -> Result<Ordered<(Boards<u8>, Place)>, Error> {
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
    let empty_jobs = Arc::new(AtomicU32::new(0));
    let seen_empty = Arc::clone(&empty_jobs);
    let next_job = move |cancel: &Cancel| {
        // If the counter wraps, some jobs are merely smaller.
        let steps = (seen_empty.load(Ordering::Relaxed) / EMPTY_JOBS_A_STEP).min(MOST_STEPS);
        let branches = branches.next(effort * f64::from(1 + steps), cancel)?;
        if branches.is_empty() {
            return Ok(to_mirror.pop().map(Job::Mirror));
        }
        let (sender, receiver) = mirrors.then(|| bounded(1)).unzip();
        to_mirror.extend(receiver);
        Ok(Some(Job::Search(branches, sender)))
    };

    let (n, stretch) = (stretch.n, stretch.clone());
    Ordered::start(Jobs::Ours, threads, options, next_job, move |job, scratch: &mut Scratch, cancel| {
        let (packed, place) = match job {
            Job::Mirror(receiver) => {
                let packed = receiver.recv().map_err(|_| Stopped)?;
                let place = packed.get(..n).map_or(Place::START, Place::before);
                (packed, place)
            }
            Job::Search(branches, sender) => {
                let packed = scratch.list(isa, &branches, cancel)?;
                if packed.is_empty() {
                    empty_jobs.fetch_add(1, Ordering::Relaxed);
                } else {
                    empty_jobs.store(0, Ordering::Relaxed);
                }
                if let Some(sender) = sender {
                    sender.send(mirrored_backwards(n, &packed)).map_err(|_| Stopped)?;
                }
                (if stretch.is_by_classes { all_images(&stretch, &packed) } else { packed }, branches[0].span().start)
            }
        };
        // In the other formats, the columns are their own text.
        let mut text = (!matches!(format, Format::Bytes | Format::Npy)).then(Vec::new);
        text.iter_mut().for_each(|text| format.append_packed(isa, n, &packed, text));
        Ok((Boards { columns: packed, text }, place))
    })
}

fn is_worth_mirroring(stretch: &Stretch, threads: usize) -> bool {
    let is_whole = stretch.span == (Place::START..Place::END) && stretch.limit.is_none();
    let has_room = || available_memory().is_none_or(|bytes| bytes >= NEEDS.total(threads) + ROOM_TO_MIRROR);
    stretch.is_mirrored && is_whole && SIZES_TO_MIRROR.contains(&stretch.n) && has_room()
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
