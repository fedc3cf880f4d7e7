//! A block of a table's rows, at a byte for each weight. Summing them is bound by the caches, and
//! so a row takes one cache line.

use super::BLOCK;
use super::weights::{ROW_BITS, UNIT_BITS};
use bytemuck::Zeroable;
use fearless_simd::{i16x32, prelude::*};

/// Added to a low byte, so that it has no sign.
const BIAS: i16 = 128;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct Vector(pub [i16; BLOCK]);

/// One block of a row, or of a sum of rows: the snake's own half, and the half that rivals read.
pub(super) type Halves = [Vector; 2];

/// Planes that add up to the weights: one if they are rounded, or else two.
pub(super) struct Rows(Vec<Plane>);

struct Plane {
    /// Each lane has the own half's weight in its low byte, and the rivals' in its high one.
    rows: Vec<Vector>,
    /// The bytes are worth this power of two.
    shift: u32,
}

impl Vector {
    pub fn of(number: impl FnMut(usize) -> i16) -> Self {
        Self(std::array::from_fn(number))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0)
    }
}

impl Rows {
    pub fn of(rows: &[Halves], rounded: bool) -> Self {
        let plane = |shift: u32| {
            let byte = |weight: i16| {
                let steps = (i32::from(weight) + (1 << shift >> 1)) >> shift;
                // Of two planes, the second makes up for what wraps round in the first.
                let kept =
                    if rounded { steps.clamp(i8::MIN.into(), i8::MAX.into()) } else { steps };
                i16::from(kept as i8)
            };
            let row = |[own, rivals]: &Halves| {
                Vector::of(|unit| byte(rivals.0[unit]) << 8 | (byte(own.0[unit]) + BIAS))
            };
            Plane { rows: rows.iter().map(row).collect(), shift }
        };
        Self(if rounded { vec![plane(UNIT_BITS - ROW_BITS)] } else { vec![plane(0), plane(8)] })
    }

    /// `sums`, plus the `listed` rows.
    #[inline(always)]
    pub fn sum<S: Simd>(
        &self,
        simd: S,
        listed: impl Iterator<Item = u16> + Clone,
        sums: &Halves,
    ) -> Halves {
        let (mut own, mut rivals) = (sums[0].load(simd), sums[1].load(simd));
        for Plane { rows, shift } in &self.0 {
            let (mut both, mut high) = (i16x32::splat(simd, 0), i16x32::splat(simd, 0));
            let (rows, mut count) = (&rows[..], 0);
            for row in listed.clone() {
                let row = rows[usize::from(row)].load(simd);
                both += row;
                high += row >> 8;
                count += 1;
            }
            own += (both - (high << 8) - BIAS * count) << *shift;
            rivals += high << *shift;
        }
        [Vector(*own), Vector(*rivals)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::portable;
    use crate::game::Random;
    use rand::{RngExt, SeedableRng};

    /// The most by which a sum of random rows, of weights up to `most`, is off for each row.
    fn error_up_to(most: i16, listed: usize, rounded: bool) -> usize {
        let mut random = Random::seed_from_u64(1);
        let mut row = |_| [(); 2].map(|()| Vector::of(|_| random.random_range(-most..=most)));
        let (start, plain): (Halves, Vec<Halves>) = (row(0), (0..listed).map(row).collect());
        let sum = portable!(simd => Rows::of(&plain, rounded).sum(simd, 0..listed as u16, &start));
        let error = |index: usize| {
            let weight = |row: &Halves| row[index / BLOCK].0[index % BLOCK];
            let exact = plain.iter().map(weight).fold(weight(&start), i16::wrapping_add);
            usize::from(exact.abs_diff(weight(&sum))).div_ceil(listed)
        };
        (0..2 * BLOCK).map(error).max().unwrap()
    }

    #[test]
    fn sums_are_exact_but_for_any_rounding() {
        for listed in [1, 2, 60] {
            assert!((1..=4).contains(&error_up_to(1016, listed, true)));
            assert_eq!(error_up_to(1016, listed, false), 0);
            assert_eq!(error_up_to(i16::MAX, listed, false), 0);
        }
    }
}
