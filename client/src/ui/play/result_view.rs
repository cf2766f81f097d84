//! The end of a match: a moment to see it, the closing story, and then the result.

use std::rc::Rc;
use std::time::Duration;

use arcade_games::{Contest, SeatId};
use arcade_protocol::{Cause, Command, Entry, LobbyCall, MatchResult, Occasion, Replay};

use super::ghost::StoredGhost;
use super::photo::{Photo, mark_crash};
use super::scorecard::Scorecard;
use super::seats::{MUST_RECONNECT, free_seat, hosts_duel, leave_party};
use super::targets::RunTargets;
use super::team_result::TeamResult;
use super::transition::Transition;
use super::{occasion, standings};
use crate::keys::Position;
use crate::session::{Play, Purpose, SessionEvent};
use crate::ui::widgets::{Hints, Item, Menu, Story, confetti};
use crate::ui::{
    Cabinet, Crash, Effect, Event, Question, Route, Server, Tag, Ui, View, Write, sounds,
};

/// How long the last moment shows before anything covers it. Keys do nothing meanwhile.
const LINGER_SECONDS: f32 = 0.9;
/// The window's title changes half a second before that.
const TITLE_SECONDS: f32 = LINGER_SECONDS - 0.5;
/// From then on, Enter plays a lost course again without waiting for the result.
const AGAIN_SECONDS: f32 = 0.5;
/// How long the podium moves.
const CEREMONY_SECONDS: f32 = 4.0;
/// When a party's result gives way to its lobby.
const LOBBY_SECONDS: f32 = 15.0;

pub(super) struct ResultView {
    result: MatchResult,
    since: Duration,
    tags: Vec<Tag>,
    /// Whether a key has gone down since the end. Until then, keys held from the game are ignored.
    has_fresh_press: bool,
    story: Option<Story>,
    /// A solo game's result.
    card: Option<Scorecard>,
    /// A co-op game's.
    team: Option<TeamResult>,
    menu: Menu,
    replay: Option<Replay>,
    wants_replay: bool,
    /// Whether another match has been asked for. The server's status says so a round trip late.
    wants_again: bool,
    /// Whether the player has gone on to the lobby.
    is_dismissed: bool,
    /// Whether it gives way to the lobby by itself, as it does the first time.
    is_timed: bool,
    /// How the room was entered.
    entry: Entry,
    /// The contest in which this game is a new best, until its replay has come to be the ghost.
    new_ghost: Option<Contest>,
    ghost_write: Write,
}

#[derive(Clone, Copy, Hash)]
enum Choice {
    Go(Transition),
    /// A hosted duel's rematch, rated or not.
    Rematch(bool),
    /// Frees the guest's seat, for somebody else.
    Invite,
}

impl ResultView {
    pub(super) fn new(
        ui: &mut Ui,
        play: &mut Play,
        (server, entry): (&Rc<Server>, &Entry),
        view: &dyn View,
        tags: Vec<Tag>,
        targets: Option<RunTargets>,
    ) -> Option<Self> {
        let (result, spec) = (play.result()?.clone(), play.spec());
        let (own, winner) = (standings::own_place(&result, &tags), result.placings.winner());
        ui.sound(match (own, winner) {
            (Some(2..), _) => sounds::LOSE,
            (_, Some(_)) => sounds::WIN,
            (_, None) if spec.seats > 1 && !spec.is_coop => sounds::DRAW,
            (_, None) => sounds::LOSE,
        });
        if result.cause == Cause::Rules && (spec.seats > 1 || winner.is_none()) && !spec.has_lobby()
        {
            ui.sound(sounds::CRASH);
        }
        // The server does not keep an online match's replay for ever.
        if play.real_time_seat().is_some() {
            play.command(Command::Replay);
        }
        let (mut story, record) = (None, play.shown().1.qualifies().then(|| result.record.clone()));
        let verdict = (spec.seats == 1).then(|| view.verdict(play.shown().1, winner.is_some()));
        let card = verdict.map(|mut verdict| {
            story = verdict.story.take().filter(|_| result.cause == Cause::Rules).map(Story::new);
            if result.cause == Cause::TimeUp {
                verdict.headline = "TIME IS UP".into();
            }
            let mut card = Scorecard::new(ui, server, verdict, targets, record, result.run);
            if spec.has_course {
                card.submit_last_nickname(ui);
            }
            card
        });
        let (since, menu) = (ui.now, Menu::default());
        Some(Self {
            team: TeamResult::of(play, &result, server),
            result,
            since,
            tags,
            has_fresh_press: false,
            story,
            card,
            menu,
            replay: None,
            wants_replay: false,
            wants_again: false,
            is_dismissed: false,
            is_timed: true,
            entry: entry.clone(),
            new_ghost: None,
            ghost_write: Write::default(),
        })
    }

    /// Keeps the run on this device, to be raced.
    pub(super) fn keep_ghost(&mut self, play: &mut Play, contest: Contest) {
        self.new_ghost = Some(contest);
        play.command(Command::Replay);
    }

    pub(super) fn is_dismissed(&self) -> bool {
        self.is_dismissed
    }

