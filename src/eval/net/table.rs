//! One family's weights laid out for vectors, and inference in integers.
//!
//! A snake's rows are summed. The first half of that sum, plus the second half of its nearest
//! rival's or of all its rivals', gives the hidden layer. That feeds a second layer, and both feed
//! one logit. The policy head reads the first half of the sum of a move's own rows.

use super::rows::{Halves, Rows, Vector};
use super::weights::{HIDDEN_MAX, SECOND_MAX, UNIT_BITS, WEIGHT_BITS, Weights};
use super::{BLOCK, Shape};
use crate::eval::features::{Buckets, MoveInputs};
use crate::eval::fill::{CHUNK, Child, Column};
use crate::eval::{Feature, NO_CHANCE, Values};
use crate::game::{SEATS, ones};
use bytemuck::Zeroable;
use fearless_simd::{i16x32, i32x16, prelude::*, u32x16};

const LOGIT_UNIT: f32 = 1.0 / (1 << (UNIT_BITS + WEIGHT_BITS)) as f32;

pub(crate) struct Table {
    pub shape: Shape,
    first_rows: [Option<u16>; Feature::COUNT],
    /// The features of the position, with their first rows.
    position_features: Vec<(Feature, i16)>,
    blocks: Vec<Block>,
    second_blocks: Vec<SecondBlock>,
}

struct Block {
    rows: Rows,
    sees_all_rivals: bool,
    from_hidden: Vector,
    policy_bias: Vector,
    to_policy: Vector,
}

/// Each vector holds two numbers for each second unit, as a pairwise product needs.
struct SecondBlock {
    /// By pair of hidden units.
    weights: Vec<Vector>,
    bias: Vector,
    from_second: Vector,
}

/// The numbers of one batch on their way through one table.
#[derive(Clone, Default)]
pub(in crate::eval) struct Activations {
    /// By block, seat and move.
    move_sums: Vec<[[Halves; 4]; SEATS]>,
    rows: Vec<Column>,
    /// By child of a chunk and seat: the sum of its rows in the block at hand.
    sums: Vec<[Halves; SEATS]>,
    /// By child of a chunk, seat and block.
    hidden: Vec<Vector>,
}

impl Table {
    pub fn of(weights: &Weights<i16>) -> Self {
        let (shape, (rows, layers)) = (weights.shape.clone(), weights.parts());
        let (widths, at) = (shape.widths, shape.widths.layers());
        let block = |first: usize| {
            let part =
                |numbers: &[i16], start: usize| Vector::of(|unit| numbers[start + first + unit]);
            let halves = |row| [part(row, 0), part(row, widths.hidden())];
            let rows: Vec<_> = rows.chunks(widths.row()).map(halves).collect();
            Block {
                rows: Rows::of(&rows, shape.rounded),
                sees_all_rivals: first >= widths.nearest,
                from_hidden: part(layers, at.from_hidden.start),
                policy_bias: part(layers, at.policy_bias.start),
                to_policy: part(layers, at.to_policy.start),
            }
        };
        let second_block = |first: usize| {
            let spaced = |start: usize| {
                Vector::of(
                    |index| if index % 2 == 0 { layers[start + first + index / 2] } else { 0 },
                )
            };
            let pair = |pair: usize| {
                Vector::of(|index| {
                    layers[at.second.start
                        + (2 * pair + index % 2) * widths.second
                        + first
                        + index / 2]
                })
            };
            SecondBlock {
                weights: (0..widths.hidden() / 2).map(pair).collect(),
                bias: spaced(at.second_bias.start),
                from_second: spaced(at.from_second.start),
            }
        };
        let first_rows = shape.first_rows();
        let of_position = shape.features.iter().filter(|feature| !feature.is_of_move());
        Self {
            position_features: of_position
                .filter_map(|&feature| Some((feature, first_rows[feature as usize]? as i16)))
                .collect(),
            blocks: (0..widths.hidden()).step_by(BLOCK).map(block).collect(),
            second_blocks: (0..widths.second).step_by(BLOCK / 2).map(second_block).collect(),
            first_rows,
            shape,
        }
    }

    /// Whether it reads any feature of a move, and so has a policy.
    pub fn reads_moves(&self) -> bool {
        self.position_features.len() < self.shape.features.len()
    }

    pub(in crate::eval) fn activations(&self) -> Activations {
        Activations {
            move_sums: bytemuck::zeroed_vec(self.blocks.len()),
            rows: bytemuck::zeroed_vec(self.position_features.len()),
            sums: bytemuck::zeroed_vec(CHUNK),
            hidden: bytemuck::zeroed_vec(CHUNK * SEATS * self.blocks.len()),
        }
    }

    /// Sums the rows of one seat's move, for every child that it leads to.
    #[inline(always)]
    pub(in crate::eval) fn sum_move<S: Simd>(
        &self,
        simd: S,
        inputs: &MoveInputs,
        seat: usize,
        direction: usize,
        out: &mut Activations,
    ) {
        let rows = inputs.as_slice().iter();
        let rows =
            rows.filter_map(|&(feature, bucket)| Some(self.first_rows[feature as usize]? + bucket));
        for (block, sums) in self.blocks.iter().zip(&mut out.move_sums) {
            sums[seat][direction] = block.rows.sum(simd, rows.clone(), &Halves::zeroed());
        }
    }

