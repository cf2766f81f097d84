//! One client's connection to the engine, whatever carries its frames.
//!
//! Inputs and what acts on a room go to the hub at once. Calls that need the store wait in the
//! connection's own queue and are served one at a time, so they end when the connection does.

mod games;
mod names;
mod requests;
mod seal;
mod sign_in;
mod tournaments;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use arcade_protocol::{
    Call, CallId, Challenge, ClientMessage, Command, Encoding, Entry, Hello, LobbyCall, Refusal,
    Request, Response, RoomCode, ServerMessage,
};
use arcade_rooms::{Account, Client, ConnectionId, Limit, Meter, Owner, Peer, Rate};
use tokio::sync::Notify;

use self::seal::Sealed;
pub(crate) use self::seal::new_challenge;
use crate::cluster::{Route, Sought};
use crate::engine::Engine;
use crate::lock;
use crate::runtime::Sink;
use crate::store::{Reader, StoreError, Writer};

/// The seconds' worth of calls that a connection may make at once.
const CALL_BURST_SECONDS: u32 = 5;

/// What is known of a connection once it has shaken hands.
pub(crate) struct Handshake {
    pub(crate) id: ConnectionId,
    pub(crate) peer: Peer,
    /// The server's end of it.
    pub(crate) local: SocketAddr,
    pub(crate) challenge: Challenge,
}

/// Dropping it disconnects the client.
pub(crate) struct Connection {
    engine: Arc<Engine>,
    handshake: Handshake,
    pub(crate) encoding: Encoding,
    /// See [`Hello::teams`].
    reads_teams: bool,
    state: Mutex<State>,
    queued: Notify,
}

struct State {
    sealed: Option<Box<Sealed>>,
    /// The player who has signed in, or why there is none.
    owner: Result<Owner, Refusal>,
    calls: Meter,
    /// A call stays at the front until it has been served.
    queue: VecDeque<(CallId, Call)>,
}

impl Connection {
    /// `None` once the server has shut down.
    pub(crate) fn open(
        engine: Arc<Engine>,
        handshake: Handshake,
        hello: &Hello,
        sink: Arc<dyn Sink>,
    ) -> Option<Self> {
        let (Handshake { id, peer, .. }, encoding) = (&handshake, hello.encoding);
        let has_rules = hello.encoding == Encoding::Bincode;
        let account = Arc::new(Account { bot: !has_rules, ..Account::default() });
        let (missing_rules, one_seat) = (hello.missing_rules().into(), hello.one_seat);
        let client = Client { id: *id, peer: *peer, has_rules, missing_rules, one_seat, account };
        let (owner, calls, queue) = (Err(sign_in::no_key()), Meter::default(), VecDeque::new());
        let state = Mutex::new(State { sealed: None, owner, calls, queue });
        let nodes = engine.cluster.nodes().map(ServerMessage::Nodes);
        let is_open = engine.runtime.connect(client, encoding, sink, nodes);
        let (reads_teams, queued) = (hello.teams, Notify::new());
        is_open.then(|| Self { engine, handshake, encoding, reads_teams, state, queued })
    }

    /// Acts on a message from [`Self::decode`], or queues it.
    pub(crate) fn receive(&self, message: ClientMessage) {
        let (engine, id) = (&self.engine, self.handshake.id);
        match message {
            ClientMessage::Inputs(inputs) => engine.with_hub(|hub| hub.take_inputs(id, inputs)),
            ClientMessage::Shown(shown) => engine.with_hub(|hub| hub.take_shown(id, shown)),
            ClientMessage::Probe(probe) => engine.with_hub(|hub| hub.probe(id, probe)),
            ClientMessage::Call { id: call_id, call } => {
                if let Err(limit) = self.call(call_id, call) {
                    self.reply(call_id, Response::Refused(engine.metrics.reached(limit).refusal()));
                }
            }
            ClientMessage::Sealed(_) => {}
        }
    }

