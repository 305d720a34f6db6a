// The density that dye tends to and never passes. Dye's alpha is its share of this.
const MAX_DENSITY = 6.0;

fn brightest(colour: vec3f) -> f32 {
    return max(colour.r, max(colour.g, colour.b));
}

const TOE = 0.0625;

// From light to display values: a square root, which is near sRGB's curve and far cheaper. The
// toe keeps the slope finite at black, and so darkens faint light a little.
fn to_display(light: vec3f) -> vec3f {
    return sqrt(light + TOE * TOE) - TOE;
}

// Dim yellow looks olive and dim orange brown, so they turn red as they dim, as embers do, and
// lime turns green. `level` runs from 0 to 1, at which the hue is unchanged.
fn shift_dim_hues(light: vec3f, level: f32) -> vec3f {
    let yellow = max(min(light.r, light.g) - light.b, 0.0) * saturate(1.0 - level * level);
    let warm = saturate(4.0 * light.r / (light.g + 1e-6) - 1.8);
    return light - yellow * vec3f(1.0 - warm, warm, 0.0);
}

const NIGHT = vec3f(0.0, 0.02, 1.0);

// Keeps a hue, whose brightest channel is 1, from turning pastel as it mixes or dull as it dims. It
// loses some of its grey, and turns towards blue as `level` falls from 1. A pale colour stays as it is,
// unless it is `mixed` from others.
fn deepen(hue: vec3f, level: f32, mixed: f32, amount: f32) -> vec3f {
    let grey = min(hue.r, min(hue.g, hue.b));
    let share = amount * saturate(mix(1.8 - 2.2 * grey, 14.0 * (1.0 - grey), mixed));
    let dim = saturate(1.0 - level);
    let pure = hue - 0.85 * share * grey;
    let deep = mix(pure, NIGHT, share * (0.4 * dim * dim + 0.2 * mixed * grey));
    return deep / (brightest(deep) + 1e-6);
}

// Up to half a level of 255 each way: enough to break banding, and too little to lift black.
fn dither(pixel: vec2f) -> f32 {
    return (fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5) * (0.96 / 255.0);
}
