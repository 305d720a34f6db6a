//! Records an engine's events and steps as a take: a scene that replays them exactly.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::pictures::EMBEDDED;
use super::{EMBEDDED_BACKGROUND, LONGEST, LONGEST_SIDE, VERSION};
use crate::engine::{Event, Tool};
use crate::media::picture::Picture;
use crate::settings::{Background, Settings};

/// Bytes. It leaves room under a scene's 64 MiB for the largest picture that may come next.
const FULL: usize = 28 << 20;

pub struct Recorder {
    seed: u32,
    opening_settings: Settings,
    opening_size: [u32; 2],
    settings: Settings,
    size: [u32; 2],
    steps: Vec<(u32, f32)>,
    /// The end of the last step.
    now: Duration,
    /// Events since then. Each is stamped a nanosecond after the one before, to keep their order.
    since_step: u64,
    events: String,
    strokes: Vec<String>,
    /// Each pressed pointer's index in `strokes`, and its latest position and pressure as text.
    down: BTreeMap<u64, (usize, String)>,
    bytes: usize,
}

impl Recorder {
    /// For an engine that has just started, or restarted, with these.
    pub fn new(size: [u32; 2], settings: &Settings, seed: u32) -> Self {
        Self {
            seed,
            opening_settings: without_paths(settings),
            opening_size: size,
            settings: without_paths(settings),
            size,
            steps: Vec::new(),
            now: Duration::ZERO,
            since_step: 0,
            events: String::new(),
            strokes: Vec::new(),
            down: BTreeMap::new(),
            bytes: 0,
        }
    }

    pub fn duration(&self) -> Duration {
        self.now
    }

    /// Whether it must end now, to stay within what a scene may hold.
    pub fn is_full(&self) -> bool {
        self.bytes + self.events.len() + 24 * self.steps.len() > FULL
            || self.now + Duration::from_secs(1) > LONGEST
    }

    pub fn step(&mut self, seconds: f32) {
        match self.steps.last_mut() {
            Some((count, length)) if *length == seconds => *count += 1,
            _ => self.steps.push((1, seconds)),
        }
        (self.now, self.since_step) = (self.now + Duration::from_secs_f32(seconds), 0);
    }

    pub fn event(&mut self, event: &Event) {
        let entry = match *event {
            Event::Press { pointer, position, pressure, tool } => {
                self.release(pointer);
                self.down.insert(pointer, (self.strokes.len(), String::new()));
                self.strokes.push(format!("\n[[stroke]]\n{}points = [\n", tool_keys(tool)));
                return self.move_to(pointer, position, pressure);
            }
            Event::Move { pointer, position, pressure } => {
                return self.move_to(pointer, position, pressure);
            }
            Event::Release { pointer } => return self.release(pointer),
            Event::Burst => "action = \"burst\"".into(),
            Event::Splash { position, strength, colour } => {
                let position = position.map(|position| format!("\nposition = {position:?}"));
                let colour = colour.map(|colour| format!("\ncolor = \"{colour}\""));
                format!("action = \"splash\"\nstrength = {strength}")
                    + &position.unwrap_or_default()
                    + &colour.unwrap_or_default()
            }
            Event::Sound(sound) => format!("sound = {:?}", sound.to_array()),
            Event::Clear => "action = \"clear\"".into(),
            Event::Undo => "action = \"undo\"".into(),
            Event::Swap => "action = \"swap\"".into(),
            Event::Douse => "action = \"douse\"".into(),
            Event::Settle { seconds } => format!("settle = {seconds}"),
            Event::Settings(ref settings) => {
                let before = std::mem::replace(&mut self.settings, without_paths(settings));
                format!("settings = {}", toml::Value::from(self.settings.changes_from(&before)))
            }
            Event::Resize(size) => {
                self.size = size;
                size_key(size)
            }
            Event::Photo(ref picture) => picture_key("photo", picture),
            Event::Stamp { ref picture, position, height, hold } => {
                picture_key("stamp", picture)
                    + &format!("\nposition = {position:?}\nheight = {height:?}\nhold = {hold:?}")
            }
            Event::Backdrop(ref picture) => picture_key("backdrop", picture),
        };
        let at = self.next_timestamp();
        self.events += &format!("\n[[event]]\nat = {at}\n{entry}\n");
    }

    /// The scene's text. Its `size` is the last one, so that its last frame is the window's.
    pub fn finish(mut self) -> String {
        while let Some((&pointer, _)) = self.down.first_key_value() {
            self.release(pointer);
        }
        let steps: String = self
            .steps
            .iter()
            .map(|(count, seconds)| format!("  [{count}, {seconds}],\n"))
            .collect();
        let settings = self.opening_settings.changes_from(&Settings::default());
        let settings = toml::Table::from_iter([("settings".into(), settings.into())]);
        let mut text = format!(
            "# A take. Film it with: liquide render THIS_FILE --out film.mp4\n\
             version = {VERSION}\n{}\nduration = {}\nseed = {}\nsteps = [\n{steps}]\n\n{settings}",
            size_key(self.size),
            seconds(self.now),
            self.seed,
        );
        if self.events.contains("\nsize = ") {
            text += &format!("\n[[event]]\nat = 0\n{}\n", size_key(self.opening_size));
        }
        text + &self.events + &self.strokes.concat()
    }

    fn next_timestamp(&mut self) -> String {
        self.since_step += 1;
        seconds(self.now + Duration::from_nanos(self.since_step))
    }

    fn move_to(&mut self, pointer: u64, [x, y]: [f32; 2], pressure: f32) {
        if let Some((_, values)) = self.down.get_mut(&pointer) {
            *values =
                if pressure == 1.0 { format!("{x}, {y}") } else { format!("{x}, {y}, {pressure}") };
            self.add_point(pointer, "");
        }
    }

    fn release(&mut self, pointer: u64) {
        self.add_point(pointer, "]\n");
        self.down.remove(&pointer);
    }

    fn add_point(&mut self, pointer: u64, ending: &str) {
        let at = self.next_timestamp();
        if let Some((stroke, values)) = self.down.get(&pointer) {
            let line = format!("  [{at}, {values}],\n{ending}");
            self.bytes += line.len();
            self.strokes[*stroke] += &line;
        }
    }
}

/// Takes are shared, so they must not reveal the user's folders or file names.
fn without_paths(settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    if let Background::Image(path) = &mut settings.background {
        *path = EMBEDDED_BACKGROUND.into();
    }
    settings
}

fn seconds(time: Duration) -> String {
    format!("{}.{:09}", time.as_secs(), time.subsec_nanos())
}

fn size_key(size: [u32; 2]) -> String {
    format!("size = {:?}", size.map(|side| side.clamp(1, LONGEST_SIDE)))
}

fn picture_key(key: &str, picture: &Picture) -> String {
    format!("{key} = \"{EMBEDDED}{}\"", BASE64_STANDARD.encode(picture.file()))
}

fn tool_keys(tool: Tool) -> String {
    match tool {
        Tool::Paint => String::new(),
        Tool::Colour(colour) => format!("color = \"{colour}\"\n"),
        Tool::Hover => "tool = \"hover\"\n".into(),
        Tool::Stir => "tool = \"stir\"\n".into(),
        Tool::Wall { radius } => format!("tool = \"wall\"\nradius = {radius}\n"),
        Tool::Erase => "tool = \"erase\"\n".into(),
    }
}
