//! Star Trek's cabinet.

mod beams;
mod bitmap;
mod camera;
mod craft;
mod effects;
mod help;
mod hud;
mod menu;
mod radar;
mod scenery;
mod sky;
mod sounds;
mod story;
#[cfg(test)]
mod tests;
mod view;

use std::sync::LazyLock;

use arcade_games::trek::{self, Autopilot, Style};
use arcade_games::{Key, SeatId, Setup};

use crate::draw::Sheet;
use crate::keys::Position;
use crate::ui::{Action, Cabinet, Control, DemoPlan, Pad, Steering};

static SPRITES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("sprites.txt")));

const SETUP: Setup = Setup::Trek(trek::Setup {});

pub(super) const CABINET: Cabinet = Cabinet {
    name: "trek",
    rules: &["trek"],
    title: "Star Trek",
    blurb: "The academy's cadets are lost in space. Take the Enterprise out to find them, and hold \
            off the cloaked invaders for as long as you can.",
    accent: |hues| hues.cyan,
    controls: CONTROLS,
    lineup: None,
    pad: |_| &Pad {
        steering: Steering::EightWay,
        buttons: &[
            ("FIRE", Key::Fire),
            ("BLAST", Key::Blast),
            ("SLOW", Key::Slower),
            ("FAST", Key::Faster),
            ("FEWER", Key::RateDown),
            ("MORE", Key::RateUp),
        ],
    },
    menu: || Box::new(menu::MainMenu::default()),
    soundtrack: sounds::SOUNDTRACK,
    view: |_| Box::new(view::TrekView::default()),
    demo,
    pilot: |_| None,
    help: help::draw,
};

const fn presses(key: Key) -> Action {
    Action::Key(SeatId::FIRST, key)
}

const fn steer(id: &'static str, label: &'static str, at: Position, key: Key) -> Control {
    Control::at(id, label, at, presses(key)).in_group("Steer")
}

const CONTROLS: &[Control] = &[
    steer("trek_up", "Steer up", Position::ArrowUp, Key::Up),
    steer("trek_left", "Steer left", Position::ArrowLeft, Key::Left),
    steer("trek_down", "Steer down", Position::ArrowDown, Key::Down),
    steer("trek_right", "Steer right", Position::ArrowRight, Key::Right),
    Control::at("trek_fire", "Laser (free)", Position::Space, presses(Key::Fire)),
    Control::letter("trek_blast", "Full-power laser", 'd', presses(Key::Blast)),
    Control::letter("trek_faster", "Faster", 'f', presses(Key::Faster)),
    Control::letter("trek_slower", "Slower", 's', presses(Key::Slower)),
    Control::letter("trek_rate_up", "More enemies", 'r', presses(Key::RateUp)),
    Control::letter("trek_rate_down", "Fewer enemies", 'R', presses(Key::RateDown)),
];

/// The simple pilot flies as a person would, and after three minutes it has plenty to shoot at.
fn demo(_seed: u64) -> DemoPlan {
    let pilots = vec![Box::new(Autopilot::new(Style::Simple)) as _];
    DemoPlan { setup: SETUP, pilots, skip_seconds: 170.0 }
}
