//! Experiments on scaling. Nothing here depends on how long a run takes.

use std::time::Duration;

use nqueens::{Cancel, Error, Kernel, Method, Options, Sweep, Workload};

fn quick(n: usize) -> Sweep {
    Sweep::new(n).threads([3]).runs(2).warmup(0)
}

#[test]
fn every_kind_of_sweep_traces_each_task_once() {
    let sweeps = [
        quick(12),
        quick(12).method(Method::Split).kernel(Kernel::Scalar),
        quick(12).depth(2),
        quick(12).workload(Workload::List),
    ];
    let results = Sweep::run_together(&sweeps.map(|sweep| sweep.trace(true)), &Options::new()).unwrap();
    assert_eq!((results[1].method, results[1].kernel), (Method::Split, Kernel::Scalar));
    assert_eq!((results[2].depth, results[2].timings[0].tasks), (Some(2), 55));
    for scaling in &results {
        assert_eq!(scaling.count, 14_200);
        let mut tasks: Vec<usize> =
            scaling.trace.iter().filter(|slice| !slice.is_build).map(|slice| slice.task).collect();
        tasks.sort_unstable();
        assert_eq!(tasks, Vec::from_iter(0..scaling.timings[1].tasks));
        let mut slices = scaling.trace.clone();
        slices.sort_by_key(|slice| (slice.worker, slice.start));
        assert!(slices.windows(2).all(|pair| pair[0].worker != pair[1].worker || pair[0].end <= pair[1].start));
        assert!(
            slices.iter().all(|slice| slice.worker < 3 && slice.end.as_secs_f64() <= scaling.timings[1].seconds[1])
        );
    }
}

#[test]
fn series_take_turns_within_a_round() {
    let cancel = Cancel::new();
    let halfway = cancel.clone();
    let options = Options::new().cancel(cancel).on_progress(move |progress| {
        if progress.done > 0.5 - 1e-9 {
            halfway.cancel();
        }
    });
    let results = Sweep::run_together(&[quick(9).depth(1), quick(9).depth(2)], &options).unwrap();
    let runs = results.iter().flat_map(|scaling| &scaling.timings).map(|timing| timing.seconds.len());
    assert_eq!(Vec::from_iter(runs), [1; 4]);
    assert!(results.iter().all(|scaling| !scaling.complete));
}

#[test]
fn a_weak_share_grows_with_the_threads_up_to_the_whole_count() {
    let weak = |method, time| quick(14).method(method).runs(1).weak(time).run(&Options::new()).unwrap();
    let least = weak(Method::Backtrack, Duration::from_nanos(1));
    assert_eq!([least.timings[0].tasks, least.timings[1].tasks], [1, 3]);
    for method in [Method::Backtrack, Method::Split] {
        let most = weak(method, Duration::from_secs(3600));
        let [one, three] = [0, 1].map(|index| most.timings[index].share.unwrap());
        assert!((one - 1.0 / 3.0).abs() < 0.1 && three > 0.75 && most.count < 365_596, "{most:?}");
    }
}

#[test]
fn a_sweep_that_cannot_run_is_refused_before_any_other_starts() {
    let second = Duration::from_secs(1);
    for (sweep, cause) in [
        (quick(8).depth(0), "from 1 to n"),
        (quick(8).depth(9), "from 1 to n"),
        (quick(32).depth(32), "a depth of at most 4"),
        (quick(8).depth(2).method(Method::Split), "for backtracking"),
        (quick(8).depth(2).workload(Workload::List), "for counting"),
        (quick(8).depth(2).weak(second), "no depth"),
        (quick(8).weak(second).workload(Workload::List), "cannot list"),
        (quick(3).weak(second), "too few to share"),
    ] {
        let options = Options::new().on_progress(|_| panic!("a run was done"));
        let error = Sweep::run_together(&[quick(8), sweep], &options).unwrap_err();
        assert!(matches!(&error, Error::Invalid(text) if text.contains(cause)), "{error}");
    }
}

#[test]
fn every_depth_counts_all_solutions() {
    for n in 1..=9 {
        let expected = nqueens::solutions(n).unwrap().count() as u128;
        for depth in 1..=n {
            assert_eq!(quick(n).depth(depth).runs(1).run(&Options::new()).unwrap().count, expected, "{n} {depth}");
        }
    }
}
