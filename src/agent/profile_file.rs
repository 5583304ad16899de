//! A profile with its file's bytes, whose hash names it wherever a path would mean nothing.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use sha2::{Digest, Sha256};

use super::profile::{Profile, ProfileError};
use crate::text::excerpt;

/// An id is the start of the file's SHA-256, in hexadecimal.
const ID_BYTES: usize = 10;
/// Far more than any profile has.
const MOST_BYTES: u64 = 16 << 20;

/// Those that were read, so that all who use one share its memory.
static IN_USE: Mutex<Vec<Weak<ProfileFile>>> = Mutex::new(Vec::new());

/// Finds the profile that follows an `@`, or says why it cannot.
pub type ProfileFinder<'a> = &'a dyn Fn(&str) -> Result<Arc<ProfileFile>, String>;

pub struct ProfileFile {
    pub profile: Arc<Profile>,
    /// The id and the bytes. Most profiles that a lesson makes never need them.
    written: OnceLock<(String, Vec<u8>)>,
}

impl ProfileFile {
    pub fn of(profile: Arc<Profile>) -> Arc<ProfileFile> {
        Arc::new(ProfileFile { profile, written: OnceLock::new() })
    }

    pub fn read(bytes: Vec<u8>) -> Result<Arc<ProfileFile>, ProfileError> {
        let (id, bytes) = with_id(bytes);
        if let Some(file) = ProfileFile::in_use(&id).filter(|file| file.bytes() == bytes) {
            return Ok(file);
        }
        let file = Arc::new(ProfileFile { profile: Arc::new(Profile::read(&bytes)?), written: (id, bytes).into() });
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|file| file.strong_count() > 0);
        in_use.push(Arc::downgrade(&file));
        Ok(file)
    }

    /// The profile with this id, if it was read and is still in memory.
    pub fn in_use(id: &str) -> Option<Arc<ProfileFile>> {
        let in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.iter().filter_map(Weak::upgrade).find(|file| file.id() == id)
    }

    /// Reads the file `name` in `folder`. An id, as a manifest has, stands for the `.partner` file there that has it.
    pub fn open(folder: &Path, name: &str) -> Result<Arc<ProfileFile>, String> {
        let path = folder.join(name);
        if path.exists() || !ProfileFile::is_id(name) {
            let unused =
                "did no better than plain epistemic in its trial, so epistemic plays as if it were not told of it";
            let warn = |file: &Arc<ProfileFile>| {
                if !file.profile.is_used() {
                    eprintln!("The profile {} {unused}.", excerpt(name));
                }
            };
            return read_path(&path).inspect(warn);
        }
        let paths = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let profiles = paths.filter(|path| path.extension().is_some_and(|it| it == "partner") && path.is_file());
        profiles.filter_map(|path| read_path(&path).ok()).find(|file| file.id() == name).ok_or_else(|| {
            "no `.partner` file in this folder has a SHA-256 that starts so; copy that profile here".to_owned()
        })
    }

    pub fn is_id(name: &str) -> bool {
        name.len() == 2 * ID_BYTES && name.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    }

    pub fn id(&self) -> &str {
        &self.written().0
    }

    pub fn bytes(&self) -> &[u8] {
        &self.written().1
    }

    fn written(&self) -> &(String, Vec<u8>) {
        self.written.get_or_init(|| with_id(self.profile.bytes()))
    }
}

fn with_id(bytes: Vec<u8>) -> (String, Vec<u8>) {
    (hex::encode(&Sha256::digest(&bytes)[..ID_BYTES]), bytes)
}

fn read_path(path: &Path) -> Result<Arc<ProfileFile>, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    read.map_err(|cause| format!("its file cannot be read: {cause}"))?;
    ProfileFile::read(bytes).map_err(|cause| cause.to_string())
}

impl PartialEq for ProfileFile {
    fn eq(&self, other: &ProfileFile) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Debug for ProfileFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.profile.fmt(f)
    }
}
