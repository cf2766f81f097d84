//! What a duel is played for, in words: ratings, or a tournament's match.

use arcade_games::SeatId;
use arcade_protocol::{Occasion, RatingAgreement, TournamentMatchInfo, printable};

use crate::session::Play;

pub(super) fn of(play: &Play) -> Option<&RatingAgreement> {
    if let Occasion::Duel(wager) = &play.state().occasion { Some(wager) } else { None }
}

pub(super) fn billing(play: &Play) -> Option<&TournamentMatchInfo> {
    if let Occasion::Tournament(billing) = &play.state().occasion { Some(billing) } else { None }
}

/// A tournament's match and its score, as in "Final, best of 3: 1 - 0".
pub(super) fn bill(play: &Play) -> Option<String> {
    let (TournamentMatchInfo { round, best_of, .. }, wins) = (billing(play)?, &play.state().wins);
    Some(format!("{}, best of {best_of}: {} - {}", printable(round), wins.first()?, wins.get(1)?))
}

/// Whether this player wants a rated duel, and whether the other does.
pub(super) fn wishes(play: &Play) -> Option<[bool; 2]> {
    let (mut agrees, seat) = (of(play)?.agrees, play.real_time_seat()?);
    agrees.rotate_left(seat.index().min(1));
    Some(agrees)
}

/// A seat's rating, with what this round did to it.
pub(super) fn rating(play: &Play, seat: SeatId) -> Option<String> {
    let wager = of(play)?;
    let rating = (*wager.ratings.get(seat.index())?)?;
    let change = wager.changes.map(|both| format!(" {:+}", both[seat.index()]));
    Some(format!("{rating}{}", change.unwrap_or_default()))
}

/// What is at stake, for the countdown. A hosted duel that nobody wanted rated needs no words.
pub(super) fn stakes(play: &Play) -> Option<String> {
    let (wager, own) = (of(play)?, play.real_time_seat()?);
    let [first, second] =
        [SeatId::FIRST, SeatId::SECOND].map(|seat| rating(play, seat).unwrap_or_default());
    Some(match wager.agrees {
        _ if wager.is_rated => {
            format!("Rated, {first} v {second} · Once it starts, leaving is a loss.")
        }
        [false, false] => return None,
        _ if wager.is_possible => "Not rated: only one of you wanted that.".into(),
        _ if rating(play, own).is_none() => "Not rated: you are playing as a guest.".into(),
        _ => "Not rated: your opponent is a guest, a bot, or on your key.".into(),
    })
}

/// Why a win has earned nothing, if it has not.
pub(super) fn excuse(play: &Play) -> Option<&'static str> {
    let winner = play.result()?.placings.winner()?;
    (of(play)?.changes?.get(winner.index()) == Some(&0))
        .then_some("No points: the loser is too new, or has given all that they can.")
}
