//! Errors, completion, hover, definitions and formatting, in the protocol's types.

use crate::documents::{Documents, Loaded};
use crate::places;
use lsp_types::*;
use sparrer_lang::{self as lang, Meaning, Sort, Span};
use std::sync::Arc;

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// A user's comment stays text, but for its backticks.
fn escaped(help: &str) -> String {
    let prose = |part: &str| {
        part.chars()
            .flat_map(|c| ("\\*_[]<>!#&".contains(c).then_some('\\')).into_iter().chain([c]))
            .collect()
    };
    let parts: Vec<&str> = help.split('`').collect();
    let each = |(at, part): (usize, &&str)| {
        if at % 2 == 1 && at + 1 < parts.len() { format!("`{part}`") } else { prose(part) }
    };
    parts.iter().enumerate().map(each).collect()
}

impl Documents {
    /// With the byte that is asked about.
    pub fn load_at(&self, place: &TextDocumentPositionParams) -> Result<(Loaded, usize), String> {
        let open = self.get(&place.text_document.uri)?;
        Ok((self.load_open(open), places::offset(&open.text, place.position)))
    }

    /// A closed document has none.
    pub fn errors(&self, uri: Uri) -> PublishDiagnosticsParams {
        let Ok(open) = self.get(&uri) else { return PublishDiagnosticsParams::new(uri, Vec::new(), None) };
        let loaded = self.load_open(open);
        let (source, analysis) = (&loaded.source, loaded.analysis());
        let errors: Vec<_> = match &loaded.obstacle {
            Some(error) => {
                error.located().map(|(file, error)| (file.unwrap_or(source.clone()), error)).collect()
            }
            None => analysis.errors.iter().map(|error| source.origin(error)).collect(),
        };
        let errors = errors.into_iter().map(|error| (error, DiagnosticSeverity::ERROR));
        let warnings =
            analysis.warnings.iter().map(|warning| (source.origin(warning), DiagnosticSeverity::WARNING));
        let all = errors.chain(warnings).map(|((file, error), severity)| {
            let related = error.labels.iter().filter_map(|(span, label)| {
                let location = Location::new(self.uri_of(&file)?, places::range(&file.text, *span));
                Some(DiagnosticRelatedInformation {
                    location,
                    message: if label.is_empty() { "here".into() } else { label.clone() },
                })
            });
            let mut message = sparrer_files::Error::in_no_file(error.clone()).in_short();
            let (span, related) = if Arc::ptr_eq(&file, source) {
                (error.span(), related.skip(1).collect())
            } else {
                // An error in another file stands at the line that names that file.
                let (line, _) = lang::line_and_column(&file.text, error.span().unwrap_or_default().start);
                message = format!("{}, line {line}: {message}", file.label());
                (source.mention_of(&file), related.collect())
            };
            Diagnostic {
                severity: Some(severity),
                source: Some("sparrer".into()),
                related_information: Some(related),
                ..Diagnostic::new_simple(places::range(&source.text, span.unwrap_or_default()), message)
            }
        });
        PublishDiagnosticsParams::new(uri, all.collect(), Some(open.version))
    }

    pub fn complete(&self, place: &TextDocumentPositionParams) -> Result<Option<CompletionResponse>, String> {
        let (loaded, at) = self.load_at(place)?;
        let (word, found) = loaded.analysis().complete(at);
        let range = places::range(&loaded.source.text, word);
        let items =
            found.into_iter().enumerate().map(|(rank, lang::Completion { label, meaning })| CompletionItem {
                kind: Some(match meaning.sort {
                    Sort::Keyword => CompletionItemKind::KEYWORD,
                    Sort::Variable => CompletionItemKind::VARIABLE,
                    Sort::Constant => CompletionItemKind::CONSTANT,
                    Sort::Property => CompletionItemKind::FIELD,
                    Sort::Function => CompletionItemKind::FUNCTION,
                    Sort::Method => CompletionItemKind::METHOD,
                    Sort::Type => CompletionItemKind::CLASS,
                }),
                documentation: Some(Documentation::MarkupContent(markdown(escaped(&meaning.help)))),
                sort_text: Some(format!("{rank:05}")),
                text_edit: Some(TextEdit::new(range, label.clone()).into()),
                ..CompletionItem::new_simple(label, meaning.form)
            });
        Ok(Some(items.collect::<Vec<_>>().into()))
    }

    pub fn hover(&self, place: &TextDocumentPositionParams) -> Result<Option<Hover>, String> {
        let (loaded, at) = self.load_at(place)?;
        let found = loaded.analysis().hover(at);
        Ok(found.map(|(span, Meaning { form, help, .. })| Hover {
            contents: HoverContents::Markup(markdown(format!(
                "```spar\n{}\n```\n{}",
                form.replace('`', "'"),
                escaped(&help)
            ))),
            range: Some(places::range(&loaded.source.text, span)),
        }))
    }

    pub fn definition(
        &self,
        place: &TextDocumentPositionParams,
    ) -> Result<Option<GotoDefinitionResponse>, String> {
        let (loaded, at) = self.load_at(place)?;
        let found = loaded.analysis().definition(at).map(|span| loaded.origin(span));
        Ok(found.and_then(|(file, span)| {
            Some(Location::new(self.uri_of(&file)?, places::range(&file.text, span)).into())
        }))
    }

    /// A text with a syntax error is left as it is, since editors format on every save.
    pub fn format(&self, uri: &Uri) -> Result<Option<Vec<TextEdit>>, String> {
        let text = &*self.get(uri)?.text;
        let whole = places::range(text, Span::new(0, text.len()));
        Ok(lang::formatted(text)
            .ok()
            .map(|new| (new != text).then(|| TextEdit::new(whole, new)).into_iter().collect()))
    }
}
