//! What release 1 stored still opens, and its programs still work.
//!
//! `release-1/` is a data folder that commit 8dc7ca8 wrote, with what that commit then said about
//! it. It is never written again.

use std::fs;
use std::path::{Path, PathBuf};

use arcade_client::{Headless, Profile};
use arcade_protocol::{Entry, Replay, Request, RunId, ServerMessage, Shelf};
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

/// Release 1's tables in the output of `scores --json`. Later ones follow them.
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
    assert_eq!(player.ask(Request::Shelf).await, Ok(ServerMessage::Shelf(shelf.clone())));

    for game in shelf.saves.iter().chain(&shelf.cut_off) {
        soon(player.enter(Entry::Load(game.id))).await.unwrap();
        let play = player.session.play().unwrap();
        assert_eq!((&play.shown().1.record(), play.status().ranked), (&game.record, game.ranked));
        player.session.leave(false);
    }
    let name = Request::Name { run: shelf.unnamed[0].run, nickname: "zoë".into() };
    let Ok(ServerMessage::Placed(placing)) = player.ask(name).await else { panic!("not placed") };
    assert_eq!((placing.nickname.as_str(), placing.is_best), ("Zoë", false));

    succeeds(arcade(folder.path(), &["admin", "unban", "Cheater"]).args(flags));
    let runs = sqlx::query_as("SELECT id, score FROM runs");
    let runs: Vec<(i64, i32)> = runs.fetch_all(&mut database(folder.path()).await).await.unwrap();
    assert_eq!(runs.len(), 5);
    for (id, score) in runs {
        let Ok(ServerMessage::Replay(file)) = player.ask(Request::Replay(RunId(id))).await else {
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

#[test]
#[ignore = "needs release 1's program, in RELEASE_1_PROGRAM"]
fn its_program_duels_and_reads_tables_on_todays_server() {
    let program = std::env::var("RELEASE_1_PROGRAM").expect("see .ci/release-1");
    let (folder, elsewhere) = (data_folder(), tempfile::tempdir().unwrap());
    let (_server, address) = Running::server(folder.path(), &[]);
    let old = |args: &[&str]| {
        let mut command = isolated(&program, elsewhere.path());
        command.args(args).args(["--server", &address]);
        command
    };
    let scores = succeeds(&mut old(&["scores", "--json"]));
    assert_eq!(released_boards(&scores), released_boards(&said("scores.json")));

    let mut host = Running::start(&mut old(&["bot", "host", "--skill", "easy", "--rounds", "2"]));
    let (code, _) = (host.line("room "), host.line("invite "));
    let join = ["bot", "join", &code, "--rounds", "2", "--server", &address];
    let mut guest = Running::start(&mut arcade(elsewhere.path(), &join));
    for _ in 0..2 {
        let results = [host.line("result: "), guest.line("result: ")].join(" ");
        assert!(["win loss", "loss win", "draw draw"].contains(&results.as_str()), "{results}");
    }

    let (_private, closed) = Running::server(elsewhere.path(), &["--password", "sesame"]);
    let said = fails(isolated(&program, elsewhere.path()).args(["scores", "--server", &closed]));
    assert!(said.contains("This server is private, and your Arcade is too old"), "{said}");

    let (_party, invite) = crate::parties::host(folder.path(), "2", &["--server", &address]);
    let said = fails(&mut old(&["bot", "join", &invite]));
    assert!(said.contains("link in a browser, or get a newer program"), "{said}");
}

#[test]
#[ignore = "needs release 1's program, in RELEASE_1_PROGRAM"]
fn todays_client_says_that_its_server_needs_updating() {
    let program = std::env::var("RELEASE_1_PROGRAM").expect("see .ci/release-1");
    let folder = tempfile::tempdir().unwrap();
    let server = Served::start(isolated(&program, folder.path()).args(["serve", "--log", "error"]));
    let said = fails(&mut arcade(folder.path(), &["scores", "--server", &server.host]));
    assert!(said.contains("Ask the server's host to update it."), "{said}");
}
