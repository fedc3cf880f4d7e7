//! One thread's walks down the tree: choose, expand, back up.

use super::solver::{ONE, Solver, pack};
use super::tree::{Fate, Link, Node, Packed, ROOT, Tree};
use super::{Budget, Tuning};
use crate::eval::{Evaluator, SEATS, Values, full_marks, points_for_turn};
use crate::game::{Direction, Directions, MAX_PLY, Random, State, World};
use fearless_simd::{f32x4, prelude::*};
use rand::Rng;

/// Bitboard words filled between looks at the clock.
const WORK_PER_CHECK: u64 = 400;
/// After this many visits in a row that found nothing to expand, there is nothing left to learn.
const MOST_IDLE_VISITS: u32 = 20_000;

/// Whose game the search plays.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// Only seat 0 will move by the result, so lines end where it dies.
    pub partisan: bool,
    /// What dying together with another snake is worth to each seat.
    pub trade: Values,
}

/// A state, with the points that each seat has earned on the way to it.
#[derive(Clone, Copy)]
pub(super) struct Line<const N: usize, const P: usize> {
    pub state: State<N, P>,
    pub points: Values,
}

/// Why a walk ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    Done,
    TreeFull,
}

#[derive(Clone)]
pub(super) struct Walker<'a, const N: usize, const P: usize> {
    pub world: World<N, P>,
    pub evaluator: Evaluator<'a, N>,
    pub tuning: &'a Tuning,
    pub budget: &'a Budget,
    pub stance: Stance,
    pub random: Random,
    /// 0 for the thread that owns the search; helpers leave when the budget no longer allows them.
    pub thread: usize,
    pub shared: bool,
    /// Snakes alive at the root.
    pub snakes: u32,
    pub progress: Progress,
    /// The children that wait for the evaluator, with the points they have earned.
    pub unjudged: Vec<(usize, Values)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub positions: u64,
    pub deepest: u16,
    effort: u64,
    next_check: u64,
    idle_visits: u32,
    halt: Option<Halt>,
}

