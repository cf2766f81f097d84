//! The opening story: a captain's log, in moving pictures. None of them flashes or shakes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use arcade_games::Dice;
use arcade_games::trek::{Laser, TICKS_PER_SECOND};

use super::camera::Camera;
use super::craft::Pose;
use super::effects::{Explosion, ease_out};
use super::sky::{Sky, fraction};
use super::{SPRITES, beams, craft, scenery};
use crate::draw::{Canvas, Color, DIM, INK, Look, Point, Rect};
use crate::ui::StoryPage;

pub(super) const PAGES: &[StoryPage] = &[
    StoryPage {
        picture: patrol,
        words: "Captain's log. The Enterprise was looking for\n\
                Klingons near Uranus when one of its moons\n\
                blew up before our eyes.",
    },
    StoryPage {
        picture: attack,
        words: "Then the academy called for help: invaders had\n\
                dropped their cloaks and opened fire.\n\
                I ordered full speed.",
    },
    StoryPage {
        picture: escape,
        words: "We came too late. The computer science cadets\n\
                had fled in the escape pods, and every one\n\
                of them is missing.",
    },
    StoryPage {
        picture: search,
        words: "They could be adrift anywhere. We will search\n\
                the whole galaxy, and we will rescue them.",
    },
    StoryPage {
        picture: orders,
        words: "The invaders will try to ram us, so we shoot\n\
                first. Ten kills win the first battle, and one\n\
                early ram loses it. Then we hold out as long\n\
                as we can.",
    },
];

/// How long a beam of the story lasts. It is slower than a real one, to be seen.
const BEAM_SECONDS: f32 = 0.5;

/// The sky from a ship that flies to the right at `pace` pixels a tick.
fn sky(pace: f32, hue: Color, clock: f32) -> Sky {
    let motion = Point::new(pace, 0.0);
    let eye = motion * (clock * f32::from(TICKS_PER_SECOND));
    Sky { camera: Camera { eye, centre: Point::default() }, motion, hue, clock }
}

/// A standard beam that was fired `age` seconds ago, and the explosion at its end.
fn draw_shot(canvas: &mut Canvas, from: Point, to: Point, age: f32) {
    if (0.0..BEAM_SECONDS).contains(&age) {
        beams::draw(canvas, Laser::Standard, from, to, age / BEAM_SECONDS);
    }
    Explosion { at: to, radius: 26.0, seed: to.x as u64, is_calm: true }.draw(canvas, age * 0.6);
}

fn patrol(canvas: &mut Canvas, _: Rect, clock: f32) {
    const URANUS: Point = Point::new(470.0, 130.0);
    const MOON: Point = Point::new(300.0, 62.0);
    const MOON_RADIUS: f32 = 17.0;
    /// The moon bursts as the words come to it.
    const BURST_SECONDS: f32 = 2.2;
    const ROCKS: usize = 22;
    let (hues, age) = (canvas.hues, clock - BURST_SECONDS);
    sky(0.15, hues.blue, clock)
        .draw_around(canvas, |canvas| scenery::draw_giant(canvas, URANUS, 2, hues.cyan));
    if age < 0.0 {
        draw_rock(canvas, MOON, MOON_RADIUS);
        for (x, y, radius) in [(-7.0, -5.0, 4.0), (4.0, -9.0, 2.0), (-1.0, 5.0, 3.0)] {
            canvas.disc(MOON + Point::new(x, y), radius, DIM.darker(), 0.7);
        }
    } else {
        let mut dice = Dice::new(5);
        for _ in 0..ROCKS {
            let [angle, distance, size] = [(); 3].map(|()| fraction(&mut dice));
            let way = Point::towards(angle * TAU) * (0.2 + 0.8 * distance);
            let at = MOON + way * (MOON_RADIUS + 42.0 * ease_out(age / 6.0));
            draw_rock(canvas, at, 1.5 + 4.0 * size * size);
        }
        canvas.disc(MOON, 9.0 + clock.sin(), hues.orange, 0.3);
        canvas.disc(MOON, 4.0, hues.gold, 0.8);
        Explosion { at: MOON, radius: 44.0, seed: 5, is_calm: true }.draw(canvas, age * 0.25);
    }
    let at = Point::new(70.0 + 70.0 * ease_out(clock / 4.0), 156.0 + 3.0 * clock.sin());
    craft::draw_ship(canvas, Pose { at, angle: FRAC_PI_2, scale: 2 }, 0.25, 0.0, clock);
}

