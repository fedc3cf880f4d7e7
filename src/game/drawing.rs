//! Boards as text.
//!
//! A capital letter is a head, and each arrow is a segment that points towards its head.
//! `*` is food, `$` gold, `#` a wall, `~` a hazard and `.` an empty cell.

use super::{Cell, Direction, Grid, Mode, Point, Position, Snake};
use std::fmt;

const ARROWS: [char; 4] = ['^', 'v', '<', '>'];

/// Why a drawing is not a board.
#[derive(Debug, thiserror::Error)]
pub enum DrawingError {
    /// Rows differ in length, or the size is out of range.
    #[error("the drawing is not a rectangle of a legal size")]
    Shape,
    /// A mark has no meaning.
    #[error("unknown mark {0:?}")]
    Mark(char),
    /// An arrow belongs to no snake.
    #[error("the segment at {0} leads to no head")]
    Stray(Point),
}

impl Position {
    /// Reads a drawing like the one that `Display` writes. Snakes take their letter as their id,
    /// come in its order and have full health.
    pub fn from_drawing(mode: Mode, drawing: &str) -> Result<Self, DrawingError> {
        let rows: Vec<Vec<char>> = (drawing.trim().lines().rev())
            .map(|line| line.chars().filter(|mark| !mark.is_whitespace()).collect())
            .collect();
        let width = rows.first().map_or(0, Vec::len);
        let grid = Grid::new(width, rows.len(), mode.is_wrapped())
            .filter(|_| rows.iter().all(|row| row.len() == width))
            .ok_or(DrawingError::Shape)?;
        let mut position = Self::empty(grid, mode.rules());
        let grid = position.grid.clone();
        let (mut segments, mut hazards) = (Vec::new(), Vec::new());
        for (cell, mark) in grid.cells().zip(rows.concat()) {
            match mark {
                '.' => {}
                '*' => position.food.push(cell),
                '$' => position.gold.push(cell),
                '#' => position.walls.push(cell),
                '~' => hazards.push((cell, 1)),
                'A'..='P' => position.snakes.push(Snake::new(mark.to_string(), vec![cell])),
                _ => {
                    let arrow = ARROWS
                        .iter()
                        .position(|&arrow| arrow == mark)
                        .ok_or(DrawingError::Mark(mark))?;
                    segments.push((cell, grid.neighbour(cell, Direction::ALL[arrow])));
                }
            }
        }
        position.hazards = hazards.into_iter().collect();
        position.snakes.sort_by(|a, b| a.id.cmp(&b.id));
        for snake in &mut position.snakes {
            while let Some(next) =
                segments.iter().position(|&(_, ahead)| ahead == Some(snake.tail()))
            {
                snake.body.push(segments.swap_remove(next).0);
            }
        }
        match segments.first() {
            Some(&(cell, _)) => Err(DrawingError::Stray(grid.point(cell))),
            None => Ok(position),
        }
    }

    /// The letter that marks the head of the snake at `index` in a drawing.
    pub fn letter(index: usize) -> char {
        char::from(b'A' + index as u8)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut marks: Vec<char> = self
            .grid
            .cells()
            .map(|cell| if self.hazards.depth(cell) > 0 { '~' } else { '.' })
            .collect();
        let mut draw = |cell: Cell, mark| marks[cell.index()] = mark;
        for (cells, mark) in [(&self.food, '*'), (&self.gold, '$'), (&self.walls, '#')] {
            cells.iter().for_each(|&cell| draw(cell, mark));
        }
        for (index, snake) in self.snakes.iter().enumerate() {
            for &[ahead, cell] in snake.body.array_windows().filter(|[a, b]| a != b) {
                let towards_head = self.grid.direction(cell, ahead);
                draw(cell, towards_head.map_or('o', |direction| ARROWS[direction as usize]));
            }
            draw(snake.head(), Self::letter(index));
        }
        for row in marks.chunks(self.grid.width()).rev() {
            writeln!(f, "{}", row.iter().map(char::to_string).collect::<Vec<_>>().join(" "))?;
        }
        Ok(())
    }
}
