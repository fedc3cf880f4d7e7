//! Vector building blocks. A 64-bit lane belongs to one child position; seen as four 16-bit
//! numbers, it holds one for each seat.
//!
//! Everything here is forced inline and avoids closures, since code that is not inlined into the
//! dispatching function loses that function's CPU features.

use crate::game::{Bits, Grid};
use fearless_simd::prelude::*;

/// One bitboard for each lane.
pub(in crate::eval) type Boards<S, const N: usize> = [<S as Simd>::u64s; N];
/// One small number for each seat of each lane.
pub(in crate::eval) type Numbers<S> = <S as Simd>::i16s;

/// The masks that keep a shifted bitboard from spilling over the board's edges.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Edges<const N: usize> {
    width: usize,
    wrapped: bool,
    left: Bits<N>,
    right: Bits<N>,
    top: Bits<N>,
    /// The number of the top row's first cell.
    top_start: usize,
}

/// Some of a bitboard's words: a bit for the even ones, and a bit for the odd.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Words(u8);

impl Words {
    pub const ALL: Self = Self(3);

    /// The even words or the odd, as `number` is.
    #[inline(always)]
    pub fn like(number: usize) -> Self {
        Self(1 << (number % 2))
    }

    #[inline(always)]
    pub fn has(self, word: usize) -> bool {
        self.0 >> (word % 2) & 1 == 1
    }
}

impl<const N: usize> Edges<N> {
    pub fn new(grid: &Grid) -> Self {
        let (width, area) = (grid.width(), grid.area());
        let column = |x| grid.cells().skip(x).step_by(width).collect();
        Self {
            width,
            wrapped: grid.is_wrapped() && width > 1,
            left: column(0),
            right: column(width - 1),
            top: Bits::first(area) & !Bits::first(area - width),
            top_start: area - width,
        }
    }

    /// A copy whose shifts the compiler can see, if this is the ladders' board.
    #[inline(always)]
    pub fn of_ladder(&self) -> Option<Self> {
        const LADDER_WIDTH: usize = 11;
        (N == 2 && self.width == LADDER_WIDTH && !self.wrapped).then_some(Self {
            width: LADDER_WIDTH,
            wrapped: false,
            ..*self
        })
    }

    /// One word of `boards` moved a cell in each of the four directions.
    #[inline(always)]
    pub fn moved<S: Simd>(&self, boards: &Boards<S, N>, word: usize) -> [S::u64s; 4] {
        let mut moved = [
            raised::<S, N>(boards, word, self.width),
            lowered::<S, N>(boards, word, self.width),
            lowered::<S, N>(boards, word, 1) & !self.right.0[word],
            raised::<S, N>(boards, word, 1) & !self.left.0[word],
        ];
        if self.wrapped {
            moved[0] |= lowered::<S, N>(boards, word, self.top_start);
            moved[1] |= raised::<S, N>(boards, word, self.top_start) & self.top.0[word];
            moved[2] |= raised::<S, N>(boards, word, self.width - 1) & self.right.0[word];
            moved[3] |= lowered::<S, N>(boards, word, self.width - 1) & self.left.0[word];
        }
        moved
    }

    /// One word of the cells beside `boards`.
    #[inline(always)]
    pub fn beside<S: Simd>(&self, boards: &Boards<S, N>, word: usize) -> S::u64s {
        let [up, down, left, right] = self.moved::<S>(boards, word);
        up | down | left | right
    }
}

/// One word of `boards` with `cells` added to the number of each cell.
#[inline(always)]
fn raised<S: Simd, const N: usize>(boards: &Boards<S, N>, word: usize, cells: usize) -> S::u64s {
    word_of::<S, N>(boards, word + N - cells % N)
        << (cells / N + usize::from(word < cells % N)) as u32
}

#[inline(always)]
fn lowered<S: Simd, const N: usize>(boards: &Boards<S, N>, word: usize, cells: usize) -> S::u64s {
    word_of::<S, N>(boards, word + cells % N)
        >> (cells / N + usize::from(word + cells % N >= N)) as u32
}

