// Draws what is left of a stamp, in its own colours. Its texels are the target's pixels.

#import stamps/stamp

@group(0) @binding(1) var picture: texture_2d<f32>;

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let at = to_stamp(in, in.uv);
    return bilinear(picture, at) * remaining(in, at).y;
}
