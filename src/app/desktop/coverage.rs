//! How much of a rectangle other windows hide. macOS and Wayland say so themselves.

use glam::{IVec2, ivec2};
use wgpu::rwh::{self, HasWindowHandle};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::Window;

/// A wallpaper counts as hidden from this share. Under a maximised window, a panel's strip is all
/// that could show.
pub(crate) const HIDDEN_SHARE: f32 = 0.9;
/// Points that are tested, each way.
const SAMPLES: i32 = 40;

/// In pixels of the whole desktop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub corner: IVec2,
    pub size: IVec2,
}

impl Rect {
    pub(crate) fn new(corner: [impl Into<i32>; 2], size: [impl Into<i32>; 2]) -> Self {
        Self { corner: corner.map(Into::into).into(), size: size.map(Into::into).into() }
    }

    pub(crate) fn of(corner: PhysicalPosition<i32>, size: PhysicalSize<u32>) -> Self {
        Self::new([corner.x, corner.y], [size.width as i32, size.height as i32])
    }

    pub(crate) fn contains(&self, point: IVec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.corner + self.size).all()
    }

    /// From 0 to 1.
    pub(crate) fn share_covered_by(&self, windows: &[Self]) -> f32 {
        let cells = (0..SAMPLES * SAMPLES).map(|index| ivec2(index % SAMPLES, index / SAMPLES));
        let points = cells.map(|cell| self.corner + self.size * (2 * cell + 1) / (2 * SAMPLES));
        let hidden = points.filter(|&point| windows.iter().any(|window| window.contains(point)));
        hidden.count() as f32 / (SAMPLES * SAMPLES) as f32
    }
}

/// Whether other windows wholly cover `window`. Windows never reports that, and nor does X11 under
/// a compositor, so they are asked.
pub(crate) fn is_covered(window: &Window) -> bool {
    let share: Option<f32> = match window.window_handle().map(rwh::RawWindowHandle::from) {
        #[cfg(target_os = "linux")]
        Ok(rwh::RawWindowHandle::Xlib(handle)) => super::x11::covered_share(handle.window as u32),
        #[cfg(windows)]
        Ok(_) => super::windows::covered_share(window),
        _ => None,
    };
    share == Some(1.0)
}

#[test]
fn tiles_cover_a_screen_together_and_overlaps_count_once() {
    let rect = |x, width| Rect { corner: ivec2(x, 30), size: ivec2(width, 1050) };
    let screen = Rect { corner: ivec2(-1920, 0), size: ivec2(1920, 1080) };
    assert!(screen.share_covered_by(&[rect(-1920, 950), rect(-950, 950)]) >= HIDDEN_SHARE);
    assert!(screen.share_covered_by(&[rect(-1920, 1400), rect(-1900, 1400), rect(0, 1920)]) < 0.75);
}
