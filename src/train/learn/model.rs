//! The net in floating point: the loss of one sample, and its gradient.

use super::samples::Sample;
use crate::eval::{
    HIDDEN_MAX, Layers, MOST_UNITS, SECOND_MAX, SnakeInputs, Values, Weights, Widths,
};
use crate::game::SEATS;
use fearless_simd::{f32x16, prelude::*};

/// How much the policy's loss counts beside the value's, whose errors are far smaller.
const POLICY_WEIGHT: f32 = 0.1;

type Units = [f32; MOST_UNITS];

/// Sums over samples.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    /// What is minimised: the pairs' cross-entropy, and a share of the policy's.
    pub loss: f64,
    /// Of each survivor's share of points.
    pub squared_error: f64,
    pub survivors: u64,
    pub policy_loss: f64,
    /// Snakes that had a choice of moves.
    pub choices: u64,
}

pub(super) struct Model<'a, S: Simd> {
    simd: S,
    widths: Widths,
    at: Layers,
    rows: &'a [f32],
    layers: &'a [f32],
    /// By seat: the sum of its rows; on the way back, that sum's gradient.
    sums: [[f32; 2 * MOST_UNITS]; SEATS],
    hidden: [Units; SEATS],
    second: [Units; SEATS],
}

impl<'a, S: Simd> Model<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, weights: &'a Weights<f32>) -> Self {
        let ((rows, layers), widths) = (weights.parts(), weights.shape.widths);
        let (sums, hidden, second) = bytemuck::Zeroable::zeroed();
        Self { simd, widths, at: widths.layers(), rows, layers, sums, hidden, second }
    }

    /// Adds the sample to `totals`, and its gradient to `gradient` if there is one.
    #[inline(always)]
    pub fn take(
        &mut self,
        sample: &Sample,
        totals: &mut Totals,
        mut gradient: Option<&mut Weights<f32>>,
    ) {
        let logits = self.forward(sample);
        let (mut errors, survivors) = ([0.0; SEATS], survivors(sample).count());
        for (seat, _) in self::survivors(sample) {
            errors[seat] -= sample.points[seat];
            totals.loss -= f64::from(sample.points[seat] * logits[seat]);
            for (rival, _) in self::survivors(sample).filter(|&(rival, _)| rival > seat) {
                let odds_against = (logits[rival] - logits[seat]).min(30.0).exp();
                errors[seat] += 1.0 / (1.0 + odds_against);
                errors[rival] += odds_against / (1.0 + odds_against);
                totals.loss += f64::from(logits[seat] + odds_against.ln_1p());
            }
            totals.squared_error += f64::from(errors[seat] / (survivors - 1) as f32).powi(2);
            totals.survivors += 1;
        }
        if let Some(gradient) = &mut gradient {
            self.backward(sample, &errors, gradient);
        }
        for (snake, policy) in sample.snakes.iter().zip(sample.policies.iter().flatten()) {
            self.take_policy(snake, policy, totals, gradient.as_deref_mut());
        }
    }

    /// Each survivor's logit.
    #[inline(always)]
    pub fn forward(&mut self, sample: &Sample) -> Values {
        let (simd, Widths { nearest, second: seconds, .. }, hiddens) =
            (self.simd, self.widths, self.widths.hidden());
        for (seat, snake) in survivors(sample) {
            let sum = &mut self.sums[seat][..2 * hiddens];
            sum.fill(0.0);
            for rows in rows_of(snake) {
                gather(simd, sum, self.rows, 2 * hiddens, rows);
            }
        }
        let mut logits = [0.0; SEATS];
        for (seat, snake) in survivors(sample) {
            let (hidden, second) =
                (&mut self.hidden[seat][..hiddens], &mut self.second[seat][..seconds]);
            hidden.copy_from_slice(&self.sums[seat][..hiddens]);
            add(
                simd,
                &mut hidden[..nearest],
                &self.sums[usize::from(snake.nearest)][hiddens..],
                1.0,
            );
            for (rival, _) in survivors(sample).filter(|&(rival, _)| rival != seat) {
                add(simd, &mut hidden[nearest..], &self.sums[rival][hiddens + nearest..], 1.0);
            }
            clip(simd, hidden, HIDDEN_MAX);
            for (first, second) in (0..).step_by(16).zip(second.as_chunks_mut::<16>().0) {
                let mut sums = [
                    f32x16::from_slice(
                        simd,
                        &self.layers[self.at.second_bias.start + first..][..16],
                    ),
                    f32x16::splat(simd, 0.0),
                ];
                let weights = self.layers[self.at.second.clone()].chunks_exact(2 * seconds);
                for (pair, weights) in hidden.as_chunks::<2>().0.iter().zip(weights) {
                    sums[0] += f32x16::from_slice(simd, &weights[first..][..16]) * pair[0];
                    sums[1] +=
                        f32x16::from_slice(simd, &weights[seconds + first..][..16]) * pair[1];
                }
                (sums[0] + sums[1]).clamp(0.0, SECOND_MAX).store_slice(second);
            }
            logits[seat] = dot(simd, second, &self.layers[self.at.from_second.clone()])
                + dot(simd, hidden, &self.layers[self.at.from_hidden.clone()]);
        }
        logits
    }

    #[inline(always)]
    fn backward(&mut self, sample: &Sample, errors: &Values, gradient: &mut Weights<f32>) {
        let (simd, at, Widths { nearest, second: seconds, .. }, hiddens) =
            (self.simd, &self.at, self.widths, self.widths.hidden());
        let (to_rows, to_layers) = gradient.numbers.split_at_mut(self.rows.len());
        self.sums.iter_mut().for_each(|sum| sum[..2 * hiddens].fill(0.0));
        let (mut to_second, mut to_hidden) = ([0.0; MOST_UNITS], [0.0; MOST_UNITS]);
        for (seat, snake) in survivors(sample) {
            let (hidden, second, error) =
                (&self.hidden[seat][..hiddens], &self.second[seat][..seconds], errors[seat]);
            let (to_second, to_hidden) = (&mut to_second[..seconds], &mut to_hidden[..hiddens]);
            add(simd, &mut to_layers[at.from_second.clone()], second, error);
            add(simd, &mut to_layers[at.from_hidden.clone()], hidden, error);
            through(
                simd,
                to_second,
                second,
                SECOND_MAX,
                &self.layers[at.from_second.clone()],
                error,
            );
            add(simd, &mut to_layers[at.second_bias.clone()], to_second, 1.0);
            to_hidden.fill(0.0);
            for unit in active(simd, hidden) {
                let first = at.second.start + unit * seconds;
                add(simd, &mut to_layers[first..], to_second, hidden[unit]);
                let change = error * self.layers[at.from_hidden.start + unit]
                    + dot(simd, to_second, &self.layers[first..]);
                to_hidden[unit] = if hidden[unit] < HIDDEN_MAX { change } else { 0.0 };
            }
            add(simd, &mut self.sums[seat], to_hidden, 1.0);
            add(
                simd,
                &mut self.sums[usize::from(snake.nearest)][hiddens..],
                &to_hidden[..nearest],
                1.0,
            );
            for (rival, _) in survivors(sample).filter(|&(rival, _)| rival != seat) {
                add(simd, &mut self.sums[rival][hiddens + nearest..], &to_hidden[nearest..], 1.0);
            }
        }
        for (seat, snake) in survivors(sample) {
            for rows in rows_of(snake) {
                scatter(simd, to_rows, 2 * hiddens, rows, &self.sums[seat][..2 * hiddens]);
            }
        }
    }

    /// Each listed move's logit, leaving its hidden units in `self.hidden`.
    #[inline(always)]
    pub fn policy_logits(&mut self, snake: &SnakeInputs) -> [Option<f32>; 4] {
        let (simd, hiddens, mut logits) = (self.simd, self.widths.hidden(), [None; 4]);
        for ((rows, hidden), logit) in snake.moves.iter().zip(&mut self.hidden).zip(&mut logits) {
            let (Some(rows), hidden) = (rows, &mut hidden[..hiddens]) else { continue };
            hidden.copy_from_slice(&self.layers[self.at.policy_bias.clone()]);
            gather(simd, hidden, self.rows, 2 * hiddens, rows.as_slice());
            clip(simd, hidden, HIDDEN_MAX);
            *logit = Some(dot(simd, hidden, &self.layers[self.at.to_policy.clone()]));
        }
        logits
    }

    #[inline(always)]
    fn take_policy(
        &mut self,
        snake: &SnakeInputs,
        policy: &[u8; 4],
        totals: &mut Totals,
        mut gradient: Option<&mut Weights<f32>>,
    ) {
        let listed = || {
            (0..4).filter(|&direction| {
                snake.moves[direction].is_some_and(|rows| !rows.as_slice().is_empty())
            })
        };
        let total: f32 = listed().map(|direction| f32::from(policy[direction])).sum();
        if listed().count() < 2 || total == 0.0 {
            return;
        }
        let (simd, hiddens, logits) = (
            self.simd,
            self.widths.hidden(),
            self.policy_logits(snake).map(Option::unwrap_or_default),
        );
        let most = listed().map(|direction| logits[direction]).fold(f32::MIN, f32::max);
        let log_total =
            most + listed().map(|direction| (logits[direction] - most).exp()).sum::<f32>().ln();
        totals.choices += 1;
        for direction in listed() {
            let (target, log_chance) =
                (f32::from(policy[direction]) / total, logits[direction] - log_total);
            totals.policy_loss -= f64::from(target * log_chance);
            totals.loss -= f64::from(POLICY_WEIGHT * target * log_chance);
            let (Some(gradient), Some(rows)) = (&mut gradient, &snake.moves[direction]) else {
                continue;
            };
            let (to_rows, to_layers) = gradient.numbers.split_at_mut(self.rows.len());
            let (error, hidden, to_hidden) = (
                POLICY_WEIGHT * (log_chance.exp() - target),
                &self.hidden[direction][..hiddens],
                &mut self.second[0][..hiddens],
            );
            add(simd, &mut to_layers[self.at.to_policy.clone()], hidden, error);
            through(
                simd,
                to_hidden,
                hidden,
                HIDDEN_MAX,
                &self.layers[self.at.to_policy.clone()],
                error,
            );
            add(simd, &mut to_layers[self.at.policy_bias.clone()], to_hidden, 1.0);
            scatter(simd, to_rows, 2 * hiddens, rows.as_slice(), to_hidden);
        }
    }
}

