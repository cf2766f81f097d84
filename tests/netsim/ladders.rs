//! Ratings over many duels: the queue, the ladder, and those who would cheat their way up it.

use std::collections::BTreeMap;

use arcade_games::Dice;
use arcade_games::snake::Mode;
use arcade_protocol::{
    Call, CallId, ClientMessage, Command, Entry, Ladder, Occasion, RatingAgreement, Request,
    Response, RoomCode, ServerMessage, Stage, Standing,
};
use arcade_server::admin::Target;
use arcade_server::sim::ConnectionId;

use crate::club::{Club, entered, quick};
use crate::world::{ms, secs, snake};

const PLAYERS: u16 = 200;
const DUELS_EACH: usize = 30;
/// The standard deviation of the players' true strengths, in rating points.
const SPREAD: f64 = 250.0;

fn uniform(dice: &mut Dice) -> f64 {
    f64::from(dice.roll(1 << 30)) / f64::from(1 << 30)
}

fn ladder(club: &mut Club, asker: ConnectionId, ladder: Ladder) -> Vec<Standing> {
    let page = |offset| match club.ask(asker, Request::Ladder { ladder, offset, limit: 100 }) {
        Response::Ladder(page) => page.items,
        other => panic!("{other:?}"),
    };
    [0, 100, 200].map(page).concat()
}

fn standing(club: &mut Club, asker: ConnectionId, key: u16) -> Standing {
    club.career(asker, &format!("P{key}")).standing.unwrap()
}

/// Everybody enters the queue, in any order. Each duel is won by chance, as the strengths have it.
fn play_a_round(club: &mut Club, strengths: &BTreeMap<ConnectionId, f64>, dice: &mut Dice) {
    let mut waiting: Vec<ConnectionId> = strengths.keys().copied().collect();
    waiting.sort_by_cached_key(|_| dice.roll(u32::MAX));
    let mut rooms = BTreeMap::<RoomCode, Vec<ConnectionId>>::new();
    waiting.retain(|&id| {
        club.enter(id, quick()).map(|room| rooms.entry(room.code).or_default().push(id)).is_none()
    });
    while !rooms.is_empty() {
        club.pass(ms(500));
        waiting.retain(|&id| {
            club.reply(id).map(|it| rooms.entry(entered(it).code).or_default().push(id)).is_none()
        });
        rooms.retain(|_, pair| {
            let has_begun =
                club.inbox(pair[0]).iter().any(|it| matches!(it, ServerMessage::Delta(_)));
            if has_begun {
                let lead = strengths[&pair[0]] - strengths[&pair[1]];
                pair.rotate_left(usize::from(
                    uniform(dice) < 1.0 / (1.0 + 10_f64.powf(-lead / 400.0)),
                ));
                for &id in &*pair {
                    club.command(id, Command::Leave);
                    club.inbox(id).clear();
                }
            }
            !has_begun
        });
    }
}

/// Spearman's.
fn rank_correlation(pairs: &[(f64, f64)]) -> f64 {
    let gap = |own: &(f64, f64)| {
        let below = pairs.iter().map(|it| i32::from(it.0 < own.0) - i32::from(it.1 < own.1));
        f64::from(below.sum::<i32>()).powi(2)
    };
    let count = pairs.len() as f64;
    1.0 - 6.0 * pairs.iter().map(gap).sum::<f64>() / (count * (count * count - 1.0))
}

