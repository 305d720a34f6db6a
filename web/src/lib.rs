//! liquide's engine on a canvas, through WebGPU. Only the files in element/ call it.

#![cfg(target_arch = "wasm32")]

mod attributes;
mod fluid;
mod graphics;

use liquide::Settings;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn error(message: &str);
}

/// A panic would otherwise show only as "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
}

/// Every setting's key.
#[wasm_bindgen]
pub fn keys() -> Vec<String> {
    Settings::keys().map(String::from).collect()
}

/// Each preset's name, followed by a line about it.
#[wasm_bindgen]
pub fn presets() -> Vec<String> {
    Settings::presets().flatten().map(String::from).collect()
}
