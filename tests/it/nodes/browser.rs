//! A browser among nodes, each of which is an origin of its own.

use arcade_games::{Setup, snake};
use arcade_protocol::Entry;
use serde_json::json;

use super::*;
use crate::support::chromium::Chromium;

#[tokio::test]
#[ignore = "needs pg_virtualenv and Chromium"]
async fn a_browser_is_one_player_on_every_node_and_follows_its_room() {
    let database = new_database().await;
    let [mut a, b, c] = three_nodes(&database, "").await;
    let mut browser = Chromium::start().await;
    let player =
        "[localStorage['arcade.key'], JSON.parse(localStorage['arcade.settings']).nickname]";
    browser.arrive(&format!("http://{}/play", c.served.host)).await;
    browser.title_with("Arcade - menu").await;
    let first = browser.evaluate(player).await;

    let slow =
        snake::Setup { speed: snake::Speed::Slow, ..snake::Setup::standard(snake::Mode::Dual) };
    let mut host = Wire::signed_in(&a.address(), 1).await;
    let code = host.enter(Entry::Host(Setup::Snake(slow))).await.code;
    browser.open(&format!("http://{}/{code}", b.served.host)).await;
    browser.title_with("score1").await;
    assert_eq!(browser.evaluate(player).await, first);
    assert_eq!(browser.complaints(), json!([]));

    assert!(a.served.process.end_by("TERM").success());
    let mut host = arcade_client::Headless::new(c.address(), credentials(1));
    soon(host.enter(Entry::Join(code))).await.unwrap();
    let ending = in_play(&mut host, |play| {
        Some((play.result()?.cause, play.state().players[1].name.clone()))
    });
    let (ending, _) = tokio::join!(ending, browser.title_with("game over"));
    assert_eq!(json!(ending), json!([arcade_protocol::Cause::Rules, first[1]]));
}

#[tokio::test]
#[ignore = "needs pg_virtualenv and Chromium"]
async fn nodes_with_names_of_their_own_hand_the_key_on_and_a_sibling_gets_none() {
    let database = new_database().await;
    let start = |name: &str| {
        let listen = free_port();
        let public = listen.replace("127.0.0.1", &format!("{name}.arcade.test"));
        (Node::at(&database, &listen, &public, "--password sesame"), format!("http://{public}"))
    };
    let [(mut a, on_a), (b, on_b)] = ["a", "b"].map(start);
    a.until_other_nodes(1).await;
    b.until_other_nodes(1).await;
    let mut browser = Chromium::start().await;
    let unlock = async |browser: &mut Chromium, site: &str| {
        browser.open(&format!("{site}/play")).await;
        browser
            .leave("document.forms[0].password.value = 'sesame'; document.forms[0].submit()")
            .await;
    };
    let player =
        "localStorage['arcade.key'] + JSON.parse(localStorage['arcade.settings']).nickname";
    unlock(&mut browser, &on_a).await;
    browser.title_with("welcome").await;
    browser.keys(&["Enter"]).await;
    browser.title_with("Arcade - menu").await;
    let is_sent = "localStorage['arcade.sent']?.includes(JSON.parse(localStorage['arcade.settings']).nickname)";
    browser.until(is_sent).await;
    let first = browser.evaluate(player).await;

    // The node that the browser has been to is gone.
    assert!(a.served.process.end_by("TERM").success());
    unlock(&mut browser, &on_b).await;
    browser.title_with("Arcade - menu").await;
    assert_eq!(browser.evaluate(player).await, first);

    // This one was not there to be given the key, so its page asks for it.
    b.until_other_nodes(0).await;
    let (c, on_c) = start("c");
    b.until_other_nodes(1).await;
    c.until_other_nodes(1).await;
    unlock(&mut browser, &on_c).await;
    browser.title_with("Arcade - menu").await;
    assert_eq!(browser.evaluate(player).await, first);

    let arcade = browser.evaluate("document.body.dataset.arcade").await;
    let try_b = format!(
        "Promise.all([
            fetch('{on_b}/play/key/' + {arcade} + '/recall', {{ method: 'POST', credentials: 'include' }})
                .then(answer => answer.text(), () => 'failed'),
            new Promise(done => Object.assign(new WebSocket('{on_b}/ws'), {{
                onopen() {{ this.send('{{\"protocol\": 2, \"encoding\": \"json\"}}') }},
                onmessage: ({{ data }}) => done(Object.keys(JSON.parse(data))[0]) }})),
        ]).then(([key, greeting]) => [key.slice(0, 6), greeting])"
    );
    assert_eq!(browser.evaluate(&try_b).await, json!(["arcade", "welcome"]));
    browser.open(&format!("{}/healthz", on_c.replace("//c.", "//blog."))).await;
    assert_eq!(browser.evaluate(&try_b).await, json!(["failed", "refused"]));
}
