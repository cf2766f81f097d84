//! One round on the screen: its picture, its keys, and what lies over it.

use std::time::Duration;

use arcade_games::{Direction, Key, KeyEvent, Seat};
use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::{Command, Entry, Phase, ServerMessage};

use super::finish::Finish;
use super::overlay::Overlay;
use super::{Launch, Wish, signs};
use crate::cabinets::{self, Cabinet, Scene, Tag, View};
use crate::keys::Position;
use crate::session::Play;
use crate::sound::Effect;
use crate::ui::link::Link;
use crate::ui::screens::Message;
use crate::ui::widgets::Hints;
use crate::ui::{Control, Does, GLOBAL_CONTROLS, Input, Ui};

/// The most that the animation clock moves in a frame.
const MAX_FRAME_SECONDS: f32 = 0.1;
/// Past this pace a demonstration's sounds would be a buzz.
const MAX_AUDIBLE_PACE: u8 = 4;

pub(super) struct Round {
    pub(super) number: u32,
    cabinet: &'static Cabinet,
    view: Box<dyn View>,
    /// The name of the computer player on the second seat.
    rival: Option<&'static str>,
    /// Whether the round goes on from a stored game.
    is_loaded: bool,
    clock: f32,
    last_frame: Duration,
    /// The keys that are down, and what each pressed.
    held: Vec<(Position, Seat, Key)>,
    overlay: Option<Overlay>,
    /// Whether this player's pause held the duel up at the last update.
    was_holding: bool,
    /// The second of the countdown that was last heard.
    count: Option<u64>,
    finish: Option<Finish>,
}

impl Round {
    pub(super) fn new(play: &Play, launch: &Launch) -> Self {
        let cabinet = cabinets::of(play.setup());
        Self {
            number: play.round(),
            cabinet,
            view: (cabinet.view)(),
            rival: launch.rival.as_ref().map(|rival| rival.name),
            is_loaded: matches!(launch.entry, Entry::Load(_)),
            clock: 0.0,
            last_frame: Duration::ZERO,
            held: Vec::new(),
            overlay: None,
            was_holding: false,
            count: None,
            finish: None,
        }
    }

    pub(super) fn hear(
        &mut self,
        ui: &mut Ui,
        link: &mut Link,
        news: Result<ServerMessage, String>,
    ) {
        match (&mut self.finish, news) {
            (Some(finish), news) => finish.hear(ui, link, news),
            (None, Err(trouble)) => ui.warn(trouble),
            (None, Ok(_)) => {}
        }
    }

    pub(super) fn update(&mut self, ui: &mut Ui, link: &mut Link) {
        let Some(play) = link.session.play_mut() else { return };
        let elapsed = ui.since(std::mem::replace(&mut self.last_frame, ui.now));
        if play.is_running() || self.finish.is_some() {
            self.clock += elapsed.min(MAX_FRAME_SECONDS);
        }
        let cues = play.take_cues();
        let scene = self.scene(ui, play);
        for effect in cues.iter().filter_map(|cue| self.view.cue(cue, &scene)) {
            if play.pace() <= MAX_AUDIBLE_PACE {
                ui.sound(effect);
            }
        }
        let count = play.countdown(ui.now).map(|left| left.as_secs());
        if std::mem::replace(&mut self.count, count) != count && play.is_running() {
            ui.sound(if count.is_some() { Effect::Count } else { Effect::Go });
        }
        self.follow_pauses(ui, play);
        if self.finish.is_none() && play.ending().is_some() {
            let tags = self.tags(ui, play);
            self.overlay = None;
            self.finish = Finish::new(ui, link, self.view.as_ref(), tags);
        }
    }

    fn follow_pauses(&mut self, ui: &Ui, play: &mut Play) {
        let is_solo = play.duel_seat().is_none() && !play.seats().is_empty() && !play.terms().demo;
        if !ui.has_focus && is_solo && self.finish.is_none() {
            self.overlay.get_or_insert_with(Overlay::menu);
        }
        // When a duel's pause runs out, the player must see the countdown.
        let is_holding = play.duel_seat().is_some_and(|seat| play.hold(seat, ui.now).is_some());
        if std::mem::replace(&mut self.was_holding, is_holding) && !is_holding {
            self.overlay = None;
        }
        self.settle_pause(play);
    }

