//! Real windows on an X server of the test's own.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{PATIENCE, Running, arcade, succeeds, within};

pub(crate) struct Desktop {
    pub(crate) display: String,
    pub(crate) server: Running,
}

pub(crate) struct Window<'a> {
    desktop: &'a Desktop,
    id: String,
    pub(crate) program: Running,
}

#[track_caller]
pub(crate) fn eventually<T>(find: impl FnMut() -> Result<T, String>) -> T {
    within(PATIENCE, find)
}

impl Desktop {
    pub(crate) fn start() -> Self {
        let args =
            ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x760x24"];
        let mut server = Running::start(Command::new("Xvfb").args(args).stderr(Stdio::null()));
        Self { display: format!(":{}", server.line("")), server }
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
        let window = Window { desktop: self, id: self.window_of(&program, ""), program };
        window.focus();
        window
    }

    /// Waits for a window of `program` that is not `other`.
    fn window_of(&self, program: &Running, other: &str) -> String {
        let pid = program.child.id().to_string();
        let search = ["search", "--all", "--onlyvisible", "--pid", &pid, "--name", "^Arcade - "];
        eventually(|| {
            let found = Command::new("xdotool").args(search).env("DISPLAY", &self.display).output();
            let ids = String::from_utf8(found.unwrap().stdout).unwrap();
            ids.lines().find(|&id| id != other).map(String::from).ok_or("no window opened".into())
        })
    }
}

impl Window<'_> {
    /// Runs an xdotool command on this window.
    pub(crate) fn tell(&self, verb: &str, args: &[&str]) -> String {
        self.desktop.run("xdotool", &[&[verb, &self.id], args].concat())
    }

    /// Waits for the window that the program opens in this one's place.
    pub(crate) fn follow_replacement(&mut self) {
        self.id = self.desktop.window_of(&self.program, &self.id);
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
        assert!(self.program.end_by("TERM").success());
    }
}
