//! Opening rooms and letting clients into them.

use std::time::Duration;

use arcade_games::{Seat, Setup};
use arcade_protocol::{Entry, Recording, Refusal, RoomCode, Token};

use super::rooms::Opener;
use super::{Hub, unknown};
use crate::errand::{Deposit, Unfinished, Write};
use crate::limit::Limit;
use crate::output::ConnectionId;
use crate::room::{Context, Kind, Line, Room, Visitor};

impl Hub {
    pub(super) fn enter(
        &mut self,
        id: ConnectionId,
        entry: Entry,
        now: Duration,
    ) -> Result<(), Refusal> {
        self.leave_room(id, now);
        match entry {
            Entry::Start(setup) => self.start(id, Kind::Solo, setup, now),
            Entry::Host(setup) => self.start(id, Kind::Hosted, setup, now),
            Entry::Quick(setup) => match self.rooms.offering_quick(&setup) {
                Some(code) => self.join(id, code, now),
                None => self.start(id, Kind::Quick, setup, now),
            },
            Entry::Join(code) => self.guess(id, code, now).and_then(|()| self.join(id, code, now)),
            Entry::Watch(code) => {
                self.guess(id, code, now).and_then(|()| self.watch(id, code, now))
            }
            Entry::Rejoin { code, token } => self.rejoin(id, code, token, now),
            Entry::Load(save) => self.write(id, Write::Load(save)),
            _ => Err(unknown()),
        }
    }

    /// Opens a room for a game that the store has loaded, or puts the game back.
    pub(super) fn resume(&mut self, id: ConnectionId, game: Unfinished, now: Duration) {
        self.leave_room(id, now);
        match self.check_new_room(id, game.recording.replay().setup(), now) {
            Ok(()) => self.open(id, Kind::Solo, game.recording, !game.ranked, now),
            Err(refusal) => {
                self.out.errand(Deposit::CutOff(game));
                self.out.refuse(id, refusal);
            }
        }
    }

    fn leave_room(&mut self, id: ConnectionId, now: Duration) {
        self.in_room_of(id, now, |room, cx| room.leave(id, true, cx));
    }

    /// Counts a wrong code against the client's address. Past the limit a right one is refused too,
    /// or guessing would still work, unless it is in the public list anyway.
    fn guess(&mut self, id: ConnectionId, code: RoomCode, now: Duration) -> Result<(), Refusal> {
        let (peer, room) = (self.client(id)?.peer, self.rooms.get(code));
        if !self.quotas.may_guess(peer, now) && room.and_then(|room| room.listing(now)).is_none() {
            return Err(self.past(Limit::Guesses));
        }
        if room.is_none() {
            self.quotas.guessed_wrong(peer, now);
        }
        Ok(())
    }

    /// A key is stored with its first result, so it counts as a new player when it takes a seat.
    fn check_player(&mut self, id: ConnectionId, now: Duration) -> Result<(), Refusal> {
        let client = self.client(id)?;
        let Some((peer, key)) = client.peer.zip(client.visitor.key).filter(|_| client.is_new)
        else {
            return Ok(());
        };
        self.quotas.admit_new_player(peer, key, now).map_err(|limit| self.past(limit))
    }

    fn check_new_room(
        &mut self,
        id: ConnectionId,
        setup: &Setup,
        now: Duration,
    ) -> Result<(), Refusal> {
        self.client(id)?.check_rules(setup)?;
        if self.rooms.len() >= self.config.limits.rooms {
            return Err(self.past(Limit::Rooms));
        }
        self.check_player(id, now)?;
        let Some(peer) = self.client(id)?.peer else { return Ok(()) };
        if self.rooms.count_opened_from(peer) >= self.config.limits.rooms_per_address {
            return Err(self.past(Limit::AddressRooms));
        }
        self.quotas.open_room(peer, now).map_err(|limit| self.past(limit))
    }

    fn start(
        &mut self,
        id: ConnectionId,
        kind: Kind,
        setup: Setup,
        now: Duration,
    ) -> Result<(), Refusal> {
        self.check_new_room(id, &setup, now)?;
        let recording = Recording::start(setup, self.entropy.draw())
            .map_err(|error| Refusal::Invalid(error.to_string()))?;
        let terms = recording.replay().terms();
        if kind != Kind::Solo && terms.seats != Seat::ALL {
            return Err(Refusal::Invalid("That game has no second seat.".into()));
        }
        if terms.demo && !self.config.demos {
            return Err(Refusal::Invalid("Auto play runs on your own computer only.".into()));
        }
        self.open(id, kind, recording, false, now);
        Ok(())
    }

    fn open(
        &mut self,
        id: ConnectionId,
        kind: Kind,
        game: Recording,
        practice: bool,
        now: Duration,
    ) {
        let code = loop {
            let code = RoomCode::draw(&mut self.entropy);
            if self.rooms.get(code).is_none() {
                break code;
            }
        };
        tracing::debug!(%code, ?kind, game = game.replay().setup().rules().0, "room opened");
        let opener = (self.client(id).ok()).map_or_else(Opener::default, |client| Opener {
            key: client.visitor.key,
            peer: client.peer,
        });
        self.rooms.insert(code, kind, Room::new(code, kind, game, practice), opener);
        self.admit(id, code, now, Room::seat);
    }

    fn join(&mut self, id: ConnectionId, code: RoomCode, now: Duration) -> Result<(), Refusal> {
        if !self.playable_room(id, code)?.has_free_seat() {
            return Err(Refusal::RoomFull(code));
        }
        self.check_player(id, now)?;
        self.admit(id, code, now, Room::seat);
        Ok(())
    }

    fn watch(&mut self, id: ConnectionId, code: RoomCode, now: Duration) -> Result<(), Refusal> {
        if self.playable_room(id, code)?.spectators() >= self.config.limits.spectators {
            return Err(self.past(Limit::Spectators));
        }
        self.admit(id, code, now, |room, _, line, cx| room.admit_spectator(line, cx));
        Ok(())
    }

    fn rejoin(
        &mut self,
        id: ConnectionId,
        code: RoomCode,
        token: Token,
        now: Duration,
    ) -> Result<(), Refusal> {
        // A wrong token gets the same answer as a wrong code. So it tells nothing, and need not
        // count as a guess.
        if !self.rooms.get(code).is_some_and(|room| room.is_kept_for(token)) {
            return Err(Refusal::UnknownRoom(code));
        }
        self.playable_room(id, code)?;
        self.admit(id, code, now, |room, _, line, cx| room.rejoin(token, line, cx));
        Ok(())
    }

    fn playable_room(&self, id: ConnectionId, code: RoomCode) -> Result<&Room, Refusal> {
        let room = self.rooms.get(code).ok_or(Refusal::UnknownRoom(code))?;
        self.client(id)?.check_rules(room.setup())?;
        Ok(room)
    }

    fn admit(
        &mut self,
        id: ConnectionId,
        code: RoomCode,
        now: Duration,
        act: impl FnOnce(&mut Room, Visitor, Line, &mut Context),
    ) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        client.room = Some(code);
        let (visitor, line) = (client.visitor.clone(), client.line);
        self.in_room(code, now, |room, cx| act(room, visitor, line, cx));
    }
}
