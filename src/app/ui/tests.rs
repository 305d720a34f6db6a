use egui::{Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{By, NodeT, Queryable};

use super::*;
use crate::settings::{Group, Mode};

struct Shown {
    interface: Interface,
    status: Status,
    /// As text, which can be compared.
    asked: Vec<String>,
}

type Controls = Harness<'static, Shown>;

const PAGES: [&str; 5] = ["Fluid", "Colour", "Look", "Play", "System"];

fn controls(size: Vec2, scale: f32) -> Controls {
    let status = Status {
        settings: Settings::default(),
        drops: 1234,
        first_run: false,
        drawing: false,
        paused: false,
        can_undo: true,
        tool: Tool::Paint,
        recorded: None,
        replaying: false,
        film: Film::None,
        readout: None,
    };
    let show = |ui: &mut egui::Ui, shown: &mut Shown| {
        for action in shown.interface.show(ui.ctx(), &shown.status) {
            match action {
                Action::Change(settings) => shown.status.settings = *settings,
                action => shown.asked.push(format!("{action:?}")),
            }
        }
    };
    let mut controls = Harness::builder()
        .with_size(size)
        .with_pixels_per_point(scale)
        .with_step_dt(0.02)
        .with_max_steps(40)
        .with_context_setup(dress)
        .build_ui_state(show, Shown { interface: Interface::default(), status, asked: Vec::new() });
    controls.run();
    controls
}

fn laptop() -> Controls {
    controls(vec2(1280.0, 800.0), 1.0)
}

fn press(controls: &mut Controls, name: &str) {
    controls.get_all_by_role_and_label(Role::Button, name).last().unwrap().click();
    controls.run();
}

fn shows(controls: &Controls, text: &str) -> bool {
    controls.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn every_key_has_a_button() {
    let mut controls = laptop();
    for name in ["zen", "Flame", "Next palette", "Clear", "Undo the clear"] {
        press(&mut controls, name);
    }
    for name in ["Ambient", "Walls", "Save", "Record", "Pause", "Fullscreen", "Keys", "Quit"] {
        press(&mut controls, "More");
        press(&mut controls, name);
    }
    for name in ["More", "Burst", "Symmetry", "Melt a photo"] {
        press(&mut controls, name);
    }
    assert_eq!(
        controls.state().asked.join(" "),
        "Mode(Zen) NextFlame NextPalette Clear Undo Ambient Walls SavePicture Record Pause \
         Window(Fullscreen) Window(Help) Window(Quit) Burst NextSymmetry ChoosePhoto"
    );
}

#[test]
fn every_control_has_a_name_is_a_finger_wide_and_fits_the_window() {
    for (size, scale) in [(vec2(360.0, 640.0), 1.0), (vec2(1920.0, 1080.0), 2.0)] {
        let mut controls = controls(size, scale);
        for opener in ["More", "Settings"].into_iter().chain(PAGES) {
            press(&mut controls, opener);
            let pressable = [Role::Button, Role::Slider, Role::Switch];
            let by_role = By::new().predicate(move |node| pressable.contains(&node.role()));
            for control in controls.get_all(by_role) {
                let (name, rect) = (control.accesskit_node().label().unwrap(), control.rect());
                assert!(!name.is_empty() && rect.size().min_elem() >= 44.0, "{name}: {rect}");
                assert!(rect.left() >= 0.0 && rect.right() <= size.x, "{name}: {rect}");
            }
        }
    }
}

#[test]
fn the_panel_explains_every_setting() {
    let mut controls = laptop();
    press(&mut controls, "Settings");
    let groups = [Group::EachMode, Group::Colour, Group::Look, Group::Play, Group::System];
    for (page, group) in PAGES.into_iter().zip(groups) {
        press(&mut controls, page);
        assert!(group.settings().all(|setting| shows(&controls, setting.help)), "{page}");
    }
}

#[test]
fn a_modes_number_can_be_changed_by_pointer_or_keyboard_and_restored() {
    let mut controls = laptop();
    let curl = |controls: &Controls| controls.state().status.settings.physics().curl;
    press(&mut controls, "Settings");
    controls.get_by_role_and_label(Role::Slider, "Curl").click();
    controls.run();
    let clicked = curl(&controls);
    assert_ne!(clicked, Mode::Flow.default_physics().curl);

    controls.get_by_role_and_label(Role::Slider, "Curl").focus();
    controls.run();
    controls.key_press(Key::ArrowRight);
    controls.run();
    assert!(curl(&controls) > clicked);

    press(&mut controls, "Restore flow");
    assert_eq!(controls.state().status.settings, Settings::default());
}

#[test]
fn the_keyboard_alone_reaches_the_bar() {
    let mut controls = laptop();
    for key in [Key::ArrowRight, Key::Tab, Key::Enter] {
        controls.key_press(key);
        controls.run();
    }
    assert_eq!(controls.state().asked, ["Mode(Bloom)"]);
}

#[test]
fn a_stroke_takes_the_hint_and_the_bar_away_and_the_handle_brings_the_bar_back() {
    let mut controls = laptop();
    controls.state_mut().status.first_run = true;
    controls.run();
    assert!(shows(&controls, "Drag anywhere"));
    let zen = controls.get_by_label("zen").rect().center();
    assert!(controls.state().interface.covers(zen));

    for drawing in [true, false] {
        let status = &mut controls.state_mut().status;
        (status.first_run, status.drawing) = (false, drawing);
        controls.run();
    }
    assert!(!shows(&controls, "Drag anywhere") && !shows(&controls, "zen"));
    press(&mut controls, "Show the controls");
    assert!(shows(&controls, "1234 Drops"));
}

#[test]
fn left_alone_with_the_panel_open_the_controls_ask_for_no_frame() {
    let mut controls = laptop();
    controls.state_mut().interface.toggle_settings();
    controls.state_mut().interface.announce(Notice::Brief("zen".into()));
    controls.run_steps(300);
    let root = &controls.output().viewport_output[&egui::ViewportId::ROOT];
    assert_eq!(root.repaint_delay, std::time::Duration::MAX);
    assert!(shows(&controls, "Restore flow"));
}
