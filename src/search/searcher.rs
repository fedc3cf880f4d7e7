//! One snake's search through one game: the kept tree, the threads, and the verdict.

use super::choice::{self, Candidate};
use super::descent::{Halt, Line, Progress, Stance, Walker};
use super::rivals::Rivals;
use super::shelf::Ticket;
use super::solver::{ONE, Solver};
use super::tree::{ROOT, Tree};
use super::{Budget, Shelf, Tuning};
use crate::eval::{Evaluator, Family, Net, SEATS, Seated, Seating, win_chances};
use crate::game::{Direction, Position, Random, State, World};
use fearless_simd::{Level, dispatch};
use rand::SeedableRng;
use std::time::Duration;

/// Pruning a full tree cannot be interrupted, so it needs this much time in hand.
const TIME_TO_PRUNE: Duration = Duration::from_millis(30);

/// A result that no reply can change, if no new food appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// We win within this many turns.
    Win(u8),
    /// A rival can force its win within this many turns.
    Loss(u8),
}

/// What the search expects of one snake.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The snake's index in the position.
    pub snake: usize,
    /// The move it should make.
    pub direction: Direction,
    /// Its share, from 0 to 1, of the points for winning and outlasting every searched rival.
    pub value: f32,
    /// Its chance of beating the searched snakes.
    pub win_chance: f32,
    /// Each move that was searched.
    pub moves: Vec<MoveValue>,
}

/// What one move is worth, on the scale of [`Forecast::value`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct MoveValue {
    /// The move.
    pub direction: Direction,
    /// Against the others' policies.
    pub value: f32,
    /// Against the replies that hurt it most.
    pub worst: f32,
}

/// The result of one search.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// Our snake first, then up to three of its nearest rivals.
    pub forecasts: Vec<Forecast>,
    /// Our proven result, if there is one.
    pub proof: Option<Proof>,
    /// Positions played out and judged.
    pub positions: u64,
    /// Turns in the longest line.
    pub depth: u16,
}

/// Searches the turns of one game, keeping its tree and its opinion of the rivals between them.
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
    /// The weights that judge positions.
    pub net: Net,
    /// The search's numbers.
    pub tuning: Tuning,
    /// Where the tree waits between turns.
    pub shelf: Shelf,
    /// The vector instructions to use. Every level gives the same result.
    pub level: Level,
    random: Random,
    rivals: Rivals,
    last: Option<LastSearch>,
}

struct LastSearch {
    position: Position,
    seating: Seating,
    partisan: bool,
    ticket: Ticket,
}

impl Searcher {
    /// A searcher with the shipped net, on the best instructions that this CPU has.
    pub fn new(seed: u64) -> Self {
        Self::with_net(Net::shipped(), seed)
    }

    /// A searcher with other weights.
    pub fn with_net(net: Net, seed: u64) -> Self {
        let (tuning, shelf, level) = (Tuning::default(), Shelf::new(1), Level::new());
        Self {
            net,
            tuning,
            shelf,
            level,
            random: Random::seed_from_u64(seed),
            rivals: Rivals::default(),
            last: None,
        }
    }

    /// Finds the move for `you`, wary of rivals that may not be as careful as we are.
    ///
    /// # Panics
    /// If `you` has no rival.
    pub fn choose(&mut self, position: &Position, you: usize, budget: &Budget) -> Analysis {
        self.search(position, you, budget, true)
    }

    /// Searches the snakes around `you` as equals, for training and review.
    ///
    /// # Panics
    /// If `you` has no rival.
    pub fn assess(&mut self, position: &Position, you: usize, budget: &Budget) -> Analysis {
        self.search(position, you, budget, false)
    }

    fn search(
        &mut self,
        position: &Position,
        you: usize,
        budget: &Budget,
        partisan: bool,
    ) -> Analysis {
        assert!(position.snakes.len() > 1, "the search needs a rival");
        let seating = Seating::around(position, you);
        let mut tree = self.resume(position, &seating, partisan);
        let mut stance = Stance { partisan, trade: [self.tuning.trade; SEATS] };
        // In constrictor all lengths are equal, and foreseeing spite would give up the whole board.
        let wary = partisan && !position.rules.constrictor;
        for (trade, &rival) in stance.trade.iter_mut().zip(&seating.0).skip(1).filter(|_| wary) {
            *trade = trade.max(self.tuning.spite * self.recklessness(position, you, rival));
        }
        let job =
            Job { searcher: self, tree: &mut tree, family: Family::of(position), budget, stance };
        let root = seating.run(position, job);
        let analysis = self.conclude(position, &seating, &tree, &root, partisan);
        self.last = Some(LastSearch {
            position: position.clone(),
            seating,
            partisan,
            ticket: self.shelf.leave(tree),
        });
        analysis
    }

