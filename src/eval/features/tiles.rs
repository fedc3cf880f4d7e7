//! The 9x9 cells around a new head, as up to nine 3x3 patterns of blocked cells. Each is turned the way
//! that the snake faces, and those on its left are mirrored, so all eight images share weights.

use super::Feature;
use super::of_moves::MoveInputs;
use crate::game::{Direction, Grid, Point};

/// For each row of tiles from the front, the feature of the middle one and of those beside it.
pub(super) type Tiling = [(Feature, Option<Feature>); 3];
pub(super) const NEXT_TURN: Tiling = [
    (Feature::TileAhead, Some(Feature::TileAheadAside)),
    (Feature::TileAround, Some(Feature::TileAside)),
    (Feature::TileBehind, Some(Feature::TileBehindAside)),
];
pub(super) const LATER: Tiling = [
    (Feature::LaterAhead, None),
    (Feature::LaterAround, Some(Feature::LaterAside)),
    (Feature::LaterBehind, None),
];
pub(super) const SAFE: Tiling = [
    (Feature::SafeAhead, None),
    (Feature::SafeAround, Some(Feature::SafeAside)),
    (Feature::SafeBehind, None),
];

/// The window reaches this far from the old head, so that it serves all four moves.
const REACH: i32 = 5;
const SIDE: usize = 2 * REACH as usize + 1;
/// By direction: a step ahead, and a step to the right.
const AXES: [[(i32, i32); 2]; 4] =
    [[(0, 1), (1, 0)], [(0, -1), (-1, 0)], [(-1, 0), (0, 1)], [(1, 0), (0, -1)]];

/// By direction, and plain or mirrored: a pattern as the snake sees it.
static TURNED: [[[u16; 512]; 2]; 4] = {
    let mut turned = [[[0; 512]; 2]; 4];
    let mut code = 0;
    while code < 4 * 2 * 512 * 9 {
        let (direction, mirrored, pattern, bit) =
            (code / (2 * 512 * 9), code / (512 * 9) % 2, code / 9 % 512, code % 9);
        let [ahead, right] = AXES[direction];
        let (forward, aside) =
            (bit as i32 / 3 - 1, (bit as i32 % 3 - 1) * (1 - 2 * mirrored as i32));
        let (x, y) = (forward * ahead.0 + aside * right.0, forward * ahead.1 + aside * right.1);
        turned[direction][mirrored][pattern] |=
            (pattern as u16 >> (3 * (y + 1) + x + 1) & 1) << bit;
        code += 1;
    }
    turned
};

/// Each row of the window with the two above it, [`SIDE`] bits apart.
pub(super) struct Window([u64; SIDE - 2]);

impl Window {
    /// `blocked` is a plain bit set.
    #[inline(always)]
    pub fn around<const N: usize>(grid: &Grid, blocked: &[u64; N], head: Point) -> Self {
        const ALL: u64 = (1 << SIDE) - 1;
        let (width, height) = (grid.width() as i32, grid.height() as i32);
        let mut rows = [ALL; SIDE];
        for (y, row) in (head.y - REACH..).zip(&mut rows) {
            if grid.is_wrapped() {
                let cells = field(blocked, y.rem_euclid(height) * width, width);
                let first = (head.x - REACH).rem_euclid(width);
                let copies = (width - first..SIDE as i32).step_by(width as usize);
                *row = copies.fold(cells >> first, |row, at| row | cells << at) & ALL;
            } else if (0..height).contains(&y) {
                let free = field(blocked, y * width, width) ^ ((1 << width) - 1);
                *row = !(free << REACH >> head.x) & ALL;
            }
        }
        Self(std::array::from_fn(|y| rows[y] | rows[y + 1] << SIDE | rows[y + 2] << (2 * SIDE)))
    }

    #[inline(always)]
    pub fn write_tiles(&self, tiling: &Tiling, direction: Direction, out: &mut MoveInputs) {
        let ([ahead, right], [plain, mirrored]) =
            (AXES[direction as usize], &TURNED[direction as usize]);
        for (forward, &(middle, side)) in [4, 1, -2].into_iter().zip(tiling) {
            let tile = |aside: i32| {
                self.tile(forward * ahead.0 + aside * right.0, forward * ahead.1 + aside * right.1)
            };
            out.put(middle, [plain[tile(0)].min(mirrored[tile(0)]).into()]);
            if let Some(side) = side {
                out.put(side, [plain[tile(3)].into()]);
                out.put(side, [mirrored[tile(-3)].into()]);
            }
        }
    }

    /// The pattern around a cell, given by its offset from the head.
    #[inline(always)]
    fn tile(&self, dx: i32, dy: i32) -> usize {
        const THREE_ROWS: u64 = 7 | 7 << SIDE | 7 << (2 * SIDE);
        /// Multiplying by this lays the three rows side by side, at bit 16.
        const GATHER: u64 = 1 << 16 | 1 << 8 | 1;
        let rows = self.0[(dy + REACH - 1) as usize] >> (dx + REACH - 1) & THREE_ROWS;
        ((rows * GATHER) >> 16) as usize % 512
    }
}

/// `count` bits, under 64, from the `first` on.
#[inline(always)]
fn field<const N: usize>(words: &[u64; N], first: i32, count: i32) -> u64 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    let at = if N <= 2 { 0 } else { first as usize / 64 };
    ((word(at + 1) << 64 | word(at)) >> (first as usize - 64 * at)) as u64 & ((1 << count) - 1)
}
