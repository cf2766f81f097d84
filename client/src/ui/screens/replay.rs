//! Watching a replay, with pause, speed and seeking.

use std::time::Duration;

use arcade_games::{Column, Cue, Game, Record};
use arcade_protocol::{Replay, Tick};

use crate::draw::{EDGE, Rect, Role, SCREEN, Style};
use crate::keys::Position;
use crate::ui::play::mark_crash;
use crate::ui::widgets::{Hints, panel};
use crate::ui::{Cabinet, Cabinets, MAX_FRAME_SECONDS, Scene, Screen, Tag, Ui, View};

const SPEEDS: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const NORMAL_SPEED: usize = 2;
const SEEK_SECONDS: f64 = 5.0;
/// Ticks between the states that are kept to seek from.
const CHECKPOINT_TICKS: u32 = 1024;
const TRACK: Rect = Rect::new(0, 337, SCREEN.w, 7);

/// A replay that can be wound to any tick.
struct SeekableReplay {
    replay: Replay,
    tick: u32,
    previous: Game,
    game: Game,
    checkpoints: Vec<Game>,
}

impl SeekableReplay {
    fn new(replay: Replay) -> Self {
        let game = replay.start();
        Self { replay, tick: 0, previous: game.clone(), checkpoints: vec![game.clone()], game }
    }

    fn seek(&mut self, to: u32, cue: &mut dyn FnMut(Cue)) {
        // From before `to`, so that the step to it is played and `previous` is right.
        let nearest =
            ((to.saturating_sub(1) / CHECKPOINT_TICKS) as usize).min(self.checkpoints.len() - 1);
        let from = nearest as u32 * CHECKPOINT_TICKS;
        if to < self.tick || from > self.tick {
            self.tick = from;
            self.game.clone_from(&self.checkpoints[nearest]);
            self.previous.clone_from(&self.game);
        }
        while self.tick < to {
            let luck = self.replay.luck_ahead(Tick(self.tick), &self.game, 1);
            self.tick += 1;
            if self.tick == to {
                self.previous.clone_from(&self.game);
            }
            self.game.advance(&self.replay.inputs(Tick(self.tick)), luck, cue);
            if self.tick == self.checkpoints.len() as u32 * CHECKPOINT_TICKS {
                self.checkpoints.push(self.game.clone());
            }
        }
    }
}

pub(crate) struct ReplayViewer {
    cabinet: &'static Cabinet,
    view: Box<dyn View>,
    playback: SeekableReplay,
    tags: Vec<Tag>,
    /// In ticks.
    position: f64,
    speed: usize,
    is_paused: bool,
    last_frame: Option<Duration>,
    ended: Option<Duration>,
}

impl ReplayViewer {
    /// `player` names a solo run, whose replay does not.
    pub(crate) fn new(cabinets: Cabinets, replay: Replay, player: Option<String>) -> Self {
        let cabinet = cabinets.of(replay.setup());
        let tags = replay.spec().seat_ids().map(|seat| {
            let name = replay.names().get(seat.index()).or(player.as_ref()).cloned();
            let name = name.unwrap_or_else(|| format!("Player {}", seat.index() + 1));
            Tag { name, ..Tag::default() }
        });
        let (tags, view, playback) =
            (tags.collect(), (cabinet.view)(replay.setup()), SeekableReplay::new(replay));
        Self {
            cabinet,
            view,
            playback,
            tags,
            position: 0.0,
            speed: NORMAL_SPEED,
            is_paused: false,
            last_frame: None,
            ended: None,
        }
    }

    fn rate(&self) -> f64 {
        self.playback.replay.spec().ticks_per_second.into()
    }

    fn length(&self) -> f64 {
        self.playback.replay.ticks().0.into()
    }

    fn seek(&mut self, position: f64) {
        self.position = position.clamp(0.0, self.length());
        self.ended = None;
        self.view = (self.cabinet.view)(self.playback.replay.setup());
        self.playback.seek(self.position.ceil() as u32, &mut |_| {});
    }

