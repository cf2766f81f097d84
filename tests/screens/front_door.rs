//! What a newcomer meets: the first screen, the gallery, and each game's menu and footer.

use arcade_client::desktop::Position::*;
use arcade_client::desktop::{HEIGHT, Opening, WIDTH};
use arcade_games::nightmare::{self, BuiltIn, Difficulty};
use arcade_games::snake::Mode;
use arcade_games::{Game, Setup, trek};

use crate::courses::{ATTACK, DESCENT, RESCUE};
use crate::online::at_home_on_shared;
use crate::slips::single;
use crate::snake::{enter_name, setup, steal};
use crate::stage::Stage;
use crate::stage::content::text;
use crate::stage::server::Server;

#[test]
fn the_first_screen_has_at_most_seven_rows_and_play_together_comes_first() {
    let mut rows = vec!["PLAY TOGETHER", "PLAY ALONE", "DAILY", "SCORES", "SETTINGS", "EXIT"];
    assert_eq!(Stage::new(Opening::Menu, "").items(), rows);

    // The player has a run with no nickname, and a game that was cut off.
    let mut stage = single("");
    stage.until_title("enter name");
    stage.run(0.6);
    stage.tap(&[Escape]);
    stage.choose(&["PLAY AGAIN"]);
    steal(&mut stage, 1);
    stage.window().driver.close();
    let folder = stage.window().folder.clone();
    stage.add_in(folder, Opening::Menu);
    rows.insert(1, "CONTINUE");
    assert_eq!(stage.items(), rows);
}

#[test]
fn a_lobby_is_two_presses_away() {
    for settings in [String::new(), at_home_on_shared("Zoë")] {
        let mut stage = Stage::new(Opening::Menu, &settings);
        stage.tap(&[Enter]);
        assert_eq!(stage.items()[..2], ["HOST", "JOIN"]);
        stage.tap(&[Enter]);
        stage.says("COPY THE INVITE");
        assert_eq!(stage.heading(), "PARTY");
    }
}

#[test]
fn the_gallery_shows_each_mode_with_its_game_its_description_and_its_picture() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE"]);
    assert_eq!(stage.items(), ["SNAKE", "TERM", "STAR TREK", "RESCUE", "NIGHTMARE", "DESCENT"]);
    stage.film(1);
    stage.illustrates("gallery");
    for (mode, game) in [("TERM", "Snake"), ("RESCUE", "Star Trek"), ("DESCENT", "NIGHTMARE")] {
        assert!(text(&stage.action(mode)).starts_with(&format!("{mode} {game}\n")));
    }
    stage.frame(true);
    for card in stage.blocks().iter().filter(|block| block["role"] == "button") {
        assert!(text(card).lines().nth(1).is_some_and(|about| about.len() > 40), "{card}");
        let [x, y, w, h] = ["x", "y", "w", "h"].map(|it| card["picture"][it].as_u64().unwrap());
        let rgba = stage.window().driver.app.rgba();
        let pixel = |i| &rgba[4 * ((y + i / w) * u64::from(WIDTH) + x + i % w) as usize..][..3];
        let colors: std::collections::HashSet<_> = (0..w * h).map(pixel).collect();
        assert!(colors.len() > 4, "the picture is blank: {card}");
    }
}

#[test]
fn each_mode_is_started_from_the_gallery() {
    let start = |path: &[&str]| {
        let mut stage = Stage::new(Opening::Menu, "");
        stage.touch(&["PLAY ALONE"]);
        stage.touch(path);
        stage.game()
    };
    assert!(matches!(start(&["SNAKE", "SINGLE PLAY"]), Some(Game::Snake(_))));
    assert!(matches!(start(&["TERM", "★"]), Some(Game::Term(_))));
    assert!(matches!(start(&["STAR TREK", "PLAY", "skip"]), Some(Game::Trek(_))));
    assert!(matches!(start(&["RESCUE", "PLAY"]), Some(Game::Rescue(_))));
    assert!(matches!(start(&["NIGHTMARE", "PLAY", "skip"]), Some(Game::Nightmare(_))));
    assert!(matches!(start(&["DESCENT", "PLAY"]), Some(Game::Descent(_))));
}

