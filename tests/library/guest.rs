//! Called inside a rayon pool, the library works in that pool.

use std::{
    sync::{
        Arc, Barrier,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use nqueens::{Board, Cancel, Count, Error, Format, Kernel, List, Method, Options, Results, Solution};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

fn with_pool(threads: usize, test: impl FnOnce(&ThreadPool) + Send + 'static) {
    with_named_pool(threads, "host", test);
}

/// Fails, where a deadlock would hang the suite.
fn with_named_pool(threads: usize, name: &'static str, test: impl FnOnce(&ThreadPool) + Send + 'static) {
    let (ended, end) = mpsc::channel();
    thread::spawn(move || {
        test(&ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| name.into()).build().unwrap());
        ended.send(())
    });
    end.recv_timeout(Duration::from_secs(120)).expect("the test failed or is stuck");
}

fn count(n: usize) -> Count {
    Count::new(Board::new(n).unwrap())
}

fn list(n: usize) -> List {
    List::new(Board::new(n).unwrap())
}

fn stream(n: usize) -> Results<Solution> {
    list(n).stream(&Options::new()).unwrap()
}

fn all(solutions: Results<Solution>) -> Vec<Solution> {
    solutions.map(Result::unwrap).collect()
}

#[test]
fn counts_lists_and_streams_run_from_a_par_iter() {
    for threads in [1, 3] {
        with_pool(threads, move |pool| {
            let boards = all(stream(10));
            let mut text = Vec::new();
            list(10).write(Format::Columns, &mut text, &Options::new()).unwrap();
            let each = |item: usize| {
                let method = [Method::Backtrack, Method::Split][item % 2];
                let kernel = [Kernel::Auto, Kernel::Scalar][item / 2 % 2];
                let counted = count(12).method(method).unique(true).run(&Options::new().kernel(kernel)).unwrap();
                assert_eq!((counted.total, counted.threads), (Some(1787), threads));
                let mut written = Vec::new();
                assert_eq!(list(10).write(Format::Columns, &mut written, &Options::new()).unwrap(), 724);
                assert!(written == text && all(stream(10)) == boards);
            };
            pool.install(|| (0..8).into_par_iter().for_each(each));
        });
    }
}

/// A new thread takes the name of the one that started it, which tells ours from those of other tests.
#[test]
#[cfg(target_os = "linux")]
fn no_thread_is_started_unless_a_number_is_given() {
    fn threads_named(name: &str) -> usize {
        let tasks = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        tasks
            .filter(|task| std::fs::read_to_string(task.path().join("comm")).is_ok_and(|own| own.trim() == name))
            .count()
    }
    with_named_pool(2, "counted host", |pool| {
        pool.broadcast(|_| ());
        let most = Arc::new(AtomicUsize::new(0));
        let seen = Arc::clone(&most);
        let options = Options::new().on_progress(move |_| {
            seen.fetch_max(threads_named("counted host"), Ordering::Relaxed);
        });
        pool.install(|| {
            count(13).run(&options).unwrap();
            assert_eq!(list(9).stream(&options).unwrap().count(), 352);
        });
        assert_eq!(most.load(Ordering::Relaxed), 2);
        assert_eq!(pool.install(|| count(13).run(&options.threads(3))).unwrap().threads, 3);
        assert_eq!(most.load(Ordering::Relaxed), 5);
    });
}

#[test]
fn the_caller_finishes_alone_while_the_rest_of_the_pool_is_blocked() {
    with_pool(3, |pool| {
        let done = Barrier::new(3);
        pool.broadcast(|thread| {
            if thread.index() == 0 {
                assert_eq!(nqueens::count(13).unwrap(), 73_712);
                assert_eq!(stream(10).count(), 724);
            }
            done.wait();
        });
    });
}

#[test]
fn a_stream_that_is_not_read_holds_no_thread_and_may_leave_the_pool() {
    with_pool(2, |pool| {
        let unread = pool.install(|| stream(11));
        assert_eq!(pool.broadcast(|thread| thread.index()), [0, 1]);
        assert!(pool.install(|| stream(10).zip(stream(10)).all(|(a, b)| a.unwrap() == b.unwrap())));
        assert_eq!(all(unread), all(stream(11)));
    });
}

#[test]
fn a_guest_reports_on_the_calling_thread_and_can_be_cancelled() {
    for threads in [1, 2] {
        with_pool(threads, |pool| {
            pool.install(|| {
                let cancel = Cancel::new();
                let caller = thread::current().id();
                let options = Options::new().cancel(cancel.clone()).on_progress(move |_| {
                    assert_eq!(thread::current().id(), caller);
                    // Offers this thread to the count's own helpers.
                    rayon::yield_now();
                    cancel.cancel();
                });
                let mut solutions = list(20).stream(&options).unwrap();
                assert!(matches!(count(19).method(Method::Backtrack).run(&options), Err(Error::Cancelled)));
                assert!(matches!(solutions.next(), Some(Err(Error::Cancelled))));
            });
        });
    }
}