    fn play_and_draw(&mut self, ui: &mut Ui) {
        let last_frame = self.last_frame.replace(ui.now).unwrap_or(ui.now);
        let elapsed = ui.since(last_frame).min(MAX_FRAME_SECONDS);
        let speed = if self.is_paused { 0.0 } else { SPEEDS[self.speed] };
        self.position =
            (self.position + f64::from(elapsed * speed) * self.rate()).min(self.length());
        let mut cues = Vec::new();
        self.playback.seek(self.position.ceil() as u32, &mut |cue| cues.push(cue));
        if self.position >= self.length() {
            self.ended.get_or_insert(ui.now);
        }
        let SeekableReplay { replay, previous, game, tick, .. } = &self.playback;
        let over_for = self.ended.map(|since| ui.since(since));
        let clock = (self.position / self.rate()) as f32 + over_for.unwrap_or(0.0).min(2.0);
        let placings = over_for.and_then(|_| replay.placings(game));
        let scene = Scene {
            progress: (self.position + 1.0 - f64::from(*tick)) as f32,
            tags: self.tags.clone(),
            ended: over_for.filter(|_| placings.is_some()),
            ..ui.scene(previous, game, clock)
        };
        let followed = self.view.follow(&scene);
        let effects = cues.iter().filter_map(|cue| self.view.cue(cue, &scene)).chain(followed);
        for effect in effects.filter(|_| speed <= 2.0) {
            ui.sound(effect);
        }
        self.view.draw(&mut ui.canvas, &scene);
        let crash = self.view.crash(&scene);
        if let Some((crash, age)) = crash.as_ref().zip(scene.ended) {
            mark_crash(ui, crash, age);
        }
        if let Some(placings) = placings {
            let words = match placings.winner() {
                winner if placings.seats() == 1 => {
                    self.view.verdict(game, winner.is_some()).headline
                }
                _ if game.team().is_some() => format!("Team score {}", game.record().score),
                Some(seat) => format!("{} wins", scene.tag(seat).name),
                None => "A draw".into(),
            };
            let style = Style::name(ui.hues().gold).centred().at_most(500);
            let y = if crash.is_some_and(|it| it.at.1 < SCREEN.h / 2) { 280 } else { 48 };
            let area = Rect { y, ..SCREEN.centred(ui.canvas.text_width(&words, style) + 32, 30) };
            panel(&mut ui.canvas, area, EDGE);
            ui.canvas.block(Role::Status, |canvas| {
                canvas.text(area.middle(), area.y + 8, &words, style)
            });
        }
    }

    fn time(&self, ticks: f64) -> String {
        Column::Time
            .cell(&Record { time_ms: (ticks * 1000.0 / self.rate()) as u32, ..Record::default() })
    }
}

impl Screen for ReplayViewer {
    fn show(&mut self, ui: &mut Ui) {
        if ui.canvas.is_on() {
            self.play_and_draw(ui);
        }
        let is_playing = !self.is_paused && self.ended.is_none();
        ui.output.is_animating |=
            is_playing || self.ended.is_some_and(|since| ui.since(since) < 2.0);
        ui.output.tune = is_playing.then(|| self.view.tune(&self.playback.game));
        let state = match self.ended {
            Some(_) => "game over",
            None if self.is_paused => "paused",
            None => "playing",
        };
        let second = (self.position / self.rate()) as u32;
        ui.output.title = format!("{} replay - {state} - second {second}", self.cabinet.title);

        let (accent, share) = (ui.accent(self.cabinet), self.position / self.length().max(1.0));
        let line = Rect { h: 3, ..TRACK.below(4) };
        ui.canvas.fill(line, EDGE);
        ui.canvas.fill(Rect { w: (share * f64::from(line.w)) as i32, ..line }, accent);
        if let Some(x) = ui.click_in(Rect { y: TRACK.y - 24, h: TRACK.h + 24, ..TRACK }) {
            self.seek(self.length() * f64::from(x) / f64::from(TRACK.w));
        }
        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Space, if is_playing { "pause" } else { "play" }) {
            self.is_paused = is_playing;
            if self.ended.is_some() {
                self.seek(0.0);
            }
        }
        let back = hints.button(ui, Position::ArrowLeft, "←", "5 s back").then_some(-1);
        let on = hints.button(ui, Position::ArrowRight, "→", "5 s on").then_some(1);
        if let Some(step) = back.or(on).or_else(|| ui.horizontal()) {
            self.seek(self.position + f64::from(step) * SEEK_SECONDS * self.rate());
        }
        if hints.button(ui, Position::ArrowUp, "↑↓", &format!("speed {}x", SPEEDS[self.speed]))
        {
            self.speed = (self.speed + 1) % SPEEDS.len();
        } else if let Some(step) = ui.vertical() {
            self.speed = self.speed.saturating_add_signed(-step as isize).min(SPEEDS.len() - 1);
        }
        if hints.offer(ui, Position::Escape, "back") {
            ui.pop();
        }
        let time = format!("REPLAY {} / {}", self.time(self.position), self.time(self.length()));
        hints.aside(ui, &time);
    }
}

#[cfg(test)]
mod tests {
    use arcade_games::{Agent, SeatId, Setup, snake};
    use arcade_protocol::{Recording, Secret};

    use super::*;

    #[test]
    fn winding_to_any_tick_in_any_order_gives_that_ticks_game() {
        let setup = Setup::Snake(snake::Setup::standard(snake::Mode::Auto));
        let mut recording = Recording::start(setup, Secret([1; 32])).unwrap();
        let (mut pilot, mut games) = (snake::Autopilot::default(), vec![recording.game().clone()]);
        for _ in 0..3000 {
            recording.advance(&pilot.inputs(recording.game(), SeatId::FIRST));
            games.push(recording.game().clone());
        }
        let mut playback = SeekableReplay::new(recording.replay().clone());
        for tick in [5, 3000, 1024, 1025, 0, 2049, 2048, 2048, 1] {
            playback.seek(tick as u32, &mut |_| {});
            assert_eq!(
                (&playback.previous, &playback.game),
                (&games[tick.max(1) - 1], &games[tick]),
                "{tick}"
            );
        }
    }
}
