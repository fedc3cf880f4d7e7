//! One node of the tree, and its edges.
//!
//! A race between threads can lose a visit or pair old numbers with new ones, which the search
//! takes as noise. Subtrees and proofs are not noise: each is set once, by compare-and-swap.

use crate::game::Direction;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

/// A node is a header, a size, two values, three sets of sixteen numbers, and its edges.
pub(super) const HEAD_WORDS: usize = 14;
/// An edge's value, and then the edge.
pub(super) const EDGE_WORDS: usize = 2;
pub(super) const SIZE_WORD: usize = 1;
const VALUE_WORD: usize = 2;
const POLICY_WORDS: usize = 3;
const TRIED_WORDS: usize = 7;
const PRIOR_WORDS: usize = 11;
const GUESS_WORD: usize = 13;
/// The bit of an edge's value that says it is proven, and may not change again.
const FINAL: u64 = 1;

/// A number from 0 to 65535 for each move and seat, at `4 * move + seat`.
pub(super) type ByMove = [u16; 16];
/// In the same order, the net's logit for each move, in steps of [`PRIOR_STEP`].
pub(super) type Prior = [u8; 16];
pub(super) const PRIOR_STEP: f32 = 1.0 / 32.0;
/// A share of full marks for each seat, from 0 to [`ONE`].
pub(super) type Packed = [u16; 4];
/// The packed form of 1.
pub(super) const ONE: f32 = u16::MAX as f32;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub visits: u32,
    /// Four bits of legal moves for each seat; none in a chance node.
    pub legal: u16,
    /// The edge that the next descent takes.
    pub next: u8,
    /// [`TAKEN`](Self::TAKEN), [`NARROWED`](Self::NARROWED) and [`DISTANT`](Self::DISTANT).
    pub flags: u8,
}

impl Header {
    /// Another thread has already taken the next edge.
    pub const TAKEN: u8 = 1;
    /// Some open moves were left out, so nothing can be proven here.
    pub const NARROWED: u8 = 2;
    /// Shifted left by a seat: that snake is too far from us for its moves to be explored.
    pub const DISTANT: u8 = 16;
}

/// One joint move, or one outcome of chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Edge {
    /// The node that it leads to, or 0.
    pub node: u32,
    /// The joint move, as one bit for each seat in the layout of [`ByMove`].
    pub lanes: u16,
    /// The joint move, as two bits for each seat.
    pub moves: u8,
    pub proof: EdgeProof,
}

impl Edge {
    #[inline(always)]
    pub fn move_of(self, seat: usize) -> Direction {
        Direction::ALL[usize::from(self.moves >> (2 * seat) & 3)]
    }
}

/// Whether an edge needs no more search, and if a seat has a forced win there, which and how soon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct EdgeProof(u8);

impl EdgeProof {
    pub const OPEN: Self = Self(0);
    /// The line ends, but proves nothing.
    pub const CLOSED: Self = Self(1);
    const MOST_TURNS: u8 = 63;

    /// `turns` counts the edge's own move, so it is at least 1.
    #[inline(always)]
    pub fn win(seat: usize, turns: u8) -> Self {
        Self(turns.min(Self::MOST_TURNS) << 2 | seat as u8)
    }

    #[inline(always)]
    pub fn winner(self) -> Option<(usize, u8)> {
        (self.0 > 3).then_some((usize::from(self.0 & 3), self.0 >> 2))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'tree> {
    head: &'tree [AtomicU64; HEAD_WORDS],
    edges: &'tree [[AtomicU64; EDGE_WORDS]],
}

impl<'tree> Node<'tree> {
    #[inline(always)]
    pub fn starting(words: &'tree [AtomicU64]) -> Self {
        let (head, rest) = words.split_first_chunk::<HEAD_WORDS>().expect("edges point at nodes");
        Self {
            head,
            edges: &rest.as_chunks().0[..usize::from(head[SIZE_WORD].load(Relaxed) as u16)],
        }
    }

    #[inline(always)]
    pub fn header(self) -> Header {
        bytemuck::cast(self.head[0].load(Relaxed))
    }

    #[inline(always)]
    pub fn set_header(self, header: Header) {
        self.head[0].store(bytemuck::cast(header), Relaxed);
    }

    #[inline(always)]
    pub fn is_chance(self) -> bool {
        self.header().legal == 0
    }

    #[inline(always)]
    pub fn value(self) -> Packed {
        bytemuck::cast(self.head[VALUE_WORD].load(Relaxed))
    }

    #[inline(always)]
    pub fn set_value(self, value: Packed) {
        self.head[VALUE_WORD].store(bytemuck::cast(value), Relaxed);
    }

    /// In a duel, the value that its edge had before it was expanded.
    #[inline(always)]
    pub fn guess(self) -> Packed {
        bytemuck::cast(self.head[GUESS_WORD].load(Relaxed))
    }

    #[inline(always)]
    pub fn set_guess(self, value: Packed) {
        self.head[GUESS_WORD].store(bytemuck::cast(value), Relaxed);
    }

    #[inline(always)]
    pub fn prior(self) -> Prior {
        bytemuck::cast(self.words::<2>(PRIOR_WORDS))
    }

    #[inline(always)]
    pub fn set_prior(self, prior: Prior) {
        self.set_words::<2>(PRIOR_WORDS, bytemuck::cast(prior));
    }

