//! One match on the screen: its picture, its keys, and what lies over it.

use std::time::Duration;

use arcade_games::{Contest, Key, SeatId, Skill};
use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::{Command, Entry, LobbyCall, Occasion, Stage, Tick};

use super::ghost::Ghost;
use super::held_keys::{HeldKeys, Source};
use super::overlay::Overlay;
use super::result_view::ResultView;
use super::{Launch, RunTargets, Transition, signs, targets};
use crate::keys::Position;
use crate::logbook::Logbook;
use crate::session::Play;
use crate::ui::gamepad::BUTTON_LABELS;
use crate::ui::remote::{Remote, Reply};
use crate::ui::screens::Message;
use crate::ui::widgets::Hints;
use crate::ui::{
    Action, Cabinet, Device, Event, GLOBAL_CONTROLS, MAX_FRAME_SECONDS, Scene, Tag, Ui, View,
    sounds,
};

/// Past this pace a demonstration's sounds would be a buzz.
const MAX_AUDIBLE_PACE: u8 = 4;

pub(super) struct MatchView {
    pub(super) number: u32,
    cabinet: &'static Cabinet,
    view: Box<dyn View>,
    /// The name of the computer player on the second seat.
    rival: Option<&'static str>,
    ghost: Option<Ghost>,
    /// Whether the room was hosted or joined by invite. Its players then decide whether it is rated.
    is_hosted: bool,
    /// The tick at which a loaded game was continued.
    loaded_at: Option<Tick>,
    clock: f32,
    last_frame: Duration,
    held_keys: HeldKeys,
    overlay: Option<Overlay>,
    /// Whether this player's pause stopped the duel at the last update.
    was_pausing: bool,
    /// The second of the countdown that was last heard.
    count: Option<u64>,
    /// Whether the match was seen in play. Whoever comes to a lobby later has no result to see.
    was_played: bool,
    result_view: Option<ResultView>,
    pub(super) targets: Option<RunTargets>,
    /// What the match has to add to the logbook.
    logbook_entries: Logbook,
}

impl MatchView {
    pub(super) fn new(ui: &Ui, play: &Play, launch: &Launch) -> Self {
        let cabinet = ui.cabinets.of(play.setup());
        let is_local_duel = play.seat_ids().len() == 2 && play.real_time_seat().is_none();
        Self {
            number: play.match_number(),
            cabinet,
            view: (cabinet.view)(play.setup()),
            rival: launch.rival.map(|skill| match skill {
                Skill::Easy => "Computer (easy)",
                Skill::Hard => "Computer (hard)",
            }),
            ghost: launch.ghost.clone().map(Ghost::new),
            is_hosted: matches!(launch.entry, Entry::Host(_) | Entry::Join(_)),
            loaded_at: matches!(launch.entry, Entry::Load(_)).then(|| play.confirmed().0),
            clock: 0.0,
            last_frame: Duration::ZERO,
            held_keys: HeldKeys::new(is_local_duel && launch.rival.is_none()),
            // After a reload, the player says when to go on.
            overlay: (launch.rejoin.is_some() && is_solo(play)).then(Overlay::menu),
            was_pausing: false,
            count: None,
            was_played: !play.spec().has_lobby(),
            result_view: None,
            targets: None,
            logbook_entries: Logbook::default(),
        }
    }

    /// Whether a result is on show, and has not been left for the lobby.
    pub(super) fn shows_result(&self) -> bool {
        self.result_view.as_ref().is_some_and(|result_view| !result_view.is_dismissed)
    }

    pub(super) fn receive(&mut self, ui: &mut Ui, remote: &mut Remote, reply: Reply) {
        let reply = match (&mut self.result_view, &mut self.targets) {
            (Some(result_view), _) => return result_view.receive(ui, remote, reply),
            (None, Some(targets)) => targets.receive(reply),
            (None, None) => Some(reply),
        };
        if let Some(Err(error)) = reply {
            ui.warn(error.why.to_string());
        }
    }

    pub(super) fn log(&self, ui: &mut Ui) {
        ui.log(self.logbook_entries.clone());
    }