#[test]
fn a_mode_with_nothing_to_choose_offers_play_and_its_ranking() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE", "RESCUE"]);
    stage.looks_like("mode-menu");
    assert_eq!(stage.items(), ["PLAY", "RANKING"]);
    stage.choose(&["RANKING"]);
    assert_eq!(stage.title(), "Arcade - ranking - trek-rescue");
}

fn nursery() -> Setup {
    Setup::Nightmare(nightmare::Setup::built_in(BuiltIn::Nursery, Difficulty::Easy))
}

#[test]
fn the_classic_menus_keep_their_items_and_their_order() {
    let mut stage = Stage::new(Opening::Menu, "");
    stage.choose(&["PLAY ALONE", "SNAKE"]);
    let classic = Vec::from_iter(stage.items().into_iter().filter(|item| item != "SPEED"));
    assert_eq!(classic, ["SINGLE PLAY", "DUAL PLAY", "AUTO PLAY", "LOAD", "RANKING", "EXIT"]);

    let plain = &["RESUME", "RESTART", "EXIT"][..];
    for (setup, items) in [
        (setup(Mode::Single), &["RESUME", "RESTART", "SAVE", "EXIT"][..]),
        (setup(Mode::Dual), plain),
        (setup(Mode::Auto), plain),
        (Setup::Trek(trek::Setup {}), plain),
        (nursery(), plain),
    ] {
        let mut stage = Stage::new(Opening::Play(setup), "");
        stage.tap(&[Escape]);
        assert_eq!(stage.items(), items);
    }
}

/// The footer names a control if it changes when that is moved to another key.
#[test]
fn the_footer_of_each_mode_names_every_control() {
    const FOOTER_HEIGHT: u32 = 16;
    let mut stage = Stage::around(Server::new(|_| {}));
    let mut footer = |setup: &Setup, settings: &str| {
        stage.windows.clear();
        stage.add(Opening::Play(setup.clone()), settings);
        stage.frame(true);
        assert!(stage.game().is_some(), "{}", stage.title());
        stage.window().driver.app.rgba()[(4 * WIDTH * (HEIGHT - FOOTER_HEIGHT)) as usize..].to_vec()
    };
    let trek = "trek_fire trek_blast trek_faster trek_slower trek_rate_up trek_rate_down";
    for (setup, steering, others) in [
        (setup(Mode::Single), "snake_1", ""),
        (setup(Mode::Dual), "snake_2", "snake_1_up"),
        (ATTACK, "snake_1", "snake_1_boost"),
        (Setup::Trek(trek::Setup {}), "trek", trek),
        (RESCUE, "trek", "trek_fire rescue_shield rescue_guns rescue_engines"),
        (nursery(), "nightmare", "nightmare_shoot nightmare_quit"),
        (DESCENT, "nightmare", "nightmare_shoot nightmare_quit"),
    ] {
        let plain = footer(&setup, "");
        assert!(footer(&setup, "") == plain);
        let ways = ["up", "down", "left", "right"].map(|way| format!("{steering}_{way}"));
        for control in ways.iter().map(String::as_str).chain(others.split_whitespace()) {
            let rebound = footer(&setup, &format!("[keys]\n{control} = 'KeyP'"));
            assert!(rebound != plain, "{control} is not named in {:?}", setup.rules());
        }
    }
}

#[test]
fn the_players_own_best_is_on_the_first_page_of_scores() {
    let mut stage = single(&at_home_on_shared("Zoë"));
    steal(&mut stage, 3);
    enter_name(&mut stage, "Zoë");
    stage.choose(&["EXIT", "EXIT", "SCORES"]);
    stage.says("your best: score 3");

    stage.add(Opening::Menu, &at_home_on_shared("Bo"));
    stage.choose(&["SCORES"]);
    assert!(!stage.words().contains("your best"));
}
