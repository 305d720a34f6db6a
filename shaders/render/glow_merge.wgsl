// Joins a close halo and the wide skirt into the glow, as display values. Alpha is incandescence:
// how white the brightest dye there turns, for being dense and fast.

#import common/colour
#import common/sampling
#import render/view

@group(0) @binding(2) var near: texture_2d<f32>;
@group(0) @binding(3) var skirt: texture_2d<f32>;
@group(0) @binding(4) var velocity: texture_2d<f32>;
@group(0) @binding(5) var glow_out: texture_storage_2d<rgba16float, write>;

const HALO = 0.6;
const SKIRT = 0.4;
// The halo's gain where the dye is white hot.
const HOT_HALO = 2.2;

// A cubic B-spline from four bilinear samples. Bilinear alone would show the skirt's texels.
fn b_spline(field: texture_2d<f32>, uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(field));
    let t = fract(uv * size - 0.5);
    let s = 1.0 - t;
    let outer = vec4f(s * s * s, t * t * t) / 6.0;
    let far_share = (4.0 + s * s * (3.0 * s - 6.0)) / 6.0 + outer.zw;
    let low = uv - (t + outer.xy / (1.0 - far_share)) / size;
    let high = uv + (s + outer.zw / far_share) / size;
    return mix(mix(bilinear(field, low), bilinear(field, vec2f(high.x, low.y)), far_share.x),
        mix(bilinear(field, vec2f(low.x, high.y)), bilinear(field, high), far_share.x), far_share.y);
}

// Three bilinear taps make the binomial filter 1 4 6 4 1.
fn binomial_row(uv: vec2f, spacing: f32) -> vec3f {
    let along = vec2f(spacing, 0.0);
    return (0.375 * bilinear(near, uv) + 0.3125 * (bilinear(near, uv - along) + bilinear(near, uv + along))).rgb;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(glow_out));
    if any(vec2f(id.xy) >= size) {
        return;
    }
    let uv = (vec2f(id.xy) + 0.5) / size;
    let spacing = 1.2 / size;
    let down = vec2f(0.0, spacing.y);
    let halo = 0.375 * binomial_row(uv, spacing.x)
        + 0.3125 * (binomial_row(uv - down, spacing.x) + binomial_row(uv + down, spacing.x));
    let speed = length(box_filter(velocity, uv, 1.0 / size).xy);
    let hot = smoothstep(0.12, 0.42, brightest(halo)) * speed / (speed + 0.35);

    // The square root in `to_display` would make a high setting look only a little brighter.
    let strength = view.glow * (0.75 + 0.25 * view.glow);
    // With detail, dim dye glows too, and its skirt would leave no black.
    let wide = b_spline(skirt, uv).rgb;
    let wide_share = mix(1.0, 0.7 * saturate(11.0 * brightest(wide)), vividness());
    let light = strength * (HALO * (1.0 + HOT_HALO * hot) * halo + SKIRT * wide_share * wide);
    // Light that is too strong for its hue spills into the other channels, as on film.
    let peak = brightest(light);
    let exposed = (light + 0.2 * peak * peak) / (1.0 + 0.5 * peak);
    // With detail the glow counts as dimmer, or orange would show as brown in the dye's valleys.
    let level = mix(1.6, 0.8, vividness()) * sqrt(peak);
    let shifted = shift_dim_hues(exposed, level);
    let strongest = brightest(shifted);
    let glow = saturate(to_display(strongest * deepen(shifted / (strongest + 1e-6), level, 0.0, vividness())));
    let incandescence = saturate(1.5 * hot * sqrt(view.glow));
    textureStore(glow_out, id.xy, vec4f(glow, incandescence));
}