    pub(super) fn update(&mut self, ui: &mut Ui, remote: &mut Remote) {
        let Some(play) = remote.session.play_mut() else { return };
        let elapsed = ui.since(std::mem::replace(&mut self.last_frame, ui.now));
        if play.is_running() || self.result_view.is_some() {
            self.clock += elapsed.min(MAX_FRAME_SECONDS);
        }
        self.ghost.iter_mut().for_each(|ghost| ghost.follow(play.shown()));
        let cues = play.take_cues();
        let scene = self.scene(ui, play);
        let followed = self.view.follow(&scene);
        for effect in cues.iter().filter_map(|cue| self.view.cue(cue, &scene)).chain(followed) {
            if play.pace() <= MAX_AUDIBLE_PACE {
                ui.sound(effect);
            }
        }
        let count = play.countdown(ui.now).map(|left| left.as_secs());
        if std::mem::replace(&mut self.count, count) != count && play.is_running() {
            ui.sound(if count.is_some() { sounds::COUNT } else { sounds::GO });
        }
        self.follow_pauses(ui, play);
        self.was_played |= play.is_running();
        targets::progress(play, play.confirmed().1, &mut self.logbook_entries);
        if self.result_view.is_none() && play.result().is_some() && self.was_played {
            let (tags, game) = (self.tags(ui, play), play.confirmed().1);
            let is_practice = play.spec().board.is_some() && !play.state().ranked;
            let counts =
                game.qualifies() && !is_practice && play.state().occasion == Occasion::Plain;
            let (contest, record) =
                (self.targets.as_ref().filter(|_| counts).map(|it| it.contest), game.record());
            let is_best = |it: &Contest| {
                ui.logbook.bests.get(it.0).is_none_or(|best| best.merit < record.merit)
            };
            let new_ghost = contest.filter(|it| play.spec().has_course && is_best(it));
            self.logbook_entries.bests.extend(contest.map(|it| (it.0.into(), record)));
            self.overlay = None;
            self.result_view =
                ResultView::new(ui, remote, self.view.as_ref(), tags, self.targets.take());
            if let Some(result_view) = &mut self.result_view {
                result_view.is_hosted = self.is_hosted;
                new_ghost.into_iter().for_each(|contest| result_view.keep_ghost(remote, contest));
            }
            self.log(ui);
        }
    }

    fn follow_pauses(&mut self, ui: &Ui, play: &mut Play) {
        if (!ui.has_focus || ui.is_hidden) && is_solo(play) && self.result_view.is_none() {
            self.overlay.get_or_insert_with(Overlay::menu);
        }
        // When a duel's pause runs out, the player must see the countdown.
        let is_pausing =
            play.real_time_seat().is_some_and(|seat| play.hold_of(seat, ui.now).is_some());
        if std::mem::replace(&mut self.was_pausing, is_pausing) && !is_pausing {
            self.overlay = None;
        }
        self.apply_pause(ui, play);
    }

    fn apply_pause(&mut self, ui: &Ui, play: &mut Play) {
        if self.overlay.is_some() {
            self.held_keys.release_all(play);
        }
        if self.result_view.is_none() {
            play.set_paused(self.overlay.is_some() || ui.is_hidden);
        }
    }

    /// The seats that people steer from this keyboard.
    fn steered(&self, play: &Play) -> Vec<SeatId> {
        let is_human =
            |seat: &SeatId| !play.spec().demo && (*seat == SeatId::FIRST || self.rival.is_none());
        play.seat_ids().iter().copied().filter(is_human).collect()
    }

    fn tags(&self, ui: &Ui, play: &Play) -> Vec<Tag> {
        let (steered, players) = (self.steered(play), &play.state().players);
        let tag = |seat: SeatId| {
            let name = match (players.get(seat.index()), self.rival) {
                (_, Some(rival)) if seat == SeatId::SECOND => rival.to_owned(),
                (Some(player), _) if players.len() > 1 || steered.len() < 2 => player.label(),
                _ => format!("Player {}", seat.index() + 1),
            };
            let keys = steered.iter().position(|&own| own == seat).map(|player| match ui.device {
                Device::Keyboard if steered.len() > 1 => {
                    let fire = self.key_label(ui, play, player, Key::Fire);
                    let fire = fire.map(|label| format!(" + {label}"));
                    self.steering_keys(ui, play, player) + &fire.unwrap_or_default()
                }
                // A lone player may use any set of keys.
                Device::Keyboard => {
                    let sets =
                        (0..play.spec().seats.min(2)).map(|set| self.steering_keys(ui, play, set));
                    sets.filter(|keys| !keys.is_empty()).collect::<Vec<_>>().join(" or ")
                }
                Device::Touch if steered.len() < 2 => "swipe".into(),
                Device::Touch => {
                    let is_left = (player == 0) != self.held_keys.is_mirrored;
                    format!("swipe on the {}", if is_left { "left" } else { "right" })
                }
                Device::Gamepad => format!("gamepad {}", player + 1),
            });
            let is_away = players.get(seat.index()).is_some_and(|player| !player.connected);
            let wins = play.state().wins.get(seat.index()).copied().unwrap_or(0);
            Tag { name, keys, is_you: steered == [seat], is_away, wins }
        };
        play.spec().seat_ids().map(tag).collect()
    }

