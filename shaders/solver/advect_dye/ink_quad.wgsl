// Drawing a segment into the dye's texture. A texel takes the brush at the place where the forward
// map says that it now is.

#import solver/advect_dye/fresh_ink
#import solver/segment
#import solver/walls

override WALLS: bool = false;

@group(0) @binding(2) var map: texture_2d<f32>;
@group(0) @binding(3) var wall_distance: texture_2d<f32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // The segment's fields, packed into few varyings.
    @location(1) @interpolate(flat, either) start_and_direction: vec4f,
    @location(2) @interpolate(flat, either) length_and_radii: vec3f,
    @location(3) @interpolate(flat, either) ink: vec4f,
    @location(4) @interpolate(flat, either) strands: vec4f,
}

// A segment's outline is sampled at this many places round its caps, and as many along its sides.
const OUTLINE_POINTS = 16;
const HALF_GAP = 3.1416 / OUTLINE_POINTS;

// Where the dye now at `place` is in the texture. Both are in short sides.
fn source_of(place: vec2f) -> vec2f {
    return place + bilinear_nodes(map, place / params.extent).xy * params.extent;
}

// A box round the texels that are now within `reach`. It bounds the capsule's outline, taken through
// the backward map. A box's corners would make it up to twice as large where the fluid has turned.
fn cover_segment(segment: Segment, reach: f32, index: u32) -> Fragment {
    let axes = mat2x2f(segment.direction, perpendicular(segment.direction));
    let half_length = 0.5 * segment.length;
    let middle = segment.start + half_length * segment.direction;
    var low = vec2f(1e9);
    var high = vec2f(-1e9);
    for (var point = 0; point < OUTLINE_POINTS; point++) {
        let angle = HALF_GAP * f32(2 * point + 1);
        // The polygon lies outside the circle.
        let outwards = vec2f(cos(angle), sin(angle)) / cos(HALF_GAP);
        let on_cap = source_of(middle + axes * (vec2f(half_length * sign(outwards.x), 0.0) + reach * outwards)) * axes;
        let on_side = source_of(middle + axes * vec2f(half_length * outwards.x, reach * sign(outwards.y))) * axes;
        low = min(low, min(on_cap, on_side));
        high = max(high, max(on_cap, on_side));
    }
    let uv = axes * mix(low, high, quad_corner(index)) / params.extent;
    return Fragment(to_clip_space(uv), uv, vec4f(segment.start, segment.direction),
        vec3f(segment.length, segment.radius, segment.start_radius), segment.ink,
        vec4f(segment.strand_normal, segment.curvature, segment.strand_phase));
}

fn segment_of(in: Fragment) -> Segment {
    return Segment(in.start_and_direction.xy, in.start_and_direction.zw, vec2f(0.0), in.length_and_radii.x,
        in.length_and_radii.y, in.ink, in.strands.xy, in.strands.z, in.strands.w, in.length_and_radii.z);
}

fn place_of(in: Fragment) -> vec2f {
    return (in.uv + bilinear_nodes(map, in.uv).zw) * params.extent;
}

// No ink lands behind a wall.
fn unless_hidden(density: f32, segment: Segment, place: vec2f) -> f32 {
    if WALLS && density > 0.0 && !in_sight(wall_distance, place, nearest_on(segment, place)) {
        return 0.0;
    }
    return max(density, 0.0);
}
