//! The real program is stopped or killed, and its matches go on in the next one.

use std::path::Path;
use std::time::Duration;

use arcade_games::Dice;
use arcade_protocol::{Call, Cause, Command, Entry, Refusal, Stage, Tick};
use futures_util::future::join_all;
use sqlx::{Connection, Executor};
use tokio::time::sleep;

use crate::support::chromium::{Chromium, SITE};
use crate::support::crowd::{Crowd, check_results, gather};
use crate::support::visitor::{HOST_A_DUEL, UPRIGHT};
use crate::support::*;

const FLAGS: &str = "--max-match-seconds 15 --http-requests-per-minute 100000";

/// Ends `server` by `signal`, and starts another on its port.
fn replace(server: &mut Served, folder: &Path, signal: &str) {
    assert_eq!(server.process.end_by(signal).success(), signal == "TERM");
    *server = Served::in_folder(folder, &format!("{FLAGS} --listen {}", server.host));
}

async fn until_stored(folder: &Path, rooms: i64) {
    let mut db = database(folder).await;
    let count = || sqlx::query_scalar::<_, i64>("SELECT count(*) FROM checkpoints");
    eventually(async || count().fetch_one(&mut db).await.unwrap() == rooms).await;
}

#[tokio::test]
async fn a_client_of_protocol_1_rejoins_its_duel_and_its_solo_game_with_new_luck() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::in_folder(folder.path(), "");
    let mut wires = join_all([1, 2, 3].map(|key| server.wire(key))).await;
    let solo = wires[0].enter(Entry::Start(single())).await;
    let game = wires[0].play_on(&solo, 3, &[]).await;
    let host = wires[1].enter(Entry::Host(dual())).await;
    let guest = wires[2].enter(Entry::Join(host.code)).await;

    replace(&mut server, folder.path(), "TERM");

    let mut again = Vec::new();
    for (key, seated) in (1..).zip([&solo, &host, &guest]) {
        let mut wire = server.wire(key).await;
        let back =
            wire.enter(Entry::Rejoin { code: seated.code, token: seated.token.unwrap() }).await;
        assert_eq!(back.snapshot.number, seated.snapshot.number);
        assert!(back.snapshot.luck.iter().all(|luck| !seated.snapshot.luck.contains(luck)));
        again.push((wire, back));
    }
    assert!(again[0].1.snapshot.game == game && again[0].1.state.ranked);
    assert!(matches!(again[2].1.state.stage, Stage::Playing { .. }));
}

#[tokio::test]
async fn a_rejoin_waits_for_a_database_that_was_locked_through_the_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::in_folder(folder.path(), "");
    let mut db = database(folder.path()).await;
    db.execute("BEGIN IMMEDIATE").await.unwrap();
    let mut wire = server.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    wire.play_on(&seated, 3, &[]).await;

    replace(&mut server, folder.path(), "TERM");

    let mut wire = server.wire(1).await;
    let rejoin = wire.enter(Entry::Rejoin { code: seated.code, token: seated.token.unwrap() });
    let unlock = async {
        sleep(Duration::from_millis(300)).await;
        db.close().await.unwrap();
    };
    assert_eq!(tokio::join!(rejoin, unlock).0.snapshot.tick, Tick(3));
}

#[tokio::test]
async fn a_second_server_on_the_folder_takes_no_room_from_one_that_runs() {
    let folder = tempfile::tempdir().unwrap();
    let first = Served::in_folder(folder.path(), "");
    let mut host = first.wire(1).await;
    let code = host.enter(Entry::Host(dual())).await.code;
    until_stored(folder.path(), 1).await;

    let second = Served::in_folder(folder.path(), "");
    let mut wire = second.wire(2).await;
    wire.post(Call::Enter(Entry::Join(code))).await;
    assert_eq!(wire.refusal().await, Refusal::UnknownRoom(code));

    host.command(Command::Leave).await;
    until_stored(folder.path(), 0).await;
}