/// A grey ball, lit from the top left.
fn draw_rock(canvas: &mut Canvas, at: Point, radius: f32) {
    canvas.disc(at, radius, DIM.darker(), 1.0);
    canvas.disc(at - Point::new(0.14, 0.14) * radius, 0.8 * radius, DIM, 1.0);
}

fn attack(canvas: &mut Canvas, area: Rect, clock: f32) {
    const LOOP_SECONDS: f32 = 3.0;
    /// Where each raider hangs, and what it aims at.
    const RAIDERS: [(Point, Point); 3] = [
        (Point::new(110.0, 62.0), Point::new(232.0, 186.0)),
        (Point::new(530.0, 48.0), Point::new(410.0, 182.0)),
        (Point::new(250.0, 34.0), Point::new(318.0, 142.0)),
    ];
    let (hues, ground) = (canvas.hues, area.bottom() - 12);
    sky(0.0, hues.red, clock).draw_around(canvas, |_| {});
    for step in 1..=10 {
        canvas.wash(area.below(ground - step * 11), hues.orange.mix(hues.red, 0.6), 0.045);
    }
    canvas.fill(area.below(ground), INK);
    let academy = SPRITES.get("academy");
    let look = Look { scale: 4, ..Look::tinted(hues.orange) };
    canvas.sprite(area.middle(), ground - academy.size().1 * look.scale / 2, academy, look);
    for (turn, (post, target)) in (0_u8..).zip(RAIDERS) {
        let clock = clock - f32::from(turn);
        let at = post + Point::towards(clock) * 4.0;
        draw_shot(canvas, at, target, (clock - 1.0) % LOOP_SECONDS);
        if clock > 0.0 {
            let pose = Pose { scale: 2, ..Pose::new(at, (target - post).angle()) };
            craft::draw_invader(canvas, pose, clock.min(1.0), false, clock);
        }
    }
}

fn escape(canvas: &mut Canvas, _: Rect, clock: f32) {
    const WORLD: Point = Point::new(90.0, 150.0);
    /// Where each pod drifts to, and its scale.
    const PODS: [(Point, i32); 5] = [
        (Point::new(290.0, 36.0), 1),
        (Point::new(570.0, 52.0), 1),
        (Point::new(310.0, 180.0), 2),
        (Point::new(540.0, 178.0), 2),
        (Point::new(420.0, 96.0), 3),
    ];
    sky(0.1, canvas.hues.violet, clock)
        .draw_around(canvas, |canvas| scenery::draw_world(canvas, WORLD, 2));
    for (end, scale) in PODS {
        let flown = 0.35 + 0.65 * ease_out(clock / 6.0);
        let at = WORLD + (end - WORLD) * flown + Point::towards(clock + end.x) * 2.0;
        craft::draw_pod(canvas, at, scale, clock + end.y);
    }
    // The Enterprise arrives behind them.
    let at = Point::new(-60.0 + 190.0 * ease_out(clock / 4.0), 34.0);
    let thrust = 1.0 - ease_out(clock / 4.0);
    craft::draw_ship(canvas, Pose { at, angle: FRAC_PI_2, scale: 2 }, thrust, 0.0, clock);
}

fn search(canvas: &mut Canvas, _: Rect, clock: f32) {
    let giant = Point::new(560.0 - 9.0 * clock, 52.0);
    sky(3.4, canvas.hues.cyan, clock)
        .draw_around(canvas, |canvas| scenery::draw_giant(canvas, giant, 1, canvas.hues.orange));
    let at = Point::new(-60.0 + 420.0 * ease_out(clock / 2.0), 124.0 + 4.0 * clock.sin());
    craft::draw_ship(canvas, Pose { at, angle: FRAC_PI_2, scale: 3 }, 1.0, 0.0, clock);
}

fn orders(canvas: &mut Canvas, _: Rect, clock: f32) {
    const SHIP: Point = Point::new(170.0, 116.0);
    const LOOP_SECONDS: f32 = 3.2;
    const SHOT_SECONDS: f32 = 2.0;
    sky(1.0, canvas.hues.violet, clock).draw_around(canvas, |_| {});
    let age = clock % LOOP_SECONDS;
    let invader = Point::new(600.0 - 80.0 * age.min(SHOT_SECONDS), SHIP.y - 24.0);
    if age < SHOT_SECONDS {
        let pose = Pose { at: invader, angle: 1.5 * PI, scale: 2 };
        craft::draw_invader(canvas, pose, age.min(1.0), false, clock);
    }
    draw_shot(canvas, SHIP + Point::new(30.0, 0.0), invader, age - SHOT_SECONDS);
    craft::draw_ship(canvas, Pose { at: SHIP, angle: FRAC_PI_2, scale: 2 }, 0.4, 0.0, clock);
}
