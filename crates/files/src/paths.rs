//! Names of files: what they say, where they lead, and how they are shown.

use std::path::{Path, PathBuf};

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Where a name that a file in this folder holds leads. That file may have been written on Windows.
pub fn beside(folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name);
    if name.contains('\\') && !path.exists() { folder.join(name.replace('\\', "/")) } else { path }
}

/// A name as pages and saved files show it. They are passed on, so an absolute path gives up its folders.
pub fn label(name: &str) -> &str {
    let path = Path::new(name);
    path.file_name().and_then(|file| file.to_str()).filter(|_| path.is_absolute()).unwrap_or(name)
}

/// `STEM`, `STEM-2`, `STEM-3` and so on, without end.
pub fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.into()].into_iter().chain((2..).map(move |number| format!("{stem}-{number}")))
}

/// Its words with dashes between, for a file's name.
pub fn dashed(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// From the root, with links and `..` followed. The file need not exist.
pub fn plain_path(path: &Path) -> PathBuf {
    soft_canonicalize::soft_canonicalize(path).unwrap_or(path.into())
}

pub fn is_same_path(one: &Path, other: &Path) -> bool {
    one == other || plain_path(one) == plain_path(other)
}
