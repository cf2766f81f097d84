//! The people of an evening, each with one kind of room that they keep going back to.

use arcade_games::snake::Mode;
use arcade_games::{Input, Key, SeatId, Setup};
use arcade_protocol::{
    Call, ClientMessage, Command, Entered, Entry, Inputs, LobbyCall, Occasion, Refusal, Request,
    Response, RoomCode, RoomState, ServerMessage, Stage, Tick, TimedInput, Token,
};
use arcade_server::sim::ConnectionId;

use super::{CUP, Evening};
use crate::club::quick;
use crate::world::snake;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Habit {
    Quick,
    Rated,
    Party,
    Fleet,
    Company,
    Solo,
    Daily,
    Cup,
}

impl Habit {
    /// The game, if it is one with a lobby.
    fn lobby_game(self) -> Option<Setup> {
        match self {
            Self::Party => Some(Setup::Party(Default::default())),
            Self::Fleet => Some(Setup::Fleet(Default::default())),
            Self::Company => Some(Setup::Company(Default::default())),
            _ => None,
        }
    }
}

pub(super) struct Person {
    pub(super) key: u16,
    pub(super) name: String,
    pub(super) habit: Habit,
    pub(super) line: Option<ConnectionId>,
    pub(super) seat: Option<Seat>,
    /// The seconds for which they will not connect.
    pub(super) away_for: u32,
    /// The room that they have not been back to since the server stopped.
    pub(super) missing_from: Option<RoomCode>,
    /// Whether their try at the daily may have been used.
    pub(super) has_tried: bool,
}

pub(super) struct Seat {
    pub(super) code: RoomCode,
    pub(super) id: SeatId,
    token: Token,
    pub(super) state: RoomState,
    /// How far a solo player has played.
    through: Tick,
    /// Whether the result on their screen has been noted.
    pub(super) is_noted: bool,
}

impl Person {
    pub(super) fn new(key: u16, habit: Habit) -> Self {
        let name = format!("Someone{key}x");
        let (line, seat, missing_from) = (None, None, None);
        Self { key, name, habit, line, seat, away_for: 0, missing_from, has_tried: false }
    }

    pub(super) fn is_idle(&self) -> bool {
        let is_playing =
            |it: &Seat| matches!(it.state.stage, Stage::Playing { .. } | Stage::Paused);
        self.line.is_none() || !self.seat.as_ref().is_some_and(is_playing)
    }
}

impl Evening {
    /// Everybody reads what the server has sent, and notes any result.
    pub(super) fn look(&mut self) {
        for who in 0..self.people.len() {
            let Some(line) = self.people[who].line else { continue };
            for message in std::mem::take(self.club.inbox(line)) {
                let seat = &mut self.people[who].seat;
                match (message, seat.as_mut()) {
                    (ServerMessage::State(state), Some(seat)) => seat.state = *state,
                    (ServerMessage::NewMatch { state, .. }, Some(seat)) => {
                        (seat.state, seat.through, seat.is_noted) = (*state, Tick(0), false);
                    }
                    (ServerMessage::Refused(Refusal::RoomClosed(_)), _) => *seat = None,
                    _ => {}
                }
            }
        }
        for who in 0..self.people.len() {
            self.note_result(who);
            if self.people[who].line.is_some_and(|line| self.club.closed.contains(&line)) {
                self.hang_up(who);
            }
        }
    }

    pub(super) fn hang_up(&mut self, who: usize) {
        self.people[who].line.take().into_iter().for_each(|line| self.club.disconnect(line));
    }

    /// What one person does in a second.
    pub(super) fn play(&mut self, who: usize) {
        let person = &mut self.people[who];
        person.away_for = person.away_for.saturating_sub(1);
        let Some(line) = person.line else { return self.connect(who) };
        let Some(seat) = &person.seat else { return self.find_a_room(who, line) };
        let next = match (&seat.state.stage, person.habit) {
            (Stage::Playing { .. }, _) => return self.steer(who, line),
            (_, Habit::Cup) => Call::Request(Request::Bracket(CUP)),
            (Stage::Paused, _) => return,
            _ if self.is_winding_down => return,
            (_, Habit::Party | Habit::Fleet | Habit::Company) => Call::Lobby(LobbyCall::StartAll),
            (Stage::Waiting, Habit::Rated) => Call::Command(Command::Rate(true)),
            (Stage::Waiting, _) => return,
            (Stage::Over(_), _) if seat.state.players.iter().any(|it| it.left) => {
                person.seat = None;
                Call::Command(Command::Leave)
            }
            (Stage::Over(_), _) => Call::Command(Command::Restart),
        };
        self.club.call(line, next);
    }

