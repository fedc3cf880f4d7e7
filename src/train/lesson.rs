//! What each family is taught, from which games, and for how long.

use crate::eval::Family;
use crate::game::{Mode, Position, Random};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// The share of games in which snakes start at unequal lengths, as they are in lopsided games.
const HANDICAP_SHARE: f64 = 0.3;
const MOST_HANDICAP: usize = 8;

/// The training of one family.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// The family that is trained.
    pub family: Family,
    /// Rounds of self-play and learning.
    pub rounds: u32,
    /// The family whose weights it starts from; without one it starts from nothing.
    pub after: Option<Family>,
    /// Games of self-play in each round.
    pub games_per_round: u64,
    /// Positions searched for each turn.
    pub nodes: u64,
    /// The games to draw from: mode, side and snakes. The first is also the gating match.
    pub games: &'static [(Mode, usize, usize)],
}

impl Lesson {
    /// The lessons that made the shipped net, in order.
    pub const ALL: [Self; 9] = {
        use Family::{Constrictor, Crowd, Duel, Gold, Hazard, Large, Small, Snail, Wrapped};
        use Mode::{Royale, Standard, WrappedConstrictor};
        [
            Self::new(Duel, None, 120, 300, 400, &[(Standard, 11, 2)]),
            Self::new(Crowd, Some(Duel), 50, 400, 1000, &[(Standard, 11, 4)]),
            Self::new(Hazard, Some(Crowd), 24, 400, 700, &[(Royale, 11, 4)]),
            Self::new(
                Constrictor,
                Some(Crowd),
                26,
                2000,
                700,
                &[
                    (Mode::Constrictor, 11, 4),
                    (Mode::Constrictor, 11, 4),
                    (Mode::Constrictor, 11, 4),
                    (Mode::Constrictor, 11, 4),
                    (Mode::Constrictor, 11, 2),
                    (WrappedConstrictor, 11, 4),
                ],
            ),
            Self::new(Wrapped, Some(Crowd), 10, 150, 600, &[(Mode::Wrapped, 11, 4)]),
            Self::new(Snail, Some(Crowd), 14, 300, 500, &[(Mode::Snail, 11, 4)]),
            Self::new(Small, Some(Crowd), 10, 600, 400, &[(Standard, 7, 4)]),
            Self::new(Large, Some(Crowd), 8, 50, 400, &[(Standard, 19, 4), (Standard, 15, 4)]),
            Self::new(Gold, Some(Large), 14, 150, 400, &[(Mode::Gold, 17, 4), (Mode::Gold, 17, 2)]),
        ]
    };

    const fn new(
        family: Family,
        after: Option<Family>,
        rounds: u32,
        games_per_round: u64,
        nodes: u64,
        games: &'static [(Mode, usize, usize)],
    ) -> Self {
        Self { family, rounds, after, games_per_round, nodes, games }
    }

    pub(super) fn start(&self, random: &mut Random) -> Position {
        let &(mode, side, snakes) = self.games.choose(random).expect("every lesson has games");
        let mut position =
            Position::start(mode, side, side, snakes, random).expect("lessons use legal boards");
        if !position.rules.constrictor && random.random_bool(HANDICAP_SHARE) {
            for snake in &mut position.snakes {
                let extra = random.random_range(0..=MOST_HANDICAP);
                snake.body.resize(snake.body.len() + extra, snake.tail());
            }
        }
        position
    }
}
