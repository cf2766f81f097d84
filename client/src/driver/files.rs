//! Writing the player's files on a thread of its own, since a sync can outlast many frames.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::profile::ProfileError;

type Job = Box<dyn FnOnce(&Path) -> Result<(), ProfileError> + Send>;

/// Does jobs in the data folder, in order. Dropping it waits for them.
pub(super) struct FileWorker {
    jobs: Sender<Job>,
    results: Receiver<Result<(), ProfileError>>,
    unfinished: usize,
    errors: Vec<ProfileError>,
}

impl FileWorker {
    pub(super) fn start(folder: PathBuf) -> Self {
        let ((jobs, inbox), (outbox, results)) = (mpsc::channel::<Job>(), mpsc::channel());
        thread::spawn(move || inbox.into_iter().try_for_each(|job| outbox.send(job(&folder))));
        Self { jobs, results, unfinished: 0, errors: Vec::new() }
    }

    pub(super) fn run(
        &mut self,
        job: impl FnOnce(&Path) -> Result<(), ProfileError> + Send + 'static,
    ) {
        self.unfinished += usize::from(self.jobs.send(Box::new(job)).is_ok());
    }

    /// The errors since the last call.
    pub(super) fn errors(&mut self) -> impl Iterator<Item = ProfileError> {
        for result in self.results.try_iter() {
            self.unfinished -= 1;
            self.errors.extend(result.err());
        }
        self.errors.drain(..)
    }

    pub(super) fn wait(&mut self) {
        let results = self.results.iter().take(std::mem::take(&mut self.unfinished));
        self.errors.extend(results.filter_map(Result::err));
    }
}

impl Drop for FileWorker {
    fn drop(&mut self) {
        self.wait();
        self.errors.iter().for_each(|error| tracing::warn!(%error, "a file was not stored"));
    }
}
