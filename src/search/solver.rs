//! Moves a node's policies towards a logit equilibrium, and picks the next edge to search.
//!
//! One vector holds a number for every move of every seat, at lane `4 * move + seat`.
//! `docs/architecture.md` has the formula.

use super::habits::Habits;
use super::node::{ByMove, Header, Node, ONE, PRIOR_STEP, Packed, Prior};
use super::{Belief, Tuning};
use crate::eval::{Logits, Values, exp, vectorized};
use crate::game::SEATS;
use fearless_simd::{
    Level, f32x4, f32x16, i32x4, i32x16, mask16x16, mask32x16, prelude::*, u8x16, u16x16, u32x16,
    u64x2, u64x4,
};

/// No legal move's chance falls to zero, since its value is found by dividing by it.
const LEAST_CHANCE: f32 = 1.0 / ONE;
const MOST_STEPS: u32 = 6;
/// By lane, the bit of a header's `legal` that goes with it.
const LEGAL_BITS: [u32; 16] = [
    0x1, 0x10, 0x100, 0x1000, 0x2, 0x20, 0x200, 0x2000, 0x4, 0x40, 0x400, 0x4000, 0x8, 0x80, 0x800,
    0x8000,
];
const ILLEGAL: f32 = -1e9;

/// A number for each move and seat, at `4 * move + seat`.
pub(super) type MoveNumbers = [f32; 16];

/// How the seats choose their moves, for `P` seats.
#[derive(Clone, Copy)]
pub(super) struct Solver<const P: usize> {
    level: Level,
    tuning: Tuning,
    /// By seat, the weight of each style of play. Without it, all are equals.
    styles: Option<Styles>,
    /// In a duel, the lanes of the moves that may end in a draw, which is death to the cautious.
    pub drawing_lanes: u16,
    /// By seat, the share of its moves that are random.
    pub tremble: Option<Values>,
}

#[derive(Clone, Copy)]
struct Styles {
    /// The policies of the styles that do not look ahead, each times its weight.
    habitual: MoveNumbers,
    cautious: Values,
    equal: Values,
}

/// A solved node.
pub(super) struct Solution {
    pub policy: MoveNumbers,
    /// Each move's value against the other seats' policies.
    pub expected: MoveNumbers,
    /// Against the replies that hurt it most.
    pub worst: MoveNumbers,
    /// The blend of the expected and the worst that an equal follows.
    pub utility: MoveNumbers,
}

/// The edges of a new node that were left to the evaluation.
pub(super) struct Evaluated<'a> {
    /// Each one's index, and the points earned on the way to it.
    pub edges: &'a [(usize, Values)],
    /// The points still to come.
    pub expected: &'a [Values],
    /// Packed value for each point.
    pub scale: f32,
}

impl<const P: usize> Solver<P> {
    pub fn new(level: Level, tuning: Tuning, beliefs: &[Belief; SEATS]) -> Self {
        let styles = beliefs.iter().any(|&belief| belief != Belief::EQUAL).then(|| Styles {
            habitual: [0.0; 16],
            cautious: beliefs.map(|belief| belief.cautious),
            equal: beliefs.map(|belief| belief.equal),
        });
        Self { level, tuning, styles, drawing_lanes: 0, tremble: None }
    }

    /// Has the careless and the simple share of each seat play `node` by habit.
    pub fn follow(&mut self, habits: &Habits, beliefs: &[Belief; SEATS], node: Node<'_>) {
        let (Some(styles), policy) = (&mut self.styles, node.policy()) else { return };
        for (seat, belief) in beliefs.iter().enumerate() {
            let lanes = || (seat..16).step_by(4).filter(|&lane| policy[lane] > 0);
            for (habit, weight) in habits.0.iter().zip([belief.careless, belief.simple]) {
                let total: f32 = lanes().map(|lane| habit[lane]).sum();
                lanes().for_each(|lane| styles.habitual[lane] += weight * habit[lane] / total);
            }
        }
    }

    /// The form in which a node keeps `logits`: each seat's best is the top of the range.
    #[inline(never)]
    pub fn prior(&self, logits: &Logits) -> Prior {
        vectorized!(self.level, simd => {
            let logits = f32x16::from_slice(simd, logits.as_flattened());
            let steps = (logits - most(logits)) * (1.0 / PRIOR_STEP) + f32::from(u8::MAX);
            let (low, high) = narrow(steps.max(0.0)).split();
            low.narrow(high).to_array()
        })
    }

