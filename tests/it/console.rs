//! What an operator sees of a running server: its state, its log and its metrics.

use std::fs::{self, File};

use arcade_protocol::{Call, Command, Entry, Request, Response, ServerMessage};
use serde_json::Value;

use crate::admin::admin;
use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn the_live_commands_reach_the_server_on_the_same_folder_and_no_other() {
    let (folder, other) = (tempfile::tempdir().unwrap(), Served::with(""));
    let run = |args: &[&str]| succeeds(&mut admin(folder.path(), args));
    let flags =
        ["serve", "--log", "error", "--name", " Chess\tClub ", "--motd", "<b>Pizza</b> at 7"];
    let server = Served::start(&mut arcade(folder.path(), &flags));
    assert_eq!([run(&["who"]), run(&["rooms"])], ["nobody is connected\n", "no room is open\n"]);
    let (mut ann, mut stranger) =
        (Wire::named(&server.address, 1, Some("Ann")).await, other.wire(1).await);
    let Response::Entered(room) = ann.call(Call::Enter(Entry::Host(dual()))).await else {
        panic!()
    };
    let (code, mut watcher) = (room.code, server.wire(2).await);
    watcher.enter(Entry::Watch(code)).await;

    let status = run(&["status"]);
    assert!(
        status.starts_with("name: Chess Club\n")
            && status.contains("clients: 2\nplayers: 1\nrooms: 1\n"),
        "{status}"
    );
    let [first, second] = [1, 2].map(|key| identity(key).key().fingerprint());
    let who = format!(
        "127.0.0.1  {first}  playing {code}   Ann\n127.0.0.1  {second}  watching {code}  Guest\n"
    );
    assert!(run(&["who"]).ends_with(&who));
    assert!(
        run(&["rooms"]).ends_with(&format!(
            "{code}  snake      hosted      waiting  0:00:00         1  Ann\n"
        ))
    );
    assert_eq!(server.metric("players").await, Some(1.));

    run(&["announce", "Back", "in five"]);

    assert_eq!(ann.sync().await, [ServerMessage::Announcement("Back in five".into())]);
    assert_eq!(watcher.sync().await, [ServerMessage::Announcement("Back in five".into())]);
    assert_eq!(stranger.sync().await, []);
    let Response::About(about) = ann.call(Call::Request(Request::About)).await else { panic!() };
    assert_eq!(
        [about.name, about.announcement].map(Option::unwrap),
        ["Chess Club", "Back in five"]
    );
    let page = http_get(&server.host, "/").await.1;
    assert!(
        ["<title>Chess Club - ", "Back in five", "&#60;b&#62;Pizza"]
            .iter()
            .all(|it| page.contains(it))
    );
    run(&["kick", "ann"]);
    assert_eq!(ann.refusal().await.to_string(), "The server's operator has put you out.");
    drop(server);
    assert!(fails(&mut admin(folder.path(), &["status"])).contains("No server is running"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_log_has_a_line_for_each_sign_in_result_refusal_and_action() {
    for format in ["text", "json"] {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log");
        let mut command = arcade(folder.path(), &["serve", "--log-format", format]);
        let server = Served::start(command.stderr(File::create(&log).unwrap()));
        let mut ann = Wire::named(&server.address, 1, Some("Ann \"x=1")).await;
        let (mut bea, run) = (server.wire(2).await, ann.finish_run().await);
        server.until_metric("runs_total", 1).await;
        ann.name(run, "a\x1b[2J").await.unwrap_err();
        bea.enter(Entry::Join(ann.enter(Entry::Host(dual())).await.code)).await;
        bea.command(Command::Leave).await;
        server.until_metric("matches_total{game=\"snake\"}", 1).await;
        succeeds(&mut admin(folder.path(), &["ban", "Zed"]));

        let read = || fs::read_to_string(&log).unwrap();
        eventually(async || read().contains("banned the nickname Zed") && read().ends_with('\n'))
            .await;

        let events = [
            "serving",
            "signed in",
            "signed in",
            "run stored",
            "refused",
            "match stored",
            "admin action",
        ];
        let text = read();
        assert_eq!(text.lines().count(), events.len(), "{text}");
        for (line, event) in text.lines().zip(events) {
            match format {
                "json" => {
                    assert_eq!(serde_json::from_str::<Value>(line).unwrap()["message"], event)
                }
                _ => assert!(line.contains(&format!(": {event} ")), "{line}"),
            }
        }
        assert!(text.contains(r#""Ann \"x=1""#) && !text.contains('\x1b'), "{text}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_log_that_nobody_reads_holds_nobody_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = arcade(
        folder.path(),
        &["serve", "--requests-per-second", "9999", "--messages-per-second", "9999"],
    );
    let server = Served::start(command.stderr(std::process::Stdio::piped()));
    let mut wire = Wire::signed_in(&server.address, 1).await;
    // More than a pipe holds.
    for _ in 0..1200 {
        let sign_in = Call::SignIn { proof: None, nickname: Some("W".repeat(16)), bot: false };
        assert_eq!(wire.call(sign_in).await, Response::SignedIn);
    }
}

#[tokio::test]
#[cfg(unix)]
async fn only_its_owner_can_read_a_new_database_or_one_of_release_1() {
    use std::os::unix::fs::PermissionsExt;
    let (new, watcher) = (tempfile::tempdir().unwrap(), crate::release::data_folder());
    fs::set_permissions(watcher.path().join("arcade.db"), fs::Permissions::from_mode(0o644))
        .unwrap();
    for folder in [new, watcher] {
        let _server = Served::in_folder(folder.path(), "");
        let files = fs::read_dir(folder.path()).unwrap().map(Result::unwrap);
        let files: Vec<_> =
            files.filter(|file| file.file_name().to_string_lossy().contains(".db")).collect();
        assert!(files.iter().any(|file| file.file_name() == "arcade.db-wal"));
        for file in files {
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{file:?}");
        }
    }
}
