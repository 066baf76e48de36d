//! The texts that the editor has open. Where one brain uses another, an unsaved text counts in the place of its file.

use crate::places;
use lsp_types::{DidChangeTextDocumentParams, Uri};
use sparrer_files::library::Category;
use sparrer_files::{self as files, FileScope, Result, Source};
use sparrer_lang::{Analysis, Diagnostic, Role, Span};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Document {
    pub uri: Uri,
    pub path: Option<PathBuf>,
    pub version: i32,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Default)]
pub struct Open(pub Vec<Document>);

impl Open {
    pub fn at(&self, path: &Path) -> Option<&Document> {
        self.0.iter().find(|open| open.path.as_deref().is_some_and(|own| files::is_same_path(own, path)))
    }

    pub fn read(self: &Arc<Self>, path: &Path) -> Result<Arc<Source>> {
        let text = self
            .at(path)
            .map_or_else(|| Source::read(path).map(|it| it.text.clone()), |open| Ok(open.text.to_string()))?;
        Ok(Source::in_scope(&path.display().to_string(), &text, Some(path.into()), self.clone()))
    }
}

impl FileScope for Open {
    fn open(self: Arc<Self>, category: Category, name: &str, folder: &Path) -> Result<Arc<Source>> {
        let path = files::beside(folder, name);
        let found = Source::open(category, name, folder);
        match &found {
            Ok(built_in) if built_in.path.is_none() => found,
            Err(_) if self.at(&path).is_none() => found,
            _ => self.read(&path),
        }
    }

    fn locate(&self, path: &Path) -> Result<PathBuf> {
        Ok(path.into())
    }
}

pub struct Documents {
    pub open: Arc<Open>,
    pub folders: Vec<PathBuf>,
    roles: Vec<Arc<Role>>,
    /// Copies of built-in brains, for an editor to show. They go when the server does.
    built_ins: OnceCell<Option<tempfile::TempDir>>,
}

/// A document with all that it takes to ask about it.
pub struct Loaded {
    pub source: Arc<Source>,
    pub roles: Vec<Arc<Role>>,
    /// What kept a file that it uses, or its role's table, from being read.
    pub obstacle: Option<files::Error>,
}

impl Loaded {
    pub fn analysis(&self) -> Analysis<'_> {
        Analysis::of(self.source.whole_text(), &self.roles)
    }

    /// The file in which a part of the whole text lies, and its place there.
    pub fn origin(&self, span: Span) -> (Arc<Source>, Span) {
        let (file, moved) = self.source.origin(&Diagnostic::at(span, ""));
        (file, moved.span().unwrap_or_default())
    }
}

impl Documents {
    pub fn new(roles: Vec<Arc<Role>>, folders: Vec<PathBuf>) -> Documents {
        Documents { open: Arc::default(), folders, roles, built_ins: OnceCell::new() }
    }

    pub fn all(&self) -> Vec<Uri> {
        self.open.0.iter().map(|open| open.uri.clone()).collect()
    }

    pub fn get(&self, uri: &Uri) -> Result<&Document, String> {
        self.open
            .0
            .iter()
            .find(|open| open.uri == *uri)
            .ok_or_else(|| format!("{} is not open", uri.as_str()))
    }

    /// `None` closes it. Gives it, and the others that use it.
    pub fn put(&mut self, uri: Uri, new: Option<(i32, String)>) -> Vec<Uri> {
        let (open, path) = (&mut Arc::make_mut(&mut self.open).0, places::path(&uri));
        open.retain(|other| other.uri != uri);
        open.extend(new.map(|(version, text)| Document {
            uri: uri.clone(),
            path: path.clone(),
            version,
            text: text.into(),
        }));
        let is_user = |other: &&Document| {
            let loaded = self.load_open(other);
            loaded.obstacle.is_some()
                || path.as_ref().is_some_and(|path| !loaded.source.starts_of(path).is_empty())
        };
        let users = self.open.0.iter().filter(|other| other.uri != uri).filter(is_user);
        [uri.clone()].into_iter().chain(users.map(|user| user.uri.clone())).collect()
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) -> Vec<Uri> {
        let mut text = self.get(&text_document.uri).map(|open| open.text.to_string()).unwrap_or_default();
        for change in content_changes {
            let [start, end] = change
                .range
                .map_or([0, text.len()], |it| [it.start, it.end].map(|at| places::offset(&text, at)));
            text.replace_range(start..end.max(start), &change.text);
        }
        self.put(text_document.uri, Some((text_document.version, text)))
    }

    pub fn load_open(&self, Document { uri, path, text, .. }: &Document) -> Loaded {
        let name = path.as_ref().map_or(uri.as_str().into(), |path| path.display().to_string());
        self.load(Source::in_scope(&name, text, path.clone(), self.open.clone()))
    }

    pub fn load(&self, source: Arc<Source>) -> Loaded {
        let (roles, linked) = (source.roles_beside(self.roles.clone()), source.link());
        match roles {
            Ok(roles) => Loaded { source, roles, obstacle: linked.err() },
            Err(error) => Loaded { source, roles: self.roles.clone(), obstacle: Some(error) },
        }
    }

    /// An open file keeps the address that the editor gave it.
    pub fn uri_of(&self, file: &Source) -> Option<Uri> {
        if let Some(path) = &file.path {
            return self
                .open
                .at(path)
                .map(|open| open.uri.clone())
                .or_else(|| places::uri(&files::plain_path(path)));
        }
        if let Some(unsaved) = self.open.0.iter().find(|open| open.uri.as_str() == file.name) {
            return Some(unsaved.uri.clone());
        }
        let folder = self
            .built_ins
            .get_or_init(|| tempfile::TempDir::with_prefix("sparrer-built-in-").ok())
            .as_ref()?;
        let path = folder.path().join(format!("{}.spar", files::dashed(&file.name)));
        if !path.exists() {
            files::write(&path, &file.text).ok()?;
            // An edit here would be lost, and would change nothing.
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(&path, permissions).ok()?;
        }
        places::uri(&path)
    }
}
