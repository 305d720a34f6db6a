use image::imageops;

use super::scenes::{TILE, difference, shrunk};
use super::*;
use crate::gpu::test_gpu;

#[test]
fn the_golden_references_are_current_and_a_wrong_picture_fails() {
    let (gpu, mut scenes) = (test_gpu(), scenes::all());
    let pictures: Vec<_> = scenes.iter().map(|scene| scene.play(&gpu).unwrap()).collect();
    let mut references = scenes::references();
    if std::env::var_os("LIQUIDE_RENEW_GOLDEN").is_some() {
        references = RgbaImage::new(TILE[0], TILE[1] * scenes.len() as u32);
        for (index, picture) in (0..).zip(&pictures) {
            imageops::replace(&mut references, &shrunk(picture), 0, index * i64::from(TILE[1]));
        }
        references.save(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/check.png")).unwrap();
    }

    // Most of the tolerance must be left for other hardware.
    for (index, (scene, picture)) in scenes.iter().zip(&pictures).enumerate() {
        let difference = difference(picture, &references, index);
        assert!(
            difference < MOST_DIFFERENCE / 2.0,
            "{}: {difference}: scripts/renew-golden",
            scene.name
        );
    }

    // A stage, brush or material that did nothing would give the plain scene's picture.
    let plain = &pictures[scenes.iter().position(|scene| scene.name == "soft brush").unwrap()];
    for (index, scene) in scenes.iter().enumerate() {
        let difference = difference(plain, &references, index);
        assert!(
            pictures[index] == *plain || difference > MOST_DIFFERENCE,
            "{}: {difference}",
            scene.name
        );
    }
    // Only the soft brush and the default material are meant to.
    assert!(pictures.iter().filter(|picture| *picture == plain).count() <= 2);

    // And a stage that works differently is seen too.
    scenes[0].changes += " dye_dissipation=3";
    assert!(difference(&scenes[0].play(&gpu).unwrap(), &references, 0) > MOST_DIFFERENCE);
}

#[test]
fn a_source_compresses_and_a_vortex_does_not() {
    let field = |velocity: fn(f32, f32) -> [f32; 2]| {
        let cells = (0..64).map(|cell| velocity((cell % 8) as f32, (cell / 8) as f32)).collect();
        compression(&Grid { columns: 8, rows: 8, cells })
    };
    assert_eq!(field(|x, y| [-y, x]), 0.0);
    assert_eq!(field(|x, y| [0.5 * x - y, x + 0.5 * y]), 0.5);
}

#[test]
fn it_passes_only_with_an_adapter_that_was_tried_and_no_failure() {
    let adapter = |skipped: Option<&str>, failure: Option<&str>| AdapterReport {
        name: "GPU".into(),
        driver: String::new(),
        skipped: skipped.map(Into::into),
        failures: failure.into_iter().map(Into::into).collect(),
        figures: None,
    };
    assert!(Report::of(vec![adapter(None, None), adapter(Some("too old"), None)]).passed);
    assert!(!Report::of(vec![adapter(Some("too old"), None)]).passed);
    let failed = Report::of(vec![adapter(None, None), adapter(None, Some("glow"))]);
    assert!(!failed.passed && failed.to_string().contains("FAILED       glow"));
}

#[test]
fn a_report_holds_no_path() {
    let home = dirs::home_dir().unwrap().join("a.hlsl");
    let message = format!(r"{} and C:\Users\Ann Lee\b(3,1) in solver/regrid", home.display());
    assert_eq!(without_paths(&message), "<path> and <path> <path> in solver/regrid");
}
