// A stamp is a crisp picture over the fluid. It dissolves along a ragged front, from left to right.

#import common/quad
#import common/sampling

struct StampQuad {
    // The stamp's corners, in uv on the canvas.
    @location(0) low: vec2f,
    @location(1) high: vec2f,
    // How far it has dissolved, from 0 to 1: before this step, and now.
    @location(2) progress: vec2f,
    // The width for a height of 1.
    @location(3) aspect: f32,
    // How far past its corners to draw, in uv.
    @location(4) margin: f32,
    @location(5) opacity: f32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) corners: vec4f,
    @location(2) @interpolate(flat, either) progress_and_aspect: vec3f,
    @location(3) @interpolate(flat, either) opacity: f32,
}

// The share of the whole progress that the sweep takes, and that any one place takes to go.
const SWEEP = 0.55;
const SOFTNESS = 0.5;

@vertex
fn cover_stamp(stamp: StampQuad, @builtin(vertex_index) index: u32) -> Fragment {
    let uv = mix(stamp.low - stamp.margin, stamp.high + stamp.margin, quad_corner(index));
    return Fragment(to_clip_space(uv), uv, vec4f(stamp.low, stamp.high), vec3f(stamp.progress, stamp.aspect),
        stamp.opacity);
}

// From uv on the canvas to uv in the stamp.
fn to_stamp(in: Fragment, uv: vec2f) -> vec2f {
    return (uv - in.corners.xy) / (in.corners.zw - in.corners.xy);
}

// A smooth field from 0 to 1, made of waves that warp each other.
fn raggedness(place: vec2f) -> f32 {
    let warped = 9.0 * place + 1.3 * sin(7.3 * place.yx + vec2f(0.0, 2.0));
    let fine = 2.9 * warped + sin(2.3 * warped.yx);
    return 0.5 + 0.35 * sin(warped.x) * sin(warped.y) + 0.15 * sin(fine.x) * sin(fine.y);
}

// The share of the stamp that is left at `at`, before this step and now.
fn remaining(in: Fragment, at: vec2f) -> vec2f {
    let turn = mix(raggedness(at * vec2f(in.progress_and_aspect.z, 1.0)), at.x, SWEEP) * (1.0 - SOFTNESS);
    return in.opacity * (1.0 - smoothstep(vec2f(turn), vec2f(turn + SOFTNESS), in.progress_and_aspect.xy));
}

// The mean over one pixel of the target, which may span many texels. Call it in uniform control flow.
fn filtered(picture: texture_2d<f32>, at: vec2f) -> vec4f {
    let reach = fwidth(at) / 3.0;
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let place = at + reach * (vec2f(vec2i(tap % 3, tap / 3)) - 1.0);
        sum += bilinear(picture, place) * f32(all(place == saturate(place)));
    }
    return sum / 9.0;
}
