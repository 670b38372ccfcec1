//! Decides what a free worker does next. It knows nothing of threads, so a simulation can drive it too.
//!
//! Tasks come in bundles that share data. A bundle is built ahead of need, while other workers finish earlier bundles;
//! there is no barrier. One worker begins it, and any may then build its portions. Its data goes with its last task.

use std::{collections::VecDeque, sync::Arc};

/// Tasks to have in hand for each worker, so that the next build ends before they run out.
const TASKS_AHEAD: usize = 12;

/// Tasks that share their set-up.
pub struct Bundle {
    /// Its lowest task, by which it is known.
    pub first: usize,
    pub tasks: Vec<usize>,
    /// What its shared data may take, if its portions are built one after another.
    pub bytes: u64,
    /// What it may take besides, while they are built side by side.
    pub bytes_to_share: u64,
}

pub enum Step<T> {
    Begin {
        bundle: usize,
        tasks: usize,
    },
    Build {
        bundle: usize,
        portion: usize,
        shared: Arc<T>,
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

/// Steps of one kind, which are issued in order.
#[derive(Default)]
struct Steps {
    all: usize,
    issued: usize,
    finished: usize,
}

impl Steps {
    fn left(&self) -> usize {
        self.all - self.issued
    }

    fn issue(&mut self) -> usize {
        self.issued += 1;
        self.issued - 1
    }
}

struct Started<T> {
    bundle: Bundle,
    shared: Option<Arc<T>>,
    /// Whether the budget has room for its portions to be built side by side.
    is_shared_out: bool,
    portions: Steps,
    tasks: Steps,
}

impl<T> Started<T> {
    fn is_built(&self) -> bool {
        self.shared.is_some() && self.portions.finished == self.portions.all
    }

    fn has_a_portion(&self) -> bool {
        self.portions.left() > 0 && (self.is_shared_out || self.portions.finished == self.portions.issued)
    }

    fn bytes(&self) -> u64 {
        self.bundle.bytes + if self.is_shared_out && !self.is_built() { self.bundle.bytes_to_share } else { 0 }
    }

    fn shared(&self) -> Arc<T> {
        Arc::clone(self.shared.as_ref().expect("only a bundle that has been begun has steps"))
    }
}

pub struct Queue<T> {
    waiting: VecDeque<Bundle>,
    started: Vec<Started<T>>,
    pub threads: usize,
    budget: u64,
}

impl<T> Queue<T> {
    pub fn new(bundles: Vec<Bundle>, threads: usize, budget: u64) -> Queue<T> {
        Queue { waiting: bundles.into(), started: Vec::new(), threads, budget }
    }

    pub fn next(&mut self) -> Step<T> {
        if let Some(started) = self.started.iter_mut().find(|started| started.has_a_portion()) {
            return Step::Build {
                bundle: started.bundle.first,
                portion: started.portions.issue(),
                shared: started.shared(),
            };
        }
        let in_hand: usize = self.started.iter().map(|started| started.tasks.left()).sum();
        let bytes: u64 = self.started.iter().map(Started::bytes).sum();
        let ready = self.started.iter().position(|started| started.is_built() && started.tasks.left() > 0);
        let wanted = ready.is_none() || in_hand < TASKS_AHEAD * (self.threads - 1);
        let fits = |bundle: &mut Bundle| self.started.is_empty() || bytes + bundle.bytes <= self.budget;
        if let Some(bundle) = self.waiting.pop_front_if(|bundle| wanted && fits(bundle)) {
            let step = Step::Begin { bundle: bundle.first, tasks: bundle.tasks.len() };
            let is_shared_out = bytes + bundle.bytes + bundle.bytes_to_share <= self.budget;
            let tasks = Steps { all: bundle.tasks.len(), ..Steps::default() };
            self.started.push(Started { bundle, shared: None, is_shared_out, portions: Steps::default(), tasks });
            return step;
        }
        match ready.map(|position| &mut self.started[position]) {
            Some(started) => {
                let task = started.bundle.tasks[started.tasks.issue()];
                Step::Run { bundle: started.bundle.first, task, shared: started.shared() }
            }
            None if in_hand == 0 && self.waiting.is_empty() => Step::Done,
            None => Step::Wait,
        }
    }

    pub fn begun(&mut self, bundle: usize, shared: T, portions: usize) {
        let started = self.find(bundle);
        (started.shared, started.portions.all) = (Some(Arc::new(shared)), portions);
    }

    pub fn finished_portion(&mut self, bundle: usize) {
        self.find(bundle).portions.finished += 1;
    }

    pub fn finished_task(&mut self, bundle: usize) {
        self.find(bundle).tasks.finished += 1;
        self.started.retain(|started| started.tasks.finished < started.tasks.all);
    }

    fn find(&mut self, bundle: usize) -> &mut Started<T> {
        self.started.iter_mut().find(|started| started.bundle.first == bundle).expect("only started bundles have steps")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(bytes_to_share: u64, budget: u64) -> Queue<()> {
        let bundles = (0..3).map(|first| Bundle { first, tasks: vec![first], bytes: 10, bytes_to_share });
        Queue::new(bundles.collect(), 8, budget)
    }

    #[test]
    fn bundles_past_the_budget_wait_for_room() {
        let mut queue = queue(0, 25);
        assert!(matches!(
            [queue.next(), queue.next(), queue.next()],
            [Step::Begin { bundle: 0, .. }, Step::Begin { bundle: 1, .. }, Step::Wait]
        ));
        queue.begun(1, (), 0);
        assert!(matches!([queue.next(), queue.next()], [Step::Run { task: 1, .. }, Step::Wait]));
        queue.finished_task(1);
        assert!(matches!(queue.next(), Step::Begin { bundle: 2, .. }));
    }

    #[test]
    fn portions_are_built_side_by_side_where_there_is_room() {
        let mut queue = queue(8, 19);
        assert!(matches!([queue.next(), queue.next()], [Step::Begin { bundle: 0, .. }, Step::Wait]));
        queue.begun(0, (), 2);
        assert!(matches!(
            [queue.next(), queue.next()],
            [Step::Build { portion: 0, .. }, Step::Build { portion: 1, .. }]
        ));
        queue.finished_portion(0);
        assert!(matches!(queue.next(), Step::Wait));
        queue.finished_portion(0);
        assert!(matches!(queue.next(), Step::Run { task: 0, .. }));
    }

    #[test]
    fn portions_are_built_in_turn_where_there_is_none() {
        let mut queue = queue(8, 17);
        assert!(matches!(queue.next(), Step::Begin { bundle: 0, .. }));
        queue.begun(0, (), 2);
        assert!(matches!([queue.next(), queue.next()], [Step::Build { portion: 0, .. }, Step::Wait]));
        queue.finished_portion(0);
        assert!(matches!([queue.next(), queue.next()], [Step::Build { portion: 1, .. }, Step::Wait]));
    }
}
