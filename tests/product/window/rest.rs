//! Whatever was done, the window comes to rest.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::*;
use crate::support::SCENE;

impl Toy {
    /// Drags `file` over the window as a file manager does, by XDND, and sends `ending`.
    fn drag_file(&self, file: &Path, ending: &str) {
        let (server, screen) = x11rb::connect(Some(&self.display.name)).unwrap();
        let atom =
            |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (source, root) = (server.generate_id().unwrap(), server.setup().roots[screen].root);
        let class = WindowClass::INPUT_ONLY;
        server
            .create_window(0, source, root, 0, 0, 1, 1, 0, class, 0, &Default::default())
            .unwrap();
        server.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        let target: u32 = self.window.parse().unwrap();
        let send = |name: &str, data: [u32; 5]| {
            let message = ClientMessageEvent::new(32, target, atom(name), data);
            server
                .send_event(false, target, EventMask::NO_EVENT, message)
                .unwrap()
                .check()
                .unwrap();
        };
        send("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]);
        send("XdndPosition", [source, 0, 200 << 16 | 100, 0, atom("XdndActionCopy")]);
        let request = loop {
            if let Event::SelectionRequest(request) = server.wait_for_event().unwrap() {
                break request;
            }
        };
        let list = format!("file://{}\r\n", file.display());
        let (requestor, property) = (request.requestor, request.property);
        server
            .change_property8(
                PropMode::REPLACE,
                requestor,
                property,
                request.target,
                list.as_bytes(),
            )
            .unwrap();
        let reply = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: request.time,
            requestor,
            selection: request.selection,
            target: request.target,
            property,
        };
        server.send_event(false, requestor, EventMask::NO_EVENT, reply).unwrap();
        send(ending, [source, 0, 0, 0, 0]);
        // The window answers a drop, and must still find whom to answer.
        std::thread::sleep(Duration::from_millis(500));
    }

    /// Two seconds outlast the gap between any animation's frames.
    fn wait_for_sleep(&self, after: &str) {
        wait_until(&format!("it rests after {after}"), || self.process.sleeps_for(2));
    }
}

#[test]
fn it_rests_after_a_real_drop_of_each_kind_of_file() {
    let home = Home::new();
    RgbImage::from_pixel(8, 5, [250, 20, 20].into()).save(home.path("photo.png")).unwrap();
    home.write("scene.toml", SCENE);
    home.write("preset.toml", "version = 2\nglow = 2");
    home.write("other.txt", "none of those");
    let toy = Toy::open(&home, "--set idle_after=0.5");
    toy.drag_file(&home.path("photo.png"), "XdndLeave");
    toy.wait_for_sleep("a file that passed over");
    toy.drag_file(&home.path("photo.png"), "XdndDrop");
    toy.wait_to_see("the photo", |screen| dyed(screen, 100..300) > 0.9);
    toy.wait_for_sleep("a photo");
    for name in ["scene.toml", "preset.toml", "other.txt"] {
        toy.drag_file(&home.path(name), "XdndDrop");
        toy.wait_for_sleep(name);
    }
    assert!(home.path(".config/liquide/presets/preset.toml").exists());
}

#[test]
fn it_rests_after_each_kind_of_input_and_with_each_panel_open() {
    let home = Home::new();
    let toy = Toy::open(&home, "--set idle_after=0.5");
    for input in [
        "mousemove 300 100 click 2 click 4 click 5 click 6 click 8",
        "mousedown 3 mousemove 400 150 mouseup 3 key c",
        "keydown shift key x",
        "keyup shift key Tab",
        "key Escape h",
        "key Escape g",
        "key Escape t sleep 0.5 type word",
    ] {
        toy.display.xdotool(input);
        toy.wait_for_sleep(input);
    }
    for button in ["Presets", "Material", "Mode", "Brush", "Colour", "More"] {
        let [x, y] = bar_button(button);
        toy.display.xdotool(&format!(
            "key Escape mousemove {x} 300 sleep 0.3 mousemove {x} {y} sleep 0.5 click 1"
        ));
        toy.wait_to_see(button, |screen| (0..640).any(|x| screen[(x, 315)].0 != [0; 3]));
        toy.wait_for_sleep(button);
    }
}