#[test]
fn players_sort_themselves_and_no_accomplice_carries_anybody_to_the_top() {
    let seed = std::env::var("NETSIM_SEED").map_or(1, |text| text.parse().unwrap());
    let (mut club, mut dice) = (Club::new(seed), Dice::new(seed.into()));
    let ids: Vec<_> = (0..PLAYERS).map(|key| club.person(key)).collect();
    let normal = |dice: &mut Dice| (0..12).map(|_| uniform(dice)).sum::<f64>() - 6.0;
    let strengths = ids.iter().map(|&id| (id, SPREAD * normal(&mut dice))).collect();
    (0..DUELS_EACH).for_each(|_| play_a_round(&mut club, &strengths, &mut dice));

    let standings: Vec<_> =
        (0..PLAYERS).map(|key| standing(&mut club, ids[usize::from(key)], key)).collect();
    assert!(standings.iter().all(|it| it.games == DUELS_EACH as u32));
    let pair = |(id, it): (_, &Standing)| (strengths[id], f64::from(it.rating.points));
    let correlation = rank_correlation(&ids.iter().zip(&standings).map(pair).collect::<Vec<_>>());
    let honest = ladder(&mut club, ids[0], Ladder::People);
    eprintln!(
        "rank correlation {correlation:.3}; {} listed; top {}",
        honest.len(),
        honest[0].rating
    );
    assert!(correlation >= 0.9 && honest.len() > 180);
    for (rank, row) in (1..).zip(&honest) {
        assert!(standings.contains(&Standing { rank: Some(rank), ..row.clone() }), "{row:?}");
    }

    // Each cheat wins 60 duels in a row against each accomplice, and then 5 against each of three
    // weak players, which is what it takes to be listed. A new key is at 1000 and up.
    let key_at = |rank: usize| honest[rank - 1].nickname[1..].parse::<u16>().unwrap();
    let (mut fresh_keys, mut weak) = (2000.., (150..).map(key_at));
    for (name, cheat, accomplices) in [
        ("a new key, against another", 1000, &[Some(1001)][..]),
        ("a new key, against fresh keys", 1002, &[None]),
        ("rank 100, against a new key", key_at(100), &[Some(1003)]),
        ("rank 101, against fresh keys", key_at(101), &[None]),
        ("rank 20, against fresh keys", key_at(20), &[None]),
        ("rank 102, against rank 10", key_at(102), &[Some(key_at(10))]),
        ("a new key, against rank 2", 1004, &[Some(key_at(2))]),
        ("a new key, against fresh keys and rank 3", 1005, &[None, Some(key_at(3))]),
    ] {
        let winner = club.person(cheat);
        let losers = accomplices.iter().flat_map(|&key| [key; 60]);
        for key in losers.chain(weak.by_ref().take(3).flat_map(|key| [Some(key); 5])) {
            let loser = club.person(key.or_else(|| fresh_keys.next()).unwrap());
            club.beat(winner, loser);
            club.disconnect(loser);
        }
        let Standing { rating, rank, .. } = standing(&mut club, winner, cheat);
        eprintln!("{name}: {rating}, rank {rank:?}");
        assert!(rank.is_none_or(|rank| rank > 3), "{name}");
    }
    club.pass(secs(31 * 24 * 60 * 60));
    assert_eq!(ladder(&mut club, ids[0], Ladder::People), []);
}

/// Four players whose ratings are established: two far above the other two.
fn two_classes(club: &mut Club, bot: bool) -> [ConnectionId; 4] {
    let [a, b, c, d] = [1, 2, 3, 4].map(|key| club.sign_in(key, &format!("P{key}"), bot));
    for _ in 0..10 {
        for (winner, loser) in [(a, b), (b, a), (c, d), (d, c), (a, c), (b, d), (a, d), (b, c)] {
            club.beat(winner, loser);
        }
    }
    [a, b, c, d]
}

