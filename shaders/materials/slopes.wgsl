// Adds one level's slope to those of all the coarser levels. The sum of several scales makes the
// liquid look poured, where one alone looks embossed. The slope is stored and filtered, because
// differences of filtered heights would show the steps of a GPU's 8-bit filter weights.

#import common/sampling
#import common/screen

override POOLED: bool = false;
// Water has no fine ridges, and stores its caustics in place of its level.
override WATER: bool = false;

@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var coarser: texture_2d<f32>;

// In short sides: how far light is moved on the floor for each unit of slope.
const CAUSTIC_DEPTH = 0.2;
// Finer levels pass on the caustics of a coarser one, because their own would alias.
const MOST_CAUSTIC_ROWS = 300.0;

// The corners of a box: top left, top right, bottom left, bottom right.
fn corners(field: texture_2d<f32>, uv: vec2f, reach: vec2f) -> mat4x4f {
    let flipped = vec2f(reach.x, -reach.y);
    return mat4x4f(bilinear(field, uv - reach), bilinear(field, uv + flipped),
        bilinear(field, uv - flipped), bilinear(field, uv + reach));
}

const MEAN = vec4f(0.25);
const ACROSS = vec4f(-0.5, 0.5, -0.5, 0.5);
const DOWN = vec4f(-0.5, -0.5, 0.5, 0.5);

// The slope in xy, the level in z, and the mean height of the neighbourhood in w.
@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(heights));
    let rows = min(size.x, size.y);
    // Samples on a texel's corners make a Sobel filter.
    let own = corners(heights, pixel.uv, 0.5 / size);
    let wider = corners(coarser, pixel.uv, 1.0 / size);

    // Scales finer than this many rows count for less.
    let finest = select(330.0, 90.0, WATER) / rows;
    let gain = 1.0 / (1.0 + 1.0 / (finest * finest));
    let here = own * MEAN;
    var surface = wider * MEAN;
    surface += vec4f(gain * (own * ACROSS).x, gain * (own * DOWN).x, 0.0, 0.2 * (here.x - surface.w));
    if !WATER {
        // Surface tension rounds a pool's edge.
        surface.z = mix(here.y, surface.z, select(0.0, 0.45, POOLED));
    } else if rows < MOST_CAUSTIC_ROWS {
        // The Jacobian determinant of the refracted light. Where it is 0, the light is focused.
        let along_x = CAUSTIC_DEPTH * 0.5 * rows * (wider * ACROSS).xy;
        let along_y = CAUSTIC_DEPTH * 0.5 * rows * (wider * DOWN).xy;
        surface.z = (1.0 + along_x.x) * (1.0 + along_y.y) - along_x.y * along_y.x;
    }
    return surface;
}
