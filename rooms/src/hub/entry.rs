//! The ways into a room, and the limits on each.

use arcade_games::{RoomKind, Setup};
use arcade_protocol::{Entry, Recording, Refusal, Response, RoomCode, Secret, Token, codec};

use crate::context::Context;
use crate::directory::Directory;
use crate::matchmaking::Seeker;
use crate::room::{CourseSource, GameOrigin, Room, Visibility, invalid, removed};
use crate::{Client, Limit, LoadedGame};

/// One client on its way into a room.
pub(super) struct Admission<'a> {
    pub(super) client: &'a Client,
    pub(super) rooms: &'a mut Directory,
    pub(super) cx: &'a mut Context,
}

/// The room that a client is now in, and what it is told of it.
pub(super) type Admitted = Result<(RoomCode, Response), Refusal>;

impl Admission<'_> {
    pub(super) fn enter(&mut self, entry: Entry) -> Admitted {
        match entry {
            Entry::Start(setup) => self.start(setup),
            Entry::Race { setup, course } => self.race(setup, Secret(course)),
            Entry::Host(setup) => self.host(setup, Visibility::Unlisted),
            Entry::Lockstep { setup, seed } => self.host_lockstep(setup, seed),
            // A party. Duels have a queue.
            Entry::Quick(setup) | Entry::QuickOrBot(setup) => {
                let open = self.rooms.open_to_strangers(codec::encode_value(&setup)).next();
                match open.map(Room::code).or(self.rooms.kept_quick_match(self.client, &setup)) {
                    Some(code) => self.join(code),
                    None => self.host(setup, Visibility::Public),
                }
            }
            Entry::Join(code) => self.guess(code).and_then(|()| self.join(code)),
            Entry::Watch(code) => self.guess(code).and_then(|()| self.watch(code)),
            Entry::Rejoin { code, token } => self.rejoin(code, token),
            Entry::Load(_) | Entry::Daily(_) | Entry::DailyOf { .. } => {
                invalid("That needs a server with a database.")
            }
        }
    }

    pub(super) fn resume(&mut self, game: LoadedGame) -> Admitted {
        self.check_new_room(game.recording.replay().setup())?;
        let daily = |window| CourseSource::daily(window, self.cx.now);
        let origin = GameOrigin {
            token: game.copy.unwrap_or_else(|| self.cx.entropy.token()),
            is_practice: !game.ranked,
            stored_for: game.copy.and(self.client.account.owner.clone()),
            course: game.daily.map_or(CourseSource::Random, daily),
        };
        self.open_solo(game.recording, origin)
    }

    fn start(&mut self, setup: Setup) -> Admitted {
        let recording = self.new_game(setup, None)?;
        if recording.replay().spec().has_lobby() {
            return invalid("That game has a lobby, so it is opened with `host` or `quick`.");
        }
        let has_table = recording.replay().spec().board.is_some();
        self.cx.admit_game(self.client.peer, &self.client.account, has_table)?;
        let origin = GameOrigin::new(CourseSource::Random, self.cx);
        self.open_solo(recording, origin)
    }

    fn race(&mut self, setup: Setup, course: Secret) -> Admitted {
        let recording = self.new_game(setup, Some(course))?;
        if !recording.replay().spec().has_course {
            return invalid("That game has no course to race on.");
        }
        let origin = GameOrigin::new(CourseSource::Race, self.cx);
        self.open_solo(recording, origin)
    }

    fn open_solo(&mut self, recording: Recording, origin: GameOrigin) -> Admitted {
        let code = self.rooms.new_code(self.cx);
        let room = Room::solo(code, recording, origin, self.client, self.cx);
        self.rooms.insert(room, self.client.peer);
        self.seat(code)
    }

    fn host(&mut self, setup: Setup, mut visibility: Visibility) -> Admitted {
        self.cx.admit_match(self.client.peer)?;
        let first = match &mut visibility {
            Visibility::Lockstep(seeds) => Some(seeds.draw()),
            _ => None,
        };
        let recording = self.new_game(setup, first)?;
        if recording.replay().spec().room == RoomKind::Solo {
            return invalid("That game has no second seat.");
        }
        let code = self.rooms.new_code(self.cx);
        self.rooms.insert(Room::real_time(code, recording, visibility), self.client.peer);
        self.seat(code)
    }

    fn host_lockstep(&mut self, setup: Setup, seed: u64) -> Admitted {
        if !self.cx.config.lockstep {
            return invalid("This server has lockstep off. Its host can allow it with --lockstep.");
        }
        self.check_is_bot()?;
        self.host(setup, Visibility::Lockstep(Secret::of_seed(seed)))
    }

    fn check_is_bot(&self) -> Result<(), Refusal> {
        if self.client.account.bot {
            Ok(())
        } else {
            invalid("A room in lockstep is only for the bots that play in it.")
        }
    }

    /// Waits in a room for a quick duel. One that keeps a seat for the player will do.
    pub(super) fn wait(&mut self, setup: Setup, seeker: Seeker) -> Admitted {
        match self.rooms.kept_quick_match(self.client, &setup) {
            Some(code) => self.join(code),
            None => self.host(setup, Visibility::Seeking(seeker)),
        }
    }

    pub(super) fn join(&mut self, code: RoomCode) -> Admitted {
        let room = self.playable_room(code)?;
        // A second tab, or a program that has crashed, has the key but not the seat's token.
        if let Some(token) = room.seat_kept_for(self.client).filter(|_| !room.is_solo()) {
            return self.admit(code, |room, client, cx| room.take_over(token, client, cx));
        }
        if self.client.account.key().is_some_and(|key| room.has_removed(key)) {
            return Err(removed());
        }
        if !room.has_free_seat() {
            return Err(room.refuse_newcomer());
        }
        if room.is_lockstep() {
            self.check_is_bot()?;
        }
        self.cx.admit_match(self.client.peer)?;
        self.cx.admit_player(self.client)?;
        self.seat(code)
    }

    fn watch(&mut self, code: RoomCode) -> Admitted {
        let room = self.playable_room(code)?;
        if room.is_lockstep() {
            return invalid("A room in lockstep runs too fast to be watched.");
        }
        if !room.admits_spectators() {
            return Err(Refusal::UnknownRoom(code));
        }
        if room.spectators() >= self.cx.config.spectators {
            return Err(self.cx.reached(Limit::Spectators));
        }
        self.admit(code, |room, client, _| room.watch(client))
    }

    fn rejoin(&mut self, code: RoomCode, token: Token) -> Admitted {
        // A token that was never a seat's gets the same answer as a wrong code. So it tells nothing,
        // and need not count as a guess.
        let room = self.rooms.get(code).ok_or(Refusal::UnknownRoom(code))?;
        if !room.has_seat_token(token) {
            return Err(room.refuse_retired(token).unwrap_or(Refusal::UnknownRoom(code)));
        }
        if self.playable_room(code)?.is_on_newer_connection(token, self.client.id) {
            return Err(Refusal::RoomClosed("Your seat is in use on a newer connection.".into()));
        }
        self.admit(code, |room, client, cx| room.rejoin(token, client, cx))
    }

    /// Tells a client of the room that it is in already.
    pub(super) fn stay(&mut self, code: RoomCode) -> Admitted {
        self.admit(code, |_, _, _| {})
    }

    fn seat(&mut self, code: RoomCode) -> Admitted {
        if let Some(key) = self.client.account.key() {
            self.rooms.add_player(code, key);
        }
        self.admit(code, Room::seat)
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
    /// or guessing would still work, unless the public list or a bracket shows it anyway.
    fn guess(&mut self, code: RoomCode) -> Result<(), Refusal> {
        let (peer, now, room) = (self.client.peer, self.cx.now, self.rooms.get(code));
        let is_shown = |room: &Room| room.is_tournament() || room.live_entry(now).is_some();
        if !self.cx.quotas.may_guess(peer, now) && !room.is_some_and(is_shown) {
            return Err(self.cx.reached(Limit::Guesses));
        }
        if room.is_none() {
            self.cx.quotas.meter(peer, Limit::Guesses, now).spend(1, self.cx.config.guesses, now);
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
        self.cx.spend(peer, Limit::NewRooms, self.cx.config.new_rooms)
    }

    fn new_game(&mut self, setup: Setup, secret: Option<Secret>) -> Result<Recording, Refusal> {
        self.check_new_room(&setup)?;
        let recording = Recording::start(setup, secret.unwrap_or_else(|| self.cx.entropy.draw()))
            .map_err(|error| Refusal::Invalid(error.to_string()))?;
        if recording.replay().spec().demo && !self.cx.config.demos {
            return invalid("Auto play runs on your own computer only.");
        }
        Ok(recording)
    }
}
