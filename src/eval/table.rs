//! One family's weights, and inference in integers.
//!
//! A snake's rows are summed. The first half of that sum plus the second half of its nearest
//! rival's gives the hidden layer, which feeds a second layer; both feed one logit.

use super::features::{ROWS, Sheet};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{i16x32, i32x16, prelude::*, u32x16};

/// Units in the hidden layer.
pub(crate) const HIDDEN: usize = 32;
/// Units in the second layer.
pub(crate) const SECOND: usize = 16;
/// The limits that keep the integer sums from overflowing.
pub(crate) const HIDDEN_MAX: f32 = 8.0;
pub(crate) const SECOND_MAX: f32 = 16.0;
pub(crate) const WEIGHT_MAX: f32 = 3.0;
/// Fractional bits of rows and activations.
const UNIT_BITS: u32 = 9;
/// Fractional bits of the other weights.
const WEIGHT_BITS: u32 = 10;

pub(super) const LOGIT_UNIT: f32 = 1.0 / (1 << (UNIT_BITS + WEIGHT_BITS)) as f32;

/// The weights after the rows, as the trainer holds them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Layers {
    pub second: [[f32; SECOND]; HIDDEN],
    pub second_bias: [f32; SECOND],
    pub from_second: [f32; SECOND],
    pub from_hidden: [f32; HIDDEN],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Table {
    rows: [[[i16; HIDDEN]; 2]; ROWS],
    /// For each pair of hidden units, each second unit's two weights.
    second: [[i16; 2 * SECOND]; HIDDEN / 2],
    second_bias: [i16; 2 * SECOND],
    from_second: [i16; 2 * SECOND],
    from_hidden: [i16; HIDDEN],
}

/// A snake's rows, summed: its own half and the half that rivals read.
pub(super) type Sum<S> = [i16x32<S>; 2];

impl Table {
    pub fn quantised(rows: &[[f32; 2 * HIDDEN]], layers: &Layers) -> Box<Self> {
        let fixed = |weight: f32, bits: u32| (weight * (1 << bits) as f32).round() as i16;
        let mut table: Box<Self> = bytemuck::zeroed_box();
        for (to, &from) in
            table.rows.as_flattened_mut().as_flattened_mut().iter_mut().zip(rows.as_flattened())
        {
            *to = fixed(from, UNIT_BITS);
        }
        for unit in 0..SECOND {
            for input in 0..HIDDEN {
                table.second[input / 2][2 * unit + input % 2] =
                    fixed(layers.second[input][unit], WEIGHT_BITS);
            }
            table.second_bias[2 * unit] = fixed(layers.second_bias[unit], UNIT_BITS);
            table.from_second[2 * unit] = fixed(layers.from_second[unit], WEIGHT_BITS);
        }
        table.from_hidden = layers.from_hidden.map(|weight| fixed(weight, WEIGHT_BITS));
        table
    }

    /// The inverse of [`quantised`](Self::quantised).
    pub fn unquantise(&self, rows: &mut [[f32; 2 * HIDDEN]], layers: &mut Layers) {
        let float = |weight: i16, bits: u32| f32::from(weight) / (1 << bits) as f32;
        for (to, &from) in
            rows.as_flattened_mut().iter_mut().zip(self.rows.as_flattened().as_flattened())
        {
            *to = float(from, UNIT_BITS);
        }
        for unit in 0..SECOND {
            for input in 0..HIDDEN {
                layers.second[input][unit] =
                    float(self.second[input / 2][2 * unit + input % 2], WEIGHT_BITS);
            }
            layers.second_bias[unit] = float(self.second_bias[2 * unit], UNIT_BITS);
            layers.from_second[unit] = float(self.from_second[2 * unit], WEIGHT_BITS);
        }
        layers.from_hidden = self.from_hidden.map(|weight| float(weight, WEIGHT_BITS));
    }

    /// Sums the first `slots` rows that `sheet` lists in one column.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(
        &self,
        simd: S,
        sheet: &Sheet,
        column: usize,
        slots: std::ops::Range<usize>,
        mut sum: Sum<S>,
    ) -> Sum<S> {
        for rows in &sheet.rows[slots] {
            let row = &self.rows[rows[column] as usize % ROWS];
            sum[0] += i16x32::load_array_ref(simd, &row[0]);
            sum[1] += i16x32::load_array_ref(simd, &row[1]);
        }
        sum
    }

    /// The terms whose sum is a snake's logit, in units of [`LOGIT_UNIT`].
    #[inline(always)]
    pub(super) fn terms<S: Simd>(&self, simd: S, hidden: &Hidden) -> i32x16<S> {
        let mut second = [i32x16::splat(simd, 0); 2];
        for (index, (&pair, weights)) in hidden.0.iter().zip(&self.second).enumerate() {
            let pair: i16x32<S> = u32x16::splat(simd, pair).bitcast();
            second[index % 2] += pair.pairwise_dot_product(i16x32::load_array_ref(simd, weights));
        }
        let bias = i16x32::load_array_ref(simd, &self.second_bias).pairwise_widening_add();
        let second = (((second[0] + second[1]) >> WEIGHT_BITS) + bias)
            .clamp(0, (SECOND_MAX as i32) << UNIT_BITS);
        let hidden: i16x32<S> = u32x16::load_array_ref(simd, &hidden.0).bitcast();
        second
            .bitcast::<i16x32<S>>()
            .pairwise_dot_product(i16x32::load_array_ref(simd, &self.from_second))
            + hidden.pairwise_dot_product(i16x32::load_array_ref(simd, &self.from_hidden))
    }
}

/// A snake's hidden layer, two units to a number.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct Hidden([u32; HIDDEN / 2]);

impl Hidden {
    #[inline(always)]
    pub fn of<S: Simd>(own: &Sum<S>, rival: &Sum<S>) -> Self {
        Self(
            (own[0] + rival[1])
                .clamp(0, (HIDDEN_MAX as i16) << UNIT_BITS)
                .bitcast::<u32x16<S>>()
                .to_array(),
        )
    }
}
