//! Small parts that every cabinet uses.

/// A time as in `2:05`.
pub(super) fn clock_text(seconds: impl Into<u64>) -> String {
    let seconds = seconds.into();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The offset of a picture that shakes by up to `pixels`, with a `force` from 0 to 1.
pub(super) fn shake_offset(pixels: f32, force: f32, clock: f32) -> (i32, i32) {
    let swing = |rate: f32| ((clock * rate).sin() * pixels * force) as i32;
    (swing(90.0), swing(70.0))
}
