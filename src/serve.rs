//! `arcade serve`: a dedicated server.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use arcade_protocol::one_line;
use arcade_server::{AddressRange, BlockedWords, Config, Limits, Persistence, Server, Store};

use crate::args::{DatabaseArg, Options, listen_address};
use crate::files;
use crate::stop::stop_signal;

/// File descriptors kept for the database, the listeners and connections that are being refused.
const RESERVED_FILES: u64 = 256;
/// A sign-in needs this much room.
const LEAST_MESSAGE_BYTES: i64 = 1024;
const NAME_CHARACTERS: usize = 40;
const MOTD_CHARACTERS: usize = 200;
const WORD_LIST_MIB: usize = 4;
/// A fifth of the codes that a node draws from.
const NODE_ROOMS: usize = 20_000;
const MIB: u64 = 1024 * 1024;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What the server is called, in the client and on its page
    #[arg(long, env = "ARCADE_NAME", value_name = "TEXT", value_parser = |text: &str| one_line("It", text, NAME_CHARACTERS))]
    name: Option<String>,
    /// A message of the day, to show beside the name
    #[arg(long, env = "ARCADE_MOTD", value_name = "TEXT", value_parser = |text: &str| one_line("It", text, MOTD_CHARACTERS))]
    motd: Option<String>,
    /// Make the server private. The variable keeps it out of the list of processes
    // Any value passes here, since a refusal would print it.
    #[arg(
        long,
        env = "ARCADE_PASSWORD",
        value_name = "TEXT",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    password: Option<String>,
    /// A file of words, one on each line, that no nickname may contain
    #[arg(long, env = "ARCADE_BLOCKED_WORDS", value_name = "FILE")]
    blocked_words: Option<PathBuf>,
    /// Let bots play each other in lockstep, as fast as they answer
    #[arg(long, env = "ARCADE_LOCKSTEP", value_parser = clap::builder::BoolishValueParser::new())]
    lockstep: bool,
    /// Proxies whose X-Forwarded-For is believed: addresses or CIDR ranges, with commas between
    #[arg(long, env = "ARCADE_TRUSTED_PROXY", value_name = "RANGES", value_delimiter = ',')]
    trusted_proxy: Vec<AddressRange>,
    /// Where to serve Prometheus metrics, such as 127.0.0.1:9478 [default: nowhere]
    #[arg(long, env = "ARCADE_METRICS_LISTEN", value_name = "ADDRESS", value_parser = listen_address)]
    metrics_listen: Option<SocketAddr>,
    /// Where the web page sends visitors for the desktop program [default: to the server's host]
    #[arg(long, env = "ARCADE_DOWNLOAD_URL", value_name = "URL", value_parser = web_link)]
    download_url: Option<String>,
    /// Let clients run Snake's auto play on this server
    #[arg(long, env = "ARCADE_DEMOS", value_parser = clap::builder::BoolishValueParser::new())]
    demos: bool,
    #[command(flatten)]
    database: DatabaseArg,
    /// Where in the world this node is, such as eu. A node's matches go first to others in its region
    #[arg(long, env = "ARCADE_REGION", value_name = "NAME", value_parser = |text: &str| one_line("It", text, NAME_CHARACTERS))]
    region: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

fn web_link(text: &str) -> Result<String, &'static str> {
    let (scheme, _) = text.trim().split_once("://").unwrap_or_default();
    let is_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    is_web.then(|| text.trim().into()).ok_or("a link starts with http:// or https://")
}

/// The type of a field of [`Limits`], which its flag gives as a whole number.
trait Amount {
    fn from_flag(flag: u32) -> Self;
    fn to_flag(self) -> u32;
}

macro_rules! amounts {
    ($($type:ty: $from:expr, $to:expr;)*) => {$(
        impl Amount for $type {
            fn from_flag(flag: u32) -> Self {
                $from(flag)
            }

            fn to_flag(self) -> u32 {
                $to(self)
            }
        }
    )*};
}

amounts! {
    u32: |flag| flag, |count| count;
    usize: |flag| flag as usize, |count| count as u32;
    u64: |mib| u64::from(mib) * MIB, |bytes| (bytes / MIB) as u32;
    Duration: |seconds| Duration::from_secs(u64::from(seconds)), |time: Duration| time.as_secs() as u32;
}

