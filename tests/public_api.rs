//! Every public item that has been released, used as another program would use it. Add to this
//! file, and change nothing in it: if it stops compiling, so do other people's programs.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::sync::Arc;
use std::time::Duration;

use liquide::{
    Analyser, Button, CanvasDownload, CanvasError, Colour, Engine, Event, Gpu, Input, LONGEST_STEP,
    Look, Monitor, Obstacle, Picture, PictureError, Player, STEP_SECONDS, SettingError, Settings,
    Sound, Target, Tool, TouchPhase,
};

fn is_value<T: Clone + Debug + PartialEq + Send + Sync>() {}
fn is_handle<T: Clone + Debug + Send + Sync>() {}
fn is_error<T: Error + Clone + Send + Sync + 'static>() {}
fn is_copy<T: Copy + Debug>() {}
fn is_exact<T: Eq + Display>() {}
fn is_shareable<T: Send + Sync>() {}

const _: [fn(); 24] = [
    is_value::<Event>,
    is_value::<Tool>,
    is_value::<Look>,
    is_value::<Colour>,
    is_value::<Picture>,
    is_value::<Settings>,
    is_handle::<Gpu>,
    is_error::<PictureError>,
    is_error::<SettingError>,
    is_copy::<Tool>,
    is_copy::<Look>,
    is_copy::<Colour>,
    is_copy::<Target<'static>>,
    is_exact::<Colour>,
    is_exact::<SettingError>,
    is_shareable::<Engine>,
    is_shareable::<Player>,
    is_value::<Sound>,
    is_copy::<Sound>,
    is_value::<Input>,
    is_copy::<Input>,
    is_copy::<Button>,
    is_copy::<TouchPhase>,
    is_copy::<Monitor>,
];
const _: fn(wgpu::Device, wgpu::Queue) -> Gpu = Gpu::new;
const _: fn(&Gpu, [u32; 2], Settings, u64) -> Engine = Engine::new;
const _: fn(&mut Engine, Event) = Engine::apply;
const _: fn(&mut Engine, f32) = Engine::step;
const _: fn(&mut Engine, Target<'_>, Look) = Engine::draw;
const _: fn(&Engine) -> &Settings = Engine::settings;
const _: fn(&mut Settings, &str, &str) -> Result<(), SettingError> = Settings::set;
const _: fn(&mut Engine, Target<'_>, wgpu::TextureFormat, Look) = Engine::draw_as;
const _: fn(&Settings, &str) -> Result<String, SettingError> = Settings::get;
const _: fn(&Gpu, [u32; 2], Settings, u64) -> Player = Player::new;
const _: fn(&mut Player, Input) = Player::input;
const _: fn(&mut Player, Event) = Player::send;
const _: fn(&mut Player, Monitor) = Player::set_monitor;
const _: fn(&mut Player, Duration) -> bool = Player::refresh;
const _: fn(&Player) -> bool = Player::is_running;
const _: fn(&Player) -> &Settings = Player::settings;
const _: [fn(&mut Player) -> bool; 2] = [Player::undo, Player::redo];
const _: [fn(&mut Player, Target<'_>); 2] = [Player::draw, Player::draw_transparent];
const _: [fn(&mut Player); 3] =
    [Player::opening_burst, Player::make_still_picture, Player::stop_clock];
const _: fn(&mut Player) -> Option<CanvasDownload> = Player::save_canvas;
const _: fn(&CanvasDownload) -> Option<Vec<u8>> = CanvasDownload::bytes;
const _: fn(&mut Player, &[u8]) -> Result<(), CanvasError> = Player::load_canvas;
const _: fn(&Player) -> u64 = Player::revision;
const _: fn(&Player) -> [u32; 2] = Player::size;
const _: fn(&SettingError) -> &str = SettingError::key;

#[test]
fn values_are_made_and_refused_as_released() {
    assert_eq!([STEP_SECONDS, LONGEST_STEP], [1.0 / 60.0, 0.1]);
    assert_eq!(Look::default(), Look { ahead: 0.0, transparent: false });
    assert_eq!("#3af".parse(), Ok(Colour([0x33, 0xaa, 0xff])));
    assert_eq!(Colour([1, 2, 3]).to_string(), "#010203");
    assert_eq!(Settings::default().set("glow", "9").unwrap_err().key(), "glow");
    assert!(Picture::open("no such file").unwrap_err().to_string().contains("no such file"));
}

/// What an analyser reports of a second of a loud tone.
fn heard() -> Vec<Sound> {
    let tone: Vec<_> = (0..48_000).map(|sample| (sample as f32 * 0.01).sin()).collect();
    let mut sounds = Vec::new();
    Analyser::new(48_000, 1).feed(&tone, |_seconds: f64, sound| sounds.push(sound));
    sounds
}

#[test]
fn a_tone_is_heard_and_the_settings_are_listed() {
    assert!(heard().iter().any(|sound| sound.bass > 0.0));
    assert!(Settings::keys().all(|key| Settings::default().get(key).is_ok()));
    assert!(Settings::presets().any(|[name, about]| name == "marble" && !about.is_empty()));
}

/// wgpu panics on any error, on a device with the least limits that the engine asks for.
#[test]
fn every_event_and_tool_runs_on_a_borrowed_device() {
    let adapter = pollster::block_on(
        wgpu::Instance::default().request_adapter(&wgpu::RequestAdapterOptions::default()),
    );
    let required_limits = wgpu::Limits::downlevel_defaults();
    let wanted = wgpu::DeviceDescriptor { required_limits, ..wgpu::DeviceDescriptor::default() };
    let (device, queue) = pollster::block_on(adapter.unwrap().request_device(&wanted)).unwrap();
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 32, height: 32, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Bgra8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
    let mut engine = Engine::new(&Gpu::new(device.clone(), queue), [32; 2], Settings::default(), 1);

    let mut settings = Settings::default();
    settings.set("quality", "light").unwrap();
    let poster = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/poster.png");
    let picture = Arc::new(Picture::open(poster).unwrap());
    let (pointer, position, pressure) = (0_u64, [0.5_f32; 2], 1.0_f32);
    let tools = [
        Tool::Paint,
        Tool::Colour(Colour([255, 0, 0])),
        Tool::Hover,
        Tool::Stir,
        Tool::Wall { radius: 0.1 },
        Tool::Erase,
    ];
    let others = [
        Event::Move { pointer, position, pressure },
        Event::Release { pointer },
        Event::Settings(Box::new(settings.clone())),
        Event::Burst,
        Event::Clear,
        Event::Undo,
        Event::Douse,
        Event::Resize([48, 32]),
        Event::Photo(picture.clone()),
        Event::Backdrop(picture.clone()),
        Event::Stamp { picture, position, height: 0.2, hold: 0.0 },
        Event::Splash {
            position: Some(position),
            strength: 1.0,
            colour: Some(Colour([0, 0, 255])),
        },
        Event::Sound(heard()[0]),
        Event::Settle { seconds: 1.0 },
        Event::Obstacles(vec![Obstacle { position, size: [0.2; 2], corner_radius: 0.5 }]),
    ];
    let presses = tools.map(|tool| Event::Press { pointer, position, pressure, tool });
    for event in presses.into_iter().chain(others) {
        engine.apply(event);
        engine.step(STEP_SECONDS);
        engine.draw(Target { view: &view }, Look::default());
    }
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(engine.settings(), &settings);
}

#[test]
fn a_picture_is_made_from_exactly_its_bytes() {
    assert!(Picture::from_rgba([2, 1], vec![255; 8]).is_ok());
    for (size, length) in [([2, 1], 7), ([2, 1], 12), ([0, 0], 0)] {
        let error = Picture::from_rgba(size, vec![255; length]).unwrap_err();
        assert!(error.to_string().contains(&format!("{length} bytes")));
    }
}
