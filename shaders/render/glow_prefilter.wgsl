// The bloom's bright pass: the light that each place gives to the glow, and its density.

#import common/colour
#import common/sampling
#import render/view

@group(0) @binding(2) var mean_dye: texture_2d<f32>;
@group(0) @binding(3) var map: texture_2d<f32>;
@group(0) @binding(4) var near_out: texture_storage_2d<rgba16float, write>;

// A soft threshold. Both results are under 1.
fn bright_pass(uv: vec2f) -> vec4f {
    let source = uv + bilinear_nodes(map, uv).xy;
    let dye = bilinear(mean_dye, source) * view.fade * step(0.0, source.x);
    let peak = brightest(dye.rgb);
    let density = MAX_DENSITY * dye.a;
    let knees = peak + mix(vec2f(0.8, 2.5), vec2f(0.2, 1.3), vividness());
    return vec4f(dye.rgb * peak / (knees.x * knees.y), density / (density + 1.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(near_out));
    if any(vec2f(id.xy) >= size) {
        return;
    }
    let low = (vec2f(id.xy) + 0.25) / size;
    let high = (vec2f(id.xy) + 0.75) / size;
    let sum = bright_pass(low) + bright_pass(vec2f(high.x, low.y)) + bright_pass(vec2f(low.x, high.y)) + bright_pass(high);
    textureStore(near_out, id.xy, 0.25 * sum);
}
