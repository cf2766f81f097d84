//! The rules of TERM, version 1. Each A+ is a part of the course, with its prize.

use serde::{Deserialize, Serialize};

use super::level::BOARD;
use super::{Level, Setup, Teacher, Truant};
use crate::party::{Item, Snake};
use crate::{
    Agent, Board, Cell, Course, Direction, Feat, Input, Key, Luck, Medals, Placings, Record,
    SeatId, SetupError, Simulation, Skill, Spec, medal,
};

/// The most that points are multiplied by.
pub const MAX_COMBO: u8 = 9;
const GRADE_POINTS: u32 = 10;
const EXAM_POINTS: u32 = 50;
/// A+ that are dealt ahead, so that a quick thief never waits for one.
const DEALT_AHEAD: u16 = 3;

// In steps.
/// How long a combo lasts.
pub const FUSE: u8 = 26;
const PRIZE: u8 = 40;
const FREEZE: u8 = 50;

/// A level in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// Which level it is.
    pub setup: Setup,
    /// The seeds of the A+ to come.
    pub course: Course,
    /// Steps since the first key. Until that key, all stands still.
    pub steps: u16,
    /// The player's.
    pub snake: Snake,
    /// The teachers.
    pub staff: Vec<Teacher>,
    /// Steps for which the staff stand still, with their torches off.
    pub freeze: u8,
    /// The A+. It may lie under the snake, since it lies in the same place for every player.
    pub grade: Option<Cell>,
    /// The prize on the floor. A new one replaces it.
    pub extra: Option<Extra>,
    /// The points, with the combo applied.
    pub score: u32,
    /// What multiplies the next points, from 1.
    pub combo: u8,
    /// Steps until the combo falls back to 1.
    pub fuse: u8,
    /// Whether a dare has counted since the last A+.
    pub has_dared: bool,
    /// The counts behind the door, the table and the achievements.
    pub tally: Tally,
    /// How the level ended, once it has.
    pub end: Option<End>,
}

/// A prize on the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extra {
    /// What it is.
    pub prize: Prize,
    /// Where it lies.
    pub cell: Cell,
    /// Steps until it is gone.
    pub left: u8,
}

/// Something that appears beside an A+, and soon goes again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prize {
    /// An exam paper, worth five A+.
    Exam,
    /// The snake passes through itself and the teachers for a while.
    Ghost,
    /// The teachers freeze for a while.
    Bell,
    /// A dark room shows for a while.
    Torch,
}

/// Counts over a whole level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// A+ stolen.
    pub grades: u16,
    /// Exam papers stolen.
    pub exams: u16,
    pub(super) dares: u16,
    pub(super) best_combo: u8,
}

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// Out by the door, or alive at the end of the score attack.
    Passed,
    /// Still inside at the bell.
    Late,
    /// The snake hit the edge of the room.
    Wall,
    /// The snake hit an obstacle.
    Furniture,
    /// The snake hit itself.
    Tail,
    /// Its head met a teacher, or a teacher's torch.
    Caught,
}

/// Something worth a sound or an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// An A+ was stolen here, for so many points.
    Stole(Cell, u32),
    /// A prize was taken here, for so many points.
    Took(Prize, Cell, u32),
    /// A leap, or a close shave.
    Dared(Cell),
    /// A boost began.
    Boosted,
    /// The snake came out of a vent, onto this cell.
    Vented(Cell),
    /// The combo fell back to 1.
    ComboLost,
    /// The quota was reached.
    DoorOpened,
    /// One of the last seconds has begun.
    Hurry,
}

impl Extra {
    /// The share of its time that is left, in percent.
    pub fn percent_left(self) -> u32 {
        100 * u32::from(self.left) / u32::from(PRIZE)
    }
}

