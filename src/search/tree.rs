//! The tree's memory: one block of atomic words, which threads share without locks.

use super::node::{EDGE_WORDS, Edge, HEAD_WORDS, Header, Node, SIZE_WORD, update};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Word 0 is left unused, so that an edge to 0 can mean "not expanded".
pub(super) const ROOT: u32 = 1;
const SIZE_BITS: u32 = 16;

pub(super) struct Tree {
    words: Box<[AtomicU64]>,
    used: AtomicU64,
}

impl Tree {
    /// The pages are zero and untouched, so memory grows only as the tree does.
    pub fn new(bytes: usize) -> Self {
        let words = bytemuck::zeroed_slice_box(bytes / size_of::<AtomicU64>());
        Self { words, used: AtomicU64::new(ROOT.into()) }
    }

    /// A tree with a blank root, and room for no more.
    pub fn of_one_node(edges: usize) -> Self {
        let tree =
            Self::new((ROOT as usize + HEAD_WORDS + EDGE_WORDS * edges) * size_of::<AtomicU64>());
        tree.allocate(edges, false);
        tree
    }

    pub fn clear(&mut self) {
        *self.used.get_mut() = ROOT.into();
    }

    pub fn is_empty(&self) -> bool {
        self.used.load(Relaxed) == u64::from(ROOT)
    }

    /// Makes room for a node, unless the tree is full.
    #[inline(always)]
    pub fn allocate(&self, edges: usize, shared: bool) -> Option<u32> {
        let size = (HEAD_WORDS + EDGE_WORDS * edges) as u64;
        let fits = |used| Some(used + size).filter(|&end| end <= self.words.len() as u64);
        let at = update(&self.used, shared, fits)? as usize;
        self.words[at + SIZE_WORD].store(edges as u64, Relaxed);
        Some(at as u32)
    }

    #[inline(always)]
    pub fn node(&self, at: u32) -> Node<'_> {
        Node::starting(&self.words[at as usize..])
    }

    /// Drops the least visited nodes, whose values stay in their parents, to free half the tree.
    pub fn prune(&mut self) {
        let mut least_visits = 3;
        while *self.used.get_mut() > self.words.len() as u64 / 2 {
            self.compact(ROOT, least_visits);
            least_visits *= 3;
        }
    }

    /// Makes `root` the root, and keeps those of its descendants that have `least_visits`.
    ///
    /// Children lie after their parents, so one pass can slide the nodes down in place. A kept
    /// node marks each child with the place of its edge, to be mended when that child moves.
    pub fn compact(&mut self, root: u32, least_visits: u32) {
        let (mut from, mut to) = (root as usize, ROOT as usize);
        while from < *self.used.get_mut() as usize {
            let size_word = *self.words[from + SIZE_WORD].get_mut();
            let (edges, edge_at) = (size_word as u16, (size_word >> SIZE_BITS) as usize);
            let size = HEAD_WORDS + EDGE_WORDS * usize::from(edges);
            let visits = bytemuck::cast::<u64, Header>(*self.words[from].get_mut()).visits;
            let kept = from == root as usize || (edge_at != 0 && visits >= least_visits);
            if edge_at != 0 {
                let edge: &mut Edge = bytemuck::cast_mut(self.words[edge_at].get_mut());
                edge.node = if kept { to as u32 } else { 0 };
            }
            if kept {
                for word in 0..size {
                    *self.words[to + word].get_mut() = *self.words[from + word].get_mut();
                }
                *self.words[to + SIZE_WORD].get_mut() = edges.into();
                for edge_at in (to + HEAD_WORDS + 1..to + size).step_by(EDGE_WORDS) {
                    let edge: Edge = bytemuck::cast(*self.words[edge_at].get_mut());
                    if edge.node != 0 {
                        *self.words[edge.node as usize + SIZE_WORD].get_mut() |=
                            (edge_at as u64) << SIZE_BITS;
                    }
                }
                to += size;
            }
            from += size;
        }
        *self.used.get_mut() = to as u64;
    }
}
