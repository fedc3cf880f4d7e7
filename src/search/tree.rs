//! The tree's memory: one block of atomic words, which threads share without locks.
//!
//! A race can lose an update or pair old numbers with new ones. The search tolerates that as
//! noise; only links need ordering, so that a node is whole before anyone reaches it.

use crate::game::Direction;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// 24 MiB, so that four games at once stay well under 128 MB.
const CAPACITY: usize = 3 << 20;
/// Word 0 is left unused, so that a link of 0 can mean "not expanded".
pub(super) const ROOT: u32 = 1;
/// A node is a header, a size, a value, two sets of sixteen numbers, and two words for each child.
const HEAD_WORDS: usize = 11;
const SIZE_BITS: u32 = 16;

/// A number from 0 to 65535 for each move and seat, at `4 * move + seat`.
pub(super) type ByMove = [u16; 16];
/// A share of full marks for each seat, from 0 to 65535.
pub(super) type Packed = [u16; 4];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub visits: u32,
    /// Four bits of legal moves for each seat.
    pub legal: u16,
    /// The child that the next descent takes.
    pub next: u8,
    /// Whether another thread has already taken that child.
    pub taken: u8,
}

/// What a node knows of one joint move, beside its value.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Link {
    pub node: u32,
    /// The joint move, as one bit for each seat in the layout of [`ByMove`].
    pub lanes: u16,
    /// The joint move, as two bits for each seat.
    pub moves: u8,
    pub fate: Fate,
}

impl Link {
    #[inline(always)]
    pub fn move_of(self, seat: usize) -> Direction {
        Direction::ALL[usize::from(self.moves >> (2 * seat) & 3)]
    }
}

/// Whether a line needs no more search, and if a seat has a forced win there, which and how soon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Fate(u8);

impl Fate {
    pub const OPEN: Self = Self(0);
    /// Over for us, with no winner to name.
    pub const CLOSED: Self = Self(1);
    const MOST_TURNS: u8 = 63;

    /// `turns` counts the move that leads to the line, so it is at least 1.
    #[inline(always)]
    pub fn win(seat: usize, turns: u8) -> Self {
        Self(turns.min(Self::MOST_TURNS) << 2 | seat as u8)
    }

    #[inline(always)]
    pub fn winner(self) -> Option<(usize, u8)> {
        (self.0 > 3).then_some((usize::from(self.0 & 3), self.0 >> 2))
    }
}

pub(super) struct Tree {
    words: Box<[AtomicU64]>,
    used: AtomicUsize,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'tree> {
    head: &'tree [AtomicU64; HEAD_WORDS],
    children: &'tree [[AtomicU64; 2]],
}

impl Tree {
    /// The pages are zero and untouched, so memory grows only as the tree does.
    pub fn new() -> Self {
        Self { words: bytemuck::zeroed_slice_box(CAPACITY), used: AtomicUsize::new(ROOT as usize) }
    }

    pub fn clear(&mut self) {
        *self.used.get_mut() = ROOT as usize;
    }

    pub fn is_empty(&self) -> bool {
        self.used.load(Relaxed) == ROOT as usize
    }

    /// Makes room for a node, unless the tree is full.
    #[inline(always)]
    pub fn allocate(&self, children: usize) -> Option<u32> {
        let size = HEAD_WORDS + 2 * children;
        let at = self
            .used
            .fetch_update(Relaxed, Relaxed, |used| Some(used + size).filter(|&end| end <= CAPACITY))
            .ok()?;
        self.words[at + 1].store(children as u64, Relaxed);
        Some(at as u32)
    }