    fn call(&self, call_id: CallId, call: Call) -> Result<(), Limit> {
        let (engine, id) = (&self.engine, self.handshake.id);
        self.count(&call)?;
        let is_entering = |(_, call): &(_, Call)| takes_a_seat(call) || room_of(call).is_some();
        match call {
            Call::SignIn { .. }
            | Call::Seal(_)
            | Call::Request(_)
            | Call::Lobby(LobbyCall::Name { .. }) => self.enqueue(call_id, call)?,
            // What follows an entry is meant for that room, so it must not overtake it.
            _ if lock(&self.state).queue.iter().any(is_entering) => self.enqueue(call_id, call)?,
            Call::Enter(Entry::Load(_) | Entry::Daily(_) | Entry::DailyOf { .. }) => {
                self.enqueue(call_id, call)?;
                engine.with_hub(|hub| hub.leave(id, true));
            }
            _ if self.must_prepare(&call) => self.enqueue(call_id, call)?,
            _ => self.pass_to_hub(call_id, call),
        }
        Ok(())
    }

    /// Whether an entry must first wait for its room to be restored or found, or claim a nickname.
    fn must_prepare(&self, call: &Call) -> bool {
        let may_be_absent =
            || !self.engine.runtime.pending.is_empty() || self.engine.cluster.node.is_some();
        (room_of(call).is_some() && may_be_absent())
            || (takes_a_seat(call) && self.named_account().is_some())
    }

    fn pass_to_hub(&self, call_id: CallId, call: Call) {
        let id = self.handshake.id;
        self.engine.with_hub(|hub| match call {
            Call::Command(command) => hub.command(id, call_id, command),
            Call::Enter(entry) => hub.enter(id, call_id, entry),
            Call::Lobby(call) => {
                let response = hub.lobby(id, call, None);
                hub.reply(id, call_id, response.into());
            }
            Call::SignIn { .. } | Call::Seal(_) | Call::Request(_) => {}
        });
    }

    /// Counts `call` against the connection's rate of calls.
    fn count(&self, call: &Call) -> Result<(), Limit> {
        // These cost next to nothing, and a client does not expect them to fail.
        let is_free =
            matches!(call, Call::Command(Command::Leave | Command::Suspend | Command::Pace(_)));
        let rate =
            Rate::per_second(self.engine.config.limits.requests_per_second, CALL_BURST_SECONDS);
        let is_allowed = is_free || lock(&self.state).calls.take(rate, self.engine.clock.now());
        let is_next_match = matches!(
            call,
            Call::Command(Command::Restart) | Call::Lobby(LobbyCall::Ready(_) | LobbyCall::Start)
        );
        (is_allowed || (is_next_match && self.is_in_lockstep()))
            .then_some(())
            .ok_or(Limit::RequestRate)
    }

    /// Whether the client plays as fast as it can, so that its turns at the thread are its only limit.
    pub(crate) fn is_in_lockstep(&self) -> bool {
        self.engine.with_hub(|hub| hub.is_in_lockstep(self.handshake.id))
    }

    fn enqueue(&self, id: CallId, call: Call) -> Result<(), Limit> {
        let queue = &mut lock(&self.state).queue;
        if queue.len() >= self.engine.config.limits.pending_requests as usize {
            return Err(Limit::PendingRequests);
        }
        queue.push_back((id, call));
        self.queued.notify_one();
        Ok(())
    }

    pub(crate) fn has_queued(&self) -> bool {
        !lock(&self.state).queue.is_empty()
    }

    /// Waits until [`Self::serve_next`] has a call.
    pub(crate) async fn queued(&self) {
        while !self.has_queued() {
            self.queued.notified().await;
        }
    }

    /// Serves the oldest queued call.
    pub(crate) async fn serve_next(&self) {
        let Some((id, call)) = lock(&self.state).queue.front().cloned() else { return };
        let respond = async {
            Ok(match self.redirect(&call).await {
                Ok(None) => self.serve(id, call).await,
                redirected => redirected,
            })
        };
        let response =
            self.engine.store.with_timeout(respond).await.unwrap_or_else(|error| Err(error.into()));
        let mut state = lock(&self.state);
        state.queue.pop_front();
        state.queue.shrink_to_fit();
        drop(state);
        if let Some(response) = response.transpose() {
            self.reply(id, response.into());
        }
    }

