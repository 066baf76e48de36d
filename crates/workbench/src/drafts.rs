//! Work that has not been saved: what was typed into the page, and games under way. It lies in a hidden folder that only
//! its user can read, one file for each thing, so it outlasts the tab, the server and its port.

use super::root::Root;
use super::{Workbench, lock};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sparrer_files::{self as files, Result, io_error};
use sparrer_world::Digest;
use std::path::PathBuf;
use std::sync::Mutex;

const FOLDER: &str = ".sparrer-drafts";
const MOST_BYTES: usize = 16 << 20;

/// The drafts of one kind.
#[derive(Clone, Copy)]
pub struct Drafts<'a> {
    pub root: &'a Root,
    pub kind: &'static str,
}

impl Drafts<'_> {
    fn path(self, key: &str) -> Result<PathBuf> {
        self.root.resolve(format!("{FOLDER}/{}-{}.json", self.kind, Digest::of_text(key)))
    }

    fn read_file<T: DeserializeOwned>(self, path: PathBuf) -> Option<T> {
        serde_json::from_str(&files::read_text(&self.root.file(path).ok()?, MOST_BYTES).ok()?).ok()
    }

    pub fn read<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        self.read_file(self.path(key).ok()?)
    }

    /// One that cannot be read is passed over, and stays.
    pub fn read_all<T: DeserializeOwned>(self) -> Vec<T> {
        let names = self.root.resolve(FOLDER).and_then(|folder| files::names_in(&folder)).unwrap_or_default();
        let own = names.iter().filter(|name| name.starts_with(self.kind));
        own.filter_map(|name| self.read_file([FOLDER, name].iter().collect())).collect()
    }

    pub fn write(self, key: &str, draft: &impl Serialize) -> Result<()> {
        let folder = self.root.resolve(FOLDER)?;
        if !folder.exists() {
            let mut builder = std::fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            let made = builder.recursive(true).create(&folder);
            made.map_err(|error| io_error(FOLDER.as_ref(), "make this folder", error))?;
            files::write(&folder.join(".gitignore"), "*\n")?;
        }
        files::write(&self.path(key)?, &serde_json::to_string(draft).expect("a draft is JSON"))
    }

    pub fn remove(self, key: &str) -> Result<()> {
        let path = self.path(key)?;
        if path.exists() {
            std::fs::remove_file(&path).map_err(|error| io_error(&path, "remove it", error))?;
        }
        Ok(())
    }
}

/// Something that the page keeps. Only the page knows what it means.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    key: String,
    /// When it was made, in milliseconds by the browser's clock.
    at: u64,
    /// Null removes it.
    value: Value,
}

fn of_page(bench: &Workbench) -> Drafts<'_> {
    Drafts { root: &bench.root, kind: "page" }
}

pub fn list(bench: &Workbench, _: IgnoredAny) -> Result<Vec<Entry>> {
    Ok(of_page(bench).read_all())
}

/// An entry that comes late, from a tab that was cut off, does not replace a newer one.
pub fn keep(bench: &Workbench, entry: Entry) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (_turn, drafts) = (lock(&ONE_AT_A_TIME), of_page(bench));
    match drafts.read::<Entry>(&entry.key) {
        Some(kept) if kept.at > entry.at => Ok(()),
        _ if entry.value.is_null() => drafts.remove(&entry.key),
        _ => drafts.write(&entry.key, &entry),
    }
}
