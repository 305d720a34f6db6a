// Scales the light quality's picture up to the window.

#import common/sampling
#import common/screen

@group(0) @binding(1) var picture: texture_2d<f32>;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return bilinear(picture, pixel.uv);
}
