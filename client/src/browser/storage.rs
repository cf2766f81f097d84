//! The player's key, settings, logbook and levels, in the browser's storage. What cannot be read is
//! left as it is.

use std::collections::BTreeMap;
use std::rc::Rc;

use arcade_protocol::{Identity, Secret, codec};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::host::Host;
use crate::logbook::Logbook;
use crate::settings::Settings;
use crate::ui::{Folder, StoredFile};

const KEY: &str = "arcade.key";
const SETTINGS: &str = "arcade.settings";
const LOGBOOK: &str = "arcade.logbook";
const NO_STORAGE: &str = "This browser keeps nothing for this site. You can play and enter scores, \
    but next time you will be a new player, without your nicknames and saves. To keep them, pair \
    with another device under SETTINGS.";

/// A folder's texts, by their names.
type Files = BTreeMap<String, String>;

pub(super) struct Storage(Rc<Host>);

impl Storage {
    /// Makes a key on the first visit.
    pub(super) fn open(
        host: Rc<Host>,
        errors: &mut Vec<String>,
        notes: &mut Vec<String>,
    ) -> (Self, Option<Identity>, Settings) {
        let identity = match host.load(KEY) {
            Ok(Some(text)) => Identity::from_file(&text),
            _ => {
                let identity = Identity::new(Secret::random());
                notes.extend(host.store(KEY, &identity.to_file()).err().map(|_| NO_STORAGE.into()));
                Ok(identity)
            }
        };
        let storage = Self(host);
        let identity = identity.map_err(|why| {
            errors.push(format!(
                "The key in this browser cannot be used: {why}. You play as a guest, with no saves \
                 or scores, until you clear this site's data."
            ));
        });
        let settings = storage.read(SETTINGS).unwrap_or_else(|why| {
            errors.push(format!(
                "The settings in this browser cannot be read: {why}. Changes last for this visit, \
                 until you clear this site's data."
            ));
            Settings::default()
        });
        // Fullscreen needs a gesture, so no visit starts in it.
        (storage, identity.ok(), Settings { fullscreen: false, ..settings })
    }

    fn read<T: Default + DeserializeOwned>(&self, name: &str) -> Result<T, codec::DecodeError> {
        let stored = self.0.load(name).ok().flatten();
        stored.map_or_else(|| Ok(T::default()), |json| codec::decode_json(&json))
    }

    /// Changes what is stored, which may hold another tab's changes.
    fn change<T>(&self, name: &str, change: impl FnOnce(&mut T)) -> Result<(), String>
    where
        T: Default + DeserializeOwned + Serialize,
    {
        let mut value = self.read(name).map_err(|why| format!("{name} cannot be read: {why}."))?;
        change(&mut value);
        (self.0.store(name, &codec::encode_json(&value)))
            .map_err(|_| "This browser keeps nothing more for this site.".into())
    }

    pub(super) fn change_settings(&self, change: impl Fn(&mut Settings)) {
        // Where nothing can be stored, the player was told at the start.
        self.change(SETTINGS, change).ok();
    }

    pub(super) fn logbook(&self, errors: &mut Vec<String>) -> Logbook {
        let unreadable =
            |why| errors.push(format!("The logbook in this browser cannot be read: {why}."));
        self.read(LOGBOOK).map_err(unreadable).unwrap_or_default()
    }

    pub(super) fn log(&self, entries: &Logbook) {
        self.change(LOGBOOK, |logbook: &mut Logbook| logbook.merge(entries)).ok();
    }

    pub(super) fn list(&self, folder: &Folder) -> Vec<StoredFile> {
        match self.read::<Files>(&format!("arcade.{}", folder.name)) {
            Ok(files) => {
                files.into_iter().map(|(name, text)| StoredFile { name, text: Ok(text) }).collect()
            }
            Err(why) => vec![StoredFile { name: folder.name.into(), text: Err(why.to_string()) }],
        }
    }

    pub(super) fn store(
        &self,
        folder: &Folder,
        changes: Vec<(String, Option<String>)>,
    ) -> Result<(), String> {
        self.change(&format!("arcade.{}", folder.name), |files: &mut Files| {
            for (name, text) in changes {
                files.remove(&name);
                files.extend(text.map(|text| (name, text)));
            }
        })
    }
}
