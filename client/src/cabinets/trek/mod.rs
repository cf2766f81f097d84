//! Star Trek's cabinet.

mod beams;
mod bitmap;
mod camera;
mod craft;
mod effects;
mod fleet;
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

use arcade_games::fleet::Pilot;
use arcade_games::rescue::Power;
use arcade_games::{Key, SeatId, Setup, Skill, trek};

use super::team::controls_with_team;
use crate::draw::Sheet;
use crate::keys::Position;
use crate::ui::{Action, Cabinet, Control, DemoPlan, Mode, Pad, Screen, Steering};

static SPRITES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("sprites.txt")));
static BADGES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("badges.txt")));

const SETUP: Setup = Setup::Trek(trek::Setup {});

pub(super) const CABINET: Cabinet = Cabinet {
    name: "trek",
    title: "Star Trek",
    modes: &[
        Mode {
            rules: "trek",
            title: "STAR TREK",
            about: "Fly the Enterprise, and hold off cloaked invaders for as long as you can.",
            is_party: false,
            demo,
            picture: ((476, 118), 1),
        },
        Mode {
            rules: "rescue",
            title: "RESCUE",
            about: "Save cadets through waves and bosses, and upgrade your ship as you go.",
            is_party: false,
            demo: |_| DemoPlan {
                setup: Setup::Rescue(arcade_games::rescue::Setup {}),
                players: 1,
                skill: Skill::Hard,
                skip_seconds: 50.0,
            },
            picture: ((320, 180), 2),
        },
        Mode {
            rules: "fleet",
            title: "FLEET",
            about: "Fly together against the waves. Cover each other, and fetch whoever is shot down.",
            is_party: true,
            demo: |_| DemoPlan {
                setup: fleet::SETUP,
                players: 4,
                skill: Skill::Hard,
                skip_seconds: 60.0,
            },
            picture: ((320, 180), 3),
        },
    ],
    accent: |hues| hues.cyan,
    controls: CONTROLS,
    multiplayer: Some(&fleet::MULTIPLAYER),
    pad: |setup| match setup {
        Setup::Rescue(_) => &RESCUE_PAD,
        Setup::Fleet(_) => {
            &Pad { buttons: &[("FIRE", Key::Fire), ("SHIELD", Pilot::SHIELD_KEY)], ..PAD }
        }
        _ => &PAD,
    },

    soundtrack: sounds::SOUNDTRACK,
    view: |setup| match setup {
        Setup::Rescue(_) => Box::new(rescue::RescueView::default()),
        Setup::Fleet(_) => Box::new(fleet::FleetView::default()),
        _ => Box::new(view::TrekView::default()),
    },
    help: |canvas, area, setup| match setup {
        Setup::Rescue(_) => rescue::draw_help(canvas, area),
        Setup::Fleet(_) => fleet::draw_help(canvas, area),
        _ => help::draw(canvas, area),
    },
    badges: &BADGES,
    next: |_| None,
    more_setups: Vec::new,
};

pub(super) fn menu(rules: &str) -> Option<Box<dyn Screen>> {
    (rules == CABINET.name).then(|| Box::new(menu::MainMenu::default()) as _)
}

const PAD: Pad = Pad {
    steering: Steering::EightWay,
    buttons: &[
        ("FIRE", Key::Fire),
        ("BLAST", Key::Blast),
        ("SLOWER", Key::Slower),
        ("FASTER", Key::Faster),
        ("FEWER ENEMIES", Key::RateDown),
        ("MORE ENEMIES", Key::RateUp),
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

const SOLO: &[&str] = &["trek", "rescue"];

const fn presses(key: Key) -> Action {
    Action::Key(SeatId::FIRST, key)
}

const fn steer(id: &'static str, label: &'static str, at: Position, key: Key) -> Control {
    Control::at(id, label, at, presses(key)).in_group("Steer").hinted("steer").only_in(SOLO)
}

const fn classic(id: &'static str, label: &'static str, letter: char, key: Key) -> Control {
    Control::letter(id, label, letter, presses(key)).only_in(&["trek"])
}

const fn reroute(id: &'static str, label: &'static str, at: Position, power: Power) -> Control {
    Control::at(id, label, at, presses(power.key())).only_in(&["rescue"])
}

const CONTROLS: &[Control] = controls_with_team!([
    steer("trek_up", "Steer up", Position::ArrowUp, Key::Up),
    steer("trek_left", "Steer left", Position::ArrowLeft, Key::Left),
    steer("trek_down", "Steer down", Position::ArrowDown, Key::Down),
    steer("trek_right", "Steer right", Position::ArrowRight, Key::Right),
    Control::at("trek_fire", "Laser (free)", Position::Space, presses(Key::Fire)).hinted("fire").only_in(SOLO),
    classic("trek_blast", "Full-power laser", 'd', Key::Blast).hinted("blast"),
    classic("trek_faster", "Faster", 'f', Key::Faster).hinted("speed"),
    classic("trek_slower", "Slower", 's', Key::Slower).hinted("speed"),
    classic("trek_rate_up", "More enemies", 'r', Key::RateUp).hinted("enemies"),
    classic("trek_rate_down", "Fewer enemies", 'R', Key::RateDown).hinted("enemies"),
    reroute("rescue_shield", "Power to shield", Position::KeyS, Power::Shield).hinted("shield"),
    reroute("rescue_guns", "Power to guns", Position::KeyD, Power::Guns).hinted("guns"),
    reroute("rescue_engines", "Power to engines", Position::KeyF, Power::Engines).hinted("engines"),
], "fleet", "steer", "fire" "Fire" Key::Fire => [Space KeyE KeyO], "shield" "Shield" Pilot::SHIELD_KEY => [KeyB KeyQ KeyU]);

/// The simple pilot flies as a person would, and after three minutes it has plenty to shoot at.
fn demo(_seed: u64) -> DemoPlan {
    DemoPlan { setup: SETUP, players: 1, skill: Skill::Easy, skip_seconds: 170.0 }
}
