//! The arcade's menu, over the games playing by themselves.

use std::time::Duration;

use arcade_games::Column;
use arcade_protocol::{About, SaveId, Shelf, printable};

use super::daily::DailyPage;
use super::daily_status::DailyStatus;
use super::gallery::Gallery;
use super::noticeboard;
use super::scores::Scores;
use super::settings::SettingsPage;
use super::tournament::TournamentPage;
use super::unnamed_run::UnnamedRunPage;
use crate::draw::{ActionId, EDGE, Rect, Role, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{Demo, Hints, Item, Menu, draw_about, panel, shade_for_menu};
use crate::ui::{GLOBAL_CONTROLS, Mode, Poller, Query, Route, Screen, Ui, requests, sounds};

const MENU_AREA: Rect = Rect::new(24, 92, 230, 154);
const ABOUT_AREA: Rect = Rect::new(24, 256, 330, 86);
/// The server's news, and under it today's challenge.
const SIDE_AREA: Rect = Rect::new(386, 12, 230, 326);
const DAILY_HEIGHT: i32 = 96;
const TOURNAMENT_HEIGHT: i32 = 42;
/// How long each mode plays behind the menu.
const TURN_SECONDS: f32 = 12.0;
/// How often the home server is asked for its news.
const NEWS_PERIOD: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Choice {
    Together,
    Continue(SaveId),
    Name,
    Alone,
    Daily,
    Scores,
    Settings,
    Exit,
}

#[derive(Default)]
pub(crate) struct Title {
    menu: Menu,
    demo: Demo,
    /// How many modes have had their turn behind the menu, and since when this one has.
    turn: (usize, Duration),
    about: Option<Poller<Box<About>>>,
    shelf: Query<Shelf>,
    daily: DailyStatus,
}

impl Title {
    /// The item for a game that was cut off, or for a run that has no nickname yet.
    fn leftover(&self, ui: &Ui) -> Option<Item<Choice>> {
        let shelf = self.shelf.answer()?;
        if let Some(game) = shelf.cut_off.first() {
            let title = ui.cabinets.title_of(&game.game);
            let (score, time) = (game.record.score, Column::Time.cell(&game.record));
            let ranking = if game.ranked { "It is still ranked." } else { "It is practice." };
            let about = format!(
                "Your game of {title} was cut off at {time}, with a score of {score}. {ranking}"
            );
            return Some(Item::new(Choice::Continue(game.id), "CONTINUE").about(about));
        }
        let about = format!(
            "A finished run with a score of {} waits for your nickname.",
            shelf.unnamed.first()?.record.score
        );
        Some(Item::new(Choice::Name, "ENTER NICKNAME").about(about))
    }

    fn items(&self, ui: &Ui) -> Vec<Item<Choice>> {
        let together = Item::new(Choice::Together, "PLAY TOGETHER")
            .about("HOST a party for your friends, or JOIN one.");
        let exit =
            if ui.is_in_browser { "Go to this server's front page." } else { "Close the arcade." };
        let rest = [
            Item::new(Choice::Alone, "PLAY ALONE")
                .about("The three classic games, and a bigger mode of each."),
            Item::new(Choice::Daily, "DAILY")
                .about("Three new courses a day, the same for everybody."),
            Item::new(Choice::Scores, "SCORES")
                .about("Your bests, the rankings, past matches and achievements."),
            Item::new(Choice::Settings, "SETTINGS")
                .about("Your nickname, sound, picture and more."),
            Item::new(Choice::Exit, "EXIT").about(exit),
        ];
        [together].into_iter().chain(self.leftover(ui)).chain(rest).collect()
    }

    pub(crate) fn ask_for_news(&mut self, ui: &mut Ui) {
        self.about = Some(Poller::new(ui.ask(requests::about()), NEWS_PERIOD));
    }

    fn ask_for_games(&mut self, ui: &mut Ui) {
        (self.shelf, self.daily) = (ui.ask(requests::shelf()), DailyStatus::ask(ui, None));
    }

    /// Takes the server's news, and asks again when that is due.
    fn follow_news(&mut self, ui: &mut Ui) {
        let Some(poller) = &mut self.about else { return };
        let was_down = poller.failure.is_some();
        if !poller.update(ui.now) {
            return;
        }
        if let Some(tournament) = poller.latest.as_ref().and_then(|about| about.tournament.as_ref())
        {
            let server = ui.home_server();
            ui.follow_tournament(&server, tournament);
        }
        if was_down {
            self.ask_for_games(ui);
        }
    }

    /// Shows the server's messages and its tournament. Gives the area that is left below them.
    fn show_news(&self, ui: &mut Ui) -> Rect {
        let (about, failure) = self
            .about
            .as_ref()
            .map_or((None, None), |it| (it.latest.as_ref(), it.failure.as_ref()));
        let about = about.filter(|_| failure.is_none());
        let mut notes = about.map(|about| noticeboard::notes(ui, about)).unwrap_or_default();
        notes.extend(failure.map(|why| (why.to_string(), ui.hues().orange)));
        let room = Rect { h: SIDE_AREA.h - DAILY_HEIGHT - TOURNAMENT_HEIGHT - 12, ..SIDE_AREA };
        let taken = noticeboard::draw(ui, room, about.and_then(|it| it.name.as_deref()), &notes).h;
        let area = SIDE_AREA.below(if taken > 0 { taken + 6 } else { 0 });
        let Some(tournament) = about.and_then(|it| it.tournament.as_ref()) else { return area };
        let (card, id, green) =
            (Rect { h: TOURNAMENT_HEIGHT, ..area }, ActionId::of(&tournament.id), ui.hues().green);
        panel(&mut ui.canvas, card, green);
        ui.canvas.block(Role::Button { id, is_selected: false }, |canvas| {
            let (inner, own) =
                (card.inset(8), if tournament.own.is_some() { " · you are in" } else { "" });
            canvas.text(
                inner.x,
                inner.y - 1,
                &printable(&tournament.plan.title),
                Style::name(green).at_most(inner.w),
            );
            canvas.text(
                inner.x,
                inner.y + 19,
                &(tournament.status() + own),
                Style::small(TEXT).at_most(inner.w),
            );
        });
        if ui.click_in(card).or_else(|| ui.tap_on(id)).is_some() {
            ui.open(|ui| TournamentPage::new(ui.home_server(), tournament.id));
        }
        area.below(TOURNAMENT_HEIGHT + 6)
    }

    /// The mode that plays behind the menu. The party comes first.
    fn backdrop(&mut self, ui: &Ui) -> &'static Mode {
        if ui.since(self.turn.1) > TURN_SECONDS && ui.has_focus {
            self.turn = (self.turn.0 + 1, ui.now);
        }
        let modes: Vec<_> = ui.cabinets.modes().map(|(_, mode)| mode).collect();
        let first = modes.iter().position(|mode| mode.is_party).unwrap_or(0);
        modes[(first + self.turn.0) % modes.len()]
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
        let width = ui.canvas.text(x, y, &letter, Style::heading(color, 7).decoration());
        let shine = Style::heading(color.lighter(), 7).unshadowed().decoration();
        ui.canvas.within(Rect::new(x, y, width, 7), |canvas| _ = canvas.text(x, y, &letter, shine));
        x += width + 2;
    }
    ui.canvas.block(Role::Heading, |canvas| canvas.content.describe((0, 0), "ARCADE"));
    let games: Vec<_> = ui.cabinets.all.iter().map(|cabinet| cabinet.title).collect();
    ui.canvas.text(26, 69, &games.join(" · "), Style::small(TEXT).shadowed());
}

