//! Tests of loops and of large films, on a GPU.

use std::time::Duration;

use super::*;

/// The largest mean step between two frames of a loop, and the step over its seam, in levels.
fn steps(rest: &str) -> (f32, f32) {
    // Long steps, to be quick.
    let text = format!("version = 2\nsize = [96, 96]\nduration = 2\nsteps = [[99, 0.05]]\n{rest}");
    let (gpu, cancel) = (crate::gpu::test_gpu(), AtomicBool::new(false));
    let options = Options { fps: FrameRate::whole(20), looping: true, ..Options::new([96, 96]) };
    let format = FrameFormat { size: options.size, high_bit_depth: false, transparent: false };
    let (mut frames, mut progress) = (Vec::new(), |_| {});
    let mut frame_loop =
        FrameLoop::new(&gpu, Scene::from_text(&text), &options, format, &mut progress, &cancel)
            .unwrap();
    frame_loop.warm_up().unwrap();
    frame_loop
        .run(false, |frame| {
            frames.push(frame);
            Ok(())
        })
        .unwrap();
    let step = |a: &Vec<u8>, b: &Vec<u8>| {
        a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
    };
    let near_seam = [step(&frames[0], &frames[1]), step(&frames[38], &frames[39])];
    (near_seam[0].max(near_seam[1]), step(&frames[39], &frames[0]))
}

#[test]
fn the_step_over_the_seam_is_like_its_neighbours() {
    let common = "[settings]\nquality = 'light'\ndye_dissipation = 3\n";
    for scene in [
        "ambient = true\nsparks = 3",
        "flame = 'orange'\nwind = 0.2",
        "rise = 1\n[[event]]\nat = 1.5\naction = 'burst'\n[[event]]\nat = 1\ntext = 'O'",
    ] {
        let (ordinary, seam) = steps(&format!("{common}{scene}"));
        assert!(ordinary > 0.2 && seam < 1.15 * ordinary, "{scene}: {seam} beside {ordinary}");
    }
}

#[test]
fn a_light_take_of_buoyant_dye_is_filmed_with_the_same_motion_and_a_texel_for_each_pixel() {
    let take = "version = 2\nsize = [900, 600]\nduration = 0.5\nsteps = [[10, 0.05]]\n\
                settings = { quality = 'light', rise = 2 }\nevent = [{ at = 0, action = 'burst' }]";
    let [played, filmed] = [([900, 600], false), ([1152, 648], true)].map(|(size, keeps_shape)| {
        let options = Options { keeps_shape, ..Options::new(size) };
        let mut camera =
            Camera::for_film(&crate::gpu::test_gpu(), Scene::from_text(take), &options, false)
                .unwrap();
        camera.advance_to(Duration::from_secs(1));
        (
            camera.engines.engine.read_velocity().unwrap().cells,
            camera.engines.engine.read_dye().unwrap().rows,
        )
    });
    assert!(played.0 == filmed.0);
    assert_eq!([played.1, filmed.1], [512, 768]);
}
