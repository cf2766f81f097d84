//! Real windows on an X server of the test's own.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::{PATIENCE, Running, arcade, succeeds};

pub(crate) struct Desktop {
    display: String,
    _server: Running,
}

pub(crate) struct Window<'a> {
    desktop: &'a Desktop,
    id: String,
    pub(crate) program: Running,
}

/// Waits until `find` gives a value. Its error says what there is in place of one.
#[track_caller]
pub(crate) fn eventually<T>(mut find: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match find() {
            Ok(found) => return found,
            Err(instead) => assert!(start.elapsed() < PATIENCE, "{instead}"),
        }
        std::thread::sleep(Duration::from_millis(40));
    }
}

impl Desktop {
    pub(crate) fn start() -> Self {
        let args =
            ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x760x24"];
        let mut server = Running::start(Command::new("Xvfb").args(args).stderr(Stdio::null()));
        Self { display: format!(":{}", server.line("")), _server: server }
    }

    pub(crate) fn run(&self, program: &str, args: &[&str]) -> String {
        let mut command = Command::new(program);
        succeeds(command.args(args).env("DISPLAY", &self.display).env("LC_ALL", "C.UTF-8"))
            .trim()
            .to_owned()
    }

    /// The program, ready to be started on this desktop.
    pub(crate) fn arcade(&self, data_dir: &Path, args: &[&str]) -> Command {
        let mut command = arcade(data_dir, args);
        command
            .env("DISPLAY", &self.display)
            .env("LC_ALL", "C.UTF-8")
            .env("XDG_RUNTIME_DIR", data_dir);
        command
    }

    /// Starts `command`, and gives its window the focus.
    pub(crate) fn open(&self, command: &mut Command) -> Window<'_> {
        let program = Running::start(command);
        let pid = program.child.id().to_string();
        let search = ["search", "--all", "--onlyvisible", "--pid", &pid, "--name", "^Arcade - "];
        let id = eventually(|| {
            let found = Command::new("xdotool")
                .args(search)
                .env("DISPLAY", &self.display)
                .output()
                .unwrap();
            let id = String::from_utf8(found.stdout).unwrap().trim().to_owned();
            if id.is_empty() { Err("no window opened".into()) } else { Ok(id) }
        });
        let window = Window { desktop: self, id, program };
        window.focus();
        window
    }
}

impl Window<'_> {
    /// Runs an xdotool command on this window.
    pub(crate) fn tell(&self, verb: &str, args: &[&str]) -> String {
        self.desktop.run("xdotool", &[&[verb, &self.id], args].concat())
    }

    pub(crate) fn focus(&self) {
        self.tell("windowraise", &[]);
        self.desktop.run("xdotool", &["windowfocus", "--sync", &self.id]);
    }

    /// Taps keys, by name or by X key code.
    pub(crate) fn keys(&self, keys: &[&str]) {
        self.focus();
        self.desktop.run("xdotool", &[&["key", "--delay", "80"], keys].concat());
    }

    /// Waits until the title holds `part`, and gives all of it.
    #[track_caller]
    pub(crate) fn title_with(&self, part: &str) -> String {
        eventually(|| {
            let title = self.tell("getwindowname", &[]);
            if title.contains(part) { Ok(title) } else { Err(format!("{title:?} lacks {part:?}")) }
        })
    }

    /// Waits for an end screen in `state`, and until it takes keys.
    #[track_caller]
    pub(crate) fn end_screen(&self, state: &str) {
        self.title_with(state);
        std::thread::sleep(Duration::from_secs(1));
    }

    /// The window's pixels, as a PPM file.
    pub(crate) fn screenshot(&self) -> Vec<u8> {
        let script = format!("xwd -silent -id {} | xwdtopnm 2>/dev/null", self.id);
        let output =
            Command::new("sh").args(["-c", &script]).env("DISPLAY", &self.desktop.display).output();
        Some(output.unwrap().stdout).filter(|file| file.starts_with(b"P6")).expect("a screenshot")
    }

    /// Ends the program as the closing of its window does.
    pub(crate) fn close(mut self) {
        succeeds(Command::new("kill").arg(self.program.child.id().to_string()));
        assert!(self.program.child.wait().unwrap().success());
    }
}
