//! Bytes as text, and strangers' text made safe to show.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use std::borrow::Cow;
use std::path::Path;

/// The most characters of someone else's text that a message repeats.
const MOST_SHOWN: usize = 200;
/// Invisible, but it only joins emoji.
const JOINER: char = '\u{200d}';

/// Bytes as text. A byte-order mark is honoured, since Windows tools save files with one.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// `text` cut to a sane length, with control and invisible characters written as escapes.
///
/// ```
/// assert_eq!(goldtail::io::printable("Zoë's ❤️\x1b[2J\n"), r"Zoë's ❤️\u{1b}[2J\n");
/// assert_eq!(goldtail::io::printable("नमस्ते\u{202e}"), r"नमस्ते\u{202e}");
/// ```
pub fn printable(text: &str) -> String {
    escaped(&text.chars().take(MOST_SHOWN).collect::<String>())
}

/// A path as it is safe to print.
pub fn shown(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// Rust's own escaping would also take apart accents, and the vowels of many scripts.
fn escaped(text: &str) -> String {
    let invisible = GeneralCategoryGroup::Other.union(GeneralCategoryGroup::Separator);
    let categories = CodePointMapData::<GeneralCategory>::new();
    let mut shown = String::new();
    for character in text.chars() {
        if character != JOINER && invisible.contains(categories.get(character)) {
            shown.extend(character.escape_debug());
        } else {
            shown.push(character);
        }
    }
    shown
}
