//! An upright phone, where all that matters stands below the picture.

use arcade_protocol::{Command, Entry};
use serde_json::json;

use super::PLAY;
use super::courses::{drag, phone_at};
use crate::pairing::enter_table;
use crate::support::chromium::{Chromium, SITE};
use crate::support::visitor::UPRIGHT;
use crate::support::*;

const SMALL: (u32, u32) = (320, 568);
/// A line for each text or action that is too small, cut off or covered, once it is scrolled to.
const FLAWS: &str = "(() => {
    const [flaws, scrolled] = [[], sheet.scrollTop];
    for (const it of document.querySelectorAll(':is(#sheet, #hints) :is(bdi, button, input)')) {
        if (it.closest('.toast')) continue;
        it.scrollIntoView({ block: 'center' });
        const { left, right, top, width, height } = it.getBoundingClientRect();
        const middle = [left + width / 2, top + height / 2];
        const tests = {
            'has small letters': parseFloat(getComputedStyle(it).fontSize) < 13,
            'is too small to hit': !it.matches('bdi') && Math.min(width, height) < 44,
            'is cut off': left < 0 || right > innerWidth,
            'is on the picture': middle[1] < picture.getBoundingClientRect().bottom,
            'is hidden': !it.contains(document.elementFromPoint(...middle)),
        };
        for (const flaw in tests) if (tests[flaw]) flaws.push(`${it.textContent} ${flaw}`);
    }
    sheet.scrollTop = scrolled;
    const wide = [document.documentElement, sheet, hints].filter(it => it.scrollWidth > it.clientWidth);
    return [...flaws, ...wide.map(it => `${it.id || 'the page'} scrolls sideways`)];
})()";
/// It reads copies, since Chromium complains of a canvas that is read again and again.
const COLOURS_OF_CARDS: &str = "[...sheet.querySelectorAll('.button canvas')].map(it => {
    const copy = new OffscreenCanvas(it.width, it.height).getContext('2d');
    copy.drawImage(it, 0, 0);
    return new Set(new Uint32Array(copy.getImageData(0, 0, it.width, it.height).data.buffer)).size;
})";

async fn resize(phone: &mut Chromium, size: (u32, u32)) {
    phone.be_phone(size).await;
    phone.until(&format!("Math.abs(picture.clientWidth - {}) < 2", size.0)).await;
}

