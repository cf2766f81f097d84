//! The arcade's menu, over the games playing by themselves.

use std::time::Duration;

use arcade_games::Column;
use arcade_protocol::{About, Request, Response, SaveId, Shelf};

use super::achievements::Achievements;
use super::daily::DailyStatus;
use super::live::LiveMatches;
use super::players::Players;
use super::tournament::Tournaments;
use super::unnamed_run::UnnamedRunPage;
use super::{DailyPage, ServerChoice, SettingsPage, Tables, TournamentPage, noticeboard};
use crate::draw::{EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::auto_join::TournamentAutoJoin;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::remote::{Query, is_final};
use crate::ui::widgets::{Hints, Item, Menu, about, shade_for_menu};
use crate::ui::{Demo, Screen, Ui, sounds};

const MENU_AREA: Rect = Rect::new(24, 79, 220, 264);
const DAILY_AREA: Rect = Rect::new(386, 12, 230, 96);
const NOTICE_AREA: Rect = Rect::new(386, 114, 230, 170);
/// How long each game plays while no game is selected.
const TURN_SECONDS: f32 = 12.0;
/// How often a home server that is down is tried.
const RETRY_SECONDS: f32 = 5.0;
/// How often a shared server is asked for its news.
const NEWS_SECONDS: f32 = 20.0;
/// CONTINUE or ENTER NAME takes the selection only this early, before the player has moved it.
const OPENING_SECONDS: f32 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Continue(SaveId),
    Name,
    Game(usize),
    Daily,
    Scores,
    Players,
    Watch,
    Achievements,
    Server,
    Settings,
    Exit,
}

#[derive(Default)]
pub(crate) struct Title {
    menu: Menu,
    demo: Demo,
    /// Which game plays, and since when.
    playing: (usize, Duration),
    query: Query,
    /// When the home server last failed to answer, until it answers.
    failed: Option<Duration>,
    /// Why the home server refuses the player.
    refusal: Option<String>,
    about: About,
    about_asked_at: Duration,
    shelf: Shelf,
    daily: Option<DailyStatus>,
    first_shown: Option<Duration>,
}

