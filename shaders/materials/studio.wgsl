// The room that a liquid reflects: a photographer's studio, as light for each direction.

#import materials/surface

// A reflected ray, and how far it turns from one pixel to the next. The lights' edges are blurred
// by that much, or highlights would sparkle as they move.
struct Reflection {
    // In stereographic coordinates, turned so that x points at the lamp. The horizon is at 1.
    direction: vec2f,
    blur: f32,
}

// The eye is a few short sides away, so that a flat pool shows more than one colour.
fn reflection_of(pixel: Pixel, normal: vec3f) -> Reflection {
    let aside = 0.09 * (pixel.uv - 0.5) * view.extent;
    let direction = normal.xy / (0.35 + 0.65 * normal.z) + aside;
    let turned = direction * mat2x2f(TOWARDS_LAMP, perpendicular(TOWARDS_LAMP));
    return Reflection(turned, length(vec4f(dpdx(turned), dpdy(turned))));
}

// A rectangle of light with round corners. As it is blurred it dims.
fn soft_box(ray: Reflection, centre: vec2f, half_size: vec2f, softness: f32) -> f32 {
    let radius = 0.6 * min(half_size.x, half_size.y);
    let outside = length(max(abs(ray.direction - centre) - half_size + radius, vec2f(0.0))) - radius;
    let width = min(softness, radius) + 0.6 * ray.blur;
    return (1.0 - smoothstep(-width, width, outside)) * radius / (radius + 0.3 * ray.blur);
}

// The key light at the upper left, and a weaker strip at the lower right.
fn lamps(ray: Reflection) -> f32 {
    let key = soft_box(ray, vec2f(0.38, 0.0), vec2f(0.1, 0.42), 0.012);
    let strip = soft_box(ray, vec2f(-0.62, 0.1), vec2f(0.07, 0.6), 0.02);
    return key * (2.6 * ray.direction.x - 0.1) + 0.28 * strip;
}
