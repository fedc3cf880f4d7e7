//! Grows a tree until its budget is spent, on as many threads as that allows.

use super::belief::Scale;
use super::habits::{Cues, Habits};
use super::node::{EdgeProof, Header, Node, ONE, Packed};
use super::pacing::Pacer;
use super::progress::{Halt, Progress};
use super::solver::{Evaluated, Solution, Solver};
use super::tree::{ROOT, Tree};
use super::worker::{PathEnd, Worker};
use super::{Belief, Budget, Tuning};
use crate::eval::{Evaluator, Family, Net, Payoff, Values, with_stack};
use crate::game::{Direction, Outcomes, Random, SEATS, Seated, State, World};
use fearless_simd::Level;
use rand::SeedableRng;
use std::time::Duration;

/// Pruning a full tree cannot be interrupted, so it needs this much time in hand.
const TIME_TO_PRUNE: Duration = Duration::from_millis(30);

/// What a run found.
pub(super) struct Root {
    pub solution: Solution,
    /// If the run had cues.
    pub habits: Option<Habits>,
    /// Each seat's, if all play this turn as equals, and with their believed skill taken out.
    pub win_chances: Values,
    pub positions: u64,
    pub depth: u16,
}

pub(super) struct Run<'a> {
    pub net: &'a Net,
    pub family: Family,
    pub tuning: &'a Tuning,
    pub level: Level,
    pub payoff: Payoff,
    /// By seat.
    pub beliefs: [Belief; SEATS],
    pub scale: Scale,
    /// Only a partisan search has them. Without, it surveys all snakes as equals.
    pub cues: Option<Cues>,
    pub forced: Option<Direction>,
    pub budget: &'a Budget,
    pub random: &'a mut Random,
    pub tree: &'a mut Tree,
}

impl Seated for Run<'_> {
    type Output = Root;
    const OUTCOMES: Outcomes = Outcomes::Each;

    fn run<const N: usize, const P: usize>(self, world: World<N, P>, state: State<N, P>) -> Root {
        let Self { tuning, level, payoff, scale, budget, tree, .. } = self;
        let Scale { skill, tremble, draw } = scale;
        let root = PathEnd { state, points: [0.0; SEATS] };
        // To count on a rival's habits past the turn at hand would be to play for hope.
        let later = [self.beliefs[0], Belief::EQUAL, Belief::EQUAL, Belief::EQUAL];
        // A policy that the net is to learn must not be an echo of its own.
        let survey = Tuning { exploration: tuning.survey_exploration, prior: 0.0, ..*tuning };
        let now = if self.cues.is_some() { *tuning } else { survey };
        let mut worker = Worker {
            level,
            evaluator: Evaluator::new(level, self.net, &world, self.family, payoff, skill),
            world,
            solvers: [Solver::new(level, now, &self.beliefs), Solver::new(level, *tuning, &later)],
            tuning,
            payoff,
            draw,
            snakes: state.alive.count_ones() as usize,
            partisan: self.cues.is_some(),
            forced: self.forced,
            random: Random::from_rng(self.random),
            shared: budget.control.threads() > 1,
            progress: Progress::new(budget, 0, N),
            pacer: None,
            queued: Vec::new(),
            outcomes: Vec::new(),
        };
        worker.solvers[1].tremble = (tremble != [0.0; SEATS]).then_some(tremble);
        with_stack(|| {
            if tree.is_empty() {
                let open = worker.open_moves(&state);
                worker.progress.resume();
                worker.expand_moves(tree, &root, open, [u16::MAX / 2; SEATS]);
            }
            let habits = self.cues.map(|cues| Habits::of(cues, tree.node(ROOT).prior()));
            if let Some(habits) = &habits {
                worker.solvers[0].follow(habits, &self.beliefs, tree.node(ROOT));
            }
            let covered: usize = state.bodies.iter().map(|body| body.len()).sum();
            let crowding = covered as f32 / worker.world.grid.area() as f32;
            let inherited = tree.node(ROOT).header().visits;
            worker.pacer = budget.usual.map(|usual| Pacer::new(usual, crowding, inherited));
            let draw_now = scale.draw_now(self.beliefs[1], tuning);
            let draws = face_draws(&mut worker, tree.node(ROOT), &root, draw_now);
            while worker.progress.halt != Some(Halt::Done)
                && search_together(&mut worker, tree, &root, budget) == Halt::TreeFull
                && budget.has_time(TIME_TO_PRUNE)
            {
                tree.prune();
            }
            let Progress { positions, deepest, .. } = worker.progress;
            let solution = worker.solvers[0].solution(tree.node(ROOT));
            let value = if self.beliefs != [Belief::EQUAL; SEATS] {
                let equals = Solver::<P>::new(level, *tuning, &[Belief::EQUAL; SEATS]);
                solved_afresh(&equals, tree.node(ROOT), &draws, scale.even())
            } else {
                tree.node(ROOT).value()
            };
            let value = value.map(|value| f32::from(value) / ONE);
            let win_chances = payoff.win_chances(&value[..worker.snakes], &skill);
            Root { solution, habits, win_chances, positions, depth: deepest }
        })
    }
}

