//! A checksum in a comment, by which a command tells a file of its own from one that a user has edited.

use sparrer_runtime::Digest;

const MARK: &str = "unless it has been edited. Checksum: ";

/// For a brain or a TOML file.
pub fn sealed(text: &str) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let text = format!("{text}{}", if text.ends_with('\n') { "" } else { line_break });
    format!("{text}# Sparrer writes this file anew, {MARK}{}{line_break}", checksum(&text))
}

pub fn sealed_page(page: &str) -> String {
    let (start, end) = page.split_at(page.rfind("</html>").unwrap_or(page.len()));
    format!(
        "{start}\n<!-- Sparrer writes this file anew, {MARK}{} -->\n{end}",
        checksum(&format!("{start}\n{end}"))
    )
}

pub fn is_sealed(text: &str) -> bool {
    text.rsplit_once(MARK).is_some_and(|(before, after)| {
        let (line, after) = after.split_once('\n').unwrap_or((after, ""));
        let before = &before[..before.rfind('\n').map_or(0, |end| end + 1)];
        line.trim_end().trim_end_matches(" -->") == checksum(&[before, after].concat())
    })
}

/// A stored page of the first release has no seal.
pub fn is_own_page(page: &str) -> bool {
    is_sealed(page)
        || (!page.contains(MARK) && page.contains(" · Sparrer</title>") && page.ends_with("</html>"))
}

/// Line breaks do not count, since tools change them unasked.
fn checksum(text: &str) -> String {
    Digest::of_text(&text.replace('\r', "")).to_string()
}
