//! Where a list is cut into shards. **This rule never changes**: shards made by different releases, on different
//! machines, must join into one list. So it uses only integers, and nothing from outside this file.
//!
//! The list is laid along a ruler with [`MARKS_A_SHARD`] marks for each shard. The squares of the first row share the
//! ruler in proportion to the search that lies below each, the squares of the second row share those parts, and so on.
//! A shard begins at the first queens whose part begins at its mark. The size of a search is Knuth's estimate, from
//! random probes with a fixed seed. A poor estimate makes the shards uneven, and never loses a board.

const MARKS_A_SHARD: u64 = 1024;
const PROBES: u32 = 1024;

/// The columns of the first queens at which a shard begins, when `before` of the `shards` come before it. The shard has
/// the boards that do not sort before these columns, and do sort before those of the next shard.
///
/// `rows` has, for each row of the puzzle, the columns that its queen may take.
pub(crate) fn start_of_shard(rows: &[u32], unique: bool, before: u32, shards: u32) -> Vec<u8> {
    if before == shards {
        return vec![rows.len() as u8];
    }
    let mut board = Partial { rows: rows.to_vec(), filled: 0, unique };
    let mut columns = Vec::new();
    // Both count from where the part of `board` begins, and `mark < length <= 2^42`.
    let (mut mark, mut length) = (MARKS_A_SHARD * u64::from(before), MARKS_A_SHARD * u64::from(shards));
    while mark > 0 {
        let children: Vec<(u8, Partial)> = board.children().collect();
        let weights = weights(&children);
        let total: u128 = weights.iter().sum();
        let (mut start, mut weight_so_far) = (0, 0);
        let holder = children.into_iter().zip(weights).find_map(|(child, weight)| {
            weight_so_far += weight;
            let end = (u128::from(length) * weight_so_far / total) as u64;
            let part = std::mem::replace(&mut start, end)..end;
            part.contains(&mark).then_some((child, part))
        });
        let Some(((column, child), part)) = holder else { break };
        columns.push(column);
        (board, mark, length) = (child, mark - part.start, part.end - part.start);
    }
    columns
}

/// The sizes of the searches, scaled to lie from 1 to 2^64.
fn weights(children: &[(u8, Partial)]) -> Vec<u128> {
    let sizes: Vec<u128> = children.iter().map(|(_, child)| child.search_size()).collect();
    let excess_bits = sizes.iter().map(|size| 64u32.saturating_sub(size.leading_zeros())).max().unwrap_or(0);
    sizes.iter().map(|size| (size >> excess_bits).max(1)).collect()
}

/// A board whose first rows are filled.
#[derive(Clone)]
struct Partial {
    /// The squares left in each row.
    rows: Vec<u32>,
    filled: usize,
    unique: bool,
}

impl Partial {
    fn children(&self) -> impl Iterator<Item = (u8, Partial)> {
        let squares = self.rows.get(self.filled).copied().unwrap_or(0);
        (0..32).filter(move |column| squares >> column & 1 == 1).filter_map(|column| {
            let mut child = self.clone();
            child.place(column).then_some((column as u8, child))
        })
    }

    /// Fills the next row, and says whether every row and every column still has a square.
    fn place(&mut self, column: u32) -> bool {
        let queen: u32 = 1 << column;
        self.rows[self.filled] = queen;
        for (distance, row) in (1u32..).zip(&mut self.rows[self.filled + 1..]) {
            *row &= !(queen | queen << distance | queen >> distance);
        }
        if self.unique && self.filled == 0 {
            self.keep_from_corners(column as usize);
        }
        self.filled += 1;
        let columns = self.rows.iter().fold(0, |columns, row| columns | row);
        !self.rows.contains(&0) && columns.count_ones() as usize == self.rows.len()
    }

    /// The first board of a symmetry class has no queen on an edge that is nearer to a corner than the top row's.
    fn keep_from_corners(&mut self, distance: usize) {
        let last = self.rows.len() - 1;
        for line in (0..=last).filter(|&line| line.min(last - line) < distance) {
            self.rows[line] &= !(1 | 1 << last);
            self.rows[last] &= !(1 << line);
        }
    }

    /// [`PROBES`] times the queens that a search from here would place, this board's last among them.
    fn search_size(&self) -> u128 {
        let mut random = SplitMix(0);
        let mut size = u128::from(PROBES);
        let mut probe = self.clone();
        for _ in 0..PROBES {
            probe.rows.copy_from_slice(&self.rows);
            probe.filled = self.filled;
            // At most 32! < 2^118.
            let mut breadth: u128 = 1;
            while let Some(&squares) = probe.rows.get(probe.filled) {
                breadth *= u128::from(squares.count_ones());
                size = size.saturating_add(breadth);
                let from_chosen = (0..random.below(squares.count_ones())).fold(squares, |left, _| left & (left - 1));
                if !probe.place(from_chosen.trailing_zeros()) {
                    break;
                }
            }
        }
        size
    }
}

/// The SplitMix64 generator of Steele, Lea and Flood. It wraps by design.
struct SplitMix(u64);

impl SplitMix {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed >> 32) * u64::from(limit)) >> 32) as u32
    }
}
