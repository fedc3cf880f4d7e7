//! The solver against games with known answers, and the tree after compaction and after threads.

use super::belief::Scale;
use super::node::{Edge, EdgeProof, Header, Node, ONE, Packed};
use super::run::Run;
use super::solver::{Evaluated, Solution, Solver};
use super::tree::{ROOT, Tree};
use super::{Belief, Budget, Tuning};
use crate::eval::{Family, Net, Payoff};
use crate::game::{Mode, Position, Prize, Random, SEATS, Seating};
use fearless_simd::Level;
use rand::SeedableRng;

/// The mean solution of a game of two seats' moves, with `P - 2` onlookers.
fn solved<const P: usize, const K: usize>(
    payoffs: [[[f32; 2]; K]; K],
    rival: Belief,
) -> ([f32; K], [f32; K], f32) {
    const ROUNDS: u32 = 4000;
    let tree = Tree::of_one_node(K * K);
    let node = tree.node(ROOT);
    let onlookers = (2..P).map(|seat| 1 << seat).sum::<u16>();
    for index in 0..K * K {
        let (ours, theirs) = (index % K, index / K);
        let lanes = 1 << (4 * ours) | 2 << (4 * theirs) | onlookers;
        node.init_edge(
            index,
            Edge { node: 0, lanes, moves: (theirs << 2 | ours) as u8, proof: EdgeProof::OPEN },
        );
        let [us, them] = payoffs[ours][theirs].map(|share| (share * ONE) as u16);
        node.init_value(index, [us, them, 0, 0]);
    }
    let solver = Solver::<P>::new(
        Level::new(),
        Tuning::default(),
        &[Belief::EQUAL, rival, Belief::EQUAL, Belief::EQUAL],
    );
    let legal = (((1 << K) - 1) * 0x11) | (2..P).map(|seat| 1 << (4 * seat)).sum::<u16>();
    let header = Header { visits: 1, legal, next: 0, flags: 0 };
    solver.open(
        node,
        &Evaluated { edges: &[], expected: &[], scale: ONE },
        header,
        [u16::MAX / 2; SEATS],
        0,
    );
    let mut mean = ([0.0; K], [0.0; K], 0.0);
    for _ in 0..ROUNDS {
        mean.2 += f32::from(solver.update(node, 0, 1, 0)[0]) / ONE / ROUNDS as f32;
        let Solution { policy, .. } = solver.solution(node);
        for direction in 0..K {
            mean.0[direction] += policy[4 * direction] / ROUNDS as f32;
            mean.1[direction] += policy[4 * direction + 1] / ROUNDS as f32;
        }
    }
    mean
}

fn zero_sum<const K: usize>(ours: [[f32; K]; K]) -> [[[f32; 2]; K]; K] {
    ours.map(|row| row.map(|share| [share, 1.0 - share]))
}

#[track_caller]
fn assert_near(found: &[f32], known: &[f32]) {
    assert!(
        found.iter().zip(known).all(|(found, known)| (found - known).abs() < 0.04),
        "{found:?}, not {known:?}"
    );
}

#[test]
fn the_solver_finds_the_equilibria_of_matrix_games() {
    let (ours, theirs, value) = solved::<2, 2>(zero_sum([[0.9, 0.2], [0.3, 0.6]]), Belief::EQUAL);
    assert_near(&[ours[0], theirs[0], value], &[0.3, 0.4, 0.48]);
    let (ours, theirs, value) = solved::<2, 3>(
        zero_sum([[0.5, 0.0, 1.0], [1.0, 0.5, 0.0], [0.0, 1.0, 0.5]]),
        Belief::EQUAL,
    );
    assert_near(
        &[&ours[..], &theirs, &[value]].concat(),
        &[[1.0 / 3.0; 6].as_slice(), &[0.5]].concat(),
    );
    let (ours, theirs, value) = solved::<2, 3>(
        zero_sum([[0.9, 0.1, 0.3], [0.7, 0.6, 0.8], [0.2, 0.4, 0.9]]),
        Belief::EQUAL,
    );
    assert_near(&[ours[1], theirs[1], value], &[1.0, 1.0, 0.6]);
}

#[test]
fn in_a_crowd_both_swerve_from_a_stand_off() {
    let chicken = [[[0.17, 0.17], [0.53, 0.48]], [[0.47, 0.52], [0.5, 0.5]]];
    let (ours, theirs, _) = solved::<4, 2>(chicken, Belief::EQUAL);
    assert_near(&[ours[1], theirs[1]], &[1.0, 1.0]);
}

