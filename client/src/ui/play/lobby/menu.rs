//! What a player can do in the lobby.

use arcade_games::SeatId;
use arcade_protocol::{Lobby, SEATS_PER_CLIENT};

use crate::session::Play;
use crate::ui::play::invite::RoomInvite;
use crate::ui::play::seats::hosts_party;
use crate::ui::widgets::{Item, wrapped};
use crate::ui::{Device, Multiplayer, Question, Ui};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Choice {
    /// Starts the match, or says whether the player is ready for it.
    Go,
    Invite,
    /// Which of this keyboard's players the next two are for.
    Player,
    Name,
    Look,
    /// By its position in the game's options.
    Option(usize),
    AddComputer,
    AddPlayer,
    Remove,
}

/// The lobby as one client's player sees it.
pub(super) struct OwnSeat<'a> {
    pub(super) play: &'a Play,
    pub(super) lobby: &'a Lobby,
    pub(super) multiplayer: &'a Multiplayer,
    /// The seat that the name and the look are for.
    pub(super) seat: SeatId,
}

impl OwnSeat<'_> {
    fn is_own(&self, seat: SeatId) -> bool {
        self.play.seat_ids().contains(&seat)
    }

    fn taken(&self) -> impl Iterator<Item = SeatId> {
        SeatId::all().zip(&self.play.state().players).filter(|it| !it.1.left).map(|it| it.0)
    }

    fn is_host(&self) -> bool {
        hosts_party(self.play)
    }

    pub(super) fn is_ready(&self) -> bool {
        self.lobby.ready.contains(&self.seat)
    }

    pub(super) fn name(&self, seat: SeatId) -> String {
        self.play.state().players.get(seat.index()).map(|it| it.label()).unwrap_or_default()
    }

    /// Whether no other client holds `seat`.
    pub(super) fn is_open(&self, seat: SeatId) -> bool {
        self.is_own(seat)
            || self.lobby.computers.contains(&seat)
            || self.taken().all(|it| it != seat)
    }

    /// The nearest open seat in the direction of `step`.
    pub(super) fn next_open(&self, step: i32) -> Option<SeatId> {
        let at = |by: i32| SeatId::new(wrapped(self.seat.index(), by * step, SeatId::MAX));
        (1..SeatId::MAX as i32).filter_map(at).find(|&seat| self.is_open(seat))
    }

    fn removable(&self) -> Vec<SeatId> {
        let first = self.play.real_time_seat();
        let may = |&seat: &SeatId| Some(seat) != first && (self.is_host() || self.is_own(seat));
        self.taken().filter(may).collect()
    }

    /// The seats that may be freed, each with its player, so that a newcomer never slips under a choice.
    pub(super) fn removals(&self) -> Vec<Item<Option<(SeatId, String)>>> {
        let item = |seat: SeatId| {
            let name = self.name(seat);
            let is_guest = !self.is_own(seat) && !self.lobby.computers.contains(&seat);
            let is_here =
                self.play.state().players.get(seat.index()).is_some_and(|it| it.connected);
            let words = format!(
                "{name} loses their wins, and {}.",
                if is_here {
                    "cannot come back to this party"
                } else {
                    "can join again by the invite"
                }
            );
            let question = is_guest
                .then(|| Question::new("FREE THE SEAT?", words, ["CANCEL", "FREE THE SEAT"]));
            Item::new(Some((seat, name.clone())), self.multiplayer.looks[seat.index()])
                .name(name)
                .asks(question)
        };
        [Item::new(None, "NONE")]
            .into_iter()
            .chain(self.removable().into_iter().map(item))
            .collect()
    }

    /// `None` for a host who has nobody to play against yet.
    fn go(&self) -> Option<Item<Choice>> {
        let is_idle = |&seat: &SeatId| !self.is_own(seat) && !self.lobby.ready.contains(&seat);
        let stage = self.multiplayer.stage;
        let (label, about) = match (self.is_host(), self.taken().filter(is_idle).count()) {
            (true, _) if self.play.state().next_players() < 2 => return None,
            (true, 0) => {
                ("START", &*format!("A friend who comes later plays from the next {stage}."))
            }
            (true, idle) => (
                "START",
                &*format!("Not ready yet: {idle}. They watch, and can join any later {stage}."),
            ),
            (false, _) if self.is_ready() => {
                ("I AM NOT READY", "You are ready. This takes that back.")
            }
            (false, _) => ("I AM READY", "Puts you in the next match."),
        };
        Some(Item::new(Choice::Go, label).about(about))
    }

    pub(super) fn items(&self, ui: &Ui) -> Vec<Item<Choice>> {
        let (own, multiplayer) = (self.play.seat_ids(), self.multiplayer);
        // The first row is the next step, and the second stays where it is for a second press.
        let (go, invite) = (self.go(), RoomInvite::item(ui, Choice::Invite));
        let (first, later) = match go {
            Some(go) => (go, Some(invite)),
            None => (invite, None),
        };
        let mut items = vec![first];
        let has_room = self.taken().count() < SeatId::MAX;
        if self.is_host() && has_room {
            let about = match self.play.spec().is_coop {
                true => "A teammate who helps. The run is then not ranked.",
                false => "It gives its seat up when a friend needs it.",
            };
            items.push(Item::new(Choice::AddComputer, "ADD COMPUTER").about(about));
        }
        items.extend(later);
        if own.len() > 1 {
            let number = own.iter().position(|&seat| seat == self.seat).unwrap_or(0) + 1;
            let item = Item::new(Choice::Player, "PLAYER").value(number.to_string());
            items.push(item.about("Which of you the nickname and the look are for."));
        }
        items.push(Item::new(Choice::Name, "NICKNAME").name(self.name(self.seat)));
        let look = Item::new(Choice::Look, "CHARACTER").value(multiplayer.looks[self.seat.index()]);
        items.push(look.about("How you look. No two players are alike."));
        if self.is_host() {
            let options = (multiplayer.options)(&self.lobby.setup).into_iter().enumerate();
            items.extend(options.map(|(index, it)| {
                Item::new(Choice::Option(index), it.label).value(it.value).about(it.about)
            }));
        }
        if own.len() < SEATS_PER_CLIENT && ui.device != Device::Touch && has_room {
            let about = "Adds somebody beside you, with keys or a gamepad of their own.";
            items.push(Item::new(Choice::AddPlayer, "SHARE KEYBOARD").about(about));
        }
        items.extend((!self.removable().is_empty()).then(|| {
            Item::new(Choice::Remove, "FREE A SEAT").about("Removes a player or a computer.")
        }));
        items
    }
}
