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
    errors: Receiver<ProfileError>,
    /// Each hands a screen its answer, and is true once it has.
    deliveries: Vec<Box<dyn FnMut() -> bool>>,
}

impl FileWorker {
    pub(super) fn start(folder: PathBuf) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let (outbox, errors) = mpsc::channel();
        let failures = inbox.into_iter().filter_map(move |job| job(&folder).err());
        thread::spawn(move || failures.for_each(|error| _ = outbox.send(error)));
        Self { jobs, errors, deliveries: Vec::new() }
    }

    pub(super) fn run(&self, job: impl FnOnce(&Path) -> Result<(), ProfileError> + Send + 'static) {
        self.jobs.send(Box::new(job)).ok();
    }

    fn result_of<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Path) -> T + Send + 'static,
    ) -> Receiver<T> {
        let (outbox, result) = mpsc::channel();
        self.run(move |folder| {
            outbox.send(job(folder)).ok();
            Ok(())
        });
        result
    }

    /// Does a job whose result a screen waits for in `answer`.
    pub(super) fn ask<T: Send + 'static>(
        &mut self,
        answer: Shared<Option<T>>,
        job: impl FnOnce(&Path) -> T + Send + 'static,
    ) {
        let result = self.result_of(job);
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
    pub(super) fn errors(&self) -> impl Iterator<Item = ProfileError> {
        self.errors.try_iter()
    }

    /// Jobs are done in order, so all are done once one more is.
    pub(super) fn wait(&self) {
        self.result_of(|_| ()).recv().ok();
    }
}

impl Drop for FileWorker {
    fn drop(&mut self) {
        self.wait();
        self.errors().for_each(|error| tracing::warn!(%error, "a file was not stored"));
    }
}
