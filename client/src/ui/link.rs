//! A screen's own session with a server.

use arcade_protocol::{Request, ServerAddress, ServerMessage};

use super::Ui;
use super::context::THIS_COMPUTER;
use crate::session::{Notice, Session, Transport};
use crate::sound::Effect;

/// A session and its line. Each screen that needs a server has its own, so a player who sits in a
/// menu holds no connection, and a failure is told where it matters.
pub(crate) struct Link {
    pub(crate) session: Session,
    transport: Box<dyn Transport>,
    /// The server's name for the player.
    pub(crate) server: String,
}

impl Link {
    /// `None` is this computer.
    pub(crate) fn new(ui: &Ui, server: Option<ServerAddress>) -> Self {
        let name = server.as_ref().map_or(THIS_COMPUTER.into(), ToString::to_string);
        Self::named(ui, server.unwrap_or_else(|| ui.computer.address()), name)
    }

    pub(crate) fn named(ui: &Ui, address: ServerAddress, server: String) -> Self {
        let session = Session::new(address, ui.profile.credentials());
        Self { session, transport: (ui.transport)(), server }
    }

    pub(crate) fn home(ui: &Ui) -> Self {
        Self::new(ui, ui.home.clone())
    }

    /// Runs the session, and gives its answers and troubles. Achievements it announces itself.
    pub(crate) fn pump(&mut self, ui: &mut Ui) -> Vec<Result<ServerMessage, String>> {
        self.session.pump(self.transport.as_mut(), ui.now);
        let mut news = Vec::new();
        while let Some(notice) = self.session.next_notice() {
            match notice {
                Notice::Achieved(id) => announce(ui, &id),
                Notice::Answer(answer) => news.push(Ok(answer)),
                Notice::Refused(refusal) => news.push(Err(refusal.to_string())),
                Notice::Failed(error) => news.push(Err(error.to_string())),
            }
        }
        news
    }

    /// Dials at once, since a screen that stands still may not be updated for a while.
    pub(crate) fn start(&mut self, ui: &Ui) {
        self.session.pump(self.transport.as_mut(), ui.now);
    }

    pub(crate) fn flush(&mut self) {
        self.session.flush(self.transport.as_mut());
    }
}

fn announce(ui: &mut Ui, id: &str) {
    if let Some(achievement) = arcade_games::achievements().find(|known| known.id == id) {
        let news = format!("★ {}: {}", achievement.title, achievement.goal);
        ui.toasts.add(news, ui.hues().gold);
        ui.sound(Effect::Achievement);
    }
}

/// One question to the home server. The line is closed once it is answered.
#[derive(Default)]
pub(crate) struct Question {
    link: Option<Link>,
    /// Why the last one got no answer.
    pub(crate) trouble: Option<String>,
}

impl Question {
    /// Asks, in place of any question that is still open.
    pub(crate) fn ask(&mut self, ui: &Ui, request: Request) {
        let mut link = Link::home(ui);
        link.session.request(request);
        link.start(ui);
        (self.link, self.trouble) = (Some(link), None);
    }

    pub(crate) fn is_open(&self) -> bool {
        self.link.is_some()
    }

    /// The answer, once.
    pub(crate) fn answer(&mut self, ui: &mut Ui) -> Option<ServerMessage> {
        let news = self.link.as_mut()?.pump(ui).into_iter().next()?;
        self.link = None;
        news.map_err(|trouble| self.trouble = Some(trouble)).ok()
    }
}
