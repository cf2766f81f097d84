//! The screens in a web page.
//!
//! The scripts in the project's `browser` folder own the document, and know no game. They give a
//! [`Page`] input and the time, and it has its [`Host`] carry out the screens' effects.

mod host;
mod hub;
mod opening;
mod socket;
mod storage;
mod view;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::{Replay, Secret, ServerAddress, codec};
use wasm_bindgen::prelude::*;

use self::host::Host;
use self::hub::PageHub;
use self::socket::Socket;
use self::storage::Storage;
use self::view::View;
use crate::cabinets::{self, CABINETS, GAME_SCREENS};
use crate::keys::Position;
use crate::sound::{Command, Library, Mixer};
use crate::ui::{App, Effect, Event, Press, Transports, Ui};

/// What "this computer" is called. It is never looked up.
const LOCAL: &str = "page.invalid";

/// The client in a page. Times are in milliseconds since the page was opened.
#[wasm_bindgen]
pub struct Page {
    app: App,
    host: Rc<Host>,
    now: Rc<Cell<Duration>>,
    transports: Transports,
    storage: Storage,
    mixer: Mixer,
    /// What the host was last told.
    view: Option<View>,
}

#[wasm_bindgen]
impl Page {
    /// `site` is the server's URL, and `link` the rest of the page's. `bookmark` is the one that
    /// the page had before a reload.
    #[wasm_bindgen(constructor)]
    pub fn new(
        host: Host,
        site: &str,
        link: &str,
        bookmark: Option<String>,
    ) -> Result<Self, JsError> {
        // A final `/ws` keeps a folder that is named like a route from being taken for it.
        let home = ServerAddress::parse_whole(&format!("{site}ws"))?;
        let (host, mut errors, mut notes) = (Rc::new(host), Vec::new(), Vec::new());
        let (storage, identity, settings) = Storage::open(host.clone(), &mut errors, &mut notes);
        let seed = Secret::random_seed();
        let mut ui = Ui::new(CABINETS, identity, settings, LOCAL.parse()?, Some(home), seed);
        (ui.is_in_browser, ui.logbook) = (true, storage.logbook(&mut errors));
        ui.can_be_fullscreen = host.can_be_fullscreen();
        let opening = opening::of(link, bookmark.as_deref(), &mut errors);
        let library = Library::load(&cabinets::soundtracks()).map_err(|why| JsError::new(&why))?;
        Ok(Self {
            app: App::new(ui, GAME_SCREENS, opening, errors, notes),
            host,
            now: Rc::default(),
            transports: Transports::default(),
            storage,
            mixer: Mixer::new(library),
            view: None,
        })
    }

    /// Takes an [`Event`] as JSON.
    pub fn event(&mut self, json: &str, now: f64) -> Result<(), JsError> {
        self.react(codec::decode_json(json)?, now);
        Ok(())
    }

    /// Takes a keyboard event's `code` and `key`. False if the screens know no such key.
    pub fn press(&mut self, code: &str, key: &str, shift: bool, repeat: bool, now: f64) -> bool {
        let (position, symbol) = (position(code, key), key.parse::<char>().ok());
        // A browser does not tell what a key gives without Shift. For letters that is known.
        let symbol = symbol.filter(|c| !shift || c.is_alphabetic());
        self.react(Event::Press(Press { position, symbol, text: None, shift, repeat }), now);
        position.is_some()
    }

    /// A key has come up.
    pub fn release(&mut self, code: &str, key: &str, now: f64) {
        if let Some(position) = position(code, key) {
            self.react(Event::Release(position), now);
        }
    }

    /// Moves on to `now`. True if the picture moves, so that it needs every frame.
    pub fn frame(&mut self, now: f64, draws: bool) -> bool {
        self.set_time(now);
        self.transports.deliver();
        self.app.frame(self.now.get(), draws);
        self.carry_out_effects();
        if draws {
            self.host.paint(self.app.rgba());
        }
        let view = View::of(&self.app, self.view.as_ref());
        if self.view.as_ref() != Some(&view) {
            self.host.show(&codec::encode_json(&view));
            self.view = Some(view);
        }
        self.app.ui.output.is_animating
    }

    /// Fills `samples` with the next of the sound, left and right in turn. False in silence.
    pub fn listen(&mut self, samples: &mut [f32]) -> bool {
        let is_heard = !self.mixer.idle();
        if is_heard {
            self.mixer.render(samples.as_chunks_mut().0);
        }
        is_heard
    }

    /// Takes the page of the font that the host was asked for.
    #[wasm_bindgen(js_name = addFont)]
    pub fn add_font(&mut self, number: u32, page: &str) {
        self.app.ui.canvas.unifont.add(number, page);
    }

    /// Shows the player some news.
    pub fn tell(&mut self, news: String) {
        self.app.ui.tell(news);
    }

    /// The browser has left fullscreen, or would not enter it.
    #[wasm_bindgen(js_name = leaveFullscreen)]
    pub fn leave_fullscreen(&mut self) {
        self.app.ui.change_settings(|settings| settings.fullscreen = false);
    }
}

impl Page {
    fn set_time(&self, now: f64) {
        // A frame's time is that of its start, which an event before it may have passed.
        self.now.set(Duration::from_micros((now * 1000.0) as u64).max(self.now.get()));
    }

    fn react(&mut self, event: Event, now: f64) {
        self.set_time(now);
        self.app.event(event, self.now.get());
        self.carry_out_effects();
    }

    fn carry_out_effects(&mut self) {
        for effect in std::mem::take(&mut self.app.ui.effects) {
            match effect {
                // An effect that waited for the sound to start would no longer match the picture.
                Effect::Sound(Command::Effect(_)) if !self.host.is_audible() => {}
                Effect::Sound(command) => self.mixer.apply(command),
                Effect::Copy(text) => self.host.share(&text),
                Effect::Visit(url) => self.host.visit(&url),
                Effect::StoreSettings(change) => self.storage.change_settings(change),
                Effect::Log(entries) => self.storage.log(&entries),
                Effect::List(folder, answer) => _ = answer.replace(Some(self.storage.list(folder))),
                Effect::Store(folder, files, answer) => {
                    answer.replace(Some(self.storage.store(folder, files)));
                }
                Effect::Connect(mailbox) if mailbox.borrow().is_local => {
                    self.transports.connect(mailbox, Box::new(PageHub::new(self.now.clone())));
                }
                Effect::Connect(mailbox) => {
                    self.transports.connect(mailbox, Box::new(Socket::new(self.host.clone())));
                }
                // A page keeps no replays, hosts its rooms on its server, and is let in by a cookie.
                Effect::StoreReplay(..) | Effect::Listen(_) | Effect::StorePassword(..) => {}
            }
        }
        self.transports.send();
        self.app.ui.canvas.unifont.wanted.drain(..).for_each(|page| self.host.fetch_font(page));
    }
}

/// Esc and Enter go by meaning, since people move the one and keyboards have two of the other.
fn position(code: &str, key: &str) -> Option<Position> {
    Position::named(if matches!(key, "Escape" | "Enter" | "Backspace") { key } else { code })
}

/// The whole state in which a replay file ends, as JSON. The tests hold it to the native rules'.
#[wasm_bindgen]
pub fn simulate(replay: &[u8]) -> Result<String, JsError> {
    Ok(codec::encode_json(&Replay::from_bytes(replay)?.simulate()?))
}
