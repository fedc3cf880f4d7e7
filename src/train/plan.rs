//! What each family learns from, and for how long.

use crate::eval::Family;
use crate::game::Mode;

/// The training of one family.
#[derive(Clone, Copy, Debug)]
pub struct TrainingPlan {
    /// The family that is trained.
    pub family: Family,
    /// The family whose weights it starts from; without one it starts from nothing.
    pub after: Option<Family>,
    /// Rounds of self-play and learning.
    pub rounds: u32,
    /// Games in each round.
    pub games_per_round: u64,
    /// Positions searched for each turn.
    pub nodes: u64,
    /// The games to draw from: mode, side and snakes. The first is also the gating match.
    pub games: &'static [(Mode, usize, usize)],
}

impl TrainingPlan {
    /// Every family's, each after the one that it starts from.
    pub const ALL: [Self; 9] = {
        use Family::{Crowd, Duel, Gold, Hazard, Large, Small, Snail, Wrapped};
        use Mode::{Constrictor, Royale, Standard, WrappedConstrictor};
        const FOUR: (Mode, usize, usize) = (Constrictor, 11, 4);
        const CONSTRICTORS: &[(Mode, usize, usize)] = &[
            FOUR,
            FOUR,
            FOUR,
            FOUR,
            FOUR,
            FOUR,
            (Constrictor, 11, 2),
            (WrappedConstrictor, 11, 4),
        ];
        const LARGE: &[(Mode, usize, usize)] = &[
            (Standard, 19, 4),
            (Standard, 15, 4),
            (Standard, 25, 4),
            (Standard, 29, 2),
            (Standard, 45, 2),
        ];
        [
            Self::new(Duel, None, 230, 300, 200, &[(Standard, 11, 2)]),
            Self::new(Crowd, Some(Duel), 30, 400, 800, &[(Standard, 11, 4)]),
            Self::new(Hazard, Some(Crowd), 30, 400, 600, &[(Royale, 11, 4)]),
            Self::new(Family::Constrictor, Some(Crowd), 30, 3000, 700, CONSTRICTORS),
            Self::new(Wrapped, Some(Crowd), 10, 200, 600, &[(Mode::Wrapped, 11, 4)]),
            Self::new(Snail, Some(Crowd), 10, 400, 500, &[(Mode::Snail, 11, 4)]),
            Self::new(Small, Some(Crowd), 10, 800, 400, &[(Standard, 7, 4)]),
            Self::new(Large, Some(Crowd), 8, 200, 200, LARGE),
            Self::new(Gold, Some(Large), 12, 200, 400, &[(Mode::Gold, 17, 4), (Mode::Gold, 17, 2)]),
        ]
    };

    /// The plan for `family`.
    pub fn of(family: Family) -> Self {
        *Self::ALL.iter().find(|plan| plan.family == family).expect("every family has a plan")
    }

    const fn new(
        family: Family,
        after: Option<Family>,
        rounds: u32,
        games_per_round: u64,
        nodes: u64,
        games: &'static [(Mode, usize, usize)],
    ) -> Self {
        Self { family, after, rounds, games_per_round, nodes, games }
    }
}
