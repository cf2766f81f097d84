//! Rated duels, the ladder, and a player's page.

use std::rc::Rc;

use arcade_client::desktop::Opening;
use arcade_client::desktop::Position::*;
use arcade_games::snake::Mode;
use tempfile::TempDir;

use crate::online::{at_home_on_shared, invite};
use crate::snake::setup;
use crate::stage::Stage;
use crate::stage::server::SHARED;

/// The host asks for a rated duel, and the guest's window is in front with the question.
fn offer(stage: &mut Stage, host: &Rc<TempDir>, guest: &Rc<TempDir>) {
    stage.add_in(host.clone(), Opening::Host(setup(Mode::Dual)));
    stage.choose(&["RATED"]);
    let invite = invite(stage, SHARED);
    stage.add_in(guest.clone(), Opening::Join(invite));
    stage.until_title("rated?");
}

/// The front window steers into the wall.
pub(crate) fn lose(stage: &mut Stage) {
    stage.run(3.3);
    stage.tap(&[ArrowUp]);
    stage.until_title("game over");
    stage.run(2.0);
}

fn club(names: &[&str]) -> Stage {
    let mut stage = Stage::new(Opening::Menu, &at_home_on_shared(names[0]));
    names[1..].iter().for_each(|name| stage.add(Opening::Menu, &at_home_on_shared(name)));
    stage
}

#[test]
fn a_hosted_duel_is_rated_when_both_agree_and_its_result_shows_the_change() {
    let mut stage = club(&["Zoë", &"한".repeat(16)]);
    let [host, guest] = [0, 1].map(|index| stage.windows[index].folder.clone());
    offer(&mut stage, &host, &guest);
    stage.looks_like("rated-question");
    stage.tap(&[Enter]);
    stage.looks_like("rated-countdown");
    lose(&mut stage);
    stage.looks_like("rated-result");

    // One of them would rather not.
    stage.choose(&["REMATCH"]);
    stage.front = 2;
    stage.run(1.0);
    stage.tap(&[Enter]);
    lose(&mut stage);
    stage.front = 0;
    stage.choose(&["SCORES"]);
    stage.touch(&["Your matches"]);
    stage.looks_like("history");
    stage.tap(&[Enter]);
    stage.looks_like("match-page");
    stage.choose(&["WATCH THE REPLAY"]);
    stage.until_title("Snake replay");
}

#[test]
fn a_club_fills_its_ladder_and_its_pages() {
    let mut stage = club(&["Zoë", "李雷", "Юля", "Bo"]);
    let folders: Vec<_> = stage.windows.drain(..).map(|window| window.folder).collect();
    for round in 0..8 {
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)] {
            let (host, guest) = if (round + b) % 3 == 0 { (b, a) } else { (a, b) };
            offer(&mut stage, &folders[host], &folders[guest]);
            stage.tap(&[Enter]);
            lose(&mut stage);
            stage.windows.drain(..).for_each(|mut window| window.driver.close());
        }
    }
    stage.add_in(folders[0].clone(), Opening::Menu);
    stage.choose(&["SCORES", "Duels"]);
    stage.looks_like("ladder");
    stage.tap(&[ArrowDown, Enter]);
    stage.illustrates("career");
    stage.tap(&[Escape, Escape]);
    stage.touch(&["All matches", "older"]);
    stage.looks_like("latest-matches");
}

#[test]
fn a_player_whose_name_is_taken_is_told() {
    let mut stage = Stage::new(Opening::Host(setup(Mode::Dual)), &at_home_on_shared("Zoë"));
    stage.add(Opening::Host(setup(Mode::Dual)), &at_home_on_shared("ZOË"));
    stage.run(0.5);
    (0..30).for_each(|_| _ = stage.frame(true));
    stage.looks_like("name-taken");
}
