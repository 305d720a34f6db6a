// Adds god rays to the glow. Light from the middle of the canvas takes the colour of the dye that
// it crosses, streams on outwards, and is shaded by whatever dye comes next.

#import common/colour
#import common/sampling
#import render/view

@group(0) @binding(2) var near: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;
@group(0) @binding(4) var glow_out: texture_storage_2d<rgba16float, write>;

const SUN = vec2f(0.5, 0.5);
// In short sides. Every pixel on a ray samples the same places, so thin dye casts no ripples.
const STRIDE = 0.016;

// Brighter and dimmer beams round the sun. Whole frequencies leave no seam.
fn beams(angle: f32) -> f32 {
    let ripple = sin(17.0 * angle) + 0.8 * sin(29.0 * angle + 1.0) + 0.6 * sin(53.0 * angle + 4.0);
    return 0.25 + 1.3 * smoothstep(-1.4, 2.0, ripple);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(glow_out));
    if any(vec2f(id.xy) >= size) {
        return;
    }
    let uv = (vec2f(id.xy) + 0.5) / size;
    let outwards = (uv - SUN) * size / min(size.x, size.y);
    let reach = length(outwards);
    var shaft = vec3f(0.0);
    for (var gone = 0.0; gone < reach; gone += STRIDE) {
        let stride = min(reach - gone, STRIDE);
        let crossed = bilinear(near, mix(SUN, uv, gone / reach));
        let hue = crossed.rgb / (brightest(crossed.rgb) + 0.02);
        shaft = shaft / (1.0 + stride * (3.0 + 5.0 * crossed.a)) + hue * crossed.a * stride;
    }
    let rays = 2.0 * view.sunrays * shaft * beams(atan2(outwards.y, outwards.x + 1e-6));
    let glowing = bilinear(glow, uv);
    let shining = to_display(shift_dim_hues(rays, 1.6 * sqrt(brightest(rays))));
    textureStore(glow_out, id.xy, vec4f(saturate(sqrt(glowing.rgb * glowing.rgb + shining * shining)), glowing.a));
}
