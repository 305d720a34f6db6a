//! A scene's `[[event]]` tables.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use toml::Table;

use super::{Builder, colour, image_path, migration, parse_settings, sides, time};
use crate::engine::{Command, Event, MAX_OBSTACLES, MAX_STRENGTH, Obstacle, TitleStyle};
use crate::media::audio::Sound;
use crate::scene::stamps::{Outlines, StampOptions};
use crate::scene::{Change, Cue, canvas_file, pictures};
use crate::settings::{Patch, Presets, Settings, path};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EventText {
    at: f64,
    action: Option<String>,
    settings: Option<Table>,
    size: Option<Vec<f64>>,
    photo: Option<String>,
    backdrop: Option<String>,
    canvas: Option<String>,
    seed: Option<u64>,
    settle: Option<f64>,
    sound: Option<[f32; 7]>,
    obstacles: Option<Vec<[f32; 5]>>,
    stamp: Option<String>,
    text: Option<String>,
    /// The rest qualify a splash, a stamp or a text.
    font: Option<String>,
    height: Option<f32>,
    hold: Option<f32>,
    halo: Option<bool>,
    solid: Option<bool>,
    pinned: Option<bool>,
    position: Option<[f32; 2]>,
    strength: Option<f32>,
    #[serde(alias = "colour")]
    color: Option<String>,
}

impl Builder<'_> {
    pub(crate) fn add_event(&mut self, event: EventText) -> Result<(), String> {
        let at = event.at;
        self.add_cues(event).map_err(|problem| format!("the event at {at}: {problem}"))
    }

    fn add_cues(&mut self, event: EventText) -> Result<(), String> {
        let at = time(event.at).map_err(|problem| format!("at {problem}"))?;
        check_qualifiers(&event)?;
        let stamps = self.stamps(&event)?;
        let action =
            event.action.as_ref().map(|name| action(name, &event, self.version)).transpose()?;
        let colours_something_else = event.text.is_some() || event.action.is_some();
        if let Some(size) = event.size {
            self.cue(at, Event::Resize(sides(&size)?));
        }
        if let Some(table) = &event.settings {
            self.add_settings(at, parse_settings(table)?)?;
        }
        if let Some(source) = event.backdrop.filter(|_| self.flags.background().is_none()) {
            let mut picture = self.pictures.load(self.folder, &source)?;
            if let Some(mean) = event.color.filter(|_| !colours_something_else) {
                picture =
                    Arc::new(Arc::unwrap_or_clone(picture).with_whole_mean(Some(colour(&mean)?)));
            }
            self.cue(at, Event::Backdrop(picture));
            self.has_backdrop_event = true;
        }
        if let Some(source) = event.canvas {
            let file =
                pictures::embedded_file(&source)?.ok_or("canvas takes only what a take embeds")?;
            let saved = canvas_file::decode(&file)
                .map_err(|error| format!("its canvas cannot open: {error}"))?;
            self.cue(at, Command::load(saved));
        }
        if let Some(seed) = event.seed {
            self.cue(at, Command::Restart(seed));
        }
        if let Some(source) = event.photo {
            let picture = self.pictures.load(self.folder, &source)?;
            self.cue(at, Event::Photo(picture));
        }
        if let Some(seconds) = event.settle {
            time(seconds).map_err(|problem| format!("settle {problem}"))?;
            self.cue(at, Event::Settle { seconds: seconds as f32 });
        }
        if let Some(numbers) = event.sound {
            if !numbers.iter().all(|number| (0.0..=1.0).contains(number)) {
                return Err(format!("sound cannot be {numbers:?}: each number takes 0 to 1"));
            }
            self.cue(at, Event::Sound(Sound::from_array(numbers)));
        }
        if let Some(boxes) = &event.obstacles {
            self.cue(at, obstacles(boxes)?);
        }
        self.scene.cues.extend(action.into_iter().chain(stamps).map(|change| Cue { at, change }));
        Ok(())
    }

    fn add_settings(&mut self, at: Duration, mut changes: Patch) -> Result<(), String> {
        if self.flags.preset().is_some() {
            changes = changes.only(|setting| !Presets::overrides(setting));
        } else if changes.preset().is_some() {
            // Playback knows no presets, so the change holds all of this preset's values.
            let mut values = Settings::default();
            self.presets
                .apply(&mut values, &changes, Patch::NONE)
                .map_err(|error| error.to_string())?;
            changes = changes.merged(&values.look());
        }
        if self.flags.background().is_none()
            && let Some(path) = changes.background().and_then(image_path)
        {
            self.backgrounds.push((at, path));
        }
        let flagged = self.flags.only(|setting| changes.sets(setting));
        self.scene.cues.push(Cue { at, change: Change::Settings(changes.merged(&flagged)) });
        Ok(())
    }

    fn stamps(&mut self, event: &EventText) -> Result<Vec<Change>, String> {
        let (solid, pinned) = (event.solid == Some(true), event.pinned == Some(true));
        let hold = event.hold.or(pinned.then_some(f32::INFINITY));
        let mut options = StampOptions::new(event.position, event.height, hold)?;
        let is_new_text = event.text.is_some() && migration::text_has_halo(self.version);
        if event.halo.unwrap_or(solid || pinned || is_new_text) {
            options.title = Some(TitleStyle { solid, pinned });
        } else if solid || pinned {
            return Err("a solid or pinned title always has a halo: leave out `halo`".into());
        }
        let mut changes = Vec::new();
        if let Some(source) = &event.stamp {
            changes.push(match self.pictures.load_svg(self.folder, source)? {
                Some(svg) => options.outlined(Outlines::Svg(svg)),
                None => Change::Event(options.event(self.pictures.load(self.folder, source)?)),
            });
        }
        if let Some(text) = &event.text {
            let font = match event.font.as_deref() {
                Some(font) => Some((path::in_folder(self.folder, font)?, font)),
                None => None,
            };
            self.scene.source_files.extend(font.as_ref().map(|(path, _)| path.clone()));
            let [width, height] = self.scene.settings.shape.size_in(self.scene.size);
            let room = width as f32 / (height as f32 * options.height);
            let room = migration::text_wraps(self.version).then_some(room);
            let face = migration::default_face(self.version);
            let font = self.fonts.get(font, face, migration::font_falls_back(self.version))?;
            let text = font.lay_out(text, room)?;
            let colour = event.color.as_deref().map(colour).transpose()?;
            changes.push(options.outlined(Outlines::Text(text, colour)));
        }
        Ok(changes)
    }
}

