// Eddies that are too small for the velocity grid to keep. They move only the dye. As in wavelet
// turbulence (Kim, Thürey, James and Gross, 2008) they take their strength from the resolved flow, so
// still fluid has none.
//
// Each eddy lives in a cell of a lattice, and spins the same way as the flow round it. There are two
// lattices, and each is renewed while the other is at its strongest.

#import common/hash
#import common/quad
#import solver/staggered

// In short sides: the side of a lattice's cell, and how far to each side the flow is measured.
const EDDY_CELL = 0.09;
const FLOW_REACH = 0.03;
// An eddy's radius, in cells, and the share of the cells that have one.
const EDDY_RADIUS = 0.42;
const OCCUPIED = 0.45;
// In radians a second: an eddy's fastest spin, and the flow's shear at which it has half of that.
const FASTEST_SPIN = 46.0;
const HALF_SHEAR = 2.6;

// The flow near a place, in short sides and seconds.
struct LocalFlow {
    velocity: vec2f,
    gradient: mat2x2f,
}

fn local_flow(velocity: texture_2d<f32>, corner: vec2f) -> LocalFlow {
    let reach = vec2f(FLOW_REACH * params.cells_per_side, 0.0);
    let right = velocity_at(velocity, corner + reach);
    let left = velocity_at(velocity, corner - reach);
    let below = velocity_at(velocity, corner + reach.yx);
    let above = velocity_at(velocity, corner - reach.yx);
    return LocalFlow(0.25 * (right + left + below + above), mat2x2f(right - left, below - above) * (0.5 / FLOW_REACH));
}

// The rotation or reflection that takes `place`, from the canvas's middle, into one wedge between two
// of the symmetry's mirrors. Every wedge then has the same eddies.
fn kaleidoscope(place: vec2f) -> mat2x2f {
    if params.mirrors == 0.0 {
        return mat2x2f(1.0, 0.0, 0.0, 1.0);
    }
    let sector = 6.2831853 / params.mirrors;
    let angle = sector * round(atan2(place.x, place.y + 1e-9) / sector);
    let axis = vec2f(sin(angle), cos(angle));
    return transpose(mat2x2f(perpendicular(axis) * sign(dot(place, perpendicular(axis))), axis));
}

// The velocity that one lattice gives at `place`, if its eddies' cores turn at `spin`.
fn lattice_velocity(place: vec2f, flow: LocalFlow, spin: f32, lattice: f32) -> vec2f {
    let lives = params.eddy_clock.x + 0.5 * lattice;
    let generation = 2.0 * (floor(lives) % params.eddy_clock.y) + lattice;
    // The lattice drifts with the flow, in a straight line from where it is in the middle of its life.
    let drift_seconds = (fract(lives) - 0.5) * params.eddy_life;
    let origin = place - flow.velocity * drift_seconds;
    let jacobian = mat2x2f(1.0, 0.0, 0.0, 1.0) - flow.gradient * drift_seconds;

    let fold = kaleidoscope(origin);
    let at = fold * origin / EDDY_CELL + generation * vec2f(7.381, 3.617);
    let random = hash(floor(at));
    let centre = mix(vec2f(EDDY_RADIUS), vec2f(1.0 - EDDY_RADIUS), fract(random * vec2f(61.0, 977.0)));
    let offset = (fract(at) - centre) / EDDY_RADIUS;
    let inside = max(1.0 - dot(offset, offset), 0.0) * step(random, OCCUPIED);
    // A lattice that the flow has sheared is too fine for the grid, and is weakened.
    let stretch = 0.5 * (dot(jacobian[0], jacobian[0]) + dot(jacobian[1], jacobian[1]));
    let rate = spin * sin(3.1415927 * fract(lives)) * inside * inside / ((7.0 - 6.0 * inside) * max(stretch, 1.0));

    // The curl of a stream function is divergence-free. The implicit midpoint rule makes the step a
    // true turn, where a straight one would spiral out.
    let outwards = offset * fold * jacobian * (EDDY_RADIUS * EDDY_CELL);
    let half_turn = 0.5 * rate * params.seconds;
    return rate * (perpendicular(outwards) + half_turn * outwards) / (1.0 + half_turn * half_turn);
}

// In short sides a second, at a `corner` that is in cells.
fn eddy_velocity(velocity: texture_2d<f32>, corner: vec2f) -> vec2f {
    let flow = local_flow(velocity, corner);
    let shear_squared = dot(flow.gradient[0], flow.gradient[0]) + dot(flow.gradient[1], flow.gradient[1]);
    let vorticity = flow.gradient[0].y - flow.gradient[1].x;
    let spin = params.turbulence * FASTEST_SPIN * vorticity / (abs(vorticity) + 0.5)
        * shear_squared / (shear_squared + HALF_SHEAR * HALF_SHEAR);
    let place = (corner - 0.5 * params.cells) / params.cells_per_side;
    return lattice_velocity(place, flow, spin, 0.0) + lattice_velocity(place, flow, spin, 1.0);
}
