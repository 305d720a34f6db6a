// Halves the heights, for the next level of their pyramid.

#import common/sampling
#import common/screen

@group(0) @binding(1) var heights: texture_2d<f32>;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return box_filter(heights, pixel.uv, 0.85 / vec2f(textureDimensions(heights)));
}
