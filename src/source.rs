//! A text that a user named, built in or on disk, with where it came from.

use crate::built_in::{self, Category};
use crate::error::{Error, Result};
use crate::files;
use sparrer_lang::{Brain, Diagnostic, Model, Role, Span, Wanted, limits, suggest};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// `None` for a built-in, and for text from the command line.
    pub path: Option<PathBuf>,
    /// Where the files that it names must come from. With `None` they may be anywhere.
    pub shelf: Option<Arc<dyn Shelf>>,
    /// Set when it is first loaded as a brain.
    linked: OnceLock<Linked>,
}

/// A brain's text, followed by a copy of each file that it uses.
#[derive(Debug)]
struct Linked {
    text: String,
    /// Each of those files, and where its copy starts.
    copies: Vec<(usize, Arc<Source>)>,
}

/// A closed set of files, such as those in one folder. What it opens is on the same shelf.
pub trait Shelf: std::fmt::Debug + Send + Sync {
    fn open(self: Arc<Self>, category: Category, name: &str, folder: &Path) -> Result<Arc<Source>>;
    /// Where a path leads on disk, unless that is off the shelf.
    fn locate(&self, path: &Path) -> Result<PathBuf>;
}

impl Source {
    pub fn named(name: &str, text: &str) -> Arc<Source> {
        Source::holding(name, text.into())
    }

    pub fn holding(name: &str, text: String) -> Arc<Source> {
        Arc::new(Source { name: name.into(), text, path: None, shelf: None, linked: OnceLock::new() })
    }

    /// A stored brain, which must hold a copy of all that it uses, and so can lead to no file.
    pub fn alone(name: &str, text: &str) -> Arc<Source> {
        let source = Source::named(name, text);
        source.linked.get_or_init(|| Linked { text: text.into(), copies: Vec::new() });
        source
    }

    pub fn on_shelf(name: &str, text: &str, path: Option<PathBuf>, shelf: Arc<dyn Shelf>) -> Arc<Source> {
        Arc::new(Source {
            name: name.into(),
            text: text.into(),
            path,
            shelf: Some(shelf),
            linked: OnceLock::new(),
        })
    }

    pub fn read(path: &Path) -> Result<Arc<Source>> {
        let text = files::read_text(path, limits::FILE_BYTES)?;
        Ok(Arc::new(Source {
            name: path.display().to_string(),
            text,
            path: Some(path.into()),
            shelf: None,
            linked: OnceLock::new(),
        }))
    }

    /// The built-in of this name, or else the file, which is looked for from `folder`.
    pub fn open(category: Category, name: &str, folder: &Path) -> Result<Arc<Source>> {
        if let Some(built_in) = built_in::of(category).find(|built_in| built_in.name == name) {
            return Ok(Source::named(name, built_in.text));
        }
        if let Some(text) = crate::custom::stock_file(category, name) {
            return Ok(Source::named(name, &text));
        }
        let path = folder.join(name);
        if path.is_dir() || path.try_exists().is_ok_and(|exists| !exists) {
            let error = Error::about(
                &path,
                format!("there is no such file, and no built-in {category} of this name"),
            );
            let known = || suggest(name, built_in::of(category).map(|built_in| built_in.name));
            return Err(error.help(crate::custom::how_to_get(name).unwrap_or_else(known)));
        }
        Source::read(&path)
    }

    /// Opens a built-in or a file that this text names.
    pub fn open_named(&self, category: Category, name: &str) -> Result<Arc<Source>> {
        match &self.shelf {
            Some(shelf) => shelf.clone().open(category, name, self.folder()),
            None => Source::open(category, name, self.folder()),
        }
    }

    /// Where a path that this text names leads.
    pub fn locate(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder().join(name);
        self.shelf.as_ref().map_or(Ok(path.clone()), |shelf| shelf.locate(&path))
    }

    /// The folder from which the files that it names are looked for.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Its name without folder or extension.
    pub fn stem(&self) -> String {
        let stem = self.path.as_deref().and_then(Path::file_stem);
        stem.map_or(self.name.clone(), |stem| stem.to_string_lossy().into())
    }

    pub fn check_has_holes(self: &Arc<Self>, brain: &Brain) -> Result<()> {
        let error = Diagnostic::new("this brain has nothing to evolve")
            .help("put `evolve(...)` around the parts to change");
        if brain.holes.is_empty() { Err(Error::within(self, error)) } else { Ok(()) }
    }

    pub fn load_brain(self: &Arc<Self>, roles: &[Arc<Role>]) -> Result<Brain> {
        self.link(false)?;
        Brain::load(self.whole_text(), roles)
            .map_err(|diagnostics| Error { source: Some(self.clone()), diagnostics })
    }

    /// For a brain that has been loaded, the text that needs no other file. It is what to store.
    pub fn whole_text(&self) -> &str {
        self.linked.get().map_or(&self.text, |linked| &linked.text)
    }

    fn link(self: &Arc<Self>, is_model: bool) -> Result<()> {
        if self.linked.get().is_some() {
            return Ok(());
        }
        let mut linked = Linked { text: self.text.clone(), copies: Vec::new() };
        while let Some(wanted) = Wanted::by(&linked.text) {
            let refuse = |error: Diagnostic| {
                let (file, error) = self.locate_among(&linked.copies, &error);
                Error::within(&file, error)
            };
            if is_model && wanted.is_model {
                return Err(refuse(Model::nested(wanted.at)));
            }
            let used = self.open_named(Category::Brain, &wanted.path).map_err(|error| {
                let cause = &error.diagnostics[0];
                let message = format!("cannot use `{}`: {}", wanted.path, cause.message);
                refuse(Diagnostic { help: cause.help.clone(), ..Diagnostic::at(wanted.at, message) })
            })?;
            if wanted.is_model {
                used.link(true)?;
            }
            let start = wanted.append(used.whole_text(), &mut linked.text);
            linked.copies.push((start.map_err(|error| Error::within(&used, error))?, used));
        }
        if !linked.copies.is_empty() {
            self.linked.get_or_init(|| linked);
        }
        Ok(())
    }

    /// The file that an error in the whole text lies in, and the error as it points into that file.
    pub fn origin(self: &Arc<Self>, error: &Diagnostic) -> (Arc<Source>, Diagnostic) {
        self.locate_among(self.linked.get().map_or(&[], |linked| &linked.copies), error)
    }

    fn locate_among(
        self: &Arc<Self>,
        copies: &[(usize, Arc<Source>)],
        error: &Diagnostic,
    ) -> (Arc<Source>, Diagnostic) {
        let copy = error.span().and_then(|span| copies.iter().rfind(|copy| copy.0 <= span.start));
        let (start, end) =
            copy.map_or((0, self.text.len()), |(start, file)| (*start, file.whole_text().len()));
        let labels = error.labels.iter().filter_map(|(span, label)| {
            let moved = Span::new(span.start.checked_sub(start)?, span.end - start);
            (moved.end <= end).then(|| (moved, label.clone()))
        });
        let error = Diagnostic { labels: labels.collect(), ..error.clone() };
        copy.map_or_else(|| (self.clone(), error.clone()), |(_, file)| file.origin(&error))
    }
}
