//! A guest gets help from the idle threads of its pool. Two jobs that can end only together prove it.

use std::time::Duration;

use crossbeam::channel::{Receiver, Sender, bounded, select};
use rayon::ThreadPoolBuilder;

use super::{
    Ordered, Schedule,
    engine::{Begun, Demand, Engine},
};
use crate::{
    base::{Cancel, Stopped},
    run::Options,
};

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

impl Engine for Meeting {
    fn begin(&self, _: usize, _: Demand, _: &Cancel) -> Result<Begun<'_>, Stopped> {
        Ok(Begun::whole(|_, _, _| Ok(self.attend().into())))
    }
}

fn in_a_pool(test: impl FnOnce() + Send) {
    ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap().install(test);
}

#[test]
fn a_guests_tasks_run_side_by_side() {
    in_a_pool(|| {
        let meeting = Meeting::new();
        let options = Options::new();
        let mut counts = Vec::new();
        let outcome = Schedule::new(&meeting, &[0, 1], &options).unwrap().run(&options, |finished| {
            counts.extend(finished.iter().map(|finished| finished.count));
            Ok(())
        });
        assert!(outcome.is_ok() && counts == [1, 1], "{counts:?}");
    });
}

#[test]
fn a_guests_ordered_jobs_run_side_by_side() {
    in_a_pool(|| {
        let meeting = Meeting::new();
        let mut jobs = 0..2;
        let attend = move |job, (): &mut (), _: &Cancel| Ok(meeting.attend().then_some(job));
        let mut ordered = Ordered::start(THREADS, &Options::new(), move |_| Ok(jobs.next()), attend).unwrap();
        assert_eq!([(); 3].map(|()| ordered.next().unwrap()), [Some(Some(0)), Some(Some(1)), None]);
    });
}
