//! The hub: every client and room of a server.

mod entry;
mod operator;
mod storage;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{
    CallId, Command, Day, Entry, Inputs, LiveMatch, LobbyCall, PlayerKey, Refusal, Response,
    RoomCode, Secret, ServerMessage, Token,
};
use rustc_hash::FxHashMap;

use self::entry::{Admission, Admitted};
pub use self::operator::{RoomSummary, Visitor};
use crate::context::Context;
use crate::directory::Directory;
use crate::matchmaking::{LiveList, Pairing, Queue, Seeker, Ticket, vacancy};
use crate::room::{Room, echo, in_no_lobby, invalid};
use crate::tournaments::TournamentRooms;
use crate::{
    Account, Change, Client, ConnectionId, DueMatch, HubConfig, Limit, LoadedGame, Output,
    OwnedName, Peer, Rate, TournamentMatchId, Vacancy,
};

/// Pairing codes that one address asks for or tries.
const PAIRINGS_PER_MINUTE: u32 = 20;

/// Every client and room of a server. Each method acts at the time last given to [`Self::set_time`].
pub struct Hub {
    /// With the room that each entered last. Only the room knows whether it is still in there.
    clients: FxHashMap<ConnectionId, (Box<Client>, Option<RoomCode>)>,
    rooms: Directory,
    queue: Queue,
    tournaments: TournamentRooms,
    live_list: LiveList,
    /// The rooms whose checkpoints are in the batch that is being committed.
    checkpointed: BTreeSet<RoomCode>,
    cx: Context,
}

/// Clients.
impl Hub {
    /// A hub with nobody in it. All its codes, tokens and luck come from `entropy`.
    pub fn new(config: HubConfig, entropy: Secret) -> Self {
        let (clients, rooms, queue, tournaments, live_list, checkpointed) = Default::default();
        let cx = Context::new(config, entropy);
        Self { clients, rooms, queue, tournaments, live_list, checkpointed, cx }
    }

    /// Sets the time since the server started.
    pub fn set_time(&mut self, now: Duration) {
        self.cx.now = now;
    }

    /// Moves what the server must do now to the end of `outputs`.
    pub fn take_outputs(&mut self, outputs: &mut Vec<Output>) {
        outputs.append(&mut self.cx.outputs);
    }

    /// A connection has shaken hands.
    pub fn connect(&mut self, client: Client) {
        self.clients.insert(client.id, (Box::new(client), None));
    }

    /// A connection has signed in. One that was a bot stays one.
    pub fn sign_in(&mut self, id: ConnectionId, account: Account) {
        if let Some((client, _)) = self.clients.get_mut(&id) {
            client.account = Account { bot: client.account.bot || account.bot, ..account }.into();
        }
    }

    /// Who a connection is.
    pub fn account(&self, id: ConnectionId) -> Option<Arc<Account>> {
        self.clients.get(&id).map(|(client, _)| client.account.clone())
    }

    /// Sets the name that a connection shows in its next room.
    pub fn set_name(&mut self, id: ConnectionId, name: Option<String>, owned: Option<OwnedName>) {
        if let Some((client, _)) = self.clients.get_mut(&id) {
            Arc::make_mut(&mut client.account).set_name(name, owned);
        }
    }

    /// Sends a message that answers no call.
    pub fn tell(&mut self, id: ConnectionId, message: ServerMessage) {
        self.cx.send([id], || message);
    }

    /// The same for every client. Gives their number.
    pub fn tell_all(&mut self, message: ServerMessage) -> usize {
        self.cx.send(self.clients.keys().copied(), || message);
        self.clients.len()
    }

    /// A connection is gone.
    pub fn disconnect(&mut self, id: ConnectionId) {
        self.leave_queue(id);
        self.in_room_of(id, |room, cx| room.disconnect(id, cx));
        self.clients.remove(&id);
    }

    /// A connection has sent inputs.
    pub fn take_inputs(&mut self, id: ConnectionId, inputs: Inputs) {
        self.in_room_of(id, |room, cx| room.take_inputs(id, inputs, cx));
    }

