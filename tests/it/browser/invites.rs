//! Getting in, and back in: the welcome, an invite that is opened twice, and a reload.

use arcade_games::{SeatId, Setup, party, snake};
use arcade_protocol::{Entry, LobbyCall, RoomState};
use serde_json::json;

use super::{PLAY, visitor};
use crate::pairing::enter_table;
use crate::support::chromium::{Chromium, SITE};
use crate::support::visitor::HOST_A_DUEL;
use crate::support::*;

fn names(state: &RoomState) -> Vec<String> {
    state.players.iter().filter(|it| !it.left).map(|it| it.label()).collect()
}

async fn arrive_as(browser: &mut Chromium, url: &str, nickname: &str) {
    browser.open(url).await;
    browser.title_with("welcome").await;
    browser.type_text(nickname).await;
    browser.keys(&["Enter"]).await;
}

/// Opens the room's link in a second tab, and then takes the seat back in the first.
async fn open_twice(browser: &mut Chromium, state: &str) {
    browser.title_with(state).await;
    let (link, first) = (browser.evaluate("location.href").await, browser.tab());
    let second = browser.new_tab().await;
    browser.open(link.as_str().unwrap()).await;
    browser.title_with(state).await;

    browser.turn_to(&first).await;
    browser.reads("in another tab").await;
    browser.choose(&["JOIN AGAIN"]).await;
    browser.title_with(state).await;

    browser.turn_to(&second).await;
    browser.reads("in another tab").await;
    browser.turn_to(&first).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_taken_nickname_is_asked_for_again_and_a_hosts_own_link_leaves_the_friend_a_seat() {
    let server = TestServer::start().await;
    enter_table(&server, 1, "Ada").await.unwrap();
    let mut browser = visitor(&server).await;
    arrive_as(&mut browser, PLAY, "Ada").await;
    browser.reads("another player").await;
    browser.title_with("welcome").await;
    browser.type_text("m").await;
    browser.keys(&["Enter"]).await;

    browser.choose(HOST_A_DUEL).await;
    open_twice(&mut browser, "waiting - room").await;

    let title = browser.title_with("waiting - room").await;
    let mut friend = server.player(2);
    soon(friend.enter(Entry::Join(title[title.len() - 5..].parse().unwrap()))).await.unwrap();
    let play = friend.session.play().unwrap();
    assert_eq!(play.seat_ids(), [SeatId::SECOND]);
    assert_eq!(names(play.state()), ["Adam", "Guest"]);
    beside(&mut friend, browser.title_with("playing")).await;
    assert_eq!(browser.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_guest_keeps_one_seat_in_a_duel_and_a_party_whose_result_outlasts_a_reload() {
    let server = TestServer::start().await;
    let (mut host, mut browser) = (server.player(1), visitor(&server).await);
    soon(host.enter(Entry::Host(dual()))).await.unwrap();
    let link = format!("{SITE}/{}", host.session.play().unwrap().code());
    beside(&mut host, async {
        arrive_as(&mut browser, &link, "Grace").await;
        open_twice(&mut browser, "score1").await;
    })
    .await;
    assert_eq!(names(host.session.play().unwrap().state()), ["Guest", "Grace"]);

    let (length, speed) = (party::Length::Points(1), snake::Speed::Fast);
    let mut host = server.player(2);
    soon(host.enter(Entry::Host(Setup::Party(party::Setup { length, speed, arena: None }))))
        .await
        .unwrap();
    let link = format!("{SITE}/{}", host.session.play().unwrap().code());
    beside(&mut host, async {
        browser.open(&link).await;
        open_twice(&mut browser, "waiting - room").await;
    })
    .await;
    assert_eq!(names(host.session.play().unwrap().state()), ["Guest 1", "Grace"]);

    for call in [LobbyCall::AddComputer, LobbyCall::StartAll] {
        host.session.play_mut().unwrap().call_lobby(call);
    }
    beside(&mut host, async {
        browser.reads("TO THE LOBBY").await;
        let result = browser.texts("#sheet :is(.heading, .text)").await;
        assert!(result.to_string().contains("Grace (you)"), "{result}");
        browser.reload().await;
        browser.reads("TO THE LOBBY").await;
        assert_eq!(browser.texts("#sheet :is(.heading, .text)").await, result);
    })
    .await;
    assert_eq!(browser.complaints(), json!([]));
}
