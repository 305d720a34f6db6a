// Stage 3, up the multigrid. Prolongates the coarser level's pressure onto this one, and relaxes
// the Poisson equation with up to four weighted Jacobi sweeps, all in workgroup memory.
//
// A thread holds a quad of cells in a vec4, in reading order: one cell of the coarser level.

#import common/sampling
#import solver/openings
#import solver/project/levels

@group(0) @binding(1) var<uniform> level: Level;
@group(0) @binding(2) var divergence: texture_2d<f32>;
@group(0) @binding(3) var openings: texture_2d<u32>;
@group(0) @binding(4) var coarser: texture_2d<f32>;
@group(0) @binding(5) var pressure_out: texture_storage_2d<r32float, write>;

// In quads. Each sweep invalidates one more cell of a tile's halo, so tiles overlap by that much.
const TILE = 16;
const HALO = 2;
// A ping-pong pair, so that a sweep needs one barrier.
var<workgroup> quads: array<array<f32, 4>, 2 * TILE * TILE>;

fn openness(quad: vec4u, face: u32) -> vec4f {
    return select(vec4f(0.0), vec4f(1.0), (quad & vec4u(face)) != vec4u(0u));
}

fn openings_at(cell: vec2i) -> u32 {
    let inside = all(cell >= vec2i(0)) && all(cell < level.size);
    return select(0u, textureLoad(openings, clamp(cell, vec2i(0), level.size - 1), 0).x, inside);
}

// Prolongation: linear interpolation that reads nothing across a closed face.
fn prolongate(quad: vec2i, open: vec4u) -> vec4f {
    let own = texel(coarser, quad).x;
    let rise = vec4f(
        texel(coarser, quad - vec2i(1, 0)).x,
        texel(coarser, quad - vec2i(0, 1)).x,
        texel(coarser, quad + vec2i(1, 0)).x,
        texel(coarser, quad + vec2i(0, 1)).x,
    ) - own;
    let sides = (open.xxww | open.zyyz) & vec4u(OPEN_LEFT, OPEN_TOP, OPEN_RIGHT, OPEN_BOTTOM);
    let slope = select(vec4f(0.0), 0.25 * rise, sides != vec4u(0u));
    return own + slope.xzxz + slope.yyww;
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let local = vec2i(thread.xy);
    let quad = vec2i(tile.xy) * (TILE - 2 * HALO) + local - HALO;
    let cells = array(2 * quad, 2 * quad + vec2i(1, 0), 2 * quad + vec2i(0, 1), 2 * quad + 1);

    let origin = level_origin(level.index, textureDimensions(divergence).y);
    let outflow = vec4f(
        texel(divergence, origin + cells[0]).x,
        texel(divergence, origin + cells[1]).x,
        texel(divergence, origin + cells[2]).x,
        texel(divergence, origin + cells[3]).x,
    );
    let open = vec4u(openings_at(cells[0]), openings_at(cells[1]), openings_at(cells[2]), openings_at(cells[3]));
    var pressure = prolongate(quad, open);

    let before = max(local - 1, vec2i(0));
    let after = min(local + 1, vec2i(TILE - 1));
    for (var sweep = 0u; sweep < 4u; sweep++) {
        let copy = i32(sweep & 1u) * TILE * TILE;
        let row = copy + local.y * TILE;
        quads[row + local.x] = array(pressure.x, pressure.y, pressure.z, pressure.w);
        workgroupBarrier();

        let lefts = vec4f(quads[row + before.x][1], pressure.x, quads[row + before.x][3], pressure.z);
        let rights = vec4f(pressure.y, quads[row + after.x][0], pressure.w, quads[row + after.x][2]);
        let above = copy + before.y * TILE + local.x;
        let below = copy + after.y * TILE + local.x;
        let tops = vec4f(quads[above][2], quads[above][3], pressure.xy);
        let bottoms = vec4f(pressure.zw, quads[below][0], quads[below][1]);

        let left = openness(open, OPEN_LEFT);
        let right = openness(open, OPEN_RIGHT);
        let top = openness(open, OPEN_TOP);
        let bottom = openness(open, OPEN_BOTTOM);
        let faces = left + right + top + bottom;
        let residual = left * (lefts - pressure) + right * (rights - pressure)
            + top * (tops - pressure) + bottom * (bottoms - pressure) - outflow;
        pressure += level.weights[sweep] * residual * saturate(faces) / max(faces, vec4f(1.0));
    }

    if any(local < vec2i(HALO)) || any(local >= vec2i(TILE - HALO)) {
        return;
    }
    for (var child = 0; child < 4; child++) {
        let cell = 2 * quad + vec2i(child & 1, child >> 1u);
        if all(cell < level.size) {
            textureStore(pressure_out, cell, vec4f(pressure[child]));
        }
    }
}
