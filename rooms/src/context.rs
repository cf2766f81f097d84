//! What the hub and its rooms share, and what they ask of the server around them.

use std::time::Duration;

use arcade_protocol::{CallId, Refusal, Response, RoomCode, Secret, ServerMessage};
use smallvec::SmallVec;

use crate::limits::Quotas;
use crate::writes::{Waiter, WriteQueue};
use crate::{Account, Change, Client, ConnectionId, HubConfig, Limit, Owner, Peer, Rate, Write};

/// One thing for the server to do.
#[derive(Debug)]
pub enum Output {
    /// Send one message to each of these connections.
    Send(SmallVec<[ConnectionId; 2]>, ServerMessage),
    /// Close a connection, after what was sent to it.
    Close(ConnectionId),
    /// Commit the [`Hub::batch`](crate::Hub::batch).
    Commit,
    /// Count a step, with its due time if it follows the server's clock.
    Stepped(Option<Duration>),
    /// Count that a client ran into a limit.
    Reached(Limit),
}

/// Whether the hub still plays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Running,
    /// It was asked to stop.
    Stopped,
    /// It had to stop, and any of its rooms may be the cause.
    Failed,
}

pub(crate) struct Context {
    pub(crate) status: Status,
    pub(crate) now: Duration,
    /// The room that is being changed.
    pub(crate) room: Option<RoomCode>,
    pub(crate) config: HubConfig,
    pub(crate) entropy: Secret,
    pub(crate) quotas: Quotas,
    pub(crate) writes: WriteQueue,
    pub(crate) outputs: Vec<Output>,
}

impl Context {
    pub(crate) fn new(config: HubConfig, entropy: Secret) -> Self {
        let (quotas, writes) = (Quotas::new(config.clone()), WriteQueue::default());
        Self {
            status: Status::Running,
            now: Duration::ZERO,
            room: None,
            config,
            entropy,
            quotas,
            writes,
            outputs: Vec::new(),
        }
    }

    pub(crate) fn send(
        &mut self,
        to: impl IntoIterator<Item = ConnectionId>,
        message: impl FnOnce() -> ServerMessage,
    ) {
        let to: SmallVec<_> = to.into_iter().collect();
        if !to.is_empty() {
            self.outputs.push(Output::Send(to, message()));
        }
    }

    pub(crate) fn reply(&mut self, to: ConnectionId, id: CallId, response: Response) {
        self.send([to], || ServerMessage::Reply { id, response });
    }

    /// Sends a refusal that answers no call.
    pub(crate) fn refuse(&mut self, to: impl IntoIterator<Item = ConnectionId>, why: Refusal) {
        self.send(to, || ServerMessage::Refused(why));
    }

    pub(crate) fn reached(&mut self, limit: Limit) -> Refusal {
        self.outputs.push(Output::Reached(limit));
        limit.refusal()
    }

    /// Counts one use of `limit`, which allows each address `rate`.
    pub(crate) fn spend(&mut self, peer: Peer, limit: Limit, rate: Rate) -> Result<(), Refusal> {
        let is_allowed = self.quotas.meter(peer, limit, self.now).take(rate, self.now);
        is_allowed.then_some(()).ok_or_else(|| self.reached(limit))
    }

    pub(crate) fn store(&mut self, peer: Peer, owner: Owner, change: Change, waiter: Waiter) {
        if matches!(change, Change::Run(_)) {
            self.quotas.count_run(peer, owner.key, self.now);
        }
        self.write(peer, Write::new(Some(owner), change), waiter);
    }

    pub(crate) fn write(&mut self, peer: Peer, write: Write, waiter: Waiter) {
        self.writes.push(peer, self.room, write, waiter, self.now);
        self.outputs.push(Output::Commit);
    }

    /// Refuses a solo game whose result could not be taken. Once begun, it always is.
    pub(crate) fn admit_game(
        &mut self,
        peer: Peer,
        account: &Account,
        has_table: bool,
    ) -> Result<(), Refusal> {
        let Some(owner) = account.person() else { return Ok(()) };
        self.admit_match(peer)?;
        let verdict =
            if has_table { self.quotas.check_runs(peer, owner.key, self.now) } else { Ok(()) };
        verdict.map_err(|limit| self.reached(limit))
    }

    /// The same for a duel or a party, which is stored whoever plays it.
    pub(crate) fn admit_match(&mut self, peer: Peer) -> Result<(), Refusal> {
        if self.writes.is_full_for(peer) {
            Err(self.reached(Limit::UnstoredResults))
        } else {
            Ok(())
        }
    }

    /// A key is stored with its first result, so it counts as a new player when it takes a seat.
    pub(crate) fn admit_player(&mut self, client: &Client) -> Result<(), Refusal> {
        let Client { peer, account, .. } = client;
        let Some(key) = account.key().filter(|_| account.is_new) else { return Ok(()) };
        self.quotas.admit_new_player(*peer, key, self.now).map_err(|limit| self.reached(limit))
    }
}
