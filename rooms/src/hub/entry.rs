//! The ways into a room, and the limits on each.

use arcade_games::Setup;
use arcade_protocol::v2::Response;
use arcade_protocol::{Entry, Recording, Refusal, RoomCode, Token};

use super::directory::Directory;
use crate::context::Context;
use crate::room::{Lineage, Room, invalid, removed};
use crate::{Client, Limit, LoadedGame};

/// One client on its way into a room.
pub(super) struct Admission<'a> {
    pub(super) client: &'a Client,
    pub(super) rooms: &'a mut Directory,
    pub(super) cx: &'a mut Context,
}

/// The room that a client is now in, and what it is told of it.
type Admitted = Result<(RoomCode, Response), Refusal>;

impl Admission<'_> {
    pub(super) fn enter(mut self, entry: Entry) -> Admitted {
        match entry {
            Entry::Start(setup) => self.start(setup),
            Entry::Host(setup) => self.host(setup, false),
            Entry::Quick(setup) => {
                // Somebody who is waiting comes before a room of one's own that has not started.
                let own = self.own_quick_match(&setup);
                let has_started = |room: &Room| !room.has_free_seat() || !room.is_waiting();
                let started = own.filter(|&code| self.rooms.get(code).is_some_and(has_started));
                match started.or(self.rooms.quick_match(&setup)).or(own) {
                    Some(code) => self.join(code),
                    None => self.host(setup, true),
                }
            }
            Entry::Join(code) => self.guess(code).and_then(|()| self.join(code)),
            Entry::Watch(code) => self.guess(code).and_then(|()| self.watch(code)),
            Entry::Rejoin { code, token } => self.rejoin(code, token),
            _ => invalid("This server does not know that way into a room."),
        }
    }

    pub(super) fn resume(mut self, game: LoadedGame) -> Admitted {
        self.check_new_room(game.recording.replay().setup())?;
        let lineage = Lineage {
            token: game.copy.unwrap_or_else(|| self.cx.entropy.token()),
            is_practice: !game.ranked,
            stored_for: game.copy.and(self.client.account.owner.clone()),
        };
        self.open_solo(game.recording, lineage)
    }

    fn start(&mut self, setup: Setup) -> Admitted {
        let recording = self.new_recording(setup)?;
        if recording.replay().spec().has_lobby {
            return invalid("That game has a lobby, so it is opened with `host` or `quick`.");
        }
        let has_table = recording.replay().spec().board.is_some();
        self.cx.admit_game(self.client.peer, &self.client.account, has_table)?;
        let lineage = Lineage::new(self.cx);
        self.open_solo(recording, lineage)
    }

    fn open_solo(&mut self, recording: Recording, lineage: Lineage) -> Admitted {
        let code = self.new_code(&recording);
        let room = Room::solo(code, recording, lineage, self.client, self.cx);
        self.rooms.insert(code, room, self.client.peer);
        self.admit_player(code, |_, _, _| {})
    }

    fn host(&mut self, setup: Setup, is_public: bool) -> Admitted {
        let recording = self.new_recording(setup)?;
        if recording.replay().spec().seats < 2 {
            return invalid("That game has no second seat.");
        }
        let code = self.new_code(&recording);
        self.rooms.insert(code, Room::real_time(code, recording, is_public), self.client.peer);
        self.admit_player(code, Room::seat)
    }

    /// A quick match of `setup` that has not ended, and keeps a seat for this player.
    fn own_quick_match(&self, setup: &Setup) -> Option<RoomCode> {
        let is_own = |room: &Room| {
            let is_live = room.is_public() && !room.has_ended() && room.setup() == setup;
            is_live && room.seat_kept_for(self.client).is_some()
        };
        let mut rooms = self.rooms.of_player(self.client.account.key()?);
        rooms.find(|(_, room)| is_own(room)).map(|(code, _)| code)
    }

    fn join(&mut self, code: RoomCode) -> Admitted {
        let room = self.playable_room(code)?;
        // A player whose program crashed has lost the seat's token, but not their key.
        if let Some(token) = room.seat_kept_for(self.client).filter(|_| !room.is_solo()) {
            return self.rejoin(code, token);
        }
        if self.client.account.key().is_some_and(|key| room.has_removed(key)) {
            return Err(removed());
        }
        if !room.has_free_seat() {
            return Err(Refusal::RoomFull(code));
        }
        self.cx.admit_player(self.client)?;
        self.admit_player(code, Room::seat)
    }

    fn watch(&mut self, code: RoomCode) -> Admitted {
        if self.playable_room(code)?.spectators() >= self.cx.config.spectators {
            return Err(self.cx.reached(Limit::Spectators));
        }
        self.admit(code, |room, client, _| room.watch(client))
    }

    fn rejoin(&mut self, code: RoomCode, token: Token) -> Admitted {
        // A wrong token gets the same answer as a wrong code. So it tells nothing, and need not
        // count as a guess.
        if !self.rooms.get(code).is_some_and(|room| room.is_kept_for(token)) {
            return Err(Refusal::UnknownRoom(code));
        }
        self.playable_room(code)?;
        self.admit(code, |room, client, cx| room.rejoin(token, client, cx))
    }

    fn admit_player(
        &mut self,
        code: RoomCode,
        let_in: impl FnOnce(&mut Room, &Client, &mut Context),
    ) -> Admitted {
        if let Some(key) = self.client.account.key() {
            self.rooms.add_player(code, key);
        }
        self.admit(code, let_in)
    }

    fn admit(
        &mut self,
        code: RoomCode,
        let_in: impl FnOnce(&mut Room, &Client, &mut Context),
    ) -> Admitted {
        let welcome = self.rooms.update(code, self.cx, |room, cx| {
            let_in(room, self.client, cx);
            room.welcome(self.client.id, cx)
        });
        Ok((code, welcome.ok_or(Refusal::UnknownRoom(code))?))
    }

    fn playable_room(&self, code: RoomCode) -> Result<&Room, Refusal> {
        let room = self.rooms.get(code).ok_or(Refusal::UnknownRoom(code))?;
        self.client.check_rules(room.setup())?;
        Ok(room)
    }

    /// Counts a wrong code against the client's address. Past the limit a right one is refused too,
    /// or guessing would still work, unless it is in the public list anyway.
    fn guess(&mut self, code: RoomCode) -> Result<(), Refusal> {
        let (peer, now, room) = (self.client.peer, self.cx.now, self.rooms.get(code));
        if !self.cx.quotas.may_guess(peer, now) && room.and_then(|r| r.listing(now)).is_none() {
            return Err(self.cx.reached(Limit::Guesses));
        }
        if room.is_none() {
            self.cx.quotas.count_wrong_guess(peer, now);
        }
        Ok(())
    }

    fn check_new_room(&mut self, setup: &Setup) -> Result<(), Refusal> {
        let peer = self.client.peer;
        self.client.check_rules(setup)?;
        if self.rooms.len() >= self.cx.config.rooms {
            return Err(self.cx.reached(Limit::Rooms));
        }
        self.cx.admit_player(self.client)?;
        if self.rooms.count_opened_from(peer) >= self.cx.config.rooms_per_address {
            return Err(self.cx.reached(Limit::AddressRooms));
        }
        self.cx.quotas.open_room(peer, self.cx.now).map_err(|limit| self.cx.reached(limit))
    }

    fn new_recording(&mut self, setup: Setup) -> Result<Recording, Refusal> {
        self.check_new_room(&setup)?;
        let recording = Recording::start(setup, self.cx.entropy.draw())
            .map_err(|error| Refusal::Invalid(error.to_string()))?;
        if recording.replay().spec().demo && !self.cx.config.demos {
            return invalid("Auto play runs on your own computer only.");
        }
        Ok(recording)
    }

    fn new_code(&mut self, recording: &Recording) -> RoomCode {
        let code = loop {
            let code = RoomCode::draw(&mut self.cx.entropy);
            if self.rooms.get(code).is_none() {
                break code;
            }
        };
        tracing::debug!(%code, game = recording.replay().setup().rules().0, "room opened");
        code
    }
}