    /// Solves a new node from even policies, and returns its value.
    #[inline(never)]
    pub fn open(
        &self,
        node: Node<'_>,
        evaluated: &Evaluated<'_>,
        header: Header,
        guess: Packed,
        random: u64,
    ) -> Packed {
        vectorized!(self.level, simd => {
            for (&(index, earned), &expected) in evaluated.edges.iter().zip(evaluated.expected) {
                let points = f32x4::load_array(simd, earned) + f32x4::load_array(simd, expected);
                node.init_value(index, pack(points * evaluated.scale));
            }
            let mut policies = Policies::even(simd, self, node, header, guess);
            if P > 2 {
                policies.find_worst();
            }
            for step in 1..=self.tuning.first_steps as u32 {
                policies.weigh();
                policies.approach(policies.logit_response(), 1.0 / step as f32);
            }
            policies.store(random)
        })
    }

    /// Takes in more visits to the edge with these `lanes`, and returns the node's value. With no
    /// visits, it only draws the next edge again.
    #[inline(never)]
    pub fn update(&self, node: Node<'_>, lanes: u16, visits: u32, random: u64) -> Packed {
        vectorized!(self.level, simd => {
            let mut policies = Policies::load(simd, self, node);
            policies.update(lanes, visits);
            policies.store(random)
        })
    }

    /// Reads a node, and leaves it as it is.
    #[inline(never)]
    pub fn solution(&self, node: Node<'_>) -> Solution {
        vectorized!(self.level, simd => {
            let mut policies = Policies::load(simd, self, node);
            policies.find_worst();
            policies.weigh();
            let (policy, expected, worst) = (*policies.policy, *policies.expected, *policies.worst);
            Solution { policy, expected, worst, utility: *policies.utility() }
        })
    }
}

/// A node's policies, unpacked while the solver works on them.
struct Policies<'a, S: Simd, const P: usize> {
    simd: S,
    solver: &'a Solver<P>,
    node: Node<'a>,
    header: Header,
    legal: mask32x16<S>,
    policy: f32x16<S>,
    /// The net's part of each logit.
    prior: f32x16<S>,
    tried: u16x16<S>,
    expected: f32x16<S>,
    worst: f32x16<S>,
    sharpness: f32,
    /// By seat: near 0 or 1, small differences matter as much as large ones do in an even game.
    magnification: f32x16<S>,
}

impl<'a, S: Simd, const P: usize> Policies<'a, S, P> {
    #[inline(always)]
    fn load(simd: S, solver: &'a Solver<P>, node: Node<'a>) -> Self {
        let policy = widen(u16x16::load_array(simd, node.policy())) * LEAST_CHANCE;
        Self::with(solver, node, node.header(), policy, node.tried(), node.value())
    }

    #[inline(always)]
    fn even(simd: S, solver: &'a Solver<P>, node: Node<'a>, header: Header, guess: Packed) -> Self {
        let is_legal = (u32x16::load_array(simd, LEGAL_BITS) & u32::from(header.legal)).simd_gt(0);
        Self::with(solver, node, header, evenly(simd, is_legal), [0; 16], guess)
    }

    #[inline(always)]
    fn with(
        solver: &'a Solver<P>,
        node: Node<'a>,
        header: Header,
        policy: f32x16<S>,
        tried: ByMove,
        value: Packed,
    ) -> Self {
        let (simd, tuning) = (policy.simd, &solver.tuning);
        let value = unpack(simd, value) * LEAST_CHANCE;
        let least_variance = 0.25 / (tuning.magnification * tuning.magnification);
        let (low, high) = u8x16::load_array(simd, node.prior()).widen();
        Self {
            simd,
            solver,
            node,
            header,
            legal: policy.simd_gt(0.0),
            policy,
            prior: widen(low.combine(high)) * (PRIOR_STEP * tuning.prior),
            tried: u16x16::load_array(simd, tried),
            expected: policy,
            worst: policy,
            sharpness: tuning.sharpness * (1.0 + tuning.sharpening * rough_log2(header.visits)),
            magnification: f32x16::splat(simd, 0.5)
                / (value - value * value).max(least_variance).sqrt(),
        }
    }

