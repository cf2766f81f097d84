//! The screen of a match of any game, from dialling to the result.

mod failure;
mod finish;
mod ghost;
mod hands;
mod help;
mod invite;
mod launch;
mod left_try;
mod lobby;
mod overlay;
mod photo;
mod round;
mod scorecard;
mod signs;
mod stakes;
mod standings;
mod wager;
mod waiting;

use arcade_games::{Contest, Game, SeatId};
use arcade_protocol::{BoardId, Entry, Response, Stage, Tick};

use self::failure::{Failure, Remedy};
pub(crate) use self::ghost::{OwnBest, Pacemaker};
pub use self::launch::Bookmark;
pub(crate) use self::launch::Launch;
use self::launch::Place;
use self::left_try::{LeftTry, open_try};
use self::lobby::Lobby;
pub(crate) use self::photo::point_out;
use self::round::Round;
pub(crate) use self::scorecard::Scorecard;
pub(crate) use self::stakes::Stakes;
use self::waiting::WaitingRoom;
use super::remote::{Remote, Reply};
use super::screens::ReplayDownload;
use super::widgets::{Hints, page};
use super::{Port, Screen, Ui};
use crate::draw::{DIM, Style};
use crate::keys::Position;
use crate::session::Play;

/// How the screen goes on, once a part of it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Transition {
    Leave,
    /// Starts over from the launch, on a new connection.
    Again,
    /// Starts over with the launch's alternative.
    Alternative,
    /// Goes on to what the win leads to.
    Next,
    /// Goes back into the queue, where a bot will do too.
    TakeBots,
    /// Goes on to race the player's own best.
    RaceBest(Contest),
}

pub(crate) struct Match {
    launch: Launch,
    /// `None` until the screen is first shown.
    remote: Option<Remote>,
    /// While this computer hosts: where friends can reach it, once the shell has said.
    listening: Option<Port>,
    /// Why there is no match.
    error: Option<Failure>,
    waiting_room: WaitingRoom,
    lobby: Lobby,
    round: Option<Round>,
    is_saved: bool,
    /// The table of the daily's try that is being played.
    open_try: Option<BoardId>,
    /// One that a restart has ended, until it is entered.
    left_try: Option<LeftTry>,
}

impl Match {
    pub(crate) fn new(launch: Launch) -> Self {
        Self {
            launch,
            remote: None,
            listening: None,
            error: None,
            waiting_room: WaitingRoom::default(),
            lobby: Lobby::default(),
            round: None,
            is_saved: false,
            open_try: None,
            left_try: None,
        }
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
                Some(Err(error)) => return self.error = Some(Failure::at_start(error)),
                None => return,
            },
        };
        remote.session.enter(self.launch.way_back.as_ref().unwrap_or(&self.launch.entry).clone());
        remote.start(ui);
        self.remote = Some(remote);
    }

    fn receive(&mut self, ui: &mut Ui, reply: Reply) {
        match (reply, &mut self.round, &mut self.remote) {
            (Ok(Response::Saved), ..) => self.is_saved = true,
            (reply, Some(round), Some(remote)) => round.receive(ui, remote, reply),
            (Err(error), ..) => {
                self.error = Some(Failure::to_enter(ui, &error.why, &mut self.launch));
            }
            (Ok(_), ..) => {}
        }
    }

    fn seat_computers(&self, ui: &mut Ui, play: &mut Play) {
        let pilot = (ui.cabinets.of(play.setup()).pilot)(play.setup());
        if let Some(pilot) = pilot.filter(|_| play.seat_ids().contains(&SeatId::FIRST)) {
            play.set_agent(SeatId::FIRST, pilot);
        }
        if let Some(rival) = &self.launch.rival {
            play.set_agent(SeatId::SECOND, (rival.pilot)(ui.seed()));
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
        let is_through = self.remote.as_ref().is_some_and(|it| it.session.round_trip().is_some());
        let words = match self.launch.entry {
            Entry::Quick(_) | Entry::QuickOrBot(_) if is_through => {
                "Looking for an opponent near your rating…".into()
            }
            _ => format!("Calling {server}…"),
        };
        ui.canvas.paragraph(area.centred(560, 60), &words, Style::medium(DIM).centred());
        Hints::bar(ui).offer(ui, Position::Escape, "cancel").then_some(Transition::Leave)
    }

    fn show_room(&mut self, ui: &mut Ui) -> Option<Transition> {
        let (Some(remote), Some(round)) = (&mut self.remote, &mut self.round) else {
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
            (Stage::Waiting | Stage::Over(_), true) if !round.shows_result() => {
                self.lobby.show(ui, remote, note.as_deref())
            }
            _ => round.show(ui, remote),
        }
    }

    /// Enters a daily's try once a restart has ended it.
    fn follow_try(&mut self, ui: &mut Ui, remote: &mut Remote) {
        let Some(play) = remote.session.play() else { return };
        let is_new_round = self.round.as_ref().is_some_and(|round| round.number != play.round());
        let before = std::mem::replace(&mut self.open_try, open_try(play));
        let ended = before.filter(|_| is_new_round && self.open_try.is_none());
        if let Some((board, nickname)) = ended.zip(ui.settings().nickname.clone()) {
            let own_line = Remote::home(ui);
            self.left_try = Some(LeftTry::new(ui, own_line, board, nickname));
        }
        if let Some(entered) = self.left_try.take_if(|it| it.advance(ui))
            && let Some(stakes) = self.round.as_mut().and_then(|round| round.stakes.as_mut())
        {
            stakes.ask(remote, &entered.nickname);
        }
    }

    /// Ends a daily's try that is open, and gives what has yet to enter it.
    fn leave_try(&mut self, ui: &Ui) -> Option<LeftTry> {
        let play = self.remote.as_ref().and_then(|remote| remote.session.play());
        // With no line the try does not end, and goes on under CONTINUE.
        let play = play.filter(|play| !play.is_reconnecting() && play.closed().is_none());
        let Some((board, nickname)) = play.and_then(open_try).zip(ui.settings().nickname.clone())
        else {
            return self.left_try.take();
        };
        let mut remote = self.remote.take()?;
        remote.session.leave(false);
        Some(LeftTry::new(ui, remote, board, nickname))
    }

    fn leave(&mut self, keep: bool) {
        if let Some(mut remote) = self.remote.take() {
            remote.session.leave(keep);
            remote.flush();
        }
        (self.listening, self.round, self.error, self.waiting_room, self.lobby) =
            Default::default();
    }
}