    fn settle_pause(&mut self, play: &mut Play) {
        if self.overlay.is_some() {
            self.release_all(play);
        }
        if self.finish.is_none() {
            play.set_paused(self.overlay.is_some());
        }
    }

    /// The seats that people steer from this keyboard.
    fn steered(&self, play: &Play) -> Vec<Seat> {
        let is_human =
            |seat: &Seat| !play.terms().demo && (*seat == Seat::First || self.rival.is_none());
        play.seats().iter().copied().filter(is_human).collect()
    }

    fn tags(&self, ui: &Ui, play: &Play) -> [Tag; 2] {
        let (steered, players) = (self.steered(play), &play.status().players);
        Seat::ALL.map(|seat| {
            let name = match (players.get(seat.index()), self.rival) {
                (_, Some(rival)) if seat == Seat::Second => rival.to_owned(),
                (Some(player), _) if players.len() > 1 || steered.len() < 2 => player.label(),
                _ => format!("Player {}", seat.index() + 1),
            };
            let sets = if steered.len() > 1 { &[seat][..] } else { play.terms().seats };
            let keys: Vec<String> = sets.iter().map(|&set| self.steering_keys(ui, set)).collect();
            Tag {
                name,
                keys: steered.contains(&seat).then(|| keys.join(" or ")),
                is_you: steered == [seat],
            }
        })
    }

    fn steering_keys(&self, ui: &Ui, seat: Seat) -> String {
        let ways = [Direction::Up, Direction::Left, Direction::Down, Direction::Right];
        let control = |way: Direction| {
            self.cabinet.controls.iter().find(|c| c.does == Does::Key(seat, way.key()))
        };
        let labels: Vec<String> =
            ways.into_iter().filter_map(control).map(|c| ui.keymap.label(c)).collect();
        labels.join(" ")
    }