    /// A connection has said what its screen shows.
    pub fn take_shown(&mut self, id: ConnectionId, shown: arcade_protocol::Shown) {
        self.in_room_of(id, |room, cx| room.take_shown(id, shown, cx));
    }

    /// A connection has sent a probe.
    pub fn probe(&mut self, id: ConnectionId, probe: u8) {
        let now = self.cx.now;
        if self.in_room_of(id, |room, _| room.hold_probe(id, probe, now)) != Some(true) {
            self.cx.send([id], || ServerMessage::Echo(echo(probe, now, now)));
        }
    }

    /// Whether a connection plays in lockstep, and so may talk as fast as it can.
    pub fn is_in_lockstep(&self, id: ConnectionId) -> bool {
        let room = self.clients.get(&id).and_then(|(_, code)| self.rooms.get((*code)?));
        room.is_some_and(|room| room.is_lockstep() && room.is_player(id).is_some())
    }

    /// Sends the response to a call.
    pub fn reply(&mut self, id: ConnectionId, call: CallId, response: Response) {
        self.cx.reply(id, call, response);
    }

    /// Takes a client out of its room. With `keep`, a solo game is stored as cut off.
    pub fn leave(&mut self, id: ConnectionId, keep: bool) {
        self.leave_queue(id);
        self.in_room_of(id, |room, cx| room.leave(id, keep, cx));
    }

    /// Moves a client to another room, and replies now or once the queue has paired it. A stored
    /// game and a daily go to [`Self::resume`].
    pub fn enter(&mut self, id: ConnectionId, call: CallId, entry: Entry) {
        let is_seated = |room: &Room| !room.is_solo() && room.is_player(id) == Some(true);
        if let Entry::Join(code) = entry
            && self.rooms.get(code).is_some_and(is_seated)
        {
            self.admit(id, call, |admission| admission.stay(code));
            return;
        }
        self.leave(id, true);
        let Some((client, _)) = self.clients.get(&id) else { return };
        let (Entry::Quick(setup) | Entry::QuickOrBot(setup)) = &entry else {
            self.admit(id, call, |admission| admission.enter(entry));
            return;
        };
        // A room of one's own that has started comes before anybody who waits.
        let has_started = |room: &Room| !room.has_free_seat() || !room.is_waiting();
        let own = self.rooms.kept_quick_match(client, setup);
        if let Some(code) = own.filter(|&code| self.rooms.get(code).is_some_and(has_started)) {
            self.admit(id, call, |admission| admission.join(code));
        } else if setup.spec().is_ok_and(|spec| spec.has_lobby()) {
            self.admit(id, call, |admission| admission.enter(entry));
        } else {
            let takes_bots = matches!(entry, Entry::QuickOrBot(_));
            let seeker = Seeker::new(&client.account, takes_bots, self.cx.now);
            self.seek(Ticket { id, call, setup: setup.clone(), seeker });
        }
    }

    /// Seats the player with an opponent, or lets them wait.
    fn seek(&mut self, mut ticket: Ticket) {
        match self.queue.pair(&mut ticket, &self.rooms, self.cx.now) {
            Pairing::Join(code, opponent) => {
                if self.admit(ticket.id, ticket.call, |it| it.join(code)) {
                    self.queue.note_meeting(ticket.seeker, opponent, self.cx.now);
                }
            }
            Pairing::Meet(other) => {
                self.admit(other.id, other.call, |it| it.wait(other.setup, other.seeker));
                self.seek(ticket);
            }
            Pairing::Hold => self.queue.hold(ticket),
            Pairing::OpenRoom => {
                _ = self.admit(ticket.id, ticket.call, |it| it.wait(ticket.setup, ticket.seeker))
            }
        }
    }

    fn leave_queue(&mut self, id: ConnectionId) {
        if let Some(ticket) = self.queue.remove(id) {
            self.reply(id, ticket.call, invalid("You have left the queue.").into());
        }
    }

    /// Moves a client to a new room that plays `game`, and replies. False if it was refused.
    pub fn resume(&mut self, id: ConnectionId, call: CallId, game: LoadedGame) -> bool {
        self.leave(id, true);
        self.admit(id, call, |admission| admission.resume(game))
    }

