// Stage 3, down the multigrid. Measures the divergence of each cell, and restricts it to every
// coarser level at once, by summing.

#import common/sampling
#import solver/params
#import solver/openings
#import solver/project/levels

@group(0) @binding(2) var velocity: texture_2d<f32>;
@group(0) @binding(3) var openings: texture_2d<u32>;
@group(0) @binding(4) var finest_out: texture_storage_2d<r32float, write>;
@group(0) @binding(5) var stack_out: texture_storage_2d<r32float, write>;

// A thread takes two cells by two, so a workgroup takes one cell of level 5.
const TILE = 16u;
var<workgroup> sums: array<f32, TILE * TILE>;

fn divergence(cell: vec2i) -> f32 {
    let last = vec2i(params.cells) - 1;
    let own = textureLoad(velocity, cell, 0);
    var right = texel(velocity, cell + vec2i(1, 0)).x;
    if cell.x == last.x {
        right = select(0.0, params.outflow, has(textureLoad(openings, cell, 0).x, FLUID));
    }
    let bottom = select(texel(velocity, cell + vec2i(0, 1)).y, 0.0, cell.y == last.y);
    return right - own.x + bottom - own.y;
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    var sum = 0.0;
    if all(vec2f(2u * id.xy) < params.cells) {
        for (var child = 0; child < 4; child++) {
            let cell = 2 * vec2i(id.xy) + vec2i(child & 1, child >> 1u);
            let outflow = divergence(cell);
            textureStore(finest_out, cell, vec4f(outflow));
            sum += outflow;
        }
    }
    textureStore(stack_out, id.xy, vec4f(sum));
    sums[index] = sum;

    let stack_height = textureDimensions(stack_out).y;
    for (var level = 2u; level <= 5u; level++) {
        workgroupBarrier();
        let half = 1u << (level - 2u);
        if all((local.xy & vec2u(2u * half - 1u)) == vec2u(0u)) {
            sum += sums[index + half] + sums[index + half * TILE] + sums[index + half * (TILE + 1u)];
            sums[index] = sum;
            let cell = vec2i(id.xy >> vec2u(level - 1u));
            textureStore(stack_out, level_origin(level, stack_height) + cell, vec4f(sum));
        }
    }
}
