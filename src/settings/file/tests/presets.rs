//! Each preset keeps its changes, and the file keeps its comments, however the file is laid out.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::settings::Preset;

/// A window that changes presets and settings, and saves each change.
struct Window {
    file: SettingsFile,
    settings: Settings,
    presets: Presets,
    warnings: Vec<String>,
}

impl Window {
    fn open(home: &Home, own_preset: Option<&str>) -> Self {
        let mut presets = Presets::built_in().clone();
        if let Some(name) = own_preset {
            presets.insert(Preset::of(name, &Settings::default()));
        }
        let (file, settings, warnings) =
            SettingsFile::open(home.path(), &Patch::default(), &mut presets);
        Self { file, settings, presets, warnings }
    }

    /// The settings that choosing a preset would give.
    fn with_preset(&self, name: &str) -> Settings {
        let mut settings = self.settings.clone();
        let preset = self.presets.find(name).unwrap();
        if settings.preset != name {
            settings.adopt(preset.tweaked.as_ref().unwrap_or(&preset.settings));
        }
        settings
    }

    fn replace(&mut self, after: Settings) {
        self.file.save(&self.settings, &after).unwrap();
        let before = std::mem::replace(&mut self.settings, after);
        self.presets.find_mut(&before.preset).unwrap().tweaked = Some(before.clone());
    }

    fn choose(&mut self, name: &str) {
        self.replace(self.with_preset(name));
    }

    fn set(&mut self, key: &str, value: &str) {
        let mut after = self.settings.clone();
        after.set(key, value).unwrap();
        self.replace(after);
    }
}

fn case(name: &str) -> (Home, String) {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let text = fs::read_to_string(cases.join(format!("{name}.settings.toml"))).unwrap();
    (Home::with(&text), text)
}

#[test]
fn a_change_of_preset_moves_no_key_and_no_comment() {
    for name in ["inline-table", "comments"] {
        let (home, text) = case(name);
        let mut window = Window::open(&home, None);
        let storm = window.settings.clone();
        window.choose("default");
        let reopened = Window::open(&home, None);
        assert_eq!((&reopened.settings, reopened.with_preset("storm")), (&window.settings, storm));
        assert_eq!(reopened.warnings, [""; 0]);
        window.choose("storm");
        assert_eq!(home.text(), text);
    }
}

#[test]
fn a_stray_key_and_an_unknown_preset_are_reported_and_the_other_tables_apply() {
    let (home, text) = case("stray-key");
    fs::write(home.path(), text + "\nmax_fps = 9\n[presets.strom]\nglow = 2\n").unwrap();
    let mut window = Window::open(&home, None);
    let [stray, of_machine, unknown] = &window.warnings[..] else {
        panic!("{:?}", window.warnings)
    };
    assert!(stray.contains("glow in [presets] belongs to no preset"), "{stray}");
    assert!(of_machine.contains("[presets.storm]: a preset cannot set max_fps"), "{of_machine}");
    assert!(unknown.ends_with("no preset \"strom\": did you mean \"storm\"?"), "{unknown}");
    window.choose("storm");
    assert_eq!(window.settings.symmetry, Symmetry::Radial(7));
}

#[test]
fn the_changes_to_a_preset_whose_file_is_broken_stay_with_it() {
    let (home, _) = case("broken-preset");
    let mut window = Window::open(&home, None);
    assert_eq!((&*window.settings.preset, window.settings.glow), ("default", 4.0));
    window.set("glow", "2");
    window.choose("storm");
    let mended = Window::open(&home, Some("mine"));
    let [mine, default] = ["mine", "default"].map(|name| mended.with_preset(name));
    assert_eq!((mine.glow, mine.symmetry), (4.0, Symmetry::Radial(7)));
    assert_eq!((default.glow, default.symmetry), (2.0, Symmetry::Off));
}

#[test]
fn a_file_that_names_the_owner_of_its_look_opens() {
    let home = Home::with(include_str!("../../../../tests/fixtures/settings-v1-presets.toml"));
    let window = Window::open(&home, None);
    let default = window.with_preset("default");
    assert_eq!((&*window.settings.preset, window.settings.sparks), ("storm", 3.0));
    assert_eq!((default.glow, default.machine.max_fps, window.warnings), (2.0, 45, vec![]));
}

#[test]
fn nothing_is_saved_about_a_preset_from_a_flags_file() {
    let home = Home::with("");
    let mut presets = Presets::built_in().clone();
    presets.insert(Preset { origin: Origin::Flag, ..Preset::of("once", &Settings::default()) });
    let (file, settings, warnings) =
        SettingsFile::open(home.path(), &Patch::of_preset("once"), &mut presets);
    let mut window = Window { file, settings, presets, warnings };
    window.set("glow", "2");
    window.set("max_fps", "45");
    window.choose("ink");
    window.choose("once");
    assert_eq!(home.text(), "max_fps = 45\npreset = \"ink\"\n");
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    Heading,
    Dotted,
    Inline,
    InlineOnSeveralLines,
}

/// Writes TOML with a numbered comment wherever one can go, and each table in the next layout.
struct Writer {
    layouts: Vec<Layout>,
    comments: usize,
}

impl Writer {
    fn comment(&mut self) -> String {
        self.comments += 1;
        format!("# note {}.", self.comments)
    }

