//! Grows a tree until its budget is spent, on as many threads as that allows.

use super::descent::{Halt, Line, Progress, Stance, Walker};
use super::solver::Solver;
use super::tree::{ROOT, Tree};
use super::{Budget, Tuning};
use crate::eval::{Evaluator, Family, Net, SEATS, Seated, with_stack};
use crate::game::{Random, State, World};
use fearless_simd::{Level, dispatch};
use rand::SeedableRng;
use std::time::Duration;

/// Pruning a full tree cannot be interrupted, so it needs this much time in hand.
const TIME_TO_PRUNE: Duration = Duration::from_millis(30);

/// The root's numbers, by move and seat as in the solver.
pub(super) struct Root {
    pub policy: [f32; 16],
    pub worth: [f32; 16],
    pub positions: u64,
    pub depth: u16,
}

pub(super) struct Run<'a> {
    pub net: &'a Net,
    pub tuning: &'a Tuning,
    pub level: Level,
    pub random: &'a mut Random,
    pub tree: &'a mut Tree,
    pub family: Family,
    pub budget: &'a Budget,
    pub stance: Stance,
}

impl Seated for Run<'_> {
    type Output = Root;

    fn run<const N: usize, const P: usize>(self, world: World<N, P>, state: State<N, P>) -> Root {
        let Self { net, tuning, level, random, tree, budget, .. } = self;
        let line = Line { state, points: [0.0; SEATS] };
        let mut walker = Walker {
            evaluator: Evaluator::new(level, net, &world, self.family),
            world,
            tuning,
            budget,
            stance: self.stance,
            random: Random::from_rng(random),
            thread: 0,
            shared: budget.control.threads() > 1,
            snakes: state.alive.count_ones(),
            progress: Progress::default(),
            unjudged: Vec::new(),
        };
        walker.evaluator.skill[0] = tuning.confidence;
        if tree.is_empty() {
            with_stack(|| dispatch!(level, simd => walker.plant(simd, tree, &line)));
        }
        while walk_together(level, &mut walker, tree, &line) == Halt::TreeFull
            && budget.has_time(TIME_TO_PRUNE)
        {
            tree.prune();
        }
        let (policy, worth) = dispatch!(level, simd => {
            let mut solver = Solver::<_, P>::load(simd, tree.node(ROOT), tuning);
            solver.weigh();
            (*solver.policy, *solver.worth)
        });
        Root { policy, worth, positions: walker.progress.positions, depth: walker.progress.deepest }
    }
}

/// Walks the tree on every thread that the budget allows.
fn walk_together<const N: usize, const P: usize>(
    level: Level,
    walker: &mut Walker<'_, N, P>,
    tree: &Tree,
    line: &Line<N, P>,
) -> Halt {
    let walk = |walker: &mut Walker<'_, N, P>| {
        with_stack(|| dispatch!(level, simd => walker.walk(simd, tree, line)))
    };
    std::thread::scope(|scope| {
        let mut helpers = Vec::new();
        for thread in 1..walker.budget.control.threads() {
            let random = Random::from_rng(&mut walker.random);
            let mut helper =
                Walker { thread, random, progress: Progress::default(), ..walker.clone() };
            helpers.push(scope.spawn(move || (walk(&mut helper), helper.progress.positions).1));
        }
        let halt = walk(walker);
        for helper in helpers {
            walker.progress.positions +=
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        halt
    })
}
