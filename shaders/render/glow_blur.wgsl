// Downsamples the bright pass, and blurs it into the glow's wide skirt.

#import common/sampling

@group(0) @binding(1) var near: texture_2d<f32>;
@group(0) @binding(2) var skirt_out: texture_storage_2d<rgba16float, write>;

// In texels of the skirt. A workgroup writes a tile, and downsamples all that its blur reaches.
const REACH = 4;
const TILE = 8;
const SPAN = TILE + 2 * REACH;
var<workgroup> downsampled: array<vec3f, SPAN * SPAN>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let size = vec2f(textureDimensions(skirt_out));
    let local = vec2i(thread.xy);
    for (var quarter = 0; quarter < 4; quarter++) {
        let offset = TILE * vec2i(quarter & 1, quarter >> 1u);
        let at = clamp(vec2f(vec2i(id.xy) + offset - REACH), vec2f(0.0), size - 1.0);
        let slot = local + offset;
        downsampled[slot.y * SPAN + slot.x] = box_filter(near, (at + 0.5) / size, 0.25 / size).rgb;
    }
    workgroupBarrier();

    if any(vec2f(id.xy) >= size) {
        return;
    }
    var sum = vec4f(0.0);
    for (var y = -REACH; y <= REACH; y++) {
        for (var x = -REACH; x <= REACH; x++) {
            // Falls off like scattered light, more slowly than a Gaussian, and to nothing at the rim.
            let weight = max(exp(-0.9 * length(vec2f(f32(x), f32(y)))) - exp(-0.9 * (REACH + 0.5)), 0.0);
            let slot = local + REACH + vec2i(x, y);
            sum += weight * vec4f(downsampled[slot.y * SPAN + slot.x], 1.0);
        }
    }
    textureStore(skirt_out, id.xy, sum / sum.a);
}
