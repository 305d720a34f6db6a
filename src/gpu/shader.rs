//! Shaders, embedded from shaders/. A line `#import path` brings in a shared file.

#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// The path under shaders/, with no extension.
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! shader {
    ($name:literal) => {
        $crate::gpu::Shader {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl")),
        }
    };
}
pub(crate) use shader;

const IMPORTABLE: &[Shader] = &[
    shader!("common/colour"),
    shader!("common/cubic"),
    shader!("common/pigment"),
    shader!("common/quad"),
    shader!("common/sampling"),
    shader!("common/screen"),
    shader!("flame/metaballs"),
    shader!("flame/torch"),
    shader!("materials/level"),
    shader!("materials/studio"),
    shader!("materials/surface"),
    shader!("render/layers"),
    shader!("render/tiles"),
    shader!("render/view"),
    shader!("solver/advect_dye/drops"),
    shader!("solver/advect_dye/fresh_ink"),
    shader!("solver/advect_dye/ink_quad"),
    shader!("solver/low_viscosity"),
    shader!("solver/openings"),
    shader!("solver/params"),
    shader!("solver/project/levels"),
    shader!("solver/segment"),
    shader!("solver/staggered"),
    shader!("solver/walls"),
    shader!("sparks/spark"),
    shader!("stamps/stamp"),
];

/// Plain WGSL. Imports go after the text, each once, so that errors keep their line numbers.
pub fn resolve_imports(text: &str) -> String {
    let mut imported = Vec::new();
    let mut waiting = vec![text];
    let mut source = String::new();
    while let Some(text) = waiting.pop() {
        for name in text.lines().filter_map(|line| line.strip_prefix("#import ")) {
            if !imported.contains(&name) {
                imported.push(name);
                let file = IMPORTABLE.iter().find(|file| file.name == name);
                waiting.push(file.expect("every import is listed in IMPORTABLE").text);
            }
        }
        source += &text.replace("#import ", "// ");
    }
    source
}
