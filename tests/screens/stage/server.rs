//! A hub and its store behind lines with a fixed delay.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use arcade_client::{LineCommand, LineError, LineEvent, Transport};
use arcade_protocol::{Challenge, ClientMessage, Hello, Secret, ServerAddress, Timestamp, Welcome};
use arcade_server::sim::{Clerk, ConnectionId, Hub, Output};
use arcade_server::{Config, Store};
use tokio::runtime::{Builder, Runtime};

/// The names that lead to the server. The first two are this computer, and have no delay.
pub(crate) const LOCAL: &str = "127.0.0.1:1";
pub(crate) const DOOR: &str = "192.168.1.20";
pub(crate) const SHARED: &str = "wss://arcade.example";
/// Noon on 1 June 2026.
const EPOCH: i64 = 1_780_315_200;

struct Line {
    window: usize,
    delay: Duration,
    is_open: bool,
    /// `None` hangs up.
    up: VecDeque<(Duration, Option<ClientMessage>)>,
    down: VecDeque<(Duration, LineEvent)>,
}

pub(crate) struct Server {
    pub(crate) round_trip: Duration,
    /// The window whose network is down.
    pub(crate) offline: Option<usize>,
    now: Duration,
    hub: Hub,
    clerk: Option<Clerk>,
    lines: Vec<Line>,
    runtime: Runtime,
}

impl Server {
    pub(super) fn new() -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let mut config = Config::default();
        config.demos = true;
        let store = runtime.block_on(Store::in_memory()).unwrap();
        let clerk = Some(Clerk::new(store, Secret([2; 32]), u64::MAX));
        let (hub, round_trip) = (Hub::new(config, Secret([1; 32])), Duration::from_millis(40));
        Self { round_trip, offline: None, now: Duration::ZERO, hub, clerk, lines: vec![], runtime }
    }

    pub(super) fn run(&mut self, now: Duration) {
        self.now = now;
        for (id, line) in (0..).map(ConnectionId).zip(&mut self.lines).filter(|(_, l)| l.is_open) {
            if self.offline == Some(line.window) && !line.delay.is_zero() {
                line.up = [(now, None)].into();
                line.down =
                    [(now, LineEvent::Closed(LineError::Lost("it broke off".into())))].into();
            }
            while let Some((_, message)) = line.up.pop_front_if(|(at, _)| *at <= now) {
                line.is_open = message.is_some();
                match message {
                    Some(message) => self.hub.receive(id, message, now),
                    None => self.hub.disconnect(id, now),
                }
            }
        }
        self.hub.advance(now);
        let mut outputs = Vec::new();
        self.hub.take_outputs(&mut outputs);
        outputs.into_iter().for_each(|output| self.carry_out(output));
    }

    fn carry_out(&mut self, output: Output) {
        match output {
            Output::Send(id, message) => {
                let line = &mut self.lines[id.0 as usize];
                line.down.push_back((self.now + line.delay, LineEvent::Message(message)));
            }
            Output::Close(id) => panic!("the hub closed {id:?}"),
            Output::Errand(errand) => {
                let time = Timestamp(EPOCH + self.now.as_secs() as i64);
                let report = self.runtime.block_on(self.clerk.as_mut().unwrap().run(*errand, time));
                report.into_iter().for_each(|report| self.hub.report(report, self.now));
            }
        }
    }

    fn dial(&mut self, window: usize, address: &ServerAddress) -> usize {
        let (name, id) = (address.to_string(), self.lines.len());
        let delay = if name == SHARED { self.round_trip / 2 } else { Duration::ZERO };
        let is_there = [LOCAL, DOOR, SHARED].contains(&name.as_str());
        let is_open = is_there && (self.offline != Some(window) || delay.is_zero());
        let event = if is_open {
            self.hub.connect(ConnectionId(id as u64), &Hello::default(), Challenge([3; 32]));
            LineEvent::Opened { welcome: Welcome::new(Challenge([3; 32]), None), dialled: name }
        } else {
            let cause = "no server is listening there. Check the address and the port".into();
            LineEvent::Closed(LineError::Unreachable { address: name, cause })
        };
        let down = [(self.now + 2 * delay, event)].into();
        self.lines.push(Line { window, delay, is_open, up: VecDeque::new(), down });
        id
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // A store closes on its runtime.
        let _inside = self.runtime.enter();
        self.clerk = None;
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
    fn run(&mut self, command: LineCommand) {
        match command {
            LineCommand::Send(message) => self.send(Some(message)),
            LineCommand::HangUp => (_, self.line) = (self.send(None), None),
            LineCommand::Dial(address) => {
                self.send(None);
                self.line = Some(self.server.borrow_mut().dial(self.window, &address));
            }
        }
    }

    fn poll(&mut self) -> Option<LineEvent> {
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
