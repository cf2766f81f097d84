//! The first screen, and the screen that each [`Route`] leads to.

use arcade_games::Setup;
use arcade_protocol::{Destination, Entry, Invite, MatchId, Replay, RunId, ServerAddress};

use super::bookmark::Bookmark;
use super::context::{Navigation, Screen, Ui};
use super::route::Route;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::{
    DailyPage, InvitePrompt, ModeMenu, PlayerPage, Ranking, ReplayDownload, ReplayViewer,
    SettingsPage, Together, TournamentPage, linked,
};
use crate::ui::sounds;

/// The first thing that the window shows.
pub enum Opening {
    /// The arcade's menu.
    Menu,
    /// A match with every seat at this keyboard.
    Play(Setup),
    /// A duel that waits for a friend.
    Host(Setup),
    /// A friend's duel.
    Join(Invite),
    /// Somebody's match, as a spectator.
    Watch(Invite),
    /// A replay.
    Replay(Box<Replay>),
    /// The replay of a run on the home server.
    Run(RunId),
    /// The replay of a duel or a party there.
    Match(MatchId),
    /// A challenge or a tournament, on this server or else on the home server.
    Linked(Option<ServerAddress>, Destination),
    /// The daily challenge.
    Daily,
    /// A link that carries a level.
    Link(String),
    /// The match that the page showed before it was loaded again.
    Resume(Bookmark),
}

/// The games' own screens, which `ui` does not know by name.
#[derive(Clone, Copy)]
pub(crate) struct GameScreens {
    /// The menu of the rules with this name, if a plain [`ModeMenu`] will not do.
    pub(crate) menu: fn(&str) -> Option<Box<dyn Screen>>,
    /// The screen for a link, if it carries a level.
    pub(crate) open_link: fn(&str) -> Option<Box<dyn Screen>>,
}

impl GameScreens {
    /// Stacks up the screens by which a player would have come to `opening`.
    pub(super) fn open(self, ui: &mut Ui, opening: Opening) {
        match opening {
            Opening::Menu => {}
            Opening::Play(setup) => {
                self.follow(ui, Route::Mode(ui.cabinets.mode_of(&setup)));
                ui.push(MatchScreen::new(Launch::solo(setup)));
            }
            Opening::Host(setup) => {
                self.follow(ui, Route::Together);
                ui.push(MatchScreen::new(Launch::host(setup)));
            }
            Opening::Join(invite) => InvitePrompt::join().open_with(ui, &invite),
            Opening::Watch(invite) => InvitePrompt::watch().open_with(ui, &invite),
            Opening::Replay(replay) => self.follow(ui, Route::Replay(replay)),
            Opening::Run(run) => ui.open(|ui| ReplayDownload::of_run(&ui.home_server(), run, None)),
            Opening::Match(id) => ui.open(|ui| ReplayDownload::of_match(&ui.home_server(), id)),
            Opening::Linked(address, to) => {
                let server = ui.server(address.or(ui.home.clone()));
                ui.push_boxed(linked(server, to));
            }
            Opening::Daily => ui.push(DailyPage::default()),
            Opening::Link(link) => match (self.open_link)(&link) {
                Some(screen) => ui.push_boxed(screen),
                None => ui.warn("This arcade does not know what the end of the link means."),
            },
            Opening::Resume(bookmark) => {
                if let Some((room, false)) = bookmark.shared_room() {
                    ui.tournaments.joined_rooms.push(room);
                }
                if let Some(id) = bookmark.tournament {
                    ui.open(|ui| TournamentPage::new(ui.home_server(), id));
                }
                ui.push(MatchScreen::new(Launch::resume(bookmark)));
            }
        }
    }

    pub(super) fn follow(self, ui: &mut Ui, route: Route) {
        match route {
            Route::Mode(mode) if !mode.is_party => {
                let menu = (self.menu)(mode.rules);
                ui.push_boxed(menu.unwrap_or_else(|| Box::new(ModeMenu::new(mode))));
            }
            Route::Together | Route::Mode(_) => ui.push(Together::default()),
            Route::Settings => ui.push(SettingsPage::over_a_game()),
            Route::Player(nickname) => ui.open(|ui| PlayerPage::new(ui, nickname)),
            Route::TeamRanking(rules, size) => ui.push(Ranking::of_teams(rules, size)),
            Route::Replay(replay) => ui.push(ReplayViewer::new(ui.cabinets, *replay, None)),
            Route::RaceBest(contest) => ui.open(|ui| ReplayDownload::of_own_best(ui, contest)),
            Route::TournamentMatch(server, id, room) => {
                ui.tournaments.joined_rooms.push(room);
                ui.navigations.push_back(Navigation::CloseForTournament);
                let launch = Launch::visit(Entry::Join(room), server.address.clone());
                ui.push(TournamentPage::new(server, id));
                ui.push(MatchScreen::new(launch));
                ui.sound(sounds::DOORBELL);
            }
        }
    }
}
