//! Chance nodes: a change of the map, the food that replaces the last, and a meal that no one saw
//! coming. Other new food is left to the net, which has learnt the mean over it.

use super::node::{Edge, EdgeProof, Header, Node, Packed};
use super::tree::Tree;
use super::worker::{PathEnd, Worker};
use crate::game::{Cell, Directions, MAX_HEALTH, State};

/// Food never spawns beside a head, so this is the first ply on which new food can be eaten.
pub(super) const FIRST_NEW_MEAL: u16 = 3;
/// After this many more, a snake has had the time to reach any food that it is going to.
const PLIES_TO_ANY_FOOD: f32 = 8.0;

/// What chance does after a turn's moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The hazards enter this one of the phases that are due.
    Phase(u16),
    /// Food lands here.
    Food(Cell),
    /// This seat has just eaten food that spawned along the line, so its tail stays.
    Meal(u16),
    /// It has not.
    NoMeal,
}

impl Outcome {
    #[inline(always)]
    pub fn of(edge: Edge) -> Self {
        match edge.moves {
            0 => Self::Phase(edge.lanes),
            1 => Self::Food(Cell(edge.lanes)),
            2 => Self::Meal(edge.lanes),
            _ => Self::NoMeal,
        }
    }

    fn edge(self) -> Edge {
        let (moves, lanes) = match self {
            Self::Phase(phase) => (0, phase),
            Self::Food(cell) => (1, cell.0),
            Self::Meal(seat) => (2, seat),
            Self::NoMeal => (3, 0),
        };
        Edge { node: 0, lanes, moves, proof: EdgeProof::OPEN }
    }
}

impl<const N: usize, const P: usize> Worker<'_, N, P> {
    /// Lists what may follow the turn from `before` to `after`, and tells whether there is anything.
    #[inline(always)]
    pub fn list_outcomes(
        &mut self,
        before: &State<N, P>,
        after: &State<N, P>,
        open: &[Directions; P],
    ) -> bool {
        self.outcomes.clear();
        let phases = after.due_phases(&self.world).len() as u16;
        if phases > 0 {
            self.outcomes.extend((0..phases).map(Outcome::Phase));
        } else if let Some(leader) = self.followed_tail(after, open) {
            self.outcomes.extend([Outcome::Meal(leader as u16), Outcome::NoMeal]);
        } else if after.food != before.food
            && f32::from(after.ply) <= self.tuning.food_reach
            && after.food.len() < self.world.rules.minimum_food as usize
        {
            let places = (0..self.tuning.food_samples as usize)
                .filter_map(|_| after.random_free_cell(&self.world, &mut self.random));
            self.outcomes.extend(places.map(Outcome::Food));
        }
        !self.outcomes.is_empty()
    }

    /// A snake whose tail is another's only way on, if it may have found new food by now.
    #[inline(always)]
    fn followed_tail(&self, state: &State<N, P>, open: &[Directions; P]) -> Option<usize> {
        let mut forced = (0..P).filter(|&seat| open[seat].len() == 1 && state.is_alive(seat));
        let leader = forced.find_map(|seat| {
            let steps = self.world.grid.steps(state.snakes[seat].head);
            let cell = steps[open[seat].0.trailing_zeros() as usize % 4];
            (0..P).find(|&leader| {
                leader != seat
                    && state.bodies[leader].contains(cell)
                    && state.snakes[leader].stacked == 0
                    && state.tail(&self.world, leader) == cell
            })
        });
        leader.filter(|_| self.chance_of_meal(state.ply) > 0.0)
    }

    /// That a snake which wants to grow has just eaten new food.
    fn chance_of_meal(&self, ply: u16) -> f32 {
        let in_reach = f32::from((ply + 1).saturating_sub(FIRST_NEW_MEAL)) / PLIES_TO_ANY_FOOD;
        self.world.rules.food_chance.min(100) as f32 / 100.0
            * in_reach.min(1.0)
            * self.tuning.tail_risk
    }

    pub fn play_outcome(&self, path: &PathEnd<N, P>, edge: Edge) -> PathEnd<N, P> {
        let mut next = *path;
        match Outcome::of(edge) {
            Outcome::Phase(index) => {
                let due = path.state.due_phases(&self.world).nth(index.into());
                next.state.phase = due.unwrap_or(path.state.phase);
            }
            Outcome::Food(cell) => next.state.food.insert(cell),
            Outcome::Meal(seat) => next.state.snakes[usize::from(seat)].eat(MAX_HEALTH),
            Outcome::NoMeal => {}
        }
        next
    }

    /// Makes a node of the listed outcomes. Each starts at `guess`, since the net has learnt the
    /// mean over them, and the first is searched at once.
    #[inline(never)]
    pub fn expand_chance(
        &mut self,
        tree: &Tree,
        path: &PathEnd<N, P>,
        guess: Packed,
    ) -> Option<(u32, Packed, EdgeProof)> {
        let at = self.allocate(tree, self.outcomes.len())?;
        let node = tree.node(at);
        node.set_header(Header { visits: 1, legal: 0, next: 0, flags: 0 });
        for (index, outcome) in self.outcomes.iter().enumerate() {
            node.init_edge(index, outcome.edge());
            node.init_value(index, guess);
        }
        let (value, proof) = self.visit_chance(tree, node, path, 1);
        Some((at, value, proof))
    }

    /// Visits the outcomes in turn, and returns their mean value, and a proof that holds for all.
    pub fn visit_chance(
        &mut self,
        tree: &Tree,
        node: Node<'_>,
        path: &PathEnd<N, P>,
        quota: u32,
    ) -> (Packed, EdgeProof) {
        /// A meal is unlikely, and soon settled.
        const VISITS_PER_MEAL: u8 = 8;
        let (count, mut spent) = (node.edges().len(), 0);
        let is_meal = matches!(Outcome::of(node.edge(0)), Outcome::Meal(_));
        let round = if is_meal { VISITS_PER_MEAL } else { count as u8 };
        while spent < quota && self.progress.halt.is_none() {
            let header = node.header();
            let mut index = usize::from(header.next).min(count - 1);
            if node.edge(index).proof != EdgeProof::OPEN {
                index = (index + 1) % count;
            }
            let visits = self.descend(tree, node, index, path, quota - spent);
            spent += visits;
            node.set_header(Header {
                visits: header.visits.saturating_add(visits),
                next: (header.next + 1) % round,
                ..header
            });
        }
        let winners = (0..count).map(|index| node.edge(index).proof.winner());
        let proven = winners.reduce(|one, other| {
            one.zip(other)
                .filter(|(one, other)| one.0 == other.0)
                .map(|(one, other)| one.max(other))
        });
        let mut mean = [0.5; 4];
        for (value, edge) in node.edges() {
            let chance = match Outcome::of(edge) {
                Outcome::Meal(_) => self.chance_of_meal(path.state.ply),
                Outcome::NoMeal => 1.0 - self.chance_of_meal(path.state.ply),
                Outcome::Phase(_) | Outcome::Food(_) => 1.0 / count as f32,
            };
            mean.iter_mut().zip(value).for_each(|(mean, value)| *mean += f32::from(value) * chance);
        }
        let proof = proven
            .flatten()
            .map_or(EdgeProof::OPEN, |(winner, turns)| EdgeProof::win(winner, turns));
        (mean.map(|mean| mean as u16), proof)
    }
}
