//! The screen of a match of any game, from dialling to the result.

mod abandoned_attempt;
mod error_dialog;
mod ghost;
mod held_keys;
mod help;
mod invite;
mod launch;
mod lobby;
mod match_view;
mod occasion;
mod overlay;
mod photo;
mod result_view;
mod scorecard;
mod signs;
mod standings;
mod targets;
mod waiting;

use arcade_games::{Contest, Game, SeatId, Skill};
use arcade_protocol::{BoardId, Entry, Player, Response, Stage, Tick};

use self::abandoned_attempt::{AbandonedAttempt, open_attempt};
use self::error_dialog::{ErrorDialog, Remedy};
pub(crate) use self::ghost::{GhostRun, StoredGhost};
pub use self::launch::Bookmark;
pub(crate) use self::launch::Launch;
use self::launch::Place;
use self::lobby::Lobby;
use self::match_view::MatchView;
pub(crate) use self::photo::mark_crash;
pub(crate) use self::scorecard::Scorecard;
pub(crate) use self::targets::RunTargets;
use self::waiting::WaitingRoom;
use super::remote::{Remote, Reply};
use super::screens::ReplayDownload;
use super::widgets::{Hints, page};
use super::{Port, Screen, Ui};
use crate::draw::{DIM, Style};
use crate::keys::Position;
use crate::session::Play;

const MUST_RECONNECT: &str = "That must wait until the line is back.";

/// How the screen goes on, once a part of it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Transition {
    Leave,
    /// Starts over from the launch, on a new connection.
    Again,
    /// Starts over with the launch's alternative.
    Alternative,
    /// Goes on to the set-up that follows a win, such as the next level.
    Next,
    /// Goes back into the queue, where a bot will do too.
    TakeBots,
    /// Goes on to race the player's own best.
    RaceBest(Contest),
}

/// The seats that are taken, by people or by computer players.
fn player_count(play: &Play) -> usize {
    play.state().players.iter().filter(|player| !player.left).count()
}

/// This client's player in a duel or a party.
fn own_player(play: &Play) -> Option<&Player> {
    play.state().players.get(play.real_time_seat()?.index())
}

pub(crate) struct MatchScreen {
    launch: Launch,
    /// `None` until the screen is first shown.
    remote: Option<Remote>,
    /// While this computer hosts: where friends can reach it, once the shell has said.
    listening: Option<Port>,
    /// Why there is no match.
    error: Option<ErrorDialog>,
    waiting_room: WaitingRoom,
    lobby: Lobby,
    match_view: Option<MatchView>,
    is_saved: bool,
    /// The table of the daily's attempt that is being played.
    open_attempt: Option<BoardId>,
    /// An attempt that RESTART or EXIT has ended, until it is entered in the table.
    abandoned: Option<AbandonedAttempt>,
}

impl MatchScreen {
    pub(crate) fn new(launch: Launch) -> Self {
        Self {
            launch,
            remote: None,
            listening: None,
            error: None,
            waiting_room: WaitingRoom::default(),
            lobby: Lobby::default(),
            match_view: None,
            is_saved: false,
            open_attempt: None,
            abandoned: None,
        }
    }

    fn play(&self) -> Option<&Play> {
        self.remote.as_ref()?.session.play()
    }

    /// Dials the launch's server. A host on this computer first waits for the shell to listen.
    fn connect(&mut self, ui: &mut Ui) {
        let mut remote = match (&self.launch.place, &ui.home, &self.listening) {
            (Place::Home, ..) | (Place::Hosting, Some(_), _) => Remote::home(ui),
            (Place::ThisComputer, ..) => Remote::new(ui, None),
            (Place::At(server), ..) => Remote::new(ui, Some(server.clone())),
            (Place::Hosting, None, None) => {
                ui.output.is_animating = true;
                return self.listening = Some(ui.listen());
            }
            (Place::Hosting, None, Some(answer)) => match answer.borrow().clone() {
                Some(Ok(listening)) => Remote::named(ui, listening.address, ui.home_name()),
                Some(Err(error)) => return self.error = Some(ErrorDialog::at_start(error)),
                None => return,
            },
        };
        remote.session.enter(self.launch.rejoin.as_ref().unwrap_or(&self.launch.entry).clone());
        remote.start(ui);
        self.remote = Some(remote);
    }

