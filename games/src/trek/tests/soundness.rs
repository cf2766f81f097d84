//! Any keys keep a game sound, and any sound game is safe to step and to draw.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// One for every number in the state, as a forged snapshot could set it.
const FORGERIES: &[fn(&mut Game, i32)] = &[
    |game, n| game.ticks = n as u32,
    |game, n| game.level = n as u8,
    |game, n| game.level_ticks = n as u32,
    |game, n| game.score = n,
    |game, n| game.rate = n as u16,
    |game, n| game.muster = n as u16,
    |game, n| game.next_id = n as u32,
    |game, n| game.ship.position.x = n,
    |game, n| game.ship.position.y = n,
    |game, n| game.ship.speed = n as u8,
    |game, n| game.ship.power = n as u16,
    |game, n| game.ship.burnt = n as u16,
    |game, n| game.ship.reload = n as u8,
    |game, n| game.helm.grace = n as u8,
    |game, n| game.helm.held = vec![Key::Fire; usize::from(n as u8)],
    |game, n| game.beam.iter_mut().for_each(|beam| beam.direction = Vector::new(n, n)),
    |game, n| game.beam.iter_mut().for_each(|beam| beam.age = n as u8),
    |game, n| game.beam.iter_mut().for_each(|beam| beam.kills = n as u8),
    |game, n| game.enemies.resize(usize::from(n as u8) + 1, game.enemies[0]),
    |game, n| game.enemies[0].position = Vector::new(n, n),
    |game, _| game.enemies[0].position = game.ship.position,
    |game, n| game.enemies[0].velocity = Vector::new(n, n),
    |game, n| game.enemies[0].shimmer = n as u8,
    |game, n| game.enemies[0].veer = n as i8,
    |game, n| game.enemies[0].fright = n as u8,
    |game, n| game.pods[0].position = Vector::new(n, n),
    |game, n| {
        let (count, best_shot) = (n as u16, n as u8);
        game.tally = Tally {
            kills: count,
            off_screen_kills: count,
            best_shot,
            blasts: count,
            rams: count,
            cadets: count,
        };
    },
];

/// Numbers at and around the limits of the types and of the rules.
fn awkward_numbers() -> impl Strategy<Value = i32> {
    let limits = vec![i32::MIN, i32::MAX, -1, 128, 200, PIXEL, 3600, 24 * PIXEL, GALAXY.y];
    prop_oneof![
        (prop::sample::select(limits), -1..=1).prop_map(|(limit, by)| limit.wrapping_add(by)),
        -1..64,
        any::<i32>(),
    ]
}

/// Up to three events of any kind.
fn mashed_keys(dice: &mut Dice) -> Vec<Input> {
    (0..dice.roll(4))
        .map(|_| Input {
            seat: [SeatId::FIRST, SeatId::SECOND][dice.roll(2) as usize],
            key: Key::ALL[dice.roll(Key::ALL.len() as u32) as usize],
            down: dice.roll(2) == 0,
        })
        .collect()
}

/// Asks everything that a screen asks, and checks the promised ranges.
fn draw(game: &Game) {
    let places = game.enemies.iter().map(|e| e.position).chain(game.pods.map(|pod| pod.position));
    places.for_each(|place| assert!(game.offset(place).is_within(GALAXY.scaled(1, 2))));
    for enemy in &game.enemies {
        assert!(enemy.uncloaked_percent() <= 100);
        assert!(Heading::nearest(enemy.velocity).vector().dot(enemy.velocity) >= 0);
    }
    assert!(game.beam.iter().all(|beam| (1..=beam.laser.reach()).contains(&beam.length())));
    assert!(game.ship.velocity().is_shorter_than(4 * PIXEL));
    assert_eq!(game.record().time_ms, game.level_time_ms());
}

/// Plays with mashed keys, and checks every state on the way.
fn mash(mut range: Range, ticks: u32) -> Range {
    for _ in 0..ticks {
        draw(&range.game);
        let keys = mashed_keys(&mut range.dice);
        range.step(&keys);
    }
    range
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_keys_leave_the_game_sound_and_its_ids_distinct(
        seed: u64,
        seconds_in_level_2 in prop::option::of(0..500u32),
    ) {
        let mut range = Range::live(seed);
        if let Some(seconds) = seconds_in_level_2 {
            let level_ticks = seconds * SECOND;
            range.game = Game { level: 2, level_ticks, score: 9000, ..range.game };
        }
        let game = mash(range, 10 * SECOND).game;
        let ids = game.enemies.iter().map(|enemy| enemy.id).chain(game.pods.map(|pod| pod.id));
        prop_assert_eq!(ids.collect::<BTreeSet<_>>().len(), game.enemies.len() + game.pods.len());
    }

    #[test]
    fn the_same_keys_and_luck_give_the_same_game(seed: u64) {
        let [first, second] = [seed; 2].map(|seed| mash(Range::live(seed), 5 * SECOND));
        prop_assert_eq!((first.game, first.cues), (second.game, second.cues));
    }

    #[test]
    fn a_forged_state_is_refused_or_safe(
        seed: u64,
        numbers in prop::collection::vec(awkward_numbers(), FORGERIES.len()),
    ) {
        let mut range = Range::with(&[(200, 100), (100, 0), (0, -250), (-30, 0)]);
        range.game.score = 60;
        range.tap(Key::Blast);
        range.game.pods[1].position = range.game.ship.position;
        // Every forgery that passes is kept, so that they are tried together.
        for (forge, number) in FORGERIES.iter().zip(numbers) {
            let mut forged = range.game.clone();
            forge(&mut forged, number);
            if forged.is_sound() {
                range.game = forged;
                let (game, dice) = (range.game.clone(), Dice::new(seed));
                mash(Range { game, dice, cues: vec![], quiet: false }, 20);
                // A lost game stands still, and would hide the forgeries that follow.
                range.game.score = range.game.score.max(0);
            }
        }
        mash(Range { dice: Dice::new(seed), quiet: false, ..range }, 5 * SECOND);
    }
}
