//! The planner: gold, then food, never losing the way to its own tail.

mod plan;
mod route;

pub use plan::{Goal, GoalKind, Plan, Step, Verdict};

use super::{Budget, Decision, Occupancy, Strategy};
use crate::eval::{Arrival, arrivals};
use crate::game::{COINS_TO_WIN, Cell, GOLD_EVERY, MAX_HEALTH, Position, Snake};
use route::{Route, Router};

/// A board may hold thousands of goals; paths are sought to this many at most.
const MOST_ROUTES: usize = 12;
/// Health counts as short when it is within this of what the nearest food costs.
const HUNGER_MARGIN: u32 = 12;
/// Below this much health, the planner eats instead of waiting for gold.
const HEALTH_TO_WAIT: u8 = 35;
/// The planner sets out for the centre with this many turns to spare.
const TURNS_TO_SPARE: u32 = 4;
/// A head any nearer to the centre cancels the coin.
const POST_DISTANCE: u32 = 2;
const POSTS_TRIED: usize = 3;

/// The five-step planner. It needs microseconds, so it ignores its budget.
///
/// ```
/// use goldtail::game::{Direction, Mode, Position};
/// use goldtail::strategy::Planner;
///
/// let position = Position::from_drawing(Mode::Standard, "
///     . . . . . .
///     $ . . A * .
///     . . . ^ < .
/// ")?;
/// assert_eq!(Planner::plan(&position, 0).direction, Direction::Left);
/// # Ok::<(), goldtail::game::DrawingError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Planner;

impl Strategy for Planner {
    fn decide(&mut self, position: &Position, you: usize, _: &Budget) -> Decision {
        Self::plan(position, you)
    }
}

impl Planner {
    /// The planner's decision for `position.snakes[you]`, with its [`Plan`].
    pub fn plan(position: &Position, you: usize) -> Decision {
        let survey = Survey::of(position, you);
        let mut goals = Vec::new();
        let (step, path) = survey
            .reach_a_goal(&mut goals)
            .map(|route| (Step::Goal, route.cells))
            .unwrap_or_else(|| survey.bide_time());
        let direction =
            path.first().and_then(|&cell| position.grid.direction(survey.us.head(), cell));
        let reason = match goals.last() {
            Some(goal) if step == Step::Goal => {
                format!("heading for the {} at {}", goal.kind, goal.at)
            }
            _ => step.to_string(),
        };
        let mut danger = position.points(&survey.danger);
        danger.sort_unstable();
        let plan = Plan { step, danger, goals, path: position.points(&path) };
        Decision {
            plan: Some(plan),
            ..Decision::new(direction.unwrap_or_else(|| position.last_resort(you)), reason)
        }
    }
}

struct Survey<'a> {
    position: &'a Position,
    you: usize,
    us: &'a Snake,
    occupancy: Occupancy<'a>,
    danger: Vec<Cell>,
    /// The cells that we can move to without certain death.
    exits: Vec<Cell>,
    /// Those that are also out of danger or, if none is, all of them.
    first_steps: Vec<Cell>,
    /// Turns until the next coin can spawn, while one is awaited.
    coin_due: Option<u32>,
    /// For how many moves healing can be counted on.
    pools_last: u16,
}

impl<'a> Survey<'a> {
    /// Step 1: what is in the way and until when, and where a head-on collision would be lost.
    fn of(position: &'a Position, you: usize) -> Self {
        let (us, grid, occupancy) =
            (&position.snakes[you], &position.grid, Occupancy::of(position));
        let stronger = position.rivals(you).filter(|&(index, rival)| {
            rival.body.len() >= us.body.len() && !position.vanishes(index)
        });
        let reach = stronger.flat_map(|(_, rival)| grid.neighbours(rival.head()));
        let mut danger: Vec<Cell> = reach.filter(|&cell| occupancy.is_clear(cell, 1)).collect();
        danger.sort_unstable();
        danger.dedup();
        let exits: Vec<Cell> = position
            .open_moves(you)
            .iter()
            .filter_map(|direction| grid.neighbour(us.head(), direction))
            .collect();
        let safe: Vec<Cell> = exits.iter().copied().filter(|cell| !danger.contains(cell)).collect();
        let first_steps = if safe.is_empty() { exits.clone() } else { safe };
        let awaited = position.rules.gold
            && position.gold.is_empty()
            && grid.centres().any(|cell| !position.walls.contains(&cell));
        let coin_due = awaited.then(|| GOLD_EVERY - position.turn % GOLD_EVERY);
        let pools_last = if position.rules.hazard_damage < 0 {
            position.hazards_last(MAX_HEALTH.into())
        } else {
            0
        };
        Self { position, you, us, occupancy, danger, exits, first_steps, coin_due, pools_last }
    }

