// Stage 4, last. Blends each segment's ink into the dye's texture, at its full resolution. A texel
// takes the brush at the place where the forward map says that it now is.

#import solver/advect_dye/fresh_ink
#import solver/segment
#import solver/walls

override SILK: bool = false;
override WALLS: bool = false;

@group(0) @binding(2) var map: texture_2d<f32>;
@group(0) @binding(3) var wall_distance: texture_2d<f32>;

// How far ink reaches, in brush radii.
const SOFT_REACH = 2.7;
const SILK_REACH = 1.6;
// Radians of hue from the middle of a silk stroke to each side.
const HUE_SPREAD = 0.28;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // The segment's fields, packed into few varyings.
    @location(1) @interpolate(flat, either) start_and_direction: vec4f,
    @location(2) @interpolate(flat, either) length_and_radius: vec2f,
    @location(3) @interpolate(flat, either) ink: vec4f,
    @location(4) @interpolate(flat, either) strands: vec4f,
}

// A box round the texels that are now under the brush: its outline, through the backward map.
@vertex
fn cover_brush(segment: Segment, @builtin(vertex_index) index: u32) -> Fragment {
    let axes = mat2x2f(segment.direction, perpendicular(segment.direction));
    let reach = select(SOFT_REACH, SILK_REACH, SILK) * segment.radius;
    let half_size = vec2f(0.5 * segment.length + reach, reach);
    let middle = segment.start + 0.5 * segment.length * segment.direction;
    var low = vec2f(1e9);
    var high = vec2f(-1e9);
    for (var point = 0; point < 49; point++) {
        let place = middle + axes * (half_size * (vec2f(vec2i(point % 7, point / 7)) / 3.0 - 1.0));
        let source = place + bilinear_nodes(map, place / params.extent).xy * params.extent;
        low = min(low, source * axes);
        high = max(high, source * axes);
    }
    let uv = axes * mix(low, high, quad_corner(index)) / params.extent;
    return Fragment(to_clip_space(uv), uv, vec4f(segment.start, segment.direction),
        vec2f(segment.length, segment.radius), segment.ink,
        vec4f(segment.strand_normal, segment.curvature, segment.strand_phase));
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

// Display values, and the share of a whole pass of the brush.
fn silk(segment: Segment, place: vec2f) -> vec4f {
    let at = to_brush_space(segment, place) / SILK_REACH;
    let ends = at.x - vec2f(0.0, segment.length / (segment.radius * SILK_REACH));
    // An Epanechnikov kernel with a round footprint, integrated along the segment.
    let half_chord_squared = max(1.0 - at.y * at.y, 0.0);
    let swept = smoothstep(vec2f(-1.0), vec2f(1.0), ends * inverseSqrt(half_chord_squared + 1e-4));
    let coverage = half_chord_squared * half_chord_squared * (swept.x - swept.y);

    let across = strand_coordinate(segment, place);
    // A thin brush has no room for strands.
    let contrast = smoothstep(0.008, 0.024, segment.radius);
    let colour = rotate_hue(segment.ink.rgb, contrast * HUE_SPREAD * clamp(across, -1.3, 1.3));
    return vec4f(colour, coverage * mix(1.0, strands(across, segment.strand_phase), contrast));
}

fn soft(segment: Segment, place: vec2f) -> vec4f {
    // The tail is tapered to zero, or the box's edge would show.
    let radii = distance(place, nearest_on(segment, place)) / segment.radius;
    return vec4f(segment.ink.rgb, gaussian_coverage(segment, place) * saturate(2.0 * (SOFT_REACH - radii)));
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let segment = Segment(in.start_and_direction.xy, in.start_and_direction.zw, vec2f(0.0),
        in.length_and_radius.x, in.length_and_radius.y, in.ink, in.strands.xy, in.strands.z, in.strands.w);
    let place = (in.uv + bilinear_nodes(map, in.uv).zw) * params.extent;
    var brush: vec4f;
    if SILK {
        brush = silk(segment, place);
    } else {
        brush = soft(segment, place);
    }
    if WALLS && brush.a > 0.0 && !in_sight(wall_distance, place, nearest_on(segment, place)) {
        brush.a = 0.0;
    }
    return fresh_ink(brush.rgb * brush.rgb, max(segment.ink.a * brush.a, 0.0));
}
