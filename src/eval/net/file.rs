//! The weights file: a line that names the format, a line of JSON that describes each table, and
//! then each table's 16-bit weights, compressed.

use super::weights::Weights;
use super::{Shape, Widths, territory_1};
use crate::eval::{Family, Feature};
use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::io::Read;
use strum::VariantArray;

const MAGIC: &str = "goldtail-net ";
const FORMAT: &str = "2";
pub(super) const DAMAGED: &str = "it is not a whole Goldtail weights file";
/// Added to each weight so that small ones of either sign share a high byte.
const CENTRE: i16 = 128;
/// A row's number must fit a signed 16-bit lane.
const MOST_ROWS: usize = i16::MAX as usize;

#[derive(Clone, Serialize, Deserialize)]
struct Description {
    family: Family,
    widths: Widths,
    #[serde(default)]
    by_colour: bool,
    #[serde(default)]
    rounded: bool,
    /// In the order of their rows: the name, and the buckets of each number that it crosses.
    features: Vec<(String, Vec<u16>)>,
    bytes: usize,
}

/// One table as a file holds it.
#[derive(Clone)]
pub(super) struct Stored {
    description: Description,
    bytes: Cow<'static, [u8]>,
}

/// The tables of a file, in the order of [`Family`]. They are not inflated yet.
pub(super) fn read<'a>(
    file: &'a [u8],
    keep: impl Fn(&'a [u8]) -> Cow<'static, [u8]>,
) -> Result<Vec<Stored>> {
    let mut parts =
        file.strip_prefix(MAGIC.as_bytes()).context(DAMAGED)?.splitn(2, |&byte| byte == b'\n');
    let (format, rest) = parts.next().zip(parts.next()).context(DAMAGED)?;
    match &*String::from_utf8_lossy(format) {
        FORMAT => {}
        territory_1::FORMAT => return territory_1::read(rest),
        other => bail!(
            "it has the format \"{}\", which this release does not read; upgrade Goldtail",
            crate::io::printable(other)
        ),
    }
    let (json, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'\n').context(DAMAGED)?);
    let descriptions: Vec<Description> = serde_json::from_slice(json).context(DAMAGED)?;
    ensure!(
        descriptions.iter().map(|table| table.family).eq(Family::VARIANTS.iter().copied()),
        DAMAGED
    );
    let mut rest = &rest[1..];
    let table = |description: Description| {
        description.widths.checked()?;
        let bytes = keep(rest.split_off(..description.bytes).context(DAMAGED)?);
        Ok(Stored { description, bytes })
    };
    descriptions.into_iter().map(table).collect()
}

pub(super) fn write<'a>(tables: impl Iterator<Item = &'a Stored> + Clone) -> Vec<u8> {
    let described =
        |(table, &family): (&Stored, _)| Description { family, ..table.description.clone() };
    let descriptions: Vec<_> = tables.clone().zip(Family::VARIANTS).map(described).collect();
    let json =
        serde_json::to_string(&descriptions).expect("descriptions hold only text and numbers");
    let mut file = format!("{MAGIC}{FORMAT}\n{json}\n").into_bytes();
    tables.for_each(|table| file.extend(table.bytes.iter()));
    file
}

impl Stored {
    pub fn of(family: Family, weights: &Weights<i16>) -> Self {
        let plane = |byte: usize| {
            weights
                .numbers
                .iter()
                .map(move |weight| weight.wrapping_add(CENTRE).to_le_bytes()[byte])
        };
        let planes: Vec<u8> = plane(0).chain(plane(1)).collect();
        let mut bytes = Vec::new();
        ZlibEncoder::new(&planes[..], Compression::new(3))
            .read_to_end(&mut bytes)
            .expect("reading memory cannot fail");
        let named = |feature: &Feature| (feature.to_string(), feature.buckets().to_vec());
        let (features, widths) =
            (weights.shape.features.iter().map(named).collect(), weights.shape.widths);
        Self {
            description: Description {
                family,
                widths,
                by_colour: weights.shape.by_colour,
                rounded: weights.shape.rounded,
                features,
                bytes: bytes.len(),
            },
            bytes: bytes.into(),
        }
    }

    /// The names of its features that this build does not have, or buckets differently.
    pub fn dropped(&self) -> impl Iterator<Item = &str> {
        self.features().filter(|(_, _, known)| known.is_none()).map(|(name, ..)| name)
    }

    /// The weights, without the rows of [dropped](Self::dropped) features.
    pub fn weights(&self) -> Result<Weights<i16>> {
        let Description { widths, by_colour, rounded, .. } = self.description;
        let rows = self.features().fold(0, |all: usize, (_, rows, _)| all.saturating_add(rows));
        let features: Vec<Feature> = self.features().filter_map(|(.., known)| known).collect();
        let repeats = (0..features.len()).any(|index| features[..index].contains(&features[index]));
        ensure!(rows <= MOST_ROWS && !repeats, DAMAGED);
        let stored = inflate(&self.bytes, rows * widths.row() + widths.layers().len)?;
        let (mut rest, mut numbers) = (&stored[..], Vec::with_capacity(stored.len()));
        for (_, rows, known) in self.features() {
            numbers.extend(
                rest.split_off(..rows * widths.row())
                    .filter(|_| known.is_some())
                    .unwrap_or_default(),
            );
        }
        numbers.extend(rest);
        Ok(Weights { shape: Shape { features, widths, by_colour, rounded }, numbers })
    }

    /// Each feature's name and count of rows, and this build's feature of that name and buckets.
    fn features(&self) -> impl Iterator<Item = (&str, usize, Option<Feature>)> {
        self.description.features.iter().map(|(name, buckets)| {
            let rows =
                buckets.iter().fold(1, |rows: usize, &buckets| rows.saturating_mul(buckets.into()));
            (
                name.as_str(),
                rows,
                name.parse().ok().filter(|feature: &Feature| feature.buckets() == buckets),
            )
        })
    }
}

/// Exactly `count` weights, stored as their low bytes and then their high bytes.
pub(super) fn inflate(bytes: &[u8], count: usize) -> Result<Vec<i16>> {
    let mut planes = Vec::with_capacity(2 * count);
    let read = ZlibDecoder::new(bytes).take(2 * count as u64 + 1).read_to_end(&mut planes);
    ensure!(read.is_ok_and(|read| read == 2 * count), DAMAGED);
    let (low, high) = planes.split_at(count);
    Ok(low
        .iter()
        .zip(high)
        .map(|(&low, &high)| i16::from_le_bytes([low, high]).wrapping_sub(CENTRE))
        .collect())
}