/// Waits for a screen with these `words`, and checks all of it on a small phone and a usual one.
async fn assert_readable(phone: &mut Chromium, name: &str, words: &[&str]) {
    for words in words {
        phone.reads(words).await;
    }
    for size in [SMALL, UPRIGHT] {
        resize(phone, size).await;
        assert_eq!(phone.evaluate(FLAWS).await, json!([]), "{name} at {size:?}");
    }
    phone.screenshot(&format!("upright-{name}")).await;
    phone.assert_accessible().await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_menus_and_the_scores_are_readable_and_a_list_opens_at_its_top() {
    let server = TestServer::start().await;
    enter_table(&server, 1, "WWWWWWWWWWWWWWWW").await.unwrap();
    let phone = &mut phone_at(&server, PLAY).await;
    assert_readable(phone, "welcome", &["WELCOME", "Your nickname", "no sign-up"]).await;
    phone.tap(&["field"]).await;
    phone.type_text("지민").await;
    phone.tap(&["PLAY"]).await;
    assert_readable(phone, "menu", &["PLAY TOGETHER", "PLAY ALONE", "DAILY", "SCORES"]).await;
    phone.tap(&["SETTINGS"]).await;
    assert_readable(phone, "settings", &["NICKNAME 지민", "MUSIC"]).await;
    phone.tap(&["back", "SCORES"]).await;
    assert_readable(phone, "scores", &["Bests and rankings", "Achievements", "Duels"]).await;
    phone.tap(&["Snake"]).await;
    assert_readable(phone, "ranking", &["RANKING", "1 WWWWWWWWWWWWWWWW", "score 0"]).await;

    phone.tap(&["back", "back", "PLAY ALONE"]).await;
    phone.until(&format!("{COLOURS_OF_CARDS}.filter(count => count > 8).length === 6")).await;
    assert_readable(
        phone,
        "gallery",
        &["SNAKE", "TERM", "STAR TREK", "RESCUE", "NIGHTMARE", "DESCENT"],
    )
    .await;

    resize(phone, SMALL).await;
    drag(phone, (160., 480.), (160., 220.)).await;
    phone.until("sheet.scrollTop > 0").await;
    phone.tap(&["NIGHTMARE"]).await;
    phone.reads("DIFFICULTY").await;
    let scrolling = "[sheet.scrollHeight > sheet.clientHeight, sheet.scrollTop]";
    assert_eq!(phone.evaluate(scrolling).await, json!([true, 0]));
    assert_eq!(phone.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_party_is_readable_and_one_tap_on_restart_only_asks() {
    let server = TestServer::start().await;
    let phone = &mut phone_at(&server, PLAY).await;
    phone.tap(&["PLAY", "PLAY TOGETHER"]).await;
    assert_readable(phone, "together", &["HOST", "JOIN", "DUEL A FRIEND"]).await;
    phone.tap(&["HOST", "ADD COMPUTER"]).await;
    assert_readable(phone, "lobby", &["PARTY", "host (you)", "START", SITE, "SEND THE INVITE"])
        .await;

    phone.tap(&["START"]).await;
    phone.title_with("playing - round").await;
    phone.tap(&["menu"]).await;
    assert_readable(phone, "pause", &["it has no pause", "RESUME", "EXIT"]).await;
    phone.tap(&["RESTART"]).await;
    assert_readable(phone, "question", &["RESTART?", "Wipes the match"]).await;
    phone.answer("CANCEL").await;
    phone.tap(&["RESUME"]).await;
    phone.title_with("playing - round").await;

    phone.tap(&["menu", "RESTART"]).await;
    phone.answer("RESTART").await;
    phone.title_with("waiting - room").await;
    assert_eq!(phone.complaints(), json!([]));
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_duel_keeps_the_screen_awake_and_its_result_and_an_error_are_readable() {
    let server = TestServer::start().await;
    let phone = &mut super::visitor(&server).await;
    let wake_lock = "window.locks = [];
        Object.defineProperty(navigator, 'wakeLock', { value: { async request(type) {
            const index = locks.push(type) - 1;
            return { async release() { locks[index] = 'released' } } } } })";
    phone.prepare(wake_lock).await;
    phone.be_phone(UPRIGHT).await;
    phone.open(PLAY).await;
    phone.tap(&["PLAY", "PLAY TOGETHER"]).await;
    assert_eq!(phone.evaluate("locks").await, json!([]));
    phone.tap(&["DUEL A FRIEND"]).await;
    let title = phone.title_with("waiting - room").await;
    assert_eq!(phone.evaluate("locks").await, json!(["screen"]));

    let tab = phone.tab();
    phone.new_tab().await;
    phone.turn_to(&tab).await;
    phone.until("String(locks) === 'released,screen'").await;

    let mut friend = server.player(2);
    soon(friend.enter(Entry::Join(title[title.len() - 5..].parse().unwrap()))).await.unwrap();
    in_play(&mut friend, |play| play.result().map(drop)).await;
    friend.session.play_mut().unwrap().command(Command::Restart);
    let words = ["(you)", "Guest", "Your opponent wants a rematch!", "REMATCH"];
    beside(&mut friend, assert_readable(phone, "result", &words)).await;

    phone.tap(&["EXIT", "JOIN"]).await;
    phone.until("String(locks) === 'released,released'").await;
    phone.tap(&["field"]).await;
    phone.type_text("K7M3X").await;
    phone.tap(&["JOIN"]).await;
    assert_readable(phone, "error", &["NO SUCH ROOM", "K7M3X", "BACK"]).await;
    assert_eq!(phone.complaints(), json!([]));
}