#[test]
fn a_rival_that_never_gambles_is_played_against_as_such() {
    // Its worst cases are 0.1 and 0.4, so it takes the second move.
    let (ours, theirs, value) =
        solved::<2, 2>(zero_sum([[0.9, 0.2], [0.3, 0.6]]), Belief::CAUTIOUS);
    assert_near(&[ours[1], theirs[1], value], &[1.0, 1.0, 0.6]);
}

/// A cramped duel, in which many lines are soon proven.
fn searched(tree_bytes: usize, nodes: u64, threads: usize) -> Tree {
    let position = Position::from_drawing(
        Mode::Standard,
        "
        > > > > > > v
        . . . . . . v
        . . . . A < <
        . . . . . . .
        > > B . . . .
        ^ . . . . . .
        ^ < < < < < .",
    )
    .unwrap();
    let (mut tree, budget) = (Tree::new(tree_bytes), Budget::nodes(nodes));
    budget.control.allow_threads(threads);
    let run = Run {
        net: &Net::shipped(),
        family: Family::of(&position),
        tuning: &Tuning::default(),
        level: Level::new(),
        payoff: Payoff::of(Prize::Rating),
        beliefs: [Belief::EQUAL; SEATS],
        scale: Scale::of(&[Belief::EQUAL; SEATS], &Tuning::default()),
        cues: None,
        forced: None,
        budget: &budget,
        random: &mut Random::seed_from_u64(1),
        tree: &mut tree,
    };
    Seating::around(&position, 0).run(&position, run);
    tree
}

/// All that a subtree holds, in depth-first order and without its addresses.
fn contents(tree: &Tree, node: Node<'_>, least_visits: u32, into: &mut Vec<(Packed, Edge)>) {
    for (value, edge) in node.edges() {
        let child = (edge.node != 0)
            .then(|| tree.node(edge.node))
            .filter(|child| child.header().visits >= least_visits);
        into.push((value, Edge { node: child.map_or(0, |child| child.header().visits), ..edge }));
        child.into_iter().for_each(|child| contents(tree, child, least_visits, into));
    }
}

#[test]
fn compaction_keeps_exactly_the_subtree_that_is_visited_enough() {
    for least_visits in [0, 5] {
        let mut tree = searched(4 << 20, 20_000, 1);
        let children = tree.node(ROOT).edges().map(|(_, edge)| edge.node).filter(|&node| node != 0);
        let kept = children.max_by_key(|&node| tree.node(node).header().visits).unwrap();
        let (mut before, mut after) = (Vec::new(), Vec::new());
        contents(&tree, tree.node(kept), least_visits, &mut before);
        tree.compact(kept, least_visits);
        contents(&tree, tree.node(ROOT), 0, &mut after);
        assert!(before.len() > 500 && before == after);
    }
}

#[test]
fn after_threads_and_pruning_every_node_has_one_parent_and_every_proof_its_value() {
    let tree = searched(1 << 20, 300_000, 4);
    let (mut waiting, mut seen, mut proofs) = (vec![ROOT], std::collections::HashSet::new(), 0);
    while let Some(at) = waiting.pop() {
        assert!(seen.insert(at));
        for (value, edge) in tree.node(at).edges() {
            if let Some((winner, _)) = edge.proof.winner() {
                assert!(value[winner] >= u16::MAX - 1 && value[1 - winner] <= 1, "{value:?}");
                assert!(edge.node == 0 || tree.node(edge.node).forced_win(winner).is_some());
                proofs += 1;
            }
            waiting.extend((edge.node != 0).then_some(edge.node));
        }
    }
    assert!(proofs > 100, "{proofs}");
}

#[test]
fn a_slower_thread_replaces_neither_a_subtree_nor_a_proven_value() {
    let tree = Tree::of_one_node(1);
    let node = tree.node(ROOT);
    node.init_edge(0, Edge { node: 0, lanes: 3, moves: 0, proof: EdgeProof::OPEN });
    assert!(node.attach(0, 40, true) && !node.attach(0, 80, true));
    node.back_up(0, [u16::MAX, 0, 0, 0], EdgeProof::win(0, 2), true);
    node.back_up(0, [30_000, 30_000, 0, 0], EdgeProof::OPEN, true);
    assert_eq!(
        (node.edge(0).node, node.edge(0).proof, node.edge_value(0)),
        (40, EdgeProof::win(0, 2), [u16::MAX, 0, 0, 0])
    );
}
