//! The text of `settings.toml`, which the player edits too.

use std::ops::Range;

use strsim::damerau_levenshtein;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::Settings;

const KEYS: &str = "keys";
const FORM: &str = "a line is name = value, and nothing else but a comment that starts with #";
/// The most of an unknown name that is shown.
const QUOTED_CHARACTERS: usize = 40;
/// The settings that are left out of the file until they are set. Both are text.
const OPTIONAL: [&str; 2] = ["nickname", "server"];
/// Straight ones, and those that word processors put in their place.
const QUOTES: [char; 7] = ['"', '\'', '“', '”', '„', '‘', '’'];

/// The settings, with the comments and the layout that their file has.
pub(crate) struct SettingsFile {
    document: DocumentMut,
    pub(crate) settings: Settings,
}

impl SettingsFile {
    /// Reads `text`, or says on which line it is wrong, and how.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let document = text.parse::<DocumentMut>();
        let document = document.map_err(|error| explain(text, error.span(), error.message()))?;
        let keys = document.get(KEYS).and_then(Item::as_table_like);
        if let Some(name) = names().find(|name| keys.is_some_and(|keys| keys.contains_key(name))) {
            return Err(format!("{name} stands under [{KEYS}]. Move it above that line"));
        }
        let settings = toml_edit::de::from_str(text);
        let settings = settings.map_err(|error| explain(text, error.span(), error.message()))?;
        Ok(Self { document, settings })
    }

    /// A sentence for each entry that means nothing here, as one of a later release would not.
    /// Entries under `[keys]` are checked against `actions`, if there are any.
    pub(crate) fn unknown(&self, actions: &[&str]) -> impl Iterator<Item = String> {
        let settings = self.document.iter().map(|(name, _)| name);
        let settings = settings.filter(|name| names().all(|known| known != *name));
        let keys = self.settings.keys.keys().map(String::as_str);
        let keys = keys.filter(|name| !actions.is_empty() && !actions.contains(name));
        settings.chain(keys).map(|name| {
            let name: String = name.chars().take(QUOTED_CHARACTERS).collect();
            match nearest(&name, actions) {
                known if known != name => {
                    format!("\"{name}\" is no setting, and is ignored. The nearest is {known}.")
                }
                _ => format!("\"{name}\" is ignored unless it stands under [{KEYS}]."),
            }
        })
    }

    /// The file's text after `change`. Only the entries that it alters are rewritten.
    pub(crate) fn changed(mut self, change: impl Fn(&mut Settings)) -> String {
        let before = entries(&self.settings);
        change(&mut self.settings);
        let last_comments =
            merge(self.document.as_table_mut(), &*before, &*entries(&self.settings));
        let trailing = self.document.trailing().as_str().unwrap_or_default();
        self.document.set_trailing(last_comments + trailing);
        self.document.to_string()
    }
}

fn entries(settings: &Settings) -> DocumentMut {
    toml_edit::ser::to_document(settings).expect("settings are plain data")
}

fn names() -> impl Iterator<Item = String> {
    let always = entries(&Settings::default()).into_table().into_iter();
    always.map(|(name, _)| name.to_string()).chain(OPTIONAL.map(String::from))
}

/// The setting or the action that `name` most likely stands for.
fn nearest(name: &str, actions: &[&str]) -> String {
    let (name, all) = (name.to_lowercase(), names().chain(actions.iter().map(|&a| a.into())));
    let distance = |known: &String| (!known.contains(&name), damerau_levenshtein(&name, known));
    all.min_by_key(distance).unwrap_or_default()
}

/// Makes in `file` the changes that lead from `before` to `after`. The comments of an entry that
/// is removed go to the next one; if there is none, they are returned.
fn merge(file: &mut dyn TableLike, before: &dyn TableLike, after: &dyn TableLike) -> String {
    let mut orphans = String::new();
    let names: Vec<String> = file.iter().map(|(name, _)| name.to_owned()).collect();
    for name in &names {
        let Some((mut key, item)) = file.get_key_value_mut(name) else { continue };
        let is_removed = before.contains_key(name) && !after.contains_key(name);
        let beside = item.as_value().and_then(|value| value.decor().suffix()?.as_str());
        let beside = beside.unwrap_or_default().trim().to_owned();
        let decor = item.as_table_mut().map_or(key.leaf_decor_mut(), |table| table.decor_mut());
        let above = decor.prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
        if is_removed {
            orphans += above.trim_end_matches([' ', '\t']);
            orphans += &if beside.is_empty() { beside } else { beside + "\n" };
            file.remove(name);
        } else if !orphans.is_empty() {
            decor.set_prefix(std::mem::take(&mut orphans) + above);
        }
    }
    for (name, new) in after.iter() {
        let old = before.get(name);
        if old.is_some_and(|old| old.to_string() == new.to_string()) {
            continue;
        }
        if let Some((old, new)) = old.and_then(Item::as_table_like).zip(new.as_table_like()) {
            let table = file.entry(name).or_insert_with(toml_edit::table).as_table_like_mut();
            orphans.extend(table.map(|table| merge(table, old, new)));
        } else if let Some((old, new)) =
            file.get_mut(name).and_then(Item::as_value_mut).zip(new.as_value())
        {
            let decor = std::mem::replace(old, new.clone()).decor().clone();
            *old.decor_mut() = decor;
        } else {
            file.insert(name, new.clone());
        }
    }
    orphans
}

