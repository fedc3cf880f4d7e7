//! The features of one snake's move: the board around its new head, seen the way that it faces.
//! They cost nothing extra for each reply by the others, and the policy head reads only them.

use super::tiles::{LATER, NEXT_TURN, SAFE, Window};
use super::{Feature, Wanted};
use crate::eval::fill::Terrain;
use crate::game::{Bits, Cell, Direction, Directions, Grid, MAX_HEALTH, Point, State, World, ones};

/// Nineteen tiles, three rivals twice, and one each of the rest.
pub(crate) const MOST_MOVE_INPUTS: usize = 32;
/// The later tiles leave out this many cells of each tail.
const TAIL_CELLS: usize = 5;
/// Within this many cells each way, it matters how a rival faces.
const NEAR: i32 = 4;
/// More food than this is plenty, and is not searched for the nearest.
const MOST_FOOD: usize = 24;

/// The buckets that a move falls in. A feature may come up several times.
#[derive(Clone, Copy)]
pub(crate) struct MoveInputs {
    inputs: [(Feature, u16); MOST_MOVE_INPUTS],
    len: usize,
}

impl MoveInputs {
    pub const NONE: Self = Self { inputs: [(Feature::Length, 0); MOST_MOVE_INPUTS], len: 0 };

    pub fn as_slice(&self) -> &[(Feature, u16)] {
        &self.inputs[..self.len]
    }

    #[inline(always)]
    pub(super) fn put<const K: usize>(&mut self, feature: Feature, numbers: [i32; K]) {
        let mut bucket = 0;
        for (number, &buckets) in numbers.into_iter().zip(feature.buckets()) {
            bucket = bucket * i32::from(buckets) + number.clamp(0, i32::from(buckets) - 1);
        }
        self.inputs[self.len] = (feature, bucket as u16);
        self.len += 1;
    }
}

/// Writes the inputs of each of the `choices` of each living seat.
#[inline(always)]
pub(in crate::eval) fn write_moves<const N: usize, const P: usize>(
    world: &World<N, P>,
    state: &State<N, P>,
    terrain: &Terrain<N>,
    choices: &[Directions; P],
    wanted: Wanted,
    inputs: &mut [[MoveInputs; 4]],
) {
    let (grid, ply) = (&*world.grid, usize::from(state.ply) + 1);
    let blocked =
        (state.covered_next_turn(world) | (terrain.closed_at(ply) & !state.food)) & world.board;
    let later = wanted.outlook.then(|| without_tails(world, state, blocked).in_order());
    let harmful =
        world.hazardous.then(|| (blocked | (terrain.harmful_at(ply) & !state.food)).in_order());
    let blocked = blocked.in_order();
    let (mut foods, mut count) = ([Cell::OFF; MOST_FOOD], 0);
    for (slot, food) in foods.iter_mut().zip(state.food.iter()) {
        (*slot, count) = (food, count + 1);
    }
    let foods = &foods[..count];
    for seat in ones(state.alive).filter(|&seat| seat < P) {
        let us = state.snakes[seat];
        let around = |cells| Window::around(grid, &cells, grid.point(us.head));
        let (window, later, safe) = (around(blocked), later.map(around), harmful.map(around));
        let food = foods.iter().copied().min_by_key(|&food| grid.distance(us.head, food));
        let rivals = (0..P).filter(|&rival| rival != seat && state.is_alive(rival));
        let longest = rivals.clone().map(|rival| state.snakes[rival].length).max().unwrap_or(0);
        let standing = |length: u16| us.length.cmp(&length) as i32 + 1;
        for direction in ones(choices[seat].0).map(|index| Direction::ALL[index % 4]) {
            let out = &mut inputs[seat][direction as usize];
            out.len = 0;
            let Some(cell) = grid.neighbour(us.head, direction) else { continue };
            let view = View { grid, at: grid.point(cell), direction };
            window.write_tiles(&NEXT_TURN, direction, out);
            if let Some(later) = &later {
                later.write_tiles(&LATER, direction, out);
            }
            if let Some(safe) = &safe {
                safe.write_tiles(&SAFE, direction, out);
            }
            for rival in rivals.clone() {
                let (ahead, aside) = view.of(state.snakes[rival].head);
                let standing = standing(state.snakes[rival].length);
                out.put(Feature::RivalAhead, [ahead + 8, aside, standing]);
                if wanted.outlook && ahead.abs().max(aside) <= NEAR && state.span(rival) > 1 {
                    let neck = view.of(world.segment(rival, state.ply, 1));
                    let facing = facing((ahead - neck.0, aside - neck.1));
                    out.put(Feature::RivalFacing, [ahead + NEAR, aside, facing, standing]);
                }
            }
            let (ahead, aside) = view.of(state.tail(world, seat));
            out.put(Feature::TailAhead, [ahead + 8, aside]);
            if let Some(food) = food {
                let (ahead, aside) = view.of(food);
                out.put(
                    Feature::FoodAhead,
                    [ahead + 6, aside, standing(longest), (us.health < MAX_HEALTH / 3).into()],
                );
            }
            if !grid.is_wrapped() {
                out.put(Feature::WallsAhead, view.walls());
            }
            // On a large board, food can lie beyond the fill's sight.
            if world.hazardous || N > 2 {
                write_health(out, world, state, terrain, foods, us.health, cell);
            }
        }
    }
}

