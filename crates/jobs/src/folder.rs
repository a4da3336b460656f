//! The folder in which a job keeps its work.

use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_storage::files::FolderLock;

use crate::{Change, Manifest};

const MANIFEST: &str = "manifest.json";

/// How one kind of job uses its folder.
pub struct Layout {
    /// The file that says whose work the folder holds, even where there is no manifest.
    pub state: &'static str,
    /// Whether the job may replace a file of this name. It refuses a new folder that has one.
    pub writes: fn(&str) -> bool,
    /// Makes the error for a folder that is refused.
    pub refusal: fn(String) -> Error,
}

/// A locked folder that holds the work of one job with one set of inputs.
pub struct RunFolder {
    path: PathBuf,
    manifest: Manifest,
    has_older_agents: bool,
    _lock: FolderLock,
}

impl RunFolder {
    /// Takes a new folder, or one whose work has the same inputs as `manifest`. Any other is left as it is.
    /// `describe` reads the inputs that the layout's state file records.
    pub fn open(
        path: &Path,
        layout: &Layout,
        manifest: &Manifest,
        describe: impl FnOnce(&Path) -> Result<Manifest>,
    ) -> Result<Self> {
        // Before locking, so that a stranger's folder gains no file.
        layout.check_owner(path, &manifest.job)?;
        let _lock = FolderLock::acquire(path)?;
        let (kept, state) = (layout.check_owner(path, &manifest.job)?, path.join(layout.state));
        let fresh = if state.exists() { 0 } else { manifest.agents_version };
        let agents_version = kept.as_ref().map_or(fresh, |kept| kept.agents_version);
        let has_older_agents = agents_version != manifest.agents_version;
        let mut folder = Self { path: path.to_owned(), manifest: manifest.clone(), has_older_agents, _lock };
        folder.manifest.agents_version = agents_version;
        let refuse = |change: Option<Change>| {
            let Some(change) = change else { return Ok(()) };
            let (path, job) = (path.display(), &manifest.job);
            let error = (layout.refusal)(format!(
                "the {job} in {path} was {change}; undo that, or choose another folder"
            ));
            Err(if let Change::Setting(name, ..) = &change { error.about(name) } else { error })
        };
        refuse(kept.as_ref().map_or_else(|| manifest.change_since(&state), |kept| kept.change(manifest)))?;
        if state.exists() {
            refuse(describe(&state)?.change(manifest))?;
        }
        if kept.is_none() {
            folder.manifest.write(&path.join(MANIFEST))?;
        }
        Ok(folder)
    }

    /// Whether its work was begun by a release whose built-in agents played differently.
    pub fn has_older_agents(&self) -> bool {
        self.has_older_agents
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        self.manifest.forget_logs(&self.path.join(MANIFEST)).ok();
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
        match (Manifest::read(&folder.join(MANIFEST))?, in_the_way) {
            (Some(kept), _) if kept.job != job => refuse(format!("other work ({})", kept.job)),
            (None, Some(name)) if !folder.join(self.state).exists() => {
                refuse(format!("files that no {job} made, such as {}", name.display()))
            }
            (kept, _) => Ok(kept),
        }
    }
}
