//! One sounding note: an oscillator, two filters and an envelope.

use std::f32::consts::TAU;

use super::filter::LowPass;
use super::score::number;
use super::{Frame, RATE, pitch};

/// Seconds. A faster start or end of a note is heard as a click.
const SHORTEST_EDGE: f32 = 0.002;
const VIBRATO_HZ: f32 = 5.5;
/// Seconds for vibrato to reach its depth, so that short notes stay straight.
const VIBRATO_ONSET: f32 = 0.4;
/// The share by which a semitone raises a frequency.
const SEMITONE: f32 = 0.0595;
/// Seconds in which a drum's `punch` mostly falls away.
const PUNCH_TIME: f32 = 0.018;
/// The first overtone of a steel tine, as a multiple of its pitch, and its strength.
const TINE_RATIO: f32 = 6.27;
const TINE_LEVEL: f32 = 0.22;
/// Noise takes this many new values in each cycle of its pitch.
const NOISE_RATIO: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
enum Wave {
    Pulse,
    Saw,
    Triangle,
    Sine,
    Bell,
    Noise,
}

/// The settings of a `voice` line. `docs/contributors/sound.md` gives their units.
#[derive(Clone, Copy)]
pub(super) struct Instrument {
    wave: Wave,
    pub(super) base: i32,
    volume: f32,
    duty: f32,
    attack: f32,
    decay: f32,
    sustain: f32,
    release: f32,
    gate: f32,
    vibrato: f32,
    punch: f32,
    detune: f32,
    lowpass: f32,
    highpass: f32,
    pan: f32,
    pub(super) echo: f32,
}

impl Default for Instrument {
    fn default() -> Self {
        Self {
            wave: Wave::Pulse,
            base: 60,
            volume: 0.1,
            duty: 0.5,
            attack: 0.004,
            decay: 0.2,
            sustain: 0.6,
            release: 0.05,
            gate: 0.9,
            vibrato: 0.0,
            punch: 0.0,
            detune: 0.0,
            lowpass: 4000.0,
            highpass: 0.0,
            pan: 0.0,
            echo: 0.0,
        }
    }
}

impl Instrument {
    /// Applies a wave's name or a `name=value`.
    pub(super) fn set(&mut self, setting: &str) -> Result<(), String> {
        let Some((name, value)) = setting.split_once('=') else {
            self.wave = match setting {
                "pulse" => Wave::Pulse,
                "saw" => Wave::Saw,
                "triangle" => Wave::Triangle,
                "sine" => Wave::Sine,
                "bell" => Wave::Bell,
                "noise" => Wave::Noise,
                _ => return Err(format!("`{setting}` is not a wave")),
            };
            return Ok(());
        };
        let field = match name {
            "base" => {
                self.base = pitch::key(value).ok_or(format!("`{value}` is not a note"))?;
                return Ok(());
            }
            "volume" => &mut self.volume,
            "duty" => &mut self.duty,
            "attack" => &mut self.attack,
            "decay" => &mut self.decay,
            "sustain" => &mut self.sustain,
            "release" => &mut self.release,
            "gate" => &mut self.gate,
            "vibrato" => &mut self.vibrato,
            "punch" => &mut self.punch,
            "detune" => &mut self.detune,
            "lowpass" => &mut self.lowpass,
            "highpass" => &mut self.highpass,
            "pan" => &mut self.pan,
            "echo" => &mut self.echo,
            _ => return Err(format!("`{name}` is not a setting")),
        };
        *field = number(value)?;
        Ok(())
    }
}

/// Times are in frames.
#[derive(Clone, Copy)]
pub(super) struct Note {
    pub(super) instrument: Instrument,
    pub(super) start: usize,
    pub(super) length: usize,
    pub(super) from_hz: f32,
    pub(super) to_hz: f32,
}

/// Times are in frames, and phases in cycles.
pub(super) struct Voice {
    pub(super) instrument: Instrument,
    age: f32,
    attack: f32,
    release: f32,
    end: f32,
    /// Cycles a frame, and the factor by which that changes in each frame.
    speed: f32,
    glide: f32,
    phase: f32,
    tine_phase: f32,
    /// The envelope's decay and a drum's pitch bend. Each shrinks by its factor in every frame.
    fall: f32,
    fall_factor: f32,
    punch: f32,
    punch_factor: f32,
    noise: u32,
    lowpass: LowPass,
    rumble: LowPass,
}