    #[inline(always)]
    fn update(&mut self, lanes: u16, visits: u32) {
        let (simd, tuning) = (self.simd, &self.solver.tuning);
        let added = u16x16::splat(simd, visits.min(u16::MAX.into()) as u16);
        let chosen = mask16x16::from_bitmask(simd, lanes.into());
        self.tried = chosen.select(self.tried.saturating_add(added), self.tried);
        self.header.visits = self.header.visits.saturating_add(visits);
        let pace = (tuning.pace / (3.0 + self.header.visits as f32).sqrt()).max(tuning.least_pace);
        if P > 2 || self.solver.styles.is_some() {
            self.find_worst();
        }
        self.weigh();
        let (mut equal, mut others) = (f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
        if let Some(styles) = &self.solver.styles {
            equal = by_seat(simd, styles.equal);
            others = self.softmax(self.worst * self.magnification * self.sharpness)
                * by_seat(simd, styles.cautious)
                + f32x16::load_array(simd, styles.habitual);
        }
        // Visits that came at once still move the policy as far, in a few steps.
        for step in 0..visits.bit_width().min(MOST_STEPS) {
            if step > 0 {
                self.weigh();
            }
            self.approach(self.logit_response() * equal + others, pace);
        }
    }

    #[inline(always)]
    fn approach(&mut self, mut target: f32x16<S>, pace: f32) {
        if let Some(tremble) = self.solver.tremble {
            target += (evenly(self.simd, self.legal) - target) * by_seat(self.simd, tremble);
        }
        let policy = (self.policy + (target - self.policy) * pace).max(LEAST_CHANCE);
        self.policy = self.legal.select(policy, f32x16::splat(self.simd, 0.0));
    }

    /// Finds each move's expected value under the present policies.
    #[inline(always)]
    fn weigh(&mut self) {
        let (simd, chances) = (self.simd, self.policy.to_array());
        let mut weighted = f32x16::splat(simd, 0.0);
        for (value, edge) in self.node.edges() {
            let mut chance = LEAST_CHANCE;
            for seat in 0..P {
                chance *= chances[4 * edge.move_of(seat) as usize + seat];
            }
            weighted = mask32x16::from_bitmask(simd, edge.lanes.into())
                .select(weighted + unpack(simd, value) * chance, weighted);
        }
        self.expected = weighted * (f32x16::splat(simd, 1.0) / self.policy.max(LEAST_CHANCE));
    }

    #[inline(always)]
    fn find_worst(&mut self) {
        let simd = self.simd;
        let mut least = u16x16::splat(simd, u16::MAX);
        for (value, edge) in self.node.edges() {
            let value = u64x4::splat(simd, bytemuck::cast(value)).bitcast::<u16x16<S>>();
            least =
                mask16x16::from_bitmask(simd, edge.lanes.into()).select(least.min(value), least);
        }
        self.worst = widen(least) * LEAST_CHANCE;
        if P == 2 {
            self.worst = mask32x16::from_bitmask(simd, self.solver.drawing_lanes.into())
                .select(f32x16::splat(simd, 0.0), self.worst);
        }
    }

    /// Among three or more, two equal snakes that want one cell play chicken, which has an
    /// equilibrium for each to win. Minding the worst case leaves only the one in which both swerve.
    #[inline(always)]
    fn utility(&self) -> f32x16<S> {
        if P == 2 {
            self.expected
        } else {
            self.expected + (self.worst - self.expected) * self.solver.tuning.risk_aversion
        }
    }

    #[inline(always)]
    fn logit_response(&self) -> f32x16<S> {
        self.softmax(self.utility() * self.magnification * self.sharpness + self.prior)
    }

    #[inline(always)]
    fn softmax(&self, logits: f32x16<S>) -> f32x16<S> {
        let logits = self.legal.select(logits, f32x16::splat(self.simd, ILLEGAL));
        let weights = exp(logits - most(logits));
        weights / total(weights)
    }

    #[inline(always)]
    fn value(&self) -> f32x4<S> {
        total(self.policy * self.expected).split().0.split().0
    }

    /// Draws the next edge, stores the node, and returns its value.
    #[inline(always)]
    fn store(self, random: u64) -> Packed {
        let (simd, tuning) = (self.simd, &self.solver.tuning);
        let bonus = tuning.exploration * rough_log2(self.header.visits.saturating_add(1)).sqrt();
        let mut novelty = f32x16::splat(simd, bonus) / (widen(self.tried) + 1.0).sqrt();
        let following = if P == 2 { tuning.duel_following } else { tuning.crowd_following };
        let all_curious = f32x16::splat(simd, 1.0 - following);
        // Only the policy knows the moves that are played by another style, or at random.
        let equal = self.solver.styles.as_ref().map_or([1.0; SEATS], |styles| styles.equal);
        let tremble = self.solver.tremble.unwrap_or_default();
        let mut curiosity = all_curious * by_seat(simd, equal);
        curiosity -= curiosity * by_seat(simd, tremble);
        if P > 2 {
            let seats = u64::from(self.header.flags / Header::DISTANT);
            let distant = mask32x16::from_bitmask(simd, seats * 0x1111);
            novelty = distant.select(f32x16::splat(simd, 0.0), novelty);
            curiosity = distant.select(all_curious, curiosity);
        }
        let hopes = (self.utility() * self.magnification + novelty) * self.sharpness + self.prior;
        let mix = self.policy + (self.softmax(hopes) - self.policy) * curiosity;
        // Running sums over the moves; a seat's move is the count of those below its draw.
        let running = mix + mix.shift_elements_right::<4>(0.0);
        let running = running + running.shift_elements_right::<8>(0.0);
        let passed =
            running.simd_lt(unpack(simd, bytemuck::cast(random)) * (1.0 / ONE)) & self.legal;
        let passed = passed.to_bitmask() as u16;
        let mut next = 0;
        for seat in (0..P).rev() {
            let choices = (self.header.legal >> (4 * seat) & 15).count_ones();
            next = next * choices + (passed >> seat & 0x1111).count_ones().min(choices - 1);
        }
        self.node.set_policy_and_tried(narrow(self.policy * ONE).to_array(), self.tried.to_array());
        self.node.set_header(Header {
            next: next as u8,
            flags: self.header.flags & !Header::TAKEN,
            ..self.header
        });
        let value = pack(self.value() * ONE);
        self.node.set_value(value);
        value
    }
}

/// Packs a value that is already scaled to [`ONE`].
#[inline(always)]
fn pack<S: Simd>(points: f32x4<S>) -> Packed {
    let whole = points.min(ONE).to_int::<i32x4<S>>().cast_unsigned();
    bytemuck::cast(whole.narrow(whole).bitcast::<u64x2<S>>()[0])
}

/// Each seat's value, still scaled to [`ONE`], repeated for every move.
#[inline(always)]
fn unpack<S: Simd>(simd: S, value: Packed) -> f32x16<S> {
    widen(u64x4::splat(simd, bytemuck::cast(value)).bitcast())
}

#[inline(always)]
fn by_seat<S: Simd>(simd: S, numbers: Values) -> f32x16<S> {
    f32x16::block_splat(f32x4::load_array(simd, numbers))
}

/// The policy that plays all `legal` moves alike.
#[inline(always)]
fn evenly<S: Simd>(simd: S, legal: mask32x16<S>) -> f32x16<S> {
    let one_each = legal.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
    one_each / total(one_each).max(1.0)
}

/// Each seat's sum over its moves, repeated for every move.
#[inline(always)]
fn total<S: Simd>(numbers: f32x16<S>) -> f32x16<S> {
    let pairs = numbers + numbers.rotate_elements_left::<4>();
    pairs + pairs.rotate_elements_left::<8>()
}

/// Each seat's greatest number, repeated for every move.
#[inline(always)]
fn most<S: Simd>(numbers: f32x16<S>) -> f32x16<S> {
    let pairs = numbers.max(numbers.rotate_elements_left::<4>());
    pairs.max(pairs.rotate_elements_left::<8>())
}

#[inline(always)]
fn widen<S: Simd>(numbers: u16x16<S>) -> f32x16<S> {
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
