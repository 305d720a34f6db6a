// Stage 4, last. Blends the ink that spreads from a wet pen line. It runs furthest along the
// paper's fibres, which gives the line a feathered edge.

#import common/hash
#import solver/advect_dye/ink_quad

// Cells of noise in a short side: along a fibre and across it, and of the paper's thick patches.
const FIBRE = vec2f(60.0, 420.0);
const PATCHES = 22.0;
const DIRECTIONS = 4;

@vertex
fn cover_bleed(segment: Segment, @builtin(vertex_index) index: u32) -> Fragment {
    return cover_segment(segment, vec2f(segment.radius), index);
}

fn value_noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    return mix(mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), share.x),
        mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), share.x), share.y);
}

// The share of its furthest spread that ink reaches here.
fn absorbency(place: vec2f) -> f32 {
    let patches = value_noise(PATCHES * place);
    var fibre = 0.0;
    for (var index = 0; index < DIRECTIONS; index++) {
        let angle = 0.3 + 3.1416 * f32(index) / DIRECTIONS;
        let along = vec2f(cos(angle), sin(angle));
        // The patches bend the fibres.
        let at = vec2f(dot(place, along), dot(place, perpendicular(along))) * FIBRE + 2.5 * patches;
        fibre = max(fibre, value_noise(at));
    }
    return 0.15 + 0.45 * patches + 0.18 * value_noise(3.7 * PATCHES * place) + 0.22 * fibre * fibre * fibre;
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    var segment = segment_of(in);
    let place = place_of(in);
    segment.radius *= absorbency(place);
    // A disc, integrated along the segment, so that a path gives the same however it is cut.
    let at = to_brush_space(segment, place);
    let half_chord = sqrt(max(1.0 - at.y * at.y, 0.0));
    let ends = clamp(at.x - vec2f(0.0, segment.length / segment.radius), vec2f(-half_chord), vec2f(half_chord));
    let density = segment.ink.a * 0.5 * (ends.x - ends.y) * half_chord;
    return fresh_ink(segment.ink.rgb * segment.ink.rgb, unless_hidden(density, segment, place));
}
