//! The offline trainer: streams a shuffled window of the store through one table.

mod adam;
mod model;
mod reshape;
mod samples;
#[cfg(test)]
mod tests;

use super::store::{GameRef, Store, Window};
use crate::eval::{Family, Net, Shape, Weights, vectorized, with_stack};
use crate::game::Random;
use adam::Adam;
use anyhow::{Result, ensure};
use fearless_simd::Level;
use model::{Model, Totals};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use samples::{Sample, Sampler};
use serde::Serialize;
use std::collections::BTreeMap;

const BATCH: usize = 2048;
/// A batch is always split this many ways, so that its sum is the same on any number of cores.
const PARTS: usize = 4;
/// Samples that are shuffled together, which bounds the memory.
const BUFFER: usize = 32 * BATCH;
/// A pass takes one turn in this many, since a game's turns are much alike.
const STRIDE: usize = 4;
const GAMES_AT_ONCE: usize = 64;
const MOST_HELD_OUT_GAMES: usize = 1500;
/// The share of the samples over which the rate rises, before it falls to nothing.
const WARM_UP: f32 = 0.03;

/// One run of the trainer.
#[derive(Clone, Debug)]
pub struct Learner {
    /// The table to train.
    pub family: Family,
    /// Its features and widths.
    pub shape: Shape,
    /// The most positions of the store to draw from, the newest first.
    pub window: u64,
    /// The oldest generation to draw from.
    pub since: u32,
    /// Samples to learn from; by default, the window's count.
    pub samples: Option<u64>,
    /// The peak learning rate.
    pub rate: f32,
    /// The weight decay.
    pub decay: f32,
    /// How much of a target comes from later turns, rather than from the next turn's search.
    pub lambda: f32,
    /// Decides the new weights and the shuffling.
    pub seed: u64,
}

/// How well a table predicts games that it has not learnt from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Loss {
    /// The mean squared error of a snake's share of the points.
    pub value: f64,
    /// The policy's cross-entropy where there was a choice, if the table has a policy.
    pub policy: Option<f64>,
}

/// What a [`Learner`] made.
pub struct Learnt {
    /// The weights that it started from, with the new table.
    pub net: Net,
    /// Positions in the window.
    pub positions: u64,
    /// By mode, the held-out loss before and after.
    pub losses: BTreeMap<String, [Loss; 2]>,
}

impl Learner {
    /// The usual settings.
    pub fn new(family: Family, shape: Shape) -> Self {
        Self {
            family,
            shape,
            window: 10_000_000,
            since: 0,
            samples: None,
            rate: 0.004,
            decay: 0.02,
            lambda: 0.85,
            seed: 1,
        }
    }

