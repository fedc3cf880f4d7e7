//! Evaluates all children of a state together: features, net, points.

use super::extractor::Extractor;
use super::features::{Buckets, MoveInputs};
use super::fill::{CHUNK, Child};
use super::net::{Activations, Table};
use super::{Family, NO_CHANCE, Net, Payoff, Values, vectorized};
use crate::game::{Direction, Directions, SEATS, State, World, ones};
use fearless_simd::{Level, f32x4, f32x16, prelude::*};

/// The policy head's logit for each move and seat.
pub(crate) type Logits = [Values; 4];

/// For each parent: [`prepare`](Self::prepare), [`push`](Self::push) each child, and
/// [`evaluate`](Self::evaluate).
#[derive(Clone)]
pub(crate) struct Evaluator<'net, const N: usize> {
    extractor: Extractor<N>,
    inference: Inference<'net>,
    /// Whether the net has a policy.
    reads_moves: bool,
}

/// The part that is the same for every board, and so is compiled once.
#[derive(Clone)]
struct Inference<'net> {
    level: Level,
    payoff: Payoff,
    skill: Values,
    /// For children with more than two snakes, and if the family has another table, with two.
    tables: Vec<(&'net Table, Activations)>,
    /// By seat: the moves that have inputs, and are to be summed.
    choices: [Directions; SEATS],
    /// By table: whether those are summed already.
    summed: [bool; 2],
    values: Vec<Values>,
}

impl<'net, const N: usize> Evaluator<'net, N> {
    /// `skill` multiplies each seat's strength, for players unlike those that the net learnt from.
    pub fn new<const P: usize>(
        level: Level,
        net: &'net Net,
        world: &World<N, P>,
        family: Family,
        payoff: Payoff,
        skill: Values,
    ) -> Self {
        let mut families = vec![family, family.with_snakes(2)];
        families.dedup();
        let tables: Vec<_> = families
            .into_iter()
            .map(|family| net.table(family))
            .map(|table| (table, table.activations()))
            .collect();
        let shapes: Vec<_> = tables.iter().map(|(table, _)| &table.shape).collect();
        let extractor = Extractor::new(level, world, family, &shapes);
        let reads_moves = tables.iter().any(|(table, _)| table.reads_moves());
        let (choices, summed, values) = Default::default();
        Self {
            extractor,
            inference: Inference { level, payoff, skill, tables, choices, summed, values },
            reads_moves,
        }
    }

    /// Begins on a parent, whose children will come from these `choices`.
    #[inline(always)]
    pub fn prepare<const P: usize>(
        &mut self,
        world: &World<N, P>,
        parent: &State<N, P>,
        choices: &[Directions; P],
    ) {
        self.extractor.batch.children.clear();
        if self.reads_moves {
            self.extractor.extract_moves(world, parent, choices);
            self.inference.summed = [false; 2];
            for (seat, moves) in choices.iter().enumerate() {
                self.inference.choices[seat] =
                    if parent.is_alive(seat) { *moves } else { Directions::default() };
            }
        }
    }

    /// The policy's logit for each seat's prepared moves. All others have [`NO_CHANCE`], as all
    /// do if the net has no policy.
    pub fn policy<const P: usize>(&mut self, parent: &State<N, P>) -> Logits {
        self.inference.policy(parent.alive as u8, &self.extractor.moves)
    }

    /// Queues a child in which at least two snakes live. `moves` has two bits for each seat.
    #[inline(always)]
    pub fn push<const P: usize>(&mut self, world: &World<N, P>, child: &State<N, P>, moves: u8) {
        self.extractor.push(world, child, moves);
    }

    /// Each queued child's expected points, by seat, against the snakes that live in it.
    #[inline(always)]
    pub fn evaluate<const P: usize>(
        &mut self,
        world: &World<N, P>,
        parent: &State<N, P>,
    ) -> &[Values] {
        self.extractor.extract_children(world, parent);
        let Extractor { batch, buckets, moves, .. } = &self.extractor;
        self.inference.run(&batch.children, buckets, moves)
    }

    /// All three steps, for the one `child` that `moves` made.
    pub fn evaluate_one<const P: usize>(
        &mut self,
        world: &World<N, P>,
        parent: &State<N, P>,
        moves: &[Direction; P],
        child: &State<N, P>,
    ) -> Values {
        self.prepare(world, parent, &moves.map(|direction| [direction].into_iter().collect()));
        self.push(
            world,
            child,
            moves.iter().rev().fold(0, |joint, &direction| joint << 2 | direction as u8),
        );
        self.evaluate(world, parent)[0]
    }
}

impl Inference<'_> {
    #[inline(always)]
    fn table_for(&self, alive: u8) -> usize {
        usize::from(self.tables.len() > 1 && alive.count_ones() <= 2)
    }

    #[inline(never)]
    fn sum_moves(&mut self, index: usize, inputs: &[[MoveInputs; 4]; SEATS]) {
        let (table, activations) = &mut self.tables[index];
        if std::mem::replace(&mut self.summed[index], true) || !table.reads_moves() {
            return;
        }
        vectorized!(self.level, simd => {
            for (seat, moves) in self.choices.iter().enumerate() {
                for direction in ones(moves.0) {
                    table.sum_move(simd, &inputs[seat][direction], seat, direction, activations);
                }
            }
        });
    }

    #[inline(never)]
    fn policy(&mut self, alive: u8, inputs: &[[MoveInputs; 4]; SEATS]) -> Logits {
        let (index, mut logits) = (self.table_for(alive), [[NO_CHANCE; SEATS]; 4]);
        self.sum_moves(index, inputs);
        let (table, activations) = &self.tables[index];
        if table.reads_moves() {
            vectorized!(self.level, simd => {
                for (seat, moves) in self.choices.iter().enumerate() {
                    for direction in ones(moves.0) {
                        logits[direction][seat] = table.policy_logit(simd, seat, direction, activations);
                    }
                }
            });
        }
        logits
    }

    #[inline(never)]
    fn run(
        &mut self,
        children: &[Child],
        buckets: &[Buckets],
        inputs: &[[MoveInputs; 4]; SEATS],
    ) -> &[Values] {
        if self.values.len() < children.len() {
            self.values.resize(children.len().next_multiple_of(CHUNK), [0.0; SEATS]);
        }
        vectorized!(self.level, simd => {
            for (chunk, (children, buckets)) in children.chunks(CHUNK).zip(buckets).enumerate() {
                let mut picked = [0; 2];
                for (lane, child) in children.iter().enumerate() {
                    picked[self.table_for(child.alive)] |= 1 << lane;
                }
                for (index, picked) in picked.into_iter().enumerate().filter(|&(_, picked)| picked != 0) {
                    self.sum_moves(index, inputs);
                    let (table, activations) = &mut self.tables[index];
                    table.infer(simd, buckets, children, picked, activations, &mut self.values[chunk * CHUNK..]);
                }
            }
            let skill = f32x16::block_splat(f32x4::load_array(simd, self.skill));
            for four in self.values.as_flattened_mut().as_chunks_mut::<16>().0.iter_mut().take(children.len().div_ceil(4)) {
                self.payoff.expected(f32x16::from_slice(simd, four), skill).store_slice(four);
            }
        });
        &self.values[..children.len()]
    }
}
