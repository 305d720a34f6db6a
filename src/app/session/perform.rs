//! What a session does for each action, and for each outcome of a job.

use super::settings::next_in;
use super::{Action, Effect, Notice, Session, WindowAction};
use crate::app::jobs::{Outcome, Request};
use crate::app::storage::StateChange;
use crate::engine::{Event, Tool, WALL_RADIUS};
use crate::export::print_size;
use crate::settings::{Background, Brush, Flame, Settings};

/// A typed word's share of the canvas's height.
const WORD_HEIGHT: f32 = 0.28;

impl Session {
    pub fn perform(&mut self, action: Action) {
        // Strokes that arrived before the action must reach the engine before it.
        self.queue_strokes();
        if self.locked {
            return self.perform_while_locked(&action);
        }
        // Any action may be a later step of undo than the photo.
        let photo = self.placing.photo.take_if(|_| action != Action::NoteControlsUsed);
        let painting = self.player.tool().stirs();
        match action {
            Action::SetMode(mode) => self.edit_setting("mode", |settings, _| {
                settings.mode = mode;
                mode.to_string()
            }),
            Action::NextFlame => self.set_flame(self.user_settings.flame.next()),
            Action::SetFlame(flame) => self.set_flame(flame),
            Action::NextPalette => self.edit_setting("palette", |settings, own| {
                settings.palette = next_in(&own.palettes(settings), &settings.palette);
                format!("Palette: {}", settings.palette.name().unwrap_or("your own"))
            }),
            Action::SetPalette(palette) => {
                self.set_settings(Settings { palette, ..self.settings().clone() })
            }
            Action::NextBrush => self.set_brush(next_in(&Brush::ALL, &self.user_settings.brush)),
            Action::SetBrush(brush) => self.set_brush(brush),
            Action::Preset(action) => self.perform_on_presets(action),
            Action::Gallery(action) => self.perform_on_gallery(action),
            Action::NextSymmetry => self.edit_setting("symmetry", |settings, own| {
                settings.symmetry = next_in(&own.symmetries(settings), &settings.symmetry);
                format!("Symmetry: {}", settings.symmetry)
            }),
            Action::ToggleAmbient => self.edit_setting("ambient", |settings, _| {
                settings.ambient ^= true;
                format!("Ambient: {}", if settings.ambient { "on" } else { "off" })
            }),
            Action::ToggleMusic => self.toggle_music(),
            Action::Song(action) => self.perform_on_song(action),
            Action::SetSettings(settings) => self.set_settings(*settings),
            Action::ResetSettings(settings) => self.reset_settings(*settings),
            Action::UndoReset => self.undo_reset(),
            Action::Burst => {
                self.leave_ended_replay();
                self.player.set_paused(false);
                self.player.send(Event::Burst);
            }
            Action::Clear => {
                self.leave_ended_replay();
                self.player.send(Event::Clear);
                if self.player.has_walls() {
                    self.show(Notice::Brief("Clear again to remove the walls".into()));
                }
            }
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::TogglePause => self.player.set_paused(!self.player.is_paused()),
            Action::ToggleWalls if painting => {
                self.player.pointers().tool = Tool::Wall { radius: WALL_RADIUS }
            }
            Action::ToggleWalls => self.player.pointers().tool = Tool::Paint,
            Action::SetTool(tool) => self.player.pointers().tool = tool,
            Action::HoldPicture => self.hold_picture(),
            Action::ReleasePicture => self.saving.held_picture = None,
            Action::SavePicture => self.save_picture(),
            Action::SaveLarge => self.start_print(print_size),
            Action::HurryPrint => self.request(Request::HurryPrint),
            Action::SaveClip => self.start_clip(),
            Action::ToggleRecording if self.player.take_seconds().is_some() => self.end_take(),
            Action::ToggleRecording => self.start_take(),
            Action::RetrySaving => self.request(Request::RetrySaving),
            Action::SaveElsewhere => self.request(Request::SaveElsewhere),
            Action::DiscardUnsaved => self.request(Request::DiscardUnsaved),
            Action::LeaveReplay => self.leave_replay(),
            Action::Film(choice) => self.start_film(choice),
            Action::DeclineFilm => self.saving.offers_film = false,
            Action::CancelExport(kind) => self.request(Request::CancelExport(kind)),
            Action::OpenOutside(path) => self.request(Request::OpenOutside(path)),
            Action::LayWord(word) => {
                self.request(Request::DrawWord(word, self.settings().palette.clone()))
            }
            Action::Title(action) => self.perform_on_title(action),
            Action::UsePictureAs(wanted) => self.use_picture_as(photo, wanted),
            Action::OpenPhoto(path) => self.request(Request::OpenPhoto(path)),
            Action::ChoosePhoto => self.request(Request::ChoosePhoto),
            Action::ChooseBackground => self.request(Request::ChooseBackground),
            Action::Open(paths) => self.request(Request::Open(paths)),
            Action::Back if self.placing.draft.is_some() => self.placing.draft = None,
            Action::Back if !painting => self.player.pointers().tool = Tool::Paint,
            Action::Back if self.replay.is_some() => self.leave_replay(),
            Action::Back => self.effects.push(Effect::Window(WindowAction::LeaveFullscreen)),
            Action::NoteControlsUsed if self.state.has_used_controls => {}
            Action::NoteControlsUsed => self.change_state(StateChange::UsedControls),
            Action::Lock => self.lock(),
            Action::Unlock => {}
            Action::Wallpaper(request) => self.request(Request::Wallpaper(request)),
            Action::Stay => self.saving.is_quitting = false,
            Action::Window(WindowAction::Quit) => self.quit(),
            Action::Window(action) => self.effects.push(Effect::Window(action)),
        }
    }

