//! Opening rooms and letting clients into them.

use std::time::Duration;

use arcade_games::{Seat, Setup};
use arcade_protocol::{Entry, Recording, Refusal, RoomCode, Token};

use super::{Hub, unknown};
use crate::errand::{Deposit, Unfinished, Write};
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
            Entry::Join(code) => self.join(id, code, now),
            Entry::Watch(code) => self.watch(id, code, now),
            Entry::Rejoin { code, token } => self.rejoin(id, code, token, now),
            Entry::Load(save) => self.write(id, Write::Load(save)),
            _ => Err(unknown()),
        }
    }

    /// Opens a room for a game that the store has loaded, or puts the game back.
    pub(super) fn resume(&mut self, id: ConnectionId, game: Unfinished, now: Duration) {
        self.leave_room(id, now);
        match self.check_new_room(id, game.recording.replay().setup()) {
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

    fn check_new_room(&self, id: ConnectionId, setup: &Setup) -> Result<(), Refusal> {
        self.client(id)?.check_rules(setup)?;
        if self.rooms.len() >= self.config.limits.rooms {
            return Err(Refusal::Limit("The server has no free room. Try again later.".into()));
        }
        Ok(())
    }

    fn start(
        &mut self,
        id: ConnectionId,
        kind: Kind,
        setup: Setup,
        now: Duration,
    ) -> Result<(), Refusal> {
        self.check_new_room(id, &setup)?;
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
        self.rooms.insert(code, Room::new(code, kind, game, practice));
        self.admit(id, code, now, Room::seat);
    }

    fn join(&mut self, id: ConnectionId, code: RoomCode, now: Duration) -> Result<(), Refusal> {
        if !self.playable_room(id, code)?.has_free_seat() {
            return Err(Refusal::RoomFull(code));
        }
        self.admit(id, code, now, Room::seat);
        Ok(())
    }

    fn watch(&mut self, id: ConnectionId, code: RoomCode, now: Duration) -> Result<(), Refusal> {
        if self.playable_room(id, code)?.spectators() >= self.config.limits.spectators {
            return Err(Refusal::Limit(format!("Room {code} has no place for more spectators.")));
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
        // A wrong token gets the same answer as a wrong code, so that it tells nothing.
        if !self.playable_room(id, code)?.is_kept_for(token) {
            return Err(Refusal::UnknownRoom(code));
        }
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
