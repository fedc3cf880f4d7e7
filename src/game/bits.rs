//! A set of cells in `N` machine words.

use super::Cell;
use std::ops::{BitAnd, BitOr, Not};

/// The width that holds the largest board.
pub(crate) const MOST_WORDS: usize = (super::MAX_SIDE * super::MAX_SIDE).div_ceil(64);

/// A bitboard. Cells are dealt to the words in turn: cell `i` is bit `i / N` of word `i % N`.
///
/// So a move is one shift of one word, with no carry. And as `N` is even, on a board of odd width
/// each word holds cells of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Self([0; N]);

    /// Up to this width, touching every word keeps the board in registers and beats indexing.
    const IN_REGISTERS: bool = N <= 2;

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        let mut found = false;
        if Self::IN_REGISTERS {
            for (word, bits) in self.0.iter().enumerate() {
                found |= bits & Self::part(cell, word) != 0;
            }
        } else {
            found = self.0[cell.index() % N] & Self::bit(cell) != 0;
        }
        found
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        self.update(cell, |word, bit| word | bit);
    }

    /// As `insert`, for a board that lives in memory rather than in registers.
    #[inline(always)]
    pub fn add(&mut self, cell: Cell) {
        self.0[cell.index() % N] |= Self::bit(cell);
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: Cell) {
        self.update(cell, |word, bit| word & !bit);
    }

    #[inline(always)]
    fn update(&mut self, cell: Cell, change: impl Fn(u64, u64) -> u64) {
        if Self::IN_REGISTERS {
            for (word, bits) in self.0.iter_mut().enumerate() {
                *bits = change(*bits, Self::part(cell, word));
            }
        } else {
            let word = &mut self.0[cell.index() % N];
            *word = change(*word, Self::bit(cell));
        }
    }

    #[inline(always)]
    fn merged(mut self, other: Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..N {
            self.0[word] = merge(self.0[word], other.0[word]);
        }
        self
    }

    #[inline(always)]
    fn part(cell: Cell, word: usize) -> u64 {
        u64::from(cell.index() & !(63 * N) == word) << (cell.index() / N % 64)
    }

    /// No bit for a cell that is off the board.
    #[inline(always)]
    fn bit(cell: Cell) -> u64 {
        1u64.unbounded_shl((cell.index() / N) as u32)
    }

    /// The first `count` cells.
    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| {
            !u64::MAX.unbounded_shl(count.saturating_sub(word).div_ceil(N) as u32)
        }))
    }

    /// The words of a plain bit set, in which cell `i` is bit `i`.
    #[inline(always)]
    pub fn in_order(self) -> [u64; N] {
        let mut plain = [0; N];
        if N == 2 {
            for (half, plain) in plain.iter_mut().enumerate() {
                let spaced = |word: usize| spaced((self.0[word] >> (32 * half)) as u32);
                *plain = spaced(0) | spaced(1) << 1;
            }
        } else {
            self.iter().for_each(|cell| plain[cell.index() / 64] |= 1 << (cell.0 % 64));
        }
        plain
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// In the order of their numbers.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        ones(self.0.iter().fold(0u64, |any, word| any | word)).flat_map(move |bit| {
            let words = (0..N).fold(0u64, |words, word| words | (self.0[word] >> bit & 1) << word);
            ones(words).map(move |word| Cell((bit * N + word) as u16))
        })
    }
}

/// The places of the bits that are set, the lowest first.
#[inline(always)]
pub(crate) fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

/// Moves each bit to twice its place.
#[inline(always)]
fn spaced(bits: u32) -> u64 {
    let mut bits = u64::from(bits);
    for gap in [16, 8, 4, 2, 1] {
        bits = (bits | bits << gap) & (u64::MAX / ((1 << gap) + 1));
    }
    bits
}

impl<const N: usize> FromIterator<Cell> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut bits = Self::EMPTY;
        cells.into_iter().for_each(|cell| bits.insert(cell));
        bits
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.merged(other, |ours, theirs| ours | theirs)
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.merged(other, |ours, theirs| ours & theirs)
    }
}

impl<const N: usize> Not for Bits<N> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self.merged(self, |word, _| !word)
    }
}

/// Evaluates an expression with the constant `$words` set to the bitboard width for `$area` cells.
macro_rules! with_words {
    ($area:expr, $words:ident => $work:expr) => {
        with_words!($area, $words => $work; 0..=128 => 2, 129..=384 => 6, 385..=896 => 14, _ => $crate::game::MOST_WORDS)
    };
    ($area:expr, $words:ident => $work:expr; $($areas:pat => $width:expr),+) => {
        match $area {
            $($areas => {
                const $words: usize = $width;
                $work
            })+
        }
    };
}
pub(crate) use with_words;
