//! The files that have been opened under Analyse, each known by its contents. They outlast the server.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use parlour_core::Result;
use parlour_jobs::Context;
use parlour_storage::files;
use sha2::{Digest, Sha256};

use super::collection::{Collection, MAX_BYTES};
use super::notebook::Notebook;
use crate::server::game_folder::GameFolder;
use crate::server::workspace::{MAX_FILE_BYTES, plain_file};

const FOLDER: &str = ".parlour/analysis";
/// Memory has room for two of the largest files, and for this many of the smallest.
const MAX_OPEN: usize = 256;
/// The files of which the disk has a copy. Their notebooks stay for good, and are found again by the contents.
const MAX_COPIES: usize = 16;

pub(super) struct OpenFile {
    pub collection: Collection,
    pub notebook: Notebook,
}

pub(super) struct Shelf {
    copies: GameFolder,
    notebooks: GameFolder,
    open: Mutex<LruCache<String, Arc<OpenFile>>>,
}

impl Shelf {
    /// `root` is the server's folder.
    pub fn new(root: &Path) -> Self {
        Self {
            copies: GameFolder::new(root, FOLDER, ".games"),
            notebooks: GameFolder::new(root, FOLDER, ".json"),
            open: Mutex::new(LruCache::unbounded()),
        }
    }

    /// Opens a file, and returns its id.
    pub fn add(&self, contents: &[u8], context: &Context) -> Result<String> {
        let id: String = Sha256::digest(contents).iter().map(|byte| format!("{byte:02x}")).collect();
        if self.in_memory(&id).is_none() {
            self.read(&id, contents, context)?;
        }
        // Without the copy, the page sends the file again when it is needed.
        self.keep_copy(&id, contents).ok();
        Ok(id)
    }

    pub fn in_memory(&self, id: &str) -> Option<Arc<OpenFile>> {
        self.open.lock().get(id).cloned()
    }

    /// Opens a file again from its copy, if there is one.
    pub fn reopen(&self, id: &str, context: &Context) -> Result<Option<Arc<OpenFile>>> {
        let copy = self.copies.path(id).ok().filter(|path| plain_file(path).is_some());
        copy.map(|path| self.read(id, &files::read(&path, MAX_FILE_BYTES)?, context)).transpose()
    }

    fn read(&self, id: &str, contents: &[u8], context: &Context) -> Result<Arc<OpenFile>> {
        let collection = Collection::read(contents, context)?;
        let file = OpenFile { collection, notebook: Notebook::at(self.notebooks.path(id)) };
        let mut open = self.open.lock();
        let file = open.get_or_insert(id.into(), || Arc::new(file)).clone();
        let mut bytes: usize = open.iter().map(|(_, file)| file.collection.bytes).sum();
        while (open.len() > MAX_OPEN || bytes > 2 * MAX_BYTES)
            && let Some((_, dropped)) = open.pop_lru()
        {
            bytes -= dropped.collection.bytes;
        }
        Ok(file)
    }

    fn keep_copy(&self, id: &str, contents: &[u8]) -> Result<()> {
        files::write(&self.copies.path(id)?, contents)?;
        for oldest in self.copies.files().iter().skip(MAX_COPIES) {
            fs::remove_file(self.copies.path(&oldest.name)?).ok();
        }
        Ok(())
    }
}
