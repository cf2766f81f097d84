//! The program's commands, run as a user would.

use std::fs;

use sqlx::Executor;

use crate::scores::enter_runs;
use crate::support::*;

#[test]
fn a_bot_hosts_with_no_server_and_beats_a_guest_who_never_turns() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Running::start(&mut arcade(folder.path(), &["bot", "host"]));
    let (code, invite) = (host.line("room "), host.line("invite "));
    assert!(invite.starts_with("http://127.0.0.1:") && invite.ends_with(&code), "{invite}");

    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let invite: arcade_protocol::Invite = invite.to_lowercase().parse().unwrap();
        let mut guest = arcade_client::Headless::new(invite.server.unwrap(), credentials(1));
        soon(guest.enter(arcade_protocol::Entry::Join(invite.code))).await.unwrap();
        let label = guest.session.play().unwrap().state().players[0].label();
        in_play(&mut guest, |play| play.result().map(drop)).await;
        assert_eq!(label, "Bot");
    });
    assert_eq!(host.line("result: "), "win");
    assert!(host.exit().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn two_bots_meet_on_a_server_by_room_code() {
    let server =
        TestServer::with(|c| c.limits.match_length = std::time::Duration::from_secs(2)).await;
    let (folder, address) = (server.folder.path(), server.address().to_string());
    let mut host = Running::start(&mut arcade(
        folder,
        &["bot", "host", "--server", &address, "--rounds", "2"],
    ));
    let code = host.line("room ").to_lowercase();
    host.line("invite ");
    let join = ["bot", "join", &code[..2], &code[2..], "--server", &address, "--rounds", "2"];
    // Neither can crash before the time limit, which is a draw.
    assert_eq!(succeeds(&mut arcade(folder, &join)), "result: draw\nresult: draw\n");
    assert_eq!([host.line("result: "), host.line("result: ")], ["draw", "draw"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn scores_prints_the_table_from_a_server_and_from_this_computer() {
    let server = TestServer::start().await;
    enter_runs(&server, &[("가나다", 12), ("Al", 7)]).await;
    let (folder, address) = (server.folder.path(), server.address().to_string());
    let date = server
        .table(arcade_protocol::TableQuery::top("snake"))
        .await
        .rows
        .iter()
        .map(|r| r.finished.date())
        .collect::<Vec<_>>();

    let text = succeeds(&mut arcade(folder, &["scores", "Snake", "--server", &address]));
    let expected = [
        "Snake (snake), all time".to_owned(),
        "  #  NICKNAME  SCORE        DATE  ID".to_owned(),
        format!("  1  가나다       12  {}   1", date[0]),
        format!("  2  Al            7  {}   2", date[1]),
    ];
    assert_eq!(text.lines().collect::<Vec<_>>(), expected);
    assert_eq!(succeeds(&mut arcade(folder, &["scores", "snake"])), text);

    let json = succeeds(&mut arcade(folder, &["scores", "--json"]));
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["boards"].as_array().unwrap().len(), arcade_games::boards().count());
    assert_eq!(json["boards"][0]["rows"][1]["nickname"], "Al");
    assert!(fails(&mut arcade(folder, &["scores", "pong"])).contains("The boards are: snake, "));
}

#[test]
fn a_taken_port_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (_server, address) = Running::server(folder.path(), &[]);
    let complaint = fails(&mut arcade(folder.path(), &["serve", "--listen", &address]));
    assert!(complaint.contains(&format!("Port {} is taken", address.rsplit(':').next().unwrap())));
}

#[test]
fn a_data_folder_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let complaint = fails(&mut arcade(&file.path().join("below"), &["serve"]));
    assert!(complaint.contains("below cannot be written"), "{complaint}");
}

#[tokio::test]
async fn a_newer_or_damaged_database_is_named_and_left_alone() {
    let mut server = TestServer::start().await;
    server.restart().await;
    let later =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                 VALUES (9999, 'later', TRUE, x'00', 0)";
    server.database().await.execute(later).await.unwrap();
    assert!(fails(&mut arcade(server.folder.path(), &["serve"])).contains("from a newer release"));

    let folder = tempfile::tempdir().unwrap();
    let (path, junk) = (folder.path().join("arcade.db"), "not a database ".repeat(100));
    fs::write(&path, &junk).unwrap();
    assert!(fails(&mut arcade(folder.path(), &["scores"])).contains("is damaged"));
    assert_eq!(fs::read_to_string(path).unwrap(), junk);
}

#[tokio::test(flavor = "multi_thread")]
async fn programs_that_start_together_share_a_new_data_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut servers = [(); 4]
        .map(|()| Running::start(arcade(folder.path(), &["serve"]).env("ARCADE_LOG", "error")));
    let runs = servers.iter_mut().zip(1..).map(|(server, key)| {
        let address = server.line("listening on ").parse().unwrap();
        async move {
            let mut wire = Wire::signed_in(&address, key).await;
            let run = wire.finish_run().await;
            wire.name(run, &format!("Window {key}")).await.unwrap();
        }
    });
    futures_util::future::join_all(runs).await;
    assert_eq!(
        succeeds(&mut arcade(folder.path(), &["scores", "snake"])).matches("Window").count(),
        4
    );
}