impl Game {
    /// The level that is played.
    pub fn level(&self) -> &'static Level {
        self.setup.level().expect("a sound state has a level")
    }

    /// Steps until the bell.
    pub fn steps_left(&self) -> u16 {
        (self.level().seconds * self.level().steps_per_second).saturating_sub(self.steps)
    }

    /// The door, once enough A+ are stolen.
    pub fn open_door(&self) -> Option<Cell> {
        self.level().door().filter(|_| self.tally.grades >= self.level().quota)
    }

    /// Where the A+ after this one will lie.
    pub fn next_grade(&self) -> Option<Cell> {
        Some(self.course.peek()?.dice().pick(&self.level().layout().spots))
    }

    /// Whether a teacher stands on `cell`, or lights it.
    pub(super) fn is_watched(&self, cell: Cell) -> bool {
        let lights =
            |it: &Teacher| self.freeze == 0 && it.beam(self.level()).any(|lit| lit == cell);
        self.staff.iter().any(|teacher| teacher.cell == cell || lights(teacher))
    }

    fn deal(&mut self) {
        let Some(seed) = self.grade.is_none().then(|| self.course.take()).flatten() else { return };
        let (level, mut dice) = (self.level(), seed.dice());
        let [grade, cell] = [(); 2].map(|()| dice.pick(&level.layout().spots));
        let prize = level.prizes[usize::from(self.tally.grades) % level.prizes.len()];
        self.grade = Some(grade);
        self.extra = prize.map(|prize| Extra { prize, cell, left: PRIZE }).or(self.extra);
    }

    fn move_snake(&mut self, cue: &mut dyn FnMut(Cue)) -> Result<(), End> {
        self.snake.turn();
        let (plan, from, way) = (self.level().plan(), self.snake.head(), self.snake.heading);
        let ahead = from.step(way, plan.width, plan.height);
        let to = plan.next(from, way).ok_or(ahead.map_or(End::Wall, |_| End::Furniture))?;
        let is_on_body = self.snake.covers(to, self.snake.growth == 0);
        if is_on_body && !self.snake.passes_snakes() {
            return Err(End::Tail);
        }
        self.snake.move_to(to);
        if from.distance(to) > 1 {
            cue(Cue::Vented(to));
        }
        self.check_staff()?;
        if is_on_body && self.snake.boost > 0 {
            self.dare(cue);
        }
        self.brush_staff(cue);
        self.take(to, cue);
        if self.open_door() == Some(to) { Err(End::Passed) } else { Ok(()) }
    }

    fn check_staff(&self) -> Result<(), End> {
        let is_caught = !self.snake.passes_snakes() && self.is_watched(self.snake.head());
        if is_caught { Err(End::Caught) } else { Ok(()) }
    }

    fn brush_staff(&mut self, cue: &mut dyn FnMut(Cue)) {
        if self.freeze == 0 && self.staff.iter().any(|it| it.is_beside(self.snake.head())) {
            self.dare(cue);
        }
    }

    fn dare(&mut self, cue: &mut dyn FnMut(Cue)) {
        if !std::mem::replace(&mut self.has_dared, true) {
            self.tally.dares = self.tally.dares.saturating_add(1);
            self.raise_combo();
            cue(Cue::Dared(self.snake.head()));
        }
    }

    fn raise_combo(&mut self) {
        (self.combo, self.fuse) = (MAX_COMBO.min(self.combo + 1), FUSE);
        self.tally.best_combo = self.tally.best_combo.max(self.combo);
    }

    /// Scores `points` times the combo, which it then raises.
    fn earn(&mut self, points: u32) -> u32 {
        let points = points * u32::from(self.combo);
        self.score = self.score.saturating_add(points);
        self.raise_combo();
        points
    }

    fn take(&mut self, cell: Cell, cue: &mut dyn FnMut(Cue)) {
        if self.grade.take_if(|grade| *grade == cell).is_some() {
            let growth = self.snake.growth.saturating_add(self.level().growth);
            self.snake.take(Item::Grade);
            (self.snake.growth, self.has_dared) = (growth, false);
            self.tally.grades = self.tally.grades.saturating_add(1);
            self.course.ask(self.level().steps_per_second);
            cue(Cue::Stole(cell, self.earn(GRADE_POINTS)));
            if self.tally.grades == self.level().quota && self.open_door().is_some() {
                cue(Cue::DoorOpened);
            }
        }
        if let Some(Extra { prize, .. }) = self.extra.take_if(|extra| extra.cell == cell) {
            match prize {
                Prize::Exam => self.tally.exams = self.tally.exams.saturating_add(1),
                Prize::Ghost => self.snake.take(Item::Ghost),
                Prize::Torch => self.snake.take(Item::Torch),
                Prize::Bell => self.freeze = FREEZE,
            }
            let points = self.earn(if prize == Prize::Exam { EXAM_POINTS } else { 0 });
            cue(Cue::Took(prize, cell, points));
        }
    }

    fn step(&mut self, cue: &mut dyn FnMut(Cue)) -> Result<(), End> {
        self.steps = self.steps.saturating_add(1);
        self.run_timers(cue);
        if self.snake.boost > 0 {
            self.move_snake(cue)?;
        }
        self.move_snake(cue)?;
        if self.steps.is_multiple_of(Teacher::PACE) {
            let level = self.level();
            for teacher in &mut self.staff {
                match self.freeze {
                    0 => teacher.walk(level, &self.snake),
                    _ => teacher.from = teacher.cell,
                }
            }
        }
        self.check_staff()?;
        self.snake.run_timers();
        self.deal();
        match (self.steps_left(), self.setup) {
            (0, Setup::Attack) => Err(End::Passed),
            (0, Setup::Level(_)) => Err(End::Late),
            _ => Ok(()),
        }
    }

    fn run_timers(&mut self, cue: &mut dyn FnMut(Cue)) {
        self.freeze = self.freeze.saturating_sub(1);
        self.fuse = self.fuse.saturating_sub(1);
        if self.fuse == 0 && std::mem::replace(&mut self.combo, 1) > 1 {
            cue(Cue::ComboLost);
        }
        self.extra.take_if(|extra| {
            extra.left = extra.left.saturating_sub(1);
            extra.left == 0
        });
        let (left, rate) = (self.steps_left(), self.level().steps_per_second);
        if left.is_multiple_of(rate) && (1..=8).contains(&(left / rate)) {
            cue(Cue::Hurry);
        }
    }
}

