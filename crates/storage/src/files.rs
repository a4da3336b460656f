//! Reading within a limit, writing all or nothing, and keeping a folder to one process.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parlour_core::{Error, Result};
use tempfile::NamedTempFile;

use crate::decoding;

const UNFINISHED_PREFIX: &str = ".unfinished-";
const LOCK: &str = ".lock";

/// The bytes of a file, refused if there are more than `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::file("read", path, cause);
    let too_large = || Error::file("read", path, format_args!("it is over the limit of {limit} bytes"));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > limit {
        return Err(too_large());
    }
    // A pipe or a device has no size to trust.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The text of a file as people save it: see [`decoding::decode`].
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    read(path, limit).map(|bytes| decoding::decode(&bytes))
}

/// Replaces the file at `path`, or leaves it as it was. Creates its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    file.write_all(bytes.as_ref()).map_err(|cause| Error::file("write", path, cause))?;
    file.commit()
}

/// `path` with a `suffix` before a file's extensions: `games.pdn.gz` with `-deep` is `games-deep.pdn.gz`.
pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let uncompressed = name.len() - if name.to_ascii_lowercase().ends_with(".gz") { ".gz".len() } else { 0 };
    let dot = name[..uncompressed].rfind('.').filter(|_| !path.is_dir());
    let (stem, extensions) = name.split_at(dot.unwrap_or(uncompressed));
    path.with_file_name(format!("{stem}{suffix}{extensions}"))
}

/// Renames a file or a folder to the first free numbered name: `games.pdn.gz` becomes `games.1.pdn.gz`.
pub fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut numbered = (1_u64..).map(|number| suffixed(path, &format!(".{number}")));
    let free = numbered.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    rename(path, &free).map_err(|cause| Error::file("rename", path, cause)).map(|()| free)
}

/// Windows refuses while a reader or a virus scanner has either file open, so there it waits up to two seconds.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    for _ in (0..100).take_while(|_| cfg!(windows)) {
        match fs::rename(from, to) {
            Err(error)
                if matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)) =>
            {
                std::thread::sleep(Duration::from_millis(20));
            }
            done => return done,
        }
    }
    fs::rename(from, to)
}

/// A file under a temporary name, which vanishes unless it is committed.
pub struct PendingFile {
    writer: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl PendingFile {
    /// Starts the file that will be `path`. Creates its folder if need be.
    pub fn create(path: &Path) -> Result<Self> {
        let unwritable = |cause| Error::file("write", path, cause);
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(unwritable)?;
        // Opened as any new file is, since a temporary file's own mode would hide it from other users.
        let open = |name: &Path| {
            let file = File::options().write(true).create_new(true).open(name)?;
            // The lock tells `FolderLock` that the writer is alive. Some file systems have none.
            file.try_lock().ok();
            Ok(file)
        };
        let file = tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(folder, open);
        Ok(Self { writer: BufWriter::new(file.map_err(unwritable)?), path: path.to_owned() })
    }

    /// Puts the contents on the disk, and then gives the file its name.
    pub fn commit(self) -> Result<()> {
        let unwritable = |cause| Error::file("write", &self.path, cause);
        let mut file = self.writer.into_inner().map_err(|error| unwritable(error.into_error()))?;
        file.as_file().sync_all().map_err(unwritable)?;
        // The lock must last until the file has its name, except on Windows, where it would keep readers out.
        if cfg!(windows) {
            file.as_file().unlock().ok();
        }
        rename(file.path(), &self.path).map_err(unwritable)?;
        file.disable_cleanup(true);
        Ok(())
    }

    /// Commits the file, after [setting aside](set_aside) any that has its name. Returns that one's new path.
    pub fn commit_keeping_old(mut self) -> Result<Option<PathBuf>> {
        self.flush().map_err(|cause| Error::file("write", &self.path, cause))?;
        let kept = self.path.is_file().then(|| set_aside(&self.path)).transpose()?;
        self.commit().map(|()| kept)
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The sole right to write in a folder, until it is dropped or the process dies.
pub struct FolderLock {
    _held: File,
}

impl FolderLock {
    /// Creates `folder` if need be, locks it, and clears away what a killed process left half written.
    pub fn acquire(folder: &Path) -> Result<Self> {
        let unusable = |cause| Error::file("use the folder", folder, cause);
        fs::create_dir_all(folder).map_err(unusable)?;
        let file = File::options().write(true).create(true).truncate(false).open(folder.join(LOCK));
        let file = file.map_err(unusable)?;
        // `is_held` takes the lock for an instant, which must not turn a run away.
        let try_again = |_| {
            std::thread::sleep(Duration::from_millis(100));
            file.try_lock()
        };
        file.try_lock().or_else(try_again).map_err(|error| match error {
            TryLockError::WouldBlock => {
                Error::failure(format!("{} is in use by another parlour process", folder.display()))
            }
            TryLockError::Error(cause) => unusable(cause),
        })?;
        for entry in fs::read_dir(folder).map_err(unusable)?.flatten() {
            let is_abandoned = || File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED_PREFIX) && is_abandoned() {
                fs::remove_file(entry.path()).ok();
            }
        }
        Ok(Self { _held: file })
    }

    /// Whether a process holds the lock of `folder` now.
    pub fn is_held(folder: &Path) -> bool {
        let path = folder.join(LOCK);
        // Opening a pipe would wait for its writer.
        let is_plain = fs::symlink_metadata(&path).is_ok_and(|facts| facts.is_file());
        let is_locked = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        is_plain && File::open(&path).is_ok_and(is_locked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_while_a_reader_has_it_open() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("latest");
        write(&path, "old").unwrap();
        let reader = File::open(&path).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                std::thread::sleep(Duration::from_millis(100));
                assert_eq!(io::read_to_string(reader).unwrap(), "old");
            });
            write(&path, "new").unwrap();
        });
        assert_eq!(read(&path, 3).unwrap(), b"new");
    }

    #[test]
    fn a_lock_has_one_holder_and_clears_only_abandoned_files() {
        let folder = tempfile::tempdir().unwrap();
        let abandoned = folder.path().join(".unfinished-abandoned");
        fs::write(&abandoned, "half").unwrap();
        let in_progress = PendingFile::create(&folder.path().join("games.pdn")).unwrap();
        let lock = FolderLock::acquire(folder.path()).unwrap();
        assert!(FolderLock::acquire(folder.path()).err().unwrap().to_string().contains("in use"));
        assert!(!abandoned.exists());
        in_progress.commit().unwrap();
        drop(lock);
        FolderLock::acquire(folder.path()).unwrap();
    }
}
