//! Renames in a brain, in the files that it uses, and in the other brains of the editor's folders that use those.

use crate::documents::{Document, Documents, Loaded};
use crate::places;
use lsp_types::{PrepareRenameResponse, TextDocumentPositionParams, TextEdit, WorkspaceEdit};
use sparrer_files::{self as files, Source};
use sparrer_lang::{Analysis, Brain, Span, edited};
use std::path::PathBuf;
use std::sync::Arc;

/// Past so many files and folders, the rest are not looked through.
const MOST_ENTRIES: usize = 50_000;

/// The places to change, by file.
#[derive(Default)]
struct Edits(Vec<(Arc<Source>, Vec<Span>)>);

impl Edits {
    fn add(&mut self, loaded: &Loaded, at: usize, new: &str) -> Result<(), String> {
        if let Some(error) = &loaded.obstacle {
            return Err(error.in_short());
        }
        let places = Analysis::of(loaded.source.whole_text(), &loaded.roles).rename(at, new)?;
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

    /// Where one of them lies in this brain's whole text.
    fn place_in(&self, source: &Source) -> Option<usize> {
        self.0.iter().find_map(|(file, spans)| Some(source.start_of(file.path.as_ref()?)? + spans[0].start))
    }
}

impl Documents {
    pub fn prepare_rename(
        &self,
        place: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>, String> {
        let (loaded, at) = self.load_at(place)?;
        let name = Analysis::of(loaded.source.whole_text(), &loaded.roles).renamable(at)?;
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
        edits.add(&loaded, at, new)?;
        let others: Vec<Loaded> =
            self.brains().filter_map(|path| Some(self.load(self.open.read(&path).ok()?))).collect();
        let mut refusals = Vec::new();
        let mut pending: Vec<&Loaded> = others.iter().collect();
        // Each brain that joins in may bring another file with it.
        while let Some((index, at)) =
            pending.iter().enumerate().find_map(|(index, it)| Some((index, edits.place_in(&it.source)?)))
        {
            let other = pending.swap_remove(index);
            refusals.extend(edits.add(other, at, new).err().map(|why| (other, at, why)));
        }
        for (other, at, why) in refusals {
            if !self.is_unharmed_model(other, at, &edits, new) {
                return Err(format!("in {}: {why}", other.source.label()));
            }
        }
        let changes = edits.0.iter().filter_map(|(file, spans)| {
            let edits = spans.iter().map(|span| TextEdit::new(places::range(&file.text, *span), new.into()));
            Some((self.uri_of(file)?, edits.collect()))
        });
        Ok(Some(WorkspaceEdit::new(changes.collect())))
    }

    /// A brain names only the goals of its model, so any other name there can change without it.
    fn is_unharmed_model(&self, user: &Loaded, at: usize, edits: &Edits, new: &str) -> bool {
        let mut open = (*self.open).clone();
        for (file, spans) in &edits.0 {
            let text = edited(&file.text, spans.iter().map(|span| (*span, new.into()))).into();
            open.0.splice(
                ..0,
                self.uri_of(file).map(|uri| Document { uri, path: file.path.clone(), version: 0, text }),
            );
        }
        let is_named_there = Analysis::of(user.source.whole_text(), &user.roles).definition(at).is_some();
        let after = user.source.path.as_ref().and_then(|path| Arc::new(open).read(path).ok());
        let is_sound = |source: Arc<Source>| {
            source.link().is_ok() && Brain::load(source.whole_text(), &user.roles).is_ok()
        };
        !is_named_there && after.is_some_and(is_sound)
    }
}
