//! Which part of a session takes each action, and each outcome of a job.

use super::action::{Action, PictureUse, SongAction, WindowAction};
use super::{Placing, Session, gallery, preferences};
use crate::app::jobs::{Export, ExportEvent, Outcome};
use crate::engine::{Event, Tool, WALL_RADIUS};
use crate::export::print_size;
use crate::media::ffmpeg;
use crate::player::UndoPoint;
use crate::settings::{Audio, Background, Brush, Settings};

/// The choice after `current`, or the first if there is none after it.
fn next_in<T: Clone + PartialEq>(choices: &[T], current: &T) -> T {
    choices.iter().skip_while(|choice| *choice != current).nth(1).unwrap_or(&choices[0]).clone()
}

impl Session {
    pub(crate) fn perform(&mut self, action: Action) {
        // Strokes that arrived before the action must reach the engine before it.
        self.queue_strokes();
        if self.player.is_locked() && !matches!(action, Action::Burst | Action::Unlock) {
            return;
        }
        let export = match action {
            Action::SaveLarge => Some(Export::Print),
            Action::SaveClip => Some(Export::Clip),
            Action::Film(_) => Some(Export::Film),
            _ => None,
        };
        if let Some(reason) = export.and_then(|kind| self.status().why_not(kind)) {
            return self.host.brief(reason);
        }
        let Self { player, host, exports, takes, .. } = self;
        // A key steps on from the user's own value, even while a scene has another.
        let (user, is_painting) = (player.settings(), player.tool().stirs());
        match action {
            Action::SetMode(mode) => {
                host.brief(mode.to_string());
                preferences::edit(player, host, |settings| settings.mode = mode);
            }
            Action::NextFlame => {
                let flame = user.flame.next();
                self.perform(Action::SetFlame(flame));
            }
            Action::SetFlame(flame) => {
                host.brief(format!("Flame: {flame}"));
                preferences::edit(player, host, |settings| settings.flame = flame);
            }
            Action::NextPalette => {
                let palette = next_in(&host.state.own.palettes(user), &user.palette);
                host.brief(format!("Palette: {}", palette.name().unwrap_or("your own")));
                self.perform(Action::SetPalette(palette));
            }
            Action::SetPalette(palette) => {
                preferences::edit(player, host, |settings| settings.palette = palette.clone())
            }
            Action::NextBrush => {
                let brush = next_in(&Brush::ALL, &user.brush);
                self.perform(Action::SetBrush(brush));
            }
            Action::SetBrush(brush) => {
                player.set_tool(Tool::Paint);
                host.brief(format!("{brush}: {}", brush.about()));
                preferences::edit(player, host, |settings| settings.brush = brush);
            }
            Action::NextSymmetry => {
                let symmetry = next_in(&host.state.own.symmetries(user), &user.symmetry);
                host.brief(format!("Symmetry: {symmetry}"));
                preferences::edit(player, host, |settings| settings.symmetry = symmetry);
            }
            Action::ToggleAmbient => {
                let is_on = !user.ambient;
                host.brief(if is_on { "Ambient: on" } else { "Ambient: off" });
                preferences::edit(player, host, |settings| settings.ambient = is_on);
            }
            Action::ToggleMusic => {
                let (audio, text) = match user.machine.audio {
                    Audio::Off => (Audio::System, "Dancing to what the computer plays"),
                    _ => (Audio::Off, "Music: off"),
                };
                host.brief(text);
                preferences::edit(player, host, |settings| settings.machine.audio = audio);
            }
            Action::SetSettings(settings) => preferences::set(&settings, player, host),
            Action::ResetSettings(settings) => preferences::reset(&settings, player, host),
            Action::UndoReset => preferences::undo_reset(player, host),
            Action::Preset(action) => self.library.perform(action, player, host),
            Action::Gallery(action) => {
                if self.gallery.starts_new_picture(&action, player) {
                    self.end_play();
                    self.player.new_picture();
                }
                self.gallery.perform(action, &mut self.player, &mut self.host);
            }
            Action::Song(SongAction::Play) => self.music.play(player),
            Action::Song(SongAction::Pause) => self.music.stop(player),
            Action::Song(SongAction::Seek(position)) => self.music.seek(position),
            Action::Song(SongAction::Close) => self.music.open(None, player),
            Action::Song(SongAction::Film(stretch, choice)) => {
                self.music.stop(player);
                if let Some(track) = &self.music.track {
                    exports.film_song(track.path.clone(), stretch, choice, player, host);
                }
            }
            Action::Burst => {
                player.set_paused(false);
                player.send(Event::Burst);
            }
            Action::Clear => {
                player.send(Event::Clear);
                let has_binned = gallery::autosave(player, host);
                if !player.engine().canvas().walls.is_empty() {
                    host.brief("Clear again to remove the walls");
                } else if !has_binned {
                    host.brief("Cleared. Undo brings it back");
                }
            }
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::TogglePause => player.set_paused(!player.is_paused()),
            Action::ToggleWalls if is_painting => {
                player.set_tool(Tool::Wall { radius: WALL_RADIUS })
            }
            Action::ToggleWalls => player.set_tool(Tool::Paint),
            Action::SetTool(tool) => player.set_tool(tool),
            Action::HoldPicture => exports.hold_picture(player, host),
            Action::ReleasePicture => exports.held_picture = None,
            Action::SavePicture => exports.save_picture(player, host),
            Action::SaveLarge => {
                let size = print_size(player.size(), player.engine().gpu().texture_limit());
                exports.print(size, player, host);
            }
            Action::SaveClip => exports.clip(self.music.track.clone(), player, host),
            Action::ToggleRecording => takes.toggle(player, host),
            Action::Film(choice) => {
                takes.offers_film = false;
                if let Some(take) = takes.last.clone() {
                    exports.film_take(take, choice, host);
                }
            }
            Action::DeclineFilm => takes.offers_film = false,
            Action::LeaveReplay => player.leave_scene(),
            Action::Title(action) => self.placing.perform(action, player, host),
            Action::UsePictureAs(wanted) => match (self.placing.take_back(player), wanted) {
                (Some(file), PictureUse::Photo) => self.placing.lay_photo(file, player),
                (Some(file), PictureUse::Logo) => self.placing.add_logo(file, player, host),
                (Some(file), PictureUse::Background) => {
                    self.handle_outcome(Outcome::BackgroundChosen(file.path))
                }
                (None, _) => {}
            },
            Action::Back if self.placing.draft.is_some() => self.placing.draft = None,
            Action::Back if !is_painting => player.set_tool(Tool::Paint),
            Action::Back if player.playback_phase().is_some() => player.leave_scene(),
            Action::Back => host.window(WindowAction::LeaveFullscreen),
            Action::NoteControlsUsed if host.state.has_used_controls => {}
            Action::NoteControlsUsed => host.change_state(|state| state.has_used_controls = true),
            Action::Lock => {
                takes.end(player, host);
                self.placing = Placing::default();
                self.library.load_thumbnails(&[], host);
                player.set_locked(true);
                host.info("Locked. To unlock, hold L or the padlock for 3 seconds");
            }
            Action::Unlock if player.is_locked() => {
                player.set_locked(false);
                host.brief("Unlocked");
            }
            Action::Unlock => {}
            Action::Job(job) => host.jobs.run(job),
            Action::Stay => exports.is_quitting = false,
            Action::Window(WindowAction::Quit) => exports.quit(host),
            Action::Window(action) => host.window(action),
        }
    }

