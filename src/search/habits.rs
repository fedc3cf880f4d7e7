//! What draws each style of player to a move before any lookahead, and so how likely a move was.
//!
//! The numbers are fitted by maximum likelihood; `docs/strategies.md` has the field.

use super::Tuning;
use super::belief::ByStyle;
use super::node::{PRIOR_STEP, Prior};
use super::solver::{MoveNumbers, Solution};
use crate::eval::{exp, portable};
use crate::game::{Direction, Position, Seating};
use fearless_simd::{f32x16, prelude::*};

/// The factor on a move that nears food.
const APPETITE: ByStyle<f32> = [27.0, 2.2, 1.35, 1.35];
/// The factor on a move to a cell that an equal or longer rival can take.
const NERVE: ByStyle<f32> = [1.0, 0.015, 0.27, 0.27];
/// How far all styles follow the logits of the net's policy.
const CONFORMITY: f32 = 0.4;
/// Two searches disagree this many times more in constrictor, where one cell can decide the game.
const CONSTRICTOR_NOISE: f32 = 10.0;

/// What anyone can see of the rivals' moves, with a bit at `4 * move + seat`.
#[derive(Clone, Copy, Default)]
pub(super) struct Cues {
    nears_food: u16,
    exposed: u16,
}

/// Each move's weight, which is not yet a chance.
#[derive(Clone, Copy)]
pub(super) struct Habits(pub ByStyle<MoveNumbers>);

impl Cues {
    pub fn of(position: &Position, seating: &Seating) -> Self {
        let grid = &position.grid;
        let to_food = |cell| position.food.iter().map(|&food| grid.distance(cell, food)).min();
        let mut cues = Self::default();
        for (seat, &snake) in seating.0.iter().enumerate().skip(1) {
            let head = position.snakes[snake].head();
            let food_now = to_food(head);
            for direction in Direction::ALL {
                let Some(to) = grid.neighbour(head, direction) else { continue };
                let lane = 4 * direction as usize + seat;
                cues.nears_food |= u16::from(to_food(to) < food_now) << lane;
                cues.exposed |= u16::from(position.threats(snake, to).next().is_some()) << lane;
            }
        }
        cues
    }
}

impl Habits {
    pub fn of(cues: Cues, prior: Prior) -> Self {
        let powers = prior.map(|steps| -CONFORMITY * PRIOR_STEP * f32::from(u8::MAX - steps));
        let usual = portable!(simd => *exp(f32x16::load_array(simd, powers)));
        Self(std::array::from_fn(|style| {
            std::array::from_fn(|lane| {
                let factor = |lanes: u16, factor| if lanes >> lane & 1 == 1 { factor } else { 1.0 };
                usual[lane]
                    * factor(cues.nears_food, APPETITE[style])
                    * factor(cues.exposed, NERVE[style])
            })
        }))
    }

    /// The chance of the move that `seat` has `played` in a solved turn of `position`. A searcher
    /// sees other values than ours, so a move's weight falls only as the root of what it loses.
    pub fn likelihoods(
        &self,
        position: &Position,
        solution: &Solution,
        seat: usize,
        played: Direction,
        tuning: &Tuning,
    ) -> ByStyle<f32> {
        let lanes = || (seat..16).step_by(4).filter(|&lane| solution.policy[lane] > 0.0);
        let Some(chosen) = lanes().find(|&lane| lane / 4 == played as usize) else {
            return [1.0; 4];
        };
        let value: f32 = lanes().map(|lane| solution.policy[lane] * solution.expected[lane]).sum();
        let magnification =
            (0.5 / (value - value * value).max(f32::MIN_POSITIVE).sqrt()).min(tuning.magnification);
        let noise = if position.rules.constrictor { CONSTRICTOR_NOISE } else { 1.0 };
        let sharpness = tuning.evidence_sharpness * magnification / noise;
        let followed = [&[0.0; 16], &[0.0; 16], &solution.worst, &solution.utility];
        std::array::from_fn(|style| {
            let values = followed[style];
            let best = lanes().map(|lane| values[lane]).fold(0.0, f32::max);
            let weight = |lane: usize| {
                self.0[style][lane] / (1.0 + (best - values[lane]) * sharpness).sqrt()
            };
            weight(chosen) / lanes().map(weight).sum::<f32>()
        })
    }
}
