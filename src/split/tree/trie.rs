//! Arranges the leaves so that those with keys in common share the work of turning partners away.

use std::ops::Range;

use crate::{base::bits::members, split::quarter::KEYS};

/// So few leaves do better to take their partners straight from the node above.
const FEW_LEAVES: usize = 2;

/// Every placement below a node takes its `pattern`. That is empty at the root, and longer at each depth.
pub struct Node {
    pub depth: usize,
    pub pattern: u32,
    /// The first node that is not below this one.
    pub next: usize,
    pub leaves: Range<usize>,
}

/// A leaf of the pool.
#[derive(Clone, Copy)]
pub struct Planned {
    pub number: usize,
    pub pattern: u32,
}

/// Returns the nodes, parents before their children, and puts `leaves` in their order.
pub fn arrange(leaves: &mut [Planned], chance_free: &[f32; KEYS]) -> Vec<Node> {
    let mut trie = Trie { chance_free, nodes: Vec::new(), placed: 0 };
    trie.add(leaves, 0, 0);
    trie.nodes
}

struct Trie<'a> {
    chance_free: &'a [f32; KEYS],
    nodes: Vec<Node>,
    placed: usize,
}

impl Trie<'_> {
    fn add(&mut self, leaves: &mut [Planned], pattern: u32, depth: usize) {
        let own = move_first(leaves, |leaf| leaf.pattern == pattern);
        let is_node = own > 0 || depth == 0 || leaves.len() > FEW_LEAVES;
        let node = self.nodes.len();
        if is_node {
            self.nodes.push(Node { depth, pattern, next: 0, leaves: self.placed..self.placed + own });
        }
        self.placed += own;
        let mut rest = &mut leaves[own..];
        while let Some(key) = self.best_key(rest, pattern) {
            let users = move_first(rest, |leaf| leaf.pattern >> key & 1 == 1);
            let (users, others) = rest.split_at_mut(users);
            let common = users.iter().fold(u32::MAX, |common, leaf| common & leaf.pattern);
            self.add(users, common, depth + usize::from(is_node));
            rest = others;
        }
        if is_node {
            self.nodes[node].next = self.nodes.len();
        }
    }

    /// The key beyond `pattern` that spares `leaves` the most partners. Each of them has one.
    fn best_key(&self, leaves: &[Planned], pattern: u32) -> Option<usize> {
        let (mut users, mut keys) = ([0.0; KEYS], 0);
        for leaf in leaves {
            keys |= leaf.pattern & !pattern;
            members(leaf.pattern & !pattern).for_each(|key| users[key] += 1.0);
        }
        let merit = |key: usize| users[key] * (1.0 - self.chance_free[key]);
        members(keys).max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
    }
}

fn move_first(leaves: &mut [Planned], is_first: impl Fn(&Planned) -> bool) -> usize {
    let mut first = 0;
    for index in 0..leaves.len() {
        if is_first(&leaves[index]) {
            leaves.swap(index, first);
            first += 1;
        }
    }
    first
}