    /// Shows it again from the lobby, until the player leaves it.
    pub(super) fn reopen(&mut self) {
        (self.is_dismissed, self.is_timed) = (false, false);
    }

    pub(super) fn update(&mut self, ui: &mut Ui) {
        self.card.iter_mut().for_each(|card| card.update(ui));
    }

    /// The seconds since the result came.
    pub(super) fn age(&self, ui: &Ui) -> f32 {
        ui.since(self.since)
    }

    /// The state for the window's title.
    pub(super) fn state(&self, ui: &Ui) -> Option<&'static str> {
        let is_naming =
            self.story.is_none() && self.card.as_ref().is_some_and(Scorecard::is_naming);
        let state = if is_naming { "enter name" } else { "game over" };
        (self.age(ui) >= TITLE_SECONDS).then_some(state)
    }

    pub(super) fn receive(&mut self, ui: &mut Ui, play: &Play, event: &SessionEvent) {
        match event {
            SessionEvent::Replay(file) => {
                match Replay::from_bytes(file) {
                    Ok(replay) => self.replay = Some(replay),
                    Err(error) => return ui.warn(error.to_string()),
                }
                if let Some(contest) = self.new_ghost.take() {
                    StoredGhost::keep(ui, &self.ghost_write, contest, file);
                }
                if play.real_time_seat().is_some() {
                    let name = format!("{}-{}", play.code(), play.match_number());
                    ui.effects.push(Effect::StoreReplay(name, file.clone()));
                }
            }
            SessionEvent::Failed(Some(Purpose::Command(Command::Restart)), _) => {
                self.wants_again = false
            }
            _ => {}
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        play: &mut Play,
        server: &Server,
        crash: Option<Crash>,
    ) -> Option<Transition> {
        let age = self.age(ui);
        self.ghost_write.poll(ui);
        ui.output.is_animating |= age < CEREMONY_SECONDS;
        // The lobby must not come under a finger that is about to answer.
        self.is_timed &= ui.question.is_none();
        self.is_dismissed = self.is_timed && age > LOBBY_SECONDS && play.spec().has_lobby();
        if age < LINGER_SECONDS {
            crash.iter().for_each(|crash| mark_crash(ui, crash, age));
            let mut hints = Hints::bar(ui);
            let can_play_again = play.spec().has_course
                && age >= AGAIN_SECONDS
                && self.result.placings.winner().is_none()
                && !play.seat_ids().is_empty()
                && !self.card.as_ref().is_some_and(Scorecard::is_naming);
            let is_wanted = can_play_again && hints.offer(ui, Position::Enter, "play again");
            return self.carry_out(ui, play, is_wanted.then_some(Transition::Again)?);
        }
        let has_room = self.card.as_ref().is_none_or(|card| card.width() <= Photo::ROOM_BESIDE);
        let photo = crash.filter(|_| has_room).map(|crash| Photo::take(ui, crash));
        let transition = self.show_result(ui, play, server, age - LINGER_SECONDS);
        photo.iter().for_each(|photo| photo.draw(ui));
        transition
    }

    fn show_result(
        &mut self,
        ui: &mut Ui,
        play: &mut Play,
        server: &Server,
        age: f32,
    ) -> Option<Transition> {
        self.has_fresh_press |= ui.press().is_some_and(|press| !press.repeat);
        ui.event.take_if(|input| matches!(input, Event::Press(_)) && !self.has_fresh_press);
        if let Some(story) = &mut self.story {
            let is_over = story.show(ui);
            self.story.take_if(|_| is_over);
            return None;
        }
        let cabinet = ui.cabinets.of(play.setup());
        let (accent, items) = (ui.accent(cabinet), self.items(ui, play, cabinet));
        let height = Menu::height(&items);
        let area = match (&mut self.card, self.team.as_ref().zip(cabinet.multiplayer)) {
            (Some(card), _) => card.show(ui, play.is_reconnecting(), accent, height)?,
            (_, Some((team, multiplayer))) => {
                team.draw(ui, (&self.result, &self.tags), multiplayer, height)
            }
            _ => standings::draw(ui, play, &self.result, &self.tags, age, height),
        };
        let chosen = self.menu.choose(ui, area.centred(250, area.h), &items, accent);
        if let Some(card) = &self.card {
            card.celebrate(ui);
        } else if (self.result.placings.winner().and_then(|seat| self.tags.get(seat.index())))
            .is_some_and(|tag| tag.keys.is_some())
            || self.team.as_ref().is_some_and(TeamResult::is_best)
        {
            confetti(ui, age);
        }
        let mut hints = if items.is_empty() { Hints::bar(ui) } else { Hints::bar(ui).choosing(ui) };
        let escape = if play.spec().has_lobby() {
            hints.shortcut(ui, Position::Escape, "lobby").then_some(Transition::Again)
        } else if items.is_empty() {
            let question = Question::new(
                "EXIT?",
                "Your match goes on. Stay away, and you forfeit it.",
                ["STAY", "EXIT"],
            );
            let question = Some(&question).filter(|_| !play.seat_ids().is_empty());
            hints.offer_asking(ui, Position::Escape, "exit", question).then_some(Transition::Leave)
        } else {
            hints.shortcut(ui, Position::Escape, "exit").then_some(Transition::Leave)
        };
        self.offer_replay(ui, &mut hints, play);
        if self.is_timed && play.spec().has_lobby() {
            hints.aside(ui, &format!("lobby in {:.0} s", (LOBBY_SECONDS - self.age(ui)).ceil()));
        } else {
            hints.server(ui, &server.name());
        }
        let transition = match chosen {
            Some(Choice::Go(transition)) => transition,
            Some(Choice::Rematch(is_rated)) => {
                play.command(Command::Rate(is_rated));
                Transition::Again
            }
            Some(Choice::Invite) => {
                play.call_lobby(LobbyCall::Remove(SeatId::SECOND));
                return None;
            }
            None => escape?,
        };
        self.carry_out(ui, play, transition)
    }

    /// Restarts in this room where it can. Gives any other transition back, for the screen.
    fn carry_out(
        &mut self,
        ui: &mut Ui,
        play: &mut Play,
        transition: Transition,
    ) -> Option<Transition> {
        match transition {
            Transition::Again if play.spec().has_lobby() => self.is_dismissed = true,
            Transition::Again if play.closed().is_none() && !play.is_reconnecting() => {
                self.wants_again = true;
                play.command(Command::Restart);
            }
            Transition::Again if play.real_time_seat().is_some() => ui.warn(MUST_RECONNECT),
            transition => return Some(transition),
        }
        None
    }

    fn offer_replay(&mut self, ui: &mut Ui, hints: &mut Hints, play: &mut Play) {
        // The server forgets a request for a rematch when the connection drops.
        self.wants_again &= play.real_time_seat().is_none()
            || !(play.is_reconnecting() || standings::is_deserted(play));
        // The next match can start at any moment, and must not do so behind a replay.
        if self.wants_again || occasion::tournament_match(play).is_some() {
            self.wants_replay = false;
            return;
        }
        let is_secret = matches!(play.state().occasion, Occasion::Daily(_));
        let can_ask = play.closed().is_none() && !play.seat_ids().is_empty() && !is_secret;
        if (can_ask || self.replay.is_some()) && hints.letter(ui, 'r', "replay") {
            self.wants_replay = true;
            if self.replay.is_none() {
                play.command(Command::Replay);
            }
        }
        if let Some(replay) = &self.replay
            && std::mem::take(&mut self.wants_replay)
        {
            ui.go(Route::Replay(Box::new(replay.clone())));
        }
    }

    fn items(&self, ui: &Ui, play: &Play, cabinet: &Cabinet) -> Vec<Item<Choice>> {
        let (occasion, item) =
            (&play.state().occasion, |to, label| Item::new(Choice::Go(to), label));
        if let Some(info) = occasion::tournament_match(play) {
            // Between two duels, an Enter too many must not take a player out of their match.
            return Vec::from_iter(info.is_decided.then(|| item(Transition::Leave, "CARRY ON")));
        }
        let again = match (play.seat_ids().len(), play.real_time_seat(), occasion) {
            _ if play.spec().has_lobby() => Some("TO THE LOBBY"),
            (0, ..) => None,
            (_, Some(_), _) if standings::is_deserted(play) => None,
            (_, _, Occasion::Daily(_)) => Some("PRACTISE"),
            (_, _, Occasion::Race) => Some("RACE AGAIN"),
            (1, None, _) => Some("PLAY AGAIN"),
            _ => Some("REMATCH"),
        };
        let has_won = self.result.placings.winner().is_some_and(|it| play.seat_ids() == [it]);
        let next = (cabinet.next)(play.setup()).filter(|_| has_won);
        let mut items = Vec::from_iter(next.map(|(label, _)| item(Transition::Next, label)));
        match occasion::rating_agreement(play) {
            Some(agreement)
                if agreement.is_possible
                    && matches!(self.entry, Entry::Host(_) | Entry::Join(_))
                    && again.is_some() =>
            {
                // The first item, which Enter chooses, keeps the duel as it was.
                for is_rated in [agreement.is_rated, !agreement.is_rated] {
                    let label = if is_rated { "RATED REMATCH" } else { "REMATCH" };
                    items.push(Item::new(Choice::Rematch(is_rated), label));
                }
            }
            _ => items.extend(again.map(|label| item(Transition::Again, label))),
        }
        let is_own_run = play.spec().has_course && *occasion == Occasion::Plain && again.is_some();
        let best = Contest::of(play.setup())
            .filter(|it| is_own_run && ui.logbook.bests.contains_key(it.0));
        items.extend(best.map(|_| item(Transition::RaceBest, "RACE YOUR BEST")));
        let is_alone = play.state().players.iter().any(|player| player.left || !player.connected);
        if hosts_duel(play, &self.entry) && is_alone && play.closed().is_none() {
            items.push(Item::new(Choice::Invite, "INVITE A FRIEND").asks(free_seat(play)));
        }
        items.push(
            item(Transition::Leave, if play.spec().has_lobby() { "LEAVE" } else { "EXIT" })
                .asks(leave_party(play)),
        );
        items
    }
}
