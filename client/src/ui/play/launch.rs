//! Which match to play, where, and against whom.

use std::rc::Rc;

use arcade_games::{Setup, Skill};
use arcade_protocol::{Day, Entry, Occasion, SaveId, ServerAddress};

use super::ghost::GhostRun;
use crate::session::Play;
use crate::ui::{Bookmark, Ui};

pub(super) enum Place {
    Home,
    /// `None` is this computer.
    At(Option<ServerAddress>),
}

impl Place {
    pub(super) fn address(&self, ui: &Ui) -> Option<ServerAddress> {
        match self {
            Self::Home => ui.home.clone(),
            Self::At(address) => address.clone(),
        }
    }
}

pub(crate) struct Launch {
    pub(super) entry: Entry,
    /// What is tried first in place of `entry`.
    pub(super) rejoin: Option<Entry>,
    pub(super) place: Place,
    pub(super) rival: Option<Skill>,
    pub(super) ghost: Option<Rc<GhostRun>>,
    /// What to offer while nobody comes.
    pub(super) alternative: Option<Box<Self>>,
    /// Whether the screen below is the invite's prompt, which closes once the room is entered.
    pub(super) is_over_prompt: bool,
}

impl Launch {
    fn new(entry: Entry, place: Place) -> Self {
        let (rejoin, rival, ghost, alternative) = Default::default();
        Self { entry, rejoin, place, rival, ghost, alternative, is_over_prompt: false }
    }

    /// A match with every seat at this keyboard. One that cannot be ranked stays on this computer.
    pub(crate) fn solo(setup: Setup) -> Self {
        let stays_here = setup.spec().is_ok_and(|spec| spec.demo || spec.seats > 1);
        Self::new(Entry::Start(setup), if stays_here { Place::At(None) } else { Place::Home })
    }

    /// A game that no server is to see but this computer's.
    pub(crate) fn private(setup: Setup) -> Self {
        Self::new(Entry::Start(setup), Place::At(None))
    }

    /// A duel against the computer, which has the second seat.
    pub(crate) fn against(setup: Setup, skill: Skill) -> Self {
        Self { rival: Some(skill), ..Self::solo(setup) }
    }

    pub(crate) fn daily(setup: Setup) -> Self {
        Self::new(Entry::Daily(setup), Place::Home)
    }

    /// Goes on with the attempt of `day`, or practises its course. No other day's attempt is spent.
    pub(crate) fn daily_again(setup: Setup, day: Day) -> Self {
        Self::new(Entry::DailyOf { setup, day }, Place::Home)
    }

    /// A race counts for nothing, so it stays on this computer.
    pub(crate) fn race(ghost: GhostRun) -> Self {
        let (setup, course) = (ghost.replay.setup().clone(), ghost.replay.course().0);
        let entry = Entry::Race { setup, course };
        Self { ghost: Some(ghost.into()), ..Self::new(entry, Place::At(None)) }
    }

    pub(crate) fn load(save: SaveId) -> Self {
        Self::new(Entry::Load(save), Place::Home)
    }

    pub(crate) fn host(setup: Setup) -> Self {
        Self::new(Entry::Host(setup), Place::Home)
    }

    /// A quick match on the home server, with `alternative` on offer while nobody comes.
    pub(crate) fn quick(setup: Setup, alternative: Option<Self>) -> Self {
        let alternative = alternative.map(Box::new);
        Self { alternative, ..Self::new(Entry::Quick(setup), Place::Home) }
    }

    /// Somebody else's room. With no `server` it is on this computer.
    pub(crate) fn visit(entry: Entry, server: Option<ServerAddress>) -> Self {
        Self::new(entry, Place::At(server))
    }

    pub(crate) fn resume(bookmark: Bookmark) -> Self {
        Self { rejoin: Some(bookmark.rejoin), ..Self::new(bookmark.entry, Place::Home) }
    }

    pub(crate) fn over_prompt(self) -> Self {
        Self { is_over_prompt: true, ..self }
    }

    /// A save is loaded once; after that, playing again means a new game. A daily keeps its day.
    pub(super) fn remember(&mut self, play: &Play) {
        self.rejoin = None;
        let setup = play.setup().clone();
        match (&self.entry, &play.state().occasion) {
            (Entry::Load(_) | Entry::Daily(_), &Occasion::Daily(day)) => {
                self.entry = Entry::DailyOf { setup, day }
            }
            (Entry::Load(_), _) => self.entry = Entry::Start(setup),
            _ => {}
        }
    }

    /// Whether this computer could run the match in place of the home server.
    pub(super) fn can_move_here(&self, ui: &Ui) -> bool {
        let has_another_home = ui.home.is_some() && !ui.is_in_browser;
        has_another_home && matches!((&self.entry, &self.place), (Entry::Start(_), Place::Home))
    }

    pub(super) fn game_title(&self, ui: &Ui) -> &'static str {
        self.entry.setup().map_or("match", |setup| ui.cabinets.of(setup).title)
    }
}
