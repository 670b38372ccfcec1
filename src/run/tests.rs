//! A guest gets help from the idle threads of its pool. Two jobs that can end only together prove it.

use std::time::Duration;

use crossbeam::channel::{Receiver, Sender, bounded, select};
use rayon::ThreadPoolBuilder;

use super::{Jobs, Options, Ordered, engine::searches, sum_of_tasks};
use crate::base::Cancel;

const THREADS: usize = 4;

struct Meeting(Sender<()>, Receiver<()>);

impl Meeting {
    fn new() -> Meeting {
        let (sender, receiver) = bounded(0);
        Meeting(sender, receiver)
    }

    /// Whether another thread came too.
    fn attend(&self) -> bool {
        select! {
            send(self.0, ()) -> _ => true,
            recv(self.1) -> _ => true,
            default(Duration::from_secs(60)) => false,
        }
    }
}

fn in_a_pool(test: impl FnOnce() + Send) {
    ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap().install(test);
}

#[test]
fn a_guests_tasks_run_side_by_side() {
    in_a_pool(|| {
        let meeting = Meeting::new();
        let engine = searches(|_, _, _| Ok(meeting.attend().into()));
        assert_eq!(sum_of_tasks(&*engine, 2, &Options::new()).unwrap(), 2);
    });
}

#[test]
fn a_guests_ordered_jobs_run_side_by_side() {
    in_a_pool(|| {
        let meeting = Meeting::new();
        let mut jobs = 0..2;
        let attend = move |job, (): &mut (), _: &Cancel| Ok(meeting.attend().then_some(job));
        let mut ordered =
            Ordered::start(Jobs::Ours, THREADS, &Options::new(), move |_| Ok(jobs.next()), attend).unwrap();
        assert_eq!([(); 3].map(|()| ordered.next().unwrap()), [Some(Some(0)), Some(Some(1)), None]);
    });
}
