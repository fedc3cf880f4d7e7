//! Cells, directions and the geometry that joins them.

use serde::{Deserialize, Serialize};

/// The longest side a board may have.
pub const MAX_SIDE: usize = 50;

/// Coordinates with the origin at the bottom left. They may lie off the board.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Point {
    /// Columns from the left.
    pub x: i32,
    /// Rows from the bottom.
    pub y: i32,
}

impl Point {
    /// The next point that way, ignoring the board's edges.
    pub fn towards(self, direction: Direction) -> Self {
        let (dx, dy) = [(0, 1), (0, -1), (-1, 0), (1, 0)][direction as usize];
        Self { x: self.x.wrapping_add(dx), y: self.y.wrapping_add(dy) }
    }

    /// The move that leads to `next`, if that is one step away without wrapping.
    pub fn step_to(self, next: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.towards(direction) == next)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A move.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Direction {
    /// Towards larger `y`.
    #[default]
    Up,
    /// Towards smaller `y`.
    Down,
    /// Towards smaller `x`.
    Left,
    /// Towards larger `x`.
    Right,
}

impl Direction {
    /// All four, in the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
}

/// A set of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Directions(pub(crate) u8);

impl Directions {
    /// Every move.
    pub const ALL: Self = Self(15);

    /// Whether the set holds `direction`.
    #[inline(always)]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    /// How many moves the set holds.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set holds no move.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The moves, in the order of [`Direction::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Direction> + Clone {
        Direction::ALL.into_iter().filter(move |&direction| self.contains(direction))
    }
}

impl FromIterator<Direction> for Directions {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        Self(directions.into_iter().fold(0, |set, direction| set | 1 << direction as u8))
    }
}

/// A cell of a [`Grid`], numbered row by row from the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(crate) u16);

impl Cell {
    /// Where a head lands when it leaves the board. No bitboard contains it.
    pub(crate) const OFF: Self = Self(u16::MAX);

    /// The cell's number, for tables with [`Grid::area`] entries.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A board's size and shape.
///
/// ```
/// use goldtail::game::{Direction, Grid, Point};
///
/// let grid = Grid::new(11, 11, true).unwrap();
/// let corner = grid.cell(Point { x: 0, y: 0 }).unwrap();
/// let across = grid.neighbour(corner, Direction::Left).unwrap();
/// assert_eq!(grid.point(across), Point { x: 10, y: 0 });
/// assert_eq!(grid.distance(corner, across), 1);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: i32,
    height: i32,
    wrapped: bool,
    coordinates: Vec<[u8; 2]>,
    steps: Vec<[Cell; 4]>,
}

impl Grid {
    /// A board, or `None` unless both sides are from 1 to [`MAX_SIDE`].
    pub fn new(width: usize, height: usize, wrapped: bool) -> Option<Self> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return None;
        }
        let area = width * height;
        let mut coordinates = Vec::with_capacity(area);
        let mut steps = Vec::with_capacity(area);
        let step = |inside: bool, next: usize, across: usize| match (inside, wrapped) {
            (true, _) => Cell(next as u16),
            (false, true) => Cell(across as u16),
            (false, false) => Cell::OFF,
        };
        for y in 0..height {
            for x in 0..width {
                let (row, here) = (y * width, y * width + x);
                coordinates.push([x as u8, y as u8]);
                steps.push([
                    step(y + 1 < height, here + width, x),
                    step(y > 0, here.wrapping_sub(width), area - width + x),
                    step(x > 0, here.wrapping_sub(1), row + width - 1),
                    step(x + 1 < width, here + 1, row),
                ]);
            }
        }
        Some(Self { width: width as i32, height: height as i32, wrapped, coordinates, steps })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height as usize
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.steps.len()
    }

    /// Whether opposite edges join.
    pub fn is_wrapped(&self) -> bool {
        self.wrapped
    }

    /// Every cell, in order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.area() as u16).map(Cell)
    }

    /// The cell at `point`, if that is on the board.
    pub fn cell(&self, point: Point) -> Option<Cell> {
        let inside = (0..self.width).contains(&point.x) && (0..self.height).contains(&point.y);
        inside.then(|| Cell((point.y * self.width + point.x) as u16))
    }

    /// The coordinates of `cell`.
    #[inline(always)]
    pub fn point(&self, cell: Cell) -> Point {
        let [x, y] = self.coordinates[cell.index()];
        Point { x: x.into(), y: y.into() }
    }

    /// The cell one move away, unless that move leaves the board.
    #[inline]
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        Some(self.steps(cell)[direction as usize]).filter(|&next| next != Cell::OFF)
    }

    /// The cells one move away.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        self.steps(cell).into_iter().filter(|&next| next != Cell::OFF)
    }

    /// Where each move leads, with [`Cell::OFF`] beyond an edge.
    #[inline(always)]
    pub(crate) fn steps(&self, cell: Cell) -> [Cell; 4] {
        self.steps[cell.index()]
    }

    /// The move that leads from one cell to the next, if they touch.
    pub fn direction(&self, from: Cell, to: Cell) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.neighbour(from, direction) == Some(to))
    }

    /// The fewest moves between two cells on an empty board.
    #[inline]
    pub fn distance(&self, from: Cell, to: Cell) -> u32 {
        let (from, to) = (self.point(from), self.point(to));
        let along = |gap: i32, side: i32| if self.wrapped { gap.min(side - gap) } else { gap };
        (along((from.x - to.x).abs(), self.width) + along((from.y - to.y).abs(), self.height))
            as u32
    }

    /// The colour, 0 or 1, of `cells` if they all have the same. Only where every move changes a
    /// cell's number by an odd amount is there a colour to speak of.
    #[inline(always)]
    pub(crate) fn shared_colour(&self, cells: impl Iterator<Item = Cell>) -> Option<usize> {
        let colours = cells.fold(0, |colours, cell| colours | 1 << (cell.0 % 2));
        (self.width % 2 == 1 && !self.wrapped && colours != 3).then_some(colours >> 1)
    }

    /// The one, two or four centre cells, in the order in which gold tries them.
    pub fn centres(&self) -> impl Iterator<Item = Cell> + '_ {
        let middle = |side: i32| (side - 1) / 2..=side / 2;
        middle(self.width)
            .flat_map(move |x| middle(self.height).rev().map(move |y| Point { x, y }))
            .filter_map(|point| self.cell(point))
    }

    /// The fewest moves from `cell` to a centre cell on an empty board.
    pub fn distance_to_centre(&self, cell: Cell) -> u32 {
        let Point { x, y } = self.point(cell);
        ((2 * x + 1 - self.width).abs() / 2 + (2 * y + 1 - self.height).abs() / 2) as u32
    }
}
