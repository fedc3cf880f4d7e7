//! Turns a stored game into samples: inputs, with the points and the policies to learn.

use crate::eval::{Family, Payoff, Shape, SnakeInputs, Values, inputs_of_turn};
use crate::game::{Direction, Mode, Position, Prize, SEATS};
use crate::train::store::{Record, Share, Turn};
use anyhow::{Context, Result};

/// A move that the search gave less than this, in 255ths, makes what follows say nothing about the
/// position before it.
const LEAST_ON_POLICY: u8 = 6;

/// One turn, as the search meets it: before anything spawns.
pub(super) struct Sample {
    pub mode: Mode,
    pub snakes: Vec<SnakeInputs>,
    /// The rivals that each survivor can expect to outlast.
    pub points: Values,
    /// By snake and move; none for a side trip.
    pub policies: Option<[[u8; 4]; SEATS]>,
}

/// Which samples of a game to make.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub family: Family,
    pub shape: &'a Shape,
    /// How much of a target comes from later turns, rather than from the next turn's search.
    pub lambda: f32,
    /// Only turns whose number leaves this remainder, by that divisor.
    pub every: (usize, usize),
}

impl Sampler<'_> {
    pub fn samples(&self, record: &Record) -> Result<Vec<Sample>> {
        // Each turn's living snakes by their seats at the start, and the turn's sample.
        let (mut living, mut played, mut samples) = (Vec::new(), Vec::new(), Vec::new());
        let ids = |position: &Position| {
            position.snakes.iter().map(|snake| snake.id.clone()).collect::<Vec<_>>()
        };
        let last = record.replay(|position, turn| {
            let wanted = living.len() % self.every.1 == self.every.0;
            living.push(ids(position));
            played.push(wanted.then(|| self.sample(position, &turn.moves(), Some(turn))).flatten());
            if let Some(trip) = turn.side_trip.as_ref().filter(|_| wanted) {
                samples.extend(
                    self.sample(position, &trip.moves, None)
                        .map(|sample| sample.earning(&points_of(&trip.values))),
                );
            }
        });
        living.push(ids(&last.context("a stored game breaks the rules")?));
        let mut later = points_of(&record.last_values);
        for ((turn, sample), [before, after]) in
            record.turns.iter().zip(played).zip(living.array_windows()).rev()
        {
            samples.extend(sample.map(|sample| sample.earning(&later)));
            let survivors =
                (0..).zip(before).map(|(seat, id)| u16::from(after.contains(id)) << seat).sum();
            later = self.lambda_return(turn, survivors, &later);
        }
        Ok(samples)
    }

    /// The points of a turn's snakes, given those that its `survivors` have after it.
    fn lambda_return(&self, turn: &Turn, survivors: u16, later: &[f32]) -> Vec<f32> {
        let earned = Payoff::of(Prize::Rating).for_turn((1 << turn.labels.len()) - 1, survivors);
        let searched = points_of(&turn.labels.iter().map(|label| label.value).collect::<Vec<_>>());
        let on_policy =
            turn.labels.iter().all(|label| label.policy[label.played as usize] >= LEAST_ON_POLICY);
        let (lambda, mut later) = (if on_policy { self.lambda } else { 0.0 }, later.iter());
        let blend = |(seat, searched): (usize, f32)| {
            let carried =
                (survivors >> seat & 1 == 1).then(|| later.next()).flatten().unwrap_or(&0.0);
            lambda * (earned[seat] + carried) + (1.0 - lambda) * searched
        };
        searched.into_iter().enumerate().map(blend).collect()
    }

    fn sample(
        &self,
        position: &Position,
        moves: &[Direction],
        turn: Option<&Turn>,
    ) -> Option<Sample> {
        let family = Family::of(position);
        let snakes = [family, family.with_snakes(2)]
            .contains(&self.family)
            .then(|| inputs_of_turn(self.shape, position, moves))??;
        let survivors = snakes.iter().filter(|snake| snake.position.is_some()).count();
        let policy =
            |turn: &Turn, seat: usize| turn.labels.get(seat).map_or([0; 4], |label| label.policy);
        let policies = turn.map(|turn| std::array::from_fn(|seat| policy(turn, seat)));
        (family.with_snakes(survivors) == self.family).then(|| Sample {
            mode: position.mode(),
            snakes,
            points: [0.0; SEATS],
            policies,
        })
    }
}

impl Sample {
    /// `points` lists the survivors only.
    fn earning(mut self, points: &[f32]) -> Self {
        let survivors =
            self.points.iter_mut().zip(&self.snakes).filter(|(_, snake)| snake.position.is_some());
        survivors.zip(points).for_each(|((ours, _), &points)| *ours = points);
        self
    }
}

/// Points from shares, scaled so that they add up as points must: a proof leaves them a little off.
fn points_of(shares: &[Share]) -> Vec<f32> {
    const LEAST: f32 = 1e-6;
    let (shares, snakes) =
        (shares.iter().map(|&share| f32::from(share) + LEAST), shares.len() as f32);
    let scale = snakes * (snakes - 1.0) / 2.0 / shares.clone().sum::<f32>();
    shares.map(|share| share * scale).collect()
}
