//! Renames in a brain, in the files that it uses, and in the other brains of the editor's folders that use those.

use crate::documents::{Documents, Loaded};
use crate::places;
use lsp_types::{PrepareRenameResponse, TextDocumentPositionParams, TextEdit, WorkspaceEdit};
use sparrer_files::{self as files, Source};
use sparrer_lang::Span;
use std::path::PathBuf;
use std::sync::Arc;

/// Past so many files and folders, the rest are not looked through.
const MOST_ENTRIES: usize = 50_000;

/// The places to change, by file.
#[derive(Default)]
struct Edits(Vec<(Arc<Source>, Vec<Span>)>);

impl Edits {
    /// The places are in this brain's whole text.
    fn add(&mut self, loaded: &Loaded, places: Vec<Span>) -> Result<(), String> {
        let places: Vec<_> = places.into_iter().map(|place| loaded.origin(place)).collect();
        if let Some((file, _)) =
            places.iter().find(|it| it.0.path.is_none() && !Arc::ptr_eq(&it.0, &loaded.source))
        {
            return Err(format!(
                "this name belongs to the built-in `{0}`; copy that with `sparrer new {0}`",
                file.name
            ));
        }
        for (file, span) in places {
            let is_same = |known: &Source| {
                known
                    .path
                    .as_ref()
                    .zip(file.path.as_ref())
                    .map_or(known.name == file.name, |(a, b)| files::is_same_path(a, b))
            };
            match self.0.iter_mut().find(|known| is_same(&known.0)) {
                Some((_, spans)) => spans.extend((!spans.contains(&span)).then_some(span)),
                None => self.0.push((file, vec![span])),
            }
        }
        Ok(())
    }

    /// Where they start in this brain's whole text.
    fn starts_in(&self, source: &Source) -> Vec<usize> {
        let files =
            self.0.iter().filter_map(|(file, spans)| Some((source.starts_of(file.path.as_ref()?), spans)));
        files
            .flat_map(|(copies, spans)| {
                copies.into_iter().flat_map(|copy| spans.iter().map(move |span| copy + span.start))
            })
            .collect()
    }

    fn count(&self) -> usize {
        self.0.iter().map(|(_, spans)| spans.len()).sum()
    }
}

impl Documents {
    pub fn prepare_rename(
        &self,
        place: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>, String> {
        let (loaded, at) = self.load_at(place)?;
        let name = loaded.analysis().renamable(at)?;
        Ok(Some(PrepareRenameResponse::Range(places::range(&loaded.source.text, name))))
    }

    fn brains(&self) -> impl Iterator<Item = PathBuf> {
        let is_shown = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || ["target", "node_modules"].contains(&&*name))
        };
        let entries = self
            .folders
            .iter()
            .flat_map(move |folder| walkdir::WalkDir::new(folder).into_iter().filter_entry(is_shown));
        let saved = entries
            .take(MOST_ENTRIES)
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .filter(|path| files::extension(path) == "spar");
        self.open.0.iter().filter_map(|open| open.path.clone()).chain(saved)
    }

    pub fn rename(
        &self,
        place: &TextDocumentPositionParams,
        new: &str,
    ) -> Result<Option<WorkspaceEdit>, String> {
        let ((loaded, at), mut edits) = (self.load_at(place)?, Edits::default());
        edits.add(&loaded, loaded.analysis().rename(at, new)?)?;
        let others: Vec<Loaded> =
            self.brains().filter_map(|path| Some(self.load(self.open.read(&path).ok()?))).collect();
        // Each brain that joins in may bring another file with it.
        let mut followed = 0;
        while std::mem::replace(&mut followed, edits.count()) < edits.count() {
            for other in &others {
                let starts = edits.starts_in(&other.source);
                let places = if starts.is_empty() {
                    Ok(Vec::new())
                } else {
                    other.analysis().follow_rename(&starts, new)
                };
                places
                    .and_then(|places| edits.add(other, places))
                    .map_err(|why| format!("in {}: {why}", other.source.label()))?;
            }
        }
        let changes = edits.0.iter().filter_map(|(file, spans)| {
            let edits = spans.iter().map(|span| TextEdit::new(places::range(&file.text, *span), new.into()));
            Some((self.uri_of(file)?, edits.collect()))
        });
        Ok(Some(WorkspaceEdit::new(changes.collect())))
    }
}
