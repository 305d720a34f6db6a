// Blurs the coarsest level into the glow's wide skirt.

#import common/sampling

@group(0) @binding(1) var far: texture_2d<f32>;
@group(0) @binding(2) var skirt_out: texture_storage_2d<rgba16float, write>;

// In texels.
const REACH = 4;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(skirt_out)) {
        return;
    }
    var sum = vec4f(0.0);
    for (var y = -REACH; y <= REACH; y++) {
        for (var x = -REACH; x <= REACH; x++) {
            // Falls off like scattered light, more slowly than a Gaussian, and to nothing at the rim.
            let weight = max(exp(-0.9 * length(vec2f(f32(x), f32(y)))) - exp(-0.9 * (REACH + 0.5)), 0.0);
            sum += weight * vec4f(texel(far, vec2i(id.xy) + vec2i(x, y)).rgb, 1.0);
        }
    }
    textureStore(skirt_out, id.xy, sum / sum.a);
}