impl Title {
    /// The item for a game that was cut off, or for a run that has no nickname yet.
    fn leftover(&self, ui: &Ui) -> Option<Item<Choice>> {
        if let Some(game) = self.shelf.cut_off.first() {
            let title = ui.cabinets.title_of(&game.game);
            let (score, time) = (game.record.score, Column::Time.cell(&game.record));
            let ranking =
                if game.ranked { "It still counts for the table." } else { "It is practice." };
            let about = format!(
                "Your game of {title} was cut off at {time}, with a score of {score}. {ranking}"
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
        let today = self.daily.as_ref().map(|status| status.summary(ui)).unwrap_or_default();
        let rest = [
            Item::new(Choice::Daily, "DAILY")
                .about(format!("Three new courses a day, the same for everybody. {today}")),
            Item::new(Choice::Scores, "SCORES")
                .about("Every table, with replays and ghosts to race."),
            Item::new(Choice::Players, "PLAYERS")
                .about("Your page, the duel ladder and the latest matches."),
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

    fn ask(&mut self, ui: &mut Ui) {
        self.query = Query::new(ui, &[Request::About, Request::Shelf, Request::Daily(None)]);
        self.about_asked_at = ui.now;
    }

    pub(crate) fn ask_for_news(&mut self, ui: &mut Ui) {
        self.query = Query::new(ui, &[Request::About]);
    }

    fn show_noticeboard(&self, ui: &mut Ui) {
        let about = &self.about;
        let mut notes = noticeboard::notes(ui, about);
        notes.extend(self.refusal.clone().map(|why| (why, ui.hues().orange)));
        let frame = noticeboard::draw(ui, NOTICE_AREA, about.name.as_deref(), &notes);
        if let Some(tournament) = about.tournament.as_ref().filter(|_| ui.click_in(frame).is_some())
        {
            ui.open(|ui| TournamentPage::new(ui, ui.home.clone(), tournament.id));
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
    }
}

fn draw_logo(ui: &mut Ui) {
    let hues = ui.hues();
    let colors = [hues.pink, hues.orange, hues.gold, hues.green, hues.cyan, hues.violet];
    let is_still = !ui.has_focus || ui.settings().reduce_flashing;
    let mut x = 24;
    for (index, (letter, color)) in "ARCADE".chars().zip(colors).enumerate() {
        let wave = if is_still { 0.0 } else { (ui.clock() * 2.5 - index as f32 * 0.7).sin() * 2.5 };
        let (y, letter) = (9 + wave.round() as i32, letter.to_string());
        let width = ui.canvas.text(x, y, &letter, Style::heading(color, 7));
        let shine = Style::heading(color.lighter(), 7).unshadowed();
        ui.canvas.within(Rect::new(x, y, width, 7), |canvas| _ = canvas.text(x, y, &letter, shine));
        x += width + 2;
    }
    ui.canvas.text(26, 67, "Three games, one more go.", Style::small(TEXT).shadowed());
}

impl Screen for Title {
    fn appear(&mut self, ui: &mut Ui) {
        self.set_shelf(ui, Shelf::default());
        (self.failed, self.about.tournament) = (None, None);
        self.ask(ui);
    }

    fn update(&mut self, ui: &mut Ui) {
        while let Some(answer) = self.query.answer(ui) {
            (self.failed, self.refusal) = (None, None);
            match answer {
                Response::About(mut about) => {
                    if let Some(new) = &mut about.tournament {
                        // The answer to an anonymous query does not say whether the player is in.
                        let known = self.about.tournament.as_ref().filter(|it| it.id == new.id);
                        new.own = new.own.or(known.and_then(|it| it.own));
                        TournamentAutoJoin::register(ui, &ui.home.clone(), new);
                    }
                    self.about = *about;
                }
                Response::Shelf(shelf) => self.set_shelf(ui, shelf),
                Response::Daily(daily) => {
                    self.daily = Some(DailyStatus { daily, received_at: ui.now })
                }
                _ => {}
            }
        }
        if let Some(why) = self.query.error.take() {
            (self.failed, self.daily, self.about) = (Some(ui.now), None, About::default());
            self.refusal = self.query.failure.as_ref().is_some_and(is_final).then_some(why);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        (ui.output.title, ui.output.tune) = ("menu".into(), Some(sounds::MENU));
        self.first_shown.get_or_insert(ui.now);
        let is_due = self.failed.is_some_and(|then| ui.since(then) > RETRY_SECONDS);
        let is_new_day = self.daily.take_if(|status| status.is_stale(ui)).is_some();
        let is_idle = !self.query.is_open() && self.refusal.is_none();
        let wants_news =
            ui.home.is_some() && ui.has_focus && ui.since(self.about_asked_at) > NEWS_SECONDS;
        if is_new_day || (is_due && is_idle) {
            self.ask(ui);
        } else if wants_news && is_idle {
            self.query = Query::anonymous(ui, &[Request::About]);
            self.about_asked_at = ui.now;
        }
        self.choose_demo(ui);
        self.demo.draw(ui, ui.cabinets.all[self.playing.0]);
        shade_for_menu(ui);
        draw_logo(ui);
        let (items, accent) = (self.items(ui), ui.hues().gold);
        let mut chosen = self.menu.choose(ui, MENU_AREA, &items, accent);
        if let Some(status) = &self.daily {
            let is_selected = self.menu.selected(&items).is_some_and(|it| it.id == Choice::Daily);
            status.draw_brief(ui, DAILY_AREA, if is_selected { accent } else { EDGE });
            chosen = chosen.or(ui.click_in(DAILY_AREA).map(|_| Choice::Daily));
        }
        self.show_noticeboard(ui);
        match chosen {
            Some(Choice::Continue(save)) => ui.push(MatchScreen::new(Launch::load(save))),
            Some(Choice::Name) => ui.open(|ui| UnnamedRunPage::new(ui, &self.shelf.unnamed[0])),
            Some(Choice::Game(index)) => ui.push_boxed((ui.cabinets.all[index].menu)()),
            Some(Choice::Scores) => ui.push(Tables::of("")),
            Some(Choice::Daily) => ui.push(DailyPage::default()),
            Some(Choice::Players) => ui.open(Players::new),
            Some(Choice::Watch) => ui.push(LiveMatches::default()),
            Some(Choice::Achievements) => ui.push(Achievements::default()),
            Some(Choice::Server) => ui.push(ServerChoice::new(ui)),
            Some(Choice::Settings) => ui.push(SettingsPage::default()),
            Some(Choice::Exit) => ui.pop(),
            None => {}
        }
        about(ui, self.menu.about(&items));
        let mut hints = Hints::bar(ui).choosing(ui);
        // One Esc too many should not close the program.
        if ui.pressed(Position::Escape) {
            self.menu.cursor.index = items.len() - 1;
        }
        if hints.offer(ui, Position::Tab, "tournaments") {
            ui.push(Tournaments::default());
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