impl Voice {
    pub(super) fn new(note: &Note) -> Self {
        let instrument = note.instrument;
        let release = instrument.release.max(SHORTEST_EDGE) * RATE;
        let end = note.length as f32 * instrument.gate + release;
        let ratio = if instrument.wave == Wave::Noise { NOISE_RATIO } else { 1.0 };
        Self {
            instrument,
            age: 0.0,
            attack: instrument.attack.max(SHORTEST_EDGE) * RATE,
            release,
            end,
            speed: note.from_hz * ratio * (1.0 + instrument.detune * SEMITONE) / RATE,
            glide: (note.to_hz / note.from_hz).powf(end.recip()),
            phase: 0.0,
            tine_phase: 0.0,
            fall: 1.0,
            fall_factor: (-1.0 / (instrument.decay * RATE)).exp(),
            punch: instrument.punch,
            punch_factor: (-1.0 / (PUNCH_TIME * RATE)).exp(),
            // Each hit of a drum differs a little. The generator's state must not be zero.
            noise: (note.start as u32).wrapping_mul(0x9E37_79B9) | 1,
            lowpass: LowPass::new(instrument.lowpass),
            rumble: LowPass::new(instrument.highpass),
        }
    }

    pub(super) fn finished(&self) -> bool {
        self.age >= self.end
    }

    pub(super) fn frame(&mut self) -> Frame {
        let speed = self.bend();
        let wave = self.wave(speed);
        let soft = self.lowpass.filter(wave);
        let sample = (soft - self.rumble.filter(soft)) * self.envelope();
        self.age += 1.0;
        [sample * (1.0 - self.instrument.pan), sample * (1.0 + self.instrument.pan)]
    }

    /// This frame's pitch, in cycles a frame.
    fn bend(&mut self) -> f32 {
        self.speed *= self.glide;
        self.punch = shrink(self.punch, self.punch_factor);
        let mut bend = 1.0 + self.punch;
        if self.instrument.vibrato > 0.0 {
            let seconds = self.age / RATE;
            let depth = self.instrument.vibrato * SEMITONE * (seconds / VIBRATO_ONSET).min(1.0);
            bend += depth * (TAU * VIBRATO_HZ * seconds).sin();
        }
        self.speed * bend
    }

    fn wave(&mut self, speed: f32) -> f32 {
        let phase = self.phase;
        self.phase = wrap(phase + speed);
        match self.instrument.wave {
            // The difference of two saws has no offset, whatever the duty.
            Wave::Pulse => saw(phase, speed) - saw(wrap(phase + self.instrument.duty), speed),
            Wave::Saw => saw(phase, speed),
            Wave::Triangle => 1.0 - 4.0 * (wrap(phase + 0.25) - 0.5).abs(),
            Wave::Sine => (TAU * phase).sin(),
            Wave::Bell => {
                self.tine_phase = wrap(self.tine_phase + speed * TINE_RATIO);
                let ring = TINE_LEVEL * self.fall * self.fall * self.fall;
                (TAU * phase).sin() + ring * (TAU * self.tine_phase).sin()
            }
            Wave::Noise => {
                if phase + speed >= 1.0 {
                    // Marsaglia's xorshift.
                    self.noise ^= self.noise << 13;
                    self.noise ^= self.noise >> 17;
                    self.noise ^= self.noise << 5;
                }
                self.noise.cast_signed() as f32 / i32::MAX as f32
            }
        }
    }

    fn envelope(&mut self) -> f32 {
        self.fall = shrink(self.fall, self.fall_factor);
        let rise = ease(self.age / self.attack);
        let tail = ease((self.end - self.age) / self.release);
        let sustain = self.instrument.sustain;
        self.instrument.volume * rise * (sustain + (1.0 - sustain) * self.fall) * tail
    }
}

/// Rises from 0 to 1 with no corner at either end, and stays there.
fn ease(share: f32) -> f32 {
    if share < 1.0 { share * share * (3.0 - 2.0 * share) } else { 1.0 }
}

/// Stops at zero, because arithmetic on subnormal numbers is slow.
fn shrink(value: f32, factor: f32) -> f32 {
    if value > f32::EPSILON { value * factor } else { 0.0 }
}

fn wrap(phase: f32) -> f32 {
    phase - phase as i32 as f32
}

/// A sawtooth whose jump is rounded over two frames (PolyBLEP), which removes most aliasing.
fn saw(phase: f32, speed: f32) -> f32 {
    let ramp = 2.0 * phase - 1.0;
    if phase < speed {
        let near = 1.0 - phase / speed;
        ramp + near * near
    } else if phase > 1.0 - speed {
        let near = 1.0 - (1.0 - phase) / speed;
        ramp - near * near
    } else {
        ramp
    }
}
