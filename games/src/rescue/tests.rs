use super::*;
use crate::trek::{PIXEL, Vector};
use crate::{Dealer, Dice, Input, Key, Luck, SeatId, Simulation};

const SETUP: crate::Setup = crate::Setup::Rescue(Setup {});
const SEEDS: u32 = 100;
const HOUR: u32 = 60 * 60 * 60;

fn offset(x: i32, y: i32) -> Vector {
    Vector::new(x * PIXEL, y * PIXEL)
}

/// A ship that heads up with no shield, among these enemies that face it, and one far pod.
fn sky(enemies: &[(Kind, i32, i32)]) -> Game {
    let mut game = Game::start(&Setup {}, Luck([1; 4]));
    (game.wave.squads, game.ship.shield) = (99, 0);
    game.pods = vec![Pod { position: offset(10, 10), beacon: u16::MAX, captor: None }];
    for &(kind, x, y) in enemies {
        game.summon(kind, game.ship.position + offset(x, y), -offset(x, y));
    }
    game
}

/// Taps `keys`, and plays so many ticks.
fn play(game: &mut Game, keys: &[Key], ticks: u32) -> Vec<Cue> {
    let mut inputs: Vec<_> = keys.iter().flat_map(|&key| Input::tap(SeatId::FIRST, key)).collect();
    let mut cues = Vec::new();
    for _ in 0..ticks {
        game.advance(&std::mem::take(&mut inputs), Luck([2; 4]), &mut |cue| cues.push(cue));
    }
    cues
}

fn hulls(game: &Game) -> Vec<u16> {
    game.enemies.iter().map(|enemy| enemy.hull).collect()
}

#[test]
fn an_invader_and_a_pod_are_in_view_within_five_seconds() {
    for seed in 0..SEEDS {
        let mut game = Game::start(&Setup {}, Dice::new(seed.into()).luck());
        assert!(game.pods.iter().any(|pod| game.offset(pod.position).is_on_screen()));
        let is_seen = |_| {
            play(&mut game, &[], 1);
            game.foes().any(|enemy| game.offset(enemy.position).is_on_screen())
        };
        assert!((0..5 * 60).any(is_seen), "{seed}");
    }
}

#[test]
fn power_goes_to_the_guns_the_engines_or_the_shield_and_to_one_only() {
    let trial = |power: Power| {
        let mut game =
            sky(&[(Kind::Snatcher, 0, -60), (Kind::Snatcher, 0, -120), (Kind::Snatcher, 0, -190)]);
        play(&mut game, &[power.key(), Key::Fire], 1);
        let (hit, start) =
            (hulls(&game).iter().filter(|&&hull| hull < 3).count(), game.ship.position);
        game.enemies.clear();
        play(&mut game, &[], 180);
        (hit, -start.offset_to(game.ship.position).y / PIXEL, game.ship.shield)
    };
    assert_eq!(Power::ALL.map(trial), [(1, 260, 1), (3, 260, 0), (1, 485, 0)]);
}

#[test]
fn a_hit_takes_the_shield_and_then_the_hull_and_never_the_score() {
    let mut game = sky(&[(Kind::Rammer, 0, -30), (Kind::Rammer, 0, -260)]);
    (game.ship.shield, game.ship.hull, game.score) = (1, 1, 70);
    let cues = play(&mut game, &[], 120);
    assert!(cues.contains(&Cue::Absorbed) && cues.contains(&Cue::Hurt));
    assert_eq!((game.killer, game.score), (Some(Kind::Rammer), 70));
}

#[test]
fn a_bulwark_is_hurt_only_from_behind() {
    let mut game = sky(&[(Kind::Bulwark, 0, -100)]);
    assert!(matches!(play(&mut game, &[Key::Fire], 15)[..], [Cue::Deflected(_), Cue::Fired]));
    game.enemies[0].face(offset(0, -1));
    play(&mut game, &[Key::Fire], 1);
    assert_eq!(hulls(&game), [1]);
}

#[test]
fn a_lancer_hits_a_steady_course_and_can_be_shot_only_while_it_shows() {
    let after_its_lance = |turn: &[Key]| {
        let mut game = sky(&[(Kind::Lancer, 0, -100)]);
        play(&mut game, &[Key::Fire], 1);
        assert_eq!(hulls(&game), [2]);
        while !play(&mut game, &[], 1).contains(&Cue::Charging) {}
        assert!(!game.enemies[0].is_cloaked());
        play(&mut game, turn, Enemy::CHARGE.into());
        game.ship.hull
    };
    assert_eq!([after_its_lance(&[]), after_its_lance(&[Key::Left])], [4, 5]);
}

#[test]
fn a_gunship_keeps_out_of_reach_of_unpowered_guns_and_fires() {
    let mut game = sky(&[(Kind::Gunship, 0, 160)]);
    let cues = play(&mut game, &[Power::Shield.key()], 170);
    let far = game.offset(game.enemies[0].position).length() - Kind::Gunship.radius();
    assert!(far > game.ship.reach() && cues.contains(&Cue::Launched));
}