/// Finds the edges of a duel's root that end in a draw, and makes them worth `draw`.
fn face_draws<const N: usize, const P: usize>(
    worker: &mut Worker<'_, N, P>,
    node: Node<'_>,
    root: &PathEnd<N, P>,
    draw: Packed,
) -> Vec<usize> {
    const RIVALS_LANES: u16 = 0x2222;
    let edges = (0..node.edges().len()).filter(|_| P == 2 && worker.partisan);
    let closed: Vec<_> =
        edges.filter(|&index| node.edge(index).proof == EdgeProof::CLOSED).collect();
    let is_draw = |&index: &usize| worker.play(root, node.edge(index)).state.alive == 0;
    let draws: Vec<_> = closed.into_iter().filter(is_draw).collect();
    for &index in &draws {
        node.init_value(index, draw);
        worker.solvers[0].drawing_lanes |= node.edge(index).lanes & RIVALS_LANES;
    }
    draws
}

/// The value of a copy of `node`, in which the `draws` are worth `draw`.
fn solved_afresh<const P: usize>(
    solver: &Solver<P>,
    node: Node<'_>,
    draws: &[usize],
    draw: Packed,
) -> Packed {
    const UPDATES: u32 = 16;
    let tree = Tree::of_one_node(node.edges().len());
    let copy = tree.node(ROOT);
    for (index, (value, edge)) in node.edges().enumerate() {
        copy.init_edge(index, edge);
        copy.init_value(index, if draws.contains(&index) { draw } else { value });
    }
    copy.set_prior(node.prior());
    let none = Evaluated { edges: &[], expected: &[], scale: ONE };
    solver.open(copy, &none, Header { visits: 1, ..node.header() }, node.value(), 0);
    for _ in 0..UPDATES {
        solver.update(copy, 0, 2, 0);
    }
    copy.value()
}

/// Searches on every thread that the budget allows.
fn search_together<'a, const N: usize, const P: usize>(
    worker: &mut Worker<'a, N, P>,
    tree: &Tree,
    root: &PathEnd<N, P>,
    budget: &'a Budget,
) -> Halt {
    let helper = |thread| {
        let random = Random::from_rng(&mut worker.random);
        let mut helper = Worker {
            random,
            progress: Progress::new(budget, thread, N),
            pacer: None,
            ..worker.clone()
        };
        Box::new(move || (with_stack(|| helper.search(tree, root)), helper.progress.positions).1)
            as Helper<'_>
    };
    let helpers = (1..budget.control.threads()).map(helper).collect();
    let (halt, positions) = beside(helpers, &mut || worker.search(tree, root));
    worker.progress.positions += positions;
    halt
}

/// A thread's search, which returns its count of positions.
type Helper<'a> = Box<dyn FnOnce() -> u64 + Send + 'a>;

/// Not generic, so that starting threads is compiled once rather than for each board.
fn beside(helpers: Vec<Helper<'_>>, search: &mut dyn FnMut() -> Halt) -> (Halt, u64) {
    std::thread::scope(|scope| {
        let threads: Vec<_> = helpers.into_iter().map(|helper| scope.spawn(helper)).collect();
        let halt = search();
        let joined = threads.into_iter().map(|thread| thread.join());
        (
            halt,
            joined
                .map(|count| count.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .sum(),
        )
    })
}
