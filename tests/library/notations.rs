//! Boards as other solvers write them, and what must not pass for one or for a title.

use nqueens::{Board, BoardReader, Error, InputFormat, Mark, Setting, Square};
use proptest::prelude::*;

const GRID: &str = ".Q..\n...Q\nQ...\n..Q.\n";

fn reader(text: &str) -> BoardReader<&[u8]> {
    BoardReader::new(text.as_bytes()).unwrap()
}

fn all(reader: BoardReader<&[u8]>) -> Result<Vec<Board>, String> {
    reader.collect::<Result<_, _>>().map_err(|error: Error| error.to_string())
}

/// From rows with a space between them.
fn board(rows: &str) -> Board {
    let mut board = Board::new(rows.split_whitespace().count()).unwrap();
    for (row, marks) in (0..).zip(rows.split_whitespace()) {
        for (column, mark) in (0..).zip(marks.chars()) {
            board = match mark {
                'Q' => board.with_queen(Square { row, column }).unwrap(),
                'x' => board.with_block(Square { row, column }).unwrap(),
                _ => board,
            };
        }
    }
    board
}

#[test]
fn one_solution_from_many_solvers() {
    for text in [
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
        "┌─┬─┬─┬─┐\n│ │♛│ │ │\n│ │ │ │♛│\n├─┼─┼─┼─┤\n│♛│ │ │ │\n│ │ │♛│ │\n└─┴─┴─┴─┘",
        "4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d",
        "  0 1 2 3\n0 0 1 0 0\n1 0 0 0 1\n2 1 0 0 0\n3 0 0 1 0",
        "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0",
        "array([[False, True, False, False],\n [False, False, False, True],\n [True, False, False, False],\n [False, False, True, False]])",
        "array([1, 3, 0, 2], dtype=int8)",
        "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
        "2413",
        "1. [2, 4, 1, 3]",
        " 1     2 4 1 3",
        "Qs = [2, 4, 1, 3].",
        "[1/2, 2/4, 3/1, 4/3]",
        "[(2, 0), (0, 1), (3, 2), (1, 3)]",
        "{0: 1, 1: 3, 2: 0, 3: 2}",
        "4\n1 2\n2 4\n3 1\n4 3",
        "1Q2/3Q/Q3/2Q1 w - - 0 1",
        ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
        ",0,1,2,3\n,,,,\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
        "id,q1,q2,q3,q4\n7,2,4,1,3",
        ",solution,id\n1023,[1 3 0 2],1234",
        "q1,q2,q3,q4\n1. [2,4,1,3]",
        "q1,q2,q3,q4\nSolution 1: 2,4,1,3",
        "q1,q2,,q4,q3\n2,4,,3,1",
        "col;row\n1;0\n3;1\n;\n0;2\n2;3",
        "row,col\n0,1\n\n1,3\n2,0\n\n3,2",
        "n,solution,ms\n4,\"[1, 3, 0, 2]\",0.5",
        "{\"q1\": 2, \"q2\": 4, \"q3\": 1, \"q4\": 3}",
        "{\n  \"q\" : [2, 4, 1, 3]\n}\n----------\n==========",
        "{\"type\": \"solution\", \"output\": {\"default\": \"q = [2, 4, 1, 3];\\n\"}}\n{\"type\": \"status\"}",
        "q = array1d(1..4, [2, 4, 1, 3]);\n% time elapsed: 0.01 s\n----------",
        "q = [0: 1, 3, 0, 2];",
        "b = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];",
        "b = \n[|    1: 2: 3: 4: \n | 1: 0, 1, 0, 0\n | 2: 0, 0, 0, 1\n | 3: 1, 0, 0, 0\n | 4: 0, 0, 1, 0\n |];",
        ".Q.....QQ.....Q.",
        "puzzle,solution\n0100000000000000,0100000110000010",
        "puzzle,solution,\n0100000000000000,0100000110000010,",
        "SAT\n-1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15 -16 0",
        "c a solver\nc 0.00 1 2 3 4\ns SATISFIABLE\nv -1 2 -3 -4 -5 -6 -7 8 9 -10\nv -11 -12 -13 -14 15 -16\nv 0\nc 0 1 2 3",
        "Answer: 1\nd(-1) queen(1,2) queen(2,4) free(1,1) queen(3,1) queen(4,3) no_queen(1,1) done",
        "INFO: [1, 3, 0, 2]\nINFO: done",
        "language ESSENCE' 1.0\nletting q be [2, 4, 1, 3]",
        "Solving...\nAnswer: 1\ndiag(1,3) queen(1,2) queen(2,4) queen(3,1) queen(4,3)\nSATISFIABLE\n\nModels : 1+",
        r#"{"Input":["q.lp"],"Call":[{"Witnesses":[{"Value":["q(1,2)","q(2,4)","q(3,1)","q(4,3)"]}]}]}"#,
    ] {
        assert_eq!(all(reader(text)), Ok(vec![board(GRID)]), "{text}");
    }
}