impl Screen for Match {
    fn update(&mut self, ui: &mut Ui) {
        for reply in self.remote.as_mut().map(|remote| remote.pump(ui)).unwrap_or_default() {
            self.receive(ui, reply);
        }
        let Some(mut remote) = self.remote.take() else { return };
        remote.warnings.drain(..).for_each(|warning| ui.warn(warning));
        self.follow_try(ui, &mut remote);
        if let Some(play) = remote.session.play_mut() {
            self.lobby.update(ui, play);
            if self.round.as_ref().is_none_or(|round| round.number != play.round()) {
                self.seat_computers(ui, play);
                let mut round = Round::new(ui, play, &self.launch);
                self.launch.remember(play);
                round.stakes = Stakes::of(ui, &mut remote, &self.launch);
                self.round.replace(round).into_iter().for_each(|last| last.log(ui));
            }
        } else if !self.is_saved {
            // A quick match can move to another node, where it is another room.
            (self.round, self.lobby) = Default::default();
        }
        if let Some(round) = &mut self.round {
            round.update(ui, &mut remote);
            // A result stays on show, though its room has closed.
            if let Some(play) = remote.session.play().filter(|_| !round.shows_result()) {
                self.error =
                    self.error.take().or_else(|| Some(Failure::cut_off(play, play.closed()?)));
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
        let Some(transition) = transition else { return };
        let play = self.remote.as_ref().and_then(|remote| remote.session.play());
        let next = play.and_then(|play| (ui.cabinets.of(play.setup()).next)(play.setup()));
        if let Some((_, setup)) = next.filter(|_| transition == Transition::Next) {
            self.launch = Launch::solo(setup);
        }
        self.round.iter().for_each(|round| round.log(ui));
        self.left_try = self.leave_try(ui);
        self.leave(false);
        match (
            transition,
            self.launch.alternative.take_if(|_| transition == Transition::Alternative),
        ) {
            (Transition::Leave, _) => match self.left_try.take() {
                Some(left_try) => ui.replace(left_try),
                None => ui.pop(),
            },
            (Transition::RaceBest(contest), _) => {
                ui.pop();
                ui.open(|ui| ReplayDownload::of_own_best(ui, contest));
            }
            (Transition::TakeBots, _) => {
                if let Entry::Quick(setup) = &self.launch.entry {
                    self.launch.entry = Entry::QuickOrBot(setup.clone());
                }
            }
            (_, Some(alternative)) => self.launch = *alternative,
            (_, None) => {}
        }
    }

    fn game(&self) -> Option<(Tick, &Game)> {
        Some(self.remote.as_ref()?.session.play().filter(|play| play.is_running())?.shown())
    }

    fn bookmark(&self) -> Option<Bookmark> {
        let play = self.remote.as_ref().and_then(|remote| remote.session.play());
        // A finished run waits under ENTER NAME anyway.
        let is_done = |play: &Play| {
            play.closed().is_some() || (play.result().is_some() && play.real_time_seat().is_none())
        };
        let way_back = match (play, &self.launch.place) {
            (_, Place::ThisComputer) => None,
            (Some(play), _) => (!is_done(play)).then(|| play.way_back()),
            (None, _) => self.launch.way_back.clone(),
        };
        let (entry, tournament) = (self.launch.entry.clone(), play.and_then(wager::billing));
        way_back.map(|way_back| Bookmark {
            entry,
            way_back,
            tournament: tournament.map(|it| it.tournament),
        })
    }

    fn gives_way(&self) -> bool {
        true
    }

    fn close(&mut self, _: &mut Ui) {
        self.leave(true);
    }
}