    fn receive(&mut self, ui: &mut Ui, reply: Reply) {
        match (reply, &mut self.match_view, &mut self.remote) {
            (Ok(Response::Saved), ..) => self.is_saved = true,
            (reply, Some(match_view), Some(remote)) => match_view.receive(ui, remote, reply),
            (Err(error), ..) => {
                self.error = Some(ErrorDialog::not_entered(ui, &error.why, &mut self.launch));
            }
            (Ok(_), ..) => {}
        }
    }

    fn seat_computers(&self, ui: &mut Ui, play: &mut Play) {
        if play.spec().demo && play.seat_ids().contains(&SeatId::FIRST) {
            play.set_agent(SeatId::FIRST, play.setup().computer(Skill::Hard, 0));
        }
        if let Some(skill) = self.launch.rival {
            play.set_agent(SeatId::SECOND, play.setup().computer(skill, ui.seed()));
        }
    }

    fn show_error(&mut self, ui: &mut Ui) -> Option<Transition> {
        let title = self.launch.game_title(ui);
        match self.error.as_mut()?.show(ui, title)? {
            Remedy::Retry => {}
            Remedy::MoveHere => {
                // The menus show the home server's saves and scores, so it must change too.
                ui.home = None;
                ui.tell("Your home server is this computer, until you close Arcade.");
            }
            Remedy::Watch(code) => self.launch.entry = Entry::Watch(code),
            Remedy::Leave => return Some(Transition::Leave),
        }
        Some(Transition::Again)
    }

    fn show_dialling(&self, ui: &mut Ui) -> Option<Transition> {
        let area = page(ui, "", ui.hues().cyan);
        ui.output.title = format!("{} - waiting", self.launch.game_title(ui));
        let server = self.remote.as_ref().map_or("the server", |remote| &remote.server);
        let is_connected = self.remote.as_ref().is_some_and(|it| it.session.round_trip().is_some());
        let words = match self.launch.entry {
            Entry::Quick(_) | Entry::QuickOrBot(_) if is_connected => {
                "Looking for an opponent near your rating…".into()
            }
            _ => format!("Calling {server}…"),
        };
        ui.canvas.paragraph(area.centred(560, 60), &words, Style::medium(DIM).centred());
        Hints::bar(ui).offer(ui, Position::Escape, "cancel").then_some(Transition::Leave)
    }

    fn show_room(&mut self, ui: &mut Ui) -> Option<Transition> {
        let (Some(remote), Some(match_view)) = (&mut self.remote, &mut self.match_view) else {
            return self.show_dialling(ui);
        };
        if std::mem::take(&mut self.launch.is_over_prompt) {
            ui.drop_screen_below();
        }
        let note = self.listening.as_ref().and_then(|answer| answer.borrow().clone()?.ok()?.note);
        let state = remote.session.play()?.state();
        match (&state.stage, state.lobby.is_some()) {
            (Stage::Waiting, false) => {
                self.waiting_room.show(ui, remote, &self.launch, note.as_deref())
            }
            (Stage::Waiting | Stage::Over(_), true) if !match_view.shows_result() => {
                self.lobby.show(ui, remote, note.as_deref())
            }
            _ => match_view.show(ui, remote),
        }
    }

    /// Enters a daily's attempt once a restart has ended it.
    fn follow_attempt(&mut self, ui: &mut Ui, remote: &mut Remote) {
        let Some(play) = remote.session.play() else { return };
        let is_new_match =
            self.match_view.as_ref().is_some_and(|it| it.number != play.match_number());
        let before = std::mem::replace(&mut self.open_attempt, open_attempt(play));
        let ended = before.filter(|_| is_new_match && self.open_attempt.is_none());
        if let Some((board, nickname)) = ended.zip(ui.settings().nickname.clone()) {
            let own_remote = Remote::home(ui);
            self.abandoned = Some(AbandonedAttempt::new(ui, own_remote, board, nickname));
        }
        if let Some(entered) = self.abandoned.take_if(|it| it.advance(ui))
            && let Some(targets) = self.match_view.as_mut().and_then(|it| it.targets.as_mut())
        {
            targets.ask(remote, &entered.nickname);
        }
    }

    /// Ends a daily's attempt that is open, and gives the step that enters it in the table.
    fn abandon_attempt(&mut self, ui: &Ui) -> Option<AbandonedAttempt> {
        // With no connection the attempt does not end, and goes on under CONTINUE.
        let play = self.play().filter(|play| !play.is_reconnecting() && play.closed().is_none());
        let attempt = play.and_then(open_attempt).zip(ui.settings().nickname.clone());
        let Some((board, nickname)) = attempt else { return self.abandoned.take() };
        let mut remote = self.remote.take()?;
        remote.session.leave(false);
        Some(AbandonedAttempt::new(ui, remote, board, nickname))
    }

