//! Parses and validates a scene's TOML. Each error names the line, event or stroke at fault.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use toml::Table;

use super::outline::{Outline, Part};
use super::pictures::Pictures;
use super::stamps::{Fonts, Placement, Title};
use super::{
    Change, Cue, EMBEDDED_BACKGROUND, LONGEST, LONGEST_SIDE, Overrides, Point, Scene, Stroke,
    VERSION,
};
use crate::audio::Sound;
use crate::input::{Event, MAX_STRENGTH, Tool, WALL_RADIUS};
use crate::settings::{AmbientStyle, Background, Brush, Colour, Presets, Settings};

/// Seconds. With shorter steps, a small file could take days to play.
const SHORTEST_STEP: f32 = 1e-5;

/// Titles are drawn for a canvas this many pixels high, unless a film says otherwise.
const WINDOW_ROWS: u32 = 2160;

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
    settle: Option<f64>,
    sound: Option<[f32; 7]>,
    stamp: Option<String>,
    text: Option<String>,
    /// The rest qualify a splash, a stamp or a text.
    font: Option<PathBuf>,
    height: Option<f32>,
    hold: Option<f32>,
    position: Option<[f32; 2]>,
    strength: Option<f32>,
    #[serde(alias = "colour")]
    color: Option<String>,
}

/// Paths in the scene start from `folder`.
pub fn parse(text: &str, folder: &Path, overrides: &Overrides<'_>) -> Result<Scene, String> {
    let Overrides { flags, presets, .. } = *overrides;
    let outline = Outline::new(text);
    let head = outline.head();
    let mut batches = head.batches().map(|batch| parse_head(&batch)).peekable();
    let first = batches.peek().expect("there is always a batch").as_ref()?;
    let mut builder = Builder::new(first, folder, flags, presets)?;
    let audio = overrides.audio.clone().or(first.audio.as_ref().map(|path| folder.join(path)));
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
    for table in outline.events() {
        let OneEvent { event: [event] } = table.parse()?;
        builder.add_event(event)?;
    }
    for table in outline.strokes() {
        let parse = |batch: Part<'_>| batch.parse().map(|OneStroke { stroke: [stroke] }| stroke);
        builder.add_stroke(table.batches().map(parse))?;
    }
    builder.scene.duration = duration.unwrap_or(LONGEST);
    if let Some(path) = audio {
        builder.scene.add_music(path, duration.is_none())?;
    }
    builder.finish()
}

fn parse_head(head: &Part<'_>) -> Result<HeadText, String> {
    // A newer scene may have new keys, and then its version is the thing to report.
    head.parse().or_else(|problem| {
        if let Ok(Versioned { version }) = head.parse() {
            defaults(version)?;
        }
        Err(problem)
    })
}

