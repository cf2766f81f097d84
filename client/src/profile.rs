//! The player's own files in the data folder: the key, the settings and duel replays.
//!
//! Every file appears whole or not at all, so two windows can share a folder. A file that cannot
//! be read is reported and never overwritten.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use arcade_protocol::{Identity, Secret, ServerAddress, codec, printable};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::keyring::Keyring;
use crate::session::Credentials;
use crate::settings::{Settings, SettingsFile};

const KEY_FILE: &str = "player.key";
const SETTINGS_FILE: &str = "settings.toml";
const REPLAY_FOLDER: &str = "replays";
const TEXT_KIB: u64 = 256;
/// The most unknown settings that are named.
const UNKNOWN_SHOWN: usize = 8;

/// A player's key and settings.
pub struct Profile {
    pub(crate) folder: PathBuf,
    pub(crate) identity: Option<Identity>,
    pub(crate) settings: Settings,
    /// The passwords of private servers.
    pub keyring: Keyring,
}

/// A file of the data folder that cannot be used. It displays as a sentence for the player.
#[derive(Debug, thiserror::Error)]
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
    /// Another file cannot be read.
    #[error("{} cannot be read: {}. The file stays as it is until you mend or remove it.", .0.display(), .1)]
    Read(PathBuf, String),
}

impl Profile {
    /// Opens the profile in `folder`, making a key on the first run. What cannot be read is
    /// reported, and the player carries on without it.
    pub fn open(folder: &Path) -> (Self, Vec<ProfileError>) {
        let mut errors = Vec::new();
        let identity = open_key(&folder.join(KEY_FILE)).map_err(|error| errors.push(error)).ok();
        let file = read_settings(folder).map_err(|error| errors.push(error));
        let settings = file.map(|file| file.settings).unwrap_or_default();
        let keyring = Keyring::open(folder).map_err(|error| errors.push(error)).unwrap_or_default();
        (Self { folder: folder.to_owned(), identity, settings, keyring }, errors)
    }

    /// The home server that the settings in `folder` name, if it is not this computer.
    pub fn home_server(folder: &Path) -> Result<Option<ServerAddress>, ProfileError> {
        Ok(read_settings(folder)?.settings.server.map(|address| address.0))
    }

    /// What to tell the player if the settings in `folder` have entries that mean nothing. Those
    /// under `[keys]` are checked against `actions`, if there are any.
    pub fn unknown_settings(folder: &Path, actions: &[&str]) -> Option<String> {
        let file = read_settings(folder).ok()?;
        let mut unknown = file.unknown(actions);
        let mut lines = vec![format!("In {}:", folder.join(SETTINGS_FILE).display())];
        lines.extend(unknown.by_ref().take(UNKNOWN_SHOWN));
        lines.extend(unknown.next().map(|_| "There are more.".into()));
        let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        (lines.len() > 1).then(|| lines.join("\n"))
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
    let text = read_settings(folder)?.changed(change);
    replace(&folder.join(SETTINGS_FILE), text.as_bytes())
}

/// Stores a match's replay as `name.replay`.
pub(crate) fn store_replay(folder: &Path, name: &str, file: &[u8]) -> Result<(), ProfileError> {
    replace(&folder.join(REPLAY_FOLDER).join(format!("{name}.replay")), file)
}

/// A synced file with `bytes` beside `path`, that only its owner can read.
fn write_temporary(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// A JSON file that the program keeps, and need not have written yet.
pub(crate) fn read_json<T: Default + DeserializeOwned>(path: &Path) -> Result<T, ProfileError> {
    let decode = |text: String| codec::decode_explained(&text).map_err(|it| it.to_string());
    let value = if path.exists() { read_text(path).and_then(decode) } else { Ok(T::default()) };
    value.map_err(|cause| ProfileError::Read(path.to_owned(), printable(&cause)))
}

/// Changes such a file as it is now, since another window may have written it.
pub(crate) fn update_json<T: Default + DeserializeOwned + Serialize>(
    path: &Path,
    change: impl FnOnce(&mut T),
) -> Result<(), ProfileError> {
    let mut value = read_json(path)?;
    change(&mut value);
    replace(path, codec::encode_json(&value).as_bytes())
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), ProfileError> {
    let written = write_temporary(path, bytes).and_then(|file| Ok(file.persist(path)?));
    written.map(drop).map_err(|error| ProfileError::Write(path.to_owned(), error))
}

fn open_key(path: &Path) -> Result<Identity, ProfileError> {
    let unusable = |cause| ProfileError::Key(path.to_owned(), cause);
    if !path.exists() {
        let text = Identity::new(Secret::random()).to_file();
        let made = write_temporary(path, text.as_bytes())
            .and_then(|file| Ok(file.persist_noclobber(path)?));
        // If another window made one in the meantime, that one is the key.
        if let Err(error) = made
            && !path.exists()
        {
            return Err(unusable(error.to_string()));
        }
    }
    read_text(path).and_then(|text| Identity::from_file(&text)).map_err(unusable)
}

fn read_settings(folder: &Path) -> Result<SettingsFile, ProfileError> {
    let path = folder.join(SETTINGS_FILE);
    let text = if path.exists() { read_text(&path) } else { Ok(String::new()) };
    let file = text.and_then(|text| SettingsFile::parse(&text));
    file.map_err(|cause| ProfileError::Settings(path, printable(&cause)))
}

/// A file in UTF-8, or in whatever its byte order mark names.
fn read_text(path: &Path) -> Result<String, String> {
    let (mut bytes, limit) = (Vec::new(), TEXT_KIB * 1024);
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > limit {
        return Err(format!("it is over {TEXT_KIB} KiB"));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let is_wrong = |c: char| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER);
    match text.lines().position(|line| line.contains(is_wrong)) {
        Some(index) => Err(format!(
            "line {} is not UTF-8. In your editor, use Save As and choose the encoding UTF-8",
            index + 1
        )),
        None => Ok(text.into_owned()),
    }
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
    fn text_is_read_by_its_byte_order_mark_or_refused_with_a_remedy() {
        let folder = tempfile::tempdir().unwrap();
        let read = |bytes: &[u8]| {
            fs::write(folder.path().join(SETTINGS_FILE), bytes).unwrap();
            let file = read_settings(folder.path()).map_err(|error| error.to_string())?;
            Ok::<_, String>(file.settings.nickname.unwrap())
        };
        let text = "\u{feff}muted = true\r\nnickname = 'Zoë'\r\n";
        let wide =
            |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert_eq!(read(&bytes).unwrap(), "Zoë");
        }
        for (bytes, cause) in [
            (&b"muted = true\nnickname = 'Zo\xEB'"[..], "line 2 is not UTF-8. In your editor"),
            (&wide(u16::to_le_bytes)[2..], "line 1 is not UTF-8"),
            (&[b'#'; 1 << 20], "over 256 KiB"),
        ] {
            assert!(read(bytes).unwrap_err().contains(cause), "{cause}");
        }
    }

    #[test]
    #[cfg(feature = "window")]
    fn the_settings_of_release_1_open_whole() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/it/release-1");
        let settings = read_settings(&folder).unwrap().settings;
        let actions = crate::cabinets::actions();
        assert_eq!(Profile::unknown_settings(&folder, &actions), None);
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
