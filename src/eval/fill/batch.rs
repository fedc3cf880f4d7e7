//! The children of one state, laid out for vector loads.

use super::lanes::Numbers;
use crate::game::{Grid, SEATS, State};
use fearless_simd::prelude::*;

/// Children in the widest vector.
pub(in crate::eval) const CHUNK: usize = 8;

/// One number for each seat of each child of a chunk.
pub(in crate::eval) type Column = [i16; CHUNK * SEATS];

#[derive(Clone, Default)]
pub(in crate::eval) struct Batch {
    chunks: Vec<Chunk>,
    pub children: Vec<Child>,
}

/// What the net needs to know of a child, beside its features.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Child {
    /// One bit a seat.
    pub alive: u8,
    /// The joint move that made it, as two bits a seat.
    pub moves: u8,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
struct Chunk {
    x: Column,
    y: Column,
    place: Column,
    health: Column,
    length: Column,
    stacked: Column,
    coins: Column,
    gold: Column,
}

/// The snakes of as many children as a vector has lanes. Dead seats have no health.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Snakes<S: Simd> {
    pub x: Numbers<S>,
    pub y: Numbers<S>,
    /// The head's word times 64, plus its bit.
    pub place: Numbers<S>,
    pub health: Numbers<S>,
    pub length: Numbers<S>,
    pub stacked: Numbers<S>,
    pub coins: Numbers<S>,
    /// 1 while there is gold on the board.
    pub gold: Numbers<S>,
}

impl Batch {
    #[inline(always)]
    pub fn push<const N: usize, const P: usize>(
        &mut self,
        grid: &Grid,
        child: &State<N, P>,
        moves: u8,
    ) {
        let (chunk, first) = (self.children.len() / CHUNK, self.children.len() % CHUNK * SEATS);
        if chunk == self.chunks.len() {
            self.chunks.push(bytemuck::Zeroable::zeroed());
        }
        let chunk = &mut self.chunks[chunk];
        chunk.health[first..first + SEATS].fill(0);
        for (seat, snake) in child.snakes.iter().enumerate() {
            if child.is_alive(seat) {
                let (head, at) = (grid.point(snake.head), first + seat);
                chunk.x[at] = head.x as i16;
                chunk.y[at] = head.y as i16;
                chunk.place[at] = (snake.head.index() % N * 64 + snake.head.index() / N) as i16;
                chunk.health[at] = snake.health.into();
                chunk.length[at] = snake.length as i16;
                chunk.stacked[at] = snake.stacked as i16;
                chunk.coins[at] = snake.coins.into();
            }
        }
        chunk.gold[first..first + SEATS].fill((!child.gold.is_empty()).into());
        self.children.push(Child { alive: child.alive as u8, moves });
    }

    /// The vector of children that begins with the `first`.
    #[inline(always)]
    pub fn snakes<S: Simd>(&self, simd: S, first: usize) -> Snakes<S> {
        let (chunk, at) = (&self.chunks[first / CHUNK], first % CHUNK * SEATS);
        Snakes {
            x: load(simd, &chunk.x, at),
            y: load(simd, &chunk.y, at),
            place: load(simd, &chunk.place, at),
            health: load(simd, &chunk.health, at),
            length: load(simd, &chunk.length, at),
            stacked: load(simd, &chunk.stacked, at),
            coins: load(simd, &chunk.coins, at),
            gold: load(simd, &chunk.gold, at),
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &Column, at: usize) -> Numbers<S> {
    S::i16s::from_slice(simd, &column[at..][..S::i16s::LEN])
}
