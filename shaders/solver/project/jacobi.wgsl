// Relaxes the Poisson equation on a tile, with up to four weighted Jacobi sweeps in workgroup memory.
//
// A quad is the four cells of one coarser cell, in a vec4 in reading order. A thread holds a block of
// four quads, in the same order, and shares only the block's edges.

#import solver/openings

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

// Every thread of a workgroup must call this. A sweep with a weight of 0 does nothing.
fn relaxed_block(block: array<Quad, 4>, weights: vec4f, local: vec2i) -> array<Quad, 4> {
    var quads = block;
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
        let weight = weights[sweep];
        quads[0].pressure = relaxed(quads[0], weight, to_left.xy, above.xy, old[1].xz, old[2].xy);
        quads[1].pressure = relaxed(quads[1], weight, old[0].yw, above.zw, to_right.xy, old[3].xy);
        quads[2].pressure = relaxed(quads[2], weight, to_left.zw, old[0].zw, old[3].xz, below.xy);
        quads[3].pressure = relaxed(quads[3], weight, old[2].yw, old[1].zw, to_right.zw, below.zw);
        continuing {
            sweep++;
            break if sweep == SWEEPS;
        }
    }
    return quads;
}
