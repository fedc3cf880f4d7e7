//! The switches that tell one kind of game from another.

use serde::{Deserialize, Serialize};

/// The most snakes a game may have.
pub const MAX_SNAKES: usize = 16;
/// Health at the start and after a meal.
pub const MAX_HEALTH: u8 = 100;
/// The gold that wins a game outright.
pub const COINS_TO_WIN: u8 = 5;
/// Turns between gold spawns.
pub const GOLD_EVERY: u32 = 20;

/// Which year's order of play applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Era {
    /// Today's rules.
    #[default]
    Modern,
    /// The 2016 rules: collisions come before meals, and a meal gives 30 health.
    Of2016,
}

/// The rules of one game. Wrapping belongs to the [`Grid`](super::Grid).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The order of play.
    pub era: Era,
    /// Snakes grow every turn and never starve.
    pub constrictor: bool,
    /// Tails leave a fading trail of hazards.
    pub snail: bool,
    /// The game goes on while one snake lives.
    pub solo: bool,
    /// Gold spawns in the centre, and walls grow late in the game.
    pub gold: bool,
    /// Turns between royale shrinks; 0 when the board does not shrink.
    pub shrink_every: u32,
    /// Health lost for each hazard on a cell. Negative damage heals.
    pub hazard_damage: i32,
    /// The engine's `foodSpawnChance`. The real odds are one percent lower.
    pub food_chance: u32,
    /// Food is topped up to this count.
    pub minimum_food: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            era: Era::Modern,
            constrictor: false,
            snail: false,
            solo: false,
            gold: false,
            shrink_every: 0,
            hazard_damage: 14,
            food_chance: 15,
            minimum_food: 1,
        }
    }
}

impl Rules {
    /// Health after a move onto a cell with `depth` hazards and no food. Zero is death.
    #[inline(always)]
    pub fn health_after(&self, health: u8, depth: u16) -> u8 {
        let damage = i64::from(self.hazard_damage) * i64::from(depth);
        (i64::from(health) - 1 - damage).clamp(0, MAX_HEALTH.into()) as u8
    }
}

/// A named kind of game.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    /// The last snake alive wins.
    #[default]
    Standard,
    /// Hazards close in from the sides.
    Royale,
    /// Every snake grows every turn.
    Constrictor,
    /// Opposite edges join.
    Wrapped,
    /// Constrictor on a wrapped board.
    WrappedConstrictor,
    /// Tails leave hazards behind.
    Snail,
    /// One snake lasts as long as it can.
    Solo,
    /// The 2016 game of gold and walls.
    Gold,
}

impl Mode {
    /// The mode's rules, with the official settings.
    pub fn rules(self) -> Rules {
        let standard = Rules::default();
        match self {
            Self::Standard | Self::Wrapped => standard,
            Self::Royale => Rules { shrink_every: 25, ..standard },
            Self::Constrictor | Self::WrappedConstrictor => {
                Rules { constrictor: true, food_chance: 0, minimum_food: 0, ..standard }
            }
            Self::Snail => Rules { snail: true, ..standard },
            Self::Solo => Rules { solo: true, ..standard },
            Self::Gold => Rules { era: Era::Of2016, gold: true, ..standard },
        }
    }

    /// Whether the mode's board wraps.
    pub fn is_wrapped(self) -> bool {
        matches!(self, Self::Wrapped | Self::WrappedConstrictor)
    }

    /// The side of the mode's usual board.
    pub fn usual_side(self) -> usize {
        if self == Self::Gold { 17 } else { 11 }
    }
}
