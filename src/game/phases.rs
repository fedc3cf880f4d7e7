//! The hazards that lie ahead of a position, as a small tree of phases.

use super::{Hazards, Position, State, World};
use std::ops::Range;

/// Changes that come later than this, or past this count, are not played.
const FORESIGHT: u16 = 32;
const MOST_PHASES: usize = 21;

/// A stretch of turns over which the map leaves its hazards alone.
#[derive(Clone, Debug)]
pub(crate) struct Phase {
    /// By cell; empty in a world that never has a hazard.
    pub depths: Vec<u16>,
    /// The first ply that has other hazards.
    pub ends: u16,
    /// The phases that may follow, all equally likely; none if the change is not played.
    pub next: Range<u8>,
}

/// What to make of a change that has several outcomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcomes {
    /// Each gets a phase, and the caller picks among them.
    Each,
    /// One phase has the worst of them on every cell.
    Worst,
}

impl Phase {
    pub(super) fn lasting(depths: Vec<u16>) -> Self {
        Self { depths, ends: u16::MAX, next: 0..0 }
    }
}

impl<const N: usize, const P: usize> World<N, P> {
    /// Makes the world follow the schedule of the map of `position`, which it was loaded from.
    pub fn foresee(&mut self, position: &Position, outcomes: Outcomes) {
        // The evaluation looks past the end of a line only through changes that have one outcome.
        let branches = position.rules.shrink_every > 0 && outcomes == Outcomes::Each;
        let plies = self.trail.len() - self.origin;
        let foresight = if branches { plies.min(FORESIGHT.into()) as u16 } else { FORESIGHT };
        if position.rules.shrink_every > 0 || position.rules.map != super::Map::Fixed {
            self.phases = phases_of(position, outcomes, foresight);
            self.hazardous = true;
        }
    }
}

fn phases_of(position: &Position, outcomes: Outcomes, foresight: u16) -> Vec<Phase> {
    let mut starts = vec![(0, position.hazards.clone())];
    let mut phases = Vec::new();
    while let Some((start, hazards)) = starts.get(phases.len()) {
        let change_on =
            |ply| Some((ply, position.hazards_on(position.turn + u32::from(ply), hazards)?));
        let (ends, mut next) =
            (start + 1..foresight).find_map(change_on).unwrap_or((foresight, Vec::new()));
        if outcomes == Outcomes::Worst && next.len() > 1 {
            next = vec![worst_of(position, &next)];
        }
        if starts.len() + next.len() > MOST_PHASES {
            next.clear();
        }
        let (depths, first) = (hazards.by_cell(position.grid.area()), starts.len() as u8);
        starts.extend(next.into_iter().map(|hazards| (ends, hazards)));
        phases.push(Phase { depths, ends, next: first..starts.len() as u8 });
    }
    phases
}

fn worst_of(position: &Position, outcomes: &[Hazards]) -> Hazards {
    let worst = |cell| {
        let depths = outcomes.iter().map(|hazards| hazards.depth(cell));
        (cell, depths.max_by_key(|&depth| position.rules.damage(depth)).unwrap_or(0))
    };
    position.grid.cells().map(worst).collect()
}

impl<const N: usize, const P: usize> State<N, P> {
    /// The phases of which one begins on this ply. A lone one has begun already.
    #[inline(always)]
    pub fn due_phases(&self, world: &World<N, P>) -> Range<u8> {
        let phase = &world.phases[usize::from(self.phase)];
        if self.ply == phase.ends { phase.next.clone() } else { 0..0 }
    }

    /// Whether the line to this state has missed no new hazard or wall.
    #[inline(always)]
    pub fn is_exact(&self, world: &World<N, P>) -> bool {
        self.ply < world.phases[usize::from(self.phase)].ends && !world.walls_grew_by(self.ply)
    }
}
