//! Decides what a free worker does next. It knows nothing of threads, so a simulation can drive it too.
//!
//! Tasks come in groups that share data. A group is built by one worker, ahead of need, while the others finish
//! earlier groups; there is no barrier. Its data is dropped with its last task.

use std::{collections::VecDeque, sync::Arc};

/// Tasks to have in hand for each worker, so that the next build ends before they run out.
const TASKS_AHEAD: usize = 12;

pub struct Group {
    pub id: usize,
    pub tasks: Vec<usize>,
    /// What its shared data may take.
    pub bytes: u64,
}

impl Group {
    /// Short groups, so that a ledger can tell from them how far a run had come.
    pub fn sharing_nothing(tasks: &[usize]) -> Vec<Group> {
        tasks.chunks(64).enumerate().map(|(id, tasks)| Group { id, tasks: tasks.to_vec(), bytes: 0 }).collect()
    }
}

pub enum Step<T> {
    Build {
        group: usize,
    },
    Run {
        group: usize,
        task: usize,
        shared: Arc<T>,
    },
    /// Until another worker ends a step.
    Wait,
    Done,
}

struct Started<T> {
    group: Group,
    shared: Option<Arc<T>>,
    issued: usize,
    finished: usize,
}

pub struct Queue<T> {
    waiting: VecDeque<Group>,
    started: Vec<Started<T>>,
    threads: usize,
    budget: u64,
}

impl<T> Queue<T> {
    pub fn new(groups: Vec<Group>, threads: usize, budget: u64) -> Queue<T> {
        Queue { waiting: groups.into(), started: Vec::new(), threads, budget }
    }

    pub fn next(&mut self) -> Step<T> {
        let in_hand: usize = self.started.iter().map(|started| started.group.tasks.len() - started.issued).sum();
        let bytes: u64 = self.started.iter().map(|started| started.group.bytes).sum();
        let ready = self.started.iter().position(|s| s.shared.is_some() && s.issued < s.group.tasks.len());
        let wanted = ready.is_none() || in_hand < TASKS_AHEAD * (self.threads - 1);
        let fits = |group: &mut Group| self.started.is_empty() || bytes + group.bytes <= self.budget;
        if let Some(group) = self.waiting.pop_front_if(|group| wanted && fits(group)) {
            let step = Step::Build { group: group.id };
            self.started.push(Started { group, shared: None, issued: 0, finished: 0 });
            return step;
        }
        match ready.map(|position| &mut self.started[position]) {
            Some(Started { group, shared: Some(shared), issued, .. }) => {
                *issued += 1;
                Step::Run { group: group.id, task: group.tasks[*issued - 1], shared: Arc::clone(shared) }
            }
            _ if in_hand == 0 && self.waiting.is_empty() => Step::Done,
            _ => Step::Wait,
        }
    }

    pub fn built(&mut self, group: usize, shared: T) {
        let position = self.position(group);
        self.started[position].shared = Some(Arc::new(shared));
    }

    pub fn finished_task(&mut self, group: usize) {
        let position = self.position(group);
        self.started[position].finished += 1;
        if self.started[position].finished == self.started[position].group.tasks.len() {
            self.started.remove(position);
        }
    }

    fn position(&self, group: usize) -> usize {
        self.started.iter().position(|started| started.group.id == group).expect("only started groups have steps")
    }
}

#[cfg(test)]
#[test]
fn groups_past_the_budget_wait_for_room() {
    let groups = (0..3).map(|id| Group { id, tasks: vec![id], bytes: 10 }).collect();
    let mut queue = Queue::new(groups, 8, 25);
    assert!(matches!(
        [queue.next(), queue.next(), queue.next()],
        [Step::Build { group: 0 }, Step::Build { group: 1 }, Step::Wait]
    ));
    queue.built(1, ());
    assert!(matches!([queue.next(), queue.next()], [Step::Run { task: 1, .. }, Step::Wait]));
    queue.finished_task(1);
    assert!(matches!(queue.next(), Step::Build { group: 2 }));
}
