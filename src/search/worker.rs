//! One thread's descents of the tree: select, expand, back up.

use super::Tuning;
use super::chance::Outcome;
use super::node::{Edge, EdgeProof, Header, Node, Packed};
use super::pacing::Pacer;
use super::progress::{Halt, Progress};
use super::solver::Solver;
use super::tree::{ROOT, Tree};
use crate::eval::{Evaluator, Payoff, Values, vectorized};
use crate::game::{Direction, MAX_PLY, Random, State, World};
use fearless_simd::Level;
use rand::Rng;

/// The end of a path from the root: a state, and the points that each seat has earned on the way.
#[derive(Clone, Copy)]
pub(super) struct PathEnd<const N: usize, const P: usize> {
    pub state: State<N, P>,
    pub points: Values,
}

impl<const N: usize, const P: usize> PathEnd<N, P> {
    /// Which of a worker's solvers has the say here.
    #[inline(always)]
    pub fn stage(&self) -> usize {
        usize::from(self.state.ply > 0)
    }
}

#[derive(Clone)]
pub(super) struct Worker<'a, const N: usize, const P: usize> {
    pub level: Level,
    pub world: World<N, P>,
    pub evaluator: Evaluator<'a, N>,
    /// For the turn at hand, and for those after.
    pub solvers: [Solver<P>; 2],
    pub tuning: &'a Tuning,
    pub payoff: Payoff,
    /// What a drawn duel is worth to each seat.
    pub draw: Packed,
    /// Snakes alive at the root.
    pub snakes: usize,
    /// Only seat 0 will move by the result, so lines end where it dies.
    pub partisan: bool,
    /// The one move that seat 0 may make at the root.
    pub forced: Option<Direction>,
    pub random: Random,
    /// Whether other threads are in the tree.
    pub shared: bool,
    pub progress: Progress<'a>,
    /// Only the thread that owns a search paces it.
    pub pacer: Option<Pacer>,
    /// The edges that wait for the evaluator, with the points earned on the way to them.
    pub queued: Vec<(usize, Values)>,
    /// Those of the chance node that is about to be made.
    pub outcomes: Vec<Outcome>,
}

