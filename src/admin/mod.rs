//! `arcade admin`: an operator's work on the database, and on the server that runs on it.

mod tournament;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail};
use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{Day, MatchId, Nickname, PastMatch, ScoreId, Timestamp};
use arcade_server::admin::{Operator, Target, list};
use arcade_server::{AddressRange, DatabaseUrl, Store};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::args::{DatabaseArg, Options};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    database: DatabaseArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Copy the database to a new file
    Backup { file: PathBuf },
    /// Put a backup in the database's place, while no server runs
    Restore { file: PathBuf },
    /// Copy the data folder's database into an empty one on PostgreSQL, while no server runs
    CopyTo { url: String },
    #[command(flatten)]
    Look(Look),
    #[command(flatten)]
    Change(Change),
}

/// The commands that store nothing that a running server would have to catch up with.
#[derive(clap::Subcommand)]
pub(crate) enum Look {
    /// Show the running server's state
    Status,
    /// List who is connected
    Who,
    /// List the open rooms, unlisted ones too
    Rooms,
    /// List what operators and organisers have done
    Log {
        /// Actions to list
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
    /// List the bans
    Bans,
    /// List a player's nicknames and keys
    Keys { nickname: Nickname },
    /// List the latest duels, parties and teams' runs, unlisted ones too
    Matches {
        /// Go back from this match
        #[arg(long, value_name = "ID")]
        before: Option<i64>,
        /// Matches to list
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=i64::from(TABLE_ROWS)))]
        limit: u32,
    },
    /// Write a match's replay to a new file
    MatchReplay { id: i64, file: PathBuf },
}

#[derive(clap::Subcommand)]
pub(crate) enum Change {
    /// Show a line of text to everybody who is connected
    Announce {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Put a player or an address out. They can come back
    Kick {
        #[command(flatten)]
        whom: Whom,
        /// What they are told
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Keep a player or an address out, and hide all the player's nicknames
    Ban {
        #[command(flatten)]
        whom: Whom,
        /// Ban just that nickname, and let its player go on under another
        #[arg(long, conflicts_with = "address")]
        name_only: bool,
        /// What they are told
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        /// How long, such as 30m, 12h, 7d or 2w [default: for good]
        #[arg(long = "for", value_name = "TIME", value_parser = after)]
        length: Option<Timestamp>,
        /// The day on which it is over, in UTC, such as 2027-01-31
        #[arg(long, value_name = "DATE", conflicts_with = "length")]
        until: Option<Day>,
    },
    /// Undo a ban
    Unban(Whom),
    /// Change a nickname. Its rows and its rating stay
    Rename { nickname: Nickname, new: Nickname },
    /// Delete a score, by the ID that `arcade scores` shows: 12, or m12 for a team's
    RemoveScore { id: ScoreId },
    /// Print a one-time code that adds a device's key to a player
    PairingCode { nickname: Nickname },
    /// Stop a lost key from signing in, by what `admin keys` calls it
    DropKey { nickname: Nickname, key: String },
    /// Let whoever enters a nickname next have it, with its rows
    Release { nickname: Nickname },
    /// Delete all that is stored of a player
    Erase {
        nickname: Nickname,
        /// Do it. Without this, it only says what would go
        #[arg(long)]
        yes: bool,
    },
    /// Say who may open and run tournaments
    #[command(subcommand, alias = "organizer")]
    Organiser(tournament::Organiser),
    /// Open and run a tournament
    #[command(subcommand)]
    Tournament(tournament::Command),
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Whom {
    nickname: Option<Nickname>,
    /// An IP address or a range, as `admin who` shows it, in place of a nickname
    #[arg(long)]
    address: Option<AddressRange>,
}

impl Whom {
    fn target(self, named: fn(Nickname) -> Target) -> Result<Target> {
        let target = self.nickname.map(named).or(self.address.map(Target::Address));
        target.context("Name a nickname or an --address.")
    }
}

/// The moment that lies a length of time, such as `7d`, after now.
fn after(text: &str) -> Result<Timestamp, &'static str> {
    let now = jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC);
    let text = text.trim();
    // In ISO 8601's form, such as P6M, the place of an M tells.
    let mut units = text.split(|c: char| !c.is_alphabetic());
    if !text.starts_with('P') && units.any(|unit| unit == "M") {
        return Err("M could be minutes or months. Write m or mo");
    }
    let end = text.to_lowercase().parse::<jiff::Span>().and_then(|span| now.checked_add(span));
    end.map(|end| Timestamp(end.timestamp().as_second()))
        .map_err(|_| "give a time such as 30m, 12h, 7d or 2w")
}

pub(crate) async fn run(options: &Options, Args { command, database }: Args) -> Result<()> {
    let (folder, database) = (&options.data_dir()?, database.url()?);
    let open = async || match &database {
        Some(url) => Ok(Store::connect(url, None).await?),
        None => Store::open_existing(folder).await,
    };
    let (store, done) = match command {
        Command::Backup { .. } | Command::Restore { .. } if database.is_some() => {
            bail!("That is for a data folder. For PostgreSQL, use pg_dump and pg_restore.")
        }
        Command::CopyTo { url } => {
            return copy(folder, &DatabaseUrl::parse(&url).map_err(Error::msg)?).await;
        }
        Command::Backup { file } => {
            Store::back_up(folder, &file).await?;
            return print(&format!("backed up to {}", file.display()));
        }
        Command::Restore { file } => {
            return print(&match Store::restore(folder, &file).await? {
                Some(kept) => format!("restored; the old database is kept as {}", kept.display()),
                None => "restored".into(),
            });
        }
        Command::Look(command) => {
            let store = open().await?;
            let done = look(Operator { store: &store, now: Timestamp::now() }, command).await;
            (store, done)
        }
        Command::Change(command) => {
            let store = open().await?;
            let operator = Operator { store: &store, now: Timestamp::now() };
            let done = change(operator, options, command).await;
            if done.is_ok()
                && let Err(error) = operator.catch_up().await
            {
                eprintln!("arcade: It is stored, but may not be in effect yet. {error}");
            }
            (store, done)
        }
    };
    store.close().await;
    print(&done?)
}

async fn copy(folder: &Path, url: &DatabaseUrl) -> Result<()> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} rows, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let mut show = move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let rows = Store::copy_to(folder, url, &mut show).await?;
    drop(show);
    print(&format!("copied and checked {rows} rows; start the nodes on {url}"))
}

