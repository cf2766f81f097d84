//! A game that plays by itself behind a menu. It is decoration, so it needs no server.

use std::time::Duration;

use arcade_games::{Agent, Dice, Game, Input, Key, SeatId};

use crate::ui::{MAX_FRAME_SECONDS, Mode, Scene, Ui, View};

/// How many games are tried, to find one that outlasts the part that is skipped.
const MAX_STARTS: usize = 5;

#[derive(Default)]
pub(crate) struct Demo {
    /// Of the mode that was last drawn.
    rules: &'static str,
    current: Option<DemoGame>,
    last_frame: Duration,
}

struct DemoGame {
    rate: f32,
    previous: Game,
    game: Game,
    pilots: Vec<Box<dyn Agent>>,
    dice: Dice,
    view: Box<dyn View>,
    ticks: u32,
    clock: f32,
}

impl Demo {
    /// Plays on while the window has the focus, and draws the whole screen. It starts afresh when
    /// `mode` changes.
    pub(crate) fn draw(&mut self, ui: &mut Ui, mode: &Mode) {
        if self.rules != mode.rules {
            *self = Self { rules: mode.rules, ..Self::default() };
        }
        ui.output.is_animating |= ui.has_focus;
        if !ui.canvas.is_on() {
            return;
        }
        let elapsed =
            ui.since(std::mem::replace(&mut self.last_frame, ui.now)).min(MAX_FRAME_SECONDS);
        self.current.take_if(|current| current.game.placings().is_some());
        let current = self.current.get_or_insert_with(|| {
            // A game that ends in the part that is skipped would show for one frame.
            let running = (0..MAX_STARTS)
                .map(|_| DemoGame::start(mode, ui))
                .find(|current| current.game.placings().is_none());
            running.unwrap_or_else(|| DemoGame::start(mode, ui))
        });
        current.play(if ui.has_focus { elapsed } else { 0.0 }, ui);
        let progress = (current.clock * current.rate - current.ticks as f32).clamp(0.0, 1.0);
        let scene = Scene {
            progress,
            is_backdrop: true,
            ..ui.scene(&current.previous, &current.game, current.clock)
        };
        current.view.follow(&scene);
        ui.canvas.decoration(|canvas| current.view.draw(canvas, &scene));
    }
}

impl DemoGame {
    fn start(mode: &Mode, ui: &mut Ui) -> Self {
        let (cabinet, seed) = (ui.cabinets.of_rules(mode.rules), ui.seed());
        let (demo, mut dice) = ((mode.demo)(seed), Dice::new(seed));
        let (mut game, view) = (demo.setup.start(dice.luck()), (cabinet.view)(&demo.setup));
        if demo.setup.spec().is_ok_and(|spec| spec.has_lobby()) {
            let seats = SeatId::all().take(demo.players);
            let arrivals: Vec<_> = seats.map(|seat| Input::press(seat, Key::Seat)).collect();
            game.advance(&arrivals, dice.luck(), &mut |_| {});
        }
        let mut current = Self {
            rate: demo.setup.spec().map_or(1.0, |spec| spec.ticks_per_second.into()),
            previous: game.clone(),
            game,
            pilots: (0..demo.players as u64)
                .map(|seat| demo.setup.computer(demo.skill, seed.wrapping_add(seat)))
                .collect(),
            dice,
            view,
            ticks: 0,
            clock: 0.0,
        };
        current.play(demo.skip_seconds, ui);

        current
    }

    fn play(&mut self, seconds: f32, ui: &Ui) {
        self.clock += seconds;
        while (self.ticks + 1) as f32 <= self.clock * self.rate && self.game.placings().is_none() {
            self.ticks += 1;
            let pilots = self.pilots.iter_mut().zip(SeatId::all());
            let keys: Vec<_> =
                pilots.flat_map(|(pilot, seat)| pilot.inputs(&self.game, seat)).collect();
            let mut cues = Vec::new();
            self.previous.clone_from(&self.game);
            self.game.advance(&keys, self.dice.luck(), &mut |cue| cues.push(cue));
            let scene = ui.scene(&self.previous, &self.game, self.ticks as f32 / self.rate);
            for cue in &cues {
                self.view.cue(cue, &scene);
            }
        }
    }
}
