//! Decides what a free worker does next. It knows nothing of threads, so a simulation can drive it too.
//!
//! Tasks come in bundles that share data. A bundle is built by one worker, ahead of need, while the others finish
//! earlier bundles; there is no barrier. Its data is dropped with its last task.

use std::{collections::VecDeque, sync::Arc};

/// Tasks to have in hand for each worker, so that the next build ends before they run out.
const TASKS_AHEAD: usize = 12;

/// Tasks that share their set-up.
pub struct Bundle {
    /// Its lowest task, by which it is known.
    pub first: usize,
    pub tasks: Vec<usize>,
    /// What its shared data may take.
    pub bytes: u64,
}

pub enum Step<T> {
    Build {
        bundle: usize,
    },
    Run {
        bundle: usize,
        task: usize,
        shared: Arc<T>,
    },
    /// Until another worker ends a step.
    Wait,
    Done,
}

struct Started<T> {
    bundle: Bundle,
    shared: Option<Arc<T>>,
    issued: usize,
    finished: usize,
}

pub struct Queue<T> {
    waiting: VecDeque<Bundle>,
    started: Vec<Started<T>>,
    threads: usize,
    budget: u64,
}

impl<T> Queue<T> {
    pub fn new(bundles: Vec<Bundle>, threads: usize, budget: u64) -> Queue<T> {
        Queue { waiting: bundles.into(), started: Vec::new(), threads, budget }
    }

    pub fn next(&mut self) -> Step<T> {
        let in_hand: usize = self.started.iter().map(|started| started.bundle.tasks.len() - started.issued).sum();
        let bytes: u64 = self.started.iter().map(|started| started.bundle.bytes).sum();
        let ready = self.started.iter().position(|s| s.shared.is_some() && s.issued < s.bundle.tasks.len());
        let wanted = ready.is_none() || in_hand < TASKS_AHEAD * (self.threads - 1);
        let fits = |bundle: &mut Bundle| self.started.is_empty() || bytes + bundle.bytes <= self.budget;
        if let Some(bundle) = self.waiting.pop_front_if(|bundle| wanted && fits(bundle)) {
            let step = Step::Build { bundle: bundle.first };
            self.started.push(Started { bundle, shared: None, issued: 0, finished: 0 });
            return step;
        }
        match ready.map(|position| &mut self.started[position]) {
            Some(Started { bundle, shared: Some(shared), issued, .. }) => {
                *issued += 1;
                Step::Run { bundle: bundle.first, task: bundle.tasks[*issued - 1], shared: Arc::clone(shared) }
            }
            _ if in_hand == 0 && self.waiting.is_empty() => Step::Done,
            _ => Step::Wait,
        }
    }

    pub fn built(&mut self, bundle: usize, shared: T) {
        let position = self.position(bundle);
        self.started[position].shared = Some(Arc::new(shared));
    }

    pub fn finished_task(&mut self, bundle: usize) {
        let position = self.position(bundle);
        self.started[position].finished += 1;
        if self.started[position].finished == self.started[position].bundle.tasks.len() {
            self.started.remove(position);
        }
    }

    fn position(&self, bundle: usize) -> usize {
        self.started.iter().position(|started| started.bundle.first == bundle).expect("only started bundles have steps")
    }
}

#[cfg(test)]
#[test]
fn bundles_past_the_budget_wait_for_room() {
    let bundles = (0..3).map(|first| Bundle { first, tasks: vec![first], bytes: 10 }).collect();
    let mut queue = Queue::new(bundles, 8, 25);
    assert!(matches!(
        [queue.next(), queue.next(), queue.next()],
        [Step::Build { bundle: 0 }, Step::Build { bundle: 1 }, Step::Wait]
    ));
    queue.built(1, ());
    assert!(matches!([queue.next(), queue.next()], [Step::Run { task: 1, .. }, Step::Wait]));
    queue.finished_task(1);
    assert!(matches!(queue.next(), Step::Build { bundle: 2 }));
}