    pub(crate) fn handle_outcome(&mut self, outcome: Outcome) {
        self.queue_strokes();
        let Self { player, host, library, exports, takes, .. } = self;
        let can_film = !exports.under_way.contains_key(&Export::Film);
        if matches!(
            outcome,
            Outcome::Song(_) | Outcome::TakeSaved { .. } | Outcome::TakeRecovered(_)
        ) {
            host.jobs.make(|| Ok(Outcome::Ffmpeg(ffmpeg::is_installed())));
        }
        match outcome {
            Outcome::Logo(_)
            | Outcome::Preset(_)
            | Outcome::BackgroundChosen(_)
            | Outcome::Opened(_)
                if player.is_locked() => {}
            Outcome::Problem(problem) => host.problem(problem),
            Outcome::Info(text) => host.info(text),
            Outcome::Photo(picture) => player.send(Event::Photo(picture)),
            Outcome::Picture(file) => self.placing.lay_photo(file, player),
            Outcome::Logo(file) => self.placing.add_logo(file, player, host),
            Outcome::Title(picture, title) => self.placing.show(picture, &title, player, host),
            Outcome::Song(track) => self.music.open(Some(track), player),
            Outcome::Ffmpeg(is_installed) => exports.has_ffmpeg = is_installed,
            Outcome::Scene(scene) => {
                self.end_play();
                self.player.play_scene(scene.play());
            }
            Outcome::Preset(preset) => library.add(*preset, player, host),
            Outcome::Presets(edit) => library.follow(edit, player, host),
            Outcome::State(state) => {
                host.state.drops = host.state.drops.max(state.drops);
                host.state.own = state.own;
            }
            Outcome::Thumbnail(subject, thumbnail) => {
                host.jobs.thumbnails.set(&subject, thumbnail);
                library.update_entries(host);
            }
            Outcome::BackgroundChosen(path) => preferences::edit(player, host, |settings| {
                settings.background = Background::Image(path.clone())
            }),
            Outcome::NothingChosen => host.brief("Nothing chosen"),
            Outcome::Backdrop(path, picture) => {
                // The user may have chosen another background while this one loaded.
                if player.settings_in_force().background == Background::Image(path) {
                    player.send(Event::Backdrop(picture));
                }
            }
            Outcome::Saved(path) => host.info(format!("Saved {}", path.display())),
            Outcome::TakeSaved { path, holds_picture } => {
                let warning = if holds_picture { ". The file holds your picture" } else { "" };
                host.info(format!("Saved {}{warning}", path.display()));
                takes.note_saved(path, can_film);
            }
            Outcome::TakeRecovered(path) => {
                host.info(format!("The take that was being recorded is in {}", path.display()));
                takes.note_saved(path, can_film);
            }
            Outcome::Opened(opened) => {
                library.remember_tweaks(player.settings());
                let settings = opened.settings(player.settings(), &library.presets);
                self.end_play();
                self.open_picture(*opened, settings);
            }
            Outcome::Gallery(listing) => self.gallery.listing = Some(listing),
            Outcome::Unsaved { files } => exports.unsaved = files,
            Outcome::Export(kind, event) => {
                // Another size or format may still work. A song's card has its own button.
                let has_film_failed =
                    kind == Export::Film && matches!(event, ExportEvent::Failed(_));
                takes.offers_film |=
                    has_film_failed && takes.last.is_some() && self.music.track.is_none();
                exports.follow(kind, event, host);
            }
            Outcome::Wallpaper(state) => self.wallpaper = state,
        }
    }

