//! Parses and validates a scene's TOML. Each error names the line, event or stroke at fault.

mod event;
mod migration;
mod stroke;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::Table;

use super::outline::{self, Part};
use super::pictures::Pictures;
use super::stamps::Fonts;
use super::{Change, Cue, EMBEDDED_BACKGROUND, LONGEST, LONGEST_SIDE, Music, Overrides, Scene};
use crate::engine::{Command, Event};
use crate::settings::{Background, Colour, Patch, Presets, path};
use event::EventText;
use stroke::StrokeText;

/// Seconds. With shorter steps, a small file could take days to play.
const SHORTEST_STEP: f32 = 1e-5;

#[derive(Deserialize)]
struct Versioned {
    version: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HeadText {
    version: f64,
    size: Vec<f64>,
    duration: Option<f64>,
    audio: Option<PathBuf>,
    #[serde(default)]
    seed: u64,
    steps: Option<Vec<(u32, f32)>>,
    #[serde(default)]
    settings: Table,
    /// Only those that are written as inline tables, and likewise for events.
    #[serde(default)]
    stroke: Vec<StrokeText>,
    #[serde(default)]
    event: Vec<EventText>,
}

#[derive(Deserialize)]
struct OneStroke {
    stroke: [StrokeText; 1],
}

#[derive(Deserialize)]
struct OneEvent {
    event: [EventText; 1],
}

/// Paths in the scene start from `folder`.
pub(crate) fn parse(text: &str, folder: &Path, overrides: &Overrides<'_>) -> Result<Scene, String> {
    let Overrides { flags, presets, .. } = *overrides;
    let head = outline::head(text);
    let mut batches = head.batches().map(|batch| parse_head(&batch)).peekable();
    let first = batches.peek().expect("there is always a batch").as_ref()?;
    let mut builder = Builder::new(first, folder, flags, presets)?;
    let own_audio = first.audio.as_ref().map(|file| path::in_folder(folder, file)).transpose()?;
    let audio = overrides.audio.clone().or(own_audio);
    let duration = overrides.duration.or(first.duration.map(|_| builder.scene.duration));
    if audio.is_none() && duration.is_none() {
        return Err(
            "missing field `duration`: give the seconds that it lasts, or its `audio`".into()
        );
    }
    for batch in batches {
        let HeadText { steps, event, stroke, .. } = batch?;
        builder.add_steps(steps)?;
        event.into_iter().try_for_each(|event| builder.add_event(event))?;
        stroke.into_iter().try_for_each(|stroke| builder.add_stroke([Ok(stroke)]))?;
    }
    for table in outline::tables(text, "event") {
        let OneEvent { event: [event] } = table.parse()?;
        builder.add_event(event)?;
    }
    for table in outline::tables(text, "stroke") {
        let parse = |batch: Part<'_>| batch.parse().map(|OneStroke { stroke: [stroke] }| stroke);
        builder.add_stroke(table.batches().map(parse))?;
    }
    stroke::check_pointer_count(&builder.scene.strokes)?;
    builder.scene.duration = duration.unwrap_or(LONGEST);
    if let Some(path) = audio {
        builder.scene.add_music(Music::whole(path), duration.is_none())?;
    }
    builder.finish()
}

fn parse_head(head: &Part<'_>) -> Result<HeadText, String> {
    // A newer scene may have new keys, and then its version is the thing to report.
    head.parse().or_else(|problem| {
        if let Ok(Versioned { version }) = head.parse() {
            migration::defaults(version)?;
        }
        Err(problem)
    })
}

struct Builder<'a> {
    scene: Scene,
    folder: &'a Path,
    flags: &'a Patch,
    presets: Presets,
    version: f64,
    pictures: Pictures,
    fonts: Fonts,
    /// The images that the `background` setting names, and from when.
    backgrounds: Vec<(Duration, PathBuf)>,
    /// A take embeds its background images, so their files need not exist any more.
    has_backdrop_event: bool,
}

