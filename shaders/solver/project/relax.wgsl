// Stage 3, up the multigrid. The coarsest level is solved exactly, by one product with the inverse of
// its matrix, which changes only with the walls. Each finer level prolongates that pressure, and relaxes it.
//
// Level 0 is the velocity grid, and has a pass of its own. The others are too small to be worth a pass
// each. So a workgroup takes one tile of level 1, and works out in its own memory the window of each
// coarser level that the tile depends on.

#import common/sampling
#import solver/project/jacobi

override FINEST: bool = false;

// For each level, the weight of each sweep.
@group(0) @binding(1) var<uniform> weights: array<vec4f, 6>;
// From level 1 on, each of these two holds all the levels. See divergence.wgsl.
@group(0) @binding(2) var divergence: texture_2d<f32>;
@group(0) @binding(3) var openings: texture_2d<u32>;
// The inverse of the coarsest level's matrix or, for the finest level, the pressure of level 1.
@group(0) @binding(4) var start: texture_2d<f32>;
@group(0) @binding(5) var pressure_out: texture_storage_2d<r32float, write>;

// In cells: the most across the coarsest level's short side, and a tile without its halo.
const COARSEST = 8;
const TILE_CELLS = 4 * (TILE - 2 * HALO);
// A window holds half of a tile, and a margin for the halo and for prolongation.
const WINDOW = 26;
const MARGIN = 6;
var<workgroup> window: array<f32, WINDOW * WINDOW>;

struct Level {
    size: vec2i,
    // Its first texel in the textures, and the first cell of the workgroup's window or tile.
    origin: vec2i,
    corner: vec2i,
}

// The level that is `depth` coarser than this pass's own.
fn level_at(depth: u32, tile: vec2i) -> Level {
    let rows = i32(textureDimensions(divergence).y);
    let size = ((vec2i(textureDimensions(pressure_out)) - 1) >> vec2u(depth)) + 1;
    let corner = ((TILE_CELLS * tile) >> vec2u(depth)) - select(MARGIN, 0, depth == 0u);
    return Level(size, vec2i(0, rows - (rows >> depth)), corner);
}

fn is_inside(cell: vec2i, size: vec2i) -> bool {
    return all(cell >= vec2i(0)) && all(cell < size);
}

fn exact_pressure(level: Level, cell: vec2i) -> f32 {
    let own = cell.y * level.size.x + cell.x;
    var pressure = 0.0;
    for (var y = 0; y < select(0, level.size.y, is_inside(cell, level.size)); y++) {
        for (var x = 0; x < level.size.x; x++) {
            let influence = textureLoad(start, vec2i(own, y * level.size.x + x), 0).x;
            pressure -= influence * textureLoad(divergence, level.origin + vec2i(x, y), 0).x;
        }
    }
    return pressure;
}

fn in_window(at: vec2i) -> f32 {
    return window[clamp(at.y * WINDOW + at.x, 0, WINDOW * WINDOW - 1)];
}

// Prolongation: linear interpolation that reads nothing across a closed face. `at` is in the window.
fn prolongate(at: vec2i, open: vec4u) -> vec4f {
    let own = in_window(at);
    let rise = vec4f(in_window(at - vec2i(1, 0)), in_window(at - vec2i(0, 1)),
        in_window(at + vec2i(1, 0)), in_window(at + vec2i(0, 1))) - own;
    let sides = (open.xxww | open.zyyz) & vec4u(OPEN_LEFT, OPEN_TOP, OPEN_RIGHT, OPEN_BOTTOM);
    let slope = select(vec4f(0.0), 0.25 * rise, sides != vec4u(0u));
    return own + slope.xzxz + slope.yyww;
}

fn openings_at(level: Level, cell: vec2i) -> u32 {
    let stored = textureLoad(openings, level.origin + clamp(cell, vec2i(0), level.size - 1), 0).x;
    return select(0u, stored, is_inside(cell, level.size));
}

// `coarser` is the level that the window holds.
fn load_quad(level: Level, coarser: Level, quad: vec2i) -> Quad {
    let cells = array(2 * quad, 2 * quad + vec2i(1, 0), 2 * quad + vec2i(0, 1), 2 * quad + 1);
    let outflow = vec4f(texel(divergence, level.origin + cells[0]).x, texel(divergence, level.origin + cells[1]).x,
        texel(divergence, level.origin + cells[2]).x, texel(divergence, level.origin + cells[3]).x);
    let open = vec4u(openings_at(level, cells[0]), openings_at(level, cells[1]),
        openings_at(level, cells[2]), openings_at(level, cells[3]));
    return Quad(prolongate(quad - coarser.corner, open), outflow, open);
}

// Gives the thread's block of a level's tile.
fn relax_level(depth: u32, tile: vec2i, local: vec2i) -> array<Quad, 4> {
    let level = level_at(depth, tile);
    let coarser = level_at(depth + 1u, tile);
    let first = level.corner / 2 + 2 * (local - HALO);
    let block = array(load_quad(level, coarser, first), load_quad(level, coarser, first + vec2i(1, 0)),
        load_quad(level, coarser, first + vec2i(0, 1)), load_quad(level, coarser, first + 1));
    return relaxed_block(block, weights[depth + select(1u, 0u, FINEST)], local);
}

// `at` is in the level's tile. The pass's own level goes to the texture, and any other to the window.
fn store_cell(depth: u32, tile: vec2i, at: vec2i, pressure: f32) {
    let cell = TILE_CELLS * tile + at;
    if depth == 0u && is_inside(at, vec2i(TILE_CELLS)) && all(cell < vec2i(textureDimensions(pressure_out))) {
        textureStore(pressure_out, cell, vec4f(pressure));
    }
    if !FINEST && is_inside(at, vec2i(WINDOW)) {
        window[at.y * WINDOW + at.x] = pressure;
    }
}

fn store_quad(depth: u32, tile: vec2i, at: vec2i, pressure: vec4f) {
    store_cell(depth, tile, at, pressure.x);
    store_cell(depth, tile, at + vec2i(1, 0), pressure.y);
    store_cell(depth, tile, at + vec2i(0, 1), pressure.z);
    store_cell(depth, tile, at + 1, pressure.w);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tile = vec2i(group.xy);
    let local = vec2i(thread.xy);
    // It comes from a texture's size, because lavapipe 22.3 leaks a shader whose loops only uniforms bound.
    let size = textureDimensions(pressure_out);
    var depth = select(firstLeadingBit((min(size.x, size.y) - 1u) / COARSEST) + 1u, 1u, FINEST);

    let first = level_at(depth, tile);
    for (var slot = local.y * TILE + local.x; slot < WINDOW * WINDOW; slot += TILE * TILE) {
        let cell = first.corner + vec2i(slot % WINDOW, slot / WINDOW);
        if FINEST {
            window[slot] = texel(start, cell).x;
        } else {
            window[slot] = exact_pressure(first, cell);
        }
    }
    loop {
        workgroupBarrier();
        depth--;
        let quads = relax_level(depth, tile, local);
        let at = 4 * (local - HALO);
        store_quad(depth, tile, at, quads[0].pressure);
        store_quad(depth, tile, at + vec2i(2, 0), quads[1].pressure);
        store_quad(depth, tile, at + vec2i(0, 2), quads[2].pressure);
        store_quad(depth, tile, at + 2, quads[3].pressure);
        continuing {
            break if depth == 0u;
        }
    }
}
