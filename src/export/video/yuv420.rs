//! Converts frames to what video encoders take: planar 4:2:0, in BT.709 at limited range.

use yuv::{
    YuvChromaSubsampling, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix,
};

use crate::export::Options;

/// 4:2:0, which every player takes, needs even sides.
pub(super) fn even(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.next_multiple_of(2))
}

/// Returns the planes of Y, Cb and Cr, and for a transparent film then alpha. An odd side repeats its
/// last row or column. The `openh264` crate's own conversion is BT.601, which would shift the colours.
pub(super) fn planes(mut frame: Vec<u8>, options: &Options) -> Vec<u8> {
    let [width, height] = even(options.size);
    if width != options.size[0] {
        let rows = frame.chunks(4 * options.size[0] as usize);
        frame = rows.flat_map(|row| [row, &row[row.len() - 4..]]).collect::<Vec<_>>().concat();
    }
    if height != options.size[1] {
        frame.extend_from_within(frame.len() - 4 * width as usize..);
    }
    let mut yuv = YuvPlanarImageMut::alloc(width, height, YuvChromaSubsampling::Yuv420);
    // The default mode is a level off for some colours.
    let (matrix, mode) = (YuvStandardMatrix::Bt709, YuvConversionMode::Professional);
    yuv::rgba_to_yuv420(&mut yuv, &frame, 4 * width, YuvRange::Limited, matrix, mode)
        .expect("the planes have the frame's size");
    let mut planes = [yuv.y_plane.borrow(), yuv.u_plane.borrow(), yuv.v_plane.borrow()].concat();
    if options.transparent {
        planes.extend(frame.iter().skip(3).step_by(4));
    }
    planes
}

#[test]
fn the_primaries_have_the_values_of_bt_709_colour_bars() {
    for (rgb, expected) in [
        ([0, 0, 0], [16, 128, 128]),
        ([255, 255, 255], [235, 128, 128]),
        ([255, 0, 0], [63, 102, 240]),
        ([0, 255, 0], [173, 42, 26]),
        ([0, 0, 255], [32, 240, 118]),
    ] {
        let planes = planes(vec![rgb[0], rgb[1], rgb[2], 255], &Options::new([1, 1]));
        assert_eq!(planes[3..], expected);
    }
}

#[test]
fn odd_sides_repeat_their_last_pixels_and_alpha_is_the_last_plane() {
    let options = Options { transparent: true, ..Options::new([3, 1]) };
    let planes = planes([[0, 0, 0, 1], [0, 0, 0, 2], [255, 255, 255, 3]].concat(), &options);
    assert_eq!(planes[..8], [16, 16, 235, 235, 16, 16, 235, 235]);
    assert_eq!(planes[12..], [1, 2, 3, 3, 1, 2, 3, 3]);
}