#[tokio::test]
async fn a_damaged_checkpoint_costs_only_its_own_room() {
    for damage in [
        "checkpoints SET image = '{'",
        "checkpoints SET image = replace(image, '[0,0]', '[]')",
        "checkpoint_pieces SET piece = x'00'",
        "checkpoint_pieces SET number = 1",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Served::in_folder(folder.path(), "");
        let mut hosts = join_all([1, 2].map(|key| server.wire(key))).await;
        let codes =
            join_all(hosts.iter_mut().map(async |it| it.enter(Entry::Host(dual())).await.code))
                .await;
        assert!(server.process.end_by("TERM").success());
        let damage = format!("UPDATE {damage} WHERE code = '{}'", codes[0]);
        database(folder.path()).await.execute(sqlx::AssertSqlSafe(damage)).await.unwrap();

        let server = Served::in_folder(folder.path(), "");
        let mut wire = server.wire(3).await;
        wire.post(Call::Enter(Entry::Join(codes[0]))).await;
        assert_eq!(wire.refusal().await, Refusal::UnknownRoom(codes[0]));
        wire.enter(Entry::Join(codes[1])).await;
        until_stored(folder.path(), 1).await;
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_browser_keeps_its_room_through_a_kill_and_its_duel_through_a_stop() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::in_folder(folder.path(), FLAGS);
    let flags = format!("{FLAGS} --listen {}", server.host);
    let mut browser = Chromium::with_site(&server.host).await;
    browser.arrive(&format!("{SITE}/play")).await;
    browser.choose(HOST_A_DUEL).await;
    let title = browser.title_with("waiting - room").await;
    until_stored(folder.path(), 1).await;

    server.process.end_by("KILL");
    browser.title_with("reconnecting").await;
    server = Served::in_folder(folder.path(), &flags);
    assert_eq!(browser.title_with("waiting - room").await, title);

    let mut guest = arcade_client::Headless::new(server.address.clone(), credentials(2));
    soon(guest.enter(Entry::Join(title[title.len() - 5..].parse().unwrap()))).await.unwrap();
    in_play(&mut guest, |play| (play.confirmed().0.0 > 0).then_some(())).await;
    assert!(server.process.end_by("TERM").success());
    browser.title_with("reconnecting").await;
    let _server = Served::in_folder(folder.path(), &flags);
    let playing = async {
        browser.title_with("playing").await;
        browser.title_with("game over").await;
    };
    let (end, ()) = tokio::join!(in_play(&mut guest, |play| Some(play.result()?.cause)), playing);
    assert_eq!(end, Cause::Rules);
}

#[tokio::test]
#[ignore = "needs Chromium, and a minute"]
async fn a_phone_whose_opponent_never_returns_is_told_that_nobody_loses() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::in_folder(folder.path(), FLAGS);
    let mut phone = Chromium::with_site(&server.host).await;
    let mut host = arcade_client::Headless::new(server.address.clone(), credentials(2));
    soon(host.enter(Entry::Host(dual()))).await.unwrap();
    phone.be_phone(UPRIGHT).await;
    let link = format!("{SITE}/{}", host.session.play().unwrap().code());
    let has_begun = in_play(&mut host, |play| (play.confirmed().0.0 > 0).then_some(()));
    phone.open(&link).await;
    tokio::join!(phone.tap(&["PLAY"]), has_begun);

    replace(&mut server, folder.path(), "TERM");
    drop(host);

    phone.reads("s to come back").await;
    phone.screenshot("phone-awaiting").await;
    sleep(Duration::from_secs(55)).await;
    phone.until("document.body.innerText.includes('Nobody loses by that')").await;
    phone.screenshot("phone-no-result").await;
    assert!(!http_get(&server.host, "/api/v1/matches").await.1.contains("forfeit"));
}

async fn stop_under_load(tables: u8, signals: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, crowd) = (Served::in_folder(folder.path(), FLAGS), Crowd::default());
    let clients = gather(std::slice::from_ref(&server.address), tables).await;
    let (count, mut dice) = (clients.len(), Dice::new(1));
    let stopping = async {
        for (stops, &signal) in (1..).zip(signals) {
            sleep(Duration::from_millis(dice.roll(7000).into())).await;
            replace(&mut server, folder.path(), signal);
            let returns = crowd.returns.get();
            eventually(async || crowd.returns.get() >= returns + count).await;
            assert!(signals[..stops].contains(&"KILL") || crowd.most_seconds_lost.get() == 0.0);
        }
    };
    crowd.play_through(clients, stopping).await;
    assert!(server.process.end_by("TERM").success());
    check_results(&format!("sqlite:{}", folder.path().join("arcade.db").display()), &crowd).await;
    println!(
        "{count} clients lost at most {} s to {} stops",
        crowd.most_seconds_lost.get(),
        signals.len()
    );
}

#[tokio::test]
async fn clients_go_on_by_themselves_after_a_stop_and_after_a_kill() {
    stop_under_load(1, &["TERM", "KILL"]).await;
}

#[tokio::test]
#[ignore = "needs about four minutes"]
async fn soak_fifty_kills_under_load_lose_no_match_and_store_none_twice() {
    stop_under_load(15, &["KILL"; 50]).await;
}
