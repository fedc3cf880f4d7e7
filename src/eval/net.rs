//! The value net as a whole, and its file.
//!
//! The file is one line, `goldtail-net` and the name of the feature set, then for each
//! [`Family`] a little-endian `u32` length and that many bytes of zlib. Inflated, they are the
//! low bytes and then the high bytes of the table's 16-bit weights, which compresses better.

use super::features::FEATURE_SET;
use super::{Family, Table};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use strum::VariantArray;

const MAGIC: &str = "goldtail-net";

/// Why a weights file was refused.
#[derive(Debug, thiserror::Error)]
pub enum NetError {
    /// The file cannot be read.
    #[error("cannot read the weights file {0}: {1}")]
    Read(PathBuf, std::io::Error),
    /// The file was trained on other features.
    #[error(
        "{0} holds weights for the features {1:?}, but this build reads {FEATURE_SET:?}; train them again"
    )]
    Features(PathBuf, String),
    /// The file is something else, or is damaged.
    #[error("{0} is not a whole Goldtail weights file")]
    Damaged(PathBuf),
}

/// One family's table, inflated when it is first needed so that start-up stays quick.
struct Packed {
    bytes: OnceLock<Cow<'static, [u8]>>,
    table: OnceLock<Box<Table>>,
}

/// Weights for every [`Family`]. Clones share them.
#[derive(Clone)]
pub struct Net(Vec<Arc<Packed>>);

impl Net {
    /// The weights inside the binary.
    pub fn shipped() -> Self {
        static SHIPPED: LazyLock<Net> = LazyLock::new(|| {
            let tables = split(Path::new("the built-in net"), include_bytes!("shipped.net"));
            Net::packed(
                tables.expect("the shipped net fits its features").into_iter().map(Cow::Borrowed),
            )
        });
        SHIPPED.clone()
    }

    /// Reads a file that `goldtail train` wrote.
    pub fn load(path: &Path) -> Result<Self, NetError> {
        let file = std::fs::read(path).map_err(|error| NetError::Read(path.into(), error))?;
        let tables = split(path, &file)?;
        if tables.iter().any(|bytes| inflate(bytes).is_none()) {
            return Err(NetError::Damaged(path.into()));
        }
        Ok(Self::packed(tables.into_iter().map(|bytes| Cow::Owned(bytes.to_vec()))))
    }

    /// Inflates every table now, so that no move has to.
    pub fn warm_up(&self) {
        for &family in Family::VARIANTS {
            self.table(family);
        }
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = format!("{MAGIC} {FEATURE_SET}\n").into_bytes();
        for (&family, packed) in Family::VARIANTS.iter().zip(&self.0) {
            let bytes = packed.bytes.get_or_init(|| deflate(self.table(family)).into());
            file.extend((bytes.len() as u32).to_le_bytes());
            file.extend(bytes.iter());
        }
        file
    }

    /// A net that has `table` for every family.
    pub(crate) fn uniform(table: Box<Table>) -> Self {
        let shared = Arc::new(Packed { bytes: OnceLock::new(), table: table.into() });
        Self(vec![shared; Family::VARIANTS.len()])
    }

    /// Takes one family's table from `other`.
    pub(crate) fn adopt(&mut self, family: Family, other: &Self) {
        self.0[family as usize] = other.0[family as usize].clone();
    }

    pub(crate) fn table(&self, family: Family) -> &Table {
        let packed = &self.0[family as usize];
        packed.table.get_or_init(|| {
            packed
                .bytes
                .get()
                .and_then(|bytes| inflate(bytes))
                .expect("tables are checked on loading")
        })
    }

    fn packed(tables: impl Iterator<Item = Cow<'static, [u8]>>) -> Self {
        Self(
            tables
                .map(|bytes| Arc::new(Packed { bytes: bytes.into(), table: OnceLock::new() }))
                .collect(),
        )
    }
}

fn split<'a>(path: &Path, file: &'a [u8]) -> Result<Vec<&'a [u8]>, NetError> {
    let damaged = || NetError::Damaged(path.into());
    let named = file.strip_prefix(MAGIC.as_bytes()).ok_or_else(damaged)?;
    let (name, rest) =
        named.split_at(named.iter().take(80).position(|&byte| byte == b'\n').ok_or_else(damaged)?);
    if name.trim_ascii() != FEATURE_SET.as_bytes() {
        return Err(NetError::Features(
            path.into(),
            String::from_utf8_lossy(name.trim_ascii()).into(),
        ));
    }
    let mut rest = &rest[1..];
    let tables = Family::VARIANTS.iter().map(|_| {
        let (length, body) = rest.split_first_chunk()?;
        let (table, after) = body.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some(table)
    });
    tables.collect::<Option<_>>().ok_or_else(damaged)
}

fn inflate(bytes: &[u8]) -> Option<Box<Table>> {
    let mut planes = Vec::with_capacity(size_of::<Table>());
    ZlibDecoder::new(bytes).take(size_of::<Table>() as u64 + 1).read_to_end(&mut planes).ok()?;
    let mut table: Box<Table> = bytemuck::zeroed_box();
    let weights: &mut [i16] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *table));
    let (low, high) =
        planes.split_at_checked(weights.len()).filter(|(low, high)| low.len() == high.len())?;
    for (weight, (&low, &high)) in weights.iter_mut().zip(low.iter().zip(high)) {
        *weight = i16::from_le_bytes([low, high]).wrapping_sub(CENTRE);
    }
    Some(table)
}

/// Added to each weight so that small ones of either sign share a high byte.
const CENTRE: i16 = 128;

fn deflate(table: &Table) -> Vec<u8> {
    let weights: &[i16] = bytemuck::cast_slice(std::slice::from_ref(table));
    let plane = |byte: usize| {
        weights.iter().map(move |weight| weight.wrapping_add(CENTRE).to_le_bytes()[byte])
    };
    let planes: Vec<u8> = plane(0).chain(plane(1)).collect();
    let mut bytes = Vec::new();
    ZlibEncoder::new(&planes[..], Compression::default())
        .read_to_end(&mut bytes)
        .expect("reading memory cannot fail");
    bytes
}
