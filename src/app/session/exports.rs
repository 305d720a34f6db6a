//! Starting films, clips and prints, and following them to their end.

use super::{Effect, Notice, Progress, Session, WindowAction};
use crate::app::jobs::{Export, ExportEvent, ExportRequest, FilmChoice, Request};

impl Session {
    pub(super) fn start_film(&mut self, choice: FilmChoice) {
        if self.may_start(Export::Film)
            && let Some(take) = self.saving.last_take.clone()
        {
            self.saving.offers_film = false;
            let music = self.saving.last_take_music.clone();
            self.start_export(ExportRequest::Film(take, music, choice));
        }
    }

    pub(super) fn start_clip(&mut self) {
        if self.may_start(Export::Clip) {
            let (recording, lead_in) = self.player.clip();
            self.start_export(ExportRequest::Clip { recording, lead_in });
        }
    }

    /// `choose_size` is given the canvas's size and the adapter's limit on a side.
    pub(super) fn start_print(&mut self, choose_size: impl FnOnce([u32; 2], u32) -> [u32; 2]) {
        if !self.may_start(Export::Print) {
            return;
        }
        match self.player.capture_enlarged(choose_size) {
            Ok((enlargement, size)) => {
                let recording = self.player.for_print();
                self.start_export(ExportRequest::Print { recording, enlargement, size });
            }
            Err(error) => self.show(Notice::Problem(error.to_string())),
        }
    }

    /// If it may not, this tells the user why.
    fn may_start(&mut self, kind: Export) -> bool {
        let obstacle = self.status().why_not(kind);
        if let Some(reason) = obstacle {
            self.show(Notice::Brief(reason.into()));
        }
        obstacle.is_none()
    }

    pub(super) fn start_export(&mut self, request: ExportRequest) {
        self.saving.exports.insert(request.kind(), Progress::default());
        self.request(Request::Export(Box::new(request)));
    }

    /// Quits once the exports that are under way have ended. Asked again, it quits at once.
    pub fn quit(&mut self) {
        if self.saving.exports.is_empty() || std::mem::replace(&mut self.saving.is_quitting, true) {
            self.effects.push(Effect::Window(WindowAction::Quit));
        }
    }

    pub(super) fn follow_export(&mut self, kind: Export, event: ExportEvent) {
        let exports = &mut self.saving.exports;
        match event {
            ExportEvent::Progress { percent } => exports.entry(kind).or_default().percent = percent,
            ExportEvent::Slow { minutes_left } if kind == Export::Print => {
                exports.entry(kind).or_default().offers_quick_version = true;
                self.show(Notice::Info(format!(
                    "A sharp print will take about {minutes_left} min. The quick version is softer"
                )));
            }
            ExportEvent::Slow { .. } => {}
            ExportEvent::Remark(remark) => self.show(Notice::Problem(remark)),
            ExportEvent::Saved(path) => self.show(Notice::Exported(kind, path)),
            ExportEvent::Finished => _ = exports.remove(&kind),
            ExportEvent::Cancelled => {
                exports.remove(&kind);
                self.show(Notice::Brief("Cancelled".into()));
            }
            ExportEvent::Failed(problem) => {
                exports.remove(&kind);
                // Another size or format may still work.
                self.saving.offers_film |= kind == Export::Film && self.saving.last_take.is_some();
                // The window stays, so that the problem is seen.
                self.saving.is_quitting = false;
                self.show(Notice::Problem(problem));
            }
        }
        if self.saving.is_quitting && self.saving.exports.is_empty() {
            self.quit();
        }
    }
}
