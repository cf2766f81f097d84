//! The files that only the screens need: the logbook, and the levels that the player has made.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::cabinets::decode;
use crate::logbook::Logbook;
use crate::profile::{ProfileError, read_json, replace, update_json};
use crate::ui::{Folder, StoredFile};

const LOGBOOK_FILE: &str = "logbook.json";

pub(super) fn read_logbook(data: &Path) -> Result<Logbook, ProfileError> {
    read_json(&data.join(LOGBOOK_FILE))
}

/// Adds to the stored logbook, which may hold another window's entries.
pub(super) fn log(data: &Path, entries: &Logbook) -> Result<(), ProfileError> {
    update_json(&data.join(LOGBOOK_FILE), |logbook: &mut Logbook| logbook.merge(entries))
}

/// By name, and one more than the folder may hold if it has too many.
pub(super) fn list(data: &Path, folder: &Folder) -> Vec<StoredFile> {
    let path = data.join(folder.name);
    let entries = match fs::read_dir(&path) {
        Ok(entries) => entries.flatten(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Vec::new(),
        Err(error) => {
            return vec![StoredFile { name: folder.name.into(), text: Err(error.to_string()) }];
        }
    };
    let names = entries.filter(|entry| entry.path().is_file()).map(|entry| entry.file_name());
    let mut names: Vec<_> =
        names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).collect();
    names.sort();
    let read = |name: &std::ffi::OsString| {
        let (mut bytes, limit) = (Vec::new(), folder.max_bytes as u64 + 1);
        let read =
            File::open(path.join(name)).and_then(|it| it.take(limit).read_to_end(&mut bytes));
        let text = read.map_err(|error| error.to_string()).and_then(|_| decode(&bytes));
        StoredFile { name: name.to_string_lossy().into(), text }
    };
    names.iter().take(Folder::MAX_FILES + 1).map(read).collect()
}

/// Writes a file, or with no `text` removes it.
pub(super) fn store(path: &Path, text: Option<&str>) -> Result<(), ProfileError> {
    match text {
        Some(text) => replace(path, text.as_bytes()),
        // Another window may have removed it.
        None if !path.exists() => Ok(()),
        None => fs::remove_file(path).map_err(|error| ProfileError::Write(path.to_owned(), error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;

    #[test]
    fn the_logbook_the_passwords_and_the_settings_of_release_2_open_whole() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/it/release-2");
        let Logbook { earned, counts, bests } = read_logbook(&folder).unwrap();
        assert_eq!((earned.len(), counts.len(), bests.len()), (4, 10, 3));
        assert!(earned.contains_key("term-pass") && counts["snake-30"] == 21);
        assert_eq!((bests["term-1"].score, bests["term-1"].extras["grades"]), (550, 13));

        let (Profile { settings, keyring, .. }, errors) = Profile::open(&folder);
        assert!(errors.is_empty(), "{errors:?}");
        assert_eq!(Profile::unknown_settings(&folder, &crate::cabinets::actions()), None);
        assert_eq!(keyring.get(&settings.server.unwrap().0.socket_url(443)), "sésame".parse().ok());
        assert_eq!((settings.nickname.as_deref(), settings.music_volume.0), (Some("Zoë"), 5));
    }
}
