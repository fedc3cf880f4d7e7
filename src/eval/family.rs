//! Kinds of game that are different enough to have their own weights.

use crate::game::Position;

const SMALL_AREA: usize = 9 * 9;
const LARGE_AREA: usize = 14 * 14;

/// The part of the net that evaluates a position.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Family {
    /// Two snakes under the standard rules, on about 11x11.
    Duel,
    /// Three or more snakes under the standard rules, on about 11x11.
    Crowd,
    /// Royale, and other maps with hazards that can be crossed.
    Hazard,
    /// Constrictor, wrapped or not.
    Constrictor,
    /// Wrapped boards.
    Wrapped,
    /// Snail mode.
    Snail,
    /// Games with gold.
    Gold,
    /// Boards under 9x9.
    Small,
    /// Boards from 14x14 up.
    Large,
}

impl Family {
    /// The family that `position` belongs to.
    pub fn of(position: &Position) -> Self {
        let (rules, area) = (position.rules, position.grid.area());
        let crossable = |(_, depth)| rules.hazard_damage > 0 && depth <= rules.passable_depth();
        let families = [
            (rules.gold || !position.gold.is_empty(), Self::Gold),
            (rules.constrictor, Self::Constrictor),
            (rules.snail, Self::Snail),
            (rules.shrink_every > 0 || position.hazards.iter().any(crossable), Self::Hazard),
            (position.grid.is_wrapped(), Self::Wrapped),
            (area < SMALL_AREA, Self::Small),
            (area >= LARGE_AREA, Self::Large),
        ];
        let special = families.into_iter().find_map(|(applies, family)| applies.then_some(family));
        special.unwrap_or(Self::Crowd).with_snakes(position.snakes.len())
    }

    /// The family once only `snakes` are left.
    pub(crate) fn with_snakes(self, snakes: usize) -> Self {
        if self == Self::Crowd && snakes <= 2 { Self::Duel } else { self }
    }

    /// Whether food can be out of reach, for hazards or for its distance.
    pub(super) fn has_far_meals(self) -> bool {
        matches!(self, Self::Hazard | Self::Snail | Self::Large)
    }

    /// Whether the family reads features of its own, beyond the common ones.
    pub(super) fn has_extras(self) -> bool {
        matches!(self, Self::Hazard | Self::Snail | Self::Gold | Self::Constrictor)
    }
}
