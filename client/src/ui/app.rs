//! The whole interface as a function of events and time.

use std::collections::HashMap;
use std::time::Duration;

use arcade_games::Game;
use arcade_protocol::{Destination, Tick};

use super::bookmark::Bookmark;
use super::context::{Navigation, Output, Screen, Ui};
use super::controls::Action;
use super::effect::Effect;
use super::event::{Device, Event, Gamepad};
use super::opening::{GameScreens, Opening};
use super::route::Route;
use super::server::News;
use crate::keys::Position;
use crate::logbook::Logbook;
use crate::settings::Volume;
use crate::sound::{Command, Tune};
use crate::ui::screens::{NicknamePrompt, PasswordPrompt, Title};
use crate::ui::sounds;
use crate::ui::widgets::{Awards, Message, QuestionDialog, Toasts};

const FADE_SECONDS: f32 = 0.15;
/// A click this soon after the focus came back is the one that brought it, and chooses nothing.
const REFOCUS_SECONDS: f32 = 0.15;

/// The stack of screens.
pub struct App {
    screens: Vec<Box<dyn Screen>>,
    pub(crate) ui: Ui,
    game_screens: GameScreens,
    /// These two cover every screen.
    password: Option<PasswordPrompt>,
    question: Option<QuestionDialog>,
    toasts: Toasts,
    awards: Awards,
    /// The last picture of the screen before, and when it began to fade.
    fading: Option<(Vec<u8>, Duration)>,
    /// When the window last got the focus back.
    refocused: Option<Duration>,
    /// Each gamepad as it last was.
    gamepads: HashMap<usize, Gamepad>,
    /// The tune and the volumes that were last asked for.
    music: Option<(Option<Tune>, [Volume; 2])>,
}

impl App {
    /// Shows each of `errors` and `notes`, and then `opening`.
    pub(crate) fn new(
        mut ui: Ui,
        game_screens: GameScreens,
        opening: Opening,
        errors: Vec<String>,
        notes: Vec<String>,
    ) -> Self {
        let mut title = Title::default();
        // A page that opens on a match must still find the player's tournament. It must not ask for
        // the shelf, because the server would then close the solo game that the page may rejoin.
        if ui.is_in_browser && matches!(opening, Opening::Resume(_) | Opening::Watch(_)) {
            title.ask_for_news(&mut ui);
        }
        ui.push(title);
        let is_here_to_play = matches!(
            opening,
            Opening::Menu
                | Opening::Join(_)
                | Opening::Daily
                | Opening::Linked(_, Destination::Tournament(_))
        );
        game_screens.open(&mut ui, opening);
        if is_here_to_play && ui.is_in_browser && ui.settings().nickname.is_none() {
            ui.open(NicknamePrompt::welcome);
        }
        notes.into_iter().rev().for_each(|note| ui.push(Message::note(note)));
        errors.into_iter().rev().for_each(|error| ui.push(Message::error(error)));
        let (screens, password, question, toasts, awards, gamepads) = Default::default();
        let (fading, refocused, music) = (None, None, None);
        let mut app = Self {
            screens,
            ui,
            game_screens,
            password,
            question,
            toasts,
            awards,
            fading,
            refocused,
            gamepads,
            music,
        };
        app.navigate();
        app.fading = None;
        app
    }

    /// Lets the top screen react to `event`.
    pub(crate) fn event(&mut self, event: Event, now: Duration) {
        self.ui.now = now;
        match &event {
            Event::Focus(has_focus) => {
                self.refocused = (*has_focus && !self.ui.has_focus).then_some(now);
                self.ui.has_focus = *has_focus;
            }
            Event::Hidden(is_hidden) => self.ui.is_hidden = *is_hidden,
            Event::Device(device) => self.ui.device = *device,
            &Event::Gamepad(gamepad) => return self.follow_gamepad(gamepad),
            Event::Click(..) | Event::Grab(..) if self.is_coming_to_front() => return,
            Event::Press(press) => {
                if let Some((position, symbol)) = press.position.zip(press.symbol) {
                    self.learn_key(position, symbol);
                }
            }
            _ => {}
        }
        self.ui.event = Some(event);
        self.show(false);
        self.react_globally();
        self.ui.event = None;
    }