#[test]
fn a_mine_that_is_shot_takes_its_neighbours_and_one_that_is_touched_hurts() {
    let mut game = sky(&[(Kind::Mine, 0, -100), (Kind::Bulwark, 45, -120)]);
    play(&mut game, &[Key::Fire], 1);
    assert_eq!((hulls(&game), game.tally.mined, game.ship.hull), (vec![], 1, 5));
    let mut game = sky(&[(Kind::Mine, 0, -40)]);
    play(&mut game, &[], 20);
    assert_eq!((hulls(&game), game.ship.hull), (vec![], 4));
}

#[test]
fn a_snatcher_gets_away_with_its_pod_unless_it_is_shot() {
    let snatched = || {
        let mut game = sky(&[(Kind::Snatcher, 300, 0)]);
        game.pods.push(Pod { position: game.ship.position + offset(250, 0), ..game.pods[0] });
        assert!(play(&mut game, &[], 40).contains(&Cue::Snatched));
        game
    };
    let (mut left, mut shot) = (snatched(), snatched());
    shot.enemies[0].hull = 0;
    [&mut left, &mut shot].into_iter().for_each(|game| _ = play(game, &[], Enemy::GETAWAY.into()));
    assert_eq!([left, shot].map(|game| (game.pods.len(), game.tally.freed)), [(1, 0), (2, 1)]);
}

#[test]
fn cadets_multiply_the_score_or_crew_an_upgrade() {
    let mut game = sky(&[(Kind::Rammer, 0, -150)]);
    game.pods = vec![Pod { position: game.ship.position, ..game.pods[0] }; 2];
    play(&mut game, &[], 1);
    play(&mut game, &[Key::Fire], 80);
    assert_eq!((game.score, game.cadets), (2 * 50 + 3 * 50 + 3 * 10, 2));
    let (mut kept, upgrade) = (game.clone(), game.offer.as_ref().unwrap().choices[0].unwrap());
    play(&mut kept, &[Key::Left, Key::Fire], 60);
    play(&mut game, &[Key::Fire], 60);
    assert_eq!(
        [kept, game].map(|it| (it.wave.number, it.cadets, it.ship.crews(upgrade))),
        [(2, 2, 0), (2, 0, 1)]
    );
}

#[test]
fn two_captains_on_one_course_meet_the_same_squads_and_all_kinds_come() {
    let mut kinds = Vec::new();
    let mut met = |style, seed| {
        let mut met = std::collections::BTreeMap::new();
        Dealer(seed).play(&SETUP, &mut Captain::new(style), HOUR, |game| {
            let crate::Game::Rescue(game) = game else { return };
            met.insert((game.wave.number, game.wave.squads), game.wave.squad());
            kinds.extend(game.enemies.last().map(|enemy| enemy.kind));
        });
        met
    };
    let (facer, rescuer) = (met(Style::Facer, 2), met(Style::Rescuer, 2));
    assert!(
        facer.len() > 12
            && facer.iter().all(|(when, squad)| rescuer.get(when).is_none_or(|it| it == squad))
    );
    assert_ne!(facer[&(1, 1)], met(Style::Facer, 3)[&(1, 1)]);
    for kind in [
        Kind::Rammer,
        Kind::Snatcher,
        Kind::Gunship,
        Kind::Bulwark,
        Kind::Lancer,
        Kind::Carrier,
        Kind::Dreadnought,
    ] {
        assert!(kinds.contains(&kind), "{kind:?}");
    }
}

#[test]
fn facing_and_firing_scores_under_a_quarter_of_rescuing_and_every_captain_dies() {
    let total = |style| -> i64 {
        let score = |seed| {
            let last = Dealer(seed).play(&SETUP, &mut Captain::new(style), HOUR, |_| {});
            assert!(last.placings().is_some() && last.is_sound(), "{style:?} on {seed}");
            last.record().merit
        };
        (0..SEEDS).map(score).sum()
    };
    let [facer, rescuer, _] = [Style::Facer, Style::Rescuer, Style::Runner].map(total);
    assert!(facer > 0 && 4 * facer < rescuer, "{facer} against {rescuer}");
}

#[test]
fn any_keys_keep_the_state_sound_in_any_wave() {
    let mut dice = Dice::new(1);
    for number in [0, 3, 7, 40, u16::MAX - 4, u16::MAX] {
        let mut game = Game::start(&Setup {}, dice.luck());
        game.wave.number = number;
        for _ in 0..4000 {
            let input =
                Input { seat: SeatId::FIRST, key: dice.pick(Key::ALL), down: dice.roll(2) == 0 };
            game.ship.hull = 5;
            game.advance(&[input], dice.luck(), &mut |_| {});
            assert!(game.is_sound(), "{game:?}");
        }
    }
}
