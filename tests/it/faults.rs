//! The real server when its process, its disk, its database or its clients fail.

use std::collections::HashSet;
use std::time::Duration;

use arcade_protocol::{
    Call, ClientMessage, Command, Entry, Recording, Refusal, Request, Response, Secret,
    ServerMessage, Token, codec,
};
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use sqlx::{Connection, Executor};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

const UNLIMITED: &str = "--requests-per-second 1000000 --messages-per-second 1000000 \
    --http-requests-per-minute 1000000 --new-rooms-per-minute 1000000 \
    --new-nicknames-per-hour 1000000 --new-players-per-hour 1000000 \
    --max-connections-per-address 10000 --max-rooms-per-address 10000 \
    --runs-per-minute-per-key 1000000 --runs-per-minute-per-address 1000000";

/// Sends `messages`, and tells whether the awaited answer came before the line dropped.
async fn acknowledged(wire: &mut Wire, messages: &[ClientMessage]) -> bool {
    for message in messages {
        wire.socket.send(Message::binary(codec::encode(message))).await.ok();
    }
    while let Some(Ok(frame)) = soon(wire.socket.next()).await {
        let Message::Binary(bytes) = frame else { continue };
        let message = codec::decode_server(&bytes).unwrap();
        assert_eq!(refusal_in(&message), None);
        if let ServerMessage::Reply { response: Response::Saved | Response::Placed(_), .. } =
            message
        {
            return true;
        }
    }
    false
}

/// Kills a server `kills` times while players save and enter scores without a pause.
async fn kill_in_the_middle_of_writes(kills: u32) {
    let folder = tempfile::tempdir().unwrap();
    let (mut names, mut saves, mut cut_short) = (HashSet::new(), 0, 0);
    for round in 0..kills {
        let mut server = Served::in_folder(folder.path(), UNLIMITED);
        let (mut namer, mut saver) = (server.wire(1).await, server.wire(2).await);
        let runs: Vec<Token> =
            join_all((0..40).map(|_| async { server.wire(1).await.finish_run().await })).await;
        // Once this is answered, the runs are stored and no longer hold the writes below up.
        namer.post(Call::Request(Request::Shelf)).await;
        namer.next().await;
        let (progress, mut stored) = tokio::sync::watch::channel(0);
        let naming = async {
            for (index, &run) in runs.iter().enumerate() {
                let nickname = format!("{round}-{index}");
                let name = Request::Name { run, nickname: nickname.clone() };
                if !acknowledged(&mut namer, &[unnumbered(Call::Request(name))]).await {
                    return cut_short += 1;
                }
                names.insert(nickname);
                progress.send_modify(|count| *count += 1);
            }
        };
        let saving = async {
            let save = [
                unnumbered(Call::Enter(Entry::Start(single()))),
                unnumbered(Call::Command(Command::Save)),
            ];
            while acknowledged(&mut saver, &save).await {
                saves += 1;
            }
        };
        let killing = async {
            stored.wait_for(|&count| count > 2 + round % 5).await.unwrap();
            // Finer than the runtime's timer, to land in different parts of a commit.
            std::thread::sleep(Duration::from_micros(u64::from(round) * 397 % 2000));
            server.process.child.kill().unwrap();
            server.process.child.wait().unwrap();
        };
        tokio::join!(naming, saving, killing);

        let _restarted = Served::in_folder(folder.path(), "");
        let mut db = database(folder.path()).await;
        let listed = "SELECT name FROM bests JOIN nicknames n ON n.id = nickname_id WHERE days = 0";
        let listed: Vec<String> = sqlx::query_scalar(listed).fetch_all(&mut db).await.unwrap();
        assert!(names.is_subset(&listed.into_iter().collect()), "a score is lost in round {round}");
        // Only the newest saves are kept, but their ids count all that were ever stored.
        let stored = sqlx::query_scalar("SELECT coalesce(max(id), 0) FROM saves");
        let stored: u32 = stored.fetch_one(&mut db).await.unwrap();
        assert!((saves..=saves + 1).contains(&stored), "{stored} of {saves} in round {round}");
        saves = stored;
    }
    assert!(cut_short == kills && saves >= kills, "{cut_short} kills hit writes; {saves} saves");
}

