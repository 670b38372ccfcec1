//! The cut of a list into shards is frozen. If this fails, change the code and never the vectors: pieces that different
//! releases wrote would no longer join.

use nqueens::{Board, List, Options, Shard};

#[test]
fn each_shard_begins_with_the_board_that_it_always_has() {
    let vectors: Vec<&str> = include_str!("../../vectors/list-shards.tsv").lines().skip(1).collect();
    assert!(vectors.len() > 40);
    for vector in vectors {
        let [n, unique, queens, blocks, shard, first] = vector.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{vector}")
        };
        let board = Board::new(n.parse().unwrap()).unwrap();
        let board = queens.split_whitespace().try_fold(board, Board::with_queen).unwrap();
        let board = blocks.split_whitespace().try_fold(board, Board::with_block).unwrap();
        let list = List::new(board).unique(unique.parse().unwrap()).shard(shard.parse::<Shard>().unwrap());
        let found = list.stream(&Options::new().threads(1)).unwrap().next();
        assert_eq!(found.map_or("none".into(), |solution| solution.unwrap().to_string()), first, "{vector}");
    }
}
