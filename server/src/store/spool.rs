//! The spool: files in the data folder, with writes that the database has not taken.
//!
//! A shutdown leaves one with all that it could not commit. While commits fail, results are also
//! copied into such files, in case the server is killed. A file is deleted once it is stored.

use std::io::{self, BufWriter, Write as _};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, iter};

use arcade_protocol::Timestamp;
use arcade_rooms::{Batch, Receipt, Write};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::{Result, Store, StoreError, Writer};
use crate::lock;

const PREFIX: &str = "unstored-";
/// The ending names the format: one [`Line`] of JSON for each write, oldest first.
const SUFFIX: &str = ".v1.jsonl";
/// The name of a node's file goes on with this and the node's id.
const NODE_MARKER: &str = ".node-";

#[derive(Serialize, Deserialize)]
struct Line {
    at: Timestamp,
    write: Arc<Write>,
}

#[derive(Debug, Default)]
pub(super) struct Spool {
    /// `None` for a database in memory.
    folder: Option<PathBuf>,
    /// The files that are to be committed, newest first.
    files: Mutex<Vec<PathBuf>>,
    /// Those that have been tried, and still have lines that cannot be read or are rejected.
    stuck: Mutex<Vec<PathBuf>>,
}

impl Spool {
    pub(super) fn open(folder: &Path, is_node: bool) -> io::Result<Self> {
        let files = Mutex::new(files_in(folder, is_node)?);
        Ok(Self { folder: Some(folder.to_owned()), files, stuck: Mutex::default() })
    }
}

/// The newest first.
pub(super) fn files_in(folder: &Path, is_node: bool) -> io::Result<Vec<PathBuf>> {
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
    Ok(files)
}

fn node_of(name: &str) -> Option<i64> {
    name.rsplit_once(NODE_MARKER)?.1.parse().ok()
}

impl Store {
    /// Whether a file waits to be committed.
    pub(crate) fn has_spooled(&self) -> bool {
        !lock(&self.folder.spool.files).is_empty()
    }

    /// Puts `writes` in a new file, to be committed.
    pub(crate) async fn spool(&self, writes: Batch) -> io::Result<PathBuf> {
        let folder = self.folder.spool.folder.clone().ok_or(io::ErrorKind::Unsupported)?;
        let node = self.process().node().map(|node| node.id());
        let path = blocking(move || add(&folder, node, writes)).await?;
        lock(&self.folder.spool.files).insert(0, path.clone());
        Ok(path)
    }

    /// Has the files that are stuck tried again.
    pub(crate) fn retry_spooled(&self) {
        let Spool { files, stuck, .. } = &self.folder.spool;
        lock(files).append(&mut lock(stuck));
    }
}

impl Writer {
    /// Commits each file that waits, and gives the writes with what came of them.
    pub(crate) async fn commit_spooled(
        &self,
        replay_bytes: u64,
    ) -> Result<Vec<(Arc<Write>, Receipt)>> {
        let (Spool { files, stuck, .. }, mut stored) = (&self.folder.spool, Vec::new());
        for path in iter::from_fn(|| lock(files).last().cloned()) {
            match self.commit_file(&path, replay_bytes, &mut stored).await? {
                // Another process on this database has stored it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    tracing::error!(%error, file = %path.display(), "cannot store results; the file stays");
                    lock(stuck).push(path.clone());
                }
                Ok(()) => {}
            }
            lock(files).retain(|other| *other != path);
        }
        Ok(stored)
    }

    /// Leaves in the file only the lines that cannot be stored. The inner error is the file's.
    async fn commit_file(
        &self,
        path: &Path,
        replay_bytes: u64,
        stored: &mut Vec<(Arc<Write>, Receipt)>,
    ) -> Result<io::Result<()>> {
        let (from, to) = (path.to_owned(), path.to_owned());
        let (mut writes, unreadable) = match blocking(move || read(&from)).await {
            Ok(lines) => lines,
            Err(error) => return Ok(Err(error)),
        };
        let receipts =
            match self.commit_as(path.to_str().and_then(node_of), &writes, replay_bytes).await {
                // Its rooms have gone on elsewhere, and what their players were shown still stands.
                Err(StoreError::LeaseLost) => {
                    writes.retain(|(_, write)| write.is_final());
                    self.commit_as(None, &writes, replay_bytes).await?
                }
                receipts => receipts?,
            };
        let mut rejected = Batch::new();
        for ((at, write), receipt) in writes.into_iter().zip(receipts) {
            rejected.extend(
                (receipt == Receipt::Rejected && !write.is_room_state())
                    .then(|| (at, write.clone())),
            );
            stored.push((write, receipt));
        }
        let counts = (rejected.len(), unreadable.len());
        if counts == (0, 0) {
            tracing::info!(file = %path.display(), "stored what the database had not taken");
            return Ok(blocking(move || fs::remove_file(to)).await);
        }
        let why =
            format!("{} of its lines are rejected, and {} cannot be read", counts.0, counts.1);
        let rewritten = blocking(move || write(&to, rejected, &unreadable)).await;
        Ok(rewritten.and(Err(io::Error::other(why))))
    }
}

pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    spawn_blocking(work).await?
}

/// Makes a new file in `folder`, for a `node` or else for the folder's own database.
pub(super) fn add(folder: &Path, node: Option<i64>, writes: Batch) -> io::Result<PathBuf> {
    let unique = u128::from_le_bytes(arcade_protocol::Secret::random().token().0) as u64;
    let node = node.map(|id| format!("{NODE_MARKER}{id}")).unwrap_or_default();
    let path = folder.join(format!("{PREFIX}{}-{unique:x}{SUFFIX}{node}", Timestamp::now().0));
    write(&path, writes, &[]).map(|()| path)
}

/// The file appears whole or not at all.
fn write(path: &Path, writes: Batch, unreadable: &[Vec<u8>]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    let mut out = BufWriter::new(draft.as_file());
    for (at, write) in writes {
        serde_json::to_writer(&mut out, &Line { at, write })?;
        out.write_all(b"\n")?;
    }
    out.write_all(&unreadable.concat())?;
    out.into_inner()?.sync_all()?;
    draft.persist(path)?;
    // Where a folder can be synced, its new entry then outlasts a power cut too.
    fs::File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// The writes in a file, and the lines that are none.
fn read(path: &Path) -> io::Result<(Batch, Vec<Vec<u8>>)> {
    let (mut writes, mut unreadable) = (Batch::new(), Vec::new());
    for line in fs::read(path)?.split_inclusive(|&byte| byte == b'\n') {
        match serde_json::from_slice(line) {
            Ok(Line { at, write }) => writes.push((at, write)),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) => unreadable.push(line.to_vec()),
        }
    }
    Ok((writes, unreadable))
}

#[cfg(test)]
mod tests {
    use arcade_protocol::PlayerKey;
    use arcade_rooms::Peer;

    use super::*;
    use crate::store::Selection;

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
    async fn a_file_keeps_its_form_is_stored_once_however_often_it_is_read_and_a_damaged_line_stays()
     {
        let folder = tempfile::tempdir().unwrap();
        let [first, again, damaged] =
            [1, 2, 3].map(|n| folder.path().join(format!("{PREFIX}{n}{SUFFIX}")));
        fs::write(&first, spooled()).unwrap();
        write(&again, read(&first).unwrap().0, &[]).unwrap();
        assert_eq!(fs::read_to_string(&again).unwrap(), spooled());
        let (cut, sound) =
            (format!("{}\n", &spooled()[..100]), spooled().replace("snake-10", "snake-25"));
        fs::write(&damaged, cut.clone() + sound.lines().nth(4).unwrap()).unwrap();

        let store = Store::open(folder.path()).await.unwrap();
        store.writer(Peer::SERVER).await.unwrap().commit_spooled(u64::MAX).await.unwrap();

        let reader = store.reader(Peer::SERVER).await;
        let shelf = reader.shelf(PlayerKey([1; 32]), |_| true).await.unwrap();
        let counts =
            [shelf.unnamed.len(), shelf.saves.len(), shelf.cut_off.len(), shelf.achievements.len()];
        assert_eq!((counts, shelf.saves[0].stored), ([1, 1, 0, 2], Timestamp(7)));
        let matches = reader.history(Selection::All, None, 0, 9).await.unwrap();
        assert_eq!(matches.items.len(), 1);
        assert_eq!([first, again].map(|path| path.exists()), [false, false]);
        assert_eq!(fs::read_to_string(damaged).unwrap(), cut);
        assert!(!store.has_spooled());
    }
}
