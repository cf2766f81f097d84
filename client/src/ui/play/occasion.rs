//! What a duel is played for, in words: ratings, or a tournament's match.

use arcade_games::SeatId;
use arcade_protocol::{Occasion, RatingAgreement, TournamentMatchInfo, printable};

use crate::session::Play;

pub(super) fn rating_agreement(play: &Play) -> Option<&RatingAgreement> {
    if let Occasion::Duel(agreement) = &play.state().occasion { Some(agreement) } else { None }
}

pub(super) fn tournament_match(play: &Play) -> Option<&TournamentMatchInfo> {
    if let Occasion::Tournament(info) = &play.state().occasion { Some(info) } else { None }
}

pub(super) fn is_rated(play: &Play) -> bool {
    rating_agreement(play).is_some_and(|agreement| agreement.is_rated)
}

/// A tournament's match and its score, as in "Final, best of 3: 1 - 0".
pub(super) fn tournament_score(play: &Play) -> Option<String> {
    let (TournamentMatchInfo { round, best_of, .. }, wins) =
        (tournament_match(play)?, &play.state().wins);
    Some(format!("{}, best of {best_of}: {} - {}", printable(round), wins.first()?, wins.get(1)?))
}

/// Whether this player wants a rated duel, and whether the other does.
pub(super) fn rated_votes(play: &Play) -> Option<[bool; 2]> {
    let (mut agrees, seat) = (rating_agreement(play)?.agrees, play.real_time_seat()?);
    agrees.rotate_left(seat.index().min(1));
    Some(agrees)
}

/// A seat's rating, with what this match did to it.
pub(super) fn rating(play: &Play, seat: SeatId) -> Option<String> {
    let agreement = rating_agreement(play)?;
    let rating = (*agreement.ratings.get(seat.index())?)?;
    let change = agreement.changes.map(|both| format!(" {:+}", both[seat.index()]));
    Some(format!("{rating}{}", change.unwrap_or_default()))
}

/// What is at stake, for the countdown. A hosted duel that nobody wanted rated needs no words.
pub(super) fn rating_summary(play: &Play) -> Option<String> {
    let (agreement, own) = (rating_agreement(play)?, play.real_time_seat()?);
    let [first, second] =
        [SeatId::FIRST, SeatId::SECOND].map(|seat| rating(play, seat).unwrap_or_default());
    Some(match agreement.agrees {
        _ if agreement.is_rated => {
            format!("Rated, {first} v {second} · Once it starts, leaving is a loss.")
        }
        [false, false] => return None,
        _ if agreement.is_possible => "Not rated: only one of you wanted that.".into(),
        _ if rating(play, own).is_none() => "Not rated: you are playing as a guest.".into(),
        _ => "Not rated: your opponent is a guest, a bot, or on your key.".into(),
    })
}

/// Why a win has earned nothing, if it has not.
pub(super) fn why_no_points(play: &Play) -> Option<&'static str> {
    let winner = play.result()?.placings.winner()?;
    (rating_agreement(play)?.changes?.get(winner.index()) == Some(&0))
        .then_some("No points: the loser is too new, or has given all that they can.")
}
