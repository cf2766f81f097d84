//! The command line.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use arcade_client::{ConnectionError, Failure, Keyring, Profile};
use arcade_games::{Setup, company, duel, fleet, party, presets};
use arcade_protocol::{DEFAULT_PORT, Invite, Password, ServerAddress, printable};
use arcade_server::DatabaseUrl;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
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
    /// How to write the log
    #[arg(
        long,
        global = true,
        env = "ARCADE_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text",
        ignore_case = true
    )]
    pub(crate) log_format: LogFormat,
}

#[derive(clap::Args)]
pub(crate) struct DatabaseArg {
    /// A PostgreSQL database that several servers share [default: SQLite, in the data folder]
    // Any value passes here, since a refusal would print its password.
    #[arg(
        long,
        global = true,
        env = "ARCADE_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: Option<String>,
}

impl DatabaseArg {
    pub(crate) fn url(&self) -> Result<Option<DatabaseUrl>> {
        self.database_url.as_deref().map(DatabaseUrl::parse).transpose().map_err(Error::msg)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Go straight into a match
    Play {
        #[arg(value_parser = game_parser())]
        game: Setup,
        /// Play NIGHTMARE in a maze of your own: a file, or a link from the editor
        #[arg(long, value_name = "FILE")]
        maze: Option<PathBuf>,
    },
    /// Open a snake duel, a party or a co-op game, and show the invite
    Host {
        /// What to play
        #[arg(long, default_value = "snake", ignore_case = true)]
        game: SharedGame,
        /// Open a party for up to eight, in place of a duel
        #[arg(long)]
        party: bool,
    },
    /// Join a friend's room, or follow a challenge's or a tournament's link
    Join(InviteArg),
    /// Watch a match in the window
    Watch(InviteArg),
    /// Run a dedicated server
    Serve(Box<serve::Args>),
    /// Watch, moderate and back up a server, and hold tournaments
    Admin(admin::Args),
    /// Print rankings
    Scores(scores::Args),
    /// Let the computer play a duel, a party or a co-op game, with no window
    Bot(bot::Args),
    /// Check or watch a replay file
    #[command(subcommand)]
    Replay(ReplayCommand),
    /// Check a NIGHTMARE maze
    #[command(subcommand)]
    Maze(MazeCommand),
}

/// A game that several clients play.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum SharedGame {
    /// A duel or a party
    Snake,
    /// FLEET: Star Trek's RESCUE for a team of two to eight
    #[value(alias = "fleet")]
    Rescue,
    /// COMPANY: NIGHTMARE's DESCENT for a team of two to eight
    #[value(alias = "company")]
    Descent,
}

impl SharedGame {
    /// Snake is a duel, unless there is a `party`.
    pub(crate) fn setup(self, party: Option<party::Setup>) -> Setup {
        match self {
            Self::Snake => party.map_or_else(duel, Setup::Party),
            Self::Rescue => Setup::Fleet(fleet::Setup {}),
            Self::Descent => Setup::Company(company::Setup {}),
        }
    }
}

fn game_parser() -> impl TypedValueParser<Value = Setup> {
    PossibleValuesParser::new(presets().map(|(name, _)| name)).map(|typed| {
        presets().find(|(name, _)| *name == typed).expect("clap takes only the listed names").1
    })
}

#[derive(Subcommand)]
pub(crate) enum ReplayCommand {
    /// Simulate a replay again and print its result
    Verify {
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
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
        if matches.subcommand_name() == Some("admin")
            && matches.value_source("server") == Some(ValueSource::CommandLine)
        {
            let why = "admin works on a data folder, and cannot reach another computer's server. Run it \
                       there without --server, and name the folder with --data-dir.";
            Self::command().error(ErrorKind::ArgumentConflict, why).exit();
        }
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
    /// What was typed, which the shell has split at its spaces.
    pub(crate) fn text(&self) -> String {
        self.invite.join(" ")
    }

    pub(crate) fn parse(&self) -> Result<Invite> {
        Ok(self.text().parse()?)
    }
}

impl Options {
    pub(crate) fn data_dir(&self) -> Result<PathBuf> {
        let own = || Some(directories::ProjectDirs::from("", "", "arcade")?.data_dir().to_owned());
        self.data_dir.as_deref().filter(|it| !it.exists()).map(check_new_folder).transpose()?;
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

    /// The passwords that the window has stored, and `ARCADE_PASSWORD`. That is for the home server,
    /// and only if there is none for `named`: an invite must not draw it to another.
    pub(crate) fn keyring(&self, named: &ServerAddress) -> Result<Keyring> {
        let folder = self.data_dir().ok();
        let keyring = folder.as_deref().map(Keyring::open).transpose()?.unwrap_or_default();
        if let Some(password) = password_variable()? {
            let home = self.server.clone().or_else(|| Profile::home_server(&folder?).ok()?);
            keyring.lend(home.as_ref().unwrap_or(named), &password);
        }
        Ok(keyring)
    }
}

/// Refuses to make an empty data folder where one that exists was plainly meant.
fn check_new_folder(folder: &Path) -> Result<()> {
    let name = folder.to_string_lossy();
    let shown = printable(&name);
    ensure!(
        !folder.starts_with("~") && name.trim().trim_matches(['"', '\'']) == name,
        "The data folder [{shown}] has a ~, a quote or a space around it that no shell has taken \
         off. Write its full path alone."
    );
    ensure!(
        !Path::new(&format!("{name}\r")).exists(),
        "The data folder {shown} has a carriage return at the end of its name, from a file with \
         Windows' line ends. Rename it: mv '{shown}'$'\\r' '{shown}'"
    );
    Ok(())
}

pub(crate) fn password_variable() -> Result<Option<Password>> {
    let value = std::env::var_os("ARCADE_PASSWORD").filter(|value| !value.is_empty());
    let password = value.map(|value| value.to_string_lossy().parse().map_err(Error::msg));
    password.transpose().context("ARCADE_PASSWORD cannot be used")
}

/// Says how a tool gives a password, if that is what `error` is about.
pub(crate) fn with_password_advice(error: Error) -> Error {
    match error.downcast_ref() {
        Some(Failure::Connection(ConnectionError::Locked { why, .. })) => {
            anyhow!("{why} Name the server with --server, and put its password in ARCADE_PASSWORD.")
        }
        _ => error,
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