/// Declares each limit's flag, variable, range and field of [`Limits`], which has its default.
macro_rules! limit_args {
    ($(#[doc = $help:literal] $flag:ident, $variable:literal, $range:expr => $field:ident;)*) => {
        #[derive(clap::Args)]
        #[command(next_help_heading = "Limits")]
        struct LimitArgs {$(
            #[arg(long, env = $variable, help = $help.trim(), value_name = "N")]
            #[arg(default_value_t = Limits::default().$field.to_flag())]
            #[arg(value_parser = clap::value_parser!(u32).range($range))]
            $flag: u32,
        )*}

        impl LimitArgs {
            fn apply(&self, limits: &mut Limits) {
                $(limits.$field = Amount::from_flag(self.$flag);)*
            }
        }
    };
}

limit_args! {
    /// Open connections, HTTP and WebSocket
    max_connections, "ARCADE_MAX_CONNECTIONS", 1.. => connections;
    /// Open connections from one address
    max_connections_per_address, "ARCADE_MAX_CONNECTIONS_PER_ADDRESS", 1..
        => connections_per_address;
    /// HTTP requests from one address; opening a WebSocket is one
    http_requests_per_minute, "ARCADE_HTTP_REQUESTS_PER_MINUTE", 1.. => http_requests_per_minute;
    /// The time for an HTTP request's head, and then for the hello
    handshake_seconds, "ARCADE_HANDSHAKE_SECONDS", 1.. => handshake;
    /// The silence after which a connection is closed
    idle_seconds, "ARCADE_IDLE_SECONDS", 1.. => idle;
    /// The largest message from a client
    max_message_bytes, "ARCADE_MAX_MESSAGE_BYTES",
        LEAST_MESSAGE_BYTES..=CLIENT_MESSAGE_BYTES as i64 => message_bytes;
    /// Messages on one connection
    messages_per_second, "ARCADE_MESSAGES_PER_SECOND", 1.. => messages_per_second;
    /// Sign-ins, entries, commands and requests on one connection
    requests_per_second, "ARCADE_REQUESTS_PER_SECOND", 1.. => requests_per_second;
    /// One connection's requests that wait for the database
    max_pending_requests, "ARCADE_MAX_PENDING_REQUESTS", 1.. => pending_requests;
    /// What may wait for a client that does not read
    max_outgoing_bytes, "ARCADE_MAX_OUTGOING_BYTES", 1.. => outgoing_bytes;
    /// Open rooms
    max_rooms, "ARCADE_MAX_ROOMS", 1.. => rooms;
    /// Open rooms that one address opened
    max_rooms_per_address, "ARCADE_MAX_ROOMS_PER_ADDRESS", 1.. => rooms_per_address;
    /// Rooms that one address opens
    new_rooms_per_minute, "ARCADE_NEW_ROOMS_PER_MINUTE", 1.. => new_rooms_per_minute;
    /// Spectators of one room
    max_spectators, "ARCADE_MAX_SPECTATORS", 0.. => spectators;
    /// The playing time after which a match ends and is scored
    max_match_seconds, "ARCADE_MAX_MATCH_SECONDS", 1.. => match_length;
    /// Wrong room codes from one address
    guesses_per_minute, "ARCADE_GUESSES_PER_MINUTE", 1.. => guesses_per_minute;
    /// Different wrong passwords from one address
    password_guesses_per_minute, "ARCADE_PASSWORD_GUESSES_PER_MINUTE", 1..
        => password_guesses_per_minute;
    /// Nicknames of one player
    max_nicknames_per_key, "ARCADE_MAX_NICKNAMES_PER_KEY", 1.. => nicknames_per_key;
    /// Keys that play for the first time, from one address
    new_players_per_hour, "ARCADE_NEW_PLAYERS_PER_HOUR", 1.. => new_players_per_hour;
    /// Nicknames that one address claims
    new_nicknames_per_hour, "ARCADE_NEW_NICKNAMES_PER_HOUR", 1.. => new_nicknames_per_hour;
    /// Ranked runs that one key finishes
    runs_per_minute_per_key, "ARCADE_RUNS_PER_MINUTE_PER_KEY", 1.. => runs_per_minute_per_key;
    /// Ranked runs that one address finishes
    runs_per_minute_per_address, "ARCADE_RUNS_PER_MINUTE_PER_ADDRESS", 1..
        => runs_per_minute_per_address;
    /// Recent replays that are kept, of runs and again of matches, beside each table's top 100
    recent_replay_mib, "ARCADE_RECENT_REPLAY_MIB", 0.. => recent_replay_bytes;
    /// Duels and parties that are kept
    kept_matches, "ARCADE_KEPT_MATCHES", 1.. => kept_matches;
}

/// Raises the limit on open files as far as is allowed, and keeps the connections within it.
fn fit_open_files(limits: &mut Limits) {
    let files = match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(files) => files,
        Err(error) => return tracing::warn!(%error, "cannot raise the limit on open files"),
    };
    let connections = files.saturating_sub(RESERVED_FILES).max(files / 2);
    if connections < limits.connections as u64 {
        tracing::warn!(files, connections, "the limit on open files allows fewer connections");
        limits.connections = connections as usize;
    }
}

