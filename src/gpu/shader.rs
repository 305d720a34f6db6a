//! Shaders, embedded from shaders/ by way of build.rs. A line `#import path` brings in a shared file.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shader {
    /// The path under shaders/, with no extension.
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! shader {
    ($name:literal) => {
        $crate::gpu::Shader {
            name: $name,
            text: include_str!(concat!(env!("OUT_DIR"), "/shaders/", $name, ".wgsl")),
        }
    };
}
pub(crate) use shader;

/// Every file that a shader imports. build.rs makes the list.
const IMPORTABLE: &[Shader] = &include!(concat!(env!("OUT_DIR"), "/imported_shaders.rs"));

/// Plain WGSL. Imports go after the text, each once, so that errors keep their line numbers.
pub(crate) fn resolve_imports(text: &str) -> String {
    let mut imported = Vec::new();
    let mut waiting = vec![text];
    let mut source = String::new();
    while let Some(text) = waiting.pop() {
        for name in text.lines().filter_map(|line| line.strip_prefix("#import ")) {
            if !imported.contains(&name) {
                imported.push(name);
                let file = IMPORTABLE.iter().find(|file| file.name == name);
                waiting.push(file.expect("build.rs has listed every import").text);
            }
        }
        source += &text.replace("#import ", "// ");
    }
    source
}