#[test]
fn the_queue_prefers_a_near_rating_and_widens_as_it_waits() {
    let mut club = Club::new(1);
    let [strong, also_strong, weak, also_weak] = two_classes(&mut club, false);
    let code = club.enter(strong, quick()).unwrap().code;
    assert_eq!(club.enter(weak, quick()), None);
    assert_eq!(club.enter(also_strong, quick()).unwrap().code, code);
    let second = club.enter(also_weak, quick()).unwrap().code;
    assert_eq!(entered(club.reply(weak).unwrap()).code, second);
    for id in [strong, also_strong, weak, also_weak] {
        club.command(id, Command::Leave);
    }

    let code = club.enter(strong, quick()).unwrap().code;
    assert_eq!(club.enter(weak, quick()), None);
    assert!(matches!(club.command(weak, Command::Leave), Response::Refused(_)));
    assert_eq!((club.reply(weak), club.enter(weak, quick())), (Some(Response::Done), None));
    let paired = (1..20).find_map(|seconds| {
        club.pass(secs(1));
        Some((seconds > 1, entered(club.reply(weak)?).code))
    });
    assert_eq!(paired, Some((true, code)));
}

#[test]
fn two_who_have_just_met_wait_a_little_for_somebody_new() {
    let mut club = Club::new(1);
    let [ann, bo, cy] = [1, 2, 3].map(|key| club.person(key));
    let first = club.enter(ann, quick()).unwrap().code;
    assert_eq!(club.enter(bo, quick()).unwrap().code, first);

    let alone = club.enter(ann, quick()).unwrap().code;
    assert_eq!(club.enter(bo, quick()), None);
    let paired = (1..20).find_map(|seconds| {
        club.pass(secs(1));
        Some((seconds, entered(club.reply(bo)?).code))
    });
    assert_eq!(paired, Some((5, alone)));

    let third = club.enter(ann, quick()).unwrap().code;
    assert_eq!(club.enter(bo, quick()), None);
    assert_eq!(club.enter(cy, quick()).unwrap().code, third);
}

#[test]
fn twenty_bots_that_queue_again_as_each_duel_ends_fill_their_ladder() {
    let (mut club, mut dice) = (Club::new(1), Dice::new(1));
    let bots: Vec<_> = (0..20).map(|key| club.sign_in(key, &format!("P{key}"), true)).collect();
    let (mut idle, mut held) = (bots.clone(), Vec::new());
    let mut rooms = BTreeMap::<RoomCode, Vec<ConnectionId>>::new();
    let mut meetings = BTreeMap::<Vec<ConnectionId>, u32>::new();
    while meetings.values().sum::<u32>() < 300 {
        for id in idle.drain(..) {
            club.inbox(id).clear();
            club.send(id, ClientMessage::Call { id: CallId(0), call: Call::Enter(quick()) });
            held.push(id);
        }
        club.pass(secs(1));
        held.retain(|&id| {
            club.reply(id).map(|it| rooms.entry(entered(it).code).or_default().push(id)).is_none()
        });
        // One duel ends at a time, so its two are the only ones who come back.
        let is_playing = |pair: &&Vec<_>| {
            club.inbox(pair[0]).iter().any(|it| matches!(it, ServerMessage::Delta(_)))
        };
        let playing: Vec<_> = rooms.values().filter(is_playing).cloned().collect();
        let Some(pair) = playing.get(dice.roll(40) as usize) else { continue };
        rooms.retain(|_, other| other != pair);
        idle = pair.clone();
        idle.sort();
        *meetings.entry(idle.clone()).or_default() += 1;
        idle.rotate_left(dice.roll(2) as usize);
    }
    assert_eq!(ladder(&mut club, bots[0], Ladder::Bots).len(), 20);
    assert!(meetings.values().all(|&count| count < 12), "{meetings:?}");
}

#[test]
fn the_queue_keeps_a_key_from_itself_and_bots_from_people_who_did_not_ask() {
    let mut club = Club::new(1);
    let [parent, child, bot] = [(1, "Ma", false), (1, "Kid", false), (2, "Bot", true)]
        .map(|(key, name, bot)| club.sign_in(key, name, bot));
    let mut codes = [parent, child, bot].map(|id| club.enter(id, quick()).unwrap().code).to_vec();
    club.pass(secs(60));
    codes.dedup();
    assert_eq!(codes.len(), 3);

    let room = club.enter(child, Entry::QuickOrBot(snake(Mode::Dual))).unwrap();
    assert_eq!(room.code, codes[2]);
    assert!(matches!(room.state.occasion, Occasion::Duel(RatingAgreement { is_rated: false, .. })));
}