    /// Step 2: gold, then food, each by distance to the centre.
    fn goals(&self) -> impl Iterator<Item = (GoalKind, Cell)> {
        let (grid, head) = (&self.position.grid, self.us.head());
        let ranked = |kind, cells: &[Cell]| {
            let mut cells = cells.to_vec();
            cells.sort_by_cached_key(|&cell| {
                (grid.distance_to_centre(cell), grid.distance(head, cell))
            });
            cells.into_iter().map(move |cell| (kind, cell))
        };
        let mut posts = Vec::new();
        if self.coin_due.is_some() && self.us.health >= HEALTH_TO_WAIT {
            posts
                .extend(grid.cells().filter(|&cell| {
                    cell != head && grid.distance_to_centre(cell) == POST_DISTANCE
                }));
        }
        let posts = ranked(GoalKind::Post, &posts).filter(move |&(_, cell)| {
            self.occupancy.is_clear(cell, grid.distance(head, cell) as u16)
        });
        let due_soon = self
            .coin_due
            .is_some_and(|turns| turns <= grid.distance_to_centre(head) + TURNS_TO_SPARE);
        let (before_food, after_food) = if due_soon { (POSTS_TRIED, 0) } else { (0, POSTS_TRIED) };
        ranked(GoalKind::Gold, &self.position.gold)
            .chain(posts.clone().take(before_food))
            .chain(ranked(GoalKind::Food, &self.position.food))
            .chain(posts.take(after_food))
    }

    /// Steps 3 and 4 for each goal in turn, until one passes.
    fn reach_a_goal(&self, tried: &mut Vec<Goal>) -> Option<Route> {
        let rivals = std::cell::LazyCell::new(|| {
            arrivals(
                self.position,
                &self.occupancy,
                self.position.rivals(self.you).map(|(index, _)| index),
                None,
            )
        });
        let mut routes = 0;
        for (kind, cell) in self.goals() {
            let rival = if kind == GoalKind::Post { None } else { rivals[cell.index()] };
            let outcome = if self
                .loses_race(rival, self.position.grid.distance(self.us.head(), cell) as usize)
            {
                Err(Verdict::RivalFirst)
            } else {
                routes += 1;
                self.safe_route(kind, cell, rival)
            };
            tried.push(Goal {
                kind,
                at: self.position.grid.point(cell),
                verdict: outcome.as_ref().err().copied().unwrap_or(Verdict::Chosen),
            });
            if outcome.is_ok() || routes == MOST_ROUTES {
                return outcome.ok();
            }
        }
        None
    }

    /// Step 3: a tie is ours only if we are strictly longer.
    fn loses_race(&self, rival: Option<Arrival>, our_turns: usize) -> bool {
        rival.is_some_and(|rival| {
            let turns = usize::from(rival.turn);
            turns < our_turns
                || (turns == our_turns && usize::from(rival.length) >= self.us.body.len())
        })
    }

    /// Step 4: a path to the goal, and from there, on the board as it will be, to our tail.
    fn safe_route(
        &self,
        kind: GoalKind,
        goal: Cell,
        rival: Option<Arrival>,
    ) -> Result<Route, Verdict> {
        let route = self.route_to(goal).ok_or(Verdict::NoPath)?;
        if self.loses_race(rival, route.cells.len()) {
            return Err(Verdict::RivalFirst);
        }
        if kind == GoalKind::Gold && self.us.gold >= COINS_TO_WIN - 1 {
            return Ok(route);
        }
        let meals = route
            .cells
            .iter()
            .filter(|cell| self.position.food.binary_search(cell).is_ok())
            .count();
        let last_meal = usize::from(kind == GoalKind::Food);
        let mut body: Vec<Cell> = route.cells.iter().rev().chain(&self.us.body).copied().collect();
        body.truncate(self.us.body.len() + meals - last_meal);
        let tail = body[body.len() - 1];
        body.resize(body.len() + last_meal, tail);
        let occupancy = self.occupancy.projected(route.cells.len() as u16, &body);
        let (health, pools_last) =
            (route.health, self.pools_last.saturating_sub(route.cells.len() as u16));
        let onward = Router {
            position: self.position,
            occupancy: &occupancy,
            from: goal,
            health,
            pools_last,
        };
        if tail == goal || onward.to(tail, |_, _| true).is_some() {
            Ok(route)
        } else {
            Err(Verdict::TailLost)
        }
    }

