use super::*;
use crate::settings::Background;

const PALETTE: &str = r##"["#ff5500", "#2266ff"]"##;
const OTHER_PALETTE: &str = r##"["#123456"]"##;

fn home_with(settings: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("settings.toml"), settings).unwrap();
    home
}

/// The values that `key` goes through in one full cycle of `action`.
fn cycle(run: &mut Run, action: Action, key: &str) -> Vec<String> {
    let mut values = Vec::new();
    while !values.contains(&run.setting(key)) {
        values.push(run.setting(key));
        run.perform(action.clone());
    }
    values
}

fn own_palettes(home: &Path) -> Vec<String> {
    let mut palettes = cycle(&mut Run::at(home), Action::NextPalette, "palette");
    palettes.retain(|palette| palette.starts_with('['));
    palettes.sort();
    palettes
}

#[test]
fn a_typed_palette_and_arm_count_stay_in_their_cycles_across_restarts() {
    let home = home_with(&format!("palette = {PALETTE}\nsymmetry = 5"));
    let mut run = Run::at(home.path());
    run.perform(Action::NextPalette);
    run.perform(Action::NextSymmetry);
    run.quit();

    let mut run = Run::at(home.path());
    assert_eq!(cycle(&mut run, Action::NextSymmetry, "symmetry"), ["off", "mirror", "quad", "5"]);
    let palettes = cycle(&mut run, Action::NextPalette, "palette");
    assert_eq!([&palettes[0], palettes.last().unwrap()], ["nebula", PALETTE]);
}

#[test]
fn a_background_and_a_frame_limit_stay_on_offer_across_restarts() {
    let home = home_with("background = \"sea.png\"\nmax_fps = 45");
    let mut run = Run::at(home.path());
    for [key, value] in [["background", "#123456"], ["background", "#000"], ["max_fps", "60"]] {
        run.edit(key, value);
    }
    run.quit();

    let Status { own_values, settings, .. } = Run::at(home.path()).session.status();
    let [image, colour] = &own_values.backgrounds(&settings)[..] else { panic!("{own_values:?}") };
    assert_eq!(*image, Background::Image(home.path().join("sea.png")));
    assert_eq!(colour.to_string(), "#123456");
    assert_eq!(own_values.frame_limits(&settings), [0, 30, 60, 120, 45]);
}

#[test]
fn mixing_a_palette_keeps_only_the_result() {
    let home = home_with(&format!("palette = {PALETTE}"));
    let mut run = Run::at(home.path());
    cycle(&mut run, Action::NextPalette, "palette");
    ["#ff5500 #111111", "#ff5500", "#222222", OTHER_PALETTE]
        .into_iter()
        .for_each(|mix| run.edit("palette", mix));
    run.perform(Action::NextPalette);
    run.quit();
    assert_eq!(own_palettes(home.path()), [OTHER_PALETTE]);
}

#[test]
fn a_palette_that_a_flag_hides_or_that_is_typed_while_running_is_kept() {
    let hidden = home_with(&format!("palette = {PALETTE}"));
    let mut run = Run::with_flags(hidden.path(), &[("palette", OTHER_PALETTE)]);
    run.perform(Action::NextPalette);
    run.quit();
    assert_eq!(own_palettes(hidden.path()), [OTHER_PALETTE, PALETTE]);

    let typed = home_with("");
    let mut run = Run::at(typed.path());
    fs::write(typed.path().join("settings.toml"), format!("palette = {PALETTE}")).unwrap();
    run.perform(Action::NextPalette);
    run.quit();
    assert_eq!(own_palettes(typed.path()), [PALETTE]);
}

#[test]
fn a_palette_that_cannot_be_set_aside_stays_in_the_settings_file() {
    let home = home_with(&format!("palette = {PALETTE}"));
    fs::create_dir(home.path().join("state.lock")).unwrap();
    let mut run = Run::at(home.path());
    run.perform(Action::NextPalette);
    run.perform(Action::SetMode(Mode::Zen));
    run.quit();
    let run = Run::at(home.path());
    assert_eq!([run.setting("palette"), run.setting("mode")], [PALETTE, "zen"]);
}

#[test]
fn resets_can_be_undone_after_a_restart() {
    let home = home_with(&format!("palette = {PALETTE}\nglow = 2.5\n[modes.zen]\ncurl = 7"));
    let mut run = Run::at(home.path());
    let typed = run.session.settings().clone();
    run.perform(Action::ResetSettings(run.edited("glow", "1")));
    run.perform(Action::ResetSettings(Box::default()));
    run.quit();

    let mut run = Run::at(home.path());
    assert!(*run.session.settings() == Settings::default() && run.session.status().can_undo_reset);
    run.perform(Action::UndoReset);
    assert!(*run.session.settings() == typed && !run.session.status().can_undo_reset);
}
