// Stage 4, last. Blends the ink of the silk and soft brushes into the dye, at its full resolution.

#import solver/advect_dye/ink_quad

override SILK: bool = false;
override VEIL: bool = false;

// How far ink reaches, in brush radii.
const SOFT_REACH = 2.7;
const SILK_REACH = 1.6;
// The veil's reach to each side, and its density as a share of the stroke's.
const VEIL_REACH = 3.0;
const VEIL_DENSITY = 0.085;
// Radians of hue from the middle of a silk stroke to each side.
const HUE_SPREAD = 0.28;
// Pigments spread less, or gold would have a green side and a pink one.
const PIGMENT_HUE_SPREAD = 0.07;

@vertex
fn cover_brush(segment: Segment, @builtin(vertex_index) index: u32) -> Fragment {
    let along = select(SOFT_REACH, SILK_REACH, SILK);
    return cover_segment(segment, vec2f(along, select(along, VEIL_REACH, VEIL)) * segment.radius, index);
}

// The distance across the strands, in brush radii: from the stroke's arc, or from a still pointer.
fn strand_coordinate(segment: Segment, place: vec2f) -> f32 {
    let offset = place - segment.start - 0.5 * segment.length * segment.direction;
    let along = dot(offset, perpendicular(segment.strand_normal));
    let from_arc = dot(offset, segment.strand_normal) - 0.5 * segment.curvature * along * along;
    return select(from_arc, length(offset), all(segment.strand_normal == vec2f(0.0))) / segment.radius;
}

// Broad strands of uneven spacing, each split into finer ones. The mean is about 1.
fn strands(across: f32, phase: f32) -> f32 {
    let sway = sin(4.3 * across + phase);
    let broad = 0.5 + 0.5 * sin(10.0 * across + 1.4 * sway - phase);
    let fine = 0.5 + 0.5 * sin(27.0 * across - 2.5 * sway);
    return 0.04 + broad * broad * (1.2 + 2.8 * fine);
}

// Turns a colour about the grey axis, by a small angle. Yellow turns less, as it soon looks green.
fn rotate_hue(colour: vec3f, radians: f32) -> vec3f {
    let yellowness = saturate(min(colour.r, colour.g) - colour.b);
    let rotated = max(colour + radians * (1.0 - 0.65 * yellowness) * cross(vec3f(0.57735), colour), vec3f(0.0));
    return rotated * (brightest(colour) / max(brightest(rotated), 1e-4));
}

// An Epanechnikov kernel with a round footprint of radius 1, integrated along a segment. `at` is from
// the segment's start. Returns the square of the half chord there, and the share of it that is swept.
fn swept_disc(at: vec2f, length: f32) -> vec2f {
    let half_chord_squared = max(1.0 - at.y * at.y, 0.0);
    let ends = (at.x - vec2f(0.0, length)) * inverseSqrt(half_chord_squared + 1e-4);
    let swept = smoothstep(vec2f(-1.0), vec2f(1.0), ends);
    return vec2f(half_chord_squared, swept.x - swept.y);
}

// Display values, and the share of a whole pass of the brush.
fn silk(segment: Segment, place: vec2f) -> vec4f {
    let at = to_brush_space(segment, place);
    let length = segment.length / (segment.radius * SILK_REACH);
    let core = swept_disc(at / SILK_REACH, length);
    var coverage = core.x * core.x * core.y;
    if VEIL {
        // The veil is wide only across the stroke, so a still pointer has none.
        let veil = swept_disc(at / vec2f(SILK_REACH, VEIL_REACH), length);
        coverage += params.veil * VEIL_DENSITY * veil.x * veil.y * dot(segment.strand_normal, segment.strand_normal);
    }

    let across = strand_coordinate(segment, place);
    // A thin brush has no room for strands.
    let contrast = smoothstep(0.008, 0.024, segment.radius);
    let spread = select(HUE_SPREAD, PIGMENT_HUE_SPREAD, params.pigments != 0u);
    let colour = rotate_hue(segment.ink.rgb, contrast * spread * clamp(across, -1.3, 1.3));
    return vec4f(colour, coverage * mix(1.0, strands(across, segment.strand_phase), contrast));
}

fn soft(segment: Segment, place: vec2f) -> vec4f {
    // The tail is tapered to zero, or the box's edge would show.
    let radii = distance(place, nearest_on(segment, place)) / segment.radius;
    return vec4f(segment.ink.rgb, gaussian_coverage(segment, place) * saturate(2.0 * (SOFT_REACH - radii)));
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let segment = segment_of(in);
    let place = place_of(in);
    var brush: vec4f;
    if SILK {
        brush = silk(segment, place);
    } else {
        brush = soft(segment, place);
    }
    return fresh_ink(brush.rgb * brush.rgb, unless_hidden(segment.ink.a * brush.a, segment, place));
}
