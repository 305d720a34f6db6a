//! Checks on the shaders that need no GPU.

use std::path::{Path, PathBuf};

use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::Shader;
use super::shader::resolve_imports;

fn parse(name: &str, text: &str) -> (naga::Module, ModuleInfo) {
    let source = resolve_imports(text);
    let module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&source, name)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&source, name)));
    (module, info)
}

/// The size of a WGSL struct, and each member's name and offset.
pub(crate) fn wgsl_layout(shader: Shader, name: &str) -> (usize, Vec<(String, usize)>) {
    let (module, _) = parse(shader.name, shader.text);
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("not a struct") };
    let members =
        members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize));
    (*span as usize, members.collect())
}

/// Asserts that a Rust struct has the size, field names and offsets of its namesake in a shader.
/// Leave out a last field that only pads it.
macro_rules! assert_layout {
    ($shader:expr, $name:ident { $($field:ident),+ $(,)? }) => {
        assert_eq!(
            $crate::gpu::validation::wgsl_layout($shader, stringify!($name)),
            (
                size_of::<$name>(),
                vec![$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field))),+],
            ),
        )
    };
}
pub(crate) use assert_layout;

/// Like [`assert_layout`], and that the vertex attributes have those offsets too.
macro_rules! assert_instance {
    ($shader:expr, $name:ident { $($field:ident),+ $(,)? }) => {
        $crate::gpu::validation::assert_layout!($shader, $name { $($field),+ });
        let attributes = <$name as $crate::gpu::Instance>::ATTRIBUTES.iter();
        assert!(attributes.map(|attribute| attribute.offset as usize).eq([$(std::mem::offset_of!($name, $field)),+]));
    };
}
pub(crate) use assert_instance;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn translate(name: &str, module: &naga::Module, info: &ModuleInfo) {
    spv::write_vec(module, info, &spv::Options::default(), None).expect(name);
    let metal = msl::Options { lang_version: (2, 0), ..Default::default() };
    msl::write_string(module, info, &metal, &msl::PipelineOptions::default()).expect(name);
    hlsl::Writer::new(
        &mut String::new(),
        &hlsl::Options::default(),
        &hlsl::PipelineOptions::default(),
    )
    .write(module, info, None)
    .expect(name);
    for entry in &module.entry_points {
        let stage = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        glsl::Writer::new(
            &mut String::new(),
            module,
            info,
            &glsl::Options::default(),
            &stage,
            naga::proc::BoundsCheckPolicies::default(),
        )
        .and_then(|mut writer| writer.write())
        .expect(name);
    }
}

#[test]
fn every_shader_is_valid_and_translates_to_spirv_msl_hlsl_and_glsl() {
    let mut programs = 0;
    for path in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")) {
        let name = path.to_str().unwrap();
        let (module, info) = parse(name, &std::fs::read_to_string(&path).unwrap());
        if module.entry_points.is_empty() {
            continue;
        }
        programs += 1;
        for switched_on in [0.0, 1.0] {
            let switches = module
                .overrides
                .iter()
                .map(|(_, switch)| (switch.name.clone().unwrap(), switched_on));
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, None, &switches.collect())
                    .expect(name);
            translate(name, &module, &info);
        }
    }
    assert!(programs >= 5, "there is at least a program for each stage");
}
