//! One match on the screen: its picture, its keys, and what lies over it.

use std::rc::Rc;
use std::time::Duration;

use arcade_games::{Contest, Key, SeatId, Skill};
use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::{Command, Entry, LobbyCall, Occasion, Player, Stage, Tick, printable};

use super::footer::ConnectionStatus;
use super::ghost::Ghost;
use super::held_keys::{HeldKeys, Source};
use super::launch::Launch;
use super::overlay::{Overlay, offer_help};
use super::result_view::ResultView;
use super::seats::{is_solo, sits_out};
use super::smoothing::Smoothing;
use super::targets::RunTargets;
use super::transition::Transition;
use super::{footer, signs, targets};
use crate::keys::Position;
use crate::logbook::Logbook;
use crate::session::Play;
use crate::ui::widgets::{Hints, QuestionDialog};
use crate::ui::{
    Action, BUTTON_LABELS, Cabinet, Device, Event, MAX_FRAME_SECONDS, Scene, Server, Tag, Ui, View,
    sounds,
};

/// Past this pace a demonstration's sounds would be a buzz.
const MAX_AUDIBLE_PACE: u8 = 4;

#[derive(Default)]
enum Phase {
    #[default]
    Playing,
    Covered(Overlay),
    Over(Box<ResultView>),
}

pub(super) struct MatchView {
    pub(super) number: u32,
    cabinet: &'static Cabinet,
    view: Box<dyn View>,
    /// The name of the computer player on the second seat.
    rival: Option<&'static str>,
    ghost: Option<Ghost>,
    /// How the room was entered.
    entry: Entry,
    /// The tick at which a loaded game was continued.
    loaded_at: Option<Tick>,
    clock: f32,
    last_frame: Duration,
    held_keys: HeldKeys,
    smoothing: Smoothing,
    phase: Phase,
    /// Whether this player's pause stopped the duel at the last update.
    was_pausing: bool,
    /// The second of the countdown that was last heard.
    count: Option<u64>,
    /// Whether the match was seen in play. Whoever comes to a lobby later has no result to see.
    was_played: bool,
    targets: Option<RunTargets>,
    /// What the match has to add to the logbook.
    logbook_entries: Logbook,
}

