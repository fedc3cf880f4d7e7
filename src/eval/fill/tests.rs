//! Holds the vector fill to the plain one.

use super::*;
use crate::eval::{arrivals, levels, vectorized};
use crate::game::{Direction, Mode, Occupancy, Position, Random};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

/// Each seat's land after `moves`, and the first seat's reach, with every level of instructions.
fn fills<const N: usize>(
    position: &Position,
    moves: &[Direction],
    by_colour: bool,
    within: Bits<N>,
) -> Vec<([Bits<N>; SEATS], [i16; 2])> {
    let (mut world, parent) = World::<N, SEATS>::load(position, &Vec::from_iter(0..moves.len()), 1);
    let (mut child, mut batch, mut schedule) = (parent, Batch::default(), Schedule::EMPTY);
    child.step(
        &mut world,
        &std::array::from_fn(|seat| moves.get(seat).copied().unwrap_or_default()),
    );
    batch.push(&world.grid, &child, 0);
    let terrain = Terrain::new(&world, Family::of(position), 0);
    schedule.plan(&world, &parent, &terrain, by_colour);
    let (world, parent, terrain, schedule) = (&world, &parent, &terrain, &schedule);
    let land = |level| {
        vectorized!(level, simd => {
            let fill = Fill { simd, world, parent, terrain, schedule, snakes: batch.snakes(simd, 0), edges: &terrain.edges };
            let territory = fill.run();
            let land = territory.land.map(|words| Bits(words.map(|lanes| lanes[0])));
            (land, fill.reach(&territory, within).map(|cells| cells[0]))
        })
    };
    levels().into_iter().map(land).collect()
}

fn compare_games<const N: usize>(mode: Mode, (width, height): (usize, usize)) -> usize {
    let (random, mut compared) = (&mut Random::seed_from_u64(width as u64), 0);
    for snakes in [2, 3, 4, 4] {
        let mut position = Position::start(mode, width, height, snakes, random).unwrap();
        position.rules.minimum_food *= 12;
        if snakes == 3 && mode != Mode::Gold {
            position.rules.hazard_damage = 50;
            position.hazards =
                position.grid.cells().map(|cell| (cell, random.random_bool(0.08).into())).collect();
        }
        while position.turn < 80 {
            let any_move =
                |snake| position.open_moves(snake).iter().choose(random).unwrap_or_default();
            let (moves, mut child): (Vec<_>, _) =
                ((0..position.snakes.len()).map(any_move).collect(), position.clone());
            child.step(&moves);
            if child.is_over() {
                break;
            }
            let horizon = if position.rules.constrictor { HORIZON + RUN_ON } else { HORIZON };
            let by_colour = random.random_bool(0.7);
            let colour = child.grid.shared_colour(position.snakes.iter().map(|snake| snake.head()));
            let mut expected = [Bits::<N>::EMPTY; SEATS];
            for (cell, arrival) in child.grid.cells().zip(arrivals(
                &child,
                &Occupancy::of(&child),
                0..child.snakes.len(),
                colour.filter(|_| by_colour).map(|colour| colour ^ 1),
            )) {
                if let Some(snake) = arrival
                    .filter(|arrival| usize::from(arrival.turn) <= horizon)
                    .and_then(|arrival| arrival.snake)
                {
                    expected[position.find(&child.snakes[usize::from(snake)].id).unwrap()]
                        .insert(cell);
                }
            }
            // The vector fill leaves a starving snake to the search, and food in a hazard as it was.
            let meal_in_hazard = !position.hazards.is_empty() && position.food != child.food;
            if !meal_in_hazard && !(0..child.snakes.len()).any(|snake| child.vanishes(snake)) {
                assert!(
                    fills::<N>(&position, &moves, by_colour, Bits::EMPTY)
                        .iter()
                        .all(|(land, _)| *land == expected),
                    "{mode}, {moves:?}\n{position}"
                );
                compared += 1;
            }
            position.advance(&moves, random);
        }
    }
    compared
}

#[test]
fn the_vector_fill_gives_each_cell_to_the_same_snake_as_the_plain_one() {
    for mode in
        [Mode::Standard, Mode::Constrictor, Mode::Wrapped, Mode::WrappedConstrictor, Mode::Gold]
    {
        let small = compare_games::<2>(mode, (10, 8))
            + compare_games::<2>(mode, (11, 11))
            + compare_games::<2>(mode, (9, 13));
        assert!(small > 50 && compare_games::<6>(mode, (19, 19)) > 25, "{mode}");
    }
}

#[test]
fn reach_passes_a_rivals_head_but_no_body_and_stays_within_bounds() {
    let position = Position::from_drawing(
        Mode::Constrictor,
        "
        . . . . . . . . . . .
        > A . . . . . . . . .
        > > > > > > B . . . .
        ",
    )
    .unwrap();
    let two_rows = position.grid.cells().filter(|&cell| position.grid.point(cell).y < 2).collect();
    for (within, expected) in [(!Bits::<2>::EMPTY, [10, 20]), (two_rows, [4, 10])] {
        for (_, reach) in fills(&position, &[Direction::Right; 2], true, within) {
            assert_eq!(reach, expected);
        }
    }
}
