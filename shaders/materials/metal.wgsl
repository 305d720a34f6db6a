// Molten metal: a mirror, tinted by the dye, that reflects the studio.

#import materials/studio

const STEEPNESS = 2.1;

// The room without its lamps: a bright ceiling, a dark horizon and a floor that brightens again.
// Those sharp changes are what tell the eye that a surface is polished.
fn room(ray: Reflection) -> f32 {
    let up = ray.direction.x + 0.25 * ray.direction.y * ray.direction.y;
    let width = 0.012 + 0.6 * ray.blur;
    let rising = saturate(2.4 * up + 0.36);
    let ceiling = 0.16 + 3.0 * rising * rising;
    let floor = 0.02 + 1.1 * smoothstep(0.12, 0.85, -up) * (1.0 - 0.9 * smoothstep(0.8, 1.2, -up));
    let lit = mix(floor, ceiling, smoothstep(-width, width, up + 0.11));
    // A dark flag hangs beyond the key light, and the wall behind it is lit again.
    let wall = 0.03 + 1.3 * smoothstep(0.6, 1.5, length(ray.direction));
    return mix(lit, wall, smoothstep(-width, width, up - 0.52));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = surface_at(pixel);
    let normal = normal_of(surface, STEEPNESS);
    let ray = reflection_of(pixel, normal);
    let colour = colour_of(surface);

    // No metal absorbs all of a channel. In its dark parts it reflects itself, and is tinted twice.
    let tint = 0.03 + 0.97 * colour * colour;
    let light = room(ray);
    let reflected = tint * mix(tint, vec3f(1.0), light / (light + 0.4)) * light;
    // The lamps are blended in after the tone map, which would turn their smooth edges into steps.
    let lamp = saturate(1.8 * lamps(ray));
    let unlit = 1.0 - sqrt(1.0 - exp(-reflected));
    let metal = vec4f(1.0 - unlit * (1.0 - lamp * mix(colour, vec3f(1.0), 0.8 * lamp * lamp)), 1.0) * coverage_of(surface);

    let plain = behind(pixel.uv, source_of(surface.uv));
    return finish(pixel, plain, over(metal, over(shadow_of(surface), plain)));
}