impl MatchView {
    /// Seats the launch's computer players too.
    pub(super) fn new(
        ui: &mut Ui,
        play: &mut Play,
        server: &Rc<Server>,
        launch: &mut Launch,
    ) -> Self {
        if play.spec().demo && play.seat_ids().contains(&SeatId::FIRST) {
            play.set_agent(SeatId::FIRST, play.setup().computer(Skill::Hard, 0));
        }
        if let Some(skill) = launch.rival {
            play.set_agent(SeatId::SECOND, play.setup().computer(skill, ui.seed()));
        }
        let (is_reloaded, is_loaded) =
            (launch.rejoin.is_some(), matches!(launch.entry, Entry::Load(_)));
        launch.remember(play);
        let has_place = |seat: SeatId| play.result().is_some_and(|it| it.placings.has(seat));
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
            entry: launch.entry.clone(),
            loaded_at: is_loaded.then(|| play.confirmed().0),
            clock: 0.0,
            last_frame: Duration::ZERO,
            held_keys: HeldKeys::new(is_local_duel && launch.rival.is_none()),
            smoothing: Smoothing::default(),
            // After a reload, the player says when to go on.
            phase: if is_reloaded && is_solo(play) {
                Phase::Covered(Overlay::menu())
            } else {
                Phase::Playing
            },
            was_pausing: false,
            count: None,
            was_played: !play.spec().has_lobby()
                || (is_reloaded && play.real_time_seat().is_some_and(has_place)),
            targets: RunTargets::of(ui, play, server, launch),
            logbook_entries: Logbook::default(),
        }
    }

    /// Whether a result is on show, and has not been left for the lobby.
    pub(super) fn shows_result(&self) -> bool {
        matches!(&self.phase, Phase::Over(result_view) if !result_view.is_dismissed())
    }

    pub(super) fn result_view(&mut self) -> Option<&mut ResultView> {
        if let Phase::Over(result_view) = &mut self.phase { Some(result_view) } else { None }
    }

    fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(_))
    }

    fn is_covered(&self) -> bool {
        matches!(self.phase, Phase::Covered(_))
    }

    /// Reads the player's best again, since a try has been entered.
    pub(super) fn ask_for_best(&mut self, ui: &Ui) {
        if let Some((targets, nickname)) =
            self.targets.as_mut().zip(ui.settings().nickname.as_ref())
        {
            targets.ask(nickname);
        }
    }

    pub(super) fn log(&self, ui: &mut Ui) {
        ui.log(self.logbook_entries.clone());
    }

    pub(super) fn update(&mut self, ui: &mut Ui, play: &mut Play, server: &Rc<Server>) {
        self.targets.iter_mut().for_each(RunTargets::update);
        self.result_view().into_iter().for_each(|result_view| result_view.update(ui));
        let elapsed = ui.since(std::mem::replace(&mut self.last_frame, ui.now));
        if play.is_running() || self.is_over() {
            self.clock += elapsed.min(MAX_FRAME_SECONDS);
        }
        self.ghost.iter_mut().for_each(|ghost| ghost.follow(play.shown()));
        self.smoothing.follow(play.take_jumps(), elapsed);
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
        if !self.is_over() && play.result().is_some() && self.was_played {
            self.end(ui, play, server);
        }
    }

    /// Logs the match, and goes on to its result.
    fn end(&mut self, ui: &mut Ui, play: &mut Play, server: &Rc<Server>) {
        let (tags, game) = (self.tags(ui, play), play.confirmed().1);
        let is_practice = play.spec().board.is_some() && !play.state().ranked;
        let counts = game.qualifies() && !is_practice && play.state().occasion == Occasion::Plain;
        let (contest, record) =
            (self.targets.as_ref().filter(|_| counts).map(|it| it.contest), game.record());
        let is_best =
            |it: &Contest| ui.logbook.bests.get(it.0).is_none_or(|best| best.merit < record.merit);
        let new_ghost = contest.filter(|it| play.spec().has_course && is_best(it));
        self.logbook_entries.bests.extend(contest.map(|it| (it.0.into(), record)));
        if let Some(mut result_view) = ResultView::new(
            ui,
            play,
            (server, &self.entry),
            self.view.as_ref(),
            tags,
            self.targets.take(),
        ) {
            new_ghost.into_iter().for_each(|contest| result_view.keep_ghost(play, contest));
            self.phase = Phase::Over(Box::new(result_view));
        }
        self.log(ui);
    }

    fn follow_pauses(&mut self, ui: &Ui, play: &mut Play) {
        if (!ui.has_focus || ui.is_hidden) && is_solo(play) && matches!(self.phase, Phase::Playing)
        {
            self.phase = Phase::Covered(Overlay::menu());
        }
        // When a duel's pause runs out, the player must see the countdown.
        let is_pausing =
            play.real_time_seat().is_some_and(|seat| play.hold_of(seat, ui.now).is_some());
        if std::mem::replace(&mut self.was_pausing, is_pausing) && !is_pausing && self.is_covered()
        {
            self.phase = Phase::Playing;
        }
        self.apply_pause(ui, play);
    }

    fn apply_pause(&mut self, ui: &Ui, play: &mut Play) {
        if self.is_covered() {
            self.held_keys.release_all(play);
        }
        if !self.is_over() {
            play.set_paused(self.is_covered() || ui.is_hidden);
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
            let lobby = play.state().lobby.as_ref();
            let is_computer = lobby.is_some_and(|lobby| lobby.computers.contains(&seat));
            let name = match (players.get(seat.index()), self.rival) {
                (_, Some(rival)) if seat == SeatId::SECOND => rival.to_owned(),
                (Some(Player { name: Some(name), .. }), _) if is_computer => printable(name),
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
                Device::Touch if steered.len() < 2 && play.spec().is_coop => "drag".into(),
                Device::Touch if steered.len() < 2 => "swipe".into(),
                Device::Touch => {
                    let is_left = (player == 0) != self.held_keys.is_mirrored;
                    format!("swipe on the {}", if is_left { "left" } else { "right" })
                }
                Device::Gamepad => format!("gamepad {}", player + 1),
            });
            let is_away = players.get(seat.index()).is_some_and(|player| !player.connected);
            let wins = play.state().wins.get(seat.index()).copied().unwrap_or(0);
            Tag { name, keys, is_you: steered == [seat], is_away, is_computer, wins }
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
            ended: if let Phase::Over(result_view) = &self.phase {
                Some(result_view.age(ui))
            } else {
                None
            },
            ..ui.scene(play.previous(), play.shown().1, self.clock)
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        play: &mut Play,
        connection: &ConnectionStatus,
    ) -> Option<Transition> {
        if ui.canvas.is_on() {
            let round_trip = connection.round_trip.unwrap_or_default();
            // The round trip gives a steady count, where the latest message would give a flicker.
            let ticks =
                (round_trip.as_secs_f32() * f32::from(play.spec().ticks_per_second)).round();
            let is_guessing = play.is_running() && play.countdown(ui.now).is_none();
            let is_online = play.real_time_seat().is_some();
            let guessed_ticks = if is_guessing && is_online { ticks as u32 } else { 0 };
            let to_beat = self.targets.as_ref().and_then(|it| it.to_beat(&play.shown().1.record()));
            let labels = self.labels(ui, play);
            let ghost = self.ghost.as_ref().filter(|_| !self.is_over());
            let scene = Scene {
                guessed_ticks,
                offsets: self.smoothing.offsets.clone(),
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
        let crash = self.is_over().then(|| self.view.crash(&self.scene(ui, play))).flatten();
        let mut transition = None;
        self.phase = match std::mem::take(&mut self.phase) {
            Phase::Over(mut result_view) => {
                transition = result_view.show(ui, play, connection.server, crash);
                self.phase = Phase::Over(result_view);
                return transition;
            }
            Phase::Covered(overlay) => {
                let next;
                (next, transition) = overlay.show(ui, play, self.loaded_at);
                next.map_or(Phase::Playing, Phase::Covered)
            }
            Phase::Playing => {
                let is_steered = !self.steered(play).is_empty() && !sits_out(play);
                ui.output.pad = is_steered.then(|| (self.cabinet.pad)(play.setup()));
                signs::draw(ui, play, &connection.server.name());
                self.show_bar(ui, play, connection).map_or(Phase::Playing, Phase::Covered)
            }
        };
        self.take_keys(ui, play);
        self.apply_pause(ui, play);
        if transition.is_some() && play.spec().demo {
            let score = play.shown().1.record().score;
            return Some(Transition::Report(score));
        }
        transition
    }

    fn state(&self, ui: &Ui, play: &Play) -> &'static str {
        match &self.phase {
            Phase::Over(result_view) if let Some(state) = result_view.state(ui) => state,
            _ if play.is_reconnecting() => "reconnecting",
            Phase::Covered(Overlay::Help { .. }) => "help",
            Phase::Covered(_) => "paused",
            // A solo room's stage trails the player's own resume.
            _ if play.state().stage == Stage::Paused && !play.is_running() => "paused",
            _ => "playing",
        }
    }

    /// Gives what the player opens from it.
    fn show_bar(
        &self,
        ui: &mut Ui,
        play: &mut Play,
        connection: &ConnectionStatus,
    ) -> Option<Overlay> {
        let mut hints = Hints::bar(ui);
        let menu = hints.offer(ui, Position::Escape, "menu").then(Overlay::menu);
        let help = offer_help(ui, &mut hints).then_some(Overlay::Help { over_menu: false });
        if !sits_out(play) {
            footer::tell_controls(ui, &mut hints, play, self.steered(play).len());
        } else if hints.offer(
            ui,
            Position::Enter,
            &format!("play from the next {}", self.cabinet.stage()),
        ) {
            play.call_lobby(LobbyCall::Ready(true));
        }
        for control in self.cabinet.live_controls(play) {
            let Action::Pace(faster) = control.action else { continue };
            let (keys, label) =
                (ui.keymap.label(control), if faster { "faster" } else { "slower" });
            if !play.seat_ids().is_empty() && hints.button(ui, control.id, &keys, label) {
                change_pace(play, faster);
            }
        }
        footer::draw_status(ui, hints, play, connection);
        menu.or(help)
    }

    fn take_keys(&mut self, ui: &mut Ui, play: &mut Play) {
        let first = self.steered(play).first().copied().filter(|_| !self.is_covered());
        let cursor = first.and_then(|seat| self.view.cursor(play.shown().1, seat));
        for key in cursor.map(|it| it.keys_for_tap(ui)).unwrap_or_default() {
            self.press(play, None, SeatId::FIRST, key);
        }
        match ui.event.clone() {
            Some(Event::Focus(false)) => self.held_keys.release_all(play),
            Some(Event::Release(position)) => {
                self.held_keys.release(play, Source::Key(Some(position)))
            }
            Some(Event::Press(press)) if !press.repeat && !self.is_covered() => {
                match ui.keymap.action(self.cabinet.live_controls(play), &press) {
                    Some(Action::Key(seat, key)) => self.press(play, press.position, seat, key),
                    Some(Action::Pace(faster)) => change_pace(play, faster),
                    Some(Action::Quit) => {
                        self.phase = Phase::Covered(Overlay::Quit(QuestionDialog::default()))
                    }
                    Some(Action::Help) => {
                        self.phase = Phase::Covered(Overlay::Help { over_menu: false })
                    }
                    None if press.position == Some(Position::Enter) && cursor.is_some() => {
                        self.press(play, press.position, SeatId::FIRST, Key::Fire)
                    }
                    Some(Action::Mute) | None => return,
                }
                ui.event = None;
            }
            Some(event) if !self.is_covered() => {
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

fn change_pace(play: &mut Play, faster: bool) {
    let pace = if faster { play.pace().saturating_mul(2) } else { play.pace() / 2 };
    play.command(Command::Pace(pace.clamp(1, MAX_PACE)));
}