fn print(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

async fn look(operator: Operator<'_>, command: Look) -> Result<String> {
    Ok(match command {
        Look::Status => operator.status().await?,
        Look::Who => operator.who().await?,
        Look::Rooms => operator.rooms().await?,
        Look::Log { limit } => operator.log(limit).await?,
        Look::Bans => operator.bans().await?,
        Look::Keys { nickname } => operator.keys(&nickname).await?,
        Look::Matches { before, limit } => {
            let matches = operator.matches(before.map(MatchId), limit).await?;
            list(matches.iter().map(describe), "no matches")
        }
        Look::MatchReplay { id, file } => {
            let replay = operator.match_replay(MatchId(id)).await?;
            (File::create_new(&file).and_then(|mut new| new.write_all(&replay)))
                .with_context(|| format!("{} cannot be written", file.display()))?;
            format!("wrote {}", file.display())
        }
    })
}

async fn change(operator: Operator<'_>, options: &Options, command: Change) -> Result<String> {
    Ok(match command {
        Change::Announce { text } => operator.announce(&text.join(" ")).await?,
        Change::Kick { whom, reason } => {
            operator.kick(&whom.target(Target::Player)?, reason.as_deref()).await?
        }
        Change::Ban { whom, name_only, reason, length, until } => {
            let target = whom.target(if name_only { Target::Nickname } else { Target::Player })?;
            operator.ban(&target, reason.as_deref(), length.or(until.map(Day::start))).await?
        }
        Change::Unban(whom) => operator.unban(&whom.target(Target::Player)?).await?,
        Change::Rename { nickname, new } => operator.rename(&nickname, &new).await?,
        Change::RemoveScore { id: ScoreId::Run(id) } => operator.remove_score(id).await?,
        Change::RemoveScore { id: ScoreId::Team(id) } => operator.remove_team_score(id).await?,
        Change::PairingCode { nickname } => operator.pairing_code(&nickname).await?,
        Change::DropKey { nickname, key } => operator.drop_key(&nickname, &key).await?,
        Change::Release { nickname } => operator.release(&nickname).await?,
        Change::Erase { nickname, yes } => operator.erase(&nickname, yes).await?,
        Change::Organiser(command) => command.run(operator).await?,
        Change::Tournament(command) => command.run(operator, options).await?,
    })
}

fn describe(played: &PastMatch) -> String {
    format!(
        "{}  {}  {}: {}",
        played.id.0,
        played.finished.minute(),
        played.kind(),
        played.headline()
    )
}