impl Screen for Title {
    fn appear(&mut self, ui: &mut Ui) {
        self.ask_for_news(ui);
        self.ask_for_games(ui);
    }

    fn update(&mut self, ui: &mut Ui) {
        // Under another screen it only waits for its first answer, which may name the player's tournament.
        if self.about.as_ref().is_some_and(|it| it.latest.is_none() && it.failure.is_none()) {
            self.follow_news(ui);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        (ui.output.title, ui.output.tune) = ("menu".into(), Some(sounds::MENU));
        self.follow_news(ui);
        self.daily.update(ui);
        let backdrop = self.backdrop(ui);
        self.demo.draw(ui, backdrop);
        shade_for_menu(ui);
        draw_logo(ui);
        let side = Rect { h: DAILY_HEIGHT, ..self.show_news(ui) };
        let (items, accent) = (self.items(ui), ui.hues().gold);
        let mut chosen = self.menu.choose(ui, MENU_AREA, &items, accent);
        draw_about(ui, ABOUT_AREA, self.menu.about(&items));
        let border = if items[self.menu.index()].id == Choice::Daily { accent } else { EDGE };
        if self.daily.draw_brief(ui, side, border) {
            chosen = chosen.or(ui.click_in(side).map(|_| Choice::Daily));
        }
        match chosen {
            Some(Choice::Together) => ui.go(Route::Together),
            Some(Choice::Continue(save)) => ui.push(MatchScreen::new(Launch::load(save))),
            Some(Choice::Name)
                if let Some(run) = self.shelf.answer().and_then(|it| it.unnamed.first()) =>
            {
                ui.open(|ui| UnnamedRunPage::new(ui, run))
            }
            Some(Choice::Alone) => ui.push(Gallery::default()),
            Some(Choice::Daily) => ui.push(DailyPage::default()),
            Some(Choice::Scores) => ui.push(Scores::default()),
            Some(Choice::Settings) => ui.push(SettingsPage::default()),
            Some(Choice::Exit) => ui.pop(),
            Some(Choice::Name) | None => {}
        }
        let mut hints = Hints::bar(ui).choosing(ui);
        // One Esc too many should not close the program.
        if ui.pressed(Position::Escape) {
            self.menu.select(&Choice::Exit);
        }
        hints.tell(ui, &ui.keymap.label(&GLOBAL_CONTROLS[1]), "sound");
        hints.server(ui, &ui.home_name());
    }
}