/// `index` is under `2 * N`, and wraps round. Two words stay in registers if they are not indexed.
#[inline(always)]
fn word_of<S: Simd, const N: usize>(boards: &Boards<S, N>, index: usize) -> S::u64s {
    match N {
        2 if index.is_multiple_of(2) => boards[0],
        2 => boards[1],
        _ => boards[if index < N { index } else { index - N }],
    }
}

/// The same bitboard in every lane.
#[inline(always)]
pub(in crate::eval) fn everywhere<S: Simd, const N: usize>(simd: S, bits: Bits<N>) -> Boards<S, N> {
    let mut boards = [S::u64s::splat(simd, 0); N];
    for (board, word) in boards.iter_mut().zip(bits.0) {
        *board = S::u64s::splat(simd, word);
    }
    boards
}

/// How many cells of `among` each seat's boards hold.
#[inline(always)]
pub(in crate::eval) fn count<S: Simd, const N: usize, const P: usize>(
    simd: S,
    boards: &[Boards<S, N>; P],
    among: &Boards<S, N>,
) -> Numbers<S> {
    count_in(simd, boards, among, Words::ALL)
}

/// The same, in some of the words.
#[inline(always)]
pub(in crate::eval) fn count_in<S: Simd, const N: usize, const P: usize>(
    simd: S,
    boards: &[Boards<S, N>; P],
    among: &Boards<S, N>,
    words: Words,
) -> Numbers<S> {
    let mut packed = S::u64s::splat(simd, 0);
    for (seat, board) in boards.iter().enumerate() {
        let mut cells = S::u64s::splat(simd, 0);
        for word in 0..N {
            if words.has(word) {
                cells += (board[word] & among[word]).count_ones();
            }
        }
        packed |= cells << (16 * seat as u32);
    }
    packed.bitcast()
}

/// All ones where a seat's boards hold no cell of its `targets`. Without AVX-512 this is several
/// times cheaper than counting.
#[inline(always)]
pub(in crate::eval) fn miss<S: Simd, const N: usize, const P: usize>(
    simd: S,
    boards: &[Boards<S, N>; P],
    targets: [&Boards<S, N>; P],
    words: Words,
) -> Numbers<S> {
    let none = S::u64s::splat(simd, 0);
    let mut packed = none;
    for seat in 0..P {
        let mut cells = none;
        for word in 0..N {
            if words.has(word) {
                cells |= boards[seat][word] & targets[seat][word];
            }
        }
        packed |= cells.simd_eq(0).select(none | 0xffff << (16 * seat), none);
    }
    packed.bitcast()
}

/// One seat's number, widened to the whole lane.
#[inline(always)]
pub(in crate::eval) fn of_seat<S: Simd>(numbers: Numbers<S>, seat: usize) -> S::u64s {
    (numbers.bitcast::<S::u64s>() >> (16 * seat as u32)) & 0xffff
}

/// All ones in the lanes where the seat's number is positive.
#[inline(always)]
pub(in crate::eval) fn where_positive<S: Simd>(
    simd: S,
    numbers: Numbers<S>,
    seat: usize,
) -> S::u64s {
    S::u64s::splat(simd, 0) - of_seat::<S>(positive::<S>(numbers), seat)
}

/// Gives each seat the number of the seat `places` after it.
#[inline(always)]
pub(in crate::eval) fn from_seat_after<S: Simd>(numbers: Numbers<S>, places: u32) -> Numbers<S> {
    let packed: S::u64s = numbers.bitcast();
    (packed >> (16 * places) | packed << (64 - 16 * places)).bitcast()
}

/// 1 where the number is positive, else 0.
#[inline(always)]
pub(in crate::eval) fn positive<S: Simd>(numbers: Numbers<S>) -> Numbers<S> {
    numbers.clamp(0, 1)
}
