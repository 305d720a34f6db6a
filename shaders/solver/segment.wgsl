// A straight piece of a stroke, and the Gaussian brush along it.

#import common/quad

// `push` and `ink` are what a place gets if the whole brush passes over it.
struct Segment {
    @location(0) start: vec2f,
    @location(1) direction: vec2f,
    @location(2) push: vec2f,
    @location(3) length: f32,
    @location(4) radius: f32,
    // Display values, and density.
    @location(5) ink: vec4f,
    // Across silk's strands: a unit vector, or zero where they are rings.
    @location(6) strand_normal: vec2f,
    // How the strands bend towards that normal, per short side.
    @location(7) curvature: f32,
    // Radians. It picks the strands' pattern.
    @location(8) strand_phase: f32,
    // Where a pen's line left off. It is 0 at the start of a stroke.
    @location(9) start_radius: f32,
}

// In brush radii. Past this the Gaussian is cut off, at about a ten-thousandth of its peak.
const REACH = 3.0;

fn erf(x: f32) -> f32 {
    let bounded = clamp(x, -REACH, REACH);
    return tanh(bounded * (1.1284 + 0.1028 * bounded * bounded));
}

// `place` along and across the segment from its start, in brush radii.
fn to_brush_space(segment: Segment, place: vec2f) -> vec2f {
    let offset = (place - segment.start) / segment.radius;
    return vec2f(dot(offset, segment.direction), dot(offset, perpendicular(segment.direction)));
}

fn nearest_on(segment: Segment, place: vec2f) -> vec2f {
    let along = dot(place - segment.start, segment.direction);
    return segment.start + segment.direction * clamp(along, 0.0, segment.length);
}

// The Gaussian integrated along the segment, so that a path gives the same however it is cut.
fn gaussian_coverage(segment: Segment, place: vec2f) -> f32 {
    let at = to_brush_space(segment, place);
    return exp(-at.y * at.y) * 0.5 * (erf(at.x) - erf(at.x - segment.length / segment.radius));
}