#[inline(always)]
fn without_tails<const N: usize, const P: usize>(
    world: &World<N, P>,
    state: &State<N, P>,
    mut blocked: Bits<N>,
) -> Bits<N> {
    for seat in ones(state.alive).filter(|&seat| seat < P) {
        let age = state.span(seat) - 1;
        let leaving = TAIL_CELLS.saturating_sub(state.snakes[seat].stacked.into()).min(age);
        for cell in world.segments_from(seat, state.ply, age).take(leaving) {
            blocked.remove(cell);
        }
    }
    blocked
}

/// For a rival's last step, ahead and aside: against our way, along it, towards us, or away.
#[inline(always)]
fn facing(step: (i32, i32)) -> i32 {
    match step {
        (..0, _) => 0,
        (1.., _) => 1,
        (0, ..0) => 2,
        (0, 0..) => 3,
    }
}

/// What the way to safety and to food costs from `cell`, if no body is in the way.
#[inline(always)]
fn write_health<const N: usize, const P: usize>(
    out: &mut MoveInputs,
    world: &World<N, P>,
    state: &State<N, P>,
    terrain: &Terrain<N>,
    foods: &[Cell],
    health: u8,
    cell: Cell,
) {
    let damage = world.rules.hazard_damage.clamp(0, MAX_HEALTH.into());
    let left = world.rules.health_after(health, world.hazard_depth(cell, state.ply, state.phase));
    let health = i32::from(if state.food.contains(cell) { MAX_HEALTH } else { left });
    let steps_out = terrain.steps_to_safety(cell);
    out.put(Feature::StepsToSafety, [steps_out, (health - 1) / (damage + 1)]);
    let (mut cheapest, mut depth, mut affordable) = (i32::from(MAX_HEALTH) * 2, 0, 0);
    for &food in foods.iter().filter(|&&food| food != cell) {
        let (steps, steps_in) =
            (world.grid.distance(cell, food) as i32, terrain.steps_to_safety(food));
        let cost = steps + damage * ((steps_out - 1).max(0) + (steps_in - 1).max(0)).min(steps - 1);
        affordable += i32::from(cost <= health);
        if cost < cheapest {
            (cheapest, depth) = (cost, steps_in);
        }
    }
    out.put(Feature::MealMargin, [(health - cheapest + 24) >> 3, depth]);
    out.put(Feature::MealsAffordable, [affordable, health >> 3]);
    out.put(Feature::MealDetours, [(health - cheapest + 2) >> 1]);
}

/// The board from a cell, facing one way. Left and right are not told apart.
struct View<'a> {
    grid: &'a Grid,
    at: Point,
    direction: Direction,
}

impl View<'_> {
    /// How far ahead `cell` lies, and how far to the side.
    #[inline(always)]
    fn of(&self, cell: Cell) -> (i32, i32) {
        let (grid, there) = (self.grid, self.grid.point(cell));
        let shortest = |offset: i32, side: usize| {
            let across = offset - offset.signum() * side as i32;
            if grid.is_wrapped() && across.abs() < offset.abs() { across } else { offset }
        };
        let (dx, dy) = (
            shortest(there.x - self.at.x, grid.width()),
            shortest(there.y - self.at.y, grid.height()),
        );
        [(dy, dx.abs()), (-dy, dx.abs()), (-dx, dy.abs()), (dx, dy.abs())][self.direction as usize]
    }

    /// The cells to the wall ahead, and to the nearer one at the side.
    #[inline(always)]
    fn walls(&self) -> [i32; 2] {
        let Point { x, y } = self.at;
        let (right, up) = (self.grid.width() as i32 - 1 - x, self.grid.height() as i32 - 1 - y);
        [[up, x.min(right)], [y, x.min(right)], [x, y.min(up)], [right, y.min(up)]]
            [self.direction as usize]
    }
}