    fn follow_gamepad(&mut self, gamepad: Gamepad) {
        let before = self.gamepads.insert(gamepad.index, gamepad).unwrap_or_default();
        if gamepad.is_in_use() {
            self.ui.device = Device::Gamepad;
        }
        for event in gamepad.events_since(before, self.ui.output.pad.is_some()) {
            self.event(event, self.ui.now);
        }
    }

    /// Notes what the keyboard's layout puts on a key, so that help can name it.
    pub fn learn_key(&mut self, position: Position, symbol: char) {
        self.ui.keymap.learn(position, symbol);
    }

    /// Moves on to `now`, and draws unless the window is hidden.
    pub(crate) fn frame(&mut self, now: Duration, is_visible: bool) {
        self.ui.now = now;
        self.follow_servers();
        self.screens.iter_mut().for_each(|screen| screen.update(&mut self.ui));
        self.follow_tournaments();
        self.show(is_visible);
        let ui = &mut self.ui;
        self.fading.take_if(|(_, began)| ui.since(*began) >= FADE_SECONDS || !is_visible);
        if let Some((picture, began)) = &self.fading {
            ui.canvas.crossfade(picture, 1.0 - ui.since(*began) / FADE_SECONDS);
        }
        self.awards.draw(ui);
        self.toasts.draw(ui);
        ui.output.is_animating |= self.fading.is_some();
        self.choose_music();
    }

    fn follow_servers(&mut self) {
        let ui = &mut self.ui;
        for server in ui.servers.clone() {
            // A page is let in by its cookie, and has no prompt.
            if self.password.is_none() && !ui.is_in_browser {
                self.password = PasswordPrompt::wanted_by(&server);
            }
            for news in server.update(ui.now) {
                match news {
                    News::Achieved(id) => {
                        self.awards.add(&id);
                        ui.log(Logbook { earned: [(id, None)].into(), ..Logbook::default() });
                    }
                    News::Earned(earned) => ui.log(Logbook::of_earned(&earned)),
                    News::Announcement(text) => ui.announce(&text),
                }
            }
        }
    }

    /// Takes the player to their next match of a tournament.
    fn follow_tournaments(&mut self) {
        let ui = &mut self.ui;
        let was_pending = ui.tournaments.pending_room.take();
        for (server, id, room) in ui.tournaments.update(ui.now) {
            match ui.is_hidden {
                true => ui.tournaments.pending_room = Some(room),
                false => ui.go(Route::TournamentMatch(server, id, room)),
            }
        }
        if ui.tournaments.pending_room.is_some_and(|room| was_pending != Some(room)) {
            ui.sound(sounds::DOORBELL);
        }
    }

    /// What the last frame says: its text, and its actions with their ids. `browser/src/types.d.ts`
    /// describes it.
    pub fn content(&self) -> impl serde::Serialize {
        &self.ui.canvas.content.blocks
    }

    /// The picture: rows of red, green, blue and alpha bytes.
    pub fn rgba(&self) -> &[u8] {
        self.ui.canvas.rgba()
    }

    /// The window's title, which says where the player is.
    pub fn title(&self) -> String {
        if self.ui.is_hidden && self.ui.tournaments.pending_room.is_some() {
            return "Arcade - YOUR MATCH IS READY".into();
        }
        format!("Arcade - {}", self.ui.output.title)
    }

    /// The game that runs on the screen, and its tick: what a player would read off the picture.
    pub fn game(&self) -> Option<(Tick, Game)> {
        self.screens.last()?.game()
    }

    /// The way back to the match that the player is in.
    pub fn bookmark(&self) -> Option<Bookmark> {
        self.screens.iter().rev().find_map(|screen| screen.bookmark())
    }

    /// Whether the player has left the last screen.
    pub fn has_quit(&self) -> bool {
        self.screens.is_empty()
    }

