//! Getting in, and back in: reloads, freed seats, and nicknames that are somebody else's.

use arcade_client::desktop::{Event, Opening};
use arcade_games::party::{self, Length};
use arcade_games::snake::Mode;
use arcade_protocol::Invite;

use crate::online::{at_home_on_shared, duel, invite};
use crate::party::{lobby, start};
use crate::phones::show_code;
use crate::players::lose;
use crate::slips::single;
use crate::snake::{enter_name, setup, steal};
use crate::stage::Stage;
use crate::stage::server::SHARED;

#[test]
fn a_partys_result_is_shown_after_a_reload_and_again_from_the_lobby() {
    let (mut stage, _) = lobby(party::Setup { length: Length::Short, ..Default::default() }, 2);
    start(&mut stage);
    stage.front = 1;
    stage.window().pilot = None;
    stage.until_title("game over");
    stage.windows[0].pilot = None;
    stage.says("YOU LOSE");
    let places = stage.words();

    let window = stage.windows.pop().unwrap();
    let (bookmark, folder) = (window.driver.app.bookmark().unwrap(), window.folder.clone());
    drop(window);
    stage.add_in(folder, Opening::Resume(bookmark));
    stage.says("YOU LOSE");
    stage.says(places.lines().find(|line| line.contains("Zoë")).unwrap());

    stage.touch(&["TO THE LOBBY"]);
    stage.says("I AM READY");
    stage.run(30.0);
    stage.touch(&["last result"]);
    stage.run(30.0);
    assert_eq!(stage.heading(), "YOU LOSE");
}

#[test]
fn a_freed_seat_says_so_and_its_player_can_join_again() {
    let (mut stage, _) = lobby(party::Setup::default(), 2);
    stage.server.borrow_mut().offline = Some(1);
    stage.touch(&["FREE A SEAT", "Юля", "FREE THE SEAT"]);
    stage.server.borrow_mut().offline = None;
    stage.front = 1;
    stage.says("The host has freed your seat.");
    stage.touch(&["JOIN AGAIN"]);
    stage.says("I AM READY");
    stage.front = 0;
    stage.says("Юля");
}

#[test]
fn a_player_who_was_removed_while_present_is_kept_out_and_told_why() {
    let (mut stage, invite) = lobby(party::Setup::default(), 2);
    stage.touch(&["FREE A SEAT", "Юля", "FREE THE SEAT"]);
    stage.add_in(stage.windows[1].folder.clone(), Opening::Join(invite));
    stage.says("The host has removed you from the party.");
    assert_eq!(stage.items(), ["BACK"]);
}

/// A duel that has not begun, with its host's window in front. Its guest's connection is down.
pub(crate) fn guest_is_away() -> (Stage, Invite) {
    let mut stage = Stage::new(Opening::Host(setup(Mode::Dual)), &at_home_on_shared("Zoë"));
    // The duel waits while its guest is asked about this.
    stage.choose(&["RATED"]);
    let invite = invite(&stage, SHARED);
    stage.add(Opening::Join(invite.clone()), "nickname = 'Юля'");
    stage.until_title("rated?");
    stage.server.borrow_mut().offline = Some(1);
    stage.front = 0;
    stage.run(1.0);
    (stage, invite)
}

#[test]
fn a_duels_host_frees_the_seat_of_a_guest_who_is_away() {
    let (mut stage, invite) = guest_is_away();
    stage.touch(&["FREE THE SEAT", "FREE THE SEAT"]);
    stage.add(Opening::Join(invite), "nickname = 'Bo'");
    stage.touch(&["PLAY UNRATED"]);
    stage.says("Bo");
    assert!(stage.game().is_some(), "{}", stage.words());

    stage.server.borrow_mut().offline = None;
    stage.front = 1;
    stage.says("The host has freed your seat.");
}

#[test]
fn a_newcomer_gets_the_seat_that_a_duels_guest_has_left_and_the_host_starts() {
    let (mut stage, invite) = duel(40, ["Zoë", "Юля"]);
    lose(&mut stage);
    stage.touch(&["EXIT"]);
    stage.add(Opening::Join(invite), "nickname = 'Bo'");
    stage.says("Waiting for the host");
    stage.front = 0;
    stage.says("Bo");
    stage.touch(&["START"]);
    assert!([0, 2].iter().all(|&window| stage.windows[window].driver.app.game().is_some()));
}

#[test]
fn the_lobbys_target_counts_only_those_who_will_play() {
    let (mut stage, _) = lobby(party::Setup::default(), 4);
    let target = |players| format!("first to {} points", Length::Normal.target(players));
    for window in [1, 2] {
        stage.front = window;
        stage.touch(&["I AM READY"]);
    }
    stage.front = 0;
    stage.says(&target(3));
    stage.server.borrow_mut().offline = Some(2);
    stage.says(&target(2));
}

/// Zoë has a score of 3, and is on the first screen.
fn with_an_owner() -> Stage {
    let mut stage = single(&at_home_on_shared("Zoë"));
    steal(&mut stage, 3);
    enter_name(&mut stage, "Zoë");
    stage.touch(&["EXIT", "back"]);
    stage
}

#[test]
fn a_taken_nickname_is_refused_and_never_shows_its_owners_record() {
    let mut stage = with_an_owner();
    stage.touch(&["SCORES", "You"]);
    stage.says("HEAD TO HEAD");

    stage.add(Opening::Menu, &at_home_on_shared("ZOË"));
    stage.touch(&["SCORES"]);
    assert!(!stage.words().contains("your best"));
    stage.touch(&["You"]);
    stage.says("belongs to another player");
    assert!(!stage.words().contains("HEAD TO HEAD"));

    stage.touch(&["CHOOSE A NICKNAME"]);
    stage.input(Event::Text("zoë".into()));
    stage.touch(&["KEEP"]);
    assert_eq!(stage.heading(), "NICKNAME");
    stage.says("another player");
    stage.input(Event::Text("2".into()));
    stage.touch(&["KEEP"]);
    stage.says("Your page begins with your first score");
}

#[test]
fn a_used_pairing_code_is_no_longer_shown() {
    let mut stage = with_an_owner();
    let code = show_code(&mut stage);
    stage.run(10.0);
    stage.says(&code);
    stage.add(Opening::Menu, &at_home_on_shared("Phone"));
    stage.touch(&["SETTINGS", "OTHER DEVICES", "ENTER A CODE"]);
    stage.input(Event::Text(code.clone()));
    stage.touch(&["PAIR", "PAIR"]);
    stage.front = 0;
    stage.says("The code no longer works.");
    assert!(!stage.words().contains(&code) && !stage.title().contains(&code));
}

#[test]
fn a_matchs_row_leads_to_the_opponents_page() {
    let (mut stage, _) = duel(40, ["Zoë", "Юля"]);
    lose(&mut stage);
    stage.front = 0;
    stage.touch(&["EXIT", "back", "SCORES", "Your matches", "Юля", "Юля"]);
    assert_eq!(stage.title(), "Arcade - player - Юля - overview");
    stage.says("HEAD TO HEAD");
}