    fn scene<'a>(&self, ui: &Ui, play: &'a Play) -> Scene<'a> {
        Scene {
            progress: play.progress(ui.now),
            upcoming: play.upcoming(),
            tags: self.tags(ui, play),
            is_counting_down: play.countdown(ui.now).is_some(),
            ended: self.finish.as_ref().map(|finish| finish.outcome_and_age(ui)),
            ..Scene::of(play.previous(), play.shown().1, self.clock, ui)
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, link: &mut Link) -> Option<Wish> {
        let round_trip = link.session.round_trip().unwrap_or_default();
        let play = link.session.play_mut()?;
        if ui.canvas.is_on() {
            // The round trip gives a steady count, where the latest message would give a flicker.
            let ticks =
                (round_trip.as_secs_f32() * f32::from(play.terms().ticks_per_second)).round();
            let is_guessing = play.is_running() && play.countdown(ui.now).is_none();
            let guessed =
                play.duel_seat().filter(|_| is_guessing).map(|seat| (seat.other(), ticks as u32));
            let scene = Scene { guessed, ..self.scene(ui, play) };
            self.view.draw(&mut ui.canvas, &scene);
        }
        ui.wishes.moves |= play.is_running();
        ui.wishes.tune = (play.is_running()).then(|| self.view.tune(play.shown().1));
        let status = self.view.status(play.shown().1);
        let status: Vec<String> =
            status.iter().map(|(name, value)| format!("{name} {value}")).collect();
        ui.wishes.title =
            format!("{} - {} - {}", self.cabinet.title, self.state(ui, play), status.join(", "));
        if let Some(finish) = &mut self.finish {
            return finish.show(ui, link, self.cabinet);
        }
        let wish = match self.overlay.take() {
            Some(overlay) => {
                let (next, wish) = overlay.show(ui, play, self.cabinet, self.is_loaded);
                self.overlay = next;
                wish
            }
            None => {
                signs::draw(ui, play, &link.server);
                self.show_bar(ui, link);
                None
            }
        };
        let play = link.session.play_mut()?;
        self.take_keys(ui, play);
        self.settle_pause(play);
        if wish.is_some() && play.terms().demo {
            let score = play.shown().1.record().score;
            ui.replace(Message::news("AUTO PLAY", format!("Final score: {score}")));
            return None;
        }
        wish
    }

    fn state(&self, ui: &Ui, play: &Play) -> &'static str {
        match (self.finish.as_ref().and_then(|finish| finish.state(ui)), &self.overlay) {
            (Some(state), _) => state,
            _ if play.is_reconnecting() => "reconnecting",
            (_, Some(Overlay::Help { .. })) => "help",
            (_, Some(_)) => "paused",
            // A solo room's status trails the player's own resume.
            _ if play.status().phase == Phase::Paused
                && !play.is_running()
                && play.status().epoch > 0 =>
            {
                "paused"
            }
            _ => "playing",
        }
    }

    fn show_bar(&mut self, ui: &mut Ui, link: &Link) {
        let Some(play) = link.session.play() else { return };
        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Escape, "menu") {
            self.overlay = Some(Overlay::menu());
        }
        if hints.tell(ui, &ui.keymap.label(&GLOBAL_CONTROLS[0]), "help") || ui.pressed(Position::F1)
        {
            self.overlay = Some(Overlay::Help { over_menu: false });
        }
        let is_live =
            |control: &&Control| control.applies(play.terms().demo) && !play.seats().is_empty();
        for control in self.cabinet.controls.iter().filter(is_live) {
            let action = match control.does {
                Does::Key(_, Key::Fire) => "fire",
                Does::Key(_, Key::Blast) => "blast",
                Does::Pace(true) => "faster",
                Does::Pace(false) => "slower",
                _ => continue,
            };
            hints.tell(ui, &ui.keymap.label(control), action);
        }
        signs::line_quality(ui, hints, link);
    }

    fn take_keys(&mut self, ui: &mut Ui, play: &mut Play) {
        match ui.input.clone() {
            Some(Input::Focus(false)) => self.release_all(play),
            Some(Input::Release(position)) => self.release(play, position),
            Some(Input::Press(press)) if !press.repeat && self.overlay.is_none() => {
                let controls = self.cabinet.all_controls().filter(|c| c.applies(play.terms().demo));
                match ui.keymap.action(controls, &press) {
                    Some(Does::Key(seat, key)) => self.press(play, press.position, seat, key),
                    Some(Does::Pace(faster)) => {
                        let pace =
                            if faster { play.pace().saturating_mul(2) } else { play.pace() / 2 };
                        play.command(Command::Pace(pace.clamp(1, MAX_PACE)));
                    }
                    Some(Does::Quit) => self.overlay = Some(Overlay::quit()),
                    Some(Does::Help) => self.overlay = Some(Overlay::Help { over_menu: false }),
                    Some(Does::Mute) | None => return,
                }
                ui.input = None;
            }
            _ => {}
        }
    }

    fn press(&mut self, play: &mut Play, position: Option<Position>, seat: Seat, key: Key) {
        let seat = match self.steered(play)[..] {
            [] => return,
            [only] => only,
            _ => seat,
        };
        play.key(KeyEvent::press(seat, key));
        match position {
            Some(position) => self.held.push((position, seat, key)),
            // Its release could not be told from any other's.
            None => play.key(KeyEvent::release(seat, key)),
        }
    }

    fn release(&mut self, play: &mut Play, position: Position) {
        let released: Vec<_> = self.held.extract_if(.., |held| held.0 == position).collect();
        for (_, seat, key) in released {
            // An arrow and a letter may hold the same key.
            if !self.held.iter().any(|held| (held.1, held.2) == (seat, key)) {
                play.key(KeyEvent::release(seat, key));
            }
        }
    }

    fn release_all(&mut self, play: &mut Play) {
        self.held.drain(..).for_each(|(_, seat, key)| play.key(KeyEvent::release(seat, key)));
    }
}
