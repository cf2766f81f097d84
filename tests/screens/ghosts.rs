//! Racing a row of a table, a friend's challenge, and one's own best.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::{Game, Setup, descent, rescue, term};
use arcade_protocol::{Destination, RunId};

use crate::courses::{ATTACK, DESCENT, RESCUE, run_of};
use crate::online::at_home_on_shared;
use crate::stage::Stage;

/// Lets the pilot play on for a while, and then waits for the result.
fn play_out(stage: &mut Stage, seconds: f32) {
    stage.run(seconds);
    stage.window().pilot = None;
    stage.until_title("game over");
    stage.run(2.0);
}

fn course(stage: &Stage) -> impl PartialEq + std::fmt::Debug + use<> {
    let Some(Game::Term(game)) = stage.game() else { panic!("{}", stage.title()) };
    (game.grade, game.next_grade())
}

#[test]
fn a_link_challenges_a_friend_to_the_same_course_and_counts_for_no_table() {
    let mut stage = run_of(ATTACK);
    stage.run(1.0);
    let first = course(&stage);
    stage.fly(term::Truant);
    play_out(&mut stage, 15.0);
    stage.add(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.choose(&["SCORES", "TERM", "Zoë"]);
    stage.looks_like("run");
    stage.choose(&["CHALLENGE A FRIEND"]);
    let message = stage.copy();

    // The friend's home is their own computer.
    stage.add(Opening::Menu, "nickname = 'Bo'");
    stage.choose(&["PLAY TOGETHER", "JOIN"]);
    stage.input(Event::Text(message));
    stage.tap(&[Enter]);
    stage.looks_like("challenge");
    stage.tap(&[Enter]);
    stage.run(3.0);
    assert_eq!(course(&stage), first);
    stage.tap(&[ArrowUp, ArrowRight, ArrowRight, ArrowDown]);
    stage.fly(term::Truant);
    stage.run(6.0);
    stage.illustrates("race");
    play_out(&mut stage, 30.0);
    stage.looks_like("race-result");
    stage.tap(&[Enter]);
    stage.run(1.0);
    assert_eq!(course(&stage), first);
    assert_eq!(stage.server.borrow_mut().nicknames_in("snake-term"), ["Zoë"]);
}

#[test]
fn ghosts_fly_in_rescue_and_walk_in_descent() {
    let mut stage = run_of(RESCUE);
    stage.fly(rescue::Captain::new(rescue::Style::Rescuer));
    play_out(&mut stage, 20.0);
    stage.add(Opening::Linked(None, Destination::Race(RunId(1))), &at_home_on_shared("Bo"));
    stage.tap(&[Enter]);
    stage.run(2.0);
    stage.looks_like("race-rescue");

    let mut stage = run_of(DESCENT);
    stage.fly(descent::Dreamer(descent::Style::Careful));
    play_out(&mut stage, 20.0);
    stage.add(Opening::Linked(None, Destination::Race(RunId(1))), &at_home_on_shared("Bo"));
    stage.tap(&[Enter]);
    stage.run(0.6);
    stage.looks_like("race-descent");
}

#[test]
fn the_best_of_a_level_is_kept_on_the_device_and_a_damaged_one_is_named() {
    let mut stage = Stage::new(Opening::Play(Setup::Term(term::Setup::Level(1))), "");
    stage.run(1.0);
    let first = course(&stage);
    stage.fly(term::Truant);
    stage.until_title("game over");
    play_out(&mut stage, 0.0);
    stage.choose(&["RACE YOUR BEST"]);
    stage.run(1.0);
    assert_eq!(course(&stage), first);

    let folder = stage.window().folder.clone();
    std::fs::write(folder.path().join("ghosts/term-1.txt"), "?").unwrap();
    stage.add_in(folder, Opening::Play(Setup::Term(term::Setup::Level(1))));
    stage.tap(&[ArrowDown]);
    play_out(&mut stage, 0.0);
    stage.choose(&["RACE YOUR BEST"]);
    assert!(stage.title().contains("The ghost term-1.txt cannot be read"), "{}", stage.title());
}