impl<const N: usize, const P: usize> Walker<'_, N, P> {
    /// Gives an empty tree its root.
    #[inline(always)]
    pub fn plant<S: Simd>(&mut self, simd: S, tree: &Tree, root: &Line<N, P>) {
        self.plan_next_check();
        self.expand(simd, tree, root, [u16::MAX / 2; SEATS]);
    }

    /// Searches until the budget is spent, the tree is full or our win is proven.
    #[inline(always)]
    pub fn walk<S: Simd>(&mut self, simd: S, tree: &Tree, root: &Line<N, P>) -> Halt {
        let node = tree.node(ROOT);
        self.progress.halt = None;
        self.plan_next_check();
        let mut fate = fate_of::<P>(node);
        loop {
            match (self.progress.halt, fate.winner()) {
                (Some(halt), _) => return halt,
                (None, None) => fate = self.visit(simd, tree, ROOT, root, 1 + self.stay(node)).1,
                (None, Some((winner, _))) if winner == 0 || !self.stance.partisan => {
                    return Halt::Done;
                }
                (None, Some(_)) => self.sound_out_replies(simd, tree, root),
            }
        }
    }

    /// In a lost position, looks for the replies that let us off.
    #[inline(always)]
    fn sound_out_replies<S: Simd>(&mut self, simd: S, tree: &Tree, root: &Line<N, P>) {
        let node = tree.node(ROOT);
        for child in 0..node.children().len() {
            self.descend(simd, tree, node, child, root, u32::MAX);
        }
    }

    #[inline(always)]
    fn stay(&self, node: Node<'_>) -> u32 {
        (node.header().visits as f32 * self.tuning.stay) as u32
    }

    /// Spends about `quota` visits below a node, and returns its new value and fate.
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        at: u32,
        line: &Line<N, P>,
        quota: u32,
    ) -> (Packed, Fate) {
        simd.vectorize(
            #[inline(always)]
            || {
                let node = tree.node(at);
                let mut spent = 0;
                loop {
                    let child = self.claim_next(simd, node);
                    let (link, visits) = self.descend(simd, tree, node, child, line, quota - spent);
                    spent += visits;
                    if let Some((winner, _)) = link.fate.winner()
                        && let Some((_, turns)) = node.forced_win(winner)
                    {
                        return (self.won_value(node, winner), Fate::win(winner, turns + 1));
                    }
                    let mut solver = Solver::<S, P>::load(simd, node, self.tuning);
                    solver.update(link.lanes, visits);
                    let value = solver.finish(self.random.next_u64());
                    if spent >= quota || self.progress.halt.is_some() {
                        return (value, Fate::OPEN);
                    }
                }
            },
        )
    }

    /// The child that the solver chose, or a new choice if another thread is already there.
    #[inline(always)]
    fn claim_next<S: Simd>(&mut self, simd: S, node: Node<'_>) -> usize {
        let mut header = node.header();
        if self.shared {
            if header.taken != 0 {
                let mut solver = Solver::<S, P>::load(simd, node, self.tuning);
                solver.weigh();
                solver.finish(self.random.next_u64());
                header = node.header();
            }
            header.taken = 1;
            node.set_header(header);
        }
        header.next.into()
    }

    /// Searches one child, stores its value, and returns its link and the visits spent.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        node: Node<'_>,
        child: usize,
        line: &Line<N, P>,
        quota: u32,
    ) -> (Link, u32) {
        let mut link = node.link(child);
        if link.fate != Fate::OPEN || usize::from(line.state.ply) + 2 >= MAX_PLY {
            self.spend(0);
            return (link, 1);
        }
        let next = self.play(line, link);
        let mut visits = 1;
        let value;
        if link.node == 0 {
            let Some(expanded) = self.expand(simd, tree, &next, node.value_of(child)) else {
                return (link, 1);
            };
            (link.node, value, link.fate) = expanded;
            node.set_link(child, link);
        } else {
            visits = quota.min(1 + self.stay(tree.node(link.node)));
            (value, link.fate) = self.visit(simd, tree, link.node, &next, visits);
            if link.fate != Fate::OPEN {
                node.set_link(child, link);
            }
        }
        node.set_value(child, value);
        (link, visits)
    }

    #[inline(always)]
    fn play(&mut self, line: &Line<N, P>, link: Link) -> Line<N, P> {
        let mut next = *line;
        next.state.step(&mut self.world, &std::array::from_fn(|seat| link.move_of(seat)));
        next.state.spawn_gold(&self.world);
        if next.state.alive != line.state.alive {
            self.settle(line.state.alive, &mut next);
        }
        next
    }

    /// Hands out the points for a turn in which some of the seats alive `before` have died.
    #[inline(always)]
    fn settle(&self, before: u16, line: &mut Line<N, P>) {
        let (was, left) = (before.count_ones(), line.state.alive.count_ones());
        let we_fell = self.stance.partisan && before & !line.state.alive & 1 == 1;
        for seat in (0..P).filter(|seat| before >> seat & 1 == 1) {
            let survived = line.state.is_alive(seat);
            line.points[seat] += points_for_turn(survived, was, left, self.stance.trade[seat]);
            // A reckless rival takes the trade with us even while others play on.
            if we_fell && !survived && left > 0 {
                line.points[seat] +=
                    (self.stance.trade[seat] - self.tuning.trade) * 2.0 / was as f32;
            }
        }
    }

    /// Makes a node with every joint move judged, unless the tree is full.
    fn expand<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        line: &Line<N, P>,
        guess: Packed,
    ) -> Option<(u32, Packed, Fate)> {
        simd.vectorize(
            #[inline(always)]
            || {
                let choices = self.choices(&line.state);
                let count = choices.iter().map(|moves| moves.len()).product();
                let Some(at) = tree.allocate(count) else {
                    self.progress.halt = Some(Halt::TreeFull);
                    return None;
                };
                let node = tree.node(at);
                let any_won = self.judge_children(simd, node, line, &choices);
                self.progress.deepest = self.progress.deepest.max(line.state.ply + 1);
                self.spend(count as u64);
                let (mut legal, mut lanes) = (0, 0);
                for (seat, moves) in choices.iter().enumerate() {
                    legal |= u16::from(moves.0) << (4 * seat);
                    lanes |= spread(moves.0) << seat;
                }
                let value = Solver::<S, P>::fresh(simd, node, self.tuning, legal, lanes, guess)
                    .finish(self.random.next_u64());
                let fate = if any_won { fate_of::<P>(node) } else { Fate::OPEN };
                Some((
                    at,
                    fate.winner().map_or(value, |(winner, _)| self.won_value(node, winner)),
                    fate,
                ))
            },
        )
    }

    /// The moves to try for each seat: never none, so that the doomed and the dead move too.
    #[inline(always)]
    fn choices(&self, state: &State<N, P>) -> [Directions; P] {
        let mut choices = state.open_moves(&self.world);
        for moves in &mut choices {
            moves.0 |= u8::from(moves.is_empty());
        }
        choices
    }

    /// Fills in the node's children, and tells whether any of them is a win for someone.
    #[inline(always)]
    fn judge_children<S: Simd>(
        &mut self,
        simd: S,
        node: Node<'_>,
        line: &Line<N, P>,
        choices: &[Directions; P],
    ) -> bool {
        let scale = ONE / full_marks(self.snakes as usize);
        let mut any_won = false;
        let mut left = *choices;
        self.unjudged.clear();
        for child in 0..node.children().len() {
            let mut link = Link { node: 0, lanes: 0, moves: 0, fate: Fate::OPEN };
            for (seat, moves) in left.iter().enumerate() {
                let direction = moves.0.trailing_zeros() as usize % 4;
                link.moves |= (direction as u8) << (2 * seat);
                link.lanes |= 1 << (4 * direction + seat);
            }
            next_joint_move(&mut left, choices);
            let Line { state, points } = self.play(line, link);
            let living = state.alive.count_ones();
            if living > 1 {
                self.evaluator.push(&self.world, &state);
                self.unjudged.push((child, points));
            } else {
                node.set_value(child, pack(f32x4::load_array(simd, points) * scale));
            }
            if living == 1 {
                link.fate = Fate::win(state.alive.trailing_zeros() as usize, 1);
                any_won = true;
            } else if living == 0 || (self.stance.partisan && !state.is_alive(0)) {
                link.fate = Fate::CLOSED;
            }
            node.set_link(child, link);
        }
        for (&(child, earned), &expected) in
            self.unjudged.iter().zip(self.evaluator.judge(&self.world, &line.state))
        {
            node.set_value(
                child,
                pack((f32x4::load_array(simd, earned) + f32x4::load_array(simd, expected)) * scale),
            );
        }
        any_won
    }

    /// The value of a node that `winner` has proven: that of any child it wins.
    #[inline(always)]
    fn won_value(&self, node: Node<'_>, winner: usize) -> Packed {
        let won = node
            .children()
            .find(|(_, link)| link.fate.winner().is_some_and(|(seat, _)| seat == winner));
        won.map_or([0; SEATS], |(value, _)| value)
    }

    /// Counts new positions, or an idle visit if there are none, and minds the budget.
    #[inline(always)]
    fn spend(&mut self, positions: u64) {
        let progress = &mut self.progress;
        progress.positions += positions;
        progress.effort += positions.max(1);
        progress.idle_visits = if positions == 0 { progress.idle_visits + 1 } else { 0 };
        if progress.effort >= progress.next_check {
            self.check_budget();
        }
    }

    fn check_budget(&mut self) {
        let threads = self.budget.control.threads();
        let everyones_effort = self.progress.effort * threads as u64;
        if self.thread >= threads
            || self.progress.idle_visits > MOST_IDLE_VISITS
            || self.budget.is_spent(everyones_effort)
        {
            self.progress.halt = Some(Halt::Done);
        }
        self.plan_next_check();
    }

    /// The first look comes late too, so even a search with no time sees a few turns ahead.
    fn plan_next_check(&mut self) {
        self.progress.next_check = (self.progress.effort + WORK_PER_CHECK / N as u64)
            .min(self.budget.nodes.unwrap_or(u64::MAX));
    }
}

fn fate_of<const P: usize>(node: Node<'_>) -> Fate {
    let won = (0..P).find_map(|seat| Some(Fate::win(seat, node.forced_win(seat)?.1 + 1)));
    won.unwrap_or(Fate::OPEN)
}

/// Counts like an odometer: each seat's present move is the lowest that it has `left`.
#[inline(always)]
fn next_joint_move<const P: usize>(left: &mut [Directions; P], choices: &[Directions; P]) {
    let mut carry = true;
    for (left, all) in left.iter_mut().zip(choices) {
        let rest = left.0 & left.0.wrapping_sub(u8::from(carry));
        carry = rest == 0;
        left.0 = if carry { all.0 } else { rest };
    }
}

/// Moves bit `i` of four to bit `4 * i`.
#[inline(always)]
fn spread(moves: u8) -> u16 {
    Direction::ALL.iter().fold(0, |lanes, &direction| {
        lanes | u16::from(moves >> direction as u8 & 1) << (4 * direction as u8)
    })
}
