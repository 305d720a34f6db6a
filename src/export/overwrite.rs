//! Decides which existing files a render may replace or delete.

use std::path::{Path, PathBuf};

use super::{ExportError, Format, Options, Output, fields, writing};

/// Refuses a render of `frames` frames that would destroy one of its `inputs`, or older frames
/// without [`Options::overwrite`]. Returns the older frames to delete once it is published.
///
/// The output's folders must exist already, because `new/../a.png` names no file until `new` does.
pub fn check(
    output: &Output,
    options: &Options,
    frames: u64,
    inputs: &[PathBuf],
) -> Result<Vec<PathBuf>, ExportError> {
    if let Some(folder) = &options.fields {
        spare_inputs(&fields::NAMES.map(|name| folder.join(name)), inputs)?;
    }
    let Format::Frames(pattern) = &output.format else {
        spare_inputs(std::slice::from_ref(&output.path), inputs)?;
        return Ok(Vec::new());
    };
    let folder = output.path.parent().unwrap_or(Path::new(""));
    let existing = pattern.existing(folder, frames).map_err(writing(&output.path))?;
    let lost = [&existing.replaced[..], &existing.stale].concat();
    spare_inputs(&lost, inputs)?;
    if let Some(stray) = existing.stray {
        return Err(ExportError::OutsideSequence(stray));
    }
    match lost.first() {
        Some(first) if !options.overwrite => {
            Err(ExportError::FramesExist { first: first.clone(), count: lost.len() })
        }
        _ => Ok(existing.stale),
    }
}

/// Files are compared by identity, so no spelling of a path and no link can hide an input.
fn spare_inputs(lost: &[PathBuf], inputs: &[PathBuf]) -> Result<(), ExportError> {
    // Comparing lengths first saves opening most files, and opening a named pipe, which would block.
    let length = |path: &Path| Some(path.metadata().ok().filter(|it| it.is_file())?.len());
    let inputs = Vec::from_iter(inputs.iter().filter_map(|input| Some((input, length(input)?))));
    for output in lost {
        let output_length = length(output);
        for &(input, input_length) in &inputs {
            if output_length == Some(input_length)
                && same_file::is_same_file(output, input).map_err(writing(output))?
            {
                return Err(ExportError::IsInput { output: output.clone(), input: input.clone() });
            }
        }
    }
    Ok(())
}
