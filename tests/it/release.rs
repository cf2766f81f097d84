//! What 0.1.0 stored still opens.
//!
//! `release-1/` is a data folder that commit 8dc7ca8 wrote, with what that commit then said about
//! it. It is never written again.

use std::fs;
use std::path::{Path, PathBuf};

use arcade_client::{Headless, Profile};
use arcade_protocol::{Entry, Replay, Request, Response, RunId, Shelf};
use tempfile::TempDir;

use crate::support::*;

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/release-1").join(name)
}

fn said(name: &str) -> String {
    fs::read_to_string(released(name)).unwrap()
}

pub(crate) fn data_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["arcade.db", "player.key", "settings.toml"] {
        fs::copy(released(name), folder.path().join(name)).unwrap();
    }
    folder
}

/// 0.1.0's tables in the output of `scores --json`. Later ones follow them.
fn released_boards(scores: &str) -> Vec<serde_json::Value> {
    let scores: serde_json::Value = serde_json::from_str(scores).unwrap();
    scores["boards"].as_array().unwrap()[..8].to_vec()
}

#[tokio::test]
async fn its_database_opens_whole_for_its_key() {
    let folder = data_folder();
    check_is_whole(&folder, &Served::in_folder(folder.path(), ""), &[]).await;
}

/// Checks what `server` has of the [`data_folder`]. `admin` reaches its database with `flags`.
pub(crate) async fn check_is_whole(folder: &TempDir, server: &Served, flags: &[&str]) {
    let (profile, errors) = Profile::open(folder.path());
    assert!(errors.is_empty(), "{errors:?}");
    let mut player = Headless::new(server.address.clone(), profile.credentials());

    let scores = ["scores", "--json", "--server", &server.host];
    let scores = succeeds(&mut arcade(folder.path(), &scores));
    assert_eq!(released_boards(&scores), released_boards(&said("scores.json")));
    let shelf: Shelf = serde_json::from_str(&said("shelf.json")).unwrap();
    assert_eq!(player.ask(Request::Shelf).await, Ok(Response::Shelf(shelf.clone())));

    for game in shelf.saves.iter().chain(&shelf.cut_off) {
        soon(player.enter(Entry::Load(game.id))).await.unwrap();
        let play = player.session.play().unwrap();
        assert_eq!((&play.shown().1.record(), play.state().ranked), (&game.record, game.ranked));
        player.session.leave(false);
    }
    let name = Request::Name { run: shelf.unnamed[0].run, nickname: "zoë".into() };
    let Ok(Response::Placed(placing)) = player.ask(name).await else { panic!("not placed") };
    assert_eq!((placing.nickname.as_str(), placing.is_best), ("Zoë", false));

    succeeds(arcade(folder.path(), &["admin", "unban", "Cheater"]).args(flags));
    let runs = sqlx::query_as("SELECT id, score FROM runs");
    let runs: Vec<(i64, i32)> = runs.fetch_all(&mut database(folder.path()).await).await.unwrap();
    assert_eq!(runs.len(), 5);
    for (id, score) in runs {
        let Ok(Response::Replay(file)) = player.ask(Request::Replay(RunId(id))).await else {
            panic!("run {id} has no replay")
        };
        assert_eq!(Replay::from_bytes(&file).unwrap().simulate().unwrap().record().score, score);
    }
}

#[test]
fn its_duels_replay_ends_as_it_did() {
    let folder = tempfile::tempdir().unwrap();
    let mut verify = arcade(folder.path(), &["replay", "verify"]);
    assert_eq!(succeeds(verify.arg(released("duel.replay"))), said("duel.txt"));
}
