// Relief shading, from the slope of the mean dye. The fine dye's own slope changes within a pixel,
// and would make its edges jagged. The result, and the mean that `detail` compares the dye with, are
// stored beside a copy of the backward map, so that compose.wgsl gets all three from one sample.

#import common/colour
#import common/sampling
#import render/view

override INK: bool = false;
override DETAIL: bool = false;

@group(0) @binding(2) var mean_dye: texture_2d<f32>;
@group(0) @binding(3) var map: texture_2d<f32>;
// The backward map in xy. z is above 0 where the dye faces the lamp, and below where it faces away.
// w is the mean thickness of the dye round about.
@group(0) @binding(4) var relief_out: texture_storage_2d<rgba16float, write>;

// How high the thickest dye stands, in short sides, and the slope at which shading levels off.
const HEIGHT = 0.02;
const STEEPEST = 0.6;
const TOWARDS_LAMP = vec2i(-1, -1);
// In short sides: the width of the square over which that mean is taken.
const SURROUNDINGS = 0.02;
// A resampling blurs the lines that the flow has drawn thin, and the tone map shows that as brighter.
// With detail, dye gains as much light while the map strains, so that the picture does not flicker.
const RESAMPLING_GAIN = 0.042;

fn thickness_of(dye: vec4f) -> f32 {
    return view.fade * select(brightest(dye.rgb), MAX_DENSITY * dye.a, INK);
}

fn height_at(node: vec2i, cells: vec2f) -> f32 {
    let thickness = thickness_of(bilinear(mean_dye, vec2f(node) / cells + texel(map, node).xy));
    let level = thickness / (thickness + 1.1);
    return HEIGHT * level * (2.0 - level);
}

// A bilinear sample takes in two texels each way, so a print's finer dye takes more samples. With
// fewer than three, the mean's blocks would show at a resampling.
fn thickness_around(source: vec2f) -> f32 {
    let width = SURROUNDINGS / view.extent;
    let count = max(ceil(0.5 * width.y * f32(textureDimensions(mean_dye).y)), 3.0);
    var sum = vec4f(0.0);
    for (var tap = 0.5; tap < count * count; tap += 1.0) {
        let share = vec2f(tap % count, floor(tap / count) + 0.5) / count;
        sum += bilinear(mean_dye, source + (share - 0.5) * width);
    }
    return thickness_of(sum / (count * count));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cells = vec2f(textureDimensions(relief_out) - 1u);
    if any(vec2f(id.xy) > cells) {
        return;
    }
    let node = vec2i(id.xy);
    let drop = height_at(node - TOWARDS_LAMP, cells) - height_at(node + TOWARDS_LAMP, cells);
    let slope = 0.5 * drop * min(cells.x, cells.y);
    var facing = view.shading * slope * inverseSqrt(1.0 + slope * slope / (STEEPEST * STEEPEST));
    let backward = texel(map, node).xy;
    var around = 0.0;
    if DETAIL {
        around = thickness_around(vec2f(node) / cells + backward);
        let strain = distance(texel(map, node + TOWARDS_LAMP).xy, texel(map, node - TOWARDS_LAMP).xy) * cells.y;
        facing += RESAMPLING_GAIN * strain / (strain + 1.0);
    }
    textureStore(relief_out, node, vec4f(backward, facing, around));
}
