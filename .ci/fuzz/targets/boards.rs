//! No input makes the board reader panic, and what it takes for a solution is one.
#![no_main]

use nqueens::{Board, BoardReader, Gallery, Mark, Square};

fn is_solution(board: &Board) -> bool {
    let attack = |a: &Square, b: &Square| {
        a.row == b.row || a.column == b.column || a.row.abs_diff(b.row) == a.column.abs_diff(b.column)
    };
    let queens = board.queens();
    queens.len() == board.size()
        && !queens.iter().any(|queen| board.blocked().contains(queen))
        && (0..queens.len()).all(|i| !queens[..i].iter().any(|other| attack(other, &queens[i])))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(reader) = BoardReader::new(bytes) else { return };
    let is_set = |bit: u32| bytes.len() >> bit & 1 == 1;
    let reader = if is_set(0) { reader.mark('*', Mark::Blocked).mark(' ', Mark::Free) } else { reader };
    let reader = reader.puzzles(is_set(1)).keep_going(is_set(2)).strict(is_set(3));
    for board in reader.flatten() {
        // The size may be 0, since `n = 0` says so.
        let on_board = |square: &Square| (square.row.max(square.column) as usize) < board.size();
        assert!(board.queens().iter().chain(board.blocked()).all(on_board));
        assert_eq!(board.flaw().map(|flaw| flaw.to_string()).is_none(), is_solution(&board));
        let mut gallery = Gallery::new();
        let is_drawn = (1..=12).contains(&board.size());
        assert!(!is_drawn || gallery.add(&board).is_ok() && gallery.to_string().ends_with("</svg>\n"));
    }
});