#[tokio::test]
async fn a_kill_loses_no_acknowledged_score_or_save() {
    kill_in_the_middle_of_writes(1).await;
}

#[tokio::test]
#[ignore = "needs about a minute"]
async fn soak_fifty_kills_lose_no_acknowledged_score_or_save() {
    kill_in_the_middle_of_writes(50).await;
}

/// While the database takes no writes a match is played, and a save and a score fail. After `mend`
/// both work, with nothing lost.
async fn play_through_an_outage(server: &Served, cause: &str, mend: impl AsyncFnOnce()) {
    let (mut saver, mut player) = (server.wire(1).await, server.wire(2).await);
    saver.enter(Entry::Start(single())).await;
    let (saved, run) = tokio::join!(saver.save(), player.finish_run());
    for refusal in [saved.unwrap_err(), player.name(run, "Ann").await.unwrap_err()] {
        assert!(matches!(&refusal, Refusal::Storage(why) if why.contains(cause)), "{refusal}");
    }
    assert_eq!(server.metric("unstored_results").await.map(|count| count > 0.), Some(true));

    mend().await;

    saver.save().await.unwrap();
    assert_eq!(player.name(run, "Ann").await.unwrap().rank, 1);
}

#[tokio::test]
#[ignore = "needs about ten seconds"]
async fn a_locked_database_gives_an_error_and_a_retry_while_matches_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let server = Served::in_folder(folder.path(), "");
    let mut db = database(folder.path()).await;
    db.execute("BEGIN IMMEDIATE").await.unwrap();
    play_through_an_outage(&server, "locked", async || db.close().await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs about ten seconds"]
async fn a_client_that_never_reads_is_dropped_while_its_neighbour_plays() {
    let server = Served::with(&format!("{UNLIMITED} --idle-seconds 6"));
    let (mut deaf, mut neighbour) = (server.wire(1).await, server.wire(2).await);
    // The system's buffers take megabytes, so each message asks for a large answer: a new round.
    deaf.enter(Entry::Start(largest_maze())).await;
    let restart = Message::binary(codec::encode(&unnumbered(Call::Command(Command::Restart))));
    let ask = eventually(async || {
        for _ in 0..10 {
            deaf.socket.send(restart.clone()).await.ok();
        }
        neighbour.send(ClientMessage::Probe(0)).await;
        neighbour.next().await;
        server.refusals("outgoing_queue").await > 0
    });
    let play = async { server.wire(3).await.finish_run().await };
    tokio::join!(ask, play);
    drop(neighbour);
    server.until_metric("connections", 0).await;
}

#[tokio::test]
async fn loading_a_long_save_holds_up_nobodys_writes() {
    let server = TestServer::start().await;
    let (mut loader, mut other) = (server.wire(1).await, server.wire(2).await);
    loader.enter(Entry::Start(single())).await;
    loader.save().await.unwrap();
    let lengthen = sqlx::query("UPDATE saves SET file = ?").bind(a_day_of_circling());
    lengthen.execute(&mut server.database().await).await.unwrap();
    let id = server.shelf(1).await.saves[0].id;
    other.enter(Entry::Start(single())).await;

    loader.post(Call::Enter(Entry::Load(id))).await;
    loader.send(ClientMessage::Probe(0)).await;
    loader.next().await;
    other.save().await.unwrap();

    assert!(server.shelf(1).await.saves[0].ranked, "the load should still be under way");
    assert!(matches!(loader.reply().await, Response::Entered(_)));
    assert!(!server.shelf(1).await.saves[0].ranked);
}

/// A save in which the snake goes round a small square.
fn a_day_of_circling() -> Vec<u8> {
    use arcade_games::{Input, Key, SeatId};
    let mut recording = Recording::start(single(), Secret([0; 32])).unwrap();
    for key in [Key::Up, Key::Left, Key::Down, Key::Right].into_iter().cycle().take(432_000) {
        recording.advance(&[Input::press(SeatId::FIRST, key)]);
        recording.advance(&[]);
    }
    assert_eq!(recording.replay().cause(), None);
    recording.replay().to_bytes()
}

fn largest_maze() -> arcade_games::Setup {
    use arcade_games::nightmare;
    let mut cells = vec!["0"; 120 * 60];
    (cells[0], cells[1]) = ("-1", "-2");
    let text = cells.chunks(120).map(|row| row.join(",")).collect::<Vec<_>>().join("\n");
    let maze = nightmare::Maze::parse(text.as_bytes()).unwrap();
    arcade_games::Setup::Nightmare(nightmare::Setup::custom(maze, nightmare::Difficulty::Easy))
}

#[cfg(unix)]
mod signals {
    use std::time::Instant;

    use tokio::io::AsyncWriteExt;
    use tokio::net::TcpStream;

    use super::*;

    /// Sends SIGTERM, and holds the server to its promise.
    fn terminate(server: &mut Served) {
        let (process, sent) = (&mut server.process, Instant::now());
        assert!(process.end_by("TERM").success());
        println!("exited after {:?}", sent.elapsed());
        assert!(sent.elapsed() < Duration::from_secs(10));
    }

    async fn start_game(server: &Served, key: u8) -> Wire {
        let mut wire = server.wire(key).await;
        let seated = wire.enter(Entry::Start(single())).await;
        wire.play_on(&seated, 1, &[]).await;
        wire
    }

    async fn terminate_during(games: usize) {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Served::in_folder(folder.path(), UNLIMITED);
        let starts =
            futures_util::stream::iter(0..games).map(|n| start_game(&server, (n % 255) as u8));
        let _players: Vec<Wire> = starts.buffered(100).collect().await;
        let mut idle = server.wire(u8::MAX).await;
        let _no_hello = Wire::dial(&server.address, None).await.unwrap();
        let mut half_a_head = TcpStream::connect(&server.host).await.unwrap();
        half_a_head.write_all(b"GET / HT").await.unwrap();

        terminate(&mut server);

        assert_eq!(idle.refusal().await, Refusal::ShuttingDown);
        let kept = sqlx::query_scalar("SELECT count(*) FROM checkpoints WHERE held_by IS NULL");
        let kept: i64 = kept.fetch_one(&mut database(folder.path()).await).await.unwrap();
        assert_eq!(kept as usize, games);
    }

    #[tokio::test]
    async fn sigterm_keeps_the_rooms_tells_those_in_none_and_waits_for_no_connection() {
        terminate_during(20).await;
    }

    #[tokio::test]
    async fn a_closing_terminal_stops_the_server_cleanly_unless_it_runs_under_nohup() {
        let_children_hear_hangups();
        let folder = tempfile::tempdir().unwrap();
        let mut server = Served::in_folder(folder.path(), "");
        let _player = start_game(&server, 1).await;
        assert!(server.process.end_by("HUP").success());

        let args = [env!("CARGO_BIN_EXE_arcade"), "serve", "--log", "error"];
        let server = Served::start(isolated("nohup", folder.path()).args(args));
        server.process.signal("HUP");
        assert_eq!(server.wire(1).await.shelf().await.cut_off.len(), 1);
    }

    #[tokio::test]
    #[ignore = "needs about ten seconds, and 4,000 open files"]
    async fn sigterm_stores_thousands_of_games_in_time() {
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        terminate_during(3000).await;
    }

    #[tokio::test]
    #[ignore = "needs about ten seconds"]
    async fn sigterm_does_not_wait_for_a_locked_database_and_loses_no_game() {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Served::in_folder(folder.path(), "");
        let mut players = join_all((0..10).map(|key| start_game(&server, key))).await;
        let mut db = database(folder.path()).await;
        db.execute("BEGIN IMMEDIATE").await.unwrap();
        for wire in &mut players[..5] {
            wire.command(Command::Save).await;
            wire.sync().await;
        }
        terminate(&mut server);
        db.close().await.unwrap();

        let server = Served::in_folder(folder.path(), "");
        for key in 0..10 {
            let shelf = server.wire(key).await.shelf().await;
            let games = shelf.saves.iter().chain(&shelf.cut_off);
            assert_eq!(games.map(|game| game.record.time_ms).collect::<Vec<_>>(), [100], "{key}");
        }
    }

    #[tokio::test]
    async fn the_fullest_log_holds_no_key_and_no_token() {
        let (folder, log) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
        let mut command = arcade(folder.path(), &["serve", "--log", "trace"]);
        let mut server = Served::start(command.stderr(log.reopen().unwrap()));
        let mut wire = server.wire(1).await;
        let seated = wire.enter(Entry::Start(single())).await;
        let run = wire.crash(&seated).await.run.unwrap();
        wire.name(run, "Ann").await.unwrap();
        terminate(&mut server);

        let log = std::fs::read_to_string(log.path()).unwrap().to_lowercase();
        assert!(log.contains("room opened") && log.contains("shutting down"), "{log}");
        for secret in [&identity(1).key().0[..6], &run.0[..6], &seated.token.unwrap().0[..6]] {
            let hex: String = secret.iter().map(|byte| format!("{byte:02x}")).collect();
            let list = format!("{secret:?}");
            assert!(!log.contains(&hex) && !log.contains(list.trim_end_matches(']')));
        }
    }
}

/// These change the limits of a running process, or read its figures from /proc.
#[cfg(target_os = "linux")]
mod resources {
    use rlimit::Resource;

    use super::*;

    /// Sets the server's soft limit, and gives the one before.
    fn set_limit(server: &Served, resource: Resource, soft: u64) -> u64 {
        let (pid, mut old, mut hard) = (server.process.child.id() as i32, 0, 0);
        rlimit::prlimit(pid, resource, None, Some((&mut old, &mut hard))).unwrap();
        rlimit::prlimit(pid, resource, Some((soft, hard)), None).unwrap();
        old
    }

    /// A server that a shell starts after `prelude`.
    fn serve_after(prelude: &str, folder: &std::path::Path) -> Served {
        let script = format!("{prelude}; exec \"$0\" serve --log error");
        let mut shell = isolated("sh", folder);
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_arcade")]);
        Served::start(shell.stderr(std::process::Stdio::null()))
    }

    #[tokio::test]
    async fn a_disk_that_takes_no_more_gives_an_error_and_a_retry_while_matches_go_on() {
        let folder = tempfile::tempdir().unwrap();
        let server = serve_after("trap '' XFSZ", folder.path());
        let before = set_limit(&server, Resource::FSIZE, 0);
        let mend = async || _ = set_limit(&server, Resource::FSIZE, before);
        play_through_an_outage(&server, "disk", mend).await;
    }

    #[tokio::test]
    async fn running_out_of_descriptors_refuses_newcomers_and_stops_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let server = serve_after("ulimit -S -n 100", folder.path());
        let mut player = server.wire(1).await;
        assert!(set_limit(&server, Resource::NOFILE, 60) > 100, "the start raises the limit");
        let mut crowd = vec![];
        let (status, why) = loop {
            match Wire::dial(&server.address, None).await {
                Ok(wire) if crowd.len() < 60 => crowd.push(wire),
                outcome => break outcome.err().expect("descriptors should run out"),
            }
        };
        assert!(status == 503 && why.contains("no more connections"), "{status} {why}");

        let run = player.finish_run().await;
        player.name(run, "Ann").await.unwrap();

        drop(crowd);
        eventually(async || Wire::dial(&server.address, None).await.is_ok()).await;
    }

    #[tokio::test]
    #[ignore = "needs about half a minute"]
    async fn memory_returns_after_thousands_of_connections() {
        let server = Served::with(UNLIMITED);
        let resident_after = async |waves| {
            for _ in 0..waves {
                join_all((0..100).map(|_| async {
                    let (mut wire, _) = Wire::guest(&server.address).await;
                    wire.enter(Entry::Host(dual())).await;
                    wire.command(Command::Leave).await;
                }))
                .await;
                server.until_metric("connections", 0).await;
            }
            server.until_metric("rooms", 0).await;
            let status = format!("/proc/{}/status", server.process.child.id());
            let status = std::fs::read_to_string(status).unwrap();
            let kib = status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap();
            kib.parse::<u32>().unwrap()
        };
        let (warm, later) = (resident_after(20).await, resident_after(100).await);
        println!("{warm} KiB after 2,000 connections, {later} KiB after 10,000 more");
        assert!(later < warm + 2000, "{warm} KiB grew to {later}");
    }
}
