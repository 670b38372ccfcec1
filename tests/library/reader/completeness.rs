//! Whether a list is whole.

use nqueens::{Board, BoardReader, Completeness, Error, Format, List, Options};

fn listed(list: List) -> Vec<Board> {
    list.stream(&Options::new()).unwrap().map(|solution| Board::from(&solution.unwrap())).collect()
}

/// The indexes of the boards that are refused, and how many are missing.
fn verdict(mut list: Completeness, boards: &[Board]) -> (Vec<usize>, Option<u128>) {
    let refused = (0..boards.len()).filter(|&at| list.add(&boards[at]).is_err()).collect();
    (refused, list.missing(&Options::new()).unwrap())
}

#[test]
fn every_list_is_whole() {
    for n in 0..=9 {
        let empty = Board::new(n).unwrap();
        let puzzle = empty.clone().with_queen("0,1").and_then(|board| board.with_block("1,3"));
        for (board, unique) in [(empty.clone(), false), (empty, true)].into_iter().chain(puzzle.map(|p| (p, false))) {
            let boards = listed(List::new(board.clone()).unique(unique));
            let list = Completeness::new(board).unwrap().unique(unique).unwrap();
            assert_eq!(verdict(list, &boards), (vec![], Some(0)), "n={n}");
        }
    }
}

#[test]
fn no_edit_of_a_list_passes() {
    let puzzle = Board::new(8).unwrap().with_block("a8").unwrap();
    let whole = listed(List::new(puzzle.clone()));
    let edited = |edit: &dyn Fn(&mut Vec<Board>)| {
        let mut boards = whole.clone();
        edit(&mut boards);
        verdict(Completeness::new(puzzle.clone()).unwrap(), &boards)
    };
    assert_eq!(edited(&|boards| boards.truncate(80)), (vec![], Some(8)));
    assert_eq!(edited(&|boards| boards[6] = boards[5].clone()), (vec![6], Some(1)));
    assert_eq!(edited(&|boards| boards[9] = boards[5].clone()), (vec![9], Some(1)));
    assert_eq!(edited(&|boards| boards.reverse()), (vec![], Some(0)));
    assert_eq!(edited(&|boards| *boards = [&boards[40..], &boards[..41]].concat()), (vec![88], Some(0)));
    for stranger in ["0 4 7 5 2 6 1 3", "1 2 3 4 5 6 7 0", "1 3 0 2"] {
        assert_eq!(edited(&|boards| boards[0] = stranger.parse().unwrap()), (vec![0], Some(1)), "{stranger}");
    }
}

#[test]
fn a_list_too_long_to_hold_must_ascend() {
    let (puzzle, mut bytes) = (Board::new(16).unwrap(), Vec::new());
    List::new(puzzle.clone()).limit(3_000_010).write(Format::Bytes, &mut bytes, &Options::new()).unwrap();
    let (mut list, boards) = (Completeness::new(puzzle).unwrap(), Vec::from_iter(bytes.chunks(16)));
    assert!(boards.iter().all(|board| list.add_columns(board)));
    let board = BoardReader::new(boards[3_000_005]).unwrap().only().unwrap();
    assert!(matches!(list.add(&board), Err(Error::OutOfMemory(_))));
    assert_eq!(list.missing(&Options::new()).unwrap(), None);
}

#[test]
fn a_unique_list_has_only_the_first_of_each_class() {
    let board = Board::new(5).unwrap();
    let list = Completeness::new(board.clone()).unwrap().unique(true).unwrap();
    let (refused, missing) = verdict(list, &listed(List::new(board)));
    assert_eq!((refused.len(), missing), (8, Some(0)));
}