impl<const N: usize, const P: usize> Worker<'_, N, P> {
    /// Searches until the budget is spent, the tree is full or our win is proven.
    pub fn search(&mut self, tree: &Tree, root: &PathEnd<N, P>) -> Halt {
        self.progress.resume();
        let node = tree.node(ROOT);
        let mut winner = (0..P).find(|&seat| node.forced_win(seat).is_some());
        loop {
            match (self.progress.halt, winner) {
                (Some(halt), _) => return halt,
                (None, None) => {
                    let (_, proof) = self.visit(tree, node, root, self.quota_of(node));
                    winner = proof.winner().map(|(seat, _)| seat);
                }
                (None, Some(winner)) if winner == 0 || !self.partisan => return Halt::Done,
                // In a lost position, looks for the replies that let us off.
                (None, Some(_)) => {
                    for index in 0..node.edges().len() {
                        self.descend(tree, node, index, root, u32::MAX);
                    }
                }
            }
            let (positions, root) =
                (self.progress.everyones_effort(), || self.solvers[0].solution(node));
            if self.pacer.as_mut().is_some_and(|pacer| {
                pacer.has_enough(positions, node.header().visits, root, self.tuning)
            }) {
                self.progress.stop_everyone();
            }
        }
    }

    /// The visits that a descent may spend below a node before it comes back up.
    #[inline(always)]
    fn quota_of(&self, node: Node<'_>) -> u32 {
        1 + (node.header().visits as f32 * self.tuning.stay) as u32
    }

    /// Spends about `quota` visits below a node, and returns its new value and proof.
    fn visit(
        &mut self,
        tree: &Tree,
        node: Node<'_>,
        path: &PathEnd<N, P>,
        quota: u32,
    ) -> (Packed, EdgeProof) {
        if node.is_chance() {
            return self.visit_chance(tree, node, path, quota);
        }
        let mut spent = 0;
        loop {
            let index = self.claim_next(node);
            let visits = self.descend(tree, node, index, path, quota - spent);
            spent += visits;
            let edge = node.edge(index);
            if let Some(won) = edge.proof.winner().and_then(|(winner, _)| node.won_by(winner)) {
                return won;
            }
            let random = self.random.next_u64();
            let value = self.solvers[path.stage()].update(node, edge.lanes, visits, random);
            if spent >= quota || self.progress.halt.is_some() {
                return (value, EdgeProof::OPEN);
            }
        }
    }

    /// The edge that the solver drew, or a new draw if another thread is already there.
    #[inline(always)]
    fn claim_next(&mut self, node: Node<'_>) -> usize {
        let mut header = node.header();
        if self.shared {
            if header.flags & Header::TAKEN != 0 {
                self.solvers[1].update(node, 0, 0, self.random.next_u64());
                header = node.header();
            }
            header.flags |= Header::TAKEN;
            node.set_header(header);
        }
        header.next.into()
    }

    /// Searches one edge, stores what was found, and returns the visits spent.
    pub fn descend(
        &mut self,
        tree: &Tree,
        node: Node<'_>,
        index: usize,
        path: &PathEnd<N, P>,
        quota: u32,
    ) -> u32 {
        vectorized!(self.level, _simd => self.search_edge(tree, node, index, path, quota))
    }

    #[inline(always)]
    fn search_edge(
        &mut self,
        tree: &Tree,
        node: Node<'_>,
        index: usize,
        path: &PathEnd<N, P>,
        quota: u32,
    ) -> u32 {
        let edge = node.edge(index);
        if edge.proof != EdgeProof::OPEN || usize::from(path.state.ply) + 2 >= MAX_PLY {
            self.progress.count(0);
            return 1;
        }
        let next =
            if node.is_chance() { self.play_outcome(path, edge) } else { self.play(path, edge) };
        if edge.node != 0 {
            let child = tree.node(edge.node);
            let visits = quota.min(self.quota_of(child));
            let (value, proof) = self.visit(tree, child, &next, visits);
            self.back_up(node, index, child, value, proof);
            return visits;
        }
        let guess = node.edge_value(index);
        let open = self.open_moves(&next.state);
        let expanded = if !node.is_chance() && self.list_outcomes(&path.state, &next.state, &open) {
            self.expand_chance(tree, &next, guess)
        } else {
            self.expand_moves(tree, &next, open, guess)
        };
        if let Some((at, value, proof)) = expanded {
            let child = tree.node(at);
            if P == 2 {
                child.set_guess(guess);
            }
            if node.attach(index, at, self.shared) {
                self.back_up(node, index, child, value, proof);
            }
        }
        1
    }

    /// A shallow search errs too, so in a duel the net's guess keeps a say. It says nothing of any
    /// one outcome of chance.
    #[inline(always)]
    fn back_up(
        &self,
        node: Node<'_>,
        index: usize,
        child: Node<'_>,
        mut value: Packed,
        proof: EdgeProof,
    ) {
        if P == 2 && proof == EdgeProof::OPEN && !node.is_chance() {
            let weight = self.tuning.guess_visits;
            let say = weight / (weight + child.header().visits as f32);
            for (value, guess) in value.iter_mut().zip(child.guess()).take(P) {
                *value = (f32::from(*value) * (1.0 - say) + f32::from(guess) * say + 0.5) as u16;
            }
        }
        node.back_up(index, value, proof, self.shared);
    }

    #[inline(always)]
    pub fn play(&mut self, path: &PathEnd<N, P>, edge: Edge) -> PathEnd<N, P> {
        let mut next = *path;
        let mut moves = [Direction::Up; P];
        for (seat, direction) in moves.iter_mut().enumerate() {
            *direction = edge.move_of(seat);
        }
        next.state.step(&mut self.world, &moves);
        next.state.spawn_gold(&self.world);
        if next.state.alive != path.state.alive {
            let earned = self.payoff.for_turn(path.state.alive, next.state.alive);
            for (points, earned) in next.points.iter_mut().zip(earned) {
                *points += earned;
            }
        }
        next
    }
}
