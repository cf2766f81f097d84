//! `arcade admin`: an operator's work on the database, beside a running server.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use arcade_protocol::{Nickname, RunId};
use arcade_server::{AdminError, Store};

use crate::args::Options;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Copy the database to a new file
    Backup { file: PathBuf },
    /// Put a backup in the database's place, while no server runs
    Restore { file: PathBuf },
    /// Delete a score, by the ID that `arcade scores` shows
    RemoveScore { id: i64 },
    /// Take a nickname out of the tables, and stop its use
    Ban { nickname: Nickname },
    /// Undo a ban
    Unban { nickname: Nickname },
    /// Let whoever enters a nickname next have it, with its rows
    Release { nickname: Nickname },
}

pub(crate) async fn run(options: &Options, command: Command) -> Result<()> {
    let folder = &options.data_dir()?;
    let done = match command {
        Command::Backup { file } => {
            Store::back_up(folder, &file).await?;
            format!("backed up to {}", file.display())
        }
        Command::Restore { file } => match Store::restore(folder, &file).await? {
            Some(kept) => format!("restored; the old database is kept as {}", kept.display()),
            None => "restored".into(),
        },
        Command::RemoveScore { id } => {
            with_store(folder, async |store| store.remove_score(RunId(id)).await).await?;
            format!("removed score {id}")
        }
        Command::Ban { nickname } => {
            let ban = async |store: &Store| store.set_banned(&nickname, true).await;
            format!("banned {}", with_store(folder, ban).await?)
        }
        Command::Unban { nickname } => {
            let unban = async |store: &Store| store.set_banned(&nickname, false).await;
            format!("unbanned {}", with_store(folder, unban).await?)
        }
        Command::Release { nickname } => {
            let release = async |store: &Store| store.release(&nickname).await;
            format!("released {}", with_store(folder, release).await?)
        }
    };
    Ok(writeln!(io::stdout(), "{done}")?)
}

async fn with_store<T>(
    folder: &Path,
    work: impl AsyncFnOnce(&Store) -> Result<T, AdminError>,
) -> Result<T, AdminError> {
    let store = Store::open_existing(folder).await?;
    let result = work(&store).await;
    store.close().await;
    result
}
