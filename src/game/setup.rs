//! The official start positions.

use super::{Cell, Era, Grid, MAX_SIDE, MAX_SNAKES, Mode, Point, Position, Random, Snake};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

const START_LENGTH: usize = 3;
/// The smallest square board with fixed start cells.
const SMALL_SIDE: i32 = 7;
/// The smallest square board with start cells for more than eight snakes.
const MEDIUM_SIDE: i32 = 11;

/// Why a game cannot start.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// A side is out of range.
    #[error("a board's sides must be from 1 to {MAX_SIDE}")]
    Size,
    /// There are no snakes, or too many.
    #[error("a game takes 1 to {MAX_SNAKES} snakes")]
    Snakes,
    /// The board has too few start cells.
    #[error("this board has start cells for {0} snakes only")]
    Crowded(usize),
}

impl Position {
    /// Turn 0 of a game, with snakes whose ids are `0`, `1` and so on.
    ///
    /// ```
    /// use goldtail::game::{Mode, Position, Random};
    /// use rand::SeedableRng;
    ///
    /// let position = Position::start(Mode::Standard, 11, 11, 4, &mut Random::seed_from_u64(1))?;
    /// assert_eq!((position.snakes.len(), position.food.len()), (4, 5));
    /// # Ok::<(), goldtail::game::SetupError>(())
    /// ```
    pub fn start(
        mode: Mode,
        width: usize,
        height: usize,
        snakes: usize,
        random: &mut Random,
    ) -> Result<Self, SetupError> {
        let grid = Grid::new(width, height, mode.is_wrapped()).ok_or(SetupError::Size)?;
        if !(1..=MAX_SNAKES).contains(&snakes) {
            return Err(SetupError::Snakes);
        }
        let mut position = Self::empty(grid, mode.rules());
        let (grid, era) = (position.grid.clone(), position.rules.era);
        let side = width as i32;
        let square = width == height && side >= SMALL_SIDE;
        let points = match era {
            Era::Of2016 => starts_of_2016(&grid, snakes, random),
            Era::Modern if square && snakes <= 8 => corners_and_edges(side, random),
            Era::Modern if square && side >= MEDIUM_SIDE => quadrants(side, random),
            Era::Modern => even_cells(&grid, random),
        };
        let mut heads: Vec<Cell> = Vec::new();
        for cell in points.into_iter().filter_map(|point| grid.cell(point)) {
            if heads.len() < snakes && !heads.contains(&cell) {
                heads.push(cell);
            }
        }
        if heads.len() < snakes {
            return Err(SetupError::Crowded(heads.len()));
        }
        position.snakes = (heads.iter().enumerate())
            .map(|(index, &head)| Snake::new(index.to_string(), vec![head; START_LENGTH]))
            .collect();
        if era == Era::Of2016 {
            position.gold.extend(grid.centres().collect::<Vec<_>>().choose(random));
        } else if !position.rules.constrictor {
            position.food = if square {
                food_beside(&grid, &heads, random)
            } else {
                food_anywhere(&grid, &heads, random)
            };
            position.food.sort();
        }
        Ok(position)
    }
}

fn shuffled(pairs: impl IntoIterator<Item = (i32, i32)>, random: &mut Random) -> Vec<Point> {
    let mut points: Vec<_> = pairs.into_iter().map(|(x, y)| Point { x, y }).collect();
    points.shuffle(random);
    points
}

fn centre(grid: &Grid) -> Point {
    Point { x: (grid.width() as i32 - 1) / 2, y: (grid.height() as i32 - 1) / 2 }
}

fn corners_and_edges(side: i32, random: &mut Random) -> Vec<Point> {
    let (low, mid, high) = (1, (side - 1) / 2, side - 2);
    let mut groups = [
        shuffled([(low, low), (low, high), (high, low), (high, high)], random),
        shuffled([(low, mid), (mid, low), (mid, high), (high, mid)], random),
    ];
    groups.shuffle(random);
    groups.concat()
}

fn quadrants(side: i32, random: &mut Random) -> Vec<Point> {
    let (near, far) = (side / 2 / 3, side / 2 - side / 2 / 3);
    let mirror = |line: i32, mirrored: bool| if mirrored { side - 1 - line } else { line };
    let mut quadrants =
        [(false, false), (true, false), (false, true), (true, true)].map(|(across, over)| {
            let base = [(near, near), (near, far), (far, near), (far, far)];
            shuffled(base.map(|(x, y)| (mirror(x, across), mirror(y, over))), random)
        });
    quadrants.rotate_left(random.random_range(0..4));
    (0..MAX_SNAKES).map(|deal| quadrants[deal % 4][deal / 4]).collect()
}

fn even_cells(grid: &Grid, random: &mut Random) -> Vec<Point> {
    let points = grid.cells().map(|cell| grid.point(cell));
    let even = points.filter(|&point| (point.x + point.y) % 2 == 0 && point != centre(grid));
    shuffled(even.map(|point| (point.x, point.y)), random)
}

fn starts_of_2016(grid: &Grid, snakes: usize, random: &mut Random) -> Vec<Point> {
    let lines = |side: usize| {
        let (side, fifth) = (side as i32, side as i32 / 5);
        [(fifth, true), (2 * fifth, false), (side - 2 * fifth - 1, false), (side - fifth - 1, true)]
    };
    let crossings =
        lines(grid.width()).into_iter().flat_map(|x| lines(grid.height()).map(|y| (x, y)));
    let used =
        crossings.filter(
            |((_, outer_x), (_, outer_y))| {
                if snakes <= 4 { *outer_x && *outer_y } else { *outer_x || *outer_y }
            },
        );
    shuffled(used.map(|((x, _), (y, _))| (x, y)), random)
}

/// One food diagonally outward from each head, and one in the centre.
fn food_beside(grid: &Grid, heads: &[Cell], random: &mut Random) -> Vec<Cell> {
    let (middle, last) = (centre(grid), grid.width() as i32 - 1);
    let outward = |food: i32, head: i32, middle: i32| (food - head) * (head - middle) > 0;
    let roomy = heads.len() <= 4 || last + 1 >= MEDIUM_SIDE;
    let mut food: Vec<Cell> = Vec::new();
    for head in heads.iter().filter(|_| roomy).map(|&head| grid.point(head)) {
        let diagonals =
            [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(dx, dy)| (head.x + dx, head.y + dy));
        let choice = (shuffled(diagonals, random).into_iter())
            .filter(|&point| point != middle && (point.x % last != 0 || point.y % last != 0))
            .filter(|point| {
                outward(point.x, head.x, middle.x) || outward(point.y, head.y, middle.y)
            })
            .filter_map(|point| grid.cell(point))
            .find(|cell| !food.contains(cell) && !heads.contains(cell));
        food.extend(choice);
    }
    food.extend(grid.cell(middle).filter(|cell| !heads.contains(cell)));
    food
}

fn food_anywhere(grid: &Grid, heads: &[Cell], random: &mut Random) -> Vec<Cell> {
    let clear = |&cell: &Cell| heads.iter().all(|&head| grid.distance(head, cell) > 1);
    let mut cells: Vec<Cell> = grid.cells().filter(clear).collect();
    cells.shuffle(random);
    cells.truncate(heads.len());
    cells
}