    /// Refuses a game that the client could not play, before the store gives it out.
    pub fn check_rules(&self, id: ConnectionId, setup: &Setup) -> Result<(), Refusal> {
        self.clients.get(&id).map_or(Ok(()), |(client, _)| client.check_rules(setup))
    }

    /// Carries out a command, and replies now or once a save is committed.
    pub fn command(&mut self, id: ConnectionId, call: CallId, command: Command) {
        let reply = match command {
            // The room may have closed while this was on its way.
            Command::Leave | Command::Suspend => {
                self.leave(id, command == Command::Suspend);
                Ok(Some(Response::Done))
            }
            _ => (self.in_room_of(id, |room, cx| room.command(id, call, command, cx)))
                .unwrap_or_else(|| invalid("You are in no room.")),
        };
        if let Some(response) = reply.transpose() {
            self.reply(id, call, response.into());
        }
    }

    /// Carries out a call to a lobby. A nickname in it must have been checked, and comes with its
    /// `nickname_id` if the player owns it.
    pub fn lobby(
        &mut self,
        id: ConnectionId,
        call: LobbyCall,
        nickname_id: Option<i64>,
    ) -> Result<Response, Refusal> {
        self.in_room_of(id, |room, cx| room.lobby(id, call, nickname_id, cx))
            .unwrap_or_else(in_no_lobby)
    }

    /// Counts a key that the store does not know against its address, before it is stored.
    pub fn admit_player(&mut self, id: ConnectionId) -> Result<(), Refusal> {
        self.clients.get(&id).map_or(Ok(()), |(client, _)| self.cx.admit_player(client))
    }

    /// Whether `peer` may still be told where a room is.
    pub fn may_guess(&mut self, peer: Peer) -> bool {
        self.cx.quotas.may_guess(peer, self.cx.now)
    }

    /// Counts a new nickname against `peer`.
    pub fn admit_nickname(&mut self, peer: Peer) -> Result<(), Refusal> {
        self.cx.spend(peer, Limit::NewNicknames, self.cx.config.new_nicknames)
    }

    /// Counts the asking for a pairing code, or the trying of one, against the client's address.
    pub fn admit_pairing(&mut self, id: ConnectionId) -> Result<(), Refusal> {
        let Some((client, _)) = self.clients.get(&id) else { return Err(Refusal::ShuttingDown) };
        self.cx.admit_player(client)?;
        self.cx.spend(client.peer, Limit::Pairings, Rate::per_minute(PAIRINGS_PER_MINUTE))
    }

    /// Replies to an entry, and tells whether the client is in a room.
    fn admit(
        &mut self,
        id: ConnectionId,
        call: CallId,
        admit: impl FnOnce(&mut Admission) -> Admitted,
    ) -> bool {
        let Some((client, room)) = self.clients.get_mut(&id) else { return false };
        let admitted = admit(&mut Admission { client, rooms: &mut self.rooms, cx: &mut self.cx });
        *room = admitted.as_ref().ok().map(|&(code, _)| code);
        self.cx.reply(id, call, admitted.map(|(_, response)| response).into());
        room.is_some()
    }

    /// Acts on something that has come from a connection.
    fn in_room_of<T>(
        &mut self,
        id: ConnectionId,
        change: impl FnOnce(&mut Room, &mut Context) -> T,
    ) -> Option<T> {
        self.rooms.update(self.clients.get(&id)?.1?, &mut self.cx, |room, cx| {
            room.confirm_result(id, cx);
            change(room, cx)
        })
    }
}

/// Rooms.
impl Hub {
    /// The number of open rooms.
    pub fn room_count(&self) -> usize {
        self.rooms.len()
    }

    /// The number of connections.
    pub fn client_count(&self) -> usize {
        self.clients.len()
    }

    /// When [`Self::advance`] next has something to do.
    pub fn next_wake(&self) -> Option<Duration> {
        self.rooms.next_wake().map(|(at, _)| at).into_iter().chain(self.queue.next_retry()).min()
    }