    #[inline(always)]
    pub fn policy(self) -> ByMove {
        bytemuck::cast(self.words::<4>(POLICY_WORDS))
    }

    #[inline(always)]
    pub fn tried(self) -> ByMove {
        bytemuck::cast(self.words::<4>(TRIED_WORDS))
    }

    #[inline(always)]
    pub fn set_policy_and_tried(self, policy: ByMove, tried: ByMove) {
        self.set_words::<8>(POLICY_WORDS, bytemuck::cast([policy, tried]));
    }

    #[inline(always)]
    fn words<const COUNT: usize>(self, first: usize) -> [u64; COUNT] {
        let mut values = [0; COUNT];
        for (value, word) in values.iter_mut().zip(&self.head[first..]) {
            *value = word.load(Relaxed);
        }
        values
    }

    #[inline(always)]
    fn set_words<const COUNT: usize>(self, first: usize, values: [u64; COUNT]) {
        for (word, value) in self.head[first..].iter().zip(values) {
            word.store(value, Relaxed);
        }
    }

    #[inline(always)]
    pub fn edge(self, index: usize) -> Edge {
        bytemuck::cast(self.edges[index][1].load(Acquire))
    }

    #[inline(always)]
    pub fn edge_value(self, index: usize) -> Packed {
        bytemuck::cast(self.edges[index][0].load(Relaxed))
    }

    /// Each edge with its value. An edge's node is not to be followed from here while threads run.
    #[inline(always)]
    pub fn edges(self) -> impl ExactSizeIterator<Item = (Packed, Edge)> + Clone + 'tree {
        self.edges.iter().map(|[value, edge]| {
            (bytemuck::cast(value.load(Relaxed)), bytemuck::cast(edge.load(Relaxed)))
        })
    }

    /// Writes an edge of a node that no other thread can reach yet.
    #[inline(always)]
    pub fn init_edge(self, index: usize, edge: Edge) {
        self.edges[index][1].store(bytemuck::cast(edge), Relaxed);
    }

    /// The same for the edge's value.
    #[inline(always)]
    pub fn init_value(self, index: usize, value: Packed) {
        self.edges[index][0].store(bytemuck::cast::<_, u64>(value) & !FINAL, Relaxed);
    }

    /// Hangs a new node on an edge, unless another thread has been quicker.
    #[inline(always)]
    pub fn attach(self, index: usize, node: u32, shared: bool) -> bool {
        self.change_edge(index, shared, |edge| (edge.node == 0).then_some(Edge { node, ..edge }))
    }

    /// Stores what a search of an edge found, unless the edge has been proven meanwhile.
    #[inline(always)]
    pub fn back_up(self, index: usize, value: Packed, proof: EdgeProof, shared: bool) {
        let proven = proof != EdgeProof::OPEN;
        let value = bytemuck::cast::<_, u64>(value) & !FINAL | u64::from(proven);
        let unless_final = |old| (old & FINAL == 0).then_some(value);
        if update(&self.edges[index][0], shared, unless_final).is_some() && proven {
            self.change_edge(index, shared, |edge| Some(Edge { proof, ..edge }));
        }
    }

    #[inline(always)]
    fn change_edge(
        self,
        index: usize,
        shared: bool,
        change: impl Fn(Edge) -> Option<Edge>,
    ) -> bool {
        let change = |word| change(bytemuck::cast(word)).map(bytemuck::cast);
        update(&self.edges[index][1], shared, change).is_some()
    }

    /// The seat's fastest forced win here: its move, and the turns that it takes.
    pub fn forced_win(self, seat: usize) -> Option<(Direction, u8)> {
        let mut slowest = [(self.header().flags & Header::NARROWED == 0).then_some(0); 4];
        for (_, edge) in self.edges() {
            let won = edge.proof.winner().filter(|&(winner, _)| winner == seat);
            let slot = &mut slowest[edge.move_of(seat) as usize];
            *slot = slot.zip(won).map(|(so_far, (_, turns))| so_far.max(turns));
        }
        let wins = Direction::ALL.into_iter().zip(slowest);
        let wins = wins.filter_map(|(direction, turns)| Some((direction, turns?)));
        wins.filter(|&(_, turns)| turns > 0).min_by_key(|&(_, turns)| turns)
    }

    /// What the edge to this node gets if `winner` has a forced win here: the value of any edge
    /// that it wins, and the proof.
    pub fn won_by(self, winner: usize) -> Option<(Packed, EdgeProof)> {
        let (_, turns) = self.forced_win(winner)?;
        let wins = |(_, edge): &(Packed, Edge)| {
            edge.proof.winner().is_some_and(|(seat, _)| seat == winner)
        };
        let index = self.edges().position(|edge| wins(&edge))?;
        // The value was written before the proof, so it is read after it.
        self.edge(index);
        Some((self.edge_value(index), EdgeProof::win(winner, turns + 1)))
    }
}

/// Changes a word if `change` gives a new one, and then returns the old. Only a tree that is
/// `shared` pays for a compare-and-swap.
#[inline(always)]
pub(super) fn update(
    word: &AtomicU64,
    shared: bool,
    change: impl Fn(u64) -> Option<u64>,
) -> Option<u64> {
    if shared {
        return word.try_update(AcqRel, Acquire, change).ok();
    }
    let old = word.load(Relaxed);
    word.store(change(old)?, Relaxed);
    Some(old)
}
