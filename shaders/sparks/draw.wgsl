// Draws each spark as a streak, as a camera's shutter would blur it. A streak is one triangle, which
// points backwards. That is half the primitives of a quad, and they cost more than their pixels do.

#import common/colour
#import common/quad
#import render/view
#import sparks/spark

// On a light background, sparks are flecks of ink.
override INK: bool = false;

// Seconds of motion in a streak, and the longest, in short sides.
const SHUTTER = 0.02;
const MAX_LENGTH = 0.03;
// Half a streak's width, in short sides, for the faintest spark and the brightest.
const RADIUS = vec2f(0.0009, 0.0017);
// Along and across a streak, in its half length and its radius. The triangle is larger than that,
// because its corners are too faint to see.
const CORNERS = mat3x2f(-2.0, 0.0, 1.0, -1.6, 1.0, 1.6);
// Radians a second.
const TWINKLE_RATE = 17.0;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) barycentric: vec3f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn cover_streak(spark: Spark, @builtin(vertex_index) index: u32) -> Fragment {
    let colour = unpack4x8unorm(spark.colour);
    let twinkle = 0.5 + 0.5 * sin(TWINKLE_RATE * spark.age / spark.ageing + spark.twinkle_phase);
    let envelope = saturate(12.0 * spark.age) * saturate(1.0 - spark.age * spark.age);

    // A streak thinner than a pixel would flicker, so it is widened, and dimmed to match.
    let true_radius = mix(RADIUS.x, RADIUS.y, colour.a);
    let radius = max(true_radius, 1.1 / view.output_pixels_per_side);
    let speed = length(spark.velocity);
    let streak = min(speed * SHUTTER, MAX_LENGTH);
    let opacity = saturate(2.8 * colour.a * envelope * mix(0.3, 1.0, twinkle * twinkle)) * true_radius / radius;

    let direction = select(vec2f(1.0, 0.0), spark.velocity / speed, speed > 1e-5);
    let barycentric = select(vec3f(0.0), vec3f(1.0), vec3u(index) == vec3u(0u, 1u, 2u));
    let within = CORNERS * barycentric;
    let offset = direction * (within.x * (0.5 * streak + radius) - 0.5 * streak)
        + perpendicular(direction) * within.y * radius;
    // A spark too faint to see gets no area.
    let uv = spark.position + spark.velocity * view.ahead + offset / view.extent * step(0.01, opacity);

    let hue = colour.rgb / max(brightest(colour.rgb), 1e-3);
    let light = mix(hue, vec3f(1.0), (0.12 + 0.6 * colour.a) * saturate(1.0 - spark.age));
    return Fragment(to_clip_space(uv), barycentric, select(vec4f(light, 1.0), 0.6 * vec4f(0.85 * colour.rgb, 1.0), INK) * opacity * view.brightness);
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    // The falloff is 1 at the centre, and 0 along every edge.
    let falloff = 27.0 * in.barycentric.x * in.barycentric.y * in.barycentric.z;
    return in.colour * falloff * falloff;
}
