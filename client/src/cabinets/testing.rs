//! For the cabinets' tests: plays a game on a view, and reads what its frames say.

use arcade_games::{Agent, Dice, Game, Input, Key, SeatId, Setup, Skill};

use super::CABINETS;
use crate::draw::{Block, Canvas, Color, Rect, Role, SCREEN};
use crate::ui::{Scene, Tag, View};

const NAMES: [&str; SeatId::MAX] = ["지민", "Zoë", "Юля", "李雷", "مريم", "น้ำผึ้ง", "Ann", "Ωμέγα"];

/// A game that computers play, drawn as if the first seat were played here.
pub(super) struct Match {
    pub(super) game: Game,
    pub(super) canvas: Canvas,
    pub(super) tags: Vec<Tag>,
    view: Box<dyn View>,
    pilots: Vec<Box<dyn Agent>>,
    dice: Dice,
    ticks: u32,
    ticks_per_second: u16,
}

impl Match {
    pub(super) fn new(setup: &Setup, players: usize) -> Self {
        let (mut dice, spec) = (Dice::new(1), setup.spec().unwrap());
        let mut game = setup.start(dice.luck());
        if spec.has_lobby() {
            let seats = SeatId::all().take(players);
            let arrivals: Vec<_> = seats.map(|seat| Input::press(seat, Key::Seat)).collect();
            game.advance(&arrivals, dice.luck(), &mut |_| {});
        }
        let mut tags = NAMES.map(|name| Tag { name: name.into(), ..Tag::default() }).to_vec();
        (tags[0].keys, tags[0].is_you) = (Some("swipe".into()), true);
        Self {
            game,
            canvas: Canvas::new(),
            tags,
            view: (CABINETS.of(setup).view)(setup),
            pilots: (0..players as u64).map(|seed| setup.computer(Skill::Hard, seed)).collect(),
            dice,
            ticks: 0,
            ticks_per_second: spec.ticks_per_second,
        }
    }

    fn seconds(&self) -> f32 {
        self.ticks as f32 / f32::from(self.ticks_per_second)
    }

    fn tick(&mut self) {
        let pilots = self.pilots.iter_mut().zip(SeatId::all());
        let keys: Vec<_> =
            pilots.flat_map(|(pilot, seat)| pilot.inputs(&self.game, seat)).collect();
        let mut cues = Vec::new();
        self.game.advance(&keys, self.dice.luck(), &mut |cue| cues.push(cue));
        self.ticks += 1;
        let scene = scene(&self.game, self.seconds(), &self.tags);
        self.view.follow(&scene);
        cues.iter().for_each(|cue| _ = self.view.cue(cue, &scene));
    }

    pub(super) fn play_until(&mut self, is_reached: impl Fn(&Game) -> bool) {
        while !is_reached(&self.game) {
            assert!(self.game.placings().is_none() && self.seconds() < 600.0, "it never came");
            self.tick();
        }
    }

    /// Plays on, at most to the end.
    pub(super) fn play(&mut self, seconds: f32) {
        let end = self.seconds() + seconds;
        while self.seconds() < end && self.game.placings().is_none() {
            self.tick();
        }
    }

    /// Draws a frame, and [reads](read) it.
    pub(super) fn read(&mut self) -> Vec<String> {
        self.read_with(|_| {})
    }

    pub(super) fn read_with(&mut self, change: impl FnOnce(&mut Scene)) -> Vec<String> {
        let mut scene = scene(&self.game, self.seconds(), &self.tags);
        change(&mut scene);
        self.canvas.switch(true);
        self.canvas.hues = scene.hues;
        self.view.follow(&scene);
        self.view.draw(&mut self.canvas, &scene);
        read(&self.canvas)
    }
}

fn scene<'a>(game: &'a Game, clock: f32, tags: &[Tag]) -> Scene<'a> {
    let labels = vec![(Key::Fire, "FIRE".into())];
    Scene { tags: tags.to_vec(), labels, ..Scene::plain(game, game, clock) }
}

pub(super) fn has_picture(block: &Block) -> bool {
    !format!("{block:?}").ends_with("picture: None }")
}

/// Each block as one line: a figure as `[LABEL: value]`, a status after a `!`, and an `@` for a
/// picture.
pub(super) fn read(canvas: &Canvas) -> Vec<String> {
    let read = |block: &Block| {
        let spans: Vec<_> = block.lines.iter().flatten().map(|span| span.text.as_str()).collect();
        let text = if has_picture(block) { "@ " } else { "" }.to_owned() + &spans.join(": ");
        match block.role {
            Role::Figure => format!("[{text}]"),
            Role::Status => format!("! {text}"),
            _ => text,
        }
    };
    canvas.content.blocks.iter().map(read).collect()
}

/// The pixels of `area`, row by row.
pub(super) fn pixels(canvas: &Canvas, area: Rect) -> impl Iterator<Item = Color> {
    let at = |x: i32, y: i32| canvas.rgba().as_chunks::<4>().0[(y * SCREEN.w + x) as usize];
    (area.y..area.bottom())
        .flat_map(move |y| (area.x..area.right()).map(move |x| at(x, y)))
        .map(|[r, g, b, _]| Color([r, g, b]))
}

/// WCAG's contrast ratio of two colours.
pub(super) fn contrast(a: Color, b: Color) -> f32 {
    let [a, b] = [a, b].map(|Color(bytes)| {
        let [r, g, b] = bytes.map(|byte| match f32::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
    });
    a.max(b) / a.min(b)
}

/// The contrast between the commonest colour of `area`, its ground, and what stands out most.
pub(super) fn contrast_in(canvas: &Canvas, area: Rect) -> f32 {
    let mut colors: Vec<Color> = pixels(canvas, area).collect();
    colors.sort_unstable_by_key(|color| color.0);
    let ground = colors.chunk_by(PartialEq::eq).max_by_key(|same| same.len()).unwrap()[0];
    colors.iter().map(|&color| contrast(color, ground)).fold(1.0, f32::max)
}
