//! From a scene's TOML to its cues, refusing by name whatever cannot be played.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Table;

use super::{Cue, FIRST_POINTER, LONGEST, LONGEST_SIDE, Point, Scene, VERSION};
use crate::input::{Event, Tool, WALL_RADIUS};
use crate::picture::Picture;
use crate::settings::{Background, Settings};

/// Comes before a picture's file, in base64, where a path would otherwise stand.
pub const EMBEDDED: &str = "data:;base64,";
/// Seconds. Shorter steps would let a small file hold the machine for days.
const SHORTEST_STEP: f32 = 1e-5;

#[derive(Deserialize)]
struct Versioned {
    version: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneText {
    version: f64,
    size: Vec<f64>,
    duration: f64,
    #[serde(default)]
    seed: u64,
    steps: Option<Vec<(u32, f32)>>,
    #[serde(default)]
    settings: Table,
    #[serde(default)]
    stroke: Vec<StrokeText>,
    #[serde(default)]
    event: Vec<EventText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StrokeText {
    points: Vec<Vec<f64>>,
    #[serde(alias = "colour")]
    color: Option<String>,
    tool: Option<String>,
    radius: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EventText {
    at: f64,
    action: Option<String>,
    settings: Option<Table>,
    size: Option<Vec<f64>>,
    photo: Option<String>,
    backdrop: Option<String>,
}

/// Paths in the scene start from `folder`.
pub fn parse(text: &str, folder: &Path, flags: &[(String, String)]) -> Result<Scene, String> {
    // A newer scene may well have new keys, and then its version is the thing to report.
    let mut file: SceneText = from_toml(text).or_else(|problem| {
        from_toml(text).map_or(Ok(()), |Versioned { version }| check_version(version))?;
        Err(problem)
    })?;
    check_version(file.version)?;
    let size = sides(&file.size)?;
    let duration = time(file.duration).map_err(|problem| format!("duration {problem}"))?;
    if let Some(steps) = &file.steps {
        check_steps(steps)?;
    }

    let mut script = Script {
        folder,
        flags,
        embeds_backdrops: file.event.iter().any(|event| event.backdrop.is_some()),
        settings: Settings::default(),
        cues: Vec::new(),
    };
    script.change_settings(Duration::ZERO, &file.settings, flags)?;
    let settings = script.settings.clone();
    file.event.sort_by(|a, b| a.at.total_cmp(&b.at));
    for event in file.event {
        let at = event.at;
        script.add_event(event).map_err(|problem| format!("the event at {at}: {problem}"))?;
    }
    for (index, stroke) in (0..).zip(&file.stroke) {
        script
            .add_stroke(FIRST_POINTER + index, stroke, file.steps.is_some())
            .map_err(|problem| format!("stroke {}: {problem}", index + 1))?;
    }
    script.cues.sort_by_key(|cue| cue.at);
    Ok(Scene { size, duration, seed: file.seed, settings, cues: script.cues, steps: file.steps })
}

/// The cues so far, and the settings that they have led to.
struct Script<'a> {
    folder: &'a Path,
    flags: &'a [(String, String)],
    /// A take carries its backgrounds with it, so their files need not exist any more.
    embeds_backdrops: bool,
    settings: Settings,
    cues: Vec<Cue>,
}

impl Script<'_> {
    fn cue(&mut self, at: Duration, event: Event) {
        self.cues.push(Cue { at, event, leg: None });
    }

    fn is_flagged(&self, key: &str) -> bool {
        self.flags.iter().any(|(flag, _)| flag.trim() == key)
    }

    fn change_settings(
        &mut self,
        at: Duration,
        table: &Table,
        flags: &[(String, String)],
    ) -> Result<(), String> {
        let before = self.settings.background.clone();
        if let Some(error) = self.settings.apply_layers(table, flags).first() {
            return Err(error.to_string());
        }
        let folder = match self.is_flagged("background") {
            true => Path::new(""),
            false if self.embeds_backdrops => return Ok(()),
            false => self.folder,
        };
        if let Background::Image(path) = &self.settings.background
            && self.settings.background != before
        {
            let picture =
                Picture::open(folder.join(path)).map_err(|error| format!("background: {error}"))?;
            self.cue(at, Event::Backdrop(Arc::new(picture)));
        }
        Ok(())
    }

    fn add_event(&mut self, event: EventText) -> Result<(), String> {
        let at = time(event.at).map_err(|problem| format!("at {problem}"))?;
        if let Some(size) = event.size {
            self.cue(at, Event::Resize(sides(&size)?));
        }
        if let Some(mut table) = event.settings {
            table.retain(|key, _| !self.is_flagged(key));
            self.change_settings(at, &table, &[])?;
            self.cue(at, Event::Settings(Box::new(self.settings.clone())));
        }
        if let Some(source) = event.backdrop.filter(|_| !self.is_flagged("background")) {
            self.cue(at, Event::Backdrop(self.picture(&source)?));
        }
        if let Some(source) = event.photo {
            self.cue(at, Event::Photo(self.picture(&source)?));
        }
        if let Some(action) = event.action {
            let event = match action.to_lowercase().as_str() {
                "burst" => Event::Burst,
                "clear" => Event::Clear,
                "undo" => Event::Undo,
                "douse" => Event::Douse,
                _ => {
                    return Err(format!(
                        "action cannot be {action:?}: it takes burst, clear, undo or douse"
                    ));
                }
            };
            self.cue(at, event);
        }
        Ok(())
    }

    fn picture(&self, source: &str) -> Result<Arc<Picture>, String> {
        let picture = match source.strip_prefix(EMBEDDED) {
            Some(text) => {
                Picture::embedded(BASE64_STANDARD.decode(text).map_err(|error| error.to_string())?)
            }
            None => Picture::open(self.folder.join(source)),
        };
        picture.map(Arc::new).map_err(|error| error.to_string())
    }

    /// A `recorded` stroke has one point for each event that the window saw, the last being the lift.
    fn add_stroke(
        &mut self,
        pointer: u64,
        stroke: &StrokeText,
        recorded: bool,
    ) -> Result<(), String> {
        let (tool, points) = (tool(stroke)?, points(&stroke.points)?);
        let last = points.last().ok_or("points is empty: give at least one [seconds, x, y]")?;
        let felt = if recorded { (points.len() - 1).max(1) } else { points.len() };
        for (index, &point) in points[..felt].iter().enumerate() {
            let Point { at, position, pressure } = point;
            let event = match index {
                0 => Event::Press { pointer, position, pressure, tool },
                _ => Event::Move { pointer, position, pressure },
            };
            let leg = points.get(index + 1).filter(|_| !recorded).map(|&next| [point, next]);
            self.cues.push(Cue { at, event, leg });
        }
        self.cue(last.at, Event::Release { pointer });
        Ok(())
    }
}

fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let Some(before) =
            error.span().filter(|span| span.end > 0).and_then(|span| text.get(..span.start))
        else {
            return error.message().into();
        };
        let line = text[before.rfind('\n').map_or(0, |end| end + 1)..]
            .split(['\r', '\n'])
            .next()
            .unwrap_or_default();
        let excerpt: String = line.trim().chars().take(40).collect();
        format!("line {} ({excerpt}): {}", before.matches('\n').count() + 1, error.message())
    })
}

