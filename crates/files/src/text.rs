//! Users' text in the files that we write, where it must stay text.

/// A brain's text with comments above it, in its own kind of line break.
pub fn under_comments(comments: impl IntoIterator<Item = String>, text: &str) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let comment = |line: String| {
        format!(
            "# {}{line_break}",
            line.replace(['\r', '\n', '\u{85}', '\u{2028}', '\u{2029}'], " ").trim_end()
        )
    };
    comments.into_iter().map(comment).collect::<String>() + line_break + text
}

/// One line of CSV. Text that a spreadsheet would run as a formula is marked as text.
pub fn csv_line<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> Vec<u8> {
    let as_text = |cell: T| {
        let cell = cell.as_ref();
        let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
        if is_formula { format!("'{cell}") } else { cell.into() }
    };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(as_text)).expect("memory takes any write");
    writer.into_inner().expect("memory takes any write")
}
