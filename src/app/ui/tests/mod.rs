mod gallery;
mod music_video;
mod touch;

use std::collections::BTreeMap;

use egui::{Key, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{By, NodeT, Queryable};

use super::*;
use crate::app::jobs::{Export, FilmChoice};
use crate::app::session::{
    GalleryStatus, Job, PlaybackPhase, PresetAction, PresetEntry, Progress, Thumbnail, TitleAction,
};
use crate::app::storage::{OwnValues, State};
use crate::engine::Tool;
use crate::settings::{Brush, Group, Mode, Origin, Presets, Settings};

struct Shown {
    controls: Controls,
    status: Status,
    triggered: Vec<Action>,
}

type Rig = Harness<'static, Shown>;

const PAGES: [&str; 6] = ["Fluid", "Colour", "Look", "Play", "Music", "System"];

fn rig(size: Vec2, scale: f32) -> Rig {
    let entry = |name: &str, origin| PresetEntry {
        name: name.into(),
        about: String::new(),
        origin,
        thumbnail: Thumbnail::Failed,
    };
    let built_in =
        Presets::built_in().all().iter().map(|preset| entry(preset.name(), preset.origin));
    let status = Status {
        untweaked: Settings::default(),
        gallery: GalleryStatus::default(),
        presets: built_in.chain([entry("mine 1", Origin::Own)]).collect(),
        has_used_controls: true,
        by_finger: false,
        locked: false,
        hearing: Default::default(),
        has_take: true,
        is_quitting: false,
        take_has_song: false,
        song: None,
        has_ffmpeg: true,
        draft: None,
        offers_picture_uses: false,
        canvas_share: [1.0; 2],
        settings: Settings::default(),
        drops: 1234,
        first_run: false,
        drawing: false,
        paused: false,
        can_undo: true,
        can_redo: true,
        tool: Tool::Paint,
        recorded: None,
        replay: None,
        unsaved: 0,
        wallpaper: Default::default(),
        own_values: OwnValues::default(),
        can_undo_reset: false,
        can_clip: true,
        offers_film: false,
        exports: BTreeMap::default(),
    };
    let show = |ui: &mut egui::Ui, shown: &mut Shown| {
        for action in shown.controls.show(ui.ctx(), &shown.status, None) {
            shown.controls.perform(&action);
            match action {
                Action::SetSettings(settings) | Action::ResetSettings(settings) => {
                    shown.status.settings = *settings
                }
                Action::Preset(PresetAction::LoadThumbnails(names)) => {
                    for entry in std::sync::Arc::make_mut(&mut shown.status.presets) {
                        entry.thumbnail = match names.contains(&entry.name) {
                            true => Thumbnail::Requested,
                            false => Thumbnail::NotRequested,
                        };
                    }
                }
                action => shown.triggered.push(action),
            }
        }
    };
    let mut rig = Harness::builder()
        .with_size(size)
        .with_pixels_per_point(scale)
        .with_step_dt(0.02)
        .with_max_steps(40)
        .with_context_setup(set_style)
        .build_ui_state(
            show,
            Shown { controls: Controls::default(), status, triggered: Vec::new() },
        );
    rig.run();
    rig
}

fn laptop() -> Rig {
    rig(vec2(1280.0, 800.0), 1.0)
}

fn press(rig: &mut Rig, name: &str) {
    button(rig, name).scroll_to_me();
    rig.run();
    button(rig, name).click();
    rig.run();
}

/// The highest of that name, so a popup's before the bar's.
fn button<'a>(rig: &'a Rig, name: &'a str) -> egui_kittest::Node<'a> {
    let buttons = [Role::Button, Role::Switch]
        .into_iter()
        .flat_map(|role| rig.query_all_by_role_and_label(role, name));
    buttons.min_by(|a, b| a.rect().top().total_cmp(&b.rect().top())).unwrap()
}

fn press_all(rig: &mut Rig, names: &[&str]) {
    for name in names {
        press(rig, name);
    }
}

fn open_settings(rig: &mut Rig) {
    press_all(rig, &["More", "Settings"]);
}

fn shows(rig: &Rig, text: &str) -> bool {
    rig.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn every_key_has_a_button() {
    let mut rig = laptop();
    // Press every button that the bar and each popup show.
    let popups = [
        Popup::Presets,
        Popup::Gallery,
        Popup::Bin,
        Popup::Material,
        Popup::Mode,
        Popup::Brush,
        Popup::Colour,
        Popup::More,
        Popup::Export,
        Popup::Music,
        Popup::Quit,
    ];
    for popup in [None].into_iter().chain(popups.map(Some)) {
        let open = |rig: &mut Rig| {
            rig.state_mut().controls.popup = popup;
            rig.state_mut().controls.presets.close();
            rig.state_mut().controls.offers = Offers::default();
            rig.state_mut().controls.note_mouse_move();
            rig.run();
        };
        open(&mut rig);
        let buttons = rig.get_all_by_role(Role::Button);
        let names: Vec<_> =
            buttons.map(|button| button.accesskit_node().label().unwrap()).collect();
        for name in names {
            open(&mut rig);
            press(&mut rig, &name);
        }
    }
    rig.state_mut().controls.popup = None;
    press_all(&mut rig, &["More", "Settings", "System", "List the keys"]);
    for (key, action) in keys::bindings() {
        // What a key steps through, buttons choose directly.
        let does_it = |pressed: &Action| match (action, pressed) {
            (Action::NextBrush, Action::SetBrush(_))
            | (Action::NextFlame, Action::SetFlame(_))
            | (Action::NextPalette, Action::SetPalette(_)) => true,
            (Action::Preset(_), Action::Preset(pressed)) => {
                matches!(pressed, PresetAction::Choose(_))
            }
            _ => action == pressed,
        };
        assert!(rig.state().triggered.iter().any(does_it), "{key:?} has no button");
    }
}

/// Every control has a name and is large enough for a finger. The cards are inside the window and do
/// not overlap, and no control sticks out of its sides. Those that scroll may be above or below it.
fn assert_usable(rig: &Rig, size: Vec2) {
    let window = Rect::from_min_size(Pos2::ZERO, size).expand(0.5);
    let cards = &rig.state().controls.covered;
    for (index, card) in cards.iter().enumerate() {
        assert!(!cards[..index].iter().any(|other| other.intersects(*card)), "{cards:?} in {size}");
        assert!(window.contains_rect(*card), "{card} in {size}");
    }
    let pressable = [Role::Button, Role::Slider, Role::Switch];
    for control in rig.get_all(By::new().predicate(move |node| pressable.contains(&node.role()))) {
        let name = control.accesskit_node().label().unwrap();
        let rect = control.rect();
        assert!(!name.is_empty() && rect.size().min_elem() >= 44.0, "{name}: {rect}");
        assert!(rect.left() >= 0.0 && rect.right() <= size.x, "{name}: {rect} in {size}");
    }
}

#[test]
fn every_control_is_usable_in_any_window_from_320_by_240() {
    let sizes = [(320.0, 240.0), (320.0, 380.0), (362.0, 640.0), (900.0, 240.0), (1920.0, 1080.0)];
    for (size, scale) in sizes.map(Vec2::from).into_iter().zip([4.5, 1.0, 1.0, 1.0, 2.0]) {
        let mut rig = rig(size, scale);
        assert_usable(&rig, size);
        let routes: [&[&str]; 8] = [
            &["Presets", "Save as new"],
            if size.x < 362.0 { &["More", "Mode"] } else { &["Mode"] },
            &["Brush"],
            &["Colour"],
            &["More", "Shape"],
            &["More", "Export"],
            &["More", "Quit"],
            &["More", "Settings"],
        ];
        for route in routes {
            rig.state_mut().controls.perform(&Action::Back);
            rig.run();
            for name in route.iter().chain(PAGES.iter().filter(|_| route.contains(&"Settings"))) {
                press(&mut rig, name);
                assert_usable(&rig, size);
            }
        }
        rig.state_mut().controls.toggle(Popup::Help);
        rig.run();
        assert_usable(&rig, size);
        assert!(rig.get_by_label("Flow, bloom, swirl, zen").rect().height() < 25.0, "one line");
        press(&mut rig, "Close");

        let status = &mut rig.state_mut().status;
        status.unsaved = 2;
        status.recorded = Some(61);
        status.replay = Some(PlaybackPhase::Ended);
        status.settings.set("audio", "microphone").unwrap();
        status.hearing.device = Some("A microphone".into());
        status.paused = true;
        status.tool = Tool::Erase;
        status.offers_film = true;
        status.exports.insert(Export::Print, Progress { percent: 12, offers_quick_version: true });
        let saved = Notice::Exported(Export::Clip, "Pictures/liquide-001.mp4".into());
        rig.state_mut().controls.show_notice(saved);
        let popups = [Popup::Settings, Popup::More, Popup::Help, Popup::Film];
        for popup in [None].into_iter().chain(popups.map(Some)) {
            rig.state_mut().controls.popup = popup;
            rig.run();
            assert_usable(&rig, size);
        }
    }
}

#[test]
fn the_last_control_of_the_smallest_panel_and_tray_can_be_scrolled_to_and_pressed() {
    let mut rig = rig(SMALLEST_WINDOW, 1.0);
    rig.state_mut().status.settings.modes[0].curl = 1.0;
    for name in ["More", "Settings", "Restore flow", "Close", "More", "Quit", "Quit"] {
        press(&mut rig, name);
    }
    assert!(rig.state().triggered.contains(&Action::Window(WindowAction::Quit)));
    assert_eq!(rig.state().status.settings, Settings::default());
}

#[test]
fn the_panel_offers_the_values_that_were_set_aside() {
    let mut rig = laptop();
    let state: State =
        toml::from_str(include_str!("../../../../tests/fixtures/state-v2.toml")).unwrap();
    rig.state_mut().status.own_values = state.own;
    for name in ["More", "Settings", "Colour", "own 1", "#f6f1e7", "Play", "radial", "System", "45"]
    {
        press(&mut rig, name);
    }
    let value = |key| rig.state().status.settings.get(key).unwrap();
    assert_eq!(
        ["palette", "background", "symmetry", "max_fps"].map(value),
        [r##"["#ff5500", "#2266ff"]"##, "#f6f1e7", "5", "45"]
    );
}

#[test]
fn system_fonts_are_loaded_only_for_text_that_needs_them() {
    let mut rig = laptop();
    let loaded = |rig: &Rig| rig.ctx.fonts(|fonts| fonts.discovered_fonts().len());
    for opener in
        ["Presets", "Mode", "Brush", "More", "Export", "More", "Settings"].into_iter().chain(PAGES)
    {
        press(&mut rig, opener);
    }
    assert_eq!(loaded(&rig), 0);
    // The harness panics on a character that no font has.
    let path = "图片/写真です/사진/صور/चित्र/liquide-001.png";
    rig.state_mut().controls.show_notice(Notice::Info(format!("Saved {path}")));
    rig.run_steps(2);
    assert!(loaded(&rig) >= 3);
}

#[test]
fn a_toast_that_replaces_a_shorter_one_is_centred() {
    let mut rig = laptop();
    for text in ["Short", "A notice that is a good deal longer than the one before it"] {
        rig.state_mut().controls.show_notice(Notice::Brief(text.into()));
        rig.run();
        assert!((rig.get_by_label(text).rect().center().x - 640.0).abs() < 2.0);
    }
}

#[test]
fn the_panel_explains_every_setting_but_the_rare_ones_that_are_not_in_use() {
    let mut rig = laptop();
    open_settings(&mut rig);
    let groups =
        [Group::EachMode, Group::Colour, Group::Look, Group::Play, Group::Music, Group::System];
    for (page, group) in PAGES.into_iter().zip(groups) {
        press(&mut rig, page);
        for setting in group.settings() {
            let is_rare = ["flame_view", "debug_view"].contains(&setting.key);
            assert_eq!(shows(&rig, setting.help), !is_rare, "{}", setting.key);
        }
    }
    rig.state_mut().status.settings.set("flame_view", "classic").unwrap();
    press_all(&mut rig, &["Play", "torch"]);
    assert_eq!(rig.state().status.settings, Settings::default());
}

#[test]
fn a_modes_number_can_be_changed_by_pointer_or_keyboard_and_restored() {
    let mut rig = laptop();
    let curl = |rig: &Rig| rig.state().status.settings.physics().curl;
    open_settings(&mut rig);
    rig.get_by_role_and_label(Role::Slider, "Curl").click();
    rig.run();
    let clicked = curl(&rig);
    assert_ne!(clicked, Settings::default().modes[Mode::Flow as usize].curl);

    rig.get_by_role_and_label(Role::Slider, "Curl").focus();
    rig.run();
    rig.key_press(Key::ArrowRight);
    rig.run();
    assert!(curl(&rig) > clicked);

    press(&mut rig, "Restore flow");
    assert_eq!(rig.state().status.settings, Settings::default());
}

#[test]
fn the_keyboard_alone_reaches_the_bar() {
    let mut rig = laptop();
    for key in [Key::ArrowRight, Key::Tab, Key::Tab, Key::Tab, Key::Tab, Key::Tab, Key::Enter] {
        rig.key_press(key);
        rig.run();
    }
    assert_eq!(rig.state().triggered, [Action::Undo]);
}

#[test]
fn a_stroke_takes_the_hint_and_the_bar_away_and_the_handle_brings_the_bar_back() {
    let mut rig = laptop();
    rig.state_mut().status.first_run = true;
    rig.run();
    assert!(shows(&rig, "Drag anywhere"));
    assert!(rig.state().controls.covers(rig.get_by_label("Brush").rect().center()));

    for drawing in [true, false] {
        let status = &mut rig.state_mut().status;
        status.first_run = false;
        status.drawing = drawing;
        rig.run();
    }
    assert!(!shows(&rig, "Drag anywhere") && !shows(&rig, "Brush"));
    press(&mut rig, "Show the controls");
    assert!(shows(&rig, "1234 Drops"));
}

#[test]
fn left_alone_with_the_panel_open_the_controls_ask_for_no_frame() {
    let mut rig = laptop();
    rig.state_mut().controls.toggle(Popup::Settings);
    rig.state_mut().controls.show_notice(Notice::Brief("zen".into()));
    rig.run_steps(300);
    let root = &rig.output().viewport_output[&egui::ViewportId::ROOT];
    assert_eq!(root.repaint_delay, std::time::Duration::MAX);
    assert!(shows(&rig, "Restore flow"));
}

#[test]
fn the_presets_ask_only_for_the_pictures_in_view_and_for_none_once_they_are_closed() {
    let mut rig = laptop();
    let entry = |number| PresetEntry {
        name: format!("mine {number}"),
        about: String::new(),
        origin: Origin::Own,
        thumbnail: Thumbnail::NotRequested,
    };
    rig.state_mut().status.presets = (0..100).map(entry).collect();
    let requested = |rig: &Rig| {
        let presets = &rig.state().status.presets;
        (0..100)
            .filter(|&index| presets[index].thumbnail == Thumbnail::Requested)
            .collect::<Vec<_>>()
    };
    press(&mut rig, "Presets");
    let at_top = requested(&rig);
    assert!(at_top.contains(&0) && at_top.len() < 40, "{at_top:?}");
    button(&rig, "mine 99").scroll_to_me();
    rig.run();
    let at_bottom = requested(&rig);
    assert!(at_bottom.contains(&99) && at_bottom.len() < 40, "{at_bottom:?}");
    rig.state_mut().controls.perform(&Action::Back);
    rig.run();
    assert_eq!(requested(&rig), [0; 0]);
}

#[test]
fn a_preset_gets_a_typed_name_unless_that_is_taken_and_is_deleted_only_on_a_second_press() {
    let mut rig = laptop();
    rig.state_mut().status.untweaked.preset = "mine 1".into();
    press_all(&mut rig, &["Presets", "Save as new"]);
    for (typed, is_taken) in [("Storm", true), ("y", false)] {
        rig.get_by_role_and_label(Role::TextInput, "Name").type_text(typed);
        rig.run();
        assert_eq!(shows(&rig, "That name is taken"), is_taken);
    }
    rig.key_press(Key::Enter);
    rig.run();
    press_all(&mut rig, &["Delete", "Cancel", "Delete", "Delete"]);
    let expected = [PresetAction::SaveAs("Stormy".into()), PresetAction::Delete];
    assert_eq!(rig.state().triggered, expected.map(Action::Preset));
}

#[test]
fn the_offers_of_a_film_and_of_a_saved_video_go_away_by_themselves() {
    let mut rig = laptop();
    rig.state_mut().status.offers_film = true;
    rig.state_mut().controls.show_notice(Notice::Exported(Export::Clip, "Pictures/a.mp4".into()));
    rig.run_steps(300);
    assert!(shows(&rig, "Saved the video a.mp4") && shows(&rig, "Film it?"));
    press(&mut rig, "Show in folder");
    assert_eq!(rig.state().triggered, [Action::Job(Job::OpenOutside("Pictures".into()))]);
    rig.run_steps(320);
    assert!(!shows(&rig, "a.mp4") && rig.state().triggered.contains(&Action::DeclineFilm));
}

#[test]
fn a_greyed_export_says_why_and_does_nothing() {
    let mut rig = laptop();
    rig.state_mut().status.has_take = false;
    rig.state_mut().status.can_clip = false;
    press_all(&mut rig, &["More", "Export", "Film take", "Clip"]);
    let reasons =
        ["Film take", "Clip"].map(|name| button(&rig, name).accesskit_node().description());
    assert_eq!(reasons.map(Option::unwrap), ["Record a take first", "Nothing has moved yet"]);
    assert_eq!(rig.state().triggered, []);
}

#[test]
fn choosing_a_flame_or_a_shape_closes_its_sheet() {
    let mut rig = laptop();
    for route in [&["Mode", "orange"][..], &["More", "Shape", "Vertical"]] {
        press_all(&mut rig, route);
        assert_eq!(rig.state().controls.popup, None);
    }
    assert_eq!(rig.state().triggered[0], Action::SetFlame(crate::settings::Flame::Orange));
    assert_eq!(rig.state().status.settings.get("shape").unwrap(), "9:16");
}

#[test]
fn the_wallpaper_starts_and_stops_from_the_presets() {
    use crate::app::wallpaper::WallpaperRequest::{Start, Stop};
    let mut rig = laptop();
    rig.state_mut().status.wallpaper.running = true;
    press_all(&mut rig, &["Presets", "Use as wallpaper", "Stop the wallpaper"]);
    assert!(
        rig.state()
            .triggered
            .ends_with(&[Start(Box::default()), Stop].map(Job::Wallpaper).map(Action::Job))
    );
}

#[test]
fn a_film_is_chosen_a_word_begun_and_the_wallpaper_started_by_buttons() {
    use crate::app::jobs::{FilmFormat, FilmSize};
    use crate::app::wallpaper::WallpaperRequest;
    let mut rig = laptop();
    rig.state_mut().status.has_take = true;
    let film = ["More", "Export", "Film take", "4K", "ProRes", "Loop with no seam", "Film"];
    let wallpaper =
        ["More", "Settings", "Ambient", "Use as wallpaper", "Start the wallpaper at login"];
    for name in [&film[..], &["More", "Word"], &wallpaper].concat() {
        press(&mut rig, name);
    }
    for action in [
        Action::Film(FilmChoice {
            size: FilmSize::UltraHd,
            format: FilmFormat::ProRes,
            looping: true,
        }),
        Action::Title(TitleAction::NewWord),
        Action::Job(Job::Wallpaper(WallpaperRequest::Start(Box::default()))),
        Action::Job(Job::Wallpaper(WallpaperRequest::AtLogin(true))),
    ] {
        assert!(rig.state().triggered.contains(&action), "{action:?}");
    }
}
