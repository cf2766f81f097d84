//! The settings.

use Setting::{Devices, Keys, Level, Nickname, Server, Switch};
use arcade_protocol::printable;

use super::keys::KeysPage;
use super::nickname::NicknamePrompt;
use super::pairing::Pairing;
use super::server::ServerChoice;
use crate::draw::{DIM, Hues, Rect, Style};
use crate::settings::{Settings, Volume};
use crate::ui::widgets::{Hints, Item, Menu, page};
use crate::ui::{Device, Screen, Ui, sounds};

#[derive(Clone, Copy)]
enum Setting {
    Level(fn(&mut Settings) -> &mut Volume),
    Switch(fn(&mut Settings) -> &mut bool),
    Nickname,
    Server,
    Devices,
    Keys,
}

#[derive(Default)]
pub(crate) struct SettingsPage {
    menu: Menu,
    /// A paused game must keep its server and its player.
    is_over_a_game: bool,
}

/// Each setting that can work here, with its label and what it does.
fn settings(ui: &Ui, is_over_a_game: bool) -> Vec<(Setting, &'static str, &'static str)> {
    let can_pair = ui.home.is_some() && ui.identity.is_some() && !is_over_a_game;
    let all = [
        (true, Nickname, "NICKNAME", "It names you in matches, and is offered for the rankings."),
        (
            !ui.is_in_browser && !is_over_a_game,
            Server,
            "SERVER",
            "Where your scores and saves are kept, and where you meet others.",
        ),
        (can_pair, Devices, "OTHER DEVICES", "Be the same player on your computer and your phone."),
        (true, Level(|s| &mut s.music_volume), "MUSIC", "At 0 the music is off."),
        (true, Level(|s| &mut s.effects_volume), "EFFECTS", "The games' sounds, and the menus'."),
        (true, Switch(|s| &mut s.muted), "MUTE", "Silences both."),
        (ui.can_be_fullscreen, Switch(|s| &mut s.fullscreen), "FULLSCREEN", ""),
        (
            true,
            Switch(|s| &mut s.integer_scaling),
            "WHOLE-NUMBER SCALING",
            "The picture grows only 2, 3, 4 times and so on, with black around it.",
        ),
        (
            true,
            Switch(|s| &mut s.reduce_flashing),
            "LESS FLASH AND SHAKE",
            "The screen never flashes or shakes.",
        ),
        (
            true,
            Switch(|s| &mut s.colour_blind),
            "COLOUR-BLIND PALETTE",
            "Colours that stay apart with red-green colour blindness.",
        ),
        (ui.device != Device::Touch, Keys, "KEYS", "Choose your own key for any action."),
    ];
    all.into_iter()
        .filter(|it| it.0)
        .map(|(_, setting, label, about)| (setting, label, about))
        .collect()
}

impl SettingsPage {
    pub(crate) fn over_a_game() -> Self {
        Self { is_over_a_game: true, ..Self::default() }
    }
}

impl Screen for SettingsPage {
    fn show(&mut self, ui: &mut Ui) {
        let (hues, mut now, settings) =
            (ui.hues(), ui.settings().clone(), settings(ui, self.is_over_a_game));
        let area = page(ui, "SETTINGS", hues.violet).centred(440, 276);
        ui.output.tune = Some(sounds::MENU);
        let item = |(index, &(setting, label, about)): (usize, &(Setting, &str, &str))| {
            let item = Item::new(index, label).about(about);
            match setting {
                Setting::Level(level) => {
                    item.value(format!("{} OF {}", level(&mut now).0, Volume::MAX))
                }
                Setting::Switch(switch) => item.value(if *switch(&mut now) { "ON" } else { "OFF" }),
                Setting::Nickname => {
                    item.name(now.nickname.as_deref().map_or("Guest".into(), printable))
                }
                Setting::Server => item.name(ui.home_name()),
                Setting::Devices | Setting::Keys => item,
            }
        };
        let items: Vec<_> = settings.iter().enumerate().map(item).collect();
        match self
            .menu
            .show(ui, area, &items, hues.violet)
            .map(|(index, step)| (settings[index].0, step))
        {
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
            Some((Setting::Nickname, _)) => ui.open(|ui| NicknamePrompt::new(ui.home_server(), ui)),
            Some((Setting::Server, _)) => ui.push(ServerChoice::new(ui)),
            Some((Setting::Devices, _)) => ui.push(Pairing::default()),
            Some((Setting::Keys, _)) => ui.push(KeysPage::default()),
            None => {}
        }
        ui.canvas.text(
            area.middle(),
            area.y + Menu::height(&items) + 10,
            self.menu.about(&items),
            Style::small(DIM).centred().decoration(),
        );
        let Hues { red, orange, gold, green, cyan, blue, violet, pink, .. } = hues;
        for (x, color) in
            (428..).step_by(24).zip([red, orange, gold, green, cyan, blue, violet, pink])
        {
            ui.canvas.pill(Rect::new(x, 22, 20, 12), color);
        }
        let mut hints = Hints::bar(ui).choosing(ui);
        hints.tell(ui, "←→", "change");
        hints.back(ui);
    }
}
