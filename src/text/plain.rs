//! Making other people's text harmless on a line of a reply, in a terminal and as a file name.

use std::borrow::Cow;

/// File systems allow 255 bytes; the rest is room for a suffix that makes the name free.
const FILE_NAME_BYTES: usize = 200;

const EXTENSION_BYTES: usize = 16;

const QUOTED_BYTES: usize = 120;

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Whether `c` acts on its display instead of being shown: controls, separators, bidi overrides.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line: each line break, tab, control character and bidi override is a space.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if text.contains(is_unprintable) {
        text.replace("\r\n", " ")
            .replace(is_unprintable, " ")
            .into()
    } else {
        text.into()
    }
}

/// Like [`one_line`], but tabs stay, and each kind of line break is `\n`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unwanted = |c| is_unprintable(c) && !matches!(c, '\n' | '\t');
    if !text.contains(unwanted) {
        return text.into();
    }
    let harmless = |c| match c {
        c if is_line_break(c) => '\n',
        c if unwanted(c) => ' ',
        c => c,
    };
    text.replace("\r\n", "\n").chars().map(harmless).collect()
}

/// `text` in quotes, for a message: on one line, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let (start, rest) = text.split_at(text.floor_char_boundary(QUOTED_BYTES));
    format!(
        "\"{}{}\"",
        one_line(start),
        if rest.is_empty() { "" } else { "…" }
    )
}

/// Names between commas. One that has a comma itself is put in quotes.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let entry = |name: &str| {
        if name.contains(',') {
            format!("\"{name}\"")
        } else {
            name.to_owned()
        }
    };
    let entries: Vec<_> = names.into_iter().map(|name| entry(name.as_ref())).collect();
    entries.join(", ")
}

/// `name` as one path component that is safe on Linux, macOS and Windows, with its extension.
pub fn file_name(name: &str) -> String {
    let unsafe_char = |c| is_unprintable(c) || r#"<>:"|?*"#.contains(c);
    let padding = |c: char| c == '.' || c.is_whitespace();
    let last = name.rsplit(['/', '\\']).find(|part| !part.is_empty());
    let name = last.unwrap_or_default().replace(unsafe_char, "_");
    let name = name.trim_end_matches(padding);

    let dot = name.rfind('.');
    let dot = dot.filter(|dot| name.len() - dot <= EXTENSION_BYTES);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    // A leading dot would hide the file, and a leading dash would make it an option.
    let stem = stem.trim_start_matches(|c| padding(c) || c == '-');
    let (stem, _) = stem.split_at(stem.floor_char_boundary(FILE_NAME_BYTES - extension.len()));
    match stem.trim_end_matches(padding) {
        "" => format!("file{extension}"),
        stem if is_windows_device(stem) => format!("_{stem}{extension}"),
        stem => format!("{stem}{extension}"),
    }
}

fn is_windows_device(stem: &str) -> bool {
    let first = stem.split('.').next().unwrap_or_default();
    let first = first.trim_end().to_ascii_uppercase();
    match first.strip_prefix("COM").or(first.strip_prefix("LPT")) {
        Some(number) => number.parse::<char>().is_ok_and(char::is_numeric),
        None => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&first.as_str()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fold;

    const HOSTILE: &str = "a\r\nb\u{2028}c\td\u{1b}[2J\u{202e}e\u{85}f";

    #[test]
    fn one_line_leaves_no_break_or_control() {
        assert_eq!(one_line(HOSTILE), "a b c d [2J e f");
    }

    #[test]
    fn printable_keeps_lines_and_tabs() {
        assert_eq!(printable(HOSTILE), "a\nb\nc\td [2J e\nf");
    }

    #[test]
    fn a_printed_name_still_matches() {
        for c in '\0'..'\u{2100}' {
            let name = format!("\u{3a3}a\u{3a3}{c}\u{301}B{c}");
            assert_eq!(fold(&one_line(&name)), fold(&name), "{c:?}");
        }
    }

    #[test]
    fn file_names_are_one_safe_component() {
        for (name, safe) in [
            ("crash report.tar.gz", "crash report.tar.gz"),
            ("../../etc/passwd", "passwd"),
            ("C:\\logs\\a:b?.txt. ", "a_b_.txt"),
            ("..", "file"),
            (".env", "file.env"),
            ("--force", "force"),
            ("nul.tar.gz", "_nul.tar.gz"),
            ("Com1", "_Com1"),
            ("a\u{202e}fdp.exe", "a_fdp.exe"),
        ] {
            assert_eq!(file_name(name), safe);
        }
        let long = file_name(&format!("{}.pdf", "緊".repeat(300)));
        assert!(long.len() <= FILE_NAME_BYTES && long.ends_with("緊.pdf"));
    }
}
