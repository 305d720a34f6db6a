// Stage 3, the bottom of the multigrid. The coarsest level is solved exactly, by one product
// with the inverse of its matrix, which changes only with the walls.

#import solver/project/levels

@group(0) @binding(1) var<uniform> level: Level;
@group(0) @binding(2) var divergence: texture_2d<f32>;
@group(0) @binding(3) var inverse: texture_2d<f32>;
@group(0) @binding(4) var pressure_out: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let size = vec2i(textureDimensions(pressure_out));
    if any(cell >= size) {
        return;
    }
    let origin = level_origin(level.index, textureDimensions(divergence).y);
    let own = cell.y * size.x + cell.x;
    var pressure = 0.0;
    for (var y = 0; y < size.y; y++) {
        for (var x = 0; x < size.x; x++) {
            let influence = textureLoad(inverse, vec2i(own, y * size.x + x), 0).x;
            pressure -= influence * textureLoad(divergence, origin + vec2i(x, y), 0).x;
        }
    }
    textureStore(pressure_out, cell, vec4f(pressure));
}
