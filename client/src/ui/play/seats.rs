//! Who sits where in a room, as its screens need to know.

use arcade_games::SeatId;
use arcade_protocol::{Entry, Occasion, Player};

use crate::session::Play;
use crate::ui::Question;

pub(super) const MUST_RECONNECT: &str = "That must wait until the connection is back.";

/// The seats that are taken, by people or by computer players.
pub(super) fn player_count(play: &Play) -> usize {
    play.state().players.iter().filter(|player| !player.left).count()
}

/// This client's player in a duel or a party.
pub(super) fn own_player(play: &Play) -> Option<&Player> {
    play.state().players.get(play.real_time_seat()?.index())
}

/// Whether a person plays, and nobody else waits while they pause.
pub(super) fn is_solo(play: &Play) -> bool {
    play.real_time_seat().is_none() && !play.seat_ids().is_empty() && !play.spec().demo
}

/// Whether the match began without this client's players, who were not ready.
pub(super) fn sits_out(play: &Play) -> bool {
    let lobby = play.state().lobby.as_ref();
    lobby.zip(play.real_time_seat()).is_some_and(|(lobby, seat)| !lobby.ready.contains(&seat))
}

pub(super) fn hosts_party(play: &Play) -> bool {
    play.state()
        .lobby
        .as_ref()
        .and_then(|lobby| lobby.host)
        .is_some_and(|host| play.seat_ids().contains(&host))
}

/// Whether the player hosts a duel that was entered by `entry`.
pub(super) fn hosts_duel(play: &Play, entry: &Entry) -> bool {
    matches!((entry, &play.state().occasion), (Entry::Host(_) | Entry::Join(_), Occasion::Duel(_)))
        && play.real_time_seat() == Some(SeatId::FIRST)
}

/// What the player is asked before leaving a party, unless they are alone in it.
pub(super) fn leave_party(play: &Play) -> Option<Question> {
    let computers = play.state().lobby.as_ref()?.computers.len();
    let has_company = player_count(play) > computers + play.seat_ids().len();
    let (heading, words) = match play.spec().is_coop {
        true => ("LEAVE THE TEAM?", "The others go on without you."),
        false => {
            ("LEAVE THE PARTY?", "The others go on without you, and your points and wins are lost.")
        }
    };
    let question = Question::new(heading, words, ["STAY", "LEAVE"]);
    (has_company && play.real_time_seat().is_some() && play.closed().is_none()).then_some(question)
}

/// What a duel's host is asked before freeing the other seat, while a guest holds it.
pub(super) fn free_seat(play: &Play) -> Option<Question> {
    let guest = play.state().players.get(SeatId::SECOND.index()).filter(|guest| !guest.left)?;
    let words =
        format!("{} loses the seat, and the next to open the invite gets it.", guest.label());
    Some(Question::new("FREE THE SEAT?", words, ["KEEP WAITING", "FREE THE SEAT"]))
}