    fn steer(&mut self, who: usize, line: ConnectionId) {
        let Some(seat) = &mut self.people[who].seat else { return };
        // In real time a key for a tick that has passed is taken at the next.
        seat.through = seat.through + if seat.state.players.len() == 1 { 10 } else { 0 };
        let key = [Key::Up, Key::Down, Key::Left, Key::Right][self.dice.roll(4) as usize];
        let event = TimedInput { tick: seat.through, input: Input::press(seat.id, key) };
        let inputs = Inputs { epoch: seat.state.epoch, through: seat.through, events: vec![event] };
        self.club.send(line, ClientMessage::Inputs(inputs));
        if self.people[who].habit == Habit::Daily
            && (self.is_winding_down || self.dice.roll(3) == 0)
        {
            self.people[who].seat = None;
            let goes_for_good = self.dice.roll(2) == 0;
            self.club.call(
                line,
                Call::Command(if goes_for_good { Command::Leave } else { Command::Suspend }),
            );
            if goes_for_good {
                // The next one has a try to spend.
                self.hang_up(who);
                self.people[who] = Person::new(self.people[who].key + 200, Habit::Daily);
            }
        }
    }

    fn connect(&mut self, who: usize) {
        let person = &mut self.people[who];
        if person.away_for > 0 {
            return;
        }
        person.line = self.club.try_to_sign_in(person.key, &person.name, false).ok();
        if let (Some(line), Some(Seat { code, token, .. })) = (person.line, person.seat.take()) {
            self.enter(who, line, Entry::Rejoin { code, token });
        }
    }

    fn find_a_room(&mut self, who: usize, line: ConnectionId) {
        let habit = self.people[who].habit;
        let friends = self.people.iter().filter(|it| it.habit == habit && it.line.is_some());
        let is_open = |it: &&Seat| habit.lobby_game().is_some() || it.state.stage == Stage::Waiting;
        let friends_room = friends.flat_map(|it| &it.seat).find(is_open).map(|it| it.code);
        let entry = match habit {
            Habit::Cup => {
                let Response::Bracket(cup) = self.club.ask(line, Request::Bracket(CUP)) else {
                    return;
                };
                let own = cup.fixtures.iter().filter(|it| it.sides.contains(&cup.tournament.own));
                let Some(room) = own.filter_map(|it| it.room).next() else { return };
                Entry::Join(room)
            }
            _ if self.is_winding_down => return,
            Habit::Quick => quick(),
            Habit::Rated => friends_room.map_or(Entry::Host(snake(Mode::Dual)), Entry::Join),
            Habit::Party | Habit::Fleet | Habit::Company => {
                friends_room.map_or(Entry::Host(habit.lobby_game().unwrap()), Entry::Join)
            }
            Habit::Solo => Entry::Start(snake(Mode::Single)),
            Habit::Daily => Entry::Daily(arcade_games::courses().next().unwrap().0),
        };
        self.enter(who, line, entry);
    }

    fn enter(&mut self, who: usize, line: ConnectionId, entry: Entry) {
        // The queue may hold a player for a while, and the next entry takes them out of it.
        let Some(Response::Entered(entered)) = self.club.call(line, Call::Enter(entry)) else {
            return;
        };
        let (Entered { code, seats, token, snapshot: round, state }, person) =
            (*entered, &mut self.people[who]);
        if matches!(state.occasion, Occasion::Daily(_)) {
            assert!(state.ranked || person.has_tried, "the daily's try was spent unplayed");
            person.has_tried = true;
        }
        person.missing_from.take_if(|room| *room == code);
        let (id, token, through) = (seats[0], token.unwrap(), round.tick);
        person.seat = Some(Seat { code, id, token, state, through, is_noted: false });
    }
}
