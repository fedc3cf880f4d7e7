//! From a state and its children to the net's inputs.

use super::features::{Buckets, MoveInputs, Wanted, write_moves};
use super::fill::{Batch, CHUNK, Fill, Schedule, Terrain};
use super::{Family, Shape, vectorized, with_stack};
use crate::game::{Directions, SEATS, State, World};
use fearless_simd::{Level, prelude::*};

#[derive(Clone)]
pub(super) struct Extractor<const N: usize> {
    level: Level,
    family: Family,
    wanted: Wanted,
    by_colour: bool,
    /// By phase, each made when it is first reached.
    terrains: Vec<Option<Box<Terrain<N>>>>,
    schedule: Schedule<N>,
    /// The phase that the children are in.
    phase: u8,
    pub batch: Batch,
    /// By chunk of the batch.
    pub buckets: Vec<Buckets>,
    /// By seat and move.
    pub moves: [[MoveInputs; 4]; SEATS],
}

impl<const N: usize> Extractor<N> {
    /// For tables of these `shapes`, of which the first has the say on the fill.
    pub fn new<const P: usize>(
        level: Level,
        world: &World<N, P>,
        family: Family,
        shapes: &[&Shape],
    ) -> Self {
        Self {
            level,
            family,
            wanted: Wanted::by(shapes.iter().flat_map(|shape| &shape.features)),
            by_colour: shapes[0].by_colour,
            terrains: vec![None; world.phases.len()],
            schedule: Schedule::EMPTY,
            phase: 0,
            batch: Batch::default(),
            buckets: Vec::new(),
            moves: [[MoveInputs::NONE; 4]; SEATS],
        }
    }

    /// Queues a child in which at least two snakes live. `moves` has two bits for each seat.
    #[inline(always)]
    pub fn push<const P: usize>(&mut self, world: &World<N, P>, child: &State<N, P>, moves: u8) {
        self.batch.push(&world.grid, child, moves);
        self.phase = child.phase;
    }

    /// Finds the features of each seat's `choices`.
    #[inline(never)]
    pub fn extract_moves<const P: usize>(
        &mut self,
        world: &World<N, P>,
        parent: &State<N, P>,
        choices: &[Directions; P],
    ) {
        let terrain = terrain(&mut self.terrains, world, self.family, parent.phase);
        write_moves(world, parent, terrain, choices, self.wanted, &mut self.moves);
    }

    /// Finds the features of the queued children.
    #[inline(never)]
    pub fn extract_children<const P: usize>(&mut self, world: &World<N, P>, parent: &State<N, P>) {
        let Self { schedule, batch, buckets, .. } = self;
        let terrain = terrain(&mut self.terrains, world, self.family, self.phase);
        let children = batch.children.len();
        if buckets.len() * CHUNK < children {
            buckets.resize(children.div_ceil(CHUNK), bytemuck::Zeroable::zeroed());
        }
        with_stack(|| {
            vectorized!(self.level, simd => {
                schedule.plan(world, parent, terrain, self.by_colour);
                for first in (0..children).step_by(lanes_of(simd)) {
                    let (snakes, edges) = (batch.snakes(simd, first), &terrain.edges);
                    let fill = Fill { simd, world, parent, terrain, schedule, snakes, edges };
                    let (buckets, first) = (&mut buckets[first / CHUNK], first % CHUNK);
                    match &edges.of_ladder() {
                        Some(edges) => Fill { edges, ..fill }.write_features(self.wanted, buckets, first),
                        None => fill.write_features(self.wanted, buckets, first),
                    }
                }
            })
        });
    }
}

fn terrain<'a, const N: usize, const P: usize>(
    terrains: &'a mut [Option<Box<Terrain<N>>>],
    world: &World<N, P>,
    family: Family,
    phase: u8,
) -> &'a Terrain<N> {
    terrains[usize::from(phase)].get_or_insert_with(|| Box::new(Terrain::new(world, family, phase)))
}

#[inline(always)]
fn lanes_of<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}
