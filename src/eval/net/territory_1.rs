//! Opens the weights files of release 0.1.0, which had one fixed shape and no description.

use super::file::{DAMAGED, Stored, inflate};
use super::weights::Weights;
use super::{Shape, Widths};
use crate::eval::Family;
use anyhow::{Context, Result};

pub(super) const FORMAT: &str = "territory-1";

/// The features that every table read, in the order of their rows.
const COMMON: &str = "length_lead_nearest length_lead_longest length health threat wall_distances \
    rival_by_wall rival_offset exits area_two area_three area_five area_eight area_thirteen area \
    area_lead slack trapped_at tail_steps body_steps empty_area roomy_area dead_ends border rim_area \
    core_area near_rim_and_food food_steps food_share food_wealth spare_health food_owned";
const HAZARDS: &str = "safe_area way_out shrink_timer meals_in_hazard near_safe_area";
/// The tables in order, each with the features that followed the common ones.
const TABLES: [(Family, &str); 9] = [
    (Family::Duel, ""),
    (Family::Crowd, ""),
    (Family::Hazard, HAZARDS),
    (Family::Constrictor, "room_margin estate estate_lead inheritance estate_margin"),
    (Family::Wrapped, ""),
    (Family::Snail, HAZARDS),
    (Family::Gold, "coins coin_steps coin_timer centre_distance centre_lead"),
    (Family::Small, ""),
    (Family::Large, ""),
];
/// Every table had this many rows, used or not.
const ROWS: usize = 4096;

/// Each table was a little-endian `u32` length and that many bytes.
pub(super) fn read(mut rest: &[u8]) -> Result<Vec<Stored>> {
    let table = |&(family, extras): &(Family, &str)| {
        let length = u32::from_le_bytes(rest.split_off(..4).context(DAMAGED)?.try_into()?);
        let bytes = rest.split_off(..length as usize).context(DAMAGED)?;
        let names = COMMON.split_whitespace().chain(extras.split_whitespace());
        let features = names.map(str::parse).collect::<Result<_, _>>()?;
        let shape = Shape { features, widths: Widths::NARROW, by_colour: false, rounded: false };
        Ok(Stored::of(family, &migrated(shape, bytes)?))
    };
    TABLES.iter().map(table).collect()
}

/// The layers were stored as vector code wants them: hidden units in pairs, and a zero after each
/// second unit's bias and output weight.
fn migrated(shape: Shape, bytes: &[u8]) -> Result<Weights<i16>> {
    let (hidden, second, at) = (shape.widths.hidden(), shape.widths.second, shape.widths.layers());
    let old = inflate(bytes, ROWS * 2 * hidden + hidden * second + 4 * second + hidden)?;
    let (old_rows, old_layers) = old.split_at(ROWS * 2 * hidden);
    let (old_second, old_rest) = old_layers.split_at(hidden * second);
    let mut weights = Weights::zeroed(shape);
    let (rows, layers) = weights.parts_mut();
    rows.copy_from_slice(&old_rows[..rows.len()]);
    for unit in 0..second {
        for input in 0..hidden {
            layers[at.second.start + input * second + unit] =
                old_second[(input / 2 * second + unit) * 2 + input % 2];
        }
        layers[at.second_bias.start + unit] = old_rest[2 * unit];
        layers[at.from_second.start + unit] = old_rest[2 * (second + unit)];
    }
    layers[at.from_hidden].copy_from_slice(&old_rest[4 * second..]);
    Ok(weights)
}