    #[inline(always)]
    pub fn node(&self, at: u32) -> Node<'_> {
        let (head, rest) = self.words[at as usize..]
            .split_first_chunk::<HEAD_WORDS>()
            .expect("links point at nodes");
        Node { head, children: &rest.as_chunks().0[..usize::from(head[1].load(Relaxed) as u16)] }
    }

    /// Drops the least visited nodes, whose values stay in their parents, to free half the tree.
    pub fn prune(&mut self) {
        let mut least_visits = 3;
        while *self.used.get_mut() > CAPACITY / 2 {
            self.compact(ROOT, least_visits);
            least_visits *= 3;
        }
    }

    /// Makes `root` the root, and keeps those of its descendants that have `least_visits`.
    ///
    /// Children lie after their parents, so one pass can slide the nodes down in place. A kept
    /// node marks each child with the place of its link, to be mended when that child moves.
    pub fn compact(&mut self, root: u32, least_visits: u32) {
        let (mut from, mut to) = (root as usize, ROOT as usize);
        while from < *self.used.get_mut() {
            let size_word = *self.words[from + 1].get_mut();
            let (children, link_at) = (size_word as u16, (size_word >> SIZE_BITS) as usize);
            let size = HEAD_WORDS + 2 * usize::from(children);
            let visits = bytemuck::cast::<u64, Header>(*self.words[from].get_mut()).visits;
            let kept = from == root as usize || (link_at != 0 && visits >= least_visits);
            if link_at != 0 {
                let link: &mut Link = bytemuck::cast_mut(self.words[link_at].get_mut());
                link.node = if kept { to as u32 } else { 0 };
            }
            if kept {
                for word in 0..size {
                    *self.words[to + word].get_mut() = *self.words[from + word].get_mut();
                }
                *self.words[to + 1].get_mut() = children.into();
                for link_at in (to + HEAD_WORDS + 1..to + size).step_by(2) {
                    let child =
                        bytemuck::cast::<u64, Link>(*self.words[link_at].get_mut()).node as usize;
                    if child != 0 {
                        *self.words[child + 1].get_mut() |= (link_at as u64) << SIZE_BITS;
                    }
                }
                to += size;
            }
            from += size;
        }
        *self.used.get_mut() = to;
    }
}

impl<'tree> Node<'tree> {
    const VALUE: usize = 2;
    const POLICY: usize = 3;
    const TRIED: usize = 7;

    #[inline(always)]
    pub fn value(self) -> Packed {
        bytemuck::cast(self.head[Self::VALUE].load(Relaxed))
    }

    #[inline(always)]
    pub fn set_own_value(self, value: Packed) {
        self.head[Self::VALUE].store(bytemuck::cast(value), Relaxed);
    }

    #[inline(always)]
    pub fn value_of(self, child: usize) -> Packed {
        bytemuck::cast(self.children[child][0].load(Relaxed))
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
    pub fn policy(self) -> ByMove {
        self.numbers(Self::POLICY)
    }

    #[inline(always)]
    pub fn tried(self) -> ByMove {
        self.numbers(Self::TRIED)
    }

    #[inline(always)]
    pub fn set_policy_and_tried(self, policy: ByMove, tried: ByMove) {
        for (word, value) in
            self.head[Self::POLICY..].iter().zip(bytemuck::cast::<_, [u64; 8]>([policy, tried]))
        {
            word.store(value, Relaxed);
        }
    }

    #[inline(always)]
    fn numbers(self, at: usize) -> ByMove {
        bytemuck::cast::<[u64; 4], _>(std::array::from_fn(|word| {
            self.head[at + word].load(Relaxed)
        }))
    }

    #[inline(always)]
    pub fn link(self, child: usize) -> Link {
        bytemuck::cast(self.children[child][1].load(Acquire))
    }

    #[inline(always)]
    pub fn set_link(self, child: usize, link: Link) {
        self.children[child][1].store(bytemuck::cast(link), Release);
    }

    #[inline(always)]
    pub fn set_value(self, child: usize, value: Packed) {
        self.children[child][0].store(bytemuck::cast(value), Relaxed);
    }

    /// Each child's value and link. The link's node is not to be followed from here.
    #[inline(always)]
    pub fn children(self) -> impl ExactSizeIterator<Item = (Packed, Link)> + Clone + 'tree {
        self.children.iter().map(|[value, link]| {
            (bytemuck::cast(value.load(Relaxed)), bytemuck::cast(link.load(Relaxed)))
        })
    }

    /// The fastest forced win that a seat has here: the seat, its move and the turns it takes.
    pub fn forced_win(self, seat: usize) -> Option<(Direction, u8)> {
        let mut slowest = [Some(0); 4];
        for (_, link) in self.children() {
            let turns =
                link.fate.winner().filter(|&(winner, _)| winner == seat).map(|(_, turns)| turns);
            let slot = &mut slowest[link.move_of(seat) as usize];
            *slot = slot.zip(turns).map(|(so_far, turns)| so_far.max(turns));
        }
        let wins = Direction::ALL
            .into_iter()
            .zip(slowest)
            .filter_map(|(direction, turns)| Some((direction, turns?)));
        wins.filter(|&(_, turns)| turns > 0).min_by_key(|&(_, turns)| turns)
    }
}
