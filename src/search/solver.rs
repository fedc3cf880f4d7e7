//! Moves a node's policies towards a smoothed equilibrium, and picks the next child to search.
//!
//! One vector holds a number for every move of every seat, at lane `4 * move + seat`.

use super::Tuning;
use super::tree::{ByMove, Header, Node, Packed};
use crate::eval::exp;
use fearless_simd::{
    f32x4, f32x16, i32x4, i32x16, mask16x16, mask32x16, prelude::*, u16x16, u32x16, u64x2, u64x4,
};

/// The packed form of 1.
pub(super) const ONE: f32 = u16::MAX as f32;
/// No legal move's chance falls to zero, since its value is found by dividing by it.
const LEAST_CHANCE: f32 = 1.0 / ONE;
const MOST_STEPS: u32 = 6;
const ILLEGAL: f32 = -1e9;

/// A node's policies, unpacked while the solver works on them.
pub(super) struct Solver<'a, S: Simd, const P: usize> {
    simd: S,
    node: Node<'a>,
    tuning: &'a Tuning,
    header: Header,
    legal: mask32x16<S>,
    pub policy: f32x16<S>,
    tried: u16x16<S>,
    /// Each move's value against the other seats' policies.
    pub worth: f32x16<S>,
    sharpness: f32x16<S>,
    /// By seat: near 0 or 1, small differences matter as much as large ones do in an even game.
    sharpness_by_seat: f32x16<S>,
}

impl<'a, S: Simd, const P: usize> Solver<'a, S, P> {
    #[inline(always)]
    pub fn load(simd: S, node: Node<'a>, tuning: &'a Tuning) -> Self {
        let policy = widen(simd, u16x16::load_array(simd, node.policy())) * LEAST_CHANCE;
        Self::with(simd, node, tuning, node.header(), policy, node.tried(), node.value())
    }

    /// Solves a new node from even policies.
    #[inline(always)]
    pub fn fresh(
        simd: S,
        node: Node<'a>,
        tuning: &'a Tuning,
        legal: u16,
        lanes: u16,
        guess: Packed,
    ) -> Self {
        let one_each = mask32x16::from_bitmask(simd, lanes.into())
            .select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
        let header = Header { visits: 1, legal, next: 0, taken: 0 };
        let mut solver = Self::with(
            simd,
            node,
            tuning,
            header,
            one_each / total(one_each).max(1.0),
            [0; 16],
            guess,
        );
        for step in 1..=tuning.first_steps as u32 {
            solver.improve(1.0 / step as f32);
        }
        solver
    }

    #[inline(always)]
    fn with(
        simd: S,
        node: Node<'a>,
        tuning: &'a Tuning,
        header: Header,
        policy: f32x16<S>,
        tried: ByMove,
        value: Packed,
    ) -> Self {
        let sharpness = tuning.sharpness * (1.0 + tuning.sharpening * rough_log2(header.visits));
        let (legal, tried) = (policy.simd_gt(0.0), u16x16::load_array(simd, tried));
        let rivals = tuning.predictability;
        let sharpness =
            f32x16::block_splat(f32x4::load_array(simd, [1.0, rivals, rivals, rivals])) * sharpness;
        let value = unpack(simd, value) * LEAST_CHANCE;
        let least_variance = 0.25 / (tuning.magnification * tuning.magnification);
        let sharpness_by_seat =
            sharpness * 0.5 / (value - value * value).max(least_variance).sqrt();
        Self {
            simd,
            node,
            tuning,
            header,
            legal,
            policy,
            tried,
            worth: policy,
            sharpness,
            sharpness_by_seat,
        }
    }

    /// Takes in `visits` more visits to the child with these `lanes`.
    #[inline(always)]
    pub fn update(&mut self, lanes: u16, visits: u32) {
        let simd = self.simd;
        let added = u16x16::splat(simd, visits.min(u16::MAX.into()) as u16);
        let chosen = mask16x16::from_bitmask(simd, lanes.into());
        self.tried = chosen.select(self.tried.saturating_add(added), self.tried);
        self.header.visits = self.header.visits.saturating_add(visits);
        let pace = (self.tuning.pace / (3.0 + self.header.visits as f32).sqrt())
            .max(self.tuning.least_pace);
        // Visits that came at once still move the policy as far, in a few steps.
        let steps = (visits.max(1).ilog2() + 1).min(MOST_STEPS);
        for _ in 0..steps {
            self.improve(pace);
        }
    }

