//! Takes out of a recording the pixels that none of its frames shows, because takes are shared.
//!
//! A frame is the picture after a step, or after the last command. A picture that no frame shows
//! becomes one blank pixel. Its event stays, because an event does more than lay its picture: a
//! photo clears the dye, and a background's mean colour decides how the dye mixes.

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use crate::engine::{Command, Event, Recording, SavedCanvas, shows_classic_flame};
use crate::fluid::Snapshot;
use crate::gpu::SavedTexture;
use crate::media::picture::Picture;
use crate::settings::{Background, DebugView};

/// What the frames show of the picture or the canvas that one command brings.
#[derive(Clone, Default)]
struct Showing {
    /// Whether it lasted until a frame, and so may have moved or coloured the fluid.
    reaches_frame: bool,
    /// The sizes of the canvas in the frames that drew it.
    sizes: Vec<[u32; 2]>,
}

impl Recording {
    /// The commands that give the same frames on an empty canvas with no background.
    pub(crate) fn commands_from_blank(&self) -> Vec<Command> {
        let start = &self.start;
        let is_on_image = matches!(start.settings.background, Background::Image(_));
        let backdrop = start.backdrop.clone().filter(|_| is_on_image);
        let has_canvas = start.saved.fields.byte_count() > 0 || !start.saved.canvas.is_blank();
        let opening = [
            backdrop.map(|picture| Event::Backdrop(picture).into()),
            has_canvas.then(|| Command::load(start.saved.clone())),
        ];
        // The first command is the restart, which a scene states in its head.
        opening.into_iter().flatten().chain(self.commands.iter().skip(1).cloned()).collect()
    }

    /// [`Self::commands_from_blank`] with only the pixels that show, and whether a picture is left.
    pub(crate) fn shown_commands(&self) -> (Vec<Command>, bool) {
        let mut commands = self.commands_from_blank();
        let showings = self.showings(&commands);
        let mut holds_picture = false;
        for (command, showing) in commands.iter_mut().zip(showings) {
            holds_picture |= remove_unshown(command, &showing);
        }
        (commands, holds_picture)
    }

    fn showings(&self, commands: &[Command]) -> Vec<Showing> {
        let mut showings = vec![Showing::default(); commands.len()];
        let mut settings = &self.start.settings;
        let mut size = self.start.size;
        // These are the indices of commands.
        let mut backdrop = None;
        let mut on_canvas = Vec::new();
        for (index, command) in commands.iter().chain([&Command::Step(0.0)]).enumerate() {
            let clears = matches!(
                command,
                Command::Load(_) | Command::Event(Event::Clear | Event::ClearDye | Event::Photo(_))
            );
            if clears {
                on_canvas.clear();
            }
            match command {
                Command::Load(_)
                | Command::Event(Event::Photo(_) | Event::Stamp { .. } | Event::Title { .. }) => {
                    on_canvas.push(index)
                }
                Command::Event(Event::Backdrop(_)) => backdrop = Some(index),
                Command::Event(Event::Settings(new)) => settings = new,
                Command::Event(Event::Resize(new)) => size = *new,
                Command::Step(_) => {
                    let draws_pictures = !shows_classic_flame(settings)
                        && settings.machine.debug_view == DebugView::Off;
                    let is_on_image = matches!(settings.background, Background::Image(_));
                    for &index in on_canvas.iter().chain(backdrop.iter().filter(|_| is_on_image)) {
                        let showing = &mut showings[index];
                        showing.reaches_frame = true;
                        if draws_pictures && showing.sizes.last() != Some(&size) {
                            showing.sizes.push(size);
                        }
                    }
                }
                _ => {}
            }
        }
        showings
    }
}

/// Returns whether `command` still holds a picture.
fn remove_unshown(command: &mut Command, showing: &Showing) -> bool {
    let is_drawn = !showing.sizes.is_empty();
    match command {
        Command::Event(Event::Photo(picture)) if !is_drawn => *picture = blank([1, 1]).into(),
        Command::Event(Event::Stamp { picture, .. } | Event::Title { picture, .. })
            if !showing.reaches_frame =>
        {
            *picture = blank([1, 1]).into()
        }
        Command::Event(Event::Photo(_) | Event::Stamp { .. } | Event::Title { .. }) => return true,
        Command::Event(Event::Backdrop(picture)) if !is_drawn => {
            *picture = blank([1, 1]).with_whole_mean(Some(picture.mean())).into()
        }
        Command::Event(Event::Backdrop(picture)) => {
            if let Some(crop) = picture.cropped_to_cover(&showing.sizes) {
                *picture = crop.into();
            }
            return true;
        }
        Command::Load(saved) => return remove_from_canvas(Arc::make_mut(&mut saved.0), showing),
        _ => {}
    }
    false
}

/// Returns whether the canvas still holds a picture.
fn remove_from_canvas(SavedCanvas { fields, canvas }: &mut SavedCanvas, showing: &Showing) -> bool {
    if !showing.reaches_frame {
        // The walls stay, because they outlast a photo and a clear of the dye.
        *fields = Snapshot::default();
        canvas.stamps.0.clear();
        canvas.inked.0.clear();
    }
    let mut holds_picture = fields.has_photo();
    if holds_picture && showing.sizes.is_empty() {
        let [.., photo] = &mut fields.fields;
        *photo = SavedTexture::from_texels(UVec2::ONE, vec![0; 8]);
        holds_picture = false;
    }
    for laid in &mut canvas.stamps.0 {
        if laid.stamp.progress.y < 1.0 {
            holds_picture = true;
        } else {
            // The stamp has dissolved, but its jets still blow, across the width of its picture.
            laid.stamp.picture = blank(laid.stamp.picture.pixels().dimensions().into()).into();
        }
    }
    holds_picture
}

fn blank([width, height]: [u32; 2]) -> Picture {
    Picture::of(RgbaImage::new(width, height))
}
