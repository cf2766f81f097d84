//! A simulated server behind lines with a delay.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use arcade_client::{ConnectionError, Transport, TransportCommand, TransportEvent};
use arcade_protocol::{
    Call, CallId, ClientMessage, Hello, Request, Response, Secret, ServerAddress, ServerMessage,
    TableQuery, Timestamp, codec,
};
use arcade_server::Config;
use arcade_server::sim::{self, ConnectionId, Simulated};

/// The names that lead to the server. The first two are this computer, and have no delay.
pub(crate) const LOCAL: &str = "127.0.0.1:1";
pub(crate) const LAN: &str = "192.168.1.20";
pub(crate) const SHARED: &str = "wss://arcade.example";
/// It always asks for a password.
pub(crate) const PRIVATE: &str = "wss://private.example";
/// Noon on 1 June 2026.
pub(crate) const EPOCH: i64 = 1_780_315_200;

struct Line {
    window: usize,
    address: String,
    delay: Duration,
    is_open: bool,
    /// `None` hangs up.
    up: VecDeque<(Duration, Option<ClientMessage>)>,
    down: VecDeque<(Duration, TransportEvent)>,
}

pub(crate) struct Server {
    pub(crate) round_trip: Duration,
    /// The window whose network is down.
    pub(crate) offline: Option<usize>,
    /// Whether every server now asks for a password.
    pub(crate) is_locked: bool,
    /// Whether the test expects the server to close a connection.
    pub(crate) may_close: bool,
    now: Duration,
    pub(crate) simulated: Simulated,
    lines: Vec<Line>,
}

impl Server {
    pub(crate) fn new(configure: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config { demos: true, ..Config::default() };
        configure(&mut config);
        let simulated = Simulated::new(config, Secret([1; 32]), Timestamp(EPOCH));
        let round_trip = Duration::from_millis(40);
        Self {
            round_trip,
            offline: None,
            is_locked: false,
            may_close: false,
            now: Duration::ZERO,
            simulated,
            lines: vec![],
        }
    }

    pub(super) fn run(&mut self, now: Duration) {
        self.now = now;
        self.simulated.set_time(now);
        for (id, line) in (0..).map(ConnectionId).zip(&mut self.lines).filter(|(_, l)| l.is_open) {
            if !line.delay.is_zero() {
                line.delay = self.round_trip / 2;
            }
            if self.offline == Some(line.window) && !line.delay.is_zero() {
                line.up = [(now, None)].into();
                line.down =
                    [(now, TransportEvent::Closed(ConnectionError::Lost("it broke off".into())))]
                        .into();
            }
            while let Some((_, message)) = line.up.pop_front_if(|(at, _)| *at <= now) {
                line.is_open = message.is_some();
                match message {
                    Some(message) => self.simulated.receive(id, &codec::encode(&message)),
                    None => self.simulated.disconnect(id),
                }
            }
        }
        if now.as_millis().is_multiple_of(250) {
            self.simulated.follow_operator();
        }
        self.simulated.advance();
        self.simulated.store_work().into_iter().for_each(|piece| _ = self.simulated.work(piece));
        for (id, frame) in self.simulated.take_sent() {
            let line = &mut self.lines[id.0 as usize];
            let event = match frame {
                Some(bytes) => TransportEvent::Message(codec::decode_server(&bytes).unwrap()),
                None if line.is_open && self.may_close => {
                    TransportEvent::Closed(ConnectionError::Lost("it was closed".into()))
                }
                None if line.is_open => panic!("the server closed {id:?}"),
                None => continue,
            };
            line.down.push_back((now + line.delay, event));
        }
    }

    /// The nicknames in a table, asked for on a line that no window has.
    #[allow(dead_code, reason = "the benchmark shares this file")]
    pub(crate) fn nicknames_in(&mut self, board: &str) -> Vec<String> {
        let id = ConnectionId(u64::MAX);
        let call = Call::Request(Request::Table(TableQuery::top(board)));
        let request = ClientMessage::Call { id: CallId(0), call };
        self.simulated.connect(id, u16::MAX, &Hello::new(None));
        self.simulated.receive(id, &codec::encode(&request));
        self.simulated.work(Some(id));
        let (_, frame) = self.simulated.take_sent().pop().unwrap();
        self.simulated.disconnect(id);
        self.simulated.take_sent();
        match codec::decode_server(&frame.unwrap()).unwrap() {
            ServerMessage::Reply { response: Response::Table(table), .. } => {
                table.rows.into_iter().map(|row| row.nickname).collect()
            }
            other => panic!("{other:?}"),
        }
    }

    /// For each connection that `window` has made to `address`, whether it is still open.
    #[allow(dead_code, reason = "the benchmark shares this file")]
    pub(crate) fn connections(&self, window: usize, address: &str) -> Vec<bool> {
        let lines =
            self.lines.iter().filter(|line| line.window == window && line.address == address);
        lines.map(|line| line.is_open).collect()
    }

    fn dial(&mut self, window: usize, address: &ServerAddress) -> usize {
        let (name, id) = (address.to_string(), self.lines.len());
        let delay = if name == SHARED { self.round_trip / 2 } else { Duration::ZERO };
        let is_held = |line: &Line| line.is_open && line.up.iter().all(|(_, sent)| sent.is_some());
        let is_second =
            |line: &Line| (line.window, &line.address) == (window, &name) && is_held(line);
        assert!(!self.lines.iter().any(is_second), "a second connection to {name}");
        let is_there = [LOCAL, LAN, SHARED].contains(&name.as_str());
        let is_open = is_there && (self.offline != Some(window) || delay.is_zero());
        let event = if is_open {
            let hello = Hello::new(None);
            let welcome = self.simulated.connect(ConnectionId(id as u64), window as u16, &hello);
            // One server stands in for several, so a key must count under all their names.
            TransportEvent::Opened { welcome, dialled: sim::LOCAL.to_string() }
        } else if name == PRIVATE || self.is_locked {
            let why = "This server is private, and needs its password.".into();
            TransportEvent::Closed(ConnectionError::Locked { socket: address.socket_url(443), why })
        } else {
            let cause = "no server is listening there. Check the address and the port".into();
            TransportEvent::Closed(ConnectionError::Unreachable { address: name, cause })
        };
        let down = [(self.now + 2 * delay, event)].into();
        self.lines.push(Line {
            window,
            address: address.to_string(),
            delay,
            is_open,
            up: VecDeque::new(),
            down,
        });
        id
    }
}

pub(super) struct Wire {
    pub(super) server: Rc<RefCell<Server>>,
    pub(super) window: usize,
    pub(super) line: Option<usize>,
}

impl Wire {
    fn send(&self, message: Option<ClientMessage>) {
        let server = &mut *self.server.borrow_mut();
        if let Some(line) = self.line.map(|index| &mut server.lines[index]) {
            line.up.push_back((server.now + line.delay, message));
        }
    }
}

impl Transport for Wire {
    fn run(&mut self, command: TransportCommand) {
        match command {
            TransportCommand::Send(message) => self.send(Some(message)),
            TransportCommand::HangUp => (_, self.line) = (self.send(None), None),
            TransportCommand::Dial(target) => {
                let address = &target.nodes[0];
                self.send(None);
                self.line = Some(self.server.borrow_mut().dial(self.window, address));
            }
        }
    }

    fn poll(&mut self) -> Option<TransportEvent> {
        let server = &mut *self.server.borrow_mut();
        let arrived = server.lines[self.line?].down.pop_front_if(|(at, _)| *at <= server.now);
        arrived.map(|(_, event)| event)
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.send(None);
    }
}
