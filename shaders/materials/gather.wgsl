// The first pass of a material: how much liquid lies at each place on the canvas.

#import common/colour
#import common/sampling
#import common/screen
#import materials/level
#import render/view

// The liquid has an edge. Otherwise it covers the whole canvas.
override POOLED: bool = false;
override WATER: bool = false;
override STAMPS: bool = false;

@group(0) @binding(2) var dye: texture_2d<f32>;
@group(0) @binding(3) var map: texture_2d<f32>;
@group(0) @binding(4) var stamps: texture_2d<f32>;

// The density at which the level is a half.
const HALF_FULL = 0.7;
// Twice the edge's level, so that a stamp keeps its outline.
const STAMP_LEVEL = 2.0 * EDGE_LEVEL;

// Radians of ripple from no dye to the densest, and their height.
const RIPPLES = 24.0;
const RIPPLE_HEIGHT = 0.42;

// The height in x, and the level in y. Both run from 0 to 1.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    // The box is wider than a texel of the dye, so that a resampling changes nothing that shows.
    let reach = 0.4 * vec2f(dpdx(pixel.uv.x), dpdy(pixel.uv.y));
    let source = pixel.uv + bilinear(map, to_map(pixel.uv)).xy;
    let flipped = vec2f(reach.x, -reach.y);
    let density = MAX_DENSITY * view.fade * step(0.0, source.x) * vec4f(
        bilinear(dye, source - reach).a, bilinear(dye, source + reach).a,
        bilinear(dye, source - flipped).a, bilinear(dye, source + flipped).a);
    var level = dot(density / (density + HALF_FULL), vec4f(0.25));
    var stamp = 0.0;
    if STAMPS {
        stamp = box_filter(stamps, pixel.uv, reach).a;
        level = max(level, STAMP_LEVEL * stamp);
    }
    // A meniscus rises steeply from the edge. A stamp stands as high as thick dye.
    let meniscus = sqrt(max(level - 0.9 * EDGE_LEVEL, 0.0) + 0.01) - 0.1;
    let pooled = 0.75 * meniscus * (1.0 + level * level);
    // Ripples follow the level's contours, so they travel as the dye fades.
    let rippled = 0.5 * level + RIPPLE_HEIGHT * (1.0 - cos(RIPPLES * sqrt(level))) * sqrt(level);
    return vec4f(max(select(select(level, rippled, WATER), pooled, POOLED), 0.85 * stamp * stamp), level, 0.0, 0.0);
}
