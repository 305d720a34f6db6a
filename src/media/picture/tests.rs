use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::tiff::TiffEncoder;
use image::codecs::webp::WebPEncoder;
use image::{DynamicImage, GrayImage, ImageEncoder, ImageFormat, Luma, Rgb, RgbImage, Rgba};
use moxcms::ColorProfile;

use super::decode::LONGEST_SIDE;
use super::*;

/// The six patches of the test card, in reading order.
const CARD: [u32; 6] = [0xc82828, 0x28aa46, 0x3250d2, 0xe6be3c, 0xd79678, 0x808080];
const SECRET: &[u8] = b"PRIVATE-MARK";

fn open(bytes: &[u8]) -> Result<Picture, PictureError> {
    let file = tempfile::Builder::new().prefix("-a:b").suffix(".png").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Picture::open(&file)
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)).unwrap()
}

fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The picture in each format whose encoder can store an ICC profile, with `exif` where it fits.
fn tagged(picture: &DynamicImage, icc: &[u8], exif: &[u8]) -> [Vec<u8>; 4] {
    fn write(mut encoder: impl ImageEncoder, picture: &DynamicImage, icc: &[u8], exif: &[u8]) {
        if !icc.is_empty() {
            encoder.set_icc_profile(icc.into()).unwrap();
        }
        _ = encoder.set_exif_metadata(exif.into());
        picture.write_with_encoder(encoder).unwrap();
    }
    let [mut jpeg, mut png, mut webp, mut tiff] = [(); 4].map(|()| Vec::new());
    write(JpegEncoder::new_with_quality(&mut jpeg, 100), picture, icc, exif);
    write(PngEncoder::new(&mut png), picture, icc, exif);
    write(WebPEncoder::new_lossless(&mut webp), picture, icc, exif);
    write(TiffEncoder::new(Cursor::new(&mut tiff)), picture, icc, exif);
    [jpeg, png, webp, tiff]
}

/// Exif data with an orientation, and text after it.
fn exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6], SECRET]
        .concat()
}

#[track_caller]
fn assert_near(pixel: Rgba<u8>, rgb: u32, what: &str) {
    let expected = (rgb << 8 | 0xff).to_be_bytes();
    // In the Adobe RGB card, one level of rounding in the green patch is four levels of sRGB's red.
    assert!(pixel.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 6), "{what}: {pixel:?}");
}

#[track_caller]
fn assert_is_card(picture: &Picture, what: &str) {
    let pixels = picture.pixels();
    let (width, height) = pixels.dimensions();
    for (patch, rgb) in (0..).zip(CARD) {
        let centre = ((patch % 3 * 2 + 1) * width / 6, (patch / 3 * 2 + 1) * height / 4);
        assert_near(pixels[centre], rgb, what);
    }
}

#[track_caller]
fn assert_embeds_cleanly(picture: &Picture) {
    assert!(!picture.file().windows(SECRET.len()).any(|bytes| bytes == SECRET));
    assert!(Picture::embedded(picture.file()).unwrap() == *picture);
    assert!(picture.clone().compressed() == *picture);
}

#[test]
fn every_format_and_depth_gives_the_same_pixels() {
    let grey = DynamicImage::from(RgbImage::from_pixel(8, 8, Rgb([90; 3])));
    for (picture, format) in [
        (grey.to_luma8().into(), ImageFormat::Png),
        (grey.to_luma_alpha16().into(), ImageFormat::Png),
        (grey.to_rgba16().into(), ImageFormat::Png),
        (grey.to_rgb16().into(), ImageFormat::Tiff),
        (grey.clone(), ImageFormat::Bmp),
        (grey.clone(), ImageFormat::Gif),
        (grey.clone(), ImageFormat::Jpeg),
        (grey.clone(), ImageFormat::WebP),
    ] {
        let opened = open(&encoded(&picture, format)).unwrap();
        assert_eq!(*opened.pixels(), grey.to_rgba8(), "{format:?}");
    }
}

#[test]
fn the_card_has_its_colours_in_every_format_and_embeds_without_metadata() {
    for name in
        ["card.png", "card.gif", "card-adobe.jpg", "card-gps.jpg", "card.avif", "card-adobe.avif"]
    {
        let picture = open(&case(name)).unwrap();
        assert_is_card(&picture, name);
        assert_embeds_cleanly(&picture);
    }
}

/// Whether ffmpeg reads these depends on its version. It must never give a wrong picture.
#[test]
fn heif_opens_whole_or_is_refused_with_its_format_and_a_remedy() {
    let opened = |name: &str, format: &str| match open(&case(name)) {
        Ok(picture) => Some(picture),
        Err(error) => {
            assert!(error.to_string().contains(&format!("it is {format} that")), "{error}");
            assert!(error.to_string().ends_with("as JPEG or PNG"), "{error}");
            None
        }
    };
    opened("card.heic", "HEIC").inspect(|card| assert_is_card(card, "HEIC"));
    opened("card-tiled.avif", "AVIF").inspect(|card| assert_is_card(card, "tiled"));
    opened("logo-on-clear.avif", "AVIF")
        .inspect(|logo| assert_eq!(logo.pixels()[(0, 0)].0, [0; 4]));
}

#[test]
fn heif_is_turned_upright_and_converted_from_its_primaries() {
    assert_is_card(&open(&case("card-turned.avif")).unwrap(), "turned and mirrored");
    // The card's first patch, read as Display P3.
    assert_near(open(&case("card-as-p3.avif")).unwrap().pixels()[(8, 8)], 0xda001a, "P3");
}

