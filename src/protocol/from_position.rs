//! From a position back to what an engine would send.

use super::to_position::CLASSIC_2016;
use super::{Board, Game, Request, Royale, Ruleset, Settings, WireSnake};
use crate::game::{Era, Mode, Position, Rules, Snake};

impl Game {
    /// The `game` object for a position's rules, named as the official engines name them.
    pub fn describing(position: &Position, id: String, timeout_ms: u32) -> Self {
        Self::named(position.mode(), position.rules, id, timeout_ms)
    }

    /// The `game` object for a mode with its official settings.
    pub fn for_mode(mode: Mode, id: String, timeout_ms: u32) -> Self {
        Self::named(mode, mode.rules(), id, timeout_ms)
    }

    fn named(mode: Mode, rules: Rules, id: String, timeout_ms: u32) -> Self {
        let name = match mode {
            Mode::Gold if rules.era == Era::Of2016 && !rules.gold => CLASSIC_2016.into(),
            Mode::Snail => Mode::Standard.to_string(),
            _ => mode.to_string(),
        };
        let maps = [
            (rules.snail, "snail_mode"),
            (rules.shrink_every > 0, "royale"),
            (rules.constrictor, "empty"),
        ];
        let map = maps
            .into_iter()
            .find_map(|(applies, map)| applies.then_some(map))
            .unwrap_or("standard");
        let settings = Settings {
            food_spawn_chance: Some(rules.food_chance),
            minimum_food: Some(rules.minimum_food),
            hazard_damage_per_turn: Some(rules.hazard_damage),
            royale: Royale { shrink_every_n_turns: rules.shrink_every },
            ..Settings::default()
        };
        let ruleset = Ruleset { name, version: "goldtail".into(), settings };
        Self { id, ruleset, map: map.into(), timeout: timeout_ms, source: String::new() }
    }
}

impl Board {
    /// The board of a position. `dress` gives each snake's name, looks and latency.
    pub fn describing(position: &Position, dress: impl Fn(&Snake) -> WireSnake) -> Self {
        let grid = &position.grid;
        let stacks = grid.cells().zip(&position.hazards);
        Self {
            height: grid.height() as i64,
            width: grid.width() as i64,
            snakes: position
                .snakes
                .iter()
                .map(|snake| dress(snake).playing(position, snake))
                .collect(),
            food: position.points(&position.food),
            hazards: stacks
                .flat_map(|(cell, &depth)| std::iter::repeat_n(grid.point(cell), depth.into()))
                .collect(),
            gold: position.points(&position.gold),
            walls: position.points(&position.walls),
        }
    }
}

impl Request {
    /// This request with all that a hand-written one may leave out, for snakes that insist on it.
    pub fn completed(&self, position: &Position) -> Self {
        let listed = |snake: &Snake| {
            self.board
                .snakes
                .iter()
                .find(|listed| listed.id == *snake.id)
                .unwrap_or(&self.you)
                .clone()
        };
        let game = Game::describing(
            position,
            self.game.id.clone(),
            self.game.time_allowed().as_millis() as u32,
        );
        let game = Game {
            map: if self.game.map.is_empty() { game.map } else { self.game.map.clone() },
            ..game
        };
        Self {
            game,
            turn: self.turn,
            board: Board::describing(position, listed),
            you: self.you.clone().with_body(self.you.body.clone()),
        }
    }
}

impl WireSnake {
    /// These looks on the id, body, health and gold of `snake`.
    pub fn playing(self, position: &Position, snake: &Snake) -> Self {
        Self { id: snake.id.to_string(), health: snake.health.into(), gold: snake.gold, ..self }
            .with_body(position.points(&snake.body))
    }
}
