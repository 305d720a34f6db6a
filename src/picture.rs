//! Pictures that people bring: photos to melt, and backgrounds.

/// An upright sRGB picture with straight alpha.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) pixels: image::RgbaImage,
}
