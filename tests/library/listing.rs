use std::sync::{Arc, Mutex};

use nqueens::{Board, Format, List, Options, Progress, Solution};

fn solutions(list: &List, options: &Options) -> Vec<Solution> {
    list.stream(options).unwrap().map(Result::unwrap).collect()
}

#[test]
fn skip_and_limit_cut_a_slice_of_the_whole_list() {
    let list = List::new(Board::new(9).unwrap());
    let options = Options::new().threads(2);
    let all = solutions(&list, &options);
    for skip in [0, 1, 27, 28, 200, 351, 352, u64::MAX] {
        for limit in [0, 1, 100, u64::MAX] {
            let slice = list.clone().skip(skip).limit(limit);
            let expected: Vec<_> = all.iter().skip(skip as usize).take(limit as usize).cloned().collect();
            assert_eq!(solutions(&slice, &options), expected, "{skip} {limit}");
            assert_eq!(slice.write(Format::Grid, std::io::sink(), &options).unwrap(), expected.len() as u64);
        }
    }
}

#[test]
fn progress_starts_without_a_time_left_and_ends_at_one() {
    let reports = Arc::new(Mutex::new(Vec::<Progress>::new()));
    let seen = Arc::clone(&reports);
    let options = Options::new().on_progress(move |progress| seen.lock().unwrap().push(*progress));
    solutions(&List::new(Board::new(12).unwrap()), &options);
    let reports = reports.lock().unwrap();
    assert_eq!(reports.last().unwrap().done, 1.0);
    let is_early = |report: &&Progress| report.done < 0.01 && report.elapsed.as_secs() == 0;
    assert!(reports.iter().filter(is_early).all(|report| report.left.is_none()));
}