    /// Learns from the turn just played, and returns what still holds of the last tree.
    fn resume(&mut self, position: &Position, seating: &Seating, partisan: bool) -> Tree {
        let last = self.last.take();
        let mut tree = self.shelf.take(last.as_ref().map(|last| &last.ticket));
        let mut root = None;
        if let Some(mut last) = last.filter(|last| {
            last.position.turn + 1 == position.turn && last.position.grid == position.grid
        }) {
            let moves = last.position.moves_to(position);
            self.rivals.observe(&last.position, &moves);
            let same_search = last.seating == *seating
                && last.partisan == partisan
                && moves.len() == seating.0.len();
            if let Some(moves) = moves
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .filter(|_| same_search && !tree.is_empty())
            {
                last.position.step(&moves);
                let played = |link: &super::tree::Link| {
                    (seating.0.iter().enumerate())
                        .all(|(seat, &snake)| link.move_of(seat) == moves[snake])
                };
                let child = tree.node(ROOT).children().map(|(_, link)| link).find(played);
                root = child
                    .map(|link| link.node)
                    .filter(|&node| node != 0 && last.position == *position);
            }
        }
        match root {
            Some(root) => tree.compact(root, 0),
            None => tree.clear(),
        }
        tree
    }

    /// The chance that `rival` takes a cell on which it would kill `you`.
    fn recklessness(&self, position: &Position, you: usize, rival: usize) -> f32 {
        let (ours, theirs) = (&position.snakes[you], &position.snakes[rival]);
        // A longer snake has nothing to fear, so its record says nothing.
        if theirs.body.len() > ours.body.len() {
            self.tuning.caution
        } else {
            self.rivals.recklessness(&theirs.id, self.tuning.caution)
        }
    }

    fn conclude(
        &mut self,
        position: &Position,
        seating: &Seating,
        tree: &Tree,
        root: &Root,
        partisan: bool,
    ) -> Analysis {
        let mut forecasts = Vec::new();
        for (seat, &snake) in seating.0.iter().enumerate() {
            let risk = |direction| {
                let cell = position
                    .grid
                    .neighbour(position.snakes[snake].head(), direction)
                    .filter(|_| partisan && seat == 0);
                let threats = cell.into_iter().flat_map(|cell| position.threats(snake, cell));
                1.0 - threats
                    .map(|rival| 1.0 - self.recklessness(position, snake, rival))
                    .product::<f32>()
            };
            let candidate = |direction| {
                let lane = 4 * direction as usize + seat;
                Candidate {
                    direction,
                    chance: root.policy[lane],
                    worth: root.worth[lane].min(1.0),
                    risk: risk(direction),
                }
            };
            let candidates: Vec<_> = Direction::ALL
                .into_iter()
                .map(candidate)
                .filter(|candidate| candidate.chance > 0.0)
                .collect();
            let worst = |direction| {
                let replies =
                    tree.node(ROOT).children().filter(|(_, link)| link.move_of(seat) == direction);
                f32::from(replies.map(|(value, _)| value[seat]).min().unwrap_or(0)) / ONE
            };
            forecasts.push(Forecast {
                snake,
                direction: choice::draw(&candidates, &mut self.random),
                value: candidates
                    .iter()
                    .map(|candidate| candidate.chance * candidate.worth)
                    .sum::<f32>()
                    .min(1.0),
                win_chance: 0.0,
                moves: candidates
                    .iter()
                    .map(|&Candidate { direction, worth, .. }| MoveValue {
                        direction,
                        value: worth,
                        worst: worst(direction),
                    })
                    .collect(),
            });
        }
        // With snakes left out of the tree, outliving the seated ones proves nothing.
        let whole_game = seating.0.len() == position.snakes.len();
        let proven = choice::by_proof(tree.node(ROOT), seating.0.len()).filter(|_| whole_game);
        for (seat, forecast) in forecasts.iter_mut().enumerate().filter(|_| proven.is_some()) {
            let win = tree.node(ROOT).forced_win(seat);
            forecast.value = f32::from(win.is_some());
            forecast.direction = win
                .or(proven.filter(|_| seat == 0).map(|(direction, _)| (direction, 0)))
                .map_or(forecast.direction, |(direction, _)| direction);
        }
        let values: Vec<f32> = forecasts.iter().map(|forecast| forecast.value).collect();
        for (forecast, chance) in forecasts.iter_mut().zip(win_chances(&values)) {
            forecast.win_chance = chance;
        }
        Analysis {
            forecasts,
            proof: proven.map(|(_, proof)| proof),
            positions: root.positions,
            depth: root.depth,
        }
    }
}

/// The root's numbers, by move and seat as in the solver.
struct Root {
    policy: [f32; 16],
    worth: [f32; 16],
    positions: u64,
    depth: u16,
}

struct Job<'a> {
    searcher: &'a mut Searcher,
    tree: &'a mut Tree,
    family: Family,
    budget: &'a Budget,
    stance: Stance,
}

impl Seated for Job<'_> {
    type Output = Root;

    fn run<const N: usize, const P: usize>(self, world: World<N, P>, state: State<N, P>) -> Root {
        let Self { searcher: Searcher { net, tuning, level, random, .. }, tree, budget, .. } = self;
        let (level, line) = (*level, Line { state, points: [0.0; SEATS] });
        // In a duel the rival's best move is also our worst, so there is nothing to allow for.
        let tuning = &if self.stance.partisan && P > 2 {
            *tuning
        } else {
            Tuning { predictability: 1.0, ..*tuning }
        };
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
        if self.stance.partisan {
            walker.evaluator.skill[0] = tuning.confidence;
        }
        if tree.is_empty() {
            dispatch!(level, simd => walker.plant(simd, tree, &line));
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
    let walk =
        |walker: &mut Walker<'_, N, P>| dispatch!(level, simd => walker.walk(simd, tree, line));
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
