// Stage 2, first half. Measures the spin on a lattice of its own, the same at every quality,
// and turns it into a push round each whirl. At a single cell the measure would feed grid
// noise and fray the dye; over several it rolls clean spirals.

#import solver/staggered

@group(0) @binding(2) var velocity: texture_2d<f32>;
@group(0) @binding(3) var swirl_out: texture_storage_2d<rgba16float, write>;

// A workgroup measures a tile, and writes all but its rim.
const TILE = 16;
var<workgroup> spins: array<f32, TILE * TILE>;

// A spin well under this is left to die. Fed too, it would keep the whole canvas simmering.
const FEEBLE = 4.0;

// Circulation round a square, over its area: radians a second, times two.
fn spin_at(at: vec2f, reach: f32) -> f32 {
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
    let size = vec2i(textureDimensions(swirl_out));
    let node = vec2i(tile.xy) * (TILE - 2) + vec2i(local.xy) - 1;
    let spacing = params.cells / vec2f(size);
    let spin = spin_at((vec2f(node) + 0.5) * spacing, spacing.y);
    spins[index] = abs(spin);
    workgroupBarrier();

    if any(local.xy == vec2u(0u)) || any(local.xy == vec2u(TILE - 1)) || any(node >= size) {
        return;
    }
    let uphill = vec2f(spins[index + 1u] - spins[index - 1u], spins[index + TILE] - spins[index - TILE]);
    // The softening keeps the push from flipping at a whirl's very centre.
    let inwards = uphill / (length(uphill) + 0.05 * abs(spin) + 1e-3);
    let strength = spin * spin * spin / (spin * spin + FEEBLE * FEEBLE);
    textureStore(swirl_out, node, vec4f(vec2f(inwards.y, -inwards.x) * strength, 0.0, 0.0));
}
