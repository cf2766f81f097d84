//! The spool: writes that the database would not take at a shutdown, in files in the data folder.

use std::io::{self, BufWriter, Write as _};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, iter};

use arcade_protocol::Timestamp;
use arcade_rooms::{Batch, Write};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::{Result, Store, StoreError, Writer};
use crate::lock;

const PREFIX: &str = "unstored-";
/// The ending names the format: one [`Line`] of JSON for each write, oldest first.
const SUFFIX: &str = ".v1.jsonl";
/// A node's file has this and its id in place of that.
const OF_NODE: &str = "v1.jsonl.node-";

#[derive(Serialize, Deserialize)]
struct Line {
    at: Timestamp,
    write: Arc<Write>,
}

#[derive(Debug, Default)]
pub(super) struct Spool {
    /// `None` for a database in memory.
    folder: Option<PathBuf>,
    /// The files that were there at the start and are not committed yet, newest first.
    files: Mutex<Vec<PathBuf>>,
}

impl Spool {
    pub(super) fn open(folder: &Path, is_node: bool) -> io::Result<Self> {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name();
            let is_ours = name.to_str().is_some_and(|n| {
                n.starts_with(PREFIX)
                    && if is_node { node_of(n).is_some() } else { n.ends_with(SUFFIX) }
            });
            files.extend(is_ours.then(|| folder.join(name)));
        }
        files.sort_by(|a, b| b.cmp(a));
        Ok(Self { folder: Some(folder.to_owned()), files: Mutex::new(files) })
    }
}

fn node_of(name: &str) -> Option<i64> {
    name.rsplit_once(OF_NODE)?.1.parse().ok()
}

impl Store {
    /// Whether an earlier shutdown has left writes that are not committed yet.
    pub(crate) fn has_spooled(&self) -> bool {
        !lock(&self.folder.spool.files).is_empty()
    }

    /// Puts `writes` in a new file, which appears whole or not at all.
    pub(crate) async fn spool(&self, writes: Batch) -> io::Result<PathBuf> {
        let folder = self.folder.spool.folder.clone().ok_or(io::ErrorKind::Unsupported)?;
        let ending =
            self.process().node().map_or(SUFFIX.into(), |it| format!(".{OF_NODE}{}", it.id()));
        spawn_blocking(move || write(&folder, &ending, writes)).await?
    }
}

impl Writer {
    /// Commits each file that an earlier shutdown has left as one transaction, and deletes it.
    pub(crate) async fn commit_spooled(&self, replay_bytes: u64) -> Result<()> {
        let next = || lock(&self.folder.spool.files).last().cloned();
        for path in iter::from_fn(next) {
            let (from, file) = (path.clone(), path.display());
            match spawn_blocking(move || read(&from)).await.unwrap_or_else(|e| Err(e.into())) {
                Ok(writes) => {
                    let node = path.to_str().and_then(node_of);
                    match self.commit_as(node, &writes, replay_bytes).await {
                        Ok(_) => {
                            tracing::info!(writes = writes.len(), %file, "stored what a shutdown had left");
                            fs::remove_file(&path).ok();
                        }
                        Err(error @ StoreError::Fenced) => {
                            tracing::warn!(%error, %file, "too late to store results; the file stays");
                        }
                        Err(error) => return Err(error),
                    }
                }
                // Another process on this database has stored it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => tracing::error!(%error, %file, "cannot read results; the file stays"),
            }
            lock(&self.folder.spool.files).pop();
        }
        Ok(())
    }
}

fn write(folder: &Path, ending: &str, writes: Batch) -> io::Result<PathBuf> {
    let draft = tempfile::Builder::new().prefix("").tempfile_in(folder)?;
    let mut out = BufWriter::new(draft.as_file());
    for (at, write) in writes {
        serde_json::to_writer(&mut out, &Line { at, write })?;
        out.write_all(b"\n")?;
    }
    out.into_inner()?.sync_all()?;
    let unique = draft.path().file_name().unwrap_or_default().display();
    let path = folder.join(format!("{PREFIX}{}-{unique}{ending}", Timestamp::now().0));
    draft.persist_noclobber(&path)?;
    // Where a folder can be synced, its new entry then outlasts a power cut too.
    fs::File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(path)
}

