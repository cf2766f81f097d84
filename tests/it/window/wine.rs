//! The Windows program, under Wine. `WINDOWS_PROGRAM` names it.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{cut_off_games, result_of};
use crate::support::desktop::Desktop;
use crate::support::*;

/// Rust's standard library needs this function of Windows 10, which Wine 8 lacks.
const PROCESS_PRNG: &str = "
    __declspec(dllimport) char SystemFunction036(void *, unsigned);
    __declspec(dllexport) int ProcessPrng(void *to, unsigned long long bytes) {
        return SystemFunction036(to, bytes);
    }";

fn program() -> String {
    std::env::var("WINDOWS_PROGRAM").expect("WINDOWS_PROGRAM should name arcade.exe")
}

/// A Windows with a user of its own. Dropping it ends all its programs.
struct Wine<'a> {
    desktop: &'a Desktop,
    prefix: TempDir,
    data: TempDir,
}

impl<'a> Wine<'a> {
    fn boot(desktop: &'a Desktop) -> Self {
        let [prefix, data] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let wine = Self { desktop, prefix, data };
        assert!(
            wine.command("wineboot", &["--init"]).stderr(Stdio::null()).status().unwrap().success()
        );
        let system = wine.prefix.path().join("drive_c/windows/system32");
        fs::write(system.join("prng.c"), PROCESS_PRNG).unwrap();
        let args = ["-shared", "prng.c", "-ladvapi32", "-o", "bcryptprimitives.dll"];
        succeeds(Command::new("x86_64-w64-mingw32-gcc").args(args).current_dir(system));
        wine
    }

    fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = isolated(program, self.data.path());
        command.args(args).env("DISPLAY", &self.desktop.display).env("LC_ALL", "C.UTF-8");
        command.env("HOME", self.prefix.path()).env("WINEPREFIX", self.prefix.path());
        command.env("WINEDEBUG", "-all").env(
            "WINEDLLOVERRIDES",
            "mscoree,mshtml,winemenubuilder.exe,winealsa.drv,winepulse.drv=",
        );
        command
    }

    fn arcade(&self, args: &[&str]) -> Command {
        self.command("wine", &[&[program().as_str()], args].concat())
    }
}

impl Drop for Wine<'_> {
    fn drop(&mut self) {
        self.command("wineserver", &["--kill"]).status().ok();
        self.command("wineserver", &["--wait"]).status().ok();
    }
}

#[test]
#[ignore = "needs WINDOWS_PROGRAM"]
fn the_program_has_the_icon_and_opens_no_console() {
    const GRAPHICAL: u8 = 2;
    let file = fs::read(program()).unwrap();
    let header = u32::from_le_bytes(*file[0x3C..].first_chunk().unwrap()) as usize;
    assert_eq!((&file[header..][..2], file[header + 0x5C]), (&b"PE"[..], GRAPHICAL));
    let icons = ico::IconDir::read(fs::File::open(super::ICON).unwrap()).unwrap();
    let icon = icons.entries()[0].data();
    assert!(file.windows(icon.len()).any(|bytes| bytes == icon));
}

#[test]
#[ignore = "needs WINDOWS_PROGRAM, Wine, MinGW, Xvfb, xdotool and script"]
fn it_hosts_a_duel_stores_a_score_prints_in_a_terminal_and_keeps_a_game_at_a_log_off() {
    let desktop = Desktop::start();
    let wine = Wine::boot(&desktop);

    let free =
        std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let host = desktop.open(&mut wine.arcade(&["host", "--listen", &free]));
    let code = host.title_with("waiting - room").rsplit(' ').next().unwrap().to_owned();
    let _bot = Running::start(&mut arcade(
        wine.prefix.path(),
        &["bot", "join", &format!("{free}/{code}")],
    ));
    host.title_with("playing");
    host.keys(&["Up"]);
    host.title_with("game over");
    assert!(result_of(wine.data.path(), 1).starts_with("result: player 2"));
    drop(host);

    let window = desktop.open(&mut wine.arcade(&["play", "snake"]));
    window.end_screen("enter name");
    window.keys(&["W", "i", "n", "Return"]);
    window.title_with("game over");
    drop(window);
    assert!(succeeds(&mut wine.arcade(&["scores", "snake"])).contains("1  Win"));

    fs::write(wine.data.path().join("scores.bat"), "@\"Z:%WINDOWS_PROGRAM:/=\\%\" scores snake")
        .unwrap();
    let mut terminal = wine.command("script", &["-qec", "wine cmd /c scores.bat", "/dev/null"]);
    assert!(succeeds(terminal.current_dir(&wine.data)).contains("Win"));

    let mut window = desktop.open(&mut wine.arcade(&["play", "trek"]));
    window.title_with("playing");
    std::thread::sleep(std::time::Duration::from_secs(5));
    succeeds(&mut wine.command("wineboot", &["--end-session"]));
    window.program.exit();
    assert_eq!(cut_off_games(wine.data.path()), 1);
}