    /// What the keyboard shows for `key`, in the set of keys with this index.
    fn key_label(&self, ui: &Ui, play: &Play, set: usize, key: Key) -> Option<String> {
        let action = Action::Key(SeatId::new(set)?, key);
        let control = self.cabinet.live_controls(play).find(|control| control.action == action)?;
        Some(ui.keymap.label(control))
    }

    fn steering_keys(&self, ui: &Ui, play: &Play, set: usize) -> String {
        let ways = [Key::Up, Key::Left, Key::Down, Key::Right];
        ways.iter()
            .filter_map(|&way| self.key_label(ui, play, set, way))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn labels(&self, ui: &Ui, play: &Play) -> Vec<(Key, String)> {
        let buttons = (self.cabinet.pad)(play.setup()).buttons.iter().zip(BUTTON_LABELS);
        let label = |(&(on_screen, key), on_gamepad): (&(&str, Key), &str)| {
            let on_keyboard = self.key_label(ui, play, 0, key)?;
            match ui.device {
                Device::Keyboard => Some((key, on_keyboard)),
                Device::Touch => Some((key, on_screen.into())),
                Device::Gamepad => Some((key, on_gamepad.into())),
            }
        };
        buttons.filter(|_| !play.seat_ids().is_empty()).filter_map(label).collect()
    }

    fn scene<'a>(&self, ui: &Ui, play: &'a Play) -> Scene<'a> {
        Scene {
            confirmed: play.confirmed().1,
            is_mirrored: self.held_keys.is_mirrored,
            progress: play.progress(ui.now),
            upcoming: play.upcoming_inputs().collect(),
            tags: self.tags(ui, play),
            is_counting_down: play.countdown(ui.now).is_some(),
            ended: self.result_view.as_ref().map(|result_view| result_view.age(ui)),
            ..Scene::of(play.previous(), play.shown().1, self.clock, ui)
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, remote: &mut Remote) -> Option<Transition> {
        let round_trip = remote.session.round_trip().unwrap_or_default();
        let play = remote.session.play_mut()?;
        if ui.canvas.is_on() {
            // The round trip gives a steady count, where the latest message would give a flicker.
            let ticks =
                (round_trip.as_secs_f32() * f32::from(play.spec().ticks_per_second)).round();
            let is_guessing = play.is_running() && play.countdown(ui.now).is_none();
            let is_online = play.real_time_seat().is_some();
            let guessed_ticks = if is_guessing && is_online { ticks as u32 } else { 0 };
            let to_beat = self.targets.as_ref().and_then(|it| it.to_beat(&play.shown().1.record()));
            let labels = self.labels(ui, play);
            let ghost = self.ghost.as_ref().filter(|_| self.result_view.is_none());
            let scene = Scene {
                guessed_ticks,
                labels,
                to_beat,
                ghost: ghost.and_then(Ghost::games),
                ..self.scene(ui, play)
            };
            self.view.draw(&mut ui.canvas, &scene);
            ghost.iter().for_each(|ghost| ghost.draw_lead(ui, self.view.as_ref(), play.shown().1));
        }
        ui.output.is_animating |= play.is_running();
        ui.output.tune = (play.is_running()).then(|| self.view.tune(play.shown().1));
        let status = self.view.status(play.shown().1);
        let status: Vec<String> =
            status.iter().map(|(name, value)| format!("{name} {value}")).collect();
        ui.output.title =
            format!("{} - {} - {}", self.cabinet.title, self.state(ui, play), status.join(", "));
        let crash = self.result_view.as_ref().and_then(|_| self.view.crash(&self.scene(ui, play)));
        if let Some(result_view) = &mut self.result_view {
            return result_view.show(ui, remote, self.cabinet, crash);
        }
        let mut transition = None;
        if let Some(overlay) = self.overlay.take() {
            (self.overlay, transition) = overlay.show(ui, play, self.cabinet, self.loaded_at);
        } else {
            signs::draw(ui, play, &remote.server);
            self.show_bar(ui, remote);
        }
        let play = remote.session.play_mut()?;
        let is_steered =
            self.overlay.is_none() && !self.steered(play).is_empty() && !sits_out(play);
        ui.output.pad = is_steered.then(|| (self.cabinet.pad)(play.setup()));
        self.take_keys(ui, play);
        self.apply_pause(ui, play);
        if transition.is_some() && play.spec().demo {
            let score = play.shown().1.record().score;
            ui.replace(Message::news("AUTO PLAY", format!("Final score: {score}")));
            return None;
        }
        transition
    }