    /// Leaves the room. Unless the screen closes too, its next `show` dials the launch again.
    fn go_on(&mut self, ui: &mut Ui, transition: Transition) {
        let next = self.play().and_then(|play| (ui.cabinets.of(play.setup()).next)(play.setup()));
        self.match_view.iter().for_each(|it| it.log(ui));
        self.abandoned = self.abandon_attempt(ui);
        self.leave(false);
        match transition {
            Transition::Leave => match self.abandoned.take() {
                Some(abandoned) => ui.replace(abandoned),
                None => ui.pop(),
            },
            Transition::RaceBest(contest) => {
                ui.pop();
                ui.open(|ui| ReplayDownload::of_own_best(ui, contest));
            }
            Transition::Next if let Some((_, setup)) = next => self.launch = Launch::solo(setup),
            Transition::Alternative if let Some(it) = self.launch.alternative.take() => {
                self.launch = *it
            }
            Transition::TakeBots if let Entry::Quick(setup) = &self.launch.entry => {
                self.launch.entry = Entry::QuickOrBot(setup.clone());
            }
            _ => {}
        }
    }

    fn leave(&mut self, keep: bool) {
        if let Some(mut remote) = self.remote.take() {
            remote.session.leave(keep);
            remote.flush();
        }
        (self.listening, self.match_view, self.error, self.waiting_room, self.lobby) =
            Default::default();
    }
}

impl Screen for MatchScreen {
    fn update(&mut self, ui: &mut Ui) {
        for reply in self.remote.as_mut().map(|remote| remote.pump(ui)).unwrap_or_default() {
            self.receive(ui, reply);
        }
        let Some(mut remote) = self.remote.take() else { return };
        remote.warnings.drain(..).for_each(|warning| ui.warn(warning));
        self.follow_attempt(ui, &mut remote);
        if let Some(play) = remote.session.play_mut() {
            self.lobby.update(ui, play);
            if self.match_view.as_ref().is_none_or(|it| it.number != play.match_number()) {
                self.seat_computers(ui, play);
                let mut match_view = MatchView::new(ui, play, &self.launch);
                self.launch.remember(play);
                match_view.targets = RunTargets::of(ui, &mut remote, &self.launch);
                self.match_view.replace(match_view).into_iter().for_each(|last| last.log(ui));
            }
        } else if !self.is_saved {
            // A quick match can move to another node, where it is another room.
            (self.match_view, self.lobby) = Default::default();
        }
        if let Some(match_view) = &mut self.match_view {
            match_view.update(ui, &mut remote);
            // A result stays on show, though its room has closed.
            if let Some(play) = remote.session.play().filter(|_| !match_view.shows_result()) {
                self.error =
                    self.error.take().or_else(|| Some(ErrorDialog::cut_off(play, play.closed()?)));
            }
        }
        remote.flush();
        self.remote = Some(remote);
    }

    fn show(&mut self, ui: &mut Ui) {
        // Not in `update`, or a match would start under a message that covers it.
        if self.remote.is_none() && self.error.is_none() {
            self.connect(ui);
        }
        let transition = if self.is_saved {
            ui.tell("Saved. LOAD continues the game.");
            Some(Transition::Leave)
        } else if self.error.is_some() {
            self.show_error(ui)
        } else {
            self.show_room(ui)
        };
        if let Some(remote) = &mut self.remote {
            remote.flush();
        }
        if let Some(transition) = transition {
            self.go_on(ui, transition);
        }
    }

    fn game(&self) -> Option<(Tick, &Game)> {
        Some(self.play().filter(|play| play.is_running())?.shown())
    }

    fn bookmark(&self) -> Option<Bookmark> {
        // A finished run waits under ENTER NAME anyway.
        let is_done = |play: &Play| {
            play.closed().is_some() || (play.result().is_some() && play.real_time_seat().is_none())
        };
        let rejoin = match (self.play(), &self.launch.place) {
            (_, Place::ThisComputer) => None,
            (Some(play), _) => (!is_done(play)).then(|| play.rejoin_entry()),
            (None, _) => self.launch.rejoin.clone(),
        };
        let tournament = self.play().and_then(occasion::tournament_match).map(|it| it.tournament);
        Some(Bookmark { entry: self.launch.entry.clone(), rejoin: rejoin?, tournament })
    }

    fn closes_for_tournament(&self) -> bool {
        true
    }

    fn close(&mut self, _: &mut Ui) {
        self.leave(true);
    }
}
