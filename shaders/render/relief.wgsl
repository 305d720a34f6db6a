// Relief shading, from the slope of the mean dye. The fine dye's own slope changes within a pixel,
// and would make its edges jagged. The result is stored beside a copy of the backward map, so that
// compose.wgsl gets both from one sample.

#import common/colour
#import common/sampling
#import render/view

override INK: bool = false;

@group(0) @binding(2) var mean_dye: texture_2d<f32>;
@group(0) @binding(3) var map: texture_2d<f32>;
// The backward map in xy. z is above 0 where the dye faces the lamp, and below where it faces away.
@group(0) @binding(4) var relief_out: texture_storage_2d<rgba16float, write>;

// How high the thickest dye stands, in short sides, and the slope at which shading levels off.
const HEIGHT = 0.02;
const STEEPEST = 0.6;
const TOWARDS_LAMP = vec2i(-1, -1);

fn height_at(node: vec2i, cells: vec2f) -> f32 {
    let dye = bilinear(mean_dye, vec2f(node) / cells + texel(map, node).xy) * view.fade;
    let thickness = select(brightest(dye.rgb), MAX_DENSITY * dye.a, INK);
    let level = thickness / (thickness + 1.1);
    return HEIGHT * level * (2.0 - level);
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
    let facing = slope * inverseSqrt(1.0 + slope * slope / (STEEPEST * STEEPEST));
    textureStore(relief_out, node, vec4f(texel(map, node).xy, facing, 0.0));
}
