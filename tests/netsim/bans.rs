//! Bans that end, and bans that find a player who is away or shares a keyboard.

use std::time::Duration;

use arcade_games::snake::Mode;
use arcade_games::{SeatId, Setup};
use arcade_protocol::{
    Call, Entry, HistoryQuery, HistoryScope, LobbyCall, Request, Response, Timestamp,
};
use arcade_server::admin::Target;

use crate::club::{Club, GUEST, NOON, refused};
use crate::world::{ms, snake};

fn ban(club: &mut Club, name: &str, until: Option<Timestamp>) -> String {
    let target = Target::Player(name.parse().unwrap());
    let done = club.server.operate(async |it| it.ban(&target, Some("cheating"), until).await);
    club.follow_operator();
    done.unwrap()
}

fn headlines(club: &mut Club) -> Vec<String> {
    let (reader, query) =
        (club.person(99), HistoryQuery { of: HistoryScope::Everybody, before: None, limit: 9 });
    let Response::History(page) = club.ask(reader, Request::History(query)) else { panic!() };
    page.items.iter().map(|played| played.headline()).collect()
}

#[test]
fn a_ban_with_an_end_is_lifted_by_itself_and_brings_the_player_back_whole() {
    let mut club = Club::new(1);
    let [cheat, other] = [1, 2].map(|key| club.person(key));
    club.beat(cheat, other);
    let before = (headlines(&mut club), club.career(other, "P1"));

    ban(&mut club, "p1", Some(Timestamp(NOON.0 + 3600)));

    let told = "You are banned on this server until 2026-06-01 13:00 UTC: cheating.";
    assert_eq!(club.farewell(cheat).unwrap(), told);
    assert_eq!(club.try_to_sign_in(1, "P1_", false).unwrap_err(), told);
    assert_ne!(headlines(&mut club), before.0);
    club.server.restart();
    club.follow_operator();
    assert!(club.try_to_sign_in(1, "P1_", false).is_err());

    club.pass(Duration::from_secs(3600));
    club.follow_operator();

    let (_, other) = (club.person(1), club.person(2));
    assert_eq!((headlines(&mut club), club.career(other, "P1")), before);
}

#[test]
fn a_ban_takes_the_seat_of_a_player_whose_line_is_down() {
    let mut club = Club::new(1);
    let [cheat, other] = [1, 2].map(|key| club.person(key));
    let seat = club.enter(cheat, Entry::Host(snake(Mode::Dual))).unwrap();
    club.enter(other, Entry::Join(seat.code));
    club.pass(ms(3200));
    club.disconnect(cheat);

    ban(&mut club, "P1", None);

    assert_eq!(club.server.stored_matches()[0].players[0].name.as_deref(), Some("P2"));
    let (guest, back) = (
        club.sign_in(GUEST, "G", false),
        Entry::Rejoin { code: seat.code, token: seat.token.unwrap() },
    );
    assert!(refused(club.call(guest, Call::Enter(back)).unwrap()).starts_with("There is no room"));
}

#[test]
fn a_name_that_only_guests_have_used_is_banned_on_any_seat_and_in_past_matches() {
    let mut club = Club::new(1);
    let [rude, other] = [club.sign_in(GUEST, "Rude", false), club.person(2)];
    [rude, other].into_iter().for_each(|id| _ = club.enter(id, crate::club::quick()));
    club.pass(ms(3200));
    club.disconnect(rude);
    club.pass(ms(31_000));
    let before = headlines(&mut club);
    let family = club.sign_in(GUEST, "Mum", false);
    club.enter(family, Entry::Host(Setup::Party(Default::default())));
    club.call(family, Call::Lobby(LobbyCall::AddPlayer));
    club.call(
        family,
        Call::Lobby(LobbyCall::Name { seat: SeatId::SECOND, nickname: "RUDE".into() }),
    );

    assert!(ban(&mut club, "rude", None).ends_with("only the nickname is banned"));

    assert!(club.farewell(family).unwrap().starts_with("That nickname is banned"));
    assert!(before[0].contains("Rude") && !headlines(&mut club)[0].to_lowercase().contains("rude"));
    let target = Target::Player("Rude".parse().unwrap());
    club.server.operate(async |it| it.unban(&target).await).unwrap();
    assert_eq!(headlines(&mut club), before);
}
