//! Windows with no desktop, and players who press their keys.

pub(crate) mod content;
pub(crate) mod server;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use arcade_client::Profile;
use arcade_client::desktop::{
    Driver, Event, Listener, Listening, LocalServer, Opening, Position, Press, Start,
};
use arcade_games::{Agent, Game, Key, SeatId};
use arcade_protocol::{ServerAddress, Tick};
use tempfile::TempDir;

use self::server::{LAN, LOCAL, Server, Wire};

/// Short enough that a pilot sees every tick.
const FRAME: Duration = Duration::from_millis(10);
const PATIENCE_SECONDS: f32 = 900.0;

struct Computer;

impl LocalServer for Computer {
    fn address(&self) -> ServerAddress {
        LOCAL.parse().unwrap()
    }

    fn listen(&self) -> Result<(Listening, Listener), String> {
        Ok((Listening { address: LAN.parse().unwrap(), note: None }, Box::new(())))
    }
}

pub(crate) struct Window {
    pub(crate) driver: Driver,
    pub(crate) folder: Rc<TempDir>,
    /// Presses the keys for this seat, once for each tick that it sees.
    pub(crate) pilot: Option<(Box<dyn Agent>, SeatId)>,
    last_tick: Option<Tick>,
}

pub(crate) struct Stage {
    pub(crate) windows: Vec<Window>,
    /// The window that has the keyboard.
    pub(crate) front: usize,
    pub(crate) server: Rc<RefCell<Server>>,
    pub(crate) now: Duration,
}

impl Stage {
    /// One window, whose settings file holds `settings`.
    pub(crate) fn new(opening: Opening, settings: &str) -> Self {
        let mut stage = Self::around(Server::new(|_| {}));
        stage.add(opening, settings);
        stage
    }

    /// No window yet.
    pub(crate) fn around(server: Server) -> Self {
        Self { windows: vec![], front: 0, server: Rc::new(server.into()), now: Duration::ZERO }
    }

    /// Opens a window for another player.
    pub(crate) fn add(&mut self, opening: Opening, settings: &str) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
        self.add_in(Rc::new(folder), opening);
    }

    pub(crate) fn add_in(&mut self, folder: Rc<TempDir>, opening: Opening) {
        let (profile, errors) = Profile::open(folder.path());

        let home = Profile::home_server(folder.path()).ok().flatten();
        let mut start = Start::new(profile, home, Computer, opening);
        start.errors.extend(errors.iter().map(ToString::to_string));
        let (server, window) = (self.server.clone(), self.windows.len());
        let driver = Driver::new(
            start,
            move || Box::new(Wire { server: server.clone(), window, line: None }),
            7,
        );
        self.windows.push(Window { driver, folder, pilot: None, last_tick: None });
        self.front = window;
        self.run(0.3);
    }

    pub(crate) fn window(&mut self) -> &mut Window {
        &mut self.windows[self.front]
    }

    pub(crate) fn title(&self) -> String {
        self.windows[self.front].driver.app.title()
    }

    /// One frame of every window. Only the front one is drawn, and only if asked. Gives the real
    /// time that the front one took, for the benchmark.
    pub(crate) fn frame(&mut self, draws: bool) -> Duration {
        self.now += FRAME;
        self.server.borrow_mut().run(self.now);
        let mut took = Duration::ZERO;
        for (index, window) in self.windows.iter_mut().enumerate() {
            let began = Instant::now();
            window.driver.frame(self.now, draws && index == self.front);
            took = if index == self.front { began.elapsed() } else { took };
            window.driver.wait_for_files();
            window.fly(self.now);
        }
        took
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        (0..(seconds / FRAME.as_secs_f32()).round() as u32).for_each(|_| _ = self.frame(false));
    }

    #[track_caller]
    pub(crate) fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let end = self.now + Duration::from_secs_f32(PATIENCE_SECONDS);
        while !holds(self) {
            assert!(self.now < end, "the wait ended at {:?}", self.title());
            self.frame(false);
        }
    }

    #[track_caller]
    pub(crate) fn until_title(&mut self, part: &str) {
        self.until(|stage| stage.title().contains(part));
    }

    pub(crate) fn input(&mut self, input: Event) {
        let now = self.now;
        self.window().driver.event(input, now);
    }

    /// Presses Enter, and gives what that has copied.
    #[allow(dead_code, reason = "the benchmark shares this file")]
    pub(crate) fn copy(&mut self) -> String {
        self.input(Event::Press(press(Position::Enter)));
        self.input(Event::Release(Position::Enter));
        self.window().driver.copied().expect("something should be copied").to_owned()
    }

    /// Taps each key in turn, and gives the screen time to follow.
    pub(crate) fn tap(&mut self, keys: &[Position]) {
        for &key in keys {
            self.input(Event::Press(press(key)));
            self.input(Event::Release(key));
            self.run(0.2);
        }
    }
}

impl Window {
    fn fly(&mut self, now: Duration) {
        let Some(((tick, game), (pilot, seat))) = self.driver.app.game().zip(self.pilot.as_mut())
        else {
            return;
        };
        if self.last_tick.replace(tick) == Some(tick) {
            return;
        }
        let is_maze = matches!(&game, Game::Nightmare(_) | Game::Descent(_));
        for event in pilot.inputs(&game, *seat) {
            let position = match event.key {
                Key::Up => Position::ArrowUp,
                Key::Down => Position::ArrowDown,
                Key::Left => Position::ArrowLeft,
                Key::Right => Position::ArrowRight,
                Key::Fire if is_maze => Position::KeyE,
                Key::Fire => Position::Space,
                Key::Blast if matches!(game, Game::Fleet(_)) => Position::KeyB,
                Key::Blast => Position::KeyD,
                Key::Faster => Position::KeyF,
                Key::Slower => Position::KeyS,
                _ => Position::KeyR,
            };
            let press = Press { shift: event.key == Key::RateDown, ..press(position) };
            self.driver.event(
                if event.down { Event::Press(press) } else { Event::Release(position) },
                now,
            );
        }
    }
}

/// A key of a US keyboard.
pub(crate) fn press(position: Position) -> Press {
    let letter = format!("{position:?}").strip_prefix("Key").map(str::to_lowercase);
    let symbol = letter.as_ref().and_then(|letter| letter.chars().next());
    Press { position: Some(position), symbol, text: letter, ..Press::default() }
}
