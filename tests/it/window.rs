//! The real program in real windows, under Xvfb and with real keys.

mod picture;
mod wayland;
mod wine;

use std::path::Path;
use std::time::Duration;

use crate::support::delay::delaying_proxy;
use crate::support::desktop::{Desktop, Window, eventually};
use crate::support::*;

/// X key codes, which name a position whatever the layout.
const KEY_W: &str = "25";
const KEY_H: &str = "43";
const KEY_J: &str = "44";
const KEYPAD_8: &str = "80";
const KEYPAD_2: &str = "88";
const ICON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/windows/arcade.ico");

/// What `replay verify` says of the duel that `folder` has kept as its `round`.
pub(crate) fn result_of(folder: &Path, round: u32) -> String {
    let file = eventually(|| {
        let files = std::fs::read_dir(folder.join("replays")).map_err(|error| error.to_string())?;
        let mut names = files.map(|file| file.unwrap().path().to_string_lossy().into_owned());
        names.find(|name| name.ends_with(&format!("-{round}.replay"))).ok_or("no replay".into())
    });
    let said = succeeds(&mut arcade(folder, &["replay", "verify", &file]));
    said.lines().last().unwrap().to_owned()
}

fn cut_off_games(folder: &Path) -> i64 {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let count = sqlx::query_scalar("SELECT count(*) FROM saves WHERE cut_off");
        count.fetch_one(&mut database(folder).await).await.unwrap()
    })
}

/// Freezes `desktop` under a host who waits with this `title`, and lets a bot duel them. A host
/// whose session stood still would hold the duel up, and store no replay of it.
fn duel_ends_while_frozen(desktop: &Running, server: &Served, title: &str, folder: &Path) {
    let invite = format!("{}/{}", server.host, title.rsplit(' ').next().unwrap());
    desktop.signal("STOP");
    let _bot = Running::start(&mut arcade(folder, &["bot", "join", &invite]));
    let result = result_of(folder, 1);
    desktop.signal("CONT");
    assert!(!result.contains("forfeit"), "{result}");
}

