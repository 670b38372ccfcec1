use std::sync::{
    Arc, Barrier,
    atomic::{AtomicUsize, Ordering},
    mpsc,
};

use nqueens::{Batch, Cancel, Error, Options};

#[test]
fn workers_run_ahead_of_a_slow_puzzle_and_the_order_is_kept() {
    // The first puzzle ends only when the other worker has reached the hundredth.
    let meeting = Barrier::new(2);
    let solve = move |puzzle: u32, _: &Options| {
        if puzzle == 0 || puzzle == 100 {
            meeting.wait();
        }
        puzzle
    };
    let answers = Batch::new(0..1000).stream(&Options::new().threads(2), solve).unwrap();
    assert!(answers.map(Result::unwrap).eq(0..1000));
}

#[test]
fn an_endless_batch_is_taken_as_it_is_needed() {
    let taken = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&taken);
    let puzzles = std::iter::repeat_with(move || counter.fetch_add(1, Ordering::Relaxed));
    let answers = Batch::new(puzzles).stream(&Options::new().threads(2), |puzzle, _| puzzle).unwrap();
    // Time enough to run far ahead, if nothing held the workers back.
    std::thread::sleep(std::time::Duration::from_millis(100));
    for answer in answers.take(500) {
        assert!(taken.load(Ordering::Relaxed) < answer.unwrap() + 200);
    }
}

#[test]
fn a_cancelled_batch_says_so_even_while_it_waits_for_puzzles() {
    let cancel = Cancel::new();
    let (sender, puzzles) = mpsc::channel();
    let mut answers = Batch::new(puzzles).stream(&Options::new().cancel(cancel.clone()), |puzzle, _| puzzle).unwrap();
    sender.send(7).unwrap();
    assert_eq!(answers.next().unwrap().unwrap(), 7);
    cancel.cancel();
    assert!(matches!(answers.next(), Some(Err(Error::Cancelled))) && answers.next().is_none());
}

#[test]
#[should_panic = "in the solving function"]
fn a_panic_reaches_the_caller() {
    let solve = |(), _: &Options| panic!("in the solving function");
    Batch::new([()]).stream(&Options::new(), solve).unwrap().next();
}

#[test]
#[should_panic = "in the iterator"]
fn a_panic_among_the_puzzles_is_not_their_end() {
    let puzzles = (0..3).inspect(|&puzzle| assert!(puzzle < 2, "in the iterator"));
    Batch::new(puzzles).stream(&Options::new(), |puzzle, _| puzzle).unwrap().for_each(drop);
}

#[test]
fn the_puzzles_and_the_solving_function_may_use_rayon() {
    use rayon::prelude::*;
    let sum = |last: u32| (0..last + 1).into_par_iter().with_max_len(1).sum::<u32>();
    let run = || {
        let answers = Batch::new((0..300).map(move |_| sum(20))).stream(&Options::new(), move |last, _| sum(last));
        assert!(answers.unwrap().map(Result::unwrap).eq([22_155; 300]));
    };
    run();
    rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(run);
    // It would wait for good in a pool whose threads are all solving.
    let spawn_and_wait = |puzzle: u32, _: &Options| {
        let (sender, answer) = mpsc::channel();
        rayon::spawn(move || sender.send(puzzle).unwrap());
        answer.recv_timeout(std::time::Duration::from_secs(20)).unwrap()
    };
    assert!(Batch::new(0..9).stream(&Options::new().threads(1), spawn_and_wait).unwrap().map(Result::unwrap).eq(0..9));
}

#[test]
fn inside_a_pool_a_batch_runs_on_that_pool() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "host".into()).build().unwrap();
        let cancel = Cancel::new();
        let options = Options::new().cancel(cancel.clone());
        let solve = |puzzle: u32, _: &Options| (puzzle, std::thread::current().name() == Some("host"));
        pool.install(|| {
            let answers = Batch::new(0..500).stream(&options, solve).unwrap();
            assert!(answers.map(Result::unwrap).eq((0..500).map(|puzzle| (puzzle, true))));
            let endless = Batch::new(std::iter::repeat(0)).stream(&options, solve).unwrap();
            let last = endless.inspect(|_| cancel.cancel()).take(1000).last();
            assert!(matches!(last, Some(Err(Error::Cancelled))));
        });
    }
}