fn read_words(path: &Path) -> Result<BlockedWords> {
    let (limit, name) = (WORD_LIST_MIB * MIB as usize, files::shown(path));
    let bytes = files::read(path, limit)?;
    ensure!(bytes.len() <= limit, "The word list {name} is over {WORD_LIST_MIB} MiB.");
    BlockedWords::from_file(&bytes).with_context(|| format!("The word list {name} cannot be used"))
}

pub(crate) async fn run(options: &Options, args: Args) -> Result<()> {
    let mut stop = std::pin::pin!(stop_signal()?);
    let mut config = Config::default();
    config.public_url = options.public_url.clone();
    (config.name, config.motd, config.download_url) = (args.name, args.motd, args.download_url);
    config.password = args.password.map(|text| text.parse()).transpose().map_err(Error::msg)?;
    (config.lockstep, config.persistence) = (args.lockstep, Persistence::Full);
    if let Some(path) = &args.blocked_words {
        config.blocked_words = read_words(path)?;
        match config.blocked_words.count() {
            0 => tracing::warn!("the list of blocked words is empty"),
            entries => tracing::info!(entries, "read the blocked words"),
        }
    }
    (config.trusted_proxies, config.demos) = (args.trusted_proxy, args.demos);
    args.limits.apply(&mut config.limits);
    fit_open_files(&mut config.limits);
    let (folder, database) = (options.data_dir()?, args.database.url()?);
    config.region = args.region;
    // Opening waits for a restore or a migration, and checks the whole of a folder's database.
    let open = async {
        let Some(url) = &database else { return Ok(Store::open(&folder).await?) };
        ensure!(
            config.public_url.is_some(),
            "A node needs --public-url, for the others to send players to."
        );
        ensure!(
            config.limits.rooms <= NODE_ROOMS,
            "A node has at most {NODE_ROOMS} rooms. Lower --max-rooms."
        );
        Ok(Store::connect(url, Some(&folder)).await?)
    };
    let store = tokio::select! {
        store = open => store?,
        () = &mut stop => return Ok(()),
    };
    let private = config.password.is_some();
    let server = Server::start(config, store);
    let metrics = match args.metrics_listen {
        Some(address) => Some(server.listen_for_metrics(address).await.with_context(|| {
            format!("Cannot serve metrics on {address}. Choose another with --metrics-listen")
        })?),
        None => None,
    };
    let listener = server.listen(options.listen()).await?;
    let database = database.map(|url| url.to_string());
    tracing::info!(address = %listener.address(), folder = %folder.display(), database, private, "serving");
    // A server whose output nobody reads still serves.
    writeln!(io::stdout(), "listening on {}", listener.address()).ok();
    if let Some(metrics) = &metrics {
        writeln!(io::stdout(), "metrics on {}", metrics.address()).ok();
    }
    stop.await;
    tracing::info!("shutting down");
    server.shut_down().await;
    // Only now, so that a server that gets the port finds every room handed over.
    drop(listener);
    Ok(())
}
