//! Makes a node for a turn: every joint move is played and evaluated.

use super::chance::FIRST_NEW_MEAL;
use super::node::{Edge, EdgeProof, Header, Node, ONE, Packed};
use super::progress::Halt;
use super::solver::Evaluated;
use super::tree::Tree;
use super::worker::{PathEnd, Worker};
use crate::eval::{Logits, vectorized};
use crate::game::{Direction, Directions, State, ones};
use rand::Rng;

impl<const N: usize, const P: usize> Worker<'_, N, P> {
    /// The new node's place, value and proof, unless the tree is full.
    #[inline(never)]
    pub fn expand_moves(
        &mut self,
        tree: &Tree,
        path: &PathEnd<N, P>,
        open: [Directions; P],
        guess: Packed,
    ) -> Option<(u32, Packed, EdgeProof)> {
        self.evaluator.prepare(&self.world, &path.state, &open);
        let (logits, distant) = (self.evaluator.policy(&path.state), self.distant(&path.state));
        let choices = self.narrowed(open, &logits, if path.state.ply == 0 { 0 } else { distant });
        let count = choices.iter().map(|moves| moves.len()).product();
        let at = self.allocate(tree, count)?;
        let node = tree.node(at);
        node.set_prior(self.solvers[1].prior(&logits));
        let scale = ONE / self.payoff.full_marks(self.snakes);
        let any_won =
            vectorized!(self.level, _simd => self.play_edges(node, path, &choices, scale));
        self.progress.deepest = self.progress.deepest.max(path.state.ply + 1);
        self.progress.count(count as u64);
        let legal = choices.iter().rev().fold(0, |legal, moves| legal << 4 | u16::from(moves.0));
        let flags = u8::from(choices != open) * Header::NARROWED + distant * Header::DISTANT;
        let header = Header { visits: 1, legal, next: 0, flags };
        let expected = self.evaluator.evaluate(&self.world, &path.state);
        let evaluated = Evaluated { edges: &self.queued, expected, scale };
        let solver = &self.solvers[path.stage()];
        let value = solver.open(node, &evaluated, header, guess, self.random.next_u64());
        let won = (0..P).filter(|_| any_won).find_map(|seat| node.won_by(seat));
        let (value, proof) = won.unwrap_or((value, EdgeProof::OPEN));
        Some((at, value, proof))
    }

    #[inline(always)]
    pub fn allocate(&mut self, tree: &Tree, edges: usize) -> Option<u32> {
        let at = tree.allocate(edges, self.shared);
        if at.is_none() {
            self.progress.halt = Some(Halt::TreeFull);
        }
        at
    }

    /// The moves to try for each seat: never none, so that the doomed and the dead move too.
    #[inline(always)]
    pub fn open_moves(&self, state: &State<N, P>) -> [Directions; P] {
        let mut choices = state.open_moves(&self.world);
        if let Some(forced) = self.forced.filter(|_| state.ply == 0) {
            choices[0] = [forced].into_iter().collect();
        }
        for moves in &mut choices {
            moves.0 |= u8::from(moves.is_empty());
        }
        choices
    }

    /// The rivals whose moves would multiply the edges, and change little for us, as a bit for each.
    #[inline(always)]
    fn distant(&self, state: &State<N, P>) -> u8 {
        if P == 2 || !self.partisan || (state.alive & !1).is_power_of_two() {
            return 0;
        }
        let mut distant = 0;
        for seat in (1..P).filter(|&seat| state.is_alive(seat)) {
            let distance = self.world.grid.distance(state.snakes[0].head, state.snakes[seat].head);
            distant |= u8::from(distance as f32 > self.tuning.contact_range) << seat;
        }
        distant
    }

    /// Keeps only the likely moves of some `seats`.
    #[inline(always)]
    fn narrowed(
        &self,
        mut choices: [Directions; P],
        logits: &Logits,
        seats: u8,
    ) -> [Directions; P] {
        for seat in ones(seats).map(|seat| seat % P) {
            let logit = |direction: Direction| logits[direction as usize][seat];
            let least = choices[seat].iter().map(logit).fold(f32::MIN, f32::max)
                - self.tuning.policy_margin;
            choices[seat] =
                choices[seat].iter().filter(|&direction| logit(direction) >= least).collect();
        }
        choices
    }

    /// Writes the node's edges, queues those that need evaluating, and tells whether any is a win.
    #[inline(always)]
    fn play_edges(
        &mut self,
        node: Node<'_>,
        path: &PathEnd<N, P>,
        choices: &[Directions; P],
        scale: f32,
    ) -> bool {
        let mut any_won = false;
        let mut left = *choices;
        self.queued.clear();
        for index in 0..node.edges().len() {
            let mut edge = Edge { node: 0, lanes: 0, moves: 0, proof: EdgeProof::OPEN };
            for (seat, moves) in left.iter().enumerate() {
                let direction = moves.0.trailing_zeros() as usize % 4;
                edge.moves |= (direction as u8) << (2 * seat);
                edge.lanes |= 1 << (4 * direction + seat);
            }
            next_joint_move(&mut left, choices);
            let PathEnd { state, points } = self.play(path, edge);
            if state.is_over() {
                let earned = points.map(|points| (points * scale) as u16);
                node.init_value(index, if P == 2 && state.alive == 0 { self.draw } else { earned });
                edge.proof = self.proof_of_end(&path.state, &state);
                any_won |= edge.proof != EdgeProof::CLOSED;
            } else {
                self.evaluator.push(&self.world, &state, edge.moves);
                self.queued.push((index, points));
                if self.partisan && !state.is_alive(0) {
                    edge.proof = EdgeProof::CLOSED;
                }
            }
            node.init_edge(index, edge);
        }
        any_won
    }

    /// A win proves nothing if an event that the search did not play could have undone it. Among
    /// three or more, a rival's win still leaves the places to play for.
    fn proof_of_end(&self, before: &State<N, P>, end: &State<N, P>) -> EdgeProof {
        let winner = end.alive.trailing_zeros() as usize;
        let starved = |seat| before.is_alive(seat) && end.snakes[seat].health == 0;
        let food_could_save =
            end.ply >= FIRST_NEW_MEAL && self.world.rules.food_spawns() && (0..P).any(starved);
        let settles_all = winner == 0 || self.snakes == 2;
        if end.alive != 0 && settles_all && before.is_exact(&self.world) && !food_could_save {
            EdgeProof::win(winner, 1)
        } else {
            EdgeProof::CLOSED
        }
    }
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
