// Converts dye between light and pigments. Its colours stay the same.

#import common/pigment

override TO_PIGMENTS: bool = false;

@group(0) @binding(1) var dye: texture_2d<f32>;
@group(0) @binding(2) var dye_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(dye_out)) {
        return;
    }
    let value = textureLoad(dye, id.xy, 0);
    textureStore(dye_out, id.xy, select(dye_as_light(value), dye_as_pigment(value), TO_PIGMENTS));
}
