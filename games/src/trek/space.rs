//! The wrapping galaxy: fixed-point vectors, and the eight headings.

use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::{Dice, Direction, Key};

/// The length of one pixel.
pub const PIXEL: i32 = 256;
/// The size of the view, which has the ship at its centre.
pub const SCREEN: Vector = Vector::new(640 * PIXEL, 360 * PIXEL);
/// The size of the galaxy. Each edge joins the opposite one.
pub const GALAXY: Vector = Vector::new(3 * SCREEN.x, 3 * SCREEN.y);
/// How far beyond the border of the screen a new thing is put, at least.
const OUT_OF_VIEW: i32 = 40 * PIXEL;
/// Each side of a diagonal that is one pixel long.
const DIAGONAL: i32 = 181;

/// A place in the galaxy, an offset, or a tick's motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vector {
    /// To the right.
    pub x: i32,
    /// Downwards.
    pub y: i32,
}

impl Vector {
    /// The vector with these parts.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The shortest way from this place to `other`, which may cross the galaxy's edge.
    pub fn offset_to(self, other: Self) -> Self {
        let half = GALAXY.scaled(1, 2);
        (other - self + half).wrapped() - half
    }

    /// Whether something at this offset from the ship is on the screen.
    pub fn is_on_screen(self) -> bool {
        self.is_within(SCREEN.scaled(1, 2))
    }

    pub(crate) fn is_within(self, limit: Self) -> bool {
        (-limit.x..=limit.x).contains(&self.x) && (-limit.y..=limit.y).contains(&self.y)
    }

    pub(crate) fn wrapped(self) -> Self {
        Self::new(self.x.rem_euclid(GALAXY.x), self.y.rem_euclid(GALAXY.y))
    }

    pub(crate) fn is_in_galaxy(self) -> bool {
        self == self.wrapped()
    }

    /// A random place that a ship at this one cannot see.
    pub(crate) fn somewhere_out_of_view(self, dice: &mut Dice) -> Self {
        let [x, y] = [GALAXY.x, GALAXY.y].map(|side| dice.roll(side as u32) as i32);
        let place = Self::new(x, y);
        let near = SCREEN.scaled(1, 2) + Self::new(OUT_OF_VIEW, OUT_OF_VIEW);
        if self.offset_to(place).is_within(near) {
            (place + GALAXY.scaled(1, 2)).wrapped()
        } else {
            place
        }
    }

    pub(crate) fn scaled(self, times: i32, over: i32) -> Self {
        let scale = |part| (i64::from(part) * i64::from(times) / i64::from(over)) as i32;
        Self::new(scale(self.x), scale(self.y))
    }

    pub(crate) fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    pub(crate) fn length(self) -> i32 {
        self.dot(self).unsigned_abs().isqrt() as i32
    }

    pub(crate) fn is_shorter_than(self, length: i32) -> bool {
        self.dot(self) < i64::from(length).pow(2)
    }

    /// The same direction at another length. Zero stays zero.
    pub(crate) fn resized(self, length: i32) -> Self {
        self.scaled(length, self.length().max(1))
    }

    pub(crate) fn turned_right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// How far this reaches along `direction`, which is one pixel long.
    pub(crate) fn along(self, direction: Self) -> i32 {
        (self.dot(direction) / i64::from(PIXEL)) as i32
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// One of the eight ways that a ship can face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    /// Towards the top of the screen.
    Up,
    /// Towards the top right.
    UpRight,
    /// Towards the right.
    Right,
    /// Towards the bottom right.
    DownRight,
    /// Towards the bottom.
    Down,
    /// Towards the bottom left.
    DownLeft,
    /// Towards the left.
    Left,
    /// Towards the top left.
    UpLeft,
}

impl Heading {
    /// The eight headings, clockwise.
    pub const ALL: [Self; 8] = [
        Self::Up,
        Self::UpRight,
        Self::Right,
        Self::DownRight,
        Self::Down,
        Self::DownLeft,
        Self::Left,
        Self::UpLeft,
    ];

    /// A vector of one pixel that points this way.
    pub const fn vector(self) -> Vector {
        match self {
            Self::Up => Vector::new(0, -PIXEL),
            Self::UpRight => Vector::new(DIAGONAL, -DIAGONAL),
            Self::Right => Vector::new(PIXEL, 0),
            Self::DownRight => Vector::new(DIAGONAL, DIAGONAL),
            Self::Down => Vector::new(0, PIXEL),
            Self::DownLeft => Vector::new(-DIAGONAL, DIAGONAL),
            Self::Left => Vector::new(-PIXEL, 0),
            Self::UpLeft => Vector::new(-DIAGONAL, -DIAGONAL),
        }
    }

    /// The heading that is closest to `direction`.
    pub(crate) fn nearest(direction: Vector) -> Self {
        let closest = Self::ALL.into_iter().max_by_key(|way| way.vector().dot(direction));
        closest.unwrap_or(Self::Up)
    }

    /// The one or two arrows that steer this way.
    pub(crate) fn keys(self) -> impl Iterator<Item = Key> {
        let leads = move |way: &Direction| {
            let (x, y) = way.offset();
            self.vector().dot(Vector::new(x.into(), y.into())) > 0
        };
        Direction::ALL.into_iter().filter(leads).map(Direction::key)
    }

    /// The heading this many eighths of a turn clockwise.
    pub(crate) const fn turned(self, eighths: usize) -> Self {
        Self::ALL[(self as usize + eighths) % Self::ALL.len()]
    }
}
