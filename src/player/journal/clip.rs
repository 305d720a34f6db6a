//! What a clip shows: the last seconds of motion, and nothing that has been taken off the canvas.

use std::sync::Arc;
use std::time::Duration;

use super::{Author, Chapter, InClips, Journal};
use crate::engine::{Command, Event};
use crate::player::download::Download;

/// The length of a clip, in seconds of steps.
pub(crate) const CLIP_SECONDS: f32 = 15.0;

/// Whether a clip must begin after `command`, because it replaces the picture or changes its shape.
fn is_cut(command: &Command) -> bool {
    use Event::{Clear, ClearDye, Photo, Resize};
    matches!(command, Command::Load(_) | Command::Event(Clear | ClearDye | Photo(_) | Resize(_)))
}

fn seconds_of(command: &Command) -> Option<f32> {
    if let Command::Step(seconds) = command { Some(*seconds) } else { None }
}

impl Journal {
    /// Call just before the opening burst.
    pub(crate) fn mark_opening(&mut self) {
        // Ambient goes on after the burst with no step of undo, so it would be left out too.
        if !self.settings.ambient {
            self.chapters[self.present].in_clips = InClips::IfNothingElse;
        }
    }

    pub(crate) fn can_clip(&self) -> bool {
        clip_steps(&self.clip_path()).nth(1).is_some()
    }

    /// A recording that ends with the clip, and how much of it comes before the clip.
    pub(crate) fn clip(&self) -> (Download, Duration) {
        let path = self.clip_path();
        // The earliest step is played and not filmed, so that no frame shows what came before a cut.
        let steps: Vec<(usize, f32)> = clip_steps(&path).collect();
        let (filmed, first) = match steps.split_last() {
            Some(((chapter, _), filmed)) => (filmed.len(), *chapter),
            None => (0, path.len() - 1),
        };
        let start = path[..=first].iter().rposition(|(chapter, _)| chapter.checkpoint.is_some());
        let path = &path[start.expect("the first chapter has a checkpoint")..];
        let commands = path.iter().flat_map(|(_, commands)| commands.iter());
        let unfilmed = commands.filter_map(seconds_of).rev().skip(filmed);
        let start = path[0].0.checkpoint.clone().expect("it was just found");
        let chapters = path.iter().map(|(_, commands)| Arc::new(commands.to_vec())).collect();
        let download = Download { gpu: self.engine.gpu().clone(), start, chapters };
        (download, unfilmed.map(Duration::from_secs_f32).sum())
    }

    /// The chapters that lead to the clip's end, each with its commands that count. That end is the
    /// present, unless the stirring of a photo was just undone to get the photo back.
    fn clip_path(&self) -> Vec<(&Chapter, &[Command])> {
        let is_photo_back = self.engine.has_photo() && self.picture.author == Author::File;
        let undo = self.chapters.iter().position(|chapter| chapter.is_provisional);
        let (Some(undo), true) = (undo, is_photo_back) else {
            return self.chapters[..=self.present].iter().map(whole).collect();
        };
        let undone = self.chapters[self.present + 1..].iter();
        let stirring = undone.take_while(|chapter| !chapter.commands.iter().any(is_cut));
        // The provisional chapter has the checkpoint of the first that was undone.
        let before =
            self.chapters[..undo].iter().map(whole).chain([(&self.chapters[undo], &[][..])]);
        before.chain(stirring.map(whole)).collect()
    }
}

fn whole(chapter: &Chapter) -> (&Chapter, &[Command]) {
    (chapter, &chapter.commands)
}

/// The steps that a clip may have, latest first: the index in `path` and the seconds of each.
fn clip_steps<'a>(path: &'a [(&Chapter, &[Command])]) -> impl Iterator<Item = (usize, f32)> + 'a {
    let has_motion =
        |later: &[(&Chapter, &[Command])]| later.iter().any(|(chapter, _)| chapter.steps > 1);
    let is_first = |index: usize| match path[index - 1].0.in_clips {
        _ if path[index].0.follows_gap => true,
        InClips::Always => false,
        InClips::IfNothingElse => has_motion(&path[index..]),
        InClips::Never => true,
    };
    let first = (1..path.len()).rfind(|&index| is_first(index)).unwrap_or(0);
    let commands = (first..path.len())
        .flat_map(|index| path[index].1.iter().map(move |command| (index, command)));
    let uncut = commands.rev().take_while(|(_, command)| !is_cut(command));
    let steps = uncut.filter_map(|(index, command)| Some((index, seconds_of(command)?)));
    steps.scan(0.0, |length, (index, seconds)| {
        let has_room = *length < CLIP_SECONDS;
        *length += seconds;
        has_room.then_some((index, seconds))
    })
}
