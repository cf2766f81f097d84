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
mod rescue;
mod scenery;
mod ship;
mod sky;
mod sounds;
mod story;
#[cfg(test)]
mod tests;
mod view;

use std::sync::LazyLock;

use arcade_games::rescue::Power;
use arcade_games::{Key, SeatId, Setup, Skill, trek};

use crate::draw::Sheet;
use crate::keys::Position;
use crate::ui::{Action, Cabinet, Control, DemoPlan, Pad, Steering};

static SPRITES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("sprites.txt")));
static BADGES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("badges.txt")));

const SETUP: Setup = Setup::Trek(trek::Setup {});

pub(super) const CABINET: Cabinet = Cabinet {
    name: "trek",
    rules: &["trek", "rescue"],
    title: "Star Trek",
    blurb: "The academy's cadets are lost in space. Take the Enterprise out to find them, and hold \
            off the cloaked invaders for as long as you can.",
    accent: |hues| hues.cyan,
    controls: CONTROLS,
    multiplayer: None,
    pad: |setup| if matches!(setup, Setup::Rescue(_)) { &RESCUE_PAD } else { &PAD },
    menu: || Box::new(menu::MainMenu::default()),
    soundtrack: sounds::SOUNDTRACK,
    view: |setup| match setup {
        Setup::Rescue(_) => Box::new(rescue::RescueView::default()),
        _ => Box::new(view::TrekView::default()),
    },
    demo,
    help: |canvas, area, setup| match setup {
        Setup::Rescue(_) => rescue::draw_help(canvas, area),
        _ => help::draw(canvas, area),
    },
    badges: &BADGES,
    next: |_| None,
    open_link: |_| None,
};

const PAD: Pad = Pad {
    steering: Steering::EightWay,
    buttons: &[
        ("FIRE", Key::Fire),
        ("BLAST", Key::Blast),
        ("SLOW", Key::Slower),
        ("FAST", Key::Faster),
        ("FEWER", Key::RateDown),
        ("MORE", Key::RateUp),
    ],
};

const RESCUE_PAD: Pad = Pad {
    buttons: &[
        ("FIRE", Key::Fire),
        ("GUNS", Power::Guns.key()),
        ("SHIELD", Power::Shield.key()),
        ("ENGINES", Power::Engines.key()),
    ],
    ..PAD
};

const fn presses(key: Key) -> Action {
    Action::Key(SeatId::FIRST, key)
}

const fn steer(id: &'static str, label: &'static str, at: Position, key: Key) -> Control {
    Control::at(id, label, at, presses(key)).in_group("Steer")
}

const fn classic(id: &'static str, label: &'static str, letter: char, key: Key) -> Control {
    Control::letter(id, label, letter, presses(key)).only_in(&["trek"])
}

const fn reroute(id: &'static str, label: &'static str, at: Position, power: Power) -> Control {
    Control::at(id, label, at, presses(power.key())).only_in(&["rescue"])
}

const CONTROLS: &[Control] = &[
    steer("trek_up", "Steer up", Position::ArrowUp, Key::Up),
    steer("trek_left", "Steer left", Position::ArrowLeft, Key::Left),
    steer("trek_down", "Steer down", Position::ArrowDown, Key::Down),
    steer("trek_right", "Steer right", Position::ArrowRight, Key::Right),
    Control::at("trek_fire", "Laser (free)", Position::Space, presses(Key::Fire)),
    classic("trek_blast", "Full-power laser", 'd', Key::Blast),
    classic("trek_faster", "Faster", 'f', Key::Faster),
    classic("trek_slower", "Slower", 's', Key::Slower),
    classic("trek_rate_up", "More enemies", 'r', Key::RateUp),
    classic("trek_rate_down", "Fewer enemies", 'R', Key::RateDown),
    reroute("rescue_shield", "Power to shield", Position::KeyS, Power::Shield),
    reroute("rescue_guns", "Power to guns", Position::KeyD, Power::Guns),
    reroute("rescue_engines", "Power to engines", Position::KeyF, Power::Engines),
];

/// The simple pilot flies as a person would, and after three minutes it has plenty to shoot at.
fn demo(_seed: u64) -> DemoPlan {
    DemoPlan { setup: SETUP, players: 1, skill: Skill::Easy, skip_seconds: 170.0 }
}
