// Adds what is left of a stamp to the bloom's bright pass. See render/glow_prefilter.wgsl.

#import common/colour
#import stamps/stamp

@group(0) @binding(1) var picture: texture_2d<f32>;

// What the bright pass gives for dye of the same brightness.
const STRENGTH = 0.3;

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let at = to_stamp(in, in.uv);
    let colour = filtered(picture, at).rgb;
    let light = colour * colour / max(brightest(colour), 1e-3);
    return vec4f(STRENGTH * light * remaining(in, at).y, 0.0);
}