    /// Steps the room that has been due for longest, or enforces its deadline. False if none is due.
    /// Call it only when all the inputs that came before the hub's time have been taken.
    pub fn advance(&mut self) -> bool {
        self.queue.take_due(self.cx.now).into_iter().for_each(|ticket| self.seek(ticket));
        let due = self.rooms.next_wake().filter(|&(at, _)| at <= self.cx.now);
        due.map(|(_, code)| self.rooms.update(code, &mut self.cx, Room::advance)).is_some()
    }

    /// Whether a solo room has steps that are due.
    pub fn has_solo_steps(&self) -> bool {
        self.rooms.has_runnable()
    }

    /// Plays a few steps of the solo room whose turn it is. Solo rooms can wait, so they get the
    /// time that real-time rooms leave, in turns that are fair between addresses.
    pub fn play_solo(&mut self) {
        if let Some(code) = self.rooms.next_runnable() {
            self.rooms.update(code, &mut self.cx, Room::play_solo);
        }
    }

    /// The public matches, most watched first.
    pub fn live_matches(&mut self) -> Vec<LiveMatch> {
        self.live_list.get(&self.rooms, self.cx.now)
    }

    /// Has a room of `setup` for each match of a tournament that is `due`, and closes all others.
    pub fn sync_tournament_rooms(&mut self, due: &[DueMatch], setup: &Setup) {
        self.tournaments.sync(due, setup, &mut self.rooms, &mut self.cx);
    }

    /// The room of each match of a tournament that has one.
    pub fn tournament_rooms(&self) -> Vec<(TournamentMatchId, RoomCode)> {
        self.tournaments.0.clone()
    }

    /// Whether a room with this code is open.
    pub fn has_room(&self, code: RoomCode) -> bool {
        self.rooms.get(code).is_some()
    }

    /// From now on it draws only the codes that are its own, since other nodes draw codes too.
    pub fn share_codes(&mut self, is_own: impl Fn(RoomCode) -> bool + Send + 'static) {
        self.rooms.is_own_code = Some(Box::new(is_own));
    }

    /// Its free seats, for the players of other nodes.
    pub fn vacancies(&self) -> Vec<Vacancy> {
        vacancy::list(&self.rooms, self.cx.now)
    }

    /// Sends players who wait alone to the `vacancies` of the `node` with that address.
    pub fn fill_vacancies(&mut self, node: &str, is_older: bool, vacancies: &[Vacancy]) {
        for vacancy in vacancies {
            if let Some((id, entry)) = vacancy.find_player(is_older, &self.rooms) {
                self.tell(id, ServerMessage::Moved { node: node.into(), entry: entry.into() });
                self.leave(id, false);
            }
        }
    }

    /// Stores, as cut off, one solo game that waits for a dropped connection of `player`. False if
    /// there is none. A long game takes milliseconds, so each needs a turn of its own.
    pub fn cut_off_dropped_game(&mut self, player: PlayerKey) -> bool {
        let is_dropped = |room: &&Room| room.is_solo() && room.expects_anyone();
        let dropped = self.rooms.of_player(player).find(is_dropped).map(Room::code);
        dropped.map(|code| self.rooms.update(code, &mut self.cx, Room::cut_off)).is_some()
    }

    /// Whether `player` is in a solo room.
    pub fn has_solo_room(&self, player: PlayerKey) -> bool {
        self.rooms.of_player(player).any(|room| room.is_solo())
    }

    /// Whether the stored copy of a game is out of date: the game is in play, or a newer state of
    /// it waits to be committed.
    pub fn has_newer(&self, player: PlayerKey, token: Token) -> bool {
        self.rooms.of_player(player).any(|room| room.holds(player, token))
            || self.cx.writes.changes_of(player).any(|change| change.token() == Some(token))
    }

    /// Whether `player`'s attempt at a daily is in play, or is cut off and waits to be committed.
    pub fn has_open_attempt(&self, player: PlayerKey, day: Day, rules: &str) -> bool {
        self.rooms.of_player(player).any(|room| room.is_open_attempt(day, rules))
            || self.cx.writes.changes_of(player).any(|change| {
                matches!(change, Change::Game(game)
                    if game.ranked && game.daily == Some(day) && game.rules == rules)
            })
    }

    /// Draws a secret for a game that is continued.
    pub fn draw_secret(&mut self) -> Secret {
        self.cx.entropy.draw()
    }
}
