//! The daily challenge.

use std::time::Duration;

use arcade_client::desktop::Opening;
use arcade_client::desktop::Position::*;
use arcade_games::term;

use crate::online::at_home_on_shared;
use crate::stage::Stage;

/// Plays TERM's course from the daily's page, with the pilot for so many seconds.
fn try_term(stage: &mut Stage, seconds: f32) {
    stage.tap(&[Enter]);
    stage.fly(term::Truant);
    stage.run(seconds);
    stage.window().pilot = None;
    stage.until_title("game over");
    stage.run(2.0);
}

#[test]
fn a_first_try_counts_is_shared_and_keeps_its_table_into_the_next_day() {
    let mut stage = Stage::new(Opening::Daily, &at_home_on_shared("李雷"));
    try_term(&mut stage, 40.0);
    stage.add(Opening::Menu, &at_home_on_shared("Zoë"));
    stage.tap(&[ArrowDown, ArrowDown, ArrowDown, Enter]);
    try_term(&mut stage, 20.0);
    stage.looks_like("daily-result");
    try_term(&mut stage, 30.0);
    stage.looks_like("daily-practice");
    assert_eq!(stage.server.borrow_mut().nicknames_in("snake-term-2026-06-01"), ["李雷", "Zoë"]);
    stage.tap(&[Escape]);
    stage.illustrates("daily");

    stage.tap(&[ArrowUp, ArrowUp, Enter]);
    stage.looks_like("daily-share");
    let copied = stage.copy();
    let lines: Vec<_> = copied.lines().collect();
    assert!(
        lines[1].starts_with("TERM: ") && lines[1].ends_with(" points, rank 2 of 2"),
        "{copied}"
    );
    assert_eq!(
        [lines[0], lines[2], lines[3]],
        ["Arcade daily 2026-06-01", "★ Streak: 1 day", "https://arcade.example/play?daily"]
    );
    stage.tap(&[Escape, Escape]);
    stage.looks_like("title-with-daily");

    // Every window is closed for the night.
    let folder = stage.window().folder.clone();
    stage.windows.clear();
    stage.now += Duration::from_secs(24 * 60 * 60);
    stage.add_in(folder, Opening::Daily);
    assert_eq!(stage.title(), "Arcade - daily - 2026-06-02");
    stage.tap(&[ArrowUp, ArrowLeft, ArrowDown, Enter]);
    stage.looks_like("daily-past-table");
    stage.tap(&[Enter, ArrowDown, Enter]);
    stage.until_title("Snake - playing");
}

#[test]
fn the_daily_works_on_this_computer() {
    let mut stage = Stage::new(Opening::Daily, "nickname = 'Zoë'");
    try_term(&mut stage, 10.0);
    stage.tap(&[Escape, ArrowUp, ArrowUp, Enter]);
    let copied = stage.copy();
    assert!(
        copied.contains("rank 1 of 1") && copied.ends_with("192.168.1.20:7878/play?daily"),
        "{copied}"
    );
}

#[test]
fn a_try_that_was_left_is_entered_from_the_dailys_page_and_cannot_be_thrown_away() {
    let mut stage = Stage::new(Opening::Daily, &at_home_on_shared("Zoë"));
    stage.tap(&[Enter]);
    stage.fly(term::Truant);
    stage.run(10.0);
    stage.window().pilot = None;
    stage.tap(&[Escape, ArrowUp, Enter]);
    stage.run(1.0);
    stage.tap(&[Enter]);
    stage.run(2.0);
    stage.looks_like("daily-late-name");
    stage.tap(&[Tab, Enter]);
    assert_eq!(stage.server.borrow_mut().nicknames_in("snake-term-2026-06-01"), ["Zoë"]);
}