    /// Leaves every screen as the window closes. A solo game is kept, to be continued.
    pub(crate) fn close(&mut self) {
        self.screens.drain(..).rev().for_each(|mut screen| screen.close(&mut self.ui));
        self.ui.flush_servers();
    }

    /// Desktops differ in whether the click or the focus comes first.
    fn is_coming_to_front(&self) -> bool {
        let is_fresh = |then| self.ui.since(then) < REFOCUS_SECONDS;
        self.ui.device != Device::Touch
            && (!self.ui.has_focus || self.refocused.is_some_and(is_fresh))
    }

    fn show(&mut self, draws: bool) {
        let title = std::mem::take(&mut self.ui.output.title);
        self.ui.output = Output { title, tune: self.ui.output.tune, ..Output::default() };
        self.ui.canvas.switch(draws);
        if let Some(prompt) = &mut self.password {
            let is_answered = prompt.show(&mut self.ui);
            self.password.take_if(|_| is_answered);
        } else {
            self.show_screen();
        }
        self.navigate();
        self.ui.flush_servers();
    }

    /// Shows the top screen, under its question if it has one.
    fn show_screen(&mut self) {
        let (ui, Some(screen)) = (&mut self.ui, self.screens.last_mut()) else { return };
        let event = ui.event.take_if(|_| ui.question.is_some());
        ui.question.iter_mut().for_each(|open| open.is_offered = false);
        screen.show(ui);
        let Some(open) = ui.question.take().filter(|open| open.is_offered) else {
            return self.question = None;
        };
        ui.event = event;
        match self.question.get_or_insert_default().show(ui, &open.question) {
            None => ui.question = Some(open),
            Some(is_agreed) => {
                self.question = None;
                ui.event = is_agreed.then_some(Event::Agreed(open.action));
                screen.show(ui);
            }
        }
    }

    fn react_globally(&mut self) {
        let ui = &mut self.ui;
        if ui.pressed(Position::F11) {
            let fullscreen = !ui.settings().fullscreen;
            ui.change_settings(move |settings| settings.fullscreen = fullscreen);
        }
        if !ui.output.takes_keys && ui.global_action() == Some(Action::Mute) {
            let muted = !ui.settings().muted;
            ui.change_settings(move |settings| settings.muted = muted);
            ui.tell(if muted { "Sound off" } else { "Sound on" });
        }
    }

    fn navigate(&mut self) {
        if self.ui.navigations.is_empty() {
            return;
        }
        while let Some(step) = self.ui.navigations.pop_front() {
            match step {
                Navigation::Go(route) => {
                    let later = std::mem::take(&mut self.ui.navigations);
                    self.game_screens.follow(&mut self.ui, route);
                    self.ui.navigations.extend(later);
                }
                Navigation::Push(screen) => self.screens.push(screen),
                Navigation::Pop => drop(self.screens.pop()),
                Navigation::CloseForTournament => {
                    self.screens
                        .extract_if(.., |it| it.closes_for_tournament())
                        .for_each(|mut it| it.close(&mut self.ui));
                }
                Navigation::DropBelow => {
                    drop(self.screens.len().checked_sub(2).map(|i| self.screens.remove(i)))
                }
            }
        }
        self.fading = Some((self.rgba().to_vec(), self.ui.now));
        if let Some(screen) = self.screens.last_mut() {
            screen.appear(&mut self.ui);
        }
    }

    fn choose_music(&mut self) {
        let settings = self.ui.settings();
        let volumes = [settings.music_volume, settings.effects_volume];
        let volumes = if settings.muted { [Volume(0); 2] } else { volumes };
        // A window in the background keeps quiet, unless a match goes on in it.
        let is_attended = self.ui.has_focus || self.ui.output.is_animating;
        let wanted = (self.ui.output.tune.filter(|_| is_attended && volumes[0].0 > 0), volumes);
        if self.music.replace(wanted) != Some(wanted) {
            let [music, effects] = volumes.map(|v| f32::from(v.0) / f32::from(Volume::MAX));
            let commands = [Command::Volumes { music, effects }, Command::Music(wanted.0)];
            self.ui.effects.extend(commands.map(Effect::Sound));
        }
    }
}
