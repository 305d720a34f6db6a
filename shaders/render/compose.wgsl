// Stage 5. The picture, from the back: background, a photo's paint, dye with its glow, walls.
// Layers are premultiplied display values.

#import common/colour
#import common/sampling
#import common/screen
#import render/view

// The dye darkens a light background instead of shining on a dark one.
override INK: bool = false;
// The dye has at least one texel for each pixel, or exactly one.
override FINE_DYE: bool = false;
override ONE_TO_ONE: bool = false;
override BETWEEN_STEPS: bool = false;
override BACKDROP: bool = false;
override PAINT: bool = false;
override WALLS: bool = false;
override TRANSPARENT: bool = false;

@group(0) @binding(2) var dye: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;
@group(0) @binding(4) var current: texture_2d<f32>;
@group(0) @binding(5) var backdrop: texture_2d<f32>;
@group(0) @binding(6) var paint: texture_2d<f32>;
@group(0) @binding(7) var wall_distance: texture_2d<f32>;

// The brightness that the tone map takes half way to its limit.
const HALF_BRIGHT = 1.1;
// Over 1, so that fresh dye reaches full light.
const EXPOSURE = 1.55;
// How high the thickest dye stands, in short sides, and the steepest slope that the lamp tells apart.
const RELIEF_HEIGHT = 0.02;
const STEEPEST = 0.6;
const TOWARDS_LAMP = vec2f(-1.0, -1.0);

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + back * (1.0 - front.a);
}

fn dye_at(uv: vec2f) -> vec4f {
    if ONE_TO_ONE && !BETWEEN_STEPS {
        return texel(dye, vec2i(uv * vec2f(textureDimensions(dye))));
    }
    return look_up(dye, uv);
}

// From 0 to 1.
fn height_of(value: vec4f) -> f32 {
    let thickness = select(brightest(value.rgb), value.a, INK);
    let level = thickness * (1.0 / (thickness + HALF_BRIGHT));
    return level * (2.0 - level);
}

// Above 0 where the dye faces the lamp, and below where it faces away.
fn facing_lamp(value: vec4f, uv: vec2f) -> f32 {
    let height = height_of(value);
    // Derivatives are free, but come in squares of four pixels, which show on dye that is finer.
    var rise = dot(vec2f(dpdxFine(height), dpdyFine(height)), TOWARDS_LAMP);
    if FINE_DYE {
        rise = height_of(dye_at(uv + TOWARDS_LAMP * view.pixel)) - height;
    }
    return view.shading * clamp(-rise * RELIEF_HEIGHT * view.pixels_per_side, -STEEPEST, STEEPEST);
}

// Only the brightest channel is tone-mapped, which keeps the hue. The hottest cores then whiten.
fn as_light(value: vec4f, facing: f32) -> vec3f {
    let peak = brightest(value.rgb);
    let squeeze = 1.0 / (peak + HALF_BRIGHT);
    let level = peak * squeeze;
    let hot = level * level * level;
    let toned = mix(value.rgb * squeeze, vec3f(level), 0.6 * hot * hot);
    return saturate(to_display(toned * EXPOSURE * max(1.0 + 0.6 * facing, 0.0)));
}

// Lights that share a pixel add up as two projectors' do, short of white. The layer has the least
// cover that can give this light, so that it has no dark fringe on any background.
fn screened(first: vec3f, second: vec3f) -> vec4f {
    let light = first + second * (1.0 - first);
    return vec4f(light, brightest(light));
}

// Ink filters the light. It shows its own colour at a depth of 1, a little darker so that white
// shows too, and deepens only so far past that.
fn as_ink(value: vec4f, facing: f32) -> vec4f {
    let depth = value.a / (value.a + 0.7);
    let relief = max(1.0 - 0.4 * facing, 0.0);
    let colour = 0.02 + 0.92 * sqrt(saturate(value.rgb / max(value.a, 1e-4)));
    let passed = pow(colour, vec3f(1.45 * depth * relief));
    let clear = min(passed.r, min(passed.g, passed.b));
    return vec4f((passed - clear) * view.background, 1.0 - clear);
}

// Dark glass with a bevel that catches the lamp, and the glow of the dye beside it.
fn wall(uv: vec2f, glowing: vec3f) -> vec4f {
    // Drawn a little fat, to hide the staircase of solid cells.
    let depth = 0.004 - look_up(wall_distance, uv).x;
    let cover = saturate(0.5 + depth * view.pixels_per_side);
    let rim = 1.0 - smoothstep(0.0, 0.006, depth);
    let face = mix(view.background, vec3f(0.5, 0.53, 0.6), 0.2 + 0.45 * rim * rim);
    return vec4f(saturate(face + glowing * (0.35 + 0.6 * rim)), 1.0) * cover;
}

// Up to half a level each way: enough to break banding, and too little to lift black.
fn dither(pixel: vec2f) -> f32 {
    return (fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5) * (0.96 / 255.0);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    var uv = pixel.uv;
    if BETWEEN_STEPS {
        let corners = vec2f(textureDimensions(current));
        uv -= look_up(current, (uv * (corners - 1.0) + 0.5) / corners).xy * view.ahead;
    }

    var picture = select(vec4f(view.background, 1.0), vec4f(0.0), TRANSPARENT);
    if BACKDROP {
        picture = over(look_up(backdrop, pixel.uv), picture);
    }
    if PAINT {
        picture = over(look_up(paint, uv), picture);
    }
    let value = dye_at(uv);
    let facing = facing_lamp(value, uv);
    var glowing = vec3f(0.0);
    if INK {
        picture = over(as_ink(value, facing), picture);
    } else {
        // In this order the tone map's arithmetic overlaps the wait for the glow.
        let lit = as_light(value, facing);
        glowing = look_up(glow, uv).rgb;
        picture = over(screened(lit, glowing), picture);
    }
    if WALLS {
        picture = over(wall(pixel.uv, glowing), picture);
    }

    let noise = dither(pixel.position.xy);
    if TRANSPARENT {
        return vec4f(picture.rgb / max(picture.a, 1e-6), picture.a + noise);
    }
    return vec4f(picture.rgb + noise, 1.0);
}