    /// Step 5: with no goal left, eat or heal if we must, else chase a tail, else fill the largest space.
    fn bide_time(&self) -> (Step, Vec<Cell>) {
        let rival_tails = self.position.rivals(self.you).map(|(_, rival)| rival.tail());
        let chase = |step, route: Option<Route>| route.map(|route| (step, route.cells));
        let hungry = |route: &Route| u32::from(self.us.health) <= route.cost + HUNGER_MARGIN;
        let heals = |&(_, depth): &(Cell, u16)| self.position.rules.damage(depth) < -1;
        let pools = self.position.hazards.iter().filter(heals).map(|(cell, _)| cell);
        let pool = || {
            self.cheapest_of_nearest(pools)
                .filter(|route| route.cells.len() <= usize::from(self.pools_last))
        };
        let meal = self.cheapest_of_nearest(self.position.food.iter().copied());
        chase(Step::Hunger, meal.or_else(pool).filter(hungry))
            .or_else(|| {
                chase(Step::OwnTail, self.cheapest_of_nearest([self.us.tail()].into_iter()))
            })
            .or_else(|| chase(Step::RivalTail, self.cheapest_of_nearest(rival_tails)))
            .or_else(|| Some((Step::Space, vec![self.roomiest_exit()?])))
            .unwrap_or((Step::Doomed, Vec::new()))
    }

    fn cheapest_of_nearest(&self, cells: impl Iterator<Item = Cell>) -> Option<Route> {
        const TRIED: usize = 3;
        let mut cells: Vec<Cell> =
            cells.filter(|&cell| self.occupancy.is_clear(cell, u16::MAX - 1)).collect();
        cells.sort_by_cached_key(|&cell| self.position.grid.distance(self.us.head(), cell));
        cells
            .into_iter()
            .take(TRIED)
            .filter_map(|cell| self.route_to(cell))
            .min_by_key(|route| route.cost)
    }

    /// Danger is better than a pocket too small to live in. Hugging walls wastes the least room.
    fn roomiest_exit(&self) -> Option<Cell> {
        let rooms = self.exits.iter().map(|&cell| (cell, self.occupancy.room(cell, usize::MAX)));
        let most = rooms.clone().map(|(_, room)| room).max()?;
        let enough = self.us.body.len().min(most.div_ceil(2));
        let appeal = |&(cell, room): &(Cell, usize)| {
            let sides = self
                .position
                .grid
                .neighbours(cell)
                .filter(|&next| self.occupancy.is_clear(next, 2))
                .count();
            (
                room >= enough,
                !self.danger.contains(&cell),
                room,
                std::cmp::Reverse((self.position.hazards.depth(cell), sides)),
            )
        };
        rooms.max_by_key(appeal).map(|(cell, _)| cell)
    }

    fn route_to(&self, goal: Cell) -> Option<Route> {
        let router = Router {
            position: self.position,
            occupancy: &self.occupancy,
            from: self.us.head(),
            health: self.us.health,
            pools_last: self.pools_last,
        };
        router.to(goal, |cell, turn| {
            (turn > 1 || self.first_steps.contains(&cell)) && !self.cancels_coin(cell, turn.into())
        })
    }

    /// The centre rule: no coin spawns under a body or beside a head.
    fn cancels_coin(&self, cell: Cell, turn: u32) -> bool {
        self.coin_due.and_then(|due| due.checked_sub(turn)).is_some_and(|early| {
            match self.position.grid.distance_to_centre(cell) {
                0 => (early as usize) < self.us.body.len(),
                1 => early == 0,
                _ => false,
            }
        })
    }
}
