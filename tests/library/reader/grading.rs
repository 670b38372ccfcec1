//! No wrong answer passes, however it is hidden, and the short cut for solutions changes no verdict.

use fastrand::Rng;
use nqueens::{Board, BoardReader, Flaw};

use super::{binary::npy, styles::STYLES};

const RIGHT: [u32; 6] = [1, 3, 5, 0, 2, 4];

/// Whether `check` would exit with 0.
fn passes(text: &str) -> bool {
    let results: Vec<_> = BoardReader::new(text.as_bytes()).unwrap().keep_going(true).collect();
    !results.is_empty() && results.iter().all(|board| board.as_ref().is_ok_and(|board| board.flaw().is_none()))
}

#[test]
fn a_hidden_wrong_board_never_passes() {
    let frames = [
        "@",
        "The answer is @",
        "I think @ will do.",
        "<answer>@</answer>",
        "$$@$$",
        "$@$",
        "**@**",
        "`@`",
        "\\boxed{@}",
        "#### @",
        "> @",
        "Attempt 7: @",
        "Solution 2 is @, in 3 ms",
        "x = @",
        "[INFO] @",
        "\"@\"",
    ];
    let mut rng = Rng::with_seed(5);
    for style in STYLES.iter().cycle().take(150 * STYLES.len()) {
        let mut wrong = RIGHT;
        wrong.swap(0, rng.usize(1..6));
        wrong[5] = if rng.bool() { wrong[4] } else { wrong[5] };
        let (right, wrong, frame) = ((style.board)(&RIGHT), (style.board)(&wrong), rng.choice(frames).unwrap());
        let quoted = serde_json::to_string(&wrong).unwrap();
        let hidden = match rng.u32(..6) {
            0 => format!("{{\"solution\": {RIGHT:?}, \"other\": {quoted}}}"),
            1 => format!("{{\"solution\": {RIGHT:?}, \"more\": {{\"other\": [{quoted}]}}}}"),
            2 | 3 => wrong.lines().map(|line| frame.replace('@', line) + "\n").collect(),
            _ => frame.replace('@', &wrong),
        };
        let mut boards = vec![right.clone(), right];
        assert!(passes(&style.stream(6, &boards)), "{}", style.name);
        boards.insert(rng.usize(..=2), hidden);
        let text = style.stream(6, &boards);
        assert!(!passes(&text), "{}:\n{text}", style.name);
    }
}

#[test]
fn an_answer_is_held_to_the_puzzle_beside_it() {
    let flaw = |text: &str| BoardReader::new(text.as_bytes()).unwrap().only().unwrap().flaw();
    assert_eq!(flaw(",puzzle,solution,score\n0,1 -1 -1 -1,\"[1, 3, 0, 2]\",0.5"), None);
    assert!(matches!(flaw("puzzle,q1,q2,q3,q4\n2 -1 -1 -1,1,3,0,2"), Some(Flaw::MissingQueen { .. })));
    assert!(matches!(flaw(r#"{"blocked": "b4", "answer": [1, 3, 0, 2]}"#), Some(Flaw::BlockedByPuzzle { .. })));
    assert!(matches!(flaw(r#"{"n": 8, "answer": [1, 3, 0, 2]}"#), Some(Flaw::Size { .. })));
    // The puzzle's queens do not fill the answer's gaps.
    assert!(matches!(flaw("puzzle,solution\n1 -1 -1 -1,-1 3 0 2"), Some(Flaw::EmptyRow { .. })));
}

/// The solution on each line, if it is one, and how many the short cut took.
fn solutions(bytes: &[u8], base: Option<u32>, takes_short_cut: bool) -> (Vec<Option<Vec<u32>>>, u64) {
    let reader = BoardReader::new(bytes).unwrap().keep_going(true);
    let (mut reader, mut all, mut skipped) = (base.into_iter().fold(reader, BoardReader::base), Vec::new(), 0);
    while let Some(board) = reader.next() {
        let columns = |board: Board| board.queens().iter().map(|queen| queen.column).collect();
        all.push(board.ok().filter(|board| board.flaw().is_none()).map(columns));
        skipped += reader.skip_solutions(|columns| {
            all.extend(takes_short_cut.then(|| Some(columns.iter().map(|&column| column.into()).collect())));
            takes_short_cut
        });
        assert_eq!(reader.line(), all.len() as u64);
    }
    (all, skipped)
}

#[test]
fn skipping_solutions_changes_no_verdict() {
    let mut rng = Rng::with_seed(6);
    for n in [4, 5, 6, 7, 10, 30, 31, 34] {
        // Odd columns and then even ones are a solution at these sizes.
        let right: Vec<i64> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
        let mut boards = vec![right; 300];
        for board in &mut boards[2..] {
            let (a, b) = (rng.usize(..board.len()), rng.usize(..board.len()));
            match rng.u32(..5) {
                0 => board.swap(a, b),
                1 => board[a] += rng.choice([-1, 1, 64, 256]).unwrap(),
                2 => board.iter_mut().for_each(|column| *column += 1),
                _ => {}
            }
        }
        let (numbers, shape) = (boards.concat(), format!("(300, {n})"));
        let bytes: Vec<u8> = numbers.iter().map(|&number| number as u8).collect();
        let wide: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        let line = |board: &Vec<i64>| board.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n";
        let text: String = boards.iter().map(line).collect();
        for file in [npy("|u1", "False", &shape, &bytes), npy("<i8", "False", &shape, &wide), text.into(), bytes] {
            for base in [None, Some(0), Some(1)] {
                let (fast, skipped) = solutions(&file, base, true);
                assert_eq!(fast, solutions(&file, base, false).0, "n={n}");
                assert_eq!(skipped > 0, n <= 32, "n={n}");
            }
        }
    }
}
