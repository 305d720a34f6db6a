//! What the engine draws on, and what it draws in place of the picture.

use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use super::*;
use crate::gpu::{Readback, Texture};

#[test]
fn an_srgb_texture_or_view_stores_the_same_picture() {
    let mut harness = Harness::new([64, 64], &[]);
    let (plain, gpu) = (harness.stir().picture(), harness.engine.encoder.gpu.clone());
    let formats = [Rgba8Unorm, Rgba8UnormSrgb];
    for (stored, viewed) in [(0, 1), (1, 1), (1, 0)].map(|(a, b)| (formats[a], formats[b])) {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: stored,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[viewed],
        });
        let view = wgpu::TextureViewDescriptor {
            format: Some(viewed),
            ..wgpu::TextureViewDescriptor::default()
        };
        let view = texture.create_view(&view);
        match stored == viewed {
            true => harness.engine.draw(Target { view: &view }, Look::default()),
            false => harness.engine.draw_as(Target { view: &view }, viewed, Look::default()),
        }
        let pixels = Readback::start(&gpu, &Texture::from_view(view)).wait().unwrap();
        let picture = RgbaImage::from_raw(64, 64, pixels).unwrap();
        assert!(difference(&picture, &plain) < 0.3, "{stored:?} seen as {viewed:?}");
    }
}

#[test]
fn the_debug_view_shows_a_push_its_pressure_and_its_divergence() {
    let mut harness = Harness::new([64, 64], &[]);
    harness.swipe(Tool::Stir, [0.45, 0.5], [0.55, 0.5], 1);
    let mut colours_along_the_push = |field| {
        harness.set("debug_view", field);
        let picture = harness.picture();
        [26, 32, 38].map(|x| i32::from(picture[(x, 32)][0]) - i32::from(picture[(x, 32)][2]))
    };
    // Red less blue. Rightwards is red, and so is a positive value.
    assert!(colours_along_the_push("velocity")[1] > 80);
    let [behind, _, ahead] = colours_along_the_push("pressure");
    assert!(behind < -50 && ahead > 50, "{behind} {ahead}");
    let [behind, _, ahead] = colours_along_the_push("divergence");
    assert!(behind > 50 && ahead < -50, "{behind} {ahead}");
}

#[test]
fn after_precompiling_play_compiles_nothing() {
    let mut harness = Harness::new([64, 64], &[]);
    let gpu = harness.engine.encoder.gpu.clone();
    precompile(&gpu, Rgba8Unorm, harness.engine.settings());
    let compiled = gpu.pipeline_count();
    for (key, value) in [("symmetry", "3"), ("flame", "blue"), ("quality", "full")] {
        harness.set(key, value);
        harness.stir().picture();
        harness.trace(Tool::Wall { radius: 0.0 }, [[0.1; 2]]).stir();
        harness.picture_as(Look { ahead: 0.005, ..Look::default() });
        let cleared = &mut cleared_canvases();
        harness.play(cleared, Event::Clear).play(cleared, Event::Undo).send(Event::Clear);
    }
    assert_eq!(gpu.pipeline_count(), compiled);
}