impl Simulation for Game {
    const NAME: &'static str = "term";
    const VERSION: u16 = 1;
    const BOARDS: &'static [Board] = &[BOARD];
    const FEATS: &'static [Feat<Self>] = super::feats::FEATS;

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        vec![(Self::NAME, Setup::Attack)]
    }

    fn medals(contest: &str) -> Option<Medals> {
        Some(Level::all().find(|level| level.id == contest)?.medals.map(|score| match score {
            0 => (0, "Pass the level".into()),
            _ => medal::points(score.into()),
        }))
    }

    fn spec(setup: &Setup) -> Result<Spec, SetupError> {
        let level = setup.level().ok_or_else(|| {
            SetupError(format!("TERM's levels run from 1 to {}.", Setup::campaign().count()))
        })?;
        Ok(Spec::course(level.steps_per_second, false, (*setup == Setup::Attack).then_some(&BOARD)))
    }

    fn start(setup: &Setup, luck: Luck) -> Self {
        let setup = Some(*setup).filter(|it| it.level().is_some()).unwrap_or(Setup::Attack);
        let level = setup.level().expect("the score attack has a level");
        let head = level.find(b'>').next().expect("the tests play every level");
        let mut game = Self {
            setup,
            course: Course::new(luck, DEALT_AHEAD),
            steps: 0,
            snake: Snake::new(level.plan(), head, Direction::Right),
            staff: level.find(b'T').map(|cell| Teacher::new(level, cell)).collect(),
            freeze: 0,
            grade: None,
            extra: None,
            score: 0,
            combo: 1,
            fuse: 0,
            has_dared: false,
            tally: Tally { best_combo: 1, ..Tally::default() },
            end: None,
        };
        game.deal();
        game
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        if self.end.is_some() {
            return;
        }
        self.course.receive(luck);
        let mut is_moving = self.steps > 0;
        for input in inputs.iter().filter(|input| input.down && input.seat == SeatId::FIRST) {
            if let Some(way) = Direction::of_key(input.key) {
                self.snake.steer(way);
                is_moving = true;
            } else if input.key == Key::Fire && is_moving && self.snake.start_boost() {
                cue(Cue::Boosted);
            }
        }
        if is_moving {
            self.end = self.step(cue).err();
        }
    }

    fn placings(&self) -> Option<Placings> {
        self.end.map(|end| Placings::solo(end == End::Passed))
    }

    fn computer(_: &Setup, _: Skill, _: u64) -> Box<dyn Agent> {
        Box::new(Truant)
    }

    fn record(&self) -> Record {
        let extras = [("grades", self.tally.grades), ("combo", self.tally.best_combo.into())];
        Record::scored(self.score, self.steps.into(), self.level().steps_per_second, &extras)
    }

    fn qualifies(&self) -> bool {
        self.setup == Setup::Attack || self.end == Some(End::Passed)
    }

    fn course(&self) -> Option<&Course> {
        Some(&self.course)
    }

    fn is_sound(&self) -> bool {
        let Some(level) = self.setup.level() else { return false };
        let (plan, staff) = (level.plan(), self.staff.iter().flat_map(|it| [it.cell, it.from]));
        let mut cells = staff.chain(self.grade).chain(self.extra.map(|extra| extra.cell));
        self.snake.is_sound(plan)
            && self.course.is_sound()
            && self.staff.len() == level.find(b'T').count()
            && cells.all(|cell| plan.is_floor(cell))
            && (1..=MAX_COMBO).contains(&self.combo)
    }
}
