//! Small signal processors: a low-pass filter, a gain ramp, an echo and a limiter.

use std::f32::consts::TAU;

use super::{Frame, RATE};

const ECHO_FEEDBACK: f32 = 0.45;
const ECHO_LOWPASS_HZ: f32 = 2500.0;
/// The limiter holds peaks to about this share of full scale.
const CEILING: f32 = 0.9;
/// Frames by which the limiter sees a peak coming.
const LOOKAHEAD: usize = 128;
/// The share of a peak that the limiter still remembers a frame later.
const PEAK_MEMORY: f32 = 0.9999;

/// One pole: 6 dB an octave.
pub(super) struct LowPass {
    share: f32,
    level: f32,
}

impl LowPass {
    pub(super) fn new(hertz: f32) -> Self {
        Self { share: 1.0 - (-TAU * hertz / RATE).exp(), level: 0.0 }
    }

    pub(super) fn filter(&mut self, sample: f32) -> f32 {
        self.level += self.share * (sample - self.level);
        self.level
    }
}

/// A level that moves to its target at a fixed speed.
pub(super) struct Ramp {
    pub(super) level: f32,
    pub(super) target: f32,
    step: f32,
}

impl Ramp {
    /// Starts at 1, and takes `seconds` to reach 0.
    pub(super) fn new(seconds: f32) -> Self {
        Self { level: 1.0, target: 1.0, step: 1.0 / (seconds * RATE) }
    }

    pub(super) fn closed(&self) -> bool {
        self.level == 0.0 && self.target == 0.0
    }

    /// Moves on a frame. The gain is the level squared, which the ear hears as an even change.
    pub(super) fn gain(&mut self) -> f32 {
        self.level = self.target.clamp(self.level - self.step, self.level + self.step);
        self.level * self.level
    }
}

/// Repeats that grow duller and change sides.
pub(super) struct Echo {
    line: Vec<Frame>,
    at: usize,
    dull: LowPass,
}

impl Echo {
    pub(super) fn new(longest_delay: usize) -> Self {
        let mut line = Vec::with_capacity(longest_delay + 1);
        line.push([0.0; 2]);
        Self { line, at: 0, dull: LowPass::new(ECHO_LOWPASS_HZ) }
    }

    pub(super) fn reset(&mut self, delay: usize) {
        self.line.clear();
        self.line.resize(delay.max(1), [0.0; 2]);
        self.at = 0;
        self.dull.level = 0.0;
    }

    pub(super) fn frame(&mut self, send: f32) -> Frame {
        let [left, right] = self.line[self.at];
        let fed = self.dull.filter(send + right * ECHO_FEEDBACK);
        self.line[self.at] = [fed, left * ECHO_FEEDBACK];
        self.at = (self.at + 1) % self.line.len();
        [left, right]
    }
}

/// Turns the mix down just before a peak, so that it is never clipped.
pub(super) struct Limiter {
    /// The latest frames, each with the gain that it asked for.
    line: [(Frame, f32); LOOKAHEAD],
    at: usize,
    gains: f64,
    peak: f32,
}

impl Limiter {
    pub(super) fn new() -> Self {
        Self { line: [([0.0; 2], 1.0); LOOKAHEAD], at: 0, gains: LOOKAHEAD as f64, peak: CEILING }
    }

    pub(super) fn frame(&mut self, frame: Frame) -> Frame {
        self.peak = (self.peak * PEAK_MEMORY).max(frame[0].abs()).max(frame[1].abs()).max(CEILING);
        let wanted = CEILING / self.peak;
        let ([left, right], oldest) = std::mem::replace(&mut self.line[self.at], (frame, wanted));
        self.at = (self.at + 1) % LOOKAHEAD;
        // The output is delayed, so every gain in this mean already allows for this frame's peak.
        self.gains += f64::from(wanted) - f64::from(oldest);
        let gain = self.gains as f32 / LOOKAHEAD as f32;
        [left * gain, right * gain]
    }
}
