// Joins a close halo and the wide skirt into the glow, as display values.

#import common/colour
#import common/sampling
#import render/view

@group(0) @binding(2) var near: texture_2d<f32>;
@group(0) @binding(3) var skirt: texture_2d<f32>;
@group(0) @binding(4) var glow_out: texture_storage_2d<rgba8unorm, write>;

const HALO = 0.45;
const SKIRT = 0.55;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(glow_out));
    if any(vec2f(id.xy) >= size) {
        return;
    }
    let uv = (vec2f(id.xy) + 0.5) / size;
    // Nine bilinear taps make the binomial filter 1 4 6 4 1, each way.
    var halo = vec3f(0.0);
    for (var y = -1.0; y <= 1.0; y += 1.0) {
        for (var x = -1.0; x <= 1.0; x += 1.0) {
            let weight = (6.0 - abs(x)) * (6.0 - abs(y)) / 256.0;
            halo += weight * look_up(near, uv + 1.2 * vec2f(x, y) / size).rgb;
        }
    }
    let wide = look_around(skirt, uv, 0.4 / vec2f(textureDimensions(skirt))).rgb;
    textureStore(glow_out, id.xy, vec4f(to_display(view.glow * (HALO * halo + SKIRT * wide)), 0.0));
}