/// The parser's `message`, or better, how to mend the line.
fn explain(text: &str, span: Option<Range<usize>>, message: &str) -> String {
    let before = span.and_then(|span| text.get(..span.start)).unwrap_or_default();
    let number = before.matches('\n').count();
    let is_key = before.lines().any(|line| line.trim_start().starts_with(&format!("[{KEYS}]")));
    let advice = text.lines().nth(number).and_then(|line| advice(line, is_key));
    let cause = advice.unwrap_or_else(|| message.trim().trim_end_matches('.').to_owned());
    format!("line {}: {cause}", number + 1)
}

/// `is_key` says whether the line stands under `[keys]`.
fn advice(line: &str, is_key: bool) -> Option<String> {
    let unquoted = line.split(QUOTES).next()?.split('#').next()?;
    if let Some(space) = unquoted.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
        return Some(format!("it has a special space (U+{:04X}). Type a plain one", space as u32));
    }
    let is_valid = |value: &str| value.trim().parse::<Value>().is_ok();
    let Some((name, written)) = line.split_once('=') else {
        let is_entry = !unquoted.trim().is_empty() && !unquoted.contains(['[', ']']);
        return is_entry.then(|| FORM.into());
    };
    let (name, written) = (name.trim(), written.split(" #").next()?.trim());
    let is_setting = names().any(|known| known == name);
    let is_key = is_key || name.starts_with(&format!("{KEYS}."));
    let defaults = entries(&Settings::default());
    let wanted = defaults.get(name).and_then(Item::as_value);
    let text = written.trim_matches(QUOTES);
    let given = written.parse::<Value>().ok();
    Some(match (wanted, given) {
        _ if name.starts_with([';', '/']) => FORM.into(),
        _ if !is_setting && !is_key => {
            let shown: String = name.chars().take(QUOTED_CHARACTERS).collect();
            format!("\"{shown}\" is no setting. The nearest is {}", nearest(&shown, &[]))
        }
        _ if text.is_empty() => format!("{name} has no value. For the default, remove the line"),
        (_, Some(given)) if given.type_name() == wanted.map_or("string", Value::type_name) => {
            return None;
        }
        (_, None) if written.split([';', '/', ',']).next().is_some_and(is_valid) => FORM.into(),
        (Some(Value::Boolean(_)), _) => {
            format!("{name} is true or false, in small letters and with no quotes")
        }
        (Some(example), _) => format!("{name} is written like {name} = {example}"),
        (None, Some(_)) if !is_setting => {
            format!("under [{KEYS}] an entry names one key, such as \"KeyI\". Settings go above")
        }
        (None, _) => format!("text needs straight quotes: {name} = {}", Value::from(text)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::{Chord, Position};
    use crate::settings::Volume;

    fn changed(text: &str, change: impl Fn(&mut Settings)) -> String {
        SettingsFile::parse(text).unwrap().changed(change)
    }

    #[test]
    fn a_change_rewrites_only_its_own_entry() {
        let text =
            "# Mine\nmuted   =   false  # shh\nhat = 3\n\n[keys]\n# jump\nhelp = 'keyj'\n# end\n";
        assert_eq!(changed(text, |_| {}), text);
        assert_eq!(changed(text, |s| s.muted = true), text.replace("false", "true"));
        assert_eq!(
            changed(text, |s| s.music_volume = Volume(1)),
            text.replace("3\n", "3\nmusic_volume = 1\n")
        );
        let chord = Chord { position: Position::Space, shift: true };
        let bind = |s: &mut Settings| _ = s.keys.insert("mute".into(), chord);
        assert_eq!(changed(text, bind), text.replace("# end", "mute = \"Shift+Space\"\n# end"));
        assert_eq!(changed("", bind), "[keys]\nmute = \"Shift+Space\"\n");
    }

    #[test]
    fn comments_outlast_their_entry() {
        let leave = |s: &mut Settings| (s.server, s.keys) = Default::default();
        for (text, left) in [
            ("# Mine\nserver = 'den' # attic\nmuted = true\n", "# Mine\n# attic\nmuted = true\n"),
            ("# Mine\nserver = 'den'\n[keys]\n# jump\nhelp = 'KeyJ'\n", "# Mine\n[keys]\n# jump\n"),
            ("keys = { help = 'KeyJ' } # few\n", "keys = {} # few\n"),
        ] {
            assert_eq!(changed(text, leave), left);
        }
    }

    #[test]
    fn unknown_entries_are_named_with_the_nearest() {
        let text =
            "color_blind = true\nServer = 'den'\nhelp = 'F2'\n[keys]\nhlep = 'F2'\nhelp = 'F3'";
        let file = SettingsFile::parse(text).unwrap();
        let sentences = [
            "\"color_blind\" is no setting, and is ignored. The nearest is colour_blind.",
            "\"Server\" is no setting, and is ignored. The nearest is server.",
            "\"help\" is ignored unless it stands under [keys].",
            "\"hlep\" is no setting, and is ignored. The nearest is help.",
        ];
        assert_eq!(file.unknown(&["help"]).collect::<Vec<_>>(), sentences);
        assert_eq!(file.unknown(&[]).count(), 3);
    }

    #[test]
    fn a_slip_is_told_with_its_remedy() {
        for (text, told) in [
            ("server = 127.0.0.1", "line 1: text needs straight quotes: server = \"127.0.0.1\""),
            (
                "\nserver = wss://a.b # x",
                "line 2: text needs straight quotes: server = \"wss://a.b\"",
            ),
            ("nickname = “Zoë”", "line 1: text needs straight quotes: nickname = \"Zoë\""),
            ("nickname = 1234", "line 1: text needs straight quotes: nickname = \"1234\""),
            ("[keys]\nhelp = F2", "line 2: text needs straight quotes: help = \"F2\""),
            ("muted = True", "line 1: muted is true or false, in small letters and with no quotes"),
            ("music_volume = '5'", "line 1: music_volume is written like music_volume = 6"),
            ("music_volume = 11", "line 1: a volume runs from 0 to 10, not 11"),
            ("Muted = True", "line 1: \"Muted\" is no setting. The nearest is muted"),
            ("name = Zoë", "line 1: \"name\" is no setting. The nearest is nickname"),
            ("server = ''", "line 1: server has no value. For the default, remove the line"),
            ("muted =", "line 1: muted has no value. For the default, remove the line"),
            ("muted\u{a0}= true", "line 1: it has a special space (U+00A0). Type a plain one"),
            ("server: den", &format!("line 1: {FORM}")),
            ("; muted = true", &format!("line 1: {FORM}")),
            ("muted = true // quiet", &format!("line 1: {FORM}")),
            (
                "[keys]\ncolor_blind = true",
                "line 2: under [keys] an entry names one key, such as \"KeyI\". Settings go above",
            ),
            ("muted = true\nmuted = true", "line 2: duplicate key"),
            ("[keys]\nserver = 'den'", "server stands under [keys]. Move it above that line"),
        ] {
            assert_eq!(SettingsFile::parse(text).err().unwrap(), told);
        }
    }

    #[test]
    fn a_chord_may_have_any_case_and_spaces() {
        for typed in ["shift+space", "SHIFT + Space", " Shift+Space "] {
            let file = SettingsFile::parse(&format!("keys.help = '{typed}'")).unwrap();
            assert_eq!(String::from(file.settings.keys["help"]), "Shift+Space");
        }
    }

    #[test]
    fn whatever_is_read_is_read_the_same_after_a_change() {
        const PIECES: [&str; 16] = [
            "muted = true\n",
            "server = 'den' # é\n",
            "[keys]\n",
            "help = 'F2'\n",
            "# “note”\r\n",
            "keys.mute = 'F3'\n",
            "keys = { mute = 'F3' }\n",
            "[[hat]]\n",
            "a.b = 1\n",
            "\n",
            "=",
            "nickname = ",
            "'",
            "stories_told = [\n'a', # b\n]\n",
            "é",
            "[keys.x]\n",
        ];
        let mut dice = arcade_games::Dice::new(1);
        let change = |s: &mut Settings| {
            (s.server, s.fullscreen) = (None, true);
            s.keys = [("up".into(), Chord { position: Position::F4, shift: false })].into();
            s.stories_told.insert("trek".into());
        };
        for _ in 0..5000 {
            let text: String = (0..dice.roll(6)).map(|_| PIECES[dice.roll(16) as usize]).collect();
            let Ok(file) = SettingsFile::parse(&text) else { continue };
            let mut wanted = file.settings.clone();
            change(&mut wanted);
            let read = SettingsFile::parse(&file.changed(change)).map(|file| file.settings);
            assert_eq!(read, Ok(wanted), "{text}");
        }
    }
}
