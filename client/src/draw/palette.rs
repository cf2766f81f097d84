//! The arcade's one palette.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Color(pub(crate) [u8; 3]);

pub(crate) const INK: Color = Color::hex(0x05040d);
pub(crate) const NIGHT: Color = Color::hex(0x0b0a1a);
pub(crate) const PANEL: Color = Color::hex(0x171533);
pub(crate) const EDGE: Color = Color::hex(0x3a3570);
pub(crate) const DIM: Color = Color::hex(0x9590bd);
pub(crate) const TEXT: Color = Color::hex(0xf2efe4);

/// The colours that carry meaning, and so change with the colour-blind setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hues {
    pub(crate) red: Color,
    pub(crate) orange: Color,
    pub(crate) gold: Color,
    pub(crate) green: Color,
    pub(crate) cyan: Color,
    pub(crate) blue: Color,
    pub(crate) violet: Color,
    pub(crate) pink: Color,
}

impl Hues {
    pub(crate) const STANDARD: Self = Self {
        red: Color::hex(0xff4d5e),
        orange: Color::hex(0xff9440),
        gold: Color::hex(0xffd23f),
        green: Color::hex(0x5be37d),
        cyan: Color::hex(0x3fe0ff),
        blue: Color::hex(0x4f7dff),
        violet: Color::hex(0xb07cff),
        pink: Color::hex(0xff4f8b),
    };

    /// After Okabe and Ito's set for colour-blind readers, lightened for a dark background.
    pub(crate) const COLOUR_BLIND: Self = Self {
        red: Color::hex(0xf06a10),
        orange: Color::hex(0xf5ad1a),
        gold: Color::hex(0xf7ee6a),
        green: Color::hex(0x2fd0b0),
        cyan: Color::hex(0x8ed2ff),
        blue: Color::hex(0x2a86e0),
        violet: Color::hex(0xb9a5ff),
        pink: Color::hex(0xe58fc0),
    };
}

impl Color {
    pub(crate) const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r, g, b])
    }

    /// This colour with a `share` of `other`, from 0 to 1.
    pub(crate) fn mix(self, other: Self, share: f32) -> Self {
        self.mix_in(other, weight(share))
    }

    pub(super) fn mix_in(self, other: Self, weight: u16) -> Self {
        let mix = |i: usize| {
            (u16::from(self.0[i]) * (256 - weight) + u16::from(other.0[i]) * weight) >> 8
        };
        Self([mix(0) as u8, mix(1) as u8, mix(2) as u8])
    }

    /// Whether text in it has a contrast of 4.5 on a [`PANEL`], as WCAG asks. A gamma of 2 would
    /// overrate dark colours, so the threshold is higher than WCAG's 0.22.
    pub(crate) fn is_legible(self) -> bool {
        let [r, g, b] = self.0.map(|byte| (f32::from(byte) / 255.0).powi(2));
        0.2126 * r + 0.7152 * g + 0.0722 * b >= 0.28
    }

    pub(crate) fn darker(self) -> Self {
        self.mix(NIGHT, 0.45)
    }

    pub(crate) fn lighter(self) -> Self {
        self.mix(TEXT, 0.5)
    }
}

/// A share from 0 to 1, in 256ths.
pub(super) fn weight(share: f32) -> u16 {
    (share.clamp(0.0, 1.0) * 256.0) as u16
}
