//! An error that points at the source and says what to do. It is data, so each front end draws it its own way.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use itertools::Itertools;

/// A range of bytes in a source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn to(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub message: String,
    /// The first label is where the error is.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), labels: Vec::new(), help: None }
    }

    pub fn at(span: Span, message: impl Into<String>) -> Self {
        Self::new(message).label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|(span, _)| *span)
    }

    /// Draws the error for a terminal, with the lines that it points at.
    pub fn render(&self, path: &str, text: &str, colour: bool) -> String {
        self.render_from(1, path, text, colour)
    }

    /// The same, for a text that begins at this line of its file.
    pub fn render_from(&self, line: usize, path: &str, text: &str, colour: bool) -> String {
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.primary_title(&self.message));
        let text = with_plain_line_breaks(text);
        if !self.labels.is_empty() {
            let marks = self.labels.iter().enumerate().map(|(index, (span, label))| {
                let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(span.start..span.end).label((!label.is_empty()).then_some(label.as_str()))
            });
            group =
                group.element(Snippet::source(text.as_str()).line_start(line).path(path).annotations(marks));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

/// Turns each lone carriage return into a line feed. Byte positions stay as they are.
pub fn with_plain_line_breaks(text: &str) -> String {
    let is_lone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    text.char_indices().map(|(at, c)| if c == '\r' && is_lone(at) { '\n' } else { c }).collect()
}

/// Where a byte is, as an editor counts: from 1, in characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let text = with_plain_line_breaks(text);
    let before = &text[..offset];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// The known name that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 80;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let slips = |other: &str| {
        let other = other.to_ascii_lowercase();
        let is_part =
            name.len() > 2 && (other.starts_with(&name) || other.rsplit(['.', '_']).next() == Some(&name));
        let distance = strsim::osa_distance(&name, &other);
        // Two slips in five letters make another word, as `site` is of `title`.
        (is_part || distance <= (name.len() / 3).max(1)).then_some(distance)
    };
    let candidates = known.into_iter().filter(|other| other.len() <= LONGEST_NAME);
    candidates.filter_map(|other| Some((slips(other)?, other))).min_by_key(|pair| pair.0).map(|pair| pair.1)
}

/// The mend for an unknown name: the closest known one, or else the choices.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggest_among(name, &mut known.into_iter())
}

/// Compiled once, and not for each caller's iterator.
fn suggest_among(name: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    const MOST_LISTED: usize = 40;
    let known: Vec<&str> = known.unique().collect();
    match closest(name, known.iter().copied()) {
        Some(other) => format!("did you mean `{other}`?"),
        None if known.is_empty() => "there are none to choose from".into(),
        None if known.len() > MOST_LISTED => format!("choose from: {}, ...", known[..MOST_LISTED].join(", ")),
        None => format!("choose from: {}", known.join(", ")),
    }
}
