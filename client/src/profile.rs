//! The player's own files in the data folder: the key, the settings and duel replays.
//!
//! Every file appears whole or not at all, so two windows can share a folder. A file that cannot
//! be read is reported and never overwritten.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use arcade_protocol::{Identity, Secret, ServerAddress, printable};
use tempfile::NamedTempFile;

use crate::session::Credentials;
use crate::settings::Settings;

const KEY_FILE: &str = "player.key";
const SETTINGS_FILE: &str = "settings.toml";
const REPLAY_FOLDER: &str = "replays";

/// A player's key and settings.
pub struct Profile {
    pub(crate) folder: PathBuf,
    pub(crate) identity: Option<Identity>,
    pub(crate) settings: Settings,
}

/// A file of the data folder that cannot be used. It displays as a sentence for the player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProfileError {
    /// The key cannot be read or made.
    #[error("The key file {} cannot be used: {}. You play as a guest, with no saves or scores.", .0.display(), .1)]
    Key(PathBuf, String),
    /// The settings cannot be read.
    #[error("The settings in {} cannot be read: {}. The file stays as it is until you mend or remove it.", .0.display(), .1)]
    Settings(PathBuf, String),
    /// A file cannot be written.
    #[error("{} cannot be written: {}.", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl Profile {
    /// Opens the profile in `folder`, making a key on the first run. What cannot be read is
    /// reported, and the player carries on without it.
    pub fn open(folder: &Path) -> (Self, Vec<ProfileError>) {
        let mut errors = Vec::new();
        let identity = open_key(&folder.join(KEY_FILE)).map_err(|error| errors.push(error)).ok();
        let settings =
            read_settings(folder).map_err(|error| errors.push(error)).unwrap_or_default();
        (Self { folder: folder.to_owned(), identity, settings }, errors)
    }

    /// The home server that the settings in `folder` name, if it is not this computer.
    pub fn home_server(folder: &Path) -> Result<Option<ServerAddress>, ProfileError> {
        Ok(read_settings(folder)?.server.map(|address| address.0))
    }

    /// What the player signs in with.
    pub fn credentials(&self) -> Credentials {
        let (identity, nickname) = (self.identity.clone(), self.settings.nickname.clone());
        Credentials { identity, nickname, bot: false }
    }
}

/// Changes the stored settings, which may hold another window's changes.
pub(crate) fn change_settings(
    folder: &Path,
    change: impl Fn(&mut Settings),
) -> Result<(), ProfileError> {
    let mut stored = read_settings(folder)?;
    change(&mut stored);
    let path = folder.join(SETTINGS_FILE);
    let text = toml::to_string(&stored).map_err(io::Error::other);
    text.and_then(|text| replace(&path, text.as_bytes())).map_err(|e| ProfileError::Write(path, e))
}

/// Stores a match's replay as `name.replay`.
pub(crate) fn keep_replay(folder: &Path, name: &str, file: &[u8]) -> Result<(), ProfileError> {
    let path = folder.join(REPLAY_FOLDER).join(format!("{name}.replay"));
    replace(&path, file).map_err(|error| ProfileError::Write(path, error))
}

/// A synced file with `bytes` beside `path`, that only its owner can read.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes)?.persist(path)?;
    Ok(())
}

fn open_key(path: &Path) -> Result<Identity, ProfileError> {
    let unusable = |cause: &dyn ToString| ProfileError::Key(path.to_owned(), cause.to_string());
    if !path.exists() {
        let text = Identity::new(Secret::random()).to_file();
        let made = draft(path, text.as_bytes()).and_then(|file| Ok(file.persist_noclobber(path)?));
        // If another window made one in the meantime, that one is the key.
        if let Err(error) = made
            && !path.exists()
        {
            return Err(unusable(&error));
        }
    }
    let text = fs::read_to_string(path).map_err(|error| unusable(&error))?;
    Identity::from_file(&text).map_err(|error| unusable(&error))
}

fn read_settings(folder: &Path) -> Result<Settings, ProfileError> {
    let path = folder.join(SETTINGS_FILE);
    if !path.exists() {
        return Ok(Settings::default());
    }
    let unreadable = |cause: String| ProfileError::Settings(path.clone(), printable(&cause));
    let text = fs::read_to_string(&path).map_err(|error| unreadable(error.to_string()))?;
    toml::from_str(&text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let (line, cause) = (before.matches('\n').count() + 1, error.message());
        unreadable(format!("line {line}: {}", cause.trim().trim_end_matches('.')))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(profile: &Profile) -> Option<arcade_protocol::PlayerKey> {
        profile.identity.as_ref().map(Identity::key)
    }

    #[test]
    fn windows_that_start_together_get_one_key() {
        let folder = tempfile::tempdir().unwrap();
        let keys: Vec<_> = std::thread::scope(|scope| {
            let open = || key(&Profile::open(&folder.path().join("new")).0).unwrap();
            [(); 8].map(|()| scope.spawn(open)).map(|thread| thread.join().unwrap()).into()
        });
        assert!(keys.iter().all(|key| *key == keys[0]));
    }

    #[test]
    fn a_change_keeps_the_other_windows_change_and_a_later_releases_entries() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(SETTINGS_FILE), "\u{feff}hat = 3\r\n").unwrap();
        change_settings(folder.path(), |s| s.nickname = Some("가".into())).unwrap();
        change_settings(folder.path(), |s| s.server = "den".to_owned().try_into().ok()).unwrap();
        let text = fs::read_to_string(folder.path().join(SETTINGS_FILE)).unwrap();
        for line in ["nickname = \"가\"", "server = \"den\"", "hat = 3"] {
            assert!(text.lines().any(|stored| stored == line), "{text}");
        }
    }

    #[test]
    fn the_settings_of_release_1_open_whole() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/it/release-1");
        let settings = read_settings(&folder).unwrap();
        let written: toml::Table = toml::to_string(&settings).unwrap().parse().unwrap();
        let stored: toml::Table =
            fs::read_to_string(folder.join(SETTINGS_FILE)).unwrap().parse().unwrap();
        assert!(stored.iter().all(|(name, value)| written.get(name) == Some(value)), "{written}");
        assert_eq!(settings.nickname.as_deref(), Some("Zoë"));
        assert_eq!((settings.music_volume.0, settings.effects_volume.0), (5, 8));
        assert!(settings.muted && settings.colour_blind && settings.stories_told.contains("trek"));
        assert_eq!(settings.keys["snake_1_up"].position, crate::keys::Position::KeyI);
    }

    #[test]
    fn broken_files_are_named_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let files = [(KEY_FILE, "oops"), (SETTINGS_FILE, "nickname = 'a'\nserver = 'a b'\n")];
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());

        let (profile, errors) = Profile::open(folder.path());

        assert_eq!(key(&profile), None);
        assert!(errors[0].to_string().contains("64 hexadecimal digits"));
        assert!(errors[1].to_string().contains("line 2: \"a b\" is not a host"), "{}", errors[1]);
        assert!(change_settings(folder.path(), |s| s.nickname = None).is_err());
        for (name, text) in files {
            assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
        }
    }
}
