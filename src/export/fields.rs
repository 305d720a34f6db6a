//! Saves the velocity and the dye as NumPy files.

use std::path::Path;
use std::{fs, io};

use crate::engine::Grid;

/// The files of the velocity and of the dye.
pub const NAMES: [&str; 2] = ["velocity.npy", "dye.npy"];
/// Version 1.0 of the format, and a header that pads the preamble to 128 bytes.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const HEADER_BYTES: u16 = 118;

pub fn save<const N: usize>(
    path: &Path,
    Grid { columns, rows, cells }: &Grid<N>,
) -> io::Result<()> {
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns}, {N}), }}");
    let header = format!("{header:<0$}\n", usize::from(HEADER_BYTES) - 1);
    let mut file = [MAGIC, &HEADER_BYTES.to_le_bytes(), header.as_bytes()].concat();
    file.extend(cells.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    fs::write(path, file)
}
