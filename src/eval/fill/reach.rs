//! Where each snake could go if no rival moved to stop it.

use super::lanes::{Numbers, count, everywhere};
use super::{Fill, Territory};
use crate::game::Bits;
use fearless_simd::prelude::*;

const STEPS: usize = 4;

impl<S: Simd, const N: usize, const P: usize> Fill<'_, S, N, P> {
    /// The cells within four steps, and within eight, on ways that stay `within` some.
    #[inline(always)]
    pub fn reach(&self, territory: &Territory<S, N, P>, within: Bits<N>) -> [Numbers<S>; 2] {
        let (simd, mut reach) = (self.simd, territory.heads);
        let mut counts = [S::i16s::splat(simd, 0); 2];
        for (stage, cells) in counts.iter_mut().enumerate() {
            for step in stage * STEPS + 1..=(stage + 1) * STEPS {
                let (before, words) = (reach, self.words_at(step));
                let open = self.schedule.open[step] & !self.schedule.bodies[step];
                for word in 0..N {
                    if words.has(word) {
                        let free = territory.empty[word] | (territory.covered[word] & open.0[word]);
                        let free = free & within.0[word];
                        for (reach, before) in reach.iter_mut().zip(&before) {
                            reach[word] |= self.edges.beside::<S>(before, word) & free;
                        }
                    }
                }
            }
            *cells = count(simd, &reach, &everywhere(simd, !Bits::EMPTY)) - 1;
        }
        counts
    }
}