    pub fn handle_outcome(&mut self, outcome: Outcome) {
        self.queue_strokes();
        match outcome {
            Outcome::Problem(problem) => self.show(Notice::Problem(problem)),
            Outcome::OpenedOneOf { path, files } => {
                let name = path.file_name().unwrap_or_default().display();
                self.show(Notice::Info(format!("Opened {name}, of {files} files")));
            }
            Outcome::Photo(picture) => {
                self.leave_ended_replay();
                self.player.send(Event::Photo(picture));
            }
            Outcome::Picture(file) => self.lay_dropped_photo(file),
            Outcome::Title(_) if self.locked => {}
            Outcome::Title(draft) => self.placing.draft = Some(draft),
            Outcome::Song { track, has_ffmpeg } => self.open_song(track, has_ffmpeg),
            Outcome::Word(picture) => {
                self.leave_ended_replay();
                let (position, height, hold) = ([0.5, 0.48], WORD_HEIGHT, f32::INFINITY);
                self.player.send(Event::Title {
                    picture,
                    position,
                    height,
                    hold,
                    solid: false,
                    pinned: false,
                });
                self.show(Notice::Brief("Drag to blow it away".into()));
            }
            Outcome::Scene(scene) => self.start_replay(*scene),
            Outcome::Preset(_) | Outcome::BackgroundChosen(_) if self.locked => {}
            Outcome::Preset(preset) => self.add_preset(*preset),
            Outcome::PresetAdded(preset) => self.note_preset_added(*preset),
            Outcome::PresetRenamed { from, to } => self.note_preset_renamed(&from, &to),
            Outcome::PresetDeleted(name) => self.note_preset_deleted(&name),
            Outcome::Thumbnail(name, picture) => self.library.set_thumbnail(name, picture),
            Outcome::BackgroundChosen(path) => {
                let background = Background::Image(path);
                self.set_settings(Settings { background, ..self.settings().clone() });
            }
            Outcome::NothingChosen => self.show(Notice::Brief("Nothing chosen".into())),
            Outcome::Backdrop(path, picture) => {
                // The user may have chosen another background while this one loaded.
                if self.settings().background == Background::Image(path) {
                    self.player.send(Event::Backdrop(picture));
                }
            }
            Outcome::PictureSaved(path) | Outcome::PresetShared(path) => {
                self.show(Notice::saved(&path))
            }
            Outcome::TakeSaved { path, holds_picture } => {
                let warning = if holds_picture { ". The file holds your picture" } else { "" };
                self.show(Notice::Info(format!("Saved {}{warning}", path.display())));
                self.offer_film_of(path);
            }
            Outcome::TakeRecovered(path) => {
                let text = format!("The take that was being recorded is in {}", path.display());
                self.show(Notice::Info(text));
                self.offer_film_of(path);
            }
            Outcome::Opened(_) if self.locked => {}
            Outcome::Opened(opened) => self.open_chosen_picture(*opened),
            Outcome::Gallery { entries, ids, problem } => {
                self.gallery.update(entries, ids, problem)
            }
            Outcome::GalleryThumbnail(entry, picture) => {
                self.gallery.set_thumbnail(&entry, picture)
            }
            Outcome::Unsaved { files } => self.saving.unsaved = files,
            Outcome::Export(kind, event) => self.follow_export(kind, event),
            Outcome::Wallpaper(state) => self.wallpaper = state,
            Outcome::StateSaved(state) => {
                self.state.drops = self.state.drops.max(state.drops);
                self.state.own = state.own;
            }
        }
    }

    fn set_brush(&mut self, brush: Brush) {
        self.player.pointers().tool = Tool::Paint;
        self.edit_setting("brush", |settings, _| {
            settings.brush = brush;
            format!("{brush}: {}", brush.about())
        });
    }

    fn set_flame(&mut self, flame: Flame) {
        self.edit_setting("flame", |settings, _| {
            settings.flame = flame;
            format!("Flame: {flame}")
        });
    }
}
