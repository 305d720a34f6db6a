// Copies a field onto a grid of any size.

#import common/sampling

@group(0) @binding(1) var field: texture_2d<f32>;
@group(0) @binding(2) var field_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(field_out);
    if any(id.xy >= size) {
        return;
    }
    if all(size == textureDimensions(field)) {
        textureStore(field_out, id.xy, textureLoad(field, id.xy, 0));
    } else {
        textureStore(field_out, id.xy, bilinear(field, (vec2f(id.xy) + 0.5) / vec2f(size)));
    }
}
