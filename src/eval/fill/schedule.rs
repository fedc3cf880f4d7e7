//! The step at which each body cell opens for the fill.

use super::HORIZON;
use super::terrain::Terrain;
use crate::game::{Bits, State, World};

/// When cells open. It is the same for all children of a state, give or take a meal or a death.
#[derive(Clone)]
pub(in crate::eval) struct Schedule<const N: usize> {
    /// Cells that bodies still cover, by step.
    pub bodies: [Bits<N>; HORIZON + 1],
    /// Cells without a wall or a deep hazard, by step.
    pub open: [Bits<N>; HORIZON + 1],
    /// If the fill goes by colour, whether the children's heads are in the even words or the odd.
    pub colour: Option<usize>,
}

impl<const N: usize> Schedule<N> {
    pub const EMPTY: Self =
        Self { bodies: [Bits::EMPTY; HORIZON + 1], open: [Bits::EMPTY; HORIZON + 1], colour: None };

    #[inline(always)]
    pub fn plan<const P: usize>(
        &mut self,
        world: &World<N, P>,
        parent: &State<N, P>,
        terrain: &Terrain<N>,
        by_colour: bool,
    ) {
        let heads =
            (0..P).filter(|&seat| parent.is_alive(seat)).map(|seat| parent.snakes[seat].head);
        self.colour =
            world.grid.shared_colour(heads).filter(|_| by_colour).map(|colour| colour ^ 1);
        let mut bodies = parent.occupied();
        // A seat's next cell to open is this many turns old, once `waits` steps have passed.
        let mut ages = [0; P];
        let mut waits = [usize::MAX; P];
        for seat in 0..P {
            if !parent.is_alive(seat) || world.rules.constrictor {
                continue;
            }
            ages[seat] = parent.span(seat) - 1;
            waits[seat] = parent.snakes[seat].stacked.into();
            if world.rules.snail {
                // Fresh slime blocks like more tail. Older slime is in the terrain.
                let fading = usize::from(parent.snakes[seat].length)
                    .saturating_sub(world.rules.passable_depth().into());
                let laid = fading.min(parent.ply.into());
                for _ in 0..laid {
                    ages[seat] += 1;
                    bodies.insert(world.segment(seat, parent.ply, ages[seat]));
                }
                waits[seat] += fading - laid;
            }
        }
        // Each seat's freed cells are marked at their step, then summed up.
        self.bodies = [Bits::EMPTY; HORIZON + 1];
        for seat in 0..P {
            let leaving = world.segments_from(seat, parent.ply, ages[seat]);
            for (freed, cell) in self.bodies.iter_mut().skip(waits[seat]).zip(leaving) {
                freed.add(cell);
            }
        }
        for (step, (covered, open)) in self.bodies.iter_mut().zip(&mut self.open).enumerate() {
            bodies = bodies & !*covered;
            *covered = bodies;
            // Food cancels any hazard under it.
            *open = !terrain.closed_at(usize::from(parent.ply) + 1 + step) | parent.food;
        }
    }
}
