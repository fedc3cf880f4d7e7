//! Holds the fast code to plain code: gradients to differences, and integers to floating point.

use super::*;
use crate::eval::{Evaluator, Payoff, ROW_MAX, Widths, inputs_of_turn, portable};
use crate::game::{Direction, Mode, Outcomes, Position, Prize, SEATS, World};
use crate::strategy::Planner;
use rand::RngExt;

const WIDE: Widths = Widths { nearest: 32, all: 32, second: 32 };

/// Some turns of a game between planners, each with its moves.
fn turns(mode: Mode, snakes: usize) -> Vec<(Position, Vec<Direction>)> {
    let mut random = Random::seed_from_u64(5);
    let mut position = Position::start(mode, 11, 11, snakes, &mut random).unwrap();
    let turn = |_| {
        let moves: Vec<_> = (0..position.snakes.len())
            .map(|snake| Planner::plan(&position, snake).direction)
            .collect();
        let before = position.clone();
        position.advance(&moves, &mut random);
        (!position.is_over()).then_some((before, moves))
    };
    (0..60).map_while(turn).step_by(3).collect()
}

fn sample(shape: &Shape, position: &Position, moves: &[Direction]) -> Sample {
    let snakes = inputs_of_turn(shape, position, moves).unwrap();
    Sample {
        mode: position.mode(),
        snakes,
        points: [0.3, 0.9, 1.1, 0.2],
        policies: Some([[40, 90, 100, 25]; SEATS]),
    }
}

fn noisy(shape: &Shape) -> Weights<f32> {
    let (mut weights, mut random) = (Weights::zeroed(shape.clone()), Random::seed_from_u64(1));
    // Whole steps of a byte, so that inference rounds none.
    weights.numbers.fill_with(|| f32::from(random.random_range(-13..=13_i8)) * ROW_MAX / 127.0);
    weights
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    const NUDGE: f32 = 1e-3;
    let shape = Shape::complete(Family::Hazard, WIDE);
    let (position, moves) = turns(Mode::Royale, 4).swap_remove(9);
    let (samples, mut weights) = ([sample(&shape, &position, &moves)], noisy(&shape));
    let mut gradient = Weights::zeroed(shape);
    totals_of(&weights, &samples, Some(&mut gradient));
    let first_layer = weights.parts().0.len();
    let reached = (0..weights.numbers.len())
        .filter(|&index| index >= first_layer || gradient.numbers[index] != 0.0);
    let checked: Vec<usize> = reached.step_by(7).collect();
    let wrong = checked.iter().filter(|&&index| {
        let weight = weights.numbers[index];
        let [less, more] = [-NUDGE, NUDGE].map(|nudge| {
            weights.numbers[index] = weight + nudge;
            totals_of(&weights, &samples, None).loss as f32
        });
        weights.numbers[index] = weight;
        ((more - less) / (2.0 * NUDGE) - gradient.numbers[index]).abs() > 1e-3
    });
    // A nudge may carry a unit across the point where it is clipped.
    let wrong = wrong.count();
    assert!(checked.len() > 1000 && wrong * 100 < checked.len(), "{wrong} of {}", checked.len());
}

#[test]
fn integer_inference_agrees_with_floating_point() {
    for (mode, snakes, widths) in [
        (Mode::Standard, 2, Widths::NARROW),
        (Mode::Standard, 4, WIDE),
        (Mode::Royale, 4, WIDE),
        (Mode::WrappedConstrictor, 3, WIDE),
    ] {
        let turns = turns(mode, snakes);
        let shape = Shape::complete(Family::of(&turns[0].0), widths);
        let weights = noisy(&shape).quantised().in_floats();
        let net = Net::uniform(&weights);
        for (position, moves) in turns {
            let (mut world, parent) =
                World::<2, SEATS>::load(&position, &Vec::from_iter(0..moves.len()), 1);
            world.foresee(&position, Outcomes::Each);
            let (joint, mut child) =
                (std::array::from_fn(|seat| moves.get(seat).copied().unwrap_or_default()), parent);
            child.step(&mut world, &joint);
            let mut evaluator = Evaluator::new(
                Level::new(),
                &net,
                &world,
                Family::of(&position),
                Payoff::of(Prize::Rating),
                [1.0; SEATS],
            );
            let points = evaluator.evaluate_one(&world, &parent, &joint, &child);
            let policy = evaluator.policy(&parent);

            let sample = sample(&shape, &position, &moves);
            let (logits, move_logits) = portable!(simd => {
                let mut model = Model::new(simd, &weights);
                (model.forward(&sample), model.policy_logits(&sample.snakes[0]))
            });
            let living = || (0..SEATS).filter(|&seat| child.is_alive(seat));
            for seat in living() {
                let outlasts = |rival: usize| 1.0 / (1.0 + (logits[rival] - logits[seat]).exp());
                let expected: f32 = living().filter(|&rival| rival != seat).map(outlasts).sum();
                assert!(
                    (points[seat] - expected).abs() < 0.01,
                    "{mode}: {points:?} {expected}\n{position}"
                );
            }
            assert!(
                (policy[moves[0] as usize][0] - move_logits[moves[0] as usize].unwrap()).abs()
                    < 0.01
            );
        }
    }
}

#[test]
fn new_features_and_units_change_no_value_until_they_are_trained() {
    let mut narrow = Shape::complete(Family::Hazard, Widths::NARROW);
    narrow.features.retain(|feature| !feature.is_of_move());
    narrow.features.truncate(narrow.features.len() / 2);
    narrow.features.reverse();
    let old = noisy(&narrow);
    let new = reshape::reshaped(
        Some(&old),
        Shape::complete(Family::Hazard, WIDE),
        &mut Random::seed_from_u64(2),
    );
    for (position, moves) in turns(Mode::Royale, 4) {
        let [old, new] = [&old, &new].map(|weights| portable!(simd => Model::new(simd, weights).forward(&sample(&weights.shape, &position, &moves))));
        assert!(old.iter().zip(new).all(|(old, new)| (old - new).abs() < 1e-4), "{old:?} {new:?}");
    }
}
