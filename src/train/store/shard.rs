//! One file of the store: a line that names the format, then games, only ever appended.
//!
//! Each game follows its length, that length's complement and its checksum, so that a tail which a
//! kill has torn can be told from damage.

use super::record::{Record, RecordHead};
use crate::io::shown;
use anyhow::{Context, Result, bail, ensure};
use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const MAGIC: &str = "goldtail-games ";
const FIRST_LINE: &str = "goldtail-games 1\n";
const FRAME_BYTES: usize = 12;

/// Where a game lies in its shard.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub head: RecordHead,
    pub checksum: u32,
    start: u64,
    length: u32,
}

/// The whole games of a shard, and the byte at which they end.
pub(super) fn scan(path: &Path) -> Result<(Vec<Entry>, u64)> {
    scan_file(&File::open(path)?).with_context(|| format!("cannot read {}", shown(path)))
}

fn scan_file(file: &File) -> Result<(Vec<Entry>, u64)> {
    let (mut reader, mut entries, mut bytes) = (BufReader::new(file), Vec::new(), Vec::new());
    let mut next = |count: usize, bytes: &mut Vec<u8>| -> Result<(bool, bool)> {
        bytes.clear();
        let whole = reader.by_ref().take(count as u64).read_to_end(bytes)? == count;
        // After a crash, some file systems pad a file with zeros.
        Ok((whole, reader.fill_buf()?.iter().all(|&byte| byte == 0)))
    };
    if !next(FIRST_LINE.len(), &mut bytes)?.0 && FIRST_LINE.as_bytes().starts_with(&bytes) {
        return Ok((entries, 0));
    }
    ensure!(bytes.starts_with(MAGIC.as_bytes()), "it is not a file of Goldtail's store");
    ensure!(bytes == FIRST_LINE.as_bytes(), "it has a later format; upgrade Goldtail");
    let mut end = FIRST_LINE.len() as u64;
    loop {
        let (whole, mut is_last) = next(FRAME_BYTES, &mut bytes)?;
        let word = |index: usize| {
            bytes.as_chunks().0.get(index).map_or(0, |&word| u32::from_le_bytes(word))
        };
        let (length, complement, checksum) = (word(0), word(1), word(2));
        if whole && length == !complement {
            let whole;
            (whole, is_last) = next(length as usize, &mut bytes)?;
            if whole && crc32fast::hash(&bytes) == checksum {
                let (head, _) = postcard::take_from_bytes(&bytes)?;
                entries.push(Entry { head, checksum, start: end + FRAME_BYTES as u64, length });
                end += FRAME_BYTES as u64 + u64::from(length);
                continue;
            }
        }
        if !is_last {
            bail!("it is damaged at byte {end}; cut it there to keep the games before");
        }
        return Ok((entries, end));
    }
}

pub(super) fn read(path: &Path, entry: &Entry) -> Result<Record> {
    let (mut file, mut bytes) = (File::open(path)?, vec![0; entry.length as usize]);
    file.seek(SeekFrom::Start(entry.start))?;
    file.read_exact(&mut bytes)?;
    Ok(postcard::from_bytes(&bytes)?)
}

/// A shard that is open for appending, by this process alone.
pub(in crate::train) struct ShardWriter {
    path: PathBuf,
    file: File,
    /// The games that it holds.
    pub games: Vec<RecordHead>,
}

impl ShardWriter {
    /// Opens or creates the file, and drops a game that was only partly written.
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let open = || {
            let mut file = OpenOptions::new()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            ensure!(
                file.try_lock().is_ok(),
                "another process is writing it; give each its own seeds"
            );
            let (entries, end) = scan_file(&file)?;
            file.set_len(end)?;
            file.seek(SeekFrom::Start(end))?;
            if end == 0 {
                file.write_all(FIRST_LINE.as_bytes())?;
            }
            Ok((file, entries.iter().map(|entry| entry.head).collect()))
        };
        let (file, games) = open().with_context(|| format!("cannot add to {}", shown(&path)))?;
        Ok(Self { path, file, games })
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        let bytes = postcard::to_vec(record)?;
        let length = u32::try_from(bytes.len())?;
        let frame = [length, !length, crc32fast::hash(&bytes)].map(u32::to_le_bytes);
        self.file
            .write_all(&[frame.as_flattened(), &bytes].concat())
            .with_context(|| format!("cannot write {}", shown(&self.path)))?;
        self.games.push(record.head);
        Ok(())
    }
}