    /// The answer to a call that is for another node.
    async fn redirect(&self, call: &Call) -> Result<Option<Response>, Refusal> {
        let (code, solo_room) = (room_of(call), self.key().ok().map(Sought::SoloRoom));
        let sought = match call {
            &Call::Enter(Entry::Rejoin { code, token }) => Some(Sought::Room(code, Some(token))),
            Call::Enter(Entry::Load(_) | Entry::Daily(_) | Entry::DailyOf { .. })
            | Call::Request(Request::Shelf) => solo_room,
            _ => code.map(|code| Sought::Room(code, None)),
        };
        let Some(sought) = sought else { return Ok(None) };
        match self.engine.cluster.route(self.peer(), sought).await? {
            Route::Elsewhere(node) => Ok(Some(Response::Elsewhere { node, code })),
            Route::Split if *call != Call::Request(Request::Shelf) => Err(Refusal::Invalid(
                "You have games open in other windows. Finish or save one first.".into(),
            )),
            Route::Here | Route::Split => Ok(None),
        }
    }

    /// `None` if the hub replies.
    async fn serve(&self, id: CallId, call: Call) -> Result<Option<Response>, Refusal> {
        match call {
            Call::SignIn { proof, nickname, bot } => {
                self.sign_in(proof, nickname, bot).await.map(Some)
            }
            Call::Seal(share) => self.seal(id, share).await.map(|()| None),
            Call::Request(request) => self.request(request).await.map(Some),
            Call::Enter(Entry::Load(save)) => self.load(id, save).await.map(|()| None),
            Call::Lobby(LobbyCall::Name { seat, nickname }) => {
                self.name_seat(seat, &nickname).await.map(Some)
            }
            Call::Enter(Entry::Daily(setup)) => {
                self.begin_daily(id, setup, None).await.map(|()| None)
            }
            Call::Enter(Entry::DailyOf { setup, day }) => {
                self.begin_daily(id, setup, Some(day)).await.map(|()| None)
            }
            Call::Enter(_) | Call::Command(_) | Call::Lobby(_) => {
                let is_closed = |&code: &RoomCode| !self.engine.with_hub(|hub| hub.has_room(code));
                if let Some(code) = room_of(&call).filter(is_closed) {
                    self.engine.runtime.pending.wait_for(|pending, _| pending == code).await;
                }
                if takes_a_seat(&call) {
                    self.claim_own_name().await;
                }
                self.pass_to_hub(id, call);
                Ok(None)
            }
        }
    }

    /// Disconnects the client, and drops its queued calls, but for those that change what is
    /// stored: a player who has entered a nickname need not wait for the answer.
    pub(crate) async fn close(&self) {
        self.engine.runtime.disconnect(self.handshake.id);
        lock(&self.state).queue.retain(|(_, call)| {
            matches!(
                call,
                Call::Request(Request::Name { .. } | Request::SkipName(_) | Request::Discard(_))
            )
        });
        while self.has_queued() {
            self.serve_next().await;
        }
    }

    async fn reader(&self) -> Reader {
        self.engine.store.reader(self.peer()).await
    }

    async fn writer(&self) -> Result<Writer, StoreError> {
        self.engine.committer.writer(self.peer()).await
    }

    fn peer(&self) -> Peer {
        self.handshake.peer
    }

    fn warn(&self, why: String) {
        self.engine.with_hub(|hub| hub.tell(self.handshake.id, ServerMessage::Warning(why)));
    }

    fn reply(&self, id: CallId, response: Response) {
        self.engine.with_hub(|hub| hub.reply(self.handshake.id, id, response));
    }
}

/// The room that `call` asks for by its code.
fn room_of(call: &Call) -> Option<RoomCode> {
    match *call {
        Call::Enter(Entry::Join(code) | Entry::Watch(code) | Entry::Rejoin { code, .. }) => {
            Some(code)
        }
        _ => None,
    }
}

/// Whether `call` leads into a duel or a party.
fn takes_a_seat(call: &Call) -> bool {
    matches!(
        call,
        Call::Enter(
            Entry::Host(_)
                | Entry::Quick(_)
                | Entry::QuickOrBot(_)
                | Entry::Join(_)
                | Entry::Lockstep { .. }
        )
    )
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.engine.runtime.disconnect(self.handshake.id);
    }
}
