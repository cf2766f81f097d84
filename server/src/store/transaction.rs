//! A transaction that writes. Its commit can seem to fail and have worked, so every write must be safe
//! to repeat. The simulation makes that happen here.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use sqlx::{Any, AnyConnection};

use super::{Folder, Store, Writer};
use crate::lock;

/// What the simulation does to commits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fault {
    /// They work.
    #[default]
    None,
    /// They fail, and nothing is stored.
    Cut,
    /// The next one works, and its answer is lost.
    LostAnswer,
}

pub(super) struct Transaction(sqlx::Transaction<'static, Any>, Arc<Folder>);

impl Writer {
    /// A transaction that those of other nodes may run beside.
    pub(super) async fn begin(&self) -> sqlx::Result<Transaction> {
        let begin = self.process().backend().begin;
        Ok(Transaction(self.pool.begin_with(begin).await?, self.folder.clone()))
    }

    /// One that all others wait for. It is for rare work that touches many rows, such as an operator's.
    pub(super) async fn begin_exclusive(&self) -> sqlx::Result<Transaction> {
        let begin = self.process().backend().begin_exclusive;
        Ok(Transaction(self.pool.begin_with(begin).await?, self.folder.clone()))
    }
}

impl Store {
    pub(crate) fn set_fault(&self, fault: Fault) {
        *lock(&self.folder.fault) = fault;
    }
}

impl Transaction {
    pub(super) async fn commit(self) -> sqlx::Result<()> {
        let (Self(inner, folder), reset) = (self, io::ErrorKind::ConnectionReset);
        let fault = *lock(&folder.fault);
        match fault {
            Fault::None => return inner.commit().await,
            Fault::Cut => inner.rollback().await?,
            Fault::LostAnswer => {
                *lock(&folder.fault) = Fault::None;
                inner.commit().await?;
            }
        }
        Err(sqlx::Error::Io(reset.into()))
    }
}

impl Deref for Transaction {
    type Target = AnyConnection;

    fn deref(&self) -> &AnyConnection {
        &self.0
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut AnyConnection {
        &mut self.0
    }
}
