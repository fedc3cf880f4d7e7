//! What appears between turns: food, gold and walls.

use super::{Bits, Cell, Era, GOLD_EVERY, Random, State, World};
use rand::RngExt;

const FOOD_EVERY_2016: u32 = 3;
const MOST_FOOD_2016: usize = 25;
const WALL_EVERY: u32 = 5;
const FIRST_WALL_TURN: u32 = 50;

impl<const N: usize, const P: usize> World<N, P> {
    /// Whether a new wall has been due at or before `ply`.
    #[inline(always)]
    pub(super) fn walls_grew_by(&self, ply: u16) -> bool {
        let next = (self.turn + 1).max(FIRST_WALL_TURN).next_multiple_of(WALL_EVERY);
        self.rules.gold && self.turn + u32::from(ply) >= next
    }
}

impl<const N: usize, const P: usize> State<N, P> {
    /// Spawns what is due on this turn, with the official odds.
    pub(super) fn spawn(&mut self, world: &mut World<N, P>, random: &mut Random) {
        let turn = world.turn + u32::from(self.ply);
        let rules = world.rules;
        let missing = (rules.minimum_food as usize).saturating_sub(self.food.len());
        let servings = match rules.era {
            Era::Of2016 => usize::from(
                turn.is_multiple_of(FOOD_EVERY_2016) && self.food.len() < MOST_FOOD_2016,
            ),
            Era::Modern if missing > 0 => missing,
            // Both official engines give one percent less than the setting says.
            Era::Modern => usize::from(100 - random.random_range(0..100) < rules.food_chance),
        };
        for _ in 0..servings {
            let Some(cell) = self.random_free_cell(world, random) else { break };
            self.food.insert(cell);
        }
        self.spawn_gold(world);
        if rules.gold
            && turn >= FIRST_WALL_TURN
            && turn.is_multiple_of(WALL_EVERY)
            && let Some(cell) = self.random_free_cell(world, random)
        {
            world.walls[0].insert(cell);
        }
    }

    /// Gold is the one spawn that involves no chance, so the search plays it too.
    #[inline(always)]
    pub fn spawn_gold(&mut self, world: &World<N, P>) {
        if world.rules.gold
            && (world.turn + u32::from(self.ply)).is_multiple_of(GOLD_EVERY)
            && self.gold.is_empty()
        {
            let free = self.free_cells(world);
            self.gold =
                world.grid.centres().find(|&cell| free.contains(cell)).into_iter().collect();
        }
    }

    pub fn random_free_cell(&self, world: &World<N, P>, random: &mut Random) -> Option<Cell> {
        let free = self.free_cells(world);
        free.iter().nth(random.random_range(0..free.len().max(1)))
    }

    /// Empty cells that touch no head. Touching does not wrap, even on a wrapped board.
    fn free_cells(&self, world: &World<N, P>) -> Bits<N> {
        let mut taken = self.occupied() | self.food | self.gold | *world.walls_at(self.ply.into());
        for seat in (0..P).filter(|&seat| self.is_alive(seat)) {
            let head = world.grid.point(self.snakes[seat].head);
            let beside =
                super::Direction::ALL.map(|direction| world.grid.cell(head.towards(direction)));
            beside.into_iter().flatten().for_each(|cell| taken.insert(cell));
        }
        world.board & !taken
    }
}