/// Checks that each key that qualifies something has that to qualify.
fn check_qualifiers(event: &EventText) -> Result<(), String> {
    if let Some(place) =
        event.position.filter(|place| !place.iter().all(|number| number.is_finite()))
    {
        return Err(format!("position cannot be {place:?}: it takes two finite numbers"));
    }
    let splash = event.action.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("splash"));
    let (text, laid) = (event.text.is_some(), event.text.is_some() || event.stamp.is_some());
    let strays = [
        (
            event.position.is_some() && !splash && !laid,
            "only a splash, a stamp or a text has a position",
        ),
        (event.strength.is_some() && !splash, "only a splash has a strength"),
        (
            event.color.is_some() && !splash && !text && event.backdrop.is_none(),
            "only a splash, a text or a backdrop has a color",
        ),
        (event.font.is_some() && !text, "only a text has a font"),
        (
            event.height.or(event.hold).is_some() && !laid,
            "only a stamp or a text has a height or a hold",
        ),
        (
            event.halo.or(event.solid).or(event.pinned).is_some() && !laid,
            "only a stamp or a text has a halo, or is solid or pinned",
        ),
    ];
    strays.into_iter().find(|(stray, _)| *stray).map_or(Ok(()), |(_, problem)| Err(problem.into()))
}

fn action(name: &str, event: &EventText, version: f64) -> Result<Change, String> {
    let name = name.to_lowercase();
    if let Some(depth) = migration::undo_depth(&name, version) {
        return Ok(Change::Undo { depth });
    }
    Ok(Change::Event(match &*name {
        "burst" => Event::Burst,
        "splash" => splash(event)?,
        "clear" => Event::Clear,
        "clear-dye" => Event::ClearDye,
        "douse" => Event::Douse,
        _ => {
            return Err(format!(
                "action cannot be {name:?}: it takes burst, splash, clear, clear-dye, undo or douse"
            ));
        }
    }))
}

fn splash(&EventText { position, strength, ref color, .. }: &EventText) -> Result<Event, String> {
    let strength = strength.unwrap_or(1.0);
    if !(0.0..=MAX_STRENGTH).contains(&strength) {
        return Err(format!("strength cannot be {strength}: it takes 0 to {MAX_STRENGTH}"));
    }
    Ok(Event::Splash { position, strength, colour: color.as_deref().map(colour).transpose()? })
}

fn obstacles(boxes: &[[f32; 5]]) -> Result<Event, String> {
    if boxes.len() > MAX_OBSTACLES {
        return Err(format!("it has {} obstacles, and may have {MAX_OBSTACLES}", boxes.len()));
    }
    let obstacle = |numbers @ &[x, y, width, height, corner_radius]: &[f32; 5]| {
        let obstacle = Obstacle { position: [x, y], size: [width, height], corner_radius };
        let is_good = obstacle.is_finite() && width.min(height).min(corner_radius) >= 0.0;
        is_good.then_some(obstacle).ok_or_else(|| {
            format!("an obstacle cannot be {numbers:?}: it takes x, y, and a width, a height and a corner radius of 0 or more")
        })
    };
    boxes.iter().map(obstacle).collect::<Result<_, _>>().map(Event::Obstacles)
}
