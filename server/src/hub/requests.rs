//! Sign-ins and requests: turning them into errands, and the reports into answers.

use std::time::Duration;

use arcade_protocol::{
    Nickname, NicknameError, PlayerKey, Proof, Refusal, Request, ServerAddress, ServerMessage,
};

use super::{Hub, unknown};
use crate::errand::{Finding, Naming, Read, Report, Task, Write};
use crate::limit::Limit;
use crate::output::ConnectionId;

/// With this many requests waiting for the store, only sign-ins are added, so that players can
/// still take their seats back.
const MAX_PENDING: usize = 4096;

impl Hub {
    pub(super) fn sign_in(
        &mut self,
        id: ConnectionId,
        proof: Option<Proof>,
        nickname: Option<String>,
        bot: bool,
    ) -> Result<(), Refusal> {
        let key = proof.map(|proof| self.check_proof(id, &proof)).transpose()?;
        if let Some(client) = self.clients.get_mut(&id) {
            client.visitor.bot |= bot;
        }
        // A name that this server cannot take makes a guest, which is better than no game.
        let nickname = nickname.and_then(|text| text.parse().ok());
        self.ask_store(id, Task::Read(id, Read::SignIn(key, nickname)))
    }

    fn check_proof(&self, id: ConnectionId, proof: &Proof) -> Result<PlayerKey, Refusal> {
        if !proof.answers(&self.client(id)?.challenge) {
            return Err(Refusal::SignIn("The signature does not answer the challenge.".into()));
        }
        match &self.config.public_url {
            Some(url) if !is_name_of(url, &proof.dialled) => Err(Refusal::SignIn(format!(
                "This server takes sign-ins under its public address only. Connect to {url}."
            ))),
            _ => Ok(proof.key),
        }
    }

    pub(super) fn request(
        &mut self,
        id: ConnectionId,
        request: Request,
        now: Duration,
    ) -> Result<(), Refusal> {
        let (key, peer) = self.client(id).map(|client| (client.visitor.key, client.peer))?;
        match request {
            Request::Table(query) => self.ask_store(id, Task::Read(id, Read::Table(key, query)))?,
            Request::Replay(run) => self.ask_store(id, Task::Read(id, Read::Replay(run)))?,
            Request::Matches => {
                let matches = self.live_matches(now);
                self.out.send(id, ServerMessage::Matches(matches));
            }
            Request::Shelf => {
                key.inspect(|&key| self.shelve_dropped_games(key, now));
                self.write(id, Write::Shelf)?;
            }
            Request::Name { run, nickname } => {
                let refuse = |error: NicknameError| Refusal::Nickname(error.to_string());
                let nickname = nickname.parse::<Nickname>().map_err(refuse)?;
                let may_claim = self.quotas.may_claim_nickname(peer, now);
                self.write(id, Write::Name { run, nickname, may_claim, peer })?;
            }
            Request::SkipName(run) => self.write(id, Write::SkipName(run))?,
            Request::Discard(save) => self.write(id, Write::Discard(save))?,
            _ => return Err(unknown()),
        }
        Ok(())
    }

    /// A player who looks at their shelf has given up on their dropped lines, so the games that
    /// wait for those lines go on the shelf first.
    fn shelve_dropped_games(&mut self, key: PlayerKey, now: Duration) {
        let awaits = |&code: &_| self.rooms.get(code).is_some_and(|room| room.awaits(key));
        let waiting = self.rooms.opened_by(key).filter(awaits);
        for code in waiting.collect::<Vec<_>>() {
            self.in_room(code, now, |room, cx| {
                room.keep_for_later(cx.out);
                room.close(&Refusal::RoomClosed("The player has left.".into()), cx.out);
            });
        }
    }

    pub(super) fn write(&mut self, id: ConnectionId, write: Write) -> Result<(), Refusal> {
        let key = self.client(id)?.visitor.key;
        let key = key.ok_or_else(|| Refusal::Invalid("Sign in with a key first.".into()))?;
        self.ask_store(id, Task::Write(id, key, write))
    }

    fn ask_store(&mut self, id: ConnectionId, task: Task) -> Result<(), Refusal> {
        let is_busy =
            self.pending >= MAX_PENDING && !matches!(task, Task::Read(_, Read::SignIn(..)));
        match self.clients.get_mut(&id) {
            Some(client) if client.pending < self.config.limits.pending_requests && !is_busy => {
                client.pending += 1;
                self.pending += 1;
                self.out.errand(task);
                Ok(())
            }
            _ => Err(self.past(Limit::PendingRequests)),
        }
    }

    /// The clerk has finished an errand.
    pub fn report(&mut self, report: Report, now: Duration) {
        if let Some(id) = report.0.asker() {
            self.pending = self.pending.saturating_sub(1);
            self.clients.entry(id).and_modify(|c| c.pending = c.pending.saturating_sub(1));
        }
        match report.0 {
            Finding::Answer(id, message) | Finding::News(id, message) => self.out.send(id, message),
            Finding::SignedIn { id, key, name, is_new } => {
                if let Some(client) = self.clients.get_mut(&id) {
                    (client.visitor.key, client.visitor.name, client.is_new) = (key, name, is_new);
                    self.out.send(id, ServerMessage::SignedIn);
                }
            }
            Finding::Named(id, peer, Naming::Placed { placing, claimed }) => {
                if claimed {
                    self.quotas.claimed_nickname(peer, now);
                }
                self.out.send(id, ServerMessage::Placed(placing));
            }
            Finding::Named(id, _, Naming::Unclaimed) => {
                self.out.refuse(id, self.past(Limit::NewNicknames));
            }
            Finding::Next(id, task) if self.clients.contains_key(&id) => self.out.errand(*task),
            Finding::Next(..) => self.pending = self.pending.saturating_sub(1),
            Finding::Loaded(id, game) => self.resume(id, *game, now),
            Finding::Saved(code, result) => {
                self.in_room(code, now, |room, cx| room.saved(result, cx));
            }
        }
    }
}

/// Whether a client that dialled `dialled` meant the server at `url`. A loopback name is safe too:
/// no other host can make a client dial it.
fn is_name_of(url: &ServerAddress, dialled: &str) -> bool {
    url.ports().into_iter().any(|port| url.authority(port) == dialled)
        || dialled.parse::<ServerAddress>().is_ok_and(|address| address.is_loopback())
}