struct Builder<'a> {
    scene: Scene,
    folder: &'a Path,
    flags: &'a [(String, String)],
    presets: &'a Presets,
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
        flags: &'a [(String, String)],
        presets: &'a Presets,
    ) -> Result<Self, String> {
        let defaults = defaults(head.version)?;
        let duration =
            head.duration.map(time).transpose().map_err(|problem| format!("duration {problem}"))?;
        let scene = Scene {
            size: sides(&head.size)?,
            duration: duration.unwrap_or(LONGEST),
            music: None,
            seed: head.seed,
            settings: layered(presets, defaults, &head.settings, flags)?,
            cues: Vec::new(),
            strokes: Vec::new(),
            steps: None,
            title_rows: WINDOW_ROWS,
        };
        let backgrounds =
            Vec::from_iter(image_path(&scene.settings).map(|it| (Duration::ZERO, it)));
        let pictures = Pictures::default();
        Ok(Self {
            scene,
            folder,
            flags,
            presets,
            version: head.version,
            pictures,
            fonts: Fonts::default(),
            backgrounds,
            has_backdrop_event: false,
        })
    }

    fn finish(mut self) -> Result<Scene, String> {
        let flagged = self.is_flagged("background");
        if flagged || !self.has_backdrop_event {
            let folder = if flagged { Path::new("") } else { self.folder };
            for (at, path) in std::mem::take(&mut self.backgrounds) {
                let picture = self.pictures.open(&folder.join(path));
                self.cue(at, Event::Backdrop(picture.map_err(|it| format!("background: {it}"))?));
            }
        }
        self.scene.cues.sort_by_key(|cue| cue.at);
        Ok(self.scene)
    }

    fn cue(&mut self, at: Duration, event: Event) {
        self.scene.cues.push(Cue { at, change: Change::Event(event) });
    }

    fn is_flagged(&self, key: &str) -> bool {
        self.flags.iter().any(|(flag, _)| flag.trim() == key)
    }

    fn add_steps(&mut self, steps: Option<Vec<(u32, f32)>>) -> Result<(), String> {
        if let Some(steps) = steps {
            check_steps(&steps)?;
            self.scene.steps.get_or_insert_default().extend(steps);
        }
        Ok(())
    }

    fn add_event(&mut self, event: EventText) -> Result<(), String> {
        let at = event.at;
        self.add_cues(event).map_err(|problem| format!("the event at {at}: {problem}"))
    }

    fn add_cues(&mut self, event: EventText) -> Result<(), String> {
        let at = time(event.at).map_err(|problem| format!("at {problem}"))?;
        check_qualifiers(&event)?;
        let stamps = self.stamps(&event)?;
        let action = action(&event, self.version)?;
        if let Some(size) = event.size {
            self.cue(at, Event::Resize(sides(&size)?));
        }
        if let Some(mut table) = event.settings {
            if let Some(name) = table.remove("preset").filter(|_| !self.is_flagged("preset")) {
                // The player knows no presets, so it gets all of this one's values.
                let named = Table::from_iter([("preset".into(), name)]);
                let mut values = layered(self.presets, Settings::default(), &named, &[])?;
                values = layered(self.presets, values, &table, &[])?;
                table.extend(values.picture_table());
            }
            let has_preset_flag = self.is_flagged("preset");
            table.retain(|key, _| {
                !(self.is_flagged(key) || has_preset_flag && Presets::overrides(key))
            });
            let changed = layered(self.presets, Settings::default(), &table, &[])?;
            self.backgrounds.extend(image_path(&changed).map(|path| (at, path)));
            self.scene.cues.push(Cue { at, change: Change::Settings(table.to_string().into()) });
        }
        if let Some(source) = event.backdrop.filter(|_| !self.is_flagged("background")) {
            let picture = self.pictures.load(self.folder, &source)?;
            self.cue(at, Event::Backdrop(picture));
            self.has_backdrop_event = true;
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
        action.into_iter().for_each(|action| self.cue(at, action));
        self.scene.cues.extend(stamps.into_iter().map(|change| Cue { at, change }));
        Ok(())
    }

    fn stamps(&mut self, event: &EventText) -> Result<Vec<Change>, String> {
        let (placement, mut changes) =
            (Placement::new(event.position, event.height, event.hold)?, Vec::new());
        if let Some(source) = &event.stamp {
            changes.push(Change::Event(placement.event(self.pictures.load(self.folder, source)?)));
        }
        if let Some(text) = &event.text {
            let font = event.font.as_ref().map(|path| self.folder.join(path));
            let text = self.fonts.lay_out(text, font.as_deref())?;
            let colour = event.color.as_deref().map(colour).transpose()?;
            changes.push(Change::Title(Arc::new(Title { text, colour, placement })));
        }
        Ok(changes)
    }

    /// Each batch has the stroke's keys and some of its points.
    fn add_stroke(
        &mut self,
        batches: impl IntoIterator<Item = Result<StrokeText, String>>,
    ) -> Result<(), String> {
        let number = self.scene.strokes.len() + 1;
        let named = |problem: String| format!("stroke {number}: {problem}");
        let (mut its_tool, mut points) = (Tool::Paint, Vec::new());
        for batch in batches {
            let batch = batch?;
            its_tool = tool(&batch).map_err(named)?;
            add_points(&mut points, &batch.points).map_err(named)?;
        }
        if points.is_empty() {
            return Err(named("points is empty: give at least one [seconds, x, y]".into()));
        }
        self.scene.strokes.push(Stroke { tool: its_tool, points: points.into() });
        Ok(())
    }
}