#[test]
fn a_wrong_invite_or_address_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    for (args, why) in [
        (&["bot", "join", "K7M3X"][..], "needs a server"),
        (&["bot", "join", "127.0.0.1/K7M30"], "No room code has \"0\""),
        (&["scores", "--server", "127.0.0.1:port"], "\"port\" is not a port"),
    ] {
        let complaint = fails(&mut arcade(folder.path(), args));
        assert!(complaint.contains(why), "{complaint}");
    }
}

#[test]
fn a_tool_says_that_it_ignores_a_misspelt_setting() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), "Server = 'den'").unwrap();
    let output = arcade(folder.path(), &["scores", "snake"]).output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8(output.stderr).unwrap().ends_with("The nearest is server.\n"));
}

#[test]
fn maze_check_sums_a_maze_up_or_names_the_wrong_cell() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maze.csv");
    let check = || arcade(folder.path(), &["maze", "check", path.to_str().unwrap()]);
    assert!(fails(&mut check()).contains("Cannot read"));
    fs::write(&path, "\u{feff}My maze\r\n-1;4;\r\n90;;-2\r\n").unwrap();
    assert!(
        succeeds(&mut check()).starts_with("ok: 3x2, enemies 1, movable walls 0, score items 1")
    );
    assert_eq!(check().output().unwrap().stderr, b"Row 1 is skipped as a title: My maze\n");
    fs::write(&path, "-1,0\n7,-2\n").unwrap();
    assert!(fails(&mut check()).contains("Row 2, column 1"));
    let link = include_str!("release-2/maze.link").replace("#maze=", "%23maze=\u{200b}");
    assert!(succeeds(&mut arcade(folder.path(), &["maze", "check", &link])).starts_with("ok: 9x5"));
}

#[cfg(unix)]
#[tokio::test]
async fn variables_and_arguments_from_a_windows_file_are_read_without_its_line_ends() {
    let parent = tempfile::tempdir().unwrap();
    let (folder, words) = (parent.path().join("data"), parent.path().join("words.txt"));
    fs::write(&words, "turnip").unwrap();
    let mut command = arcade(&folder, &["serve", "--max-spectators", "5\r"]);
    for (name, value) in [
        ("\u{feff}ARCADE_PASSWORD", "sesame"),
        ("ARCADE_DATA_DIR", folder.to_str().unwrap()),
        ("ARCADE_BLOCKED_WORDS", words.to_str().unwrap()),
        ("ARCADE_LOG", "error"),
        ("ARCADE_LOG_FORMAT", "json"),
        ("ARCADE_DEMOS", "true"),
        ("ARCADE_MAX_ROOMS", "10"),
        ("ARCADE_DATABASE_URL", ""),
    ] {
        command.env(name, format!("{value}\r"));
    }

    let mut server = Served::start(&mut command);

    assert_eq!(http_get(&server.host, "/api/v1/status").await.0, 401);
    assert!(folder.join("arcade.db").exists());
    assert!(server.process.end_by("TERM").success());
}

#[cfg(unix)]
#[test]
fn no_empty_data_folder_is_made_in_place_of_one_that_was_meant() {
    let parent = tempfile::tempdir().unwrap();
    fs::create_dir(parent.path().join("old\r")).unwrap();
    for (folder, why) in [
        ("old\r", "Rename it: mv 'old'$'\\r' 'old'"),
        ("~/arcade", "no shell has taken off"),
        ("\"data\"", "no shell has taken off"),
        ("data ", "no shell has taken off"),
    ] {
        let said = fails(arcade(folder.as_ref(), &["scores"]).current_dir(parent.path()));
        assert!(said.contains(why), "{said}");
    }
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
}
