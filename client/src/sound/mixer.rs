//! Turns commands into frames: fades, volumes and the choice of effects. It has no I/O.

use super::filter::{Echo, Limiter, LowPass, Ramp};
use super::library::{Library, Sound, Tune, position};
use super::player::Player;
use super::{Frame, RATE};

/// Music lies a little under the effects, which tell the player something.
const MUSIC_LEVEL: f32 = 0.85;
/// Seconds for a tune to fade out. The next waits for it, so that their notes never clash.
const TUNE_FADE: f32 = 0.5;
/// Seconds for a volume to cross its whole range.
const VOLUME_FADE: f32 = 0.08;
/// Seconds for an effect to give way to another.
const EFFECT_FADE: f32 = 0.01;
/// Effects that sound at once. One more takes the place of the oldest.
pub(super) const EFFECTS: usize = 8;
/// Frames for the filters to empty after the last sound.
const TAIL: usize = RATE as usize / 4;
/// The cutoff of the high-pass filter that takes any DC offset out of the mix.
const RUMBLE_HZ: f32 = 15.0;

#[derive(Clone, Copy)]
pub(crate) enum Command {
    /// Plays an effect once.
    Effect(Sound),
    /// Fades to a looping tune, or to silence. Asking for the same tune again changes nothing.
    Music(Option<Tune>),
    /// From 0 to 1 as the ear hears it. Both are 1 at first.
    Volumes { music: f32, effects: f32 },
}

struct Playing {
    /// Its place in the library.
    effect: usize,
    player: Player,
    fade: Ramp,
}

pub(crate) struct Mixer {
    library: Library,
    /// The places in the library of the tune that should play, and of the one that does.
    wanted: Option<usize>,
    tune: Option<usize>,
    music: Player,
    echo: Echo,
    fade: Ramp,
    music_volume: Ramp,
    /// Oldest first.
    effects: Vec<Playing>,
    /// Players to use again, so that the device's thread frees no memory.
    spare: Vec<Player>,
    effects_volume: Ramp,
    rumble: [LowPass; 2],
    limiter: Limiter,
    tail: usize,
}

impl Mixer {
    pub(crate) fn new(library: Library) -> Self {
        let longest_delay =
            library.tunes.iter().map(|(_, clip)| clip.echo_delay).max().unwrap_or(0);
        Self {
            library,
            wanted: None,
            tune: None,
            music: Player::new(),
            echo: Echo::new(longest_delay),
            fade: Ramp::new(TUNE_FADE),
            music_volume: Ramp::new(VOLUME_FADE),
            effects: Vec::new(),
            spare: Vec::new(),
            effects_volume: Ramp::new(VOLUME_FADE),
            rumble: [RUMBLE_HZ; 2].map(LowPass::new),
            limiter: Limiter::new(),
            tail: 0,
        }
    }

    pub(crate) fn apply(&mut self, command: Command) {
        match command {
            Command::Effect(sound) => {
                if let Some(effect) = position(&self.library.effects, sound) {
                    self.start_effect(effect);
                }
            }
            Command::Music(tune) => {
                self.wanted = tune.and_then(|tune| position(&self.library.tunes, tune));
            }
            Command::Volumes { music, effects } => {
                set_volume(&mut self.music_volume, music, self.tune.is_none());
                set_volume(&mut self.effects_volume, effects, self.effects.is_empty());
            }
        }
    }

    /// Whether there is nothing but silence until the next command.
    pub(crate) fn idle(&self) -> bool {
        self.tail == 0 && !self.sounding()
    }

    fn sounding(&self) -> bool {
        let music = self.tune.is_some() || self.wanted.is_some();
        (music && !self.music_volume.closed()) || !self.effects.is_empty()
    }

    pub(crate) fn render(&mut self, frames: &mut [Frame]) {
        for frame in frames {
            self.tail = if self.sounding() { TAIL } else { self.tail.saturating_sub(1) };
            *frame = if self.tail == 0 { [0.0; 2] } else { self.frame() };
        }
    }

    fn start_effect(&mut self, effect: usize) {
        // Twice in one instant would only be the same sound twice as loud.
        let doubled = self.effects.iter().any(|old| old.effect == effect && !old.player.started());
        if doubled || self.effects_volume.target == 0.0 {
            return;
        }
        let mut kept = 1;
        for old in self.effects.iter_mut().rev().filter(|old| old.fade.target > 0.0) {
            if old.effect == effect || kept == EFFECTS {
                old.fade.target = 0.0;
            } else {
                kept += 1;
            }
        }
        let mut player = self.spare.pop().unwrap_or_else(Player::new);
        player.reset();
        self.effects.push(Playing { effect, player, fade: Ramp::new(EFFECT_FADE) });
        self.spare.reserve(self.effects.len());
    }

    fn frame(&mut self) -> Frame {
        let (music, effects) = (self.music_frame(), self.effects_frame());
        let (left, right) = (music[0] + effects[0], music[1] + effects[1]);
        let centred = [left - self.rumble[0].filter(left), right - self.rumble[1].filter(right)];
        self.limiter.frame(centred)
    }

    fn music_frame(&mut self) -> Frame {
        let muted = self.music_volume.level == 0.0;
        if self.tune != self.wanted && (self.tune.is_none() || self.fade.level == 0.0 || muted) {
            self.tune = self.wanted;
            self.fade.level = 1.0;
            self.music.reset();
            self.echo.reset(self.tune.map_or(0, |t| self.library.tunes[t].1.echo_delay));
        }
        self.fade.target = if self.tune == self.wanted { 1.0 } else { 0.0 };
        let gain = MUSIC_LEVEL * self.fade.gain() * self.music_volume.gain();
        let Some(tune) = self.tune.filter(|_| !muted) else { return [0.0; 2] };
        let clip = &self.library.tunes[tune].1;
        self.music.repeat(clip);
        let (dry, send) = self.music.frame(clip);
        let wet = self.echo.frame(send);
        [(dry[0] + wet[0]) * gain, (dry[1] + wet[1]) * gain]
    }

    fn effects_frame(&mut self) -> Frame {
        let volume = self.effects_volume.gain();
        let mut sum = [0.0; 2];
        let over = self.effects.extract_if(.., |playing| {
            let clip = &self.library.effects[playing.effect].1;
            let ([left, right], _) = playing.player.frame(clip);
            let gain = playing.fade.gain() * volume;
            sum = [sum[0] + left * gain, sum[1] + right * gain];
            playing.fade.closed() || playing.player.finished(clip)
        });
        over.for_each(|playing| self.spare.push(playing.player));
        sum
    }
}

/// In silence the volume jumps, so that the next sound has it from its first frame.
fn set_volume(ramp: &mut Ramp, volume: f32, silent: bool) {
    ramp.target = if volume.is_nan() { 0.0 } else { volume.clamp(0.0, 1.0) };
    if silent {
        ramp.level = ramp.target;
    }
}
