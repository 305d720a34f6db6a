// Blends into the dye the part of a stamp that dissolves in this step.

#import solver/advect_dye/fresh_ink
#import stamps/stamp

@group(0) @binding(2) var map: texture_2d<f32>;
@group(0) @binding(3) var picture: texture_2d<f32>;

// In all. It is several times that of dye as bright as the stamp, because the current draws it out
// into sheets while it is given.
const DENSITY = 13.0;

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let at = to_stamp(in, in.uv + bilinear_nodes(map, in.uv).zw);
    let stamp = filtered(picture, at);
    let colour = stamp.rgb / max(stamp.a, 1e-3);
    let left = remaining(in, at);
    return fresh_ink(colour * colour, DENSITY * stamp.a * max(left.x - left.y, 0.0));
}
