//! AdamW (Loshchilov and Hutter, 2019).

use crate::eval::{ROW_MAX, WEIGHT_MAX, Weights, vectorized};
use fearless_simd::{Level, f32x16, prelude::*};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.999;
/// Large enough that a row seen in one sample of a batch takes less than a full step.
const EPSILON: f32 = 1e-6;
/// Keeps the moments of unused rows from fading into subnormal numbers, which are slow.
const LEAST_GRADIENT: f32 = 1e-15;

pub(super) struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub fn new(weights: &Weights<f32>) -> Self {
        Self {
            means: vec![0.0; weights.numbers.len()],
            squares: vec![0.0; weights.numbers.len()],
            steps: 0,
        }
    }

    /// Steps against the mean of `gradients`, which are sums over `samples`, and clears them.
    pub fn step(
        &mut self,
        weights: &mut Weights<f32>,
        gradients: &mut [Weights<f32>],
        samples: usize,
        rate: f32,
        decay: f32,
    ) {
        self.steps += 1;
        let (mean_bias, square_bias) =
            (1.0 - MOMENTUM.powi(self.steps), 1.0 - SMOOTHING.powi(self.steps));
        let in_rows = weights.parts().0.len() / 16;
        let moments = self.means.as_chunks_mut().0.iter_mut().zip(self.squares.as_chunks_mut().0);
        vectorized!(Level::new(), simd => {
            for (index, (weight, (mean, square))) in weights.numbers.as_chunks_mut().0.iter_mut().zip(moments).enumerate() {
                let mut gradient = f32x16::splat(simd, 0.0);
                for part in gradients.iter_mut() {
                    gradient += f32x16::load_array(simd, std::mem::take(&mut part.numbers.as_chunks_mut().0[index]));
                }
                let gradient = gradient * (1.0 / samples as f32) + LEAST_GRADIENT;
                let new_mean = f32x16::load_array_ref(simd, mean) * MOMENTUM + gradient * (1.0 - MOMENTUM);
                let new_square = f32x16::load_array_ref(simd, square) * SMOOTHING + gradient * gradient * (1.0 - SMOOTHING);
                let step = new_mean * (rate / mean_bias) / ((new_square * (1.0 / square_bias)).sqrt() + EPSILON);
                let most = if index < in_rows { ROW_MAX } else { WEIGHT_MAX };
                *weight = *(f32x16::load_array_ref(simd, weight) * (1.0 - rate * decay) - step).clamp(-most, most);
                (*mean, *square) = (*new_mean, *new_square);
            }
        });
    }
}
