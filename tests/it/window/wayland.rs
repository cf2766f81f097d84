//! The program under a Wayland compositor, which itself runs in a window of the test's X server.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use super::duel_ends_while_frozen;
use crate::support::desktop::{Desktop, eventually};
use crate::support::*;

struct Weston {
    process: Running,
    folder: TempDir,
    desktop: Desktop,
}

/// The program, and its talk with the compositor.
struct Client {
    _program: Running,
    talk: NamedTempFile,
}

impl Weston {
    fn start() -> Self {
        let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
        let mut weston = Command::new("weston");
        weston.args(["--backend=x11-backend.so", "--use-pixman", "--socket=wl", "--no-config"]);
        weston.env("DISPLAY", &desktop.display).env("XDG_RUNTIME_DIR", folder.path());
        let process = Running::start(weston.stderr(Stdio::null()));
        let focus = "60 xdotool search --sync --onlyvisible --class weston windowfocus";
        desktop.run("timeout", &focus.split(' ').collect::<Vec<_>>());
        eventually(|| fs::metadata(folder.path().join("wl")).map_err(|error| error.to_string()));
        Self { process, folder, desktop }
    }

    fn open(&self, renderer: &str, args: &[&str]) -> Client {
        let (mut command, talk) = (arcade(self.folder.path(), args), NamedTempFile::new().unwrap());
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("ARCADE_RENDERER", renderer);
        command.env("WAYLAND_DISPLAY", "wl").env("WAYLAND_DEBUG", "client");
        Client { _program: Running::start(command.stderr(talk.reopen().unwrap())), talk }
    }
}

impl Client {
    /// Waits until the title holds `part`, and gives all of it.
    #[track_caller]
    fn title_with(&self, part: &str) -> String {
        eventually(|| {
            let talk = String::from_utf8_lossy(&fs::read(&self.talk).unwrap()).into_owned();
            let title = talk.rsplit("set_title(\"").next().unwrap().split("\")").next().unwrap();
            if title.contains(part) { Ok(title.to_owned()) } else { Err(title.to_owned()) }
        })
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and Weston"]
fn a_game_is_played_and_enters_the_table() {
    let weston = Weston::start();
    let keys =
        |keys: &[&str]| weston.desktop.run("xdotool", &[&["key", "--delay", "80"], keys].concat());
    let client = weston.open("", &["play", "snake"]);
    client.title_with("playing");
    keys(&["Escape"]);
    client.title_with("paused");
    keys(&["Return"]);
    client.title_with("enter name");
    std::thread::sleep(Duration::from_secs(1));
    keys(&["W", "e", "s", "Return"]);
    client.title_with("game over");
    let table = succeeds(&mut arcade(weston.folder.path(), &["scores", "snake"]));
    assert!(table.contains("1  Wes"), "{table}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, Weston and a Vulkan driver"]
fn a_duel_goes_on_while_the_compositor_takes_no_frames() {
    for renderer in ["softbuffer", "pixels"] {
        let (weston, server) = (Weston::start(), Served::with(""));
        let client = weston.open(renderer, &["host", "--server", &server.host]);
        let title = client.title_with("waiting - room");
        duel_ends_while_frozen(&weston.process, &server, &title, weston.folder.path());
        client.title_with("game over");
    }
}
