//! `arcade serve`: a dedicated server.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use arcade_protocol::one_line;
use arcade_server::{AddressRange, BlockedWords, Config, Limits, Persistence, Server, Store};
use clap::{Arg, ArgMatches, Command};

use crate::args::{DatabaseArg, Options, listen_address};
use crate::files;
use crate::stop::stop_signal;

/// File descriptors kept for the database, the listeners and connections that are being refused.
const RESERVED_FILES: u64 = 256;
const NAME_CHARACTERS: usize = 40;
const MOTD_CHARACTERS: usize = 200;
const WORD_LIST_MIB: usize = 4;
/// A fifth of the codes that a node draws from.
const NODE_ROOMS: usize = 20_000;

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

/// The flags of [`Limits`]. Each has a variable of the same name.
struct LimitArgs(Limits);

impl clap::Args for LimitArgs {
    fn augment_args(command: Command) -> Command {
        command.args(Limits::FLAGS.iter().map(|flag| {
            let range = i64::from(*flag.range.start())..=i64::from(*flag.range.end());
            (Arg::new(flag.name).long(flag.name).value_name("N"))
                .env(format!("ARCADE_{}", flag.name.to_uppercase().replace('-', "_")))
                .help(flag.help)
                .help_heading("Limits")
                .default_value(flag.default.to_string())
                .value_parser(clap::value_parser!(u32).range(range))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for LimitArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut limits = Self(Limits::default());
        limits.update_from_arg_matches(matches).map(|()| limits)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for flag in Limits::FLAGS {
            (flag.set)(&mut self.0, *matches.get_one(flag.name).unwrap_or(&flag.default));
        }
        Ok(())
    }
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
    let (limit, name) = (WORD_LIST_MIB * 1024 * 1024, files::shown(path));
    let bytes = files::read(path, limit)?;
    ensure!(bytes.len() <= limit, "The word list {name} is over {WORD_LIST_MIB} MiB.");
    let words = BlockedWords::from_file(&bytes)
        .with_context(|| format!("The word list {name} cannot be used"))?;
    match words.count() {
        0 => tracing::warn!("the list of blocked words is empty"),
        entries => tracing::info!(entries, "read the blocked words"),
    }
    Ok(words)
}

pub(crate) async fn run(options: &Options, args: Args) -> Result<()> {
    let mut stop = std::pin::pin!(stop_signal()?);
    let mut config = Config {
        public_url: options.public_url.clone(),
        download_url: args.download_url,
        name: args.name,
        motd: args.motd,
        password: args.password.map(|text| text.parse()).transpose().map_err(Error::msg)?,
        blocked_words: args.blocked_words.as_deref().map_or(Ok(Default::default()), read_words)?,
        region: args.region,
        lockstep: args.lockstep,
        persistence: Persistence::Full,
        demos: args.demos,
        trusted_proxies: args.trusted_proxy,
        limits: args.limits.0,
        ..Config::default()
    };
    fit_open_files(&mut config.limits);
    let (folder, database) = (options.data_dir()?, args.database.url()?);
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
        Some(address) => Some(server.listen_for_metrics(address).with_context(|| {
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
