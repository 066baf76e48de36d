//! A file that appears, whole, only when it is finished. On Linux it has no name until then, so a kill leaves nothing behind.

use super::folder::create_folder;
use super::io_error;
use crate::error::{Error, Result};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// What the name of a file begins with until it is renamed.
pub(super) const UNFINISHED: &str = ".sparrer-unfinished-";

pub struct AtomicFile {
    path: PathBuf,
    file: BufWriter<File>,
    /// `None` while it has no name.
    draft: Option<TempPath>,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<AtomicFile> {
        if path.is_dir() {
            return Err(Error::about(path, "cannot write it: it is a folder"));
        }
        create_folder(folder_of(path))?;
        let created = nameless::create(folder_of(path)).map(|file| (file, None)).or_else(|_| {
            // Opened in the usual way, so that it gets the usual permissions.
            draft(path, |name| File::create_new(name)).map(|(file, name)| (file, Some(name)))
        });
        let (file, draft) = created.map_err(|error| io_error(path, "write it", error))?;
        Ok(AtomicFile { path: path.into(), file: BufWriter::with_capacity(1 << 16, file), draft })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| io_error(&self.path, "write it", error))
    }

    pub fn finish(self) -> Result<()> {
        let finished = self.file.into_inner().map_err(io::Error::from).and_then(|file| {
            file.sync_data()?;
            let draft = match self.draft {
                Some(draft) => draft,
                None => draft(&self.path, |name| nameless::link(&file, name))?.1,
            };
            drop(file);
            draft.persist(&self.path).map_err(io::Error::from)
        });
        finished.map_err(|error| io_error(&self.path, "write it", error))
    }

    pub fn finish_with(mut self, text: &str) -> Result<()> {
        self.write(text.as_bytes())?;
        self.finish()
    }
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    AtomicFile::create(path)?.finish_with(text)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has a file made under a free name beside this path.
fn draft<T>(path: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(tempfile::Builder::new().prefix(UNFINISHED).make_in(folder_of(path), make)?.into_parts())
}

#[cfg(target_os = "linux")]
mod nameless {
    use super::{File, Path, io};
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// It fails where the file system has no such files, or where one could not be named later.
    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(0o666))?);
        std::fs::metadata(handle(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
