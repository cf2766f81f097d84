//! Star Trek and NIGHTMARE, played to their ends, and the README's film of all three games.

use arcade_client::desktop::Opening;
use arcade_client::desktop::Position::*;
use arcade_games::nightmare::{self, BuiltIn, Difficulty, Sleepwalker};
use arcade_games::{Game, SeatId, Setup, trek};

use crate::online::{at_home_on_shared, duel, hand_to_rivals};
use crate::snake::enter_name;
use crate::stage::Stage;

fn flight(style: trek::Style) -> Stage {
    let mut stage =
        Stage::new(Opening::Play(Setup::Trek(trek::Setup {})), &at_home_on_shared("Zoë"));
    stage.window().pilot = Some((Box::new(trek::Autopilot::new(style)), SeatId::FIRST));
    stage
}

fn dream(maze: BuiltIn, difficulty: Difficulty) -> Stage {
    let setup = Setup::Nightmare(nightmare::Setup::built_in(maze, difficulty));
    let mut stage = Stage::new(Opening::Play(setup), &at_home_on_shared("Zoë"));
    stage.window().pilot = Some((Box::new(Sleepwalker::default()), SeatId::FIRST));
    stage
}

fn until_level_2_has_run(stage: &mut Stage, seconds: u32) {
    stage.until(|stage| match stage.windows[0].driver.app.game() {
        Some((_, Game::Trek(game))) => game.level == 2 && game.level_time_ms() >= seconds * 1000,
        _ => false,
    });
}

#[test]
fn star_trek_is_played_through_both_levels_into_the_top_ten() {
    let mut stage = flight(trek::Style::Simple);
    stage.run(0.5);
    let status = "power 100, time 0, enemies 0, score 0, level 1, speed 1, rate";
    assert!(
        stage.title().starts_with(&format!("Arcade - Star Trek - playing - {status}")),
        "{}",
        stage.title()
    );
    stage.tap(&[KeyH]);
    stage.looks_like("trek-help");
    stage.tap(&[KeyH]);
    until_level_2_has_run(&mut stage, 60);
    stage.looks_like("trek-level-2");
    enter_name(&mut stage, &"한".repeat(16));
    stage.run(6.0);
    stage.looks_like("trek-result");
    stage.tap(&[Escape]);
    stage.looks_like("trek-menu");
    stage.tap(&[Enter]);
    stage.run(5.0);
    stage.looks_like("trek-story");
}

#[test]
fn nightmare_is_won_told_and_entered_in_its_table() {
    let mut stage = dream(BuiltIn::Nursery, Difficulty::Easy);
    stage.run(2.0);
    stage.looks_like("nightmare-nursery");
    stage.tap(&[KeyH]);
    stage.looks_like("nightmare-help");
    stage.tap(&[KeyH, KeyQ]);
    stage.looks_like("nightmare-quit");
    stage.tap(&[Space]);
    stage.window().pilot = Some((Box::new(Sleepwalker::default()), SeatId::FIRST));
    stage.until_title("game over");
    stage.run(12.0);
    stage.looks_like("nightmare-ending");
    while !stage.title().contains("enter name") {
        stage.tap(&[Space]);
    }
    enter_name(&mut stage, "Zoë");
    stage.run(6.0);
    stage.looks_like("nightmare-result");
    stage.tap(&[Escape]);
    stage.looks_like("nightmare-menu");
}

#[test]
fn all_three_games_look_as_the_readme_shows() {
    let (mut snakes, _) = duel(30, ["Zoë", "가나다"]);
    hand_to_rivals(&mut snakes);
    snakes.run(14.0);
    let mut ship = flight(trek::Style::Best);
    until_level_2_has_run(&mut ship, 150);
    let mut maze = dream(BuiltIn::Cellar, Difficulty::Easy);
    maze.run(20.0);

    for (mut stage, name) in [(snakes, "snake"), (ship, "trek"), (maze, "nightmare")] {
        stage.illustrates(name);
    }
}