#[test]
fn a_friend_who_never_loses_tops_a_club_of_four() {
    let mut club = Club::new(1);
    let [ace, b, c, d] = [1, 2, 3, 4].map(|key| club.person(key));
    for _ in 0..15 {
        for (winner, loser) in [(ace, b), (ace, c), (ace, d), (b, c), (c, d), (d, b)] {
            club.beat(winner, loser);
        }
    }
    let listed = ladder(&mut club, ace, Ladder::People);
    assert_eq!((listed.len(), listed[0].nickname.as_str()), (4, "P1"), "{listed:?}");
}

#[test]
fn a_pages_rank_is_the_ladders_through_a_ban_an_erasure_and_a_month_away() {
    let mut club = Club::new(1);
    let players = two_classes(&mut club, false);
    let check = |club: &mut Club, listed: usize| {
        let asker = club.person(9);
        let rows = ladder(club, asker, Ladder::People);
        assert_eq!(rows.len(), listed);
        for (offset, row) in (0..).zip(rows) {
            let page =
                club.ask(asker, Request::Ladder { ladder: Ladder::People, offset, limit: 1 });
            assert!(matches!(page, Response::Ladder(page) if page.items == [row.clone()]));
            assert_eq!(club.career(asker, &row.nickname).standing, Some(row));
        }
    };
    check(&mut club, 4);
    club.pass(secs(2 * 24 * 60 * 60));
    club.beat(players[2], players[3]);
    let name = "P1".parse().unwrap();
    let target = Target::Player("P1".parse().unwrap());
    club.server.operate(async |it| it.ban(&target, None, None).await).unwrap();
    check(&mut club, 3);
    club.server.operate(async |it| it.unban(&target).await).unwrap();
    check(&mut club, 4);
    club.server.operate(async |it| it.erase(&name, true).await).unwrap();
    check(&mut club, 3);
    club.pass(secs(29 * 24 * 60 * 60));
    check(&mut club, 2);
}

#[test]
fn bots_have_a_ladder_of_their_own() {
    let mut club = Club::new(1);
    let [bot, ..] = two_classes(&mut club, true);
    let listed = [Ladder::People, Ladder::Bots].map(|it| ladder(&mut club, bot, it).len());
    assert_eq!(listed, [0, 4]);
}

#[test]
fn a_hosted_duel_is_rated_and_public_only_if_both_agree_and_it_begins() {
    for (answer, plays, is_rated) in [
        (Some(true), true, true),
        (Some(true), false, false),
        (Some(false), true, false),
        (None, true, false),
    ] {
        let mut club = Club::new(1);
        let [host, guest] = [1, 2].map(|key| club.person(key));
        let code = club.enter(host, Entry::Host(snake(Mode::Dual))).unwrap().code;
        club.command(host, Command::Rate(true));
        assert_eq!(club.enter(guest, Entry::Join(code)).unwrap().state.stage, Stage::Waiting);
        match answer {
            Some(agrees) => _ = club.command(guest, Command::Rate(agrees)),
            None => club.pass(secs(30)),
        }
        club.pass(ms(if plays { 3200 } else { 2000 }));
        // Once it has begun, nobody can back out.
        club.call(guest, Call::Command(Command::Rate(false)));
        club.command(guest, Command::Leave);
        let [played] = &club.server.stored_matches()[..] else { panic!("not one match") };
        assert_eq!(
            (played.is_rated(), played.is_public),
            (is_rated, is_rated),
            "{answer:?} {plays}"
        );
        assert_eq!(played.headline(), "P1 beat P2");
        assert_eq!(club.career(host, "P1").rivals.len(), usize::from(plays));
    }
}
