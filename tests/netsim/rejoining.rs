//! Calls to come back to a seat that arrive in the wrong order.

use arcade_games::snake::Mode;
use arcade_protocol::{Call, Entry, Refusal, Response};

use crate::club::Club;
use crate::world::snake;

#[test]
fn a_late_call_on_an_abandoned_connection_does_not_take_the_seat_from_a_newer_one() {
    let mut club = Club::new(1);
    let [first, abandoned, newest] = [1; 3].map(|key| club.person(key));
    let room = club.enter(first, Entry::Host(snake(Mode::Dual))).unwrap();
    let rejoin = Entry::Rejoin { code: room.code, token: room.token.unwrap() };
    club.enter(newest, rejoin.clone()).unwrap();
    let late = club.call(abandoned, Call::Enter(rejoin.clone()));
    assert!(matches!(late, Some(Response::Refused(Refusal::RoomClosed(_)))), "{late:?}");
    assert_eq!(club.inbox(newest), &[]);
    assert_eq!(club.enter(first, rejoin).unwrap().seats, room.seats);
}
