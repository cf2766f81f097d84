//! How long the busiest screen of each game takes to be ready, with prediction over a line of
//! 200 ms. The last line of output is JSON.

#![allow(clippy::unwrap_used)]

// The tests use more of it.
#[allow(dead_code)]
#[path = "../tests/screens/stage/mod.rs"]
mod stage;

use std::time::Duration;

use arcade_client::desktop::{Opening, Position};
use arcade_games::nightmare::{self, BuiltIn, Difficulty, Sleepwalker};
use arcade_games::snake::{self, Mode, Rival};
use arcade_games::team::Manner;
use arcade_games::{
    Agent, Game, SeatId, Setup, Skill, company, descent, fleet, party, rescue, term, trek,
};
use serde_json::{Map, Value, json};

use self::stage::Stage;
use self::stage::server::SHARED;

/// A scene's name, and what brings it on stage.
type Scene = (&'static str, fn() -> Stage);

const SCENES: [Scene; 13] = [
    ("menu", || Stage::new(Opening::Menu, "")),
    ("gallery", gallery),
    ("snake_duel", snake_duel),
    ("snake_full", snake_full),
    ("party", party),
    ("trek", trek_at_its_end),
    ("nightmare", manor),
    ("term", power_cut),
    ("rescue", first_boss),
    ("descent", deep_floor),
    ("fleet", late_wave_of_eight),
    ("company", deep_floor_of_eight),
    ("editor", largest_draft),
];

fn far_away(opening: Opening, pilot: impl Agent + 'static) -> Stage {
    let settings = format!("server = '{SHARED}'");
    let mut stage = Stage::new(Opening::Menu, &settings);
    stage.server.borrow_mut().round_trip = Duration::from_millis(200);
    stage.add(opening, &settings);
    stage.window().pilot = Some((Box::new(pilot), SeatId::FIRST));
    stage
}

fn gallery() -> Stage {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE"]);
    stage
}

fn snake_duel() -> Stage {
    let setup = Setup::Snake(snake::Setup::standard(Mode::Dual));
    let mut stage = far_away(Opening::Host(setup), Rival::new(Skill::Hard, 1));
    stage.until_title("room");
    let invite = format!("{SHARED}/{}", stage.title().rsplit(' ').next().unwrap());
    stage.add(Opening::Join(invite.parse().unwrap()), "");
    stage.window().pilot = Some((Box::new(Rival::new(Skill::Hard, 2)), SeatId::SECOND));
    stage.run(15.0);
    stage
}

/// Auto play at 64x, on a board that is nearly full.
fn snake_full() -> Stage {
    let mut stage = Stage::new(Opening::Play(Setup::Snake(snake::Setup::standard(Mode::Auto))), "");
    stage.tap(&[Position::KeyF; 6]);
    stage.until(|stage| matches!(game(stage), Some(Game::Snake(g)) if g.snakes[0].score > 600));
    stage
}

/// A match that has begun, with computer players on the other seats.
fn room_of_eight(setup: Setup, pilot: impl Agent + 'static) -> Stage {
    let mut stage = far_away(Opening::Host(setup), pilot);
    stage.until_title("room");
    for _ in 1..SeatId::MAX {
        stage.touch(&["ADD COMPUTER"]);
    }
    stage.touch(&["START"]);
    stage
}

fn late_wave_of_eight() -> Stage {
    let mut stage =
        room_of_eight(Setup::Fleet(fleet::Setup {}), fleet::Wingman::new(Manner::Helper, 1));
    stage.run(150.0);
    stage.until(|stage| matches!(game(stage), Some(Game::Fleet(game)) if game.wave.number >= 11));
    stage
}

fn deep_floor_of_eight() -> Stage {
    let pilot = company::Companion::new(Manner::Helper, 1);
    let mut stage = room_of_eight(Setup::Company(company::Setup {}), pilot);
    stage.until(|stage| matches!(game(stage), Some(Game::Company(game)) if game.floor.depth >= 5 && game.dread > 600));
    stage
}

/// Eight snakes, as the dark closes in.
fn party() -> Stage {
    let setup = Setup::Party(party::Setup::default());
    let mut stage = room_of_eight(setup, party::Computer::new(Skill::Hard, 1));
    stage.until(|stage| matches!(game(stage), Some(Game::Party(game)) if game.steps == 60));
    stage
}

fn trek_at_its_end() -> Stage {
    let pilot = trek::Autopilot::new(trek::Style::Best);
    let mut stage = far_away(Opening::Play(Setup::Trek(trek::Setup {})), pilot);
    stage.until(|stage| matches!(game(stage), Some(Game::Trek(game)) if game.enemies.len() > 60));
    stage
}

fn manor() -> Stage {
    let setup = Setup::Nightmare(nightmare::Setup::built_in(BuiltIn::Manor, Difficulty::Hard));
    let mut stage = far_away(Opening::Play(setup), Sleepwalker::default());
    stage.run(40.0);
    stage
}

/// The level that is played in the dark.
fn power_cut() -> Stage {
    let mut stage = far_away(Opening::Play(Setup::Term(term::Setup::Level(11))), term::Truant);
    stage.run(10.0);
    stage
}

fn first_boss() -> Stage {
    let pilot = rescue::Captain::new(rescue::Style::Rescuer);
    let mut stage = far_away(Opening::Play(Setup::Rescue(rescue::Setup {})), pilot);
    stage.until(|stage| matches!(game(stage), Some(Game::Rescue(game)) if game.wave.number == 4));
    stage
}

fn deep_floor() -> Stage {
    let pilot = descent::Dreamer(descent::Style::Careful);
    let mut stage = far_away(Opening::Play(Setup::Descent(descent::Setup {})), pilot);
    stage.until(|stage| matches!(game(stage), Some(Game::Descent(game)) if game.floor.depth == 4));
    stage
}

fn largest_draft() -> Stage {
    use Position::{ArrowDown, ArrowLeft, Escape};
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE", "NIGHTMARE", "EDITOR", "NEW MAZE"]);
    stage.tap(&[Escape, ArrowDown, ArrowDown, ArrowLeft, Escape]);
    stage.until_title("editor");
    stage
}

fn game(stage: &Stage) -> Option<Game> {
    stage.windows[stage.front].driver.app.game().map(|(_, game)| game)
}

fn main() {
    // `cargo test --all-targets` runs a benchmark without this argument, only to see that it works.
    let frames = if std::env::args().any(|argument| argument == "--bench") { 2000 } else { 20 };
    let mut report = Map::new();
    for (name, bring_on) in SCENES {
        eprintln!("{name}…");
        let mut stage = bring_on();
        let was_playing = game(&stage).is_some();
        let mut times = Vec::new();
        while times.len() < frames && game(&stage).is_some() == was_playing {
            times.push(stage.frame(true));
        }
        times.sort();
        let ms = |time: Duration| (time.as_secs_f64() * 1e5).round() / 100.0;
        let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
        let figures = json!({ "frames": times.len(), "median_ms": ms(median), "p99_ms": ms(p99), "max_ms": ms(times[times.len() - 1]) });
        report.insert(name.into(), figures);
    }
    println!("{}", Value::Object(report));
}
