//! One snake's search through one game: the kept tree, and its beliefs about the rivals.

use super::belief::Scale;
use super::chance::Outcome;
use super::habits::{Cues, Habits};
use super::pool::Lease;
use super::rivals::Rivals;
use super::run::{Root, Run};
use super::solver::Solution;
use super::tree::{ROOT, Tree};
use super::{Analysis, Belief, Budget, Forecast, Replies, Reputations, TreePool, Tuning, line};
use crate::eval::{Family, Net, Payoff};
use crate::game::{Direction, Position, Prize, Random, Seating};
use fearless_simd::Level;
use rand::SeedableRng;

/// Searches the turns of one game, keeping its tree and its beliefs about the rivals between them.
/// Asked about the same position again, it searches on in the same tree.
///
/// ```
/// use goldtail::game::{Direction, Mode, Position};
/// use goldtail::search::{Budget, Proof, Searcher};
///
/// let position = Position::from_drawing(Mode::Standard, "
///     . . . . .
///     > > > A .
///     . > > B .
/// ")?;
/// let analysis = Searcher::new(1).choose(&position, 0, &Budget::nodes(5000));
/// assert_eq!(analysis.forecasts[0].direction, Direction::Right);
/// assert!(matches!(analysis.proof, Some(Proof::Win(_))));
/// # Ok::<(), goldtail::game::DrawingError>(())
/// ```
pub struct Searcher {
    /// The weights that evaluate positions.
    pub net: Net,
    /// The search's numbers.
    pub tuning: Tuning,
    /// What to play for, if not what the game's rules say.
    pub prize: Option<Prize>,
    /// Where the tree waits between turns.
    pub pool: TreePool,
    /// The vector instructions to use. Every level gives the same result.
    pub level: Level,
    /// How our own snake plays in the tree.
    pub(crate) own_style: Belief,
    random: Random,
    rivals: Rivals,
    last: Option<LastSearch>,
}

/// All that must stay the same for a tree to be kept.
#[derive(Clone, PartialEq)]
struct Question {
    seating: Seating,
    partisan: bool,
    forced: Option<Direction>,
    prize: Prize,
}

struct LastSearch {
    position: Position,
    question: Question,
    scale: Scale,
    solution: Solution,
    habits: Option<Habits>,
    lease: Lease,
}

impl Searcher {
    /// A searcher with the shipped net, on the best instructions that this CPU has.
    pub fn new(seed: u64) -> Self {
        Self::with_net(Net::shipped(), seed)
    }

    /// A searcher with other weights.
    pub fn with_net(net: Net, seed: u64) -> Self {
        let (tuning, pool, level) = (Tuning::default(), TreePool::new(1), Level::new());
        let (random, rivals) = (Random::seed_from_u64(seed), Rivals::default());
        Self {
            net,
            tuning,
            prize: None,
            pool,
            level,
            own_style: Belief::EQUAL,
            random,
            rivals,
            last: None,
        }
    }

    /// Gives the rival `id` its name, under which `reputations` keeps our belief between games.
    pub fn introduce(&mut self, id: &str, name: &str, reputations: &Reputations) {
        self.rivals.introduce(id, name, reputations, &self.tuning);
    }

    /// Finds the move for `you`, against what we believe of each rival.
    ///
    /// # Panics
    /// If `you` has no rival.
    pub fn choose(&mut self, position: &Position, you: usize, budget: &Budget) -> Analysis {
        self.search(position, self.question(position, you, true, None), budget)
    }

    /// Searches the snakes around `you` as equals, for training and review.
    ///
    /// # Panics
    /// If `you` has no rival.
    pub fn assess(&mut self, position: &Position, you: usize, budget: &Budget) -> Analysis {
        self.search(position, self.question(position, you, false, None), budget)
    }

    /// As [`assess`](Self::assess), with `first` as the move of `you`, which the rivals foresee.
    pub fn assess_after(
        &mut self,
        position: &Position,
        you: usize,
        first: Direction,
        budget: &Budget,
    ) -> Analysis {
        self.search(position, self.question(position, you, false, Some(first)), budget)
    }

    /// The turns that the last search expects if `snake` plays `first`, each as the moves of the
    /// searched snakes that are still alive, by their index in the searched position. It ends where
    /// the tree does or chance comes in, and is empty if that move was not searched.
    pub fn line(
        &mut self,
        snake: usize,
        first: Direction,
        replies: Replies,
    ) -> Vec<Vec<(usize, Direction)>> {
        let Some(last) = &mut self.last else { return Vec::new() };
        let (tree, seated) = (self.pool.take(Some(&last.lease)), &last.question.seating.0);
        let seat = seated.iter().position(|&seated| seated == snake).filter(|_| !tree.is_empty());
        let edges = seat.map(|seat| line::principal(&tree, seated.len(), seat, first, replies));
        last.lease = self.pool.leave(tree);
        let mut position = last.position.clone();
        position.snakes = seated.iter().map(|&snake| last.position.snakes[snake].clone()).collect();
        let turn = |edge: &super::node::Edge| {
            let living = seated
                .iter()
                .enumerate()
                .filter(|&(_, &snake)| position.find(&last.position.snakes[snake].id).is_some());
            let moves: Vec<_> = living.map(|(seat, &snake)| (snake, edge.move_of(seat))).collect();
            position.step(&moves.iter().map(|&(_, direction)| direction).collect::<Vec<_>>());
            moves
        };
        edges.iter().flatten().map(turn).collect()
    }

    fn question(
        &self,
        position: &Position,
        you: usize,
        partisan: bool,
        forced: Option<Direction>,
    ) -> Question {
        assert!(position.snakes.len() > 1, "the search needs a rival");
        let prize = self.prize.unwrap_or(position.rules.prize);
        Question { seating: Seating::around(position, you), partisan, forced, prize }
    }

