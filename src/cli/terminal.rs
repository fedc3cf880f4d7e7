//! What the commands share: flags, progress bars and output.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use comfy_table::Table;
use goldtail::arena::Thinking;
use goldtail::io::{create_new, file_stem};
use goldtail::protocol::Fixture;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

/// Prints a line. Unlike `println!`, it returns an error when the reader has gone.
macro_rules! say {
    ($($text:tt)*) => {
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($text)*)))?
    };
}
pub(super) use say;

/// Prints a line on standard error. Unlike `eprintln!`, it carries on when the reader has gone.
macro_rules! note {
    ($($text:tt)*) => {
        drop(std::io::Write::write_all(&mut std::io::stderr(), (format!($($text)*) + "\n").as_bytes()))
    };
}
pub(super) use note;

/// Parses an enum by name, and lists the names in `--help`.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

#[derive(clap::Args)]
pub struct Limits {
    /// Milliseconds that a strategy may think for each move
    #[arg(long, value_name = "MS", value_parser = Thinking::parse_time)]
    think_ms: Option<Duration>,
    /// Positions that it may search for each move; without --think-ms, play repeats exactly
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl Limits {
    pub fn or_ms(&self, usual: u64) -> Thinking {
        Thinking { time: self.think_ms, nodes: self.nodes, ..Thinking::default() }
            .or(Thinking { time: Some(Duration::from_millis(usual)), ..Thinking::default() })
    }
}

/// A bar on a terminal's standard error, which clears itself when dropped.
pub fn progress(length: Option<u64>, unit: &str) -> ProgressBar {
    let template = match length {
        Some(_) => format!("{{bar:30}} {{pos}}/{{len}} {unit}, {{eta}} left  {{wide_msg}}"),
        None => format!("{{spinner}} {{pos}} {unit}  {{wide_msg}}"),
    };
    let style = ProgressStyle::with_template(&template).expect("the templates are valid");
    ProgressBar::new(length.unwrap_or(0)).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header).add_rows(rows);
    table.trim_fmt()
}

pub fn percent(share: impl Into<f64>) -> String {
    format!("{:.1}%", share.into() * 100.0)
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    say!("{}", serde_json::to_string_pretty(value)?);
    Ok(())
}

/// Writes a fixture under a new name, made from the log's and the turn.
pub fn save_fixture(folder: &Path, log: &Path, fixture: &Fixture) -> Result<PathBuf> {
    let name = log.file_name().unwrap_or_default().to_string_lossy();
    let name = Path::new(name.trim_end_matches(".gz")).file_stem().unwrap_or_default();
    let stem = format!("{}-turn-{}", file_stem(&name.to_string_lossy()), fixture.request.turn);
    let (mut file, path) = create_new(folder, &stem, "json")?;
    file.write_all(fixture.to_json().as_bytes())?;
    Ok(path)
}
