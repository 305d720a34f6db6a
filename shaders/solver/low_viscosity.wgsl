// Two corrections that remove most of the numerical viscosity of semi-Lagrangian advection: cubic
// sampling, and advection-reflection (Zehnder, Narain and Thomaszewski, 2018).
// Places are in cells. `axis` is the unit normal of a face: (1, 0) or (0, 1).

#import common/cubic
#import solver/staggered

// The deformation in one step at which half of the corrections is left. In a vortex it is about the
// angle turned, in radians.
const HALF_DEFORMATION = 0.9;

// One component of the velocity, by Catmull-Rom. Bilinear sampling would blur it at every step.
fn cubic_velocity(velocity: texture_2d<f32>, at: vec2f, axis: vec2f) -> f32 {
    return dot(cubic(velocity, at - 0.5 * axis.yx, 0.0).xy, axis);
}

// Advection carries the velocity straight on round a bend, and the projection then discards the part
// that points out of the bend, with its energy. Applying half of the pressure before advection
// turns that part instead. The last step's pressure stands in for this one's, so one projection is
// enough. The same half is added back as a pure gradient, so that the projection finds the whole
// pressure again. `before`, `source` and `after` are the departure points of the face and of the
// cell centres on its two sides.
fn reflection(velocity: texture_2d<f32>, before: vec2f, source: vec2f, after: vec2f, axis: vec2f) -> f32 {
    let advected_gradient = pressure_at(velocity, source + 0.5 * axis) - pressure_at(velocity, source - 0.5 * axis);
    let gradient_of_advected = pressure_at(velocity, after) - pressure_at(velocity, before);
    return 0.5 * (gradient_of_advected - advected_gradient);
}

// The share of the corrections that is safe. Where one step deforms a cell strongly, the last
// pressure is a poor guess, and reflecting it would add energy.
fn stable_share(deformation: vec2f) -> f32 {
    let violence = dot(deformation, deformation) / (HALF_DEFORMATION * HALF_DEFORMATION);
    return 1.0 / (1.0 + violence * violence);
}

// The share that is safe this many cells from a boundary. Samples beyond it are not of the fluid.
fn clear_share(clearance: f32) -> f32 {
    return smoothstep(1.5, 3.0, clearance);
}