fn check_version(version: f64) -> Result<(), String> {
    match version {
        _ if version == VERSION as f64 => Ok(()),
        _ if version > VERSION as f64 => {
            Err(format!("version {version} is from a newer liquide: update to play it"))
        }
        _ => Err(format!("version cannot be {version}: write version = {VERSION}")),
    }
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

fn points(rows: &[Vec<f64>]) -> Result<Vec<Point>, String> {
    let mut points: Vec<Point> = Vec::with_capacity(rows.len());
    for (number, row) in (1..).zip(rows) {
        let refuse = |problem: &str| format!("point {number} of points: {problem}");
        let [seconds, x, y, pressure] = match row[..] {
            [seconds, x, y] => [seconds, x, y, 1.0],
            [seconds, x, y, pressure] => [seconds, x, y, pressure],
            _ => return Err(refuse("write [seconds, x, y] or [seconds, x, y, pressure]")),
        };
        if let Some(number) = row.iter().find(|number| !number.is_finite()) {
            return Err(refuse(&format!("{number} is not a finite number")));
        }
        let at = time(seconds).map_err(|problem| refuse(&format!("its time {problem}")))?;
        if points.last().is_some_and(|before| at < before.at) {
            return Err(refuse(&format!("time runs backwards, to {seconds}")));
        }
        if !(0.0..=2.0).contains(&pressure) {
            return Err(refuse(&format!("pressure cannot be {pressure}: it takes 0 to 2")));
        }
        points.push(Point { at, position: [x as f32, y as f32], pressure: pressure as f32 });
    }
    Ok(points)
}

fn tool(stroke: &StrokeText) -> Result<Tool, String> {
    let name = stroke.tool.as_deref().unwrap_or("paint").to_lowercase();
    match (name.as_str(), &stroke.color, stroke.radius) {
        ("paint", Some(text), None) => {
            text.parse().map(Tool::Colour).map_err(|error| format!("color {text:?} is {error}"))
        }
        ("paint", None, None) => Ok(Tool::Paint),
        ("hover", None, None) => Ok(Tool::Hover),
        ("stir", None, None) => Ok(Tool::Stir),
        ("erase", None, None) => Ok(Tool::Erase),
        ("wall", None, radius) => match radius.unwrap_or(WALL_RADIUS) {
            radius @ 0.0..=1.0 => Ok(Tool::Wall { radius }),
            radius => Err(format!("radius cannot be {radius}: it takes 0 to 1")),
        },
        ("paint" | "hover" | "stir" | "erase" | "wall", ..) => {
            Err("only paint has a color, and only a wall a radius".into())
        }
        _ => Err(format!("tool cannot be {name:?}: it takes paint, hover, stir, wall or erase")),
    }
}
