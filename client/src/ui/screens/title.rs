//! The arcade's menu, over the games playing by themselves.

use std::time::Duration;

use arcade_games::Column;
use arcade_protocol::v2::Response;
use arcade_protocol::{Request, SaveId, Shelf, printable};

use super::achievements::Achievements;
use super::late_name::LateName;
use super::live::LiveMatches;
use super::{ServerChoice, SettingsPage, Tables};
use crate::draw::{Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, Match};
use crate::ui::remote::Query;
use crate::ui::sounds;
use crate::ui::widgets::{Hints, Item, Menu, about, shade_for_menu};
use crate::ui::{Cabinets, Demo, Screen, Ui};

const MENU_AREA: Rect = Rect::new(24, 112, 220, 220);
/// How long each game plays while no game is selected.
const TURN_SECONDS: f32 = 12.0;
/// How often a home server that is down is tried.
const RETRY_SECONDS: f32 = 5.0;
/// What is left over takes the selection only this early, before anyone has aimed at another item.
const OPENING_SECONDS: f32 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Continue(SaveId),
    Name,
    Game(usize),
    Scores,
    Watch,
    Achievements,
    Server,
    Settings,
    Exit,
}

pub(crate) struct Title {
    menu: Menu,
    demo: Demo,
    /// Which game plays, and since when.
    playing: (usize, Duration),
    query: Query,
    /// When the home server last failed to answer, until it answers.
    failed: Option<Duration>,
    shelf: Shelf,
    first_shown: Option<Duration>,
}

impl Title {
    pub(crate) fn new(cabinets: Cabinets) -> Self {
        Self {
            menu: Menu::default(),
            demo: Demo::new(cabinets.all[0]),
            playing: (0, Duration::ZERO),
            query: Query::default(),
            failed: None,
            shelf: Shelf::default(),
            first_shown: None,
        }
    }

    /// What is left over from last time.
    fn leftover(&self, ui: &Ui) -> Option<Item<Choice>> {
        if let Some(game) = self.shelf.cut_off.first() {
            let title = (ui.cabinets.named(&game.game))
                .map_or(printable(&game.game), |it| it.title_of(&game.game));
            let (score, time) = (game.record.score, Column::Time.cell(&game.record));
            let stakes =
                if game.ranked { "It still counts for the table." } else { "It is practice." };
            let about = format!(
                "Your game of {title} was cut off at {time}, with a score of {score}. {stakes}"
            );
            return Some(Item::new(Choice::Continue(game.id), "CONTINUE").about(about));
        }
        let run = self.shelf.unnamed.first()?;
        let about =
            format!("A finished run with a score of {} waits for your nickname.", run.record.score);
        Some(Item::new(Choice::Name, "ENTER NAME").about(about))
    }

    fn items(&self, ui: &Ui) -> Vec<Item<Choice>> {
        let games = ui.cabinets.all.iter().enumerate();
        let games = games.map(|(i, cabinet)| {
            Item::new(Choice::Game(i), cabinet.title.to_uppercase()).about(cabinet.blurb)
        });
        let server = format!(
            "Your scores and saves are kept on {}. Choose a shared server to play with others.",
            ui.home_name()
        );
        let rest = [
            Item::new(Choice::Scores, "SCORES").about("Every table, and the replays of its runs."),
            Item::new(Choice::Watch, "WATCH").about("See other people's matches, live."),
            Item::new(Choice::Achievements, "ACHIEVEMENTS")
                .about("What you have done, and what is left to do."),
            Item::new(Choice::Server, "SERVER").about(server),
            Item::new(Choice::Settings, "SETTINGS").about("Sound, picture and keys."),
            Item::new(Choice::Exit, "EXIT"),
        ];
        let rest = rest.into_iter().filter(|item| !(ui.is_in_browser && item.id == Choice::Server));
        self.leftover(ui).into_iter().chain(games).chain(rest).collect()
    }

    /// Changes the shelf, and keeps the selection on its item.
    fn set_shelf(&mut self, ui: &Ui, shelf: Shelf) {
        let before = usize::from(self.leftover(ui).is_some());
        self.shelf = shelf;
        let after = usize::from(self.leftover(ui).is_some());
        let is_opening = self.first_shown.is_none_or(|then| ui.since(then) < OPENING_SECONDS);
        let index = &mut self.menu.cursor.index;
        if *index > 0 || !is_opening {
            *index = (*index + after).saturating_sub(before);
        }
    }

