//! Reading and writing the player's files on a thread of its own, since a sync can outlast many frames.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::profile::ProfileError;
use crate::ui::Shared;

type Job = Box<dyn FnOnce(&Path) -> Result<(), ProfileError> + Send>;

/// Does jobs in the data folder, in order. Dropping it waits for them.
pub(super) struct FileWorker {
    jobs: Sender<Job>,
    results: Receiver<Result<(), ProfileError>>,
    unfinished: usize,
    errors: Vec<ProfileError>,
    /// Each hands a screen its answer, and is true once it has.
    deliveries: Vec<Box<dyn FnMut() -> bool>>,
}

impl FileWorker {
    pub(super) fn start(folder: PathBuf) -> Self {
        let ((jobs, inbox), (outbox, results)) = (mpsc::channel::<Job>(), mpsc::channel());
        thread::spawn(move || inbox.into_iter().try_for_each(|job| outbox.send(job(&folder))));
        Self { jobs, results, unfinished: 0, errors: Vec::new(), deliveries: Vec::new() }
    }

    pub(super) fn run(
        &mut self,
        job: impl FnOnce(&Path) -> Result<(), ProfileError> + Send + 'static,
    ) {
        self.unfinished += usize::from(self.jobs.send(Box::new(job)).is_ok());
    }

    /// Does a job whose result a screen waits for in `answer`.
    pub(super) fn ask<T: Send + 'static>(
        &mut self,
        answer: Shared<Option<T>>,
        job: impl FnOnce(&Path) -> T + Send + 'static,
    ) {
        let (outbox, result) = mpsc::channel();
        self.run(move |folder| {
            outbox.send(job(folder)).ok();
            Ok(())
        });
        let deliver = move || result.try_recv().map(|done| answer.replace(Some(done))).is_ok();
        self.deliveries.push(Box::new(deliver));
    }

    /// Gives the screens the answers that have come.
    pub(super) fn deliver(&mut self) {
        self.deliveries.retain_mut(|deliver| !deliver());
    }

    pub(super) fn is_awaited(&self) -> bool {
        !self.deliveries.is_empty()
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
