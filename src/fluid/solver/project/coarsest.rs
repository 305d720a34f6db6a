//! The exact solve of the coarsest level: the inverse of its matrix.

use super::openings::{FACES, Openings};

/// Pressure in a closed region is known only up to a constant. This, on the diagonal, picks one.
const REGULARISATION: f64 = 1e-4;

/// The inverse of the negated Laplacian, row by row.
pub(crate) fn inverse(openings: &Openings) -> Vec<f32> {
    let count = openings.cells.len();
    // Each row is the matrix's, then the identity's.
    let mut rows = vec![vec![0.0; 2 * count]; count];
    for (own, row) in rows.iter_mut().enumerate() {
        row[own] = REGULARISATION;
        row[count + own] = 1.0;
        for (_, way) in FACES.iter().filter(|(bit, _)| openings.cells[own] & bit != 0) {
            row[own] += 1.0;
            row[own.wrapping_add_signed((way.y * openings.size.x + way.x) as isize)] = -1.0;
        }
    }
    // The matrix is positive definite, so no pivot needs choosing, and banded, so most rows
    // have nothing to clear.
    for pivot in 0..count {
        eliminate(&mut rows, pivot, pivot + 1..count);
    }
    for pivot in (0..count).rev() {
        eliminate(&mut rows, pivot, 0..pivot);
    }
    let scaled = |own: usize| {
        let row = &rows[own];
        row[count..].iter().map(move |value| (value / row[own]) as f32)
    };
    (0..count).flat_map(scaled).collect()
}

/// Clears the pivot's column in some other rows.
fn eliminate(rows: &mut [Vec<f64>], pivot: usize, others: std::ops::Range<usize>) {
    let source = std::mem::take(&mut rows[pivot]);
    for row in rows[others].iter_mut().filter(|row| row[pivot] != 0.0) {
        let factor = row[pivot] / source[pivot];
        for (value, source) in row.iter_mut().zip(&source).skip(pivot) {
            *value -= factor * source;
        }
        row[pivot] = 0.0;
    }
    rows[pivot] = source;
}