    fn choose_demo(&mut self, ui: &Ui) {
        let selected = self.menu.cursor.index.checked_sub(self.leftover(ui).is_some().into());
        let (playing, since) = self.playing;
        self.playing = match selected.filter(|&index| index < ui.cabinets.all.len()) {
            Some(index) => (index, ui.now),
            None if ui.since(since) > TURN_SECONDS && ui.has_focus => {
                ((playing + 1) % ui.cabinets.all.len(), ui.now)
            }
            None => self.playing,
        };
        if !self.demo.is_of(ui.cabinets.all[self.playing.0]) {
            self.demo = Demo::new(ui.cabinets.all[self.playing.0]);
        }
    }
}

fn draw_logo(ui: &mut Ui) {
    let hues = ui.hues();
    let colors = [hues.pink, hues.orange, hues.gold, hues.green, hues.cyan, hues.violet];
    let is_still = !ui.has_focus || ui.settings().reduce_flashing;
    let mut x = 24;
    for (index, (letter, color)) in "ARCADE".chars().zip(colors).enumerate() {
        let wave = if is_still { 0.0 } else { (ui.clock() * 2.5 - index as f32 * 0.7).sin() * 2.5 };
        let (y, letter) = (24 + wave.round() as i32, letter.to_string());
        let width = ui.canvas.text(x, y, &letter, Style::heading(color, 8));
        let shine = Style::heading(color.lighter(), 8).unshadowed();
        ui.canvas.within(Rect::new(x, y, width, 8), |canvas| _ = canvas.text(x, y, &letter, shine));
        x += width + 2;
    }
    ui.canvas.text(26, 94, "Three games, one more go.", Style::small(TEXT).shadowed());
}

impl Screen for Title {
    fn appear(&mut self, ui: &mut Ui) {
        self.set_shelf(ui, Shelf::default());
        self.failed = None;
        self.query.ask(ui, Request::Shelf);
    }

    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Shelf(shelf)) = self.query.answer(ui) {
            self.set_shelf(ui, shelf);
            self.failed = None;
        } else if self.query.error.take().is_some() {
            self.failed = Some(ui.now);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        (ui.output.title, ui.output.tune) = ("menu".into(), Some(sounds::MENU));
        self.first_shown.get_or_insert(ui.now);
        let is_due = self.failed.is_some_and(|then| ui.since(then) > RETRY_SECONDS);
        if is_due && !self.query.is_open() {
            self.query.ask(ui, Request::Shelf);
        }
        self.choose_demo(ui);
        self.demo.draw(ui);
        shade_for_menu(ui);
        draw_logo(ui);
        let (items, accent) = (self.items(ui), ui.hues().gold);
        match self.menu.choose(ui, MENU_AREA, &items, accent) {
            Some(Choice::Continue(save)) => ui.push(Match::new(Launch::load(save))),
            Some(Choice::Name) => {
                let screen = LateName::new(ui, &self.shelf.unnamed[0]);
                ui.push(screen);
            }
            Some(Choice::Game(index)) => ui.push_boxed((ui.cabinets.all[index].menu)()),
            Some(Choice::Scores) => ui.push(Tables::of("")),
            Some(Choice::Watch) => ui.push(LiveMatches::default()),
            Some(Choice::Achievements) => ui.push(Achievements::default()),
            Some(Choice::Server) => ui.push(ServerChoice::new(ui)),
            Some(Choice::Settings) => ui.push(SettingsPage::default()),
            Some(Choice::Exit) => ui.pop(),
            None => {}
        }
        about(ui, self.menu.selected(&items).map_or("", |item| &item.about));
        let mut hints = Hints::bar(ui).choosing(ui);
        // One Esc too many should not close the program.
        if ui.pressed(Position::Escape) {
            self.menu.cursor.index = items.len() - 1;
        }
        hints.tell(ui, &ui.keymap.label(&crate::ui::GLOBAL_CONTROLS[1]), "sound");
        match self.failed {
            Some(_) if ui.home.is_some() => {
                let text = format!("! not available: {}", ui.home_name());
                hints.aside(ui, &text, Style::small(ui.hues().orange));
            }
            _ => hints.home(ui),
        }
    }
}
