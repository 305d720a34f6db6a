//! The lock, for a small child or a kiosk: every touch paints, and nothing is saved or changed.

use super::{Action, Notice, Session};
use crate::engine::{Event, Tool};
use crate::settings::{DebugView, FlameView, Settings};

/// Overrides the settings under which a touch would leave no dye to see.
pub fn make_touches_paint(settings: &mut Settings) {
    (settings.flame_view, settings.machine.debug_view) = (FlameView::Torch, DebugView::Off);
    settings.brush = settings.brush.or_painting();
}

impl Session {
    pub fn is_locked(&self) -> bool {
        self.locked
    }

    pub(super) fn lock(&mut self) {
        self.end_take();
        self.placing = <_>::default();
        self.load_thumbnails(&[]);
        self.player.set_paused(false);
        self.player.pointers().tool = Tool::Paint;
        self.set_locked(true);
        self.show(Notice::Info("Locked. To unlock, hold L or the padlock for 3 seconds".into()));
    }

    pub(super) fn perform_while_locked(&mut self, action: &Action) {
        match action {
            Action::Burst => self.player.send(Event::Burst),
            Action::Unlock => {
                self.set_locked(false);
                self.show(Notice::Brief("Unlocked".into()));
            }
            _ => {}
        }
    }

    fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        self.player.set_locked(locked);
        self.update_engine_settings();
    }
}
