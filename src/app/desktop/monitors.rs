//! Which monitors the wallpaper is for.

use super::DesktopError;

/// Monitors by name. With no names it is all of them.
pub(crate) struct Selection(Vec<String>);

/// Windows' names are like `\\.\DISPLAY1`, and people type only the end.
fn same(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| name.trim().trim_start_matches(r"\\.\"));
    first.eq_ignore_ascii_case(second)
}

impl Selection {
    pub(crate) fn of(names: &[String]) -> Self {
        Self(names.into())
    }

    pub(crate) fn includes(&self, monitor: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|name| same(name, monitor))
    }

    /// Fails if no named monitor is `present`. One that is missing beside others may come later.
    pub(crate) fn check(&self, present: &[String]) -> Result<(), DesktopError> {
        let missing =
            self.0.iter().filter(|name| !present.iter().any(|monitor| same(name, monitor)));
        let missing: Vec<_> = missing.map(|name| format!("{name:?}")).collect();
        let error = DesktopError::NoSuchMonitor {
            wanted: missing.join(" or "),
            present: present.join(", "),
        };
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
    let selection = Selection::of(&["display1".into(), "DP-9".into()]);
    assert_eq!(present.each_ref().map(|monitor| selection.includes(monitor)), [true, false]);
    assert!(selection.check(&present).is_ok());
    let error = Selection::of(&["HDMI".into()]).check(&present).unwrap_err().to_string();
    assert!(error.contains("\"HDMI\"") && error.contains("HDMI-1"), "{error}");
}
