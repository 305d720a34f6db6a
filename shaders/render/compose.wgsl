// Stage 5, for the `light` material: dye with its glow, or ink on a light background.

#import common/pigment
#import render/layers
#import render/tiles

// Each switch picks a list of tiles that have no dye. With neither, the shader draws the dyed ones.
override GLOWING: bool = false;
override SMOOTH: bool = false;
// The dye darkens a light background instead of shining on a dark one.
override INK: bool = false;

@group(0) @binding(3) var glow: texture_2d<f32>;
@group(0) @binding(9) var tiles: texture_2d<u32>;

// The brightness that the tone map takes half way to its limit.
const HALF_BRIGHT = 0.9;
// Over 1, so that fresh dye reaches full light.
const EXPOSURE = 1.5;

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
    let colour = 0.02 + 0.92 * pigment_colour(value);
    let passed = pow(colour, vec3f(1.45 * depth * relief));
    let clear = min(passed.r, min(passed.g, passed.b));
    return vec4f((passed - clear) * view.background, 1.0 - clear);
}

@vertex
fn cover_tiles(@builtin(vertex_index) index: u32) -> Pixel {
    let list = select(select(DYED_TILES, GLOWING_TILES, GLOWING), SMOOTH_TILES, SMOOTH);
    var vertex = tile_vertex(tiles, list, index);
    if SMOOTH {
        vertex.glow = bilinear(glow, at_last_step(current, vertex.uv)).rgb;
    }
    return vertex;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let uv = at_last_step(current, pixel.uv);
    let mapped = bilinear(map, to_map(uv));
    let source = uv + mapped.xy;
    let facing = view.shading * mapped.z;

    var glowing = vec4f(0.0);
    if SMOOTH {
        glowing = vec4f(pixel.glow, 0.0);
    } else if !INK {
        glowing = bilinear(glow, uv);
    }

    var layer: vec4f;
    if GLOWING || SMOOTH {
        layer = screen_blend(vec3f(0.0), glowing.rgb);
    } else if INK {
        layer = as_ink(carried(dye, source) * view.fade, facing);
    } else {
        layer = screen_blend(as_light(carried(dye, source) * view.fade, facing, glowing.a), glowing.rgb);
    }
    let picture = over(layer * view.brightness, behind(pixel.uv, source));
    return dithered(with_walls(picture, pixel.uv, glowing.rgb * view.brightness), pixel.position.xy);
}