impl<'a> Builder<'a> {
    fn new(
        head: &HeadText,
        folder: &'a Path,
        flags: &'a Patch,
        presets: &Presets,
    ) -> Result<Self, String> {
        let mut settings = migration::defaults(head.version)?;
        let presets = migration::presets(head.version, presets, flags);
        let own = parse_settings(&head.settings)?;
        presets.apply(&mut settings, &own, flags).map_err(|error| error.to_string())?;
        let duration =
            head.duration.map(time).transpose().map_err(|problem| format!("duration {problem}"))?;
        let empty = Scene::empty(sides(&head.size)?, duration.unwrap_or(LONGEST), settings);
        let scene = Scene { seed: head.seed, ..empty };
        let background = image_path(&scene.settings.background);
        Ok(Self {
            scene,
            folder,
            flags,
            presets,
            version: head.version,
            pictures: Pictures::default(),
            fonts: Fonts::default(),
            backgrounds: background.map(|path| (Duration::ZERO, path)).into_iter().collect(),
            has_backdrop_event: false,
        })
    }

    fn finish(mut self) -> Result<Scene, String> {
        let flagged = self.flags.background().is_some();
        if flagged || !self.has_backdrop_event {
            let folder = if flagged { Path::new("") } else { self.folder };
            for (at, path) in std::mem::take(&mut self.backgrounds) {
                let picture = self.pictures.open(&folder.join(path));
                self.cue(
                    at,
                    Event::Backdrop(picture.map_err(|problem| format!("background: {problem}"))?),
                );
            }
        }
        self.scene.source_files.extend(self.pictures.files());
        if let Some(command) = migration::old_tour(self.version, &self.scene) {
            self.scene.cues.insert(0, Cue { at: Duration::ZERO, change: command.into() });
        }
        // A take's size is its canvas's already.
        if !self.scene.is_take() {
            self.scene.size = self.scene.settings.shape.size_in(self.scene.size);
        }
        self.scene.cues.sort_by_key(|cue| cue.at);
        Ok(self.scene)
    }

    fn cue(&mut self, at: Duration, command: impl Into<Command>) {
        self.scene.cues.push(Cue { at, change: Change::from(command.into()) });
    }

    fn add_steps(&mut self, steps: Option<Vec<(u32, f32)>>) -> Result<(), String> {
        if let Some(steps) = steps {
            check_steps(&steps)?;
            self.scene.steps.get_or_insert_default().extend(steps);
        }
        Ok(())
    }
}

/// Unlike the settings file, a scene is refused for one bad key.
fn parse_settings(table: &Table) -> Result<Patch, String> {
    let (patch, errors) = Patch::from_table(table);
    errors.first().map_or(Ok(patch), |error| Err(error.to_string()))
}

/// The file that the background must be loaded from, if any.
fn image_path(background: &Background) -> Option<PathBuf> {
    match background {
        Background::Image(path) if path != EMBEDDED_BACKGROUND => Some(path.clone()),
        _ => None,
    }
}

fn colour(text: &str) -> Result<Colour, String> {
    text.parse().map_err(|error| format!("color {text:?} is {error}"))
}

fn check_steps(steps: &[(u32, f32)]) -> Result<(), String> {
    match steps.iter().find(|(_, seconds)| !(SHORTEST_STEP..=1.0).contains(seconds)) {
        Some((_, seconds)) => {
            Err(format!("steps cannot last {seconds}: they take {SHORTEST_STEP} to 1 second"))
        }
        None => Ok(()),
    }
}

fn sides(size: &[f64]) -> Result<[u32; 2], String> {
    let fits = |side: f64| side.fract() == 0.0 && (1.0..=f64::from(LONGEST_SIDE)).contains(&side);
    match *size {
        [width, height] if fits(width) && fits(height) => Ok([width as u32, height as u32]),
        _ => Err(format!(
            "size cannot be {size:?}: it takes two whole numbers from 1 to {LONGEST_SIDE}"
        )),
    }
}

fn time(seconds: f64) -> Result<Duration, String> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| *time <= LONGEST);
    time.ok_or_else(|| {
        format!("cannot be {seconds}: it takes 0 to {} seconds (1 hour)", LONGEST.as_secs())
    })
}
