// Blurs the bright pass into a close halo and a wide skirt, and joins them into the glow. Alpha is
// incandescence: how white the brightest dye there turns, for being dense and fast.
//
// The skirt is made on a grid a quarter as fine. A workgroup makes the part that it needs in its own
// memory, which saves two passes over a tiny texture.

#import common/colour
#import common/cubic
#import render/view

@group(0) @binding(2) var near: texture_2d<f32>;
@group(0) @binding(3) var velocity: texture_2d<f32>;
@group(0) @binding(4) var glow_out: texture_storage_2d<rgba16float, write>;

const HALO = 0.6;
const SKIRT = 0.4;
// The halo's gain where the dye is white hot.
const HOT_HALO = 2.2;

// A workgroup writes 16 texels each way, which are 4 of the coarse grid. The B-spline needs 2 more of
// the skirt on each side, and the skirt's blur needs 4 more of the bright pass.
const TILE = 16;
const SKIRT_TILE = 8;
const REACH = 4;
var<workgroup> coarse: array<vec3f, TILE * TILE>;
var<workgroup> skirt: array<vec3f, SKIRT_TILE * SKIRT_TILE>;

// The skirt at a texel of `coarse`.
fn blurred(at: vec2i) -> vec3f {
    var sum = vec4f(0.0);
    for (var y = -REACH; y <= REACH; y++) {
        for (var x = -REACH; x <= REACH; x++) {
            // Falls off like scattered light, more slowly than a Gaussian, and to nothing at the rim.
            let weight = max(exp(-0.9 * length(vec2f(f32(x), f32(y)))) - exp(-0.9 * (REACH + 0.5)), 0.0);
            sum += weight * vec4f(coarse[(at.y + y) * TILE + at.x + x], 1.0);
        }
    }
    return sum.rgb / sum.a;
}

// A cubic B-spline of the skirt. Bilinear would show its texels.
fn skirt_at(at: vec2f) -> vec3f {
    let across = cubic_weights(fract(at.x), 1.0);
    let row = (i32(at.y) - 1) * SKIRT_TILE + i32(at.x) - 1;
    return mat4x3f(skirt_row(row) * across, skirt_row(row + SKIRT_TILE) * across,
        skirt_row(row + 2 * SKIRT_TILE) * across, skirt_row(row + 3 * SKIRT_TILE) * across) * cubic_weights(fract(at.y), 1.0);
}

fn skirt_row(first: i32) -> mat4x3f {
    return mat4x3f(skirt[first], skirt[first + 1], skirt[first + 2], skirt[first + 3]);
}

// Three bilinear taps make the binomial filter 1 4 6 4 1.
fn binomial_row(uv: vec2f, spacing: f32) -> vec3f {
    let along = vec2f(spacing, 0.0);
    return (0.375 * bilinear(near, uv) + 0.3125 * (bilinear(near, uv - along) + bilinear(near, uv + along))).rgb;
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    let size = vec2f(textureDimensions(glow_out));
    // The centre of this thread's coarse texel, in the glow's texels.
    let middle = 4.0 * (4.0 * vec2f(tile.xy) + vec2f(local.xy) - 5.5);
    coarse[index] = box_filter(near, clamp(middle, vec2f(2.0), size - 2.0) / size, 1.0 / size).rgb;
    workgroupBarrier();
    if index < SKIRT_TILE * SKIRT_TILE {
        skirt[index] = blurred(REACH + vec2i(vec2u(index % SKIRT_TILE, index / SKIRT_TILE)));
    }
    workgroupBarrier();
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
    let wide = skirt_at(1.5 + 0.25 * (vec2f(local.xy) + 0.5));
    // With detail, dim dye glows too, and its skirt would leave no black.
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