#[inline(always)]
fn survivors(sample: &Sample) -> impl Iterator<Item = (usize, &SnakeInputs)> {
    sample.snakes.iter().enumerate().filter(|(_, snake)| snake.position.is_some())
}

/// The rows of a survivor's position, and of the move that it played.
#[inline(always)]
fn rows_of(snake: &SnakeInputs) -> [&[u16]; 2] {
    [
        snake.position.as_ref().map_or(&[], |rows| rows.as_slice()),
        snake.moves[snake.played as usize].as_ref().map_or(&[], |rows| rows.as_slice()),
    ]
}

/// Adds the first part of each listed row of `width` to `sum`.
#[inline(always)]
fn gather<S: Simd>(simd: S, sum: &mut [f32], rows: &[f32], width: usize, listed: &[u16]) {
    for (first, sum) in (0..).step_by(32).zip(sum.as_chunks_mut::<32>().0) {
        let mut halves =
            [f32x16::from_slice(simd, &sum[..16]), f32x16::from_slice(simd, &sum[16..])];
        for &row in listed {
            let part = &rows[usize::from(row) * width + first..][..32];
            halves[0] += f32x16::from_slice(simd, &part[..16]);
            halves[1] += f32x16::from_slice(simd, &part[16..]);
        }
        halves[0].store_slice(&mut sum[..16]);
        halves[1].store_slice(&mut sum[16..]);
    }
}

