//! Showing something for a while.

use super::Frame;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Timeout {
    #[default]
    Over,
    /// The time starts to run in the next frame.
    Starting,
    /// On egui's clock.
    Until(f64),
}

impl Timeout {
    /// Returns whether the timeout still runs, and asks for a frame at its end.
    pub(crate) fn runs(&mut self, frame: &Frame<'_>, seconds: f64) -> bool {
        let until = match *self {
            Self::Over => return false,
            Self::Starting => frame.now + seconds,
            Self::Until(until) => until,
        };
        *self = if until > frame.now { Self::Until(until) } else { Self::Over };
        frame.context.request_repaint_after_secs((until - frame.now).max(0.0) as f32);
        *self != Self::Over
    }
}