    fn search(&mut self, position: &Position, question: Question, budget: &Budget) -> Analysis {
        let kept_scale = self.last.as_ref().map(|last| last.scale);
        let mut tree = self.resume(position, &question);
        let Question { ref seating, partisan, forced, prize } = question;
        let mut beliefs = [self.own_style, Belief::EQUAL, Belief::EQUAL, Belief::EQUAL];
        for (belief, &rival) in beliefs.iter_mut().zip(&seating.0).skip(1).filter(|_| partisan) {
            let held = self.rivals.belief(&position.snakes[rival].id, &self.tuning);
            *belief = Belief::EQUAL.blended(held, self.tuning.modelling);
        }
        let Self { net, tuning, level, random, .. } = self;
        let scale = Scale::of(&beliefs, tuning);
        if kept_scale != Some(scale) {
            tree.clear();
        }
        let (family, payoff) = (Family::of(position), Payoff::of(prize));
        let run = Run {
            net,
            family,
            tuning,
            level: *level,
            payoff,
            beliefs,
            scale,
            cues: partisan.then(|| Cues::of(position, seating)),
            forced,
            budget,
            random,
            tree: &mut tree,
        };
        let root = seating.run(position, run);

        let forecast = |(seat, &snake): (usize, &usize)| Forecast {
            win_chance: root.win_chances[seat],
            ..Forecast::of(&root.solution, seat, snake, beliefs[seat], random)
        };
        let forecasts = seating.0.iter().enumerate().map(forecast).collect();
        let mut analysis =
            Analysis { forecasts, proof: None, positions: root.positions, depth: root.depth };
        // Outliving a few of a crowd proves nothing.
        if seating.0.len() == position.snakes.len() {
            analysis.apply_proof(tree.node(ROOT));
        }
        let (position, lease) = (position.clone(), self.pool.leave(tree));
        let Root { solution, habits, .. } = root;
        self.last = Some(LastSearch { position, question, scale, solution, habits, lease });
        analysis
    }

    /// Learns from the turn just played, and returns what still holds of the last tree.
    fn resume(&mut self, position: &Position, question: &Question) -> Tree {
        let last = self.last.take();
        let mut tree = self.pool.take(last.as_ref().map(|last| &last.lease));
        if last
            .as_ref()
            .is_some_and(|last| last.position == *position && last.question == *question)
        {
            return tree;
        }
        self.rivals.retain(|id| position.find(id).is_some());
        let last = last.filter(|last| {
            last.position.turn + 1 == position.turn && last.position.grid == position.grid
        });
        let root = last.and_then(|last| {
            let moves = last.position.moves_to(position);
            self.observe(&last, last.seated_moves(&tree, &moves));
            let same_question = last.question == *question && question.forced.is_none();
            let moves = moves.into_iter().collect::<Option<Vec<_>>>().filter(|_| same_question)?;
            last.node_of(&tree, &moves, position)
        });
        match root {
            Some(root) => tree.compact(root, 0),
            None => tree.clear(),
        }
        tree
    }

    fn observe(&mut self, last: &LastSearch, moves: Vec<Option<Direction>>) {
        let Some(habits) = &last.habits else { return };
        let (tuning, seated) = (&self.tuning, last.question.seating.0.iter().enumerate().skip(1));
        let evidence = |(seat, &rival): (usize, &usize)| {
            let likelihoods =
                habits.likelihoods(&last.position, &last.solution, seat, moves[seat]?, tuning);
            Some((&last.position.snakes[rival].id, likelihoods))
        };
        let seen: Vec<_> = seated.filter_map(evidence).collect();
        self.rivals.observe(&seen, tuning);
    }
}

impl LastSearch {
    /// `moves` by seat. No request shows a fatal move, so it is taken to be the worst of those that
    /// fit the others.
    fn seated_moves(&self, tree: &Tree, moves: &[Option<Direction>]) -> Vec<Option<Direction>> {
        let seen: Vec<_> = self.question.seating.0.iter().map(|&snake| moves[snake]).collect();
        if tree.is_empty() || !seen.contains(&None) {
            return seen;
        }
        let seats = || seen.iter().enumerate();
        let fitting = tree.node(ROOT).edges().filter(|(_, edge)| {
            seats().all(|(seat, seen)| seen.is_none_or(|seen| seen == edge.move_of(seat)))
        });
        let fatal = fitting.min_by_key(|(value, _)| {
            seats()
                .map(|(seat, seen)| u32::from(value[seat]) * u32::from(seen.is_none()))
                .sum::<u32>()
        });
        seats().map(|(seat, seen)| seen.or(fatal.map(|(_, edge)| edge.move_of(seat)))).collect()
    }

    /// The node that `moves` lead to, if the tree foresaw `position` exactly: chance did nothing.
    fn node_of(mut self, tree: &Tree, moves: &[Direction], position: &Position) -> Option<u32> {
        self.position.step(moves);
        let seated = &self.question.seating.0;
        if tree.is_empty() || moves.len() != seated.len() || self.position != *position {
            return None;
        }
        let mut edges = tree.node(ROOT).edges().map(|(_, edge)| edge);
        let played = edges.find(|edge| {
            seated.iter().enumerate().all(|(seat, &snake)| edge.move_of(seat) == moves[snake])
        })?;
        let node = Some(played.node).filter(|&node| node != 0)?;
        if !tree.node(node).is_chance() {
            return Some(node);
        }
        let mut outcomes = tree.node(node).edges().map(|(_, edge)| edge);
        let uneventful = outcomes.find(|&edge| Outcome::of(edge) == Outcome::NoMeal)?;
        Some(uneventful.node).filter(|&node| node != 0)
    }
}
