// Stage 3, up the multigrid. Prolongates the coarser level's pressure onto this one, and relaxes
// the Poisson equation with up to four weighted Jacobi sweeps, all in workgroup memory.
//
// A quad is the four cells of one coarser cell, in a vec4 in reading order. A thread holds a block of
// four quads, in the same order, and shares only the block's edges.

#import common/sampling
#import solver/openings
#import solver/project/levels

@group(0) @binding(1) var<uniform> level: Level;
@group(0) @binding(2) var divergence: texture_2d<f32>;
@group(0) @binding(3) var openings: texture_2d<u32>;
@group(0) @binding(4) var coarser: texture_2d<f32>;
@group(0) @binding(5) var pressure_out: texture_storage_2d<r32float, write>;

// In blocks. Each sweep invalidates one more cell of a tile's halo, so four take one block.
const TILE = 10;
const HALO = 1;
const SWEEPS = 4u;

struct Quad {
    pressure: vec4f,
    outflow: vec4f,
    open: vec4u,
}

// The pressure along each side of a block, from its left or top end.
struct Edges {
    left: vec4f,
    top: vec4f,
    right: vec4f,
    bottom: vec4f,
}

// A ping-pong pair, so that a sweep needs one barrier.
var<workgroup> edges: array<Edges, 2 * TILE * TILE>;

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

fn load_quad(quad: vec2i) -> Quad {
    let cells = array(2 * quad, 2 * quad + vec2i(1, 0), 2 * quad + vec2i(0, 1), 2 * quad + 1);
    let origin = level_origin(level.index, textureDimensions(divergence).y);
    let outflow = vec4f(
        texel(divergence, origin + cells[0]).x,
        texel(divergence, origin + cells[1]).x,
        texel(divergence, origin + cells[2]).x,
        texel(divergence, origin + cells[3]).x,
    );
    let open = vec4u(openings_at(cells[0]), openings_at(cells[1]), openings_at(cells[2]), openings_at(cells[3]));
    return Quad(prolongate(quad, open), outflow, open);
}

// One weighted Jacobi sweep. The other arguments are the pressures of the two cells beyond each side.
fn relaxed(quad: Quad, weight: f32, to_left: vec2f, above: vec2f, to_right: vec2f, below: vec2f) -> vec4f {
    let pressure = quad.pressure;
    let lefts = vec4f(to_left.x, pressure.x, to_left.y, pressure.z);
    let rights = vec4f(pressure.y, to_right.x, pressure.w, to_right.y);
    let tops = vec4f(above, pressure.xy);
    let bottoms = vec4f(pressure.zw, below);

    let left = openness(quad.open, OPEN_LEFT);
    let right = openness(quad.open, OPEN_RIGHT);
    let top = openness(quad.open, OPEN_TOP);
    let bottom = openness(quad.open, OPEN_BOTTOM);
    let faces = left + right + top + bottom;
    let residual = left * (lefts - pressure) + right * (rights - pressure)
        + top * (tops - pressure) + bottom * (bottoms - pressure) - quad.outflow;
    return pressure + weight * residual * saturate(faces) / max(faces, vec4f(1.0));
}

fn store_cell(cell: vec2i, pressure: f32) {
    if all(cell < level.size) {
        textureStore(pressure_out, cell, vec4f(pressure));
    }
}

fn store_quad(quad: vec2i, pressure: vec4f) {
    store_cell(2 * quad, pressure.x);
    store_cell(2 * quad + vec2i(1, 0), pressure.y);
    store_cell(2 * quad + vec2i(0, 1), pressure.z);
    store_cell(2 * quad + 1, pressure.w);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let local = vec2i(thread.xy);
    let first = 2 * (vec2i(tile.xy) * (TILE - 2 * HALO) + local - HALO);
    let places = array(first, first + vec2i(1, 0), first + vec2i(0, 1), first + 1);
    var quads = array(load_quad(places[0]), load_quad(places[1]), load_quad(places[2]), load_quad(places[3]));

    let before = max(local - 1, vec2i(0));
    let after = min(local + 1, vec2i(TILE - 1));
    // The loop tests at its end, because llvmpipe runs a `for` loop's body once more, masked.
    var sweep = 0u;
    loop {
        let old = array(quads[0].pressure, quads[1].pressure, quads[2].pressure, quads[3].pressure);
        let copy = i32(sweep & 1u) * TILE * TILE;
        let row = copy + local.y * TILE;
        edges[row + local.x] = Edges(vec4f(old[0].xz, old[2].xz), vec4f(old[0].xy, old[1].xy),
            vec4f(old[1].yw, old[3].yw), vec4f(old[2].zw, old[3].zw));
        workgroupBarrier();

        let to_left = edges[row + before.x].right;
        let above = edges[copy + before.y * TILE + local.x].bottom;
        let to_right = edges[row + after.x].left;
        let below = edges[copy + after.y * TILE + local.x].top;
        let weight = level.weights[sweep];
        quads[0].pressure = relaxed(quads[0], weight, to_left.xy, above.xy, old[1].xz, old[2].xy);
        quads[1].pressure = relaxed(quads[1], weight, old[0].yw, above.zw, to_right.xy, old[3].xy);
        quads[2].pressure = relaxed(quads[2], weight, to_left.zw, old[0].zw, old[3].xz, below.xy);
        quads[3].pressure = relaxed(quads[3], weight, old[2].yw, old[1].zw, to_right.zw, below.zw);
        continuing {
            sweep++;
            break if sweep == SWEEPS;
        }
    }

    if all(local >= vec2i(HALO)) && all(local < vec2i(TILE - HALO)) {
        store_quad(places[0], quads[0].pressure);
        store_quad(places[1], quads[1].pressure);
        store_quad(places[2], quads[2].pressure);
        store_quad(places[3], quads[3].pressure);
    }
}
