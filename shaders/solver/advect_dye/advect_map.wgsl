// Stage 4, the flow map (characteristic mapping). The dye's texture stands still, and these two
// coarse maps record how the fluid has moved since it was last resampled. Both are displacements
// in uv, which half floats hold well.
//
//     xy, backward: from a place on the canvas to its dye in the texture
//     zw, forward:  from a texel of the dye to where it now is on the canvas

#import common/sampling
#import solver/params

@group(0) @binding(2) var map: texture_2d<f32>;
@group(0) @binding(3) var current: texture_2d<f32>;
@group(0) @binding(4) var map_out: texture_storage_2d<rgba16float, write>;

// How far the fluid that is now at `uv` has come in this step.
fn travel(uv: vec2f) -> vec2f {
    return dye_velocity(bilinear_nodes(current, uv)) * params.seconds / params.extent;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let nodes = textureDimensions(map_out);
    if any(id.xy >= nodes) {
        return;
    }
    let uv = vec2f(id.xy) / vec2f(nodes - 1u);
    let back = -travel(uv);
    let backward = back + bilinear_nodes(map, uv + back).xy;

    // The current is known where the fluid arrives, so that place is found by fixed-point iteration.
    let before = texel(map, vec2i(id.xy)).zw;
    let start = uv + before;
    let forward = before + travel(start + travel(start + travel(start)));
    textureStore(map_out, id.xy, vec4f(backward, forward));
}
