// Stage 5. The picture, from the back: background, a photo's paint, dye with its glow, walls.
// Layers are premultiplied display values.

#import common/colour
#import common/sampling
#import common/screen
#import render/view

// The dye darkens a light background instead of shining on a dark one.
override INK: bool = false;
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

// The brightness that shows at half of full light.
const HALF_BRIGHT = 1.1;
// How high the thickest dye stands, in short sides.
const RELIEF_HEIGHT = 0.022;
const TOWARDS_LAMP = vec2f(-0.55, -0.83);

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + back * (1.0 - front.a);
}

// From -1, facing away from the lamp, to 1.
fn facing_lamp(height: f32) -> f32 {
    let fall = -dot(vec2f(dpdx(height), dpdy(height)), TOWARDS_LAMP);
    return clamp(fall * view.pixels_per_side, -1.0, 1.0);
}

// Only the brightest channel is tone-mapped, which keeps the hue. The hottest cores then whiten.
fn as_light(value: vec4f, glowing: vec3f) -> vec4f {
    let peak = brightest(value.rgb);
    let squeeze = 1.0 / (peak + HALF_BRIGHT);
    let level = peak * squeeze;
    let hot = level * level * level;
    let toned = mix(value.rgb * squeeze, vec3f(level), 0.6 * hot * hot) * 1.55;
    let relief = max(1.0 + 0.55 * view.shading * facing_lamp(level * (2.0 - level) * RELIEF_HEIGHT), 0.0);
    let lit = saturate(to_display(toned * relief));
    let light = lit + glowing * (1.0 - lit);
    // The least cover that can give this light, so that it has no dark fringe on any background.
    return vec4f(light, brightest(light));
}

// Ink filters the light. It shows its own colour at a depth of 1, a little darker so that white
// shows too, and deepens only so far past that.
fn as_ink(value: vec4f) -> vec4f {
    let depth = value.a / (value.a + 0.7);
    let relief = max(1.0 - 0.35 * view.shading * facing_lamp(depth * RELIEF_HEIGHT), 0.0);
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
    var glowing = vec3f(0.0);
    if INK {
        picture = over(as_ink(look_up(dye, uv)), picture);
    } else {
        glowing = look_up(glow, uv).rgb;
        picture = over(as_light(look_up(dye, uv), glowing), picture);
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