fn layered(
    presets: &Presets,
    mut settings: Settings,
    table: &Table,
    flags: &[(String, String)],
) -> Result<Settings, String> {
    match presets.apply_layers(&mut settings, table, flags).first() {
        Some(error) => Err(error.to_string()),
        None => Ok(settings),
    }
}

/// The file that the background must be loaded from, if any.
fn image_path(settings: &Settings) -> Option<PathBuf> {
    match &settings.background {
        Background::Image(path) if path != EMBEDDED_BACKGROUND => Some(path.clone()),
        _ => None,
    }
}

/// Checks that each key that qualifies something has that to qualify.
fn check_qualifiers(event: &EventText) -> Result<(), String> {
    if let Some(place) = event.position.filter(|place| !place.iter().all(|it| it.is_finite())) {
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
        (event.color.is_some() && !splash && !text, "only a splash or a text has a color"),
        (event.font.is_some() && !text, "only a text has a font"),
        (
            event.height.or(event.hold).is_some() && !laid,
            "only a stamp or a text has a height or a hold",
        ),
    ];
    strays.into_iter().find(|(stray, _)| *stray).map_or(Ok(()), |(_, problem)| Err(problem.into()))
}

fn action(event: &EventText, version: f64) -> Result<Option<Event>, String> {
    let name = event.action.as_deref().map(str::to_lowercase);
    if name.as_deref() == Some("splash") {
        return splash(event).map(Some);
    }
    let action = |name: String| match &*name {
        "burst" => Ok(Event::Burst),
        "clear" => Ok(Event::Clear),
        // The release that wrote version 1 kept one cleared canvas.
        "undo" if version == 1.0 => Ok(Event::Swap),
        "undo" => Ok(Event::Undo),
        "swap" => Ok(Event::Swap),
        "douse" => Ok(Event::Douse),
        _ => Err(format!(
            "action cannot be {name:?}: it takes burst, splash, clear, undo, swap or douse"
        )),
    };
    name.map(action).transpose()
}

fn splash(&EventText { position, strength, ref color, .. }: &EventText) -> Result<Event, String> {
    let strength = strength.unwrap_or(1.0);
    if !(0.0..=MAX_STRENGTH).contains(&strength) {
        return Err(format!("strength cannot be {strength}: it takes 0 to {MAX_STRENGTH}"));
    }
    Ok(Event::Splash { position, strength, colour: color.as_deref().map(colour).transpose()? })
}

fn colour(text: &str) -> Result<Colour, String> {
    text.parse().map_err(|error| format!("color {text:?} is {error}"))
}

/// The settings that a scene of this version starts from.
fn defaults(version: f64) -> Result<Settings, String> {
    match version {
        1.0 => Ok(Settings {
            brush: Brush::Soft,
            sparks: 0.0,
            ambient_style: AmbientStyle::Wander,
            ..Settings::default()
        }),
        2.0 => Ok(Settings::default()),
        _ if version > f64::from(VERSION) => {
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

fn add_points(points: &mut Vec<Point>, rows: &[Vec<f64>]) -> Result<(), String> {
    points.reserve(rows.len());
    for (number, row) in (points.len() + 1..).zip(rows) {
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
    Ok(())
}

fn tool(stroke: &StrokeText) -> Result<Tool, String> {
    let name = stroke.tool.as_deref().unwrap_or("paint").to_lowercase();
    match (name.as_str(), &stroke.color, stroke.radius) {
        ("paint", Some(text), None) => colour(text).map(Tool::Colour),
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
