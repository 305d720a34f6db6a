// Copies a finished picture of premultiplied display values to a target that wants other values.

#import common/colour
#import common/screen

// The target will apply the sRGB curve, so it is undone here.
override SRGB: bool = false;
override STRAIGHT_ALPHA: bool = false;

@group(0) @binding(1) var picture: texture_2d<f32>;

fn srgb_to_linear(value: vec3f) -> vec3f {
    return select(pow((value + 0.055) / 1.055, vec3f(2.4)), value / 12.92, value < vec3f(0.04045));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    var colour = saturate(textureLoad(picture, vec2i(pixel.position.xy), 0));
    if STRAIGHT_ALPHA {
        colour = vec4f(saturate(colour.rgb / max(colour.a, 1e-6)), colour.a + dither(pixel.position.xy));
    }
    return vec4f(select(colour.rgb, srgb_to_linear(colour.rgb), SRGB), colour.a);
}