    /// The policy's logit for a move that has been summed.
    #[inline(always)]
    pub(in crate::eval) fn policy_logit<S: Simd>(
        &self,
        simd: S,
        seat: usize,
        direction: usize,
        activations: &Activations,
    ) -> f32 {
        let mut terms = i32x16::splat(simd, 0);
        for (block, sums) in self.blocks.iter().zip(&activations.move_sums) {
            let hidden =
                clipped(sums[seat][direction][0].load(simd) + block.policy_bias.load(simd));
            terms += hidden.pairwise_dot_product(block.to_policy.load(simd));
        }
        terms.reduce_sum() as f32 * LOGIT_UNIT
    }

    /// Writes each seat's logit for those children of a chunk that `picked` has a bit for.
    #[inline(always)]
    pub(in crate::eval) fn infer<S: Simd>(
        &self,
        simd: S,
        buckets: &Buckets,
        children: &[Child],
        picked: u8,
        work: &mut Activations,
        logits: &mut [Values],
    ) {
        for (rows, &(feature, first)) in work.rows.iter_mut().zip(&self.position_features) {
            *rows = *(i16x32::load_array_ref(simd, &buckets.by_feature[feature as usize]) + first);
        }
        for index in 0..self.blocks.len() {
            self.sum_rows(simd, index, children, picked, work);
            for lane in ones(picked) {
                self.hidden_layer(simd, index, lane, children[lane], &buckets.nearest, work);
            }
        }
        let blocks = self.blocks.len();
        for lane in ones(picked) {
            logits[lane] = [NO_CHANCE; SEATS];
            for seat in ones(children[lane].alive) {
                logits[lane][seat % SEATS] =
                    self.logit(simd, &work.hidden[(lane * SEATS + seat) * blocks..][..blocks]);
            }
        }
    }

    /// Goes seat by seat: a snake has much the same rows in every child, so they stay in the cache.
    #[inline(always)]
    fn sum_rows<S: Simd>(
        &self,
        simd: S,
        block: usize,
        children: &[Child],
        picked: u8,
        work: &mut Activations,
    ) {
        for (seat, move_sums) in work.move_sums[block].iter().enumerate() {
            for lane in ones(picked).filter(|&lane| children[lane].alive >> seat & 1 == 1) {
                let of_move = &move_sums[usize::from(children[lane].moves >> (2 * seat) & 3)];
                let column = lane % CHUNK * SEATS + seat;
                let rows = work.rows.iter().map(|rows| rows[column] as u16);
                work.sums[lane][seat] = self.blocks[block].rows.sum(simd, rows, of_move);
            }
        }
    }

    #[inline(always)]
    fn hidden_layer<S: Simd>(
        &self,
        simd: S,
        block: usize,
        lane: usize,
        child: Child,
        nearest: &Column,
        work: &mut Activations,
    ) {
        let (sums, first) = (&work.sums[lane], lane % CHUNK * SEATS);
        for seat in ones(child.alive).map(|seat| seat % SEATS) {
            let mut sum = sums[seat][0].load(simd);
            if self.blocks[block].sees_all_rivals {
                for rival in ones(child.alive & !(1 << seat)) {
                    sum += sums[rival % SEATS][1].load(simd);
                }
            } else {
                sum += sums[(seat + nearest[first + seat] as usize) % SEATS][1].load(simd);
            }
            work.hidden[(first + seat) * self.blocks.len() + block] = Vector(*clipped(sum));
        }
    }

    #[inline(always)]
    fn logit<S: Simd>(&self, simd: S, hidden: &[Vector]) -> f32 {
        let mut terms = i32x16::splat(simd, 0);
        for (block, hidden) in self.blocks.iter().zip(hidden) {
            terms += hidden.load(simd).pairwise_dot_product(block.from_hidden.load(simd));
        }
        for block in &self.second_blocks {
            let mut sums = [i32x16::splat(simd, 0); 2];
            for (hidden, weights) in hidden.iter().zip(block.weights.as_chunks::<{ BLOCK / 2 }>().0)
            {
                let pairs = hidden.0.as_chunks::<2>().0.as_chunks::<2>().0;
                for (pairs, weights) in pairs.iter().zip(weights.as_chunks::<2>().0) {
                    for ((sum, pair), weights) in sums.iter_mut().zip(pairs).zip(weights) {
                        let pair: i16x32<S> = u32x16::splat(simd, bytemuck::cast(*pair)).bitcast();
                        *sum += pair.pairwise_dot_product(weights.load(simd));
                    }
                }
            }
            let second = ((sums[0] + sums[1]) >> WEIGHT_BITS)
                + block.bias.load(simd).pairwise_widening_add();
            let second = second.clamp(0, (SECOND_MAX as i32) << UNIT_BITS);
            terms +=
                second.bitcast::<i16x32<S>>().pairwise_dot_product(block.from_second.load(simd));
        }
        terms.reduce_sum() as f32 * LOGIT_UNIT
    }
}

#[inline(always)]
fn clipped<S: Simd>(sum: i16x32<S>) -> i16x32<S> {
    sum.clamp(0, (HIDDEN_MAX as i16) << UNIT_BITS)
}
