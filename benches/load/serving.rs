//! The real `arcade serve`, as a process of its own on loopback.

use std::io::{BufRead, BufReader, Lines};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};

/// Every player comes from one address, so these are raised. They are still counted.
const RAISED_LIMITS: [&str; 9] = [
    "--runs-per-minute-per-address",
    "--max-connections",
    "--max-connections-per-address",
    "--http-requests-per-minute",
    "--max-rooms",
    "--max-rooms-per-address",
    "--new-rooms-per-minute",
    "--new-players-per-hour",
    "--new-nicknames-per-hour",
];
const RAISED_TO: &str = "19000";

/// The server's process, which is killed when this is dropped.
pub(crate) struct Process(pub(crate) Child);

pub(crate) struct Serving {
    pub(crate) process: Process,
    pub(crate) address: SocketAddr,
    pub(crate) metrics: SocketAddr,
}

impl Serving {
    /// This build, with the limits of one address raised. With a `database` it is a node.
    pub(crate) fn start(data_dir: &Path, database: Option<&str>) -> Result<Self> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arcade"));
        command.arg("serve").args(RAISED_LIMITS.into_iter().flat_map(|flag| [flag, RAISED_TO]));
        command.args(
            database
                .into_iter()
                .flat_map(|url| ["--database-url", url, "--public-url", "localhost"]),
        );
        Self::run(&mut command, data_dir)
    }

    /// Runs `command`, which is some `arcade serve`.
    pub(crate) fn run(command: &mut Command, data_dir: &Path) -> Result<Self> {
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("ARCADE_") {
                command.env_remove(name);
            }
        }
        command.args(["--log", "warn", "--data-dir"]).arg(data_dir);
        command.args(["--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0"]);
        let mut process = Process(command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?);
        let mut lines = BufReader::new(process.0.stdout.take().context("no output")?).lines();
        let address = address_after("listening on ", &mut lines)?;
        Ok(Self { process, address, metrics: address_after("metrics on ", &mut lines)? })
    }
}

fn address_after(start: &str, lines: &mut Lines<BufReader<ChildStdout>>) -> Result<SocketAddr> {
    let line = lines.next().context("the server did not start")??;
    Ok(line.strip_prefix(start).with_context(|| format!("the server said {line:?}"))?.parse()?)
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// An HTTP client that keeps its connection, and goes through no proxy.
pub(crate) fn http_client() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}
