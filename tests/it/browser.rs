//! The browser client in Chromium. It leaves screenshots in `target/tmp`.

mod club;
#[cfg(feature = "window")]
mod coop;
mod courses;
mod daily;
mod duels;
mod invites;
mod mishaps;
mod party;
mod screen_reader;
mod touch;
mod upright;

use arcade_protocol::{Replay, codec};
use data_encoding::BASE64;
use serde_json::json;

use crate::pairing::{code_of, enter_table};
use crate::replays::recorded_games;
use crate::support::chromium::{Chromium, SITE};
use crate::support::visitor::SINGLE_PLAY;
use crate::support::*;

const PLAY: &str = "http://arcade.test/play";
/// Chromium can be given no gamepad, so this stands in for the browser's list of them.
const GAMEPAD: &str = "let held; navigator.getGamepads = () => [null, { axes: [0, 0],
        buttons: Array.from({ length: 17 }, (_, button) => ({ pressed: button === held })) }];
    window.push = async (...buttons) => { for (held of buttons.flatMap(it => [it, -1]))
        for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }";

async fn visitor(server: &TestServer) -> Chromium {
    let address = server.address();
    Chromium::with_site(&address.authority(address.ports()[0])).await
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn every_recorded_game_ends_the_same_in_webassembly() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    browser.arrive(PLAY).await;
    for path in recorded_games() {
        let file = std::fs::read(&path).unwrap();
        let bytes =
            format!("Uint8Array.from(atob('{}'), c => c.charCodeAt(0))", BASE64.encode(&file));
        let native = codec::encode_json(&Replay::from_bytes(&file).unwrap().simulate().unwrap());
        let in_page = browser.evaluate(&format!("arcade.simulate({bytes})")).await;
        assert!(in_page == native, "{} ends otherwise", path.display());
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_first_visit_is_small_and_a_second_keeps_the_key_the_settings_and_the_save() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    browser.arrive(PLAY).await;
    let first = browser.transferred();
    assert!((500_000.0..1_200_000.0).contains(&first), "{first}");
    assert_eq!(browser.evaluate("isSecureContext").await, false);

    browser.choose(SINGLE_PLAY).await;
    browser.title_with("Snake - playing").await;
    browser.keys(&["Escape"]).await;
    browser.choose(&["SAVE"]).await;
    browser.title_with("Snake - menu").await;

    let before = browser.transferred();
    browser.open(PLAY).await;
    browser.title_with("Arcade - menu").await;
    assert!(browser.transferred() - before < 10_000.0);
    browser.choose(&["PLAY ALONE", "SNAKE", "LOAD"]).await;
    browser.title_with("Snake - playing").await;

    let requests = browser.events("Network.requestWillBeSent", "/request/url");
    assert!(requests.iter().all(|url| url.as_str().unwrap().starts_with(SITE)), "{requests:?}");
    assert_eq!(browser.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn auto_play_and_the_computer_rival_run_with_sound_and_with_no_server() {
    let server = Served::with("");
    let mut browser = Chromium::with_site(&server.host).await;
    let listen = "const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (when) {
            window.isHeard ||= this.buffer.getChannelData(1).some(sample => sample > 0.01);
            start.call(this, when);
        }";
    browser.prepare(listen).await;
    browser.arrive(PLAY).await;
    drop(server);

    browser.choose(&["PLAY ALONE", "SNAKE", "AUTO PLAY"]).await;
    browser.title_with("playing").await;
    browser.keys(&["KeyF", "KeyF", "KeyF"]).await;
    browser.until(r"/playing - score \d\d/.test(document.title) && window.isHeard").await;
    browser.keys(&["Escape"]).await;
    browser.choose(&["EXIT"]).await;
    browser.reads("Final score").await;
    browser.keys(&["Enter"]).await;
    browser.title_with("Snake - menu").await;
    browser.choose(&["DUAL PLAY", "COMPUTER: EASY"]).await;
    browser.title_with("playing - score1").await;
    browser.title_with("game over").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_code_makes_the_browser_the_desktops_player() {
    let server = TestServer::start().await;
    enter_table(&server, 1, "Ada").await.unwrap();
    let mut browser = visitor(&server).await;
    browser.arrive(PLAY).await;
    browser.choose(&["SETTINGS", "OTHER DEVICES", "ENTER A CODE"]).await;
    browser.type_text(&code_of(&server, 1).await.to_string().to_lowercase()).await;
    browser.keys(&["Enter"]).await;
    browser.reads("BECOME ONE PLAYER?").await;
    browser.choose(&["PAIR"]).await;
    browser.title_with("settings").await;

    browser.keys(&["Escape"]).await;
    browser.choose(SINGLE_PLAY).await;
    browser.end_screen("enter name").await;
    assert_eq!(browser.until("field.value").await, "Ada");
    browser.keys(&["Enter"]).await;
    browser.title_with("game over").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_gamepad_works_the_menus_and_a_game() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    browser.prepare(GAMEPAD).await;
    browser.open(PLAY).await;
    browser.title_with("welcome").await;
    let [a, b, start, down, right, fast] = [0, 1, 9, 13, 15, 3];
    browser.evaluate(&format!("push({a})")).await;
    browser.title_with("Arcade - menu").await;
    browser.evaluate(&format!("push({down}, {a}, {right}, {a}, {a})")).await;
    browser.title_with("Star Trek - story").await;
    browser.evaluate(&format!("push({b})")).await;
    browser.title_with("time 1").await;
    browser.evaluate(&format!("push({fast})")).await;
    browser.title_with("speed 2").await;
    browser.evaluate(&format!("push({start})")).await;
    browser.title_with("paused").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_gamepad_stays_its_players_when_another_is_unplugged() {
    let server = TestServer::start().await;
    let mut browser = visitor(&server).await;
    // It notes whose gamepad the client is told leans down.
    let gamepads = "window.pads = []; navigator.getGamepads = () => pads;
        const write = JSON.stringify;
        JSON.stringify = (it, ...rest) => {
            if (it?.gamepad?.stick[1] > 0) window.steered = it.gamepad.index;
            return write(it, ...rest) };
        window.plug = async (...leans) => { for (const scale of [0, 1]) {
            pads = leans.map(y => y === null ? null : { axes: [0, y * scale], buttons: [] });
            for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }
            return steered }";
    browser.prepare(gamepads).await;
    browser.arrive(PLAY).await;
    for (leans, player) in [("0, 1", 1), ("null, 1", 1), ("null, 0, 1", 0), ("null, 1, 0", 1)] {
        assert_eq!(browser.evaluate(&format!("plug({leans})")).await, player, "{leans}");
    }
}