#[test]
fn puzzles_keep_the_base_of_their_notation() {
    for (text, rows) in [
        ("[-1, 2, -1, -1]", ".... ..Q. .... ...."),
        ("/* a\n start */ n = 4; q = [_, 2, _, _];", ".... .Q.. .... ...."),
        ("n = 4;", ".... .... .... ...."),
        ("4\n[[0, 1]]", ".Q.. .... .... ...."),
        ("$ a\nletting init = [[1, 2]]\nletting n = 4", ".... ..Q. .... ...."),
        ("letting n = 4\nletting blocks = [[1,2],\n]", ".x.. .... .... ...."),
        ("n = 4\nnumdiags = 2\ndiags = [[1, 1], [5, 0]]", ".x.. x... x... .x.."),
        ("num(1..4).\n% a\nblock(1,2). queen(2,3).", ".x.. ..Q. .... ...."),
        ("......Q.........", ".... ..Q. .... ...."),
        ("puzzle,solution\n0100000000000000,0100000110000010", ".Q.. .... .... ...."),
        ("n,queens,blocks\n4,\"[[1,2]]\",\"[[0,3]]\"", "...x ..Q. .... ...."),
        (r#"{"n": 4, "init": [[1, 0]], "blocked": "d4"}"#, "...x Q... .... ...."),
        ("n,puzzle,blocked\n4,c3,d4", "...x ..Q. .... ...."),
        ("n = 4;\ninit = c3;", ".... ..Q. .... ...."),
        (r#"{"n": 4, "fixed": "c3", "blocks": [[0, 3]], "given": 1}"#, "...x ..Q. .... ...."),
        (r#"{"n": 4, "queens": [[1, 2]], "blocked": [[0, 3]]}"#, "...x ..Q. .... ...."),
    ] {
        assert_eq!(all(reader(text).puzzles(true)), Ok(vec![board(rows)]), "{text}");
    }
}

#[test]
fn what_is_open_names_the_setting_that_settles_it() {
    type Settle = fn(BoardReader<&[u8]>) -> BoardReader<&[u8]>;
    let cases: [(&str, Setting, Settle, &str); 11] = [
        ("_ 2 _ _", Setting::Base, |reader| reader.base(0), ".... ..Q. .... ...."),
        ("0 2 0 0", Setting::Base, |reader| reader.base(1), ".... .Q.. .... ...."),
        ("4\n[(1, 2)]", Setting::Base, |reader| reader.base(1), ".Q.. .... .... ...."),
        ("oQoo\noooo\noooo\noooo", Setting::Mark('o'), |reader| reader.mark('o', Mark::Free), ".Q.. .... .... ...."),
        (" Q\nQ ", Setting::Mark(' '), |reader| reader.mark(' ', Mark::Free), ".Q Q."),
        ("b4 d3", Setting::Size, |reader| reader.size(4), ".Q.. ...Q .... ...."),
        ("v -1 2 -3 -4 5 0", Setting::Size, |reader| reader.size(2), ".Q .."),
        (
            "4 1\n1 2",
            Setting::Format("pairs"),
            |reader| reader.format(InputFormat::Pairs).size(4),
            ".Q.. .... .... Q...",
        ),
        (".X..\n...X\nX...\n..X.", Setting::Mark('X'), |reader| reader.mark('X', Mark::Queen), GRID),
        (".0..\n....\n....\n....", Setting::Mark('0'), |reader| reader.mark('0', Mark::Queen), ".Q.. .... .... ...."),
        (
            r#"{"a": [1, -1, -1, -1], "b": [2, 0, 3, 1]}"#,
            Setting::PuzzleField,
            |reader| reader.puzzle_field("a"),
            ".Q.. .... .... ....",
        ),
    ];
    for (text, wanted, settle, rows) in cases {
        let unsettled = reader(text).puzzles(true).find_map(Result::err);
        let Some(Error::Syntax { setting, cause, .. }) = unsettled else { panic!("{text}: {unsettled:?}") };
        assert!(setting == Some(wanted) && !cause.contains("--"), "{text}: {setting:?}: {cause}");
        assert_eq!(all(settle(reader(text).puzzles(true))), Ok(vec![board(rows)]), "{text}");
    }
    assert_eq!(all(reader("queen(1,2).").size(3).base(0)), Ok(vec![board("... ..Q ...")]));
}

#[test]
fn a_demanded_format_refuses_the_others() {
    for name in ["grid", "pairs", "squares", "fen", "json", "asp"] {
        let read = all(reader("2 4 1 3 5").format(name.parse().unwrap()));
        assert!(read.is_err(), "{name}: {read:?}");
    }
    assert_eq!(all(reader("x,y\n0,1\n1,3\n2,0\n3,2").format(InputFormat::Csv)), Ok(vec![board(GRID)]));
    assert_eq!(all(reader("[_, 1, _]").format(InputFormat::Dzn).puzzles(true)), Ok(vec![board("... Q.. ...")]));
    assert_eq!(all(reader("n = 3\ninit = [[1, 1]]").format(InputFormat::Param)), Ok(vec![board("... .Q. ...")]));
}

#[test]
fn no_part_of_a_puzzle_is_dropped_or_taken_for_another() {
    for (text, cause) in [
        ("letting n = 8\nletting sumdiags = [4]", "called diags"),
        ("letting n = 8\nletting sumdiags = [4, 1]", "called diags"),
        ("n = 8\nnumdiags = 1\ndiags = [[4, 1], [9, 0]]", "numdiags is 1"),
        ("n = 8\ncells = [[4, 1], [0, 0]]", "called init or blocks"),
        ("8\nBlocked squares:\nb4 d5", "speaks of blocked"),
        ("num(1..4).\nwall(1,2).", "\"wall\""),
        ("num(1..4).\nblock(0,2).", "off a board"),
        ("n = 4;\n/* q = [2, _, _, _];", "no closing */"),
        ("n = 8\nExcluded diagonals:\nd7", "speaks of blocked"),
        (r#"{"n": 8, "init": [[0, 1]], "forbidden": "row 3"}"#, "is no board"),
        ("n = 8;\nblocks =", "speaks of blocked"),
        ("n = 4;\nblocks =\nq = [2, _, _, _];", "speaks of blocked"),
        ("v -1 2 -3 -4 -5 -6 -7 8 9", "cut short"),
        ("n = 8\nqueen on b4", "no known notation"),
        (r#"{"n": 8, "init": [[0, 1]], "walls": "d7"}"#, "both \"walls\" and \"init\""),
        (r#"{"n": 8, "init": [[0, 1]], "blocked": 3}"#, "called init or blocks"),
        ("row,col,kind\n0,1,wall", "only an index"),
        ("4/4/1K2/4", "'K'"),
    ] {
        let read = all(reader(text).puzzles(true));
        assert!(read.as_ref().is_err_and(|error| error.contains(cause)), "{text}: {read:?}");
    }
}

#[test]
fn a_wrong_board_never_passes_for_text() {
    for wrong in [
        "[1, 3, null, 2]",
        "[None, None, None, None]",
        "[inf, 1, 2, 3]",
        "true false true true",
        "#REF!,#REF!,#REF!,#REF!",
        "Qooo\nQooo\nQooo\nQooo",
        "+---\n+---\n+---\n+---",
        "#ooo\n#ooo\n#ooo\n#ooo",
        "queen empty empty empty",
        "[Q][ ]\n[Q][ ]",
        "Q\n Q\n  Q",
        "1  \n 1 \n  1",
        "Solution 2 is 0-1-2-3",
        "Solution 2: 1123",
        "First queen: 0\nSecond queen: 1\nThird queen: 2\nFourth queen: 3",
        "1 3 0 2\nA B C D\n1 3 0 2",
        r#"{"solution": [1, 3, 0, 2], "pred": "1234"}"#,
        "n = 5",
        "The queens are at 0, 1, 2 and 3",
        "Row 1: 1\nRow 2: 2",
        "q[0] = 0\nq[1] = 1",
        "0 1 2 3",
        "0;1;2;3",
        ",,,,\n0,1,1,4,",
        "a2 b4c1 d3",
        "Solution 1: 1 3 0 2\nSolution 2: failed",
    ] {
        let text = format!("{GRID}\n{wrong}\n{GRID}");
        let passes = all(reader(&text)).is_ok_and(|boards| boards.iter().all(|board| board.flaw().is_none()));
        assert!(!passes, "{wrong}");
    }
}

#[test]
fn titles_and_footers_are_passed_over_and_counted() {
    for words in [
        "Time: 0.0010",
        "--- Solution 1 ---",
        "#1",
        "Nodes: 1,234,567",
        "4 x 4 board",
        "Found 92 solutions for n=8 in 3 ms",
        "Solution 1 of 92 (n = 8)",
        "2026-01-02 10:11:12 run ended",
    ] {
        let text = format!("{words}\n{GRID}{words}\n");
        let mut reader = reader(&text);
        assert_eq!(reader.by_ref().map(Result::ok).collect::<Vec<_>>(), [Some(board(GRID))], "{words}");
        assert_eq!(reader.text_lines(), 2, "{words}");
    }
    assert_eq!(all(reader(&"0 1\n1 3\n2 0\n3 2\ntime = 0.5\n".repeat(2))), Ok(vec![board(GRID); 2]));
    assert_eq!(all(reader("2 4 1 3\n3 1 4 2\n2")).map(|boards| boards.len()), Ok(2));
}

#[test]
fn in_bulk_each_puzzle_is_one_result_whatever_its_neighbours() {
    let puzzles = [
        (GRID, true),
        ("letting n = 5\nletting init = [[1, 2]]\n", true),
        ("n = 5\nnumdiags = 1\ndiags = [[1, 1]]\n", true),
        ("n = 5;\nq = [_, 2, _, _, _];\n", true),
        ("{\"n\": 5, \"blocks\": [[0, 1]]}\n", true),
        ("num(1..5).\nblock(1,2).\n", true),
        ("5\n0 1\n2 2\n", true),
        ("-1 2 -1 -1 -1\n", true),
        (".Q..\n..?Q\nQ...\n..Q.\n", false),
        (".Q..\n...Q\nQ...\n", false),
        ("letting n = 5\nletting init = [[1, 2], [x, 3]]\n", false),
        ("{\"n\": 5, \"blocks\": [[0, 1]\n", false),
        ("1 3 0 9\n", false),
    ];
    let results = |text: &str| reader(text).puzzles(true).keep_going(true).map(Result::ok).collect::<Vec<_>>();
    let mut confused = Vec::new();
    for (first, is_sound) in puzzles {
        assert_eq!(results(first).iter().map(Option::is_some).collect::<Vec<_>>(), [is_sound], "{first}");
        for (second, _) in puzzles {
            let both = format!("{first}\n{second}");
            if results(&both) != [results(first), results(second)].concat() {
                confused.push(both);
            }
        }
    }
    assert!(confused.is_empty(), "{confused:#?}");
}

/// Rows and columns such as 10, 11 and 100 are made of the same digits as a grid.
fn line_of(n: u32) -> impl Strategy<Value = u32> {
    prop_oneof![0..n, prop::sample::select(&[0, 1, 9, 10, 11, 99, 100, 101][..]).prop_map(move |line| line % n)]
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn any_squares_read_back_as_pairs(
        (n, squares) in prop_oneof![4..13u32, 100..112u32]
            .prop_flat_map(|n| (Just(n), prop::collection::vec((line_of(n), line_of(n)), 1..4))),
        (frame, pair, between, base) in prop::sample::select(&[
            ("letting n = N\nletting init = [ALL]", "[R, C]", ", ", 0),
            ("letting n = N\nletting blocks = [ALL]", "[R,C]", ",\n", 1),
            ("num(1..N).\nALL", "block(R,C).", "\n", 1),
            ("n = N;\nblocks = [| ALL |];", "R, C", " | ", 1),
            ("{\"n\": N, \"queens\": [ALL]}", "[R,C]", ",", 0),
            ("N\n[ALL]", "(R, C)", ", ", 0),
            ("N\nALL", "R C", "\n", 0),
        ][..]),
    ) {
        let mut expected = Board::new(n as usize)?;
        let mut pairs = Vec::new();
        for (row, column) in squares {
            let square = Square { row, column };
            expected = if frame.contains("block") || pair.contains("block") {
                expected.with_block(square)?
            } else {
                expected.with_queen(square)?
            };
            pairs.push(pair.replace('R', &(row + base).to_string()).replace('C', &(column + base).to_string()));
        }
        let text = frame.replace('N', &n.to_string()).replace("ALL", &pairs.join(between));
        prop_assert_eq!(all(reader(&text).puzzles(true).base(base)), Ok(vec![expected]), "{}", text);
    }

    #[test]
    fn any_jumble_ends_and_gives_only_squares_on_the_board(
        parts in prop::collection::vec(prop::sample::select(&[
            "\n", "\n", " ", " ", ",", ";", "|", "[", "]", "(", ")", "{", "}", "\"", ":", "=", "/", "/*", "*/", "%", "#", ".",
            "Q", "x", "-", "_", "…", "♛", "0", "1", "2", "4", "10", "b2", "n = ", "\nn = 5", "letting ", "init", "blocks", "diags",
            "queen(1,2)", "num(1..3).", "array1d", "row,col", GRID, "\n1 3 0 2", "\n2 4 1",
        ][..]), 0..24),
        puzzles: bool,
    ) {
        let text = parts.concat();
        let results: Vec<_> = reader(&text).puzzles(puzzles).keep_going(true).take(1000).collect();
        prop_assert!(results.len() < 1000, "{}", text);
        for board in results.into_iter().flatten() {
            let is_on_board = |square: &Square| (square.row.max(square.column) as usize) < board.size();
            prop_assert!(board.queens().iter().chain(board.blocked()).all(is_on_board), "{}", text);
        }
    }
}