#[test]
fn a_profile_is_applied_in_every_format_that_carries_one() {
    // sRGB's #c82828 in Display P3.
    let p3 = DynamicImage::from(RgbImage::from_pixel(8, 8, Rgb([184, 56, 49])));
    let icc = ColorProfile::new_display_p3().encode().unwrap();

    let mut gif = encoded(&p3, ImageFormat::Gif);
    let blocks = icc.chunks(255).flat_map(|block| [&[block.len() as u8], block].concat());
    let after_palette = 13 + (3 << ((gif[10] & 7) + 1));
    let extension = b"\x21\xff\x0bICCRGBG1012".iter().copied().chain(blocks).chain([0]);
    gif.splice(after_palette..after_palette, extension);

    let mut header = [0_u32; 31];
    header[..4].copy_from_slice(&[124, 1, 1, 24 << 16 | 1]);
    (header[14], header[28], header[29]) = (u32::from_be_bytes(*b"MBED"), 128, icc.len() as u32);
    let header = header.map(u32::to_le_bytes);
    let bmp =
        [b"BM\0\0\0\0\0\0\0\0\x8a\0\0\0", header.as_flattened(), &[49, 56, 184, 0], &icc].concat();

    for file in tagged(&p3, &icc, &exif(1)).into_iter().chain([gif, bmp]) {
        let format = format!("{:?}", image::guess_format(&file));
        assert_near(open(&file).unwrap().pixels()[(0, 0)], CARD[0], &format);
    }
}

#[test]
fn a_grey_profile_is_applied_and_an_srgb_or_damaged_one_changes_nothing() {
    let grey = GrayImage::from_pixel(8, 8, Luma([55])).into();
    let shown = |icc: &[u8]| open(&tagged(&grey, icc, &exif(1))[1]).unwrap().pixels()[(0, 0)];
    assert_near(
        shown(&ColorProfile::new_gray_with_gamma(1.0).encode().unwrap()),
        0x808080,
        "linear",
    );
    assert_eq!(shown(&ColorProfile::new_srgb().encode().unwrap()).0, [55, 55, 55, 255]);
    assert_eq!(shown(b"not a profile").0, [55, 55, 55, 255]);
}

#[test]
fn a_photo_is_turned_upright_by_its_exif_which_is_not_embedded() {
    let on_its_side = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let p3 = ColorProfile::new_display_p3().encode().unwrap();
    for icc in [&[][..], &p3] {
        for file in &tagged(&on_its_side.clone().into(), icc, &exif(6))[..3] {
            let picture = open(file).unwrap();
            let upright = picture.pixels();
            assert_eq!(upright.dimensions(), (16, 32));
            assert!(upright[(8, 4)][0] > 240 && upright[(8, 28)][0] < 15);
            assert_embeds_cleanly(&picture);
        }
    }
}

#[test]
fn a_jpeg_keeps_its_pixels_and_loses_its_comments_and_trailing_data() {
    let plain = case("card-gps.jpg");
    let (body, end) = plain.split_at(plain.len() - 2);
    let picture = open(&[body, b"\xff\xfe\0\x0e", SECRET, end, SECRET].concat()).unwrap();
    assert_eq!(*picture.pixels(), image::load_from_memory(&plain).unwrap().into_rgba8());
    assert_eq!(image::guess_format(picture.file()).unwrap(), ImageFormat::Jpeg);
    assert_embeds_cleanly(&picture);
}

#[test]
fn a_large_photo_that_is_converted_embeds_as_jpeg() {
    let photo = RgbImage::from_pixel(1024, 1000, Rgb([184, 56, 49]));
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, 95);
    encoder.set_icc_profile(ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    DynamicImage::from(photo).write_with_encoder(encoder).unwrap();
    let picture = open(&file).unwrap();
    assert_near(picture.pixels()[(500, 500)], CARD[0], "converted");
    assert_eq!(image::guess_format(picture.file()).unwrap(), ImageFormat::Jpeg);
    assert_embeds_cleanly(&picture);
}

#[test]
fn a_long_picture_is_shrunk_without_the_colour_under_its_transparent_pixels() {
    let white_lines = RgbaImage::from_fn(2 * LONGEST_SIDE, 2, |x, _| {
        Rgba(if x % 2 == 0 { [255; 4] } else { [0, 90, 0, 0] })
    });
    let picture = open(&encoded(&white_lines.into(), ImageFormat::Png)).unwrap();
    assert_eq!(picture.pixels().dimensions(), (LONGEST_SIDE, 1));
    assert!(picture.pixels().pixels().all(|pixel| pixel.0 == [255, 255, 255, 128]));
    assert_embeds_cleanly(&picture);
    assert_eq!(open(&case("logo-on-clear.png")).unwrap().pixels()[(0, 0)].0, [0; 4]);
}

#[test]
fn broken_and_oversized_files_are_refused_by_cause() {
    let small = RgbImage::new(8, 8).into();
    let png = encoded(&small, ImageFormat::Png);
    assert!(open(&png[..png.len() / 2]).is_err());
    assert!(open(&case("card.avif")[..200]).unwrap_err().to_string().contains("AVIF"));
    for file in [&b"hello"[..], b""] {
        assert!(open(file).unwrap_err().to_string().contains("not a PNG, JPEG"));
    }

    let mut jpeg = encoded(&small, ImageFormat::Jpeg);
    let frame_header = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame_header + 5..frame_header + 9].copy_from_slice(&[0x3e, 0x80, 0x3e, 0x80]);
    assert!(open(&jpeg).unwrap_err().to_string().contains("200 megapixels"));
}
