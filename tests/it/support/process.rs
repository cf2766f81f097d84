//! Running the real program.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use super::within;

/// The program with `args`, kept away from the user's data, display, settings and network.
pub(crate) fn arcade(data_dir: &Path, args: &[&str]) -> Command {
    let mut command = isolated(env!("CARGO_BIN_EXE_arcade"), data_dir);
    command.args(args);
    command
}

/// Any program, in the environment that [`arcade`] gets.
pub(crate) fn isolated(program: &str, data_dir: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("ARCADE_") || text.contains("DISPLAY") || text == "WAYLAND_SOCKET" {
            command.env_remove(name);
        }
    }
    command.env("ARCADE_DATA_DIR", data_dir).env("ARCADE_LISTEN", "127.0.0.1:0");
    command.stdin(Stdio::null());
    command
}

/// What a command that must succeed prints.
#[track_caller]
pub(crate) fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What a command that must fail, without a panic, complains of.
#[track_caller]
pub(crate) fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {complaint}", output.status);
    complaint
}

/// Lets the programs started from now on hear SIGHUP, even if the tests run under `nohup`. A child
/// inherits an ignored signal but not a caught one, and tokio's handler stays for good.
#[cfg(unix)]
pub(crate) fn let_children_hear_hangups() {
    use tokio::signal::unix::{SignalKind, signal};
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let entered = runtime.enter();
    drop((signal(SignalKind::hangup()).unwrap(), entered));
    runtime.shutdown_background();
}

/// A process that is killed when the test ends.
pub(crate) struct Running {
    pub(crate) child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// `arcade serve` with further `args`, and the address that it listens on.
    pub(crate) fn server(data_dir: &Path, args: &[&str]) -> (Self, String) {
        let mut server =
            Self::start(arcade(data_dir, &["serve"]).args(args).env("ARCADE_LOG", "error"));
        let address = server.line("listening on ");
        (server, address)
    }

    /// Sends the signal that `kill` calls `name`.
    pub(crate) fn signal(&self, name: &str) {
        succeeds(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]));
    }

    pub(crate) fn end_by(&mut self, signal: &str) -> ExitStatus {
        self.signal(signal);
        self.exit()
    }

    /// Waits for the process to end, and fails the test if it never does.
    #[track_caller]
    pub(crate) fn exit(&mut self) -> ExitStatus {
        within(Duration::from_secs(60), || {
            self.child.try_wait().unwrap().ok_or("the process is still running".to_owned())
        })
    }

    /// The rest of the next line, which must start with `start`.
    #[track_caller]
    pub(crate) fn line(&mut self, start: &str) -> String {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        let rest = line.trim_end().strip_prefix(start);
        rest.unwrap_or_else(|| panic!("expected {start:?}, got {line:?}")).to_owned()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
