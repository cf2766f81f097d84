//! The last durable copy of a game is never dropped before a newer one is committed.

use arcade_protocol::{Call, Command, Entry, Refusal, SaveInfo, Shelf, Tick};
use futures_util::future::join_all;
use sqlx::{Connection, Executor, SqliteConnection};

use crate::support::*;

async fn locked(folder: &std::path::Path) -> SqliteConnection {
    let mut db = database(folder).await;
    db.execute("BEGIN IMMEDIATE").await.unwrap();
    db
}

/// A ranked game of Snake at tick 3.
async fn playing(mut wire: Wire) -> Wire {
    let seated = wire.enter(Entry::Start(single())).await;
    wire.play_on(&seated, 3, &[]).await;
    wire
}

/// The one game on `shelf`, saved or cut off.
#[track_caller]
fn only_game(shelf: &Shelf) -> &SaveInfo {
    match (&shelf.saves[..], &shelf.cut_off[..]) {
        ([game], []) | ([], [game]) => game,
        _ => panic!("the game should be kept once: {shelf:?}"),
    }
}

#[tokio::test]
async fn a_save_outlasts_a_locked_database_however_its_player_leaves() {
    let server = TestServer::start().await;
    let mut db = locked(server.folder.path()).await;
    let farewells = [Some(Command::Suspend), Some(Command::Leave), None];
    join_all(farewells.into_iter().zip(1..).map(async |(farewell, key)| {
        let mut wire = playing(server.wire(key).await).await;
        wire.command(Command::Save).await;
        if let Some(farewell) = farewell {
            wire.command(farewell).await;
        }
        wire.sync().await;
    }))
    .await;
    // Once a later save has been refused, the three have met the lock too.
    let mut later = playing(server.wire(9).await).await;
    assert!(matches!(later.save().await, Err(Refusal::Storage(_))));
    db.execute("ROLLBACK").await.unwrap();

    for key in 1..=3 {
        let shelf = server.shelf(key).await;
        assert_eq!((only_game(&shelf).record.time_ms, only_game(&shelf).ranked), (300, true));
    }
    later.command(Command::Leave).await;
    later.sync().await;
    assert_eq!(server.shelf(9).await, Shelf::default(), "a refused save changes nothing");
}

#[tokio::test]
async fn a_continued_game_outlasts_a_kill_and_is_ranked_once() {
    for exit in [Command::Suspend, Command::Save] {
        let folder = tempfile::tempdir().unwrap();
        let server = Served::in_folder(folder.path(), "");
        let mut wire = playing(server.wire(1).await).await;
        match exit {
            Command::Save => wire.save().await.unwrap(),
            _ => wire.command(exit).await,
        }
        let id = only_game(&wire.shelf().await).id;
        let seated = wire.enter(Entry::Load(id)).await;
        wire.play_on(&seated, 2, &[]).await;
        assert_eq!(wire.shelf().await.cut_off, [], "a game in play is not offered");
        drop(server);

        let server = Served::in_folder(folder.path(), "");
        let mut wire = server.wire(1).await;
        let [game] = &wire.shelf().await.cut_off[..] else { panic!("lost after {exit:?}") };
        let seated = wire.enter(Entry::Load(game.id)).await;
        assert!((Tick(3)..=Tick(5)).contains(&seated.snapshot.tick) && seated.state.ranked);
        wire.crash(&seated).await;
        let shelf = wire.shelf().await;
        assert_eq!((shelf.cut_off.len(), shelf.unnamed.len()), (0, 1));
        assert!(shelf.saves.iter().all(|save| !save.ranked));
    }
}

#[tokio::test]
async fn a_game_that_one_process_continues_is_anothers_only_after_a_crash() {
    for exit in [Command::Suspend, Command::Save] {
        let folder = tempfile::tempdir().unwrap();
        let [playing_on, other] = [(); 2].map(|()| Served::in_folder(folder.path(), ""));
        let (mut first, mut second) =
            (playing(playing_on.wire(1).await).await, other.wire(1).await);
        match exit {
            Command::Save => first.save().await.unwrap(),
            _ => first.command(exit).await,
        }
        let load = Entry::Load(only_game(&first.shelf().await).id);
        first.enter(load.clone()).await;
        assert_eq!(second.shelf().await.cut_off, []);
        if exit == Command::Suspend {
            second.post(Call::Enter(load)).await;
            assert!(second.refusal().await.to_string().contains("in another window"));
        }
        drop(playing_on);

        let [game] = &second.shelf().await.cut_off[..] else { panic!("lost after {exit:?}") };
        let seated = second.enter(Entry::Load(game.id)).await;
        second.crash(&seated).await;
        assert_eq!(second.shelf().await.unnamed.len(), 1);
    }
}

#[tokio::test]
async fn a_shutdown_on_a_locked_database_keeps_everything_for_the_next_start() {
    let mut server = TestServer::start().await;
    let db = locked(server.folder.path()).await;
    let mut players =
        join_all((0..10).map(async |key| playing(server.wire(key).await).await)).await;
    for wire in &mut players[..5] {
        wire.command(Command::Save).await;
        wire.sync().await;
    }
    server.wire(10).await.finish_run().await;

    // The first start finds the database still locked.
    server.restart().await;
    server.restart().await;
    db.close().await.unwrap();

    for _ in 0..2 {
        for key in 0..10 {
            let shelf = server.shelf(key).await;
            assert_eq!((only_game(&shelf).record.time_ms, only_game(&shelf).ranked), (300, true));
        }
        assert_eq!(server.shelf(10).await.unnamed.len(), 1);
        server.restart().await;
    }
}

#[tokio::test]
async fn a_game_that_is_being_loaded_outlasts_a_shutdown() {
    let mut server = TestServer::start().await;
    playing(server.wire(1).await).await.save().await.unwrap();
    let before = only_game(&server.shelf(1).await).clone();
    let (mut wire, db) = (server.wire(1).await, locked(server.folder.path()).await);
    wire.post(Call::Enter(Entry::Load(before.id))).await;
    wire.sync().await;
    let unlock = async {
        wire.refusal().await;
        db.close().await.unwrap();
    };
    tokio::join!(server.restart(), unlock);

    let shelf = server.shelf(1).await;
    let ranked: Vec<_> = shelf.saves.iter().chain(&shelf.cut_off).filter(|g| g.ranked).collect();
    assert!(matches!(ranked[..], [game] if game.record == before.record), "{shelf:?}");
}
