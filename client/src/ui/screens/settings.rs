//! The settings.

use arcade_protocol::printable;

use super::keys::KeysPage;
use super::nickname::NicknamePrompt;
use super::pairing::Pairing;
use crate::draw::{DIM, Hues, Rect, Style};
use crate::settings::{Settings, Volume};
use crate::ui::widgets::{Hints, Item, Menu, page};
use crate::ui::{Screen, Ui, sounds};

#[derive(Clone, Copy)]
enum Setting {
    Level(fn(&mut Settings) -> &mut Volume),
    Switch(fn(&mut Settings) -> &mut bool),
    Nickname,
    Devices,
    Keys,
}

#[derive(Default)]
pub(crate) struct SettingsPage {
    menu: Menu,
}

fn items(mut now: Settings) -> Vec<Item<Setting>> {
    use Setting::{Devices, Keys, Level, Nickname, Switch};
    let all = [
        (Nickname, "NICKNAME", "Your name in duels, and the one that is offered for the tables."),
        (Level(|s| &mut s.music_volume), "MUSIC", "At 0 the music is off."),
        (Level(|s| &mut s.effects_volume), "EFFECTS", "The games' sounds, and the menus'."),
        (Switch(|s| &mut s.muted), "MUTE", "Silences both. The mute key does this anywhere."),
        (Switch(|s| &mut s.fullscreen), "FULLSCREEN", "F11 does this anywhere."),
        (
            Switch(|s| &mut s.integer_scaling),
            "WHOLE-NUMBER SCALING",
            "The picture grows only 2, 3, 4 times and so on, with black around it.",
        ),
        (
            Switch(|s| &mut s.reduce_flashing),
            "LESS FLASH AND SHAKE",
            "The screen never flashes or shakes.",
        ),
        (
            Switch(|s| &mut s.colour_blind),
            "COLOUR-BLIND PALETTE",
            "Colours that stay apart with red-green colour blindness.",
        ),
        (Devices, "OTHER DEVICES", "Be the same player on your computer and your phone."),
        (Keys, "KEYS", "Choose your own key for any action."),
    ];
    let item = |(setting, label, about): (Setting, &str, &str)| {
        let item = Item::new(setting, label).about(about);
        match setting {
            Level(level) => {
                let Volume(level) = *level(&mut now);
                let bars = (0..Volume::MAX).map(|bar| if bar < level { '|' } else { '·' });
                item.value(format!("{} {level:>2}", bars.collect::<String>()))
            }
            Switch(switch) => item.value(if *switch(&mut now) { "ON" } else { "OFF" }),
            Nickname => item.name(now.nickname.as_deref().map_or("Guest".into(), printable)),
            Devices | Keys => item,
        }
    };
    all.into_iter().map(item).collect()
}

impl Screen for SettingsPage {
    fn show(&mut self, ui: &mut Ui) {
        let (hues, mut now) = (ui.hues(), ui.settings().clone());
        let (area, items) =
            (page(ui, "SETTINGS", hues.violet).centred(440, 270), items(now.clone()));
        ui.output.tune = Some(sounds::MENU);
        match self.menu.show(ui, area, &items, hues.violet) {
            Some((Setting::Level(level), step)) => {
                let next =
                    Volume(level(&mut now).0.saturating_add_signed(step as i8).min(Volume::MAX));
                ui.change_settings(move |settings| *level(settings) = next);
                ui.sound(sounds::COIN);
            }
            Some((Setting::Switch(switch), _)) => {
                let next = !*switch(&mut now);
                ui.change_settings(move |settings| *switch(settings) = next);
            }
            Some((Setting::Nickname, _)) => ui.push(NicknamePrompt::new(ui)),
            Some((Setting::Devices, _)) => ui.push(Pairing::default()),
            Some((Setting::Keys, _)) => ui.push(KeysPage::default()),
            None => {}
        }
        let below = area.below(Menu::height(&items) + 8);
        ui.canvas.text(
            below.middle(),
            below.y,
            self.menu.about(&items),
            Style::small(DIM).centred(),
        );
        let Hues { red, orange, gold, green, cyan, blue, violet, pink, .. } = hues;
        let colors = [red, orange, gold, green, cyan, blue, violet, pink];
        for (index, color) in (-4..).zip(colors) {
            ui.canvas.pill(Rect::new(below.middle() + index * 24 + 2, below.y + 20, 20, 12), color);
        }
        let mut hints = Hints::bar(ui).choosing(ui);
        hints.tell(ui, "←→", "change");
        hints.back(ui);
    }
}
