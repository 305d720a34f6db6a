// Stage 2, first half. Measures vorticity on a lattice of its own, the same at every quality, and
// turns it into the confinement force round each vortex. Measured cell by cell, it would amplify
// grid noise and fray the dye.

#import solver/staggered

@group(0) @binding(2) var velocity: texture_2d<f32>;
@group(0) @binding(3) var force_out: texture_storage_2d<rgba16float, write>;

// A workgroup measures a tile, and writes all but its rim.
const TILE = 16;
var<workgroup> magnitudes: array<f32, TILE * TILE>;

// Vorticity well under this gets no force, or the whole canvas would never stop moving.
const THRESHOLD = 4.0;
// The force fades out over this many nodes at the canvas's edges. A jet along an edge neither
// diffuses nor curls up, so the force would drive it round the canvas for ever.
const EDGE_MARGIN = 3.0;

// Circulation round a square, over its area: radians a second, times two.
fn vorticity_at(at: vec2f, reach: f32) -> f32 {
    var circulation = 0.0;
    for (var side = -0.5; side < 1.0; side += 1.0) {
        circulation += velocity_y(velocity, at + reach * vec2f(1.0, side))
            - velocity_y(velocity, at + reach * vec2f(-1.0, side))
            - velocity_x(velocity, at + reach * vec2f(side, 1.0))
            + velocity_x(velocity, at + reach * vec2f(side, -1.0));
    }
    return circulation * params.cells_per_side / (4.0 * reach);
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    let size = vec2i(textureDimensions(force_out));
    let node = vec2i(tile.xy) * (TILE - 2) + vec2i(local.xy) - 1;
    let spacing = params.cells / vec2f(size);
    let vorticity = vorticity_at((vec2f(node) + 0.5) * spacing, spacing.y);
    magnitudes[index] = abs(vorticity);
    workgroupBarrier();

    if any(local.xy == vec2u(0u)) || any(local.xy == vec2u(TILE - 1)) || any(node >= size) {
        return;
    }
    let gradient = vec2f(magnitudes[index + 1u] - magnitudes[index - 1u], magnitudes[index + TILE] - magnitudes[index - TILE]);
    // The softening keeps the force from flipping at a vortex's centre.
    let inwards = gradient / (length(gradient) + 0.05 * abs(vorticity) + 1e-3);
    let strength = vorticity * vorticity * vorticity / (vorticity * vorticity + THRESHOLD * THRESHOLD);
    let from_edges = min(node, size - 1 - node);
    let inside = saturate(f32(min(from_edges.x, from_edges.y)) / EDGE_MARGIN);
    textureStore(force_out, node, vec4f(vec2f(inwards.y, -inwards.x) * strength * inside, 0.0, 0.0));
}
