#import common/sampling
#import solver/params

// The share of the way between two places, in cells, that can be travelled before a wall.
fn free_share(wall_distance: texture_2d<f32>, start: vec2f, end: vec2f) -> f32 {
    // Short enough that no stride can step over the thinnest wall.
    let stride = 0.7 * params.wall_radius * params.cells_per_side;
    let strides = max(ceil(distance(start, end) / stride), 1.0);
    for (var taken = 0.0; taken <= strides; taken += 1.0) {
        if look_up(wall_distance, mix(start, end, taken / strides) / params.cells).x < 0.0 {
            return max(taken - 1.0, 0.0) / strides;
        }
    }
    return 1.0;
}