fn read(path: &Path) -> io::Result<Batch> {
    let bytes = fs::read(path)?;
    let lines = serde_json::Deserializer::from_slice(&bytes).into_iter::<Line>();
    lines.map(|line| Ok(line.map(|Line { at, write }| (at, write))?)).collect()
}

#[cfg(test)]
mod tests {
    use arcade_protocol::PlayerKey;
    use arcade_rooms::Peer;

    use super::*;

    /// One write of each kind, for the key of all ones. Later releases must read this.
    fn spooled() -> String {
        let record = r#""record":{"merit":3,"score":3,"time_ms":9,"extras":{}},"file":"AQID""#;
        let token = |byte: u8| format!(r#""token":{:?}"#, [byte; 16]).replace(' ', "");
        let changes = [
            format!(r#"{{"run":{{{},"board":"snake",{record}}}}}"#, token(1)),
            format!(
                r#"{{"game":{{{},"cut_off":true,"ranked":true,"rules":"snake",{record}}}}}"#,
                token(2)
            ),
            format!(
                r#"{{"game":{{{},"cut_off":false,"ranked":true,"rules":"snake",{record}}}}}"#,
                token(3)
            ),
            format!(r#"{{"discard":{{{}}}}}"#, token(2)),
            r#"{"achievement":{"id":"snake-10"}}"#.to_owned(),
        ];
        let owner = format!(r#"{{"key":{:?},"dialled":"a:1"}}"#, [1; 32]).replace(' ', "");
        let entrant = format!(r#"{{"seat":0,"place":1,"owner":{owner},"name":"Ada","bot":false}}"#);
        let duel = format!(
            r#"{{"match":{{{},"game":"snake","is_public":true,"is_duel":true,"ladder":"people","cause":"time_up","time_ms":9,"entrants":[{entrant}],"file":"AQID"}}}}"#,
            token(4)
        );
        let line = |owner: &str, change: String| {
            format!("{{\"at\":7,\"write\":{{\"owner\":{owner},\"change\":{change}}}}}\n")
        };
        changes.map(|change| line(&owner, change)).concat() + &line("null", duel)
    }

    #[tokio::test]
    async fn a_file_keeps_its_form_is_stored_once_however_often_it_is_read_and_a_damaged_one_stays()
    {
        let folder = tempfile::tempdir().unwrap();
        let [first, again, damaged] =
            [1, 2, 3].map(|n| folder.path().join(format!("{PREFIX}{n}{SUFFIX}")));
        fs::write(&first, spooled()).unwrap();
        fs::rename(write(folder.path(), SUFFIX, read(&first).unwrap()).unwrap(), &again).unwrap();
        assert_eq!(fs::read_to_string(&again).unwrap(), spooled());
        fs::write(&damaged, &spooled()[..100]).unwrap();

        let store = Store::open(folder.path()).await.unwrap();
        store.writer(Peer::SERVER).await.unwrap().commit_spooled(u64::MAX).await.unwrap();

        let reader = store.reader(Peer::SERVER).await;
        let shelf = reader.shelf(PlayerKey([1; 32]), |_| true).await.unwrap();
        let counts =
            [shelf.unnamed.len(), shelf.saves.len(), shelf.cut_off.len(), shelf.achievements.len()];
        assert_eq!((counts, shelf.saves[0].stored), ([1, 1, 0, 1], Timestamp(7)));
        drop(reader);
        assert_eq!(store.all_matches(None, 9).await.unwrap().len(), 1);
        assert_eq!([first, again, damaged].map(|path| path.exists()), [false, false, true]);
        assert!(!store.has_spooled());
    }
}
