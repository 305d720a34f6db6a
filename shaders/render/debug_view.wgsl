// Shows one of the solver's fields, cell by cell. With neither switch on, that is velocity: hue
// is its direction and brightness its speed.

#import common/sampling
#import common/screen

// Orange is positive, and blue negative.
override PRESSURE: bool = false;
override DIVERGENCE: bool = false;

@group(0) @binding(1) var velocity: texture_2d<f32>;
@group(0) @binding(2) var divergence: texture_2d<f32>;

// The values that show at about two thirds of full brightness. Speed is in short sides a second;
// the others are in that times short sides, and over short sides.
const SPEED_SCALE = 0.6;
const PRESSURE_SCALE = 0.004;
const DIVERGENCE_SCALE = 0.5;

fn compress(magnitude: f32) -> f32 {
    return pow(magnitude / (magnitude + 1.0), 0.6);
}

fn signed_colour(value: f32) -> vec4f {
    return vec4f(select(vec3f(0.15, 0.55, 1.0), vec3f(1.0, 0.5, 0.1), value > 0.0) * compress(abs(value)), 1.0);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let cells = vec2f(textureDimensions(velocity));
    let cells_per_side = min(cells.x, cells.y);
    let cell = vec2i(pixel.uv * cells);
    let stored = texel(velocity, cell);
    if PRESSURE {
        return signed_colour(stored.w / cells_per_side / PRESSURE_SCALE);
    }
    if DIVERGENCE {
        return signed_colour(texel(divergence, cell).x * cells_per_side / DIVERGENCE_SCALE);
    }
    let speed = length(stored.xy);
    let primaries = mat2x3f(1.0, -0.5, -0.5, 0.0, 0.866, -0.866);
    let hue = 0.5 + 0.5 * (primaries * stored.xy) / max(speed, 1e-6);
    return vec4f(hue * compress(speed / SPEED_SCALE), 1.0);
}
