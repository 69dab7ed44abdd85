//! Files for the mirrors that do not fit in a server's memory.
//!
//! A file has no name, and is encrypted with a key that only this process has. So nobody else can
//! read it, and it is gone when the process ends, however that happens.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::database::Failed;
use crate::environment::create_private;

/// For all files together.
const MAX_KIB: usize = 2 << 20;

/// The folder that the files go in, and the room that is left.
pub(super) struct Overflow {
    folder: PathBuf,
    free_kib: Arc<Semaphore>,
}

/// One mirror's file. Dropping it deletes the file and frees its room.
pub(super) struct OverflowFile {
    file: File,
    key: LessSafeKey,
    _room: OwnedSemaphorePermit,
}

/// Each key encrypts one file, once, so all can have the same nonce.
fn nonce() -> Nonce {
    Nonce::assume_unique_for_key([0; NONCE_LEN])
}

impl Overflow {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            free_kib: Arc::new(Semaphore::new(MAX_KIB)),
        }
    }

    pub fn write(&self, mut bytes: Vec<u8>) -> Result<OverflowFile, Failed> {
        let kib = u32::try_from(bytes.len() >> 10)?;
        let room = self.free_kib.clone().try_acquire_many_owned(kib);
        let room = room.map_err(|_| "the files for mirrors have reached their limit")?;
        let mut secret = [0; 32];
        aws_lc_rs::rand::fill(&mut secret)?;
        let key = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &secret)?);
        let tag = key.seal_in_place_separate_tag(nonce(), Aad::empty(), &mut bytes)?;
        create_private(&self.folder)?;
        let mut file = tempfile::tempfile_in(&self.folder)?;
        file.write_all(&bytes)?;
        file.write_all(tag.as_ref())?;
        Ok(OverflowFile {
            file,
            key,
            _room: room,
        })
    }
}

impl OverflowFile {
    pub fn read(&mut self) -> Result<Vec<u8>, Failed> {
        let mut bytes = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut bytes)?;
        let length = (self.key.open_in_place(nonce(), Aad::empty(), &mut bytes)?).len();
        bytes.truncate(length);
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_no_name_and_no_readable_text() {
        let folder = tempfile::tempdir().unwrap();
        let text = "A private title. ".repeat(100).into_bytes();
        let overflow = Overflow::new(folder.path().into());
        let mut written = overflow.write(text.clone()).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);

        let mut on_disk = Vec::new();
        written.file.rewind().unwrap();
        written.file.read_to_end(&mut on_disk).unwrap();
        assert!(on_disk.len() > text.len());
        assert!(!String::from_utf8_lossy(&on_disk).contains("private"));
        assert_eq!(written.read().unwrap(), text);
    }

    #[test]
    fn a_file_takes_room_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let overflow = Overflow {
            folder: folder.path().into(),
            free_kib: Arc::new(Semaphore::new(3)),
        };
        let first = overflow.write(vec![0; 2048]).unwrap();
        assert!(overflow.write(vec![0; 2048]).is_err());
        drop(first);
        assert!(overflow.write(vec![0; 2048]).is_ok());
    }
}
