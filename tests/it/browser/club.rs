//! A private club's tournament, from a link in a chat, on a phone and on the page.

use serde_json::json;

use super::visitor;
use crate::admin::admin;
use crate::support::visitor::UPRIGHT;
use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn a_password_is_given_once_and_a_phone_organises_and_plays_a_tournament() {
    let server = TestServer::with(|config| {
        (config.name, config.motd) =
            (Some("Riverside <Snake> Club".into()), Some("Pizza at seven.".into()));
        config.password = "sésame".parse().ok();
    })
    .await;
    let run = |args: &[&str]| succeeds(&mut admin(server.folder.path(), args));
    let link = run(&["tournament", "open", "Friday cup", "--best-of", "1"]);
    let folder = tempfile::tempdir().unwrap();
    let _bots = ["Hal", "Marvin"].map(|name| {
        let mut bot = arcade(folder.path(), &["bot", "join", &link, "--name", name]);
        let mut bot = Running::start(bot.env("ARCADE_PASSWORD", "sésame"));
        bot.line("checked in");
        bot
    });
    let mut phone = visitor(&server).await;
    phone.be_phone(UPRIGHT).await;
    phone.open("http://arcade.test/play?tournament=1").await;
    for password in ["sesame", "sésame"] {
        phone.screenshot("phone-lock").await;
        phone.evaluate("document.querySelector('[type=password]').focus()").await;
        phone.type_text(password).await;
        phone.click("button").await;
    }
    phone.title_with("welcome").await;
    phone.evaluate("field.focus()").await;
    phone.type_text("Zoë").await;
    phone.tap(&["PLAY", "CHECK IN"]).await;
    phone.title_with("3 in").await;

    run(&["organiser", "add", "Zoë"]);
    phone.find("START").await;
    phone.screenshot("phone-check-in").await;
    phone.tap(&["START"]).await;
    phone.answer("YES").await;

    phone.title_with("Snake - playing").await;
    phone.reload().await;
    phone.title_with("Snake - playing").await;
    run(&["announce", "Good luck"]);
    phone.screenshot("phone-tournament-duel").await;
    phone.end_screen("game over").await;
    phone.tap(&["CARRY ON"]).await;
    phone.reads("Match 3 live").await;
    phone.screenshot("phone-bracket").await;
    phone.tap(&["Match 3", "WATCH"]).await;
    phone.title_with("Snake - playing").await;

    phone.open("http://arcade.test/").await;
    assert_eq!(phone.texts(".club").await, json!(["Riverside <Snake> Club"]));
    phone.screenshot("page-club").await;
    phone.click(".cup a").await;
    phone.resize(1100, 700).await;
    phone.screenshot("page-bracket").await;
    assert_eq!(phone.texts(".live footer a").await, json!(["Watch live"]));
    run(&["tournament", "result", "1", "3", "Hal"]);
    phone.until("document.body.textContent.includes('won by Hal')").await;
}