    /// Trains the table of `from`, or one from nothing. `progress` gets samples done and due.
    pub fn learn(
        &self,
        store: &Store,
        from: Option<&Net>,
        progress: impl Fn(u64, u64),
    ) -> Result<Learnt> {
        let mut window = store.window(self.family, self.window, self.since)?;
        ensure!(
            window.positions > 0,
            "the store has no games with positions of the family {}",
            self.family
        );
        let mut random = Random::seed_from_u64(self.seed);
        let mut weights = self.first_weights(from, &mut random);
        let before = self.held_out(&window, &weights)?;
        let (due, mut done) = (self.samples.unwrap_or(window.positions), 0);
        let (mut adam, mut gradients) =
            (Adam::new(&weights), vec![Weights::zeroed(self.shape.clone()); PARTS]);
        let (mut games, mut buffer, mut gathered) =
            (std::mem::take(&mut window.training), Vec::new(), 0);
        for pass in 0.. {
            if done >= due {
                break;
            }
            ensure!(
                pass < STRIDE || gathered > 0,
                "the stored games have no positions of the family {}",
                self.family
            );
            games.shuffle(&mut random);
            for games in games.chunks(GAMES_AT_ONCE) {
                let samples = self.samples_of(&window, games, (pass % STRIDE, STRIDE))?;
                gathered += samples.len();
                buffer.extend(samples);
                if buffer.len() as u64 >= (due - done).min(BUFFER as u64) {
                    buffer.shuffle(&mut random);
                    buffer.truncate((due - done).min(buffer.len() as u64) as usize);
                    for batch in buffer.chunks(buffer.len().div_ceil(buffer.len().div_ceil(BATCH)))
                    {
                        let parts =
                            batch.par_chunks(batch.len().div_ceil(PARTS)).zip(&mut gradients);
                        parts.for_each(|(part, gradient)| {
                            _ = totals_of(&weights, part, Some(gradient))
                        });
                        let share = (done as f32 + batch.len() as f32 / 2.0) / due as f32;
                        let rate =
                            self.rate * (share / WARM_UP).min((1.0 - share) / (1.0 - WARM_UP));
                        adam.step(&mut weights, &mut gradients, batch.len(), rate, self.decay);
                        done += batch.len() as u64;
                    }
                    buffer.clear();
                    progress(done, due);
                }
                if done >= due {
                    break;
                }
            }
        }
        let after = self.held_out(&window, &weights)?;
        let learnt = Net::uniform(&weights);
        let mut net = from.unwrap_or(&learnt).clone();
        net.adopt(self.family, &learnt);
        let losses = before
            .into_iter()
            .zip(after.into_values())
            .map(|((mode, before), after)| (mode, [before, after]));
        Ok(Learnt { net, positions: window.positions, losses: losses.collect() })
    }

    /// The table of `from` in this learner's shape, or random weights.
    pub(super) fn first_weights(&self, from: Option<&Net>, random: &mut Random) -> Weights<f32> {
        let old = from.map(|net| net.weights(self.family).in_floats());
        reshape::reshaped(old.as_ref(), self.shape.clone(), random)
    }

    fn samples_of(
        &self,
        window: &Window,
        games: &[GameRef],
        every: (usize, usize),
    ) -> Result<Vec<Sample>> {
        let sampler =
            Sampler { family: self.family, shape: &self.shape, lambda: self.lambda, every };
        let games: Vec<_> = games
            .par_iter()
            .map(|game| sampler.samples(&window.read(game)?))
            .collect::<Result<_>>()?;
        Ok(games.into_iter().flatten().collect())
    }

    fn held_out(&self, window: &Window, weights: &Weights<f32>) -> Result<BTreeMap<String, Loss>> {
        let mut totals = BTreeMap::<String, Vec<Totals>>::new();
        for games in
            window.held_out[..window.held_out.len().min(MOST_HELD_OUT_GAMES)].chunks(GAMES_AT_ONCE)
        {
            let samples = self.samples_of(window, games, (0, 1))?;
            for samples in samples.chunk_by(|one, other| one.mode == other.mode) {
                totals
                    .entry(samples[0].mode.to_string())
                    .or_default()
                    .push(totals_of(weights, samples, None));
            }
        }
        let loss = |totals: Vec<Totals>| {
            let sum = |of: fn(&Totals) -> f64| totals.iter().map(of).sum::<f64>();
            let choices = sum(|totals| totals.choices as f64);
            Loss {
                value: sum(|totals| totals.squared_error) / sum(|totals| totals.survivors as f64),
                policy: (choices > 0.0).then(|| sum(|totals| totals.policy_loss) / choices),
            }
        };
        Ok(totals.into_iter().map(|(mode, totals)| (mode, loss(totals))).collect())
    }
}

fn totals_of(
    weights: &Weights<f32>,
    samples: &[Sample],
    mut gradient: Option<&mut Weights<f32>>,
) -> Totals {
    with_stack(|| {
        vectorized!(Level::new(), simd => {
            let (mut model, mut totals) = (Model::new(simd, weights), Totals::default());
            for sample in samples {
                model.take(sample, &mut totals, gradient.as_deref_mut());
            }
            totals
        })
    })
}
