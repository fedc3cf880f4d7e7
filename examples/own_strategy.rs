//! Write a strategy on the library, and play it in the arena:
//!
//!     cargo run --release --example own_strategy

use goldtail::arena::{Contest, Entrant};
use goldtail::game::Position;
use goldtail::strategy::{Budget, Decision, Occupancy, Strategy};

/// Goes where there is the most room, stays clear of longer heads, and drifts towards food.
struct Roomy;

impl Strategy for Roomy {
    fn decide(&mut self, position: &Position, you: usize, _: &Budget) -> Decision {
        let (us, occupancy) = (&position.snakes[you], Occupancy::of(position));
        let score = |direction| {
            let cell = position.grid.neighbour(us.head(), direction)?;
            let room = occupancy.room(cell, 2 * us.body.len()) as f32;
            let threats = position.threats(you, cell).count() as f32;
            let to_food =
                position.food.iter().map(|&food| position.grid.distance(cell, food)).min();
            Some((direction, room - 5.0 * threats - 0.1 * to_food.unwrap_or(0) as f32))
        };
        Decision::best_of(position.open_moves(you).iter().filter_map(score), "the most room")
    }
}

fn main() -> anyhow::Result<()> {
    let entrants = vec![Entrant::new("roomy", |_seed| Roomy), "greedy".parse()?];
    let report = Contest { games: 500, ..Contest::new(entrants) }.run(|_| {})?;
    for player in report.players {
        let [low, high] = player.interval.map(|bound| bound * 100.0);
        println!("{}: {:.1}% ({low:.1}-{high:.1})", player.name, player.win_share * 100.0);
    }
    Ok(())
}
