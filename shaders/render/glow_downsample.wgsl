// Downsamples the bright pass to a coarser level.

#import common/sampling

@group(0) @binding(1) var finer: texture_2d<f32>;
@group(0) @binding(2) var coarser_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(coarser_out));
    if any(vec2f(id.xy) >= size) {
        return;
    }
    textureStore(coarser_out, id.xy, box_filter(finer, (vec2f(id.xy) + 0.5) / size, 0.25 / size));
}
