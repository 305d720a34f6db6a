// Copies a finished picture of premultiplied display values to a target that wants other values.

#import common/colour
#import common/sampling
#import common/screen

// The target will apply the sRGB curve, so it is undone here.
override SRGB: bool = false;
override STRAIGHT_ALPHA: bool = false;
// The target has more than eight bits a channel.
override HIGH_BIT_DEPTH: bool = false;

@group(0) @binding(1) var picture: texture_2d<f32>;

fn srgb_to_linear(value: vec3f) -> vec3f {
    return select(pow((value + 0.055) / 1.055, vec3f(2.4)), value / 12.92, value < vec3f(0.04045));
}

// A clear pixel takes the colour of those nearby. Video codecs and scalers blend colour without
// regard to alpha, and black there would become a dark fringe. So does a nearly clear one, whose colour
// may be mostly rounding.
fn straight_colour(own: vec4f, at: vec2i) -> vec3f {
    var sum = own;
    if own.a < 0.02 {
        for (var tap = 0; tap < 25; tap++) {
            let offset = vec2i(tap % 5, tap / 5) - 2;
            sum += saturate(texel(picture, at + offset * abs(offset)));
        }
    }
    let colour = saturate(sum.rgb / max(sum.a, 1e-6));
    // A pixel that shows keeps its own brightness.
    return colour * select(brightest(own.rgb) / (own.a * brightest(colour) + 1e-9), 1.0, own.a < 1e-3);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.uv * vec2f(textureDimensions(picture)));
    var colour = saturate(textureLoad(picture, at, 0));
    if STRAIGHT_ALPHA {
        let alpha = colour.a + select(dither(pixel.position.xy), 0.0, HIGH_BIT_DEPTH);
        colour = vec4f(straight_colour(colour, at), alpha);
    }
    return vec4f(select(colour.rgb, srgb_to_linear(colour.rgb), SRGB), colour.a);
}
