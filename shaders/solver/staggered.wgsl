// Reading the staggered (MAC) grid. A velocity texel holds x on its cell's left face, y on its top
// face, and heat and the last step's pressure at its centre.
// Places are in cells from the top left corner.

#import common/sampling
#import solver/params

fn velocity_x(velocity: texture_2d<f32>, at: vec2f) -> f32 {
    let stored = bilinear(velocity, (at + vec2f(0.5, 0.0)) / params.cells).x;
    // The faces on the right and bottom edges have no texel.
    return mix(params.outflow, stored, saturate(params.cells.x - at.x));
}

fn velocity_y(velocity: texture_2d<f32>, at: vec2f) -> f32 {
    let stored = bilinear(velocity, (at + vec2f(0.0, 0.5)) / params.cells).y;
    return stored * saturate(params.cells.y - at.y);
}

fn velocity_at(velocity: texture_2d<f32>, at: vec2f) -> vec2f {
    return vec2f(velocity_x(velocity, at), velocity_y(velocity, at));
}

fn heat_at(velocity: texture_2d<f32>, at: vec2f) -> f32 {
    return bilinear(velocity, at / params.cells).z;
}

fn pressure_at(velocity: texture_2d<f32>, at: vec2f) -> f32 {
    return bilinear(velocity, at / params.cells).w;
}

// The current has a texel on every corner of every cell.
fn current_at(current: texture_2d<f32>, at: vec2f) -> vec4f {
    return bilinear(current, (at + 0.5) / (params.cells + 1.0));
}
