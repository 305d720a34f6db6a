use egui::{Key, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{By, NodeT, Queryable};

use super::*;
use crate::app::session::{Film, ReplayPhase};
use crate::app::storage::State;
use crate::input::Tool;
use crate::settings::{Group, Mode, Settings};

struct Shown {
    controls: Controls,
    status: Status,
    triggered: Vec<Action>,
}

type Rig = Harness<'static, Shown>;

const PAGES: [&str; 5] = ["Fluid", "Colour", "Look", "Play", "System"];

fn rig(size: Vec2, scale: f32) -> Rig {
    let status = Status {
        settings: Settings::default(),
        drops: 1234,
        first_run: false,
        drawing: false,
        paused: false,
        can_undo: true,
        tool: Tool::Paint,
        recorded: None,
        replay: None,
        unsaved: 0,
        own_values: <_>::default(),
        can_undo_reset: false,
        film: Film::None,
    };
    let show = |ui: &mut egui::Ui, shown: &mut Shown| {
        for action in shown.controls.show(ui.ctx(), &shown.status, None) {
            shown.controls.perform(&action);
            match action {
                Action::SetSettings(settings) | Action::ResetSettings(settings) => {
                    shown.status.settings = *settings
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
    rig.get_all_by_role_and_label(Role::Button, name).last().unwrap().click();
    rig.run();
}

fn shows(rig: &Rig, text: &str) -> bool {
    rig.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn every_key_has_a_button() {
    let mut rig = laptop();
    // Press every button that the bar and each popup show.
    for popup in [None, Some(Popup::More), Some(Popup::Help)] {
        let open = |rig: &mut Rig| {
            rig.state_mut().controls.popup = popup;
            rig.state_mut().controls.note_mouse_move();
            rig.run();
        };
        open(&mut rig);
        let buttons = rig.get_all_by_role(Role::Button);
        for name in Vec::from_iter(buttons.map(|button| button.accesskit_node().label().unwrap())) {
            open(&mut rig);
            press(&mut rig, &name);
        }
    }
    for (key, action) in keys::bindings() {
        assert!(rig.state().triggered.contains(action), "{key:?} has no button");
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
        let (name, rect) = (control.accesskit_node().label().unwrap(), control.rect());
        assert!(!name.is_empty() && rect.size().min_elem() >= 44.0, "{name}: {rect}");
        assert!(rect.left() >= 0.0 && rect.right() <= size.x, "{name}: {rect} in {size}");
    }
}

#[test]
fn every_control_is_usable_in_any_window_from_320_by_240() {
    let sizes = [(320.0, 240.0), (320.0, 380.0), (360.0, 640.0), (900.0, 240.0), (1920.0, 1080.0)];
    for (size, scale) in sizes.map(Vec2::from).into_iter().zip([4.5, 1.0, 1.0, 1.0, 2.0]) {
        let mut rig = rig(size, scale);
        assert_usable(&rig, size);
        for opener in ["More", "Settings"].into_iter().chain(PAGES) {
            if opener == "Settings" {
                rig.state_mut().controls.perform(&Action::Back);
                rig.run();
            }
            press(&mut rig, opener);
            assert_usable(&rig, size);
        }
        rig.state_mut().controls.toggle(Popup::Help);
        rig.run();
        assert_usable(&rig, size);
        assert!(rig.get_by_label("Flow, bloom, swirl, zen").rect().height() < 25.0, "one line");
        press(&mut rig, "Close");

        let status = &mut rig.state_mut().status;
        (status.unsaved, status.recorded, status.replay) = (2, Some(61), Some(ReplayPhase::Ended));
        (status.paused, status.tool, status.film) = (true, Tool::Erase, Film::Offered);
        for popup in [None, Some(Popup::Settings), Some(Popup::More), Some(Popup::Help)] {
            rig.state_mut().controls.popup = popup;
            rig.run();
            assert_usable(&rig, size);
        }
    }
}

#[test]
fn the_last_control_of_the_smallest_panel_and_tray_can_be_scrolled_to_and_pressed() {
    let mut rig = rig(SMALLEST_WINDOW, 1.0);
    for [opener, last] in [["More", "Quit"], ["Settings", "Restore flow"]] {
        press(&mut rig, opener);
        rig.get_by_role_and_label(Role::Button, last).scroll_to_me();
        rig.run();
        rig.state_mut().status.settings.modes[0].curl = 1.0;
        press(&mut rig, last);
    }
    assert!(rig.state().triggered.contains(&Action::Window(WindowAction::Quit)));
    assert_eq!(rig.state().status.settings, Settings::default());
}

#[test]
fn the_panel_offers_the_values_that_were_set_aside() {
    let mut rig = laptop();
    let state: State =
        toml::from_str(include_str!("../../../tests/fixtures/state-v2.toml")).unwrap();
    rig.state_mut().status.own_values = state.own;
    for name in ["Settings", "Colour", "own 1", "#f6f1e7", "Play", "radial", "System", "45"] {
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
    for opener in ["More", "Keys", "Settings"].into_iter().chain(PAGES) {
        press(&mut rig, opener);
    }
    assert_eq!(loaded(&rig), 0);
    // The harness panics on a character that no font has.
    let path = "图片/写真です/사진/صور/चित्र/liquide-001.png";
    rig.state_mut().controls.show_notice(Notice::saved(path.as_ref()));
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
fn the_panel_explains_every_setting() {
    let mut rig = laptop();
    press(&mut rig, "Settings");
    let groups = [Group::EachMode, Group::Colour, Group::Look, Group::Play, Group::System];
    for (page, group) in PAGES.into_iter().zip(groups) {
        press(&mut rig, page);
        assert!(group.settings().all(|setting| shows(&rig, setting.help)), "{page}");
    }
}

#[test]
fn a_modes_number_can_be_changed_by_pointer_or_keyboard_and_restored() {
    let mut rig = laptop();
    let curl = |rig: &Rig| rig.state().status.settings.physics().curl;
    press(&mut rig, "Settings");
    rig.get_by_role_and_label(Role::Slider, "Curl").click();
    rig.run();
    let clicked = curl(&rig);
    assert_ne!(clicked, Mode::Flow.default_physics().curl);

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
    for key in [Key::ArrowRight, Key::Tab, Key::Enter] {
        rig.key_press(key);
        rig.run();
    }
    assert_eq!(rig.state().triggered, [Action::SetMode(Mode::Bloom)]);
}

#[test]
fn a_stroke_takes_the_hint_and_the_bar_away_and_the_handle_brings_the_bar_back() {
    let mut rig = laptop();
    rig.state_mut().status.first_run = true;
    rig.run();
    assert!(shows(&rig, "Drag anywhere"));
    let zen = rig.get_by_label("zen").rect().center();
    assert!(rig.state().controls.covers(zen));

    for drawing in [true, false] {
        let status = &mut rig.state_mut().status;
        (status.first_run, status.drawing) = (false, drawing);
        rig.run();
    }
    assert!(!shows(&rig, "Drag anywhere") && !shows(&rig, "zen"));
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