    /// One step of each policy towards the softmax of its moves' worth.
    #[inline(always)]
    fn improve(&mut self, pace: f32) {
        self.weigh();
        let target = self.softmax(self.worth * self.sharpness_by_seat);
        let policy = (self.policy + (target - self.policy) * pace).max(LEAST_CHANCE);
        self.policy = self.legal.select(policy, f32x16::splat(self.simd, 0.0));
    }

    /// Finds each move's worth under the present policies.
    #[inline(always)]
    pub fn weigh(&mut self) {
        let (simd, chances) = (self.simd, self.policy.to_array());
        let mut weighted = f32x16::splat(simd, 0.0);
        for (value, link) in self.node.children() {
            let mut chance = LEAST_CHANCE;
            for seat in 0..P {
                chance *= chances[4 * link.move_of(seat) as usize + seat];
            }
            let value = unpack(simd, value);
            weighted = mask32x16::from_bitmask(simd, link.lanes.into())
                .select(weighted + value * chance, weighted);
        }
        self.worth = weighted * (f32x16::splat(simd, 1.0) / self.policy.max(LEAST_CHANCE));
    }

    #[inline(always)]
    fn softmax(&self, logits: f32x16<S>) -> f32x16<S> {
        let logits = self.legal.select(logits, f32x16::splat(self.simd, ILLEGAL));
        let most = logits.max(logits.rotate_elements_left::<4>());
        let weights = exp(logits - most.max(most.rotate_elements_left::<8>()));
        weights / total(weights)
    }

    /// Samples the next child, stores the node, and returns its value.
    #[inline(always)]
    pub fn finish(mut self, random: u64) -> Packed {
        let simd = self.simd;
        let bonus =
            self.tuning.exploration * rough_log2(self.header.visits.saturating_add(1)).sqrt();
        let novelty = self.sharpness * bonus / (widen(simd, self.tried) + 1.0).sqrt();
        let mix = self.softmax(self.worth * self.sharpness_by_seat + novelty) + self.policy;
        // Running sums over the moves; a seat's move is the count of those below its draw.
        let running = mix + mix.shift_elements_right::<4>(0.0);
        let running = running + running.shift_elements_right::<8>(0.0);
        let passed =
            running.simd_lt(unpack(simd, bytemuck::cast(random)) * (2.0 / ONE)) & self.legal;
        let passed = passed.to_bitmask() as u16;
        let mut next = 0;
        for seat in (0..P).rev() {
            let choices = (self.header.legal >> (4 * seat) & 15).count_ones();
            next = next * choices + (passed >> seat & 0x1111).count_ones().min(choices - 1);
        }
        self.header = Header { next: next as u8, taken: 0, ..self.header };
        self.node.set_policy_and_tried(narrow(self.policy * ONE).to_array(), self.tried.to_array());
        self.node.set_header(self.header);
        let value = pack(total(self.policy * self.worth).split().0.split().0 * ONE);
        self.node.set_own_value(value);
        value
    }
}

/// Packs a value that is already scaled to [`ONE`].
#[inline(always)]
pub(super) fn pack<S: Simd>(points: f32x4<S>) -> Packed {
    let whole = points.min(ONE).to_int::<i32x4<S>>().cast_unsigned();
    bytemuck::cast(whole.narrow(whole).bitcast::<u64x2<S>>()[0])
}

/// Each seat's value, still scaled to [`ONE`], repeated for every move.
#[inline(always)]
fn unpack<S: Simd>(simd: S, value: Packed) -> f32x16<S> {
    widen(simd, u64x4::splat(simd, bytemuck::cast(value)).bitcast())
}

/// Each seat's sum over its moves, repeated for every move.
#[inline(always)]
fn total<S: Simd>(numbers: f32x16<S>) -> f32x16<S> {
    let pairs = numbers + numbers.rotate_elements_left::<4>();
    pairs + pairs.rotate_elements_left::<8>()
}

#[inline(always)]
fn widen<S: Simd>(_: S, numbers: u16x16<S>) -> f32x16<S> {
    let (low, high) = numbers.widen();
    low.combine(high).cast_signed().to_float()
}

#[inline(always)]
fn narrow<S: Simd>(numbers: f32x16<S>) -> u16x16<S> {
    let whole: u32x16<S> = (numbers + 0.5).min(ONE).to_int::<i32x16<S>>().cast_unsigned();
    let (low, high) = whole.split();
    low.narrow(high)
}

/// Within 0.09 of the logarithm, read off a float's bits, so that it is the same on every CPU.
#[inline(always)]
fn rough_log2(count: u32) -> f32 {
    ((count.max(1) as f32).to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32
}
