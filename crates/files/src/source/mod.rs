//! A text that a user named, built in or on disk, with where it came from.

mod brain;
mod role;
pub mod typography;

use crate::library::{self, Category};
use crate::{Error, Result, json_cause};

use brain::Linked;
use serde::de::DeserializeOwned;
use sparrer_lang::{Diagnostic, Span, limits, suggest, with_plain_line_breaks};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// `None` for a built-in, and for text from the command line.
    pub path: Option<PathBuf>,
    /// Where the files that it names must come from. With `None` they may be anywhere.
    pub scope: Option<Arc<dyn FileScope>>,
    /// More than 1 for an excerpt.
    pub first_line: usize,
    /// Set when it is first loaded as a brain.
    linked: OnceLock<Linked>,
}

/// A closed set of files, such as those in one folder. What it opens is in the same scope.
pub trait FileScope: std::fmt::Debug + Send + Sync {
    fn open(self: Arc<Self>, category: Category, name: &str, folder: &Path) -> Result<Arc<Source>>;
    /// Where a path leads on disk, unless that is outside the scope.
    fn locate(&self, path: &Path) -> Result<PathBuf>;
    /// Whether its scenarios may run the code of a user's own that this names: a world, or a policy.
    fn may_run(&self, _code: &str) -> bool {
        false
    }
}

impl Source {
    fn new(name: &str, text: String) -> Source {
        Source { name: name.into(), text, path: None, scope: None, first_line: 1, linked: OnceLock::new() }
    }

    pub fn named(name: &str, text: &str) -> Arc<Source> {
        Arc::new(Source::new(name, text.into()))
    }

    /// A part of a file that is too large to keep, for an error to point into.
    pub fn excerpt(path: &Path, first_line: usize, text: &str) -> Arc<Source> {
        Arc::new(Source { first_line, ..Source::new(&path.display().to_string(), text.into()) })
    }

    pub fn in_scope(name: &str, text: &str, path: Option<PathBuf>, scope: Arc<dyn FileScope>) -> Arc<Source> {
        Arc::new(Source { path, scope: Some(scope), ..Source::new(name, text.into()) })
    }

    pub fn read(path: &Path) -> Result<Arc<Source>> {
        let text = crate::read_text(path, limits::FILE_BYTES)?;
        Ok(Arc::new(Source { path: Some(path.into()), ..Source::new(&path.display().to_string(), text) }))
    }

    /// The built-in of this name, or else the file, which is looked for from `folder`.
    pub fn open(category: Category, name: &str, folder: &Path) -> Result<Arc<Source>> {
        if let Some(built_in) = library::of(category).find(|built_in| built_in.name == name) {
            return Ok(Source::named(name, built_in.text));
        }
        if let Some(text) = library::LIBRARY.get().and_then(|library| (library.made)(category, name)) {
            return Ok(Source::named(name, &text));
        }
        let path = crate::beside(folder, name);
        if path.is_dir() || path.try_exists().is_ok_and(|exists| !exists) {
            let error = Error::about(
                &path,
                format!("there is no such file, and no built-in {category} of this name"),
            );
            return Err(error.help(what_was_meant(category, name, folder)));
        }
        let extension = crate::extension(&path);
        if extension != category.extension()
            && Category::ALL.iter().any(|other| other.extension() == extension)
        {
            let message = format!("the {category} belongs here, which is a .{} file", category.extension());
            return Err(Error::about(&path, message).help("`sparrer COMMAND --help` shows what goes where"));
        }
        Source::read(&path)
    }

    /// About this text as a whole.
    pub fn error(self: &Arc<Self>, message: impl Into<String>) -> Error {
        Error::within(self, Diagnostic::new(message))
    }

    /// Opens a built-in or a file that this text names.
    pub fn open_named(&self, category: Category, name: &str) -> Result<Arc<Source>> {
        match &self.scope {
            Some(scope) => scope.clone().open(category, name, self.folder()),
            None => Source::open(category, name, self.folder()),
        }
    }

    /// Where a path that this text names leads.
    pub fn locate(&self, name: &str) -> Result<PathBuf> {
        let path = crate::beside(self.folder(), name);
        self.scope.as_ref().map_or(Ok(path.clone()), |scope| scope.locate(&path))
    }

    /// The folder from which the files that it names are looked for.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Its name, for a page or a saved file.
    pub fn label(&self) -> &str {
        crate::label(&self.name)
    }

    /// Its name without folder or extension.
    pub fn stem(&self) -> String {
        let stem = self.path.as_deref().and_then(Path::file_stem);
        stem.map_or(self.name.clone(), |stem| stem.to_string_lossy().into())
    }

    /// An error points at its place in the text.
    pub fn read_json<T: DeserializeOwned>(self: &Arc<Self>, refusal: &str) -> Result<T> {
        let text = with_plain_line_breaks(&self.text);
        serde_json::from_str(&text).map_err(|error| {
            let line_start: usize =
                text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = self.text.floor_char_boundary(line_start + error.column().saturating_sub(1));
            let message = format!("{refusal}: {}", json_cause(&error));
            let help = typography::mend(&self.text, at);
            Error::within(self, Diagnostic { help, ..Diagnostic::at(Span::new(at, at), message) })
        })
    }
}

/// The help for a name that leads nowhere.
fn what_was_meant(category: Category, name: &str, folder: &Path) -> String {
    let file = format!("{name}.{}", category.extension());
    if crate::beside(folder, &file).is_file() {
        return format!("did you mean `{file}`?");
    }
    let known = suggest(name, library::of(category).map(|built_in| built_in.name));
    match library::all().find(|built_in| built_in.name == name) {
        Some(other) => format!("`{name}` is a built-in {}; {known}", other.category),
        None => library::LIBRARY.get().and_then(|library| (library.elsewhere)(name)).unwrap_or(known),
    }
}