/// Adds `change` to the first part of each listed row of `width`.
#[inline(always)]
fn scatter<S: Simd>(simd: S, rows: &mut [f32], width: usize, listed: &[u16], change: &[f32]) {
    for &row in listed {
        add(simd, &mut rows[usize::from(row) * width..], change, 1.0);
    }
}

/// Adds `from` to `to`, as far as both go.
#[inline(always)]
fn add<S: Simd>(simd: S, to: &mut [f32], from: &[f32], times: f32) {
    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *to = *(f32x16::load_array_ref(simd, to) + f32x16::load_array_ref(simd, from) * times);
    }
}

#[inline(always)]
fn clip<S: Simd>(simd: S, units: &mut [f32], most: f32) {
    for units in units.as_chunks_mut().0 {
        *units = *f32x16::load_array_ref(simd, units).clamp(0.0, most);
    }
}

/// The gradient of clipped `units` that feed a logit: none where a unit is clipped.
#[inline(always)]
fn through<S: Simd>(
    simd: S,
    to: &mut [f32],
    units: &[f32],
    most: f32,
    weights: &[f32],
    error: f32,
) {
    for ((to, units), weights) in
        to.as_chunks_mut().0.iter_mut().zip(units.as_chunks().0).zip(weights.as_chunks().0)
    {
        let units = f32x16::load_array_ref(simd, units);
        *to = *(units.simd_gt(0.0) & units.simd_lt(most))
            .select(f32x16::load_array_ref(simd, weights) * error, f32x16::splat(simd, 0.0));
    }
}

/// The units that are above zero, found without a branch for each.
#[inline(always)]
fn active<S: Simd>(simd: S, units: &[f32]) -> impl Iterator<Item = usize> + use<S> {
    let mut bits = 0u128;
    for (index, units) in units.as_chunks().0.iter().enumerate() {
        bits |= u128::from(f32x16::load_array_ref(simd, units).simd_gt(0.0).to_bitmask())
            << (16 * index);
    }
    std::iter::from_fn(move || {
        let unit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(unit)
    })
}

#[inline(always)]
fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut products = f32x16::splat(simd, 0.0);
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        products += f32x16::load_array_ref(simd, left) * f32x16::load_array_ref(simd, right);
    }
    products.reduce_sum()
}
