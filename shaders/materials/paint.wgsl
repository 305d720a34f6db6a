// Wet paint: opaque colour under a clear gloss, with a soft shadow.

#import materials/studio

const STEEPNESS = 2.3;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = surface_at(pixel);
    let normal = normal_of(surface, STEEPNESS);
    let ray = reflection_of(pixel, normal);
    let colour = colour_of(surface);

    // Flat paint shows its own colour. Light scatters inside it, so its shade is deeper and not grey.
    let diffuse = 0.35 + 0.65 * normal.z + 0.38 * dot(normal.xy, TOWARDS_LAMP);
    let crease = saturate(1.6 * (surface.wide_height - surface.level + 0.1));
    let lit = diffuse * (1.0 - 0.5 * crease);
    let body = colour * mix(lit, 1.0, 0.25) * mix(0.3 + 0.7 * colour, vec3f(1.0), saturate(lit));

    // A large, dim window lies round the key light.
    let sheen = 0.3 * soft_box(ray, vec2f(0.4, 0.0), vec2f(0.3, 0.6), 0.02) * saturate(ray.direction.x);
    let gloss = saturate(1.05 * lamps(ray) + sheen);
    let paint = vec4f(mix(saturate(body), vec3f(1.0), gloss), 1.0) * coverage_of(surface);

    let plain = behind(pixel.uv, source_of(surface.uv));
    return finish(pixel, plain, over(paint, over(shadow_of(surface), plain)));
}
