//! The player's key and settings, in the browser's storage. What cannot be read is left as it is.

use std::rc::Rc;

use arcade_protocol::{Identity, Secret, codec};

use super::host::Host;
use crate::settings::Settings;

const KEY: &str = "arcade.key";
const SETTINGS: &str = "arcade.settings";
const NO_STORAGE: &str = "This browser keeps nothing for this site. You can play and enter scores, \
    but next time you will be a new player, without your nicknames and saves. To keep them, pair \
    with another device under SETTINGS.";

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
        let settings = storage.settings().unwrap_or_else(|why| {
            errors.push(format!(
                "The settings in this browser cannot be read: {why}. Changes last for this visit, \
                 until you clear this site's data."
            ));
            Settings::default()
        });
        // Fullscreen needs a gesture, so no visit starts in it.
        (storage, identity.ok(), Settings { fullscreen: false, ..settings })
    }

    fn settings(&self) -> Result<Settings, codec::DecodeError> {
        let stored = self.0.load(SETTINGS).ok().flatten();
        stored.map_or_else(|| Ok(Settings::default()), |json| codec::decode_json(&json))
    }

    /// Changes the stored settings, which may hold another tab's changes.
    pub(super) fn change_settings(&self, change: impl Fn(&mut Settings)) {
        if let Ok(mut settings) = self.settings() {
            change(&mut settings);
            // Where nothing can be stored, the player was told at the start.
            self.0.store(SETTINGS, &codec::encode_json(&settings)).ok();
        }
    }
}
