//! The levels. Each has a drawing in `levels/`, in the letters of a party's arena and three more:
//! `X` is the door, `+` is a teacher's round, and `T` is a teacher on it. A vent leads to the one
//! that a half turn puts in its place. Replays name a level, so it is frozen with the rules.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Prize::{self, Bell, Exam, Ghost, Torch};
use crate::party::{Arena, Plan};
use crate::{Board, Cell, Column, Direction};

pub(super) const BOARD: Board = Board {
    id: "snake-term",
    title: "Snake: TERM Score Attack",
    top: 10,
    columns: &[Column::Score],
};

/// Which level is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setup {
    /// Two minutes, for the table.
    Attack,
    /// One of the campaign, from 1.
    Level(u8),
}

impl Setup {
    /// `None` for a number that the campaign does not have.
    pub(crate) fn level(self) -> Option<&'static Level> {
        match self {
            Self::Attack => Some(&ATTACK),
            Self::Level(number) => CAMPAIGN.get(usize::from(number).checked_sub(1)?),
        }
    }

    /// The campaign, in order.
    pub fn campaign() -> impl Iterator<Item = Self> {
        (1..=CAMPAIGN.len() as u8).map(Self::Level)
    }
}

/// One level: its drawing, and the numbers that tune it.
pub struct Level {
    /// See [`Contest`](crate::Contest).
    pub id: &'static str,
    /// The name for people.
    pub title: &'static str,
    /// What it teaches.
    pub lesson: &'static str,
    /// The room that it looks like.
    pub room: Arena,
    /// The A+ that open its door.
    pub quota: u16,
    /// The time until the bell.
    pub seconds: u16,
    /// The snake's speed.
    pub steps_per_second: u16,
    /// The cells by which an A+ grows the snake.
    pub growth: u8,
    /// Whether only what is near the snake can be seen.
    pub is_dark: bool,
    /// The scores for bronze, silver and gold.
    pub medals: [u32; 3],
    /// What comes with each A+, in turn.
    pub(super) prizes: &'static [Option<Prize>],
    drawing: &'static str,
    layout: OnceLock<Layout>,
}

/// What the rules need of a drawing.
pub(super) struct Layout {
    plan: Plan,
    /// Where an A+ or a prize can lie: on plain floor, and in no dead end.
    pub(super) spots: Vec<Cell>,
}

macro_rules! level {
    ($id:literal, $title:literal, $room:ident, $lesson:literal $(, $field:ident: $value:expr)* $(,)?) => {{
        let mut level = Level {
            id: $id,
            title: $title,
            lesson: $lesson,
            room: Arena::$room,
            quota: 8,
            seconds: 45,
            steps_per_second: 10,
            growth: 2,
            is_dark: false,
            medals: [0; 3],
            prizes: &[None],
            drawing: include_str!(concat!("levels/", $id, ".txt")),
            layout: OnceLock::new(),
        };
        $(level.$field = $value;)*
        level
    }};
}

static ATTACK: Level = level!(
    "snake-term", "Score Attack", Gym,
    "Two minutes. A crash ends the run, and keeps its score.",
    seconds: 120,
    prizes: &[None, None, Some(Exam), None, Some(Bell), None, Some(Exam), None, None, Some(Ghost)],
    medals: [500, 2000, 5000],
);

static CAMPAIGN: [Level; 12] = [
    level!(
        "term-1", "First Day", Gym,
        "Steal enough A+ to open the door, and be out before the bell. Stay longer to score more.",
        quota: 5, seconds: 30, steps_per_second: 8, medals: [0, 250, 550],
    ),
    level!(
        "term-2", "Homeroom", Classroom,
        "Desks are as hard as walls. The faint A+ is the next one: plan your way out.",
        quota: 6, seconds: 40, steps_per_second: 8, medals: [0, 250, 550],
    ),
    level!(
        "term-3", "Cramming", Library,
        "Each A+ raises the combo, until its fuse burns down. Boost to get there in time.",
        medals: [0, 300, 650],
    ),
    level!(
        "term-4", "Pop Quiz", Classroom,
        "An exam paper is worth five A+, times your combo. It does not wait.",
        prizes: &[None, Some(Exam)], medals: [0, 900, 1900],
    ),
    level!(
        "term-5", "Air Ducts", Lab,
        "A vent leads to the other one of its colour. You leave it the way that you went in.",
        medals: [0, 650, 1300],
    ),
    level!(
        "term-6", "Hall Monitor", Lockers,
        "Keep your head out of a teacher's torch. Your body only turns them round.",
        medals: [0, 350, 800],
    ),
    level!(
        "term-7", "Long Jump", Gym,
        "You grow fast here. A boost leaps over your own body, and a leap raises the combo.",
        growth: 5, quota: 10, medals: [0, 350, 700],
    ),
    level!(
        "term-8", "Close Shave", Cafeteria,
        "Brush past a teacher to raise the combo and relight its fuse: once for each A+.",
        prizes: &[None, None, None, Some(Exam)], medals: [0, 800, 1700],
    ),
    level!(
        "term-9", "Fire Drill", Lockers,
        "Ring a bell, and the staff freeze with their torches off. They are still in the way.",
        prizes: &[Some(Bell), None, None], medals: [0, 250, 550],
    ),
    level!(
        "term-10", "Ghost Story", Library,
        "The aisles are narrow. A ghost passes through its own body, and through teachers.",
        growth: 4, prizes: &[None, Some(Ghost)], medals: [0, 200, 400],
    ),
    level!(
        "term-11", "Power Cut", Lab,
        "The lights are out, and only A+ glow. A torch shows you the whole room for a while.",
        is_dark: true, prizes: &[Some(Torch), None, Some(Exam)], medals: [0, 1100, 2300],
    ),
    level!(
        "term-12", "Finals", Cafeteria,
        "Everything at once, and faster.",
        quota: 15, seconds: 60, steps_per_second: 12,
        prizes: &[None, Some(Exam), None, Some(Bell), None, Some(Exam), None, Some(Ghost)],
        medals: [0, 1800, 3800],
    ),
];

impl Level {
    /// The campaign's, and then the score attack's.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        CAMPAIGN.iter().chain([&ATTACK])
    }

    pub(super) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let plan = Plan::parse(self.drawing);
            let is_spot = |&cell: &Cell| {
                let ways = Direction::ALL.into_iter().filter_map(|way| plan.next(cell, way));
                plan.letter(cell) == Some(b'.') && ways.count() > 2
            };
            Layout { spots: plan.cells().filter(is_spot).collect(), plan }
        })
    }

    /// Its floor, furniture and vents.
    pub fn plan(&self) -> &Plan {
        &self.layout().plan
    }

    /// The cells that have `letter` in the drawing.
    pub(super) fn find(&self, letter: u8) -> impl Iterator<Item = Cell> {
        self.plan().cells().filter(move |&cell| self.plan().letter(cell) == Some(letter))
    }

    /// The score attack has none.
    pub fn door(&self) -> Option<Cell> {
        self.find(b'X').next()
    }

    /// Whether a teacher's round goes over `cell`.
    pub fn is_patrolled(&self, cell: Cell) -> bool {
        matches!(self.plan().letter(cell), Some(b'+' | b'T'))
    }
}
