//! FLEET's rules. `team::tests` has what it shares with COMPANY, and its balance.

use super::*;
use crate::rescue::{self, Kind, Pod, Power, Upgrade};
use crate::team::tests::{arrivals, seat};
use crate::team::{Phase, Team};
use crate::trek::Heading;
use crate::{Dice, Input, Key, Luck, Simulation};

const SECOND: u32 = 60;

fn at(x: i32, y: i32) -> Vector {
    MIDDLE + Vector::new(x * PIXEL, y * PIXEL)
}

fn fleet(size: usize) -> Game {
    let mut game = Game::start(&Setup {}, Luck([1; 4]));
    game.advance(&arrivals(size), Luck([1; 4]), &mut |_| {});
    game.phase = Phase::Action;
    game
}

/// Ships that head up from these places with no shield. No squad comes, and a cadet who is out of
/// reach keeps the wave going.
fn sky(ships: &[(i32, i32)]) -> Game {
    let mut game = fleet(ships.len());
    for (pilot, &(x, y)) in game.pilots.iter_mut().zip(ships) {
        (pilot.ship.position, pilot.ship.shield) = (at(x, y), 0);
    }
    game.wave.squads = 999;
    game.pods = vec![Pod { position: at(0, 400), beacon: u16::MAX, captor: None }];
    game
}

/// Adds an invader that hunts the seat `quarry`.
fn summon(game: &mut Game, kind: Kind, quarry: usize, (x, y): (i32, i32)) {
    let ahead = game.pilots[quarry].ship.position - at(x, y) + Vector::new(0, 1);
    let enemy = game.invader(kind, quarry, at(x, y), ahead);
    game.enemies.extend(enemy);
}

fn press(index: usize, key: Key) -> Input {
    Input::press(seat(index), key)
}

/// Plays so many ticks, the first with `inputs`. The ships are held in their places.
fn play(game: &mut Game, inputs: &[Input], ticks: u32) -> Vec<Cue> {
    let mut cues = Vec::new();
    for tick in 0..ticks {
        let places: Vec<_> = game.pilots.iter().map(|it| (it.seat, it.ship.position)).collect();
        game.advance(if tick == 0 { inputs } else { &[] }, Luck([2; 4]), &mut |cue| cues.push(cue));
        for pilot in &mut game.pilots {
            let place = places.iter().find(|it| it.0 == pilot.seat);
            pilot.ship.position = place.map_or(pilot.ship.position, |it| it.1);
        }
    }
    cues
}

/// Lands a hit on the last hull of the ship of each of `seats`.
fn wreck(game: &mut Game, seats: &[usize]) -> Vec<Cue> {
    for &index in seats {
        let ship = &mut game.pilots[index].ship;
        (ship.hull, ship.shield) = (1, 0);
        game.team.strike(seat(index), 1);
    }
    play(game, &[], 1)
}

fn hulls(game: &Game) -> Vec<u8> {
    game.pilots.iter().map(|pilot| pilot.ship.hull).collect()
}

/// The invaders that a wave sends, by the seat that they hunt. None gets to fight, and no beacon fails.
fn census(game: &mut Game) -> [usize; 8] {
    let (mut counts, mut dice) = ([0; 8], Dice::new(1));
    while game.wave.has_squads_left() {
        let attention = game.team.members.map(|it| it.attention);
        game.advance(&[], dice.luck(), &mut |_| {});
        game.team.members.iter_mut().zip(attention).for_each(|(it, was)| it.attention = was);
        game.pods.iter_mut().for_each(|pod| pod.beacon = u16::MAX);
        for enemy in std::mem::take(&mut game.arrivals) {
            counts[game.quarry(&enemy).unwrap().seat.index()] += 1;
        }
    }
    counts
}

#[test]
fn the_power_follows_the_keys() {
    let after = |keys: &[Key]| {
        let mut game = sky(&[(0, 0), (300, 0)]);
        let inputs: Vec<_> = keys.iter().map(|&key| press(0, key)).collect();
        let cues = play(&mut game, &inputs, 3 * SECOND);
        assert_eq!(game.pilots[1].ship.power, Power::Engines);
        let ship = game.pilots[0].ship;
        (ship.power, ship.shield, cues.contains(&Cue::Battle(Some(seat(0)), rescue::Cue::Fired)))
    };
    assert_eq!(after(&[]), (Power::Engines, 0, false));
    assert_eq!(after(&[Key::Fire]), (Power::Guns, 0, true));
    assert_eq!(after(&[Key::Fire, Pilot::SHIELD_KEY]), (Power::Shield, 1, false));
}

