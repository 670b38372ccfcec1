//! The subtrees of a count by backtracking.

use crate::base::bits::members;
use crate::plan::{
    Grid,
    outline::Fingerprint,
    task::{Subtree, Subtrees},
};

/// A subtree with no more open rows than this is too small to split.
const FEWEST_ROWS: usize = 10;

/// Queens already placed, as row and column, and how many subtrees of the whole board this one stands for.
struct Node {
    queens: Vec<(u8, u8)>,
    weight: u8,
}

pub struct SubtreePlan {
    grid: Grid,
    nodes: Vec<Node>,
}

impl SubtreePlan {
    pub fn new(grid: Grid) -> SubtreePlan {
        let n = grid.size();
        let whole = || vec![Node { queens: Vec::new(), weight: 1 }];
        let nodes = if grid.is_empty() && n > 1 { edge_subtrees(n) } else { whole() };
        let mut plan = SubtreePlan { grid, nodes };
        let enough = if n < 20 { 1 << 11 } else { 1 << 15 };
        while plan.nodes.len() < enough && plan.split_next_row() {}
        // Neighbours are alike in size. Scattered, any stretch of numbers is a fair sample of the work, which is what
        // shards and the time left rely on.
        let mut numbered: Vec<(u32, Node)> = (0..).zip(plan.nodes).collect();
        numbered.sort_by_key(|(number, _)| number.wrapping_mul(0x9e37_79b9));
        SubtreePlan { nodes: numbered.into_iter().map(|(_, node)| node).collect(), ..plan }
    }

    /// Splits each subtree on its first open row, and says whether any was large enough for that.
    fn split_next_row(&mut self) -> bool {
        let mut finer = Vec::new();
        let mut has_split = false;
        for node in std::mem::take(&mut self.nodes) {
            let grid = self.narrowed(&node);
            let open = grid.open_rows();
            if grid.is_dead() {
                continue;
            } else if open.len() <= FEWEST_ROWS {
                finer.push(node);
                continue;
            }
            has_split = true;
            finer.extend(members(grid.rows[open[0]]).map(|column| Node {
                queens: [&node.queens[..], &[(open[0] as u8, column as u8)]].concat(),
                weight: node.weight,
            }));
        }
        self.nodes = finer;
        has_split
    }

    fn narrowed(&self, node: &Node) -> Grid {
        let mut grid = self.grid.clone();
        node.queens.iter().for_each(|&(row, column)| grid.place(row.into(), column.into()));
        grid.propagate();
        grid
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = self.grid.fingerprint();
        for Node { queens, weight } in &self.nodes {
            fingerprint.add(queens.iter().flat_map(|&(row, column)| [row.into(), column.into()]));
            fingerprint.add([queens.len() as u64, (*weight).into()]);
        }
        fingerprint
    }
}

impl Subtrees for SubtreePlan {
    fn subtree(&self, task: usize) -> Subtree<'_> {
        let Node { queens, weight } = &self.nodes[task];
        Subtree { rows: &self.grid.rows, queens, weight: *weight }
    }
}

/// The queens of the first and last row and column, once for each class under the eight symmetries.
///
/// A symmetry maps edges to edges, so it maps these subtrees onto each other, and a class counts as often as it has
/// members. No solution needs to be looked at.
fn edge_subtrees(n: usize) -> Vec<Node> {
    let last = n as u8 - 1;
    let mut subtrees = Vec::new();
    // Of the eight images, the least starts with the edge queen nearest to a corner.
    for top in 0..=last / 2 {
        let positions = top..=last - top;
        let pairs = positions.clone().flat_map(|a| positions.clone().map(move |b| (a, b)));
        for (right, bottom, left) in pairs.flat_map(|(a, b)| positions.clone().map(move |c| (a, b, c))) {
            // Each edge is read clockwise, so a quarter turn rotates the four, and a mirror reverses them.
            let queens = [(0, top), (right, last), (last, last - bottom), (last - left, 0)];
            let attacks = |(r, c): (u8, u8), (s, d): (u8, u8)| {
                (r, c) != (s, d) && (r == s || c == d || r.abs_diff(s) == c.abs_diff(d))
            };
            if (0..4).any(|a| (0..a).any(|b| attacks(queens[a], queens[b]))) {
                continue;
            }
            let edges = [top, right, bottom, left];
            let mirror = [top, left, bottom, right].map(|position| last - position);
            let turned = |four: [u8; 4]| (0..4).map(move |turns| [0, 1, 2, 3].map(|edge| four[(edge + turns) % 4]));
            let images = turned(edges).chain(turned(mirror));
            if images.clone().all(|image| edges <= image) {
                let weight = 8 / images.filter(|&image| image == edges).count() as u8;
                subtrees.push(Node { queens: queens.to_vec(), weight });
            }
        }
    }
    subtrees
}
