//! `liquide presets` and `--preset`.

use crate::support::{Home, assert_fails, succeed};

#[test]
fn presets_are_listed_and_a_name_a_file_and_a_setting_give_the_same_picture() {
    let home = Home::new();
    let names = succeed(&mut home.liquide("presets"));
    let spec = "default classic storm stardust smoke ink marble draw mandala calm";
    assert!(
        names.lines().count() >= 12
            && spec.split(' ').all(|name| names.lines().any(|line| line == name))
    );

    home.write("shared.toml", include_str!("../../assets/presets/storm.toml"));
    let [plain, named, file, set] =
        ["", "--preset Storm", "--preset shared.toml", "--set preset=storm"].map(|flags| {
            succeed(&mut home.liquide(&format!("render scene.toml --out a.png {flags}")));
            home.picture("a.png")
        });
    assert!(named != plain && named == file && named == set);
    assert_fails(
        &mut home.liquide("render --preset strom --out b.png"),
        2,
        "did you mean \"storm\"?",
    );
    assert_fails(
        &mut home.liquide("render --preset none.toml --out b.png"),
        1,
        "cannot read none.toml",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_preset_in_the_users_folder_is_listed_and_can_be_named() {
    let home = Home::new();
    std::fs::create_dir_all(home.path(".config/liquide/presets")).unwrap();
    home.write(".config/liquide/presets/snow.toml", "about = 'White'\nbackground = 'white'");
    let listed = home.json("presets --json");
    assert_eq!(listed[0]["built_in"], true);
    let expected = serde_json::json!({ "name": "snow", "about": "White", "built_in": false });
    assert_eq!(listed.as_array().unwrap().last(), Some(&expected));
    succeed(&mut home.liquide("render scene.toml --preset snow --out a.png"));
    assert_eq!(home.picture("a.png")[(0, 0)].0, [255; 4]);
}
