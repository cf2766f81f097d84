//! The daily challenge.

use std::time::Duration;

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{Event, Opening};
use arcade_games::term;

use crate::online::at_home_on_shared;
use crate::stage::Stage;
use crate::stage::server::{SHARED, Server};

/// Plays TERM's course from the daily's page, with the pilot for so many seconds.
fn try_term(stage: &mut Stage, seconds: f32) {
    stage.choose(&["TERM", "START"]);
    play_on(stage, seconds);
}

fn play_on(stage: &mut Stage, seconds: f32) {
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
    stage.choose(&["DAILY"]);
    try_term(&mut stage, 20.0);
    stage.looks_like("daily-result");
    stage.choose(&["PRACTISE"]);
    play_on(&mut stage, 30.0);
    stage.looks_like("daily-practice");
    assert_eq!(stage.server.borrow_mut().nicknames_in("snake-term-2026-06-01"), ["李雷", "Zoë"]);
    stage.tap(&[Escape]);
    stage.illustrates("daily");

    stage.choose(&["SHARE"]);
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
    stage.select("DAY");
    stage.tap(&[ArrowLeft]);
    stage.choose(&["TERM"]);
    stage.looks_like("daily-past-table");
    stage.choose(&["李雷", "RACE THE GHOST"]);
    stage.until_title("Snake - playing");
}

#[test]
fn the_daily_works_on_this_computer() {
    let mut stage = Stage::new(Opening::Daily, "nickname = 'Zoë'");
    try_term(&mut stage, 10.0);
    stage.tap(&[Escape]);
    stage.choose(&["SHARE"]);
    let copied = stage.copy();
    assert!(
        copied.contains("rank 1 of 1") && copied.ends_with("192.168.1.20:7878/play?daily"),
        "{copied}"
    );
}

/// Ten seconds into the try at TERM.
pub(crate) fn in_a_try(settings: &str) -> Stage {
    let mut stage = Stage::new(Opening::Daily, settings);
    stage.choose(&["TERM", "START"]);
    stage.fly(term::Truant);
    stage.run(10.0);
    stage.window().pilot = None;
    stage
}

#[test]
fn a_try_that_ends_by_restart_or_exit_is_entered_under_the_players_name() {
    for (ends, title) in [
        (&["RESTART"][..], "Snake - playing"),
        (&["EXIT"], "daily - 2026"),
        (&["RESTART", "EXIT"], "daily - 2026"),
    ] {
        let mut stage = in_a_try(&at_home_on_shared("Zoë"));
        stage.server.borrow_mut().round_trip = Duration::from_millis(400);
        stage.tap(&[Escape]);
        stage.choose(&[ends[0], ends[0]]);
        if let Some(end) = ends.get(1) {
            stage.until_title("Snake - playing");
            stage.tap(&[Escape]);
            stage.choose(&[end]);
            assert_eq!(stage.title(), "Arcade - daily - entering your try");
            stage.looks_like("daily-entering");
        }
        stage.run(3.0);
        assert!(stage.title().contains(title), "{}", stage.title());
        if ends == ["EXIT"] {
            stage.looks_like("daily-after-exit");
        }
        assert_eq!(stage.server.borrow_mut().nicknames_in("snake-term-2026-06-01"), ["Zoë"]);
    }
}

#[test]
fn practice_that_reaches_the_server_after_midnight_spends_no_try() {
    // From the result, whose room has closed meanwhile, and from the daily's page.
    for keys in [&[][..], &[Escape]] {
        let mut stage = Stage::around(Server::new(|_| {}));
        stage.now += Duration::from_secs(12 * 60 * 60 - 200);
        stage.add(Opening::Daily, &at_home_on_shared("Zoë"));
        try_term(&mut stage, 10.0);
        stage.tap(keys);
        stage.server.borrow_mut().offline = Some(0);
        stage.run(150.0);
        stage.tap(&[Enter]);
        stage.until_title("error");
        stage.run(60.0);
        stage.server.borrow_mut().offline = None;
        stage.tap(&[Enter]);
        stage.until_title("Snake - playing");
        stage.tap(&[Escape]);
        stage.choose(&["EXIT"]);
        stage.until_title("daily - 2026-06-02");
        stage.run(1.0);
        stage.choose(&["SHARE"]);
        let shared = stage.copy();
        assert!(shared.contains("2026-06-02") && !shared.contains("TERM"), "{shared}");
    }
}

#[test]
fn a_nameless_try_that_was_left_is_entered_from_the_dailys_page_and_cannot_be_thrown_away() {
    let mut stage = in_a_try(&format!("server = '{SHARED}'"));
    stage.tap(&[Escape]);
    stage.choose(&["EXIT", "EXIT"]);
    stage.run(1.0);
    stage.tap(&[Enter]);
    stage.run(2.0);
    stage.input(Event::Text("Zoë".into()));
    stage.looks_like("daily-late-name");
    assert_eq!(stage.items(), ["ENTER THE RANKING"]);
    stage.tap(&[Enter]);
    assert_eq!(stage.server.borrow_mut().nicknames_in("snake-term-2026-06-01"), ["Zoë"]);
}
