//! "This computer" in a page: the server's own rooms, for one guest and with nothing stored.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::{Call, Challenge, ClientMessage, Refusal, Response, Secret, Welcome};
use arcade_rooms::{
    Account, Client, ConnectionId, Hub, HubConfig, Output, Peer, Persistence, Rate,
};

use crate::session::{Transport, TransportCommand, TransportEvent};

const GUEST: ConnectionId = ConnectionId(0);
const MATCH_LENGTH: Duration = Duration::from_secs(4 * 60 * 60);

pub(super) struct PageHub {
    hub: Hub,
    now: Rc<Cell<Duration>>,
    events: VecDeque<TransportEvent>,
}

impl PageHub {
    pub(super) fn new(now: Rc<Cell<Duration>>) -> Self {
        let any = Rate::per_minute(1000);
        let config = HubConfig {
            demos: true,
            lockstep: false,
            grace: false,
            is_node: false,
            persistence: Persistence::Off,
            rooms: 1,
            rooms_per_address: 1,
            spectators: 0,
            match_length: MATCH_LENGTH,
            new_rooms: any,
            guesses: any,
            new_nicknames: any,
            new_players: 0,
            runs_per_key: any,
            runs_per_address: any,
            are_alike: str::eq_ignore_ascii_case,
        };
        Self { hub: Hub::new(config, Secret::random()), now, events: VecDeque::new() }
    }

    fn receive(&mut self, message: ClientMessage) {
        let hub = &mut self.hub;
        match message {
            ClientMessage::Inputs(inputs) => hub.take_inputs(GUEST, inputs),
            ClientMessage::Probe(probe) => hub.probe(GUEST, probe),
            ClientMessage::Call { id, call } => match call {
                Call::SignIn { nickname, .. } => {
                    hub.sign_in(GUEST, Account { name: nickname, ..Account::default() });
                    hub.reply(GUEST, id, Response::SignedIn);
                }
                Call::Enter(entry) => hub.enter(GUEST, id, entry),
                Call::Command(command) => hub.command(GUEST, id, command),
                Call::Request(_) | Call::Lobby(_) | Call::Seal(_) => {
                    let why = Refusal::Invalid("That needs a server, not a page.".into());
                    hub.reply(GUEST, id, Response::Refused(why));
                }
            },
            ClientMessage::Sealed(_) | ClientMessage::Shown(_) => {}
        }
    }

    fn advance(&mut self) {
        self.hub.set_time(self.now.get());
        while self.hub.advance() || self.hub.has_solo_steps() {
            self.hub.play_solo();
        }
        let mut outputs = Vec::new();
        self.hub.take_outputs(&mut outputs);
        for output in outputs {
            if let Output::Send(_, message) = output {
                self.events.push_back(TransportEvent::Message(message));
            }
        }
    }
}

impl Transport for PageHub {
    fn run(&mut self, command: TransportCommand) {
        self.hub.set_time(self.now.get());
        match command {
            TransportCommand::Dial(target) => {
                let (missing_rules, account) = Default::default();
                let peer = Peer::SERVER;
                self.hub.connect(Client {
                    id: GUEST,
                    peer,
                    has_rules: true,
                    missing_rules,
                    one_seat: false,
                    account,
                });
                let welcome = Welcome::new(Challenge(Secret::random().0), None);
                self.events =
                    [TransportEvent::Opened { welcome, dialled: target.nodes[0].to_string() }]
                        .into();
            }
            TransportCommand::Send(message) => self.receive(message),
            TransportCommand::HangUp => self.hub.disconnect(GUEST),
        }
    }

    fn poll(&mut self) -> Option<TransportEvent> {
        if self.events.is_empty() {
            self.advance();
        }
        self.events.pop_front()
    }
}