    fn line(&mut self, line: &str) -> String {
        format!("{}\n{line} {}\n", self.comment(), self.comment())
    }

    /// Returns the lines that go under the last heading, and then the tables with headings of their
    /// own. `path` leads to `table` from the top, and `dotted` from the last heading.
    fn table(&mut self, table: &toml::Table, path: &str, dotted: &str) -> (String, String) {
        let mut lines = String::new();
        let mut headed = String::new();
        for (key, value) in table {
            let Some(inner) = value.as_table() else {
                lines += &self.line(&format!("{dotted}{key} = {value}"));
                continue;
            };
            let inner_path = format!("{path}{key}.");
            match self.layouts.pop().unwrap_or(Layout::Heading) {
                Layout::Heading => {
                    let (own, below) = self.table(inner, &inner_path, "");
                    headed += &(self.line(&format!("[{path}{key}]")) + &own + &below);
                }
                Layout::Dotted => {
                    let (own, below) = self.table(inner, &inner_path, &format!("{dotted}{key}."));
                    lines += &own;
                    headed += &below;
                }
                Layout::Inline => lines += &self.line(&format!("{dotted}{key} = {value}")),
                Layout::InlineOnSeveralLines => {
                    let entry = |(key, value)| self.line(&format!("{key} = {value},"));
                    let entries = String::from_iter(inner.iter().map(entry));
                    lines += &self.line(&format!("{dotted}{key} = {{\n{entries}}}"));
                }
            }
        }
        (lines, headed)
    }
}

const NAMES: [&str; 4] = ["default", "storm", "ink", "mine"];

fn any_look() -> impl Strategy<Value = toml::Table> {
    let lines = vec![
        "glow = 2",
        "mode = 'bloom'",
        "force = 3",
        "palette = ['#ff0000', '#0000ff']",
        "modes.zen.curl = 7",
        "modes.flow.curl = 8",
    ];
    prop::sample::subsequence(lines, 0..=6).prop_map(|lines| lines.join("\n").parse().unwrap())
}

/// A file's text, and how many comments it has.
fn any_file() -> impl Strategy<Value = (String, usize)> {
    use Layout::*;
    let name = || prop::sample::select(&NAMES[..]);
    let layout = prop::sample::select(vec![Heading, Dotted, Inline, InlineOnSeveralLines]);
    let tables = prop::collection::btree_map(name(), any_look(), 0..4);
    (any_look(), prop::option::of(name()), tables, prop::collection::vec(layout, 16)).prop_map(
        |(mut top, preset, tables, layouts)| {
            top.extend(preset.map(|name| ("preset".into(), name.into())));
            if !tables.is_empty() {
                top.insert("presets".into(), tables.into());
            }
            let mut writer = Writer { layouts, comments: 0 };
            let (lines, headed) = writer.table(&top, "", "");
            (lines + &headed, writer.comments)
        },
    )
}

#[derive(Clone, Debug)]
enum Step {
    /// An index into the presets' current names.
    Choose(usize),
    Set((&'static str, &'static str)),
    RenameOwn,
    /// Deletes the user's own preset, and saves a plain one under its name.
    ReplaceOwn,
}

fn any_step() -> impl Strategy<Value = Step> {
    let changes = vec![
        ("glow", "3"),
        ("mode", "zen"),
        ("mode", "swirl"),
        ("curl", "40"),
        ("force", "0.5"),
        ("palette", "ember"),
        ("max_fps", "45"),
    ];
    prop_oneof![
        4 => (0..NAMES.len()).prop_map(Step::Choose),
        6 => prop::sample::select(changes).prop_map(Step::Set),
        1 => Just(Step::RenameOwn),
        1 => Just(Step::ReplaceOwn),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_next_run_finds_every_preset_as_it_was_left_and_every_comment(
        (text, comments) in any_file(),
        steps in prop::collection::vec(any_step(), 1..7),
    ) {
        let home = Home::with(text);
        let mut names = NAMES.map(String::from);
        let mut window = Window::open(&home, Some("mine"));
        for step in steps {
            let own = names[3].clone();
            match step {
                Step::Choose(index) => window.choose(&names[index]),
                Step::Set((key, value)) => window.set(key, value),
                Step::RenameOwn => {
                    names[3] += " 雲";
                    window.file.rename_preset(&own, &names[3]).unwrap();
                    window.presets.find_mut(&own).unwrap().rename(&names[3]);
                    if window.settings.preset == own {
                        window.settings.preset.clone_from(&names[3]);
                    }
                }
                Step::ReplaceOwn => {
                    window.file.remove_preset(&own).unwrap();
                    if window.settings.preset == own {
                        window.choose("default");
                    }
                    window.presets.insert(Preset::of(&own, &Settings::default()));
                }
            }
            let next_run = Window::open(&home, Some(&names[3]));
            let text = home.text();
            prop_assert_eq!(&next_run.warnings, &[""; 0], "{}", text);
            prop_assert_eq!(&next_run.settings, &window.settings, "{}", text);
            for name in &names {
                prop_assert_eq!(next_run.with_preset(name), window.with_preset(name), "{}", text);
            }
            for number in 1..=comments {
                prop_assert_eq!(text.matches(&format!("# note {number}.")).count(), 1, "{}", text);
            }
        }
    }
}