    fn undo(&mut self) {
        let (before, undone) = (self.player.settings().clone(), self.player.take_back());
        self.music.silence();
        match undone {
            Some(undone) => self.follow_undo("Undid", undone, before),
            None if self.player.journal().take_seconds().is_some() => {
                self.host.brief("Stop recording to undo further")
            }
            None => self.host.brief("Nothing to undo"),
        }
    }

    fn redo(&mut self) {
        let (before, redone) = (self.player.settings().clone(), self.player.journal().next_redo());
        match (redone, self.player.redo()) {
            (Some((redone, _)), true) => self.follow_undo("Redid", redone, before),
            _ => self.host.brief("Nothing to redo"),
        }
    }

    /// Saves the settings that an undo or a redo has changed from `before`.
    fn follow_undo(&mut self, verb: &str, undo_point: UndoPoint, mut before: Settings) {
        let Self { player, host, library, .. } = self;
        host.brief(format!("{verb} the {}", format!("{undo_point:?}").to_lowercase()));
        if *player.settings() == before {
            return;
        }
        library.remember_tweaks(&before);
        // Its preset may have been renamed or deleted since.
        if library.presets.find(&player.settings().preset).is_err() {
            player.edit_settings(|settings| settings.preset.clone_from(&before.preset));
        }
        // Ambient and music stop so that the picture stays. That is saved only if switching them on was undone.
        let (earlier, after) = (player.journal().earlier_settings(), player.settings());
        before.ambient &= !earlier.ambient;
        if earlier.machine.audio != Audio::Off {
            before.machine.audio = after.machine.audio;
        }
        preferences::save(&before.clone(), [before, after.clone()], host);
    }
}
