//! The net as a whole: one table of weights for each family of games.

mod file;
mod rows;
mod shape;
mod table;
mod territory_1;
mod weights;

use shape::BLOCK;
pub(crate) use shape::{Layers, MOST_UNITS};
pub use shape::{Shape, Widths};
pub(super) use table::Activations;
pub(crate) use table::Table;
pub(crate) use weights::{HIDDEN_MAX, ROW_MAX, SECOND_MAX, WEIGHT_MAX, Weights};

use super::Family;
use crate::io::{printable, read_file, shown};
use anyhow::{Context, Result};
use file::Stored;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};
use strum::VariantArray;

/// Weights for every [`Family`]. Clones share them.
#[derive(Clone)]
pub struct Net(Vec<Arc<LazyTable>>);

/// A table is inflated when it is first needed, so that start-up stays quick.
struct LazyTable {
    stored: Stored,
    table: OnceLock<Table>,
}

impl Net {
    /// The weights inside the binary.
    pub fn shipped() -> Self {
        static SHIPPED: LazyLock<Net> = LazyLock::new(|| {
            Net::of(
                file::read(include_bytes!("shipped.net"), Cow::Borrowed)
                    .expect("the shipped net is whole"),
            )
        });
        SHIPPED.clone()
    }

    /// Reads a file that any release's `goldtail train` wrote. Features that this release lacks are
    /// left out, and named on standard error.
    pub fn load(path: &Path) -> Result<Self> {
        let net = Self::from_bytes(&read_file(path)?)
            .with_context(|| format!("cannot load the weights {}", shown(path)))?;
        let dropped: BTreeSet<_> =
            net.0.iter().flat_map(|table| table.stored.dropped()).map(printable).collect();
        if !dropped.is_empty() {
            let names = Vec::from_iter(dropped).join(", ");
            let _unread = writeln!(
                std::io::stderr(),
                "{}: dropped the features {names}, which this release does not have",
                shown(path)
            );
        }
        Ok(net)
    }

    /// The net in the contents of a weights file.
    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        let tables = file::read(file, |bytes| Cow::Owned(bytes.to_vec()))?;
        tables.iter().try_for_each(|table| table.weights().map(drop))?;
        Ok(Self::of(tables))
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(self.0.iter().map(|table| &table.stored))
    }

    /// Inflates every table now, so that no move has to.
    pub fn warm_up(&self) {
        for &family in Family::VARIANTS {
            self.table(family);
        }
    }

    /// The features and widths of one family's table.
    pub fn shape(&self, family: Family) -> &Shape {
        &self.table(family).shape
    }

    /// Takes one family's table from `other`.
    pub fn adopt(&mut self, family: Family, other: &Self) {
        self.0[family as usize] = other.0[family as usize].clone();
    }

    /// A net that has `weights` for every family.
    pub(crate) fn uniform(weights: &Weights<f32>) -> Self {
        let table = Self::of([Stored::of(Family::Duel, &weights.quantised())]).0.remove(0);
        Self(vec![table; Family::VARIANTS.len()])
    }

    pub(crate) fn weights(&self, family: Family) -> Weights<i16> {
        self.0[family as usize].stored.weights().expect("tables are checked on loading")
    }

    pub(crate) fn table(&self, family: Family) -> &Table {
        self.0[family as usize].table.get_or_init(|| Table::of(&self.weights(family)))
    }

    fn of(tables: impl IntoIterator<Item = Stored>) -> Self {
        Self(
            tables
                .into_iter()
                .map(|stored| Arc::new(LazyTable { stored, table: OnceLock::new() }))
                .collect(),
        )
    }
}