#[test]
fn a_ship_stays_in_the_arena() {
    for keys in [[Key::Up, Key::Left], [Key::Down, Key::Right]] {
        let mut game = sky(&[(0, 0)]);
        for _ in 0..10 * SECOND {
            game.advance(&keys.map(|key| press(0, key)), Luck([2; 4]), &mut |_| {});
        }
        let Vector { x, y } = game.pilots[0].ship.position - MIDDLE;
        assert_eq!((x.abs() / PIXEL, y.abs() / PIXEL), (464, 221));
    }
}

#[test]
fn a_hit_lands_a_tick_after_it_strikes_unless_it_is_forgiven() {
    let after = |inputs: &[Input]| {
        let mut game = sky(&[(0, 0), (300, 0)]);
        summon(&mut game, Kind::Rammer, 0, (0, -10));
        play(&mut game, &[], 1);
        assert_eq!((hulls(&game), game.team.member(seat(0)).strikes), (vec![3, 3], 1));
        play(&mut game, inputs, SECOND);
        (hulls(&game)[0], game.team.member(seat(0)).deeds.hits)
    };
    assert_eq!([after(&[press(1, Key::Wait)]), after(&[press(0, Key::Wait)])], [(2, 1), (3, 0)]);
}

#[test]
fn each_ship_brings_its_own_share_of_a_wave_and_of_a_boss() {
    for size in 1..=8 {
        let mut game = fleet(size);
        let mut boss = game.clone();
        assert_eq!(census(&mut game), std::array::from_fn(|seat| 6 * usize::from(seat < size)));
        assert_eq!(game.pods.len() + usize::from(game.cadets), 3);
        boss.wave.number = 4;
        play(&mut boss, &[], 1);
        assert_eq!(
            (boss.arrivals[0].kind, boss.arrivals[0].hull),
            (Kind::Carrier, 40 * size as u16)
        );
    }
}

#[test]
fn whoever_leaves_or_is_away_takes_their_share_of_a_wave_and_of_a_boss_along() {
    let shrink = |game: &mut Game| {
        game.team.members[1..4].iter_mut().for_each(|member| member.attention = 0);
        let leavers: Vec<_> = (4..8).map(|index| Input::release(seat(index), Key::Seat)).collect();
        play(game, &leavers, 1);
    };
    let mut game = fleet(8);
    shrink(&mut game);
    assert_eq!(census(&mut game), [6, 0, 0, 0, 0, 0, 0, 0]);
    let mut game = fleet(8);
    game.wave.number = 4;
    play(&mut game, &[], Game::ARRIVAL);
    shrink(&mut game);
    assert_eq!((game.enemies[0].kind, game.enemies[0].hull), (Kind::Carrier, 40));
}

#[test]
fn no_squad_comes_for_a_pod() {
    let mut game = fleet(2);
    wreck(&mut game, &[1]);
    game.pilots[1].down = u16::MAX;
    assert_eq!(census(&mut game)[..2], [6, 0]);
}

#[test]
fn an_invader_is_harmless_while_it_warps_in() {
    let mut game = sky(&[(0, 0)]);
    summon(&mut game, Kind::Rammer, 0, (0, 0));
    game.arrivals = std::mem::take(&mut game.enemies);
    play(&mut game, &[], Game::ARRIVAL);
    assert_eq!(game.team.member(seat(0)).strikes, 0);
    play(&mut game, &[], 1);
    assert_eq!(game.team.member(seat(0)).strikes, 1);
}