    fn state(&self, ui: &Ui, play: &Play) -> &'static str {
        match &self.overlay {
            _ if let Some(state) = self.result_view.as_ref().and_then(|it| it.state(ui)) => state,
            _ if play.is_reconnecting() => "reconnecting",
            Some(Overlay::Help { .. }) => "help",
            Some(_) => "paused",
            // A solo room's stage trails the player's own resume.
            _ if play.state().stage == Stage::Paused && !play.is_running() => "paused",
            _ => "playing",
        }
    }

    fn show_bar(&mut self, ui: &mut Ui, remote: &mut Remote) {
        let Some(play) = remote.session.play_mut() else { return };
        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Escape, "menu") {
            self.overlay = Some(Overlay::menu());
        }
        if hints.button(ui, &ui.keymap.label(&GLOBAL_CONTROLS[0]), "help")
            || ui.pressed(Position::F1)
        {
            self.overlay = Some(Overlay::Help { over_menu: false });
        }
        if sits_out(play) && hints.offer(ui, Position::Enter, "play from the next round") {
            play.call_lobby(LobbyCall::Ready(true));
        }
        let (players, pad) = (self.steered(play).len(), (self.cabinet.pad)(play.setup()));
        let is_player = !play.seat_ids().is_empty() && !sits_out(play);
        let mut last_hinted = None;
        for control in self.cabinet.live_controls(play).filter(|_| is_player) {
            let keys = ui.keymap.label(control);
            match control.action {
                Action::Pace(faster) => {
                    let label = if faster { "faster" } else { "slower" };
                    if hints.button(ui, &keys, label) {
                        change_pace(play, faster);
                    }
                }
                _ if ui.device != Device::Keyboard => {}
                // A second key for the same thing is left to the help.
                Action::Key(set, key) if last_hinted.replace((set, key)) == Some((set, key)) => {}
                Action::Key(set, key @ (Key::Fire | Key::Blast)) if set.index() < players => {
                    let button = pad.buttons.iter().find(|button| button.1 == key);
                    hints.tell(ui, &keys, &button.map_or("", |button| button.0).to_lowercase());
                }
                _ => {}
            }
        }
        signs::draw_connection_status(ui, hints, remote);
    }

    fn take_keys(&mut self, ui: &mut Ui, play: &mut Play) {
        match ui.event.clone() {
            Some(Event::Focus(false)) => self.held_keys.release_all(play),
            Some(Event::Release(position)) => {
                self.held_keys.release(play, Source::Key(Some(position)))
            }
            Some(Event::Press(press)) if !press.repeat && self.overlay.is_none() => {
                match ui.keymap.action(self.cabinet.live_controls(play), &press) {
                    Some(Action::Key(seat, key)) => self.press(play, press.position, seat, key),
                    Some(Action::Pace(faster)) => change_pace(play, faster),
                    Some(Action::Quit) => self.overlay = Some(Overlay::quit()),
                    Some(Action::Help) => self.overlay = Some(Overlay::Help { over_menu: false }),
                    None if press.position == Some(Position::Enter)
                        && self.view.is_choosing(play.shown().1) =>
                    {
                        self.press(play, press.position, SeatId::FIRST, Key::Fire)
                    }
                    Some(Action::Mute) | None => return,
                }
                ui.event = None;
            }
            Some(event) if self.overlay.is_none() => {
                let seats = self.steered(play);
                self.held_keys.follow(play, &event, (self.cabinet.pad)(play.setup()), &seats);
            }
            _ => {}
        }
    }

    fn press(&mut self, play: &mut Play, position: Option<Position>, set: SeatId, key: Key) {
        let steered = self.steered(play);
        let player = if steered.len() > 1 { set.index() } else { 0 };
        let Some(&seat) = steered.get(player) else { return };
        let source = Source::Key(position);
        // A key's release can go missing, and must not swallow its next press.
        self.held_keys.release(play, source);
        self.held_keys.hold(play, source, seat, &[key]);
        // A key with no known position reports no release, so it counts as a tap.
        if position.is_none() {
            self.held_keys.release(play, source);
        }
    }
}

/// Whether a person plays, and nobody else waits while they pause.
fn is_solo(play: &Play) -> bool {
    play.real_time_seat().is_none() && !play.seat_ids().is_empty() && !play.spec().demo
}

/// Whether the match began without this client's players, who were not ready.
fn sits_out(play: &Play) -> bool {
    let lobby = play.state().lobby.as_ref();
    lobby.zip(play.real_time_seat()).is_some_and(|(lobby, seat)| !lobby.ready.contains(&seat))
}

fn change_pace(play: &mut Play, faster: bool) {
    let pace = if faster { play.pace().saturating_mul(2) } else { play.pace() / 2 };
    play.command(Command::Pace(pace.clamp(1, MAX_PACE)));
}
