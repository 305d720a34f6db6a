// Stage 4, second half. Carries the dye along the current, fades it and adds this step's ink.
// Dye is premultiplied light, with its density in alpha.

#import common/colour
#import solver/staggered
#import flame/torch

// Cubic interpolation, which keeps edges that bilinear would blur.
override SHARP: bool = false;
// A photo's wet paint is only carried.
override PAINT: bool = false;
override FLAME: bool = false;

@group(0) @binding(2) var dye: texture_2d<f32>;
@group(0) @binding(3) var current: texture_2d<f32>;
@group(0) @binding(4) var ink: texture_2d<f32>;
@group(0) @binding(5) var dye_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(6) var shine_out: texture_storage_2d<rgba8unorm, write>;

// A thread takes a block of texels, smaller than a velocity cell, and reads the coarse fields
// only at its corners. Its mean seeds the glow, which so never reads the whole dye.
const BLOCK = 4;

fn catmull_rom(t: f32) -> vec4f {
    let rest = 1.0 - t;
    return 0.5 * vec4f(-t * rest * rest, 2.0 + t * t * (3.0 * t - 5.0),
        2.0 + rest * rest * (3.0 * rest - 5.0), -t * t * rest);
}

fn row_at(first: vec2i) -> mat4x4f {
    return mat4x4f(texel(dye, first), texel(dye, first + vec2i(1, 0)),
        texel(dye, first + vec2i(2, 0)), texel(dye, first + vec2i(3, 0)));
}

// Limited to the four nearest texels, so it can never overshoot.
fn look_up_sharply(uv: vec2f) -> vec4f {
    let at = uv * vec2f(textureDimensions(dye)) - 0.5;
    let first = vec2i(floor(at)) - 1;
    let upper = row_at(first + vec2i(0, 1));
    let lower = row_at(first + vec2i(0, 2));
    let across = catmull_rom(fract(at.x));
    let column = mat4x4f(row_at(first) * across, upper * across, lower * across,
        row_at(first + vec2i(0, 3)) * across);
    let least = min(min(upper[1], upper[2]), min(lower[1], lower[2]));
    let most = max(max(upper[1], upper[2]), max(lower[1], lower[2]));
    return clamp(column * catmull_rom(fract(at.y)), least, most);
}

fn carried_from(uv: vec2f) -> vec4f {
    // The wind blows in clean.
    let inside = step(0.0, uv.x);
    if SHARP {
        return look_up_sharply(uv) * inside;
    }
    return look_up(dye, uv) * inside;
}

// What a place gives to the glow, and its density, each squeezed under 1.
fn shine(mean: vec4f) -> vec4f {
    let peak = brightest(mean.rgb);
    return vec4f(mean.rgb * peak / ((peak + 0.8) * (peak + 2.5)), mean.a / (mean.a + 1.0));
}

// Where the dye at `uv` was a step ago, and the heat there.
fn origin_of(uv: vec2f) -> vec3f {
    let flow = current_at(current, uv * params.cells);
    return vec3f(uv - flow.xy * params.seconds * params.cells_per_side / params.cells, flow.z);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(textureDimensions(dye));
    let first = vec2i(id.xy) * BLOCK;
    if any(first >= size) {
        return;
    }
    // Left, top, right, bottom.
    let box = vec4f(vec2f(first), vec2f(first + BLOCK)) / vec2f(size).xyxy;
    let origins = array(origin_of(box.xy), origin_of(box.zy), origin_of(box.xw), origin_of(box.zw));
    let inks = array(look_up(ink, box.xy), look_up(ink, box.zy), look_up(ink, box.xw), look_up(ink, box.zw));

    var sum = vec4f(0.0);
    for (var y = 0; y < BLOCK; y++) {
        let down = (f32(y) + 0.5) / BLOCK;
        let origin_left = mix(origins[0], origins[2], down);
        let origin_right = mix(origins[1], origins[3], down);
        let ink_left = mix(inks[0], inks[2], down);
        let ink_right = mix(inks[1], inks[3], down);
        for (var x = 0; x < BLOCK; x++) {
            let across = (f32(x) + 0.5) / BLOCK;
            let origin = mix(origin_left, origin_right, across);
            var value = carried_from(origin.xy);
            if FLAME {
                value = burnt(value, origin.z, params.seconds);
            }
            if !PAINT {
                let fresh = mix(ink_left, ink_right, across);
                value = value * params.dye_kept * (1.0 - fresh.a) + vec4f(fresh.rgb, fresh.a * DENSEST);
            }
            let at = first + vec2i(x, y);
            textureStore(dye_out, at, round_fairly(value, at));
            sum += value;
        }
    }
    if !PAINT {
        textureStore(shine_out, id.xy, shine(sum / (BLOCK * BLOCK)));
    }
}
