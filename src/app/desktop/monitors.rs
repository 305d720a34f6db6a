//! Monitors, and which of them the wallpaper is for.

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;

use super::coverage::Rect;
use crate::app::Failure;

/// An area for one window to fill.
#[derive(PartialEq)]
pub(crate) struct Monitor {
    pub name: String,
    pub rect: Rect,
    /// The display that the area is on.
    pub handle: MonitorHandle,
}

impl Monitor {
    pub(crate) fn of(handle: MonitorHandle) -> Self {
        let rect = Rect::of(handle.position(), handle.size());
        Self { name: handle.name().unwrap_or_default(), rect, handle }
    }

    /// An area that need not be a whole display.
    pub(crate) fn within(
        event_loop: &ActiveEventLoop,
        name: String,
        rect: Rect,
    ) -> Result<Self, Failure> {
        let mut displays = event_loop.available_monitors().map(Self::of);
        let display = displays.find(|display| display.rect.contains(rect.corner));
        let handle = display.map(|display| display.handle).or_else(|| event_loop.primary_monitor());
        Ok(Self { name, rect, handle: handle.ok_or("there is no monitor")? })
    }
}

/// Monitors by name. With no names it is all of them.
#[derive(Default)]
pub(crate) struct Selection(pub Vec<String>);

/// Windows' names are like `\\.\DISPLAY1`, and people type only the end.
fn same(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| name.trim().trim_start_matches(r"\\.\"));
    first.eq_ignore_ascii_case(second)
}

impl Selection {
    pub(crate) fn includes(&self, monitor: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|name| same(name, monitor))
    }

    /// Fails if no named monitor is `present`. One that is missing beside others may come later.
    pub(crate) fn check(&self, present: &[String]) -> Result<(), String> {
        let missing =
            self.0.iter().filter(|name| !present.iter().any(|monitor| same(name, monitor)));
        let missing: Vec<_> = missing.map(|name| format!("{name:?}")).collect();
        let (wanted, present) = (missing.join(" or "), present.join(", "));
        let error = format!("there is no monitor named {wanted}: the monitors are {present}");
        match missing.len() {
            0 => {}
            count if count == self.0.len() => return Err(error),
            _ => log::warn!("{error}"),
        }
        Ok(())
    }
}

#[test]
fn names_match_as_people_type_them_and_a_wrong_one_is_told_the_right_ones() {
    let present = [r"\\.\DISPLAY1".to_owned(), "HDMI-1".into()];
    let selection = Selection(vec!["display1".into(), "DP-9".into()]);
    assert_eq!(present.each_ref().map(|monitor| selection.includes(monitor)), [true, false]);
    assert!(selection.check(&present).is_ok());
    let error = Selection(vec!["HDMI".into()]).check(&present).unwrap_err();
    assert!(error.contains("\"HDMI\"") && error.contains("HDMI-1"), "{error}");
}
