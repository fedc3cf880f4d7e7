//! Logs and fixtures on disk: naming them, creating them without loss, and listing them fast.

use super::error::{decode, parse};
use super::{GameLog, Outcome, Request, printable};
use crate::game::Mode;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// The largest log or fixture file.
const MAX_FILE_BYTES: u64 = 512 << 20;
const STEM_CHARACTERS: usize = 64;
/// Enough for the last two lines of almost any log.
const TAIL_BYTES: u64 = 16 << 10;

/// A file's bytes, within the limit.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        let too_large = file.metadata()?.len() > MAX_FILE_BYTES
            || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES;
        ensure!(!too_large, "it is past the limit of {} MiB", MAX_FILE_BYTES >> 20);
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}

/// A file of one JSON value.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    parse(&decode(&read_file(path)?)).with_context(|| format!("cannot open {}", shown(path)))
}

/// A path as it is safe to print.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A file name made from anyone's text: only ASCII letters, digits, `-` and `_`.
pub fn file_stem(text: &str) -> String {
    let safe = |character: char| {
        if character.is_ascii_alphanumeric() || character == '-' { character } else { '_' }
    };
    let stem: String =
        text.trim_start_matches('-').chars().take(STEM_CHARACTERS).map(safe).collect();
    if stem.is_empty() { "game".into() } else { stem }
}

/// Creates `stem.extension` in `folder`, or `stem_2.extension` and so on if that exists.
pub fn create_new(folder: &Path, stem: &str, extension: &str) -> Result<(File, PathBuf)> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", shown(folder)))?;
    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut copy = 1;
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
            created => {
                return created
                    .with_context(|| format!("cannot create {}", shown(&path)))
                    .map(|file| (file, path));
            }
        }
        path = folder.join(format!("{stem}_{copy}.{extension}"));
    }
}

/// `path` itself, or if it is a folder its `.json` and `.jsonl` files, by name.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries =
        std::fs::read_dir(path).with_context(|| format!("cannot list {}", shown(path)))?;
    let visible =
        entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_json = |path: &PathBuf| {
        path.extension().is_some_and(|ending| {
            ending.eq_ignore_ascii_case("json") || ending.eq_ignore_ascii_case("jsonl")
        })
    };
    let mut files: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(is_json).collect();
    files.sort();
    Ok(files)
}

impl GameLog {
    /// Writes the log as a new file, named after its game, and returns the path.
    pub fn save_in(&self, folder: &Path) -> Result<PathBuf> {
        let (file, path) =
            create_new(folder, &file_stem(&self.frames[0].request.game.id), "jsonl")?;
        let mut file = BufWriter::new(file);
        self.write(&mut file)
            .and_then(|()| file.flush())
            .with_context(|| format!("cannot write {}", shown(&path)))?;
        Ok(path)
    }

    /// Reads a log file; see [`GameLog::parse`].
    pub fn read(path: &Path, snake_name: &str) -> Result<Self> {
        Self::parse(&read_file(path)?, snake_name)
            .with_context(|| format!("cannot open {}", shown(path)))
    }
}

/// A game in a few words, for lists.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The kind of game.
    pub mode: Mode,
    /// The names of the snakes that started.
    pub snakes: Vec<String>,
    /// The last turn.
    pub turns: u32,
    /// How it ended, if it did.
    pub outcome: Option<Outcome>,
}

impl Summary {
    /// Summarises a log from its two ends, or from all of it if it is not one record to a line.
    pub fn read(path: &Path) -> Result<Self> {
        let log = match ends(path).ok().and_then(|ends| GameLog::parse(&ends, "").ok()) {
            Some(log) => log,
            None => GameLog::read(path, "")?,
        };
        let first: &Request = &log.frames[0].request;
        Ok(Self {
            mode: first.to_frame(&mut Default::default())?.mode(),
            snakes: first.board.snakes.iter().map(|snake| snake.name.clone()).collect(),
            turns: log.frames[log.frames.len() - 1].request.turn,
            outcome: log.outcome,
        })
    }
}

/// The first two lines of a file and the last two.
fn ends(path: &Path) -> Result<Vec<u8>> {
    let mut reader = BufReader::new(File::open(path)?.take(super::MAX_BODY_BYTES as u64));
    let mut lines = Vec::new();
    reader.read_until(b'\n', &mut lines)?;
    reader.read_until(b'\n', &mut lines)?;
    let mut file = reader.into_inner().into_inner();
    let mut tail = Vec::with_capacity(TAIL_BYTES as usize);
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut tail)?;
    let mut breaks =
        tail.trim_ascii_end().iter().enumerate().rev().filter(|&(_, &byte)| byte == b'\n');
    lines.extend(&tail[breaks.nth(1).context("the last lines are too long")?.0..]);
    Ok(lines)
}