/// Lets `loser` steer into the edge at once, while the other snake runs on.
fn lose(loser: &Window, key: &str, winner: &Window) {
    winner.title_with("playing");
    loser.title_with("playing");
    loser.keys(&[key]);
    winner.end_screen("game over");
    loser.end_screen("game over");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn two_windows_duel_over_a_slow_line_and_play_a_rematch() {
    let (desktop, folders) = (Desktop::start(), [(); 3].map(|()| tempfile::tempdir().unwrap()));
    let (_server, address) = Running::server(folders[2].path(), &[]);
    let far = delaying_proxy(address.clone(), Duration::from_millis(100));

    let host = desktop.open(&mut desktop.arcade(folders[0].path(), &["host", "--server", &far]));
    let code = host.title_with("waiting - room").rsplit(' ').next().unwrap().to_lowercase();
    let guest =
        desktop.open(&mut desktop.arcade(folders[1].path(), &["join", &format!("{far}/{code}")]));

    lose(&guest, "s", &host);
    host.keys(&["Return"]);
    guest.keys(&["Return"]);
    lose(&host, "Up", &guest);

    for folder in &folders[..2] {
        assert_eq!(result_of(folder.path(), 1), "result: player 1 (Guest) wins");
        assert_eq!(result_of(folder.path(), 2), "result: player 2 (Guest) wins");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_hosts_with_no_server_and_a_second_on_the_same_folder_pastes_the_invite() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = taken.local_addr().unwrap().to_string();
    let host = desktop.open(&mut desktop.arcade(folder.path(), &["--listen", &listen]));
    // PLAY TOGETHER, DUEL A FRIEND.
    host.keys(&["Return", "Down", "Down", "Down", "Down", "Return"]);
    host.title_with("waiting - room");
    host.keys(&["Return"]);

    let guest = desktop.open(&mut desktop.arcade(folder.path(), &[]));
    guest.keys(&["Return", "Down", "Return"]);
    guest.title_with("join a duel");
    guest.keys(&["ctrl+v", "Return"]);
    guest.title_with("playing");

    host.close();
    guest.title_with("game over");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_save_and_the_top_five_outlast_both_programs() {
    let (desktop, folders) = (Desktop::start(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let (server, address) = Running::server(folders[1].path(), &[]);
    let window = desktop
        .open(&mut desktop.arcade(folders[0].path(), &["play", "snake", "--server", &address]));
    window.title_with("playing");
    window.keys(&["Escape", "Down", "Down", "Return"]);
    window.title_with("Snake - menu");
    window.close();
    drop(server);

    let (server, address) = Running::server(folders[1].path(), &[]);
    let window = desktop.open(&mut desktop.arcade(folders[0].path(), &["--server", &address]));
    // PLAY ALONE, SNAKE, LOAD.
    window.keys(&["Down", "Return", "Return", "Down", "Down", "Down", "Return"]);
    window.end_screen("enter name");
    desktop.run("xdotool", &["type", "--delay", "400", "가Юë"]);
    window.keys(&["Return"]);
    window.title_with("game over");
    drop(server);

    let table = succeeds(&mut arcade(folders[1].path(), &["scores", "snake"]));
    assert!(table.contains("1  가Юë"), "{table}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn keys_work_on_other_layouts() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    // The X server takes the layout of a keyboard when that first types.
    desktop.run("xdotool", &["key", "Shift_L"]);
    for (layout, variant, help) in
        [("fr", "", KEY_H), ("us", "dvorak", KEY_J), ("ru", "", KEY_H), ("kr", "", KEY_H)]
    {
        desktop.run("setxkbmap", &["-layout", layout, "-variant", variant]);
        let maze = folder.path().join("maze.txt");
        std::fs::write(&maze, "4 -2\n-1 0\n").unwrap();
        let play = ["play", "nightmare", "--maze", maze.to_str().unwrap()];
        let window = desktop.open(&mut desktop.arcade(folder.path(), &play));
        window.title_with("playing");
        window.keys(&["Caps_Lock", help]);
        window.title_with("help");
        window.keys(&[help]);
        window.title_with("time 1");
        window.keys(&[KEY_W, "Caps_Lock"]);
        window.title_with("score 1");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_mazes_title_is_shown_and_the_keypad_steers_with_num_lock_on_or_off() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let maze = folder.path().join("maze.txt");
    std::fs::write(&maze, "The attic\n4 -2\n-1 0\n").unwrap();
    for _ in 0..2 {
        let play = ["play", "nightmare", "--maze", maze.to_str().unwrap()];
        let window = desktop.open(&mut desktop.arcade(folder.path(), &play));
        window.title_with("Row 1 is skipped as a title: The attic");
        window.keys(&["Num_Lock", "Return"]);
        window.title_with("time 1");
        window.keys(&[KEYPAD_8]);
        window.title_with("score 1");
        // RESTART, and yes.
        window.keys(&["Escape", KEYPAD_2, KEYPAD_2, KEYPAD_8, "Return", KEYPAD_2, "Return"]);
        window.title_with("score 0");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_solo_game_is_kept_when_the_terminal_closes_or_the_window_is_destroyed() {
    let desktop = Desktop::start();
    #[cfg(unix)]
    let_children_hear_hangups();
    let hang_up = |window: &Window| window.program.signal("HUP");
    for end in [hang_up, |window: &Window| drop(window.tell("windowclose", &[]))] {
        let folder = tempfile::tempdir().unwrap();
        let mut window = desktop.open(&mut desktop.arcade(folder.path(), &["play", "nightmare"]));
        window.title_with("time 1");
        end(&window);
        window.program.exit();
        assert_eq!(cut_off_games(folder.path()), 1);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_duel_goes_on_while_the_window_is_held_up() {
    let (desktop, server, folder) =
        (Desktop::start(), Served::with(""), tempfile::tempdir().unwrap());
    let host =
        desktop.open(&mut desktop.arcade(folder.path(), &["host", "--server", &server.host]));
    duel_ends_while_frozen(
        &desktop.server,
        &server,
        &host.title_with("waiting - room"),
        folder.path(),
    );
    host.title_with("game over");
}

#[test]
fn the_programs_icon_is_the_windows() {
    let (rgba, side) = arcade_client::desktop::icon();
    let enlarged = |scale: u32| {
        let pixels = (0..side * scale).flat_map(|y| (0..side * scale).map(move |x| (x, y)));
        let pixel =
            |(x, y): (u32, u32)| rgba.as_chunks::<4>().0[(y / scale * side + x / scale) as usize];
        ico::IconImage::from_rgba_data(side * scale, side * scale, pixels.flat_map(pixel).collect())
    };
    let images = [1, 256 / side].map(enlarged);
    if std::env::var_os("ARCADE_RENEW").is_some() {
        let mut icons = ico::IconDir::new(ico::ResourceType::Icon);
        images
            .iter()
            .for_each(|image| icons.add_entry(ico::IconDirEntry::encode_as_png(image).unwrap()));
        icons.write(std::fs::File::create(ICON).unwrap()).unwrap();
    }
    let stored = ico::IconDir::read(std::fs::File::open(ICON).unwrap()).unwrap();
    let stored = stored.entries().iter().map(|entry| entry.decode().unwrap().into_rgba_data());
    assert!(stored.eq(images.map(ico::IconImage::into_rgba_data)));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_data_folder_that_cannot_be_written_is_named_and_the_player_carries_on() {
    let (desktop, file) = (Desktop::start(), tempfile::NamedTempFile::new().unwrap());
    let window = desktop.open(&mut desktop.arcade(&file.path().join("below"), &["play", "snake"]));
    window.title_with("below cannot be written");
    window.keys(&["Return"]);
    window.title_with("You play as a guest");
    window.keys(&["Return"]);
    window.title_with("game over");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_program_points_to_serve() {
    let folder = tempfile::tempdir().unwrap();
    let complaint = fails(&mut arcade(folder.path(), &[]));
    assert!(
        complaint.contains("no display") && complaint.contains("`arcade serve`"),
        "{complaint}"
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_password_is_typed_once_and_asked_for_again_when_it_has_changed() {
    let (desktop, [data, home]) =
        (Desktop::start(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let (server, address) = Running::server(data.path(), &["--password", "open"]);
    let open = || desktop.open(&mut desktop.arcade(home.path(), &["host", "--server", &address]));
    let window = open();
    for password in [["o", "o", "p", "s"], ["o", "p", "e", "n"]] {
        window.end_screen("password");
        window.keys(&[&password[..], &["Return"]].concat());
    }
    window.title_with("waiting - room");
    window.close();
    open().title_with("waiting - room");
    succeeds(&mut arcade(home.path(), &["scores", "--server", &address]));

    drop(server);
    let _server = Running::server(data.path(), &["--password", "shut", "--listen", &address]);

    open().title_with("password");
}
