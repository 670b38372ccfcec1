//! Hands branches to the workers, about a millisecond of them at a time, and takes the results in order.

use crate::{
    backtrack::{Branch, Branches, CountingSearch, Lister},
    base::{Cancel, Error, Stopped},
    run::{Jobs, Needs, Options, Ordered, fit_threads},
    simd::Isa,
};

/// The [`Branch::effort`] of a job. It has up to some 30,000 boards.
pub(super) const JOB_EFFORT: f64 = 8e6;

/// Three jobs' boards as grids for each worker.
pub(super) const NEEDS: Needs = Needs::per_thread(24 << 20);

/// What a worker keeps from job to job.
#[derive(Default)]
pub(super) struct Scratch {
    pub lister: Lister,
    pub search: CountingSearch,
}

impl Scratch {
    /// The boards of these branches, a byte a queen.
    pub fn list(&mut self, isa: Isa, branches: &[Branch], cancel: &Cancel) -> Result<Vec<u8>, Stopped> {
        let mut boards = Vec::new();
        branches.iter().try_for_each(|branch| self.lister.list(isa, branch, cancel, &mut boards))?;
        Ok(boards)
    }
}

/// Does `work` on all of each of the `stretches`, in parts. A result comes with the number of its stretch.
pub(super) fn start<T: Send + 'static>(
    stretches: Vec<Branches>,
    options: &Options,
    work: impl Fn(&[Branch], &mut Scratch, &Cancel) -> Result<T, Stopped> + Send + Sync + 'static,
) -> Result<Ordered<Vec<(usize, T)>>, Error> {
    let mut stretches = stretches.into_iter().enumerate().peekable();
    let next_job = move |cancel: &Cancel| {
        let (mut job, mut effort) = (Vec::new(), 0.0);
        // Short stretches share a job.
        while effort < JOB_EFFORT / 2.0
            && let Some((number, stretch)) = stretches.peek_mut()
        {
            let branches = stretch.next(JOB_EFFORT, cancel)?;
            effort += branches.iter().map(Branch::effort).sum::<f64>();
            job.extend((!branches.is_empty()).then_some((*number, branches)));
            if !stretch.has_ended() {
                break;
            }
            stretches.next();
        }
        Ok((!job.is_empty()).then_some(job))
    };
    let do_job = move |job: Vec<(usize, Vec<Branch>)>, scratch: &mut Scratch, cancel: &Cancel| {
        job.iter().map(|(number, branches)| Ok((*number, work(branches, scratch, cancel)?))).collect()
    };
    Ordered::start(Jobs::Ours, fit_threads(options, NEEDS)?, options, next_job, do_job)
}
