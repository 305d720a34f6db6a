// Stage 5. The picture, from the back: background, a photo, dye with its glow, walls.
// Layers are premultiplied display values.

#import common/colour
#import common/cubic
#import render/tiles

// It draws the smooth tiles, and so reads no dye. Otherwise it draws the detailed ones.
override SMOOTH: bool = false;
// The dye darkens a light background instead of shining on a dark one.
override INK: bool = false;
// The dye has so many texels for each pixel that one sample would alias.
override MINIFIED: bool = false;
// The opposite, for a poster.
override ENLARGED: bool = false;
// The target has more than eight bits a channel.
override HIGH_BIT_DEPTH: bool = false;
override BACKDROP: bool = false;
override PHOTO: bool = false;
override WALLS: bool = false;
override TRANSPARENT: bool = false;

@group(0) @binding(2) var dye: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;
@group(0) @binding(4) var current: texture_2d<f32>;
@group(0) @binding(5) var backdrop: texture_2d<f32>;
@group(0) @binding(6) var photo: texture_2d<f32>;
@group(0) @binding(7) var wall_distance: texture_2d<f32>;
// See relief.wgsl. With no shading it is the flow map itself.
@group(0) @binding(8) var map: texture_2d<f32>;
@group(0) @binding(9) var tiles: texture_2d<u32>;

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // Only smooth tiles have this.
    @location(1) glow: vec3f,
}

// The brightness that the tone map takes half way to its limit.
const HALF_BRIGHT = 0.9;
// Over 1, so that fresh dye reaches full light.
const EXPOSURE = 1.5;

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + back * (1.0 - front.a);
}

// `source` is in the texture of the dye or the photo.
fn carried(field: texture_2d<f32>, source: vec2f) -> vec4f {
    // The wind brings in nothing.
    let inside = step(0.0, source.x);
    if MINIFIED {
        return box_filter(field, source, 0.25 / (view.extent * view.pixels_per_side)) * inside;
    }
    if ENLARGED {
        return mitchell(field, source) * inside;
    }
    return bilinear(field, source) * inside;
}

// A Reinhard tone map of the brightest channel, which keeps the hue. Hot peaks then whiten.
fn as_light(value: vec4f, facing: f32, incandescence: f32) -> vec3f {
    let peak = brightest(value.rgb);
    let scale = 1.0 / (peak + HALF_BRIGHT);
    let level = peak * scale;
    let core = saturate(4.5 * level - 2.85);
    let whiteness = core * core * (0.12 + 0.88 * incandescence);
    let toned = mix(shift_dim_hues(value.rgb * scale, level * EXPOSURE), vec3f(level), whiteness);
    return saturate(to_display(toned * EXPOSURE * max(1.0 + 0.6 * facing, 0.0)));
}

// The screen blend. The layer has the least alpha that can give this light, so that it has no dark
// fringe on any background.
fn screen_blend(first: vec3f, second: vec3f) -> vec4f {
    let light = first + second * (1.0 - first);
    return vec4f(light, brightest(light));
}

// Beer-Lambert absorption. Dense ink shows its own colour, a little darker so that white shows too.
fn as_ink(value: vec4f, facing: f32) -> vec4f {
    let density = MAX_DENSITY * value.a;
    let depth = density / (density + 0.7);
    let relief = max(1.0 - 0.4 * facing, 0.0);
    let colour = 0.02 + 0.92 * sqrt(saturate(value.rgb / max(density, 1e-4)));
    let passed = pow(colour, vec3f(1.45 * depth * relief));
    let clear = min(passed.r, min(passed.g, passed.b));
    return vec4f((passed - clear) * view.background, 1.0 - clear);
}

// Dark glass with a bevel that catches the lamp, and the glow of the dye beside it.
fn wall(uv: vec2f, glowing: vec3f) -> vec4f {
    // Drawn a little fat, to hide the staircase of solid cells.
    let depth = 0.004 - bilinear(wall_distance, uv).x;
    let cover = saturate(0.5 + depth * view.pixels_per_side);
    let rim = 1.0 - smoothstep(0.0, 0.006, depth);
    let face = mix(view.background, vec3f(0.5, 0.53, 0.6), 0.2 + 0.45 * rim * rim);
    return vec4f(saturate(face + glowing * (0.35 + 0.6 * rim)), 1.0) * cover;
}

@vertex
fn cover_tiles(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = tile_vertex(tiles, select(DETAILED_TILES, SMOOTH_TILES, SMOOTH), index);
    var glowing = vec3f(0.0);
    if SMOOTH {
        glowing = bilinear(glow, at_last_step(current, uv)).rgb;
    }
    return Pixel(to_clip_space(uv), uv, glowing);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let uv = at_last_step(current, pixel.uv);
    let mapped = bilinear(map, uv * view.map_scale + view.map_offset);
    let source = uv + mapped.xy;
    let facing = view.shading * mapped.z;

    var picture = select(vec4f(view.background, 1.0), vec4f(0.0), TRANSPARENT);
    if BACKDROP {
        picture = over(bilinear(backdrop, pixel.uv), picture);
    }
    if PHOTO {
        picture = over(carried(photo, source), picture);
    }
    var glowing = vec4f(0.0);
    if SMOOTH {
        glowing = vec4f(pixel.glow, 0.0);
        picture = over(screen_blend(vec3f(0.0), glowing.rgb), picture);
    } else if INK {
        picture = over(as_ink(carried(dye, source) * view.fade, facing), picture);
    } else {
        glowing = bilinear(glow, uv);
        let light = as_light(carried(dye, source) * view.fade, facing, glowing.a);
        picture = over(screen_blend(light, glowing.rgb), picture);
    }
    if WALLS {
        picture = over(wall(pixel.uv, glowing.rgb), picture);
    }
    return select(vec4f(picture.rgb + select(dither(pixel.position.xy), 0.0, HIGH_BIT_DEPTH), 1.0), picture, TRANSPARENT);
}