#[test]
fn armour_cannot_be_hurt_by_the_ship_that_it_hunts_however_that_flies() {
    let damage = |ships: &[(i32, i32)]| -> u16 {
        let (mut game, mut dice) = (sky(ships), Dice::new(1));
        summon(&mut game, Kind::Bulwark, 0, (0, -60));
        game.enemies[0].hull = u16::MAX;
        for _ in 0..40 * SECOND {
            // It goes for the bulwark, through it and round it, and fires in every tick.
            let ship = &mut game.pilots[0].ship;
            let way = Heading::nearest(game.enemies[0].position - ship.position);
            if dice.roll(10) == 0 {
                ship.heading = if dice.roll(3) == 0 { dice.pick(&Heading::ALL) } else { way };
            }
            ship.reload = 0;
            game.pilots.iter_mut().for_each(|pilot| pilot.ship.grace = 9);
            let inputs = [press(0, Key::Fire), press(1, Key::Faster)];
            game.advance(&inputs, dice.luck(), &mut |_| {});
        }
        u16::MAX - game.enemies[0].hull
    };
    assert_eq!(damage(&[(0, 0), (400, 0)]), 0);
    assert!(damage(&[(0, 0)]) > 0, "a ship that is alone can outfly it");
}

#[test]
fn armour_that_has_just_warped_in_turns_before_the_first_shot() {
    let mut game = sky(&[(0, 0), (400, 0)]);
    summon(&mut game, Kind::Bulwark, 0, (0, -100));
    game.enemies[0].face(Vector::new(0, -PIXEL));
    play(&mut game, &[press(0, Key::Fire)], 1);
    assert_eq!((game.enemies[0].hull, game.pilots[0].beam.is_some()), (2, true));
}

#[test]
fn a_friend_breaks_armour_from_behind_for_three_times_its_points() {
    let mut game = sky(&[(0, -200), (0, 100)]);
    summon(&mut game, Kind::Bulwark, 0, (0, 0));
    play(&mut game, &[press(1, Key::Fire)], 20);
    let deeds = game.team.member(seat(1)).deeds;
    assert_eq!((game.enemies.len(), game.score, deeds.kills, deeds.assists), (0, 120, 1, 1));
}

#[test]
fn a_raised_shield_takes_the_hits_on_a_friend_who_is_near() {
    let after = |distance, layers, key, attention| {
        let mut game = sky(&[(0, 0), (distance, 0)]);
        game.pilots[1].ship.shield = layers;
        play(&mut game, &[press(1, key)], 1);
        game.team.members[1].attention = attention;
        game.team.strike(seat(0), 1);
        let is_covered = play(&mut game, &[], 1).contains(&Cue::Covered(seat(1), seat(0)));
        assert_eq!(game.team.member(seat(1)).deeds.assists, u16::from(is_covered));
        (hulls(&game)[0], game.pilots[1].ship.shield)
    };
    assert_eq!(after(85, 1, Pilot::SHIELD_KEY, 9), (3, 0));
    assert_eq!(after(95, 1, Pilot::SHIELD_KEY, 9), (2, 1));
    assert_eq!(after(85, 0, Pilot::SHIELD_KEY, 9), (2, 0));
    assert_eq!(after(85, 1, Key::Fire, 9), (2, 1));
    assert_eq!(after(85, 1, Pilot::SHIELD_KEY, 0), (2, 1), "a friend who is away covers nobody");
}

#[test]
fn a_shield_fetches_a_pod_which_clears_the_sky_and_flies_on_as_it_was_for_half_a_second() {
    let mut game = sky(&[(0, 0), (60, 0)]);
    assert!(wreck(&mut game, &[0]).contains(&Cue::Lost(seat(0))));
    play(&mut game, &[], 2 * SECOND);
    assert_eq!(game.pilots[0].towed, 0);
    play(&mut game, &[press(1, Pilot::SHIELD_KEY)], Pilot::TOWING.into());
    summon(&mut game, Kind::Gunship, 1, (-200, 0));
    summon(&mut game, Kind::Gunship, 1, (-400, 0));
    assert!(play(&mut game, &[], 1).contains(&Cue::Fetched(seat(0))));
    assert_eq!((game.enemies.len(), game.team.member(seat(1)).deeds.rescues), (1, 1));
    play(&mut game, &[], SECOND / 2);
    assert_eq!(hulls(&game), [0, 3]);
    play(&mut game, &[], 10);
    assert_eq!((hulls(&game), game.team.lives), (vec![3, 3], Team::LIVES));
}

