//! The folder in which a job keeps its work.

use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_storage::files::FolderLock;

use super::change::Change;
use super::manifest::{FORMAT, Manifest};
use super::older::OlderState;
use crate::Context;

/// The name of a folder's [`Manifest`].
pub const MANIFEST: &str = "manifest.json";

/// How one kind of job uses its folder.
pub struct Layout {
    /// Whether the job may replace a file of this name. It refuses a folder that has one and no manifest.
    pub writes: fn(&str) -> bool,
    /// Makes the error for a folder that is refused.
    pub refusal: fn(String) -> Error,
    /// For a job that once wrote no manifest.
    pub older: Option<OlderState>,
}

/// A locked folder that holds the work of one job with one set of inputs.
pub struct RunFolder {
    path: PathBuf,
    pub(super) manifest: Manifest,
    pub(super) refusal: fn(String) -> Error,
    _lock: FolderLock,
}

impl RunFolder {
    /// Takes a new folder, or one whose work has the same inputs as `manifest`. Any other is left as it is.
    pub fn open(path: &Path, layout: &Layout, manifest: Manifest, context: &Context) -> Result<Self> {
        // Before locking, so that a stranger's folder gains no file.
        layout.check_owner(path, &manifest.job)?;
        let _lock = FolderLock::acquire(path)?;
        let stored = layout.check_owner(path, &manifest.job)?;
        let mut folder = Self { path: path.to_owned(), manifest, refusal: layout.refusal, _lock };
        if let Some(stored) = stored.as_ref().filter(|stored| stored.format == FORMAT) {
            folder.refuse(folder.manifest.change_from(stored, context)?)?;
            folder.manifest = stored.clone();
            return Ok(folder);
        }
        let state = layout.older.as_ref().filter(|older| path.join(older.file).exists());
        if let (None, Some(state)) = (&stored, state) {
            folder.refuse(folder.manifest.change_since(&path.join(state.file), context)?)?;
        }
        let described = state.map(|state| state.manifest(path)).transpose()?;
        for older in stored.iter().chain(&described) {
            folder.refuse(folder.manifest.change_from(older, context)?)?;
            folder.manifest.succeed(older);
        }
        folder.manifest.write(&path.join(MANIFEST), context)?;
        Ok(folder)
    }

    /// The manifest in the folder at `path`, if it has one. Reading it needs no lock.
    pub fn manifest_in(path: &Path) -> Result<Option<Manifest>> {
        Manifest::read(&path.join(MANIFEST))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The manifest of its work, as it was stored.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The error for a `change`, if there is one.
    pub fn refuse(&self, change: Option<Change>) -> Result<()> {
        let Some(change) = change else { return Ok(()) };
        let (job, path, remedy) = (&self.manifest.job, self.path.display(), change.remedy());
        let error =
            (self.refusal)(format!("the {job} in {path} was {change}; {remedy}, or choose another folder"));
        Err(match &change {
            Change::Setting { key, .. } => error.about(key),
            _ => error,
        })
    }
}

impl Layout {
    /// Refuses a folder that holds anything but a `job`'s work, and returns its manifest if it has one.
    pub fn check_owner(&self, folder: &Path, job: &str) -> Result<Option<Manifest>> {
        let refuse = |what: String| {
            Err((self.refusal)(format!("{} holds {what}; choose another folder", folder.display())))
        };
        let mut names = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let is_in_the_way = |name: &str| !name.starts_with('.') && (self.writes)(name);
        let in_the_way = names.find(|name| is_in_the_way(&name.to_string_lossy()));
        let has_older_state = self.older.as_ref().is_some_and(|older| folder.join(older.file).exists());
        match (RunFolder::manifest_in(folder)?, in_the_way) {
            (Some(stored), _) if stored.job != job => refuse(format!("other work ({})", stored.job)),
            (None, Some(name)) if !has_older_state => {
                refuse(format!("files that no {job} made, such as {}", name.display()))
            }
            (stored, _) => Ok(stored),
        }
    }
}
