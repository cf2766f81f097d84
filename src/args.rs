//! The command line.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Result};
use arcade_client::Profile;
use arcade_protocol::{DEFAULT_PORT, Invite, ServerAddress, printable};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::{admin, bot, scores, serve};

const EVERY_INTERFACE: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);

/// A networked arcade: Snake, Star Trek and NIGHTMARE. With no command, opens the main menu.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Options {
    /// The server to use: host, host:port, ws://, wss://, http:// or https://
    #[arg(long, global = true, env = "ARCADE_SERVER", value_name = "ADDRESS")]
    pub(crate) server: Option<ServerAddress>,
    /// Where the database, the key and the settings are [default: the platform's own folder]
    #[arg(long, global = true, env = "ARCADE_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Where to listen, to serve or to host with no server [default: 0.0.0.0:7878]
    #[arg(long, global = true, env = "ARCADE_LISTEN", value_name = "ADDRESS", value_parser = listen_address)]
    pub(crate) listen: Option<SocketAddr>,
    /// The address that players reach this server by
    #[arg(long, global = true, env = "ARCADE_PUBLIC_URL", value_name = "URL")]
    pub(crate) public_url: Option<ServerAddress>,
    /// How much to log: error, warn, info, debug or trace [default: info to serve, else error]
    #[arg(long, global = true, env = "ARCADE_LOG", value_name = "LEVEL")]
    pub(crate) log: Option<tracing::Level>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Go straight into a match
    Play {
        game: GameName,
        /// Play NIGHTMARE in a maze of your own: a file, or a link from the editor
        #[arg(long, value_name = "FILE")]
        maze: Option<PathBuf>,
    },
    /// Open a snake duel and show the invite
    Host {
        /// Open a party for up to eight, in place of a duel
        #[arg(long)]
        party: bool,
    },
    /// Join a friend's snake duel or party
    Join(InviteArg),
    /// Watch a match in the window
    Watch(InviteArg),
    /// Run a dedicated server
    Serve(serve::Args),
    /// Back up, restore and moderate a server's database
    #[command(subcommand)]
    Admin(admin::Command),
    /// Print leaderboards
    Scores(scores::Args),
    /// Let the computer play a snake duel or party, with no window
    Bot(bot::Args),
    /// Check or watch a replay file
    #[command(subcommand)]
    Replay(ReplayCommand),
    /// Check a NIGHTMARE maze
    #[command(subcommand)]
    Maze(MazeCommand),
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum GameName {
    Snake,
    SnakeDual,
    SnakeAuto,
    Trek,
    Nightmare,
    Term,
    Rescue,
    Descent,
}

#[derive(Subcommand)]
pub(crate) enum ReplayCommand {
    /// Simulate a replay again and print its result
    Verify { file: PathBuf },
    /// Watch a replay in the window
    Watch { file: PathBuf },
}

#[derive(Subcommand)]
pub(crate) enum MazeCommand {
    /// Say what a maze's file or link holds, or what is wrong with it
    Check { file: PathBuf },
}

#[derive(clap::Args)]
pub(crate) struct InviteArg {
    /// The whole invite that the host sees, or a room code with --server
    #[arg(required = true)]
    invite: Vec<String>,
}

impl Args {
    /// Reads the command line and the environment, or exits with what is wrong.
    pub(crate) fn read() -> Self {
        let matches = without_empty_variables(Self::command()).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

/// An empty variable counts as unset: that is what a compose file passes on for one that is.
fn without_empty_variables(command: clap::Command) -> clap::Command {
    let forget_if_empty = |arg: clap::Arg| match arg.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => arg.env(None),
        _ => arg,
    };
    command.mut_args(forget_if_empty).mut_subcommands(without_empty_variables)
}

impl InviteArg {
    /// The invite, which the shell splits if it was typed with spaces.
    pub(crate) fn parse(&self) -> Result<Invite> {
        Ok(self.invite.join(" ").parse()?)
    }
}

impl Options {
    pub(crate) fn data_dir(&self) -> Result<PathBuf> {
        let own = || Some(directories::ProjectDirs::from("", "", "arcade")?.data_dir().to_owned());
        (self.data_dir.clone().or_else(own))
            .context("This user has no home folder. Name a data folder with --data-dir.")
    }

    pub(crate) fn listen(&self) -> SocketAddr {
        self.listen.unwrap_or(SocketAddr::new(EVERY_INTERFACE, DEFAULT_PORT))
    }

    /// `--server`, or else the home server chosen in the window. `None` is this computer.
    pub(crate) fn home_server(&self) -> Result<Option<ServerAddress>> {
        if self.server.is_some() {
            return Ok(self.server.clone());
        }
        let folder = self.data_dir()?;
        if let Some(note) = Profile::unknown_settings(&folder, &[]) {
            eprintln!("arcade: {note}");
        }
        Ok(Profile::home_server(&folder)?)
    }
}

/// Reads `ip:port`, an address alone, a port alone, or a name that resolves.
pub(crate) fn listen_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    if let Ok(ip) = text.trim_start_matches('[').trim_end_matches(']').parse() {
        return Ok(SocketAddr::new(ip, DEFAULT_PORT));
    }
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok(SocketAddr::new(EVERY_INTERFACE, port));
    }
    let found = match text.contains(':') {
        true => text.to_socket_addrs(),
        false => (text, DEFAULT_PORT).to_socket_addrs(),
    };
    (found.ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6))).ok_or_else(|| {
        format!("\"{}\" is no address to listen on, such as 0.0.0.0:7878", printable(text))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listen_addresses_are_read_as_people_type_them() {
        for (typed, read) in [
            ("127.0.0.1:0", "127.0.0.1:0"),
            (" 9000", "0.0.0.0:9000"),
            (":9000", "0.0.0.0:9000"),
            ("::1", "[::1]:7878"),
            ("[::]", "[::]:7878"),
            ("[::1]:5", "[::1]:5"),
        ] {
            assert_eq!(listen_address(typed).unwrap().to_string(), read);
        }
        assert!(listen_address("127.0.0.1:99999").unwrap_err().contains("no address"));
    }
}