#[test]
fn a_pod_steers_and_collects_cadets_but_cannot_fire_or_be_hit() {
    let mut game = sky(&[(0, 0), (400, 0)]);
    wreck(&mut game, &[0]);
    game.pods.push(Pod { position: at(-60, 0), ..game.pods[0] });
    summon(&mut game, Kind::Rammer, 0, (0, 0));
    game.pilots[0].ship.grace = 0;
    for _ in 0..SECOND {
        game.advance(&[press(0, Key::Left), press(0, Key::Fire)], Luck([2; 4]), &mut |_| {});
        assert_eq!(game.pilots[0].beam, None);
    }
    assert_eq!((game.cadets, game.score, game.team.member(seat(0)).strikes), (1, 2 * 50, 1));
}

#[test]
fn a_pod_that_nobody_fetches_costs_a_life_and_the_cadets() {
    let mut game = sky(&[(0, 0), (400, 0)]);
    game.cadets = 4;
    wreck(&mut game, &[0]);
    assert!(!play(&mut game, &[], 15 * SECOND - 2).contains(&Cue::LifeLost));
    assert!(play(&mut game, &[], SECOND).contains(&Cue::LifeLost));
    assert_eq!((hulls(&game), game.team.lives, game.cadets), (vec![3, 3], 2, 0));
}

#[test]
fn losing_every_ship_costs_one_life_and_the_last_ends_the_run() {
    for seats in [&[0][..], &[0, 1, 2]] {
        let mut game = sky(&[(0, 0), (200, 0), (400, 0)][..seats.len()]);
        for lives in [2, 1] {
            wreck(&mut game, seats);
            play(&mut game, &[], 150);
            assert_eq!((hulls(&game), game.team.lives), (vec![3; seats.len()], lives));
        }
        wreck(&mut game, seats);
        assert_eq!(game.placings().unwrap().ranking().len(), seats.len());
    }
}

#[test]
fn a_ship_that_is_away_is_not_hit_and_neither_fires_nor_collects() {
    let mut game = sky(&[(0, 0), (400, 0)]);
    play(&mut game, &[press(0, Key::Fire)], 1);
    game.team.members[0].attention = 0;
    summon(&mut game, Kind::Rammer, 0, (0, -5));
    game.pods.push(Pod { position: at(0, 0), ..game.pods[0] });
    assert_eq!((play(&mut game, &[], SECOND), hulls(&game)), (vec![], vec![3, 3]));
    play(&mut game, &[press(0, Key::Up)], 1);
    assert_eq!(game.cadets, 1);
}

#[test]
fn a_wave_that_drags_on_has_endless_squads_which_score_nothing() {
    let after = |seconds| {
        let mut game = sky(&[(0, 0)]);
        (game.wave.ticks, game.cadets) = (seconds * SECOND, 2);
        summon(&mut game, Kind::Rammer, 0, (0, -100));
        play(&mut game, &[press(0, Key::Fire)], 2);
        (game.team.member(seat(0)).deeds.kills, game.score, game.arrivals.len())
    };
    assert_eq!([after(99), after(101)], [(1, 3 * 10, 0), (1, 0, 2)]);
}

#[test]
fn a_wave_is_not_cleared_while_a_friend_is_a_pod() {
    let mut game = sky(&[(0, 0), (60, 0)]);
    wreck(&mut game, &[0]);
    game.pods.clear();
    play(&mut game, &[], 5 * SECOND);
    assert_eq!(game.phase, Phase::Action);
    play(&mut game, &[press(1, Pilot::SHIELD_KEY)], 2 * SECOND);
    assert!(matches!(game.phase, Phase::Cleared(_)));
}

#[test]
fn each_gets_their_own_pick_and_a_latecomer_those_of_the_first_ship() {
    let mut game = sky(&[(0, 0), (60, 0)]);
    game.pods.clear();
    play(&mut game, &[press(2, Key::Seat)], 3 * SECOND);
    let Phase::Picking(picks) = &mut game.phase else { panic!("{:?}", game.phase) };
    picks.choices = [Upgrade::Gunners, Upgrade::Optics, Upgrade::Tractor];
    game.pilots[1].ship.crews[Upgrade::Optics as usize] = 3;
    play(&mut game, &[press(0, Key::Left), press(0, Key::Fire), press(1, Key::Fire)], 1);
    let gunners = game.pilots.iter().map(|pilot| pilot.ship.crews(Upgrade::Gunners));
    assert_eq!((gunners.collect(), game.wave.number, game.wave.ships), (vec![1, 0, 1], 2, 3));
    assert_eq!(hulls(&game), [3, 6, 3], "a full post gives repairs");
}
